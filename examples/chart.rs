//! A bar chart of the first table in `docs/performance.md`.

use quadrille::prelude::*;
use quadrille::{Error, Result};

const PAGE: &str = include_str!("../docs/performance.md");
const OURS: Color = Color::hex(0xffc857);
const THEIRS: Color = Color::hex(0x5c6b80);
const DIM: Color = Color::hex(0xa9b4c2);
const LEFT: f32 = 320.0;
const LONGEST_BAR: f32 = 450.0;
const ROW: f32 = 54.0;

struct Row {
    scene: String,
    /// Quadrille's, then the fastest peer's: a name and milliseconds.
    bars: [(&'static str, f32); 2],
}

fn row(line: &'static str) -> Option<Row> {
    let cells: Vec<_> = line.split('|').map(str::trim).collect();
    let [_, scene, ours, theirs, ..] = cells[..] else { return None };
    let (peer, time) = theirs.rsplit_once(' ')?;
    Some(Row {
        scene: scene.replace('¹', ", a call each"),
        bars: [("Quadrille", ours.parse().ok()?), (peer, time.parse().ok()?)],
    })
}

fn main() -> Result<()> {
    let table = PAGE.lines().skip_while(|line| !line.starts_with("|---")).skip(1);
    let rows: Option<Vec<_>> = table.take_while(|line| !line.is_empty()).map(row).collect();
    let rows = rows.ok_or_else(|| Error::other("the table has a row without two times"))?;
    let slowest = rows.iter().flat_map(|row| row.bars).map(|bar| bar.1).fold(0.0, f32::max);
    let text = TextStyle::new(15.0).anchor(vec2(0.0, 0.5));
    let config = Config::new().title("Chart").size(900, (70.0 + ROW * rows.len() as f32) as u32);

    quadrille::run(config.on_demand(true), move |canvas, _| {
        canvas.clear(Color::hex(0x101820));
        let title = "Milliseconds a frame, beside the fastest of macroquad, raylib and LÖVE";
        canvas.draw_text(title, vec2(24.0, 16.0), &TextStyle::new(19.0));
        for (index, Row { scene, bars }) in rows.iter().enumerate() {
            let top = 64.0 + ROW * index as f32;
            canvas.draw_text(scene, vec2(LEFT - 14.0, top + 19.0), &text.anchor(vec2(1.0, 0.5)));
            for ((name, time), (y, color)) in bars.iter().zip([(top, OURS), (top + 20.0, THEIRS)]) {
                let bar = Rect::new(LEFT, y, time / slowest * LONGEST_BAR, 18.0);
                canvas.draw_rect(bar, Paint::fill(color).radius(3.0));
                let label = text.color(if color == OURS { OURS } else { DIM });
                canvas.draw_text(
                    &format!("{time:.2}  {name}"),
                    vec2(LEFT + bar.w + 8.0, y + 9.0),
                    &label,
                );
            }
        }
    })
}
