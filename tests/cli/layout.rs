//! The shape of the source: imports run one way, and the manual's page of rules is the rules' own.

use crate::support::Scratch;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

type Imports = BTreeMap<String, BTreeSet<String>>;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Each file under `folder` with its code, less comments and tests.
fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let folder = root().join(folder);
    let files = walkdir::WalkDir::new(&folder).into_iter().map(|entry| entry.unwrap().into_path());
    let is_test = |path: &Path| path.iter().any(|part| part == "tests" || part == "tests.rs");
    let files = files.filter(|path| path.extension() == Some("rs".as_ref())).filter_map(|path| {
        let (text, own) = (std::fs::read_to_string(&path).ok()?, path.strip_prefix(&folder).ok()?);
        let code = text.split("#[cfg(test)]\nmod tests {").next()?.lines();
        let code: String = code.filter(|line| !line.trim_start().starts_with("//")).collect();
        (!is_test(own)).then(|| (own.into(), code))
    });
    files.collect()
}

/// The first word of each path after `prefix`, as in `crate::a::B` and `crate::{a::B, c}`.
fn named_after(prefix: &str, code: &str) -> Vec<String> {
    let word =
        |text: &str| text.trim().chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
    let each = code.split(prefix).skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').map(word).collect(),
        None => vec![word(rest)],
    });
    each.collect()
}

/// Among the modules directly in `folder`, which the rest of the crate reaches by `prefix`.
fn imports(folder: &str, prefix: &str) -> Imports {
    let mut imports = Imports::new();
    for (path, code) in sources(folder) {
        let module = Path::new(path.iter().next().unwrap()).file_stem().unwrap().to_str().unwrap();
        let depth = path.iter().count() - usize::from(path.ends_with("mod.rs"));
        if !["lib", "main", "mod"].contains(&module) {
            let upward = named_after(&format!(" {}", "super::".repeat(depth)), &code);
            let named = named_after(prefix, &code).into_iter().chain(upward);
            imports.entry(module.into()).or_default().extend(named.filter(|name| name != module));
        }
    }
    let modules: BTreeSet<_> = imports.keys().cloned().collect();
    imports.values_mut().for_each(|named| named.retain(|name| modules.contains(name)));
    imports
}

/// What is left once every module that imports nothing that is left has been taken away.
fn cycles(mut imports: Imports) -> Imports {
    let is_leaf = |all: &Imports, name: &String| all[name].iter().all(|it| !all.contains_key(it));
    while let Some(leaf) = imports.keys().find(|name| is_leaf(&imports, name)).cloned() {
        imports.remove(&leaf);
    }
    imports
}

#[test]
fn imports_run_one_way_in_each_crate() {
    for folder in ["core/sim/src", "core/session/src", "core/analysis/src", "app/src"] {
        let mut all = imports(folder, "crate::");
        assert_eq!(cycles(all.clone()), Imports::new(), "{folder}");
        // One import the other way is seen.
        let (from, to) = all.iter().find_map(|(from, to)| Some((from, to.first()?))).unwrap();
        let (from, to) = (from.clone(), to.clone());
        all.get_mut(&to).unwrap().insert(from.clone());
        assert!(cycles(all).contains_key(&from), "{folder}");
    }
}

#[test]
fn no_system_imports_another() {
    let mut all = imports("core/analysis/src/systems", "crate::systems::");
    // It joins what a run's own system says with what the machines say.
    assert_eq!(all.remove("verdict").unwrap(), BTreeSet::from(["network".into()]));
    assert!(all.values().all(BTreeSet::is_empty), "{all:?}");
}

#[test]
fn the_rules_page_is_what_the_rules_give_and_has_every_cause() {
    let page = Scratch::new().run("rules").exits(0).out;
    assert!(page == include_str!("../../docs/rules.md"), "run `footwork rules > docs/rules.md`");
    let all = sources("core/analysis/src/systems");
    let named = all.iter().flat_map(|(_, code)| code.split("Cause::new(").skip(1));
    let keys = named.filter_map(|rest| rest.trim_start().strip_prefix('"')?.split('"').next());
    let keys: BTreeSet<_> = keys.filter(|&key| key != "unknown").collect();
    let missing = keys.iter().filter(|key| !page.contains(&format!("\n| `{key}` |")));
    assert!(keys.len() > 50);
    assert_eq!(Vec::from_iter(missing), [&""; 0]);
}
