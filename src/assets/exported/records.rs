//! XML, and the lines of a BMFont file, which both come down to tags with keys and values.

use std::borrow::Cow;
use std::fmt::{self, Display};

use roxmltree::{Document, ParsingOptions};

use crate::assets::encoding::line_after;
use crate::assets::exported::{MAX_DEPTH, fault};
use crate::error::{Error, ErrorKind, Result};

const MAX_XML_NODES: u32 = 1 << 20;

/// A line of the text form, or an element of the XML.
pub(crate) struct Record<'a> {
    pub tag: &'a str,
    pairs: Vec<(&'a str, Cow<'a, str>)>,
    /// The line number. None if the file has no lines.
    line: Option<usize>,
}

impl Display for Record<'_> {
    /// Writes the record's location in its file.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "line {line} ({})", self.tag),
            None => f.write_str(self.tag),
        }
    }
}

/// Finds the line numbers of byte offsets, which must be asked for in increasing order.
struct LineCounter<'a> {
    text: &'a [u8],
    /// The offset that was last asked for, and the counts of line feeds and carriage returns before it.
    counted: (usize, [usize; 2]),
}

impl LineCounter<'_> {
    fn at(&mut self, place: usize) -> Option<usize> {
        let (last, ends) = &mut self.counted;
        for byte in &self.text[std::mem::replace(last, place)..place] {
            *ends = [ends[0] + usize::from(*byte == b'\n'), ends[1] + usize::from(*byte == b'\r')];
        }
        Some(1 + ends[0].max(ends[1]))
    }
}

impl<'a> Record<'a> {
    pub fn new(tag: &'a str, pairs: Vec<(&'a str, Cow<'a, str>)>) -> Self {
        Self { tag, pairs, line: None }
    }
    pub fn find(&self, key: &str) -> Option<&str> {
        self.pairs.iter().find(|pair| pair.0.eq_ignore_ascii_case(key)).map(|pair| &*pair.1)
    }

    pub fn text(&self, key: &str) -> Result<&str> {
        self.find(key).ok_or_else(|| self.corrupt(format!("`{key}` is missing")))
    }

    /// The number called `key`, rounded because some tools write fractions.
    pub fn number(&self, key: &str) -> Result<i32> {
        let text = self.text(key)?;
        let number = text.trim().parse::<f64>().ok().filter(|number| number.abs() < 1e9);
        let cause = || self.corrupt(format!("`{key}` must be a number, not {text:?}"));
        number.map(|number| number.round() as i32).ok_or_else(cause)
    }

    pub fn number_or_zero(&self, key: &str) -> Result<i32> {
        self.find(key).map_or(Ok(0), |_| self.number(key))
    }

    /// A number of texels, from `least` up to the side of the largest image.
    pub fn length(&self, key: &str, least: i32) -> Result<i32> {
        let (length, most) = (self.number(key)?, crate::assets::Image::MAX_SIDE as i32);
        let cause = || self.corrupt(format!("`{key}` is {length}, not from {least} to {most}"));
        (least..=most).contains(&length).then_some(length).ok_or_else(cause)
    }

    pub fn corrupt(&self, cause: impl Display) -> Error {
        self.fault(ErrorKind::Corrupt, cause)
    }

    pub fn fault(&self, kind: ErrorKind, cause: impl Display) -> Error {
        fault(kind, self, cause)
    }
}

/// Gives `read` the records of `text`, in either syntax, that have one of these `tags`.
pub(crate) fn parse<T>(
    text: &str,
    tags: &[&str],
    read: impl FnOnce(&[Record]) -> Result<T>,
) -> Result<T> {
    let is_wanted = |it: &Record| tags.contains(&it.tag);
    let mut counter = LineCounter { text: text.as_bytes(), counted: (0, [0; 2]) };
    let xml = text.trim_start();
    if !xml.starts_with('<') {
        let mut start = 0;
        let lines = text.split_inclusive(['\n', '\r']).map(|line| {
            start += line.len();
            line_record(line.trim(), counter.at(start - line.len()))
        });
        return read(&lines.filter(is_wanted).collect::<Vec<_>>());
    }

    // An XML declaration must come first. Without one, leading blank lines stay, to keep line numbers.
    let xml = if xml.starts_with("<?xml") { xml } else { text };
    let options = ParsingOptions { nodes_limit: MAX_XML_NODES, ..ParsingOptions::default() };
    let document = Document::parse_with_options(xml, options).map_err(|error| match error {
        roxmltree::Error::NodesLimitReached => {
            let cause = format!("the XML is past the limit of {MAX_XML_NODES} nodes");
            Error::new(ErrorKind::TooLarge, cause)
        }
        roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
            let place = format!("line {}", line_after(text.as_bytes()));
            fault(ErrorKind::Corrupt, place, "the XML is cut short")
        }
        _ => Error::new(ErrorKind::Corrupt, format!("the XML is broken: {error}")),
    })?;
    let mut records = Vec::new();
    for node in document.descendants().filter(|node| node.is_element()) {
        let record = Record {
            tag: node.tag_name().name(),
            pairs: node.attributes().map(|pair| (pair.name(), pair.value().into())).collect(),
            line: counter.at(text.len() - xml.len() + node.range().start),
        };
        if node.ancestors().nth(MAX_DEPTH + 1).is_some() {
            let cause = format!("the nesting is past the limit of {MAX_DEPTH} levels");
            return Err(record.fault(ErrorKind::TooLarge, cause));
        }
        records.extend(Some(record).filter(is_wanted));
    }
    read(&records)
}

fn line_record(text: &str, line: Option<usize>) -> Record<'_> {
    let ((tag, mut rest), mut pairs) = (word(text), Vec::new());
    while let Some((key, after)) = rest.split_once('=') {
        let after = after.trim_start();
        let value;
        (value, rest) = after.strip_prefix('"').map_or_else(|| bare(after), quoted);
        pairs.push((key.split_whitespace().next_back().unwrap_or_default(), value.into()));
    }
    Record { tag, pairs, line }
}

fn word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).unwrap_or((text, ""))
}

/// A value without quotes, and what follows it. Hiero leaves no space after a long number.
fn bare(text: &str) -> (&str, &str) {
    let digits =
        text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '-').len();
    let is_run_on =
        text[digits..].trim_start_matches(|c: char| c.is_ascii_alphabetic()).starts_with('=');
    if digits > 0 && is_run_on { text.split_at(digits) } else { word(text) }
}

/// The value and what follows its closing quote. Nothing is escaped: tools write `letter="""`.
fn quoted(text: &str) -> (&str, &str) {
    let ends_word = |at: &usize| text[at + 1..].chars().next().is_none_or(char::is_whitespace);
    let end = text.match_indices('"').map(|(at, _)| at).find(ends_word);
    end.map_or((text, ""), |at| (&text[..at], &text[at + 1..]))
}
