//! Cuts a material's source into tokens, keeping the author's line numbers.

use std::fmt;

use crate::error::{Error, ErrorKind, Result};

/// A word, a number or one punctuation character.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Token<'a> {
    pub text: &'a str,
    /// The white space before the token.
    pub gap: &'a str,
    pub line: usize,
    /// Whether the token is part of a preprocessor directive.
    pub is_directive: bool,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
    }

    pub fn error(&self, message: impl fmt::Display) -> Error {
        error_on(self.line, message)
    }
}

fn error_on(line: usize, message: impl fmt::Display) -> Error {
    Error::new(ErrorKind::Shader, format!("line {line}: {message}"))
}

/// `source` as every driver accepts it: ASCII, with no comment and no continued line. The line
/// ends that this takes out of a directive are put after it, so later lines keep their numbers.
pub(super) fn clean(source: &str) -> Result<String> {
    let source = source.replace("\r\n", "\n").replace('\r', "\n");
    let (mut rest, mut out) = (source.as_str(), String::with_capacity(source.len()));
    let (mut line, mut owed, mut is_directive) = (1, 0, false);
    while let Some(c) = rest.chars().next() {
        let length = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(comment) = rest.strip_prefix("/*") {
            out.push(' ');
            4 + comment.find("*/").ok_or_else(|| error_on(line, "this comment never ends"))?
        } else if rest.starts_with("\\\n") {
            2
        } else {
            match c {
                '\n' => is_directive = false,
                '\u{feff}' | '\u{1a}' => {}
                _ if c.is_whitespace() => out.push(' '),
                _ if c.is_ascii_graphic() && !"\\\"'`$@".contains(c) => out.push(c),
                _ => return Err(error_on(line, format_args!("a shader cannot hold {c:?}"))),
            }
            is_directive |= c == '#';
            c.len_utf8()
        };
        let ends = rest[..length].matches('\n').count();
        (line, owed, rest) = (line + ends, owed + ends, &rest[length..]);
        if !is_directive {
            out.extend(std::iter::repeat_n('\n', std::mem::take(&mut owed)));
        }
    }
    Ok(out)
}

/// The tokens of a text from [`clean`].
pub(crate) fn split(mut rest: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut line, mut is_directive) = (Vec::new(), 1, false);
    while let Some(start) = rest.find(|c: char| !c.is_whitespace()) {
        let (gap, after) = rest.split_at(start);
        let is_number = after.starts_with(|c: char| c.is_ascii_digit());
        let ends = |c: char| !(c.is_ascii_alphanumeric() || c == '_' || is_number && c == '.');
        let text;
        (text, rest) = after.split_at(after.find(ends).unwrap_or(after.len()).max(1));
        line += gap.matches('\n').count();
        is_directive = is_directive && !gap.contains('\n') || text == "#";
        tokens.push(Token { text, gap, line, is_directive });
    }
    tokens
}
