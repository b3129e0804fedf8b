//! Makes docs/cheat-sheet.md from the signatures and the doc comments of all public functions.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::{env, fs};

use syn::{Attribute, Expr, ExprLit, FnArg, ImplItem, Item, Lit, Signature, Type, Visibility};

use crate::modules::{Modules, features_of, text};

/// Each task with its modules, in the order of the page. The longest match decides.
const TASKS: &[(&str, &str)] = &[
    ("Starting a program", "app/run app/config app/embedded"),
    ("The window and time", "app/state app/window_calls app/desktop app/alarm app/fixed_step"),
    ("Input", "app/input app/keys app/typing app/dropped app/actions app/gamepad"),
    ("Loading and saving", "app/requests app/load app/reloading app/saves error"),
    ("Colours and rectangles", "math/color math/rect"),
    ("Shapes", "canvas canvas/paint canvas/gradient"),
    ("Paths", "canvas/path path bridges/svg/paths"),
    (
        "Sprites and images",
        "canvas/sprite canvas/frame canvas/nine_patch canvas/bulk stream/bulk assets",
    ),
    ("Text", "canvas/text text"),
    ("Editing text", "edit text/layout/caret text/layout/selection"),
    (
        "Scopes and cameras",
        "canvas/scope canvas/clip canvas/layers canvas/camera canvas/fork math/camera",
    ),
    (
        "Targets, groups and effects",
        "canvas/surfaces canvas/effects canvas/virtual_screen assets/target",
    ),
    ("Materials and lights", "canvas/material assets/material canvas/lights light"),
    ("Meshes and particles", "canvas/mesh assets/mesh assets/vertex particles"),
    ("Pictures, SVG and tile maps", "canvas/picture bridges/svg canvas/tile_map"),
    ("Levels", "level"),
    ("Sound", "sound app/audio"),
    ("egui and ratatui", "bridges"),
    ("Testing and statistics", "app/headless report"),
];

const HEAD: &str = "# Cheat sheet

Every public function, by task. A feature in brackets is the [Cargo feature](versions.md) that it needs.
`cargo doc --open` has the details, and the fields, constants and enums.

`UPDATE=1 cargo test --test source` makes this page from the source.
";

/// The index of the task of `module`, and that of the match among the task's modules.
fn task_of(module: &str) -> (usize, usize) {
    let all = TASKS.iter().enumerate().flat_map(|(task, (_, modules))| {
        modules.split(' ').enumerate().map(move |(place, it)| (it, (task, place)))
    });
    let matches = all.filter(|(it, _)| format!("{module}/").starts_with(&format!("{it}/")));
    matches.max_by_key(|(it, _)| it.len()).unwrap_or_else(|| panic!("{module} has no task")).1
}

/// The first sentence of a doc comment, without its links.
fn summary(attributes: &[Attribute]) -> String {
    let line = |it: &Attribute| match &it.meta.require_name_value().ok()?.value {
        Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) if it.path().is_ident("doc") => {
            Some(line.value())
        }
        _ => None,
    };
    let paragraph: String =
        attributes.iter().filter_map(line).take_while(|it| !it.is_empty()).collect();
    let mut rest = paragraph.split(". ").next().unwrap().trim().trim_end_matches('.');
    let mut plain = String::new();
    // Brackets within code, as in `[u8; 4]`, are no link.
    while let Some((before, after)) = rest.split_once('[') {
        plain += before;
        rest = after;
        if plain.matches('`').count() % 2 == 1 {
            plain.push('[');
        } else if let Some((label, after)) = rest.split_once(']') {
            plain += label;
            rest =
                after.strip_prefix('(').and_then(|it| it.split_once(')')).map_or(after, |it| it.1);
        }
    }
    plain + rest
}

fn row(owner: &str, function: &Signature, attributes: &[Attribute], features: &[String]) -> String {
    let arguments = function.inputs.iter().filter(|it| matches!(it, FnArg::Typed(_)));
    let arguments = arguments.map(|it| text(it).trim_start_matches("mut ").to_owned());
    let arguments = arguments.collect::<Vec<_>>().join(", ");
    let prefix = if function.receiver().is_some() { ".".into() } else { format!("{owner}::") };
    let result = match &function.output {
        syn::ReturnType::Type(_, it) => format!(" -> {}", text(it)),
        syn::ReturnType::Default => String::new(),
    };
    let features = BTreeSet::from_iter([features, &features_of(attributes)].concat());
    let needs: String = features.iter().map(|it| format!(" (`{it}`)")).collect();
    let call = format!("{prefix}{}({arguments}){result}", function.ident).replace("<'a>", "");
    format!("| `{call}` | {}{needs} |\n", summary(attributes).replace('|', "\\|"))
}

fn page(modules: &Modules) -> String {
    let exports = modules.0[&[][..]].exports.iter();
    let public: BTreeSet<_> = exports.map(|it| (modules.owner(it), it.last().unwrap())).collect();
    let mut rows = BTreeMap::<_, Vec<(String, String)>>::new();
    for (route, module) in
        modules.0.iter().filter(|(route, _)| route.first().is_some_and(|it| it != "fuzz"))
    {
        let is_public = |name: &String| {
            public.contains(&(
                modules.owner(&[&route[..], std::slice::from_ref(name)].concat()),
                name,
            ))
        };
        let mut add = |owner: &str, function, attributes, features: &[String]| {
            let line = (owner.to_owned(), row(owner, function, attributes, features));
            rows.entry(task_of(&route.join("/"))).or_default().push(line);
        };
        for item in &module.items {
            match item {
                Item::Fn(it) if is_public(&it.sig.ident.to_string()) => {
                    add("quadrille", &it.sig, &it.attrs, &module.features)
                }
                Item::Impl(block @ syn::ItemImpl { trait_: None, .. }) => {
                    let Type::Path(owner) = &*block.self_ty else { continue };
                    let owner = owner.path.segments.last().unwrap().ident.to_string();
                    let features = [module.features.clone(), features_of(&block.attrs)].concat();
                    for item in block.items.iter().filter(|_| is_public(&owner)) {
                        if let ImplItem::Fn(
                            it @ syn::ImplItemFn { vis: Visibility::Public(_), .. },
                        ) = item
                        {
                            add(&owner, &it.sig, &it.attrs, &features);
                        }
                    }
                }
                _ => {}
            }
        }
    }

    let mut page = HEAD.to_owned();
    for (index, (title, _)) in TASKS.iter().enumerate() {
        write!(page, "\n## {title}\n").unwrap();
        let mut own: Vec<_> = rows.range((index, 0)..(index + 1, 0)).flat_map(|it| it.1).collect();
        while let Some((owner, _)) = own.first().copied() {
            write!(page, "\n| `{owner}` | |\n|---|---|\n").unwrap();
            page.extend(own.extract_if(.., |it| it.0 == *owner).map(|it| &*it.1));
        }
    }
    page
}

#[test]
fn the_cheat_sheet_is_up_to_date() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/cheat-sheet.md");
    let page = page(&Modules::of_library());
    if env::var_os("UPDATE").is_some() {
        fs::write(path, &page).unwrap();
    }
    let is_current = fs::read_to_string(path).unwrap().lines().eq(page.lines());
    assert!(is_current, "run `UPDATE=1 cargo test --test source`");
}
