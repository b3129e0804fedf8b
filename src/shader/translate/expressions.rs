//! Rewrites the words and expressions that mean something else in C++, or nothing.

use std::ops::Range;

use super::run::{RunKind, TokenRun};
use super::{LOCAL, Names};

/// What binds more loosely than `^^`.
const LOOSER: [&str; 7] = ["^^", "||", "?", ":", ",", "=", "return"];

pub(super) fn rename(run: &mut TokenRun, names: &Names) {
    for index in (0..run.len()).filter(|_| run.kind != RunKind::Verbatim).collect::<Vec<_>>() {
        let (word, is_call) = (run.word(index), run.word(index + 1) == "(");
        let text = match names.swizzle(word).filter(|_| run.word_before(index) == ".") {
            Some(places) => places.into_iter().map(|place| ['x', 'y', 'z', 'w'][place]).collect(),
            None if word == "in" => String::new(),
            None if word == "not" && is_call => "glsl::opposite".into(),
            None if is_call => constructor(word).unwrap_or_else(|| word.into()),
            None if names.is_renamed(word) => format!("{LOCAL}{word}"),
            None => continue,
        };
        run.replace(index..index + 1, &text);
    }
}

/// The function that makes a vector or a matrix of this type.
fn constructor(ty: &str) -> Option<String> {
    match ty.as_bytes() {
        [b'm', b'a', b't', size @ b'2'..=b'4'] => {
            Some(format!("glsl::make_{ty}x{}", *size as char))
        }
        [b'm', b'a', b't', b'2'..=b'4', b'x', b'2'..=b'4']
        | [b'v', b'e', b'c', b'2'..=b'4']
        | [b'i' | b'u' | b'b', b'v', b'e', b'c', b'2'..=b'4'] => Some(format!("glsl::make_{ty}")),
        _ => None,
    }
}

pub(super) fn rewrite(run: &mut TokenRun, names: &Names) {
    if run.kind == RunKind::Verbatim {
        return;
    }
    for index in 0..run.len() {
        match run.word(index) {
            "==" | "!=" => run.prepend(index, "== glsl::Whole() "),
            _ if run.is_name(index) => aggregate(run, index, names),
            _ => {}
        }
    }
    // These copy or enclose what has been rewritten so far.
    for index in 0..run.len() {
        match run.word(index) {
            "*=" => multiply(run, index),
            "^^" => exclusive_or(run, index),
            word if run.word(index + 1) == "(" => {
                let Some(places) = names.outputs.get(word) else { continue };
                let arguments = run.arguments(index + 1).into_iter().enumerate();
                for (_, argument) in arguments.filter(|(place, _)| places.contains(place)) {
                    lend(run, argument, names);
                }
            }
            _ => {}
        }
    }
}

/// Turns the constructor of a struct or an array into a list in braces.
fn aggregate(run: &mut TokenRun, ty: usize, names: &Names) {
    let bracket = run.partner(ty + 1, "[");
    let opener = bracket.unwrap_or(ty) + 1;
    let Some(closer) = run.partner(opener, "(") else { return };
    let name = run.copy(ty..ty + 1);
    let (start, end) = if bracket.is_some() {
        (format!("(glsl::Array<{name}, {}>{{{{", run.arguments(opener).len()), "}})")
    } else if names.structs.contains(run.word(ty)) {
        (format!("({name}{{"), "})")
    } else {
        return;
    };
    run.replace(ty..opener + 1, &start);
    run.replace(closer..closer + 1, end);
}

/// Spells `a *= b` out, as `b` may be a matrix and `a` a swizzle.
fn multiply(run: &mut TokenRun, sign: usize) {
    let mut start = sign;
    loop {
        let Some(last) = start.checked_sub(1) else { return };
        start = run.partner(last, "]").unwrap_or(last);
        if run.is_name(start) && run.word_before(start) == "." {
            start -= 1;
        } else if run.is_name(start) {
            break;
        } else if run.word(start) != "[" {
            return;
        }
    }
    let end = run.end(sign + 1, &[",", ":"]);
    // What has side effects must not be repeated.
    let acts = |word: &str| matches!(word, "++" | "--" | "(") || word.ends_with('=');
    if !(start..sign).any(|index| acts(run.word(index))) {
        run.replace(sign..sign + 1, &format!("= {} * (", run.copy(start..sign)));
        run.append(end - 1, ")");
    }
}

fn exclusive_or(run: &mut TokenRun, sign: usize) {
    let parent = run.pieces[sign].parent;
    let is_bound = |index: &usize| {
        let word = run.word(*index);
        Some(*index) == parent
            || run.pieces[*index].parent == parent && (word == ";" || LOOSER.contains(&word))
    };
    let start = (0..sign).rfind(is_bound).map_or(0, |bound| bound + 1);
    let end = run.end(sign + 1, &LOOSER);
    run.replace(sign..sign + 1, "!=");
    if run.word_before(start) != "^^" && start < sign {
        run.prepend(start, "(");
        run.append(sign - 1, ")");
    }
    run.append(sign, " (");
    run.append(end - 1, ")");
}

/// Lets a swizzle be the argument for an `out` parameter.
fn lend(run: &mut TokenRun, Range { start, end }: Range<usize>, names: &Names) {
    if end >= start + 3
        && run.word(end - 2) == "."
        && let Some(mut places) = names.swizzle(run.word(end - 1))
    {
        places.resize(4, 0);
        let places: Vec<_> = places.iter().map(usize::to_string).collect();
        run.prepend(start, &format!("glsl::lend({}, ", run.copy(start..end - 2)));
        run.append(end - 1, &format!(", int4({})).borrowed()", places.join(", ")));
    }
}
