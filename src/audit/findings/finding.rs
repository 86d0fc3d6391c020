//! Whether the replications uphold or refute a claim that something is at most a limit.

use serde::{Deserialize, Serialize};

use crate::audit::grid::layout::Job;
use crate::audit::grid::layout::MOST_REPLICATIONS;
use crate::audit::run::sums::{BINS, Sums};
use crate::audit::{Promise, Schedule};
use crate::base::error::Result;
use crate::interval::{Group, Interval, MeanMethod, MeanSolver, any_stop, exact};

/// The chance that a grid of sound methods has any row refuted.
const FALSE_REFUTATION: f64 = 0.001;
/// The chance that a row which is over its limit by the margin is upheld.
const FALSE_UPHOLDING: f64 = 0.01;

/// What the replications of one cell show about a claim.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Finding {
    /// The figure is within its limit and the margin, beyond chance.
    Upheld,
    /// More replications are needed.
    Unresolved,
    /// The figure is over its limit, beyond chance.
    Refuted,
}

impl Finding {
    /// What stands after a figure in a table.
    pub(crate) fn sign(self) -> char {
        match self {
            Self::Upheld => ' ',
            Self::Unresolved => '?',
            Self::Refuted => '!',
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Upheld => "upheld",
            Self::Unresolved => "unresolved",
            Self::Refuted => "refuted",
        }
    }
}

#[derive(Clone, Copy)]
pub(in crate::audit) struct Conclusion {
    pub finding: Finding,
    /// For an unresolved row that more replications would settle.
    pub replications_needed: Option<u64>,
}

pub(in crate::audit) struct PromiseTest<'a> {
    pub claim: Promise,
    pub sums: &'a Sums,
    pub limit: f64,
    pub margin: Option<f64>,
    pub rows_in_grid: usize,
    /// Whether the drawing stopped by what it had found, so that the test must hold at any stop.
    pub may_have_stopped: bool,
}

impl Schedule {
    pub(in crate::audit) fn claim_test<'a>(
        &self,
        job: &Job,
        claim: Promise,
        sums: &'a Sums,
    ) -> PromiseTest<'a> {
        let tail = self.block(job).confidence.tail();
        let limit = match claim {
            Promise::Coverage if sums.is_one_sided() => 2.0 * tail,
            Promise::Coverage | Promise::WrongPass => tail,
            Promise::RateAtMost(limit) | Promise::MeanAtMost(limit) | Promise::FalseHold(limit) => {
                limit
            }
        };
        let (margin, may_have_stopped) = (self.grid.margin, self.grid.until_resolved);
        PromiseTest {
            claim,
            sums,
            limit,
            margin,
            rows_in_grid: self.claims_tested,
            may_have_stopped,
        }
    }
}

impl PromiseTest<'_> {
    pub fn conclusion(&self) -> Result<Conclusion> {
        let finding = self.finding()?;
        let open = finding == Finding::Unresolved;
        let replications_needed = if open { self.replications_needed()? } else { None };
        Ok(Conclusion { finding, replications_needed })
    }

    pub fn finding(&self) -> Result<Finding> {
        self.finding_with(1.0)
    }

    /// About how many replications like these would settle the row.
    fn replications_needed(&self) -> Result<Option<u64>> {
        let mut factor = 1.0;
        while factor * (self.sums.replications as f64) < MOST_REPLICATIONS as f64 / 100.0 {
            factor *= 1.25;
            if self.finding_with(factor)? != Finding::Unresolved {
                let needed = (factor * self.sums.replications as f64).ceil() as u64;
                return Ok(Some(
                    needed.next_multiple_of(10u64.pow(needed.ilog10().saturating_sub(1))),
                ));
            }
        }
        Ok(None)
    }

    fn finding_with(&self, factor: f64) -> Result<Finding> {
        let [lower_tail, upper_tail] = self.deciding_tails();
        let mut bounds = self.bounds(factor, lower_tail, upper_tail)?;
        if let errors @ 1.. = self.sums.errors {
            // A method must not be upheld for failing on the studies in which it would miss.
            let counts = [self.sums.deciding_count(), self.sums.defined()].map(|it| it + errors);
            bounds.upper = self.bounds_of_rate(counts, factor, [lower_tail, upper_tail])?.upper;
        }
        Ok(self.finding_from(bounds))
    }

    /// The rate or the mean that is held against the limit, if any study gave a result.
    pub fn figure(&self) -> Option<f64> {
        let defined = Some(self.sums.defined()).filter(|&count| count > 0)?;
        match self.claim {
            Promise::MeanAtMost(_) => self.sums.error.mean(defined),
            _ => Some(self.sums.deciding_count() as f64 / defined as f64),
        }
    }

    /// The bet that bounds a mean. Values that lie close together are settled soonest by the gambler
    /// who stakes everything.
    pub fn bet(&self) -> MeanMethod {
        if self.may_have_stopped { MeanMethod::Bold } else { MeanMethod::Betting }
    }

    /// The tails of the lower and the upper bound that decide the finding.
    pub fn deciding_tails(&self) -> [f64; 2] {
        [FALSE_REFUTATION / (2 * self.rows_in_grid) as f64, FALSE_UPHOLDING]
    }

    pub fn finding_from(&self, Interval { lower, upper }: Interval) -> Finding {
        let margin = self.margin.unwrap_or((0.4 * self.limit).min(0.01));
        if lower > self.limit {
            Finding::Refuted
        } else if upper <= self.limit + margin {
            Finding::Upheld
        } else {
            Finding::Unresolved
        }
    }

    /// One-sided bounds on what is claimed, had there been `factor` times the replications.
    pub fn bounds(&self, factor: f64, lower_tail: f64, upper_tail: f64) -> Result<Interval> {
        let sums = self.sums;
        if let Promise::MeanAtMost(_) = self.claim {
            // A value is known only to its bin, so each bound takes the edge that makes it wider.
            let bound = |tail, edge: &dyn Fn(u32) -> u32| {
                let group = |(&bin, &count)| Group {
                    value: f64::from(edge(bin)) / f64::from(BINS),
                    count: factor * count as f64,
                };
                let groups: Vec<_> = sums.values.iter().map(group).collect();
                MeanSolver::new(self.bet(), tail).lower_bound_of_groups(&groups)
            };
            return Ok(Interval {
                lower: bound(lower_tail, &|bin| bin)?,
                upper: 1.0 - bound(upper_tail, &|bin| BINS - 1 - bin)?,
            });
        }
        self.bounds_of_rate(
            [sums.deciding_count(), sums.defined()],
            factor,
            [lower_tail, upper_tail],
        )
    }

    /// As [`Self::bounds`], for so many of so many studies.
    pub fn bounds_of_rate(
        &self,
        counts: [u64; 2],
        factor: f64,
        tails: [f64; 2],
    ) -> Result<Interval> {
        let [count, total] = counts.map(|count| (count as f64 * factor).round() as u64);
        if self.may_have_stopped {
            return Ok(any_stop::interval(count, total, tails));
        }
        Ok(Interval {
            lower: exact::lower(count, total, tails[0])?,
            upper: exact::upper(count, total, tails[1])?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::audit::TrialOutcome;

    fn claim_test(claim: Promise, sums: &Sums, limit: f64) -> PromiseTest<'_> {
        PromiseTest { claim, sums, limit, margin: None, rows_in_grid: 10, may_have_stopped: false }
    }

    #[test]
    fn no_number_of_replications_is_named_if_no_grid_could_run_it() {
        let needed = |lower_misses| {
            let sums = Sums { replications: 1_000_000, lower_misses, ..Sums::default() };
            PromiseTest { margin: Some(0.0), ..claim_test(Promise::Coverage, &sums, 0.025) }
                .replications_needed()
                .unwrap()
        };
        // A rate that is d under the limit needs about 2.33² × 0.025 × 0.975 / d² replications.
        assert!((13_000_000..17_000_000).contains(&needed(24_900).unwrap()));
        assert_eq!(needed(24_999), None);
    }

    /// The thresholds are SciPy's beta quantiles, at 0.99 against 0.035 and at 0.00005 against 0.025.
    #[test]
    fn a_miss_rate_is_upheld_then_unresolved_then_refuted() {
        for (misses, finding) in [
            (51, Finding::Upheld),
            (52, Finding::Unresolved),
            (79, Finding::Unresolved),
            (80, Finding::Refuted),
        ] {
            for (lower_misses, upper_misses) in [(misses, 0), (3, misses)] {
                let sums = Sums {
                    replications: 2_100,
                    undefined: 100,
                    lower_misses,
                    upper_misses,
                    ..Sums::default()
                };
                assert_eq!(
                    claim_test(Promise::Coverage, &sums, 0.025).finding().unwrap(),
                    finding,
                    "{misses}"
                );
            }
        }
    }

    #[test]
    fn the_replications_asked_for_settle_the_row() {
        let sums =
            |replications| Sums { replications, events: replications / 20, ..Sums::default() };
        let needed = claim_test(Promise::RateAtMost(0.05), &sums(200), 0.05)
            .replications_needed()
            .unwrap()
            .unwrap();
        assert_eq!(
            claim_test(Promise::RateAtMost(0.05), &sums(needed), 0.05).finding().unwrap(),
            Finding::Upheld
        );
        assert_eq!(
            claim_test(Promise::RateAtMost(0.05), &sums(needed / 2), 0.05).finding().unwrap(),
            Finding::Unresolved
        );
    }

    #[test]
    fn a_mean_is_judged_by_its_values() {
        for (value, count, finding) in [
            (0.04, 1000, Finding::Upheld),
            (0.04, 10, Finding::Unresolved),
            (0.06, 1000, Finding::Refuted),
        ] {
            let mut sums = Sums::default();
            (0..count)
                .for_each(|replication| sums.add(replication, TrialOutcome::Value(value), None));
            assert_eq!(
                claim_test(Promise::MeanAtMost(0.05), &sums, 0.05).finding().unwrap(),
                finding
            );
        }
    }

    #[test]
    fn studies_without_an_interval_uphold_nothing() {
        let sums = Sums { replications: 50_000, undefined: 50_000, ..Sums::default() };
        assert_eq!(
            claim_test(Promise::Coverage, &sums, 0.025).finding().unwrap(),
            Finding::Unresolved
        );
        assert_eq!(
            claim_test(Promise::Coverage, &sums, 0.025).replications_needed().unwrap(),
            None
        );
    }
}
