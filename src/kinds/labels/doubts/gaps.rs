//! Labels that were asked for and not given. Raters who skip the hard items agree well on the rest.

use std::collections::BTreeMap;

use crate::base::wording::{counted, thousands};
use crate::kinds::labels::marks::{Item, Mark, NO_LABEL, RaterRole, SortedMarks};
use crate::measure::unevenness::is_uneven;
use crate::measure::{Alternative, Assumption, Doubt, Term};
use crate::table::quoted;

/// The ratings that a sheet lacks. A mark here has no label, and stands for a whole rating.
pub(crate) struct Gaps {
    /// Those that would give an item two people, in order of item.
    pub people: Vec<Mark>,
    /// Those that would give an item two runs of a model, in order of item and model.
    pub runs: Vec<Mark>,
    /// For each model, the items of the key that it did not label.
    pub of_models: BTreeMap<u32, u64>,
    keyed_items: u64,
    /// Whether some of `people` have no blank cell, and are suspected from the items' labels.
    has_absent_rows: bool,
}

impl Gaps {
    /// `blanks` are the sorted ratings whose cells hold no label, and `models` are the raters who
    /// should have labelled every item of the key.
    pub(crate) fn find(sheet: SortedMarks<'_>, blanks: &[Mark], models: &[u32]) -> Self {
        let (mut people, mut runs) = (Vec::new(), Vec::new());
        for blanks in blanks.chunk_by(|a, b| a.item == b.item) {
            let item = sheet.item(blanks[0].item);
            let raters = || blanks.chunk_by(|a, b| a.rater == b.rater);
            let has_role =
                |blanks: &[Mark], role| sheet.scheme.roles[blanks[0].rater as usize] == role;
            let absent = raters().filter(|own| {
                has_role(own, RaterRole::Human) && item.of(own[0].rater).next().is_none()
            });
            complete_pair(item.by(RaterRole::Human).count(), absent.map(|own| own[0]), &mut people);
            for own in raters().filter(|own| has_role(own, RaterRole::Model)) {
                let given = item.of(own[0].rater);
                let absent =
                    own.iter().filter(|blank| given.clone().all(|it| it.run() != blank.run));
                complete_pair(given.clone().count(), absent.copied(), &mut runs);
            }
        }
        let (mut labelled, mut keyed_items, mut singles) =
            (vec![0; sheet.scheme.roles.len()], 0, Vec::new());
        for item in sheet.items() {
            let (has_key, mut persons) = (item.has_key(), 0);
            keyed_items += u64::from(has_key);
            for (role, rating) in item.ratings() {
                labelled[rating.rater() as usize] += u64::from(has_key);
                persons += usize::from(role == RaterRole::Human);
            }
            singles.extend((persons == 1).then_some(item));
        }
        let absent = absent_partners(sheet, singles, &people);
        people.extend(&absent);
        people.sort();
        let skipped = models.iter().map(|&model| (model, keyed_items - labelled[model as usize]));
        let of_models = skipped.filter(|model| model.1 > 0).collect();
        Self { people, runs, of_models, keyed_items, has_absent_rows: !absent.is_empty() }
    }

    /// A sentence on the items of the key that the model with this `name` did not label.
    pub(crate) fn describe_skips(&self, name: &str, skipped: u64) -> String {
        let keyed = counted(self.keyed_items, "item", "items");
        format!("{} gave no label to {} of the key's {keyed}.", quoted(name), thousands(skipped))
    }

    pub(crate) fn doubt_on_models(&self, raters: &[String], multi_label: bool) -> Option<Doubt> {
        let worst = self.of_models.iter().max_by_key(|model| model.1);
        let of_key =
            worst.map(|(&model, &count)| self.describe_skips(&raters[model as usize], count));
        let of_runs = self.runs.first().map(|first| {
            let runs = counted(self.runs.len() as u64, "repeated run is", "repeated runs are");
            format!("{runs} blank, the first of them by {}.", quoted(&raters[first.rater as usize]))
        });
        let found = of_key.into_iter().chain(of_runs).reduce(|a, b| format!("{a} {b}"))?;
        let remedy = match multi_label {
            true => "Where a model chose no label, add a row with an empty label.",
            false => "Where a model gave no answer, give that a label of its own.",
        };
        Some(Doubt {
            code: "model_skips",
            term: Term::ModelsAnswered,
            alternative: Alternative::Assume(Assumption::ModelsSkippedTheWorst),
            cause: format!("{found} A model that skips the hard items scores well on the rest."),
            supposing: "the missing labels went the least favourable way".into(),
            next_step: format!(
                "{remedy} If it was never given those items, give --absent-by-design."
            ),
        })
    }

    pub(crate) fn doubt_on_people(&self) -> Option<Doubt> {
        let items = self.people.chunk_by(|a, b| a.item == b.item).count() as u64;
        let found = counted(items, "item", "items");
        let found = match self.has_absent_rows {
            true => format!(
                "Fewer than two people rated {found}, which differ from the rest beyond chance."
            ),
            false => format!("Blank cells leave {found} with fewer than two people."),
        };
        (items > 0).then(|| Doubt {
            code: "rater_skips",
            term: Term::PeopleAnswered,
            alternative: Alternative::Assume(Assumption::PeopleSkippedTheWorst),
            cause: format!("{found} People who skip the hard items agree well on the rest."),
            supposing: "the missing ratings went the least favourable way".into(),
            next_step: "Where somebody could not decide, give that a label of its own. If those \
                        ratings were never asked for, give --absent-by-design."
                .into(),
        })
    }
}

/// Adds as many of `absent` to `gaps` as make two ratings with the `given` ones, if there are enough.
fn complete_pair(given: usize, absent: impl Iterator<Item = Mark>, gaps: &mut Vec<Mark>) {
    let before = gaps.len();
    gaps.extend(absent.take(2usize.saturating_sub(given)));
    if given + gaps.len() - before < 2 {
        gaps.truncate(before);
    }
}

/// A second person for each of the `singles`, which one person rated, if they differ beyond chance
/// from the items that two people rated. A subset that was drawn at random does not. Items that
/// already have a `known` gap are left out.
fn absent_partners(
    sheet: SortedMarks<'_>,
    mut singles: Vec<Item<'_>>,
    known: &[Mark],
) -> Vec<Mark> {
    let is_unexplained =
        |item: &Item<'_>| known.binary_search_by_key(&item.first().item, |gap| gap.item).is_err();
    singles.retain(is_unexplained);
    if singles.is_empty() {
        return Vec::new();
    }
    let (mut by_label, mut by_match) = (BTreeMap::<_, [usize; 2]>::new(), [[0; 2]; 2]);
    let mut partners = None;
    for (place, item) in sheet.items().enumerate() {
        let mut people = item.by(RaterRole::Human);
        let count = people.clone().count();
        if count == 0 || count == 1 && !is_unexplained(&item) {
            continue;
        }
        let mut raters = people.clone().map(|rating| rating.rater());
        partners = partners.or(raters.next().zip(raters.next()));
        // People take turns to speak for an item, so that nobody's habits decide the test.
        let Some(person) = people.nth(place % count) else { continue };
        by_label.entry(person.labels().next()).or_default()[usize::from(count == 1)] += 1;
        if let Some(other) = item.key().or_else(|| item.by(RaterRole::Model).next()) {
            by_match[usize::from(person.is_like(other))][usize::from(count == 1)] += 1;
        }
    }
    let differs = is_uneven(by_label.into_values(), 2) || is_uneven(by_match, 2);
    let Some((first, second)) = partners.filter(|_| differs) else { return Vec::new() };
    let gap = |item: Item<'_>| {
        let rater = if item.of(first).next().is_none() { first } else { second };
        Mark { rater, label: NO_LABEL, ..*item.first() }
    };
    singles.into_iter().map(gap).collect()
}
