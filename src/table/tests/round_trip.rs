//! Generated tables, written by other libraries, come back cell for cell and line for line.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::writers::{gzip, sheet_rows, utf16, workbook};
use super::{cells, read};

/// A header and rows, none of them blank, with cells that need every kind of quoting.
fn tables() -> impl Strategy<Value = Vec<Vec<String>>> {
    let awkward = "[ab1 ,;\t|\"'\n\r\\\\{}\\[üŒ&<]{0,40}".prop_map(|text| text.trim().to_owned());
    let cell = prop_oneof![awkward, "[a-c]{0,2}", "[0-9]{1,2}[.,][0-9]0"];
    (2..7usize).prop_flat_map(move |width| {
        prop::collection::vec(prop::collection::vec(cell.clone(), width), 1..150).prop_map(
            move |mut rows| {
                rows.iter_mut().filter(|row| row.concat().is_empty()).for_each(|row| row[0] += "x");
                rows.insert(0, (0..width).map(|place| format!("field {place}")).collect());
                rows
            },
        )
    })
}

fn line_ends(text: &str) -> u64 {
    text.replace("\r\n", "\n").matches(['\n', '\r']).count() as u64
}

/// Checks every encoding and packing of `text`.
fn check_text(text: &str, rows: &[Vec<String>], lines: &[u64]) {
    let files = [
        text.into(),
        format!("\u{feff}{text}").into_bytes(),
        utf16(text, u16::to_le_bytes),
        gzip(&utf16(text, u16::to_be_bytes)),
    ];
    files.iter().for_each(|file| check(file, rows, lines));
}

fn check(file: &[u8], rows: &[Vec<String>], lines: &[u64]) {
    let table = read(file).unwrap();
    assert_eq!(table.header(), rows[0]);
    assert_eq!(cells(&table), rows[1..]);
    assert_eq!((0..table.rows()).map(|row| table.line(row).number).collect::<Vec<_>>(), lines);
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn delimited_text(
        rows in tables(),
        separator in prop::sample::select(&b",;\t"[..]),
        end in prop::sample::select(&["\n", "\r\n", "\r", "\r\n\r\n"][..]),
        style in prop::sample::select(&[csv::QuoteStyle::Necessary, csv::QuoteStyle::Always][..]),
        last_end: bool,
    ) {
        let (mut text, mut lines, mut line) = (String::new(), Vec::new(), 1);
        for row in &rows {
            let mut writer = csv::WriterBuilder::new().delimiter(separator).quote_style(style).from_writer(Vec::new());
            writer.write_record(row).unwrap();
            let record = String::from_utf8(writer.into_inner().unwrap()).unwrap();
            let record = record.strip_suffix('\n').unwrap().to_owned() + end;
            lines.push(line);
            line += line_ends(&record);
            text += &record;
        }
        check_text(if last_end { &text } else { text.strip_suffix(end).unwrap() }, &rows, &lines[1..]);
    }

    #[test]
    fn json(rows in tables(), array: bool, pretty: bool, end in prop::sample::select(&["\n", "\r\n", "\r"][..])) {
        let (mut text, mut lines) = (String::from(if array { "[" } else { "" }), Vec::new());
        for row in &rows[1..] {
            let value = |cell: &String| if cell.is_empty() { serde_json::Value::Null } else { cell.as_str().into() };
            let object: serde_json::Value = rows[0].iter().cloned().zip(row.iter().map(value)).collect();
            text += if array && !lines.is_empty() { "," } else { "" };
            lines.push(1 + line_ends(&text));
            text += &if pretty { format!("{object:#}\n") } else { format!("{object}\n") };
        }
        text += if array { "]" } else { "" };
        check_text(&text.replace('\n', end), &rows, &lines);
    }

    #[test]
    fn mostly_empty_columns(filled in prop::collection::vec((0..300usize, "[a-c]"), 1..120), step in 1..9usize) {
        let mut texts = vec![""; 300];
        filled.iter().for_each(|(row, text)| texts[*row] = text);
        let line = |text: &&str| if text.is_empty() { "{\"a\":1}\n".into() } else { format!("{{\"a\":1,\"b\":\"{text}\"}}\n") };
        let whole = read(texts.iter().map(line).collect::<String>()).unwrap();
        let rows: Vec<u32> = (0..300).step_by(step).collect();
        for (table, texts) in [(whole.select(&rows), texts.iter().copied().step_by(step).collect()), (whole, texts.clone())] {
            let (column, values) = (table.column("b").unwrap(), indexmap::IndexSet::<&str>::from_iter(texts.clone()));
            let codes: Vec<u32> = texts.iter().map(|text| values.get_index_of(text).unwrap() as u32).collect();
            assert!(column.values().iter().eq(values));
            assert!(column.filled().eq(codes.iter().copied().enumerate().filter(|cell| !texts[cell.0].is_empty())));
            assert!((0..table.rows()).map(|row| column.text(row)).eq(texts));
            assert_eq!(column.codes(), codes);
        }
    }

    #[test]
    fn a_sheet(rows in tables()) {
        let lines: Vec<u64> = (2..=rows.len() as u64).collect();
        check(&workbook(&[("Empty", ""), ("Data", &sheet_rows(&rows))]), &rows, &lines);
    }
}
