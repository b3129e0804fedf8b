//! The scopes that hand a draw to the user's shader.

use std::panic::Location;

use glam::Vec4;

use super::Canvas;
use crate::assets::Material;
use crate::report::ProblemKind;
use crate::stream::State;

/// # Materials
///
/// ```
/// # use quadrille::prelude::*;
/// # fn frame(canvas: &mut Canvas, flash: &Material, ship: &Texture, ships: &[(Vec2, f32)]) {
/// let flashing = canvas.material(flash);
/// for &(at, hurt) in ships {
///     flashing.custom(vec4(hurt, 0.0, 0.0, 0.0)).draw_sprite(ship, Sprite::at(at)); // one batch
/// }
/// # }
/// ```
impl Canvas {
    /// Draws through `material`, as it and its textures are now. The innermost material wins.
    ///
    /// Materials with the same source and values share a batch, however often the scope is opened. So
    /// do materials that differ only in their smallest uniforms, up to four numbers in all, unless the
    /// source reads `custom`.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn material(&mut self, material: &Material) -> &mut Canvas {
        let site = Location::caller();
        self.set(material, site, move |canvas: &mut Canvas, material: &Material| {
            let (state, surface) = (canvas.scope.state, (canvas.scope.size, canvas.scope.scale));
            let id = canvas.stream().intern_material(material, state.pass, surface, site)?;
            Ok(State { material: Some(id), parameters: material.parameters, ..state })
        })
    }

    /// Gives each draw four numbers that its material reads as `custom`; outside this scope they
    /// are zero. They can differ from draw to draw, and end no batch.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn custom(&mut self, data: Vec4) -> &mut Canvas {
        let site = Location::caller();
        if !data.is_finite() {
            return self.enter_refused(ProblemKind::NotFinite, site);
        }
        self.set(&data, site, |canvas: &mut Canvas, data: &Vec4| {
            Ok(State { custom: data.to_array(), ..canvas.scope.state })
        })
    }
}
