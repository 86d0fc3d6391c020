//! Compares stored results with the cells that were drawn again, and with their own counts.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::difference::differences;
use super::judge::{FindingCounts, Judge};
use super::recount::recount;
use super::table::StoredTable;
use super::world::fields;
use super::{AuditResults, Progress, Row, Schedule, Stored};
use crate::base::error::Result;
use crate::measure::Verdict;

/// Results from another seed differ in every figure, and listing millions of those helps nobody.
const MOST_DIFFERENCES_LISTED: usize = 10_000;

/// Which cells of a grid to draw.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Selection {
    /// Every cell.
    #[default]
    All,
    /// The cell with this id.
    Cell(String),
    /// This many cells, evenly spaced through the grid.
    Sample(usize),
}

impl Selection {
    pub(crate) fn jobs(&self, schedule: &Schedule) -> Result<Vec<usize>> {
        let all = schedule.all();
        Ok(match self {
            Self::Cell(id) => schedule.find(id)?,
            Self::Sample(size) if *size < all.len() => {
                (0..*size).map(|step| (2 * step + 1) * all.len() / (2 * size)).collect()
            }
            _ => all,
        })
    }
}

/// Whether one stored file came out the same when it was worked out again.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verification {
    /// The path of the file.
    pub file: String,
    /// PASS if nothing differs, FAIL if something does, and otherwise see `reason`.
    pub verdict: Verdict,
    /// Whether the file is the receipt of a gate, which has no cells.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub receipt: bool,
    /// The cells that the file holds.
    pub cells: usize,
    /// The cells that were drawn again.
    pub cells_run: usize,
    /// What differs.
    #[serde(flatten)]
    pub differences: Differences,
    /// Why the file cannot be worked out again, if it cannot.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// The ways in which a stored file differs from what it should be.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Differences {
    /// The first differences, each in words.
    #[serde(rename = "differences")]
    pub listed: Vec<String>,
    /// How many more there are.
    #[serde(rename = "differences_not_listed")]
    pub not_listed: usize,
}

impl Verification {
    pub(crate) fn of_receipt(path: &std::path::Path, listed: Vec<String>) -> Self {
        Self {
            file: path.display().to_string(),
            verdict: if listed.is_empty() { Verdict::Pass } else { Verdict::Fail },
            receipt: true,
            cells: 0,
            cells_run: 0,
            differences: Differences { listed, not_listed: 0 },
            reason: None,
        }
    }
}

impl Differences {
    pub(super) fn add(&mut self, difference: impl Display) {
        if self.listed.len() < MOST_DIFFERENCES_LISTED {
            self.listed.push(difference.to_string());
        } else {
            self.not_listed += 1;
        }
    }
}

/// What tells a row from the others of its grid.
#[derive(PartialEq, Eq, Hash, Deserialize)]
struct RowKey {
    block: String,
    cell_id: String,
    interval: usize,
}

impl Stored {
    /// The verdict, when another generator drew these results and this release cannot draw them again.
    pub(crate) fn out_of_reach(&self) -> Result<Option<Verification>> {
        let Some(reason) = self.other_generator() else { return Ok(None) };
        let keys = self.parts()?.1.into_iter().flat_map(|row| serde_json::from_str(row.get()));
        let cells: HashSet<_> = keys.map(|key: RowKey| (key.block, key.cell_id)).collect();
        Ok(Some(Verification {
            file: self.path.display().to_string(),
            verdict: Verdict::InsufficientEvidence,
            receipt: false,
            cells: cells.len(),
            cells_run: 0,
            differences: Differences::default(),
            reason: Some(reason),
        }))
    }

    /// Checks every row: against `drawn` where its cell was drawn again, and else against its counts.
    pub(crate) fn verify(&self, schedule: &Schedule, drawn: &Progress) -> Result<Verification> {
        let (mut head, rows) = self.parts()?;
        let (mut found, mut found_in_table) = <(Differences, Differences)>::default();
        let rows = match_rows(schedule, &rows, &mut found);
        let mut table = StoredTable::beside(&self.path)?;
        let (mut judge, mut counts) = (Judge::new(schedule), FindingCounts::new(schedule));
        let mut all_judged = true;
        let all_sums = drawn.sums.iter().flatten();
        for (((job, interval, claim), sums), text) in schedule.rows().zip(all_sums).zip(rows) {
            let block = schedule.block(job);
            let (metric, method) =
                (&block.intervals[interval].metric, &block.intervals[interval].method);
            let mut note = |what: &dyn Display| {
                found.add(format_args!(
                    "{}, cell {}, {metric} by {method}: {what}",
                    block.name, job.id
                ));
            };
            let stored = match text.map(|text| serde_json::from_str::<Row>(text.get())) {
                None => Err("the row is missing".into()),
                Some(parsed) => parsed.map_err(|cause| unreadable(&cause)),
            };
            let right = match &stored {
                _ if sums.replications > 0 => Some(judge.row(job, interval, claim, sums)?),
                Ok(stored) => recount(&mut judge, job, claim, block.replications, stored)?
                    .inspect_err(|fault| note(fault))
                    .ok(),
                Err(_) => None,
            };
            stored.as_ref().err().into_iter().for_each(|fault| note(fault));
            if let Some((text, right)) = text.zip(right.as_ref()) {
                compare_row(text, right, &mut note);
            }
            match &right {
                Some(row) => counts.add(job, row),
                None => all_judged = false,
            }
            if let Some(table) = &mut table {
                table.compare_next(right.or(stored.ok()).as_ref(), &mut found_in_table);
            }
        }
        table.into_iter().for_each(|table| table.finish(all_judged, &mut found_in_table));

        let right = AuditResults::of(schedule, &counts, Vec::new()).head();
        if !all_judged {
            // The verdicts cannot be worked out without the faulty rows, which are named already.
            for name in ["verdict", "expectations"] {
                head[name] = right[name].clone();
            }
        }
        // The verdict matters most, so it is listed first.
        let mut all = Differences::default();
        differences(&head, &Value::Object(right)).into_iter().for_each(|it| all.add(it));
        for part in [found, found_in_table] {
            part.listed.into_iter().for_each(|it| all.add(it));
            all.not_listed += part.not_listed;
        }
        Ok(Verification {
            file: self.path.display().to_string(),
            verdict: if all.listed.is_empty() { Verdict::Pass } else { Verdict::Fail },
            receipt: false,
            cells: schedule.jobs.len(),
            cells_run: drawn.sums.iter().filter(|sums| sums[0].replications > 0).count(),
            differences: all,
            reason: None,
        })
    }
}

/// For each row of the grid, its stored text. Notes rows that are foreign, repeated or out of order.
fn match_rows<'a>(
    schedule: &Schedule,
    stored: &[&'a RawValue],
    found: &mut Differences,
) -> Vec<Option<&'a RawValue>> {
    let keys = schedule
        .rows()
        .map(|(job, interval, _)| (schedule.block(job).name.as_str(), job.id.as_str(), interval));
    let places: HashMap<_, _> = keys.zip(0..).collect();
    let (mut matched, mut previous) = (vec![None; schedule.rows().count()], 0);
    for (number, &text) in (1..).zip(stored) {
        let RowKey { block, cell_id, interval } = match serde_json::from_str(text.get()) {
            Ok(key) => key,
            Err(cause) => {
                found.add(format_args!("row {number}: {}", unreadable(&cause)));
                continue;
            }
        };
        let fault = match places.get(&(block.as_str(), cell_id.as_str(), interval)) {
            None => "the grid has no such row",
            Some(&place) if matched[place].is_some() => "the row is repeated",
            Some(&place) => {
                matched[place] = Some(text);
                if std::mem::replace(&mut previous, place) <= place {
                    continue;
                }
                "the row is out of order, and belongs before the one above it"
            }
        };
        found.add(format_args!(
            "row {number} (block {block}, cell_id {cell_id}, interval {interval}): {fault}"
        ));
    }
    matched
}

fn compare_row(text: &RawValue, right: &Row, note: &mut impl FnMut(&dyn Display)) {
    // Nearly every row is as it was written, and text is much quicker to compare than fields.
    if serde_json::to_string(right).is_ok_and(|written| written == text.get()) {
        return;
    }
    match serde_json::from_str(text.get()) {
        Ok(stored) => {
            differences(&stored, &Value::Object(fields(right))).iter().for_each(|it| note(it));
        }
        Err(cause) => note(&unreadable(&cause)),
    }
}

/// Leaves out the parser's line and column, which count from the row and not from the file.
fn unreadable(cause: &serde_json::Error) -> String {
    let message = cause.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    format!("the row cannot be read: {}", crate::base::wording::without_type_names(cause))
}
