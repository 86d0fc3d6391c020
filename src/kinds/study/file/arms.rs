//! `--arms`: the rows of two conditions out of several.

use super::StudyOptions;
use crate::base::error::{Error, Result};
use crate::table::{BadRows, Binding, Table, fold, listed, quoted};

/// Each unlisted condition is reported once, at its first row.
const MOST_NAMED: usize = 20;

/// Twelve arms make 66 pairs, and each is a report of its own.
const MOST_ARMS: usize = 12;

pub(crate) fn check_arms(arms: &[String]) -> Result<()> {
    let is_new =
        |place: usize| arms[..place].iter().all(|earlier| fold(earlier) != fold(&arms[place]));
    if (2..=MOST_ARMS).contains(&arms.len())
        && (0..arms.len()).all(|it| is_new(it) && !arms[it].is_empty())
    {
        return Ok(());
    }
    Err(Error::new(format!("--arms needs from 2 to {MOST_ARMS} different conditions"))
        .fix("list each once with commas between, the control first"))
}

/// The rows of the two arms that `options` name as with the output and without it.
pub(super) fn rows_of_pair(
    table: Table,
    binding: &Binding,
    options: &StudyOptions,
) -> Result<Table> {
    let StudyOptions { arms, with, without, .. } = options;
    if arms.is_empty() {
        return Ok(table);
    }
    let Some(column) = binding.field(&table, "condition")? else {
        let error =
            Error::new("--arms needs a file with a `condition` column").in_file(table.name());
        return Err(error.fix("leave it out, or give each decision a row of its own"));
    };
    let folded: Vec<String> = arms.iter().map(|arm| fold(arm)).collect();
    let arm_of: Vec<Option<usize>> = column
        .values()
        .iter()
        .map(|text| folded.iter().position(|arm| *arm == fold(text)))
        .collect();
    let mut bad = BadRows::default();
    for code in
        (0..).zip(&arm_of).filter(|(_, arm)| arm.is_none()).map(|(code, _)| code).take(MOST_NAMED)
    {
        let row = column.codes().iter().position(|&own| own == code).unwrap_or(0);
        bad.add(table.line(row), || {
            let cause = format!(
                "the condition {} is not among the arms, which are {}",
                quoted(column.text(row)),
                listed(arms, 12)
            );
            (cause, "add it to --arms, or drop its rows with `--where COLUMN!=VALUE`")
        });
    }
    bad.finish(table.name())?;
    if let Some(empty) = (0..arms.len()).find(|&arm| !arm_of.contains(&Some(arm))) {
        return Err(Error::new(format!("the arm {} has no row", quoted(&arms[empty])))
            .in_file(table.name())
            .detail(format!(
                "{} holds {}",
                quoted(column.name()),
                listed(column.values().iter(), 12)
            ))
            .fix("take it out of --arms"));
    }
    let is_kept = |arm: &Option<usize>| {
        arm.is_some_and(|arm| [with, without].iter().any(|it| it.as_ref() == Some(&arms[arm])))
    };
    let is_kept: Vec<bool> = arm_of.iter().map(is_kept).collect();
    let rows = (0..).zip(column.codes()).filter(|(_, code)| is_kept[**code as usize]);
    Ok(table.select(&rows.map(|(row, _)| row).collect::<Vec<u32>>()))
}
