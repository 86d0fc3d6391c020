//! A Bayesian probit model of what the AI gets wrong: P(y | θ) = Φ(y (z + φ·θ)), θ ~ Normal(0, I).

use aided_kernels::matrix::{self, Cholesky, Lanes, Symmetric, ZERO, add_scaled, dot};
use multiversion::multiversion;

use super::normal::probit;

const MAX_NEWTON_STEPS: usize = 50;
const MAX_HALVINGS: usize = 30;
const SETTLED: f64 = 1e-4;

/// A case as the model sees it.
pub(super) struct ModelInput {
    /// The probit of the AI's probability.
    pub z: f64,
    pub phi: Vec<Lanes>,
}

/// A normal approximation to the posterior of θ.
pub(super) struct Rectifier {
    mean: Vec<Lanes>,
    covariance: Symmetric,
}

/// The model's belief about z + φ·θ for one case.
#[derive(Clone, Copy)]
pub(super) struct Belief {
    mean: f64,
    variance: f64,
}

impl Belief {
    /// h: its sign is the prediction, and Φ(|h|) the confidence.
    pub(super) fn margin(self) -> f64 {
        self.mean / (1.0 + self.variance.max(0.0)).sqrt()
    }
}

/// How one online update moved the model.
pub(super) struct Update {
    /// Σφ
    pub direction: Vec<Lanes>,
    pull: f64,
    shrink: f64,
}

impl Update {
    /// Moves the belief about a case whose φ has the dot product `overlap` with the direction.
    pub(super) fn revise(&self, belief: &mut Belief, overlap: f64) {
        belief.mean += self.pull * overlap;
        belief.variance -= self.shrink * overlap * overlap;
    }
}

/// 0 for a right prediction, and otherwise how sure it was.
pub(super) fn score(margin: f64, label: bool) -> f64 {
    if (margin >= 0.0) == label { 0.0 } else { margin.abs() }
}

fn sign(label: bool) -> f64 {
    if label { 1.0 } else { -1.0 }
}

/// The log posterior at one θ, with what Newton's step needs.
struct Iterate<'a> {
    theta: Vec<Lanes>,
    log_posterior: f64,
    gradient: Vec<Lanes>,
    curvatures: Vec<(f64, &'a [Lanes])>,
}

impl<'a> Iterate<'a> {
    fn precision(&self) -> Cholesky {
        let mut precision = Symmetric::identity(self.theta.len());
        matrix::add_outer_products(&mut precision, &self.curvatures);
        Cholesky::of(&precision)
    }

    /// The first of the step, its half, its quarter and so on that does not go downhill.
    fn climb(&self, step: &[Lanes], examples: &[(&'a ModelInput, bool)]) -> Option<Self> {
        let lengths = std::iter::successors(Some(1.0), |length| Some(0.5 * length));
        lengths.take(MAX_HALVINGS).find_map(|length| {
            let mut theta = self.theta.clone();
            add_scaled(&mut theta, step, length);
            Some(evaluate(theta, examples)).filter(|next| next.log_posterior >= self.log_posterior)
        })
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn evaluate<'a>(theta: Vec<Lanes>, examples: &[(&'a ModelInput, bool)]) -> Iterate<'a> {
    let mut log_posterior = -0.5 * dot(&theta, &theta);
    let mut gradient = vec![ZERO; theta.len()];
    add_scaled(&mut gradient, &theta, -1.0);
    let mut curvatures = Vec::with_capacity(examples.len());
    for &(point, label) in examples {
        let likelihood = probit(sign(label) * (point.z + dot(&point.phi, &theta)));
        log_posterior += likelihood.log;
        add_scaled(&mut gradient, &point.phi, sign(label) * likelihood.slope);
        curvatures.push((likelihood.curvature, point.phi.as_slice()));
    }
    Iterate { theta, log_posterior, gradient, curvatures }
}

impl Rectifier {
    /// The Laplace fit. The posterior has one mode, so `near` only saves steps.
    ///
    /// A fit that stops early is still used: the gates are calibrated on the model as it is.
    pub(super) fn fit(
        blocks: usize,
        examples: &[(&ModelInput, bool)],
        near: Option<&Self>,
    ) -> Self {
        let start = near.map_or_else(|| vec![ZERO; blocks], |model| model.mean.clone());
        let mut position = evaluate(start, examples);
        let mut precision = position.precision();
        for _ in 0..MAX_NEWTON_STEPS {
            let mut step = position.gradient.clone();
            precision.solve(&mut step);
            if step.as_flattened().iter().all(|part| part.abs() < SETTLED) {
                add_scaled(&mut position.theta, &step, 1.0);
                break;
            }
            let Some(higher) = position.climb(&step, examples) else { break };
            position = higher;
            precision = position.precision();
        }
        Self { mean: position.theta, covariance: precision.inverse() }
    }

    pub(super) fn belief(&self, point: &ModelInput) -> Belief {
        Belief {
            mean: point.z + dot(&point.phi, &self.mean),
            variance: matrix::quadratic(&self.covariance, &point.phi),
        }
    }

    /// The least and the most that the margin can be, which is far quicker to find than the margin.
    /// No variance is above the prior's, which is the squared length of φ.
    pub(super) fn margin_range(&self, point: &ModelInput, squared_length: f64) -> [f64; 2] {
        let mean = point.z + dot(&point.phi, &self.mean);
        // The slack is far above any rounding in the covariance.
        let nearest = Belief { mean, variance: 1.01 * squared_length }.margin();
        [mean.min(nearest), mean.max(nearest)]
    }

    /// Takes in one label by assumed-density filtering.
    pub(super) fn learn(&mut self, point: &ModelInput, label: bool) -> Update {
        let direction = matrix::times(&self.covariance, &point.phi);
        let spread = 1.0 + dot(&direction, &point.phi).max(0.0);
        let margin = (point.z + dot(&point.phi, &self.mean)) / spread.sqrt();
        let likelihood = probit(sign(label) * margin);
        let pull = sign(label) * likelihood.slope / spread.sqrt();
        let shrink = likelihood.curvature / spread;
        add_scaled(&mut self.mean, &direction, pull);
        matrix::add_outer_products(&mut self.covariance, &[(-shrink, &direction)]);
        Update { direction, pull, shrink }
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use super::*;

    fn point(z: f64, first: f64, second: f64) -> ModelInput {
        ModelInput { z, phi: vec![[first, second, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]] }
    }

    #[test]
    fn one_update_gives_the_moments_of_a_skew_normal() {
        let mut model = Rectifier::fit(1, &[], None);
        let (seen, other) = (point(0.0, 1.0, 0.0), point(0.3, -2.0, 1.0));
        let mut revised = model.belief(&other);
        let update = model.learn(&seen, true);
        let belief = model.belief(&seen);
        assert!((belief.mean - 1.0 / PI.sqrt()).abs() < 1e-12);
        assert!((belief.variance - (1.0 - 1.0 / PI)).abs() < 1e-12);

        update.revise(&mut revised, dot(&update.direction, &other.phi));
        assert!((revised.margin() - model.belief(&other).margin()).abs() < 1e-12);
    }

    #[test]
    fn the_fit_finds_the_mode_and_curvature_that_a_scan_finds() {
        let points = [point(4.7, 1.0, 0.0), point(-1.0, 2.0, 0.0), point(0.5, -3.0, 0.0)];
        let examples: Vec<_> = points.iter().zip([false, true, true]).collect();
        let height = |theta: f64| {
            let term = |&(p, y): &(&ModelInput, bool)| {
                super::super::normal::cdf(sign(y) * (p.z + p.phi[0][0] * theta)).ln()
            };
            examples.iter().map(term).sum::<f64>() - 0.5 * theta * theta
        };
        let scan = (-20_000..20_000).map(|step| f64::from(step) * 1e-4);
        let mode = scan.max_by(|a, b| height(*a).total_cmp(&height(*b))).unwrap();
        let curvature = (2.0 * height(mode) - height(mode - 1e-3) - height(mode + 1e-3)) / 1e-6;

        let belief = Rectifier::fit(1, &examples, None).belief(&point(0.0, 1.0, 0.0));
        assert!((belief.mean - mode).abs() < 1e-4);
        assert!((belief.variance - 1.0 / curvature).abs() < 1e-4);
    }
}
