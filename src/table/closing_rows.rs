//! The rows with which an export often ends: totals, and remarks such as `END OF FILE`.

use super::spelling::{name_key, quoted};
use super::{BadRows, Column, Table};
use crate::base::note::Note;
use crate::base::wording::counted;

const HEADINGS: [&str; 4] = ["total", "totals", "grandtotal", "sum"];
/// An export rounds each number as it is shown, so the sum may differ by this share.
const ROUNDING: f64 = 1e-3;

/// Further lines of text are more likely a fault than a footer.
const MOST_REMARKS: usize = 10;

impl Table {
    /// Drops last rows that hold little but a first cell which is unlike those above it.
    pub(super) fn without_closing_remarks(mut self) -> Self {
        let [first, others @ ..] = &self.columns[..] else { return self };
        let is_bare = |&row: &usize| {
            let filled = others.iter().filter(|column| !column.text(row).is_empty()).count();
            !others.is_empty() && (filled == 0 || 3 * (filled + 1) <= self.columns.len())
        };
        let is_prose = |text: &str| text.contains(' ') || text.starts_with(['#', '*', '=', '\x1a']);
        let is_end = |text: &str| {
            let words = text.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
            ["", "eof", "end"].contains(&&*words) || words.starts_with("end of ")
        };
        let last = (1..self.rows()).rev().take(MOST_REMARKS).take_while(is_bare);
        let last = last.take_while(|&row| !first.text(row).is_empty());
        let last: Vec<usize> =
            last.take_while(|&row| is_end(first.text(row)) || is_prose(first.text(row))).collect();
        let Some(&top) = last.last() else { return self };
        // Where ids have spaces too, only a line that says that it is the end is no row.
        let has_prose = (0..top).any(|row| is_prose(first.text(row)));
        let remarks = last.iter().take_while(|&&row| !has_prose || is_end(first.text(row)));
        let Some(&start) = remarks.last() else { return self };
        let message = format!(
            "Skipped {} below the table, starting with {} on line {}.",
            counted((self.rows() - start) as u64, "row", "rows"),
            quoted(first.text(start)),
            self.line(start),
        );
        self.notes.push(Note::new("lines_skipped", message));
        self.select(&Vec::from_iter(0..start as u32))
    }

    /// Drops a last row that is headed "Total" if its other cells are the sums of their columns.
    /// Otherwise the row stays, with a note, since an item may well be the word "total".
    pub(super) fn without_totals(mut self) -> Self {
        let last = self.rows() - 1;
        let mut filled = self.columns.iter().filter(|column| !column.text(last).is_empty());
        let is_heading = |text: &&str| HEADINGS.contains(&name_key(text).trim_end_matches(':'));
        let Some(heading) = filled.next().map(|column| column.text(last)).filter(is_heading) else {
            return self;
        };
        let row = format!("Line {} starts with {}", self.line(last), quoted(heading));
        if last < 2 || filled.clone().next().is_none() || !filled.all(ends_with_its_sum) {
            let message =
                format!("{row}, and was read like any other. If it is not data, remove it.");
            self.notes.push(Note::new("totals_row", message));
            return self;
        }
        let message = format!("{row} and holds the sums of its columns, so it was skipped.");
        self.notes.push(Note::new("lines_skipped", message));
        self.select(&Vec::from_iter(0..last as u32))
    }
}

fn ends_with_its_sum(column: &Column) -> bool {
    // A spreadsheet's sum passes over text too, so cells that are no numbers are no fault here.
    let mut numbers = column.read_numbers(&mut BadRows::default()).into_vec();
    let total = numbers.pop().unwrap_or(f64::NAN);
    let sum: f64 = numbers.iter().filter(|number| !number.is_nan()).sum();
    (sum - total).abs() <= ROUNDING * total.abs()
}
