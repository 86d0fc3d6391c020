//! Second answers that are neither the person's first answer nor the output.

use super::labels::LabelField;
use super::rows::Rows;
use crate::measure::Guard;
use crate::study::workflow::Breach;

/// One such answer shows that the tool did not enforce `keep_or_adopt`. So the guard stands for
/// the whole file, and a rule's own filter cannot leave it behind.
pub(super) fn find(rows: &Rows) -> Option<Guard> {
    let cases = rows.case.codes();
    let label = |field, row| rows.labels.column(field).label(row);
    let encounters = rows
        .all
        .people()
        .flat_map(|(_, own)| own.chunk_by(|a, b| cases[a.row()] == cases[b.row()]));
    let third_answer = |encounter: &[super::by_person::RowSide]| {
        let [first, second] = encounter else { return None };
        let kept = label(LabelField::DecisionWithout, first.row())?;
        let output = label(LabelField::Output, second.row())?;
        let answer = label(LabelField::DecisionWith, second.row())?;
        (answer != kept && answer != output).then_some(second.row())
    };
    let found: Vec<usize> = encounters.filter_map(third_answer).collect();
    let line = rows.table.line(*found.iter().min()?);
    Some(Breach::ThirdAnswers { rows: found.len(), line }.guard())
}
