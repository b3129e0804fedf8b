//! Lights, occluders, and the scopes that decide what they fall on.

use std::panic::Location;

use super::Canvas;
use super::picture::Deferred;
use crate::assets::Texture;
use crate::light::{Light, LightLimit, Lighting, Occluder, Placed};
use crate::math::{Color, PixelRect};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{RootLights, Shading, State, Viewport};

/// The approximate bytes of a light and of an occluder's edge, with their share of the light page.
const LIGHT_BYTES: usize = 2048;
const EDGE_BYTES: usize = 256;

/// # Lights
///
/// A lit draw has its colour multiplied by the ambient light plus each light that reaches it.
/// Lights and occluders last for one frame. They follow the current transform, and affect all the
/// lit draws of their window or target, before and after them.
///
/// ```
/// # use quadrille::prelude::*;
/// let image = Headless::new(Config::new().size(64, 64))?.render(|canvas| {
///     canvas.lit().draw_rect(Rect::new(0.0, 0.0, 64.0, 64.0), Color::WHITE);
///     canvas.set_ambient_light(Color::BLUE);
///     canvas.add_light(&Light::point(vec2(8.5, 8.5), 40.0).color(Color::RED));
/// })?;
/// assert_eq!(image.pixel(8, 8), [255, 0, 255, 255]);
/// assert_eq!(image.pixel(60, 60), [0, 0, 255, 255]);
/// # Ok::<(), quadrille::Error>(())
/// ```
impl Canvas {
    /// Adds a light. A window or a target can have 1,024 in view.
    #[track_caller]
    pub fn add_light(&mut self, light: &Light) {
        self.add_light_from(light, Location::caller());
    }

    /// Adds an outline that casts the shadows of the lights that match the current
    /// [`light_mask`](Self::light_mask). A window or a target can have 32,768 edges.
    #[track_caller]
    pub fn add_occluder(&mut self, occluder: Occluder) {
        self.add_occluder_from(occluder, Location::caller());
    }

    /// Sets the ambient light, which falls on every lit draw, even in shadow. It starts each frame
    /// black, and the last call wins. Alpha dims it.
    ///
    /// Under a camera with a viewport, it sets the light in that viewport alone. Where several of those
    /// overlap, the smallest wins.
    #[track_caller]
    pub fn set_ambient_light(&mut self, color: Color) {
        let (site, channels) = (Location::caller(), color.to_vec4());
        if !channels.is_finite() {
            self.skip(ProblemKind::NotFinite, site);
        } else if channels.min_element() < 0.0 {
            self.skip(ProblemKind::Negative, site);
        } else {
            self.set_ambient_in(self.scope.state.viewport, color, site);
        }
    }

    /// Draws with lighting: colours are multiplied by the ambient light plus the lights that reach them.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn lit(&mut self) -> &mut Canvas {
        self.shaded(true, Location::caller())
    }

    /// Draws without lighting, in full colour, as outside all scopes.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn unlit(&mut self) -> &mut Canvas {
        self.shaded(false, Location::caller())
    }

    /// Lets lit draws and occluders meet only the lights whose [`mask`](Light::mask) shares a bit
    /// with `bits`. The default is 1. It ends no batch.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn light_mask(&mut self, bits: u32) -> &mut Canvas {
        self.set(&bits, Location::caller(), |canvas: &mut Canvas, &light_mask: &_| {
            Ok(State { light_mask, ..canvas.scope.state })
        })
    }

    /// Applies the normal map `normals` to lit sprites, nine-patches and textured primitives. Red
    /// points right and green points up, as in OpenGL and Godot.
    ///
    /// It is laid out like their texture, at any resolution, and follows their source, rotation,
    /// flips and transform. To repeat with the texture, it needs the same wrap. Shapes, text and groups
    /// stay flat.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn normal_map(&mut self, normals: &Texture) -> &mut Canvas {
        let site = Location::caller();
        self.set(normals, site, move |canvas: &mut Canvas, normals: &_| {
            let mut state = canvas.scope.state;
            state.shading.normal_map = Some(canvas.stream().texture_id(normals, state.pass, site)?);
            Ok(state)
        })
    }

    pub(super) fn set_ambient_in(&mut self, viewport: Viewport, color: Color, site: CallSite) {
        let light = color.to_vec4().truncate() * color.a;
        if !self.defers(site, || Deferred::ambient(viewport, color))
            && let Err(excess) = self.lights().lighting.ambient.set(viewport.pixels(), light, site)
        {
            self.skip(excess.into(), site);
        }
    }

    fn add_light_from(&mut self, light: &Light, site: CallSite) {
        let keep = || {
            let light = light.clone();
            Deferred::light(0, move |canvas| canvas.add_light_from(&light, site))
        };
        if self.defers(site, keep) {
            return;
        }
        let placed =
            Placed::new(light, &self.scope.transform, self.scope.state.viewport.pixels(), site)
                .filter(|_| light.is_finite());
        let Some(placed) = placed else { return self.skip(ProblemKind::NotFinite, site) };
        let pass = self.scope.state.pass;
        if light.is_negative() {
            self.skip(ProblemKind::Negative, site);
        } else if placed.reaches(PixelRect::of_size(self.stream().passes[pass].pixels).edges()) {
            self.add_to_lighting(LIGHT_BYTES, site, |lighting| lighting.add_light(placed));
        }
    }

    fn add_occluder_from(&mut self, occluder: Occluder, site: CallSite) {
        let (transform, State { light_mask, viewport, .. }) =
            (self.scope.transform.affine, self.scope.state);
        let points = occluder.points();
        let keep = || {
            let (points, shape) = (points.to_vec(), occluder.with_points(&[]));
            Deferred::light(size_of_val(&points[..]), move |canvas| {
                canvas.add_occluder_from(shape.with_points(&points), site)
            })
        };
        if !points.iter().all(|point| transform.transform_point2(*point).is_finite()) {
            self.skip(ProblemKind::NotFinite, site);
        } else if !self.defers(site, keep) {
            let add = |it: &mut Lighting| {
                it.add_occluder(occluder, transform, (light_mask, viewport.pixels()), site)
            };
            self.add_to_lighting(points.len().saturating_mul(EDGE_BYTES), site, add);
        }
    }

    fn shaded(&mut self, is_lit: bool, site: CallSite) -> &mut Canvas {
        self.set(&is_lit, site, |canvas: &mut Canvas, &is_lit: &_| {
            if is_lit {
                canvas.lights().is_needed = true;
            }
            Ok(State {
                shading: Shading { is_lit, ..canvas.scope.state.shading },
                ..canvas.scope.state
            })
        })
    }

    fn lights(&mut self) -> &mut RootLights {
        let pass = self.scope.state.pass;
        let stream = self.stream();
        stream.lights.of(stream.passes[pass].root)
    }

    /// Counts `bytes` towards the frame's if `add` succeeds, and otherwise reports why not.
    fn add_to_lighting(
        &mut self,
        bytes: usize,
        site: CallSite,
        add: impl FnOnce(&mut Lighting) -> Result<(), LightLimit>,
    ) {
        if self.stream().is_full() {
            return self.skip(ProblemKind::FrameFull, site);
        }
        let lighting = &mut self.lights().lighting;
        let textures = lighting.texture_bytes();
        match add(lighting).map(|()| lighting.texture_bytes() - textures) {
            Ok(textures) => drop(self.stream().charge(bytes + textures, site)),
            Err(excess) => self.skip(excess.into(), site),
        }
    }
}
