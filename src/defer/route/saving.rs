//! What routing saves, measured on past cases that the models were not fitted to.
//!
//! Half of the past cases are routed as if they were new. Where a case goes to the person who really
//! decided it, the cost of that choice is known. If cases were dealt by lot, those are a fair sample
//! of all that go to that person, and each stands for as many cases as the person's share implies.

use aided_core::Seed;
use rand::seq::SliceRandom;
use serde::Serialize;

use super::models::Past;
use crate::base::error::Result;
use crate::defer::model::select;
use crate::interval::{self, Confidence, MeanMethod};
use crate::measure::chance::ln_chance_of_groups;

/// A lot would give the deciders cases that differ so much less often than this.
const NO_LOT: f64 = 1e-3;

const UNDECLARED: &str = "past cases may have gone to people for reasons that the table does not show. \
                          If a lot chose who decided each one, add --dealt-by-lot";
const CONTRADICTED: &str = "the deciders' past cases differ more than a lot would make them, in their \
                            labels or in how often the classifier is wrong on them";
const TOO_FEW: &str = "somebody who gets cases has too few past decisions to measure them by";

/// The total over the new cases, if those are like the past ones.
#[derive(Serialize)]
pub(crate) struct Saving {
    pub estimate: f64,
    pub lower: f64,
    pub upper: f64,
    pub confidence: Confidence,
    pub held_out_cases: usize,
    /// What the classifier alone would cost.
    #[serde(skip)]
    pub alone: f64,
}

impl Saving {
    /// The saving over so many `new` cases, or why none can be stated.
    pub(super) fn of(
        past: &Past,
        (new, capacities): (usize, &[usize]),
        is_dealt_by_lot: bool,
        confidence: Confidence,
    ) -> Result<Result<Self, &'static str>> {
        if !is_dealt_by_lot {
            return Ok(Err(UNDECLARED));
        }
        let (labels, people) = (&past.data.cases.labels, past.history.people.len());
        let mut known = Vec::from_iter(0..labels.len());
        known.shuffle(&mut Seed::new(past.team.seed).child("held out").stream(0));
        let held_out = known.split_off(labels.len() / 2);
        known.sort_unstable();
        let count = held_out.len();
        let scaled = Vec::from_iter(capacities.iter().map(|it| (it * count).div_ceil(new.max(1))));
        let routes = past.learn(&known)?.route(&select(&past.inputs, &held_out), count, &scaled);

        let mut decided = vec![(people, false); labels.len()];
        for &(case, person, said) in &past.history.decisions {
            decided[case] = (person, said);
        }
        let stake = |case: usize| if labels[case] { 1.0 } else { past.team.false_positive_cost };
        let cost = |case: usize, said: bool| f64::from(said != labels[case]) * stake(case);
        let cases = || held_out.iter().copied().zip(&routes);
        let differs = |value: &dyn Fn(usize, bool) -> bool| {
            let values = cases().map(|(case, route)| {
                (f64::from(value(case, route.classifier_says)), decided[case].0 as u32)
            });
            ln_chance_of_groups(values) < libm::log(NO_LOT)
        };
        if differs(&|case, _| labels[case]) || differs(&|case, said| said != labels[case]) {
            return Ok(Err(CONTRADICTED));
        }

        let mut dealt = vec![0_usize; people + 1];
        held_out.iter().for_each(|&case| dealt[decided[case].0] += 1);
        let to_people = routes.iter().filter(|route| route.decider < people);
        let fewest = to_people.map(|route| dealt[route.decider]).min().unwrap_or(count);
        if fewest == 0 {
            return Ok(Err(TOO_FEW));
        }
        let stands_for = |dealt: usize| count as f64 / dealt as f64;
        let saved = Vec::from_iter(cases().map(|(case, route)| match decided[case] {
            (person, said) if person == route.decider && person < people => {
                (cost(case, route.classifier_says) - cost(case, said)) * stands_for(dealt[person])
            }
            _ => 0.0,
        }));
        let most = past.team.false_positive_cost.max(1.0) * stands_for(fewest);
        let bounds = interval::mean(&saved, -most..=most, MeanMethod::Betting, confidence)?;
        let total = |sum: f64| sum / count as f64 * new as f64;
        Ok(Ok(Self {
            estimate: total(saved.iter().sum()),
            lower: bounds.lower * new as f64,
            upper: bounds.upper * new as f64,
            confidence,
            held_out_cases: count,
            alone: total(cases().map(|(case, route)| cost(case, route.classifier_says)).sum()),
        }))
    }
}
