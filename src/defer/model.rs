//! Boosted trees on weighted cases, and how good their probabilities are.

use forust_ml::{GradientBooster, Matrix};
use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::defer::team::Trees;

const CALIBRATION_BINS: usize = 10;

/// An outcome to predict, and the cost of getting it wrong.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub outcome: bool,
    pub weight: f64,
}

impl Target {
    /// A mistake on a case whose `label` is positive costs 1.
    pub(super) fn new(outcome: bool, label: bool, false_positive_cost: f64) -> Self {
        Self { outcome, weight: if label { 1.0 } else { false_positive_cost } }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Model {
    /// The cases were all alike, or there were none.
    Constant(f64),
    Boosted {
        booster: Box<GradientBooster>,
        inputs: Vec<usize>,
    },
}

impl Model {
    /// Minimises weighted log loss. Each column has a value for each target.
    pub(super) fn fit(trees: Trees, columns: &[Vec<f64>], targets: &[Target]) -> Result<Self> {
        let varies = |&input: &usize| {
            let mut known = columns[input].iter().filter(|x| !x.is_nan());
            known.next().is_some_and(|first| known.any(|x| x != first))
        };
        let inputs: Vec<usize> = (0..columns.len()).filter(varies).collect();
        let total: f64 = targets.iter().map(|target| target.weight).sum();
        let hits: f64 = targets.iter().filter(|t| t.outcome).map(|target| target.weight).sum();
        if inputs.is_empty() || targets.iter().all(|t| t.outcome == targets[0].outcome) {
            return Ok(Self::Constant(if total > 0.0 { hits / total } else { 0.5 }));
        }
        let outcomes: Vec<f64> = targets.iter().map(|target| target.outcome.into()).collect();
        // Weights average 1, so that the trees' penalties mean the same at any λ.
        let scale = targets.len() as f64 / total;
        let weights: Vec<f64> = targets.iter().map(|target| target.weight * scale).collect();
        let mut booster = GradientBooster::default()
            .set_iterations(trees.trees)
            .set_max_depth(trees.depth)
            .set_learning_rate(trees.learning_rate as f32)
            .set_parallel(false)
            .set_tiled_histograms(true);
        let data = gather(columns, &inputs);
        booster
            .fit(&Matrix::new(&data, targets.len(), inputs.len()), &outcomes, &weights, None)
            .map_err(|cause| Error::new(format!("cannot fit the boosted trees: {cause}")))?;
        Ok(Self::Boosted { booster: Box::new(booster), inputs })
    }

    /// The probability of the outcome for each of `rows` cases.
    pub(super) fn predict(&self, columns: &[Vec<f64>], rows: usize) -> Vec<f64> {
        match self {
            Self::Constant(probability) => vec![*probability; rows],
            Self::Boosted { booster, inputs } => {
                let data = gather(columns, inputs);
                let log_odds = booster.predict(&Matrix::new(&data, rows, inputs.len()), false);
                log_odds.into_iter().map(|x| 1.0 / (1.0 + libm::exp(-x))).collect()
            }
        }
    }
}

/// The same columns, for only these cases.
pub(super) fn select(columns: &[Vec<f64>], cases: &[usize]) -> Vec<Vec<f64>> {
    columns.iter().map(|column| cases.iter().map(|&case| column[case]).collect()).collect()
}

fn gather(columns: &[Vec<f64>], inputs: &[usize]) -> Vec<f64> {
    inputs.iter().map(|&input| columns[input].as_slice()).collect::<Vec<_>>().concat()
}

/// Both measures weigh cases by their cost, as the models do.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Quality {
    /// None when every case had the same outcome.
    pub auc: Option<f64>,
    /// The mean gap between probability and outcome, over ten bins of equal width.
    pub calibration_error: f64,
}

impl Quality {
    pub(super) fn of(probabilities: &[f64], targets: impl Iterator<Item = Target>) -> Self {
        let mut cases: Vec<(f64, Target)> = probabilities.iter().copied().zip(targets).collect();
        cases.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut hits, mut misses, mut ordered) = (0.0, 0.0, 0.0);
        let mut gaps = [0.0; CALIBRATION_BINS];
        for tied in cases.chunk_by(|a, b| a.0 == b.0) {
            let weight = |outcome: bool| -> f64 {
                tied.iter().filter(|case| case.1.outcome == outcome).map(|case| case.1.weight).sum()
            };
            let (probability, hit, miss) = (tied[0].0, weight(true), weight(false));
            ordered += hit * (misses + 0.5 * miss);
            (hits, misses) = (hits + hit, misses + miss);
            let bin = ((probability * CALIBRATION_BINS as f64) as usize).min(CALIBRATION_BINS - 1);
            gaps[bin] += probability * (hit + miss) - hit;
        }
        Self {
            auc: (hits > 0.0 && misses > 0.0).then(|| ordered / (hits * misses)),
            calibration_error: gaps.iter().map(|gap| gap.abs()).sum::<f64>() / (hits + misses),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TREES: Trees = Trees { trees: 100, depth: 2, learning_rate: 0.2 };

    #[test]
    fn auc_and_calibration_match_a_hand_calculation() {
        let targets = [(false, 0.5), (true, 1.0), (false, 0.5), (true, 1.0)];
        let targets = targets.into_iter().map(|(outcome, weight)| Target { outcome, weight });
        let quality = Quality::of(&[0.1, 0.4, 0.4, 1.0], targets);
        assert_eq!(quality.auc, Some(0.875));
        assert!((quality.calibration_error - (0.05 + 0.4) / 3.0).abs() < 1e-12);
    }

    #[test]
    fn probabilities_are_those_of_the_weighted_cases() {
        // Half of the cases at 0 are positive, and a fifth of those at 1. Negatives weigh a quarter.
        let outcomes = (0..2000).map(|i| if i < 1000 { i % 2 == 0 } else { i % 5 == 0 });
        let targets: Vec<_> = outcomes
            .map(|outcome| Target { outcome, weight: if outcome { 1.0 } else { 0.25 } })
            .collect();
        let side = (0..2000).map(|i| f64::from(i >= 1000)).collect();
        let model = Model::fit(TREES, &[vec![f64::NAN; 2000], side], &targets).unwrap();
        let found = model.predict(&[vec![3.0; 2], vec![0.0, 1.0]], 2);
        assert!((found[0] - 0.8).abs() < 0.005 && (found[1] - 0.5).abs() < 0.005, "{found:?}");
    }

    #[test]
    fn one_outcome_or_no_case_gives_a_constant() {
        let right = [Target { outcome: true, weight: 1.0 }; 2];
        let predict = |column: Vec<f64>, targets| {
            Model::fit(TREES, &[column], targets).unwrap().predict(&[vec![0.0]], 1)
        };
        assert_eq!((predict(vec![0.0, 1.0], &right), predict(vec![], &[])), (vec![1.0], vec![0.5]));
    }
}
