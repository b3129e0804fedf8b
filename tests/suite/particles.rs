//! Particles are where their laws of motion put them, whether the GPU or the CPU works that out.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use quadrille::ProblemKind;
use quadrille::prelude::*;

use crate::screen::*;

/// So few become ordinary sprites, and so many stay on the GPU.
const COUNTS: [usize; 2] = [1, 200];

fn white(width: u32, height: u32) -> SpriteSheet {
    solid(width, height, Color::WHITE).into()
}

/// Every particle does the same.
fn rightwards(speed: f32) -> ParticleStyle {
    ParticleStyle::new().life(2.0, 2.0).speed(speed, speed).direction(0.0, 0.0)
}

fn shot(emitter: &Emitter) -> Image {
    render(128, 128, |canvas| canvas.draw_particles(emitter))
}

/// Checks the picture of each count of particles, `seconds` after their birth at (20, 20).
fn after(seconds: f32, sheet: &SpriteSheet, style: ParticleStyle, check: impl Fn(&Image)) {
    for count in COUNTS {
        let mut emitter = Emitter::new(sheet, style);
        emitter.burst(count, vec2(20.0, 20.0));
        (0..4).for_each(|_| emitter.update(seconds / 4.0, Vec2::ZERO));
        check(&shot(&emitter));
    }
}

fn covers(center: Vec2, size: Vec2) -> impl Fn(&Image) {
    move |image| assert_pixels(image, 0, only_in(Rect::from_center(center, size), WHITE))
}

#[test]
fn a_particle_flies_falls_and_is_slowed_by_the_air() {
    let (sheet, size) = (white(4, 4), Vec2::splat(4.0));
    let falling = rightwards(40.0).gravity(vec2(0.0, 64.0));
    after(1.5, &sheet, falling, covers(vec2(80.0, 92.0), size));
    for drag in [0.001, 0.16, 0.17, 2.0, 50.0] {
        // Steps so short that they follow the forces.
        let (mut at, mut velocity, step) = ([20.0_f64; 2], [40.0, 0.0], 1e-5);
        for (axis, gravity) in (0..150_000).flat_map(|_| [(0, 0.0), (1, 64.0)]) {
            velocity[axis] += (gravity - f64::from(drag) * velocity[axis]) * step;
            at[axis] += velocity[axis] * step;
        }
        after(1.5, &sheet, falling.drag(drag), covers(vec2(at[0] as f32, at[1] as f32), size));
    }
}

#[test]
fn a_particle_turns_by_its_spin_or_towards_where_it_goes() {
    let (sheet, upright) = (white(12, 2), vec2(2.0, 12.0));
    let spinning = rightwards(0.0).rotation(PI, PI).spin(-PI, -PI);
    after(0.5, &sheet, spinning, covers(vec2(20.0, 20.0), upright));
    let down = rightwards(30.0).direction(FRAC_PI_2, 0.0).face_forward(true);
    after(1.0, &sheet, down, covers(vec2(20.0, 50.0), upright));
    // It has turned by 45 degrees when it falls as fast as it flies.
    let arc = rightwards(40.0).gravity(vec2(0.0, 40.0)).face_forward(true);
    after(1.0, &sheet, arc, |image| {
        assert_eq!([image.pixel(63, 43), image.pixel(63, 36)], [WHITE, BLACK]);
    });
}

#[test]
fn size_colour_and_frame_follow_its_age() {
    let still = rightwards(0.0);
    let growing = still.scale(2.0, 2.0).sizes([0.0, 0.0, 0.0, 0.0, 1.0, 3.0]);
    after(1.8, &white(4, 4), growing, covers(vec2(20.0, 20.0), Vec2::splat(16.0)));

    let middle = |wanted: Pixel| move |image: &Image| assert_near(image.pixel(20, 20), wanted);
    let colors = still.colors([Color::RED, Color::GREEN, Color::BLUE]);
    after(1.25, &white(4, 4), colors, middle([0, 191, 64, 255]));
    after(1.25, &white(4, 4), colors.tint(Color::GREEN), middle([0, 191, 0, 255]));

    let frames = Image::from_fn(16, 4, |x, _| Color::rgba8(x as u8 / 4 * 50, 0, 0, 255)).unwrap();
    let sheet = SpriteSheet::grid(&Texture::new(frames), 4, 4).unwrap();
    for (seconds, red) in [(0.0, 50), (0.7, 100), (1.99, 150), (2.0, 0)] {
        after(seconds, &sheet, still.frames(1..4), middle([red, 0, 0, 255]));
    }
}

#[test]
fn fading_to_transparent_keeps_the_colour() {
    for count in COUNTS {
        let style = rightwards(0.0).colors([Color::RED, Color::TRANSPARENT]);
        let mut emitter = Emitter::new(&white(4, 4), style);
        emitter.burst(count, Vec2::ONE);
        emitter.update(1.0, Vec2::ZERO);
        let image = render(4, 4, |canvas| {
            canvas.clear(Color::TRANSPARENT);
            canvas.blend(Blend::Replace).draw_particles(&emitter);
        });
        assert_near(image.pixel(1, 1), [255, 0, 0, 128]);
    }
}

#[test]
fn the_rate_spaces_them_evenly_along_the_way_however_long_the_frames_are() {
    for steps in [1, 7, 64] {
        let mut emitter = Emitter::new(&white(2, 2), rightwards(0.0).rate(10.0));
        for step in 0..=steps {
            let seconds = if step == 0 { 0.0 } else { 1.05 / steps as f32 };
            emitter.update(seconds, vec2(105.0 * step as f32 / steps as f32, 9.0));
        }
        assert_eq!(emitter.count(), 10);
        let is_lit = |x, y| (8..10).contains(&y) && (9..101).contains(&x) && (x + 1) % 10 < 2;
        assert_pixels(&shot(&emitter), 0, |x, y| if is_lit(x, y) { WHITE } else { BLACK });
    }
}

#[test]
fn they_start_within_the_area_the_ring_and_the_fan() {
    let born = |style: ParticleStyle| {
        let mut emitter = Emitter::new(&white(1, 1), style);
        emitter.burst(40_000, Vec2::splat(64.0));
        shot(&emitter)
    };
    // Their sprites reach half a pixel further.
    covers(Vec2::splat(64.0), vec2(60.0, 20.0))(&born(ParticleStyle::new().area(vec2(59.5, 19.5))));
    let half_ring = born(ParticleStyle::new().radius(30.0, 40.0).direction(-FRAC_PI_2, PI));
    assert_pixels(&half_ring, 0, |x, y| match (centre(x, y).distance(Vec2::splat(64.0)), y) {
        (31.0..39.0, ..64) => Some(WHITE),
        (29.0..41.0, ..64) => None,
        _ => Some(BLACK),
    });
}

fn fountain() -> ParticleStyle {
    let style = ParticleStyle::new().rate(500.0).life(0.3, 1.0).speed(20.0, 70.0).drag(0.4);
    let style = style.gravity(vec2(5.0, 30.0)).rotation(0.0, TAU).spin(-3.0, 3.0).scale(0.5, 2.0);
    style.sizes([1.0, 2.0, 0.5]).colors([Color::WHITE, Color::ORANGE, Color::TRANSPARENT])
}

#[test]
fn a_seed_repeats_exactly_and_another_differs() {
    let [first, again, other] = [7, 7, 8].map(|seed| {
        let mut emitter = Emitter::new(&white(3, 3), fountain()).seed(seed);
        (0..90).for_each(|frame| emitter.update(1.0 / 60.0, vec2(frame as f32, 60.0)));
        shot(&emitter)
    });
    assert_same(&again, &first, 0);
    assert!(ink(&first) > 300.0 && other.as_bytes() != first.as_bytes());
}

#[test]
fn one_long_step_gives_the_particles_of_many_short_ones() {
    let soft = Image::from_fn(5, 5, |x, y| Color::WHITE.with_alpha(f32::from([x, y] == [2, 2])));
    let sheet = Texture::new(soft.unwrap()).into();
    // The steps and the rate are exact in binary, and the time is that of a working day.
    let [long, short] = [1, 256].map(|steps| {
        let mut emitter = Emitter::new(&sheet, fountain().rate(512.0));
        emitter.update(32_768.0, Vec2::splat(64.0));
        (0..steps).for_each(|_| emitter.update(4.0 / steps as f32, Vec2::splat(64.0)));
        shot(&emitter)
    });
    assert!(ink(&long) > 100.0);
    assert_same(&short, &long, 2);
}

#[test]
fn a_particle_is_uploaded_once_and_freed_after_its_death() {
    let mut emitter = Emitter::new(&white(1, 1), ParticleStyle::new());
    emitter.burst(3 * 16_384 + 10, Vec2::splat(8.0));
    let mut screen = screen(16, 16);
    let mut frame = |seconds| {
        emitter.update(seconds, Vec2::ZERO);
        screen.render(|canvas| canvas.draw_particles(&emitter)).unwrap();
        (screen.stats().clone(), emitter.is_empty())
    };
    let [(first, _), (second, is_early), (last, is_over)] = [0.0, 0.5, 0.5].map(&mut frame);
    assert_eq!((first.commands, first.draw_calls, first.instances), (1, 4, 3 * 16_384 + 10));
    assert!(first.uploaded_bytes >= 40 * first.instances);
    assert_eq!((second.uploaded_bytes, is_early), (0, false));
    assert_eq!((last.draw_calls, is_over), (0, true));
    assert_eq!(second.resources.buffer_bytes - last.resources.buffer_bytes, first.instances * 40);
}

#[test]
fn a_flowing_emitter_uploads_only_its_births_wherever_it_is_updated() {
    let style = ParticleStyle::new().rate(4980.0).life(0.5, 2.0);
    let (mut emitter, mut screen) = (Emitter::new(&white(1, 1), style), screen(16, 16));
    // Long enough for several blocks to fill and die.
    for frame in 0..700 {
        let draw = |canvas: &mut Canvas, _: &mut App| {
            emitter.update(1.0 / 120.0, Vec2::splat(8.0));
            canvas.draw_particles(&emitter);
            emitter.update(1.0 / 120.0, Vec2::splat(8.0));
        };
        screen.step(draw).unwrap();
        let Stats { uploaded_bytes, instances, .. } = *screen.stats();
        assert!(
            frame < 3 || (82 * 40..=84 * 40).contains(&uploaded_bytes),
            "{frame}: {uploaded_bytes}"
        );
        assert!(instances <= 2 * 4980, "{frame}: {instances}");
    }
}

#[test]
fn clones_of_an_emitter_take_their_own_births() {
    let mut left = Emitter::new(&white(2, 2), rightwards(0.0).rate(0.01));
    left.burst(200, vec2(3.0, 1.0));
    left.burst(1, vec2(3.0, 1.0));
    let (mut right, mut screen) = (left.clone(), screen(6, 2));
    screen.render(|canvas| canvas.draw_particles(&left)).unwrap();
    left.burst(1, vec2(1.0, 1.0));
    right.burst(1, vec2(5.0, 1.0));
    for (emitter, dark) in [(&left, 2), (&right, 0)] {
        let image = screen.render(|canvas| canvas.draw_particles(emitter)).unwrap();
        assert_pixels(&image, 0, |x, _| if x / 2 == dark { BLACK } else { WHITE });
    }
}

#[test]
fn a_draw_keeps_its_place_in_the_order_and_the_state_that_it_was_made_with() {
    for count in COUNTS {
        let mut emitter = Emitter::new(&white(4, 2), rightwards(4.0));
        emitter.burst(count, vec2(2.0, 1.0));
        let image = render(8, 2, |canvas| {
            canvas.draw_particles(&emitter);
            canvas.draw_rect(Rect::new(2.0, 0.0, 4.0, 2.0), Color::BLUE);
            emitter.set_style(emitter.style().colors([Color::RED]));
            emitter.update(1.0, Vec2::ZERO);
            canvas.draw_particles(&emitter);
            emitter.clear();
        });
        assert_pixels(&image, 0, |x, _| [WHITE, BLUE, RED, RED][x as usize / 2]);
    }
}

#[test]
fn those_born_out_of_view_are_drawn_once_they_fly_or_fall_into_it() {
    for (style, birth) in [
        (rightwards(500.0), vec2(-480.0, 20.0)),
        (rightwards(0.0).gravity(vec2(0.0, 1000.0)), vec2(20.0, -480.0)),
    ] {
        let mut emitter = Emitter::new(&white(4, 4), style);
        emitter.burst(200, birth);
        emitter.update(1.0, Vec2::ZERO);
        let image = render(40, 40, |canvas| canvas.group(1.0).draw_particles(&emitter));
        covers(vec2(20.0, 20.0), Vec2::splat(4.0))(&image);
        let away = |canvas: &mut Canvas| {
            canvas.transform(Affine2::from_translation(Vec2::splat(900.0))).draw_particles(&emitter)
        };
        assert_eq!(stats(base_config().size(40, 40), away).draw_calls, 0);
    }
}

#[test]
fn what_cannot_be_done_is_reported() {
    let problems = |style: ParticleStyle, act: fn(&mut Emitter)| {
        let mut emitter = Emitter::new(&white(1, 1), style);
        emitter.burst(3, Vec2::ONE);
        act(&mut emitter);
        let stats = stats(base_config().size(8, 8), |canvas| {
            canvas.clip(Rect::new(0.0, 0.0, 0.0, 0.0)).draw_particles(&emitter)
        });
        (stats.problems.iter().map(|problem| problem.kind).collect::<Vec<_>>(), emitter.count())
    };
    use ProblemKind::*;
    let style = ParticleStyle::new();
    assert_eq!(problems(style, |_| ()), (vec![], 3));
    assert_eq!(problems(style.speed(0.0, f32::NAN), |_| ()), (vec![NotFinite], 0));
    assert_eq!(problems(style.sizes([1.0, f32::INFINITY]), |_| ()), (vec![NotFinite], 0));
    assert_eq!(problems(style.drag(-1.0), |_| ()), (vec![Negative], 0));
    assert_eq!(problems(style.frames(0..2), |_| ()), (vec![NoSuchFrame], 0));
    assert_eq!(problems(style, |it| it.update(-1.0, Vec2::ZERO)), (vec![Negative], 3));
    assert_eq!(problems(style, |it| it.burst(1, Vec2::NAN)), (vec![NotFinite], 3));
    let flood = problems(style, |it| it.burst(usize::MAX, Vec2::ONE));
    assert_eq!(flood, (vec![TooManyParticles], 1 << 22));
}

#[test]
fn each_particle_out_of_view_counts_as_culled() {
    for count in COUNTS {
        let mut emitter = Emitter::new(&white(4, 4), rightwards(0.0));
        emitter.burst(count, vec2(-500.0, 20.0));
        emitter.update(0.5, Vec2::ZERO);
        let mut screen = Headless::new(Config::new().size(128, 128)).unwrap();
        screen.render(|canvas| canvas.draw_particles(&emitter)).unwrap();
        assert_eq!((screen.stats().commands, screen.stats().culled), (0, count));
    }
}
