//! Models as judges: how well each agrees with the people, and how that compares with a second person.

use std::collections::BTreeMap;

use aided_core::Seed;
use rand::seq::SliceRandom;

use super::catalogue::Quantity;
use super::marks::{Item, Mark, RaterRole, SortedMarks};
use super::measures::ItemFraction;
use super::panel::{Likeness, Panel};
use crate::base::error::Result;
use crate::interval::{MeanMethod, MeanSolver, Scale};
use crate::measure::{Doubt, Term};
use crate::table::quoted;

/// The ratings that are taken to be missing, and the way in which they are taken to have gone.
#[derive(Clone, Copy, Default)]
pub(super) struct Supposed<'a> {
    /// A mark for each rating that a person did not give, in order of item.
    pub people: &'a [Mark],
    /// The most people who count on one item.
    pub most_people: Option<usize>,
    /// The models that should have labelled every item that people were given.
    pub models: &'a [u32],
    /// Whether the missing ratings favour the model.
    pub is_favourable: bool,
}

impl<'a> SortedMarks<'a> {
    /// For each model, its value on each item as a share of the metric's range.
    pub(super) fn fractions_of_judges(
        self,
        quantity: Quantity,
        supposed: Supposed<'_>,
    ) -> BTreeMap<u32, Vec<ItemFraction>> {
        let mut fractions: BTreeMap<u32, Vec<ItemFraction>> = BTreeMap::new();
        if quantity.is_item_f1() && !self.scheme.multi_label {
            return fractions;
        }
        let likeness = self.scheme.likeness(quantity);
        let mut panel = Panel::new(likeness);
        for (item, unit, absent) in self.items_with_gaps(supposed.people) {
            let panel = panel.seat(item.by(RaterRole::Human));
            if panel.size() + absent < if quantity.is_lead() { 2 } else { 1 } {
                continue;
            }
            let between_people = quantity.is_lead().then(|| panel.own_agreement());
            let given = item.by(RaterRole::Model).map(|it| (it.rater(), Some(panel.total(it))));
            let skipping = supposed.models.iter().filter(|&&it| item.of(it).next().is_none());
            for (model, total) in given.chain(skipping.map(|&model| (model, None))) {
                let unknown = f64::from(supposed.is_favourable);
                let total = total.unwrap_or(unknown * panel.size() as f64);
                let size = supposed.most_people.map_or(panel.size(), |most| most.min(panel.size()));
                let total = match supposed.is_favourable {
                    true => total.min(size as f64),
                    false => (total - (panel.size() - size) as f64).max(0.0),
                };
                let agreement = (total + unknown * absent as f64) / (size + absent) as f64;
                let share = match (between_people, likeness) {
                    (None, _) => agreement,
                    (Some(Some(people)), _) => (1.0 + agreement - people) / 2.0,
                    // The worst for the model is a second person who says what the first did, and
                    // so matches the model if the first did.
                    (Some(None), Likeness::Exact) if !supposed.is_favourable => total / 2.0,
                    (Some(None), _) => (agreement + unknown) / 2.0,
                };
                fractions.entry(model).or_default().push((unit, [share, 1.0]));
            }
        }
        fractions
    }

    /// A doubt for a model that is not shown to match an item's own people better than those of
    /// another item. One that gives every item the commonest label agrees well with people too.
    pub(super) fn doubts_on_judges(
        self,
        quantity: Quantity,
        raters: &[String],
        tail: f64,
    ) -> Result<Vec<Doubt>> {
        let mut labelled = BTreeMap::<u32, Vec<_>>::new();
        for item in self.items().filter(|item| item.by(RaterRole::Human).next().is_some()) {
            item.by(RaterRole::Model)
                .for_each(|it| labelled.entry(it.rater()).or_default().push((item, it)));
        }
        let mut panel = Panel::new(self.scheme.likeness(quantity));
        for (model, mut items) in labelled {
            // A sheet may be sorted by label, so neighbours would be a poor choice of pairs.
            items.shuffle(&mut Seed::new(0).child("judges").stream(0));
            let mut lead = |(item, own): (Item<'a>, _), other| {
                let panel = panel.seat(item.by(RaterRole::Human));
                (panel.total(own) - panel.total(other)) / panel.size() as f64
            };
            let pairs = items.as_chunks().0.iter();
            let leads =
                Vec::from_iter(pairs.map(|&[a, b]| f64::midpoint(lead(a, b.1), lead(b, a.1))));
            if MeanSolver::new(MeanMethod::Betting, tail)
                .interval(&leads, &leads, Scale::DIFFERENCE)?
                .lower
                <= 0.0
            {
                let cause = format!(
                    "{} is not shown to match an item's people better than those of other items, so it may not read the items at all.",
                    quoted(&raters[model as usize])
                );
                let next_step = "Check that its labels were parsed rightly, and add items that have the rarer labels.".into();
                let doubt =
                    Doubt::open("judge_ignores_items", Term::JudgeReadsItems, cause, next_step);
                return Ok(vec![Doubt { looks_sound: leads.iter().sum::<f64>() > 1e-9, ..doubt }]);
            }
        }
        Ok(Vec::new())
    }

    /// Each item that has a mark or a gap, with its unit and its number of `gaps`.
    fn items_with_gaps(self, gaps: &[Mark]) -> impl Iterator<Item = (Item<'a>, u32, usize)> {
        let is_whole = move |item: &Item<'_>| {
            gaps.binary_search_by_key(&item.first().item, |gap| gap.item).is_err()
        };
        let whole = self.items().filter(is_whole).map(|item| (item, item.first().unit, 0));
        let short = gaps.chunk_by(|a, b| a.item == b.item);
        whole.chain(short.map(move |gaps| (self.item(gaps[0].item), gaps[0].unit, gaps.len())))
    }
}
