//! The decider that is no person: the user's own model, or one that is trained on the features.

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

/// Learns from the `training` cases of `data`, whose inputs are `columns`, and gives an opinion on
/// each of the `rows` cases in `new`. Both have the score last, if there is one.
pub(super) fn opinions(
    data: &CaseTable,
    team: &Team,
    (columns, training): (&[Vec<f64>], &[usize]),
    (new, rows): (&[Vec<f64>], usize),
) -> Result<Vec<Opinion>> {
    let (labels, cost) = (&data.cases.labels, team.false_positive_cost);
    let features = columns.len() - usize::from(data.score.is_some());
    let targets = |outcome: &dyn Fn(usize) -> bool| -> Vec<Target> {
        training.iter().map(|&case| Target::new(outcome(case), labels[case], cost)).collect()
    };
    let Some(threshold) = data.threshold else {
        let (inputs, targets) = (select(&columns[..features], training), targets(&|it| labels[it]));
        let model = Model::fit(team.models.classifier, &inputs, &targets)?;
        let opinion = |probability: f64| Opinion {
            says_positive: probability >= 0.5,
            chance_right: probability.max(1.0 - probability),
            probability,
        };
        return Ok(model.predict(&new[..features], rows).into_iter().map(opinion).collect());
    };
    let (old, new) = (&columns[features], &new[features]);
    let inputs = |scores: &Vec<f64>| {
        [scores.clone(), scores.iter().map(|&score| f64::from(score >= threshold)).collect()]
    };
    let was_right = targets(&|case| (old[case] >= threshold) == labels[case]);
    let model = Model::fit(TREES_FOR_A_SCORE, &select(&inputs(old), training), &was_right)?;
    let opinion = |(&score, chance_right): (&f64, f64)| Opinion {
        says_positive: score >= threshold,
        chance_right,
        probability: score / (score + cost * (1.0 - score)),
    };
    Ok(new.iter().zip(model.predict(&inputs(new), rows)).map(opinion).collect())
}
