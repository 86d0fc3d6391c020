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
    let command =
        "assign cases.csv --names names.txt --seed 5 --out sheet.csv --sheets out --show text";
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
    let flags = "--names names.txt --seed 5 --design before_after --sheets again --show text";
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
        .run("assign cases.csv --names names.txt --seed 6 --sheets out --show text")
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
            let output = line.rsplit(',').skip_while(|it| it.len() < 2).nth(2).unwrap();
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
    folder.run("init --example sheets").exits(0);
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

/// Assigns `cases` to one person, with sheets in `out`.
fn assign(cases: &str, flags: &str) -> (Folder, Run) {
    let folder = Folder::new();
    let command = "assign cases.csv --people 1 --seed 1 --out sheet.csv --sheets out";
    let run = folder.write("cases.csv", cases).run(&format!("{command} {flags}"));
    assert_eq!(folder.path("out").exists(), run.status == 0, "{}", run.err);
    assert_eq!(folder.path("sheet.csv").exists(), run.status == 0);
    (folder, run)
}

/// The command that `run` printed after `words`.
fn printed<'a>(run: &'a Run, words: &str) -> &'a str {
    run.err.rsplit_once(words).unwrap_or_else(|| panic!("{}", run.err)).1.trim()
}

fn markup(folder: &Folder, file: &str) -> String {
    let file = std::fs::File::open(folder.path(file)).unwrap();
    let (mut archive, mut xml) = (zip::ZipArchive::new(file).unwrap(), String::new());
    archive.by_name("xl/worksheets/sheet1.xml").unwrap().read_to_string(&mut xml).unwrap();
    xml
}

#[test]
fn people_see_only_the_columns_that_are_named() {
    let cases =
        "case,\"claim, in full\",reference,output,why\nc1,aa,pay,pay,x\nc2,bb,refer,pay,y\n";
    let (folder, asked) = assign(cases, "--design before_after --where 'case!=c 9'");
    folder.run(printed(&asked, "run: aided")).exits(0);
    asked.refuses(&["cases.csv", "`claim, in full`, `why`"]);
    assert_eq!(rows(&folder, "out/p1-round-1.xlsx")[0][3..], ["claim, in full", "decision"]);
    assert_eq!(
        rows(&assign(cases, "--show case").0, "out/p1.xlsx")[0][3..],
        ["output", "decision"]
    );
    assign(cases, "--show reference").1.refuses(&["never see the reference"]);

    assign("case,text\nc1,aa\nc2,bb\nc3,cc\n", "").1.exits(0);
    for lone in
        ["case,answer\nc1,a\nc2,b\nc3,a\n", "case,reference,guess\nc1,a,b\nc2,b,b\nc3,a,a\n"]
    {
        assign(lone, "").1.refuses(&["which columns", "--show case"]);
    }
}

/// The cell of a case, given its number, its reference and its output.
type Cell = fn(usize, &str, &str) -> String;

/// Sixty cases with a column `x`. The output is wrong on each fifth.
fn cases_with(cell: Cell) -> String {
    let label = |is_spam: bool| if is_spam { "spam" } else { "not spam" };
    table("case,reference,output,x", 60, |case| {
        let is_spam = case * case % 7 < 2;
        let [reference, output] = [is_spam, is_spam == (case % 5 > 0)].map(label);
        format!("c{case},{reference},{output},{}", cell(case, reference, output))
    })
}

#[test]
fn a_column_that_gives_a_secret_away_is_refused_unless_the_organiser_insists() {
    let (reference, output, is_right) = ("the reference", "the output on", "whether the output");
    let leaks: [(Cell, &str); 11] = [
        (|_, it, _| it.to_uppercase(), reference),
        (|case, it, _| if case == 7 { "spam" } else { it }.into(), reference),
        (|case, it, _| format!("Mail {case} was filed as {it}."), reference),
        (
            |case, it, _| if case % 2 == 0 { format!("{it} {case}") } else { case.to_string() },
            reference,
        ),
        (|_, it, _| it.len().to_string(), reference),
        (|case, it, _| format!("group {}", it.len() + case % 3), reference),
        (|case, it, _| format!("{}/{case}.png", &it[..1]), reference),
        (|case, _, it| format!("The model says {it} of mail {case}"), output),
        (|case, _, it| format!("{}%", it.len() * 10 + case % 31), output),
        (|_, truth, it| (truth == it).to_string(), is_right),
        (
            |case, truth, it| if truth == it { String::new() } else { format!("see {case}") },
            is_right,
        ),
    ];
    for (cell, secret) in leaks {
        let (folder, refused) = assign(&cases_with(cell), "--show x");
        folder.run(printed(&refused, "run: aided")).exits(0);
        assert_eq!(rows(&folder, "out/p1.xlsx")[0][3], "x");
        refused.refuses(&[&format!("`x` gives away {secret}")]);
        let status = if secret == output { 0 } else { 2 };
        assign(&cases_with(cell), "--show-with-output x").1.exits(status);
    }
    let ids = "case,reference\npos_1,a\nneg_1,b\npos_2,a\nneg_2,b\n";
    assign(ids, "").1.refuses(&["`case` gives away the reference"]);
    assign(ids, "--show-anyway case").1.exits(0);
}

#[test]
fn harmless_columns_raise_no_alarm() {
    let harmless: [Cell; 6] = [
        |case, _, _| format!("Is mail {case} spam or not spam?"),
        |case, _, _| format!("A mail about spam number {case}"),
        |case, _, _| ["north", "south", "east"][case % 3].into(),
        |case, _, _| (case * 37 % 101).to_string(),
        |_, _, _| "the same".into(),
        |_, _, _| String::new(),
    ];
    for cell in harmless {
        assign(&cases_with(cell), "--show x").1.exits(0);
    }
    let sorted = table("case,reference", 40, |case| format!("{case},{}", ["a", "b"][case / 21]));
    assign(&sorted, "").1.exits(0);
    let tiny = "case,reference,output,age\nc1,a,a,31\nc2,b,a,52\nc3,b,b,67\nc4,a,a,24\n";
    assign(tiny, "").1.exits(0);
}

#[test]
fn a_list_of_answers_is_never_a_list_of_the_right_ones() {
    let own = "case,reference\nc1,flu\nc2,gout\nc3,mumps\nc4,acne\n";
    let (folder, _) = assign(own, "");
    let book: Xlsx<_> = calamine::open_workbook(folder.path("out/p1.xlsx")).unwrap();
    assert_eq!(book.sheet_names(), ["cases"]);
    assign(own, "--answers acne,flu,gout,mumps").1.refuses(&["a list of the right answers"]);
    assign(own, "--answers acne,flu,gout,mumps --show-anyway answers").1.exits(0);
    assign(own, "--answers acne,cold,flu,gout,mumps,polio").1.exits(0);
    let shared =
        table("case,reference", 9, |case| format!("c{case},{}", ["z", "x", "y"][case % 3]));
    assert!(assign(&shared, "").1.exits(0).err.contains("choose among `x`, `y`, `z`."));
}

#[test]
fn the_output_goes_to_the_right_arm_and_the_printed_gate_compares_that_way() {
    let cases = "case,reference,output\nc1,a,a\nc2,b,a\nc3,b,b\nc4,a,a\n";
    for (flags, [with, without]) in [
        ("--arms with,without", ["with", "without"]),
        ("--arms Aided,other", ["Aided", "other"]),
        ("--arms ai,control --with ai", ["ai", "control"]),
        ("--arms ai,control --without ai", ["control", "ai"]),
        ("--with ai --without solo", ["ai", "solo"]),
    ] {
        let (folder, run) = assign(cases, flags);
        for (row, plan) in rows(&folder, "out/p1.xlsx").iter().zip(folder.read("sheet.csv").lines())
        {
            assert_eq!(row[3].is_empty(), plan.split(',').nth(3) == Some(without), "{flags}");
        }
        let gate = printed(&run, "sheet.csv").replace("--policy policy.yaml", "");
        for flags in [&*gate].into_iter().chain(flags.starts_with("--arms").then_some(flags)) {
            let found = report(&folder, flags).exits(0).json();
            assert_eq!([&found["with"], &found["without"]], [with, without]);
        }
    }
    for arms in ["ai,control", "human+AI,human", "a,b,no_help", "1,0", "ai_no_reasons,ai,control"] {
        assign(cases, &format!("--arms {arms}")).1.refuses(&["--without"]);
    }
    let (folder, _) = assign(cases, "--arms control,ai");
    folder.run("report sheet.csv --arms ai,control").refuses(&["--without control"]);
}

#[test]
fn assign_writes_everything_or_nothing_and_keeps_draws_apart() {
    let long = format!("case,reference,hidden\nc1,a,{}\nc2,b,y\n", "x".repeat(40_000));
    let folder = Folder::new();
    let command = "assign cases.csv --seed 1 --show case --sheets out";
    folder.write("cases.csv", long).write("names.txt", "Ann\n");
    folder.run(&format!("{command} --people 2 --out sheet.xlsx")).refuses(&["cannot hold"]);
    assert_eq!(folder.path("").read_dir().unwrap().count(), 2);
    folder.run(&format!("{command} --people 2 --out sheet.csv")).exits(0);
    folder.run(&format!("{command} --names names.txt --out other.csv")).refuses(&["mixed up"]);
    assert_eq!(files(&folder), ["out/p1.xlsx", "out/p2.xlsx"]);
    assert!(!folder.path("other.csv").exists());
}

#[test]
fn text_comes_back_as_it_went_in_from_either_kind_of_organisers_sheet() {
    let cases = "case,reference,output,+text\n=1,+ve,+ve,\"- one\r\n- two\"\n'@2,-ve,+ve,'=x\n\
                 c\t3,-ve,-ve,a\u{1b}b\nc4,'=z,'=z,<r>_x0041_</r>\n";
    let folder = Folder::new();
    folder.write("cases.csv", cases);
    let command = "assign cases.csv --people 1 --seed 1 --design before_after";
    folder.run(&format!("{command} --out sheet.csv --sheets out")).exits(0);
    folder.run(&format!("{command} --out sheet.xlsx")).exits(0);
    let mut book: Xlsx<_> = calamine::open_workbook(folder.path("sheet.xlsx")).unwrap();
    let (cells, sheet) = (book.worksheet_range("Sheet1").unwrap(), folder.read("sheet.csv"));
    for text in ["=1", "'@2", "+ve", "- one\r\n- two", "'=x", "a\u{1b}b", "<r>_x0041_</r>", "+text"]
    {
        assert!(cells.cells().any(|cell| cell.2 == text), "{text}");
        assert!(sheet.contains(text), "{text}");
    }
    assert!(sheet.contains(",'=1,") && sheet.contains(",\"'- one") && sheet.contains(",''=x"));
    for file in files(&folder) {
        edit(&folder, &file, |rows| {
            for row in &mut rows[1..] {
                let truth = [("=1", "+ve"), ("c4", "'=z")].into_iter().find(|it| it.0 == row[2]);
                *row.last_mut().unwrap() = truth.map_or("-ve", |it| it.1).into();
            }
        });
    }
    // This is how the sheet was written before it kept control characters.
    let spelled = sheet.replace("\r\n", r"\r\n").replace('\t', r"\t").replace('\u{1b}', r"\u{1b}");
    folder.write("earlier.csv", spelled.replace("''", "'"));
    for sheet in ["sheet.csv", "sheet.xlsx", "earlier.csv"] {
        let flags = format!("--assigned {sheet} --positive -ve --json");
        let found =
            folder.run(&format!("report {} {flags}", files(&folder).join(" "))).exits(0).json();
        assert_eq!(found["metrics"]["accuracy_with"]["count"], 4, "{sheet}");
    }
}

#[test]
fn a_sheet_can_be_sorted_and_shows_long_text() {
    let cases = |text: String| format!("case,reference,text\nc1,a,short\nc2,b,\"{text}\"\n");
    let (folder, run) = assign(&cases("Some words. ".repeat(350)), "");
    let xml = markup(&folder, "out/p1.xlsx");
    assert!(
        xml.contains(r#"<autoFilter ref="A1:F3""#) && !xml.contains("sheetProtection"),
        "{xml}"
    );
    let number = |start: &str| -> f64 {
        xml.split_once(start).unwrap().1.split('"').next().unwrap().parse().unwrap()
    };
    let (width, height) = (number(r#"min="4" max="4" width=""#), number(" ht=\""));
    assert!(width * (height / 15.0).floor() > 4_400.0 && !run.err.contains("409"), "{xml}");
    assert!(assign(&cases("line\n".repeat(40)), "").1.err.contains("all the text of `c2`, since"));
}

#[test]
fn remarks_a_deleted_order_and_the_organisers_sheet_change_no_result() {
    let folder = filled("--design before_after");
    let measures = || report(&folder, "").exits(0).json()["metrics"].clone();
    let clean = measures();
    edit(&folder, "out/Ann-round-1.xlsx", |rows| {
        rows[4].extend([String::new(), "a hard one".into()]);
        rows.push(vec!["That was fun".into()]);
    });
    assert_eq!(measures(), clean);
    for file in ["out/Bob-round-2.xlsx", "out/Bob-round-1.xlsx"] {
        edit(&folder, file, |rows| rows.iter_mut().for_each(|row| _ = row.remove(1)));
        assert_eq!(measures(), clean);
    }
    folder.write("out/sheet.csv", folder.read("sheet.csv"));
    assert_eq!(measures(), clean);

    std::fs::remove_file(folder.path("out/Bob-round-2.xlsx")).unwrap();
    report(&folder, "").refuses(&["Bob-round-1.xlsx", "keep the column `order`"]);
    folder.write("out/sheet.csv", folder.read("sheet.csv").replace(",,", ",pay,"));
    report(&folder, "").refuses(&["out/sheet.csv", "no person's sheet"]);
    folder.write("sheet.csv", b"person,case\nZo\xeb,c1\n");
    report(&folder, "--encoding windows-1252").refuses(&["sheet.csv", "sheet as UTF-8"]);
}
