//! How one decider did on cases whose labels are known.

use serde::{Deserialize, Serialize};

use super::mean;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct TrackRecord {
    pub cases: usize,
    /// None if the decider had no case with that label.
    pub false_positive_rate: Option<f64>,
    pub false_negative_rate: Option<f64>,
    /// For each case.
    pub cost: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl TrackRecord {
    /// Each of `decisions` is a label, and what was decided.
    pub(super) fn of(
        decisions: impl Iterator<Item = (bool, bool)>,
        false_positive_cost: f64,
    ) -> Self {
        let decisions: Vec<_> = decisions.collect();
        let [false_positive_rate, false_negative_rate] = [false, true].map(|label| {
            mean(decisions.iter().filter(|it| it.0 == label).map(|it| f64::from(it.1 != label)))
        });
        let cost = |&(label, decision): &(bool, bool)| {
            f64::from(label != decision) * if label { 1.0 } else { false_positive_cost }
        };
        let lacks_a_label = false_positive_rate.and(false_negative_rate).is_none();
        Self {
            cases: decisions.len(),
            false_positive_rate,
            false_negative_rate,
            cost: mean(decisions.iter().map(cost)),
            reason: lacks_a_label.then(|| "the decider's cases do not have both labels".into()),
        }
    }
}
