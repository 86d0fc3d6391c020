//! The gain of these very people, as a sum of terms that are independent given the plan.
//!
//! A term is z = Σ ±w·(Y − ½) over some decisions, with the plus sign for aided ones. The means of
//! the terms add up to the gain. By the inequality of arithmetic and geometric means, that is enough
//! for a bet with a fixed stake.
//!
//! On new cases, a term is a case, and w is 1 over that person's decisions in that condition. In this
//! study, a term is one person's pair of cases, of which a coin gave one the output, and w is 2 over
//! all that person's decisions.

use aided_core::Records;

use super::observations::{Level, Observation, Observed};
use crate::base::error::Result;
use crate::interval::{Method, Scale, tuned};
use crate::study::bound::{Bounded, Found};
use crate::study::values::{Fills, Values};

#[derive(Clone, Copy, Default)]
struct GainTerm {
    /// For the lower bound, and for the upper.
    fills: [f64; 2],
    weight: f64,
}

impl GainTerm {
    fn of(observation: &Observation, weight: f64) -> Self {
        let centred = [-1.0, 1.0][observation.condition as usize] * (observation.value - 0.5);
        let fills = if centred.is_nan() { [-0.5, 0.5] } else { [centred; 2] };
        Self { fills: fills.map(|it| weight * it), weight }
    }

    fn plus(self, other: Self) -> Self {
        let fills = [0, 1].map(|bound| self.fills[bound] + other.fills[bound]);
        Self { fills, weight: self.weight + other.weight }
    }
}

pub(super) fn on_new_cases(
    observed: Observed<'_>,
    levels: &[[Level; 2]],
    method: Method,
    tail: f64,
) -> Result<Found> {
    if levels.iter().flatten().any(|level| level.has_condition && level.count == 0) {
        return Ok(Err(
            "In one condition, somebody has no case that this metric counts. Give each person more cases.",
        ));
    }
    let (mut cases, mut people) =
        (vec![GainTerm::default(); observed.case_numbers()], levels.iter());
    observed.for_each_person(|own, _| {
        let weights = people
            .next()
            .map(|sides| sides.map(|it| f64::from(it.count).recip()))
            .unwrap_or_default();
        for observation in own {
            let case = &mut cases[observation.case as usize];
            *case = case.plus(GainTerm::of(observation, weights[observation.condition as usize]));
        }
    });
    if let Some(grouping) = observed.groups[1] {
        cases = grouping.gather(&cases, GainTerm::plus);
    }
    cases.retain(|case| case.weight > 0.0);
    bound(&cases, levels.len(), (method, tuned::FOR_NUMBERS), tail)
}

/// The terms of a study whose cases were dealt in pairs.
pub(super) struct Pairs {
    terms: Vec<GainTerm>,
    people: usize,
    /// The decisions with no partner that the outcome counts. Each had a coin too, and is a term alone.
    singles: usize,
    records: Records,
}

impl Pairs {
    /// It is `None` unless each pair has one decision in each condition, at the most.
    pub(super) fn of(observed: Observed<'_>) -> Option<Self> {
        let mut is_paired = !observed.study.decisions.measurements.pairs.is_empty();
        let mut pairs =
            Self { terms: Vec::new(), people: 0, singles: 0, records: observed.outcome.reads() };
        let mut sorted = Vec::new();
        is_paired.then_some(())?;
        observed.for_each_person(|own, _| {
            own.clone_into(&mut sorted);
            sorted.sort_by_key(|it| it.pair);
            pairs.people += usize::from(!own.is_empty());
            for pair in sorted.chunk_by(|a, b| a.pair.is_some() && a.pair == b.pair) {
                is_paired &=
                    pair.len() == 1 || pair.len() == 2 && pair[0].condition != pair[1].condition;
                pairs.singles += usize::from(pair.len() == 1);
                let parts = pair.iter().map(|it| GainTerm::of(it, 2.0 / own.len() as f64));
                pairs.terms.extend(parts.reduce(GainTerm::plus));
            }
        });
        (is_paired && pairs.people > 0).then_some(pairs)
    }

    /// Whether nobody has more than an odd last case alone. With many singles, `serfling` is narrower.
    pub(super) fn are_whole(&self) -> bool {
        self.singles <= self.people
    }

    pub(super) fn bound(&self, tail: f64) -> Result<Found> {
        let gamblers =
            if self.records == Records::Answers { tuned::FOR_ANSWERS } else { tuned::FOR_NUMBERS };
        bound(&self.terms, self.people, (Method::Tuned, gamblers), tail)
    }
}

fn bound(
    terms: &[GainTerm],
    people: usize,
    (method, gamblers): (Method, &[tuned::Gambler]),
    tail: f64,
) -> Result<Found> {
    let factor = terms.len() as f64 / people as f64;
    let most = factor * terms.iter().map(|term| term.weight).fold(0.0, f64::max) / 2.0;
    let fills = [0, 1].map(|bound| {
        Vec::from_iter(terms.iter().map(|term| (factor * term.fills[bound]).clamp(-most, most)))
    });
    let (fills, scale) = (Fills::new(fills, Vec::new()), Scale { least: -most, most });
    if method == Method::Tuned && !terms.is_empty() {
        let interval = tuned::interval([&fills.low, &fills.high], scale, gamblers, tail)?;
        return Ok(Ok(Bounded::between(fills.means, interval, people)));
    }
    let method = method.for_means().map_or(Method::Betting, Method::from);
    Ok(Values::of(fills, scale).bound(method, tail)?.map(|found| Bounded { people, ..found }))
}
