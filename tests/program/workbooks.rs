//! Workbooks whose stored values are not all that a person sees in them.

use crate::common::{Folder, Run, assert_near};
use crate::writers;
use serde_json::Value;

/// Parts of a workbook beside its cells.
#[derive(Default)]
struct Extras<'a> {
    merged: &'a [&'a str],
    hidden_rows: &'a [usize],
    /// Counted from 1.
    hidden_column: Option<usize>,
    calculates_on_load: bool,
}

/// A workbook from comma-separated rows. `=` is a formula with no value, `=V` one whose value is V,
/// and `N@S` the number N in style S of [`writers::workbook_parts`].
fn workbook(rows: &str, extras: &Extras<'_>) -> Vec<u8> {
    let content = |cell: &str| match (cell.strip_prefix('='), cell.split_once('@')) {
        (Some(""), _) => "><f>Z1</f><v/>".into(),
        (Some("''"), _) => " t=\"str\"><f>Z1</f><v></v>".into(),
        (Some(value), _) if value.parse::<f64>().is_ok() => format!("><f>Z1</f><v>{value}</v>"),
        (Some(value), _) => format!(" t=\"str\"><f>Z1</f><v>{value}</v>"),
        (_, Some((number, style))) => format!(" s=\"{style}\"><v>{number}</v>"),
        _ if cell.starts_with('#') => format!(" t=\"e\"><v>{cell}</v>"),
        _ if cell.parse::<f64>().is_ok() => format!("><v>{cell}</v>"),
        _ => format!(" t=\"inlineStr\"><is><t>{cell}</t></is>"),
    };
    let mut xml = String::new();
    for (row, line) in rows.lines().zip(1..) {
        let hidden = u8::from(extras.hidden_rows.contains(&line));
        xml += &format!("<row r=\"{line}\" hidden=\"{hidden}\">");
        for (cell, letter) in row.split(',').zip('A'..).filter(|cell| !cell.0.is_empty()) {
            xml += &format!("<c r=\"{letter}{line}\"{}</c>", content(cell));
        }
        xml += "</row>";
    }
    let merged = extras.merged.iter().map(|range| format!("<mergeCell ref=\"{range}\"/>"));
    let merged = format!("<mergeCells>{}</mergeCells></worksheet>", String::from_iter(merged));
    let columns = extras.hidden_column.map_or(String::new(), |place| {
        format!("<cols><col min=\"{place}\" max=\"{place}\" hidden=\"1\"/></cols>")
    });
    let calculation = u8::from(extras.calculates_on_load);
    let calculation = format!("<calcPr fullCalcOnLoad=\"{calculation}\"/></workbook>");
    let mut parts = writers::workbook_parts(&[("Data", &xml)]);
    for (_, bytes) in &mut parts {
        *bytes = String::from_utf8_lossy(bytes)
            .replace("<worksheet>", &format!("<worksheet>{columns}"))
            .replace("</worksheet>", &merged)
            .replace("</workbook>", &calculation)
            .into();
    }
    writers::zip(&parts)
}

fn plain(rows: &str) -> Vec<u8> {
    workbook(rows, &Extras::default())
}

fn run(file: impl AsRef<[u8]>, flags: &str) -> Run {
    Folder::new().write("d", file).run(&format!("report d --json {flags}"))
}

#[track_caller]
fn report(file: impl AsRef<[u8]>, flags: &str) -> Value {
    run(file, flags).exits(0).json()
}

#[track_caller]
fn reads_as(book: &[u8], csv: &str) -> Value {
    let found = report(book, "");
    assert_eq!(found["metrics"], report(csv, "")["metrics"]);
    found
}

fn note<'a>(report: &'a Value, code: &str) -> Option<&'a str> {
    report["notes"].as_array()?.iter().find(|note| note["code"] == code)?["message"].as_str()
}

const LOG: &str = "item,reviewer,action,planted,extra\n1,a,approve,ONE,x\n2,a,reject,TWO,x\n";

fn log(one: &str, two: &str) -> String {
    LOG.replace("ONE", one).replace("TWO", two)
}

#[test]
fn a_formula_that_was_never_calculated_is_refused_by_its_cell() {
    run(plain(&log("1", "=")), "").refuses(&["cell D3", "never calculated", "save it"]);
    let on_load = Extras { calculates_on_load: true, ..Extras::default() };
    for stand_in in ["=0", "=''"] {
        run(workbook(&log(stand_in, stand_in), &on_load), "").refuses(&["cell D2", "save it"]);
    }
    run(plain("item,ann,bob\n1,y,y\n2,n,=\n"), "").refuses(&["cell C3"]);
    run(plain("item,ann,=\n1,y,y\n2,n,y\n"), "").refuses(&["cell C1"]);
    run(plain("item,ann,bob\n=,=,=\n"), "").refuses(&["cell A2"]);
}

#[test]
fn calculated_formulas_are_read_even_where_they_give_nothing() {
    let on_load = Extras { calculates_on_load: true, ..Extras::default() };
    reads_as(&workbook(&log("=0", "=1"), &on_load), &log("0", "1"));
    reads_as(&plain(&log("=0", "=0")), &log("0", "0"));
    reads_as(&plain(&log("=''", "=yes")), &log("", "yes"));
}

#[test]
fn an_uncalculated_column_stops_only_what_reads_it() {
    let book = plain(&log("0", "1").replace(",x", ",="));
    reads_as(&book, &log("0", "1"));
    for flags in ["--by extra", "--where extra!=x", "--map seconds=extra"] {
        run(&book, flags).refuses(&["cell E2"]);
    }
    let folder = Folder::new();
    folder.write("d", plain("case,probability,label,x\n1,0.2,0,=\n2,0.9,1,=\n"));
    for command in
        ["escalate d --features all", "experts d --out team", "assign d --people 2 --seed 1"]
    {
        folder.run(command).refuses(&["cell D2"]);
    }
}

#[test]
fn a_merged_value_belongs_to_every_cell_of_its_range() {
    let down = Extras { merged: &["D2:D3"], ..Extras::default() };
    let found = reads_as(&workbook(&log("1", ""), &down), &log("1", "1"));
    assert!(note(&found, "merged_cells").unwrap().contains("D2"));

    let both_ways = Extras { merged: &["A1:D1", "B3:C4"], ..Extras::default() };
    let book = workbook("Title\nitem,ann,bob,cy\n1,y,,n\n2,,,y\n3,n,y,n\n4,n,n,n\n", &both_ways);
    reads_as(&book, "item,ann,bob,cy\n1,y,y,n\n2,y,y,y\n3,n,y,n\n4,n,n,n\n");
}

#[test]
fn an_error_cell_is_missing_and_is_refused_as_a_reference() {
    let found = report(plain("item,ann,bob\n1,y,y\n2,y,n\n3,#REF!,#REF!\n4,#SPILL!,#SPILL!\n"), "");
    assert_near(&found["metrics"]["human_agreement"]["estimate"], 0.5, 0.0);
    assert!(note(&found, "read_as_missing").unwrap().contains("#REF!"));
    run(plain("person,case,condition,decision,reference\na,1,with,y,#REF!\n"), "")
        .refuses(&["line 2", "#REF!"]);
}

#[test]
fn numbers_are_equal_when_their_fifteen_digits_are_and_long_ids_stay_apart() {
    let book = plain(
        "item,ann,bob\n1234567890123456,0.3,0.30000000000000004\n\
         1234567890123457,3,2.9999999999999996\n3,0.3,0.300000000000001\n",
    );
    assert_near(&report(book, "")["metrics"]["human_agreement"]["estimate"], 2.0 / 3.0, 1e-12);
}

#[test]
fn hidden_rows_and_columns_are_read_with_a_note() {
    let sheet = "item,ann,bob\n1,y,y\n2,y,n\n3,n,n\n";
    let hidden = Extras { hidden_rows: &[3, 4], hidden_column: Some(3), ..Extras::default() };
    let found = reads_as(&workbook(sheet, &hidden), sheet);
    assert!(note(&found, "hidden_rows").unwrap().contains("2 hidden rows"));
    assert!(note(&found, "hidden_columns").unwrap().contains("`bob`"));
    assert_eq!(report(plain(sheet), "")["notes"], report(sheet, "")["notes"]);
}

/// Two decisions of one person on one case. The one with the output is on the first row.
fn study(order: [&str; 2], seconds: [&str; 2]) -> String {
    format!(
        "person,case,condition,decision,reference,order,seconds\n\
         a,1,with,y,y,{},{}\na,1,without,n,y,{},{}\n",
        order[0], seconds[0], order[1], seconds[1]
    )
}

#[test]
fn order_is_kept_whatever_format_shows_it() {
    for [early, late] in [
        ["0.375@4", "0.625@4"],
        ["0.96875@4", "1.03125@4"],
        ["0.96875@2", "1.03125@2"],
        ["1@3", "2@3"],
        ["9@1", "10@1"],
        ["9999@3", "10000@3"],
        ["45365.25@1", "45365.5@1"],
        ["45365@3", "45366"],
    ] {
        let is_output_first =
            |order| note(&report(plain(&study(order, ["1", "2"])), ""), "output_first").is_some();
        assert!(is_output_first([early, late]) && !is_output_first([late, early]), "{early}");
    }
}

#[test]
fn seconds_are_read_from_times_past_a_day_and_from_numbers_shown_as_dates() {
    for (cells, seconds) in [
        (["0.0625@4", "1.25@4"], ["5400", "108000"]),
        (["0.0625@2", "1.25@2"], ["5400", "108000"]),
        (["0.5@3", "12.5@3"], ["0.5", "12.5"]),
        (["0.5@1", "20000@1"], ["0.5", "20000"]),
    ] {
        reads_as(&plain(&study(["2", "1"], cells)), &study(["2", "1"], seconds));
    }
    let exported = study(["2", "1"], ["1:30:00", "30:00:00"]);
    reads_as(exported.as_bytes(), &study(["2", "1"], ["5400", "108000"]));
}

#[test]
fn a_rating_shown_as_a_date_is_still_its_number() {
    reads_as(
        &plain("item,ann,bob\n1,1@3,1\n2,2@1,2\n3,0@3,1\n"),
        "item,ann,bob\n1,1,1\n2,2,2\n3,0,1\n",
    );
}

#[test]
fn durations_that_pandas_stored_as_days_are_read_as_seconds() {
    let times = |style: &str| {
        let row = |(place, seconds): (usize, f64)| {
            let condition = ["without", "with"][place % 2];
            format!("p{},c{place},{condition},a,a,{}{style}\n", place / 2, seconds / 86_400.0)
        };
        let rows = String::from_iter([60.0, 30.5, 80.0, 40.5].into_iter().enumerate().map(row));
        plain(&format!("person,case,condition,decision,reference,seconds\n{rows}"))
    };
    let report = |file| {
        let flags = "--map score=seconds --score-range 0:180";
        Folder::new().write("d.xlsx", file).run(&format!("report d.xlsx --json {flags}"))
    };
    let found = report(times("@5")).exits(0).json();
    assert_near(&found["metrics"]["seconds_with"]["estimate"], 35.5, 1e-9);
    assert_near(&found["metrics"]["score_difference"]["estimate"], -34.5, 1e-9);
    report(times("")).refuses(&["d.xlsx, line 2", "they are not seconds", "86,400"]);
}

#[test]
fn a_cut_or_a_range_in_percent_applies_to_cells_shown_as_percent() {
    let rows = "person,case,condition,decision,reference,output,score\n\
                a,1,with,yes,yes,0.57@6,0.9@6\na,2,without,no,no,0.56@6,0.4@6\n\
                b,1,without,yes,yes,0.57@6,0.5@6\nb,2,with,no,no,0.56@6,0.8@6";
    for (cut, range, gain) in [("57", "0:100", 40.0), ("57%", "0:1", 0.4), ("0.57", "0:1", 0.4)] {
        let flags = format!("--cut output={cut}:no:yes --score-range {range}");
        let run = Folder::new()
            .write("d.xlsx", plain(rows))
            .run(&format!("report d.xlsx --json {flags}"));
        let metrics = &run.exits(0).json()["metrics"];
        assert_near(&metrics["system_accuracy"]["estimate"], 1.0, 0.0);
        assert_near(&metrics["score_difference"]["estimate"], gain, 1e-9);
    }
}
