//! A sequence of tokens, each with the text that will stand in its place.

use std::ops::Range;

use crate::assets::material::tokens::Token;

const KEYWORDS: [&str; 13] = [
    "return", "else", "case", "do", "struct", "const", "in", "out", "inout", "if", "for", "while",
    "discard",
];

pub(super) struct Lexeme {
    /// The token's index in the source.
    order: usize,
    gap: String,
    word: String,
    pub text: String,
    /// The index of the matching bracket, if the token is a bracket.
    partner: Option<usize>,
    /// The index of the innermost opening bracket around the token.
    pub parent: Option<usize>,
}

/// What a run is.
#[derive(PartialEq, Eq)]
pub(super) enum RunKind {
    /// All that is outside directives.
    Code,
    /// The body of the macro with this name.
    Macro(String),
    /// The rest of a directive, or the gaps that precision qualifiers leave.
    Verbatim,
}

pub(super) struct TokenRun {
    pub kind: RunKind,
    pub pieces: Vec<Lexeme>,
}

impl TokenRun {
    /// Sorts a source's tokens into runs. The code is the last.
    pub fn all(tokens: &[Token]) -> Vec<Self> {
        let new = |kind| Self { kind, pieces: Vec::new() };
        let (mut runs, mut code) = (Vec::new(), new(RunKind::Code));
        let text = |index: usize| tokens.get(index).map_or("", |token| token.text);
        let (mut start, mut dropped) = (0, new(RunKind::Verbatim));
        for (order, token) in tokens.iter().enumerate() {
            if token.text == "#" && (order == 0 || token.gap.contains('\n')) {
                start = order;
                runs.push(new(RunKind::Verbatim));
            } else if token.is_directive && order == start + 3 && text(start + 1) == "define" {
                runs.push(new(RunKind::Macro(text(start + 2).into())));
            }
            if matches!(token.text, "lowp" | "mediump" | "highp") {
                dropped.push(order, &Token { text: "", ..*token });
            } else {
                let directive = runs.last_mut().filter(|_| token.is_directive);
                directive.unwrap_or(&mut code).push(order, token);
            }
        }
        runs.extend([dropped, code]);
        runs.iter_mut().for_each(Self::match_brackets);
        runs
    }

    fn push(&mut self, order: usize, token: &Token) {
        let (gap, word) = (token.gap.to_owned(), token.text.to_owned());
        let continues = |last: &&mut Lexeme| match token.text {
            "=" => last.word.len() == 1 && "=!<>+-*/%&|^".contains(&last.word),
            "^" | "|" | "+" | "-" => last.word == token.text,
            _ => false,
        };
        if let Some(last) = self.pieces.last_mut().filter(|_| gap.is_empty()).filter(continues) {
            last.word += &word;
            last.text += &word;
        } else {
            let text = word.clone();
            self.pieces.push(Lexeme { order, gap, word, text, partner: None, parent: None });
        }
    }

    fn match_brackets(&mut self) {
        let mut open = Vec::new();
        for index in 0..self.len() {
            if matches!(self.word(index), ")" | "]" | "}")
                && let Some(opener) = open.pop()
            {
                self.pieces[index].partner = Some(opener);
                self.pieces[opener].partner = Some(index);
            }
            self.pieces[index].parent = open.last().copied();
            if matches!(self.word(index), "(" | "[" | "{") {
                open.push(index);
            }
        }
    }

    pub fn join(runs: Vec<Self>) -> String {
        let mut pieces: Vec<_> = runs.into_iter().flat_map(|run| run.pieces).collect();
        pieces.sort_by_key(|piece| piece.order);
        pieces.iter().flat_map(|piece| [&*piece.gap, &piece.text]).collect()
    }

    pub fn len(&self) -> usize {
        self.pieces.len()
    }

    /// The original text of the token at `index`. It is empty past either end.
    pub fn word(&self, index: usize) -> &str {
        self.pieces.get(index).map_or("", |piece| &piece.word)
    }

    pub fn word_before(&self, index: usize) -> &str {
        self.word(index.wrapping_sub(1))
    }

    /// Whether the token at `index` names a type, a variable or a function.
    pub fn is_name(&self, index: usize) -> bool {
        let word = self.word(index);
        word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_') && !KEYWORDS.contains(&word)
    }

    /// The index of the matching bracket, if `bracket` is at `index` and has one.
    pub fn partner(&self, index: usize, bracket: &str) -> Option<usize> {
        self.pieces.get(index).filter(|piece| piece.word == bracket)?.partner
    }

    /// The first of `stops` from `start` on that is in no further bracket, or else the end of the
    /// statement or of the brackets around it.
    pub fn end(&self, start: usize, stops: &[&str]) -> usize {
        let (mut at, mut questions) = (start, 0);
        loop {
            match self.word(at) {
                "" | ";" | ")" | "]" | "}" => return at.min(self.len()),
                ":" if questions > 0 => questions -= 1,
                word if stops.contains(&word) => return at,
                "?" => questions += 1,
                _ => at = self.pieces[at].partner.unwrap_or(at),
            }
            at += 1;
        }
    }

    /// The arguments in the parentheses that open at `opener`.
    pub fn arguments(&self, opener: usize) -> Vec<Range<usize>> {
        let argument = |start| start..self.end(start, &[","]);
        let next =
            |last: &Range<usize>| (self.word(last.end) == ",").then(|| argument(last.end + 1));
        std::iter::successors(Some(argument(opener + 1)), next).collect()
    }

    /// The new text of `range`, on one line.
    pub fn copy(&self, range: Range<usize>) -> String {
        let pieces = self.pieces[range].iter().flat_map(|piece| [&*piece.gap, &piece.text]);
        pieces.collect::<String>().replace('\n', " ").trim().into()
    }

    /// Puts `text` in place of `range`.
    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        let mut text = Some(text);
        for piece in &mut self.pieces[range] {
            piece.text = text.take().unwrap_or_default().into();
        }
    }

    pub fn prepend(&mut self, index: usize, text: &str) {
        self.pieces[index].text.insert_str(0, text);
    }

    pub fn append(&mut self, index: usize, text: &str) {
        self.pieces[index].text += text;
    }
}
