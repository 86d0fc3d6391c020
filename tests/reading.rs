//! Files as people have them, through the real program.

mod common;

use std::io::Write;

use common::{Folder, assert_near};
use serde_json::Value;

const CLEAN: &str = "\
person,case,condition,decision,reference,output,order,seconds,arm
ann,1.1,without,no,yes,yes,1,12.5,A
ann,1.1,with,yes,yes,yes,2,3.5,A
ann,1.10,without,no,no,yes,3,20.5,A
ann,1.10,with,yes,no,yes,4,4.5,A
zoë,1.1,without,no,yes,yes,1,30.5,B
zoë,1.1,with,yes,yes,yes,2,5.5,B
zoë,1.10,without,,no,yes,3,,B
zoë,1.10,with,no,no,yes,4,6.5,B
";

fn run(file: impl AsRef<[u8]>, flags: &str) -> common::Run {
    Folder::new().write("d.csv", file).run(&format!("report d.csv --json {flags}"))
}

#[track_caller]
fn report(file: impl AsRef<[u8]>, flags: &str) -> Value {
    run(file, flags).exits(0).json()
}

#[track_caller]
fn reads_as_clean(file: impl AsRef<[u8]>, flags: &str) {
    let (found, clean) = (report(file, flags), report(CLEAN, ""));
    for key in ["design", "people", "cases", "decisions", "metrics"] {
        assert_eq!(found[key], clean[key], "{key}");
    }
}

fn note<'a>(report: &'a Value, code: &str) -> &'a str {
    let note = report["notes"].as_array().unwrap().iter().find(|note| note["code"] == code);
    note.unwrap_or_else(|| panic!("no `{code}` in {}", report["notes"]))["message"]
        .as_str()
        .unwrap()
}

fn with_header(header: &str) -> String {
    format!("{header}\n{}", CLEAN.split_once('\n').unwrap().1)
}

#[test]
fn the_clean_file_gives_what_can_be_counted_by_eye() {
    let report = report(CLEAN, "");
    assert_eq!(
        (&report["people"], &report["cases"], &report["decisions"]),
        (&2.into(), &2.into(), &8.into())
    );
    // ann gains 0; zoë gains 0.5 or 1, as her missing decision was right or wrong.
    assert_near(&report["metrics"]["accuracy_difference"]["estimate"], 0.375, 1e-12);
    assert_near(&report["metrics"]["over_reliance"]["estimate"], 0.5, 0.0);
    assert_near(&report["metrics"]["seconds_with"]["estimate"], 5.0, 0.0);
}

#[test]
fn a_european_spreadsheet_export_reads_the_same() {
    let rows = CLEAN.replace(',', ";").replace(".5", ",5").replace('\n', ";\r\n");
    let text = format!("sep=;\r\nPilot study;;;\r\n;;;\r\n{rows};;;;;;;;;\r\n");
    let bytes = encoding_rs::WINDOWS_1252.encode(&text).0;
    reads_as_clean(&bytes, "");
    assert!(note(&report(&bytes, ""), "lines_skipped").contains("`Pilot study`"));
}

#[test]
fn gzipped_json_on_standard_input_reads_the_same() {
    let mut lines = CLEAN.lines().map(|line| line.split(','));
    let header = lines.next().unwrap();
    let member = |(key, cell): (&str, &str)| match cell {
        "" => format!("\"{key}\":null"),
        "yes" | "no" => format!("\"{key}\":{}", cell == "yes"),
        _ if cell.parse::<f64>().is_ok() => format!("\"{key}\":{cell}"),
        _ => format!("\"{key}\":\"{cell}\""),
    };
    let objects: Vec<String> = lines
        .map(|row| {
            format!("{{{}}}", header.clone().zip(row).map(member).collect::<Vec<_>>().join(","))
        })
        .collect();
    reads_as_clean(format!("[{}]", objects.join(",")), "");
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(objects.join("\n").as_bytes()).unwrap();
    let piped = Folder::new().run_with_input("report - --json", packer.finish().unwrap());
    assert_eq!(piped.exits(0).json()["metrics"], report(CLEAN, "")["metrics"]);
}

#[test]
fn plain_synonyms_need_no_flag() {
    let file =
        with_header("Person ID,case_id, CONDITION ,Decision,Reference,AI output,order,seconds,arm");
    for (with, without) in [
        ("with_output", "without_output"),
        ("With AI", "no AI"),
        ("aided", "Unaided"),
        ("assisted", "unassisted"),
    ] {
        reads_as_clean(
            file.replace(",with,", &format!(",{with},"))
                .replace(",without,", &format!(",{without},")),
            "",
        );
    }
}

#[test]
fn likely_names_are_suggested_in_a_command_that_works() {
    let file = with_header("participant,Item ID,mode,answer,ground truth,output,order,seconds,arm");
    let folder = Folder::new();
    folder.write("my data.csv", file.replace(",with,", ",1,").replace(",without,", ",0,"));
    let pasted = |error: &str| error[error.find("aided check").unwrap() + 6..].trim().to_owned();
    let first = folder.run("check 'my data.csv'").exits(2);
    assert!(first.err.contains("`participant`, `Item ID`, `mode`"), "{}", first.err);
    let second = folder.run(&pasted(&first.err)).exits(2);
    let command = pasted(&second.err).replacen("check", "report --json", 1);
    assert_eq!(folder.run(&command).exits(0).json()["metrics"], report(CLEAN, "")["metrics"]);
}

#[test]
fn a_likely_optional_column_is_pointed_out_and_left_unread() {
    let report = report(CLEAN.replace("output", "prediction"), "");
    assert!(note(&report, "column_unread").contains("--map output=prediction"));
    note(&report, "output_missing");
}

#[test]
fn a_score_is_cut_into_labels_with_the_threshold_counting_as_high() {
    let scores = CLEAN.replace(",yes,1,", ",0.5,1,").replace(",yes,2,", ",0.5,2,");
    let scores = scores.replace(",yes,3,", ",0.93,3,").replace(",yes,4,", ",0.93,4,");
    reads_as_clean(&scores, "--cut output=0.5:no:yes");
    assert_near(
        &report(&scores, "--cut output=0.51:no:yes")["metrics"]["system_accuracy"]["estimate"],
        0.0,
        0.0,
    );
    run(CLEAN, "--cut output=0.5:no:yes").refuses(&["line 2", "`yes` in `output` is not a number"]);
}

const WIDE: &str = "\
who,case,first,final,reference,output,seconds_without,seconds_with
ann,check,,,,,soon,
ann,1.1,no,yes,yes,yes,12.5,3.5
ann,1.10,no,yes,no,yes,20.5,4.5
zoë,1.1,no,yes,yes,yes,30.5,5.5
zoë,1.10,,no,no,yes,,6.5
";

#[test]
fn a_wide_file_reads_the_same_once_its_attention_check_is_dropped() {
    let maps = "--map person=who --map decision_without=first --map decision_with=final";
    run(WIDE, maps).refuses(&["line 2: the reference is empty", "line 2: `soon`"]);
    let flags = format!("{maps} --where case!=check");
    reads_as_clean(WIDE, &flags);
    assert!(note(&report(WIDE, &flags), "rows_dropped").contains("1 of 5 rows"));
}

#[test]
fn a_policy_holds_the_settings_and_a_flag_overrides_them() {
    let policy = "input:\n  map: {person: who, decision_without: first, decision_with: final}\n  \
                  where: [case!=check]\nrules:\n  - {id: r, metric: accuracy_difference, minimum: 0}\n";
    let folder = Folder::new();
    folder.write("d.csv", WIDE).write("p.yaml", policy);
    let gain = |flags: &str| {
        let run = folder.run(&format!("gate d.csv --policy p.yaml --json {flags}")).exits(3);
        run.json()["metrics"]["accuracy_difference"]["estimate"].clone()
    };
    assert_near(&gain(""), 0.375, 1e-12);
    assert_near(&gain("--map decision_without=final --map decision_with=first"), -0.375, 1e-12);
    folder.write("p.yaml", policy.replace("where", "wher"));
    folder.run("gate d.csv --policy p.yaml").refuses(&["line 3", "`where`"]);
}

#[test]
fn each_group_is_the_report_of_its_own_rows() {
    let grouped = report(CLEAN, "--by arm");
    assert_eq!(grouped["groups"].as_object().unwrap().keys().collect::<Vec<_>>(), ["A", "B"]);
    assert_eq!(grouped["groups"]["B"]["metrics"], report(CLEAN, "--where arm=B")["metrics"]);
    assert_eq!(grouped["metrics"], report(CLEAN, "")["metrics"]);
    note(&report(CLEAN, "--by decision")["groups"]["yes"], "filter_after_the_fact");
}

#[test]
fn settings_that_cannot_be_meant_are_refused() {
    for (flags, parts) in [
        ("--where amr=A", &["no column `amr`", "`arm`"][..]),
        ("--where arm=a", &["keeps no row", "did you mean `A`"]),
        ("--where arm!=a", &["drops no row", "did you mean `A`"]),
        ("--where arm=A --where arm=B", &["keeps no row"]),
        ("--where order>=2", &["COLUMN=VALUE"]),
        ("--by site", &["no column `site`"]),
        ("--map persn=arm", &["did you mean `person`"]),
        ("--map decision=reference", &["both read from `reference`"]),
        ("--map case=arm --map case=order", &["twice"]),
        ("--with x --without x", &["same value"]),
        ("--cut output=0.5:no", &["THRESHOLD:LOW:HIGH"]),
    ] {
        run(CLEAN, flags).refuses(parts);
    }
    run(CLEAN.replace("arm", "Decision"), "").refuses(&["several columns could hold `decision`"]);
}

#[test]
fn faults_of_every_kind_come_together_with_both_lines_of_a_conflict() {
    let file = format!(
        "{CLEAN}\nann,1.1,with,no,yes,yes,5,1,A\nbo,1.1,with,no,no,yes,1,-4,A\n,2,maybe,no,no,no,1,1,A\n"
    );
    run(file.replace('\n', "\r\n"), "").refuses(&[
        "5 faults",
        "line 11: person `ann` already decided case `1.1` in this condition on line 3",
        "line 12: case `1.1` has the reference `no` here and `yes` on line 2",
        "line 12: `-4` in `seconds` is below zero",
        "line 13: the person is empty",
        "line 13: `maybe` is not a known condition",
    ]);
    report(format!("{CLEAN}bo,1.1,with,no,no,yes,1,4,A\n"), "--reference-per-row");
}

#[test]
fn an_ambiguous_date_is_asked_about_because_it_decides_which_came_first() {
    let dates = ["01/02/2025", "02/01/2025", "03/03/2025", "04/04/2025"];
    let file = (1..).zip(dates).fold(CLEAN.to_owned(), |file, (order, date)| {
        file.replace(&format!(",{order},"), &format!(",{date},"))
    });
    run(&file, "").refuses(&["line 2", "`01/02/2025`", "--dates day-first"]);
    note(&report(&file, "--dates day-first"), "output_first");
    assert_eq!(report(&file, "--dates month-first")["notes"], report(CLEAN, "")["notes"]);
    reads_as_clean(&file, "--map order=");
}

#[test]
fn nothing_is_retyped_in_silence() {
    let file = CLEAN.replace("without,,no,yes,3,,", "without,N/A,no,yes,3,NA,");
    reads_as_clean(&file, "");
    assert!(note(&report(&file, ""), "read_as_missing").contains("line 8"));
    assert!(note(&report(&file, ""), "read_as_empty").contains("line 8"));
    assert!(note(&report(CLEAN.replace("no", "NA"), ""), "read_as_label").contains("`NA`"));
    assert!(
        note(&report(CLEAN.replace("with,no,", "with,nope,"), ""), "label_never_right")
            .contains("`nope`")
    );
    assert!(
        note(&report(CLEAN.replacen("ann", "Ann", 1), ""), "person_spelling").contains("`Ann`")
    );
}
