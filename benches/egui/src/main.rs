//! Plays each scene through Quadrille, and then gives egui_glow the input that egui got there. `SCENE` can
//! hold part of the name of one.

mod reference;

use std::error::Error;
use std::time::{Duration, Instant};

use egui_demo_lib::{ColorTest, DemoWindows, LOREM_IPSUM_LONG};
use quadrille::prelude::*;
use quadrille::{Egui, InputScript, egui};
use reference::Reference;

const IS_TIMED: bool = !cfg!(debug_assertions);
const SIZE: [u32; 2] = [1280, 1100];
/// Where the demo lists its windows, and how many rows of that are clicked.
const LIST: Vec2 = vec2(1160.0, 190.0);
const ROWS: usize = 42;
/// Two pictures agree if at most so many pixels differ by more than so many levels. Those few have their centres
/// on a hard edge, where rounding decides.
const TOLERANCE: (usize, u8) = (64, 3);

#[derive(Default)]
struct State {
    demo: DemoWindows,
    colors: ColorTest,
}

struct Scene {
    name: &'static str,
    scale: f32,
    /// It has this many frames to settle, and is then timed.
    frames: usize,
    /// Its pictures are compared after each so many of those.
    period: usize,
    input: fn(&mut InputScript, usize),
    interface: fn(&mut egui::Ui, &mut State, f32),
}

/// Opens a window, and in the next frames closes it again or not.
fn click_through(input: &mut InputScript, frame: usize, closes: bool) {
    let row = LIST + vec2(0.0, 21.0 * (frame / 12) as f32);
    if frame < 12 * ROWS && (frame % 12 == 1 || closes && frame % 12 == 11) {
        input.move_mouse(row).tap(Button::Left);
    }
}

fn demo(ui: &mut egui::Ui, state: &mut State, _: f32) {
    state.demo.ui(ui);
}

fn scrolled(ui: &mut egui::Ui, offset: f32, contents: impl FnOnce(&mut egui::Ui)) {
    egui::CentralPanel::default().show(ui, |ui| {
        egui::ScrollArea::vertical().vertical_scroll_offset(offset).show(ui, contents)
    });
}

const STILL: Scene = Scene {
    name: "the demo as it opens",
    scale: 1.0,
    frames: 20,
    period: 20,
    input: |_, _| {},
    interface: demo,
};

const SCENES: [Scene; 7] = [
    Scene { name: "nothing", interface: |_, _, _| {}, ..STILL },
    STILL,
    Scene { name: "the same at 150%", scale: 1.5, ..STILL },
    Scene {
        name: "each window in turn",
        frames: 12 * ROWS,
        period: 12,
        input: |it, frame| click_through(it, frame, true),
        ..STILL
    },
    Scene {
        name: "14 more windows",
        frames: 12 * 15,
        period: 12 * 15,
        input: |it, frame| click_through(it, if frame < 12 * 14 { frame } else { 0 }, false),
        ..STILL
    },
    Scene {
        name: "the colour test, scrolling",
        period: 2,
        interface: |ui, state, frame| scrolled(ui, frame % 20.0 * 150.0, |ui| state.colors.ui(ui)),
        ..STILL
    },
    Scene {
        name: "a page of text, scrolling",
        interface: |ui, _, frame| {
            scrolled(ui, frame, |ui| (0..20).for_each(|_| _ = ui.label(LOREM_IPSUM_LONG)))
        },
        ..STILL
    },
];

fn median(times: &mut [Duration]) -> f64 {
    times.sort();
    times.get(times.len() / 2).map_or(f64::NAN, |it| it.as_secs_f64() * 1e3)
}

struct Outcome {
    pictures: usize,
    /// The most pixels that differ in one of them, and the most levels.
    worst: (usize, u8),
    /// Quadrille's and egui_glow's.
    millis: [f64; 2],
}

fn compare(scene: &Scene) -> Result<Outcome, Box<dyn Error>> {
    let is_compared =
        |frame: usize| frame < scene.frames && (frame + 2).is_multiple_of(scene.period);
    let (mut inputs, mut images, mut times) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
    let mut screen = Headless::new(Config::new().size(SIZE[0], SIZE[1]).scale(scene.scale))?;
    let (mut gui, mut state) = (Egui::new(), State::default());
    for frame in 0..scene.frames + if IS_TIMED { 100 } else { 0 } {
        (scene.input)(&mut screen.input(), frame);
        let start = Instant::now();
        screen.step(|canvas, app| {
            gui.update(canvas, app, |ui, _| {
                if inputs.len() == frame {
                    inputs.push(ui.input(|it| it.raw.clone()));
                }
                (scene.interface)(ui, &mut state, frame as f32);
            });
            gui.draw(canvas);
        })?;
        times[0].push(start.elapsed());
        images.extend(is_compared(frame).then(|| screen.image()).transpose()?);
    }
    drop(screen);

    let mut reference = Reference::new(SIZE.map(|side| (side as f32 * scene.scale) as u32))?;
    let (mut state, mut ours, mut worst) = (State::default(), images.iter(), (0, 0));
    for (frame, input) in inputs.into_iter().enumerate() {
        let start = Instant::now();
        reference.step(input, |ui| (scene.interface)(ui, &mut state, frame as f32));
        times[1].push(start.elapsed());
        let Some(ours) = is_compared(frame).then(|| ours.next()).flatten() else { continue };
        let theirs = reference.image()?;
        let [a, b] = [ours, &theirs].map(|it| it.as_bytes().chunks(4));
        let gaps = a
            .zip(b)
            .filter(|(a, b)| a != b)
            .map(|(a, b)| (0..3).fold(0, |most, at| a[at].abs_diff(b[at]).max(most)));
        let found = gaps.fold((0, 0), |(count, most), gap| {
            (count + usize::from(gap > TOLERANCE.1), gap.max(most))
        });
        if found.0 > worst.0.max(TOLERANCE.0) {
            let name = |who| std::env::temp_dir().join(format!("{} - {who}.png", scene.name));
            ours.save(name("quadrille")).and(theirs.save(name("egui_glow")))?;
        }
        worst = (worst.0.max(found.0), worst.1.max(found.1));
    }
    let millis = times.map(|mut all| median(&mut all[scene.frames..]));
    Ok(Outcome { pictures: images.len(), worst, millis })
}

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "{:<28}{:>9}{:>9}{:>9}{:>11}{:>11}{:>7}",
        "", "pictures", "pixels", "levels", "Quadrille", "egui_glow", "ratio"
    );
    let mut agree = true;
    let wanted = std::env::var("SCENE").unwrap_or_default();
    for scene in SCENES.iter().filter(|it| it.name.contains(&wanted)) {
        // The two take turns, and each has its best round.
        let Outcome { pictures, worst: (pixels, levels), millis: [mut ours, mut theirs] } =
            compare(scene)?;
        for _ in 0..4 * usize::from(IS_TIMED) {
            let [a, b] = compare(scene)?.millis;
            (ours, theirs) = (ours.min(a), theirs.min(b));
        }
        println!(
            "{:<28}{pictures:>9}{pixels:>9}{levels:>9}{ours:>11.3}{theirs:>11.3}{:>7.2}",
            scene.name,
            ours / theirs
        );
        agree &= pixels <= TOLERANCE.0;
    }
    if agree {
        Ok(())
    } else {
        Err(format!("some pictures differ: see {}", std::env::temp_dir().display()).into())
    }
}
