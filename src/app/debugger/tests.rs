use glam::{Vec2, vec2};

use crate::app::{App, Button, Config, Control, Headless, Input, Key};
use crate::assets::{Image, Texture};
use crate::batch::{Batching, Inspection};
use crate::canvas::{Canvas, Sprite};
use crate::math::{Color, Rect};
use crate::text::TextStyle;

const SIZE: Vec2 = vec2(800.0, 600.0);
const WHITE: [u8; 4] = [255; 4];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// A program of 38 white squares and two sprites, each a batch, with the debugger open.
struct Program {
    screen: Headless,
    textures: [Texture; 2],
    /// The time and the input of each call.
    calls: Vec<(f64, Input)>,
}

impl Program {
    fn new(config: Config) -> Self {
        let screen = Headless::new(config.batching(Batching::Off)).unwrap();
        let textures = [0xff00ff, 0x00ff00]
            .map(|color| Texture::new(Image::filled(100, 100, Color::hex(color)).unwrap()));
        let mut program = Self { screen, textures, calls: Vec::new() };
        program.screen.app().set_debugger(true);
        program.frame();
        program
    }

    fn frame(&mut self) {
        let frame = |canvas: &mut Canvas, app: &mut App| {
            self.calls.push((app.time(), app.input().clone()));
            for index in 0..38 {
                canvas.draw_rect(Rect::new(0.0, index as f32 * 10.0, 8.0, 8.0), Color::WHITE);
            }
            for texture in &self.textures {
                canvas.draw_sprite(texture, Sprite::top_left(vec2(100.0, 0.0)));
            }
        };
        self.screen.step(frame).unwrap();
    }

    fn input(&mut self) -> &mut Input {
        &mut self.screen.runner.app.input
    }

    fn tap(&mut self, control: impl Into<Control> + Copy) {
        self.input().press(control);
        self.input().release(control);
        self.frame();
    }

    fn point_at_row(&mut self, row: usize) {
        let at = self.screen.runner.debugger.row_center(row, SIZE, self.screen.stats());
        self.input().move_mouse(at);
    }

    fn squares(&mut self) -> Vec<[u8; 4]> {
        let image = self.screen.image().unwrap();
        (0..38).map(|index| image.pixel(4, index * 10 + 4)).collect()
    }

    #[track_caller]
    fn assert_shows(&mut self, count: usize) {
        let wanted: Vec<_> = (0..38).map(|i| if i < count { WHITE } else { BLACK }).collect();
        assert_eq!(self.squares(), wanted);
        assert_eq!(self.screen.stats().draw_calls, 40);
    }

    fn panel_pixels(&mut self, wanted: impl Fn([u8; 4]) -> bool) -> usize {
        let image = self.screen.image().unwrap();
        let panel = (432..792).flat_map(|x| (8..592).map(move |y| (x, y)));
        panel.filter(|&(x, y)| wanted(image.pixel(x, y))).count()
    }
}

#[test]
fn the_chosen_key_toggles_it_unseen_by_the_program() {
    for (config, toggle) in [
        (Config::new(), Some(Key::F12)),
        (Config::new().debugger_key(Key::Tab), Some(Key::Tab)),
        (Config::new().debugger_key(None), None),
    ] {
        let mut program = Program::new(config);
        for key in [Key::F12, Key::F12, Key::Tab, Key::Tab] {
            let was_open = program.screen.app().debugger();
            program.tap(key);
            let is_open = was_open ^ (Some(key) == toggle);
            assert_eq!(program.panel_pixels(|pixel| pixel != BLACK) > 0, is_open);
            assert_eq!(program.calls.last().unwrap().1.pressed(key), Some(key) != toggle);
        }
    }
}

#[test]
fn stepping_shows_exactly_the_batches_up_to_the_selected_one() {
    let mut program = Program::new(Config::new());
    program.tap(Key::Home);
    program.assert_shows(40);
    program.tap(Key::F6);
    let (up, down) = (Key::Up, Key::Down);
    for (key, count) in
        [(Key::Home, 1), (up, 1), (down, 2), (Key::PageDown, 12), (up, 11), (Key::End, 40)]
    {
        program.tap(key);
        program.assert_shows(count);
    }
    program.tap(Key::Home);
    program.tap(Key::F12);
    program.assert_shows(40);
}

#[test]
fn a_frozen_program_is_not_called_and_loses_no_time_and_no_release() {
    let mut program = Program::new(Config::new());
    program.input().press(Key::A);
    program.tap(Key::F6);
    program.input().release(Key::A);
    (0..3).for_each(|_| program.frame());
    assert_eq!(program.calls.len(), 2);
    program.tap(Key::Enter);
    program.frame();
    assert!(program.calls[2].1.released(Key::A));
    program.tap(Key::F8);
    assert_eq!(program.screen.stats().draw_calls, 1);
    program.tap(Key::F6);
    let frames: Vec<_> = program.calls.iter().map(|call| (call.0 * 60.0).round()).collect();
    assert_eq!(frames, [0.0, 1.0, 2.0, 2.0, 3.0]);
}

#[test]
fn the_mouse_works_the_list_and_reaches_the_program_only_beside_the_panel() {
    let mut program = Program::new(Config::new());
    program.tap(Button::Left);
    assert!(program.calls[1].1.pressed(Button::Left));

    program.point_at_row(2);
    program.input().wheel.y = -2.0;
    program.frame();
    program.input().press(Button::Left);
    program.frame();
    program.assert_shows(6 + 2 + 1);
    assert_eq!(program.calls[2].1.wheel(), Vec2::ZERO);
    assert!(!program.calls[3].1.pressed(Button::Left) && !program.calls[3].1.held(Button::Left));
}

#[test]
fn each_batch_is_tinted_in_the_colour_of_its_swatch() {
    let mut program = Program::new(Config::new());
    program.tap(Key::F7);
    for (batch, found) in program.squares().into_iter().enumerate() {
        let wanted = Inspection::color_of(batch).to_rgba8();
        assert!(found.iter().zip(wanted).all(|(a, b)| a.abs_diff(b) <= 1), "{batch}: {found:?}");
    }
    let swatch = Inspection::color_of(1).to_rgba8();
    assert!(program.panel_pixels(|pixel| pixel == swatch) >= 36);
    program.tap(Key::F12);
    program.assert_shows(40);
}

#[test]
fn a_frozen_frame_keeps_its_layers_and_the_textures_that_the_program_dropped() {
    let mut program = Program::new(Config::new());
    program.input().press(Key::F6);
    let frame = |canvas: &mut Canvas| {
        let texture = Texture::new(Image::filled(8, 8, Color::WHITE).unwrap());
        canvas.layer(1).draw_sprite(&texture, Sprite::top_left(Vec2::ZERO));
        canvas.draw_rect(Rect::new(0.0, 0.0, 8.0, 18.0), Color::BLUE);
    };
    program.screen.render(frame).unwrap();
    let blue = [0, 0, 255, 255];
    for (key, wanted) in [(Key::Up, [blue, blue, BLACK]), (Key::Down, [WHITE, blue, BLACK])] {
        program.tap(key);
        assert_eq!(program.squares()[..3], wanted);
    }
}

#[test]
fn the_atlas_views_show_the_pages() {
    let mut program = Program::new(Config::new());
    program.tap(Key::F9);
    assert_eq!(program.panel_pixels(|pixel| pixel == [255, 0, 255, 255]), 0);
    program.tap(Key::F8);
    // A page of 1,024 texels is shown 236 to 336 pixels wide.
    for color in [[255, 0, 255, 255], [0, 255, 0, 255]] {
        let area = program.panel_pixels(|pixel| pixel == color);
        assert!((22 * 22..=33 * 33).contains(&area), "{area}");
    }

    program.tap(Key::F9);
    let is_white = |pixel: [u8; 4]| pixel.iter().all(|&channel| channel > 250);
    assert_eq!(program.panel_pixels(is_white), 0);
    let style = TextStyle::new(200.0);
    program.screen.render(|canvas| canvas.draw_text("H", Vec2::ZERO, &style)).unwrap();
    assert!(program.panel_pixels(is_white) > 50);
}
