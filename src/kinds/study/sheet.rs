//! A simulated study as a file that `report` reads.

use std::io::{self, Write};

use aided_sim::study::Row;
use aided_sim::{Answer, Condition, Output};

use crate::table::Columns;

/// What to call people, cases and the two labels.
pub(crate) struct Vocabulary {
    pub person: &'static str,
    pub case: &'static str,
    pub labels: [&'static str; 2],
}

impl Vocabulary {
    pub(crate) const PLAIN: Self = Self { person: "p", case: "c", labels: ["yes", "no"] };

    /// A simulated study as the columns of a file.
    pub(super) fn columns(&self, rows: &[Row]) -> Columns {
        let label = |row: &Row, is_right: bool| {
            self.labels[(row.case as usize + usize::from(!is_right)) % 2]
        };
        let decision = |row| match row {
            &Row { answer: Answer::Missing, .. } => "",
            _ => label(row, row.answer == Answer::Right),
        };
        let seconds = |row: &Row| row.seconds.map_or(String::new(), |seconds| seconds.to_string());
        Columns::new()
            .with("person", rows.iter().map(|row| format!("{}{}", self.person, row.person + 1)))
            .with("case", rows.iter().map(|row| format!("{}{}", self.case, row.case + 1)))
            .with("condition", rows.iter().map(|row| condition_name(row.condition)))
            .with("decision", rows.iter().map(decision))
            .with("reference", rows.iter().map(|row| label(row, true)))
            .with("output", rows.iter().map(|row| label(row, row.output == Output::Right)))
            .with("order", rows.iter().map(|row| row.order))
            .with("seconds", rows.iter().map(seconds))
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
    vocabulary.columns(rows).without_empty("seconds").write_csv(out)
}
