//! Untidy files that must be read, and broken ones that must be refused.

use std::io::Read;

use super::writers::{gzip, sheet_rows, workbook, zip};
use super::{Table, cells, read, read_with};
use crate::table::ReadOptions;

#[track_caller]
fn refused(bytes: impl AsRef<[u8]>, parts: &[&str]) {
    let error = read(bytes).unwrap_err().to_string();
    assert!(parts.iter().all(|part| error.contains(part)), "{error}");
}

#[test]
fn what_surrounds_a_table_is_skipped_and_noted() {
    for (file, notes) in [
        ("sep=;\na;b;c\n1,5;2;3\n", 0),
        ("a, b, c\n \n\"1,5\", \"2\" , 3\n,,\n", 0),
        ("a;b;c;\n1,5;2;3;;\n", 0),
        ("Results, March\n\na;b;c\n1,5;2;3\n", 1),
        ("Results;;\nExported;today;\n;;\na;b;c\n1,5;2;3\n", 1),
        (";a;b;c\n0;1,5;2;3\n", 1),
        ("```csv\na,b,c\n\"1,5\",2,3\n```\n", 1),
        ("// today\n{\"a\":\"1,5\",\"b\":2,\"c\":3}\n", 1),
        ("a|b|c\n1,5|2|3\na|b|c\n", 1),
    ] {
        let table = read(file).unwrap();
        assert_eq!(table.header(), ["a", "b", "c"], "{file}");
        assert_eq!(
            (cells(&table), table.notes().len()),
            (vec![vec!["1,5", "2", "3"]], notes),
            "{file}"
        );
    }
    assert_eq!(read(",a,b\nx,1,2\n").unwrap().header(), ["column 1", "a", "b"]);
}

#[test]
fn the_digest_is_of_the_bytes_as_they_came() {
    // From `printf 'a,b\n1,2\n' | sha256sum`.
    assert_eq!(
        read("a,b\n1,2\n").unwrap().digests()[0].sha256,
        "492d5ea496056f1a6a6592241032fab764c321596317930b4fa0e1e8bc3b7470"
    );
    assert_ne!(
        read(gzip(b"a,b\n1,2\n")).unwrap().digests()[0].sha256,
        read("a,b\n1,2\n").unwrap().digests()[0].sha256
    );
}

#[test]
fn an_open_quote_is_blamed_on_the_line_where_it_opens() {
    refused("a,b\n1,\"yes\n2,no\n3,no\n", &["line 2", "never closes"]);
    refused("a,b\n1,\"yes\n2,no\n3,\"no\"\n", &["line 2", "does not close"]);
    assert_eq!(cells(&read("a,b\n5\" disk,x\n").unwrap()), [["5\" disk", "x"]]);
}

#[test]
fn the_first_twenty_bad_rows_are_reported_together() {
    refused("a,b\r\n1,2\r\n\r\n3\r\n", &["f, line 4", "1 cell"]);
    let rows = "1,2,3\n1,2,3\n1,2,3\n1,2,3\n4,5,6,7\n".repeat(25);
    let error = read(format!("a,b,c\n{rows}")).unwrap_err().to_string();
    assert!(
        error.contains("25 faults") && error.contains("line 101:") && !error.contains("line 106:"),
        "{error}"
    );
    let lines =
        "{\"a\":1}\n{\"a\":2,\n{\"a\":\"x\n{\"a\":1,\"a\":2}\n{\"a\":nil}\nnote\n{\"a\":3}\n{\"a\"";
    refused(
        lines,
        &[
            "6 faults",
            "line 2:",
            "line 3:",
            "line 4: the key `a` is given twice",
            "line 6:",
            "line 8:",
        ],
    );
}

#[test]
fn a_file_cut_short_is_refused() {
    refused("", &["empty"]);
    refused("a,b\n", &["no rows"]);
    refused("[{\"a\":1},\n{\"a\":2}", &["never closes"]);
    let packed = gzip(format!("a,b\n{}", "1,2\n".repeat(9_000)).as_bytes());
    refused(&packed[..packed.len() - 4], &["cannot read it"]);
}

#[test]
fn each_limit_refuses() {
    let endless = |start: &'static str, byte| {
        let bytes = start.as_bytes().chain(std::io::repeat(byte));
        Table::from_reader("f", bytes, &ReadOptions::default()).unwrap_err().to_string()
    };
    for (start, byte) in [("", b'x'), ("a,b\n1,\"", b'\n'), ("{\"a\":\"", b'x')] {
        assert!(endless(start, byte).contains("longer than 16 MiB"));
    }
    assert!(endless("{\"a\":", b'[').contains("nest more than 32"));
    refused("a,".repeat(20_000), &["16,384 columns"]);
    refused(
        (0..20_000).map(|key| format!("\"{key}\":1,")).fold("{".to_owned(), |all, one| all + &one)
            + "\"a\":1}",
        &["16,384 columns"],
    );
    let megabyte = format!("1,{}\n", "2".repeat(1 << 20));
    refused(gzip(megabyte.as_bytes()).repeat(100), &["200 times"]);
    refused(zip(&[("xl/workbook.xml".into(), vec![0; 70 << 20])]), &["200 times"]);
}

#[test]
fn a_sheet_is_chosen_by_name_or_number_and_never_guessed() {
    let book =
        workbook(&[("One", &sheet_rows(&[["a"], ["1"]])), ("Arm B", &sheet_rows(&[["a"], ["2"]]))]);
    refused(&book, &["--sheet", "`One`, `Arm B`"]);
    for sheet in ["sheet: arm b", "sheet: 2"] {
        assert_eq!(cells(&read_with(&book, sheet).unwrap()), [["2"]]);
    }
    let (cover, data) = (
        sheet_rows(&[["Exported", "today"]]),
        sheet_rows(&[["a", "b", "c"]; 1]) + r#"<row r="2"><c r="A2"><v>7</v></c></row>"#,
    );
    let table = read(workbook(&[("Read me", &cover), ("Data", &data)])).unwrap();
    assert_eq!(
        (cells(&table), &*table.notes()[0].code),
        (vec![vec!["7", "", ""]], "sheets_skipped")
    );
    refused(workbook(&[("One", &data), ("Two", &data)]), &["--sheet"]);
    assert!(read_with(&book, "sheet: 3").is_err() && read_with("a\n1\n", "sheet: 1").is_err());
}

#[test]
fn typed_cells_read_as_their_export_would() {
    let row = r#"<row r="3"><c r="A3"><v>1.0</v></c><c r="B3" t="b"><v>1</v></c>
        <c r="C3" s="1"><v>45365.63125</v></c><c r="D3" s="2"><v>0.0625</v></c>
        <c r="E3" t="s"><v>0</v></c><c r="F3" t="e"><v>#N/A</v></c></row>"#;
    let table =
        read(workbook(&[("S", &(sheet_rows(&[["a", "b", "c", "d", "e", "f"]]) + row))])).unwrap();
    assert_eq!(cells(&table), [["1", "TRUE", "2024-03-14T15:09:00", "01:30:00", "shared", "#N/A"]]);
    assert_eq!(table.line(0).number, 3);
}
