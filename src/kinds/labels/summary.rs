//! What a label sheet is, and its main findings in words.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::catalogue::Quantity;
use super::lists::{AgreementMatrix, Clash, Disputed, KeyScore, Unstable};
use crate::base::note::Note;
use crate::base::wording::counted;
use crate::interval::Confidence;
use crate::measure::Measure;
use crate::table::quoted;

pub(crate) type Measures = IndexMap<String, Measure>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Facts {
    pub items: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub item_groups: Option<u64>,
    pub people: u64,
    pub models: u64,
    pub has_key: bool,
    pub multi_label: bool,
    /// In the key, or with no key in any rating.
    pub labels_seen: u64,
    /// Items so far and labels so far, at each new label and at the end.
    pub label_curve: Vec<[u64; 2]>,
    pub by_model: IndexMap<String, Measures>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub people_against_key: Vec<KeyScore>,
    pub disputed: Vec<Disputed>,
    pub unstable: Vec<Unstable>,
    pub exclusive: Vec<Clash>,
    pub matrix: AgreementMatrix,
}

pub(crate) fn estimate(metrics: &Measures, quantity: Quantity) -> Option<f64> {
    metrics.get(quantity.metric().name)?.estimate
}

pub(super) fn answer(metrics: &Measures, facts: &Facts, confidence: Confidence) -> String {
    let figures = |quantity: Quantity| {
        let measure = &metrics[quantity.metric().name];
        let span = measure.interval().map(|found| {
            format!(" ({} interval {:.2} to {:.2})", confidence.percent(), found.lower, found.upper)
        });
        Some((measure.estimate?, format!("{:.2}{}", measure.estimate?, span.unwrap_or_default())))
    };
    let scored = facts.by_model.values().filter(|it| estimate(it, Quantity::ModelF1).is_some());
    let model = match facts.models {
        ..=1 => "The model",
        models if (scored.count() as u64) < models => "The weakest model that has a score",
        _ => "The weakest model",
    };
    match (figures(Quantity::HumanF1), figures(Quantity::ModelF1)) {
        (Some((people, between)), Some((score, against))) => {
            let meaning = match (score > people, facts.best_person().filter(|best| best.f1 >= score)) {
                (true, Some(best)) => &format!("That is more than people match each other, but {} matches the key at {:.2}, so a person can do as well.", quoted(&best.person), best.f1),
                (true, None) => "That is more than people match each other, so it shows that the model follows this key, and not that the model or the key is right.",
                (false, _) => "People's agreement is about the most that a score against the key can show.",
            };
            format!("People agree with each other at a micro-F1 of {between}. {model} matches the key at {against}. {meaning}")
        }
        (Some((_, between)), None) => {
            let beyond = estimate(metrics, Quantity::Alpha).map(|alpha| format!(" Beyond chance, where 0 is guessing and 1 is perfect, they reach {alpha:.2}."));
            format!("People agree with each other at a micro-F1 of {between}.{}", beyond.unwrap_or_default())
        }
        (None, Some((_, against))) => format!("{model} matches the key at a micro-F1 of {against}. No two people marked one item, so nothing shows how far the key can be trusted."),
        (None, None) => "This sheet cannot show whether the labels can be trusted: that takes two people, or a model and a key, on the same items.".into(),
    }
}

pub(super) fn notes(metrics: &Measures, facts: &Facts) -> Vec<Note> {
    let mut notes = Vec::new();
    let scores = facts.by_model.values().filter_map(|it| it.get(Quantity::ModelF1.metric().name));
    let scores = scores.filter(|score| score.hold.is_none()).filter_map(|score| score.estimate);
    if let (Some(people), Some(best)) =
        (estimate(metrics, Quantity::HumanF1), scores.reduce(f64::max))
        && best > people
        && facts.best_person().is_none_or(|person| best > person.f1)
    {
        let message = format!(
            "A model matches the key ({best:.2}) better than people match each other ({people:.2}), so gains in its score may only be the key's \
             own habits. Settle the items on which people differ, and sharpen the rulebook, before tuning the model further."
        );
        notes.push(Note::new("above_ceiling", message));
    }
    if let [Some(agreement @ 0.8..), Some(alpha @ ..0.4), Some(gwet @ 0.7..)] =
        [Quantity::HumanAgreement, Quantity::Alpha, Quantity::Gwet]
            .map(|quantity| estimate(metrics, quantity))
    {
        let message = format!(
            "People match on {:.0}% of items, yet alpha is {alpha:.2} while AC1 is {gwet:.2}: one label dominates, so the sheet says little \
             about the others. Rate more items that are likely to have the rare labels.",
            100.0 * agreement
        );
        notes.push(Note::new("prevalence_paradox", message));
    }
    if !facts.exclusive.is_empty() {
        let message = format!(
            "In {}, labels that should exclude each other come together. Mend those, or the rulebook.",
            counted(facts.exclusive.len() as u64, "rating", "ratings")
        );
        notes.push(Note::new("exclusive_labels", message));
    }
    notes
}

impl Facts {
    /// Who matches the key best. A score on few items can be luck, so this looks only at people
    /// who rated at least half as many of the key's items as the busiest did.
    fn best_person(&self) -> Option<&KeyScore> {
        let most = self.people_against_key.first()?.items;
        let busy = self.people_against_key.iter().filter(|score| 2 * score.items >= most);
        busy.reduce(|best, next| if next.f1 > best.f1 { next } else { best })
    }
}
