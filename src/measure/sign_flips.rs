//! Whether people lean one way together, taking people and not decisions as the units of chance.
//!
//! Each person contributes a vector. If chance dealt the plans, a person could as well have had the
//! mirror image of their own, so the length of the sum is compared with its length when signs are
//! flipped (Fisher, The Design of Experiments, 1935).

use rand::Rng as _;

use super::chance::{UNLIKELY_ODDS, is_beyond_chance, is_unlikely};

/// People are dealt into this many batches, so that the work does not grow with the file. Flipping
/// whole batches is still an exact test.
pub(crate) const MOST_UNITS: usize = 64;
/// Up to this many units, every flip is tried.
const MOST_EXACT: usize = 14;
const RANDOM_FLIPS: u64 = 49_999;
/// With so few people no outcome is as rare as one in a thousand, so the most extreme one counts.
const FEW: usize = 10;
/// Sums that differ only by rounding are ties.
const TOLERANCE: f64 = 1e-9;

/// How far people lean one way together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lean {
    WithinChance,
    /// Chance would give it about once in a thousand studies.
    Unlikely,
    /// Everybody leans the same way, or chance would give it less than once in a million studies.
    Overwhelming,
}

/// `units` holds a vector of one length for each of at most [`MOST_UNITS`] people or batches.
pub(crate) fn lean(units: &[Vec<f64>]) -> Lean {
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let units: Vec<_> = units.iter().filter(|unit| dot(unit, unit) > TOLERANCE).collect();
    let products: Vec<Vec<f64>> =
        units.iter().map(|a| units.iter().map(|b| dot(a, b)).collect()).collect();
    let mut signs = vec![0.0; units.len()];
    let mut squared_length = |flips: u64| {
        for (unit, sign) in signs.iter_mut().enumerate() {
            *sign = if flips >> unit & 1 == 1 { -1.0 } else { 1.0 };
        }
        products.iter().zip(&signs).map(|(row, sign)| sign * dot(row, &signs)).sum::<f64>()
    };
    let observed = squared_length(0);
    let ratio = observed / (0..units.len()).map(|unit| products[unit][unit]).sum::<f64>();
    if units.is_empty() || ratio < 1.0 - TOLERANCE {
        return Lean::WithinChance;
    }
    // The ratio's moment generating function is at most that of χ² with one degree of freedom,
    // which gives this Chernoff bound on its tail.
    let ln_bound = (libm::log(ratio) + 1.0 - ratio) / 2.0;
    let is_unanimous = products.iter().flatten().all(|&product| product > 0.0);
    if is_beyond_chance(ln_bound) || is_unanimous {
        return Lean::Overwhelming;
    }
    let is_as_extreme = |length: f64| length >= observed * (1.0 - TOLERANCE);
    // Flipping every sign changes nothing, so the last unit keeps its own.
    let all_flips = 1u64 << (units.len() - 1);
    let is_rare = match units.len() {
        _ if is_unlikely(ln_bound) => true,
        ..=FEW => (0..all_flips).all(|flips| squared_length(flips) <= observed * (1.0 + TOLERANCE)),
        ..=MOST_EXACT => {
            let mut extreme = (0..all_flips).filter(|&flips| is_as_extreme(squared_length(flips)));
            extreme.nth((all_flips as f64 / UNLIKELY_ODDS) as usize).is_none()
        }
        _ => {
            let mut rng = aided_sim::Seed::new(0).child("sign flips").stream(0);
            let extreme =
                (1..=RANDOM_FLIPS).filter(|_| is_as_extreme(squared_length(rng.next_u64())));
            // The signs as they stand count as one more flip. The search also ends as soon as flips
            // that are as extreme have proved common, as they do for most honest studies.
            let most = (RANDOM_FLIPS + 1) as f64 / UNLIKELY_ODDS;
            let is_common = |(found, flips): (u32, u64)| {
                f64::from(found) >= most.min(10.0 + 5.0 * flips as f64 / UNLIKELY_ODDS)
            };
            !(1..).zip(extreme).any(is_common)
        }
    };
    if is_rare { Lean::Unlikely } else { Lean::WithinChance }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::measure::chance::ln_choose;

    #[test]
    fn equal_contributions_give_the_sign_test() {
        for people in [11, 12, 14, 20, 30, 64] {
            for against in 0..people / 2 {
                let units: Vec<_> =
                    (0..people).map(|unit| vec![if unit < against { -0.5 } else { 0.5 }]).collect();
                let ways: f64 = (0..=against).map(|some| ln_choose(people, some).exp()).sum();
                let chance = 2.0 * ways / 2f64.powi(people as i32);
                // Random flips can fall on either side when the chance is close to the level.
                if people <= MOST_EXACT || !(5e-4..2e-3).contains(&chance) {
                    let found = lean(&units) > Lean::WithinChance;
                    assert_eq!(found, chance <= 1e-3, "{against} of {people}");
                }
            }
        }
    }

    #[test]
    fn among_few_people_only_the_most_extreme_signs_count() {
        let of = |units: &[[f64; 2]]| lean(&units.iter().map(Vec::from).collect::<Vec<_>>());
        assert_eq!(of(&[[1.0, 0.0], [2.0, 1.0], [1.0, 1.0]]), Lean::Overwhelming);
        assert_eq!(of(&[[1.0, -0.1], [2.0, 2.0], [0.0, 1.0]]), Lean::Unlikely);
        assert_eq!(of(&[[1.0, 0.0], [2.0, 1.0], [-0.1, 0.0]]), Lean::WithinChance);
        assert_eq!(of(&[[0.0, 0.0]]), Lean::WithinChance);
    }
}
