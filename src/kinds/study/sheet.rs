//! A simulated study as a file that `report` reads.

use std::io::{self, Write};

use aided_sim::study::Row;
use aided_sim::{Answer, Condition, Output};

use crate::base::spreadsheet::CsvWriter;

/// What to call people, cases and the two labels.
pub(crate) struct Vocabulary {
    pub person: &'static str,
    pub case: &'static str,
    pub labels: [&'static str; 2],
}

impl Vocabulary {
    pub(crate) const PLAIN: Self = Self { person: "p", case: "c", labels: ["yes", "no"] };

    /// The person, case, condition, decision, reference and output of a row.
    pub(crate) fn cells(&self, row: &Row) -> [String; 6] {
        let label =
            |right: bool| self.labels[(row.case as usize + usize::from(!right)) % 2].to_owned();
        let decision = if row.answer == Answer::Missing {
            String::new()
        } else {
            label(row.answer == Answer::Right)
        };
        let (person, case) = (
            format!("{}{}", self.person, row.person + 1),
            format!("{}{}", self.case, row.case + 1),
        );
        [
            person,
            case,
            condition_name(row.condition).into(),
            decision,
            label(true),
            label(row.output == Output::Right),
        ]
    }
}

pub(super) fn condition_name(condition: Condition) -> &'static str {
    match condition {
        Condition::With => "with",
        Condition::Without => "without",
    }
}

pub(crate) fn write_sheet(
    rows: &[Row],
    vocabulary: &Vocabulary,
    out: &mut dyn Write,
) -> io::Result<()> {
    let columns = if rows.iter().any(|row| row.seconds.is_some()) { 8 } else { 7 };
    let mut sheet = CsvWriter::new(out);
    sheet.row(
        &["person", "case", "condition", "decision", "reference", "output", "order", "seconds"]
            [..columns],
    )?;
    for row in rows {
        let seconds = row.seconds.map_or(String::new(), |seconds| seconds.to_string());
        sheet.row(
            vocabulary.cells(row).into_iter().chain([row.order.to_string(), seconds]).take(columns),
        )?;
    }
    sheet.finish()
}
