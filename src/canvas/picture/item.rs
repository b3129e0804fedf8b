//! The items of a picture, and how each is replayed.

use std::panic::Location;

use glam::{Affine2, Vec4};

use super::Picture;
use super::recorder::{DeferredDraw, RecordedScope, TintedDraw};
use super::section::Section;
use crate::batch;
use crate::canvas::figure::Outline;
use crate::canvas::{Canvas, Scope};
use crate::math::{Color, Transform};
use crate::report::{CallSite, ProblemKind};
use crate::stream::Stream;
use crate::text::SharedAtlas;

/// What a frame is charged for replaying an item, even if nothing of it is in view: pictures that
/// each draw the next twice would otherwise never end.
const ITEM_BYTES: usize = 256;
/// Among more items than this, small sections share draw calls and do not stay on the GPU.
const CROWD: usize = 16;

/// Some of a picture, with the scope that it was drawn in.
pub(super) struct Item {
    /// As in [`State::recorded_scope`](crate::stream::State::recorded_scope).
    pub scope: u32,
    pub body: Body,
}

/// Each transform leads from the call's coordinates to the picture's.
pub(super) enum Body {
    Section(Section),
    Live(Affine2, TintedDraw),
    Light(Affine2, DeferredDraw),
    /// A picture has no extent, so this covers the clip that it is replayed in.
    Background(Color),
    Picture(Affine2, Picture),
    Group {
        items: Vec<Item>,
        opacity: f32,
    },
    Masked {
        items: Vec<Item>,
        mask: Vec<Item>,
        is_seen: bool,
    },
}

/// The box around the ink of `items`, in the picture's coordinates, found by drawing them.
pub(super) fn measure(
    items: &[Item],
    scopes: &[RecordedScope],
    atlas: SharedAtlas,
) -> Option<Vec4> {
    let mut trial = Canvas::on(Stream::unbounded(), atlas, 1.0);
    Replay { scopes, tint: Color::WHITE, is_trial: true, site: Location::caller() }
        .items(&mut trial, items);
    batch::extent(trial.finish())
}

/// One replay of one picture.
#[derive(Clone, Copy)]
pub(super) struct Replay<'a> {
    scopes: &'a [RecordedScope],
    tint: Color,
    /// It is only for [`measure`].
    is_trial: bool,
    site: CallSite,
}

impl Replay<'_> {
    /// Draws `picture` under the transform of `canvas`.
    pub fn picture(canvas: &mut Canvas, picture: &Picture, tint: Color, site: CallSite) {
        let (contents, tint) = (&*picture.contents, picture.tint.times(tint));
        if canvas.scope.transform.is_flat() {
            return canvas.cull();
        }
        #[cfg(feature = "svg")]
        if let Some(drawing) = &contents.drawing {
            let transform = canvas.scope.transform.affine;
            return drawing.draw(canvas, transform, tint, picture.current_color, site);
        }
        contents.problems.iter().for_each(|problem| canvas.skip(problem.kind, problem.location));
        let replay = Replay { scopes: &contents.scopes, tint, is_trial: false, site };
        let mut draw = |canvas: &mut Canvas| replay.items(canvas, &contents.items);
        match &contents.effect {
            Some(effect) => effect(canvas, &mut draw),
            None => draw(canvas),
        }
    }

    fn items(self, canvas: &mut Canvas, items: &[Item]) {
        if canvas.stream().charge(items.len() * ITEM_BYTES, self.site) {
            items.iter().for_each(|item| {
                self.body(self.open(canvas, item.scope), &item.body, items.len() > CROWD)
            });
        }
    }

    fn body(self, canvas: &mut Canvas, body: &Body, is_crowded: bool) {
        let Self { tint, site, .. } = self;
        match body {
            Body::Section(section) if self.is_trial => section.issue(canvas, site),
            Body::Section(section) => section.draw(canvas, tint, is_crowded, site),
            Body::Live(local, draw) => draw(canvas.transform(*local), tint),
            Body::Light(local, add) => add(canvas.transform(*local)),
            Body::Background(color) => {
                let (area, transform) =
                    (canvas.scope.state.clip.rect.edges(), Transform::scaling(1.0));
                let in_pixels = canvas.enter(Scope { transform, ..canvas.scope }, site);
                in_pixels.draw_shape(area, Outline::Box, color.times(tint).into(), site);
            }
            // An inner picture remembers its own extent, so each is measured only once.
            Body::Picture(local, picture) if self.is_trial => {
                if let Some(extent) = picture.extent(canvas, &Transform::new(*local)) {
                    canvas.draw_shape(extent, Outline::Box, tint.into(), site);
                }
            }
            Body::Picture(local, picture) => {
                Replay::picture(canvas.transform(*local), picture, tint, site)
            }
            Body::Group { items, opacity } => self.items(canvas.group_from(*opacity, site), items),
            Body::Masked { items, mask, is_seen } => {
                let of_mask = Self { tint: if *is_seen { tint } else { Color::WHITE }, ..self };
                self.items(
                    canvas.masked(|canvas| of_mask.items(canvas, mask), *is_seen, site),
                    items,
                );
            }
        }
    }

    /// Opens the recorded `scope`, and those around it, as one scope of `canvas`.
    fn open(self, canvas: &mut Canvas, scope: u32) -> &mut Canvas {
        if scope == 0 {
            return canvas;
        }
        let outer = canvas.scope;
        let applied = self.apply(canvas, outer.transform.affine, scope);
        let state = std::mem::replace(&mut canvas.scope, outer).state;
        match applied {
            Ok(()) => canvas.enter_state(outer, state, self.site),
            Err(problem) => canvas.enter_refused(problem, self.site),
        }
    }

    /// Changes the state of `canvas` in place, for a picture under `transform`.
    fn apply(self, canvas: &mut Canvas, transform: Affine2, scope: u32) -> Result<(), ProblemKind> {
        let Some(scope) = scope.checked_sub(1).map(|index| &self.scopes[index as usize]) else {
            return Ok(());
        };
        self.apply(canvas, transform, scope.outer)?;
        canvas.scope.transform = Transform::new(transform * scope.transform);
        canvas.scope.state = scope.setting.apply(canvas)?;
        Ok(())
    }
}
