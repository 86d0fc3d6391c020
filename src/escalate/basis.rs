//! From a case's features to the rectifier's inputs: standardised, then random Fourier features.

use std::f64::consts::TAU;

use aided_core::Seed;
use aided_kernels::matrix::{LANES, Lanes, ZERO};
use aided_kernels::waves::{WAVES, Waves, fill_cosines};
use rand::RngExt;
use rand_distr::StandardNormal;

/// Standardised features are clipped here, so that one wild value cannot swamp a fit.
const FARTHEST: f64 = 10.0;

/// What the rectifier may add to the AI's answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    Linear,
    /// Linear, and smooth local corrections: a Gaussian process.
    Curved,
}

/// The map φ, frozen once it is made.
pub(super) struct FeatureMap {
    /// Each feature's mean and the inverse of its standard deviation.
    scales: Vec<(f64, f64)>,
    waves: Option<Box<Waves>>,
}

impl FeatureMap {
    /// Standardises on `preparation`, the features of some cases.
    pub(super) fn new(shape: Shape, dimensions: usize, preparation: &[&[f64]], seed: Seed) -> Self {
        let count = preparation.len().max(1) as f64;
        let scale = |feature: usize| {
            let values = || preparation.iter().map(|case| case[feature]);
            // Measured from the first value, a constant feature has a spread of exactly 0.
            let origin = values().next().unwrap_or(0.0);
            let mean = origin + values().map(|x| x - origin).sum::<f64>() / count;
            let spread = (values().map(|x| (x - mean) * (x - mean)).sum::<f64>() / count).sqrt();
            (mean, 1.0 / if spread > 0.0 { spread } else { mean.abs().max(1.0) })
        };
        let waves = (shape == Shape::Curved && dimensions > 0).then(|| {
            let mut rng = seed.child("waves").stream(0);
            let spread = (2.0 / dimensions as f64).sqrt() / TAU;
            let phases = std::array::from_fn(|_| rng.random());
            let mut frequency = |_| spread * rng.sample::<f64, _>(StandardNormal);
            let frequencies =
                (0..dimensions).map(|_| std::array::from_fn(&mut frequency)).collect();
            Box::new(Waves { phases, frequencies })
        });
        Self { scales: (0..dimensions).map(scale).collect(), waves }
    }

    /// The length of φ.
    pub(super) fn blocks(&self) -> usize {
        (2 + self.scales.len() + if self.waves.is_some() { WAVES } else { 0 }).div_ceil(LANES)
    }

    /// φ for a case on which the AI's probit is `z`.
    pub(super) fn expand(&self, z: f64, features: &[f64]) -> Vec<Lanes> {
        let mut blocks = vec![ZERO; self.blocks()];
        self.expand_into(z, features, &mut blocks);
        blocks
    }

    /// As [`Self::expand`], over the φ of another case.
    pub(super) fn expand_into(&self, z: f64, features: &[f64], blocks: &mut [Lanes]) {
        let (head, rest) = blocks.as_flattened_mut().split_at_mut(2);
        head.copy_from_slice(&[1.0, z]);
        let (linear, cosines) = rest.split_at_mut(features.len());
        for ((standard, x), (mean, inverse)) in linear.iter_mut().zip(features).zip(&self.scales) {
            let value = (x - mean) * inverse;
            // Features near the limits of floating point overflow, and then say nothing.
            *standard = if value.is_nan() { 0.0 } else { value.clamp(-FARTHEST, FARTHEST) };
        }
        if let Some(waves) = &self.waves {
            fill_cosines(waves, linear, cosines);
        }
        let shrink = 1.0 / (features.len() as f64).sqrt();
        linear.iter_mut().for_each(|x| *x *= shrink);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use aided_kernels::matrix::dot;

    #[test]
    fn the_waves_average_to_a_gaussian_kernel() {
        let preparation: [&[f64]; 2] = [&[9.0, -10.0], &[11.0, 10.0]];
        let kernel = |seed| {
            let basis = FeatureMap::new(Shape::Curved, 2, &preparation, Seed::new(seed));
            dot(&basis.expand(0.0, &[10.0, 0.0]), &basis.expand(0.0, &[10.6, 8.0]))
        };
        // The two cases are one standardised unit apart.
        let mean = (0..400).map(kernel).sum::<f64>() / 400.0;
        assert!((mean - (1.0 + 4.0 * libm::exp(-0.5))).abs() < 0.06, "{mean}");
    }
}
