//! A review log in words and tables.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::autonomy::Supervision;
use super::catalogue::Quantity;
use super::notes::Fading;
use crate::base::wording::{counted, thousands};
use crate::interval::Confidence;
use crate::measure::Measure;
use crate::render::outline::{Listing, Outline, Section};

const CAUTIONS: &[&str] = &[
    "These rates speak for this team over this period.",
    "Planted errors measure vigilance only if reviewers cannot tell them from real ones.",
    "If only reviewers can mark a proposal as wrong, the errors that they miss are never counted.",
];
const MOST_ROWS: usize = 30;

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
    pub(super) fn get(&self, quantity: Quantity) -> Option<&Measure> {
        self.metrics.get(quantity.metric().name)
    }
}

pub(super) fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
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
            "Review is fading: overrides fell from {early} in the first third of the log to {late} in the last, and reviews got quicker."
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
        None => format!("{overrides} No error was planted, so their vigilance is untested."),
    }
}

impl Facts {
    pub(crate) fn outline(&self) -> Outline {
        use Quantity::*;
        let metrics =
            |quantities: &[Quantity]| quantities.iter().map(|quantity| quantity.metric()).collect();
        let section =
            |title: &str, quantities| Section { title: title.into(), metrics: metrics(quantities) };
        let share =
            if self.by_sample.is_empty() { "" } else { "; error rates from the random share" };
        let against =
            self.error_cost.map_or(String::new(), |cost| format!("; an error costs {cost}"));
        let level = |(category, supervision): (&String, &Supervision)| {
            vec![category.clone(), supervision.level.name().into(), supervision.reason.clone()]
        };
        let (items, reviewers) = (
            counted(self.items, "item", "items"),
            counted(self.reviewers, "reviewer", "reviewers"),
        );
        Outline {
            description: format!(
                "A review log of {} of {items} by {reviewers}.",
                counted(self.reviews, "review", "reviews")
            ),
            sections: vec![
                section(
                    &format!(
                        "For this team over this period (each item by its first review{share})"
                    ),
                    &[Overrides, Catches, ErrorsBefore, ErrorsAfter],
                ),
                section("On the items that had two reviewers", &[Agreement, Kappa]),
                section(
                    &format!("Time and cost (described only{against})"),
                    &[Seconds, CostPerReview, CostPerError],
                ),
            ],
            listings: vec![
                Listing::first(
                    usize::MAX,
                    "The least supervision that the evidence supports",
                    &["category", "level", "why"],
                    self.autonomy.iter().map(level),
                ),
                listing("By week, latest first", "week of", self.by_week.iter().rev()),
                listing("By reviewer, busiest first", "reviewer", self.by_reviewer.iter()),
                listing("By category", "category", self.by_category.iter()),
                listing("By sample, each share on its own", "sample", self.by_sample.iter()),
            ],
            leading: metrics(&[Overrides, Catches, ErrorsAfter]),
            cautions: CAUTIONS,
        }
    }
}

fn listing<'a>(
    title: &str,
    key: &str,
    parts: impl ExactSizeIterator<Item = (&'a String, &'a Part)>,
) -> Listing {
    let row = |(name, part): (&String, &Part)| {
        let figure = |quantity: Quantity| {
            part.get(quantity)
                .and_then(|measure| measure.estimate)
                .map(|value| quantity.metric().figure(value))
        };
        let interval = part.get(Quantity::Overrides).and_then(Measure::interval);
        let cells = [
            Some(name.clone()),
            Some(thousands(part.items)),
            figure(Quantity::Overrides),
            interval.map(|found| Quantity::Overrides.metric().span(found.lower, found.upper)),
            part.get(Quantity::Catches)
                .and_then(|caught| Some(format!("{} of {}", caught.count?, caught.total?))),
            figure(Quantity::ErrorsBefore),
            figure(Quantity::ErrorsAfter),
            part.get(Quantity::Seconds)
                .and_then(|seconds| Some(format!("{:.1}", seconds.estimate?))),
        ];
        cells.map(Option::unwrap_or_default).into()
    };
    let header =
        [key, "items", "overridden", "interval", "caught", "wrong", "let through", "seconds"];
    Listing::first(MOST_ROWS, title, &header, parts.map(row)).without_empty_columns()
}
