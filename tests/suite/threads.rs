//! Forks: each picture must equal the one that the same calls give on one canvas.

use quadrille::ProblemKind;
use quadrille::prelude::*;

use crate::screen::*;

const ALL: Rect = Rect::new(0.0, 0.0, 48.0, 48.0);
const LEFT: Rect = Rect::new(0.0, 0.0, 24.0, 48.0);

type Part<'a> = &'a (dyn Fn(&mut Canvas) + Sync);

/// How a scene's parts are drawn.
#[derive(Clone, Copy)]
enum Way {
    Directly,
    OnThreads,
}

impl Way {
    /// All the forks are made before any is appended.
    fn draw(self, canvas: &mut Canvas, parts: &[Part]) {
        if let Self::Directly = self {
            return parts.iter().for_each(|part| part(canvas));
        }
        let mut forks: Vec<_> = parts.iter().map(|_| canvas.fork()).collect();
        std::thread::scope(|threads| {
            for (part, fork) in parts.iter().zip(&mut forks).rev() {
                threads.spawn(move || part(fork));
            }
        });
        forks.into_iter().for_each(|fork| canvas.append(fork));
    }
}

/// Compares the two ways in every mode, and gives the picture and the figures of the forks.
#[track_caller]
fn compare(scene: impl Fn(&mut Canvas, Way)) -> (Image, Stats) {
    let [.., merged] = [Batching::Off, Batching::Adjacent, Batching::Merged].map(|mode| {
        let mut screen = Headless::new(base_config().size(48, 48).batching(mode)).unwrap();
        let mut render = |way| (screen.render(|c| scene(c, way)).unwrap(), screen.stats().clone());
        let figures = |it: &Stats| {
            ([it.commands, it.culled, it.skipped, it.instances, it.batches], it.problems.clone())
        };
        let (wanted, direct) = render(Way::Directly);
        assert!(ink_bounds(&wanted).is_some());
        // The second frame's forks come from the pool.
        let [_, second] = [(); 2].map(|()| {
            let (found, forked) = render(Way::OnThreads);
            assert_same(&found, &wanted, 0);
            assert_eq!(figures(&forked), figures(&direct), "{mode}");
            (found, forked)
        });
        second
    });
    merged
}

fn kinds(stats: &Stats) -> Vec<ProblemKind> {
    stats.problems.iter().map(|problem| problem.kind).collect()
}

fn dot(x: f32, color: Color) -> impl Fn(&mut Canvas) + Sync {
    move |canvas| canvas.draw_circle(vec2(x, 24.0), 12.0, color.with_alpha(0.7))
}

#[test]
fn neighbouring_forks_share_a_batch() {
    let texture = Texture::new(pattern(5, 5));
    let swarm = |seed| {
        let texture = &texture;
        move |canvas: &mut Canvas| {
            let mut random = Random(seed);
            (0..500)
                .for_each(|_| canvas.draw_sprite(texture, Sprite::at(random.point(ALL.size()))));
        }
    };
    let (_, stats) = compare(|canvas, way| {
        swarm(0)(canvas);
        way.draw(canvas, &[&swarm(1), &|_| (), &swarm(2), &swarm(3)]);
        swarm(4)(canvas);
    });
    assert_eq!((stats.instances, stats.draw_calls), (2500, 1));
}

#[test]
fn forks_draw_text_from_one_atlas() {
    let line = |text: &'static str, y: f32| {
        move |canvas: &mut Canvas| canvas.draw_text(text, vec2(1.0, y), &TextStyle::new(12.0))
    };
    let parts = [line("Héllo", 0.0), line("élan", 14.0), line("Привет", 28.0)];
    let (_, stats) =
        compare(|canvas, way| way.draw(canvas, &parts.each_ref().map(|it| it as Part)));
    assert_eq!((stats.instances, stats.draw_calls), (15, 1));
}

#[test]
fn a_fork_draws_with_the_scope_that_it_was_made_in() {
    let (normals, map) = (solid(2, 2, Color::rgb(0.9, 0.5, 0.7)), Texture::new(pattern(4, 4)));
    let source = "uniform sampler2D map;
        vec4 fragment(Fragment f) { return texture(map, f.uv) * f.custom; }";
    let plain = Material::new(source).unwrap();
    let material = plain.uniform("map", &map);
    compare(|canvas, way| {
        canvas.add_light(&Light::point(vec2(40.0, 20.0), 90.0));
        let turned =
            canvas.transform(Affine2::from_angle(0.2)).clip(Rect::new(8.0, 0.0, 30.0, 30.0));
        let scope = turned.blend(Blend::Add).layer(1).y_sorted().lit().normal_map(&normals);
        way.draw(
            scope.material(&material).custom(Vec4::splat(0.6)),
            &[
                &|canvas| canvas.draw_sprite(&map, Sprite::in_rect(ALL)),
                &|canvas| canvas.material(&plain).draw_rect(LEFT, Color::WHITE),
                &|canvas| {
                    canvas.overlay().draw_text("tip", vec2(20.0, 30.0), &TextStyle::new(12.0))
                },
            ],
        );
        canvas.draw_rect(LEFT, Color::BLUE);
    });
}

#[test]
fn clears_groups_and_masks_work_in_forks_of_forks() {
    compare(|canvas, way| {
        canvas.draw_rect(ALL, Color::RED);
        way.draw(canvas, &[&dot(9.0, Color::RED), &|canvas| canvas.clear(Color::GRAY)]);
        let nested = |canvas: &mut Canvas| {
            let masked = canvas.mask(|mask| way.draw(mask, &[&dot(24.0, Color::WHITE)]));
            way.draw(masked, &[&dot(16.0, Color::BLUE), &|c| dot(34.0, Color::RED)(c.group(0.8))]);
            dot(44.0, Color::GREEN)(canvas);
        };
        let wipe =
            |canvas: &mut Canvas| canvas.clip(Rect::new(0.0, 0.0, 48.0, 18.0)).clear(Color::BLUE);
        let group = canvas.group(0.7);
        group.draw_rect(ALL, Color::GREEN);
        way.draw(group, &[&|canvas| canvas.clear(Color::TRANSPARENT), &nested, &wipe, &nested]);
    });
}

#[test]
fn a_fork_sees_targets_as_they_are_when_it_is_appended() {
    let target = RenderTarget::new(48, 48).unwrap();
    let show = |row: f32| {
        let (target, area) = (&target, Rect::new(0.0, row * 12.0, 48.0, 12.0));
        move |canvas: &mut Canvas| canvas.draw_sprite(target.texture(), Sprite::in_rect(area))
    };
    let readback = std::sync::Mutex::new(None);
    let (image, _) = compare(|canvas, way| {
        canvas.target(&target).clear(Color::RED);
        let repaint = |canvas: &mut Canvas| {
            canvas.target(&target).draw_rect(LEFT, Color::GREEN);
            show(1.0)(canvas);
            *readback.lock().unwrap() = Some(canvas.read_back(&target));
            canvas.target(&target).draw_rect(LEFT, Color::BLUE);
        };
        way.draw(canvas, &[&show(0.0), &repaint, &show(2.0)]);
        way.draw(canvas.target(&target), &[&|canvas| canvas.clear(Color::WHITE), &show(0.0)]);
        show(3.0)(canvas);
    });
    assert_eq!([6, 18, 30, 42].map(|y| image.pixel(6, y)), [RED, GREEN, BLUE, WHITE]);
    assert_eq!([6, 18, 30, 42].map(|y| image.pixel(40, y)), [RED, RED, RED, WHITE]);
    let read = readback.into_inner().unwrap().unwrap().take().unwrap();
    let read = read.ok().map(|read| [read.pixel(6, 6), read.pixel(40, 6)]);
    assert_eq!(read, Some([GREEN, RED]));
}

#[test]
fn a_fork_of_a_target_that_was_read_since_draws_into_its_next_version() {
    let target = RenderTarget::new(48, 48).unwrap();
    let image = render(48, 48, |canvas| {
        canvas.target(&target).clear(Color::RED);
        let mut fork = canvas.target(&target).fork();
        fork.draw_rect(ALL, Color::GREEN);
        canvas.draw_sprite(target.texture(), Sprite::in_rect(ALL));
        canvas.append(fork);
        canvas.draw_sprite(target.texture(), Sprite::in_rect(LEFT));
    });
    assert_pixels(&image, 0, |x, _| if x < 24 { GREEN } else { RED });
}

#[test]
fn lights_occluders_and_problems_are_merged() {
    let stencils = [Texture::new(pattern(3, 3)), Texture::new(pattern(7, 5))];
    let lamp = |index: usize| {
        let light = Light::point(vec2(8.0, 8.0 + 30.0 * index as f32), 50.0).shadows(Shadows::Hard);
        let light = light.texture(&stencils[index]);
        move |canvas: &mut Canvas| canvas.add_light(&light)
    };
    let (_, stats) = compare(|canvas, way| {
        canvas.set_ambient_light(Color::RED);
        let room = |canvas: &mut Canvas| {
            canvas.lit().draw_rect(ALL, Color::WHITE);
            canvas.set_ambient_light(Color::BLUE);
            canvas.add_occluder(Occluder::rect(Rect::new(20.0, 20.0, 6.0, 6.0)));
            canvas.draw_circle(Vec2::NAN, 1.0, Color::RED);
            canvas.draw_circle(Vec2::splat(500.0), 1.0, Color::RED);
        };
        let faint = Light::point(Vec2::ZERO, 2.0);
        let many = |canvas: &mut Canvas| (0..600).for_each(|_| canvas.add_light(&faint));
        way.draw(canvas, &[&lamp(0), &room, &lamp(1), &many, &many]);
    });
    assert_eq!(kinds(&stats), [ProblemKind::NotFinite, ProblemKind::TooManyLights]);
    assert_eq!((stats.culled, stats.skipped), (1, 1 + 1202 - 1024));
}

#[test]
fn forks_record_and_replay_pictures() {
    let texture = Texture::new(pattern(9, 9));
    compare(|canvas, way| {
        let picture = Picture::record(|canvas| {
            dot(4.0, Color::GREEN)(canvas.group(0.5));
            way.draw(
                canvas.clip(Rect::new(0.0, 4.0, 30.0, 30.0)),
                &[
                    &|canvas| canvas.draw_sprite(&texture, Sprite::at(vec2(9.0, 9.0))),
                    &|canvas| {
                        way.draw(canvas.group(0.8), &[&|c| dot(24.0, Color::RED)(c.group(0.9))])
                    },
                    &|canvas| dot(9.0, Color::BLUE)(canvas.mask(dot(20.0, Color::WHITE))),
                    &|canvas| canvas.draw_text("Hi", vec2(9.0, 9.0), &TextStyle::new(14.0)),
                ],
            );
        });
        let moved = Affine2::from_translation(vec2(16.0, 12.0));
        canvas.draw_picture(&picture, Affine2::IDENTITY);
        way.draw(canvas, &[&dot(40.0, Color::RED), &|canvas| canvas.draw_picture(&picture, moved)]);
    });
}

#[test]
fn a_dropped_fork_draws_nothing_and_a_stray_one_is_reported() {
    let (mut screen, mut other) = (screen(48, 48), screen(48, 48));
    let red = |canvas: &mut Canvas| {
        let mut fork = canvas.fork();
        fork.draw_rect(ALL, Color::RED);
        fork
    };
    let mut strays = Vec::new();
    other.render(|canvas| strays.push(red(canvas))).unwrap();
    let image =
        screen.render(|canvas| strays.push([red(canvas), red(canvas)].into_iter().next().unwrap()));
    assert_pixels(&image.unwrap(), 0, |_, _| BLACK);
    assert_eq!(screen.stats().skipped, 0);

    let image = screen.render(|canvas| {
        canvas.draw_rect(LEFT, Color::GREEN);
        strays.into_iter().for_each(|fork| canvas.append(fork));
    });
    assert_pixels(&image.unwrap(), 0, only_in(LEFT, GREEN));
    assert_eq!((kinds(screen.stats()), screen.stats().skipped), (vec![ProblemKind::StrayFork], 2));
}

#[test]
fn a_fork_that_would_break_the_order_of_targets_is_reported() {
    let target = RenderTarget::new(48, 48).unwrap();
    let mut readback = None;
    let stats = stats(base_config(), |canvas| {
        let mut reader = canvas.fork();
        readback = Some(reader.read_back(&target));
        canvas.target(&target).append(reader);

        let late = canvas.target(&target).group(0.5).fork();
        canvas.draw_sprite(target.texture(), Sprite::in_rect(ALL));
        canvas.append(late);
    });
    assert_eq!(kinds(&stats), [ProblemKind::TargetInUse, ProblemKind::StrayFork]);
    assert!(readback.unwrap().take().unwrap().is_err());
}

#[test]
fn swapping_canvases_loses_the_frame_but_not_the_next() {
    let material = Material::new("vec4 fragment(Fragment f) { return vec4(1.0); }").unwrap();
    let target = RenderTarget::new(8, 8).unwrap();
    let busy = |canvas: &mut Canvas| {
        canvas.draw_text("a", Vec2::ZERO, &TextStyle::new(9.0));
        canvas.group(0.5).overlay().lit().draw_rect(ALL, Color::RED);
        canvas.clip(LEFT).clear(Color::RED);
        canvas.target(&target).clear(Color::RED);
        Way::OnThreads.draw(canvas, &[&dot(9.0, Color::RED)]);
    };
    let swaps: [&dyn Fn(&mut Canvas); 4] = [
        &|canvas| *canvas = canvas.group(0.5).fork(),
        &|canvas| drop(Picture::record(|other| std::mem::swap(canvas, other))),
        &|canvas| drop(Picture::record(|other| std::mem::swap(canvas.layer(1), other.layer(1)))),
        &|canvas| {
            let mut fork = canvas.fork();
            let turned = canvas.group(0.5).transform(Affine2::from_angle(0.3));
            let outer = turned.clip(ALL).material(&material);
            std::mem::swap(outer.layer(1), &mut fork);
            busy(outer);
            busy(&mut fork);
            canvas.append(fork);
        },
    ];
    let mut screen = screen(48, 48);
    for swap in swaps {
        let image = screen.render(|canvas| {
            swap(canvas);
            busy(canvas);
        });
        assert_pixels(&image.unwrap(), 0, |_, _| BLACK);
        assert_eq!(kinds(screen.stats()), [ProblemKind::StrayFork]);
        let image = screen.render(|canvas| canvas.layer(1).draw_rect(LEFT, Color::GREEN));
        assert_pixels(&image.unwrap(), 0, only_in(LEFT, GREEN));
    }
}
