//! A ratio of sums over independent units, such as micro-F1 or a rate over groups of items.
//!
//! Each unit has 0 ≤ numerator ≤ denominator ≤ D. At the true ratio r, numerator − r·denominator
//! has mean 0 and lies in [−rD, (1 − r)D]; so r is kept while the interval for that mean holds 0.
//! D must be known beforehand. Read off the data, it misses the large units that were not drawn.

use super::{Group, Interval, MeanSolver, Unsettled, root};
use crate::base::error::Result;

const TOLERANCE: f64 = 1e-9;

/// `fills` are numerators and denominators for the lower bound and for the upper, and `most` is D.
pub(crate) fn interval(
    fills: [&[[f64; 2]]; 2],
    most: f64,
    solver: &mut MeanSolver,
) -> Result<Interval> {
    let side = |units: &[[f64; 2]], numerator: fn([f64; 2]) -> f64| -> Vec<_> {
        let mut sorted = units.to_vec();
        sorted.sort_unstable_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
        sorted
            .chunk_by(|a, b| a == b)
            .map(|run| (numerator(run[0]) / most, run[0][1] / most, run.len() as f64))
            .collect()
    };
    Ok(Interval {
        lower: lower(&side(fills[0], |unit| unit[0]), solver)?,
        upper: 1.0 - lower(&side(fills[1], |unit| unit[1] - unit[0]), solver)?,
    })
}

/// `units` are a numerator and a denominator as shares of D, and a count.
fn lower(units: &[(f64, f64, f64)], solver: &mut MeanSolver) -> Result<f64> {
    let mut groups = Vec::with_capacity(units.len());
    // Above zero where `ratio` is ruled out. The values are moved to [0, 1], where 0 becomes `ratio`.
    let mut excess = |ratio: f64| {
        groups.clear();
        groups.extend(units.iter().map(|&(numerator, denominator, count)| Group {
            value: (numerator + ratio * (1.0 - denominator)).clamp(0.0, 1.0),
            count,
        }));
        groups.sort_unstable_by(|a, b| a.value.total_cmp(&b.value));
        groups.dedup_by(|next, kept| {
            let is_same = next.value == kept.value;
            kept.count += if is_same { next.count } else { 0.0 };
            is_same
        });
        solver.lower_bound_of_groups(&groups).map(|bound| bound - ratio)
    };
    let mut low = (0.0, excess(0.0)?);
    if low.1 <= 0.0 || units.iter().all(|unit| unit.1 == 1.0) {
        return Ok(low.1);
    }
    let sums = units
        .iter()
        .fold((0.0, 0.0), |sums, unit| (sums.0 + unit.0 * unit.2, sums.1 + unit.1 * unit.2));
    let mut high = (sums.0 / sums.1, excess(sums.0 / sums.1)?);
    // False position, halving the end that stays put (the Illinois rule). Only `low` is ever
    // returned, and it is always ruled out.
    let mut low_moved_last = None;
    for _ in 0..root::MOST_STEPS {
        if high.0 - low.0 < TOLERANCE {
            return Ok(low.0);
        }
        let guess = low.0 + (high.0 - low.0) * low.1 / (low.1 - high.1);
        let ratio = guess.max(low.0 + TOLERANCE / 4.0).min(high.0 - TOLERANCE / 4.0);
        let found = excess(ratio)?;
        let (moved, other) =
            if found > 0.0 { (&mut low, &mut high) } else { (&mut high, &mut low) };
        *moved = (ratio, found);
        if low_moved_last.replace(found > 0.0) == Some(found > 0.0) {
            other.1 /= 2.0;
        }
    }
    Err(Unsettled.into())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::interval::{Confidence, MeanMethod, mean};

    #[test]
    fn the_bounds_are_where_the_interval_for_the_mean_stops_holding_zero() {
        let units: Vec<_> = (0..60).map(|n| [f64::from(n % 3), f64::from(2 + n % 7)]).collect();
        for method in [MeanMethod::Betting, MeanMethod::Gaffke, MeanMethod::Bold] {
            let found = interval([&units; 2], 10.0, &mut MeanSolver::new(method, 0.025)).unwrap();
            let is_kept = |ratio: f64| {
                let values: Vec<_> = units.iter().map(|unit| unit[0] - ratio * unit[1]).collect();
                let range = -ratio * 10.0..=(1.0 - ratio) * 10.0;
                let found = mean(&values, range, method, Confidence::default()).unwrap();
                found.lower <= 0.0 && 0.0 <= found.upper
            };
            for ratio in (1..200).map(|step| f64::from(step) / 200.0) {
                assert_eq!(is_kept(ratio), (found.lower..=found.upper).contains(&ratio), "{ratio}");
            }
            assert!(!is_kept(found.lower - 1e-7) && is_kept(found.lower + 1e-7));
            assert!(is_kept(found.upper - 1e-7) && !is_kept(found.upper + 1e-7));
        }
    }

    #[test]
    fn a_ratio_at_either_end_keeps_that_end_and_has_width() {
        let mut solver = MeanSolver::new(MeanMethod::Betting, 0.025);
        let none = interval([&[[0.0, 2.0]; 400]; 2], 8.0, &mut solver).unwrap();
        let all = interval([&[[2.0, 2.0]; 400]; 2], 8.0, &mut solver).unwrap();
        assert_eq!((none.lower, all.upper), (0.0, 1.0));
        assert!(none.upper > 0.01 && (none.upper + all.lower - 1.0).abs() < 1e-8);
    }
}
