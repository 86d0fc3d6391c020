//! What the report of a label sheet shows.

use indexmap::IndexMap;

use super::{Listing, Outline, Section};
use crate::base::wording::{counted, thousands};
use crate::engine::Report;
use crate::labels::{Facts, Measures, Outvoted, Quantity, Unstable, estimate};
use crate::measure::Measure;

const CAUTIONS: &[&str] = &[
    "Raters can agree and still be wrong, for example when their instructions are.",
    "If the key's authors saw a model's answers, that model scores too well.",
    "The intervals apply to other items like these, but only with the same raters.",
];
const CAUTIONS_FOR_JUDGES: &[&str] = &[
    "A model can agree with people and still be wrong, by sharing their mistakes.",
    "Careless people agree little with each other, which makes a second person easy to match.",
    "If a model or its prompt was chosen on these items, it will do less well on new ones.",
    "The intervals apply to other items like these, but only with the same raters.",
];
const MOST_ROWS: usize = 10;

fn set(labels: &[String]) -> String {
    if labels.is_empty() { "(none)".into() } else { labels.join(" + ") }
}

/// One place in the ranking of the judges.
pub(in crate::render) struct Rank<'a> {
    pub name: &'a str,
    pub agreement: Option<&'a Measure>,
    /// A model's measures. The people have none.
    pub model: Option<&'a Measures>,
}

/// Raters who gave the same labels are named or counted together.
fn outvoted_row(one: &Outvoted) -> Vec<String> {
    let (mut people, mut models) = (IndexMap::<_, u64>::new(), IndexMap::<_, Vec<&str>>::new());
    one.people.iter().for_each(|labels| *people.entry(set(labels)).or_default() += 1);
    one.models.iter().for_each(|(name, labels)| models.entry(set(labels)).or_default().push(name));
    let people = people
        .iter()
        .map(|(labels, &count)| format!("{labels} ({})", counted(count, "person", "people")));
    let models = models.iter().map(|(labels, names)| match names.len() {
        ..=2 => format!("{labels} ({})", names.join(", ")),
        count => format!("{labels} ({count} models)"),
    });
    let cells = [people.collect::<Vec<_>>(), models.collect()].map(|parts| parts.join("; "));
    [one.item.clone()].into_iter().chain(cells).collect()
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
        let judged @ [_, with_person, _] = Quantity::of_judges(self.multi_label);
        let has_judges = estimate(&report.metrics, with_person).is_some();
        let judges_lead = has_judges && !has_score;
        let completeness: &[_] = match self.has_fixed_labels {
            true => &[],
            false => &[Chao1, UnseenShare, NewLabel, NewLabelByGroup],
        };
        Outline {
            description: self.description(),
            sections: vec![
                section(
                    "How far people agree",
                    &[HumanF1, HumanItemF1, HumanAgreement, Cohen, Fleiss, Alpha, Gwet],
                ),
                section(
                    &format!("{model}, against the people"),
                    &[ModelHumanItemF1, ModelLessHumanItemF1, ModelHuman, ModelLessHuman],
                ),
                section(
                    &if has_score {
                        format!("{model}, against the key")
                    } else {
                        "How stable the labels are".into()
                    },
                    against_key,
                ),
                section(
                    "Labels that keep an item with a person (gates)",
                    &[MissedGates, FalseGates, VerdictDisagreement],
                ),
                section(
                    &format!(
                        "Are there more labels than the {} seen? (no rule can use these)",
                        self.labels_seen
                    ),
                    completeness,
                ),
            ],
            listings: vec![
                self.judges_listing(report),
                Listing::first(
                    MOST_ROWS,
                    "Items on which a model agrees with none of the people",
                    &["item", "the people said", "the models said"],
                    self.against_all_people.iter().map(outvoted_row),
                ),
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
                    "Items that change between runs, a sign of unclear instructions",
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
            leading: metrics(match judges_lead {
                // With several models, the answer starts with the best, and these are the weakest's.
                true if self.models > 1 => &judged[..1],
                true => &judged,
                false => &[HumanF1, ModelF1, Alpha],
            }),
            cautions: if judges_lead { CAUTIONS_FOR_JUDGES } else { CAUTIONS },
        }
    }

    /// The models in order, with the people in their place among them.
    fn judges_listing(&self, report: &Report) -> Listing {
        let [_, with_person, lead] = Quantity::of_judges(self.multi_label);
        let figures = |measure: Option<&Measure>, quantity: Quantity| {
            let (metric, interval) = (quantity.metric(), measure.and_then(Measure::interval));
            let estimate = measure.and_then(|it| it.estimate).map(|it| metric.figure(it));
            [estimate, interval.map(|it| metric.span(it.lower, it.upper))]
        };
        let row = |rank: &Rank<'_>| {
            let of_model = |quantity: Quantity| rank.model?.get(quantity.metric().name);
            let missing = of_model(Quantity::ModelHuman).and_then(|it| it.missing).map(thousands);
            let cells =
                [Some(rank.name.into())].into_iter().chain(figures(rank.agreement, with_person));
            let cells = cells.chain(figures(of_model(lead), lead)).chain([missing]);
            cells.map(Option::unwrap_or_default).collect()
        };
        let score = if self.multi_label { "F1" } else { "agreement" };
        let header = ["rater", score, "interval", "lead over a person", "interval", "no label"];
        let title = "Each model's agreement with a person, from best to worst";
        let ranks = if self.models > 1 { self.ranks(report) } else { Vec::new() };
        Listing::first(2 * MOST_ROWS, title, &header, ranks.iter().map(row)).without_empty_columns()
    }

    /// Each model that was set against people, and a second person, from best to worst.
    pub(in crate::render) fn ranks<'a>(&'a self, report: &'a Report) -> Vec<Rank<'a>> {
        let [people, with_person, _] = Quantity::of_judges(self.multi_label);
        let rank = |(name, measures): (&'a String, &'a Measures)| Rank {
            name,
            agreement: measures.get(with_person.metric().name),
            model: Some(measures),
        };
        let mut ranks: Vec<_> = self.ranked_judges().into_iter().map(rank).collect();
        if let Some(own) = estimate(&report.metrics, people).filter(|_| !ranks.is_empty()) {
            let is_ahead = |rank: &Rank<'_>| rank.agreement.and_then(|it| it.estimate) > Some(own);
            let agreement = report.metrics.get(people.metric().name);
            let person = Rank { name: "(a second person)", agreement, model: None };
            ranks.insert(ranks.partition_point(is_ahead), person);
        }
        ranks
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
        let rows = self.by_model.iter().filter(|_| self.models > 1).map(row);
        let rows: Vec<_> =
            rows.filter(|row: &Vec<String>| row[1..].iter().any(|it| !it.is_empty())).collect();
        let header =
            ["model", "F1", "interval", "no label", "stability", "missed gates", "false gates"];
        Listing::first(2 * MOST_ROWS, "Each model", &header, rows.into_iter())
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
        let within = self.within.map(|steps| {
            format!(
                " In the metrics named `agreement`, two labels agree when they are at most {} apart.",
                counted(steps.into(), "step", "steps")
            )
        });
        format!(
            "A label sheet of {}{}, given {labels} each by {raters}.{}",
            counted(self.items, "item", "items"),
            groups.unwrap_or_default(),
            within.unwrap_or_default()
        )
    }
}
