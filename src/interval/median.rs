//! The order-statistic interval for a median of independent values.
//!
//! Source: Thompson (1936), Annals of Mathematical Statistics 7.

use super::{Interval, exact};

/// The median of `known`, and its interval with `missing` values at −∞ below and +∞ above.
///
/// A bound is infinite when there are too few values. `known` is reordered, and must not be empty.
pub(crate) fn with_interval(known: &mut [f64], missing: usize, tail: f64) -> (f64, Interval) {
    let size = known.len();
    let mut smallest = |index: usize| *known.select_nth_unstable_by(index, f64::total_cmp).1;
    let median = smallest((size - 1) / 2).midpoint(smallest(size / 2));
    let interval = match rank((size + missing) as u64, tail).checked_sub(1 + missing) {
        Some(index) => Interval { lower: smallest(index), upper: smallest(size - 1 - index) },
        None => Interval { lower: f64::NEG_INFINITY, upper: f64::INFINITY },
    };
    (median, interval)
}

/// The largest k for which fewer than k of the values lie below the median with a chance of at most `tail`.
fn rank(size: u64, tail: f64) -> usize {
    let (mut safe, mut unsafe_rank) = (0, size / 2 + 1);
    while unsafe_rank - safe > 1 {
        let rank = safe.midpoint(unsafe_rank);
        let (log_chance, _) = exact::log_at_least(size + 1 - rank, size, -std::f64::consts::LN_2);
        *if log_chance <= libm::log(tail) { &mut safe } else { &mut unsafe_rank } = rank;
    }
    safe as usize
}
