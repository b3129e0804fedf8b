//! Turns one layout into records: backgrounds and highlights, then glyphs (shadow, outline, fill), then
//! underlines.

use glam::{Vec2, Vec4, Vec4Swizzles, vec2};

use super::effects::{self, Alphas, Coloring, Fading, TextEffect};
use super::sizing::Request;
use crate::assets::Texture;
use crate::canvas::Scope;
use crate::math::{Blend, edges, nearest};
use crate::report::{CallSite, ProblemKind};
use crate::stream::{Command, Ink, RecordFeatures, RunKey, State, StateId, Stream};
use crate::text::{
    Band, Edges, Font, Glyph, GlyphCache, KeptQuads, Layout, Look, PHASES, Quads, QuadsKey,
    TextRendering, TextStyle, Tone,
};

/// A layout keeps its quads for this many ways of drawing it: enough for a text with a shadow, at each
/// place within a pixel.
const KEPT_QUADS: usize = 2 * PHASES + 2;
/// No glyph's ink is taken to reach farther than this many ems from its pen or its line.
pub(super) const REACH: f32 = 4.0;

/// A bounding box of all the ink of a text whose box of `size` is put at `at`. Its `glyphs` may
/// overflow that to the sides.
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
    pub site: CallSite,
    pub problem: Option<ProblemKind>,
    /// The state to draw in. It and `flags` are the scope's, except inside a group for faded text.
    pub state: StateId,
    pub flags: u32,
    /// The top left corner of the text's box, on the canvas.
    pub origin: Vec2,
    /// The largest font size in the text.
    pub text_size: f32,
    /// The call has recorded something.
    pub is_open: bool,
    /// The bytes by which the cached quads have grown.
    pub added_bytes: usize,
}

/// A layout that is being drawn, and where its quads come from.
pub(super) struct Glyphs<'a> {
    pub layout: &'a Layout,
    /// The part of the layout from which glyphs may reach the clip.
    visible: Vec4,
    cache: &'a mut GlyphCache,
    kept: Option<&'a mut KeptQuads>,
    scratch: &'a mut Quads,
}

/// Where a text's first baseline begins, on the grid that glyphs are placed on. Glyphs are placed
/// from there, so a text that moves keeps its shape.
#[derive(Clone, Copy)]
pub(super) struct Anchor {
    /// The x, in subpixel phases. Far outside the view it wraps round.
    pub x: i32,
    /// The y, in whole device pixels.
    pub y: f32,
    /// The first baseline, within the layout.
    pub baseline: f32,
    /// The top left corner of the text's box.
    pub on_canvas: Vec2,
}

impl<'a> Writer<'a> {
    #[inline]
    pub fn new(
        stream: &'a mut Stream,
        scope: &'a Scope,
        style: &'a TextStyle,
        site: CallSite,
    ) -> Self {
        let look = &style.look;
        let problem = match style.has_valid_size() {
            true => effects::problem(look),
            false => Some(ProblemKind::TextSize),
        };
        Self {
            stream,
            scope,
            look,
            font: &style.font,
            site,
            problem,
            state: scope.state_id,
            flags: scope.flags,
            origin: Vec2::ZERO,
            text_size: 0.0,
            is_open: false,
            added_bytes: 0,
        }
    }

    #[inline]
    pub fn finish(self) {
        if self.is_open {
            self.stream.end_call();
        }
        match self.problem {
            Some(problem) => self.stream.tally.skip(problem, self.site),
            None if !self.is_open => self.stream.cull(self.scope.state_id, 1),
            None => {}
        }
    }

    /// Puts a text's box of `size` at `at`, and gives the part of it from which glyphs of `text_size` may
    /// reach the clip.
    #[inline(always)]
    pub fn place(&mut self, at: Vec2, size: Vec2, text_size: f32) -> Option<Vec4> {
        (self.origin, self.text_size) = (at - size * self.look.anchor, text_size);
        if !self.scope.transform.point(self.origin).is_finite() {
            self.problem = Some(ProblemKind::NotFinite);
            return None;
        }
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

    /// Draws `layout`, from the quads that are `kept` for it if they serve.
    #[inline]
    pub fn layout(
        &mut self,
        (cache, scratch): (&mut GlyphCache, &mut Quads),
        (layout, kept): (&Layout, Option<&mut KeptQuads>),
        highlights: &[Band],
        at: Vec2,
    ) {
        let visible = self.place(at, layout.size, layout.largest_size);
        let Some(visible) = visible.filter(|_| !layout.lines.is_empty()) else { return };
        let (look, has_bands) = (self.look, layout.bands.len() + highlights.len() > 0);
        let alphas = Alphas::of(look, effects::alphas(look, layout));
        if has_bands || look.outline.is_some() || look.shadow.is_some() {
            self.keep_in_order();
        }
        if has_bands {
            self.bands(cache, layout, true, visible);
            highlights.iter().for_each(|band| self.solid_band(band, [0.0; 2]));
        }
        let glyphs = &mut Glyphs { layout, visible, cache, kept, scratch };
        if let Some(alphas) = alphas {
            self.faded(glyphs, alphas);
        } else {
            effects::below(look).for_each(|effect| self.glyphs(glyphs, effect, Fading::default()));
            self.pass(glyphs, TextEffect::default(), Fading::default());
        }
        if has_bands {
            self.bands(glyphs.cache, layout, false, visible);
        }
    }

    /// One pass over the glyphs.
    #[inline(never)]
    pub fn glyphs(&mut self, glyphs: &mut Glyphs, effect: TextEffect, fading: Fading) {
        self.pass(glyphs, effect, fading);
    }

    /// One pass over the glyphs. It is inlined, so that a plain pass has no tests for effects.
    #[cfg_attr(not(target_arch = "wasm32"), inline(always))]
    fn pass(&mut self, glyphs: &mut Glyphs, effect: TextEffect, fading: Fading) {
        let Glyphs { layout, visible, ref mut cache, ref mut kept, ref mut scratch } = *glyphs;
        let (look, transform) = (self.look, &self.scope.transform);
        let anchor = self.anchor(effect.offset, layout.lines[0].baseline);
        let style = look.color.to_rgba8();
        let color = effect.color.map_or(style, |it| it.to_rgba8());
        let (spread, is_msdf) = (effects::spread(look), look.rendering == TextRendering::Msdf);
        let key = QuadsKey {
            effect: [effect.outline, effect.blur, spread],
            evictions: cache.pages.evictions,
            edges: self.edges(),
            tone: Tone::of(color),
            is_effect: effect.color.is_some(),
            wants_field: is_msdf || spread > 0.0,
            is_msdf,
            is_upright: transform.zoom.is_some(),
            is_unzoomed: transform.zoom == Some(self.scope.scale),
        };
        let (zoom, phase) = (transform.largest_scale(), anchor.x as u8 % PHASES as u8);
        let request = Request { key, zoom, phase, color: style, visible };
        let quads = match kept {
            Some(kept) => {
                let known = kept.iter().position(|it| request.is_served_by(it, layout));
                let index = known.unwrap_or_else(|| self.renew(kept, request, cache, layout));
                &kept[index]
            }
            None => {
                self.problem = request.make(cache, layout, scratch).err().or(self.problem);
                &**scratch
            }
        };
        let coloring = Coloring { color, is_effect: key.is_effect, style_alpha: style[3], fading };
        // The pass keeps overlapping LCD glyphs apart by their runs.
        if matches!(key.edges, Edges::Rgb | Edges::Bgr) {
            self.stream.end_run();
        }
        for strip in quads.strips.iter().filter(|it| (visible.y..=visible.w).contains(&it.origin.y))
        {
            self.strip(
                (strip, quads.of(strip)),
                cache.pages.texture(strip.page),
                &anchor,
                coloring,
            );
        }
    }

    /// Makes quads for `request` among those that are `kept`, and gives their index.
    #[inline(never)]
    fn renew(
        &mut self,
        kept: &mut KeptQuads,
        mut request: Request,
        cache: &mut GlyphCache,
        layout: &Layout,
    ) -> usize {
        // Quads made for another view, or for just one other zoom, are replaced.
        let index = kept
            .iter()
            .position(|it| {
                request.is_alike(it, layout)
                    || it.key == Some(request.key) && it.zoom != request.zoom && it.sizing.is_none()
            })
            .unwrap_or_else(|| {
                match kept.len() < KEPT_QUADS {
                    true => kept.push(Quads::default()),
                    false => kept.rotate_left(1),
                }
                kept.len() - 1
            });
        // The margin lets the text scroll for a while before its quads are remade.
        request.visible += (request.visible - request.visible.zwxy()) * 0.125;
        let before = kept[index].heap_bytes();
        self.problem = request.make(cache, layout, &mut kept[index]).err().or(self.problem);
        self.added_bytes += kept[index].heap_bytes() - before;
        index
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
        Anchor { x, y, baseline, on_canvas: self.origin + offset }
    }

    /// The edges that glyphs get here.
    #[inline]
    fn edges(&self) -> Edges {
        let suits_lcd = || {
            let state = self.stream.state(self.state);
            let blends =
                !matches!(state.blend, Blend::Multiply | Blend::Replace) && !state.is_shaded();
            blends
                && self.stream.passes.is_opaque(state.pass)
                && self.scope.transform.zoom.is_some()
        };
        match self.look.rendering {
            TextRendering::Pixel => Edges::Hard,
            TextRendering::LcdRgb if suits_lcd() => Edges::Rgb,
            TextRendering::LcdBgr if suits_lcd() => Edges::Bgr,
            _ => Edges::Grey,
        }
    }

    pub fn lcd_ink(&self) -> Ink {
        let is_normal = self.scope.state.blend == Blend::Normal;
        Ink::Lcd { blended: is_normal.then(|| self.look.color.to_rgba8()) }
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
            Ink::Plain => Some(self.state),
            _ => self.stream.intern(State { ink, ..*self.stream.state(self.state) }),
        };
        let Some(state) = state else {
            self.problem = Some(ProblemKind::FrameFull);
            return false;
        };
        let command =
            if features.has(RecordFeatures::WIDE) { Command::WideRect } else { Command::Rect };
        let has_room = self.stream.make_room(
            RunKey::new(state, command, features, page),
            page,
            count,
            self.site,
        );
        self.is_open |= has_room;
        has_room
    }
}
