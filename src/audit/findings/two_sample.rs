//! The chance that two runs of one method would give figures so far apart.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::audit::Observed;

/// Two figures that are within this many standard errors are taken as alike, without an exact test.
const PLAINLY_ALIKE: f64 = 2.0;
/// Stored figures have ten decimals, and their sums a little more.
const ROUNDING: f64 = 1e-9;

/// The two-sided p-value, or `None` if a figure has no error to go by.
pub(in crate::audit) fn p_value(old: Observed, new: Observed) -> Option<f64> {
    use Observed::{Mean, Share};
    match (old, new) {
        (Share { count, total }, Share { count: other, total: other_total }) => {
            Some(fisher([count, total, other, other_total].map(|it| it as f64)))
        }
        (Mean { total, .. }, Mean { total: other_total, .. }) => {
            let [size, other_size] = [total, other_total].map(|it| it as f64);
            // A short run may have missed a rare value and so understate its own error. Taking the
            // larger of the two deviations for both keeps that from raising an alarm.
            let deviation = (old.error()? * size.sqrt()).max(new.error()? * other_size.sqrt());
            let gap = ((old.value() - new.value()).abs() - ROUNDING).max(0.0);
            let t = gap / (deviation * (1.0 / size + 1.0 / other_size).sqrt());
            let student = StudentsT::new(0.0, 1.0, (size.min(other_size) - 1.0).min(1e6)).ok()?;
            Some(if t > PLAINLY_ALIKE { 2.0 * student.sf(t.min(1e6)) } else { 1.0 })
        }
        _ => None,
    }
}

/// Fisher's exact test on `count` of `total` against `other` of `other_total`, as twice the nearer tail.
fn fisher([count, total, other, other_total]: [f64; 4]) -> f64 {
    let (events, all) = (count + other, total + other_total);
    let (gap, pooled) = (count / total - other / other_total, events / all);
    if gap.abs() <= PLAINLY_ALIKE * (pooled * (1.0 - pooled) * all / total / other_total).sqrt() {
        return 1.0;
    } else if gap > 0.0 {
        return fisher([other, other_total, count, total]);
    }
    let choose =
        |n: f64, k: f64| libm::lgamma(n + 1.0) - libm::lgamma(k + 1.0) - libm::lgamma(n - k + 1.0);
    let mut term =
        libm::exp(choose(total, count) + choose(other_total, other) - choose(all, events));
    let (mut tail, mut fewer) = (0.0, count);
    // The terms only fall, and reach zero once the first run has no event left to give up.
    while term > 1e-12 * tail {
        tail += term;
        let more = events - fewer;
        term *= fewer * (other_total - more) / ((total - fewer + 1.0) * (more + 1.0));
        fewer -= 1.0;
    }
    (2.0 * tail).min(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fishers_test_gives_the_tail_of_the_hypergeometric() {
        // Of the C(20, 10) = 184,756 ways to share ten events, 1 + 10 × 10 give one side at most one.
        for counts in [[1.0, 10.0, 9.0, 10.0], [9.0, 10.0, 1.0, 10.0]] {
            assert!((fisher(counts) - 2.0 * 101.0 / 184_756.0).abs() < 1e-12);
        }
    }

    #[test]
    fn means_without_any_spread_differ_only_if_they_are_unequal() {
        let mean = |value| Observed::Mean { value, error: Some(0.0), total: 100 };
        assert_eq!(p_value(mean(0.5), mean(0.5)), Some(1.0));
        assert!(p_value(mean(0.5), mean(0.501)).unwrap() < 1e-100);
    }
}
