//! A stream of proposals with a known error rate, and reviewers whose vigilance differs and may fade.
//!
//! The truth of a log is what its own team would do on average with its own assignments, since the
//! measures of a log speak for that team over that period.

pub mod file;
mod mistake;

use aided_core::{Action, Invalid, Rng};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use crate::draw::happens;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Parameters {
    /// Proposals, evenly spread over `days`, planted errors included.
    pub items: u32,
    pub planted: u32,
    pub days: u32,
    pub reviewers: u32,
    /// The chance that a proposal is wrong, for each of equally common categories.
    pub error_rates: Vec<f64>,
    /// The chance that a reviewer overrides a wrong proposal on the first day.
    pub vigilance: f64,
    /// Each reviewer's own vigilance and pace are uniform within this share of the team's.
    pub spread: f64,
    /// The chance of overriding a right proposal, as a share of that for a wrong one.
    pub false_alarms: f64,
    /// The share of vigilance left on the last day. It falls geometrically.
    pub fade: f64,
    /// The median time of a review on the first day.
    pub seconds: f64,
    /// The share of that time left on the last day.
    pub haste: f64,
    /// The chance that it is never learned whether an approved, wrong proposal was wrong.
    pub unknown: f64,
    /// The chance that a second reviewer sees an item.
    pub twice: f64,
}

impl Default for Parameters {
    fn default() -> Self {
        Self {
            items: 600,
            planted: 20,
            days: 56,
            reviewers: 5,
            error_rates: vec![0.25],
            vigilance: 0.8,
            spread: 0.2,
            false_alarms: 0.03,
            fade: 1.0,
            seconds: 90.0,
            haste: 1.0,
            unknown: 0.0,
            twice: 0.1,
        }
    }
}

/// The share of overrides that are edits; the rest are rejections.
const EDITS: f64 = 0.7;

#[derive(Clone, Copy, Debug)]
pub struct Review {
    pub item: u32,
    pub reviewer: u32,
    pub action: Action,
    /// Whole seconds since the log began.
    pub time: u64,
    /// Whole, and at least 1.
    pub seconds: f64,
    pub planted: bool,
    pub error: Option<bool>,
    pub category: u32,
}

/// NaN where the log has no such item.
#[derive(Clone, Copy, Debug)]
pub struct Truth {
    pub override_rate: f64,
    pub catch_rate: f64,
    pub pre_gate_error_rate: f64,
    pub post_gate_error_rate: f64,
    pub reviewer_agreement: f64,
    pub reviewer_kappa: f64,
}

pub struct ReviewWorld(Parameters);

impl ReviewWorld {
    pub fn new(parameters: Parameters) -> Result<Self, Invalid> {
        let p = &parameters;
        Invalid::unless_within("items", p.items, 1..=10_000_000)?;
        Invalid::unless_within("planted", p.planted, 0..=p.items - 1)?;
        Invalid::unless_within("days", p.days, 1..=36_500)?;
        Invalid::unless_within("reviewers", p.reviewers, 1..=1_000_000)?;
        Invalid::unless_within("seconds", p.seconds, 1.0..=86_400.0)?;
        Invalid::unless_within("fade", p.fade, 0.001..=1.0)?;
        Invalid::unless_within("haste", p.haste, 0.001..=1.0)?;
        if p.error_rates.is_empty() {
            return Err(Invalid::new(
                "error_rates",
                "`error_rates` is empty",
                "list one for each category, as in [0.25]",
            ));
        }
        let chances = [
            ("vigilance", p.vigilance),
            ("spread", p.spread),
            ("false_alarms", p.false_alarms),
            ("unknown", p.unknown),
            ("twice", p.twice),
        ];
        for (name, chance) in
            chances.into_iter().chain(p.error_rates.iter().map(|&rate| ("error_rates", rate)))
        {
            Invalid::unless_within(name, chance, 0.0..=1.0)?;
        }
        Ok(Self(parameters))
    }

    pub fn parameters(&self) -> &Parameters {
        &self.0
    }

    /// Replaces `reviews` with one log, in order of item and then of time.
    pub fn draw(&self, rng: &mut Rng, reviews: &mut Vec<Review>) -> Truth {
        let p = &self.0;
        let team: Vec<f64> =
            (0..p.reviewers).map(|_| 1.0 + p.spread * rng.random_range(-1.0..1.0)).collect();
        let error_rate = p.error_rates.iter().sum::<f64>() / p.error_rates.len() as f64;
        let steps = [p.fade, p.haste].map(|last| libm::pow(last, 1.0 / f64::from(p.items)));
        let (mut vigilance, mut pace, mut to_plant) = (p.vigilance, p.seconds, p.planted);
        let (mut catches, mut pairs) = (0.0, Pairs::default());
        reviews.clear();
        for item in 0..p.items {
            let planted = rng.random_range(0..p.items - item) < to_plant;
            to_plant -= u32::from(planted);
            let category = rng.random_range(0..p.error_rates.len() as u32);
            let is_wrong = planted || happens(p.error_rates[category as usize], rng);
            let catch = |reviewer: u32| (vigilance * team[reviewer as usize]).min(1.0);
            let first = rng.random_range(0..p.reviewers);
            let second = (p.reviewers > 1 && happens(p.twice, rng))
                .then(|| (first + rng.random_range(1..p.reviewers)) % p.reviewers);
            let mut error = Some(is_wrong);
            for (reviewer, delay) in std::iter::once(first).chain(second).zip([0, 600]) {
                let action = match happens(
                    catch(reviewer) * if is_wrong { 1.0 } else { p.false_alarms },
                    rng,
                ) {
                    false => Action::Approve,
                    true if happens(EDITS, rng) => Action::Edit,
                    true => Action::Reject,
                };
                if delay == 0
                    && is_wrong
                    && !planted
                    && action == Action::Approve
                    && happens(p.unknown, rng)
                {
                    error = None;
                }
                let time =
                    u64::from(item) * u64::from(p.days) * 86_400 / u64::from(p.items) + delay;
                let noise = libm::exp(0.5 * rng.sample::<f64, _>(StandardNormal));
                let seconds = (pace * team[reviewer as usize] * noise).round().max(1.0);
                reviews.push(Review {
                    item,
                    reviewer,
                    action,
                    time,
                    seconds,
                    planted,
                    error,
                    category,
                });
            }
            catches += catch(first);
            if let Some(second) = second {
                give_the_last_word(reviews);
                pairs.add(
                    [catch(first), catch(second)],
                    if planted { 1.0 } else { error_rate },
                    p.false_alarms,
                );
            }
            (vigilance, pace) = (vigilance * steps[0], pace * steps[1]);
        }
        let catch_rate = catches / f64::from(p.items);
        let (reviewer_agreement, reviewer_kappa) = pairs.agreement_and_kappa();
        Truth {
            override_rate: catch_rate * (error_rate + (1.0 - error_rate) * p.false_alarms),
            catch_rate,
            pre_gate_error_rate: error_rate,
            post_gate_error_rate: error_rate * (1.0 - catch_rate),
            reviewer_agreement,
            reviewer_kappa,
        }
    }
}

/// A second review is only an opinion. Where it goes the other way, the first reviewer confirms
/// their action in a third row, so the first review always decides what gets through.
fn give_the_last_word(reviews: &mut Vec<Review>) {
    if let [.., first, second] = reviews[..]
        && (first.action == Action::Approve) != (second.action == Action::Approve)
    {
        reviews.push(Review { time: second.time + 600, ..first });
    }
}

/// The expected number of items with each action by the first reviewer and by the second.
#[derive(Default)]
struct Pairs([[f64; 3]; 3]);

impl Pairs {
    fn add(&mut self, catches: [f64; 2], error_rate: f64, false_alarms: f64) {
        for (weight, share) in [(error_rate, 1.0), (1.0 - error_rate, false_alarms)] {
            let [first, second] = catches
                .map(|catch| catch * share)
                .map(|any| [1.0 - any, any * EDITS, any * (1.0 - EDITS)]);
            for (row, first) in self.0.iter_mut().zip(first) {
                row.iter_mut()
                    .zip(second)
                    .for_each(|(cell, second)| *cell += weight * first * second);
            }
        }
    }

    fn agreement_and_kappa(&self) -> (f64, f64) {
        let total: f64 = self.0.iter().flatten().sum();
        let agreement = (0..3).map(|action| self.0[action][action]).sum::<f64>() / total;
        let margins = |action: usize| {
            self.0[action].iter().sum::<f64>() * self.0.iter().map(|row| row[action]).sum::<f64>()
        };
        let chance = (0..3).map(margins).sum::<f64>() / (total * total);
        (agreement, (agreement - chance) / (1.0 - chance))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use aided_core::Seed;

    #[test]
    fn a_long_log_comes_to_its_truth() {
        let parameters = Parameters {
            items: 300_000,
            planted: 50_000,
            fade: 0.2,
            twice: 0.5,
            error_rates: vec![0.1, 0.5],
            ..Parameters::default()
        };
        let mut reviews = Vec::new();
        let truth =
            ReviewWorld::new(parameters).unwrap().draw(&mut Seed::new(1).stream(0), &mut reviews);
        let share = |test: &dyn Fn(&[Review]) -> Option<bool>| {
            let outcomes: Vec<bool> =
                reviews.chunk_by(|a, b| a.item == b.item).filter_map(test).collect();
            outcomes.iter().filter(|hit| **hit).count() as f64 / outcomes.len() as f64
        };
        let approved = |item: &[Review]| item[0].action == Action::Approve;
        for (found, expected) in [
            (share(&|item| (!item[0].planted).then(|| !approved(item))), truth.override_rate),
            (share(&|item| item[0].planted.then(|| !approved(item))), truth.catch_rate),
            (share(&|item| item[0].error.filter(|_| !item[0].planted)), truth.pre_gate_error_rate),
            (
                share(&|item| {
                    (!item[0].planted).then(|| approved(item) && item[0].error == Some(true))
                }),
                truth.post_gate_error_rate,
            ),
            (share(&|item| Some(item.get(1)?.action == item[0].action)), truth.reviewer_agreement),
        ] {
            assert!((found - expected).abs() < 0.006, "{found} against {expected}");
        }
    }
}
