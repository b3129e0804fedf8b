//! What it takes to record a sprite in each way that one can be drawn.

use std::hint::black_box;
use std::time::Duration;

use quadrille::prelude::*;
use quadrille::{Result, SheetFrame};

const COUNT: usize = 4096;
const FRAMES: usize = if cfg!(debug_assertions) { 1 } else { 1000 };
const FEET: Vec2 = vec2(0.5, 1.0);

/// What a game knows of each.
struct Thing {
    at: Vec2,
    angle: f32,
    frame: usize,
    flips: bool,
    tint: Color,
}

impl Thing {
    #[inline(always)]
    fn sprite(&self) -> Sprite {
        Sprite::at(self.at).tint(self.tint)
    }

    #[inline(always)]
    fn turned(&self) -> Sprite {
        self.sprite().rotation(self.angle)
    }

    #[inline(always)]
    fn source(&self) -> Rect {
        Rect::new(8.0 * self.frame as i32 as f32, 0.0, 8.0, 8.0)
    }
}

fn main() -> Result<()> {
    let thing = |index: usize| Thing {
        at: vec2((index % 64) as f32, (index / 64) as f32) * 4.0 + 100.0,
        angle: 0.1 + index as f32,
        frame: index % 4,
        flips: index.is_multiple_of(3),
        tint: Color::hsv(index as f32, 0.5, 1.0).with_alpha(0.5),
    };
    let things: Vec<_> = (0..COUNT).map(thing).collect();
    let texture = &Texture::new(Image::filled(32, 8, Color::WHITE)?).filter(Filter::Nearest);
    let grid = &SpriteSheet::grid(texture, 8, 8)?;
    let trim = |(index, it): (usize, &SheetFrame)| {
        it.trimmed(vec2(1.0, 3.0), vec2(12.0, 12.0)).turned(index == 2).pivot(FEET)
    };
    let packed = &SpriteSheet::new(texture, grid.frames().iter().enumerate().map(trim))?;
    let (still, turned) = (Affine2::IDENTITY, Affine2::from_angle(0.2));

    println!("{:<34}{:>6}{:>7}", "", "ns", "bytes");
    macro_rules! time {
        ($name:literal, $camera:expr, |$canvas:ident, $it:ident| $draw:expr) => {
            measure($name, |canvas| {
                let $canvas = canvas.transform($camera);
                black_box(&things).iter().for_each(|$it| $draw);
            })?
        };
    }
    time!("a whole texture", still, |c, it| c.draw_sprite(texture, it.sprite()));
    time!("  turned", still, |c, it| c.draw_sprite(texture, it.turned()));
    time!("  turned about its feet", still, |c, it| c
        .draw_sprite(texture, it.turned().pivot(FEET)));
    time!("  by a right angle", still, |c, it| {
        c.draw_sprite(texture, it.sprite().rotation(it.frame as i32 as f32 * 1.570_796_4))
    });
    time!("  flipped", still, |c, it| c.draw_sprite(texture, it.sprite().flip_x(it.flips)));
    time!("  under a turned camera", turned, |c, it| c.draw_sprite(texture, it.sprite()));
    time!("  turned, under a turned camera", turned, |c, it| c.draw_sprite(texture, it.turned()));
    time!("a source", still, |c, it| c.draw_sprite(texture, it.sprite().source(it.source())));
    time!("a frame", still, |c, it| c.draw_frame(grid, it.frame, it.sprite()));
    time!("  turned", still, |c, it| c.draw_frame(grid, it.frame, it.turned()));
    time!("  under a turned camera", turned, |c, it| c.draw_frame(grid, it.frame, it.sprite()));
    time!("a packed frame", still, |c, it| c.draw_frame(packed, it.frame, it.sprite()));
    time!("  turned", still, |c, it| c.draw_frame(packed, it.frame, it.turned()));
    Ok(())
}

/// Prints the time of the quickest frame.
#[inline(never)]
fn measure(name: &str, mut draw: impl FnMut(&mut Canvas)) -> Result<()> {
    let (mut screen, mut least) = (Headless::new(Config::new().size(512, 512))?, Duration::MAX);
    for _ in 0..FRAMES {
        screen.step(|canvas, _| draw(canvas))?;
        least = least.min(screen.stats().record_time);
    }
    let Stats { instances, commands, report, .. } = screen.stats();
    assert_eq!((*instances, *commands), (COUNT, COUNT));
    let (nanoseconds, bytes) =
        (least.as_secs_f64() * 1e9 / COUNT as f64, report.batches()[0].record_bytes);
    println!("{name:<34}{nanoseconds:>6.2}{bytes:>7}");
    Ok(())
}
