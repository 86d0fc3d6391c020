//! One expert: a chance of error on each case.
//!
//! With u = α (w·x) / ‖w‖, they say 1 of a negative with probability logistic(β0 + u), and 0 of a
//! positive with probability logistic(β1 − u).

use libm::exp;
use multiversion::multiversion;

use super::{Impossible, Inputs, logistic};

const INTERCEPT_LIMIT: f64 = 200.0;
const RATE_TOLERANCE: f64 = 1e-6;
const MAX_BISECTIONS: usize = 64;

#[derive(Clone, Debug, PartialEq)]
pub struct Expert {
    /// One for each feature.
    pub weights: Vec<f64>,
    pub score_weight: f64,
    pub protected_weight: f64,
    /// α
    pub consistency: f64,
    /// The two targets, which are met on the fitting cases.
    pub false_positive_rate: f64,
    pub false_negative_rate: f64,
    /// β0 and β1.
    pub intercepts: [f64; 2],
}

impl Expert {
    /// The chance of a wrong decision on each case.
    pub fn error_probabilities(&self, inputs: &Inputs) -> Vec<f64> {
        let pulls = self.pulls_to_error(inputs).into_iter().zip(&inputs.cases.labels);
        pulls.map(|(pull, &label)| logistic(self.intercepts[usize::from(label)] + pull)).collect()
    }

    /// Sets the intercepts so that the targets are met.
    pub(super) fn calibrated(mut self, inputs: &Inputs) -> Result<Self, Impossible> {
        let pulls = self.pulls_to_error(inputs);
        for (label, rate) in [(false, self.false_positive_rate), (true, self.false_negative_rate)] {
            let fitting = pulls.iter().zip(&inputs.cases.labels[..inputs.fitting]);
            let odds: Vec<_> =
                fitting.filter(|case| *case.1 == label).map(|(pull, _)| exp(-pull)).collect();
            self.intercepts[usize::from(label)] = intercept(&odds, rate)
                .ok_or(Impossible::Rate { rate, consistency: self.consistency })?;
        }
        Ok(self)
    }

    /// u for a negative, and −u for a positive.
    fn pulls_to_error(&self, inputs: &Inputs) -> Vec<f64> {
        let others =
            [(&self.score_weight, &inputs.score), (&self.protected_weight, &inputs.protected)];
        let terms = || self.weights.iter().zip(&inputs.features).chain(others);
        let norm = terms().map(|(weight, _)| weight * weight).sum::<f64>().sqrt();
        let mut pulls = vec![0.0; inputs.cases.labels.len()];
        for (weight, column) in terms().filter(|_| norm > 0.0) {
            let factor = self.consistency * weight / norm;
            pulls.iter_mut().zip(column).for_each(|(pull, x)| *pull += factor * x);
        }
        for (pull, &label) in pulls.iter_mut().zip(&inputs.cases.labels) {
            *pull = if label { -*pull } else { *pull };
        }
        pulls
    }
}

/// Bisects for the intercept. `odds` are those of a right decision when the intercept is 0, so each
/// step takes one exponential and not one for each case.
fn intercept(odds: &[f64], rate: f64) -> Option<f64> {
    let (mut low, mut high) = (-INTERCEPT_LIMIT, INTERCEPT_LIMIT);
    for _ in 0..MAX_BISECTIONS {
        let middle = 0.5 * (low + high);
        let excess = mean_error(odds, exp(-middle)) - rate;
        if excess.abs() <= RATE_TOLERANCE {
            return Some(middle);
        }
        *(if excess > 0.0 { &mut high } else { &mut low }) = middle;
    }
    None
}

#[multiversion(targets("x86_64+avx2"))]
fn mean_error(odds: &[f64], factor: f64) -> f64 {
    let mut sums = [0.0; 8];
    let (blocks, rest) = odds.as_chunks::<8>();
    for block in blocks {
        for lane in 0..8 {
            sums[lane] += 1.0 / (1.0 + factor * block[lane]);
        }
    }
    let rest: f64 = rest.iter().map(|odds| 1.0 / (1.0 + factor * odds)).sum();
    (sums.iter().sum::<f64>() + rest) / odds.len() as f64
}

#[cfg(test)]
mod tests {
    use super::super::fraud_alerts;
    use super::*;
    use aided_core::Seed;

    fn expert(
        inputs: &Inputs,
        consistency: f64,
        protected_weight: f64,
    ) -> Result<Expert, Impossible> {
        let expert = Expert {
            weights: vec![0.1; inputs.features.len()],
            score_weight: 0.7,
            protected_weight,
            consistency,
            false_positive_rate: 0.3,
            false_negative_rate: 0.05,
            intercepts: [0.0; 2],
        };
        expert.calibrated(inputs)
    }

    fn mean_where(errors: &[f64], keep: impl Fn(usize) -> bool) -> f64 {
        let kept: Vec<_> = (0..errors.len()).filter(|&i| keep(i)).map(|i| errors[i]).collect();
        kept.iter().sum::<f64>() / kept.len() as f64
    }

    #[test]
    fn targets_are_met_on_the_fitting_cases_at_any_sensible_consistency() {
        let cases = fraud_alerts(3000, 0.14, Seed::new(1));
        let inputs = Inputs::learn(&cases, 2000);
        for consistency in [0.0, 1.0, 15.0, 200.0] {
            let errors = expert(&inputs, consistency, 0.1).unwrap().error_probabilities(&inputs);
            for (label, target) in [(false, 0.3), (true, 0.05)] {
                let rate = mean_where(&errors, |i| i < 2000 && cases.labels[i] == label);
                assert!((rate - target).abs() < 2e-6, "{consistency}: {rate}");
            }
        }
        let [noise, _] = expert(&inputs, 0.0, 0.1).unwrap().intercepts;
        assert!((noise - (0.3_f64 / 0.7).ln()).abs() < 1e-5);
        assert!(matches!(expert(&inputs, 1e5, 0.1), Err(Impossible::Rate { .. })));
    }

    #[test]
    fn a_positive_protected_weight_flags_that_group_more_often() {
        let cases = fraud_alerts(3000, 0.5, Seed::new(1));
        let inputs = Inputs::learn(&cases, 3000);
        let inside = cases.protected.as_ref().unwrap();
        let gap = |weight: f64, label: bool| {
            let errors = expert(&inputs, 10.0, weight).unwrap().error_probabilities(&inputs);
            let rate =
                |group| mean_where(&errors, |i| cases.labels[i] == label && inside[i] == group);
            rate(true) - rate(false)
        };
        assert!(gap(0.3, false) > gap(0.0, false) + 0.1);
        assert!(gap(0.3, true) < gap(0.0, true) - 0.02);
    }
}
