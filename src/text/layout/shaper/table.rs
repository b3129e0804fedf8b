//! Sets Latin, Greek and Cyrillic from cached shaper results, exactly as the shaper would.
//!
//! Most ASCII comes from a table of pairs. Around a pair that may set a rule off, and around any
//! other character, the text is cut into the smallest pieces that cannot affect each other. The
//! shaper is asked about each pair and each piece when it first appears.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI16, AtomicU8};

use smallvec::SmallVec;

use super::ShapingFace;
use super::links::{Junction, Links, SIMPLE, Tie};
use super::{Script, ShapedGlyph, ShapingRun, Workspace, links};
use crate::memory::cache::{self, Cache, Entry, Keyed};
use crate::text::layout::Glyph;

const UNKNOWN: i16 = -1;
const NEEDS_PIECE: i16 = -2;
/// Stands for the character after the last.
const END: u8 = 0;
/// A text with a longer piece, in bytes, goes to the shaper whole.
const LONGEST_PIECE: usize = 256;

/// Values of `Table::ties`, for a pair that can or cannot be cut whatever stands around it.
const FREE: u8 = 1;
const LINKED: u8 = 2;

pub(in crate::text::layout) struct Table {
    id: u64,
    glyphs: [u16; 128],
    /// For each ASCII pair, the first glyph's advance with kerning, or `UNKNOWN` or `NEEDS_PIECE`.
    steps: Box<[[AtomicI16; 128]; 128]>,
    /// For each ASCII pair, [`FREE`], [`LINKED`], or 0 if that is unknown or depends on context.
    ties: Box<[[AtomicU8; 128]; 128]>,
    links: Links,
    script: Script,
    ligatures: bool,
}

/// Some characters that no rule ties to those around them, shaped by themselves.
struct Piece {
    table: u64,
    text: SmallVec<[u8; 16]>,
    /// Empty if the face lacks a character. Clusters count from the piece's first character.
    glyphs: Box<[ShapedGlyph]>,
}

/// Cached shaper results for text that the pair tables cannot hold. Every key includes the table's id.
#[derive(Default)]
pub(super) struct ShaperCache {
    pieces: Cache<Piece, 4>,
    /// Keyed by the table and the two sides that meet. None if they interact by more than kerning.
    kerning: Keyed<[u64; 3], Option<i32>, 2>,
    junctions: Keyed<(u64, [char; 2]), Junction, 2>,
    memberships: Keyed<(u64, char), Box<[bool]>, 2>,
}

impl ShaperCache {
    pub fn end_frame(&mut self) -> usize {
        let Self { pieces, kerning, junctions, memberships } = self;
        pieces.end_frame() + kerning.end_frame() + junctions.end_frame() + memberships.end_frame()
    }
}

impl Entry for Piece {
    fn heap_bytes(&self) -> usize {
        self.text.len() + size_of_val(&*self.glyphs)
    }
}

impl Entry for Box<[bool]> {
    fn heap_bytes(&self) -> usize {
        self.len()
    }
}

impl Entry for Option<i32> {}
impl Entry for Junction {}

/// A stretch of a text.
enum Part<'a> {
    /// ASCII text whose pairs are all in the table. Never empty.
    Plain(&'a [u8]),
    Piece(&'a str, &'a [ShapedGlyph]),
}

/// The number of bytes of simple characters that `text` starts with, and whether all are ASCII.
#[inline]
pub fn simple_len(text: &str) -> (usize, bool) {
    let is_printable = |byte: &u8| (b' '..=b'~').contains(byte);
    // Without an early exit, a block is tested in a few vector instructions.
    let is_clean = |block: &&[u8; 16]| block.iter().fold(true, |all, b| all & is_printable(b));
    let clean = 16 * text.as_bytes().as_chunks().0.iter().take_while(is_clean).count();
    let ascii =
        clean + text.as_bytes()[clean..].iter().take_while(|byte| is_printable(byte)).count();
    let rest = text[ascii..].find(|c| !SIMPLE.iter().any(|range| range.contains(&c)));
    let len = rest.map_or(text.len(), |rest| ascii + rest);
    (len, len == ascii)
}

impl Table {
    pub(super) fn new(face: &ShapingFace, script: Script, ligatures: bool) -> Option<Self> {
        Some(Self {
            id: crate::assets::unique_id(),
            glyphs: face.shaper().ascii_glyphs,
            links: links(face, script, ligatures)?,
            steps: Box::new([(); 128].map(|()| [(); 128].map(|()| UNKNOWN.into()))),
            ties: Box::new([const { [const { AtomicU8::new(0) }; 128] }; 128]),
            script,
            ligatures,
        })
    }

    /// Appends the glyphs of simple characters to `out`, at `scale` pixels per font unit, and advances `pen`.
    /// None if the text needs a full layout; the caller must then discard what was appended.
    #[inline]
    pub fn set(
        &self,
        (face, text): (&ShapingFace, &str),
        scale: f64,
        pen: &mut i64,
        work: &mut Workspace,
        out: &mut Vec<Glyph>,
    ) -> Option<()> {
        self.cut(face, text, work, |kerning, part| {
            let mut at = *pen + i64::from(kerning);
            match part {
                Part::Plain(bytes) => at = self.set_plain(bytes, at, scale, out),
                Part::Piece(_, all) => all.iter().for_each(|it| {
                    out.push(Glyph::new(
                        it.id,
                        pixels(at + i64::from(it.offset[0]), scale),
                        it.offset[1],
                    ));
                    at += i64::from(it.advance);
                }),
            }
            *pen = at;
        })
    }

    /// Appends the glyphs of `bytes`, and returns the pen position after them.
    #[inline]
    fn set_plain(&self, bytes: &[u8], mut pen: i64, scale: f64, out: &mut Vec<Glyph>) -> i64 {
        let (first, last) = (out.len(), bytes[bytes.len() - 1]);
        out.resize(first + bytes.len(), Glyph::new(0, 0.0, 0));
        let mut place = |byte, next| {
            let glyph = Glyph::new(self.glyph(byte), pixels(pen, scale), 0);
            pen += i64::from(self.entry(byte, next));
            glyph
        };
        for (to, pair) in out[first..].iter_mut().zip(bytes.windows(2)) {
            *to = place(pair[0], pair[1]);
        }
        out[first + bytes.len() - 1] = place(last, END);
        pen
    }

    /// Does the shaper's work for a text of simple characters, and says whether it could.
    #[inline(never)]
    pub fn shape(&self, face: &ShapingFace, text: &str, work: &mut Workspace) -> bool {
        let (mut out, mut cluster) = (std::mem::take(&mut work.spare), 0);
        out.clear();
        let outcome = self.cut(face, text, work, |kerning, part| {
            out.last_mut().into_iter().for_each(|last| last.advance += kerning);
            let (first, mut is_tied) = (out.len(), false);
            match part {
                Part::Plain(bytes) => out.extend(bytes.iter().enumerate().map(|(at, &byte)| {
                    let step = self.entry(byte, bytes.get(at + 1).copied().unwrap_or(END));
                    let is_tied = std::mem::replace(&mut is_tied, step != self.entry(byte, END));
                    cluster += 1;
                    ShapedGlyph { cluster: cluster - 1, is_tied, ..self.alone(byte, step) }
                })),
                Part::Piece(text, all) => {
                    out.extend(
                        all.iter().map(|it| ShapedGlyph { cluster: cluster + it.cluster, ..*it }),
                    );
                    cluster += text.chars().count() as u32;
                }
            }
            out[first].is_tied = kerning != 0;
        });
        work.spare = std::mem::replace(&mut work.glyphs, out);
        outcome.is_some()
    }

    /// Gives `add` each part of `text`, with its kerning against the one before.
    #[inline]
    fn cut(
        &self,
        face: &ShapingFace,
        text: &str,
        work: &mut Workspace,
        mut add: impl FnMut(i32, Part),
    ) -> Option<()> {
        // The bytes and the right side of the last part.
        let (bytes, mut before) = (text.as_bytes(), (0..0, 0));
        loop {
            let start = before.0.end;
            let piece = match self.plain_end(face, bytes, start, work) {
                end if end == bytes.len() => end..end,
                at => self.piece_around(face, text, start..at, work)?,
            };
            if start < piece.start {
                let [first, last] =
                    [start, piece.start - 1].map(|at| (at..at + 1, self.glyph(bytes[at]).into()));
                add(
                    self.kerning(face, text, [before, first], work)?,
                    Part::Plain(&bytes[start..piece.start]),
                );
                before = last;
            }
            if piece.is_empty() {
                return Some(());
            }
            let (own, mut kerning) = (&text[piece.clone()], 0);
            let (index, hash) = self.piece(face, own, work);
            // Kerning passes over a mark, to a glyph that differs from piece to piece.
            let side =
                |it: &ShapedGlyph| if it.advance == 0 { hash | 1 << 16 } else { it.id.into() };
            let glyphs = &work.answers.pieces[index].glyphs;
            let (left, right) = (side(glyphs.first()?), side(glyphs.last()?));
            if !self.links.has_no_kerning {
                kerning = self.kerning(face, text, [before, (piece.clone(), left)], work)?;
            }
            add(kerning, Part::Piece(own, &work.answers.pieces[index].glyphs));
            before = (piece, right);
        }
    }

    /// The index of the first byte from `at` on whose advance to the next byte is not in the table.
    #[inline]
    fn plain_end(
        &self,
        face: &ShapingFace,
        bytes: &[u8],
        mut at: usize,
        work: &mut Workspace,
    ) -> usize {
        let is_known = |byte: u8, next: u8| (byte | next).is_ascii() && self.entry(byte, next) >= 0;
        loop {
            at += bytes[at..].windows(2).take_while(|pair| is_known(pair[0], pair[1])).count();
            let (Some(&byte), next) = (bytes.get(at), bytes.get(at + 1).copied().unwrap_or(END))
            else {
                return at;
            };
            if !(byte | next).is_ascii() || self.step(face, byte, next, work).is_none() {
                return at;
            }
            at += 1;
        }
    }

    /// The piece that holds the character after the ASCII range `plain`. It may start within `plain`.
    #[inline]
    fn piece_around(
        &self,
        face: &ShapingFace,
        text: &str,
        plain: Range<usize>,
        work: &mut Workspace,
    ) -> Option<Range<usize>> {
        let mut is_free = |at: usize| {
            let [first, second] = [at - 1, at].map(|at| usize::from(text.as_bytes()[at]));
            match self.ties.get(first).and_then(|row| row.get(second)).map(|tie| tie.load(Relaxed))
            {
                Some(FREE) => true,
                Some(LINKED) => false,
                _ => text.is_char_boundary(at) && self.is_free(face, text, at, work),
            }
        };
        let start = (plain.start + 1..=plain.end).rfind(|at| is_free(*at)).unwrap_or(plain.start);
        let end = (plain.end + 1..text.len()).take(LONGEST_PIECE).find(|at| is_free(*at));
        Some(start..end.unwrap_or(text.len())).filter(|piece| piece.len() <= LONGEST_PIECE)
    }

    /// Whether `text` can be cut at the byte `at`.
    #[inline(never)]
    fn is_free(&self, face: &ShapingFace, text: &str, at: usize, work: &mut Workspace) -> bool {
        let pair = [text[..at].chars().next_back(), text[at..].chars().next()];
        let junction = self.junction(face, pair.map(Option::unwrap_or_default), work);
        junction.tie == Tie::Free
            && !self.links.broad.spans((text, at), junction, |pair| self.junction(face, pair, work))
    }

    #[inline]
    fn junction(&self, face: &ShapingFace, pair: [char; 2], work: &mut Workspace) -> Junction {
        let ShaperCache { junctions, memberships, .. } = &mut work.answers;
        *junctions.get_or_insert_with((self.id, pair), || {
            let [first, second] = pair.map(|it| {
                let find = || self.links.memberships(it, face.glyph(it).unwrap_or(0));
                memberships.get_or_insert_with((self.id, it), find).clone()
            });
            let junction = self.links.junction(&first, &second);
            let is_sure = junction.tie != Tie::Free || self.links.broad.open_at(&junction) == 0;
            if is_sure && pair.iter().all(char::is_ascii) {
                let tie = if junction.tie == Tie::Free { FREE } else { LINKED };
                self.ties[pair[0] as usize][pair[1] as usize].store(tie, Relaxed);
            }
            junction
        })
    }

    /// Shapes `text` unless it is cached. Returns its index in `ShaperCache::pieces`, and its hash.
    #[inline]
    fn piece(&self, face: &ShapingFace, text: &str, work: &mut Workspace) -> (usize, u64) {
        let hash = cache::hash((self.id, text));
        let is_it = |it: &Piece| it.table == self.id && cache::is_same(&it.text, text.as_bytes());
        let index = work.answers.pieces.find(hash, is_it).unwrap_or_else(|| {
            let glyphs = self.ask_shaper(face, text, work).unwrap_or_default().into();
            work.answers
                .pieces
                .insert(hash, Piece { table: self.id, text: text.as_bytes().into(), glyphs })
        });
        (index, hash)
    }

    /// The kerning between two parts, each given by its bytes and the side that meets the other.
    #[inline]
    fn kerning(
        &self,
        face: &ShapingFace,
        text: &str,
        [(first, left), (second, right)]: [(Range<usize>, u64); 2],
        work: &mut Workspace,
    ) -> Option<i32> {
        if self.links.has_no_kerning || first.is_empty() {
            return Some(0);
        } else if let Some(known) = work.answers.kerning.get(&[self.id, left, right]) {
            return *known;
        }
        let [joined, first, second] = [first.start..second.end, first, second]
            .map(|bytes| self.ask_shaper(face, &text[bytes], work).unwrap_or_default().to_vec());
        let find = || kerning_between(&first, &second, &joined);
        *work.answers.kerning.get_or_insert_with([self.id, left, right], find)
    }

    /// The advance of `first` before `second`, with kerning. None if the table cannot represent the pair.
    #[inline]
    fn step(&self, face: &ShapingFace, first: u8, second: u8, work: &mut Workspace) -> Option<i16> {
        if self.entry(first, second) == UNKNOWN {
            let step = self.probe(face, first, second, work).unwrap_or(NEEDS_PIECE);
            self.steps[usize::from(first)][usize::from(second)].store(step, Relaxed);
        }
        Some(self.entry(first, second)).filter(|step| *step >= 0)
    }

    #[cold]
    fn probe(
        &self,
        face: &ShapingFace,
        first: u8,
        second: u8,
        work: &mut Workspace,
    ) -> Option<i16> {
        let pair = [first, second];
        let step = if second == END {
            let &[only] = self.ask_shaper(face, str::from_utf8(&pair[..1]).ok()?, work)? else {
                return None;
            };
            (only.id == self.glyph(first) && only.offset == [0; 2]).then_some(only.advance)?
        } else {
            let (left, right) =
                (self.step(face, first, END, work)?, self.step(face, second, END, work)?);
            (self.junction(face, pair.map(char::from), work).tie != Tie::Trigger).then_some(())?;
            if self.links.has_no_kerning {
                return Some(left);
            }
            let joined = self.ask_shaper(face, str::from_utf8(&pair).ok()?, work)?;
            let [first, second] = [[self.alone(first, left)], [self.alone(second, right)]];
            i32::from(left) + kerning_between(&first, &second, joined)?
        };
        i16::try_from(step).ok().filter(|step| *step >= 0)
    }

    /// None if the face lacks a character, which then needs a fallback.
    #[cold]
    fn ask_shaper<'a>(
        &self,
        face: &ShapingFace,
        text: &str,
        work: &'a mut Workspace,
    ) -> Option<&'a [ShapedGlyph]> {
        text.chars().all(|c| face.glyph(c).is_some_and(|glyph| glyph != 0)).then(|| {
            let (script, ligatures) = (self.script, self.ligatures);
            let run = ShapingRun { script, is_rtl: false, ligatures, before: "", after: "" };
            face.shaper().shape(face, &run, text.chars().zip(0..), work);
            &work.glyphs[..]
        })
    }

    #[inline]
    fn alone(&self, byte: u8, step: i16) -> ShapedGlyph {
        let (id, advance) = (self.glyph(byte), step.into());
        ShapedGlyph { id, cluster: 0, advance, offset: [0; 2], is_tied: false }
    }

    #[inline]
    fn glyph(&self, byte: u8) -> u16 {
        self.glyphs[usize::from(byte & 127)]
    }

    #[inline]
    fn entry(&self, first: u8, second: u8) -> i16 {
        self.steps[usize::from(first & 127)][usize::from(second & 127)].load(Relaxed)
    }
}

#[inline]
pub fn pixels(units: i64, scale: f64) -> f32 {
    (units as f64 * scale) as f32
}

/// The kerning between `first` and `second`. None if `joined` differs from them by more than kerning.
fn kerning_between(
    first: &[ShapedGlyph],
    second: &[ShapedGlyph],
    joined: &[ShapedGlyph],
) -> Option<i32> {
    let width =
        |glyphs: &[ShapedGlyph]| glyphs.iter().map(|glyph| i64::from(glyph.advance)).sum::<i64>();
    let kerning = width(joined) - width(first) - width(second);
    let apart = places(first, 0).chain(places(second, width(first) + kerning));
    apart.eq(places(joined, 0)).then(|| i32::try_from(kerning).ok())?
}

fn places(glyphs: &[ShapedGlyph], pen: i64) -> impl Iterator<Item = (u16, i64, i32)> {
    glyphs.iter().scan(pen, |pen, glyph| {
        let x =
            std::mem::replace(pen, *pen + i64::from(glyph.advance)) + i64::from(glyph.offset[0]);
        Some((glyph.id, x, glyph.offset[1]))
    })
}
