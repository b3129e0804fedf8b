//! What measuring and editing text cost on the CPU, and a terminal's changing screen.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use quadrille::Result;
use quadrille::prelude::*;

const SHARE: usize = if cfg!(debug_assertions) { 20 } else { 1 };
const WORDS: &str =
    "the quick office fox Jumps over 12 lazy dogs, finally. To be fair, it's We (maybe) -> naïve";

static HEAP: AtomicUsize = AtomicUsize::new(0);

struct Counting;

// SAFETY: both calls go to the system's allocator unchanged, and the trait builds the rest on them.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP.store(HEAP.load(Relaxed).wrapping_add(layout.size()), Relaxed);
        // SAFETY: the caller's duties are the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HEAP.store(HEAP.load(Relaxed).wrapping_sub(layout.size()), Relaxed);
        // SAFETY: the caller's duties are the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// A name, some words, and what stands between two in turn.
#[cfg(feature = "system-fonts")]
const SCRIPTS: [(&str, &str, &[&str]); 4] = [
    ("Latin", WORDS, &[" "]),
    (
        "Arabic",
        "في من على هذا اليوم كتاب المدرسة جميل، السلام عليكم نحن ذهبنا إلى السوق. الكبير صباح الخير",
        &[" "],
    ),
    (
        "Hindi",
        "यह एक किताब है। हम आज बाज़ार गए और स्वादिष्ट खाना खाया, क्योंकि विद्यालय में छुट्टी थी",
        &[" "],
    ),
    (
        "Thai",
        "วันนี้ อากาศ ดี มาก เรา ไป ตลาด และ ซื้อ ผลไม้ ที่ โรงเรียน เพื่อน กิน ข้าว หนังสือ",
        &["", "", "", "", " "],
    ),
];

/// Different sentences of about `words` words.
fn sentences(count: usize, words: usize) -> Vec<String> {
    sentences_of((WORDS, &[" "]), count, words)
}

fn sentences_of((known, gaps): (&str, &[&str]), count: usize, words: usize) -> Vec<String> {
    let (known, mut seed) = (known.split(' ').collect::<Vec<_>>(), count as u64);
    let mut below = move |limit: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) as usize % limit
    };
    let sentence = |_| {
        let all = (0..words / 2 + below(words))
            .flat_map(|at| [gaps[at % gaps.len()], known[below(known.len())]]);
        all.skip(1).collect()
    };
    (0..count).map(sentence).collect()
}

fn millis<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64() * 1e3
}

fn median(mut work: impl FnMut(usize) -> Result<f64>) -> Result<f64> {
    let mut times = (0..200 / SHARE).map(&mut work).collect::<Result<Vec<_>>>()?;
    times.sort_by(f64::total_cmp);
    Ok(times[times.len() / 2])
}

/// The time of a frame's calls and of its batching and submitting, without any wait for the GPU.
fn frame(screen: &mut Headless, draw: impl FnOnce(&mut Canvas)) -> Result<f64> {
    screen.step(|canvas, _| draw(canvas))?;
    let stats = screen.stats();
    Ok((stats.record_time + stats.batch_time + stats.submit_time).as_secs_f64() * 1e3)
}

fn unchanged_screen(screen: &mut Headless, style: &TextStyle) -> Result<()> {
    let texts = sentences(60, 16);
    let span = |(index, word): (u8, _)| Span::new(word).color(Color::ansi(9 + index % 6));
    let lines: Vec<Vec<_>> =
        texts.iter().map(|it| (0..).zip(it.split_inclusive(' ')).map(span).collect()).collect();
    let rows = || lines.iter().zip((0..).map(|row: u16| vec2(0.0, 17.0 * f32::from(row))));
    let spans = median(|_| {
        frame(screen, |canvas| rows().for_each(|(line, at)| canvas.draw_spans(line, at, style)))
    })?;
    let layouts = median(|_| {
        frame(screen, |canvas| {
            for (line, at) in rows() {
                let layout = TextLayout::from_spans(line, style);
                let selection = layout.selection_rects(0..usize::MAX).into_iter();
                let caret = (at.y == 0.0).then(|| Rect { w: 2.0, ..layout.caret_rect(20) });
                selection
                    .chain(caret)
                    .for_each(|rect| canvas.draw_rect(rect.translate(at), Color::BLUE));
                canvas.draw_layout(&layout, at);
            }
        })
    })?;
    println!(
        "an unchanged screen: spans {spans:.3} ms, selected layouts {layouts:.3} ms, {:.2} times",
        layouts / spans
    );
    Ok(())
}

fn key_press(style: &TextStyle) -> Result<()> {
    let mut text = sentences(10_000 / SHARE, 12).join("\n");
    let (middle, before, mut kept) =
        (text[..text.len() / 2].rfind(' ').unwrap_or(0), HEAP.load(Relaxed), None);
    let first = millis(|| kept.insert(TextLayout::new(&text, style)).caret_rect(middle));
    let bytes = HEAP.load(Relaxed).wrapping_sub(before) as f64 / text.len() as f64;
    let press = median(|step| {
        text.insert(middle + step, ['a', 'b', ' '][step % 3]);
        Ok(millis(|| kept.insert(TextLayout::new(&text, style)).caret_rect(middle + step)))
    })?;
    println!(
        "10,000 lines: first {first:.2} ms, a key press {press:.3} ms, {:.3} of that",
        press / first
    );
    println!("a kept layout: {bytes:.1} bytes for each byte of text");
    Ok(())
}

fn cells(screen: &mut Headless, style: &TextStyle) -> Result<()> {
    let cell = |at: usize| {
        let cell =
            Cell::new(char::from(b'!' + (at * 7 % 94) as u8)).color(Color::ansi((at % 211) as u8));
        if at % 24 < 8 { cell.background(Color::ansi((at / 24) as u8)) } else { cell }
    };
    let cells: Vec<_> = (0..46_000).map(cell).collect();
    let time = median(|step| {
        frame(screen, |it| it.draw_cells(&cells[step..][..45_000], 300, Vec2::ZERO, style))
    })?;
    println!("45,000 changing cells: {time:.3} ms");
    Ok(())
}

/// Messages in four scripts are measured, and then measured again as the window is resized.
#[cfg(feature = "system-fonts")]
fn scripts(screen: &mut Headless, style: &TextStyle) -> Result<()> {
    let style = style.font(&Font::default().system_fallback());
    let mut latin = None;
    for (name, known, gaps) in SCRIPTS {
        let (texts, style) = (sentences_of((known, gaps), 200 * 20, 20), style.wrap(300.0));
        let time = median(|step| {
            let texts = &texts[20 * step..][..20];
            screen.step(|canvas, _| {
                texts.iter().for_each(|it| canvas.draw_text(it, Vec2::ZERO, &style))
            })?;
            Ok(screen.stats().record_time.as_secs_f64() * 1e6 / 20.0)
        })?;
        println!(
            "a new message in {name}: {time:.1} µs, {:.1} times Latin",
            time / *latin.get_or_insert(time)
        );
    }

    let all = SCRIPTS.map(|(_, known, gaps)| sentences_of((known, gaps), 12_500 / SHARE, 20));
    let messages: Vec<_> =
        (0..all[0].len()).flat_map(|at| all.each_ref().map(|it| &it[at])).collect();
    let (before, mut kept) = (HEAP.load(Relaxed), Vec::new());
    for width in [300.0, 301.0, 420.0] {
        let style = style.wrap(width);
        let time =
            millis(|| kept = Vec::from_iter(messages.iter().map(|it| TextLayout::new(it, &style))));
        let held = HEAP.load(Relaxed).wrapping_sub(before) as f64 / 1e6;
        println!("50,000 of them at a width of {width}: {time:.0} ms, and {held:.0} MB kept");
    }
    Ok(())
}

fn main() -> Result<()> {
    let (mut screen, style) =
        (Headless::new(Config::new().size(1920, 1080))?, TextStyle::new(13.0));
    unchanged_screen(&mut screen, &style)?;
    key_press(&style)?;
    let (messages, chat) = (sentences(100_000 / SHARE, 24), style.wrap(300.0));
    let time =
        millis(|| messages.iter().map(|it| TextLayout::new(it, &chat).size().y).sum::<f32>());
    let bytes = messages.iter().map(String::len).sum::<usize>() / messages.len();
    println!("the heights of 100,000 wrapped messages of {bytes} bytes: {time:.0} ms");
    #[cfg(feature = "system-fonts")]
    scripts(&mut screen, &style)?;
    cells(&mut screen, &TextStyle::new(6.0).line_height(1.2).letter_spacing(2.0))
}
