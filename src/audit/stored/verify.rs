//! Compares stored results with the cells that were drawn again, and with their own counts.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::difference::differences;
use super::recount::recount;
use super::table::StoredTable;
use crate::audit::findings::judge::{FindingCounts, Judge};
use crate::audit::run::progress::end_of_batch;
use crate::audit::run::world::fields;
use crate::audit::search::{Hunt, Strand};
use crate::audit::{
    AuditResults, Differences, Part, Progress, Row, Schedule, Search, Stored, Verification,
};
use crate::base::error::Result;

/// Which cells of a grid to draw.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub enum Selection {
    /// Every cell, and every search.
    #[default]
    All,
    /// The cell with this id.
    Cell(String),
    /// This many cells, evenly spaced through the grid.
    Sample(usize),
}

impl Selection {
    pub(crate) fn of(&self, schedule: &Schedule) -> Result<Part> {
        let all = schedule.jobs.len();
        let jobs = match self {
            Self::All => return Ok(schedule.whole()),
            Self::Cell(id) => schedule.find(id)?,
            &Self::Sample(size) if size < all => {
                (0..size).map(|step| (2 * step + 1) * all / (2 * size)).collect()
            }
            Self::Sample(_) => (0..all).collect(),
        };
        Ok(Part { jobs, ..Part::default() })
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
        let mut found =
            Verification::new(&self.path, self.verdict(), Differences::default(), Some(reason));
        found.cells = cells.len();
        Ok(Some(found))
    }

    /// Whether every row is the one that `progress` adds up to.
    pub(in crate::audit) fn is_made_of(
        &self,
        schedule: &Schedule,
        progress: &Progress,
    ) -> Result<bool> {
        let (stored, right) = (self.parts()?.1, AuditResults::new(schedule, progress)?.results);
        Ok(stored.len() == right.len()
            && stored.iter().zip(&right).all(|(text, row)| is_same(text, row))
            && schedule.grid.measures == progress.grid.measures
            && self.corrections.of(schedule) == progress.corrections.of(schedule))
    }

    /// Checks every row: against `drawn` where its cell was drawn again, and else against its counts.
    pub(crate) fn verify(&self, schedule: &Schedule, drawn: &Progress) -> Result<Verification> {
        let (mut head, rows) = self.parts()?;
        let (mut found, mut found_in_table) = <(Differences, Differences)>::default();
        let rows = match_rows(schedule, &rows, &mut found);
        let mut table = StoredTable::beside(&self.path)?;
        let (mut judge, mut counts) = (Judge::new(schedule), FindingCounts::new(schedule));
        let (corrections, mut outdated) = (&self.corrections, Differences::default());
        let mut all_judged = true;
        let all_sums = drawn.sums.iter().flatten();
        for (((job, interval, claim), sums), text) in schedule.rows().zip(all_sums).zip(rows) {
            let block = schedule.block(job);
            let (metric, method) =
                (&block.intervals[interval].metric, &block.intervals[interval].method);
            let place = || format!("{}, cell {}, {metric} by {method}", block.name, job.id);
            let mut note = |what: &dyn Display| found.add(format_args!("{}: {what}", place()));
            let stored = match text.map(|text| serde_json::from_str::<Row>(text.get())) {
                None => Err("the row is missing".into()),
                Some(parsed) => parsed.map_err(|cause| unreadable(&cause)),
            };
            let is_drawn = sums.replications > 0;
            let mut fresh = is_drawn.then(|| judge.row(job, interval, claim, sums)).transpose()?;
            if let Some(correction) = corrections.lacked_by(block, interval)
                && text.zip(fresh.as_ref()).is_some_and(|(text, row)| !is_same(text, row))
            {
                // This version cannot draw the row as it was, but can hold it to its own counts.
                outdated.add(format_args!("{}: {}", place(), correction.change));
                fresh = None;
            }
            let right = match &stored {
                _ if fresh.is_some() => fresh,
                Ok(stored) => recount(
                    &mut judge,
                    job,
                    claim,
                    replications_of(stored, schedule, block.replications),
                    stored,
                )?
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

        let search = |(place, (hunt, strands)): (usize, (&Hunt, &Vec<Strand>))| {
            let stored = || Search::deserialize(&head["searches"][place]).ok();
            Search::of(strands).or_else(|| hunt.recount(schedule, &stored()?))
        };
        let searches = Vec::from_iter(
            schedule.hunts.iter().zip(&drawn.searches).enumerate().filter_map(search),
        );
        if searches.len() < schedule.hunts.len() {
            found.add("a search is missing, or its worlds and counts do not fit its block");
        }
        let corrections = self.listed_corrections().of(schedule);
        let right = AuditResults::of(schedule, &counts, corrections, searches, Vec::new()).head();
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
        let reason = (all.listed.is_empty() && !outdated.listed.is_empty()).then(|| {
            all = outdated;
            "It was made by an earlier version of aided, and a method has since been corrected. \
             The rows below differ, but agree with their own counts. Run the audit again."
                .into()
        });
        Ok(Verification {
            cells: schedule.jobs.len(),
            cells_run: drawn.sums.iter().filter(|sums| sums[0].replications > 0).count(),
            searches: schedule.hunts.len(),
            searches_run: drawn
                .searches
                .iter()
                .filter(|strands| strands.iter().all(Strand::is_finished))
                .count(),
            ..Verification::new(&self.path, self.verdict(), all, reason)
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

/// The replications that a row should have, in a block that allows `most`.
fn replications_of(stored: &Row, schedule: &Schedule, most: u64) -> u64 {
    let batch = end_of_batch(stored.replications.clamp(1, most) - 1);
    if schedule.grid.until_resolved { batch.min(most) } else { most }
}

fn is_same(text: &RawValue, right: &Row) -> bool {
    let mut is_same = true;
    compare_row(text, right, &mut |_| is_same = false);
    is_same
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
