//! The one way in which a scope changes how draws look. It works in frames and pictures alike.

use glam::{Affine2, Vec2, Vec4};

use super::Canvas;
use crate::assets::{Material, Texture};
use crate::math::{Blend, Rect};
use crate::report::{CallSite, ProblemKind};
use crate::stream::State;

/// The argument of a scope, which a picture can keep.
pub(super) trait Setting: Clone + Send + Sync + 'static {
    const IS_CLIP: bool = false;

    /// Whether a scope with `other` would draw the same.
    fn is_same(&self, other: &Self) -> bool;
}

macro_rules! compared_by_value {
    ($($type:ty),*) => {
        $(impl Setting for $type {
            fn is_same(&self, other: &Self) -> bool {
                self == other
            }
        })*
    };
}

// The last is a camera's viewport and its middle, with the transform that they were given under.
compared_by_value!(bool, u32, Vec4, Blend, (Option<[f32; 4]>, Vec2, Affine2));

/// A clip and the radius of its corners, with the transform that it was made under.
impl Setting for (Rect, f32, Affine2) {
    const IS_CLIP: bool = true;

    fn is_same(&self, other: &Self) -> bool {
        self == other
    }
}

impl Setting for Material {
    fn is_same(&self, other: &Self) -> bool {
        self.draws_as(other)
    }
}

impl Setting for Texture {
    fn is_same(&self, other: &Self) -> bool {
        self.key() == other.key()
    }
}

/// Gives the state of a canvas with a setting applied to it.
pub(super) trait Apply<T>:
    Fn(&mut Canvas, &T) -> Result<State, ProblemKind> + Send + Sync + 'static
{
}

impl<T, F: Fn(&mut Canvas, &T) -> Result<State, ProblemKind> + Send + Sync + 'static> Apply<T>
    for F
{
}

impl Canvas {
    /// Opens a scope with the state that `apply` makes of `value`; if it fails, one in which nothing
    /// is drawn. A picture keeps both, and calls `apply` each time that it is replayed.
    #[inline(always)]
    pub(super) fn set<T: Setting>(
        &mut self,
        value: &T,
        site: CallSite,
        apply: impl Apply<T>,
    ) -> &mut Canvas {
        let state = if self.is_recording() {
            self.record_setting(value, apply)
        } else {
            apply(self, value)
        };
        match state {
            Ok(state) => self.enter_state(self.scope, state, site),
            Err(problem) => self.enter_refused(problem, site),
        }
    }
}
