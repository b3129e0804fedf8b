//! The few OpenGL calls that miniquad's portable interface lacks.
//!
//! Each needs the renderer's context to be current and miniquad's function pointers loaded, as
//! every call on miniquad's own backend does.
#![allow(unsafe_code)]

use std::ffi::CStr;

use miniquad::gl::*;

use crate::error::{Error, ErrorKind, Result};
use crate::math::PixelRect;

#[cfg(not(target_arch = "wasm32"))]
const GL_RENDERER: GLenum = 0x1f01;
const GL_OUT_OF_MEMORY: GLenum = 0x0505;

/// The extensions that provide what is used of OpenGL 3.3, on an older context.
const EXTENSIONS: [&str; 2] = ["GL_ARB_instanced_arrays", "GL_ARB_texture_swizzle"];

/// The kind and version of a context.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::gpu) enum Version {
    Desktop(u32, u32),
    /// OpenGL ES 3 or WebGL 2.
    Embedded,
}

impl Version {
    /// The current context's version. Fails if the context cannot draw instances.
    pub fn current() -> Result<Self> {
        let text = string(GL_VERSION);
        let has_extensions = || EXTENSIONS.iter().all(|name| has_extension(name));
        let suffices =
            |it: &Self| *it == Self::Embedded || it.is_at_least(3, 3) || has_extensions();
        Self::parse(&text).filter(suffices).ok_or_else(|| {
let message = format!(
                "the graphics driver offers OpenGL {text:?}, but OpenGL 3.3, OpenGL ES 3 or WebGL 2 is \
                 needed, or 3.1 with {}: update the driver (on Debian, install libgl1-mesa-dri)",
EXTENSIONS.join(" and ")
);
            Error::new(ErrorKind::Graphics, message)
        })
    }

    fn parse(text: &str) -> Option<Self> {
        let mut numbers = text.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse().ok());
        let (major, minor) = (numbers.next()?, numbers.next()?);
        if text.starts_with("WebGL") {
            (major >= 2).then_some(Self::Embedded)
        } else if text.starts_with("OpenGL ES") {
            (major >= 3).then_some(Self::Embedded)
        } else {
            ((major, minor) >= (3, 1)).then_some(Self::Desktop(major, minor))
        }
    }

    /// Whether the context is desktop OpenGL of this version or a later one.
    pub fn is_at_least(self, major: u32, minor: u32) -> bool {
        matches!(self, Self::Desktop(first, second) if (first, second) >= (major, minor))
    }

    /// The GLSL version, as written after `#version`.
    pub fn glsl(self) -> &'static str {
        match self {
            Self::Embedded => "300 es",
            Self::Desktop(3, 1) => "140",
            Self::Desktop(3, 2) => "150",
            Self::Desktop(..) => "330",
        }
    }
}

fn string(name: GLenum) -> String {
    // SAFETY: see the module. The result is null or a string that lives as long as the context.
    let text = unsafe {
        let text = glGetString(name);
        if text.is_null() { c"" } else { CStr::from_ptr(text.cast()) }
    };
    text.to_string_lossy().into_owned()
}

pub(super) fn has_extension(name: &str) -> bool {
    const GL_NUM_EXTENSIONS: GLenum = 0x821d;
    // A browser is never asked, and its script lacks the call.
    cfg!(not(target_arch = "wasm32"))
        && (0..integer(GL_NUM_EXTENSIONS) as GLuint).any(|index| {
            // SAFETY: as in `string`, and the index is in range.
            unsafe { CStr::from_ptr(glGetStringi(GL_EXTENSIONS, index).cast()) }.to_bytes()
                == name.as_bytes()
        })
}

pub(super) fn has_float_targets() -> bool {
    #[cfg(target_arch = "wasm32")]
    return crate::platform::browser::has_float_targets();
    #[cfg(not(target_arch = "wasm32"))]
    true
}

/// Whether the current context uses llvmpipe, Mesa's software renderer.
#[cfg(not(target_arch = "wasm32"))]
pub(crate) fn is_llvmpipe() -> bool {
    string(GL_RENDERER).starts_with("llvmpipe")
}

/// Whether the current context uses any of Mesa's software drivers.
#[cfg(not(target_arch = "wasm32"))]
pub(super) fn is_software() -> bool {
    ["llvmpipe", "softpipe", "NOOP"].iter().any(|name| string(GL_RENDERER).contains(name))
}

fn integer(name: GLenum) -> GLint {
    let mut value = 0;
    // SAFETY: see the module. Every name passed here stands for one integer.
    unsafe { glGetIntegerv(name, &mut value) };
    value
}

pub(in crate::gpu) fn max_texture_side() -> u32 {
    integer(GL_MAX_TEXTURE_SIZE) as u32
}

/// Lets the GPU start on what it was given.
pub(in crate::gpu) fn flush() {
    // SAFETY: see the module.
    unsafe { glFlush() }
}

/// Waits until the GPU has done all that it was given.
pub(in crate::gpu) fn finish() {
    // SAFETY: see the module.
    unsafe { glFinish() }
}

/// Fails if any OpenGL call since the last check raised an error.
pub(in crate::gpu) fn check_errors() -> Result<()> {
    // SAFETY: see the module.
    let message = match unsafe { glGetError() } {
        0 => return Ok(()),
        GL_OUT_OF_MEMORY => "the GPU is out of memory".to_owned(),
        code => format!("the graphics driver refused a call, with error {code:#06x}"),
    };
    Err(Error::new(ErrorKind::Graphics, message))
}

/// Changes the blend operation to one that miniquad lacks, without its knowledge.
pub(super) fn blend_by_maximum() {
    const GL_MAX: GLenum = 0x8008;
    // SAFETY: see the module.
    unsafe { glBlendEquationSeparate(GL_MAX, GL_MAX) }
}

/// The driver's name for `texture`.
pub(super) fn texture_name(raw: super::Raw, texture: miniquad::TextureId) -> GLuint {
    // SAFETY: the name is used only while miniquad has the texture, which it never deletes.
    match unsafe { raw.texture_raw_id(texture) } {
        miniquad::RawId::OpenGl(name) => name,
        #[cfg(target_vendor = "apple")]
        _ => 0,
    }
}

/// Calls `change` while `texture` is bound, and then puts back the binding that miniquad remembers.
fn with_bound(raw: super::Raw, texture: miniquad::TextureId, change: impl FnOnce()) {
    const TEXTURE_BINDING_2D: GLenum = 0x8069;
    let (bound, name) = (integer(TEXTURE_BINDING_2D) as GLuint, texture_name(raw, texture));
    // SAFETY: the context is current, and both names are those of its textures.
    unsafe {
        glBindTexture(GL_TEXTURE_2D, name);
        change();
        glBindTexture(GL_TEXTURE_2D, bound);
    }
}

/// Uploads 32-bit floats to a `region` of a half-float texture, which miniquad cannot do.
pub(super) fn write_floats(
    raw: super::Raw,
    texture: miniquad::TextureId,
    region: PixelRect,
    bytes: &[u8],
) {
    assert_eq!(bytes.len(), 16 * region.area());
    let (PixelRect { x0, y0, x1, y1 }, texels) = (region, bytes.as_ptr().cast());
    // SAFETY: see the module. There are four floats for each texel.
    with_bound(raw, texture, || unsafe {
        glTexSubImage2D(GL_TEXTURE_2D, 0, x0, y0, x1 - x0, y1 - y0, GL_RGBA, GL_FLOAT, texels)
    });
}

/// Frees every level of `texture` but the first.
pub(super) fn empty_mipmaps(raw: super::Raw, texture: miniquad::TextureId) {
    let ((width, height), none) = (raw.texture_size(texture), std::ptr::null());
    // SAFETY: see the module. No texels are read.
    with_bound(raw, texture, || unsafe {
        for level in 1..=width.max(height).ilog2() as i32 {
            glTexImage2D(
                GL_TEXTURE_2D,
                level,
                GL_RGBA as i32,
                0,
                0,
                0,
                GL_RGBA,
                GL_UNSIGNED_BYTE,
                none,
            );
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_choose_a_header_or_are_refused() {
        let header = |text| Version::parse(text).map(Version::glsl);
        assert_eq!(header("4.5 (Core Profile) Mesa 22.3.6"), Some("330"));
        assert_eq!(header("3.1.0 - Build 9.17.10"), Some("140"));
        assert_eq!(header("OpenGL ES 3.2 Mesa 22.3.6"), Some("300 es"));
        assert_eq!(header("WebGL 2.0 (OpenGL ES 3.0 Chromium)"), Some("300 es"));
        for old in ["2.1 Mesa 22.3.6", "3.0 Mesa", "OpenGL ES 2.0", "WebGL 1.0", ""] {
            assert_eq!(header(old), None, "{old}");
        }
    }
}
