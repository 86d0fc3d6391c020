//! `--join`, and the policies, receipts and pages of a study that is kept in several files.

use crate::common::Folder;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const CASES: &str = "case,reference,output\n07,yes,yes\nc2,no,yes\n";
const PEOPLE: &str = "site,person\nnorth,ann\nsouth,bob\n";
const DECISIONS: &str = "person,case,condition,decision\n\
    ann,c2,without,yes\nann,07,with,yes\nbob,07,without,no\nbob,c2,with,yes\n";

fn study() -> Folder {
    let folder = Folder::new();
    folder.write("d.csv", DECISIONS).write("cases.csv", CASES).write("people.csv", PEOPLE);
    folder
}

#[test]
fn joined_tables_give_the_report_of_one_file() {
    let folder = study();
    let whole = "person,case,condition,decision,reference,output,site,land\n\
        ann,c2,without,yes,no,yes,north,a\nann,07,with,yes,yes,yes,north,a\n\
        bob,07,without,no,yes,yes,south,b\nbob,c2,with,yes,no,yes,south,b\n";
    folder.write("whole.csv", whole).write("sites.csv", "Site;land\nsouth;b\nnorth;a\n");
    let joins = "--join cases.csv:case --join people.csv:Person --join sites.csv:site";
    for flags in ["--by land --json", "--where site=south --json"] {
        let expected = folder.run(&format!("report whole.csv {flags}")).exits(0).json();
        assert_eq!(folder.run(&format!("report d.csv {joins} {flags}")).exits(0).json(), expected);
    }
}

#[test]
fn logs_and_label_sheets_take_joins() {
    let folder = Folder::new();
    folder.write("items.csv", "item,topic\n1,x\n2,y\n");
    folder.write("log.csv", "item,reviewer,action\n1,ann,approve\n2,ann,reject\n");
    folder.write("sheet.csv", "item,rater,label\n1,ann,a\n1,bob,a\n2,ann,b\n2,bob,a\n");
    for file in ["log.csv", "sheet.csv"] {
        let command = format!("report {file} --join items.csv:item --by topic --json");
        assert_eq!(folder.run(&command).exits(0).json()["groups"]["y"]["items"], 1);
        folder.write(file, folder.read(file).replace("\n2,", "\n3,"));
        folder.run(&command).refuses(&[file, "item `3` has no row in items.csv"]);
    }
}

#[test]
fn the_key_may_be_a_mapped_field_under_either_name() {
    let folder = study();
    let expected = folder.run("report d.csv --join cases.csv:case --json").exits(0).json();
    folder.write("d.csv", DECISIONS.replace("case", "slide"));
    let file = if cfg!(unix) { "cases at 09:30.csv" } else { "other cases.csv" };
    for (header, column) in [("case", "case"), ("case", "slide"), ("slide", "case")] {
        folder.write(file, CASES.replace("case", header));
        let command = format!("report d.csv --map case=slide --join '{file}:{column}' --json");
        assert_eq!(folder.run(&command).exits(0).json(), expected);
    }
    folder
        .run("check d.csv --join cases.csv:slide")
        .refuses(&["cases.csv: there is no column `slide`"]);
    folder.run("check d.csv --join cases.csv").refuses(&["write FILE:COLUMN"]);
}

#[test]
fn a_fault_in_a_joined_table_is_named_at_its_own_line() {
    for (cases, parts) in [
        (
            format!("{CASES}07,yes,yes\n"),
            &["cases.csv, line 4: case `07` is already on line 2"][..],
        ),
        (format!("{CASES},yes,yes\n"), &["cases.csv, line 4: the case is empty"]),
        (CASES.replace("c2,no", "c2,"), &["cases.csv, line 3: the reference is empty"]),
        (
            CASES.replace("output", "Decision"),
            &["cases.csv: ", "`Decision`", "d.csv", "rename or remove"],
        ),
    ] {
        study().write("cases.csv", cases).run("check d.csv --join cases.csv:case").refuses(parts);
    }
    let folder = study();
    folder.write("cases.csv", CASES.replace("no,yes", "no,NA") + "c9,no,no\n");
    let notes = folder.run("check d.csv --join cases.csv:case --json").exits(0).out;
    assert!(notes.contains("the first on line 3 of cases.csv"), "{notes}");
    assert!(notes.contains("1 row of cases.csv matched nothing: case `c9`."), "{notes}");
}

#[test]
fn a_row_needs_a_match_unless_a_filter_on_its_own_columns_drops_it() {
    let folder = study();
    let check = |flags: &str| folder.run(&format!("check d.csv --join cases.csv:case {flags}"));
    folder.write("d.csv", DECISIONS.replace("07", "7"));
    check("").refuses(&[
        "d.csv, line 3: case `7` has no row in cases.csv, which has `07`",
        "--fold-ids",
    ]);
    check("--fold-ids").exits(0);
    folder.write("d.csv", format!("{DECISIONS}ann,practice,with,no\n"));
    check("--where case!=practice").exits(0);
    for flags in ["", "--where person=ann", "--where output=yes"] {
        check(flags).refuses(&["d.csv, line 6: case `practice` has no row in cases.csv"]);
    }
}

/// Two stacked files with the same name, a table that the policy joins, and one for a flag to join.
fn kept_in_folders() -> Folder {
    let folder = Folder::new();
    for site in ["north", "south"] {
        std::fs::create_dir_all(folder.path(&format!("a/{site}"))).unwrap();
        let rows = (0..20).map(|at| format!("{site}{at},07,no,yes\n{site}{at},c2,no,no\n"));
        let header = "person,case,decision_without,decision_with\n".to_owned();
        folder.write(&format!("a/{site}/d.csv"), header + &String::from_iter(rows));
    }
    let policy = "input: {join: {cases.csv: case}}\n\
                  rules: [{id: helps, metric: accuracy_difference, minimum: 0.1, second_look: true}]\n";
    folder.write("a/p.yaml", policy).write("a/cases.csv", CASES);
    folder.write("a/sites.csv", "file,land\nnorth/d,x\nsouth/d,y\n");
    folder
}

const GATE: &str = "gate a/north/d.csv a/south/d.csv --policy a/p.yaml --join a/sites.csv:file";
const TABLES: [&str; 4] = ["north/d.csv", "south/d.csv", "cases.csv", "sites.csv"];

#[test]
fn a_receipt_and_a_page_hold_every_file() {
    let folder = kept_in_folders();
    folder.run(&format!("{GATE} --receipt a/r.json --html page.html")).exits(0);
    let receipt: Value = serde_json::from_str(&folder.read("a/r.json")).unwrap();
    for (place, path) in TABLES.into_iter().enumerate() {
        let sha256 = hex::encode(Sha256::digest(folder.read(&format!("a/{path}"))));
        let (entry, role) = (&receipt["inputs"][place], if place < 2 { "input" } else { "joined" });
        assert_eq!(
            json!([entry["role"], entry["path"], entry["sha256"]]),
            json!([role, path, sha256])
        );
        assert!(folder.read("page.html").contains(&sha256));
    }
    std::fs::rename(folder.path("a"), folder.path("b")).unwrap();
    folder.run("verify b/r.json").exits(0);
    for path in TABLES {
        let (file, verify) =
            (format!("b/{path}"), || folder.run("verify b/r.json --json").exits(1));
        let original = folder.read(&file);
        folder.write(&file, format!("{original}\n"));
        assert!(verify().out.contains(&format!(", {path}, has changed")));
        std::fs::remove_file(folder.path(&file)).unwrap();
        assert!(verify().out.contains(&format!(", {path}, is not where")));
        folder.write(&file, original);
    }
}

#[test]
fn no_output_overwrites_a_stacked_or_joined_file() {
    let folder = kept_in_folders();
    for path in TABLES.map(|path| format!("a/{path}")) {
        let before = folder.read(&path);
        folder.run(&format!("{GATE} --receipt {path}")).refuses(&["--receipt would"]);
        let report = GATE.replacen("gate", "report", 1);
        folder.run(&format!("{report} --html ./{path}")).refuses(&["--html would"]);
        assert_eq!(folder.read(&path), before);
    }
}

#[test]
fn a_flag_that_replaces_the_policys_table_is_reported() {
    let folder = kept_in_folders();
    let run = folder.write("cases.csv", CASES).run(&format!("{GATE} --join cases.csv:case --json"));
    let expected = ["A flag replaced the policy's `--join cases.csv:case`."];
    assert_eq!(run.exits(0).json()["overrides"], json!(expected));
}
