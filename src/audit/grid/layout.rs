//! Checks one block of a grid, and makes a job of each of its cells.

use std::collections::HashSet;

use aided_core::Seed;
use sha2::{Digest, Sha256};

use super::cell_parameters::{CellParameters, ParameterPool};
use super::kind_fields;
use crate::audit::run::outcome::Promise;
use crate::audit::{GridBlock, Parameters, Refusal, Registry, Simulator};
use crate::base::error::{Error, Result};
use crate::base::wording::thousands;

/// Each thread holds a whole file in memory to send it through the gate.
const MOST_GATED_ROWS: u64 = 1_000_000;
/// A guess at the seconds that an outside method takes for one study.
const OUTSIDE_COST: f64 = 2e-4;

/// A block whose entries are complete, in its world.
#[derive(Clone, Copy)]
pub(in crate::audit) struct Layout<'a> {
    pub block: &'a GridBlock,
    pub index: usize,
    pub seed: u64,
    pub world: &'a dyn Simulator,
}

impl Layout<'_> {
    /// The cell with these parameters, for all the entries that apply to it or for `only` one.
    pub fn job(
        &self,
        given: &Parameters,
        only: Option<usize>,
        pool: &mut ParameterPool,
    ) -> Result<Job, Refusal> {
        let Self { block, world, .. } = *self;
        let (cell, mut description) = kind_fields::cell(world, given)?;
        // A parameter that varies is listed even where it is at its default.
        for name in block.varied() {
            description.parameters.entry(name).or_insert_with(|| given[name].clone());
        }
        let claims = block.intervals.iter().enumerate().filter_map(|(at, check)| {
            let is_wanted = !check.has_no_rows && only.is_none_or(|only| only == at);
            let claim = is_wanted.then(|| cell.claim(check))??;
            Some((at, check.gate_claim().unwrap_or(claim)))
        });
        let rows: Vec<_> = claims.collect();
        let (outside, own): (Vec<_>, Vec<_>) =
            rows.iter().map(|&(at, _)| &block.intervals[at]).partition(|check| check.is_outside());
        let (gated, own): (Vec<_>, Vec<_>) = own.into_iter().partition(|check| check.is_gated());
        let too_many = cell.rows_in_file().filter(|&rows| rows > MOST_GATED_ROWS);
        if let Some((check, rows)) = gated.first().zip(too_many) {
            let cause =
                format!("a file of {} rows is too large to send through the gate", thousands(rows));
            let fix = format!(
                "keep each cell to {} rows, or remove `through`",
                thousands(MOST_GATED_ROWS)
            );
            let error = check.line.into_iter().fold(Error::new(cause).fix(fix), Error::at_line);
            return Err(Refusal { parameter: String::new(), error: error.into() });
        }
        let cost = cell.cost(&own)
            + cell.cost_through_gate() * gated.len() as f64
            + OUTSIDE_COST * outside.len() as f64;
        let identity = format!("{} {}", world.name(), description.identity);
        Ok(Job {
            block: self.index,
            id: hex::encode(&Sha256::digest(&identity)[..6]),
            seed: Seed::new(self.seed).child(&identity),
            parameters: pool.share(&description.parameters),
            baselines: baselines(block, &rows),
            rows,
            cost,
        })
    }
}

/// Every cell of the sweep that some entry applies to.
pub(in crate::audit) fn cells(
    block: &mut GridBlock,
    (index, seed, world): (usize, u64, &dyn Simulator),
    pool: &mut ParameterPool,
) -> Result<Vec<Job>> {
    if let Some(check) = block.intervals.iter().find(|check| check.budget.is_some()) {
        let error = Error::new("`budget` is for a search").fix("add `search`, or remove it");
        return Err(check.line.into_iter().fold(error, Error::at_line));
    }
    let (mut jobs, mut ids, mut first, mut idle_cell) = (Vec::new(), HashSet::new(), None, None);
    for given in combinations(block) {
        let job = (Layout { block, index, seed, world }.job(&given, None, pool))
            .map_err(|Refusal { parameter, error }| block.blame(&parameter, *error))?;
        if !ids.insert(job.id.clone()) {
            let error = Error::new(format!("the sweep of `{}` makes one cell twice", block.name))
                .fix("list each value once");
            return Err(block.sweep.keys().fold(error, |error, name| block.blame(name, error)));
        }
        first.get_or_insert_with(|| job.parameters.to_parameters());
        if job.rows.is_empty() {
            let swept = block.sweep.keys().map(|name| format!("{name}: {}", given[name]));
            idle_cell.get_or_insert_with(|| Vec::from_iter(swept).join(", "));
        } else {
            jobs.push(job);
        }
    }
    block.idle_cell = idle_cell;
    block.base = first.unwrap_or_default();
    block.base.retain(|name, _| !block.sweep.contains_key(name));
    Ok(jobs)
}

pub(in crate::audit) fn complete_checks(
    block: &mut GridBlock,
    world: &dyn Simulator,
    registry: &Registry,
) -> Result<()> {
    if block.intervals.is_empty() || !(1..=MOST_REPLICATIONS).contains(&block.replications) {
        let error =
            Error::new(format!("`{}` has no intervals or no replications to run", block.name));
        return Err(error.fix("add `intervals: [{metric: accuracy_difference, expect: holds}]`"));
    }
    let mut listed = HashSet::new();
    for check in &mut block.intervals {
        let line = check.line;
        let locate = |error| line.into_iter().fold(error, Error::at_line);
        check.is_callers = check.command.is_none() && registry.method(&check.method).is_some();
        check.validate().and_then(|()| world.complete(check)).map_err(locate)?;
        if check.looks.is_some() && !world.takes_looks(check) {
            let cause = format!("`{}` cannot be taken again as people arrive", check.metric);
            let fix = "in a study, `looks` is for means over people, such as `accuracy_difference`";
            return Err(locate(Error::new(cause).fix(fix)));
        }
        if !listed.insert((check.metric.clone(), check.method.clone(), check.particulars())) {
            return Err(locate(
                Error::new(format!("`{}` by `{}` is listed twice", check.metric, check.method))
                    .fix("keep one"),
            ));
        }
    }
    Ok(())
}

/// Every combination of the sweep over the base, the last parameter changing fastest.
fn combinations(block: &GridBlock) -> impl Iterator<Item = Parameters> {
    (0..block.sweep.values().map(Vec::len).product()).map(|mut number: usize| {
        let mut parameters = block.base.clone();
        for (name, values) in block.sweep.iter().rev() {
            parameters.insert(name.clone(), values[number % values.len()].clone());
            number /= values.len();
        }
        parameters
    })
}

pub(crate) const MOST_REPLICATIONS: u64 = 1_000_000_000_000;

/// One cell of one block.
#[derive(Clone)]
pub(in crate::audit) struct Job {
    pub block: usize,
    pub id: String,
    pub seed: Seed,
    pub parameters: CellParameters,
    /// The checks that apply, by their place in the block, each with what it claims here.
    pub rows: Vec<(usize, Promise)>,
    /// For each row, the place of the row that it is set against. It is empty without a baseline.
    pub baselines: Vec<Option<usize>>,
    /// Roughly the processor seconds of one replication.
    pub cost: f64,
}

/// For each of a cell's rows, the place of the row that it is set against.
///
/// That is an entry of the baseline method for the same metric. Of several, the one with the same
/// bar and settings is taken.
pub(in crate::audit) fn baselines(
    block: &GridBlock,
    rows: &[(usize, Promise)],
) -> Vec<Option<usize>> {
    let Some(baseline) = &block.baseline else { return Vec::new() };
    let checks = || rows.iter().map(|&(at, claim)| (&block.intervals[at], claim));
    let partner = |(check, claim): (&crate::audit::IntervalCheck, Promise)| {
        let is_comparable = claim == Promise::Coverage || check.is_gated();
        let candidates = checks().enumerate().filter(|(_, (other, other_claim))| {
            (&other.method, &other.metric, *other_claim) == (baseline, &check.metric, claim)
                && (!check.is_gated() || other.bar() == check.bar())
        });
        candidates
            .min_by_key(|(_, (other, _))| {
                (other.particulars() != check.particulars(), other.bar() != check.bar())
            })
            .filter(|_| is_comparable && check.method != *baseline)
            .map(|(place, _)| place)
    };
    checks().map(partner).collect()
}
