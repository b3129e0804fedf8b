//! The viewer's state, and what the keyboard and the mouse do to it.

use std::ops::Range;
use std::sync::Arc;

use quadrille::prelude::*;

use super::areas::Areas;
use super::follow::Change;
use super::index::Index;
use super::page::Page;
use super::search::{Direction, Search};
use super::source::Source;
use super::text::Text;
use super::{draw, theme};

const USUAL_SIZE: f32 = 14.0;
const LONGEST_QUERY: usize = 200;
const LARGEST_COPY: u64 = 8 << 20;
/// The seconds between frames while a search or the count of lines goes on.
const PROGRESS_PERIOD: f32 = 0.03;

#[derive(Clone, Copy, PartialEq)]
pub enum Drag {
    Selection,
    /// Of the scrollbar's thumb, which is held so far below its top.
    Thumb(f32),
}

pub struct Viewer {
    pub name: String,
    pub source: Arc<Source>,
    pub index: Index,
    pub page: Page,
    pub areas: Areas,
    pub font: Font,
    size: f32,
    pub wraps: bool,
    /// The size of the text, the wrapping and the room that `page` is laid out for.
    laid_out: (f32, bool, Vec2),
    /// The distance that smooth scrolling has yet to go.
    glide: Vec2,
    is_moving: bool,
    pub drag: Option<Drag>,
    last_click: (f64, Vec2),
    /// Where the selection began, and where it ends.
    ends: [u64; 2],
    pub query: String,
    pub is_typing: bool,
    pub search: Option<Search>,
    pub found: Option<Range<u64>>,
    /// Shown until the next key or click.
    pub notice: &'static str,
}

impl Viewer {
    pub fn new(name: String, source: Source, font: Font) -> Self {
        let source = Arc::new(source);
        Self {
            index: Index::start(Arc::clone(&source)),
            page: Page::new(Arc::clone(&source), TextStyle::new(USUAL_SIZE).font(&font)),
            areas: Areas::default(),
            size: USUAL_SIZE,
            wraps: true,
            laid_out: Default::default(),
            glide: Vec2::ZERO,
            is_moving: false,
            drag: None,
            last_click: (f64::MIN, Vec2::ZERO),
            ends: [0; 2],
            query: String::new(),
            is_typing: false,
            search: None,
            found: None,
            notice: "",
            name,
            source,
            font,
        }
    }

    pub fn follow(&mut self, change: Change) {
        let has_grown = matches!(change, Change::Grown(_));
        let (Change::Grown(source) | Change::Replaced(source)) = change;
        self.source = Arc::new(source);
        self.page.follow(Arc::clone(&self.source), has_grown);
        if has_grown {
            self.index = self.index.grown(Arc::clone(&self.source));
        } else {
            self.index = Index::start(Arc::clone(&self.source));
            (self.ends, self.drag, self.search, self.found) = ([0; 2], None, None, None);
            self.notice = "The file has started again";
        }
    }

    pub fn frame(&mut self, canvas: &mut Canvas, app: &App) {
        // Asked first, so that a count which ends during this frame is still shown by the next.
        let is_counting = !self.index.lines().1;
        app.input().typed().for_each(|typed| self.type_in(typed, app));
        self.lay_out(canvas.size());
        self.point(app);
        if let Some(search) = self.search.take_if(|search| search.is_finished()) {
            self.found = search.finish();
            match &self.found {
                Some(found) => self.page.reveal(found),
                None => self.notice = "No match",
            }
            self.glide = Vec2::ZERO;
        }

        // Steps of whole device pixels keep the text sharp as it moves.
        let most = 4.0 * canvas.size();
        self.glide = self.glide.clamp(-most, most);
        let (left, eased) = (self.glide * canvas.scale(), 1.0 - (-18.0 * self.dt(app)).exp());
        let step = (left.abs().round() * eased).ceil().copysign(left) / canvas.scale();
        self.glide -= step;
        self.page.scroll(step);
        self.is_moving = step != Vec2::ZERO;
        if self.is_moving {
            app.request_frame();
        }
        if is_counting || self.search.is_some() {
            app.request_frame_in(PROGRESS_PERIOD);
        }

        let numbers = self.style().color(theme::FAINT).anchor(vec2(1.0, 0.0));
        for row in self.page.rows_mut() {
            row.mark(&self.query);
            if row.starts_line && row.number.is_none() && !row.range.is_empty() {
                let number = self.index.line_at(row.range.start);
                row.number = number.map(|number| TextLayout::new(&number.to_string(), &numbers));
            }
        }
        draw::viewer(canvas, self, app);
    }

    pub fn selection(&self) -> Range<u64> {
        self.ends[0].min(self.ends[1])..self.ends[0].max(self.ends[1])
    }

    pub fn line_height(&self) -> f32 {
        (self.size * 1.5).round()
    }

    /// The seconds to move by. The time spent at rest does not count.
    fn dt(&self, app: &App) -> f32 {
        if self.is_moving { app.dt() } else { 1.0 / 60.0 }
    }

    fn style(&self) -> TextStyle {
        let line_height = self.line_height() / self.size;
        TextStyle::new(self.size).font(&self.font).line_height(line_height).tab_size(8)
    }

    fn lay_out(&mut self, window: Vec2) {
        let digits = self.index.lines().0.max(9999).ilog10() + 1;
        self.areas = Areas::new(window, digits as f32 * self.size * 0.62);
        let (room, style) = (self.areas.text.size(), self.style());
        if self.laid_out != (self.size, self.wraps, room) {
            self.laid_out = (self.size, self.wraps, room);
            self.page.restyle(if self.wraps { style.wrap(room.x) } else { style }, room);
        }
    }

    pub fn type_in(&mut self, typed: Typed, app: &App) {
        let old_query = self.query.clone();
        match typed {
            Typed::Key(key, held) if held.contains(Modifiers::SHORTCUT) => self.shortcut(key, app),
            Typed::Key(key, held) => self.key(key, held),
            Typed::Char(c) if self.is_typing => self.query.push(c),
            Typed::Char('/') => (self.is_typing, self.query) = (true, String::new()),
            Typed::Char('n') => self.next(Direction::Forward),
            Typed::Char('N') => self.next(Direction::Backward),
            Typed::Char('w' | 'W') => self.wraps = !self.wraps,
            Typed::Char('+' | '=') => self.zoom(1.0),
            Typed::Char('-') => self.zoom(-1.0),
            Typed::Char('q') => app.quit(),
            _ => {}
        }
        if self.query != old_query {
            self.query = self.query.chars().take(LONGEST_QUERY).collect();
            let from = self.place_of_match().unwrap_or(self.top());
            self.found = None;
            self.find(from, Direction::Forward);
        }
    }

    fn key(&mut self, key: Key, held: Modifiers) {
        let line = self.line_height();
        let screen = ((self.areas.text.h / line).floor() - 1.0).max(1.0) * line;
        match key {
            Key::Up => self.glide.y -= line,
            Key::Down => self.glide.y += line,
            Key::Left => self.glide.x -= 4.0 * line,
            Key::Right => self.glide.x += 4.0 * line,
            Key::PageUp => self.glide.y -= screen,
            Key::PageDown => self.glide.y += screen,
            Key::Home => self.seek(0.0),
            Key::End => self.seek(1.0),
            Key::Backspace if self.is_typing => _ = self.query.pop(),
            Key::Enter | Key::NumpadEnter | Key::F3 => {
                // Typing has found the first match already.
                if held.contains(Modifiers::SHIFT) {
                    self.next(Direction::Backward);
                } else if !self.is_typing || key == Key::F3 {
                    self.next(Direction::Forward);
                }
                self.is_typing = false;
            }
            Key::Escape => {
                (self.is_typing, self.ends, self.notice) = (false, [0; 2], "");
                self.query.clear();
            }
            _ => {}
        }
    }

    fn shortcut(&mut self, key: Key, app: &App) {
        match key {
            Key::A => self.ends = [0, self.source.end()],
            Key::C => self.copy(app),
            Key::F => self.is_typing = true,
            Key::V if self.is_typing => {
                self.query += app.clipboard().unwrap_or_default().lines().next().unwrap_or("");
            }
            Key::Equal | Key::NumpadAdd => self.zoom(1.0),
            Key::Minus | Key::NumpadSubtract => self.zoom(-1.0),
            Key::Digit0 => self.size = USUAL_SIZE,
            _ => self.key(key, Modifiers::NONE),
        }
    }

    fn point(&mut self, app: &App) {
        let (input, area) = (app.input(), self.areas.text);
        let (mouse, held) = (input.mouse(), input.modifiers());
        let wheel = input.wheel() * vec2(3.0, -3.0) * self.line_height();
        match held {
            Modifiers::SHORTCUT => self.zoom(input.wheel().y),
            Modifiers::SHIFT => self.glide.x += wheel.x + wheel.y,
            _ => self.glide += wheel,
        }

        let thumb = self.areas.thumb(self.page.shown(), self.source.end());
        let (row, at) = self.page.hit(mouse - area.top_left());
        if input.pressed(Button::Left) && (area.y..area.bottom()).contains(&mouse.y) {
            let (time, place) = std::mem::replace(&mut self.last_click, (app.time(), mouse));
            self.notice = "";
            if mouse.x >= self.areas.track.x {
                let grip = if thumb.contains(mouse) { mouse.y - thumb.y } else { thumb.h / 2.0 };
                self.drag = Some(Drag::Thumb(grip));
            } else if app.time() - time < 0.4 && place.distance(mouse) < 4.0 {
                let word = row.word(at);
                self.ends = [word.start, word.end];
            } else {
                self.ends[0] = if held == Modifiers::SHIFT { self.ends[0] } else { at };
                self.drag = Some(Drag::Selection);
            }
        }
        match self.drag {
            Some(Drag::Selection) => {
                self.ends[1] = at;
                let beyond = mouse - mouse.clamp(vec2(0.0, area.y), area.bottom_right());
                self.glide += beyond * 15.0 * self.dt(app);
            }
            // A thumb that is only held must not move the page: in a large file it stands for many.
            Some(Drag::Thumb(grip)) if mouse != self.last_click.1 || !thumb.contains(mouse) => {
                let track = self.areas.track;
                self.seek((mouse.y - grip - track.y) / (track.h - thumb.h).max(1.0));
                self.last_click.1 = mouse;
            }
            _ => {}
        }
        self.drag = self.drag.filter(|_| input.held(Button::Left));
    }

    fn seek(&mut self, share: f32) {
        self.glide = Vec2::ZERO;
        self.page.seek(share.clamp(0.0, 1.0));
    }

    fn zoom(&mut self, steps: f32) {
        self.size = (self.size * 1.1_f32.powf(steps)).clamp(8.0, 72.0);
    }

    fn copy(&mut self, app: &App) {
        self.notice = match self.selection() {
            range if range.is_empty() => "Nothing is selected",
            range if range.end - range.start > LARGEST_COPY => {
                "Too much to copy: select under 8 MB"
            }
            range => {
                app.set_clipboard(&Text::read(&self.source, range).string);
                "Copied"
            }
        };
    }

    fn top(&self) -> u64 {
        self.page.hit(Vec2::Y).1
    }

    /// Where the current match starts, unless it has been scrolled out of view.
    fn place_of_match(&self) -> Option<u64> {
        let at = self.found.as_ref()?.start;
        self.page.rows().any(|(_, row)| row.range.contains(&at)).then_some(at)
    }

    fn next(&mut self, direction: Direction) {
        let step = u64::from(direction == Direction::Forward);
        self.find(self.place_of_match().map_or(self.top(), |at| at + step), direction);
    }

    fn find(&mut self, from: u64, direction: Direction) {
        let (source, query) = (Arc::clone(&self.source), self.query.clone());
        self.search = (!query.is_empty()).then(|| Search::start(source, query, from, direction));
        self.notice = "";
    }
}
