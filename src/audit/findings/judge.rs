//! Turns sums into rows, and the rows' findings into the verdict of a grid.

use serde::{Deserialize, Serialize};

use std::collections::HashMap;

use super::finding::Conclusion;
use crate::audit::grid::layout::Job;
use crate::audit::run::sums::Sums;
use crate::audit::{Expect, Finding, Promise, Row, Schedule, Search, SearchFinding};
use crate::base::error::Result;
use crate::measure::Verdict;

pub(in crate::audit) struct Judge<'a> {
    pub schedule: &'a Schedule,
    /// A conclusion takes many exact bounds, and the rows of a large grid repeat few counts.
    /// The key is the deciding count, the defined, failed and all replications, and the limit's bits.
    concluded: HashMap<[u64; 5], Conclusion>,
}

impl<'a> Judge<'a> {
    pub fn new(schedule: &'a Schedule) -> Self {
        Self { schedule, concluded: HashMap::new() }
    }

    pub fn row(&mut self, job: &Job, interval: usize, claim: Promise, sums: &Sums) -> Result<Row> {
        let claim_test = self.schedule.claim_test(job, claim, sums);
        let key = [
            sums.deciding_count(),
            sums.defined(),
            sums.errors,
            sums.replications,
            claim_test.limit.to_bits(),
        ];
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

    /// Each `expect` that has a row or a search, and the worst of their verdicts.
    pub fn expectations(
        &self,
        schedule: &Schedule,
        searches: &[Search],
    ) -> (Vec<Expectation>, Verdict) {
        let mut expectations = Vec::new();
        for (block, counts) in schedule.grid.blocks.iter().zip(&self.0) {
            for (entry, (check, &[upheld, unresolved, refuted])) in
                block.intervals.iter().zip(counts).enumerate()
            {
                let Some(expect) = check.expect else { continue };
                let search =
                    searches.iter().find(|it| (&it.block, it.interval) == (&block.name, entry));
                let worst = match (refuted, unresolved, upheld) {
                    (1.., _, _) => Finding::Refuted,
                    (_, 1.., _) => Finding::Unresolved,
                    (_, _, 1..) => Finding::Upheld,
                    _ => match search {
                        Some(search) => search.as_finding(),
                        None => continue,
                    },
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
                    search: search.map(|it| it.finding),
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
    /// What the search found, in a block that has one in place of cells.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub search: Option<SearchFinding>,
}
