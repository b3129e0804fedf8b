//! Turns one layout into records: backgrounds, then glyphs (shadow, outline, fill), then underlines.

use glam::{Vec2, Vec4, Vec4Swizzles, vec2};

use super::effects::{self, Part, TextEffect};
use crate::assets::Texture;
use crate::canvas::Scope;
use crate::math::{Blend, edges, nearest};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Command, Ink, Kind, RecordFeatures, RunKey, State, Stream};
use crate::text::{
    CachedQuads, Edges, Font, Glyph, GlyphCache, Layout, Line, Look, PHASES, PageId, QuadsKey,
    TextRendering, TextStyle,
};

/// No glyph's ink is taken to reach farther than this many ems from its pen or its line.
const REACH: f32 = 4.0;

/// A box that holds all the ink of a text whose box of `size` is put at `at`. Its `glyphs` may overflow
/// that to the sides.
pub(super) fn reach(
    style: &TextStyle,
    at: Vec2,
    size: Vec2,
    text_size: f32,
    glyphs: impl Iterator<Item = Glyph>,
) -> Vec4 {
    let pens = glyphs.map(|glyph| Vec4::new(glyph.x, 0.0, glyph.x, 0.0));
    let (own, origin) =
        (pens.fold(edges::between(Vec2::ZERO, size), edges::union), at - size * style.look.anchor);
    let margin = if style.has_valid_size() {
        text_size * REACH + effects::reach(&style.look)
    } else {
        f32::NAN
    };
    edges::grow(own + edges::between(origin, origin), margin)
}

/// One call that draws text.
pub(super) struct Writer<'a> {
    pub stream: &'a mut Stream,
    pub scope: &'a Scope,
    pub look: &'a Look,
    pub font: &'a Font,
    pub part: Part,
    site: CallSite,
    pub problem: Option<ProblemKind>,
    /// The top left corner of the text's box, on the canvas.
    pub origin: Vec2,
    /// How many times [`Self::open`] has succeeded.
    opened: usize,
    /// The page of the last glyph that was placed on whole pixels.
    pub page: PageId,
    /// Something was left out, or drawn in a way that [`CachedQuads`] cannot repeat.
    pub is_irregular: bool,
}

/// Where a text's first baseline begins, on the grid that glyphs are placed on. Glyphs are placed
/// from there, so a text that moves keeps its shape.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    /// In phases of a device pixel. Far outside the view it wraps round.
    pub x: i32,
    /// In whole device pixels.
    pub y: f32,
    /// The first baseline, within the layout.
    pub baseline: f32,
}

impl<'a> Writer<'a> {
    #[inline]
    pub fn new(
        stream: &'a mut Stream,
        scope: &'a Scope,
        style: &'a TextStyle,
        part: Part,
        site: CallSite,
    ) -> Self {
        let look = &style.look;
        let problem = match style.has_valid_size() {
            true => effects::problem(look),
            false => Some(ProblemKind::TextSize),
        };
        let (origin, page) = (Vec2::ZERO, PageId::NONE);
        Self {
            stream,
            scope,
            look,
            font: &style.font,
            part,
            site,
            problem,
            origin,
            opened: 0,
            page,
            is_irregular: false,
        }
    }

    #[inline]
    pub fn finish(self) {
        if self.opened > 0 {
            self.stream.end_call();
        }
        match self.problem {
            Some(problem) => self.stream.tally.skip(problem, self.site),
            None if self.opened == 0
                && matches!(
                    self.part,
                    Part::All | Part::Glyphs(_, TextEffect { color: None, .. })
                ) =>
            {
                self.stream.cull(self.scope.state_id, 1)
            }
            None => {}
        }
    }

    /// Puts a text's box of `size` at `at`. False if that is nowhere.
    #[inline]
    fn set_origin(&mut self, at: Vec2, size: Vec2) -> bool {
        self.origin = at - size * self.look.anchor;
        if !self.scope.transform.point(self.origin).is_finite() {
            self.problem = Some(ProblemKind::NotFinite);
        }
        self.problem.is_none()
    }

    /// As [`Self::set_origin`], and gives the part of the box from which glyphs of `text_size` may
    /// reach the clip.
    pub fn place(&mut self, at: Vec2, size: Vec2, text_size: f32) -> Option<Vec4> {
        self.set_origin(at, size).then(|| self.visible(text_size)).flatten()
    }

    fn visible(&self, text_size: f32) -> Option<Vec4> {
        let transform = &self.scope.transform;
        let view = match transform.zoom {
            Some(zoom) => {
                let moved = transform.affine.translation;
                (self.scope.reach() - edges::between(moved, moved)) / zoom
            }
            None => self.scope.visible_under(transform, 1.0),
        };
        let margin = text_size * REACH + effects::reach(self.look);
        let visible = edges::grow(view - edges::between(self.origin, self.origin), margin);
        (visible.is_finite() && !self.scope.state.clip.rect.is_empty()).then_some(visible)
    }

    /// Draws `layout`: from `cached` if that serves, or else glyph by glyph, renewing `cached`.
    #[inline]
    pub fn layout(
        &mut self,
        cache: &mut GlyphCache,
        layout: &Layout,
        cached: Option<&mut CachedQuads>,
        at: Vec2,
    ) {
        if !self.set_origin(at, layout.size) {
            return;
        }
        let Some(baseline) = layout.lines.first().map(|line| line.baseline) else { return };
        let anchor = self.anchor(Vec2::ZERO, baseline);
        let corner = vec2(anchor.x.div_euclid(PHASES as i32) as f32, anchor.y);
        let corner = edges::between(corner, corner);

        let cached = cached.zip(self.key(anchor, cache.pages.evictions));
        if let Some((cached, key)) = &cached
            && let Some((page, core)) = cached.serving(key)
            && self.scope.sees(core + corner)
        {
            let (page, quads) = (cache.pages.texture(page), cached.at(corner));
            if self.open(self.ink(key.edges), RecordFeatures::TEXTURE, Some(page), quads.len()) {
                self.stream.arenas.narrows.extend(quads);
            }
            return;
        }

        let first = self.stream.arenas.narrows.len();
        self.afresh(cache, layout);
        if let Some((cached, key)) = cached
            && self.opened == 1
            && !self.is_irregular
        {
            cached.keep(key, self.page, &self.stream.arenas.narrows[first..], corner);
        }
    }

    #[inline(never)]
    fn afresh(&mut self, cache: &mut GlyphCache, layout: &Layout) {
        let Some(visible) = self.visible(layout.largest_size) else { return };
        let first = layout.lines.partition_point(|line| line.top <= visible.y).saturating_sub(1);
        let lines: &[Line] = &layout.lines[first..];
        let lines = &lines[..lines.partition_point(|line| line.top < visible.w)];
        self.is_irregular = lines.len() < layout.lines.len() || !layout.bands.is_empty();

        match self.part {
            Part::All => {
                self.bands(cache, (layout, lines), true, visible);
                effects::below(self.look)
                    .for_each(|it| self.glyphs(cache, (layout, lines), it, visible));
                self.glyphs(cache, (layout, lines), TextEffect::default(), visible);
                self.bands(cache, (layout, lines), false, visible);
            }
            Part::Backgrounds => self.bands(cache, (layout, lines), true, visible),
            Part::Glyphs(_, effect) => self.glyphs(cache, (layout, lines), effect, visible),
            Part::Strokes => self.bands(cache, (layout, lines), false, visible),
        }
    }

    fn glyphs(
        &mut self,
        cache: &mut GlyphCache,
        (layout, lines): (&Layout, &[Line]),
        effect: TextEffect,
        visible: Vec4,
    ) {
        let anchor = self.anchor(effect.offset, layout.lines[0].baseline);
        for line in lines {
            for run in layout.runs_of(line) {
                self.glyph_run(cache, layout, (line, run), &effect, anchor, visible.xz());
            }
        }
    }

    #[inline]
    pub fn anchor(&self, offset: Vec2, baseline: f32) -> Anchor {
        let point = self.scope.transform.point(self.origin + offset + vec2(0.0, baseline));
        // Ties go down the screen, so that a move by one pixel is always one pixel.
        let y = nearest(f64::from(point.y) + 1.0 / 1024.0) as f32;
        let x = match self.look.rendering {
            TextRendering::Pixel => {
                nearest(f64::from(point.x) + 1.0 / 1024.0).wrapping_mul(PHASES as i32)
            }
            _ => nearest(f64::from(point.x) * PHASES as f64),
        };
        Anchor { x, y, baseline }
    }

    /// What cached quads must have been made for. None if this text cannot use any.
    #[inline]
    fn key(&self, anchor: Anchor, evictions: u64) -> Option<QuadsKey> {
        let Look { rendering, outline, shadow, color, .. } = self.look;
        let is_plain = outline.is_none() && shadow.is_none() && *rendering != TextRendering::Msdf;
        // Farther out, the anchor may have wrapped round.
        let is_near = self.scope.transform.point(self.origin).abs().max_element() < 1e6;
        Some(QuadsKey {
            zoom: self.scope.transform.zoom.filter(|_| is_plain && is_near)?,
            phase: anchor.x.rem_euclid(PHASES as i32) as u8,
            edges: self.edges(),
            color: color.to_rgba8(),
            meta: self.scope.meta(Kind::Glyph),
            evictions,
        })
    }

    /// The edges that glyphs get here.
    #[inline]
    pub fn edges(&self) -> Edges {
        let suits_lcd = || {
            let blends = !matches!(self.scope.state.blend, Blend::Multiply | Blend::Replace);
            let is_opaque = self.stream.passes[self.scope.state.pass].is_opaque;
            let blends = blends && !self.scope.state.is_shaded();
            blends && is_opaque && self.scope.transform.zoom.is_some()
        };
        match self.look.rendering {
            TextRendering::Pixel => Edges::Hard,
            TextRendering::LcdRgb if suits_lcd() => Edges::Rgb,
            TextRendering::LcdBgr if suits_lcd() => Edges::Bgr,
            _ => Edges::Grey,
        }
    }

    #[inline]
    pub fn ink(&self, edges: Edges) -> Ink {
        match edges {
            Edges::Grey | Edges::Hard => Ink::Plain,
            Edges::Rgb | Edges::Bgr => {
                let is_normal = self.scope.state.blend == Blend::Normal;
                Ink::Lcd { blended: is_normal.then(|| self.look.color.to_rgba8()) }
            }
        }
    }

    /// Makes room for up to `count` records, of which the caller must push at least one.
    #[inline]
    pub fn open(
        &mut self,
        ink: Ink,
        features: RecordFeatures,
        page: Option<&Texture>,
        count: usize,
    ) -> bool {
        let state = match ink {
            Ink::Plain => Some(self.scope.state_id),
            _ => self.stream.intern(State { ink, ..self.scope.state }),
        };
        let Some(state) = state else {
            self.problem = Some(ProblemKind::FrameFull);
            return false;
        };
        // The pass keeps overlapping LCD calls apart, so it must be able to tell them apart.
        if self.opened == 0 && ink.is_lcd_blended() {
            self.stream.end_run();
        }
        let command =
            if features.has(RecordFeatures::WIDE) { Command::WideRect } else { Command::Rect };
        let has_room = self.stream.make_room(
            RunKey::new(state, command, features, page),
            page,
            count,
            self.site,
        );
        self.opened += usize::from(has_room);
        has_room
    }
}
