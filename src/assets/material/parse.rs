//! Finds what a material's source declares, and rewrites it to stand beside the library's shaders.
//!
//! Each name that the source declares outside a function gets a prefix, and its `uniform` lines become blank.
//! The driver's compiler checks the rest.

use std::ops::Range;

use foldhash::HashMap;

use super::tokens::{self, Token};
use super::value::Type;
use super::{MAX_ROWS, MAX_TEXTURES, reach};
use crate::error::{Error, ErrorKind, Result};

/// Goes before the author's names. No underscore, as two in a row are reserved.
pub(crate) const PREFIX: &str = "author0";

/// The built-in functions that `shaders/material/api.glsl` wraps, to give straight alpha.
const WRAPPED: [&str; 3] = ["texture", "textureLod", "texelFetch"];
const PRECISIONS: [&str; 3] = ["lowp", "mediump", "highp"];
const MAX_DEPTH: usize = 128;

/// One `uniform` of a source.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Uniform {
    pub name: String,
    pub ty: Type,
    /// The length, if the uniform is an array.
    pub length: Option<usize>,
    /// The uniform's first row (`vec4`) among the values, or its index among the textures.
    pub place: usize,
    /// Which of the four per-instance floats hold the uniform, if any do. Its row is then zero.
    pub lanes: Option<Range<usize>>,
}

impl Uniform {
    pub fn rows(&self) -> usize {
        self.ty.rows() * self.length.unwrap_or(1)
    }
}

/// A source, ready to compile. Equal ones share a program.
#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Parsed {
    /// The rewritten source, with the same line numbers as the author's.
    pub text: String,
    pub uniforms: Vec<Uniform>,
    /// How many `vec4`s the uniforms take.
    pub rows: usize,
    pub textures: usize,
    pub has_vertex: bool,
    /// `vertex` can reach a sampler, which Metal only gives to the fragment stage.
    pub samples_in_vertex: bool,
    pub reads_time: bool,
    pub is_premultiplied: bool,
    /// Whether instances carry some uniforms, in place of the `custom` data, which the source never reads.
    pub has_parameters: bool,
    /// How many sources were [combined](super::Combined) into this one; 0 for an author's own.
    pub branches: usize,
    /// Whether the source is a built-in effect, which draws nothing but sprites.
    pub is_effect: bool,
}

impl Parsed {
    /// Gives the four numbers of an instance to the smallest uniforms, which most often differ
    /// from draw to draw.
    fn assign_lanes(&mut self) {
        let mut used = 0;
        for count in 1..=4 {
            for uniform in &mut self.uniforms {
                if uniform.ty.lanes() == Some(count)
                    && uniform.length.is_none()
                    && used + count <= 4
                {
                    uniform.lanes = Some(used..used + count);
                    used += count;
                }
            }
        }
        self.has_parameters = used > 0;
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Name {
    Variable,
    /// A function or a struct.
    Callable,
    Macro,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Code,
    /// The name of a field, in the declaration of a struct.
    Field,
    Dropped,
}

struct Parser<'a> {
    tokens: &'a [Token<'a>],
    roles: Vec<Role>,
    names: HashMap<&'a str, Name>,
    has_fragment: bool,
    parsed: Parsed,
}

pub(super) fn parse(source: &str) -> Result<Parsed> {
    let clean = tokens::clean(source)?;
    let tokens = &tokens::split(&clean);
    check_depth(tokens)?;
    let roles = vec![Role::Code; tokens.len()];
    let mut parser = Parser {
        tokens,
        roles,
        names: HashMap::default(),
        has_fragment: false,
        parsed: Parsed::default(),
    };
    parser.directives()?;
    parser.declarations()?;
    if !parser.has_fragment {
        let message = "the source has no function `vec4 fragment(Fragment f)`";
        return Err(Error::new(ErrorKind::Shader, message));
    }
    parser.rewrite()?;
    // A macro may put `custom` after a dot, so the name counts as a read wherever it appears.
    if !tokens.iter().any(|token| token.text == "custom") {
        parser.parsed.assign_lanes();
    }
    let Parsed { uniforms, has_vertex, textures, .. } = &parser.parsed;
    if *has_vertex && *textures > 0 {
        let reached = reach::names_from("vertex", tokens);
        parser.parsed.samples_in_vertex = uniforms
            .iter()
            .any(|uniform| uniform.ty == Type::Texture && reached.contains(&*uniform.name));
    }
    Ok(parser.parsed)
}

/// Limits nesting: compilers recurse into brackets, and the translation for Metal copies their contents.
fn check_depth(tokens: &[Token]) -> Result<()> {
    let mut depth = 0_usize;
    for token in tokens {
        match token.text {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(token.error(format_args!("brackets are nested more than {MAX_DEPTH} deep")));
        }
    }
    Ok(())
}

impl<'a> Parser<'a> {
    /// The text of a token, or "" past either end.
    fn text(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    fn directives(&mut self) -> Result<()> {
        let mut open = Vec::new();
        for (index, token) in self.tokens.iter().enumerate() {
            if token.text != "#" || index > 0 && !token.gap.contains('\n') {
                continue;
            }
            match (self.text(index + 1), self.text(index + 2)) {
                ("define", name) => drop(self.names.insert(name, Name::Macro)),
                ("if" | "ifdef" | "ifndef", _) => open.push(token),
                ("endif", _) => drop(open.pop()),
                ("pragma", "premultiplied") => {
                    self.parsed.is_premultiplied = true;
                    self.roles[index..index + 3].fill(Role::Dropped);
                }
                (name @ ("version" | "extension" | "line" | "include"), _) => {
                    return Err(token.error(format_args!("a material cannot use `#{name}`")));
                }
                _ => {}
            }
        }
        open.pop().map_or(Ok(()), |token| Err(token.error("this has no `#endif`")))
    }

    fn declarations(&mut self) -> Result<()> {
        let tokens = self.tokens;
        let mut open = Vec::<&Token>::new();
        let (mut last, mut is_struct) = ("", false);
        for (index, token) in tokens.iter().enumerate() {
            if token.is_directive || self.roles[index] == Role::Dropped {
                continue;
            }
            let next = self.text(index + 1);
            let follows_type = last.starts_with(|c: char| c.is_alphabetic() || "_,]}".contains(c))
                && last != "const"
                && !PRECISIONS.contains(&last);
            let is_declared =
                token.is_word() && follows_type && ["(", ";", "=", ",", "[", "{"].contains(&next);
            match token.text {
                "(" | "[" | "{" => open.push(token),
                ")" | "]" | "}" => {
                    let pair = open.pop().map(|opener| [opener.text, token.text]);
                    if !matches!(pair, Some(["(", ")"] | ["[", "]"] | ["{", "}"])) {
                        return Err(token.error(format_args!("unexpected `{}`", token.text)));
                    }
                    is_struct &= token.text != "}";
                }
                "uniform" if open.is_empty() => self.uniforms(index)?,
                // Everything has high precision.
                "precision" if self.text(index + 3) == ";" => {
                    self.roles[index..index + 4].fill(Role::Dropped)
                }
                "in" | "out" | "varying" | "attribute" | "layout" if open.is_empty() => {
                    let hint = "a material's inputs are its uniforms and its functions' arguments";
                    return Err(token.error(format_args!("unexpected `{}`: {hint}", token.text)));
                }
                _ if is_declared && open.is_empty() => self.declare(index)?,
                _ if is_declared && is_struct => self.roles[index] = Role::Field,
                "struct" => is_struct = true,
                _ => {}
            }
            last = if self.roles[index] == Role::Dropped { ";" } else { token.text };
        }
        let unclosed = |token: &Token| token.error(format_args!("`{}` is not closed", token.text));
        open.pop().map_or(Ok(()), |token| Err(unclosed(token)))
    }

    fn declare(&mut self, index: usize) -> Result<()> {
        let (token, next) = (&self.tokens[index], self.text(index + 1));
        let kind = if matches!(next, "(" | "{") { Name::Callable } else { Name::Variable };
        self.names.entry(token.text).or_insert(kind);
        let (result, argument) = match (token.text, next) {
            ("fragment", "(") => ("vec4", "Fragment"),
            ("vertex", "(") => ("vec2", "Vertex"),
            _ => return Ok(()),
        };

        let mut inside = (index + 2..).map(|index| self.text(index));
        let first = inside.by_ref().find(|word| !matches!(*word, "in" | "const"));
        if self.text(index - 1) == result && first == Some(argument) && inside.nth(1) == Some(")") {
            let is_defined = inside.next() == Some("{");
            self.has_fragment |= is_defined && token.text == "fragment";
            self.parsed.has_vertex |= is_defined && token.text == "vertex";
            return Ok(());
        }
        Err(token.error(format_args!("this must be `{result} {}({argument} x)`", token.text)))
    }

    /// Reads the `uniform` statement that begins at the token `start`.
    fn uniforms(&mut self, start: usize) -> Result<()> {
        let line = self.tokens[start];
        let mut at = start + 1 + usize::from(PRECISIONS.contains(&self.text(start + 1)));
        let ty = Type::named(self.text(at)).ok_or_else(|| {
            let (name, known) = (self.text(at), Type::ALL.map(Type::name).join(", "));
            line.error(format_args!("a uniform cannot be a `{name}`; the types are {known}"))
        })?;
        while self.text(at) != ";" {
            let name = self.tokens.get(at + 1).filter(|name| name.is_word());
            let name = name.ok_or_else(|| line.error("the uniform needs a name"))?.text;
            at += 2;
            let mut length = None;
            if self.text(at) == "[" {
                length = self.text(at + 1).parse().ok().filter(|length| *length > 0);
                if length.is_none() || self.text(at + 2) != "]" || ty == Type::Texture {
                    let rule = "needs a number as its length, and cannot hold textures";
                    return Err(line.error(format_args!("an array of uniforms {rule}")));
                }
                at += 3;
            }
            match self.text(at) {
                "," | ";" => self
                    .add(&line, Uniform { name: name.into(), ty, length, place: 0, lanes: None })?,
                "=" => {
                    return Err(line.error("give the uniform its value with `Material::uniform`"));
                }
                _ => return Err(line.error(format_args!("expected `;` after `{name}`"))),
            }
            self.names.insert(name, Name::Variable);
        }
        self.roles[start..=at].fill(Role::Dropped);
        Ok(())
    }

    fn add(&mut self, line: &Token, uniform: Uniform) -> Result<()> {
        let Parsed { uniforms, rows, textures, .. } = &mut self.parsed;
        if uniforms.iter().any(|known| known.name == uniform.name) {
            return Err(line.error(format_args!("`{}` is declared twice", uniform.name)));
        }
        let (used, needed, limit, what) = match uniform.ty {
            Type::Texture => (textures, 1, MAX_TEXTURES, "textures"),
            ty => {
                let needed = ty.rows().saturating_mul(uniform.length.unwrap_or(1));
                (rows, needed, MAX_ROWS, "numbers, vectors and matrix columns")
            }
        };
        if needed > limit - *used {
            return Err(line.error(format_args!("the uniforms hold more than {limit} {what}")));
        }
        uniforms.push(Uniform { place: *used, ..uniform });
        *used += needed;
        Ok(())
    }

    fn rewrite(&mut self) -> Result<()> {
        for (index, token) in self.tokens.iter().enumerate() {
            let (role, last) = (self.roles[index], self.text(index.wrapping_sub(1)));
            let is_call = self.text(index + 1) == "(";
            let prefix = match self.names.get(token.text) {
                _ if role == Role::Dropped => {
                    self.parsed.text.extend(token.gap.matches('\n'));
                    continue;
                }
                _ if token.text.starts_with("gl_") || token.text == "uniform" => {
                    return Err(token.error(format_args!("`{}` cannot be used here", token.text)));
                }
                _ if token.is_directive && last == "#" => "",
                Some(Name::Macro) => PREFIX,
                _ if last == "." || role == Role::Field => "",
                Some(Name::Callable) => PREFIX,
                // A variable may be called `step` or `texture`, and the function still be used.
                Some(Name::Variable) if !is_call => PREFIX,
                _ if is_call && WRAPPED.contains(&token.text) => "quadrille_",
                _ => "",
            };
            self.parsed.reads_time |= last == "." && token.text == "time";
            let gap = if token.gap.is_empty() || token.gap.contains('\n') { "" } else { " " };
            self.parsed.text.extend(token.gap.matches('\n').chain([gap, prefix, token.text]));
        }
        Ok(())
    }
}
