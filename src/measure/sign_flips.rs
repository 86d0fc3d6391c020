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
/// Honest studies are promised few holds from this many people up. With fewer, signs that no flip
/// makes more extreme are unlikely, however many flips tie with them.
const FEWEST_PROMISED: usize = 9;
/// With fewer units than this, no signs are as rare as one in a thousand.
const FEWEST_FOR_THE_LEVEL: usize = 11;
/// Sums that differ only by rounding are ties.
const TOLERANCE: f64 = 1e-9;

/// How far people lean one way together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Surprise {
    WithinChance,
    /// Chance would give it about once in a thousand studies.
    Unlikely,
    /// Everybody leans the same way, or chance would give it less than once in a million studies.
    Overwhelming,
}

/// `units` holds a vector of one length for each of at most [`MOST_UNITS`] people or batches.
pub(crate) fn surprise_of(units: &[Vec<f64>]) -> Surprise {
    let people = units.len();
    // Flipping a balanced person changes nothing, so they give no evidence either way.
    let units: Vec<_> = units.iter().filter(|unit| dot(unit, unit) > TOLERANCE).collect();
    let products: Vec<Vec<f64>> =
        units.iter().map(|a| units.iter().map(|b| dot(a, b)).collect()).collect();
    let observed: f64 = products.iter().flatten().sum();
    let ratio = observed / (0..units.len()).map(|unit| products[unit][unit]).sum::<f64>();
    if units.is_empty() || ratio < 1.0 - TOLERANCE {
        return Surprise::WithinChance;
    }
    // The ratio's moment generating function is at most that of χ² with one degree of freedom,
    // which gives this Chernoff bound on its tail.
    let ln_bound = (libm::log(ratio) + 1.0 - ratio) / 2.0;
    let is_small = people < FEWEST_PROMISED;
    let is_unanimous = products.iter().flatten().all(|&product| product > 0.0)
        && (is_small || units.len() >= people.min(FEWEST_FOR_THE_LEVEL));
    if is_beyond_chance(ln_bound) || is_unanimous {
        return Surprise::Overwhelming;
    }
    if is_unlikely(ln_bound) {
        return Surprise::Unlikely;
    }
    let mut sums = FlippedSums::new(products);
    let mut squared_length = |flips: u64| sums.squared_length(flips);
    let is_as_extreme = |length: f64| length >= observed * (1.0 - TOLERANCE);
    // Flipping every sign changes nothing, so the last unit keeps its own.
    let all_flips = 1u64 << (units.len() - 1);
    let is_rare = match units.len() {
        _ if is_small => {
            (0..all_flips).all(|flips| squared_length(flips) <= observed * (1.0 + TOLERANCE))
        }
        ..=MOST_EXACT => {
            // For nine or ten people, the level is the chance of the one most extreme outcome.
            let odds = UNLIKELY_ODDS.min((1u64 << (people - 1)) as f64);
            let mut extreme = (0..all_flips).filter(|&flips| is_as_extreme(squared_length(flips)));
            extreme.nth((all_flips as f64 / odds) as usize).is_none()
        }
        _ => {
            let mut rng = aided_core::Seed::new(0).child("sign flips").stream(0);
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
    if is_rare { Surprise::Unlikely } else { Surprise::WithinChance }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// The sum of the units under any flips, put together from tables of eight units each.
struct FlippedSums {
    /// For each eight units, their sum under each of the 256 ways to flip them.
    tables: Vec<Vec<f64>>,
    sum: Vec<f64>,
}

impl FlippedSums {
    fn new(products: Vec<Vec<f64>>) -> Self {
        let (units, axes) = (products.len(), fewest_axes(products));
        let table = |first: usize| {
            let entry = |flips: usize, axis: &Vec<f64>| -> f64 {
                let signed = |(bit, value): (usize, &f64)| [*value, -value][flips >> bit & 1];
                axis[first..].iter().take(8).enumerate().map(signed).sum()
            };
            (0..256).flat_map(|flips| axes.iter().map(move |axis| entry(flips, axis))).collect()
        };
        Self { tables: (0..units).step_by(8).map(table).collect(), sum: vec![0.0; axes.len()] }
    }

    /// Each bit of `flips` turns one unit round.
    fn squared_length(&mut self, flips: u64) -> f64 {
        let size = self.sum.len();
        self.sum.fill(0.0);
        for (table, byte) in self.tables.iter().zip(flips.to_le_bytes()) {
            let part = &table[usize::from(byte) * size..][..size];
            self.sum.iter_mut().zip(part).for_each(|(sum, part)| *sum += part);
        }
        dot(&self.sum, &self.sum)
    }
}

/// Each unit's coordinate on as few axes as give these dot products, by Cholesky's method with
/// pivoting. Mirrored forms need only one axis, however many cases they have.
fn fewest_axes(mut products: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    let (units, mut axes) = (0..products.len(), Vec::new());
    let negligible = 1e-13 * units.clone().map(|unit| products[unit][unit]).sum::<f64>();
    for _ in units.clone() {
        let longest = units.clone().max_by(|&a, &b| products[a][a].total_cmp(&products[b][b]));
        let Some(pivot) = longest.filter(|&it| products[it][it] > negligible) else { break };
        let length = products[pivot][pivot].sqrt();
        let axis: Vec<f64> = products[pivot].iter().map(|product| product / length).collect();
        for (row, own) in products.iter_mut().zip(&axis) {
            row.iter_mut().zip(&axis).for_each(|(product, other)| *product -= own * other);
        }
        axes.push(axis);
    }
    axes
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
                    let found = surprise_of(&units) > Surprise::WithinChance;
                    assert_eq!(found, chance <= 1e-3, "{against} of {people}");
                }
            }
        }
    }

    #[test]
    fn the_tables_give_the_length_of_the_plain_sum() {
        let mut rng = aided_core::Seed::new(1).stream(0);
        for (people, size) in [(3, 1), (13, 40), (64, 5), (64, 100)] {
            let mut unit = |_| (0..size).map(|_| f64::from(rng.next_u32() % 7) - 3.0).collect();
            let units: Vec<Vec<f64>> = (0..people).map(&mut unit).collect();
            let products = units.iter().map(|a| units.iter().map(|b| dot(a, b)).collect());
            let mut sums = FlippedSums::new(products.collect());
            for flips in [0, 1, rng.next_u64(), rng.next_u64()] {
                let signed = |unit: usize, at: usize| {
                    units[unit][at] * [1.0, -1.0][(flips >> unit & 1) as usize]
                };
                let sum = |at| (0..people).map(|unit| signed(unit, at)).sum::<f64>();
                let plain: f64 = (0..size).map(|at| sum(at).powi(2)).sum();
                assert!((sums.squared_length(flips) - plain).abs() < 1e-8, "{people} by {size}");
            }
        }
    }

    /// In a Latin square, half of the forms can have an exactly balanced order.
    #[test]
    fn balanced_people_do_not_make_a_study_count_as_small() {
        let of = |leaning: usize, people: usize| {
            surprise_of(
                &(0..people).map(|unit| vec![f64::from(unit < leaning)]).collect::<Vec<_>>(),
            )
        };
        assert_eq!([of(4, 9), of(8, 9), of(10, 20)], [Surprise::WithinChance; 3]);
        assert_eq!([of(4, 6), of(9, 9), of(11, 20)], [Surprise::Overwhelming; 3]);
    }

    #[test]
    fn among_few_people_only_the_most_extreme_signs_count() {
        let of = |units: &[[f64; 2]]| surprise_of(&units.iter().map(Vec::from).collect::<Vec<_>>());
        assert_eq!(of(&[[1.0, 0.0], [2.0, 1.0], [1.0, 1.0]]), Surprise::Overwhelming);
        assert_eq!(of(&[[1.0, -0.1], [2.0, 2.0], [0.0, 1.0]]), Surprise::Unlikely);
        assert_eq!(of(&[[1.0, 0.0], [2.0, 1.0], [-0.1, 0.0]]), Surprise::WithinChance);
        assert_eq!(of(&[[0.0, 0.0]]), Surprise::WithinChance);
    }
}
