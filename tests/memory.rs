//! Memory follows the size of the frame. This is a binary of its own, for its allocator.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::Mutex;

use quadrille::prelude::*;

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: both calls go to the system's allocator unchanged, and the trait builds the rest on them.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.set(HELD.get() + layout.size() as isize);
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's duties are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: the caller's duties are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// Installed fonts belong to the process, and the frame of any thread may free them.
static ALONE: Mutex<()> = Mutex::new(());

type Scene = fn(&mut Canvas, &SpriteSheet, usize);

const AT: Vec2 = vec2(4.0, 4.0);
const USUAL: usize = 200;
const SPIKE: usize = 70_000;

fn bulk(canvas: &mut Canvas, sheet: &SpriteSheet, count: usize) {
    canvas.draw_sprites(sheet, (0..count).map(|_| BulkSprite::at(AT)));
}

fn calls(canvas: &mut Canvas, sheet: &SpriteSheet, count: usize) {
    (0..count).for_each(|_| canvas.draw_frame(sheet, 0, Sprite::at(AT)));
}

fn forked(canvas: &mut Canvas, sheet: &SpriteSheet, count: usize) {
    for scene in [bulk, calls] {
        let mut fork = canvas.fork();
        scene(&mut fork, sheet, count);
        canvas.append(fork);
    }
}

/// Each is a run and a state of its own, and is sorted, merged and widened.
fn layered(canvas: &mut Canvas, _: &SpriteSheet, count: usize) {
    let triangle = [Vec2::ZERO, Vec2::X, Vec2::Y].map(|at| Vertex::new(at, Color::RED));
    (0..count).for_each(|index| canvas.layer(-(index as i32)).draw_primitive(&triangle, None));
}

/// Draws a spike among usual frames, and checks that it leaves nothing behind. Gives the bytes
/// that it took of the heap and the GPU's buffers, for each byte of its instances.
fn spike(scene: Scene) -> f32 {
    let _alone = ALONE.lock();
    let sheet = SpriteSheet::from(Texture::new(Image::filled(1, 1, Color::RED).unwrap()));
    let mut screen = Headless::new(Config::new().size(8, 8)).unwrap();
    let mut run = |frames: usize, count: usize| {
        (0..frames).for_each(|_| screen.step(|canvas, _| scene(canvas, &sheet, count)).unwrap());
        let stats = screen.stats();
        (HELD.get(), stats.resources.buffer_bytes as isize, stats.uploaded_bytes)
    };
    let (heap, buffers, _) = run(3, USUAL);
    let (peak_heap, peak_buffers, instances) = run(2, SPIKE);
    assert!(peak_heap - heap > instances as isize / 2, "the counter counts");
    assert_eq!(run(60, USUAL).1, peak_buffers, "a load that comes back soon finds its memory");

    let (heap_after, buffers_after, _) = run(70, USUAL);
    assert_eq!(buffers_after, buffers);
    assert!(heap_after - heap < 4096, "{} bytes are left", heap_after - heap);
    let allocations = ALLOCATIONS.get();
    run(250, USUAL);
    assert_eq!(ALLOCATIONS.get(), allocations, "a steady frame allocates nothing");
    (peak_heap - heap + peak_buffers) as f32 / instances as f32
}

#[test]
fn sprites_take_under_four_times_their_bytes_and_give_them_back() {
    for scene in [bulk, calls, forked] {
        let share = spike(scene);
        assert!(share < 4.0, "{share}");
    }
}

#[test]
fn the_memory_of_sorting_and_merging_is_given_back() {
    spike(layered);
}

#[test]
#[cfg(feature = "system-fonts")]
#[ignore = "needs Debian's fonts; run scripts/test"]
fn installed_fonts_for_scattered_characters_take_little_but_their_files_and_are_given_back() {
    let _alone = ALONE.lock();
    let characters = (0..3000).filter_map(|index| char::from_u32(0x100 + index * 43));
    let cells: Vec<_> = characters.clone().map(quadrille::Cell::new).collect();
    let text: String = characters.collect();
    let style = TextStyle::new(6.0).font(&Font::default().system_fallback()).wrap(400.0);
    let mut screen = Headless::new(Config::new().size(400, 400)).unwrap();
    let mut run = |frames: usize, text: &str, cells: &[quadrille::Cell]| {
        for _ in 0..frames {
            let draw = |canvas: &mut Canvas, _: &mut App| {
                canvas.draw_text(text, Vec2::ZERO, &style);
                canvas.draw_layout(&TextLayout::new(text, &style), Vec2::ZERO);
                canvas.draw_cells(cells, 60, Vec2::ZERO, &style);
            };
            screen.step(draw).unwrap();
        }
        (HELD.get() >> 20, screen.stats().font_bytes as isize >> 20)
    };
    let (before, _) = run(3, "a", &['a'.into()]);
    let (in_use, files) = run(3, &text, &cells);
    assert!(files > 20 && in_use - before < files + 32, "{before}, {in_use} and {files} MiB");
    let (after, files) = run(600, "a", &['a'.into()]);
    assert!(files == 0 && after - before < 12, "{before}, {after} and {files} MiB");
}
