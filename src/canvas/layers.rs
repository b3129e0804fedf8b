//! The scopes that change when a draw happens, rather than how it looks.

use std::panic::Location;

use glam::Vec2;

use super::{Canvas, Scope};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Layer, Order, State};

/// # Layers and order
///
/// Draws are made in the order of their layers, and within a layer in the order of the calls.
///
/// ```
/// # use quadrille::prelude::*;
/// # fn frame(canvas: &mut Canvas, tree: &Texture, places: &[Vec2]) {
/// canvas.layer(1).draw_text("above the forest", vec2(8.0, 8.0), &TextStyle::new(16.0));
/// for &place in places {
///     canvas.y_sorted().draw_sprite(tree, Sprite::at(place)); // nearer trees cover farther ones
/// }
/// # }
/// ```
impl Canvas {
    /// Draws `offset` layers above the current one, or below it if that is negative.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn layer(&mut self, offset: i32) -> &mut Canvas {
        let mut state = self.scope.state;
        state.layer.number = state.layer.number.saturating_add(offset);
        self.enter_state(self.scope, state, Location::caller())
    }

    /// Draws above all layers, free of every enclosing scope but the target: for tooltips and menus.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn overlay(&mut self) -> &mut Canvas {
        let (pass, scale) = (self.scope.state.pass, self.scope.scale);
        let stream = self.stream();
        let root = Scope::root(stream, stream.passes[pass].root, scale);
        let options = self.scope.state.options.inherited();
        let state = State { layer: Layer { is_overlay: true, number: 0 }, options, ..root.state };
        self.enter_state(root, state, Location::caller())
    }

    /// Sorts each call by its lowest point on the screen, so that lower draws cover higher ones. Draws
    /// that tie stay in order.
    ///
    /// All the draws of a layer that this and [`y_sorted_at`](Self::y_sorted_at) sort are sorted
    /// together, and stand where the first of them was made: the layer's other draws go below
    /// them if made before it, and above them if made after.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn y_sorted(&mut self) -> &mut Canvas {
        self.ordered(Order::LowestPoint, Location::caller())
    }

    /// Sorts all draws in the scope as one, by the screen y of `point`: a figure of many parts by its
    /// feet, say. Otherwise it works as [`y_sorted`](Self::y_sorted).
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn y_sorted_at(&mut self, point: Vec2) -> &mut Canvas {
        let (point, site) = (self.scope.transform.point(point), Location::caller());
        if !point.is_finite() {
            return self.enter_refused(ProblemKind::NotFinite, site);
        }
        self.ordered(Order::Y(point.y), site)
    }

    /// Declares that the order of these draws does not matter, so that they are sorted by state
    /// into the fewest batches. This is the one way of batching that can change the picture.
    ///
    /// All such draws of a layer are sorted together, and stand where the first was made.
    #[must_use = "a scope only affects draws on the canvas that it returns"]
    #[track_caller]
    pub fn unordered(&mut self) -> &mut Canvas {
        self.ordered(Order::Any, Location::caller())
    }

    fn ordered(&mut self, order: Order, site: CallSite) -> &mut Canvas {
        self.enter_state(self.scope, State { order, ..self.scope.state }, site)
    }
}
