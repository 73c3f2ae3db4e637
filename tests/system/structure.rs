//! The shape of the source: no crate has a circle of imports between its modules.
//!
//! A parent and its children may use each other. Any other import counts as one between two siblings: the modules that
//! hold the importer and the imported, just below the nearest parent that they share.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Modules whose children are the rules of one grammar, and so call each other.
const GRAMMARS: [&str; 1] = ["parser"];

type Module = Vec<String>;
type Imports = BTreeMap<Module, BTreeSet<Module>>;

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

/// The text of each module under a folder, without its comments and unit tests.
fn read_modules(folder: &Path, parent: &[String], modules: &mut BTreeMap<Module, String>) {
    for path in entries(folder) {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let is_parent = ["mod", "lib", "main"].contains(&name.as_str());
        let module: Module = parent.iter().cloned().chain((!is_parent).then_some(name)).collect();
        if path.is_dir() {
            read_modules(&path, &module, modules);
        } else if path.extension().is_some_and(|suffix| suffix == "rs") {
            let text = fs::read_to_string(&path).unwrap();
            let code = text.lines().take_while(|&line| line != "mod tests {");
            modules.insert(module, code.filter(|line| !line.trim_start().starts_with("//")).collect());
        }
    }
}

/// The paths in a module's text that begin with `crate::` or `super::`, counted from the crate's root.
fn paths_in(module: &Module, text: &str) -> Vec<Module> {
    let in_name = |character: char| character.is_alphanumeric() || character == '_';
    let mut paths = Vec::new();
    for (start, _) in text.match_indices("crate::").chain(text.match_indices("super::")) {
        let (stem, rest) = text[start..].split_at(text[start..].find(|c| !in_name(c) && c != ':').unwrap());
        let mut path = module.clone();
        for part in stem.split("::").filter(|part| !part.is_empty()) {
            match part {
                "crate" => path.clear(),
                "super" => _ = path.pop(),
                name => path.push(name.to_owned()),
            }
        }
        let list = rest.strip_prefix('{').and_then(|rest| rest.split_once('}')).map_or("", |(list, _)| list);
        paths.extend(list.split(|c| !in_name(c)).map(|name| [path.clone(), vec![name.to_owned()]].concat()));
    }
    paths
}

fn sibling_imports(modules: &BTreeMap<Module, String>) -> Imports {
    let mut imports = Imports::new();
    for (module, text) in modules {
        for path in paths_in(module, text) {
            let shared = module.iter().zip(&path).take_while(|(one, other)| one == other).count();
            let is_in_grammar = module[..shared].iter().any(|name| GRAMMARS.contains(&name.as_str()));
            if let (Some(from), Some(to), false) = (module.get(..=shared), path.get(..=shared), is_in_grammar) {
                imports.entry(from.to_vec()).or_default().extend(modules.contains_key(to).then(|| to.to_vec()));
            }
        }
    }
    imports
}

/// The modules that are in a circle, or import one that is. All others can be peeled away, leaves first.
fn circles(mut imports: Imports) -> Vec<String> {
    while let Some(leaf) = imports.iter().find(|(_, used)| used.iter().all(|one| !imports.contains_key(one))) {
        imports.remove(&leaf.0.clone());
    }
    imports.keys().map(|module| module.join("::")).collect()
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let crates = [entries(root), entries(&root.join("assembler")), entries(&root.join("emulator"))].concat();
    let sources = crates.into_iter().map(|folder| folder.join("src")).filter(|folder| folder.is_dir());
    for folder in sources.chain([root.join("emulator/cli")]) {
        let mut modules = BTreeMap::new();
        read_modules(&folder, &[], &mut modules);
        assert_eq!(circles(sibling_imports(&modules)), [""; 0], "in {}", folder.display());
    }
}

#[test]
fn a_circle_is_found_through_children_and_lists() {
    let texts = [("a", "use crate::{b, c};"), ("b", ""), ("b inner", "use super::super::a::Thing;"), ("c", "")];
    let modules = texts.map(|(path, text)| (path.split(' ').map(str::to_owned).collect(), text.to_owned()));
    assert_eq!(circles(sibling_imports(&modules.into())), ["a", "b"]);
}
