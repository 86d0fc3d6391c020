//! The difference between the means of two independent groups of values in [0, 1].
//!
//! With K the capital of [`betting`](super::betting), the lower bound is the d at which
//!
//! ```text
//! min over m of  K(first; m + d) · K(1 − second; 1 − m)
//! ```
//!
//! falls to 1/tail. At the true means the product is a martingale, so values may be added to either
//! group. One bet on both groups is narrower than a bound on each.
//!
//! Source: the capital of Waudby-Smith and Ramdas (2024), minimised over the unknown mean.

use super::betting::{NEGLIGIBLE_SUM, log_capital};
use super::{Group, Interval, group, root};
use crate::base::error::Result;

/// Two nested solvers leave more error than one, so bounds are moved outward by this share.
const OUTWARD: f64 = 1e-9;

/// Each group has its values for a lower bound and those for an upper one, which differ where data is missing.
pub(crate) fn interval(first: [&[f64]; 2], second: [&[f64]; 2], tail: f64) -> Result<Interval> {
    let lower_bound = |low: &[f64], high: &[f64]| {
        let (mut raised, mut lowered) = (Vec::new(), Vec::new());
        group(low, &mut raised);
        group(&high.iter().map(|value| 1.0 - value).collect::<Vec<_>>(), &mut lowered);
        least_sum([&raised, &lowered], tail).map(|sum| sum - 1.0)
    };
    Ok(Interval {
        lower: lower_bound(first[0], second[1])?,
        upper: 0.0 - lower_bound(second[0], first[1])?,
    })
}

/// The least sum of the two means that the product of the capitals does not rule out.
fn least_sum(groups: [&[Group]; 2], tail: f64) -> Result<f64> {
    let count = |groups: &[Group]| groups.iter().map(|it| it.count).sum::<f64>();
    let means =
        groups.map(|own| own.iter().map(|it| it.count * it.value).sum::<f64>() / count(own));
    let (observed, log_target) = (means[0] + means[1], -libm::log(tail));
    if observed < NEGLIGIBLE_SUM {
        return Ok(0.0);
    }
    let start = (log_target / count(groups[0]).min(count(groups[1]))).sqrt();
    // The unknown is log(observed / sum), against which the least capital rises.
    let log_ratio = root::of_rising((0.0, 100.0), start.min(1.0), |log_ratio| {
        let sum = observed * libm::exp(-log_ratio);
        let (least, fall) = least_capital(groups, sum, sum * means[0] / observed)?;
        Ok((least - log_target, fall * sum))
    })?;
    Ok(if log_ratio > 99.0 { 0.0 } else { observed * libm::exp(-log_ratio) * (1.0 - OUTWARD) })
}

/// The least log product over two means with this `sum`, and how fast it falls as the sum rises.
/// The log product is convex in the first mean, so its least is where its slope is zero, or at an end.
fn least_capital(groups: [&[Group]; 2], sum: f64, start: f64) -> aided_kernels::Result<(f64, f64)> {
    // For each group, its log capital and how fast that falls as its mean rises.
    let at = |first: f64| {
        [(groups[0], first), (groups[1], sum - first)].map(|(own, mean)| {
            let odds = mean.max(1e-100).recip();
            let (log_capital, slope) = log_capital(own, odds);
            (log_capital, slope * odds)
        })
    };
    // This has the sign of the slope, and is nearly straight, which suits the secant method.
    let tilt = |first: f64| {
        let [(_, falls_first), (_, falls_second)] = at(first);
        (falls_second - falls_first) / (falls_second + falls_first).max(f64::MIN_POSITIVE)
    };
    let ends = ((sum - 1.0).max(0.0), sum.min(1.0));
    let first = match [ends.0, ends.1].map(tilt) {
        [low, _] if low >= 0.0 => ends.0,
        [_, high] if high <= 0.0 => ends.1,
        [low, _] => {
            let mut last = (ends.0, low);
            let found = root::of_rising(ends, start, |first| {
                let value = tilt(first);
                let (before, value_before) = std::mem::replace(&mut last, (first, value));
                Ok((value, (value - value_before) / (first - before)))
            });
            found?.clamp(ends.0, ends.1)
        }
    };
    let [own, other] = at(first);
    Ok((own.0 + other.0, if 0.0 < first && first < 1.0 { own.1 } else { other.1 }))
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    fn bounds(first: &[f64], second: &[f64]) -> Interval {
        interval([first; 2], [second; 2], 0.025).unwrap()
    }

    #[test]
    fn bounds_match_numpy() {
        let cases = [
            (&[1.0][..], &[0.0][..], 6, [0.2366406671, 1.0]),
            (&[0.5], &[0.5], 20, [-0.1387313235, 0.1387313235]),
            (&[0.6, 0.8, 1.0], &[0.5, 0.7], 30, [0.1303826456, 0.2864340239]),
            (&[0.0, 1.0, 1.0], &[0.0, 1.0], 400, [0.0741684845, 0.261069205]),
        ];
        for (first, second, times, [lower, upper]) in cases {
            let found = bounds(&first.repeat(times), &second.repeat(times));
            assert!((found.lower - lower).abs() < 1e-7, "{found:?}");
            assert!((found.upper - upper).abs() < 1e-7, "{found:?}");
        }
    }

    #[test]
    fn a_search_over_a_grid_of_means_agrees() {
        let capital = |values: &[f64], mean: f64| {
            let own =
                |f: f64| values.iter().map(|y| 1.0 - f + f * y / mean.max(1e-300)).product::<f64>();
            (1..21).map(|j| own(f64::from(j) / 21.0)).sum::<f64>() / 20.0
        };
        let mut rng = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        for _ in 0..200 {
            let [first, second] = [0; 2].map(|_| {
                let (size, least) = (rng.random_range(1..12), rng.random_range(0..5));
                let most = rng.random_range(least..5);
                (0..size)
                    .map(|_| f64::from(rng.random_range(least..=most)) / 4.0)
                    .collect::<Vec<_>>()
            });
            let mirrored: Vec<f64> = second.iter().map(|value| 1.0 - value).collect();
            let least = |d: f64| {
                let means =
                    (0..=500).map(|step| (-d).max(0.0) + (1.0 - d.abs()) * f64::from(step) / 500.0);
                means
                    .map(|m| capital(&first, m + d) * capital(&mirrored, 1.0 - m))
                    .fold(f64::MAX, f64::min)
            };
            let lower = bounds(&first, &second).lower;
            assert!(lower == -1.0 || least(lower) >= 40.0 * (1.0 - 1e-7), "{first:?} {second:?}");
            assert!(least(lower + 0.002) < 40.0, "{first:?} {second:?}");
        }
    }
}
