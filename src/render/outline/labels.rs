//! What the report of a label sheet shows.

use super::{Listing, Outline, Section};
use crate::base::wording::{counted, thousands};
use crate::engine::Report;
use crate::kinds::labels::{Facts, Measures, Quantity, Unstable, estimate};
use crate::measure::Measure;

const CAUTIONS: &[&str] = &[
    "Agreement is not truth: raters who share a rulebook share its mistakes.",
    "A key that was written with a model's answers in view flatters that model.",
    "The intervals speak for other items like these, rated by these very raters.",
];
const MOST_ROWS: usize = 10;

fn set(labels: &[String]) -> String {
    if labels.is_empty() { "(none)".into() } else { labels.join(" + ") }
}

impl Facts {
    pub(super) fn outline(&self, report: &Report) -> Outline {
        use Quantity::*;
        let metrics =
            |quantities: &[Quantity]| quantities.iter().map(|quantity| quantity.metric()).collect();
        let section =
            |title: &str, quantities| Section { title: title.into(), metrics: metrics(quantities) };
        let model = if self.models > 1 { "The weakest model on each measure" } else { "The model" };
        let has_score = estimate(&report.metrics, ModelF1).is_some();
        let against_key: &[_] = if has_score {
            &[ModelF1, HumanF1, RunStability, KeyDisputed]
        } else {
            &[RunStability, KeyDisputed]
        };
        let disputed =
            self.disputed.iter().map(|one| vec![one.item.clone(), set(&one.key), set(&one.others)]);
        let runs =
            |one: &Unstable| one.runs.iter().map(|run| set(run)).collect::<Vec<_>>().join("; ");
        let unstable =
            self.unstable.iter().map(|one| vec![one.item.clone(), one.model.clone(), runs(one)]);
        let clashes = self
            .exclusive
            .iter()
            .map(|one| vec![one.item.clone(), one.rater.clone(), set(&one.labels)]);
        Outline {
            description: self.description(),
            sections: vec![
                section(
                    "How far people agree",
                    &[HumanF1, HumanAgreement, Cohen, Fleiss, Alpha, Gwet],
                ),
                section(
                    &if has_score {
                        format!("{model} against the key, beside the people")
                    } else {
                        "How firm the marks are".into()
                    },
                    against_key,
                ),
                section(
                    "Gates (a missed one is the costly error, so the two rates are never pooled)",
                    &[MissedGates, FalseGates, VerdictDisagreement],
                ),
                section(
                    &format!(
                        "Is the list of labels complete? ({} seen; described only)",
                        self.labels_seen
                    ),
                    &[Chao1, UnseenShare, NewLabel, NewLabelByGroup],
                ),
            ],
            listings: vec![
                self.models_listing(),
                Listing::first(
                    MOST_ROWS,
                    "Each person against the key",
                    &["person", "F1", "items"],
                    self.people_against_key.iter().map(|score| {
                        let f1 = ModelF1.metric().figure(score.f1);
                        vec![score.person.clone(), f1, thousands(score.items)]
                    }),
                ),
                Listing::first(
                    MOST_ROWS,
                    "Items on which all others agree against the key",
                    &["item", "key", "all others"],
                    disputed,
                ),
                Listing::first(
                    MOST_ROWS,
                    "Items that change between runs, a sign of gaps in the rulebook",
                    &["item", "model", "runs"],
                    unstable,
                ),
                Listing::first(
                    MOST_ROWS,
                    "Items with labels that should exclude each other",
                    &["item", "rater", "labels"],
                    clashes,
                ),
            ],
            leading: metrics(&[HumanF1, ModelF1, Alpha]),
            cautions: CAUTIONS,
        }
    }

    fn models_listing(&self) -> Listing {
        use Quantity::*;
        let row = |(name, measures): (&String, &Measures)| {
            let [f1, others @ ..] =
                [ModelF1, RunStability, MissedGates, FalseGates].map(|quantity| {
                    estimate(measures, quantity).map(|value| quantity.metric().figure(value))
                });
            let score = measures.get(ModelF1.metric().name);
            let interval = score.and_then(Measure::interval);
            let span = interval.map(|found| ModelF1.metric().span(found.lower, found.upper));
            [Some(name.clone()), f1, span, score.and_then(|score| score.missing).map(thousands)]
                .into_iter()
                .chain(others)
                .map(Option::unwrap_or_default)
                .collect()
        };
        let several = self.by_model.iter().take(if self.models > 1 { usize::MAX } else { 0 });
        let header =
            ["model", "F1", "interval", "no label", "stability", "missed gates", "false gates"];
        Listing::first(2 * MOST_ROWS, "Each model", &header, several.map(row))
            .without_empty_columns()
    }

    fn description(&self) -> String {
        let counts = [(self.people, "person", "people"), (self.models, "model", "models")];
        let mut raters: Vec<_> = counts
            .into_iter()
            .filter(|count| count.0 > 0)
            .map(|(count, one, many)| counted(count, one, many))
            .collect();
        raters.extend(self.has_key.then(|| "a key".into()));
        let raters = match raters.split_last() {
            Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
            _ => raters.pop().unwrap_or("nobody".into()),
        };
        let groups = self.item_groups.map(|groups| {
            format!(" in {}, which are the independent units", counted(groups, "group", "groups"))
        });
        let labels = if self.multi_label { "a set of labels" } else { "one label" };
        format!(
            "A label sheet of {}{}, given {labels} each by {raters}.",
            counted(self.items, "item", "items"),
            groups.unwrap_or_default()
        )
    }
}
