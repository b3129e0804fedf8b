//! Drawings that are recorded once, kept on the GPU, and replayed.
//!
//! A picture is recorded into an ordinary stream, in its own coordinates. Sprites, plain shapes and
//! primitives become *fixed* records there, which are right under any transform. What is fitted to
//! device pixels, such as text and paths, is *deferred*: kept as a call, to be made at the replay.
//! Scopes are kept too, and opened again inside those of the replay.

mod bake;
mod build;
#[cfg(feature = "svg")]
mod drawing;
mod item;
mod place;
mod recorder;
mod section;

use std::fmt;
use std::panic::Location;
use std::sync::{Arc, OnceLock};

use glam::{Affine2, Vec4};

use super::{Canvas, Scope};
use crate::math::{Color, Transform, edges};
use crate::report::limits::MAX_FRAME_BYTES;
use crate::report::{Problem, ProblemKind};
use crate::stream::{Order, State, Viewport};
use item::{Item, Replay};
use recorder::RecordedScope;
pub(super) use recorder::{Deferred, Recorder};

/// Planning a picture takes several copies of its records, so it may hold less than a frame.
const MAX_BYTES: usize = MAX_FRAME_BYTES / 2;

/// Any drawing, recorded once and batched once. Replaying it uploads no instances, and parts that
/// are out of view are left out.
///
/// It needs no window, and is cheap to clone. It shows its textures as they are when it is replayed.
///
/// ```
/// # use quadrille::prelude::*;
/// let stars = Picture::record(|canvas| {
///     for i in 0..10_000 {
///         canvas.draw_circle(Vec2::from_angle(i as f32) * (i as f32).sqrt() * 9.0, 1.5, Color::WHITE);
///     }
/// });
/// let mut headless = Headless::new(Config::new())?;
/// for angle in [0.0, 0.1] {
///     let view = Affine2::from_angle_translation(angle, vec2(400.0, 300.0));
///     headless.render(|canvas| canvas.draw_picture(&stars, view))?;
/// }
/// assert_eq!(headless.stats().uploaded_bytes, 0);
/// # Ok::<(), quadrille::Error>(())
/// ```
#[derive(Clone)]
pub struct Picture {
    contents: Arc<Contents>,
    tint: Color,
    current_color: Color,
}

#[derive(Default)]
struct Contents {
    items: Vec<Item>,
    scopes: Vec<RecordedScope>,
    /// The last that it or a picture in it set for each viewport, in its own coordinates.
    ambient: Vec<(Viewport, Color)>,
    /// The blur or glow that it is drawn in.
    effect: Option<Effect>,
    /// What draws it in place of any items.
    #[cfg(feature = "svg")]
    drawing: Option<drawing::Drawing>,
    problems: Vec<Problem>,
    /// How deep the pictures that it draws are nested, with the scopes around them.
    depth: u32,
    /// The box around its ink, once sorting by y has asked for it.
    extent: OnceLock<Option<Vec4>>,
}

/// Draws what a blur or a glow filters. It is called once.
pub(super) type Scene<'a> = &'a mut dyn FnMut(&mut Canvas);
type Effect = Box<dyn Fn(&mut Canvas, Scene) + Send + Sync>;

impl Picture {
    /// Records what `draw` draws.
    ///
    /// The canvas has no view: nothing is culled, and its size means nothing. Layers sort within
    /// the picture. Drawing into a render target is skipped, and reported at each replay.
    pub fn record(draw: impl FnOnce(&mut Canvas)) -> Self {
        Self::of(build::record(draw))
    }

    fn of(contents: Contents) -> Self {
        Self { contents: Arc::new(contents), tint: Color::WHITE, current_color: Color::BLACK }
    }

    /// The same picture with the colour of each of its draws multiplied by `tint`. An SVG fades as a whole.
    #[must_use]
    pub fn tint(&self, tint: Color) -> Self {
        Self { tint, ..self.clone() }
    }

    /// The box around its ink under `transform`, if it has any. `canvas` lends its glyphs.
    fn extent(&self, canvas: &Canvas, transform: &Transform) -> Option<Vec4> {
        let Contents { items, scopes, extent, .. } = &*self.contents;
        let own = (*extent.get_or_init(|| item::measure(items, scopes, canvas.atlas.clone())))?;
        Some(edges::around(transform.corners(own)))
    }
}

impl Default for Picture {
    /// An empty one.
    fn default() -> Self {
        Self::of(Contents::default())
    }
}

impl fmt::Debug for Picture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Picture").field("tint", &self.tint).finish_non_exhaustive()
    }
}

impl Canvas {
    /// Replays `picture` under `transform`, in the current clip and layer. The current blend mode,
    /// material and lighting apply wherever the picture set none.
    ///
    /// It looks as its calls would under that transform. Its text, paths and shapes with more than
    /// a plain fill or stroke cost as much as those calls while it zooms, turns or moves by parts of
    /// a pixel, and next to nothing while it is still or moves by whole pixels.
    #[track_caller]
    pub fn draw_picture(&mut self, picture: &Picture, transform: Affine2) {
        let site = Location::caller();
        let transform = self.scope.transform.affine * transform;
        if !transform.is_finite() || picture.tint.is_nan() || picture.current_color.is_nan() {
            return self.skip(ProblemKind::NotFinite, site);
        }
        #[cfg(feature = "svg")]
        if let Some(drawing) = picture.contents.drawing.as_ref().filter(|_| !self.is_recording()) {
            return drawing.draw(self, transform, picture.tint, picture.current_color, site);
        }
        let placed = Scope { transform: Transform::new(transform), ..self.scope };
        for (viewport, color) in &picture.contents.ambient {
            let viewport = self.scope.state.viewport.narrowed(viewport.area, &placed.transform);
            self.set_ambient_in(viewport, *color, site);
        }
        if self.is_recording() {
            return self.enter(placed, site).defer_picture(picture, site);
        }
        // Its parts must stay together, and in their order.
        let order = match self.scope.state.order {
            Order::LowestPoint => Order::Y(
                picture.extent(self, &placed.transform).map_or(transform.translation.y, |it| it.w),
            ),
            Order::Any => Order::Drawn,
            order => order,
        };
        let inside = self.enter_state(placed, State { order, ..self.scope.state }, site);
        // Even an empty one has its place among sorted draws.
        let state = inside.scope.state_id;
        inside.stream().cull(state, 0);
        Replay::picture(inside, picture, Color::WHITE, site);
    }

    /// Has `apply` draw `scene` through a blur or a glow: at once, or in a picture at each replay.
    #[track_caller]
    pub(super) fn filtered<E: Clone + Send + Sync + 'static>(
        &mut self,
        effect: &E,
        scene: impl FnOnce(&mut Canvas),
        apply: impl Fn(&E, &mut Canvas, Scene) + Send + Sync + 'static,
    ) {
        if !self.is_recording() {
            let mut scene = Some(scene);
            return apply(effect, self, &mut |canvas| scene.take().map_or((), |it| it(canvas)));
        }
        let effect = effect.clone();
        let effect: Effect = Box::new(move |canvas, scene| apply(&effect, canvas, scene));
        let contents = Contents { effect: Some(effect), ..build::record(scene) };
        self.draw_picture(&Picture::of(contents), Affine2::IDENTITY);
    }
}
