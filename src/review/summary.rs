//! What a review log is, and its main finding in words.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::autonomy::Supervision;
use super::catalogue::Quantity;
use super::notes::Fading;
use crate::base::wording::{counted, percent, thousands};
use crate::interval::Confidence;
use crate::measure::Measure;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Facts {
    pub items: u64,
    pub reviews: u64,
    pub reviewers: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub error_cost: Option<f64>,
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub autonomy: IndexMap<String, Supervision>,
    /// The busiest first.
    pub by_reviewer: Parts,
    pub by_category: Parts,
    /// By the date of the week's Monday.
    pub by_week: Parts,
    pub by_sample: Parts,
}

pub(crate) type Parts = IndexMap<String, Part>;

/// Some of a log's reviews, with the metrics that are defined on them.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    pub items: u64,
    pub reviews: u64,
    pub metrics: IndexMap<String, Measure>,
}

impl Part {
    pub(crate) fn get(&self, quantity: Quantity) -> Option<&Measure> {
        self.metrics.get(quantity.metric().name)
    }
}

pub(super) fn answer(
    metrics: &IndexMap<String, Measure>,
    fading: Option<&Fading>,
    confidence: Confidence,
) -> String {
    let rate = |quantity: Quantity| {
        let measure = &metrics[quantity.metric().name];
        let span = format!(
            "{} interval {} to {}",
            confidence.percent(),
            percent(measure.lower?),
            percent(measure.upper?)
        );
        Some((measure.estimate?, measure.count?, measure.total?, span))
    };
    let overrides = match (
        fading.map(|fading| fading.overrides.map(percent)),
        rate(Quantity::Overrides),
    ) {
        (Some([early, late]), _) => format!(
            "Reviewers may be paying less attention: overrides fell from {early} in the first third of the log to {late} in the last, and reviews got quicker."
        ),
        (None, Some((rate, .., span))) => {
            format!("Reviewers overrode {} of proposals ({span}).", percent(rate))
        }
        (None, None) => "The log holds no first review of a real proposal.".into(),
    };
    match rate(Quantity::Catches) {
        Some((_, caught, planted, span)) => {
            format!(
                "{overrides} The team caught {} of {} ({span}).",
                thousands(caught),
                counted(planted, "planted error", "planted errors")
            )
        }
        None => format!(
            "{overrides} No error was planted, so nothing shows whether they would catch one."
        ),
    }
}
