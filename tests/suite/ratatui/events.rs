//! Events, the palette and the cursor.

use quadrille::CursorShape;
use quadrille::terminal_event::*;

use super::*;

#[test]
fn keys_and_the_mouse_arrive_as_crossterm_would_give_them() {
    let (style, mut screen) = (TextStyle::new(16.0), screen(8, 8));
    let (mut backend, corner) = (RatatuiBackend::new(&style), vec2(30.0, 30.0));
    let mut events = |screen: &mut Headless, size: Vec2| {
        let mut events = Vec::new();
        backend.fit(style.cell_size() * (size + 0.5));
        screen.step(|_, app| events = backend.events(app, corner)).unwrap();
        events
    };
    let size = vec2(10.0, 5.0);
    screen.app().set_clipboard("pasted");
    screen.input().set_mac(false).tap(Key::Q).type_text("qÉ\n").tap(Key::F5).tap(Key::Escape);
    screen.input().press(Key::LeftControl).tap(Key::C).press(Key::LeftShift).tap(Key::V);
    screen.input().release(Key::LeftControl).tap(Key::Tab).release(Key::LeftShift);
    let key = |code, held| Event::Key(KeyEvent::new(code, held));
    let wanted = [
        key(KeyCode::Char('q'), KeyModifiers::NONE),
        key(KeyCode::Char('É'), KeyModifiers::SHIFT),
        key(KeyCode::Enter, KeyModifiers::NONE),
        key(KeyCode::F(5), KeyModifiers::NONE),
        key(KeyCode::Esc, KeyModifiers::NONE),
        key(KeyCode::Char('c'), KeyModifiers::CONTROL),
        Event::Paste("pasted".into()),
        key(KeyCode::BackTab, KeyModifiers::SHIFT),
    ];
    assert_eq!(events(&mut screen, size), wanted);

    use MouseEventKind::*;
    let at = |x: f32, y: f32| corner + style.cell_size() * (vec2(x, y) + 0.5);
    let mouse = |kind, column, row| {
        Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })
    };
    screen.input().move_mouse(at(2.0, 1.0)).press(Button::Left).scroll(vec2(0.0, -0.6));
    assert_eq!(
        events(&mut screen, size),
        [mouse(Moved, 2, 1), mouse(Down(MouseButton::Left), 2, 1)]
    );
    screen.input().move_mouse(at(2.2, 1.0)).scroll(vec2(0.0, -0.6));
    assert_eq!(events(&mut screen, size), [mouse(ScrollDown, 2, 1)]);
    screen.input().move_mouse(at(40.0, 3.0)).release(Button::Left);
    assert_eq!(
        events(&mut screen, size),
        [mouse(Drag(MouseButton::Left), 9, 3), mouse(Up(MouseButton::Left), 9, 3)]
    );
    screen.input().tap(Button::Left).set_focus(false);
    assert_eq!(events(&mut screen, size + 1.0), [Event::Resize(11, 6), Event::FocusLost]);
}

#[test]
fn the_palette_and_the_shape_of_the_cursor_can_be_set() {
    let style = TextStyle::new(16.0);
    let mut backend = RatatuiBackend::new(&style).colors(Color::WHITE, Color::BLACK);
    backend.set_palette(&[Color::BLACK, Color::BLUE]);
    let Ok(mut terminal) = Terminal::new(backend);
    let Ok(_) = terminal.draw(|frame| {
        frame.render_widget(
            ratatui_core::text::Line::from_iter([" ".on_red(), " ".on_green(), "H".into()]),
            frame.area(),
        );
        frame.set_cursor_position((2, 0));
    });
    let cell = style.cell_size();
    let mut shown = |shape| {
        terminal.backend_mut().set_cursor_shape(shape);
        render(80, 40, |canvas| terminal.backend().draw_on(canvas, Vec2::ZERO))
    };
    let pixel =
        |image: &Image, x: f32, y: f32| image.pixel((x * cell.x) as u32, (y * cell.y) as u32);
    let [bar, block, line] =
        [CursorShape::Bar, CursorShape::Block, CursorShape::Underline].map(&mut shown);
    assert_eq!([pixel(&bar, 0.5, 0.5), pixel(&bar, 1.5, 0.5)], [BLUE, Color::ansi(2).to_rgba8()]);
    let marks =
        |image| [(2.1, 0.05), (2.7, 0.05), (2.7, 0.95)].map(|(x, y)| pixel(image, x, y) == WHITE);
    assert_eq!(
        [&bar, &block, &line].map(marks),
        [[true, false, false], [true; 3], [false, false, true]]
    );
    let in_cell = |(x, y, _): &(u32, u32, Pixel)| {
        Rect::from_top_left(cell.with_y(0.0) * 2.0, cell).contains(centre(*x, *y))
    };
    assert!(pixels(&block).filter(in_cell).any(|it| it.2[0] < 60), "the letter shows in the block");
}
