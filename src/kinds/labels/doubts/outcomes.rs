//! How each item turned out, and whether some parts of a sheet turned out unlike the others.

use crate::kinds::labels::marks::{Item, RaterRole, Rating};
use crate::measure::unevenness::is_uneven;

/// Words that complete "differ in", and the value for an item that shows it.
pub(super) type Outcome = (&'static str, fn(Item<'_>) -> Option<f64>);

pub(super) const AGREEMENT: &str = "how often people agree";

pub(super) const SCORES: [Outcome; 4] = [
    (AGREEMENT, |item| mean(support(item).into_iter().map(|person| person.1))),
    ("how often a model matches the key", |item| {
        let key = item.key()?;
        mean(item.by(RaterRole::Model).map(|model| f64::from(model.is_like(key))))
    }),
    ("how often a model's runs agree", |item| {
        mean(item.repeated_runs().map(|(_, runs)| f64::from(Rating::are_alike(runs))))
    }),
    ("how often the key is disputed", |item| Some(f64::from(item.dispute()?.is_some()))),
];

pub(super) const RATINGS: Outcome =
    ("how many labels are missing", |item| Some(item.ratings().count() as f64));

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}

/// For each of two or more people who rated `item`: their row, and the share of the others who agree.
pub(super) fn support(item: Item<'_>) -> Vec<(usize, f64)> {
    let mut people: Vec<_> = item.by(RaterRole::Human).collect();
    if people.len() < 2 {
        return Vec::new();
    }
    people.sort_unstable_by(|a, b| a.labels().cmp(b.labels()));
    let share = |alike: &[Rating<'_>]| (alike.len() - 1) as f64 / (people.len() - 1) as f64;
    let camps = people.chunk_by(|a, b| a.is_like(*b));
    camps.flat_map(|alike| alike.iter().map(|person| (person.row(), share(alike)))).collect()
}

/// Whether the values above the mean are spread unevenly over the parts. Each value comes with its
/// row, and `of_row` gives each row's part.
pub(super) fn differs(values: &[(usize, f64)], of_row: &[u32], tests: usize) -> bool {
    let Some(mean) = mean(values.iter().map(|value| value.1)) else { return false };
    let mut counts = Vec::new();
    for &(row, value) in values {
        let part = of_row[row] as usize;
        counts.resize(counts.len().max(part + 1), [0; 2]);
        counts[part][usize::from(value > mean)] += 1;
    }
    is_uneven(counts, tests)
}

/// The first of `outcomes` in which the parts differ beyond chance, when each item lies in one part.
pub(super) fn first_difference<'a>(
    items: impl Iterator<Item = Item<'a>> + Clone,
    of_row: &[u32],
    outcomes: &[Outcome],
) -> Option<&'static str> {
    let is_different = |(_, of_item): &&Outcome| {
        let value = |item: Item<'_>| Some((item.first().row as usize, of_item(item)?));
        differs(&items.clone().filter_map(value).collect::<Vec<_>>(), of_row, outcomes.len())
    };
    outcomes.iter().find(is_different).map(|outcome| outcome.0)
}
