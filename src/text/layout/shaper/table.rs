//! Setting Latin, Greek and Cyrillic from memory, with the result that the shaper would give.
//!
//! Most ASCII comes from a table of pairs. Around a pair that may set a rule off, and around any
//! other character, the text is cut into the smallest pieces that cannot affect each other. The
//! shaper is asked about each pair and each piece when it first appears.

use std::ops::Range;
use std::sync::atomic::AtomicI16;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use super::links::{Links, SIMPLE, Tie};
use super::pieces::{PieceCache, ShapedPiece, kerning_between};
use super::{Engine, Script, ShapedGlyph, ShapingRun, Workspace, links};
use crate::text::font::FaceData;
use crate::text::layout::Glyph;

const UNKNOWN: i16 = -1;
const NEEDS_PIECE: i16 = -2;
/// Stands for the character after the last.
const END: u8 = 0;
/// A text with a longer piece, in bytes, goes to the shaper whole.
const LONGEST_PIECE: usize = 256;

pub(in crate::text::layout) struct Table {
    glyphs: [u16; 128],
    /// For each pair, the way from the first glyph to the second.
    steps: Box<[[AtomicI16; 128]; 128]>,
    engine: Arc<Engine>,
    links: Links,
    pieces: RwLock<PieceCache>,
    script: Script,
    ligatures: bool,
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

/// What must be learnt before a text can be set on.
enum Question {
    Step(u8, u8),
    Tie([char; 2]),
    Piece(Range<usize>),
    /// Of two neighbouring pieces, with these sides.
    Kerning([Range<usize>; 2], [u32; 2]),
}

/// Why a text is not set yet.
enum Halt {
    Asks(Question),
    NeedsShaper,
}

/// How far a text has been set.
#[derive(Clone, Default)]
struct Progress {
    at: usize,
    cluster: u32,
    /// The bytes from `plain` to `at` were set from the table.
    plain: usize,
    /// The bytes and the right side of the piece that ends at `plain`.
    piece: Option<(Range<usize>, u32)>,
    /// What that piece's last glyph was given for the sake of the character after it.
    kerning: i32,
    /// The first glyph at `at` is kerned against the one before it.
    is_kerned: bool,
}

impl Table {
    pub(super) fn new(
        face: &FaceData,
        engine: &Arc<Engine>,
        glyphs: [u16; 128],
        script: Script,
        ligatures: bool,
    ) -> Option<Self> {
        let links = links(face, script, ligatures)?;
        let steps = Box::new([(); 128].map(|()| [(); 128].map(|()| UNKNOWN.into())));
        Some(Self {
            glyphs,
            steps,
            engine: engine.clone(),
            links,
            pieces: RwLock::default(),
            script,
            ligatures,
        })
    }

    /// Adds the glyphs of simple characters to `out`, `scale` pixels to a font unit, and moves the
    /// `pen` past them. None if they need a full layout, and then what was added is of no use.
    #[inline]
    pub fn set(
        &self,
        face: &FaceData,
        (text, is_ascii): (&str, bool),
        scale: f64,
        pen: &mut i64,
        work: &mut Workspace,
        out: &mut Vec<Glyph>,
    ) -> Option<()> {
        let (bytes, first) = (text.as_bytes(), out.len());
        if is_ascii && let Some(&last) = bytes.last() {
            // Most lines hold only known pairs, so this loop does not stop to look.
            let (mut at, mut signs) = (*pen, 0);
            let mut place = |byte, next| {
                let step = self.entry(byte, next).load(Relaxed);
                let glyph = Glyph::new(self.glyph(byte), pixels(at, scale), 0);
                at += i64::from(step);
                signs |= step;
                glyph
            };
            out.reserve(bytes.len());
            out.extend(bytes.iter().zip(&bytes[1..]).map(|(&byte, &next)| place(byte, next)));
            out.push(place(last, END));
            if signs >= 0 {
                *pen = at;
                return Some(());
            }
            out.truncate(first);
        }
        self.shape(face, text, work).then(|| {
            out.extend(work.glyphs.iter().map(|glyph| {
                let ([x, y], at) = (glyph.offset, *pen);
                *pen += i64::from(glyph.advance);
                Glyph::new(glyph.id, pixels(at + i64::from(x), scale), y)
            }));
        })
    }

    /// Does the shaper's work for a text of simple characters, and says whether it could.
    #[inline(never)]
    pub fn shape(&self, face: &FaceData, text: &str, work: &mut Workspace) -> bool {
        let (mut glyphs, mut progress) = (std::mem::take(&mut work.spare), Progress::default());
        let (mut known, mut restarts) = (self.read(), 0..2);
        glyphs.clear();
        let is_done = loop {
            let generation = known.generation;
            match self.advance(text, &known, &mut progress, &mut glyphs) {
                Ok(()) => break true,
                Err(Halt::NeedsShaper) => break false,
                Err(Halt::Asks(question)) => {
                    drop(known);
                    self.learn(face, text, (question, generation), work);
                    known = self.read();
                }
            }
            // The sides of the pieces so far mean nothing once those are forgotten.
            if known.generation != generation {
                if restarts.next().is_none() {
                    break false;
                }
                progress = Progress::default();
                glyphs.clear();
            }
        };
        work.spare = std::mem::replace(&mut work.glyphs, glyphs);
        is_done
    }

    /// Sets as much of `text` as is known. It changes nothing that it cannot finish.
    fn advance(
        &self,
        text: &str,
        known: &PieceCache,
        done: &mut Progress,
        out: &mut Vec<ShapedGlyph>,
    ) -> Result<(), Halt> {
        let bytes = text.as_bytes();
        while let Some(&byte) = bytes.get(done.at) {
            let next = bytes.get(done.at + 1).copied().unwrap_or(END);
            let step = if (byte | next).is_ascii() {
                self.entry(byte, next).load(Relaxed)
            } else {
                NEEDS_PIECE
            };
            if step == UNKNOWN {
                return Err(Halt::Asks(Question::Step(byte, next)));
            } else if step == NEEDS_PIECE {
                self.add_piece(text, known, done, out)?;
                continue;
            }
            let id = self.glyph(byte);
            if done.at == done.plain
                && let Some(before) = done.piece.clone()
            {
                done.kerning = self.kerning(known, before, (done.at..done.at + 1, id.into()))?;
                done.is_kerned = done.kerning != 0;
                out.last_mut().into_iter().for_each(|last| last.advance += done.kerning);
            }
            out.push(ShapedGlyph {
                id,
                cluster: done.cluster,
                advance: step.into(),
                offset: [0; 2],
                is_tied: done.is_kerned,
            });
            done.is_kerned = step != self.entry(byte, END).load(Relaxed);
            (done.at, done.cluster) = (done.at + 1, done.cluster + 1);
        }
        Ok(())
    }

    /// Sets the piece that holds the next character, which may take back some from the table.
    fn add_piece(
        &self,
        text: &str,
        known: &PieceCache,
        done: &mut Progress,
        out: &mut Vec<ShapedGlyph>,
    ) -> Result<(), Halt> {
        let junction_of =
            |pair| known.junctions.get(&pair).copied().ok_or(Halt::Asks(Question::Tie(pair)));
        let is_free = |pair, at| {
            let junction = junction_of(pair)?;
            Ok(junction.tie == Tie::Free
                && !self.links.broad.spans((text, at), junction, junction_of)?)
        };
        let (bytes, mut start) = (text.as_bytes(), done.at);
        let mut ahead = text[start..].chars();
        let mut last = ahead.next().ok_or(Halt::NeedsShaper)?;
        let (mut first, mut end) = (last, start + last.len_utf8());
        while start > done.plain && !is_free([bytes[start - 1].into(), first], start)? {
            start -= 1;
            first = bytes[start].into();
        }
        for next in ahead {
            if is_free([std::mem::replace(&mut last, next), next], end)?
                || end - start > LONGEST_PIECE
            {
                break;
            }
            end += next.len_utf8();
        }
        if end - start > LONGEST_PIECE {
            return Err(Halt::NeedsShaper);
        }
        let piece =
            known.pieces.get(&text[start..end]).ok_or(Halt::Asks(Question::Piece(start..end)))?;
        let ShapedPiece { glyphs, characters, sides } = piece.as_ref().ok_or(Halt::NeedsShaper)?;

        // What comes before it is kerned against it, not against the character that it starts with.
        let taken = done.at - start;
        let before = match start > done.plain {
            true => Some((start - 1..start, self.glyph(bytes[start - 1]).into())),
            false => done.piece.clone(),
        };
        let kerning =
            before.map_or(Ok(0), |before| self.kerning(known, before, (start..end, sides[0])))?;
        out.truncate(out.len() - taken);
        if let Some(last) = out.last_mut() {
            if start > done.plain {
                last.advance = self.entry(bytes[start - 1], END).load(Relaxed).into();
            } else {
                last.advance -= done.kerning;
            }
            last.advance += kerning;
        }

        let (cluster, first) = (done.cluster - taken as u32, out.len());
        out.extend(
            known.glyphs[glyphs.clone()]
                .iter()
                .map(|glyph| ShapedGlyph { cluster: cluster + glyph.cluster, ..*glyph }),
        );
        out[first].is_tied = kerning != 0;
        *done = Progress {
            at: end,
            cluster: cluster + characters,
            plain: end,
            piece: Some((start..end, sides[1])),
            ..Progress::default()
        };
        Ok(())
    }

    /// That between two pieces, each given by its bytes and the side that meets the other.
    #[inline]
    fn kerning(
        &self,
        known: &PieceCache,
        first: (Range<usize>, u32),
        second: (Range<usize>, u32),
    ) -> Result<i32, Halt> {
        if self.links.has_no_kerning {
            return Ok(0);
        }
        let sides = [first.1, second.1];
        let kerning = known
            .kerning
            .get(&sides)
            .ok_or(Halt::Asks(Question::Kerning([first.0, second.0], sides)))?;
        kerning.ok_or(Halt::NeedsShaper)
    }

    #[cold]
    fn learn(
        &self,
        face: &FaceData,
        text: &str,
        (question, generation): (Question, u32),
        work: &mut Workspace,
    ) {
        match question {
            Question::Step(first, second) => _ = self.step(face, first, second, work),
            Question::Tie(pair) => _ = self.tie(face, pair),
            Question::Piece(bytes) => {
                let glyphs = self.ask_shaper(face, &text[bytes.clone()], work);
                self.write().add(&text[bytes], glyphs);
            }
            Question::Kerning([first, second], sides) => {
                let [joined, first, second] =
                    [first.start..second.end, first, second].map(|bytes| {
                        self.ask_shaper(face, &text[bytes], work).unwrap_or_default().to_vec()
                    });
                let mut known = self.write();
                if known.generation == generation {
                    known.kerning.insert(sides, kerning_between(&first, &second, &joined));
                }
            }
        }
    }

    fn tie(&self, face: &FaceData, pair: [char; 2]) -> Tie {
        let mut known = self.write();
        for character in pair {
            let memberships =
                || self.links.memberships(character, face.glyph(character).unwrap_or(0));
            known.memberships.entry(character).or_insert_with(memberships);
        }
        let junction =
            self.links.junction(&known.memberships[&pair[0]], &known.memberships[&pair[1]]);
        known.junctions.insert(pair, junction);
        junction.tie
    }

    /// The way from one glyph to the next. None if the table cannot hold what the two do.
    fn step(&self, face: &FaceData, first: u8, second: u8, work: &mut Workspace) -> Option<i16> {
        let mut step = self.entry(first, second).load(Relaxed);
        if step == UNKNOWN {
            step = self.probe(face, first, second, work).unwrap_or(NEEDS_PIECE);
            self.entry(first, second).store(step, Relaxed);
        }
        (step >= 0).then_some(step)
    }

    fn probe(&self, face: &FaceData, first: u8, second: u8, work: &mut Workspace) -> Option<i16> {
        let alone = |byte, advance: i32| ShapedGlyph {
            id: self.glyph(byte),
            cluster: 0,
            advance,
            offset: [0; 2],
            is_tied: false,
        };
        let pair = [first, second];
        let step = if second == END {
            let &[only] = self.ask_shaper(face, str::from_utf8(&pair[..1]).ok()?, work)? else {
                return None;
            };
            (only.id == self.glyph(first) && only.offset == [0; 2]).then_some(only.advance)?
        } else {
            let left = i32::from(self.step(face, first, END, work)?);
            let right = i32::from(self.step(face, second, END, work)?);
            (self.tie(face, pair.map(char::from)) != Tie::Trigger).then_some(())?;
            if self.links.has_no_kerning {
                left
            } else {
                let joined = self.ask_shaper(face, str::from_utf8(&pair).ok()?, work)?;
                left + kerning_between(&[alone(first, left)], &[alone(second, right)], joined)?
            }
        };
        i16::try_from(step).ok().filter(|step| *step >= 0)
    }

    /// None if the face lacks a character, which then needs a fallback.
    fn ask_shaper<'a>(
        &self,
        face: &FaceData,
        text: &str,
        work: &'a mut Workspace,
    ) -> Option<&'a [ShapedGlyph]> {
        text.chars().all(|c| face.glyph(c).is_some_and(|glyph| glyph != 0)).then(|| {
            let (script, ligatures) = (self.script, self.ligatures);
            let run = ShapingRun { script, is_rtl: false, ligatures, before: "", after: "" };
            work.glyphs.clear();
            self.engine.shape(face, &run, text.chars().zip(0..), work);
            &work.glyphs[..]
        })
    }

    fn read(&self) -> RwLockReadGuard<'_, PieceCache> {
        self.pieces.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// For adding something.
    fn write(&self) -> RwLockWriteGuard<'_, PieceCache> {
        let mut known = self.pieces.write().unwrap_or_else(PoisonError::into_inner);
        known.make_room();
        known
    }

    #[inline]
    fn glyph(&self, byte: u8) -> u16 {
        self.glyphs[usize::from(byte & 127)]
    }

    #[inline]
    fn entry(&self, first: u8, second: u8) -> &AtomicI16 {
        &self.steps[usize::from(first & 127)][usize::from(second & 127)]
    }
}

#[inline]
pub fn pixels(units: i64, scale: f64) -> f32 {
    (units as f64 * scale) as f32
}
