//! A review log as it is really planned, kept and exported.
//!
//! Proposals arrive at random times and go to reviewers at random. A reviewer rejects a wrong
//! proposal with their own vigilance, which fades for all alike, and approves every right one.

use aided_core::{Invalid, Rng};
use rand::RngExt;
use serde::{Deserialize, Serialize};

use super::Truth;
pub use super::mistake::{Mistake, Mistakes};
use crate::draw::happens;
use crate::mistakes::{Among, validate_strength};

const DAY: u64 = 86_400;
const DAYS: u64 = 56;

/// Defaults never change: they stay out of a cell's id, so a change would move stored results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Parameters {
    /// Real proposals. The planted errors come on top.
    pub items: u32,
    pub planted: u32,
    pub error_rate: f64,
    /// Each reviewer's chance of rejecting a wrong proposal on the first day.
    pub vigilance: Vec<f64>,
    /// The share of vigilance that is left on the last day. It falls geometrically.
    pub fade: f64,
    /// The chance that a second reviewer gives an opinion.
    pub twice: f64,
    pub plan: Arrangement,
    pub mistake: Mistake,
    pub strength: f64,
    #[serde(flatten)]
    pub mistakes: Mistakes,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            items: 300,
            planted: 60,
            error_rate: 0.2,
            vigilance: vec![0.8; 4],
            fade: 1.0,
            twice: 0.0,
            plan: Arrangement::AtRandom,
            mistake: Mistake::None,
            strength: 1.0,
            mistakes: Mistakes::default(),
        }
    }
}

/// Honest ways to keep a log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arrangement {
    AtRandom,
    /// Planted errors come at even intervals, and go to the reviewers in turn.
    PlantedEvenly,
    /// The k-th reviewer gets 1/k as many proposals as the first.
    UnevenWorkloads,
    /// The log has only dates. A further review of an item comes on a later day.
    DatesOnly,
    /// The log has no times, and its rows are in order.
    NoTimes,
    /// A coin sends each item to one of two desks, and the column `desk` says which.
    TwoDesks,
}

/// Whose row it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    Reviewer(u32),
    Respelled(u32),
    Checker,
}

#[derive(Clone, Copy, Debug)]
pub struct LogRow {
    pub item: u32,
    pub author: Author,
    pub rejects: bool,
    /// Whole seconds since the log began.
    pub time: u64,
    pub planted: bool,
    pub error: bool,
    pub is_at_second_desk: bool,
    /// Whether its error got through and was found, which leaves it out of a selection.
    pub is_reopened: bool,
}

pub struct ReviewFileWorld {
    parameters: Parameters,
    /// Those of the parameters, with what their named mistake stands for.
    mistakes: Mistakes,
    /// Each reviewer's share of the proposals.
    workloads: Vec<f64>,
}

impl ReviewFileWorld {
    pub fn new(parameters: Parameters) -> Result<Self, Invalid> {
        let p = &parameters;
        Invalid::unless_within("items", p.items, 1..=100_000)?;
        Invalid::unless_within("planted", p.planted, 0..=100_000)?;
        Invalid::unless_within("fade", p.fade, 0.001..=1.0)?;
        if !(2..=1_000).contains(&p.vigilance.len()) {
            let cause = "`vigilance` must have from 2 to 1,000 entries";
            return Err(Invalid::new(
                "vigilance",
                cause,
                "list one for each reviewer, as in [0.9, 0.7]",
            ));
        }
        let chances = [("error_rate", p.error_rate), ("twice", p.twice)];
        for (name, chance) in
            chances.into_iter().chain(p.vigilance.iter().map(|&it| ("vigilance", it)))
        {
            Invalid::unless_within(name, chance, 0.0..=1.0)?;
        }
        validate_strength(p.strength, p.mistake != Mistake::None)?;
        let mistakes = p.mistakes.clone().with(p.mistake, p.strength)?;
        let weight = |rank: usize| {
            if p.plan == Arrangement::UnevenWorkloads { 1.0 / rank as f64 } else { 1.0 }
        };
        let weights = (1..=p.vigilance.len()).map(weight);
        let total: f64 = weights.clone().sum();
        Ok(Self { workloads: weights.map(|weight| weight / total).collect(), parameters, mistakes })
    }

    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    pub fn mistakes(&self) -> &Mistakes {
        &self.mistakes
    }

    /// The mean of each measure over endless logs of this team. Kappa is left out, as NaN.
    pub fn truth(&self) -> Truth {
        let p = &self.parameters;
        let mean_over_time =
            |last: f64| if last < 1.0 { (last - 1.0) / libm::log(last) } else { 1.0 };
        let team: f64 = p.vigilance.iter().sum();
        let others = |own: f64| (team - own) / (p.vigilance.len() - 1) as f64;
        let over_team = |of: &dyn Fn(f64) -> f64| -> f64 {
            self.workloads.iter().zip(&p.vigilance).map(|(share, &own)| share * of(own)).sum()
        };
        let catch_rate = over_team(&|own| own) * mean_over_time(p.fade);
        let second = over_team(&others) * mean_over_time(p.fade);
        let both = over_team(&|own| own * others(own)) * mean_over_time(p.fade * p.fade);
        let (real, planted) = (f64::from(p.items), f64::from(p.planted));
        let wrong = (real * p.error_rate + planted) / (real + planted);
        let stopped = catch_rate * (1.0 - self.mistakes.second_look.overturns);
        Truth {
            override_rate: p.error_rate * catch_rate,
            catch_rate,
            pre_gate_error_rate: p.error_rate,
            post_gate_error_rate: p.error_rate * (1.0 - stopped),
            reviewer_agreement: 1.0 - wrong * (catch_rate + second - 2.0 * both),
            reviewer_kappa: f64::NAN,
        }
    }

    /// One log, in the order in which its items arrived.
    pub fn draw(&self, rng: &mut Rng) -> Vec<LogRow> {
        let (p, mut rows) = (&self.parameters, Vec::new());
        let reviewers = p.vigilance.len() as u32;
        let Mistakes { lost, second_look, selected, .. } = &self.mistakes;
        let makes = |chance: f64, rng: &mut Rng| chance > 0.0 && happens(chance, rng);
        for (item, (moment, reviewer, planted)) in (0..).zip(self.arrivals(rng)) {
            let error = planted || happens(p.error_rate, rng);
            let rejects = |reviewer: u32, rng: &mut Rng| {
                error && happens(p.vigilance[reviewer as usize] * libm::pow(p.fade, moment), rng)
            };
            let (time, author) =
                ((moment * (DAYS * DAY) as f64) as u64, Author::Reviewer(reviewer));
            let stops = rejects(reviewer, rng);
            let is_at_risk = moment >= lost.after
                && lost.among.has(if planted { Among::Planted } else { Among::Real })
                && lost.outcome.fits(stops == error, false);
            if is_at_risk && makes(lost.chance, rng) {
                continue;
            }
            let is_at_second_desk = p.plan == Arrangement::TwoDesks && rng.random();
            let is_reopened = error && !stops && makes(selected.chance, rng);
            let first = LogRow {
                item,
                author,
                rejects: stops,
                time,
                planted,
                error,
                is_at_second_desk,
                is_reopened,
            };
            let later = |days: u64, author, rejects| LogRow {
                author,
                rejects,
                time: time + days * DAY,
                ..first
            };
            if makes(second_look.listed_first, rng) {
                rows.push(later(0, Author::Checker, error));
            }
            rows.push(first);
            if makes(second_look.repeats, rng) {
                rows.push(LogRow {
                    time: time + 1,
                    ..later(0, Author::Respelled(reviewer), stops)
                });
            }
            if happens(p.twice, rng) {
                let second = (reviewer + rng.random_range(1..reviewers)) % reviewers;
                let opinion = rejects(second, rng);
                rows.push(later(1, Author::Reviewer(second), opinion));
                // The first reviewer has the last word.
                rows.extend((opinion != stops).then(|| later(2, author, stops)));
            }
            if stops && !planted && makes(second_look.overturns, rng) {
                rows.push(later(3, author, false));
            }
        }
        rows
    }

    /// For each item in order: its time as a share of the log, its reviewer, and whether it is planted.
    fn arrivals(&self, rng: &mut Rng) -> Vec<(f64, u32, bool)> {
        let p = &self.parameters;
        let mut arrivals: Vec<_> =
            (0..p.items).map(|_| (rng.random(), self.reviewer(rng), false)).collect();
        let size = self.mistakes.groups.size.max(1) as usize;
        for start in (0..p.planted).step_by(size) {
            let (mut moment, mut reviewer) = match p.plan {
                Arrangement::PlantedEvenly => (
                    (f64::from(start) + 0.5) / f64::from(p.planted),
                    start % p.vigilance.len() as u32,
                ),
                _ => (rng.random(), self.reviewer(rng)),
            };
            if happens(self.mistakes.lean.reviewer, rng) {
                reviewer = 0;
            }
            if happens(self.mistakes.lean.early, rng) {
                moment *= 7.0 / DAYS as f64;
            }
            arrivals.extend((start..p.planted).take(size).map(|_| (moment, reviewer, true)));
        }
        arrivals.sort_by(|a, b| f64::total_cmp(&a.0, &b.0));
        arrivals
    }

    fn reviewer(&self, rng: &mut Rng) -> u32 {
        let mut left: f64 = rng.random();
        let found = self.workloads.iter().position(|share| {
            left -= share;
            left < 0.0
        });
        found.unwrap_or(0) as u32
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use aided_core::Seed;

    #[test]
    fn a_long_log_comes_to_its_truth() {
        let world = ReviewFileWorld::new(Parameters {
            items: 100_000,
            planted: 50_000,
            error_rate: 0.5,
            vigilance: vec![1.0, 0.7, 0.2],
            fade: 0.3,
            twice: 1.0,
            plan: Arrangement::UnevenWorkloads,
            mistake: Mistake::FinallyApproved,
            strength: 0.4,
            ..Parameters::default()
        });
        let (world, rng) = (world.unwrap(), &mut Seed::new(1).stream(0));
        let (rows, truth) = (world.draw(rng), world.truth());
        let share = |test: fn(&[LogRow]) -> Option<bool>| {
            let outcomes: Vec<_> =
                rows.chunk_by(|a, b| a.item == b.item).filter_map(test).collect();
            outcomes.iter().filter(|hit| **hit).count() as f64 / outcomes.len() as f64
        };
        for (found, expected) in [
            (share(|it| it[0].planted.then_some(it[0].rejects)), truth.catch_rate),
            (share(|it| (!it[0].planted).then_some(it[0].rejects)), truth.override_rate),
            (
                share(|it| (!it[0].planted).then_some(it[0].error && !it.last()?.rejects)),
                truth.post_gate_error_rate,
            ),
            (share(|it| Some(it[0].rejects == it[1].rejects)), truth.reviewer_agreement),
        ] {
            assert!((found - expected).abs() < 0.007, "{found} against {expected}");
        }
    }
}
