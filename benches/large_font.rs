//! Times the first line of Chinese, with Noto Sans CJK as a fallback, and weighs what it keeps.

use std::time::Instant;

use quadrille::prelude::*;
use quadrille::{Error, Result};

const FONT: &str = "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc";

/// The process's resident memory in MB, as Linux gives it.
fn resident() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let field = status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.strip_suffix("kB"));
    let kilobytes: f64 = field.unwrap_or_default().trim().parse().map_err(Error::other)?;
    Ok(kilobytes * 1024.0 / 1e6)
}

fn main() -> Result<()> {
    let mut screen = Headless::new(Config::new())?;
    let mut draw =
        |text, style: &TextStyle| screen.step(|c, _| c.draw_text(text, Vec2::ZERO, style));
    draw("The shaders are compiled before the clock starts", &TextStyle::new(16.0))?;

    let (before, start) = (resident()?, Instant::now());
    let style = TextStyle::new(16.0).font(&Font::default().fallback(Font::open(FONT)?));
    draw("天地玄黄，宇宙洪荒。日月盈昃，辰宿列张。寒来暑往，秋收冬藏。", &style)?;
    let millis = start.elapsed().as_secs_f64() * 1e3;

    let beyond = resident()? - before - std::fs::metadata(FONT)?.len() as f64 / 1e6;
    println!("opened and drawn in {millis:.1} ms, with {beyond:.1} MB beyond the file");
    Ok(())
}
