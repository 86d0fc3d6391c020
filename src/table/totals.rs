//! The row of totals with which a spreadsheet's table often ends.

use super::spelling::{name_key, quoted};
use super::{BadRows, Column, Table};
use crate::base::note::Note;

const HEADINGS: [&str; 4] = ["total", "totals", "grandtotal", "sum"];
/// An export rounds each number as it is shown, so the sum may differ by this share.
const ROUNDING: f64 = 1e-3;

impl Table {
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
