use std::ops::RangeInclusive;

use glam::Vec2;

use super::Key;
use crate::assets::Image;
use crate::batch::{Batching, Settings};
use crate::error::{Error, ErrorKind, Result};
use crate::gpu::Backend;

/// The longest side of a window or a headless frame, in device pixels.
const MAX_SIDE: u32 = 16_384;

/// The allowed range of the scale, in device pixels per logical pixel.
pub(super) const SCALES: RangeInclusive<f32> = 0.125..=16.0;

/// How to set up a window or a [`Headless`](crate::Headless) renderer.
///
/// A value that makes no sense is an error from [`run`](crate::run) or
/// [`Headless::new`](crate::Headless::new).
///
/// ```
/// # use quadrille::prelude::*;
/// let config = Config::new().title("Asteroids").size(1280, 720).resizable(false);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Config {
    pub(super) title: String,
    pub(super) size: [u32; 2],
    pub(super) min_size: [u32; 2],
    pub(super) icon: Option<Image>,
    pub(super) scale: Option<f32>,
    pub(super) backend: Backend,
    pub(super) vsync: bool,
    pub(super) max_fps: Option<u32>,
    pub(super) fullscreen: bool,
    #[cfg_attr(target_arch = "wasm32", allow(dead_code))]
    pub(super) resizable: bool,
    pub(super) position: Option<Vec2>,
    pub(super) maximized: bool,
    pub(super) borderless: bool,
    pub(super) always_on_top: bool,
    pub(super) transparent: bool,
    pub(super) debugger_key: Option<Key>,
    pub(super) settings: Settings,
    pub(super) glyph_budget: usize,
    pub(super) pixel_art: bool,
    pub(super) warm_up: bool,
    #[cfg(feature = "saves")]
    pub(super) save_folder: Option<String>,
    #[cfg(feature = "live-reload")]
    pub(super) live_reload: bool,
}

impl Config {
    /// A resizable window of 800 by 600 logical pixels, with vsync.
    pub fn new() -> Self {
        Self {
            title: "Quadrille".to_owned(),
            size: [800, 600],
            min_size: [0; 2],
            icon: None,
            scale: None,
            backend: Backend::default(),
            vsync: true,
            max_fps: None,
            fullscreen: false,
            resizable: true,
            position: None,
            maximized: false,
            borderless: false,
            always_on_top: false,
            transparent: false,
            debugger_key: Some(Key::F12),
            settings: Settings::default(),
            glyph_budget: crate::text::DEFAULT_BUDGET,
            pixel_art: false,
            warm_up: false,
            #[cfg(feature = "saves")]
            save_folder: None,
            #[cfg(feature = "live-reload")]
            live_reload: false,
        }
    }

    /// Draws every frame as [pixel art](crate::Canvas::pixel_art): textures are not smoothed, and
    /// shapes have hard edges.
    pub fn pixel_art(self, pixel_art: bool) -> Self {
        Self { pixel_art, ..self }
    }

    /// Whether the first frame compiles all shader programs, so that no later frame stalls for one. That
    /// covers the built-in programs and every material, blur and glow created by then. It takes seconds until
    /// the driver has cached them; [`App::warm_up`](crate::App::warm_up) can show a loading screen instead. A
    /// browser compiles in the background.
    pub fn warm_up(self, warm_up: bool) -> Self {
        Self { warm_up, ..self }
    }

    /// The text in the window's title bar.
    pub fn title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// The initial size of the canvas, in logical pixels. A side may be up to 16,384 device pixels. In a
    /// browser, the page's style decides instead.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: [width, height], ..self }
    }

    /// The minimum size to which the user can resize the canvas, in logical pixels. Ignored in a browser.
    pub fn min_size(self, width: u32, height: u32) -> Self {
        Self { min_size: [width, height], ..self }
    }

    /// The icon of the window, the Dock or the browser tab, ideally 64 pixels a side or more. On Wayland the
    /// icon comes from the program's `.desktop` file instead.
    pub fn icon(self, icon: Image) -> Self {
        Self { icon: Some(icon), ..self }
    }

    /// The scale factor in device pixels per logical pixel, from 1/8 to 16.
    ///
    /// Without it a window follows its display and a headless frame uses 1. Wayland, macOS and
    /// browsers always apply the display's scale, so there this one multiplies it.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale: Some(scale), ..self }
    }

    /// The graphics API to draw with: OpenGL by default, on macOS too. Choosing a backend that the system
    /// lacks is an error.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// Whether each frame waits for the display to refresh. On by default.
    pub fn vsync(self, vsync: bool) -> Self {
        Self { vsync, ..self }
    }

    /// Caps the frame rate, at 1 or more frames a second, by sleeping between frames. There is no cap by
    /// default, and none in a browser or a headless run.
    pub fn max_fps(self, fps: impl Into<Option<u32>>) -> Self {
        Self { max_fps: fps.into(), ..self }
    }

    /// Whether the window starts in fullscreen. Off by default.
    pub fn fullscreen(self, fullscreen: bool) -> Self {
        Self { fullscreen, ..self }
    }

    /// Whether the user may resize the window. On by default.
    pub fn resizable(self, resizable: bool) -> Self {
        Self { resizable, ..self }
    }

    /// The initial [position](crate::App::position) of the window. By default the system chooses.
    pub fn position(self, position: Vec2) -> Self {
        Self { position: Some(position.round()), ..self }
    }

    /// Whether the window is maximised at first. Off by default.
    pub fn maximized(self, maximized: bool) -> Self {
        Self { maximized, ..self }
    }

    /// Whether the window lacks a title bar and a border. Off by default.
    pub fn borderless(self, borderless: bool) -> Self {
        Self { borderless, ..self }
    }

    /// Whether the window stays in front of others. Off by default.
    pub fn always_on_top(self, always_on_top: bool) -> Self {
        Self { always_on_top, ..self }
    }

    /// Whether what lies behind the window, or the page behind the canvas, shows through. Each frame then
    /// starts clear instead of black. On X11 it needs a compositor. Off by default.
    pub fn transparent(self, transparent: bool) -> Self {
        Self { transparent, ..self }
    }

    /// The number of instances per GPU buffer, and so the maximum per draw call: from 128 to 1,048,576, and
    /// 16,384 by default.
    pub fn chunk_size(mut self, instances: usize) -> Self {
        self.settings.chunk_size = instances;
        self
    }

    /// How many texture binding sets are cached for draw calls: at least 2, and 4,096 by default. The least
    /// recently used are evicted.
    pub fn binding_cache(mut self, sets: usize) -> Self {
        self.settings.binding_sets = sets;
        self
    }

    /// The size in bytes to which the glyph atlas is trimmed between frames: 32 MiB by default. Within a
    /// frame it grows as far as the frame needs.
    pub fn glyph_budget(self, bytes: usize) -> Self {
        Self { glyph_budget: bytes, ..self }
    }

    /// Whether to draw only when needed, as a desktop tool should. Off by default.
    ///
    /// The window then sleeps until there is input or the program asks for a frame, and of each frame
    /// only what differs from the last is drawn. The picture is the same.
    pub fn on_demand(mut self, on_demand: bool) -> Self {
        self.settings.on_demand = on_demand;
        self
    }

    /// How draws are gathered into draw calls. Every mode gives the same picture.
    pub fn batching(mut self, batching: Batching) -> Self {
        self.settings.batching = batching;
        self
    }

    /// The key that opens and closes the [frame debugger](crate::App::set_debugger): F12 by
    /// default. The program does not see it. `None` keeps players out of the debugger.
    pub fn debugger_key(self, key: impl Into<Option<Key>>) -> Self {
        Self { debugger_key: key.into(), ..self }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let invalid = |message: String| Err(Error::new(ErrorKind::InvalidInput, message));
        let scale = self.scale.unwrap_or(1.0);
        check_title(&self.title)?;
        #[cfg(feature = "saves")]
        self.save_folder.as_deref().map(super::saves::checked_name).transpose()?;
        self.position.map_or(Ok(()), check_position)?;
        if self.max_fps == Some(0) {
            return invalid(
                "max_fps is 0, but must be at least 1, or `None` for no cap".to_owned(),
            );
        }
        if !SCALES.contains(&scale) {
            let (least, most) = SCALES.into_inner();
            return invalid(format!("the scale is {scale}, but must be from {least} to {most}"));
        }
        self.pixels(scale)?;
        check_size(self.min_size.map(|side| side.max(1)), scale)?;
        self.settings.validate()
    }

    /// The size in device pixels at `scale`.
    pub(super) fn pixels(&self, scale: f32) -> Result<[u32; 2]> {
        check_size(self.size, scale)
    }
}

pub(super) fn check_title(title: &str) -> Result<()> {
    match title.contains('\0') {
        true => Err(Error::new(
            ErrorKind::InvalidInput,
            format!("the title {title:?} holds a NUL character"),
        )),
        false => Ok(()),
    }
}

pub(super) fn check_position(position: Vec2) -> Result<()> {
    // X11 stores each coordinate in 16 bits.
    match position.abs().cmple(Vec2::splat(i16::MAX.into())).all() {
        true => Ok(()),
        false => Err(Error::new(
            ErrorKind::InvalidInput,
            "a window's position must be within 32,767 device pixels of the desktop's origin",
        )),
    }
}

/// Validates a logical `size`, and returns it in device pixels.
pub(super) fn check_size(size @ [width, height]: [u32; 2], scale: f32) -> Result<[u32; 2]> {
    let pixels = size.map(|side| ((side as f32 * scale).round() as u32).max(1));
    if size.contains(&0) {
        let message = format!("the size is {width} x {height}, but a side cannot be 0");
        return Err(Error::new(ErrorKind::InvalidInput, message));
    } else if pixels.iter().any(|&side| side > MAX_SIDE) {
        let message = format!(
            "the size {width} x {height} at scale {scale} is past the limit of {MAX_SIDE} device \
             pixels a side"
        );
        return Err(Error::new(ErrorKind::TooLarge, message));
    }
    Ok(pixels)
}

impl Default for Config {
    fn default() -> Self {
        Self::new()
    }
}
