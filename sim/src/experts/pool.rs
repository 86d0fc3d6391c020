//! A fixed pool of experts on a fixed suite of cases, for a study whose truth is a finite sum.

use aided_core::Seed;

use super::{Clipped, Group, Inputs, Normal, Target, fraud_alerts};

/// Experts are calibrated on cases of their own, so they are the same people on any suite.
const FITTING_CASES: usize = 1000;
const EXPERTS: u64 = 50;
/// The weight of the score once it is shown. The other weights have a length of about 1.
const LEANING: Normal = Normal { mean: 0.7, sd: 0.3 };

/// One expert's chance of a right decision on one case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chances {
    /// With the score's weight at 0.
    pub without: f64,
    pub with: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Pool {
    /// For each case, whether the score is on the right side of one half.
    pub output_right: Vec<bool>,
    /// By expert, then case.
    pub chances: Vec<Vec<Chances>>,
}

impl Pool {
    /// The same 50 experts on the first `cases` of an endless, fixed suite.
    ///
    /// Intercepts are set without the score and then kept. Setting them again would hold each
    /// expert to the same error rates in both conditions, and the output could change nothing.
    pub fn generate(cases: usize) -> Self {
        let seed = Seed::new(0).child("expert pool");
        let table = fraud_alerts(FITTING_CASES + cases, 0.5, seed);
        let inputs = Inputs::learn(&table, FITTING_CASES);
        let rate = Clipped { normal: Normal { mean: 0.35, sd: 0.1 }, min: 0.05, max: 0.6 };
        let unaided = Group {
            consistency: Normal { mean: 15.0, sd: 3.5 },
            target: Target::Rates { false_positive: rate, false_negative: rate },
            weights: Normal { mean: 0.0, sd: 0.3 },
            weight_chance: 1.0,
            strong: None,
            feature_weights: Vec::new(),
            score_weight: Some(Normal { mean: 0.0, sd: 0.0 }),
            protected_weight: Some(Normal { mean: 0.07, sd: 0.02 }),
        };
        let chances = |number: u64| {
            let mut expert =
                unaided.draw(&inputs, seed, number).expect("the fixed targets can be met");
            let without = expert.error_probabilities(&inputs);
            expert.score_weight = LEANING.draw(&mut seed.child("leaning").stream(number));
            let errors = without.into_iter().zip(expert.error_probabilities(&inputs));
            let right = |(without, with)| Chances { without: 1.0 - without, with: 1.0 - with };
            errors.skip(FITTING_CASES).map(right).collect()
        };
        let scored = table.score.iter().flatten().zip(&table.labels).skip(FITTING_CASES);
        Self {
            output_right: scored.map(|(&score, &label)| (score >= 0.5) == label).collect(),
            chances: (0..EXPERTS).map(chances).collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leaning_on_the_score_helps_where_it_is_right_and_harms_where_it_is_wrong() {
        let pool = Pool::generate(300);
        let gain = |right: bool| -> f64 {
            let pairs = pool.chances.iter().flat_map(|row| row.iter().zip(&pool.output_right));
            let gains: Vec<_> =
                pairs.filter(|pair| *pair.1 == right).map(|(c, _)| c.with - c.without).collect();
            gains.iter().sum::<f64>() / gains.len() as f64
        };
        assert!(gain(true) > 0.05 && gain(false) < -0.05, "{} {}", gain(true), gain(false));
    }

    #[test]
    fn a_longer_suite_starts_with_the_shorter() {
        assert_eq!(Pool::generate(10).chances[1], Pool::generate(40).chances[1][..10]);
    }
}
