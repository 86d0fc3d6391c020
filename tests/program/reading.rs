//! Files as people have them, through the real program.

use std::io::Write;

use crate::common::{Folder, assert_near};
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

fn run(file: impl AsRef<[u8]>, flags: &str) -> crate::common::Run {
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
    let flags = "--encoding windows-1252";
    reads_as_clean(&bytes, flags);
    assert!(note(&report(&bytes, flags), "lines_skipped").contains("`Pilot study`"));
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
                  where: [case!=check]\n  planned: [case]\nrules:\n  - {id: r, metric: accuracy_difference, minimum: 0, second_look: true}\n";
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
    assert!(note(&report(CLEAN.replacen("ann", "Ann", 1), ""), "id_spelling").contains("`Ann`"));
}

/// The measures of a file, which are the same however it was saved.
#[track_caller]
fn measures(file: &str) -> Value {
    run(file, "").exits(0).json()["metrics"].clone()
}

#[test]
fn ends_of_rows_and_of_files_that_programs_write_change_no_figure() {
    let (header, rows) = CLEAN.split_once('\n').unwrap();
    let numbered = |separator: &str| {
        let quoted = |row: &str| format!("\"{}\"", row.replace(',', &format!("\"{separator}\"")));
        let rows = rows.lines().zip(1..).map(|(row, at)| quoted(&format!("{at},{row}")) + "\n");
        quoted(header) + "\n" + &String::from_iter(rows)
    };
    for saved in [
        format!("{header},Approve,Reject\n{rows}"),
        format!("{header},remark\n{}", rows.replacen(",A\n", ",A,hard one\n", 2)),
        format!("{CLEAN}END OF FILE\n"),
        format!("{CLEAN}EOF,,,,,,,,\n"),
        format!("{CLEAN}\n(8 rows)\nExported on March 3, 2025\n"),
        numbered("\t"),
        numbered(" "),
    ] {
        assert_eq!(measures(&saved), measures(CLEAN), "{saved}");
    }
}

#[test]
fn a_row_that_may_have_lost_a_cell_in_its_middle_is_refused() {
    let file = "person,case,condition,decision,reference,output\n\
                a,1,with,no,no,yes\na,2,without,yes,no\nb,1,without,no,no,yes\nb,2,with,no,yes,no\n";
    run(file, "").refuses(&["d.csv, line 3", "has 5 cells, and the header has 6"]);
    run(&CLEAN[..CLEAN.len() - 5], "").refuses(&["d.csv, line 9", "has 8 cells"]);
}

#[test]
fn every_usual_spelling_of_a_duration_gives_its_seconds() {
    let with = |time: &str, other: &str| {
        let header = "person,case,condition,decision,reference,seconds";
        run(format!("{header}\na,1,with,x,x,\"{time}\"\na,2,without,x,x,\"{other}\"\n"), "")
    };
    for (time, seconds) in [
        ("2:05.1", 125.1),
        ("2:05,1", 125.1),
        ("0 days 00:02:05.100000", 125.1),
        ("1 day, 0:00:56", 86_456.0),
        ("PT2M5.1S", 125.1),
        ("P0DT0H2M5S", 125.0),
        ("2m 5s", 125.0),
        ("1.5 mins", 90.0),
    ] {
        let found = with(time, "3").exits(0).json();
        assert_near(&found["metrics"]["seconds_with"]["estimate"], seconds, 1e-9);
    }
    let settled = with("2:05", "1:00.5").exits(0).json();
    assert_near(&settled["metrics"]["seconds_with"]["estimate"], 125.0, 0.0);
    with("2:05", "3").refuses(&["d.csv, line 2", "0:02:05"]);
}

#[test]
fn times_with_the_name_of_a_zone_are_put_in_order() {
    let pair = |first: &str, second: &str| {
        let header = "person,case,condition,decision,reference,order";
        run(format!("{header}\na,1,without,x,x,{first}\na,1,with,x,x,{second}\n"), "")
    };
    let notes = |first, second| pair(first, second).exits(0).json()["notes"].clone();
    let codes = |notes: Value| {
        Vec::from_iter(notes.as_array().unwrap().iter().map(|it| it["code"].clone()))
    };
    assert_ne!(codes(notes("1", "2")), codes(notes("2", "1")));
    for (earlier, later) in [
        ("Mon Jun 03 09:01:00 PDT 2024", "Mon Jun 03 09:02:00 PDT 2024"),
        ("Mon Jun  3 09:01:00 2024", "Mon Jun  3 09:02:00 2024"),
        ("2024-11-03 01:50:00 PDT", "2024-11-03 01:10:00 PST"),
        ("2024-06-03 09:01 America/Lima", "2024-06-03 09:02 America/Lima"),
        ("2024-06-03 09:01:00 +0530 IST", "2024-06-03 04:00:00 +0000 UTC"),
    ] {
        assert_eq!(codes(notes(earlier, later)), codes(notes("1", "2")), "{earlier}");
        assert_eq!(codes(notes(later, earlier)), codes(notes("2", "1")), "{earlier}");
    }
    pair("2024-06-03 09:01 IST", "2024-06-03 09:02 KST").refuses(&["cannot be compared"]);
}

#[test]
fn percentages_are_shares_and_cannot_be_mixed_with_bare_numbers() {
    let file = |last: &str| {
        format!(
            "person,condition,score\na,with,85%\na,without,35 %\nb,with,\"60,5%\"\nb,without,{last}\n"
        )
    };
    let gain = |flags| run(file("10,5%").replace("10,5%", "\"10,5%\""), flags).exits(0).json();
    assert_near(&gain("--score-range 0:1")["metrics"]["score_difference"]["estimate"], 0.5, 1e-12);
    assert_near(
        &gain("--score-range 0:100")["metrics"]["score_difference"]["estimate"],
        50.0,
        1e-9,
    );
    run(file("10"), "").refuses(&["d.csv, line 5", "no percent sign"]);
}

#[test]
fn json_that_is_keyed_by_person_or_by_row_is_a_study() {
    let row = |case: u8, condition: &str, decision: &str| {
        format!(
            r#""case":{case},"condition":"{condition}","decision":"{decision}","reference":"y""#
        )
    };
    let [aided, alone] = [row(1, "with", "y"), row(2, "without", "n")];
    let totals = r#"{"ann":{"score_with":3.5,"score_without":2},"bob":{"score_with":4.5,"score_without":4}}"#;
    let by_case = format!(r#"{{"1":{{{aided}}},"2":{{{alone}}}}}"#);
    for (file, flags, metric) in [
        (
            format!(r#"{{"ann":[{{{aided}}},{{{alone}}}],"bob":[{{{aided}}},{{{alone}}}]}}"#),
            "",
            "accuracy",
        ),
        (format!(r#"{{"ann":{by_case},"bob":{by_case}}}"#), "--map person=key", "accuracy"),
        (totals.into(), "", "score"),
        (
            totals.replace("score_with\"", "b\"").replace("score_without", "a"),
            "--map person=key --map score_with=b --map score_without=a",
            "score",
        ),
    ] {
        let found = run(&file, flags).exits(0).json();
        assert_eq!((&found["kind"], &found["people"]), (&"study".into(), &2.into()), "{file}");
        assert_near(&found["metrics"][format!("{metric}_difference")]["estimate"], 1.0, 0.0);
    }
}

#[test]
fn text_that_is_not_utf_8_is_refused_at_its_line_until_its_encoding_is_named() {
    let latin: Vec<u8> = CLEAN.chars().map(|letter| letter as u8).collect();
    run(&latin, "").refuses(&["d.csv, line 6", "--encoding windows-1252"]);
    assert_eq!(run(&latin, "--encoding windows-1252").json(), run(CLEAN, "").json());
    let folder = Folder::new();
    let policy = b"# Z\xfcrich\nrules: [{id: r, metric: accuracy_difference, minimum: 0}]";
    folder.write("d.csv", CLEAN).write("p.yaml", policy);
    folder.run("gate d.csv --policy p.yaml").refuses(&["p.yaml, line 1", "UTF-8"]);
}
