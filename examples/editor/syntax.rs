//! Colours for a line of Rust, and squiggles under what looks like a slip.

use quadrille::prelude::*;

const KEYWORDS: [&str; 13] = [
    "else", "fn", "for", "if", "impl", "in", "let", "match", "mut", "pub", "return", "self", "use",
];
const SLIPS: [&str; 3] = ["lenght", "recieve", "unwrap"];

pub fn spans(line: &str) -> Vec<Span<'_>> {
    let (mut rest, mut spans) = (line, Vec::new());
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    while let Some(first) = rest.chars().next() {
        let end = match first {
            _ if rest.starts_with("//") => None,
            '"' => rest[1..].find('"').map(|at| at + 2),
            _ if is_in_word(first) => rest.find(|c| !is_in_word(c)),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(end.unwrap_or(rest.len()));
        let colored = |index| Span::new(token).color(Color::ansi(index));
        spans.push(match first {
            _ if token.starts_with("//") => colored(8).italic(true),
            _ if KEYWORDS.contains(&token) => colored(13).bold(true),
            _ if SLIPS.contains(&token) => {
                colored(7).underline_style(Underline::Wavy).underline_color(Color::ansi(9))
            }
            '"' => colored(2),
            '0'..='9' => colored(3),
            'A'..='Z' => colored(14),
            _ if is_in_word(first) && rest.starts_with(['(', '!']) => colored(12),
            _ => colored(7),
        });
    }
    spans
}

pub fn sample(lines: usize) -> String {
    const FUNCTION: &str = r#"// Wave #: counts what got through. Größe, 大小, حجم 🚀
pub fn wave_#(ships: &[Ship], limit: f32) -> Option<usize> {
    let mut count = #;
    for ship in ships.iter().filter(|it| it.lenght >= limit) {
        count += ship.cargo.get("fuel").unwrap().len();
    }
    if count != 0 { Some(count) } else { None }
}

"#;
    (1..=lines / FUNCTION.lines().count())
        .map(|it| FUNCTION.replace('#', &it.to_string()))
        .collect()
}
