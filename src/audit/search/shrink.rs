//! From a refuted world towards defaults, round numbers and small studies, while it stays refuted.

use serde_json::Value;

use super::prober::{Prober, Studies, World};
use super::space::{Dimension, Line, Numbers, to_power_of_ten};
use super::{SHRINKING, Side};
use crate::audit::Finding;
use crate::base::error::Result;

/// Each dimension tries its simplest value, and then halves its way along the others.
const TRIES: u64 = 5;
/// The leading digits of the whole numbers that people choose.
const ROUND: [f64; 10] = [10.0, 12.0, 15.0, 20.0, 25.0, 30.0, 40.0, 50.0, 60.0, 80.0];

/// A simpler world than `worst` that is refuted too, if one is found.
pub(super) fn to_simplest(
    prober: &mut Prober<'_>,
    worst: &World,
    side: Option<Side>,
) -> Result<Option<World>> {
    let (hunt, mut simplest) = (prober.hunt, worst.clone());
    let mut dimensions = Vec::from_iter(hunt.space.dimensions.iter().enumerate());
    // A smaller study leaves no room for anything else to be put back to its default, so sizes come last.
    dimensions
        .sort_by_key(|(_, it)| matches!(it.line, Line::Numbers(Numbers { are_whole: true, .. })));
    let count = hunt.share(SHRINKING) / (TRIES * dimensions.len() as u64);
    // These come after any study that the climb can have drawn.
    let studies = Studies::Steering { after: hunt.budget, count };
    for (place, dimension) in dimensions {
        let ladder = simpler_values(dimension, &simplest.values[place]);
        let (mut left, mut rung) = (0..ladder.len(), 0);
        for _ in 0..TRIES {
            let Some(value) = ladder.get(rung).filter(|_| left.contains(&rung)) else { break };
            let mut values = simplest.values.clone();
            values[place] = value.clone();
            match prober.world(values) {
                Some(world)
                    if prober.measure(&world, side, studies)?.finding == Finding::Refuted =>
                {
                    (simplest, left.end) = (world, rung);
                }
                _ => left.start = rung + 1,
            }
            rung = usize::midpoint(left.start, left.end);
        }
    }
    Ok(Some(simplest).filter(|it| it.job.id != worst.job.id))
}

/// From the simplest to the one that is nearest to `value`.
fn simpler_values(dimension: &Dimension, value: &Value) -> Vec<Value> {
    let (Line::Numbers(numbers), Some(number)) = (&dimension.line, value.as_f64()) else {
        let usual = dimension.default.iter().find(|it| dimension.choices().contains(it));
        return usual
            .or(dimension.choices().first())
            .filter(|it| *it != value)
            .cloned()
            .into_iter()
            .collect();
    };
    let Numbers { from, to, are_whole } = *numbers;
    let mut ladder: Vec<f64> = if are_whole {
        let powers = (-1..15).map(|exponent| libm::exp10(exponent.into()));
        let round = powers.flat_map(|power| ROUND.map(|digits| (digits * power).round()));
        [from].into_iter().chain(round.filter(|&it| it > from)).filter(|&it| it < number).collect()
    } else {
        let usual =
            dimension.default.as_ref().and_then(Value::as_f64).unwrap_or(from).clamp(from, to);
        let size = (to - from).min(number.abs().max(usual.abs()));
        let between = (0..=8).map(|step| usual + (number - usual) * f64::from(step) / 8.0);
        let round = between.skip(1).map(|it| to_power_of_ten(it, size / 2.0));
        [usual]
            .into_iter()
            .chain(round)
            .filter(|it| (from..=to).contains(it))
            .take_while(|&it| it != number)
            .collect()
    };
    ladder.dedup();
    ladder.into_iter().map(|it| numbers.value(it)).collect()
}
