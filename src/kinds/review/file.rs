//! From a table to the reviews of a log.

use std::sync::Arc;

use super::autonomy::Oversight;
use super::evidence::{Log, LogContext};
use super::item::{Action, Review, Share, arrange};
use super::tally::Basis;
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::measure::chance::separates;
use crate::measure::{Doubt, Source, after_the_fact};
use crate::table::{
    BadRows, Binding, Column, Field, Filter, Numbers, ReadOptions, Table, dropped_note,
};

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

const ACTIONS: [(Action, &[&str]); 3] = [
    (Action::Approve, &["approve", "approved", "accept", "accepted"]),
    (Action::Edit, &["edit", "edited", "modify", "modified"]),
    (Action::Reject, &["reject", "rejected"]),
];
const TRUTHS: [(Option<bool>, &[&str]); 3] = [
    (None, &[""]),
    (Some(true), &["true", "yes", "1", "y", "t"]),
    (Some(false), &["false", "no", "0", "n", "f"]),
];
const SHARES: [(Option<Share>, &[&str]); 4] = [
    (None, &[""]),
    (Some(Share::Random), &["random"]),
    (Some(Share::Doubtful), &["doubtful"]),
    (Some(Share::HighImpact), &["high_impact", "highimpact"]),
];

/// The options of the reader, and those that only a review log has.
#[derive(Clone, Debug, Default)]
pub(crate) struct LogOptions {
    pub read: ReadOptions,
    pub hourly_cost: Option<f64>,
    pub error_cost: Option<f64>,
    pub oversight: Oversight,
}

impl AsMut<ReadOptions> for LogOptions {
    fn as_mut(&mut self) -> &mut ReadOptions {
        &mut self.read
    }
}

pub(crate) struct LogFile {
    table: Table,
    binding: Binding,
    reviews: Vec<Review>,
    context: Arc<LogContext>,
    read: ReadOptions,
    notes: Vec<Note>,
    doubts: Vec<Note>,
}

impl LogFile {
    /// The rows in which a reviewer overrode a real proposal.
    pub(crate) fn corrections(&self) -> Table {
        let overridden = self.reviews.iter().filter(|review| review.overrides() && !review.planted);
        let mut rows: Vec<u32> = overridden.map(|review| review.row).collect();
        rows.sort_unstable();
        self.table.select(&rows)
    }

    fn doubts_on<'a>(&self, columns: impl Iterator<Item = &'a str>) -> Result<Vec<Note>> {
        Ok([self.doubts.clone(), hindsight(&self.table, &self.binding, columns)?].concat())
    }
}

impl Source for LogFile {
    type Options = LogOptions;
    type Evidence = Log;

    fn open(whole: Table, options: &LogOptions) -> Result<Self> {
        for (flag, cost) in
            [("--hourly-cost", options.hourly_cost), ("--error-cost", options.error_cost)]
        {
            if let Some(cost) = cost.filter(|cost| !(0.0..=1e15).contains(cost)) {
                return Err(Error::new(format!("{flag} cannot be {cost}"))
                    .fix("give an amount of zero or more"));
            }
        }
        let binding = whole.bind(&FIELDS, &options.read)?;
        let doubts = hindsight(&whole, &binding, options.read.filters.iter().map(Filter::column))?;
        let is_triaged = is_triaged(&whole, &binding)?;
        let table = binding.filtered(whole, &options.read.filters)?;
        let mut notes = [table.notes(), binding.notes()].concat();
        let mut reviews = read_reviews(&table, &binding, &mut notes)?;
        arrange(&mut reviews);
        let reviewer = binding.required(&table, "reviewer")?;
        let names = |column: Column| column.values().iter().map(String::from).collect();
        let context = Arc::new(LogContext {
            basis: Basis {
                hourly_cost: options.hourly_cost,
                two_reviewers: reviewer.values().len() == 2,
            },
            reviewers: names(reviewer),
            categories: binding.field(&table, "category")?.map(names),
            has_shares: binding.source(&table, "sample").is_some(),
            error_cost: options.error_cost,
            is_triaged,
            oversight: options.oversight.clone(),
        });
        let read = options.read.clone();
        Ok(Self { table, binding, reviews, context, read, notes, doubts })
    }

    fn doubts(&self, _: &[Filter]) -> Result<Vec<Doubt>> {
        Ok(Doubt::of_ids(&self.table, &self.binding, &self.read).into_iter().collect())
    }

    fn evidence(&self, filters: &[Filter]) -> Result<Log> {
        let kept = self.binding.kept(&self.table, filters)?;
        let reviews =
            self.reviews.iter().filter(|review| kept[review.row as usize]).copied().collect();
        let notes = self.notes.iter().cloned().chain(dropped_note(filters, &kept)).collect();
        let doubts = self.doubts_on(filters.iter().map(Filter::column))?;
        Ok(Log::new(self.context.clone(), reviews, notes, doubts))
    }

    fn split_by(&self, column: &str) -> Result<Vec<(String, Log)>> {
        let doubts = self.doubts_on([column].into_iter())?;
        let column = self.binding.column(&self.table, column)?;
        let groups = column.deal(self.read.fold_labels, &self.reviews, |review| review.row)?;
        let log =
            |reviews| Log::new(self.context.clone(), reviews, self.notes.clone(), doubts.clone());
        Ok(groups.into_iter().map(|(name, reviews)| (name, log(reviews))).collect())
    }
}

fn read_reviews(table: &Table, binding: &Binding, notes: &mut Vec<Note>) -> Result<Vec<Review>> {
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
    let shares = of_items(field("sample")?, &item, &SHARES, &mut bad);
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
            share: shares.get(code).map_or(Share::Random, |share| share.unwrap_or(Share::Unstated)),
            is_first: false,
            second: None,
        }
    };
    Ok((0..table.rows()).map(review).collect())
}

/// What any of an item's rows say in `column`, for each item; empty without the column.
fn of_items<T: Copy + PartialEq>(
    column: Option<Column>,
    item: &Column,
    meanings: &[(Option<T>, &[&str])],
    bad: &mut BadRows,
) -> Vec<Option<T>> {
    let Some(column) = column else { return Vec::new() };
    let of_row = column.words(meanings, bad);
    column.one_for_each(item, |row| of_row[row], bad)
}

/// Filtering the other shares away must not hide that there was a triage.
fn is_triaged(table: &Table, binding: &Binding) -> Result<bool> {
    let Some(sample) = binding.field(table, "sample")? else { return Ok(false) };
    let unchecked = &mut BadRows::default();
    let (item, shares) = (binding.required(table, "item")?, sample.words(&SHARES, unchecked));
    let shares = sample.one_for_each(&item, |row| shares[row], unchecked);
    let planted = of_items(binding.field(table, "planted")?, &item, &TRUTHS, unchecked);
    Ok((0..shares.len())
        .any(|item| shares[item] != Some(Share::Random) && planted.get(item) != Some(&Some(true))))
}

/// A note for each of `columns` that records or gives away what happened.
fn hindsight<'a>(
    table: &Table,
    binding: &Binding,
    columns: impl Iterator<Item = &'a str>,
) -> Result<Vec<Note>> {
    let mut notes = Vec::new();
    for name in columns {
        let column = binding.column(table, name)?;
        let is_any = |fields: &[&str]| {
            fields.iter().any(|field| binding.source(table, field) == Some(column.name()))
        };
        let unchecked = &mut BadRows::default();
        let gives_away = |outcomes: Vec<Option<bool>>| {
            let mut counts = vec![[0; 2]; column.values().len()];
            for (&code, outcome) in column.codes().iter().zip(outcomes) {
                counts[code as usize][usize::from(outcome == Some(true))] +=
                    usize::from(outcome.is_some());
            }
            separates(&counts)
        };
        let actions = binding.required(table, "action")?.words(&ACTIONS, unchecked);
        let errors = binding.field(table, "error")?.map(|column| column.words(&TRUTHS, unchecked));
        if is_any(&["action", "error", "seconds"])
            || !is_any(&["reviewer", "category", "sample", "planted", "time"])
                && (gives_away(
                    actions.iter().map(|&action| Some(action == Action::Approve)).collect(),
                ) || errors.is_some_and(gives_away))
        {
            notes.push(after_the_fact(column.name(), "records what happened"));
        }
    }
    Ok(notes)
}
