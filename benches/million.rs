//! A million moving, rotating bullets of 8 pixels at 1280 x 720: the mean time of a frame, from
//! the start of its update until the GPU has finished it.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::f32::consts::TAU;
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use quadrille::glam::dvec2;
use quadrille::miniquad::{self, RenderingBackend, TextureParams};
use quadrille::prelude::*;
use quadrille::{Embedded, Result};
use rayon::prelude::*;

const BULLETS: usize = if cfg!(debug_assertions) { 50_000 } else { 1_000_000 };
const FRAMES: u32 = if cfg!(debug_assertions) { 2 } else { 100 };
const WARM_UP_FRAMES: u32 = if cfg!(debug_assertions) { 1 } else { 10 };
const SIZE: Vec2 = vec2(1280.0, 720.0);
const FRAMES_OF_THE_SHEET: usize = 4;
/// The bullets of one task.
const SHARE: usize = 32_768;

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: both calls go to the system's allocator unchanged, and the trait builds the rest on them.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        PEAK.fetch_max(HELD.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the caller's duties are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        // SAFETY: the caller's duties are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Bullet {
    at: Vec2,
    /// Its move and its turn in a frame.
    step: Vec2,
    spin: f32,
    angle: f32,
    /// Its frame and its tint.
    look: BulkSprite,
    frame: u8,
    tint: [u8; 4],
}

impl Bullet {
    fn new(index: usize) -> Self {
        // Steps of irrational length cover the view evenly.
        let at = (dvec2(0.754_877_666, 0.569_840_291) * index as f64).fract().as_vec2() * SIZE;
        let (angle, frame) = (index as f32 % TAU, index % FRAMES_OF_THE_SHEET);
        let tint = Color::hsv((index % 360) as f32, 0.7, 1.0);
        Self {
            at,
            step: Vec2::from_angle(angle) * 2.0,
            spin: 0.02 + (index % 7) as f32 * 0.01,
            angle,
            look: BulkSprite::at(at).frame(frame).tint(tint),
            frame: frame as u8,
            tint: tint.to_rgba8(),
        }
    }

    /// Flies for a frame, and bounces off the edges.
    #[inline]
    fn advance(&mut self) -> &Self {
        let next = self.at + self.step;
        self.step = Vec2::select(next.cmplt(Vec2::ZERO) | next.cmpgt(SIZE), -self.step, self.step);
        self.at += self.step;
        self.angle += self.spin;
        self
    }

    #[inline]
    fn record(&self) -> BulkSprite {
        self.look.position(self.at).rotation(self.angle)
    }

    #[inline]
    fn draw(&self, canvas: &mut Canvas, texture: &Texture) {
        let source = Rect::new(8.0 * f32::from(self.frame), 0.0, 8.0, 8.0);
        let sprite = Sprite::at(self.at).source(source).rotation(self.angle);
        canvas.draw_sprite(texture, sprite.tint(self.tint.into()));
    }
}

fn main() -> Result<()> {
    let image = Image::from_fn(8 * FRAMES_OF_THE_SHEET as u32, 8, |x, y| {
        let from_middle = (vec2((x % 8) as f32, y as f32) - 3.5) * vec2(1.0, 1.0 + (x / 8) as f32);
        Color::WHITE.with_alpha((4.0 - from_middle.length()).clamp(0.0, 1.0))
    })?;
    let sheet = SpriteSheet::grid(&Texture::new(image), 8, 8)?;
    let mut bullets: Vec<_> = (0..BULLETS).map(Bullet::new).collect();
    let mut records = vec![BulkSprite::at(Vec2::ZERO); BULLETS];

    let threads = rayon::current_num_threads();
    println!("{BULLETS} bullets, {threads} threads, mean milliseconds of {FRAMES} frames");
    println!("{:<36}  frame  record  submit     GPU  draws   memory / instances, MB", "");
    measure("draw_sprites, iterator, one thread", |canvas| {
        canvas.draw_sprites(&sheet, bullets.iter_mut().map(|it| it.advance().record()));
    })?;
    measure("draw_sprites, slice from threads", |canvas| {
        let pairs = records.par_iter_mut().zip(&mut bullets).with_min_len(SHARE);
        pairs.for_each(|(record, bullet)| *record = bullet.advance().record());
        canvas.draw_sprites(&sheet, &records);
    })?;
    let mut forks = Vec::new();
    let mut on_threads =
        |canvas: &mut Canvas, draw: &(dyn Fn(&mut Canvas, &mut [Bullet]) + Sync)| {
            forks.extend(bullets.chunks(SHARE).map(|_| canvas.fork()));
            let shares = forks.par_iter_mut().zip(bullets.par_chunks_mut(SHARE));
            shares.for_each(|(fork, share)| draw(fork, share));
            forks.drain(..).for_each(|fork| canvas.append(fork));
        };
    measure("draw_sprites, iterators on threads", |canvas| {
        on_threads(canvas, &|fork, share| {
            fork.draw_sprites(&sheet, share.iter_mut().map(|it| it.advance().record()));
        });
    })?;
    measure("draw_sprite each, on threads", |canvas| {
        on_threads(canvas, &|fork, share| {
            share.iter_mut().for_each(|it| it.advance().draw(fork, sheet.texture()));
        });
    })?;
    measure("draw_sprite each, one thread", |canvas| {
        bullets.iter_mut().for_each(|it| it.advance().draw(canvas, sheet.texture()));
    })?;
    overlapped("  while the GPU draws the last frame", |canvas| {
        bullets.iter_mut().for_each(|it| it.advance().draw(canvas, sheet.texture()));
    })?;

    let style = ParticleStyle::new().rate(BULLETS as f32 / 2.0).life(2.0, 2.0).area(SIZE);
    let style =
        style.gravity(Vec2::Y * 20.0).drag(0.5).spin(-3.0, 3.0).frames(0..FRAMES_OF_THE_SHEET);
    let mut emitter = Emitter::new(&sheet, style.colors([Color::GOLD, Color::RED]));
    emitter.update(2.0, SIZE / 2.0);
    measure("particles that live two seconds", |canvas| {
        emitter.update(1.0 / 60.0, SIZE / 2.0);
        canvas.draw_particles(&emitter);
    })?;

    println!("\nWith no library");
    bare("moving the bullets", || bullets.iter_mut().for_each(|it| _ = it.advance()));
    let mut written = vec![[0.0_f32; 8]; BULLETS];
    bare("that, and writing 32 bytes for each", || {
        for (bullet, record) in bullets.iter_mut().zip(&mut written) {
            let Bullet { at, angle, .. } = *bullet.advance();
            *record = [at.x, at.y, angle, 0.0, 0.0, 0.0, 0.0, 0.0];
        }
    });
    let mut copy = written.clone();
    bare("copying those, as a driver does", || copy.copy_from_slice(black_box(&written)));
    Ok(())
}

/// The limit that memory and the game's own work set.
fn bare(name: &str, mut frame: impl FnMut()) {
    let start = Instant::now();
    (0..FRAMES).for_each(|_| black_box(&mut frame)());
    println!("{name:<36}{:>7.2}", (start.elapsed() / FRAMES).as_secs_f64() * 1e3);
}

/// As in a window, no frame waits for the GPU. `Headless` would, so it lends its context to `Embedded`.
fn overlapped(name: &str, mut frame: impl FnMut(&mut Canvas)) -> Result<()> {
    let ([width, height], _current) = (SIZE.as_uvec2().into(), Headless::new(Config::new())?);
    let gl = &mut miniquad::GlContext::new();
    let texture = gl.new_render_texture(TextureParams { width, height, ..Default::default() });
    let (pass, mut embedded) =
        (gl.new_render_pass(texture, None), Embedded::new(gl, Config::new())?);
    let (mut start, mut totals) = (Instant::now(), [Duration::ZERO; 2]);
    for index in 0..WARM_UP_FRAMES + FRAMES {
        if index == WARM_UP_FRAMES {
            (start, totals) = (Instant::now(), Default::default());
        }
        embedded.draw(gl, Some(pass), [width, height], 1.0, |canvas| {
            canvas.clear(Color::BLACK);
            frame(canvas);
        })?;
        gl.commit_frame();
        // SAFETY: the context is current. A swap would do this.
        unsafe { miniquad::gl::glFlush() };
        let Stats { record_time, batch_time, submit_time, .. } = *embedded.stats();
        totals = [totals[0] + record_time, totals[1] + batch_time + submit_time];
    }
    // SAFETY: as above.
    unsafe { miniquad::gl::glFinish() };
    let [whole, record, submit] =
        [start.elapsed(), totals[0], totals[1]].map(|total| (total / FRAMES).as_secs_f64() * 1e3);
    println!("{name:<36}{whole:>7.2}{record:>8.2}{submit:>8.2}");
    Ok(())
}

/// Memory is the most that the heap grew by, plus the GPU's buffers.
fn measure(name: &str, mut frame: impl FnMut(&mut Canvas)) -> Result<()> {
    let before = HELD.load(Relaxed);
    PEAK.store(before, Relaxed);
    let mut screen = Headless::new(Config::new().size(SIZE.x as u32, SIZE.y as u32))?;
    (0..WARM_UP_FRAMES).try_for_each(|_| screen.step(|canvas, _| frame(canvas)))?;

    let mut totals = [Duration::ZERO; 4];
    for _ in 0..FRAMES {
        let start = Instant::now();
        screen.step(|canvas, _| frame(canvas))?;
        let Stats { record_time, batch_time, submit_time, gpu_time, instances, .. } =
            *screen.stats();
        let submit_time = batch_time + submit_time;
        let times = [start.elapsed(), record_time, submit_time, gpu_time.unwrap_or_default()];
        totals.iter_mut().zip(times).for_each(|(total, time)| *total += time);
        // The oldest block of particles has some dead ones.
        assert!((BULLETS..BULLETS + 16_384).contains(&instances), "{instances} are drawn");
    }

    let stats = screen.stats();
    let [whole, record, submit, gpu] = totals.map(|total| (total / FRAMES).as_secs_f64() * 1e3);
    let memory = (PEAK.load(Relaxed) - before + stats.resources.buffer_bytes) as f64 / 1e6;
    let (draws, instances) = (stats.draw_calls, stats.uploaded_bytes as f64 / 1e6);
    println!(
        "{name:<36}{whole:>7.2}{record:>8.2}{submit:>8.2}{gpu:>8.2}{draws:>7}   \
         {memory:.1} / {instances:.1} = {:.2}",
        memory / instances
    );
    Ok(())
}
