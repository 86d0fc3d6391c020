//! The true value of each outcome under each claim, in closed form.
//!
//! A claim keeps some effects as they were drawn and averages over the rest. What it averages over is
//! normal, so every truth is a sum of normal integrals.

use aided_core::{Outcome, Records, StudyClaim};

use super::{RatedCase, Reader, ReaderParameters, ReaderStudy, Response};
use crate::study::Design;

/// One person or case, or all of one kind. For the kind, its effect is unknown and has a variance.
struct Share<'a, T> {
    weight: f64,
    /// Whether the person is harmed, or the case positive.
    kind: bool,
    drawn: Option<&'a T>,
}

fn normal_below(z: f64) -> f64 {
    0.5 * libm::erfc(-z / std::f64::consts::SQRT_2)
}

impl ReaderParameters {
    /// Whether this design can measure the claim.
    pub fn has_truth(&self, claim: StudyClaim) -> bool {
        match claim {
            StudyClaim::OverPeople | StudyClaim::ForTeam => self.design != Design::BetweenPeople,
            StudyClaim::Between => self.design == Design::BetweenPeople,
            StudyClaim::InStudy => self.design == Design::Crossed && self.arms == 2,
            StudyClaim::InGeneral | StudyClaim::Alone(_) => true,
        }
    }
}

impl ReaderStudy {
    /// It is NaN when the claim is about these cases, and none of them is of the class that it needs.
    pub fn truth(&self, outcome: Outcome, claim: StudyClaim) -> f64 {
        fn kinds<'a, T>(share: f64) -> Vec<Share<'a, T>> {
            let kind = |(weight, kind)| Share { weight, kind, drawn: None };
            [(1.0 - share, false), (share, true)]
                .into_iter()
                .filter(|kind| kind.0 > 0.0)
                .map(kind)
                .collect()
        }
        fn drawn<T>(all: &[T], kind: fn(&T) -> bool) -> Vec<Share<'_, T>> {
            all.iter().map(|one| Share { weight: 1.0, kind: kind(one), drawn: Some(one) }).collect()
        }
        let people = match claim {
            StudyClaim::InStudy => return self.realised_gain(outcome),
            StudyClaim::ForTeam => drawn(&self.people, |person| person.is_harmed),
            _ => kinds(self.parameters.harmed),
        };
        let cases = match claim {
            StudyClaim::ForTeam | StudyClaim::InGeneral => kinds(self.parameters.prevalence),
            _ => drawn(&self.cases, |case| case.is_positive),
        };
        let level = |arm: usize| {
            mean(
                people
                    .iter()
                    .map(|person| (person.weight, self.level(outcome, arm, person, &cases))),
            )
        };
        match claim {
            StudyClaim::Alone(condition) => level(condition as usize),
            _ => level(1) - level(0),
        }
    }

    fn level(
        &self,
        outcome: Outcome,
        arm: usize,
        person: &Share<'_, Reader>,
        cases: &[Share<'_, RatedCase>],
    ) -> f64 {
        let (parameters, variances) = (&self.parameters, self.parameters.variances());
        let unknown = |is_drawn: bool, variance: f64| if is_drawn { 0.0 } else { 2.0 * variance };
        let spread = (unknown(person.drawn.is_some(), variances.person)
            + unknown(cases[0].drawn.is_some(), variances.case)
            + variances.person_by_case
            + variances.noise)
            .sqrt();
        let rating = |case: &Share<'_, RatedCase>| {
            parameters.mean_rating(arm, person.kind, case.kind)
                + person.drawn.map_or(0.0, |it| it.on_ratings[usize::from(case.kind)][arm])
                + case.drawn.map_or(0.0, |it| it.on_ratings[arm])
        };
        let of_class =
            |is_positive: bool| cases.iter().filter(move |case| case.kind == is_positive);
        let right = |case: &Share<'_, RatedCase>| {
            let z = (rating(case) - parameters.cut()) / spread;
            (case.weight, normal_below(if case.kind { z } else { -z }))
        };
        let counted = cases.iter().filter(|case| outcome.counts(case.kind));
        match outcome.reads() {
            Records::Answers => mean(counted.map(right)),
            Records::Ratings => mean(of_class(true).flat_map(|positive| {
                let apart = move |negative| {
                    (rating(positive) - rating(negative)) / (spread * std::f64::consts::SQRT_2)
                };
                of_class(false).map(move |negative| (1.0, normal_below(apart(negative))))
            })),
            Records::Scores => mean(counted.map(|case| {
                let effects = person.drawn.map_or(0.0, |it| it.on_scores[arm])
                    + case.drawn.map_or(0.0, |it| it.on_scores[arm]);
                let centre =
                    parameters.mean_log_score(arm, person.kind) + parameters.skew * effects;
                (
                    case.weight,
                    capped_lognormal_mean(centre, parameters.skew * spread, parameters.score_cap),
                )
            })),
        }
    }

    fn realised_gain(&self, outcome: Outcome) -> f64 {
        let gain = |(responses, case): (&[Response; 2], &RatedCase)| {
            let value = |response: &Response| match outcome.reads() {
                Records::Scores => response.score,
                _ => f64::from(u8::from(response.says_positive == case.is_positive)),
            };
            outcome
                .counts(case.is_positive)
                .then(|| (1.0, value(&responses[1]) - value(&responses[0])))
        };
        mean(self.potential.iter().zip(self.cases.iter().cycle()).filter_map(gain))
    }
}

/// Each value comes after its weight.
fn mean(values: impl Iterator<Item = (f64, f64)>) -> f64 {
    let (weights, sum) =
        values.fold((0.0, 0.0), |all, (weight, value)| (all.0 + weight, all.1 + weight * value));
    sum / weights
}

fn capped_lognormal_mean(centre: f64, spread: f64, cap: f64) -> f64 {
    let z = (libm::log(cap) - centre) / spread;
    libm::exp(centre + spread * spread / 2.0) * normal_below(z - spread) + cap * normal_below(-z)
}
