//! Turns sums into rows, and the rows' findings into the verdict of a grid.

use serde::{Deserialize, Serialize};

use std::collections::HashMap;

use super::finding::{Conclusion, PromiseTest};
use crate::audit::grid::layout::Job;
use crate::audit::run::sums::Sums;
use crate::audit::{Expect, Finding, Promise, Row, Schedule};
use crate::base::error::Result;
use crate::measure::Verdict;

pub(in crate::audit) struct Judge<'a> {
    pub schedule: &'a Schedule,
    rows_in_grid: usize,
    /// A conclusion takes many exact bounds, and the rows of a large grid repeat few counts.
    /// The key is the deciding count, the defined and all replications, and the limit's bits.
    concluded: HashMap<[u64; 4], Conclusion>,
}

impl<'a> Judge<'a> {
    pub fn new(schedule: &'a Schedule) -> Self {
        Self { schedule, rows_in_grid: schedule.rows().count(), concluded: HashMap::new() }
    }

    pub fn claim_test<'s>(&self, job: &Job, claim: Promise, sums: &'s Sums) -> PromiseTest<'s> {
        let limit = match claim {
            Promise::Coverage | Promise::WrongPass => self.schedule.block(job).confidence.tail(),
            Promise::RateAtMost(limit) | Promise::MeanAtMost(limit) | Promise::FalseHold(limit) => {
                limit
            }
        };
        let (margin, rows_in_grid) = (self.schedule.grid.margin, self.rows_in_grid);
        PromiseTest { claim, sums, limit, margin, rows_in_grid }
    }

    pub fn row(&mut self, job: &Job, interval: usize, claim: Promise, sums: &Sums) -> Result<Row> {
        let claim_test = self.claim_test(job, claim, sums);
        let key =
            [sums.deciding_count(), sums.defined(), sums.replications, claim_test.limit.to_bits()];
        let conclusion = match (claim, self.concluded.get(&key)) {
            (Promise::MeanAtMost(_), _) => claim_test.conclusion()?,
            (_, Some(&known)) => known,
            (_, None) => *self.concluded.entry(key).or_insert(claim_test.conclusion()?),
        };
        Row::new(self.schedule, job, interval, &claim_test, conclusion)
    }
}

/// How many cells are upheld, unresolved and refuted, by block and by entry of `intervals`.
pub(in crate::audit) struct FindingCounts(Vec<Vec<[u64; 3]>>);

impl FindingCounts {
    pub fn new(schedule: &Schedule) -> Self {
        Self(schedule.grid.blocks.iter().map(|block| vec![[0; 3]; block.intervals.len()]).collect())
    }

    pub fn add(&mut self, job: &Job, row: &Row) {
        self.0[job.block][row.interval][row.finding as usize] += 1;
    }

    /// Each `expect` that has a row, and the worst of their verdicts.
    pub fn expectations(&self, schedule: &Schedule) -> (Vec<Expectation>, Verdict) {
        let mut expectations = Vec::new();
        for (block, counts) in schedule.grid.blocks.iter().zip(&self.0) {
            for (check, &[upheld, unresolved, refuted]) in block.intervals.iter().zip(counts) {
                let Some(expect) = check.expect else { continue };
                let worst = match (refuted, unresolved, upheld) {
                    (1.., _, _) => Finding::Refuted,
                    (_, 1.., _) => Finding::Unresolved,
                    (_, _, 1..) => Finding::Upheld,
                    _ => continue,
                };
                let verdict = match (expect, worst) {
                    (_, Finding::Unresolved) => Verdict::InsufficientEvidence,
                    (Expect::Holds, Finding::Upheld) | (Expect::Fails, Finding::Refuted) => {
                        Verdict::Pass
                    }
                    _ => Verdict::Fail,
                };
                expectations.push(Expectation {
                    block: block.name.clone(),
                    metric: check.metric.clone(),
                    method: check.method.clone(),
                    expect,
                    verdict,
                    upheld,
                    unresolved,
                    refuted,
                });
            }
        }
        let worst = expectations.iter().map(|expectation| expectation.verdict).max();
        (expectations, worst.unwrap_or(Verdict::Pass))
    }
}

/// One `expect`, judged over the cells of its block.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Expectation {
    /// The name of the block.
    pub block: String,
    /// The name of the metric.
    pub metric: String,
    /// The name of the method.
    pub method: String,
    /// What the grid expects.
    pub expect: Expect,
    /// Whether that was met.
    pub verdict: Verdict,
    /// The cells in which the claim was upheld.
    pub upheld: u64,
    /// The cells that need more replications.
    pub unresolved: u64,
    /// The cells in which the claim was refuted.
    pub refuted: u64,
}
