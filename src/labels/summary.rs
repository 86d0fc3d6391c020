//! What a label sheet is, and the notes on what it shows.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::catalogue::Quantity;
use super::lists::{AgreementMatrix, Clash, Disputed, KeyScore, Outvoted, Unstable};
use crate::base::note::Note;
use crate::base::wording::counted;
use crate::measure::Measure;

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
    /// The steps by which two labels may differ and still agree.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub within: Option<u32>,
    /// Whether the labels lie on a declared scale or are all common, so that no more are to come.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_fixed_labels: bool,
    /// In the key, or with no key in any rating.
    pub labels_seen: u64,
    /// Items so far and labels so far, at each new label and at the end.
    pub label_curve: Vec<[u64; 2]>,
    pub by_model: IndexMap<String, Measures>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub people_against_key: Vec<KeyScore>,
    pub disputed: Vec<Disputed>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub against_all_people: Vec<Outvoted>,
    pub unstable: Vec<Unstable>,
    pub exclusive: Vec<Clash>,
    pub matrix: AgreementMatrix,
}

pub(crate) fn estimate(metrics: &Measures, quantity: Quantity) -> Option<f64> {
    metrics.get(quantity.metric().name)?.estimate
}

pub(super) fn notes(metrics: &Measures, facts: &Facts) -> Vec<Note> {
    let mut notes = Vec::new();
    let has_score = |quantity| estimate(metrics, quantity).is_some();
    if facts.models > 0 && !has_score(Quantity::ModelF1) && !has_score(Quantity::ModelHuman) {
        let message = "No model has a score, because no item has both a model's label and one from \
                       a person or the key. Check that they all use the same ids for the items.";
        notes.push(Note::new("models_unscored", message));
    }
    let scores = facts.by_model.values().filter_map(|it| it.get(Quantity::ModelF1.metric().name));
    let scores = scores.filter(|score| score.hold.is_none()).filter_map(|score| score.estimate);
    if let (Some(people), Some(best)) =
        (estimate(metrics, Quantity::HumanF1), scores.reduce(f64::max))
        && best > people
        && facts.best_person().is_none_or(|person| best > person.f1)
    {
        let message = format!(
            "A model matches the key ({best:.2}) better than people match each other ({people:.2}), so a higher score may \
             only mean that it copies the key's habits. Before you tune the model further, settle the items on which people \
             differ, and make the labelling instructions clearer."
        );
        notes.push(Note::new("above_ceiling", message));
    }
    if let [Some(agreement @ 0.8..), Some(alpha @ ..0.4), Some(gwet @ 0.7..)] =
        [Quantity::HumanAgreement, Quantity::Alpha, Quantity::Gwet]
            .map(|quantity| estimate(metrics, quantity))
    {
        let message = format!(
            "People match on {:.0}% of items, yet alpha is {alpha:.2} while AC1 is {gwet:.2}. One label is far more common than the rest, so the sheet says little \
             about the others. Rate more items that are likely to have the rare labels.",
            100.0 * agreement
        );
        notes.push(Note::new("prevalence_paradox", message));
    }
    if !facts.exclusive.is_empty() {
        let message = format!(
            "In {}, labels that should exclude each other were given together. Correct those ratings, or the labelling instructions.",
            counted(facts.exclusive.len() as u64, "rating", "ratings")
        );
        notes.push(Note::new("exclusive_labels", message));
    }
    notes
}

impl Facts {
    /// The models that were set against people, from the one that agrees with them most.
    pub(crate) fn ranked_judges(&self) -> Vec<(&String, &Measures)> {
        let [_, with_person, _] = Quantity::of_judges(self.multi_label);
        let score = |measures| estimate(measures, with_person).unwrap_or(-1.0);
        let is_judge = |it: &(_, &Measures)| it.1.contains_key(Quantity::ModelHuman.metric().name);
        let mut judges: Vec<_> = self.by_model.iter().filter(is_judge).collect();
        judges.sort_by(|a, b| score(b.1).total_cmp(&score(a.1)));
        judges
    }

    /// Who matches the key best. A score on few items can be luck, so this looks only at people
    /// who rated at least half as many of the key's items as the busiest did.
    pub(super) fn best_person(&self) -> Option<&KeyScore> {
        let most = self.people_against_key.first()?.items;
        let busy = self.people_against_key.iter().filter(|score| 2 * score.items >= most);
        busy.reduce(|best, next| if next.f1 > best.f1 { next } else { best })
    }
}
