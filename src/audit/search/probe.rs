//! What some studies of one world show, and how bad that world looks.

use serde::{Deserialize, Serialize};

use super::Side;
use crate::audit::grid::layout::Job;
use crate::audit::run::moments::Moments;
use crate::audit::run::sums::Sums;
use crate::audit::{Promise, Schedule, TrialOutcome};
use crate::interval::Interval;
use crate::measure::Bar;

/// The guess from how near the bounds came counts for as much as this many studies.
const WEIGHT_OF_NEARNESS: f64 = 16.0;
/// In widths of the interval. One far miss must not outweigh all the other studies.
const FARTHEST: f64 = 4.0;
/// Bounds that never move must still look worse the nearer they are.
const LEAST_SPREAD: f64 = 0.02;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Probe {
    pub sums: Sums,
    /// For the lower and the upper bound. A rule has only the first.
    sides: [Nearness; 2],
}

/// How far a bound went past the truth, or past the bar of a false rule. It is mostly below 0.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct Nearness {
    studies: u64,
    past: Moments,
    first_miss: Option<u64>,
}

impl Nearness {
    fn add(&mut self, past: f64, interval: Interval) {
        let width =
            Some(interval.upper - interval.lower).filter(|it| it.is_finite()).unwrap_or(1.0);
        if past.is_finite() {
            self.studies += 1;
            self.past.add((past / width.max(1e-9)).clamp(-FARTHEST, FARTHEST));
        }
    }

    /// A guess at how many of the studies go past, from their mean and spread. The logistic curve is
    /// near the normal one, and stays above 0 for longer.
    fn expected(&self) -> f64 {
        let Some(mean) = self.past.mean(self.studies) else { return 0.0 };
        let studies = self.studies as f64;
        let spread = self.past.standard_error(self.studies).map_or(0.25, |it| it * studies.sqrt());
        studies / (1.0 + libm::exp(-1.8 * mean / spread.max(LEAST_SPREAD)))
    }
}

impl Probe {
    pub fn add(&mut self, replication: u64, outcome: TrialOutcome, bar: Option<Bar>) {
        let before = [self.sums.lower_misses, self.sums.upper_misses];
        self.sums.add(replication, outcome, bar);
        let after = [self.sums.lower_misses, self.sums.upper_misses];
        for side in (0..2).filter(|&side| after[side] > before[side]) {
            self.sides[side].first_miss.get_or_insert(replication);
        }
        match (outcome, bar) {
            (
                TrialOutcome::Interval { truth, interval, .. }
                | TrialOutcome::OneSided { truth, interval }
                | TrialOutcome::Looks { truth, interval, .. },
                _,
            ) => {
                self.sides[0].add(interval.lower - truth, interval);
                self.sides[1].add(truth - interval.upper, interval);
            }
            (TrialOutcome::Gate(ruling), Some(bar)) if ruling.is_rule_false => {
                let Some((first, furthest)) = ruling.interval.zip(ruling.of_all_readings) else {
                    return;
                };
                let past = match bar {
                    Bar::Minimum(level) => furthest.lower - level,
                    Bar::Maximum(level) => level - furthest.upper,
                };
                self.sides[0].add(past, first);
            }
            _ => {}
        }
    }

    /// Adds studies that come after these.
    pub fn followed_by(mut self, later: &Self) -> Self {
        self.sums.merge(&later.sums);
        for (own, later) in self.sides.iter_mut().zip(later.sides) {
            own.studies += later.studies;
            own.past.merge(later.past);
            own.first_miss = own.first_miss.or(later.first_miss);
        }
        self
    }

    /// The claim's figure as a multiple of its limit, and the side that has it if the claim has two.
    ///
    /// A rare failure leaves the count flat at 0, so the figure leans on how near the bounds came. A
    /// study with no result counts as sound, which keeps the search among worlds that give results.
    pub fn score(&self, schedule: &Schedule, job: &Job) -> (f64, Option<Side>) {
        let (sums, claim) = (&self.sums, job.rows[0].1);
        let (test, studies) =
            (schedule.claim_test(job, claim, sums), sums.replications.max(1) as f64);
        let blend = |count: u64, nearness: &Nearness| {
            (count as f64 + WEIGHT_OF_NEARNESS * nearness.expected() / studies)
                / (studies + WEIGHT_OF_NEARNESS)
        };
        let (figure, side) = match claim {
            Promise::Coverage => {
                let [lower, upper] = [(sums.lower_misses, 0), (sums.upper_misses, 1)]
                    .map(|it| blend(it.0, &self.sides[it.1]));
                if upper > lower { (upper, Some(Side::Upper)) } else { (lower, Some(Side::Lower)) }
            }
            Promise::WrongPass => (blend(sums.events, &self.sides[0]), None),
            Promise::FalseHold(_) | Promise::RateAtMost(_) => {
                (blend(sums.events, &Nearness::default()), None)
            }
            Promise::MeanAtMost(_) => (test.figure().unwrap_or(0.0), None),
        };
        (figure / test.limit.max(1e-9), side)
    }

    /// The sums with the misses of one side alone. The worse of two sides would flatter the finding.
    pub fn sums_of(&self, side: Option<Side>) -> Sums {
        let mut sums = self.sums.clone();
        if let Some(side) = side {
            *if side == Side::Lower { &mut sums.upper_misses } else { &mut sums.lower_misses } = 0;
            (sums.first_miss, sums.looks.both_missed) = (self.sides[side as usize].first_miss, 0);
        }
        sums
    }
}
