use super::Font;
use super::look::Look;

/// How text is set.
#[derive(Clone, Debug)]
pub struct TextStyle {
    pub(crate) font: Font,
    pub(crate) setting: Setting,
    pub(crate) look: Look,
}

/// All that decides a layout, apart from the text and the font.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Setting {
    pub size: f32,
}

impl TextStyle {
    /// White text in the default font, `size` logical pixels to the em.
    pub fn new(size: f32) -> Self {
        Self { font: Font::default(), setting: Setting { size }, look: Look::default() }
    }

    /// The same style in another font.
    #[must_use]
    pub fn font(&self, font: &Font) -> Self {
        Self { font: font.clone(), ..self.clone() }
    }

    pub(crate) fn has_valid_size(&self) -> bool {
        self.setting.size > 0.0 && self.setting.size <= 65_536.0
    }
}
