//! The bridge to egui. `scripts/compare-egui` holds its pictures to those of egui's own painter.

use quadrille::egui::{self, Color32, Ui};
use quadrille::prelude::*;
use quadrille::{Egui, EguiFrame};

use crate::screen::*;

struct Rig {
    screen: Headless,
    gui: Egui,
}

impl Rig {
    fn new(scale: f32) -> Self {
        let mut screen = Headless::new(base_config().size(200, 120).scale(scale)).unwrap();
        screen.input().set_mac(false);
        Self { screen, gui: Egui::new() }
    }

    fn step(&mut self, interface: impl FnMut(&mut Ui, &mut EguiFrame)) -> Image {
        let frame = |canvas: &mut Canvas, app: &mut App| {
            self.gui.update(canvas, app, interface);
            canvas.clear(Color::rgba8(0, 0, 100, 255));
            self.gui.draw(canvas);
        };
        self.screen.step(frame).unwrap();
        assert!(self.screen.stats().problems.is_empty());
        self.screen.image().unwrap()
    }
}

fn rect(x: f32, y: f32, width: f32, height: f32) -> egui::Rect {
    egui::Rect::from_min_size(egui::pos2(x, y), egui::vec2(width, height))
}

#[test]
fn colours_clips_scale_and_zoom_are_as_egui_means_them() {
    let mut rig = Rig::new(2.0);
    rig.gui.context().set_zoom_factor(1.5);
    let interface = |ui: &mut Ui, _: &mut EguiFrame| {
        let painter = ui.painter().with_clip_rect(rect(0.0, 0.0, 25.0, 10.0));
        let colors = [[255, 0, 0, 255], [60, 0, 0, 128], [50, 40, 30, 0]];
        for (x, [r, g, b, a]) in [0.0, 10.0, 20.0].into_iter().zip(colors) {
            painter.rect_filled(
                rect(x, 0.0, 10.0, 20.0),
                0.0,
                Color32::from_rgba_premultiplied(r, g, b, a),
            );
        }
    };
    let wanted = |x, y| match (x, y) {
        (75.., _) | (_, 30..) => [0, 0, 100, 255],
        (..30, _) => RED,
        (..60, _) => [60, 0, 50, 255],
        _ => [50, 40, 130, 255],
    };
    assert_pixels(&rig.step(interface), 1, wanted);
    assert_pixels(&rig.step(interface), 1, wanted);
    assert_eq!(rig.screen.stats().uploaded_bytes, 0);
}

#[test]
fn what_is_kept_from_the_last_frame_follows_a_change_of_text_colour_or_glyph_texture() {
    let label = |ui: &mut Ui, text: &str, color| {
        ui.painter().text(
            egui::Pos2::ZERO,
            egui::Align2::LEFT_TOP,
            text,
            egui::FontId::proportional(20.0),
            color,
        );
    };
    let mut rig = Rig::new(1.0);
    for (text, color, unseen) in [
        ("ab", Color32::RED, 9.0),
        ("ba", Color32::RED, 9.0),
        ("ba", Color32::GREEN, 9.0),
        ("ba", Color32::GREEN, 400.0),
    ] {
        let found = rig.step(|ui, _| {
            label(ui, text, color);
            _ = ui.painter().layout_no_wrap(
                "large glyphs".into(),
                egui::FontId::proportional(unseen),
                color,
            );
        });
        assert_same(&found, &Rig::new(1.0).step(|ui, _| label(ui, text, color)), 1);
    }
}

#[test]
fn textures_of_both_and_the_canvas_show_inside_and_in_order() {
    let (mut rig, target) = (Rig::new(1.0), RenderTarget::new(20, 20).unwrap());
    rig.screen.step(|canvas, _| canvas.target(&target).clear(Color::GREEN)).unwrap();
    rig.gui.context().tessellation_options_mut(|it| it.feathering = false);
    let plain = |side, color| egui::ColorImage::filled([side; 2], color);
    let mut own =
        rig.gui.context().load_texture("own", plain(20, Color32::RED), Default::default());
    own.set_partial([10, 10], plain(10, Color32::WHITE), Default::default());
    let image = rig.step(|ui, frame| {
        ui.spacing_mut().item_spacing = egui::Vec2::ZERO;
        ui.image(frame.texture(target.texture()));
        ui.image(&own);
        frame.canvas(ui, egui::vec2(40.0, 30.0), |canvas| {
            assert_eq!(canvas.size(), vec2(40.0, 30.0));
            canvas.clear(Color::BLUE);
            canvas.layer(5).draw_rect(Rect::new(20.0, 0.0, 99.0, 99.0), Color::RED);
        });
        ui.painter().rect_filled(rect(30.0, 60.0, 10.0, 10.0), 0.0, Color32::WHITE);
    });
    assert_pixels(&image, 1, |x, y| match (x, y) {
        (..20, ..20) => GREEN,
        (10..20, 30..40) | (30..40, 60..70) => WHITE,
        (..20, 20..40) | (20..40, 40..70) => RED,
        (..20, 40..70) => BLUE,
        _ => [0, 0, 100, 255],
    });

    let held = rig.screen.stats().resources.textures;
    drop(own);
    (0..300).for_each(|_| _ = rig.step(|_, _| {}));
    assert!(rig.screen.stats().resources.textures < held);
}

#[test]
fn a_text_field_gets_keys_the_clipboard_and_an_input_method() {
    let (mut rig, mut text) = (Rig::new(1.5), String::new());
    let mut step = |rig: &mut Rig| {
        rig.step(|ui, _| _ = ui.text_edit_singleline(&mut text));
        text.clone()
    };
    step(&mut rig);
    assert!(!rig.gui.wants_keyboard());
    rig.screen.input().move_mouse(vec2(50.0, 10.0)).tap(Button::Left);
    step(&mut rig);
    rig.screen.input().type_text("abc").tap(Key::Backspace);
    assert_eq!(step(&mut rig), "ab");
    assert!(rig.gui.wants_keyboard() && rig.screen.app().cursor() == Cursor::Text);
    assert!(
        Rect::new(10.0, 0.0, 20.0, 20.0).contains(rig.screen.app().text_input().unwrap().center())
    );

    rig.screen.input().compose("にほ");
    assert_eq!(step(&mut rig), "abにほ");
    rig.screen.input().type_text("日本");
    assert_eq!(step(&mut rig), "ab日本");
    rig.screen.input().compose("x");
    step(&mut rig);
    rig.screen.input().compose("");
    assert_eq!(step(&mut rig), "ab日本");

    rig.screen.input().press(Key::LeftControl).tap(Key::A).tap(Key::X);
    assert_eq!(step(&mut rig), "");
    rig.screen.input().tap(Key::V).tap(Key::V).release(Key::LeftControl);
    assert_eq!(step(&mut rig), "ab日本ab日本");
    rig.screen.input().tap(Key::Escape).move_mouse(vec2(50.0, 100.0));
    step(&mut rig);
    assert!(rig.gui.wants_keyboard(), "the key that ends the editing is egui's");
    step(&mut rig);
    assert!(!rig.gui.wants_keyboard() && rig.screen.app().cursor() == Cursor::Arrow);
}

#[test]
fn a_key_is_down_for_egui_while_its_place_is_held() {
    let mut rig = Rig::new(1.0);
    rig.screen.input().set_layout([(Key::W, 'z'), (Key::Z, 'w')]).press(Key::W);
    for is_down in [true, true, false] {
        if !is_down {
            rig.screen.input().release(Key::W);
        }
        rig.step(|ui, _| assert_eq!(ui.input(|it| it.key_down(egui::Key::Z)), is_down));
    }
}

#[test]
fn a_drag_belongs_to_what_it_began_on_and_a_tap_is_known_at_once() {
    let (mut rig, [on, off]) = (Rig::new(1.0), [vec2(20.0, 100.0), vec2(150.0, 100.0)]);
    let wants = |rig: &mut Rig| {
        rig.step(|ui, _| _ = egui::Panel::left("side").exact_size(60.0).show(ui, |_| {}));
        rig.gui.wants_pointer()
    };
    wants(&mut rig);
    for (from, to, is_egui) in [(on, off, true), (off, on, false)] {
        rig.screen.input().touch(1, TouchPhase::Started, from);
        assert_eq!(wants(&mut rig), is_egui);
        rig.screen.input().touch(1, TouchPhase::Moved, to);
        assert_eq!(wants(&mut rig), is_egui);
        rig.screen.input().touch(1, TouchPhase::Ended, to);
        assert_eq!(wants(&mut rig), is_egui);
        wants(&mut rig);
    }
    rig.screen.input().touch(1, TouchPhase::Started, on).touch(1, TouchPhase::Ended, on);
    assert!(wants(&mut rig));
}

#[test]
fn the_wheel_links_and_commands_for_the_window_get_through() {
    let mut rig = Rig::new(1.0);
    let interface = |ui: &mut Ui, _: &mut EguiFrame| _ = ui.hyperlink("https://example.org");
    rig.step(interface);
    rig.screen.input().move_mouse(vec2(20.0, 8.0)).tap(Button::Left);
    rig.step(interface);
    assert_eq!(rig.gui.clicked_link(), Some("https://example.org"));

    rig.screen.input().scroll_pixels(vec2(3.0, 4.0)).request_close();
    rig.step(|ui, _| {
        assert_eq!(ui.input(|it| it.smooth_scroll_delta), egui::vec2(-3.0, 4.0));
        assert!(ui.input(|it| it.viewport().close_requested()));
        ui.send_viewport_cmd(egui::ViewportCommand::CancelClose);
        ui.send_viewport_cmd(egui::ViewportCommand::Title("New".into()));
    });
    assert!(!rig.screen.app().is_quitting() && rig.screen.app().title() == "New");
    assert_eq!(rig.gui.clicked_link(), None);
}

#[test]
fn the_lights_of_a_canvas_keep_to_its_widget() {
    let mut rig = Rig::new(1.0);
    let frame = |canvas: &mut Canvas, app: &mut App| {
        let lit = |canvas: &mut Canvas, ambient| {
            canvas.set_ambient_light(ambient);
            canvas.lit().draw_rect(Rect::new(0.0, 0.0, 200.0, 120.0), Color::WHITE);
        };
        rig.gui.update(canvas, app, |ui, frame| {
            _ = frame.canvas(ui, egui::vec2(30.0, 30.0), |it| lit(it, Color::GREEN))
        });
        lit(canvas, Color::RED);
        rig.gui.draw(canvas);
    };
    rig.screen.step(frame).unwrap();
    assert_pixels(&rig.screen.image().unwrap(), 1, |x, y| if x.max(y) < 30 { GREEN } else { RED });
}
