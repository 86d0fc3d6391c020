//! An approximate interval for a share whose variance comes from the data.
//!
//! It is Wilson's interval for the number of independent trials that would have that variance,
//! with Student's quantile (after Korn and Graubard 1998). Unlike an estimate ± its standard
//! error, it keeps its width when the units happen to show no variation.

use super::{Interval, quantile};

/// `influences` has one term for each independent unit; they sum to the share's error, to first
/// order. No sample is taken to be worth more than `most_trials`. Infinite for fewer than two units.
pub(crate) fn interval(share: f64, influences: &[f64], most_trials: f64, tail: f64) -> Interval {
    let units = influences.len() as f64;
    if units < 2.0 {
        return Interval { lower: f64::NEG_INFINITY, upper: f64::INFINITY };
    }
    let variance = influences.iter().map(|term| term * term).sum::<f64>() * units / (units - 1.0);
    let spread = share * (1.0 - share);
    let trials = if spread > 1e-12 { (spread / variance).min(most_trials) } else { units };
    let quantile = quantile::student(tail, units - 1.0);
    let pull = quantile * quantile / trials;
    let (centre, half_width) = (share + pull / 2.0, (pull * (spread + pull / 4.0)).sqrt());
    let bound = |value: f64| (value / (1.0 + pull)).clamp(0.0, 1.0);
    Interval {
        lower: bound(centre - half_width).min(share),
        upper: bound(centre + half_width).max(share),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn for_many_plain_trials_it_is_wilsons_interval() {
        // scipy.stats.binomtest(3000, 10000).proportion_ci(method="wilson")
        let influences: Vec<_> = (0..10_000).map(|n| (f64::from(n < 3_000) - 0.3) / 1e4).collect();
        let found = interval(0.3, &influences, 1e4, 0.025);
        assert!((found.lower - 0.291097).abs() < 3e-6 && (found.upper - 0.309057).abs() < 3e-6);
    }

    #[test]
    fn units_that_all_agree_still_leave_room() {
        // t² / (10 + t²), with t = 2.262157 at 9 degrees of freedom.
        assert!((interval(0.0, &[0.0; 10], 50.0, 0.025).upper - 0.338508).abs() < 1e-6);
    }
}
