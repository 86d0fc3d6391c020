//! The layout of iMRMC: rows of reader, case, modality and score, among which some give the truth.

use super::column::Column;
use super::origin::Origin;
use super::spelling::{fold, name_key, quoted};
use super::{BadRows, ReadOptions, Table, delimited};
use crate::base::error::{Error, Result};
use crate::base::line::{count_line_ends, line_ends};
use crate::base::note::Note;

/// The names that iMRMC gives its columns, and those that they have here.
const WRITTEN: [&str; 4] = ["readerID", "caseID", "modalityID", "score"];
const READ_AS: [&str; 4] = ["person", "case", "condition", "rating"];

/// If `start` has the line `BEGIN DATA:`, puts the header in its place and empties the lines of free
/// text above it, so that every row keeps its line.
pub(super) fn with_header(start: &[u8]) -> Option<Vec<u8>> {
    let mut from = 0;
    let end = line_ends(start).find(|&end| {
        let line = &start[std::mem::replace(&mut from, end + 1)..end];
        // A spreadsheet that saves the file again pads this line with separators.
        line.trim_ascii().split_at_checked(11).is_some_and(|(words, rest)| {
            words.eq_ignore_ascii_case(b"BEGIN DATA:")
                && rest.iter().all(|it| b",;\t ".contains(it))
        })
    })?;
    let above = vec![b'\n'; count_line_ends(&start[..=end]) as usize - 1];
    let rows = &start[end + 1..];
    let header = WRITTEN.map(str::as_bytes).join(&delimited::likeliest_separator(rows));
    Some([&above, &header, &b"\n"[..], rows].concat())
}

impl Table {
    /// The places of iMRMC's columns. A `--map` from `readerID` asks for the table as it is written.
    pub(super) fn imrmc_columns(&self, options: &ReadOptions) -> Option<[usize; 4]> {
        if options.map.iter().any(|mapping| name_key(&mapping.column) == name_key(WRITTEN[0])) {
            return None;
        }
        let [reader, case, modality, score] = WRITTEN.map(|name| self.named(name).first().copied());
        Some([reader?, case?, modality?, score?])
    }

    /// A table in iMRMC's layout becomes its ratings, each with the reference of its case.
    pub(crate) fn out_of_imrmc(self, options: &ReadOptions) -> Result<Self> {
        let Some(places) = self.imrmc_columns(options) else { return Ok(self) };
        let [reader, case, modality, score] = places.map(|place| &self.columns[place]);
        [reader, case, modality, score].into_iter().try_for_each(Column::require_calculated)?;
        let is_truth = |&row: &u32| {
            let [reader, modality] = [reader, modality].map(|column| column.text(row as usize));
            reader == "-1" || [reader, modality].iter().any(|it| it.eq_ignore_ascii_case("truth"))
        };
        let (truths, ratings): (Vec<u32>, Vec<u32>) = (0..self.rows() as u32).partition(is_truth);
        if ratings.is_empty() {
            return Err(Error::new("it has iMRMC's rows of truth, and no ratings")
                .in_file(self.name())
                .fix("give the readers' rows too"));
        }
        let mut table = self.select(&ratings);
        for (place, name) in places.into_iter().zip(READ_AS) {
            table.columns[place].rename(name);
        }
        let mut message =
            "This is iMRMC's layout. Its reader, case, modality and score were read as \
                           `person`, `case`, `condition` and `rating`"
                .to_owned();
        let has_other_references = options.maps("reference")
            || !self.named("reference").is_empty()
            || !options.joins.is_empty();
        if !truths.is_empty() || !has_other_references {
            let of_case = references(case, score, &truths, &ratings)?;
            let of_row = |row: usize| of_case[case.codes()[ratings[row] as usize] as usize];
            let mut reference = table.columns[places[1]].with_texts(of_row);
            reference.rename("reference");
            table.columns.push(reference);
            message += ", and its rows of truth as `reference`";
        }
        table.notes.push(Note::new("imrmc_layout", message + "."));
        // No header in the file has the new names, so a message must not point at one.
        let origin = Origin { header_line: None, ..Origin::clone(&table.origin) };
        Ok(Self::new(origin.into(), table.columns, table.notes, table.digests))
    }
}

/// The reference of each code of `case`. Each case that is rated has one.
fn references(
    case: &Column,
    score: &Column,
    truths: &[u32],
    ratings: &[u32],
) -> Result<Vec<&'static str>> {
    let (mut bad, mut first_rows) = (BadRows::default(), vec![None; case.values().len()]);
    let mut references = vec![""; first_rows.len()];
    let classes = ["0", "1"].map(|class| (class, fold(class)));
    let of_row = |&row: &u32| (row as usize, case.codes()[row as usize] as usize);
    for (row, code) in truths.iter().map(of_row) {
        let (name, truth) = (case.text(row), fold(score.text(row)));
        let first = *first_rows[code].get_or_insert(row);
        match classes.iter().find(|class| class.1 == truth) {
            None => bad.add(case.line(row), || {
                let [name, truth] = [name, score.text(row)].map(quoted);
                let fix = "write 0 for a negative case, and 1 for a positive one";
                (format!("the truth of case {name} is {truth}"), fix)
            }),
            Some(&(class, _)) if first == row => references[code] = class,
            Some(&(class, _)) if ["", class].contains(&references[code]) => {}
            Some((class, _)) => bad.add(case.line(row), || {
                let (name, other, line) = (quoted(name), references[code], case.line(first));
                let cause =
                    format!("case {name} has the truth {class} here and {other} on line {line}");
                (cause, "keep one row of truth for each case")
            }),
        }
    }
    for (row, code) in ratings.iter().map(of_row) {
        if first_rows[code].replace(row).is_none() {
            bad.add(case.line(row), || {
                let cause = format!("case {} has no row of truth", quoted(case.text(row)));
                (cause, "give each case a row `truth,CASE,truth,0` or `truth,CASE,truth,1`")
            });
        }
    }
    bad.finish(&case.origin.name).map(|()| references)
}
