//! Puts a compiler's log about a material in the terms of its author.

use super::{glsl, msl, translate};
use crate::assets::material::{Code, PREFIX};

/// A driver's `log`, with the author's own names and line numbers.
pub(crate) fn explain_glsl(code: &Code, log: &str) -> String {
    let before = glsl::lines_before_source(code);
    renumber(log, before, code.text.lines().count()).replace(PREFIX, "").replace("quadrille_", "")
}

/// Metal's `log`, with the author's own names and line numbers.
pub(crate) fn explain_msl(code: &Code, log: &str) -> String {
    // The rest are notes, warnings and quotations of the translated text.
    let mut errors = Vec::new();
    for line in log.lines().filter(|line| line.contains("error: ")) {
        // Both stages hold the source, so each error may come twice.
        let line = renumber(line, msl::LINES_BEFORE_SOURCE, code.text.lines().count());
        if !errors.contains(&line) {
            errors.push(line);
        }
    }
    let text = if errors.is_empty() { log.trim().to_owned() } else { errors.join("\n") };
    let prefixes = translate::PREFIXES.into_iter().chain([PREFIX, "quadrille_"]);
    prefixes.fold(text, |text, prefix| text.replace(prefix, ""))
}

/// Maps the line numbers in `log` to a source of `count` lines, which has `before` lines ahead of it.
fn renumber(log: &str, before: usize, count: usize) -> String {
    let lines = log.lines().map(str::trim).filter(|line| !line.is_empty());
    let lines = lines.map(|line| match locate(line) {
        // What the compiler finds after the source is due to the way that the source ends.
        Some((number, message)) if number > before => {
            format!("line {}: {message}", (number - before).min(count))
        }
        Some((_, message)) => message.to_owned(),
        None => line.to_owned(),
    });
    let mut lines: Vec<_> = lines.collect();
    lines.dedup();
    lines.join("\n")
}

/// The line number and the message, in the forms that the test below lists.
fn locate(line: &str) -> Option<(usize, &str)> {
    if let Some((_, rest)) = line.split_once("program_source:") {
        let (number, rest) = rest.split_once(':')?;
        return Some((number.parse().ok()?, rest.split_once(':')?.1.trim_start()));
    }
    let line =
        ["ERROR: ", "WARNING: "].iter().find_map(|word| line.strip_prefix(word)).unwrap_or(line);
    let rest = line.strip_prefix('0')?.strip_prefix([':', '('])?;
    let (number, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit())?);
    Some((number.parse().ok()?, rest.split_once(':')?.1.trim_start()))
}

#[cfg(test)]
mod tests {
    use super::renumber;

    #[test]
    fn each_vendors_log_gets_the_authors_line_numbers() {
        for (log, wanted) in [
            ("0:103(12): error: `x' undeclared\n", "line 3: error: `x' undeclared"),
            ("0(104) : error C1503: undefined variable", "line 4: error C1503: undefined variable"),
            ("ERROR: 0:101: 'x' : undeclared identifier", "line 1: 'x' : undeclared identifier"),
            ("program_source:102:7: error: no member", "line 2: error: no member"),
            ("0:250(1): error: syntax error", "line 9: error: syntax error"),
            ("error: too many samplers", "error: too many samplers"),
        ] {
            assert_eq!(renumber(log, 100, 9), wanted);
        }
    }
}
