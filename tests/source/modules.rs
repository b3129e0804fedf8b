//! The library's modules, and what each one names of the others.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree, Visibility};

/// The segments of a path after `crate`.
pub type Route = Vec<String>;

pub struct Module {
    /// Without its unit tests.
    pub items: Vec<Item>,
    /// The Cargo features that it needs.
    pub features: Vec<String>,
    /// What it imports or names by a path, apart from other crates.
    pub uses: Vec<Route>,
    pub exports: Vec<Route>,
}

pub struct Modules(pub BTreeMap<Route, Module>);

impl Modules {
    pub fn of_library() -> Self {
        let mut sources = BTreeMap::new();
        read_folder(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[], &mut sources);
        Self::parse(sources)
    }

    pub fn parse(sources: BTreeMap<Route, String>) -> Self {
        let mut modules = BTreeMap::<Route, Module>::new();
        for (route, source) in sources {
            let file = syn::parse_file(&source);
            let mut items = file.unwrap_or_else(|error| panic!("{route:?}: {error}")).items;
            items.retain(|item| !matches!(item, Item::Mod(it) if it.ident == "tests"));
            // A parent comes before its children.
            let features = route.split_last().map_or(Vec::new(), |(name, parent)| {
                let parent = &modules[parent];
                let own = children(&parent.items).filter(|it| it.ident == name);
                own.flat_map(|it| features_of(&it.attrs)).chain(parent.features.clone()).collect()
            });
            let children = children(&items).map(|it| it.ident.to_string()).collect();
            let mut paths = Paths { module: &route, children, uses: vec![], exports: vec![] };
            items.iter().for_each(|item| paths.visit_item(item));
            let Paths { uses, exports, .. } = paths;
            modules.insert(route, Module { items, features, uses, exports });
        }
        Self(modules)
    }

    /// The module that defines what `route` names, behind any re-exports.
    pub fn owner<'a>(&'a self, route: &'a [String]) -> &'a [String] {
        let depth = (0..=route.len()).rfind(|it| self.0.contains_key(&route[..*it])).unwrap();
        let (module, Some(name)) = (&route[..depth], route.get(depth)) else { return route };
        let Module { uses, exports, .. } = &self.0[module];
        let found = exports.iter().chain(uses).find_map(|it| match it.split_last()? {
            (last, parent) if last == name && parent != module => Some(self.owner(it)),
            (last, parent) if last == "*" && self.defines(parent, name) => Some(parent),
            _ => None,
        });
        found.filter(|_| !self.defines(module, name)).unwrap_or(module)
    }

    fn defines(&self, module: &[String], name: &str) -> bool {
        self.0.get(module).into_iter().flat_map(|it| &it.items).any(|item| match item {
            Item::Struct(it) => it.ident == name,
            Item::Enum(it) => it.ident == name,
            Item::Const(it) => it.ident == name,
            Item::Fn(it) => it.sig.ident == name,
            _ => false,
        })
    }
}

/// Leaves out tests and the command `cargo quadrille`.
fn read_folder(folder: &Path, route: &[String], sources: &mut BTreeMap<Route, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = [route, &[name.to_owned()]].concat();
        match name {
            "tests" | "bin" => {}
            _ if path.is_dir() => read_folder(&path, &inner, sources),
            "lib" | "mod" => {
                drop(sources.insert(route.to_vec(), fs::read_to_string(&path).unwrap()))
            }
            _ => drop(sources.insert(inner, fs::read_to_string(&path).unwrap())),
        }
    }
}

fn children(items: &[Item]) -> impl Iterator<Item = &syn::ItemMod> {
    items.iter().filter_map(|item| if let Item::Mod(it) = item { Some(it) } else { None })
}

/// The features that plain `#[cfg(feature = "…")]` attributes ask for.
pub fn features_of(attributes: &[Attribute]) -> Vec<String> {
    let feature = |it: &Attribute| {
        Some(text(it).strip_prefix("#[cfg(feature = \"")?.strip_suffix("\")]")?.to_owned())
    };
    attributes.iter().filter_map(feature).collect()
}

/// The source of `node`, on one line.
pub fn text(node: &impl Spanned) -> String {
    node.span().source_text().unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

struct Paths<'a> {
    module: &'a [String],
    children: Vec<String>,
    uses: Vec<Route>,
    exports: Vec<Route>,
}

impl Paths<'_> {
    /// None for a path into another crate, or one that begins with an imported name.
    fn absolute(&self, path: &[String]) -> Option<Route> {
        let ups = path.iter().take_while(|it| *it == "super").count();
        let route = match path[0].as_str() {
            "crate" => path[1..].to_vec(),
            "self" if path.len() == 1 => return None,
            "self" | "super" => [&self.module[..self.module.len() - ups], &path[ups..]].concat(),
            _ if path.len() > 1 && self.children.contains(&path[0]) => [self.module, path].concat(),
            _ => return None,
        };
        Some(route.into_iter().filter(|it| it != "self").collect())
    }
}

fn leaves(tree: &UseTree, before: &[String]) -> Vec<Vec<String>> {
    let then = |name: &dyn ToString| [before, &[name.to_string()]].concat();
    match tree {
        UseTree::Path(it) => leaves(&it.tree, &then(&it.ident)),
        UseTree::Group(it) => it.items.iter().flat_map(|tree| leaves(tree, before)).collect(),
        UseTree::Name(it) => vec![then(&it.ident)],
        UseTree::Rename(it) => vec![then(&it.ident)],
        UseTree::Glob(_) => vec![then(&"*")],
    }
}

impl Visit<'_> for Paths<'_> {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        for route in
            leaves(&item.tree, &[]).iter().filter_map(|it| self.absolute(it)).collect::<Vec<_>>()
        {
            match item.vis {
                Visibility::Inherited => self.uses.push(route),
                _ => self.exports.push(route),
            }
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let segments: Vec<_> = path.segments.iter().map(|it| it.ident.to_string()).collect();
        self.uses.extend(self.absolute(&segments));
        visit::visit_path(self, path);
    }

    /// `pub(in path)` uses nothing.
    fn visit_visibility(&mut self, _: &Visibility) {}
}
