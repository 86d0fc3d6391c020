//! Streams of cases with an AI's probability and a hidden label, on which to try an escalation rule.

use libm::{exp, sin};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

use crate::Rng;

/// Cases in their order of arrival.
#[derive(Clone, Debug, PartialEq)]
pub struct Arrivals {
    /// Features for each case.
    pub dimensions: usize,
    /// Case after case.
    pub features: Vec<f64>,
    /// The AI's probability that the label is true.
    pub probabilities: Vec<f64>,
    pub labels: Vec<bool>,
}

impl Arrivals {
    pub fn features_of(&self, case: usize) -> &[f64] {
        &self.features[case * self.dimensions..][..self.dimensions]
    }
}

/// Independent cases with two standard normal features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stream {
    /// The AI is confidently wrong in two round regions, which can be learned.
    Regional,
    /// The AI is confidently wrong in stripes that are too fine to learn.
    Stripes,
}

impl Stream {
    pub const ALL: [Self; 2] = [Self::Regional, Self::Stripes];

    pub fn name(self) -> &'static str {
        match self {
            Self::Regional => "regional",
            Self::Stripes => "stripes",
        }
    }

    pub fn draw(self, cases: usize, rng: &mut Rng) -> Arrivals {
        let mut arrivals = Arrivals {
            dimensions: 2,
            features: Vec::with_capacity(2 * cases),
            probabilities: Vec::with_capacity(cases),
            labels: Vec::with_capacity(cases),
        };
        for _ in 0..cases {
            let [x1, x2, noise]: [f64; 3] = std::array::from_fn(|_| rng.sample(StandardNormal));
            let (log_odds, label) = self.case(x1, x2, noise);
            arrivals.features.extend([x1, x2]);
            arrivals.probabilities.push(1.0 / (1.0 + exp(-log_odds)));
            arrivals.labels.push(label);
        }
        arrivals
    }

    /// The AI's log odds, and the label.
    fn case(self, x1: f64, x2: f64, noise: f64) -> (f64, bool) {
        match self {
            Self::Regional => {
                let signal = 3.0 * x1 + 1.5 * sin(2.0 * x2);
                let bump = |a: f64, b: f64| exp(-((x1 - a) * (x1 - a) + (x2 - b) * (x2 - b)) / 0.2);
                (signal + 8.0 * bump(-0.7, -0.8) - 8.0 * bump(0.7, 0.8), signal + noise >= 0.0)
            }
            Self::Stripes => {
                let signal = 6.0 * x1 + 3.0 * sin(2.0 * x2);
                let in_stripe = x1 > 0.0 && sin(6.0 * x2) > 0.9;
                (signal, (signal + noise >= 0.0) != in_stripe)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Seed;

    #[test]
    fn the_ai_errs_as_often_as_in_an_independent_implementation() {
        for (stream, expected) in [(Stream::Regional, 0.2111), (Stream::Stripes, 0.1166)] {
            let drawn = stream.draw(200_000, &mut Seed::new(1).stream(0));
            let pairs = drawn.probabilities.iter().zip(&drawn.labels);
            let wrong = pairs.filter(|&(&p, &label)| (p >= 0.5) != label).count();
            assert!((wrong as f64 / 200_000.0 - expected).abs() < 0.003, "{stream:?}: {wrong}");
        }
    }
}
