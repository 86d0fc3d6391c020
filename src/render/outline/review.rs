//! What the report of a review log shows.

use super::{Listing, Outline, Section};
use crate::base::wording::{counted, thousands};
use crate::measure::Measure;
use crate::review::{Facts, Part, Quantity, Supervision};

const CAUTIONS: &[&str] = &[
    "These rates describe this team over this period, and no other.",
    "Planted errors measure vigilance only if reviewers cannot tell them from real ones.",
    "If only reviewers can mark a proposal as wrong, the errors that they miss are never counted.",
];
const MOST_ROWS: usize = 30;

impl Facts {
    pub(super) fn outline(&self) -> Outline {
        use Quantity::*;
        let metrics =
            |quantities: &[Quantity]| quantities.iter().map(|quantity| quantity.metric()).collect();
        let section =
            |title: &str, quantities| Section { title: title.into(), metrics: metrics(quantities) };
        let share =
            if self.by_sample.is_empty() { "" } else { "; error rates use the random sample" };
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
                    &format!("For this team over this period (each item counted once{share})"),
                    &[Overrides, Catches, ErrorsBefore, ErrorsAfter],
                ),
                section("On the items that had two reviewers", &[Agreement, Kappa]),
                section(
                    &format!("Time and cost (no rule can use these{against})"),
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
                listing("By the reason for review", "sample", self.by_sample.iter()),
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
