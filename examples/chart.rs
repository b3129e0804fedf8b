//! A bar chart of the first table in `docs/performance.md`.

use quadrille::prelude::*;
use quadrille::{Error, Result};

const PAGE: &str = include_str!("../docs/performance.md");
const FASTER: Color = Color::hex(0xffc857);
const SLOWER: Color = Color::hex(0xe5636b);
const DIM: Color = Color::hex(0xa9b4c2);
/// Where a ratio of 1 lies, and how much further right twice that does.
const AXIS: f32 = 470.0;
const DOUBLING: f32 = 90.0;
const TOP: f32 = 96.0;
const ROW: f32 = 23.0;

struct Row {
    scene: &'static str,
    peer: &'static str,
    /// Milliseconds a frame.
    ours: f32,
    theirs: f32,
}

impl Row {
    fn parse(line: &'static str) -> Option<Self> {
        let cells: Vec<_> = line.split('|').map(str::trim).collect();
        let [_, _, scene, ours, theirs, ..] = cells[..] else { return None };
        let (peer, theirs) = theirs.rsplit_once(' ')?;
        Some(Self { scene, peer, ours: ours.parse().ok()?, theirs: theirs.parse().ok()? })
    }

    fn ratio(&self) -> f32 {
        self.theirs / self.ours
    }

    fn draw(&self, canvas: &mut Canvas, y: f32) {
        let left = TextStyle::new(14.0).anchor(vec2(0.0, 0.5));
        let (right, dim) = (left.anchor(vec2(1.0, 0.5)), left.color(DIM));
        let length = self.ratio().log2() * DOUBLING;
        let color = if length < 0.0 { SLOWER } else { FASTER };
        let bar = Rect::new(AXIS + length.min(0.0), y - 8.0, length.abs(), 16.0);
        canvas.draw_rect(bar, color);
        canvas.draw_text(self.scene, vec2(AXIS - DOUBLING, y), &right);
        let ratio = format!("{:.2}×", self.ratio());
        canvas.draw_text(&ratio, vec2(bar.x + bar.w + 6.0, y), &left.color(color));
        canvas.draw_text(&format!("{:.2}", self.ours), vec2(815.0, y), &right);
        canvas.draw_text(&format!("{:.2}", self.theirs), vec2(870.0, y), &right.color(DIM));
        canvas.draw_text(self.peer, vec2(878.0, y), &dim);
    }
}

fn main() -> Result<()> {
    let table = PAGE.lines().skip_while(|line| !line.starts_with("|---")).skip(1);
    let rows: Option<Vec<_>> = table.take_while(|line| !line.is_empty()).map(Row::parse).collect();
    let mut rows = rows.ok_or_else(|| Error::other("the table has a row without two times"))?;
    rows.sort_by(|a, b| b.ratio().total_cmp(&a.ratio()));
    let bottom = TOP + ROW * rows.len() as f32;
    let config = Config::new().title("Chart").size(980, bottom as u32 + 8);

    quadrille::run(config.on_demand(true), move |canvas, _| {
        canvas.clear(Color::hex(0x101820));
        let title = "Quadrille's frame rate over that of the fastest of seven other libraries";
        canvas.draw_text(title, vec2(24.0, 16.0), &TextStyle::new(19.0));
        let note = TextStyle::new(14.0).color(DIM);
        let method = "On a GPU, where an empty frame takes about 1 ms. The scale is logarithmic.";
        canvas.draw_text(method, vec2(24.0, 44.0), &note);
        canvas.draw_text("ms: ours, and the peer's", vec2(784.0, 62.0), &note);
        canvas.draw_rect(Rect::new(AXIS - 0.5, TOP - 14.0, 1.0, bottom - TOP + 6.0), DIM);
        for (index, row) in rows.iter().enumerate() {
            row.draw(canvas, TOP + ROW * index as f32);
        }
    })
}
