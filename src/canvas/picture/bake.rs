//! The planned batches of a section, and when it pays to make them.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine2, Mat2, Vec2, Vec4, Vec4Swizzles};
use smallvec::SmallVec;

use super::MAX_BYTES;
use crate::assets::{Owner, Texture};
use crate::batch::{self, RetainedBatch};
use crate::canvas::{Canvas, Scope};
use crate::math::{Blend, Color, PixelRect, Transform, edges};
use crate::report::limits::MAX_FRAME_BYTES;
use crate::report::{CallSite, Problem, ProblemKind};
use crate::stream::{Geometry, PassId, Placement, SLOTS, Shading, State, Stream};

/// A picture can be drawn in this many ways in turn, such as scales, without being baked again.
const KEPT: usize = 4;
/// Baking costs about as much as issuing a section this many times.
const BAKE_COST: u32 = 4;
/// Drawing this many instances that are out of view costs about as much as another draw call.
const LONGEST_GAP: usize = 256;

/// All that a section's records and batches depend on, apart from a move by whole pixels.
#[derive(Clone, Copy, Default, PartialEq)]
struct Conditions {
    has_material: bool,
    /// A bake that serves any transform tells only [`Blend::Replace`] apart, which trims no sprite.
    blend: Blend,
    // The rest matter only to deferred calls.
    matrix: Mat2,
    scale: f32,
    is_lit: bool,
    is_faded: bool,
    is_on_opaque: bool,
    /// Where boxes are fitted to device pixels, how far the origin lies past a whole logical pixel, in 256ths.
    phase: [u8; 2],
}

/// Conditions, and where the picture's origin lies in device pixels.
type Situation = (Conditions, Vec2);

/// Which pixels the records of a section depend on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dependence {
    /// It has only fixed records, which the shader can place under any transform.
    None,
    /// It has deferred calls.
    DevicePixels,
    /// It has boxes that are fitted to a fractional scale.
    LogicalPixels,
}

/// What a bake must have been made for to serve a replay on `canvas`. None if no bake can.
fn situation(canvas: &mut Canvas, dependence: Dependence) -> Option<Situation> {
    let Scope { transform: Transform { affine, .. }, scale, state, is_faded, .. } = canvas.scope;
    let has_material = state.material.is_some();
    if dependence == Dependence::None {
        let blend = Some(state.blend).filter(|it| *it == Blend::Replace).unwrap_or_default();
        return Some((Conditions { has_material, blend, ..Conditions::default() }, Vec2::ZERO));
    }
    let origin = affine.translation / scale * f32::from(dependence == Dependence::LogicalPixels);
    let conditions = Conditions {
        phase: origin.to_array().map(|it| (it * 256.0).round() as i64 as u8),
        has_material,
        matrix: affine.matrix2,
        scale,
        blend: state.blend,
        is_lit: state.shading.is_lit,
        is_faded,
        is_on_opaque: canvas.stream().passes.is_opaque(state.pass),
    };
    // A vertex function can fetch a draw from anywhere, so no window would hold all that shows.
    (!state.is_displaced()).then_some((conditions, affine.translation))
}

/// The move from `then` to `now`, if it is by whole pixels and nothing else differs.
fn shift_between(then: Situation, now: Situation) -> Option<Vec2> {
    Some(now.1 - then.1).filter(|shift| then.0 == now.0 && *shift == shift.round())
}

/// A texture of a bake. A page of glyphs is not kept alive, so the atlas can evict it.
enum Held {
    Texture(Texture),
    Glyphs(Owner),
}

struct Bake {
    situation: Situation,
    /// The device pixels that it was made for. None if it is in the picture's coordinates.
    window: Option<PixelRect>,
    batches: Vec<RetainedBatch>,
    /// By the ids that the batches hold.
    textures: Vec<Option<Held>>,
    /// Those whose sprites were trimmed to what they held, with the key that they had.
    trimmed: Vec<(Texture, u64)>,
    problems: Vec<Problem>,
}

/// A bake that serves one replay.
pub(super) struct ReadyBake {
    bake: Arc<Bake>,
    transform: Transform,
    /// Its pages of glyphs.
    pages: SmallVec<[(usize, Texture); 2]>,
}

#[derive(Default)]
pub(super) struct BakeCache {
    /// The last to be used is first.
    bakes: Vec<Arc<Bake>>,
    /// The last one to be made has not served a second time, so the picture may be on the move.
    is_unsettled: bool,
    /// The latest situations that no bake served, each with how often.
    misses: SmallVec<[(Situation, u32); 1]>,
    last_frame: u64,
}

impl BakeCache {
    /// Notes a replay, and says whether the last was in the same frame.
    pub fn is_repeated(&mut self, frame: u64) -> bool {
        std::mem::replace(&mut self.last_frame, frame) == frame
    }

    /// A bake that serves this replay, if there is one or one is worth making.
    pub fn get(
        &mut self,
        canvas: &mut Canvas,
        dependence: Dependence,
        issue: impl Fn(&mut Canvas),
    ) -> Option<ReadyBake> {
        let (now, Scope { transform, state, .. }) = (situation(canvas, dependence)?, canvas.scope);
        let clip = state.clip.rect.edges();
        self.bakes.retain(|bake| bake.is_current());
        let serve = |bake: &Arc<Bake>| {
            let shift = shift_between(bake.situation, now)?;
            let Some(window) = bake.window else { return bake.ready(transform) };
            let window = window.edges() + edges::between(shift, shift);
            (edges::union(window, clip) == window)
                .then(|| bake.ready(Transform::new(Affine2::from_translation(shift))))?
        };
        if let Some((index, ready)) =
            self.bakes.iter().enumerate().find_map(|(index, bake)| Some((index, serve(bake)?)))
        {
            self.is_unsettled &= index > 0;
            self.bakes[..=index].rotate_right(1);
            return Some(ready);
        }
        let is_for_pixels = dependence != Dependence::None;
        if is_for_pixels && self.is_unsettled && self.note_miss(now) < BAKE_COST {
            return None;
        }
        // The margin lets it scroll for a while.
        let window = PixelRect::around(edges::grow(clip, edges::size(clip).max_element() * 0.5));
        let window = is_for_pixels.then_some(window);
        self.bakes.truncate(KEPT - 1);
        self.bakes.insert(0, Arc::new(Bake::new(canvas, now, window, issue)));
        self.is_unsettled |= is_for_pixels;
        self.misses.retain(|(then, _)| shift_between(*then, now).is_none());
        serve(&self.bakes[0])
    }

    /// Counts a replay that no bake serves, and says how many like it there have been of late.
    fn note_miss(&mut self, now: Situation) -> u32 {
        let known = self.misses.iter().position(|(then, _)| shift_between(*then, now).is_some());
        let count = 1 + known.map_or(0, |index| self.misses.remove(index).1);
        self.misses.truncate(KEPT - 1);
        self.misses.insert(0, (now, count));
        count
    }
}

impl Bake {
    /// Lets `issue` draw on a spare canvas like `canvas`, and plans the result.
    #[cold]
    fn new(
        canvas: &Canvas,
        situation: Situation,
        window: Option<PixelRect>,
        issue: impl Fn(&mut Canvas),
    ) -> Self {
        let (conditions, site) = (situation.0, std::panic::Location::caller());
        let mut stream = Stream::over(window.unwrap_or(PixelRect::UNBOUNDED));
        stream.passes[PassId::VIEW].is_opaque = conditions.is_on_opaque;
        stream.charge(MAX_FRAME_BYTES - MAX_BYTES, site);
        let mut spare = Canvas::on(stream, canvas.atlas.clone(), canvas.scope.scale);

        // The material's id is another stream's. Here it only says that there is one.
        let shading = Shading { is_lit: conditions.is_lit, normal_map: None };
        let state = State {
            blend: conditions.blend,
            material: canvas.scope.state.material,
            shading,
            ..spare.scope.state
        };
        let state = State { material: state.material.map(|id| id.without_displacement()), ..state };
        let transform =
            if window.is_some() { canvas.scope.transform } else { Transform::scaling(1.0) };
        issue(spare.enter_state(
            Scope { transform, is_faded: conditions.is_faded, ..spare.scope },
            state,
            site,
        ));

        let stream = spare.stream();
        stream.seal();
        let held = |texture: &Texture| match texture.is_glyph_page() {
            true => Held::Glyphs(texture.owner()),
            false => Held::Texture(texture.clone()),
        };
        let textures = stream.textures.handles().map(|texture| texture.map(held)).collect();
        let batches = batch::retain(stream);
        let trimmed = batches.iter().filter(|it| it.is_trimmed).flat_map(|it| &it.textures);
        let trimmed = trimmed.filter_map(|id| stream.textures.keyed_handle(*id));
        let trimmed = trimmed.filter(|(it, _)| !it.is_glyph_page()).collect();
        let problems = stream.tally.problems.clone();
        Self { situation, window, batches, textures, trimmed, problems }
    }

    fn is_current(&self) -> bool {
        self.trimmed.iter().all(|(texture, key)| texture.key() == *key)
    }

    /// None if a page of its glyphs has been evicted.
    fn ready(self: &Arc<Self>, transform: Transform) -> Option<ReadyBake> {
        let mut pages = SmallVec::new();
        for (index, held) in self.textures.iter().enumerate().filter(|_| self.window.is_some()) {
            if let Some(Held::Glyphs(owner)) = held {
                pages.push((index, Texture::of_owner(owner)?));
            }
        }
        Some(ReadyBake { bake: self.clone(), transform, pages })
    }
}

impl ReadyBake {
    /// Draws the regions that are in view.
    pub fn draw(&self, canvas: &mut Canvas, tint: Color, site: CallSite) {
        let (scope, transform) = (canvas.scope, self.transform);
        self.bake.problems.iter().for_each(|problem| canvas.skip(problem.kind, problem.location));
        let placement = Placement {
            transform,
            tint: tint.to_vec4().clamp(Vec4::ZERO, Vec4::ONE),
            flags: scope.flags,
        };
        let (stream, view) = (canvas.stream(), scope.reach());
        for batch in &self.bake.batches {
            let mut draw = |(range, bounds): (Range<usize>, Vec4)| {
                let Some(state) = stream.intern(State { ink: batch.ink, ..scope.state }) else {
                    return stream.tally.skip(ProblemKind::FrameFull, site);
                };
                let zoom = transform.affine.matrix2.determinant().abs();
                let pixels = batch.pixels * zoom * range.len() as f32;
                let seen = bounds.clamp(view.xyxy(), view.zwzw());
                let share =
                    edges::size(seen).element_product() / edges::size(bounds).element_product();
                let geometry = Geometry::Records {
                    records: batch.records.clone(),
                    range,
                    features: batch.features,
                };
                let textures: SmallVec<[_; SLOTS]> =
                    batch.textures.iter().filter_map(|id| self.texture(id.index())).collect();
                stream.push_external(
                    state,
                    &textures,
                    (geometry, placement),
                    (seen, pixels * share.min(1.0)),
                    site,
                );
            };
            let mut pending = None::<(Range<usize>, Vec4)>;
            for region in &batch.regions {
                // Transformed shapes have a fringe beyond their records.
                let fringe = if self.bake.window.is_some() { 0.0 } else { 1.0 };
                let bounds = edges::grow(edges::around(transform.corners(region.bounds)), fringe);
                match &mut pending {
                    _ if !scope.sees(bounds) => {}
                    Some((range, all)) if region.records.start - range.end <= LONGEST_GAP => {
                        (range.end, *all) = (region.records.end, edges::union(*all, bounds));
                    }
                    _ => pending
                        .replace((region.records.clone(), bounds))
                        .into_iter()
                        .for_each(&mut draw),
                }
            }
            pending.into_iter().for_each(draw);
        }
    }

    fn texture(&self, index: usize) -> Option<&Texture> {
        match self.bake.textures[index].as_ref()? {
            Held::Texture(texture) => Some(texture),
            Held::Glyphs(_) => self.pages.iter().find(|page| page.0 == index).map(|page| &page.1),
        }
    }
}
