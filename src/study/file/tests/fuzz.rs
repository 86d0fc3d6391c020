//! Damaged files of every format give a result or an error, and never a panic.
//! For a longer run: `AIDED_FUZZ_ROUNDS=1000000 cargo test --lib fuzz`.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{HEADER, StudyFile, messy_rows};
use crate::base::error::Result;
use crate::engine::{OpenFile, Options};
use crate::measure::Source;
use crate::table::Table;
use crate::table::tests::writers::{gzip, sheet_rows, utf16, workbook_parts, zip};

#[rustfmt::skip]
const SPLINTERS: [&[u8]; 32] = [
    b"\"", b"\"\"", b",", b";", b"\t", b"\n", b"\r", b"\r\n", b" ", b"\0", b"\\", b"\\ud800", b"{", b"}",
    b"[", b"]", b":", b"null", b"\xff", b"\xef\xbb\xbf", b"\xc2\xa0", b"\xe2\x88", b"sep=", b"1e999",
    b"-", b"99999999999", b"1.234,5", b"31/12/99 12:00 PM", b"<c r=\"XFD1048576\"><v>1</v></c>",
    b"<c t=\"s\"><v>7</v></c>", b"<c s=\"1\"><v>1e300</v></c>", b"ZZZZZZZZ",
];
const SETTINGS: [&str; 6] = [
    "{}",
    "{fold_labels: true, reference_per_row: true, by: arm, dates: day-first}",
    "{where: [arm!=x], by: case, decimal: comma}",
    "{map: {output: order}, cut: {output: '2:a:b'}, by: output}",
    "{map: {seconds: order}, reference_per_row: true}",
    "{map: {decision_without: decision, decision_with: arm}, where: {condition: with}}",
];

fn rounds() -> u64 {
    std::env::var("AIDED_FUZZ_ROUNDS").map_or(4_000, |rounds| rounds.parse().unwrap())
}

fn damage(mut bytes: Vec<u8>, rng: &mut ChaCha8Rng) -> Vec<u8> {
    for _ in 0..rng.random_range(1..4) {
        let start = rng.random_range(0..=bytes.len());
        let end = bytes.len().min(start + rng.random_range(0..12));
        let (span, new) = match rng.random_range(0..8) {
            0 => (start..end, Vec::new()),
            1 => (start..bytes.len().min(start + 1), vec![rng.random()]),
            2 => (start..start, bytes[start..end].repeat(rng.random_range(1..600))),
            3 if rng.random_bool(0.3) => (start..bytes.len(), Vec::new()),
            _ => (start..start, SPLINTERS.choose(rng).unwrap().to_vec()),
        };
        bytes.splice(span, new);
    }
    bytes
}

fn damaged_file(rng: &mut ChaCha8Rng) -> Vec<u8> {
    let mut rows = messy_rows(rng);
    let prefix =
        ["", "1.", "2024-03-14T10:00:0", "Mar 14, 2024 3:0", "13/01/202"].choose(rng).unwrap();
    rows.iter_mut().for_each(|row| row[6] = format!("{prefix}{}", rng.random_range(0..10)));
    let object = |row: &[String; 8]| HEADER.into_iter().zip(row.clone()).collect();
    let objects: Vec<serde_json::Value> = rows.iter().map(object).collect();
    rows.insert(0, HEADER.map(String::from));
    let text = |separator| rows.iter().map(|row| row.join(separator) + "\r\n").collect::<String>();
    let mut parts = workbook_parts(&[("S", &sheet_rows(&rows))]);
    let bytes = match rng.random_range(0..12) {
        0 => objects.iter().map(|object| format!("{object}\n")).collect::<String>().into(),
        1 => serde_json::to_vec_pretty(&objects).unwrap(),
        2 => utf16(&text("\t"), u16::to_le_bytes),
        3 => gzip(text(",").as_bytes()),
        4 => zip(&parts),
        5 | 6 => {
            let part = if rng.random_bool(0.5) { 0 } else { rng.random_range(0..parts.len()) };
            parts[part].1 = damage(parts[part].1.clone(), rng);
            return zip(&parts);
        }
        7 | 8 => text(",").into(),
        _ => text(";").into(),
    };
    damage(bytes, rng)
}

fn read(bytes: &[u8], settings: &Options) -> Result<()> {
    let file = StudyFile::open(
        Table::from_reader("f", bytes, &settings.for_reader())?,
        &settings.for_study()?,
    )?;
    let study = file.evidence(&[])?;
    assert!(
        study.from_file.people.len() == study.tallies.len()
            && study.from_file.people.len() <= study.decisions.all().len()
    );
    assert!(study.notes().iter().all(|note| note.message.ends_with('.')));
    if let Some(column) = &settings.by {
        let groups = file.split_by(column)?;
        assert_eq!(
            groups.iter().map(|group| group.1.evidence.decisions.all().len()).sum::<usize>(),
            study.decisions.all().len()
        );
    }
    Ok(())
}

#[test]
fn damaged_files_give_a_study_or_an_error_with_a_fix() {
    let rounds = rounds();
    let settings =
        SETTINGS.map(|yaml| crate::base::yaml::parse::<Options>(yaml, "policy").unwrap());
    let mut studies = 0;
    for round in 0..rounds {
        let rng = &mut ChaCha8Rng::seed_from_u64(round);
        let (bytes, settings) = (damaged_file(rng), settings.choose(rng).unwrap());
        let outcome = std::panic::catch_unwind(|| read(&bytes, settings));
        match outcome.unwrap_or_else(|_| panic!("round {round} panicked")) {
            Ok(()) => studies += 1,
            Err(error) => assert!(error.to_string().contains("fix: "), "round {round}: {error}"),
        }
    }
    assert!(
        studies > rounds / 10,
        "only {studies} files were whole enough to test the later steps"
    );
}

#[test]
fn damaged_logs_and_sheets_give_a_report_or_an_error() {
    const SETTINGS: [&str; 7] = [
        "{}",
        "{hourly_cost: 30, error_cost: 1, by: reviewer}",
        "{multi_label: true, gates: [billing], exclusive: [[billing, legal]], by: run}",
        "{map: {group: item}, max_raters: 2, max_group_size: 3, fold_labels: true, by: label}",
        "{map: {label: run, run: label}, level: ratio, multi_label: false}",
        "{kind: labels, raters: [seconds, time], level: ordinal}",
        "{map: {group: label, label: run, run: ''}, multi_label: true, where: [role!=key]}",
    ];
    let starts = ["review", "labels"]
        .map(|name| crate::worlds::EXAMPLES.iter().find(|example| example.name == name).unwrap())
        .map(|example| (example.files)().unwrap().remove(0).1);
    let settings =
        SETTINGS.map(|yaml| crate::base::yaml::parse::<Options>(yaml, "policy").unwrap());
    let report = |bytes: &[u8], settings: &Options| -> Result<()> {
        let table = Table::from_reader("f", bytes, &settings.for_reader())?;
        let report = OpenFile::of_table(table, settings)?.report(settings)?;
        for measure in report.metrics.values() {
            let numbers = [measure.lower, measure.estimate, measure.upper];
            assert!(numbers.iter().flatten().all(|number| number.is_finite()), "{measure:?}");
            assert!(
                numbers.iter().flatten().is_sorted()
                    && (!numbers.contains(&None) || measure.reason.is_some()),
                "{measure:?}"
            );
        }
        assert!(
            !crate::render::page::report::page(&report)
                .svg_files()
                .values()
                .any(|svg| svg.contains("NaN"))
        );
        Ok(())
    };
    let mut reports = 0;
    for round in 0..rounds() {
        let rng = &mut ChaCha8Rng::seed_from_u64(round);
        let lines = starts
            .choose(rng)
            .unwrap()
            .split_inclusive(|byte| *byte == b'\n')
            .take(rng.random_range(2..60));
        let kept = lines.enumerate().filter(|(line, _)| *line == 0 || rng.random_bool(0.7));
        let bytes: Vec<u8> = kept.flat_map(|(_, line)| line).copied().collect();
        let bytes = if rng.random_bool(0.5) { damage(bytes, rng) } else { bytes };
        let settings = settings.choose(rng).unwrap();
        let outcome = std::panic::catch_unwind(|| report(&bytes, settings));
        reports += u64::from(outcome.unwrap_or_else(|_| panic!("round {round} panicked")).is_ok());
    }
    assert!(reports > rounds() / 10, "only {reports} files were whole enough to report on");
}
