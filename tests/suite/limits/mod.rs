//! Past each limit of `docs/limits.md` comes a clear refusal, under a cap on memory and time.

mod runaway;

use std::fmt::Debug;
use std::iter::repeat;

use quadrille::prelude::*;
use quadrille::{ErrorKind, ProblemKind};

use crate::child::{NO_OP_DRIVER, Program};
use crate::screen::*;

const AT: Vec2 = vec2(4.0, 4.0);
const VIEW: Rect = Rect::new(0.0, 0.0, 8.0, 8.0);

#[track_caller]
fn assert_refused<T: Debug>(outcome: quadrille::Result<T>, kind: ErrorKind, limit: &str) {
    let error = outcome.unwrap_err();
    assert!(error.kind() == kind && error.to_string().contains(limit), "{error}");
}

/// A file that takes no room on the disk, and is larger than the cap on memory.
fn huge_file(name: &str) -> &str {
    std::fs::File::create(name).unwrap().set_len(64 << 30).unwrap();
    name
}

#[test]
fn an_asset_past_a_limit_is_an_error_that_names_it() {
    use ErrorKind::{InvalidInput, TooLarge};
    let program = Program::new(|| {
        assert_refused(Image::open(huge_file("huge")), TooLarge, "1280 MiB");
        assert_refused(Font::open("huge"), TooLarge, "256 MiB");
        assert_refused(Material::open("huge"), TooLarge, "limit");
        #[cfg(feature = "sheets")]
        assert_refused(SpriteSheet::open("huge"), TooLarge, "16 MiB");
        std::fs::remove_file("huge")?;

        for side in [16_385, u32::MAX] {
            assert_refused(Image::filled(side, side, Color::RED), TooLarge, "16384");
            assert_refused(Image::from_fn(1, side, |_, _| Color::RED), TooLarge, "16384");
            assert_refused(RenderTarget::new(side, 1), TooLarge, "16384");
            assert_refused(Headless::new(Config::new().size(1, side)), TooLarge, "16384");
        }
        assert_refused(Headless::new(Config::new().scale(17.0)), InvalidInput, "16");
        assert_refused(Headless::new(Config::new().chunk_size(1 << 21)), InvalidInput, "1048576");

        let texture = solid(1, 1, Color::RED);
        let frames = repeat(Rect::new(0.0, 0.0, 1.0, 1.0));
        assert_refused(SpriteSheet::new(&texture, frames), TooLarge, "65535");
        assert_refused(TileMap::new(&texture, [1, 1], [u32::MAX; 2]), TooLarge, "268435456");
        assert_refused(Mesh::from_parts(&vec![Mesh::new(&[], &[])?; 81]), TooLarge, "80");

        let material = |uniforms: &str| {
            Material::new(&format!("{uniforms} vec4 fragment(Fragment f) {{ return f.color; }}"))
        };
        assert_refused(material(&" ".repeat(256 << 10)), TooLarge, "256 KiB");
        assert_refused(material("uniform vec4 many[65];"), ErrorKind::Shader, "64");
        assert_refused(material("uniform sampler2D a, b, c, d, e;"), ErrorKind::Shader, "4");
        println!("refused");
        Ok(())
    });
    program.run_capped(&[]).assert_prints("refused");
}

#[test]
fn a_draw_is_made_up_to_its_limit_and_reported_past_it() {
    use ProblemKind::*;
    let program = Program::new(|| {
        let mut screen = gl_screen(8, 8);
        let mut check = |kind, [within, past]: [usize; 2], draw: &dyn Fn(&mut Canvas, usize)| {
            for (count, wanted) in [(within, None), (past, Some(kind))] {
                screen.render(|canvas| draw(canvas, count)).unwrap();
                let found: Vec<_> = screen.stats().problems.iter().map(|it| it.kind).collect();
                assert_eq!(found, Vec::from_iter(wanted), "with {count}");
            }
        };
        check(TooDeep, [1024, 1025], &|canvas, depth| {
            (0..depth).fold(canvas, |it, _| it.layer(1)).draw_rect(VIEW, Color::RED);
        });
        check(TooDeep, [16, 17], &|canvas, angles| {
            let turn = Affine2::from_angle(0.01);
            (0..angles).fold(canvas, |it, _| it.transform(turn).clip(VIEW)).clear(Color::RED);
        });
        check(TooDeep, [500, 100_000], &|canvas, depth| {
            let wrap = |last, _| Picture::record(|it| it.draw_picture(&last, Affine2::IDENTITY));
            canvas.draw_picture(&(0..depth).fold(Picture::default(), wrap), Affine2::IDENTITY);
        });
        check(TextSize, [65_536, 65_537], &|canvas, size| {
            canvas.draw_text("a", AT, &TextStyle::new(size as f32).anchor(Vec2::splat(0.5)));
        });
        check(TooManyGlyphs, [10, 2000], &|canvas, count| {
            let style = |index| TextStyle::new(512.0 - (index / 5) as f32 / 4.0);
            let letter = |index: usize| &"WMQOG"[index % 5..][..1];
            (0..count).for_each(|index| canvas.draw_text(letter(index), Vec2::ZERO, &style(index)));
        });
        check(TooManyLights, [1024, 1_000_000], &|canvas, count| {
            (0..count).for_each(|_| canvas.lit().add_light(&Light::point(AT, 4.0)));
        });
        check(TooManyOccluders, [8192, 100_000], &|canvas, count| {
            (0..count).for_each(|_| canvas.add_occluder(Occluder::rect(VIEW)));
        });
        check(TooManyShadows, [1, 20], &|canvas, count| {
            (0..1000).for_each(|_| canvas.add_occluder(Occluder::polyline(&[AT, AT + 1.0])));
            let light = Light::point(AT, 4.0).shadows(Shadows::Hard);
            (0..count).for_each(|_| canvas.lit().add_light(&light));
        });
        check(LightTexture, [4, 5], &|canvas, count| {
            let light = |_| Light::point(AT, 4.0).texture(&solid(512, 512, Color::RED));
            (0..count).map(light).for_each(|light| canvas.add_light(&light));
        });
        check(TextureTooLarge, [1000, usize::MAX], &|canvas, stops| {
            let stops = std::iter::repeat_n(Color::RED, stops);
            canvas.draw_rect(VIEW, &Gradient::linear(Vec2::ZERO, AT, stops));
        });
        #[cfg(feature = "paths")]
        {
            check(TooComplex, [8, 9], &|canvas, dashes| {
                let stroke = Stroke::new(1.0, Color::RED).dashes(&vec![1.0; dashes]);
                canvas.draw_polyline(&[Vec2::ZERO, AT], stroke);
            });
            check(TooComplex, [100, 2_100_000], &|canvas, count| {
                let points: Vec<_> = (0..count).map(|i| AT * (i % 2) as f32).collect();
                canvas.draw_polyline(&points, Stroke::new(1.0, Color::RED));
            });
            check(TooComplex, [100_000, 2_200_000], &|canvas, count| {
                let mut random = Random(1);
                let points: Vec<_> = (0..count).map(|_| random.point(VIEW.size())).collect();
                canvas.draw_polygon(&points, Color::RED);
            });
        }
        println!("refused");
        Ok(())
    });
    program.run_capped(&NO_OP_DRIVER).assert_prints("refused");
}
