//! Finds and rewrites what a source declares.

use std::ops::Range;

use super::run::{RunKind, TokenRun};
use super::{EARLY, Names};

/// A type and the variables that follow it, or a function.
struct Declaration {
    ty: usize,
    /// What is between the brackets after the type.
    length: Option<Range<usize>>,
    variables: Vec<Variable>,
}

struct Variable {
    name: usize,
    length: Option<Range<usize>>,
    /// The tokens of the initialiser; empty if there is none. Either way, it ends where the variable does.
    value: Range<usize>,
}

/// What is between the square brackets at `index`, and the index after them.
fn brackets(run: &TokenRun, index: usize) -> (Option<Range<usize>>, usize) {
    run.partner(index, "[").map_or((None, index), |end| (Some(index + 1..end), end + 1))
}

/// The name that the type at `index` declares.
fn declared(run: &TokenRun, index: usize) -> Option<usize> {
    let name = brackets(run, index + 1).1;
    (run.is_name(index) && run.is_name(name)).then_some(name)
}

fn declaration(run: &TokenRun, ty: usize) -> Option<Declaration> {
    let (mut name, mut variables) = (declared(run, ty)?, Vec::new());
    loop {
        let (length, after) = brackets(run, name + 1);
        let value =
            if run.word(after) == "=" { after + 1..run.end(after, &[","]) } else { after..after };
        let end = value.end;
        variables.push(Variable { name, length, value });
        name = end + 1;
        if run.word(end) != "," || !run.is_name(name) || declared(run, name).is_some() {
            return Some(Declaration { ty, length: brackets(run, ty + 1).0, variables });
        }
    }
}

fn declarations(run: &TokenRun) -> Vec<Declaration> {
    let indices = (0..run.len()).filter(|_| run.kind != RunKind::Verbatim);
    indices.filter_map(|index| declaration(run, index)).collect()
}

pub(super) fn collect(run: &TokenRun, names: &mut Names) {
    for index in (0..run.len()).filter(|index| run.word_before(*index) == "struct") {
        names.structs.insert(run.word(index).into());
    }
    for Variable { name, .. } in declarations(run).into_iter().flat_map(|it| it.variables) {
        let word = run.word(name).to_owned();
        if run.word(name + 1) == "(" {
            for (place, parameter) in run.arguments(name + 1).into_iter().enumerate() {
                if matches!(run.word(parameter.start), "out" | "inout") {
                    names.outputs.entry(word.clone()).or_default().insert(place);
                }
            }
            continue;
        }
        let is_struct = |brace: usize| {
            run.word(brace) == "{"
                && [1, 2].map(|back| run.word(brace.wrapping_sub(back))).contains(&"struct")
        };
        if run.pieces[name].parent.is_some_and(is_struct) {
            names.fields.insert(word.clone());
        }
        names.variables.insert(word);
    }
}

pub(super) fn rewrite(run: &mut TokenRun, names: &mut Names) {
    if let RunKind::Macro(name) = &run.kind
        && is_constant(run, 0..run.len(), names)
    {
        names.constants.insert(name.clone());
    }
    for declaration in declarations(run) {
        let Declaration { ty, variables, .. } = &declaration;
        variables.iter().for_each(|variable| delay_name(run, variable));
        if declaration.length.is_some() || variables.iter().any(|it| it.length.is_some()) {
            arrays(run, &declaration);
        } else if run.kind == RunKind::Code && run.pieces[*ty].parent.is_none() {
            constants(run, &declaration, names);
        }
        if matches!(run.word_before(*ty), "out" | "inout") {
            run.replace(ty - 1..*ty, "thread");
            run.append(*ty, "&");
        }
    }
}

fn is_constant(run: &TokenRun, mut range: Range<usize>, names: &Names) -> bool {
    range.all(|index| match run.word(index) {
        "==" | "!=" => false,
        "int" | "uint" | "float" => true,
        word => !run.is_name(index) || names.constants.contains(word),
    })
}

/// A global integer may be the length of an array or a `case`, which a plain member cannot be.
fn constants(
    run: &mut TokenRun,
    Declaration { ty, variables, .. }: &Declaration,
    names: &mut Names,
) {
    if run.word_before(*ty) != "const" || !matches!(run.word(*ty), "int" | "uint") {
        return;
    }
    for (place, Variable { name, value, .. }) in variables.iter().enumerate() {
        let is_static = !value.is_empty() && is_constant(run, value.clone(), names);
        names.constants.extend(is_static.then(|| run.word(*name).to_owned()));
        let storage = if is_static { "static constant constexpr" } else { "const" };
        match place {
            0 => run.replace(ty - 1..*ty, storage),
            _ => run.replace(name - 1..*name, &format!("; {storage} {} ", run.word(*ty))),
        }
    }
}

/// In GLSL the value of `float x = x * 2.0` sees an outer `x`; in C++ it would see the new one.
fn delay_name(run: &mut TokenRun, Variable { name, value, .. }: &Variable) {
    let is_outer =
        |index: usize| run.word(index) == run.word(*name) && run.word_before(index) != ".";
    if value.clone().any(is_outer) && value.end < run.len() {
        let text = run.copy(*name..name + 1);
        run.prepend(*name, EARLY);
        run.prepend(value.end, &format!(", {text} = {EARLY}{text}"));
    }
}

/// Gives each variable a type of its own, which holds its length.
fn arrays(run: &mut TokenRun, Declaration { ty, length, variables }: &Declaration) {
    let element = run.copy(*ty..ty + 1);
    let storage = if run.word_before(*ty) == "const" { "const " } else { "" };
    let spell = |variable: &Variable| match variable.length.as_ref().or(length.as_ref()) {
        None => element.clone(),
        Some(length) if length.is_empty() => {
            let opener = brackets(run, variable.value.start + 1).1;
            format!("glsl::Array<{element}, {}>", run.arguments(opener).len())
        }
        Some(length) => format!("glsl::Array<{element}, ({})>", run.copy(length.clone())),
    };
    let types: Vec<_> = variables.iter().map(spell).collect();
    for (place, (Variable { name, length, .. }, type_name)) in
        variables.iter().zip(types).enumerate()
    {
        if let Some(length) = length {
            run.replace(length.start - 1..length.end + 1, "");
        }
        match place {
            0 => run.replace(*ty..*name, &type_name),
            _ => run.replace(name - 1..*name, &format!("; {storage}{type_name} ")),
        }
    }
}

/// Methods see each other in any order, and cannot be declared twice.
pub(super) fn drop_prototypes(run: &mut TokenRun) {
    for Declaration { ty, variables, .. } in declarations(run) {
        if let Some(end) = run.partner(variables[0].name + 1, "(")
            && run.word(end + 1) == ";"
            && run.kind == RunKind::Code
            && run.pieces[ty].parent.is_none()
        {
            run.replace(ty..end + 2, "");
        }
    }
}
