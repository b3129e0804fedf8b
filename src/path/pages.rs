//! The textures that carry to the GPU the points for which a record has no room: a word a texel.

use crate::assets::Texture;

/// One frame's pages.
#[derive(Default)]
pub(crate) struct PointPages {
    /// The one that is being filled. The frame keeps the earlier ones alive.
    page: Option<Texture>,
    used: usize,
    /// How many words the frame has written, to all of them.
    total: usize,
    /// Working memory for what is to be written.
    pub spare_words: Vec<u32>,
    pub spare_table: Vec<u32>,
    pub spare_bytes: Vec<u8>,
}

impl PointPages {
    /// `shaders/cell.glsl` has the same.
    pub const WIDTH: usize = 1024;
    /// Of one call. A float holds each address exactly, and the page is as high as most GPUs allow.
    pub const MAX_WORDS: usize = (1 << 24) - Self::WIDTH;

    /// Begins a frame, with a page that would have held the last.
    pub fn begin_frame(&mut self) {
        let (size, wanted) = (self.size(), Self::size_for(std::mem::take(&mut self.total)));
        self.used = 0;
        if self
            .page
            .as_ref()
            .is_some_and(|page| !page.is_last() || size < wanted || size > 16 * wanted)
        {
            self.page = (wanted > Self::size_for(0)).then(|| Self::new_page(wanted));
        }
    }

    /// Stores `words`, of which the first `unbroken` must lie in one row, or begin one. Gives their
    /// address on the [`latest`](Self::latest) page.
    pub fn write(&mut self, words: &[u32], unbroken: usize) -> usize {
        if self.used % Self::WIDTH + unbroken > Self::WIDTH {
            self.used = self.used.next_multiple_of(Self::WIDTH);
        }
        self.total += words.len() + unbroken.min(Self::WIDTH);
        if self.used + words.len() > self.size() {
            (self.page, self.used) = (None, 0);
        }
        let page = self.page.get_or_insert_with(|| Self::new_page(Self::size_for(self.total)));
        let (address, mut rest) = (self.used, words);
        while !rest.is_empty() {
            // The rest of a row, then whole rows, then the start of the last.
            let (x, y) = (self.used % Self::WIDTH, self.used / Self::WIDTH);
            let width = rest.len().min(Self::WIDTH - x);
            let block;
            (block, rest) = rest.split_at(if x == 0 { rest.len() / width * width } else { width });
            page.texels().write(x as u32, y as u32, width as u32, bytemuck::cast_slice(block));
            self.used += block.len();
        }
        address
    }

    pub fn latest(&self) -> Option<&Texture> {
        self.page.as_ref()
    }

    fn size(&self) -> usize {
        self.page.as_ref().map_or(0, |page| page.height() as usize * Self::WIDTH)
    }

    fn size_for(words: usize) -> usize {
        words.clamp(4 * Self::WIDTH, Self::MAX_WORDS).next_power_of_two()
    }

    fn new_page(words: usize) -> Texture {
        Texture::table([Self::WIDTH as u32, (words / Self::WIDTH) as u32]).atlas(false)
    }
}
