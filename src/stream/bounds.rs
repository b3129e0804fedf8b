//! Where the records of a run lie on the screen, and how many pixels they shade.

use std::ops::Range;

use glam::Vec4;

use super::{Command, Kind, Narrow, Run, Stream, Wide};
use crate::math::{PixelRect, edges};

impl Stream {
    /// The bounding box of the pixel centres that one record of `run` can change.
    #[inline]
    pub fn bounds(&self, run: &Run, record: usize) -> Vec4 {
        match run.command {
            Command::Rect => self.arenas.narrows_in(run.segment)[record].bounds(),
            Command::External => self.externals[record].bounds,
            _ => self.arenas.wides_in(run.segment)[record].bounds(),
        }
    }

    /// Estimates from a sample how many pixels `records` of `run` shade.
    #[inline(always)]
    pub fn shaded_pixels(&self, run: &Run, records: Range<usize>) -> f32 {
        let most = self.state(run.state).clip.rect.area() as f32;
        match run.command {
            Command::Rect => total_pixels(
                &self.arenas.narrows_in(run.segment)[records],
                most,
                Narrow::shaded_pixels,
            ),
            Command::External => self.externals[records.start].pixels,
            _ => {
                total_pixels(&self.arenas.wides_in(run.segment)[records], most, Wide::shaded_pixels)
            }
        }
    }

    /// An estimator of the pixels that a whole narrow run shades, if it has the clip and segment of `like`.
    #[inline(always)]
    pub fn shaded_pixels_like(&self, like: &Run) -> impl Fn(&Run) -> f32 {
        let (most, narrows) =
            (self.state(like.state).clip.rect.area() as f32, self.arenas.narrows_in(like.segment));
        move |run| total_pixels(&narrows[run.records()], most, Narrow::shaded_pixels)
    }

    /// The bounding box of all the records of `run`.
    #[inline]
    pub fn run_bounds(&self, run: &Run) -> Option<Vec4> {
        match run.command {
            Command::Rect => {
                let narrows = &self.arenas.narrows_in(run.segment)[run.records()];
                // Most records are axis-aligned, so their two points bound them.
                let first = Vec4::from(narrows.first()?.rect);
                let (low, high, is_plain) = narrows.iter().fold((first, first, true), |all, it| {
                    let is_plain = (it.meta.number() == 0) & (it.meta.kind() <= Kind::Solid);
                    (all.0.min(it.rect.into()), all.1.max(it.rect.into()), all.2 & is_plain)
                });
                match is_plain {
                    true => Some(edges::union(edges::ordered(low), edges::ordered(high))),
                    false => narrows.iter().map(Narrow::bounds).reduce(edges::union),
                }
            }
            _ => run.records().map(|record| self.bounds(run, record)).reduce(edges::union),
        }
    }

    /// The pixels that one record of `run` can change, if any.
    #[inline]
    pub fn ink(&self, run: &Run, record: usize) -> Option<PixelRect> {
        let state = self.state(run.state);
        let bounds =
            if state.is_displaced() { state.clip.rect.edges() } else { self.bounds(run, record) };
        Some(PixelRect::around(bounds).intersect(state.clip.rect)).filter(|ink| !ink.is_empty())
    }

    /// How far down the screen `run` reaches, before any vertex function moves it.
    pub fn lowest_point_of_run(&self, run: &Run) -> f32 {
        let of = |record| match run.command.is_wide() {
            true => self.bounds(run, record).w,
            false => self.arenas.narrows_in(run.segment)[record].lowest_point(),
        };
        let of_group = self.lowest_point_of_group(run).filter(|_| run.count > 0);
        of_group.unwrap_or_else(|| run.records().map(of).fold(f32::MIN, f32::max))
    }
}

/// Estimates the sum of `pixels` over `records` from a sample, with each record capped at `most`.
#[inline(always)]
pub(crate) fn total_pixels<R>(records: &[R], most: f32, pixels: impl Fn(&R) -> f32) -> f32 {
    const SAMPLES: usize = 16;
    let of = |record: &R| Some(pixels(record)).filter(|it| *it < most).unwrap_or(most);
    // The first record is often a background, and unlike the rest.
    match records {
        [] => 0.0,
        [only] => of(only),
        [first, .., last] if records.len() <= SAMPLES => {
            of(first) + of(last) * (records.len() as i32 - 1) as f32
        }
        [first, rest @ ..] => {
            let samples = rest.iter().step_by(rest.len() / SAMPLES);
            of(first) + rest.len() as f32 / samples.len() as f32 * samples.map(of).sum::<f32>()
        }
    }
}
