//! The window's state and its surroundings, as a script plays them.

use quadrille::ErrorKind;
use quadrille::prelude::*;

use crate::screen::base_config;

fn screen(change: impl FnOnce(Config) -> Config) -> Headless {
    Headless::new(change(base_config().size(8, 8))).unwrap()
}

#[test]
fn the_window_moves_among_the_monitors() {
    let mut screen = screen(|it| it.scale(2.0).position(vec2(30.0, 40.0)));
    let own = screen.app().monitor().unwrap();
    assert_eq!(
        (own.area.size(), own.scale, own.refresh_rate),
        (vec2(3840.0, 2160.0), 2.0, Some(60.0))
    );
    assert_eq!(screen.app().position(), Some(vec2(30.0, 40.0)));

    let monitor = |name, x| Monitor::new(name, Rect::new(x, 0.0, 1000.0, 800.0), 1.0, Some(144.0));
    let place = |screen: &Headless| {
        (screen.app().position().unwrap().x, screen.app().monitor().unwrap().name.clone())
    };
    screen.input().set_monitors([monitor("right", 0.0), monitor("left", -1000.0)]);
    assert_eq!((screen.app().monitors().len(), place(&screen)), (2, (30.0, "right".into())));
    screen.step(|_, app| app.set_position(vec2(-500.0, 0.0))).unwrap();
    screen.step(|_, _| ()).unwrap();
    assert_eq!(place(&screen), (-500.0, "left".into()));
    screen.input().move_window(vec2(10.0, 0.0)).move_window(Vec2::NAN);
    assert_eq!(place(&screen), (10.0, "right".into()));
    screen.input().set_monitors([]);
    assert_eq!(screen.app().monitor(), None);

    for bad in [Vec2::NAN, Vec2::INFINITY, vec2(0.0, -40_000.0)] {
        assert_eq!(screen.app().set_position(bad).unwrap_err().kind(), ErrorKind::InvalidInput);
        assert_eq!(
            Headless::new(base_config().position(bad)).unwrap_err().kind(),
            ErrorKind::InvalidInput
        );
    }
}

#[test]
fn the_windows_state_and_the_theme_are_remembered() {
    let state = |app: &App| (app.maximized(), app.borderless(), app.always_on_top(), app.theme());
    let mut screen = screen(|it| it.maximized(true).always_on_top(true));
    assert_eq!(state(screen.app()), (true, false, true, None));
    screen.input().set_maximized(false).set_theme(Theme::Dark);
    screen.step(|_, app| app.set_borderless(true).and(app.set_always_on_top(false))).unwrap();
    assert_eq!(state(screen.app()), (false, true, false, Some(Theme::Dark)));
}

#[test]
fn a_minimised_window_draws_only_to_close() {
    let mut screen = screen(|it| it);
    let draws = |screen: &mut Headless| {
        let mut has_drawn = false;
        screen.step(|_, app| (has_drawn, ()) = (true, app.keep_open())).unwrap();
        has_drawn
    };
    screen.input().press(Key::A).set_minimized(true);
    assert!(!draws(&mut screen) && !screen.app().input().held(Key::A));
    screen.input().request_close();
    assert!(draws(&mut screen) && !draws(&mut screen));
    screen.input().set_minimized(false);
    assert!(draws(&mut screen) && screen.app().has_focus());
}

#[test]
fn a_transparent_window_starts_each_frame_clear() {
    for on_demand in [false, true] {
        let mut screen = screen(|it| it.transparent(true).on_demand(on_demand));
        for x in [0, 4] {
            let square = Rect::new(x as f32, 0.0, 4.0, 8.0);
            let image = screen
                .render(|it| it.draw_rect(square, Color::hex(0xff0000).with_alpha(0.6)))
                .unwrap();
            assert_eq!([image.pixel(x, 0), image.pixel(4 - x, 0)], [[255, 0, 0, 153], [0; 4]]);
        }
    }
}
