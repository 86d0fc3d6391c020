//! New review logs from the items of one log. An item's number is the place of its first review.

use std::ops::Range;

use aided_core::Rng;
use rand::seq::SliceRandom;

use super::catalogue::{CATALOGUE, Quantity};
use super::evidence::Log;
use super::item::{Action, Review, Sample, items, mark_first};
use crate::measure::{Entry, Metric, Pick, Placebo, Resampling};
use crate::table::Columns;

/// Whether the proposal is wrong, what its first reviewer does, and what any other does.
const EXTREMES: [(bool, Action, Action); 4] = [
    (true, Action::Approve, Action::Approve),
    (true, Action::Reject, Action::Reject),
    (false, Action::Approve, Action::Approve),
    (false, Action::Approve, Action::Reject),
];

impl Resampling for Log {
    fn units(&self, metric: &Metric) -> Vec<Vec<u32>> {
        let counts =
            |first: &Review| match Entry::find(&CATALOGUE, metric.name).map(|it| it.quantity) {
                Ok(Quantity::Catches) => first.planted,
                Ok(Quantity::Agreement | Quantity::Kappa) => {
                    first.sequel.is_some_and(|it| it.second.is_some())
                }
                Ok(Quantity::ErrorsBefore | Quantity::ErrorsAfter) => {
                    !first.planted && first.sample == Sample::Random && first.error.is_some()
                }
                _ => !first.planted,
            };
        let (mut units, mut place) = (vec![Vec::new(); 2], 0);
        for item in items(&self.reviews) {
            units[usize::from(!counts(&item[0]))].push(place);
            place += item.len() as u32;
        }
        units
    }

    fn extremes(&self, _: &Metric) -> Range<usize> {
        0..EXTREMES.len()
    }

    fn of_units(&self, picks: &[Pick]) -> Self {
        let mut reviews = Vec::with_capacity(self.reviews.len());
        for (item, (place, extreme)) in (0..).zip(picks.iter().map(|pick| pick.parts())) {
            let (start, old) =
                (reviews.len(), items(&self.reviews[place as usize..]).next().unwrap_or_default());
            reviews.extend(old.iter().map(|&review| Review { item, is_tied: false, ..review }));
            if let Some((is_wrong, first, others)) = extreme.map(|it| EXTREMES[it]) {
                for review in &mut reviews[start..] {
                    review.action = if review.reviewer == old[0].reviewer { first } else { others };
                    review.error = Some(is_wrong || review.planted);
                }
                mark_first(&mut reviews[start..]);
            }
        }
        self.of_other(reviews)
    }

    fn placebo(_: &Metric) -> Placebo {
        Placebo::ByChance
    }

    /// The reviewers act as often as before, and take no notice of the proposal.
    fn dealt_again(&self, rng: &mut Rng, _: bool) -> Self {
        let mut actions = Vec::from_iter(self.reviews.iter().map(|review| review.action));
        actions.shuffle(rng);
        let mut reviews = Vec::from_iter(
            self.reviews.iter().zip(actions).map(|(&it, action)| Review { action, ..it }),
        );
        reviews.chunk_by_mut(|a, b| a.item == b.item).for_each(mark_first);
        self.of_other(reviews)
    }

    fn rows(&self) -> usize {
        self.reviews.len()
    }

    fn columns(&self) -> Columns {
        let all = || self.reviews.iter();
        Columns::new()
            .with("item", all().map(|it| it.item + 1))
            .with("reviewer", all().map(|it| format!("r{}", it.reviewer + 1)))
            .with("action", all().map(|it| ["approve", "edit", "reject"][it.action as usize]))
            .with("planted", all().map(|it| it.planted))
            .with("error", all().map(|it| it.error.map_or(String::new(), |it| it.to_string())))
            .with(
                "sample",
                all().map(|it| if it.sample == Sample::Unstated { "" } else { it.sample.name() }),
            )
    }
}
