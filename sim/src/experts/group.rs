//! The distributions from which the experts of one group are drawn.

use aided_core::{Rng, Seed};
use rand::RngExt;
use rand_distr::StandardNormal;

use super::{Expert, Inputs};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Normal {
    pub mean: f64,
    pub sd: f64,
}

/// A normal whose draws are moved into a range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Clipped {
    pub normal: Normal,
    pub min: f64,
    pub max: f64,
}

/// How often a group errs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Rates {
        false_positive: Clipped,
        false_negative: Clipped,
    },
    /// The mean cost of a case. It is split at random between two rates, each within its range.
    Cost {
        cost: Clipped,
        false_positive_cost: f64,
        false_positive: (f64, f64),
        false_negative: (f64, f64),
    },
}

#[derive(Clone, Debug)]
pub struct Group {
    /// Truncated at 0. Its mean must not be negative.
    pub consistency: Normal,
    pub target: Target,
    /// The weight of any input with no normal of its own: drawn with `weight_chance`, or else 0.
    pub weights: Normal,
    pub weight_chance: f64,
    /// So many features, those most correlated with the label, are weighted around that
    /// correlation, with this standard deviation.
    pub strong: Option<(usize, f64)>,
    /// By the feature's place.
    pub feature_weights: Vec<(usize, Normal)>,
    pub score_weight: Option<Normal>,
    pub protected_weight: Option<Normal>,
}

/// A drawn target that no expert can meet.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Impossible {
    /// Rates within their ranges give costs from `least` to `most`.
    Cost { cost: f64, least: f64, most: f64 },
    /// No intercept in [−200, 200] gives this rate.
    Rate { rate: f64, consistency: f64 },
}

impl Normal {
    pub(super) fn draw(self, rng: &mut Rng) -> f64 {
        self.mean + self.sd * rng.sample::<f64, _>(StandardNormal)
    }
}

impl Clipped {
    fn draw(self, rng: &mut Rng) -> f64 {
        self.normal.draw(rng).clamp(self.min, self.max)
    }
}

impl Target {
    /// The false-positive and false-negative rates.
    fn draw(self, prevalence: f64, rng: &mut Rng) -> Result<(f64, f64), Impossible> {
        match self {
            Self::Rates { false_positive, false_negative } => {
                Ok((false_positive.draw(rng), false_negative.draw(rng)))
            }
            Self::Cost { cost, false_positive_cost, false_positive, false_negative } => {
                let (cost, negatives) = (cost.draw(rng), false_positive_cost * (1.0 - prevalence));
                let low = false_negative.0.max((cost - negatives * false_positive.1) / prevalence);
                let high = false_negative.1.min((cost - negatives * false_positive.0) / prevalence);
                if low > high {
                    let least = negatives * false_positive.0 + prevalence * false_negative.0;
                    let most = negatives * false_positive.1 + prevalence * false_negative.1;
                    return Err(Impossible::Cost { cost, least, most });
                }
                let missed = low + (high - low) * rng.random::<f64>();
                Ok(((cost - prevalence * missed) / negatives, missed))
            }
        }
    }
}

impl Group {
    /// The group's expert with this number. Weights, consistency and targets have a stream each,
    /// so that changing one leaves the others as they were.
    pub fn draw(&self, inputs: &Inputs, seed: Seed, number: u64) -> Result<Expert, Impossible> {
        let stream = |purpose: &str| seed.child(purpose).stream(number);
        let mut rng = stream("weights");
        let mut weight = |own: Option<Normal>, column: &[f64]| {
            let drawn = own.unwrap_or(self.weights).draw(&mut rng);
            let kept = rng.random::<f64>() < self.weight_chance || own.is_some();
            if kept && !column.is_empty() { drawn } else { 0.0 }
        };
        let score_weight = weight(self.score_weight, &inputs.score);
        let protected_weight = weight(self.protected_weight, &inputs.protected);
        let own = self.own_normals(inputs).into_iter().zip(&inputs.features);
        let weights = own.map(|(own, column)| weight(own, column)).collect();

        // At least half of the draws are kept, so 64 in a row are never lost.
        let mut rng = stream("consistency");
        let consistency = (0..64).map(|_| self.consistency.draw(&mut rng)).find(|&a| a >= 0.0);
        let (false_positive_rate, false_negative_rate) =
            self.target.draw(inputs.prevalence(), &mut stream("targets"))?;
        let expert = Expert {
            weights,
            score_weight,
            protected_weight,
            consistency: consistency.unwrap_or(0.0),
            false_positive_rate,
            false_negative_rate,
            intercepts: [0.0; 2],
        };
        expert.calibrated(inputs)
    }

    fn own_normals(&self, inputs: &Inputs) -> Vec<Option<Normal>> {
        let mut own = vec![None; inputs.features.len()];
        if let Some((count, sd)) = self.strong {
            let mut strongest: Vec<_> = inputs.associations.iter().enumerate().collect();
            strongest.sort_by(|a, b| b.1.abs().total_cmp(&a.1.abs()));
            for (place, &mean) in strongest.into_iter().take(count) {
                own[place] = Some(Normal { mean, sd });
            }
        }
        for &(place, normal) in &self.feature_weights {
            own[place] = Some(normal);
        }
        own
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn costing(mean: f64) -> Target {
        Target::Cost {
            cost: Clipped { normal: Normal { mean, sd: 0.0 }, min: 0.0, max: 1.0 },
            false_positive_cost: 0.05,
            false_positive: (0.1, 0.5),
            false_negative: (0.01, 0.99),
        }
    }

    #[test]
    fn a_cost_is_split_over_the_whole_range_that_the_rates_allow() {
        let mut rng = Seed::new(1).stream(0);
        let drawn: Vec<_> = (0..2000).map(|_| costing(0.03).draw(0.2, &mut rng).unwrap()).collect();
        assert!(drawn.iter().all(|(fp, missed)| (0.04 * fp + 0.2 * missed - 0.03).abs() < 1e-15));
        let rates = || drawn.iter().map(|rates| rates.0);
        assert!((0.1..0.102).contains(&rates().fold(1.0, f64::min)));
        assert!((0.498..=0.5).contains(&rates().fold(0.0, f64::max)));
    }

    #[test]
    fn a_cost_out_of_reach_is_refused_with_the_range() {
        let refusal = costing(0.005).draw(0.2, &mut Seed::new(1).stream(0));
        let Err(Impossible::Cost { least, most, .. }) = refusal else { panic!("{refusal:?}") };
        assert!((least - 0.006).abs() < 1e-15 && (most - 0.218).abs() < 1e-15);
    }
}
