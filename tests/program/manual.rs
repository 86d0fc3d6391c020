//! Runs every `aided` command of the README and the manual, page by page in an empty folder.
//!
//! A `sh` block is run; a command that should not exit 0 says so, as in `# exits 3`. A block marked
//! `file=NAME` is written to that file first.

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

fn run_page(page: &Path) -> usize {
    let (text, folder) = (std::fs::read_to_string(page).unwrap(), Folder::new());
    let path = format!(
        "{}:{}",
        crate::common::binary().parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut commands = 0;
    for block in text.split("\n```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = info.split_once("file=") {
            folder.write(name, format!("{body}\n"));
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
                    .replace(['`', ',', ':', '\''], "")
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
