//! How each item turned out, and whether some parts of a sheet turned out unlike the others.

use crate::labels::marks::{Item, RaterRole, Rating};
use crate::labels::panel::{Likeness, Panel};
use crate::measure::unevenness::is_uneven;

/// The words that complete "differ in" for each outcome, in the order of [`outcomes_of`].
pub(super) const OUTCOMES: [&str; 6] = [
    "how often people agree",
    "how often a model matches the key",
    "how often a model's runs agree",
    "how often the key is disputed",
    "how often a model matches a person",
    "how many labels are missing",
];
/// This many of the outcomes are scores. The last one only tells how the work was dealt.
pub(super) const SCORES: usize = 5;

/// NaN for an outcome that the item does not show. People are set against the first of them, which
/// is enough to tell items apart and takes one pass.
fn outcomes_of(item: Item<'_>) -> [f32; 6] {
    let (key, mut first_person, mut ratings) = (item.key(), None, 0.0);
    let mut counts = [[0.0; 2]; 4];
    let mut count = |outcome: usize, is_alike: bool| counts[outcome][usize::from(is_alike)] += 1.0;
    let (mut matches_key, person) = (false, item.by(RaterRole::Human).next());
    for (role, mut runs) in item.runs() {
        let Some(rating) = runs.next() else { continue };
        ratings += 1.0;
        let is_like_key = key.filter(|_| role != RaterRole::Key).map(|key| rating.is_like(key));
        matches_key |= is_like_key == Some(true);
        match (role, first_person) {
            (RaterRole::Human, None) => first_person = Some(rating),
            (RaterRole::Human, Some(first)) => count(0, rating.is_like(first)),
            (RaterRole::Model, _) => {
                is_like_key.into_iter().for_each(|is_alike| count(1, is_alike));
                person.into_iter().for_each(|person| count(3, rating.is_like(person)));
                runs.for_each(|run| count(2, run.is_like(rating)));
            }
            (RaterRole::Key, _) => {}
        }
    }
    let [people, models, runs, judges] =
        counts.map(|[unlike, alike]: [f32; 2]| alike / (alike + unlike));
    let disputed = match key.is_some() && ratings > 2.0 {
        true => f32::from(!matches_key && item.dispute().flatten().is_some()),
        false => f32::NAN,
    };
    [people, models, runs, disputed, judges, ratings]
}

/// For each of two or more people who rated `item`: their row, and the share of the others who agree.
pub(super) fn support(item: Item<'_>) -> Vec<(usize, f32)> {
    let mut people: Vec<_> = item.by(RaterRole::Human).collect();
    if people.len() < 2 {
        return Vec::new();
    }
    people.sort_unstable_by(|a, b| a.labels().cmp(b.labels()));
    let share = |alike: &[Rating<'_>]| (alike.len() - 1) as f32 / (people.len() - 1) as f32;
    let camps = people.chunk_by(|a, b| a.is_like(*b));
    camps.flat_map(|alike| alike.iter().map(|person| (person.row(), share(alike)))).collect()
}

/// For each person who rated `item` beside a model: their row, and the share of the models that agree.
pub(super) fn support_of_models(item: Item<'_>) -> Vec<(usize, f32)> {
    let mut models = Panel::new(Likeness::Exact);
    let models = models.seat(item.by(RaterRole::Model));
    let people = item.by(RaterRole::Human).filter(|_| models.size() > 0);
    people.map(|it| (it.row(), models.total(it) as f32 / models.size() as f32)).collect()
}

/// Whether the values above the mean are spread unevenly over the parts. Each value comes with its
/// row, and `of_row` gives each row's part.
pub(super) fn differs(
    values: impl Iterator<Item = (usize, f32)> + Clone,
    of_row: &[u32],
    tests: usize,
) -> bool {
    let values =
        values.filter(|value| !value.1.is_nan()).map(|(row, value)| (row, f64::from(value)));
    let (count, sum) =
        values.clone().fold((0.0, 0.0), |(count, sum), it| (count + 1.0, sum + it.1));
    let mut counts = Vec::new();
    for (row, value) in values {
        let part = of_row[row] as usize;
        counts.resize(counts.len().max(part + 1), [0; 2]);
        counts[part][usize::from(value * count > sum)] += 1;
    }
    is_uneven(counts, tests)
}

/// Among the first `tested` outcomes, one in which the parts differ beyond chance. Each item lies
/// in one part.
pub(super) fn first_difference<'a>(
    items: impl Iterator<Item = Item<'a>>,
    of_row: &[u32],
    tested: usize,
) -> Option<&'static str> {
    let items: Vec<_> = items.map(|item| (item.first().row, outcomes_of(item))).collect();
    let is_different = |&outcome: &usize| {
        differs(items.iter().map(|(row, values)| (*row as usize, values[outcome])), of_row, tested)
    };
    (0..tested).find(is_different).map(|outcome| OUTCOMES[outcome])
}
