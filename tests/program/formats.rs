//! Files that other programs export or join: further headers, other formats and sparse JSON.

use crate::common::{Folder, Run};
use crate::writers;
use serde_json::Value;
use writers::{gzip, sheet_rows, utf16, workbook, zip};

const HEADER: &str = "item,ann,bob\n";
const ROWS: &str = "1,y,y\n2,y,n\n3,n,n\n";

fn run(file: impl AsRef<[u8]>, flags: &str) -> Run {
    Folder::new().write("d", file).run(&format!("report d --json {flags}"))
}

#[track_caller]
fn report(file: impl AsRef<[u8]>, flags: &str) -> Value {
    run(file, flags).exits(0).json()
}

#[test]
fn the_further_header_rows_of_a_survey_are_skipped_with_a_note() {
    let clean = report([HEADER, ROWS].concat(), "");
    let ids = ["_recordId", "QID1", "QID2"].map(|id| format!(r#""{{""ImportId"":""{id}""}}""#));
    let headers = format!("{HEADER}Item,\"Is it\nspam?\",Is it spam?\n{}\n", ids.join(","));
    let (first, rest) = ROWS.split_at(6);
    for (file, skipped) in [
        (format!("{headers}{ROWS}"), "2 further header rows of a survey, from line 2"),
        (format!("{headers}{first}{headers}{rest}"), "4 further header rows"),
    ] {
        let found = report(file, "");
        assert_eq!(found["metrics"], clean["metrics"]);
        assert!(found["notes"].to_string().contains(skipped), "{}", found["notes"]);
    }
    let rows = "ResponseId,ann,bob\nResponse ID,Spam?,Spam?\n".to_owned() + ROWS;
    let rows: Vec<Vec<&str>> = rows.lines().map(|row| row.split(',').collect()).collect();
    let found = report(workbook(&[("Sheet0", &sheet_rows(&rows))]), "--map item=ResponseId");
    assert_eq!(found["metrics"], clean["metrics"]);
}

#[test]
fn a_second_header_is_refused_at_its_line_unless_it_repeats_the_first() {
    for second in ["item,bob,ann", "bob,ann,item", "\u{feff}Item,Bob,Ann", "item,ann,cy"] {
        run(format!("{HEADER}{ROWS}{second}\n4,y,n\n"), "").refuses(&["line 5", "second header"]);
    }
    let joined = report(format!("{HEADER}{ROWS}\u{feff}{HEADER}4,y,n\n"), "");
    assert_eq!(joined["metrics"], report(format!("{HEADER}{ROWS}4,y,n\n"), "")["metrics"]);
}

#[test]
fn labels_that_are_also_column_names_make_no_second_header() {
    let sheet = "human,model,item\nhuman,human,1\nmodel,human,2\nhuman,model,3\n";
    assert_eq!(report(sheet, "")["items"], 3);
}

#[test]
fn a_file_of_another_format_is_named_with_what_to_do() {
    let zipped = |name: &str| zip(&[(name.into(), [HEADER, ROWS].concat().into())]);
    let tar = [&b"d.csv"[..], &[0; 252], b"ustar\x0000"].concat();
    for (file, parts) in [
        (zipped("survey.csv"), ["zip archive that holds `survey.csv`", "unpack it"]),
        (zipped("content.xml"), [".ods", "save it as CSV"]),
        (gzip(b"X\n\0\0\0\x03\0\x04\x03\x01"), [".rds", "write.csv"]),
        (gzip(b"RDX3\nX\n\0\0\0\x03"), [".RData", "write.csv"]),
        (gzip(&tar), ["tar archive", "unpack it"]),
        (b"PAR1\x15\x04\x15\x10".into(), ["Parquet", "export it again"]),
        (b"$FL2@(#) IBM SPSS STATISTICS".into(), ["SPSS", "export it as CSV"]),
        (b"<stata_dta><header>".into(), ["Stata", "export it as CSV"]),
        (b"<!DOCTYPE html>\n<title>Sign in</title>".into(), ["web page", "save it as CSV"]),
    ] {
        run(file, "").refuses(&parts);
    }
}

/// JSON lines in which each item is rated by `ann`, and by a rater who rates no other.
fn own_raters(items: usize) -> String {
    let line = |item| {
        let (site, label) = (item % 2, item % 4 / 3);
        format!("{{\"item\":{item},\"site\":{site},\"ann\":0,\"r{item}\":{label}}}\n")
    };
    (0..items).map(line).collect()
}

#[test]
fn json_lines_with_a_key_for_each_row_read_as_their_long_form() {
    let row = |item| format!("{item},ann,0\n{item},r{item},{}\n", item % 4 / 3);
    let long = String::from_iter((1..400).step_by(2).map(row));
    let long = report(format!("item,rater,label\n{long}"), "");
    assert_eq!(report(own_raters(400), "--where site=1")["metrics"], long["metrics"]);
}

#[test]
fn json_lines_with_too_many_keys_are_refused() {
    run(own_raters(17_000), "").refuses(&["line 16382", "16,384 columns"]);
    run(own_raters(8_000), "--multi-label").refuses(&["50,000,000", "one row for each rating"]);
}

#[test]
fn policies_and_piped_results_are_decoded_as_tables_are() {
    let policy = "rules: [{id: qualité, metric: human_agreement, minimum: 0}]";
    let folder = Folder::new();
    folder.write("d", [HEADER, ROWS].concat());
    let gate = |policy: &[u8]| folder.write("p.yaml", policy).run("gate d --policy p.yaml --json");
    let expected = gate(policy.as_bytes()).json();
    assert_eq!(gate(&utf16(policy, u16::to_be_bytes)).json()["rules"], expected["rules"]);
    gate(&encoding_rs::WINDOWS_1252.encode(policy).0).refuses(&["p.yaml, line 1", "UTF-8"]);
    assert_eq!(expected["rules"][0]["id"], "qualité");
    let piped = utf16(&expected.to_string(), u16::to_le_bytes);
    folder.run_with_input("render - --html page.html", piped).exits(0);
    assert!(folder.read("page.html").contains("qualité"));
}

#[test]
fn a_last_row_of_totals_is_skipped_only_if_it_adds_up() {
    let sheet = "item,ann,bob\na,1,1\nb,2,3\nc,3,3\n";
    let found = report(format!("{sheet}Total:,6,7\n"), "");
    assert_eq!(found["metrics"], report(sheet, "")["metrics"]);
    assert!(found["notes"].to_string().contains("Line 5 starts with `Total:`"));
    let found = report(format!("{sheet}total,2,1\n"), "");
    assert_eq!((&found["items"], &found["notes"][0]["code"]), (&4.into(), &"totals_row".into()));
}
