//! The rules of docs/architecture.md about which module may use which.

use std::collections::{BTreeMap, BTreeSet};

use crate::modules::{Modules, text};

/// The folders of `src`. Each may use only itself and those before it.
const FOLDERS: &str = "platform error memory math assets report path light stream text batch canvas \
    shader gpu inspect level particles sound app edit bridges fuzz";

/// Each use of a later folder, or of a name in `lib.rs`.
fn wrong_uses(modules: &Modules, folders: &str) -> Vec<String> {
    let rank = |route: &[String]| folders.split(' ').position(|it| it == route[0]);
    let mut wrong = Vec::new();
    for (route, module) in modules.0.iter().filter(|(route, _)| !route.is_empty()) {
        let own = rank(route).unwrap_or_else(|| panic!("{route:?} has no place in the order"));
        let all = module.uses.iter().chain(&module.exports);
        let refused = all.filter(|used| rank(used).is_none_or(|rank| rank > own));
        wrong.extend(refused.map(|used| format!("{} uses {}", route.join("::"), used.join("::"))));
    }
    wrong
}

/// The modules that use themselves by way of others. A folder's `mod.rs` and the files below it are one
/// whole, so uses between those do not count.
fn in_circles(modules: &Modules) -> Vec<String> {
    let mut edges = BTreeMap::<&[String], BTreeSet<_>>::new();
    for (route, module) in &modules.0 {
        let owners = module.uses.iter().map(|it| modules.owner(it));
        let is_apart = |other: &&[String]| !route.starts_with(other) && !other.starts_with(route);
        edges.insert(route, owners.filter(is_apart).collect());
    }
    let returns = |start: &&&[String]| {
        let (mut seen, mut pending) = (BTreeSet::new(), vec![**start]);
        while let Some(module) = pending.pop() {
            pending.extend(edges[module].iter().filter(|it| seen.insert(**it)));
        }
        seen.contains(**start)
    };
    edges.keys().filter(returns).map(|route| route.join("::")).collect()
}

#[test]
fn a_folder_uses_only_those_before_it_and_names_them_itself() {
    assert_eq!(wrong_uses(&Modules::of_library(), FOLDERS), [""; 0]);
}

#[test]
fn no_modules_use_each_other_in_a_circle() {
    assert_eq!(in_circles(&Modules::of_library()), [""; 0]);
}

#[test]
fn those_two_checks_see_through_re_exports_and_paths_in_code() {
    let sources = [
        ("", "mod low; mod high; pub use low::A;"),
        ("low", "mod a; mod b; mod c; pub use a::A;"),
        ("low a", "pub struct A(super::b::B);"),
        ("low b", "use super::A; pub struct B;"),
        ("low c", "use super::A; fn f() { crate::high::g() }"),
        ("high", "use crate::A; use crate::low::A as B; pub fn g() {}"),
    ];
    let route = |it: &str| it.split_whitespace().map(String::from).collect();
    let modules = Modules::parse(sources.map(|(it, text)| (route(it), text.into())).into());
    assert_eq!(wrong_uses(&modules, "low high"), ["high uses A", "low::c uses high::g"]);
    assert_eq!(in_circles(&modules), ["low::a", "low::b"]);
}

#[test]
fn every_file_but_the_root_lies_in_a_folder() {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap();
    let files = entries.map(Result::unwrap).filter(|it| it.path().is_file());
    assert_eq!(files.map(|it| it.file_name()).collect::<Vec<_>>(), ["lib.rs"]);
}

#[test]
fn only_the_gpu_and_the_app_name_miniquad_only_the_app_winit_and_only_the_gl_side_opengl() {
    let mut calls_opengl = false;
    for (route, module) in Modules::of_library().0.iter().filter(|(route, _)| !route.is_empty()) {
        let (path, code) = (route.join("/"), module.items.iter().map(text).collect::<String>());
        let (is_in, names) = (|it| path.starts_with(it), |it| code.contains(it));
        assert!(is_in("gpu") || is_in("app") || !names("miniquad::"), "{path}");
        assert!(is_in("app") || !names("winit::") && !names("glutin::"), "{path}");
        let calls = code.replace("miniquad::gl::load_gl_funcs", "").contains("miniquad::gl");
        assert!(is_in("gpu/gl") || !calls, "{path}");
        calls_opengl |= calls;
    }
    assert!(calls_opengl);
}
