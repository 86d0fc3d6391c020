//! Imports between the top-level modules point only downward, so that they can form no circle.

use std::path::{Path, PathBuf};

/// From the bottom up. A module may use only those in earlier layers.
const LAYERS: [&[&str]; 14] = [
    &["base"],
    &["interval", "table"],
    &["measure"],
    &["study", "labels", "defer", "escalate"],
    &["review"],
    &["assign"],
    &["store"],
    &["audit"],
    &["worlds"],
    &["plan"],
    &["engine"],
    &["render"],
    &["serve"],
    &["cli"],
];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// The source files below `path`. Unit tests may use any layer, and are left out.
fn sources(path: &Path) -> Vec<PathBuf> {
    match path.read_dir() {
        _ if path.file_stem().is_some_and(|name| name == "tests") => Vec::new(),
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

/// What `source` names from the top of the crate and may not, as a file of `module`.
fn upward_imports<'a>(module: &str, source: &'a str) -> Vec<&'a str> {
    let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
    let paths = lines.flat_map(|line| line.split("crate::").skip(1));
    let names = paths.map(|path| path.split(|c: char| !c.is_alphanumeric()).next().unwrap());
    names
        .filter(|&name| {
            name != module && layer(name).is_none_or(|used| Some(used) >= layer(module))
        })
        .collect()
}

#[test]
fn imports_point_only_downward() {
    for entry in crate::common::repository("src").read_dir().unwrap() {
        let path = entry.unwrap().path();
        let module = path.file_stem().unwrap().to_str().unwrap();
        if ["lib", "main"].contains(&module) {
            continue;
        }
        assert!(layer(module).is_some(), "give `{module}` a place in LAYERS");
        for file in sources(&path) {
            let source = std::fs::read_to_string(&file).unwrap();
            assert_eq!(upward_imports(module, &source), [""; 0], "in {}", file.display());
            // A chain of `super` that reaches the top of the crate would get round the check.
            let depth = file.strip_prefix(&path).unwrap().components().count();
            let to_the_top = "super::".repeat(depth + usize::from(!file.ends_with("mod.rs")));
            let code = source.split("#[cfg(test)]\nmod tests {").next().unwrap();
            assert!(!code.contains(&to_the_top), "{} leaves its module by `super`", file.display());
        }
    }
}

#[test]
fn the_check_sees_imports_that_point_up_or_sideways() {
    let source = "use crate::base::note;\nuse crate::table::Table;\nlet kind = crate::engine::Kind;\n\
                  use crate::{cli, audit};\nuse crate::interval::Method;";
    assert_eq!(upward_imports("interval", source), ["table", "engine", ""]);
}
