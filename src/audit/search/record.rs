//! What a search found, as results store it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{CONFIRMING, CONFIRMING_SHRUNK, Hunt, Strand};
use crate::audit::findings::finding::PromiseTest;
use crate::audit::findings::performance::to_ten_decimals;
use crate::audit::findings::row::DISPLAY_TAIL;
use crate::audit::grid::layout::Job;
use crate::audit::run::sums::{Sums, is_blank};
use crate::audit::{Finding, MethodError, Parameters, Promise, Schedule};
use crate::base::error::Result;

/// The search for the world in which one entry of `intervals` does worst.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Search {
    /// The name of the block.
    pub block: String,
    /// The entry's place in its block's `intervals`.
    pub interval: usize,
    /// The name of the metric.
    pub metric: String,
    /// The name of the method.
    pub method: String,
    /// As in a [`Row`](crate::engine::Row).
    pub claim: String,
    /// The most that the claim allows in the worst world.
    pub limit: f64,
    /// The worlds that were tried.
    pub worlds: u64,
    /// The worlds that were invalid, or that the entry did not fit.
    pub skipped: u64,
    /// The studies that were drawn, in all.
    pub studies: u64,
    /// The studies on which a caller's method gave an error.
    #[serde(default, skip_serializing_if = "is_blank")]
    pub errors: u64,
    /// The first of those errors.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_error: Option<SearchError>,
    /// Whether the worst world refutes the claim.
    pub finding: SearchFinding,
    /// Why nothing could have been found, if that is so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The world that looked worst.
    pub worst: FoundWorld,
    /// For a claim that is refuted, the simplest world found that refutes it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counter_example: Option<FoundWorld>,
    /// The figure against each parameter.
    pub slices: Vec<Slice>,
}

/// What a search shows about a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SearchFinding {
    /// The figure is over its limit in some world, beyond chance.
    Refuted,
    /// No such world was found, which does not show that there is none.
    NotFound,
}

/// One bound of an interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// It misses when it is above the truth.
    Lower,
    /// It misses when it is below the truth.
    Upper,
}

/// A world, with its figure on studies that played no part in choosing it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FoundWorld {
    /// The id that the cell would have in a grid.
    pub cell_id: String,
    /// Its parameters.
    pub cell: Parameters,
    /// For coverage, the bound whose misses are counted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub side: Option<Side>,
    /// The studies that were drawn. They are the first that a grid with this cell and seed draws.
    pub replications: u64,
    /// The studies that gave no result.
    pub undefined: u64,
    /// The rate or the mean that the claim is about, unless no study gave a result.
    pub measured: Option<f64>,
    /// The lower 95% Monte Carlo bound on `measured`.
    pub measured_lower: Option<f64>,
    /// The upper 95% Monte Carlo bound on `measured`.
    pub measured_upper: Option<f64>,
    /// The first study that went against the claim, counted from 0.
    pub first_miss: Option<u64>,
}

/// An error of a caller's method, with the world of its study.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SearchError {
    /// The id that the cell would have in a grid.
    pub cell_id: String,
    /// Its parameters.
    pub cell: Parameters,
    /// The study, and what the method said.
    #[serde(flatten)]
    pub error: MethodError,
}

/// The figure at several values of one parameter, with the others as in the worst world.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Slice {
    /// The parameter that varies.
    pub parameter: String,
    /// A second parameter that is not as in the worst world, if there is one.
    #[serde(default, skip_serializing_if = "Parameters::is_empty")]
    pub at: Parameters,
    /// The fresh studies at each value.
    pub replications: u64,
    /// The values that make a valid world.
    pub points: Vec<SlicePoint>,
}

/// The figure at one value of a parameter.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SlicePoint {
    /// The value of the parameter.
    pub value: Value,
    /// The rate or the mean that the claim is about.
    pub measured: f64,
    /// The lower 95% Monte Carlo bound on it.
    pub measured_lower: f64,
    /// The upper 95% Monte Carlo bound on it.
    pub measured_upper: f64,
}

/// A world, and what its studies show about the claim.
pub(super) struct Measured {
    pub world: FoundWorld,
    pub claim: Promise,
    pub limit: f64,
    pub finding: Finding,
}

impl Measured {
    pub fn new(schedule: &Schedule, job: &Job, side: Option<Side>, sums: &Sums) -> Result<Self> {
        let claim = job.rows[0].1;
        let test = PromiseTest { may_have_stopped: false, ..schedule.claim_test(job, claim, sums) };
        let (measured, shown) = (test.figure(), test.bounds(1.0, DISPLAY_TAIL, DISPLAY_TAIL)?);
        let world = FoundWorld {
            cell_id: job.id.clone(),
            cell: job.parameters.to_parameters(),
            side,
            replications: sums.replications,
            undefined: sums.undefined,
            measured: measured.map(to_ten_decimals),
            measured_lower: measured.map(|_| to_ten_decimals(shown.lower)),
            measured_upper: measured.map(|_| to_ten_decimals(shown.upper)),
            first_miss: sums.first_miss,
        };
        Ok(Self {
            world,
            claim,
            limit: (test.limit * 1e16).round() / 1e16,
            finding: test.finding()?,
        })
    }
}

impl SearchFinding {
    pub(super) fn of(finding: Finding) -> Self {
        if finding == Finding::Refuted { Self::Refuted } else { Self::NotFound }
    }
}

impl Search {
    /// What the strands found together, if all are finished. The worst is chosen by how bad it looked
    /// before it was confirmed, so that the choice does not flatter its figure.
    pub(in crate::audit) fn of(strands: &[Strand]) -> Option<Self> {
        let ends = strands.iter().map(|strand| strand.end.as_ref()).collect::<Option<Vec<_>>>()?;
        let worst = &ends.iter().max_by(|a, b| a.0.total_cmp(&b.0))?.1;
        let total = |count: fn(&Self) -> u64| {
            ends.iter().map(|end| count(&end.1)).fold(0, u64::saturating_add)
        };
        Some(Self {
            worlds: total(|it| it.worlds),
            skipped: total(|it| it.skipped),
            studies: total(|it| it.studies),
            errors: total(|it| it.errors),
            first_error: ends.iter().find_map(|end| end.1.first_error.clone()),
            ..worst.clone()
        })
    }

    /// How an `expect` takes it. A method that fails, or gives no result, has not shown that it holds.
    pub(in crate::audit) fn as_finding(&self) -> Finding {
        match self.finding {
            SearchFinding::Refuted => Finding::Refuted,
            SearchFinding::NotFound if self.errors > 0 || self.worst.measured.is_none() => {
                Finding::Unresolved
            }
            SearchFinding::NotFound => Finding::Upheld,
        }
    }
}

impl Hunt {
    /// The search that `stored` should be if its worlds and their counts are true, or `None` if a
    /// world is none of this block's. What only drawing can give is taken from `stored`.
    pub(in crate::audit) fn recount(&self, schedule: &Schedule, stored: &Search) -> Option<Search> {
        let recount = |world: &FoundWorld, replications: u64| {
            let values = self.space.dimensions.iter().map(|it| world.cell.get(&it.name).cloned());
            let job = self.space.job(
                schedule.layout(self.block),
                &values.collect::<Option<Vec<_>>>()?,
                Some(self.entry),
            );
            let job = job.ok().filter(|job| !job.rows.is_empty())?;
            let defined = replications.checked_sub(world.undefined)?;
            let events =
                (world.measured.unwrap_or(0.0).clamp(0.0, 1.0) * defined as f64).round() as u64;
            let is_one_sided = stored.limit > 1.5 * schedule.block(&job).confidence.tail();
            let one_sided = if is_one_sided { defined } else { 0 };
            let (undefined, first_miss) = (world.undefined, world.first_miss);
            let sums =
                Sums { replications, undefined, events, one_sided, first_miss, ..Sums::default() };
            Measured::new(schedule, &job, world.side, &sums).ok()
        };
        let (block, worst) =
            (&schedule.grid.blocks[self.block], recount(&stored.worst, self.share(CONFIRMING))?);
        let check = &block.intervals[self.entry];
        let mut right = Search {
            block: block.name.clone(),
            interval: self.entry,
            metric: check.metric.clone(),
            method: check.method.clone(),
            claim: worst.claim.name().into(),
            limit: worst.limit,
            ..stored.clone()
        };
        // The values behind a mean are not stored.
        if !matches!(worst.claim, Promise::MeanAtMost(_)) {
            right.counter_example = match &stored.counter_example {
                _ if worst.finding != Finding::Refuted => None,
                Some(shrunk) if shrunk.cell_id != worst.world.cell_id => {
                    Some(recount(shrunk, self.share(CONFIRMING_SHRUNK))?.world)
                }
                _ => Some(worst.world.clone()),
            };
            (right.finding, right.worst) = (SearchFinding::of(worst.finding), worst.world);
        }
        Some(right)
    }
}

impl Slice {
    /// How far the figure moves along it.
    pub(super) fn effect(&self) -> f64 {
        let figures = || self.points.iter().map(|point| point.measured);
        figures().fold(0.0, f64::max) - figures().fold(1.0, f64::min)
    }
}

impl SlicePoint {
    pub(super) fn new(value: &Value, world: &FoundWorld) -> Option<Self> {
        Some(Self {
            value: value.clone(),
            measured: world.measured?,
            measured_lower: world.measured_lower?,
            measured_upper: world.measured_upper?,
        })
    }
}
