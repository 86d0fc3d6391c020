//! The sheets that people fill in, on their way out and on their way back.

use std::io::Read;

use crate::common::{Folder, Run, assert_near, table};
use calamine::{Data, Reader, Xlsx};
use serde_json::Value;

type Rows = Vec<Vec<String>>;

const NAMES: [&str; 3] = ["Ann", "Bob", "Cyd"];
const TEXTS: [&str; 4] = ["=1+1", "007", "1/2", "<b>&amp;"];

/// Twelve cases. The reference is `pay` for all but each third, and the output is wrong on each fourth.
fn assigned(flags: &str) -> Folder {
    let label = |is_paid: bool| if is_paid { "pay" } else { "refer" };
    let cases = table("case,text,reference,output,why_correct", 12, |case| {
        let (reference, is_right) = (case % 3 > 0, case % 4 > 0);
        let [reference, output] = [reference, reference == is_right].map(label);
        format!("c{case},{},{reference},{output},secret-{case}", TEXTS[case % 4])
    });
    let folder = Folder::new();
    folder.write("cases.csv", cases).write("names.txt", NAMES.join("\n"));
    let command = "assign cases.csv --names names.txt --seed 5 --out sheet.csv --sheets out";
    folder.run(&format!("{command} {flags}")).exits(0);
    folder
}

fn files(folder: &Folder) -> Vec<String> {
    let names = folder.path("out").read_dir().unwrap().map(|it| it.unwrap().file_name());
    let mut files: Vec<_> = names.map(|name| format!("out/{}", name.display())).collect();
    files.sort();
    files
}

/// The cells of the first sheet, all of which must be text or empty.
fn rows(folder: &Folder, file: &str) -> Rows {
    let mut book: Xlsx<_> = calamine::open_workbook(folder.path(file)).unwrap();
    assert!(book.worksheet_formula("cases").unwrap().is_empty());
    let text = |cell: &Data| match cell {
        Data::String(text) => text.clone(),
        Data::Empty => String::new(),
        other => panic!("{other:?} is not text"),
    };
    book.worksheet_range("cases")
        .unwrap()
        .rows()
        .map(|row| row.iter().map(text).collect())
        .collect()
}

fn edit(folder: &Folder, file: &str, change: impl FnOnce(&mut Rows)) {
    let mut rows = rows(folder, file);
    change(&mut rows);
    let mut book = rust_xlsxwriter::Workbook::new();
    book.add_worksheet().set_name("cases").unwrap().write_row_matrix(0, 0, &rows).unwrap();
    book.save(folder.path(file)).unwrap();
}

/// Everybody takes the output where they see it, and otherwise says `refer`.
fn filled(flags: &str) -> Folder {
    let folder = assigned(flags);
    for file in files(&folder) {
        edit(&folder, &file, |rows| {
            let output = rows[0].iter().position(|name| name == "output");
            for row in &mut rows[1..] {
                let seen = output.map(|place| row[place].clone()).filter(|it| !it.is_empty());
                *row.last_mut().unwrap() = seen.unwrap_or("refer".into());
            }
        });
    }
    folder
}

fn report(folder: &Folder, flags: &str) -> Run {
    folder.run(&format!("report {} --assigned sheet.csv --json {flags}", files(folder).join(" ")))
}

fn note(report: &Value, code: &str) -> String {
    let found = report["notes"].as_array().unwrap().iter().find(|note| note["code"] == code);
    found.unwrap_or_else(|| panic!("no {code} in {}", report["notes"]))["message"].to_string()
}

#[test]
fn a_sheet_follows_the_organisers_and_shows_the_output_only_where_it_may_be_seen() {
    let folder = assigned("");
    let sheet = folder.read("sheet.csv");
    let mut planned = sheet.lines().skip(1).map(|line| line.split(',').collect::<Vec<_>>());
    for name in NAMES {
        let rows = rows(&folder, &format!("out/{name}.xlsx"));
        assert_eq!(rows[0], ["person", "order", "case", "text", "output", "decision"]);
        for (row, plan) in rows[1..].iter().zip(planned.by_ref()) {
            let text = TEXTS[plan[2][1..].parse::<usize>().unwrap() % 4];
            let output = if plan[3] == "with" { plan[6] } else { "" };
            assert_eq!(row, &[name, plan[1], plan[2], text, output, ""]);
        }
    }
    assert!(planned.next().is_none());
}

#[test]
fn no_part_of_a_workbook_depends_on_the_references() {
    let folder = assigned("--design before_after");
    let cases = folder.read("cases.csv");
    let swapped = cases.replace(",pay,pay,", ",refer,pay,").replace("secret", "other");
    assert_ne!(swapped, cases);
    folder.write("cases.csv", swapped);
    let flags = "--names names.txt --seed 5 --design before_after --sheets again";
    folder.run(&format!("assign cases.csv {flags}")).exits(0);
    for file in files(&folder) {
        let bytes = |file: &str| std::fs::read(folder.path(file)).unwrap();
        assert!(bytes(&file) == bytes(&file.replace("out/", "again/")), "{file}");
    }
    assert!(!rows(&folder, "out/Ann-round-1.xlsx")[0].contains(&"output".into()));
    assert!(rows(&folder, "out/Ann-round-2.xlsx").iter().all(|row| !row[4].is_empty()));
}

#[test]
fn a_sheet_offers_the_answers_as_a_list() {
    let folder = assigned("--answers refer,pay,deny");
    let mut book: Xlsx<_> = calamine::open_workbook(folder.path("out/Ann.xlsx")).unwrap();
    let answers = book.worksheet_range("answers").unwrap();
    assert_eq!(
        Vec::from_iter(answers.cells().map(|it| it.2.to_string())),
        ["refer", "pay", "deny"]
    );
    let file = std::fs::File::open(folder.path("out/Ann.xlsx")).unwrap();
    let (mut archive, mut xml) = (zip::ZipArchive::new(file).unwrap(), String::new());
    archive.by_name("xl/worksheets/sheet1.xml").unwrap().read_to_string(&mut xml).unwrap();
    assert!(xml.contains(r#"sqref="F2:F13"><formula1>answers!$A$1:$A$3"#), "{xml}");
    folder.run("assign cases.csv --people 2 --seed 1 --sheets new --answers pay,deny").refuses(&[
        "cases.csv",
        "line 2",
        "`refer` is not among the answers",
    ]);
}

#[test]
fn filled_sheets_are_never_overwritten() {
    let folder = filled("");
    let before = rows(&folder, "out/Cyd.xlsx");
    folder
        .run("assign cases.csv --names names.txt --seed 6 --sheets out")
        .refuses(&["exists already"]);
    assert_eq!(rows(&folder, "out/Cyd.xlsx"), before);
}

#[test]
fn returned_sheets_give_what_the_organisers_sheet_would_if_it_were_filled_in() {
    for (design, flags) in [
        ("--design crossed", ""),
        ("--design before_after", ""),
        ("--design between_people", ""),
        ("--design crossover", "--design crossover"),
        ("--arms without,with,explained", "--arms without,with,explained"),
    ] {
        let folder = filled(design);
        let fill = |line: &str| {
            let output = line.rsplit(',').nth(2).unwrap();
            let decision = if line.contains(",without,") { "refer" } else { output };
            line.replacen(",,", &format!(",{decision},"), 1) + "\n"
        };
        folder.write("whole.csv", folder.read("sheet.csv").lines().map(fill).collect::<String>());
        let whole = folder.run(&format!("report whole.csv --json {flags}")).exits(0).json();
        let returned = report(&folder, flags).exits(0).json();
        for field in ["design", "people", "decisions", "metrics", "can_decide"] {
            assert_eq!(returned[field], whole[field], "{design} {field}");
        }
    }
}

#[test]
fn a_lost_sheet_and_an_empty_answer_are_missing_decisions_with_a_name() {
    let folder = filled("--design before_after");
    std::fs::remove_file(folder.path("out/Bob-round-2.xlsx")).unwrap();
    edit(&folder, "out/Cyd-round-1.xlsx", |rows| rows[3].last_mut().unwrap().clear());
    let found = report(&folder, "").exits(0).json();
    assert!(note(&found, "not_returned").contains("`Bob`. So 12 decisions"));
    assert!(note(&found, "answers_empty").contains("`Cyd`. So 1 decision"));
    assert_eq!(found["metrics"]["accuracy_with"]["missing"], 12);
    assert_eq!(found["metrics"]["accuracy_without"]["missing"], 1);
}

#[test]
fn a_changed_sheet_is_an_error_that_names_the_file() {
    type Change = fn(&mut Rows);
    let changes: [(Change, &str); 5] = [
        (|rows| rows[2][2] = "c99".into(), "does not give the case `c99` to `Bob`"),
        (|rows| rows[2][0] = "Eve".into(), "has no person `Eve`"),
        (|rows| rows[2][3] = "edited".into(), "`text` is `edited`"),
        (|rows| rows[2][2] = rows[3][2].clone(), "at another place in the order"),
        (|rows| rows[2] = rows[1].clone(), "already decided"),
    ];
    for (change, cause) in changes {
        let folder = filled("");
        edit(&folder, "out/Bob.xlsx", change);
        report(&folder, "").refuses(&["Bob.xlsx", "line 3", cause]);
    }
}

#[test]
fn rows_may_be_sorted_but_a_sheet_may_not_come_back_twice() {
    let folder = filled("");
    let before = report(&folder, "").exits(0).json();
    edit(&folder, "out/Ann.xlsx", |rows| rows[1..].reverse());
    let sorted = report(&folder, "").exits(0).json();
    for metric in ["accuracy_difference", "accuracy_difference_for_team", "over_reliance"] {
        let lower = before["metrics"][metric]["lower"].as_f64().unwrap();
        assert_near(&sorted["metrics"][metric]["lower"], lower, 1e-12);
    }
    std::fs::copy(folder.path("out/Ann.xlsx"), folder.path("out/copy.xlsx")).unwrap();
    edit(&folder, "out/copy.xlsx", |rows| rows[1..].reverse());
    report(&folder, "").refuses(&["copy.xlsx", "Ann.xlsx", "came back twice"]);
}

#[test]
fn sheets_need_the_organisers_sheet_that_was_written_with_them() {
    let folder = filled("");
    folder.run("report out/Ann.xlsx out/Bob.xlsx").refuses(&["add --assigned"]);
    let flags = "--names names.txt --seed 5 --design between_people";
    folder.write("sheet.csv", folder.run(&format!("assign cases.csv {flags}")).exits(0).out);
    report(&folder, "").refuses(&["the output is shown", "as unaided"]);
}

#[test]
fn the_team_example_passes_but_its_sheets_cannot_vouch_for_a_workflow() {
    let folder = Folder::new();
    folder.run("init --example team").exits(0);
    std::fs::rename(folder.path("sheets"), folder.path("out")).unwrap();
    let gate = format!("gate {} --assigned sheet.csv --json", files(&folder).join(" "));
    let passed = folder.run(&format!("{gate} --policy policy.yaml")).exits(0).json();
    assert_eq!((&passed["people"], &passed["design"]), (&10.into(), &"before_after".into()));

    folder.write("wide.yaml", "rules: [{id: r, metric: accuracy_difference, minimum: 0}]");
    let open = folder.run(&format!("{gate} --policy wide.yaml")).exits(3).json();
    let rule = &open["rules"][0];
    assert_eq!(rule["narrower_claim"], "accuracy_difference_for_team", "{rule}");
    assert!(rule["reason"].as_str().unwrap().contains("before"), "{rule}");
    let held = folder.run(&format!("{gate} --policy wide.yaml --workflow keep_or_adopt"));
    assert_eq!(held.exits(4).json()["rules"][0]["held_by"][0], "workflow_broken");
}
