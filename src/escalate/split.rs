//! Selective escalation by a split conformal gate: fit, calibrate on fresh cases, then accept
//! whatever is surer than the threshold.
//!
//! An accepted mistake has a score above the threshold. That score is exchangeable with the
//! calibration scores, so this happens with probability at most the tolerance. For that to hold at
//! every arrival, the schedule counts arrivals and never labels.

use aided_core::Seed;

use super::basis::Shape;
use super::correction::{Correction, FIRST_FIT};
use super::opinion::Opinion;
use super::rectifier::score;
use super::rule::{Asked, Case, Grounds};
use super::spot_checks::{SpotChecks, weight};

pub(super) struct SplitRule {
    tolerance: f64,
    spot_checks: SpotChecks,
    correction: Correction,
    /// The arrival before which the model is next fitted.
    next_fit: Option<u64>,
    renews: bool,
    calibration_size: u64,
    calibration: Option<Calibration>,
}

struct Calibration {
    /// The place of its first case among those asked about.
    first: usize,
    /// Each case's margin and, once it has come, its label.
    cases: Vec<(f64, Option<bool>)>,
    /// Worked out when it is needed, and forgotten when a label comes.
    threshold: Option<f64>,
}

impl SplitRule {
    /// With a model, half of the preparation fits it and half calibrates the gate.
    pub(super) fn once(
        shape: Option<Shape>,
        preparation: u64,
        tolerance: f64,
        spot_checks: SpotChecks,
        seed: Seed,
    ) -> Self {
        let fitting = if shape.is_some() { preparation / 2 } else { 0 };
        Self {
            tolerance,
            spot_checks,
            correction: Correction::new(shape.filter(|_| fitting > 0), seed),
            next_fit: Some(fitting),
            renews: false,
            calibration_size: preparation - fitting,
            calibration: None,
        }
    }

    pub(super) fn renewed(tolerance: f64, spot_checks: SpotChecks, seed: Seed) -> Self {
        Self {
            renews: true,
            calibration_size: ((5.0 / tolerance).ceil() as u64 - 1).max(99),
            ..Self::once(Some(Shape::Curved), 2 * FIRST_FIT, tolerance, spot_checks, seed)
        }
    }

    /// What the model makes of the case, and the grounds for asking about it.
    pub(super) fn decide(&mut self, case: Case, asked: &[Asked]) -> (Opinion<'_>, Option<Grounds>) {
        if let Some(due) = self.next_fit.filter(|&due| case.arrival >= due) {
            self.next_fit = due.checked_mul(2).filter(|_| self.renews);
            self.calibration =
                Some(Calibration { first: asked.len(), cases: vec![], threshold: None });
            self.correction.refit(asked);
        }
        let opinion = self.correction.opinion(case.z, case.features);
        let Some(calibration) = &mut self.calibration else {
            return (opinion, Some(Grounds::default()));
        };
        if (calibration.cases.len() as u64) < self.calibration_size {
            calibration.cases.push((opinion.margin(), None));
            return (opinion, Some(Grounds::RANDOM));
        }
        let threshold = *calibration.threshold.get_or_insert_with(|| {
            // A label that is late counts as a mistake. That can only raise the threshold, so the
            // bound holds even when the hard cases are the slow ones.
            let worst = |&(margin, label): &(f64, Option<bool>)| {
                label.map_or(margin.abs(), |label| score(margin, label))
            };
            threshold(calibration.cases.iter().map(worst).collect(), self.tolerance)
        });
        let accept = opinion.is_sure(|size| size > threshold);
        let is_random = self.spot_checks.picks(case.arrival);
        let gate = (!accept).then_some(threshold);
        let spot_check = (is_random && accept).then(|| weight(self.spot_checks.chance));
        (opinion, (is_random || !accept).then_some(Grounds { is_random, spot_check, gate }))
    }

    pub(super) fn observe(&mut self, index: usize, label: bool) {
        if let Some(calibration) = &mut self.calibration
            && let Some(place) = index.checked_sub(calibration.first)
            && let Some(case) = calibration.cases.get_mut(place)
        {
            case.1 = Some(label);
            calibration.threshold = None;
        }
    }
}

/// The ⌈(1 − ε)(n + 1)⌉-th smallest of n scores, or infinity when there are too few.
fn threshold(mut scores: Vec<f64>, tolerance: f64) -> f64 {
    // The nudge keeps a product such as 0.29 · 100 from falling just short of a whole number.
    let above = (tolerance * (scores.len() + 1) as f64 * (1.0 + 1e-14)) as usize;
    match above.min(scores.len()) {
        0 => f64::INFINITY,
        above => *scores.select_nth_unstable_by(above - 1, |a, b| b.total_cmp(a)).1,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_threshold_is_the_conformal_order_statistic() {
        for count in 0..220_u32 {
            for percent in [1, 2, 5, 10, 29, 50, 99] {
                let rank = ((100 - percent) * (count + 1)).div_ceil(100);
                let expected = if rank > count { f64::INFINITY } else { f64::from(rank) };
                let scores = (1..=count).map(f64::from).collect();
                assert_eq!(threshold(scores, f64::from(percent) / 100.0), expected);
            }
        }
    }
}
