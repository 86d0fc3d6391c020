//! Several files, stacked by column name.

use crate::common::{Folder, assert_near};
use crate::writers;
use aided::engine::{self, Data, Options};
use serde_json::Value;

const HEADER: &str = "person,case,condition,decision,reference";

/// One person's two decisions, of which the aided one is right.
fn of_person(name: &str) -> String {
    format!("{HEADER}\n{name},c1,with,yes,yes\n{name},c2,without,yes,no\n")
}

fn groups(report: &Value) -> Vec<&str> {
    report["groups"].as_object().unwrap().keys().map(String::as_str).collect()
}

#[test]
fn files_of_any_format_and_column_order_give_the_report_of_one_file() {
    let folder = Folder::new();
    let whole = "person,case,condition,decision,reference,seconds\n\
        ann,c1,with,yes,yes,1.5\nann,c2,without,yes,no,2.25\n\
        bob,c1,without,no,yes,1234\nbob,c2,with,no,no,4.5\n\
        cyd,c1,with,no,yes,1.234\ncyd,c2,without,no,no,6\n\
        dan,c1,without,yes,yes,7.5\ndan,c2,with,no,no,8\n";
    let ann =
        "case,condition,decision,reference,seconds\nc1,with,yes,yes,1.5\nc2,without,yes,no,2.25";
    // The text 1.234 is a thousand times larger here than in the next file.
    let bob =
        "Seconds;REFERENCE;Decision;Condition;Case\n1.234;yes;no;without;c1\n4,5;no;no;with;c2";
    let cyd = r#"{"case":"c1","condition":"with","decision":"no","reference":"yes","seconds":1.234}
        {"seconds":6,"case":"c2","condition":"without","decision":"no","reference":"no"}"#;
    let dan = writers::sheet_rows(&[
        ["condition", "case", "decision", "reference", "seconds"],
        ["without", "c1", "yes", "yes", "7.5"],
        ["with", "c2", "no", "no", "8"],
    ]);
    folder.write("whole.csv", whole).write("ann.csv", ann).write("bob.csv", bob);
    folder.write("cyd.jsonl.gz", writers::gzip(cyd.as_bytes()));
    folder.write("dan.xlsx", writers::workbook(&[("Other", &dan), ("Data", &dan)]));
    let files = "ann.csv bob.csv cyd.jsonl.gz dan.xlsx --map person=file --sheet Data --json";
    for flags in ["", "--by person", "--where person!=ann"] {
        let expected = folder.run(&format!("report whole.csv --json {flags}")).exits(0).json();
        assert_eq!(folder.run(&format!("report {files} {flags}")).exits(0).json(), expected);
    }
    folder.run("check ann.csv bob.csv --sheet Data").refuses(&["not an .xlsx workbook"]);
}

#[test]
fn a_log_and_both_layouts_of_a_label_sheet_can_be_split_anywhere() {
    let wide = "item,ann,bob\n1,a,a\n2,a,b\n3,b,b\n4,b,b\n";
    for (example, file) in
        [("review", "reviews.csv"), ("labels", "labels.csv"), ("labels", "w.csv")]
    {
        let folder = Folder::new();
        folder.write("w.csv", wide).run(&format!("init --example {example}")).exits(0);
        let whole = folder.read(file);
        let lines: Vec<&str> = whole.lines().collect();
        let (first, second) = lines.split_at(lines.len() / 2 + 1);
        folder.write("a.csv", first.join("\n"));
        folder.write("b.csv", [&lines[..1], second].concat().join("\n"));
        let [one, two] = [file, "a.csv b.csv"]
            .map(|files| folder.run(&format!("report {files} --json")).exits(0).json());
        assert_eq!((&one["kind"], &one["metrics"]), (&two["kind"], &two["metrics"]));
    }
}

#[test]
fn the_column_file_has_the_shortest_names_that_differ() {
    let folder = Folder::new();
    for place in ["d/north", "d/south"] {
        std::fs::create_dir_all(folder.path(place)).unwrap();
    }
    let names = ["d/north/a.csv", "d/north/a.txt", "d/south/a.csv", "d/south/b.1.csv"];
    for name in names {
        folder.write(name, of_person(name));
    }
    for (files, expected) in [
        ("d/north/a.csv d/south/b.1.csv", &["a", "b.1"][..]),
        ("d/north/a.csv d/north/a.txt", &["a.csv", "a.txt"]),
        ("./d/north/a.csv d/north/../south/a.csv", &["north/a", "south/a"]),
        (&names[..3].join(" "), &["north/a.csv", "north/a.txt", "south/a.csv"]),
    ] {
        let report = folder.run(&format!("report {files} --by file --json")).exits(0).json();
        assert_eq!(groups(&report), expected);
    }
    folder.write("own.csv", format!("{HEADER},File\nann,c1,with,yes,yes,c1.png\n"));
    let run = |by| folder.run(&format!("report own.csv d/north/a.csv --by {by} --json")).exits(0);
    assert_eq!(groups(&run("file").json()), ["", "c1.png"]);
    assert_eq!(groups(&run("source_file").json()), ["a", "own"]);
    assert!(run("file").out.contains("the files' names are in `source_file`"));
}

#[test]
fn a_column_that_a_file_lacks_is_empty_there_unless_it_is_needed() {
    let folder = Folder::new();
    folder.write("a.csv", format!("{HEADER},site\nann,c1,with,yes,yes,north\n"));
    folder.write("b.csv", of_person("bob"));
    let run = folder.run("report a.csv b.csv --by site --json").exits(0);
    assert_eq!(groups(&run.json()), ["", "north"]);
    assert!(run.out.contains("The column `site` cannot be found in b.csv, so it is empty there."));
    folder.write("c.csv", of_person("cyd").replace("decision", "answer"));
    folder
        .run("check a.csv c.csv b.csv")
        .refuses(&["c.csv: it has no column `decision`", "`answer`"]);
    folder.write("d.csv", of_person("dan").replace("decision", "answer"));
    folder.run("check c.csv d.csv").refuses(&["aided check c.csv d.csv --map decision=answer"]);
}

#[test]
fn a_rater_whom_a_file_lacks_gave_no_label_there_and_not_the_empty_set() {
    let folder = Folder::new();
    folder.write("a.csv", "item,ann,bob,cyd\n1,x,x,y\n").write("b.csv", "item,ann,bob\n2,y,y\n");
    folder.run("check a.csv b.csv").exits(0);
    folder.run("check a.csv b.csv --multi-label").refuses(&["b.csv: it has no column `cyd`"]);
}

#[test]
fn errors_and_notes_name_the_file_and_its_own_line() {
    let folder = Folder::new();
    folder.write("a.csv", of_person("ann"));
    let check = |rows: &str, flags: &str| {
        folder.write("b.csv", format!("Title\n{}{rows}", of_person("bob")));
        folder.run(&format!("check a.csv b.csv --json {flags}"))
    };
    for flags in ["", "--where case!=c2", "--where file!=a"] {
        check("cyd,c1,with,yes,\n", flags).refuses(&["b.csv, line 5: the reference is empty"]);
    }
    check("ann,c2,without,no,no\n", "").refuses(&["b.csv, line 5: person", "on line 3 of a.csv"]);
    check("cyd,c1\n", "").refuses(&["b.csv, line 5: the row that starts"]);
    check(",c1,with,no,yes\n,c2,with,no,no\n", "")
        .refuses(&["b.csv: 2 faults in its rows\n  line 5:"]);
    let notes = check("cyd,c1,with,NA,yes\n", "").exits(0).out;
    assert!(notes.contains("the first on line 5 of b.csv"), "{notes}");
    assert!(notes.contains("In b.csv: The header is on line 2."), "{notes}");

    folder.write("a.csv", of_person("ann") + "\n\n\n,c1,with,no,yes\n");
    check(",c2,with,no,no\n", "")
        .refuses(&["line 7 of a.csv: the person", "line 5 of b.csv: the person"]);
    let files = Data::files(["a.csv", "b.csv"].map(|name| folder.path(name)));
    let error = engine::check(files, &Options::default()).unwrap_err();
    assert_eq!((error.file(), error.line()), (folder.path("a.csv").to_str(), Some(7)));
    assert!(engine::check(Data::Files(Vec::new()), &Options::default()).is_err());
}

#[test]
fn each_file_settles_its_own_dates_and_a_setting_serves_those_that_cannot() {
    let folder = Folder::new();
    // Read in the file's own order, each person's unaided decision is the earlier one.
    for (name, first, second) in [
        ("a", "02/03/2025", "14/03/2025"),
        ("b", "03/02/2025", "03/14/2025"),
        ("c", "02/03/2025", "01/04/2025"),
        ("z", "2025-03-01T09:00Z", "2025-03-02T09:00Z"),
    ] {
        let rows = format!("{name},c1,without,no,yes,{first}\n{name},c1,with,yes,yes,{second}\n");
        folder.write(&format!("{name}.csv"), format!("{HEADER},order\n{rows}"));
    }
    let is_reversed =
        |words| folder.run(&format!("check {words} --json")).exits(0).out.contains("came first,");
    assert!(!is_reversed("a.csv b.csv"));
    folder.run("check a.csv b.csv c.csv").refuses(&["c.csv: 2 faults", "--dates day-first"]);
    assert!(!is_reversed("a.csv b.csv c.csv --dates day-first"));
    assert!(is_reversed("a.csv b.csv c.csv --dates month-first"));
    folder.run("check a.csv z.csv").refuses(&["z.csv: 2 faults", "cannot be compared with"]);
}

#[test]
fn a_file_cannot_be_given_twice_and_a_copy_is_noted() {
    let folder = Folder::new();
    folder.write("a.csv", of_person("ann")).write("copy.csv", of_person("ann"));
    folder.run("check a.csv copy.csv a.csv").refuses(&["a.csv: it is given twice"]);
    folder.run("check a.csv ./a.csv").refuses(&["./a.csv: it is the same file as a.csv"]);
    folder.run("check - -").refuses(&["given twice"]);
    if cfg!(unix) {
        std::fs::hard_link(folder.path("a.csv"), folder.path("link.csv")).unwrap();
        folder.run("check a.csv link.csv").refuses(&["link.csv: it is the same file as a.csv"]);
    }
    let notes = folder.run("check a.csv copy.csv --map person=file --json").exits(0).out;
    assert!(notes.contains("copy.csv has the same bytes as a.csv"), "{notes}");
    folder.run_with_input("check a.csv -", of_person("bob")).exits(0);
}

#[test]
fn a_thousand_files_give_a_few_notes() {
    let folder = Folder::new();
    let names: Vec<String> = (0..1000).map(|person| format!("p{person}.csv")).collect();
    for (person, name) in names.iter().enumerate() {
        let rows = format!("{name},c1,with,yes,yes,x\n{name},c2,without,yes,no,x\n");
        folder.write(name, format!("Title {person}\n{HEADER},own{person}\n{rows}"));
    }
    let report = folder.run(&format!("report {} --json", names.join(" "))).exits(0).json();
    assert_eq!(report["people"], 1000);
    assert_near(&report["metrics"]["accuracy_difference"]["estimate"], 1.0, 0.0);
    assert!(report["notes"].as_array().unwrap().len() < 25);
}

#[test]
fn a_folder_and_a_pattern_stand_for_their_tables_without_lock_files() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("in")).unwrap();
    folder.write("in/a.csv", of_person("a")).write("in/b.csv", of_person("b"));
    folder.write("in/~$b.csv", "\tAnn").write("in/.DS_Store", "x").write("in/policy.yaml", "x");
    let listed = folder.run("report in/a.csv in/b.csv --json").exits(0).json();
    for files in ["in", "in/*.csv", "i?/[ab].csv", "in/a.csv in/b.csv in/~$b.csv"] {
        assert_eq!(
            folder.run(&format!("report {files} --json")).exits(0).json(),
            listed,
            "{files}"
        );
    }
    folder.run("report in/*.xlsx").refuses(&["no file matches"]);
    folder.run("report in/~$b.csv").refuses(&["lock file"]);
    folder.run("report in --html in/a.csv").refuses(&["would overwrite the input"]);
    std::fs::create_dir(folder.path("in/late")).unwrap();
    folder.write("in/late/c.csv", of_person("c")).run("report in").refuses(&["late"]);
}

/// The rows of a person who is named by their file, and who gains on every case.
fn unnamed(person: usize) -> String {
    crate::common::table("case,decision_without,decision_with,reference,seconds_with", 2, |case| {
        format!("c{case},{},{case},{case},{}", 1 - case, person + 1)
    })
}

#[test]
fn a_copy_of_a_persons_file_is_refused_by_its_name() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("old")).unwrap();
    folder.write("ann.csv", unnamed(0)).write("bob.csv", unnamed(1));
    for copy in
        ["ann.tsv", "ann (1).csv", "Ann - Copy.csv", "Copy of ann.csv", "ann_v2.csv", "old/ann.csv"]
    {
        let report = format!("report ann.csv bob.csv '{copy}' --map person=file --json");
        folder.write(copy, unnamed(2)).run(&report).refuses(&[
            copy,
            "count twice",
            "--distinct-ids",
        ]);
        assert_eq!(folder.run(&format!("{report} --distinct-ids")).json()["people"], 3);
        assert_eq!(folder.run(&format!("{report} --fold-ids")).json()["people"], 2);
    }
    let by_folder = folder.run("report ann.csv old/ann.csv --map person=file --json");
    assert_eq!(by_folder.exits(0).json()["people"], 2);
}

#[test]
fn files_that_are_alike_hold_a_verdict_that_needs_them_all() {
    type Naming = fn(usize) -> String;
    let copies: [(Naming, usize); 2] =
        [(|at| format!("q{at}.csv"), 0), (|at| format!("p{at} Kopie.csv"), 100)];
    for (name, change) in copies {
        let folder = Folder::new();
        let rule = "{id: r, metric: accuracy_difference, minimum: 0, second_look: true}";
        folder.write("p.yaml", format!("input: {{columns_checked: true}}\nrules: [{rule}]"));
        for person in 0..5 {
            folder.write(&format!("p{person}.csv"), unnamed(person));
            folder.write(&name(person), unnamed(person + change));
        }
        let gate = "gate *.csv --map person=file --policy p.yaml --json";
        assert_eq!(folder.run(gate).exits(4).json()["rules"][0]["held_by"][0], "files_alike");
        folder.run(&format!("{gate} --distinct-ids")).exits(0);
        folder.run(&format!("{gate} --fold-ids")).exits(3);
    }
}
