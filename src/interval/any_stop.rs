//! Bounds on a rate that hold however the counting was stopped.
//!
//! A rate m is ruled out once a mixture of likelihood ratios against it reaches 1 / tail. The mixture
//! is a martingale under m, so by Ville's inequality that ever happens with a chance of at most the
//! tail. Source: Robbins (1970), Annals of Mathematical Statistics 41.

use super::Interval;

/// The odds of each alternative as a multiple of the odds of m, and its weight. The largest settles
/// a rate that is far from m soonest, and the smallest one that is near it.
const ALTERNATIVES: [(f64, f64); 5] =
    [(1.02, 0.04), (1.1, 0.14), (1.4, 0.27), (2.5, 0.2), (20.0, 0.35)];
/// This many halvings leave less than a stored figure shows.
const HALVINGS: usize = 44;

/// Each bound errs with a chance of at most its own tail.
pub(crate) fn interval(count: u64, total: u64, [lower_tail, upper_tail]: [f64; 2]) -> Interval {
    let lower_of = |count: u64, tail| lower(count as f64, total as f64, tail);
    Interval {
        lower: lower_of(count, lower_tail),
        upper: 1.0 - lower_of(total - count, upper_tail),
    }
}

fn lower(count: f64, total: f64, tail: f64) -> f64 {
    let alternatives =
        ALTERNATIVES.map(|(odds, weight)| (odds, count * libm::log(odds) + libm::log(weight)));
    let is_ruled_out = |rate: f64| {
        let ratio = |&(odds, start): &(f64, f64)| {
            libm::exp(start - total * libm::log1p(rate * (odds - 1.0)))
        };
        alternatives.iter().map(ratio).sum::<f64>() * tail >= 1.0
    };
    let (mut ruled_out, mut possible) = (0.0, count / total.max(1.0));
    for _ in 0..HALVINGS {
        let middle = f64::midpoint(ruled_out, possible);
        *if is_ruled_out(middle) { &mut ruled_out } else { &mut possible } = middle;
    }
    ruled_out
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The chances of all the paths are added up exactly, with a look after every trial.
    #[test]
    fn no_rule_for_stopping_makes_a_bound_err_more_than_its_tail() {
        for rate in [0.025, 0.3] {
            for is_lower in [true, false] {
                let (mut unstopped, mut erred) = (vec![1.0], 0.0);
                for total in 1..=400 {
                    let before = |count: usize| unstopped.get(count).copied().unwrap_or(0.0);
                    let step = |count: usize| {
                        before(count) * (1.0 - rate) + before(count.wrapping_sub(1)) * rate
                    };
                    unstopped = (0..=total).map(step).collect();
                    for (count, chance) in
                        unstopped.iter_mut().enumerate().filter(|it| *it.1 > 1e-9)
                    {
                        let Interval { lower, upper } =
                            interval(count as u64, total as u64, [0.05; 2]);
                        if if is_lower { lower > rate } else { upper < rate } {
                            erred += std::mem::take(chance);
                        }
                    }
                }
                assert!((0.005..=0.05).contains(&erred), "{rate} {is_lower}: {erred}");
            }
        }
    }
}
