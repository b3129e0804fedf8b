//! The times of the latest frames.

use std::collections::VecDeque;
use std::time::Duration;

use super::layout::{column, line};
use super::pen::{
    ACCENT, DIM, LabelStyle, PANEL, PanelPainter, RAISED, TEXT, WARNING, WELL, inset,
};
use crate::math::{Color, Rect};
use crate::report::Stats;

const FRAMES: usize = 112;
/// The number of frames over which the times are averaged, which makes them steady enough to read.
const AVERAGED: usize = 30;
const STAGES: [(&str, Color); 4] = [
    ("record", ACCENT),
    ("batch", Color::hex(0x7ee0a3)),
    ("submit", Color::hex(0xa78bfa)),
    ("GPU", WARNING),
];
const GPU: usize = 3;

/// The milliseconds of each stage of each frame, the latest first.
#[derive(Default)]
pub(super) struct History(VecDeque<[Option<f32>; STAGES.len()]>);

impl History {
    pub fn push(&mut self, stats: &Stats, gpu_time: Option<Duration>) {
        let Stats { record_time, batch_time, submit_time, .. } = *stats;
        let times = [Some(record_time), Some(batch_time), Some(submit_time), gpu_time];
        self.0.truncate(FRAMES - 1);
        self.0.reserve(FRAMES - self.0.len());
        self.0.push_front(times.map(|time| time.map(|time| time.as_secs_f32() * 1e3)));
    }

    fn mean(&self, stage: usize) -> Option<f32> {
        let times = self.0.iter().take(AVERAGED).filter_map(|frame| frame[stage]);
        let (count, sum) = times.fold((0.0, 0.0), |(count, sum), time| (count + 1.0, sum + time));
        (count > 0.0).then(|| sum / count)
    }

    /// The CPU's stages as stacked bars, and the GPU's time, which overlaps them, as a mark.
    pub fn draw_graph(&self, pen: &mut PanelPainter, area: Rect) {
        // The scale follows the mean, so one stall does not flatten the graph, and moves in steps.
        let cpu: f32 = (0..GPU).filter_map(|stage| self.mean(stage)).sum();
        let usual = cpu.max(self.mean(GPU).unwrap_or(0.0));
        let ceiling = (usual * 1.4).max(0.25).log2().ceil().exp2();

        pen.canvas.draw_rect(area, WELL);
        pen.canvas.draw_rect(Rect { y: area.center().y, h: 1.0, ..area }, RAISED);
        let (step, rise) = (area.w / FRAMES as f32, area.h / ceiling);
        let plot = pen.canvas.clip(area);
        for (age, frame) in self.0.iter().enumerate() {
            let (x, mut y) = (area.right() - step * (age + 1) as f32, area.bottom());
            for (time, (_, color)) in frame[..GPU].iter().zip(STAGES) {
                let height = time.unwrap_or(0.0) * rise;
                y -= height;
                plot.draw_rect(Rect::new(x, y, step - 1.0, height), color.with_alpha(0.85));
            }
            if let Some(time) = frame[GPU] {
                let y = (area.bottom() - time * rise).clamp(area.y, area.bottom() - 1.5);
                plot.draw_rect(Rect::new(x, y, step, 1.5), STAGES[GPU].1);
            }
        }
        let tag = Rect::new(area.x + 2.0, area.y + 2.0, 46.0, 14.0);
        pen.plate(tag, PANEL.with_alpha(0.8));
        pen.label(tag, LabelStyle::new(10.5, DIM).centered(), format_args!("{ceiling} ms"));
    }

    pub fn draw_times(&self, pen: &mut PanelPainter, area: Rect) {
        for (stage, (name, color)) in STAGES.into_iter().enumerate() {
            let cell = column(area, stage, STAGES.len());
            let (below, ink) = (line(cell, 1), LabelStyle::new(13.0, TEXT));
            match self.mean(stage) {
                Some(time) => pen.label(line(cell, 0), ink, format_args!("{time:.2} ms")),
                None => pen.label(line(cell, 0), ink, "unknown"),
            }
            pen.swatch(below, color);
            pen.label(inset(below, 12.0, 0.0), LabelStyle::small(DIM), name);
        }
    }
}
