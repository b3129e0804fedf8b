//! ANSI escapes. Those that set colours and underlines are obeyed, and the rest dropped.

use quadrille::Color;

use super::theme;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Ink {
    Palette(u8),
    Rgb(u8, u8, u8),
}

impl Ink {
    /// Reads what follows the code 38 or 48.
    fn extended(mut numbers: impl Iterator<Item = u32>) -> Option<Self> {
        let mut next = || u8::try_from(numbers.next()?).ok();
        match next()? {
            5 => Some(Self::Palette(next()?)),
            2 => Some(Self::Rgb(next()?, next()?, next()?)),
            _ => None,
        }
    }

    fn color(self) -> Color {
        let level = |step: u8| if step == 0 { 0 } else { 55 + 40 * step };
        let [r, g, b] = match self {
            Self::Palette(n @ ..16) => return Color::hex(theme::PALETTE[usize::from(n)]),
            Self::Palette(n @ ..232) => [36, 6, 1].map(|place| level((n - 16) / place % 6)),
            Self::Palette(n) => [8 + 10 * (n - 232); 3],
            Self::Rgb(r, g, b) => [r, g, b],
        };
        Color::rgba8(r, g, b, 255)
    }
}

/// How characters look.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pen {
    front: Option<Ink>,
    back: Option<Ink>,
    bold: bool,
    dim: bool,
    inverse: bool,
    pub underline: bool,
}

impl Pen {
    /// The colour of the characters, and that of their background if they have one.
    pub fn colors(self) -> (Color, Option<Color>) {
        let front = match self.front {
            Some(Ink::Palette(n @ ..8)) if self.bold => Ink::Palette(n + 8).color(),
            // Black was meant for a light terminal, and would vanish here.
            Some(Ink::Palette(0)) if self.back.is_none() => theme::MUTED,
            Some(ink) => ink.color(),
            None if self.bold => theme::BRIGHT,
            None => theme::TEXT,
        };
        let front = if self.dim { front.lerp(theme::PAGE, 0.45) } else { front };
        let back = self.back.map(Ink::color);
        if self.inverse { (back.unwrap_or(theme::PAGE), Some(front)) } else { (front, back) }
    }

    /// Obeys the parameters of `ESC [ … m`, such as `1;38;5;208`.
    fn apply(&mut self, parameters: &str) {
        let number = |s: &str| if s.is_empty() { 0 } else { s.parse().unwrap_or(u32::MAX) };
        let mut parameters = parameters.split(';');
        while let Some(parameter) = parameters.next() {
            let (code, details) = parameter.split_once(':').unwrap_or((parameter, ""));
            let mut extended = || match details.split(':').count() {
                1 => Ink::extended(parameters.by_ref().map(number)),
                // The long form has a colour space before red, green and blue.
                5.. => Ink::extended([2].into_iter().chain(details.split(':').skip(2).map(number))),
                _ => Ink::extended(details.split(':').map(number)),
            };
            match number(code) {
                0 => *self = Self::default(),
                1 => self.bold = true,
                2 => self.dim = true,
                22 => (self.bold, self.dim) = (false, false),
                n @ (4 | 24) => self.underline = n == 4 && details != "0",
                n @ (7 | 27) => self.inverse = n == 7,
                n @ 30..=37 => self.front = Some(Ink::Palette(n as u8 - 30)),
                n @ 40..=47 => self.back = Some(Ink::Palette(n as u8 - 40)),
                n @ 90..=97 => self.front = Some(Ink::Palette(n as u8 - 90 + 8)),
                n @ 100..=107 => self.back = Some(Ink::Palette(n as u8 - 100 + 8)),
                38 => self.front = extended().or(self.front),
                48 => self.back = extended().or(self.back),
                58 => _ = extended(),
                39 => self.front = None,
                49 => self.back = None,
                _ => {}
            }
        }
    }
}

#[derive(Clone, Copy, Default)]
enum State {
    #[default]
    Text,
    Escape,
    /// After `ESC [`.
    Parameters,
    /// In a window title, the address of a link, or the like.
    Payload,
}

#[derive(Default)]
pub struct Parser {
    pub pen: Pen,
    state: State,
    parameters: String,
}

impl Parser {
    /// Takes the next character, and tells whether it is text rather than part of an escape.
    pub fn is_text(&mut self, c: char) -> bool {
        use State::*;
        self.state = match (self.state, c) {
            (_, '\x1b') => Escape,
            // An escape that is cut short must not swallow the lines after it.
            (Text, _) | (_, '\n' | '\r') => {
                self.state = Text;
                return true;
            }
            (Escape, '[') => {
                self.parameters.clear();
                Parameters
            }
            (Escape, ']' | 'P' | 'X' | '^' | '_') => Payload,
            (Escape, ' '..='/') => Escape,
            (Parameters, ' '..='?') => {
                self.parameters.push(c);
                Parameters
            }
            (Parameters, 'm') if !self.parameters.starts_with(['<', '=', '>', '?']) => {
                self.pen.apply(&self.parameters);
                Text
            }
            (Payload, c) if c != '\x07' => Payload,
            _ => Text,
        };
        false
    }
}
