//! The decider that is no person: the user's own model, or one that is trained on the features.

use serde::{Deserialize, Serialize};

use super::case_table::CaseTable;
use super::model::{Model, Target, select};
use super::team::{Team, Trees};
use crate::base::error::Result;

/// A score is one number, so small trees are enough to learn how far it can be trusted.
const TREES_FOR_A_SCORE: Trees = Trees { trees: 40, depth: 2, learning_rate: 0.15 };

/// What the classifier makes of one case. Its chances weigh each label by the cost of getting it wrong.
#[derive(Clone, Copy)]
pub(super) struct Opinion {
    pub says_positive: bool,
    pub chance_right: f64,
    /// Its own probability of a positive, which for the user's model need not be calibrated.
    pub probability: f64,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Classifier {
    /// Of the label, or with a `threshold` of whether the user's model is right.
    model: Model,
    /// How many inputs come before the score.
    features: usize,
    threshold: Option<f64>,
    pub false_positive_cost: f64,
}

impl Classifier {
    /// Learns from the `training` cases of `data`, whose inputs are `columns`, with any score last.
    pub(super) fn fit(
        data: &CaseTable,
        team: &Team,
        columns: &[Vec<f64>],
        training: &[usize],
    ) -> Result<Self> {
        let (labels, false_positive_cost) = (&data.cases.labels, team.false_positive_cost);
        let features = columns.len() - usize::from(data.score.is_some());
        let targets = |outcome: &dyn Fn(usize) -> bool| {
            Vec::from_iter(
                training
                    .iter()
                    .map(|&case| Target::new(outcome(case), labels[case], false_positive_cost)),
            )
        };
        let model = match data.threshold {
            None => Model::fit(
                team.models.classifier,
                &select(&columns[..features], training),
                &targets(&|it| labels[it]),
            ),
            Some(threshold) => {
                let scores = &columns[features];
                let was_right = targets(&|case| (scores[case] >= threshold) == labels[case]);
                Model::fit(
                    TREES_FOR_A_SCORE,
                    &select(&score_and_call(scores, threshold), training),
                    &was_right,
                )
            }
        };
        Ok(Self { model: model?, features, threshold: data.threshold, false_positive_cost })
    }

    pub(super) fn opinions(&self, columns: &[Vec<f64>], rows: usize) -> Vec<Opinion> {
        let Some(threshold) = self.threshold else {
            let opinion = |probability: f64| Opinion {
                says_positive: probability >= 0.5,
                chance_right: probability.max(1.0 - probability),
                probability,
            };
            return self
                .model
                .predict(&columns[..self.features], rows)
                .into_iter()
                .map(opinion)
                .collect();
        };
        let opinion = |(&score, chance_right): (&f64, f64)| Opinion {
            says_positive: score >= threshold,
            chance_right,
            probability: score / (score + self.false_positive_cost * (1.0 - score)),
        };
        let scores = &columns[self.features];
        scores
            .iter()
            .zip(self.model.predict(&score_and_call(scores, threshold), rows))
            .map(opinion)
            .collect()
    }
}

fn score_and_call(scores: &[f64], threshold: f64) -> [Vec<f64>; 2] {
    [scores.into(), scores.iter().map(|&score| f64::from(score >= threshold)).collect()]
}
