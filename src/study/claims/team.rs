//! The gain of these people on new cases, for which the unit is a case.
//!
//! With P people and C cases, a decision has the weight w = C/(P·n), where n counts that person's
//! decisions in that condition. A case's term is z = Σ ±w·(Y − ½) over its decisions, with the plus
//! sign for aided ones. Given the plan, the terms are independent, and their means average to the
//! gain. By the inequality of arithmetic and geometric means, that is enough for a bet with a fixed stake.

use super::observations::{Level, Observed};
use crate::base::error::Result;
use crate::interval::{Method, Scale};
use crate::study::bound::{Bounded, Found};
use crate::study::values::{Fills, Values};

/// What one case adds up to, before it is multiplied by C/P.
#[derive(Clone, Copy, Default)]
struct CaseTerm {
    /// For the lower bound, and for the upper.
    fills: [f64; 2],
    weight: f64,
}

pub(super) fn bound(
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
        (vec![CaseTerm::default(); observed.case_numbers()], levels.iter());
    observed.for_each_person(|own, _| {
        let weights = people
            .next()
            .map(|sides| sides.map(|it| f64::from(it.count).recip()))
            .unwrap_or_default();
        for observation in own {
            let side = observation.condition as usize;
            let (case, weight) = (&mut cases[observation.case as usize], weights[side]);
            let centred = [-1.0, 1.0][side] * (observation.value - 0.5);
            let fills = if centred.is_nan() { [-0.5, 0.5] } else { [centred; 2] };
            case.fills = [0, 1].map(|bound| case.fills[bound] + weight * fills[bound]);
            case.weight += weight;
        }
    });
    if let Some(grouping) = observed.groups[1] {
        let add = |a: CaseTerm, b: CaseTerm| CaseTerm {
            fills: [0, 1].map(|it| a.fills[it] + b.fills[it]),
            weight: a.weight + b.weight,
        };
        cases = grouping.gather(&cases, add);
    }
    cases.retain(|case| case.weight > 0.0);
    let factor = cases.len() as f64 / levels.len() as f64;
    let most = factor * cases.iter().map(|case| case.weight).fold(0.0, f64::max) / 2.0;
    let terms = [0, 1].map(|bound| {
        cases.iter().map(|case| (factor * case.fills[bound]).clamp(-most, most)).collect::<Vec<_>>()
    });
    let mut values = Values::of(Fills::new(terms, Vec::new()), Scale { least: -most, most });
    Ok(values.bound(method, tail)?.map(|found| Bounded { people: levels.len(), ..found }))
}
