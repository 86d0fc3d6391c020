//! Whole outputs, so that no word or figure changes unseen.

use crate::common::{Folder, repository};

/// Runs the commands on an example of `init`, and holds all that they print to a file of that name.
/// A line such as `> summary.md` stands for the file that an earlier command wrote.
fn assert_prints(example: &str, commands: &[&str]) {
    let folder = Folder::new();
    folder.run(&format!("init --example {example}")).exits(0);
    let printed = commands.iter().map(|command| match command.strip_prefix("> ") {
        Some(name) => format!("$ cat {name}\n{}\n", folder.read(name)),
        None => {
            let run = folder.run(command);
            format!("$ aided {command}\n{}(exit {})\n\n", run.out, run.status)
        }
    });
    let printed = String::from_iter(printed).replace(env!("CARGO_PKG_VERSION"), "VERSION");
    expect_test::expect_file![repository(&format!("tests/snapshots/{example}.txt"))]
        .assert_eq(&printed);
}

#[test]
fn a_study() {
    assert_prints(
        "human-ai",
        &[
            "check decisions.csv",
            "report decisions.csv",
            "gate decisions.csv --policy policy.yaml --receipt r.json --markdown s.md --junit j.xml",
            "> s.md",
            "> j.xml",
            "verify r.json",
            "plan decisions.csv --cases 30 --method betting",
            "audit --replications 200 --out results",
            "verify results",
        ],
    );
}

#[test]
fn a_team() {
    assert_prints("sheets", &["gate sheets --assigned sheet.csv --policy policy.yaml --verbose"]);
    assert_prints("team", &["gate finished.db", "report finished.db"]);
}

#[test]
fn a_review_log() {
    assert_prints("review", &["gate reviews.csv --policy policy.yaml --verbose"]);
}

#[test]
fn a_label_sheet() {
    assert_prints("labels", &["gate labels.csv --policy policy.yaml --verbose"]);
}

#[test]
fn routed_cases() {
    assert_prints(
        "routing",
        &["defer past.csv --label fraud --score score --route new.csv --capacity 60"],
    );
}
