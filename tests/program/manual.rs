//! Runs every `aided` command of the README and the manual, page by page in an empty folder.
//!
//! A `sh` block is run; a command that should not exit 0 says so, as in `# exits 3`. A block marked
//! `file=NAME` is written to that file first. A block marked `printed` must be part of what the
//! page's commands have printed or written so far, but for any `...` in it.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::common::{Folder, repository};
use rayon::prelude::*;

fn pages() -> Vec<PathBuf> {
    let docs = repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    docs.filter(|path| path.extension().is_some_and(|end| end == "md"))
        .chain([repository("README.md")])
        .collect()
}

/// The arguments of a line that runs the program, however it is started.
fn arguments(line: &str) -> Option<&str> {
    line.strip_prefix("aided ").or(line.strip_prefix("cargo run --release -- "))
}

fn on_one_line(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// The text of every CSV file below `path`.
fn tables_in(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| tables_in(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_none_or(|end| end != "csv") => String::new(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

fn run_page(page: &Path) -> usize {
    let (text, folder) = (std::fs::read_to_string(page).unwrap(), Folder::new());
    let path = format!(
        "{}:{}",
        crate::common::binary().parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let (mut commands, mut printed) = (0, String::new());
    for block in text.split("\n```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = info.split_once("file=") {
            folder.write(name, format!("{body}\n"));
        }
        if info.ends_with(" printed") {
            let printed = on_one_line(&(printed.clone() + &tables_in(&folder.path(""))));
            for part in body.lines().flat_map(|line| line.split("...")).map(on_one_line) {
                assert!(printed.contains(&part), "{page:?} shows `{part}`, which nothing prints");
            }
        }
        for line in body.replace("\\\n", " ").lines().filter(|_| info == "sh").filter_map(arguments)
        {
            let expected =
                line.split_once("# exits ").map_or(0, |(_, status)| status[..1].parse().unwrap());
            let mut shell = Command::new("bash");
            shell
                .args(["-o", "pipefail", "-c", &format!("aided {line}")])
                .current_dir(folder.path(""))
                .env("PATH", &path);
            let run = shell.output().unwrap();
            assert_eq!(
                run.status.code(),
                Some(expected),
                "{page:?}: aided {line}\n{}",
                String::from_utf8_lossy(&run.stderr)
            );
            printed += &String::from_utf8_lossy(&run.stdout);
            commands += 1;
        }
    }
    commands
}

#[test]
fn every_command_in_the_manual_runs() {
    assert!(pages().par_iter().map(|page| run_page(page)).sum::<usize>() >= 40);
}

#[test]
fn every_link_in_the_manual_leads_somewhere() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).map(|rest| rest.split_once(')').unwrap().0);
        for target in targets.filter(|target| !target.starts_with("http")) {
            let (file, anchor) = target.split_once('#').unwrap_or((target, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            assert!(file.exists(), "{page:?} links to {target}");
            let slug = |line: &str| {
                line.trim_start_matches(['#', ' '])
                    .to_lowercase()
                    .replace(' ', "-")
                    .replace(['`', ',', ':', '?', '\''], "")
            };
            let has_anchor = || {
                std::fs::read_to_string(&file)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && slug(line) == anchor)
            };
            assert!(anchor.is_empty() || has_anchor(), "{page:?} links to {target}");
        }
    }
}
