//! Streams of cases with an AI's probability and a hidden label, on which to try an escalation rule.

use aided_core::Rng;
use libm::{exp, sin};
use rand::RngExt;
use rand_distr::StandardNormal;
use serde::{Deserialize, Serialize};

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

/// In a stream that drifts, the label turns over where the second feature is above this: in 21% of cases.
const DRIFTS_ABOVE: f64 = 0.8;

/// Independent cases with two standard normal features.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Stream {
    /// The AI is confidently wrong in two round regions, which can be learned.
    Regional,
    /// The AI is confidently wrong in stripes that are too fine to learn.
    Stripes,
    /// As `Regional` until halfway. From then on a part of the cases has the other label.
    Sudden,
    /// As `Sudden`, but the chance that such a case has the other label rises evenly, from 0 a
    /// quarter of the way through to 1 at the end.
    Gradual,
}

impl Stream {
    pub const ALL: [Self; 4] = [Self::Regional, Self::Stripes, Self::Sudden, Self::Gradual];

    pub fn name(self) -> &'static str {
        match self {
            Self::Regional => "regional",
            Self::Stripes => "stripes",
            Self::Sudden => "sudden",
            Self::Gradual => "gradual",
        }
    }

    pub fn drifts(self) -> bool {
        matches!(self, Self::Sudden | Self::Gradual)
    }

    pub fn draw(self, cases: usize, rng: &mut Rng) -> Arrivals {
        let mut arrivals = Arrivals {
            dimensions: 2,
            features: Vec::with_capacity(2 * cases),
            probabilities: Vec::with_capacity(cases),
            labels: Vec::with_capacity(cases),
        };
        for case in 0..cases {
            let [x1, x2, noise]: [f64; 3] = std::array::from_fn(|_| rng.sample(StandardNormal));
            let (log_odds, label) = self.case(x1, x2, noise);
            let progress = case as f64 / cases as f64;
            let has_drifted = match self {
                Self::Regional | Self::Stripes => false,
                Self::Sudden => progress >= 0.5,
                Self::Gradual => rng.random::<f64>() < (progress - 0.25) / 0.75,
            };
            arrivals.features.extend([x1, x2]);
            arrivals.probabilities.push(1.0 / (1.0 + exp(-log_odds)));
            arrivals.labels.push(label != (has_drifted && x2 > DRIFTS_ABOVE));
        }
        arrivals
    }

    /// The AI's log odds, and the label.
    fn case(self, x1: f64, x2: f64, noise: f64) -> (f64, bool) {
        match self {
            Self::Regional | Self::Sudden | Self::Gradual => {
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
    use aided_core::Seed;

    #[test]
    fn drift_turns_over_the_stated_share_of_labels() {
        // Without its noise, the first feature alone settles the label of these cases.
        let turned = |stream: Stream, cases: std::ops::Range<usize>| {
            let drawn = stream.draw(200_000, &mut Seed::new(1).stream(0));
            let clear: Vec<_> = cases.filter(|&it| drawn.features_of(it)[0].abs() > 1.8).collect();
            let is_turned = |&&it: &&usize| (drawn.features_of(it)[0] > 0.0) != drawn.labels[it];
            clear.iter().filter(is_turned).count() as f64 / clear.len() as f64
        };
        for (stream, cases, share) in [
            (Stream::Sudden, 0..100_000, 0.0),
            (Stream::Sudden, 100_000..200_000, 1.0),
            (Stream::Gradual, 0..50_000, 0.0),
            (Stream::Gradual, 50_000..200_000, 0.5),
        ] {
            assert!((turned(stream, cases) - 0.2119 * share).abs() < 0.012, "{stream:?}");
        }
    }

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
