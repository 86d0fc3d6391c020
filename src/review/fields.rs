//! The fields of a review log, and reading each row as a review.

use super::item::{Action, Review, Sample};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::table::{BadRows, Binding, Column, Field, Numbers, ReadOptions, Table};

#[rustfmt::skip]
pub(crate) const FIELDS: [Field; 9] = [
    Field::required("item", &["item_id"], &["proposal_id", "proposal", "ticket_id", "ticket", "task_id", "case_id", "case", "id"]).of_ids(),
    Field::required("reviewer", &["reviewer_id"], &["approver", "user_id", "user", "agent", "person", "rater", "annotator"]).of_ids(),
    Field::required("action", &[], &["review_action", "verdict", "decision", "outcome", "status", "result"]).of_labels(),
    Field::optional("time", &[], &["reviewed_at", "timestamp", "datetime", "date", "created_at"]).with_missing_codes(),
    Field::optional("seconds", &[], &["duration", "time_spent", "time_taken", "elapsed"]).with_missing_codes(),
    Field::optional("planted", &["is_planted"], &["seeded", "canary", "honeypot", "injected"]).with_missing_codes(),
    Field::optional("error", &["is_error"], &["wrong", "is_wrong", "incorrect"]).with_missing_codes(),
    Field::optional("category", &[], &["action_type", "type", "queue"]),
    Field::optional("sample", &[], &["sampling", "share", "stratum"]),
];

pub(super) const ACTIONS: [(Action, &[&str]); 3] = [
    (Action::Approve, &["approve", "approved", "accept", "accepted"]),
    (Action::Edit, &["edit", "edited", "modify", "modified"]),
    (Action::Reject, &["reject", "rejected"]),
];
pub(super) const TRUTHS: [(Option<bool>, &[&str]); 3] = [
    (None, &[""]),
    (Some(true), &["true", "yes", "1", "y", "t"]),
    (Some(false), &["false", "no", "0", "n", "f"]),
];
pub(super) const SAMPLES: [(Option<Sample>, &[&str]); 4] = [
    (None, &[""]),
    (Some(Sample::Random), &["random"]),
    (Some(Sample::Doubtful), &["doubtful"]),
    (Some(Sample::HighImpact), &["high_impact", "highimpact"]),
];

/// A column that is merely called `group` may name a team or a queue, so that field must be asked for.
pub(super) fn fields(options: &ReadOptions) -> Vec<Field> {
    FIELDS
        .into_iter()
        .chain(options.maps("group").then(|| Field::optional("group", &[], &[])))
        .collect()
}

/// The group of each item.
pub(super) fn read_groups(table: &Table, binding: &Binding) -> Result<Option<Vec<u32>>> {
    let (Some(column), mut bad) = (binding.field(table, "group")?, BadRows::default()) else {
        return Ok(None);
    };
    column.require("group", &mut bad);
    let groups = column.one_for_each(
        &binding.required(table, "item")?,
        |row| Some(column.codes()[row]),
        &mut bad,
    );
    bad.finish(table.name())
        .map(|()| Some(groups.into_iter().map(Option::unwrap_or_default).collect()))
}

pub(super) fn read_reviews(
    table: &Table,
    binding: &Binding,
    notes: &mut Vec<Note>,
) -> Result<Vec<Review>> {
    let field = |name| binding.field(table, name);
    let (item, reviewer) = (binding.required(table, "item")?, binding.required(table, "reviewer")?);
    let mut bad = BadRows::default();
    item.require("item", &mut bad);
    reviewer.require("reviewer", &mut bad);
    let actions = binding.required(table, "action")?.words(&ACTIONS, &mut bad);
    let time = field("time")?.map(|column| column.read_timestamps(&mut bad));
    let seconds = field("seconds")?.map(|column| column.read_durations(&mut bad));
    notes.extend([&time, &seconds].into_iter().flatten().filter_map(Numbers::note));
    let planted = of_items(field("planted")?, &item, &TRUTHS, &mut bad);
    let errors = of_items(field("error")?, &item, &TRUTHS, &mut bad);
    let samples = of_items(field("sample")?, &item, &SAMPLES, &mut bad);
    let categories = field("category")?.map(|column| {
        let known = |row| Some(column.codes()[row]).filter(|_| !column.text(row).is_empty());
        (column.one_for_each(&item, known, &mut bad), column.clone())
    });
    bad.finish(table.name())?;
    let review = |row: usize| {
        let code = item.codes()[row] as usize;
        let number = |numbers: &Option<Numbers>| {
            numbers.as_ref().map_or(f64::NAN, |numbers| numbers.get(row))
        };
        Review {
            row: row as u32,
            item: code as u32,
            reviewer: reviewer.codes()[row],
            action: actions[row],
            time: number(&time),
            seconds: number(&seconds),
            planted: planted.get(code) == Some(&Some(true)),
            error: errors.get(code).copied().flatten(),
            category: categories
                .as_ref()
                .map_or(0, |(of_item, column)| of_item[code].unwrap_or(column.codes()[row])),
            sample: samples
                .get(code)
                .map_or(Sample::Random, |sample| sample.unwrap_or(Sample::Unstated)),
            is_tied: false,
            sequel: None,
        }
    };
    Ok((0..table.rows()).map(review).collect())
}

/// For each item, what its rows say in `column`. The list is empty if there is no such column.
pub(super) fn of_items<T: Copy + PartialEq>(
    column: Option<Column>,
    item: &Column,
    meanings: &[(Option<T>, &[&str])],
    bad: &mut BadRows,
) -> Vec<Option<T>> {
    let Some(column) = column else { return Vec::new() };
    let of_row = column.words(meanings, bad);
    column.one_for_each(item, |row| of_row[row], bad)
}

/// Whether some real proposal is outside the random sample. It takes the table before any filter,
/// so that dropping the other samples cannot hide a triage.
pub(super) fn is_triaged(table: &Table, binding: &Binding) -> Result<bool> {
    let Some(sample) = binding.field(table, "sample")? else { return Ok(false) };
    let unchecked = &mut BadRows::default();
    let (item, samples) = (binding.required(table, "item")?, sample.words(&SAMPLES, unchecked));
    let samples = sample.one_for_each(&item, |row| samples[row], unchecked);
    let planted = of_items(binding.field(table, "planted")?, &item, &TRUTHS, unchecked);
    Ok((0..samples.len()).any(|item| {
        samples[item] != Some(Sample::Random) && planted.get(item) != Some(&Some(true))
    }))
}
