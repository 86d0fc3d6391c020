//! Labels that were asked for and not given. Raters who skip the hard items agree well on the rest.

use std::collections::BTreeMap;

use crate::base::wording::{counted, thousands};
use crate::labels::catalogue::Quantity;
use crate::labels::marks::{Item, Mark, NO_LABEL, RaterRole, SortedMarks};
use crate::measure::unevenness::is_uneven;
use crate::measure::{Alternative, Assumption, Doubt, Term};
use crate::table::quoted;

/// The ratings that a sheet lacks. A mark here has no label, and stands for a whole rating.
pub(crate) struct Gaps {
    /// Those that would give an item two people, in order of item.
    pub people: Vec<Mark>,
    /// Those that would give an item two runs of a model, in order of item and model.
    pub runs: Vec<Mark>,
    /// One for each item that nobody rated, and that only one person was asked about.
    pub unrated: Vec<Mark>,
    pub of_key: Skips,
    pub of_people: Skips,
    /// Whether some of `people` have no blank cell, and are suspected from the items' labels.
    has_absent_rows: bool,
}

/// Of the items that the key labelled or that people were given, those that models did not.
pub(crate) struct Skips {
    /// Only the models that skipped some.
    pub by_model: BTreeMap<u32, u64>,
    /// Such as "the key's 200 items".
    among: String,
}

impl Skips {
    /// `gaps` add the items that raters of this role were given, and all left blank.
    fn find(sheet: SortedMarks<'_>, models: &[u32], role: RaterRole, gaps: &[Mark]) -> Self {
        let (mut labelled, mut items) = (vec![0; sheet.scheme.roles.len()], 0);
        let has_role = |item: &Item<'_>| item.by(role).next().is_some();
        let with_gaps = gaps.chunk_by(|a, b| a.item == b.item).map(|gaps| sheet.item(gaps[0].item));
        let given = sheet.items().filter(has_role).chain(with_gaps.filter(|item| !has_role(item)));
        for item in given.take_while(|_| !models.is_empty()) {
            items += 1;
            item.by(RaterRole::Model).for_each(|rating| labelled[rating.rater() as usize] += 1);
        }
        let skipped = models.iter().map(|&model| (model, items - labelled[model as usize]));
        let items = counted(items, "item", "items");
        let among = match role {
            RaterRole::Key => format!("the key's {items}"),
            _ => format!("the {items} that people were given"),
        };
        Self { by_model: skipped.filter(|model| model.1 > 0).collect(), among }
    }

    /// A sentence on the items that this model skipped, if there are any.
    pub(crate) fn describe(&self, model: u32, raters: &[String]) -> Option<String> {
        let (name, skipped) = (&raters[model as usize], *self.by_model.get(&model)?);
        Some(format!("{} gave no label to {} of {}.", quoted(name), thousands(skipped), self.among))
    }

    /// The same for the model that skipped the most.
    pub(crate) fn describe_worst(&self, raters: &[String]) -> Option<String> {
        self.describe(*self.by_model.iter().max_by_key(|model| model.1)?.0, raters)
    }
}

impl Gaps {
    /// `blanks` are the sorted ratings whose cells hold no label, and `models` are the raters who
    /// should have labelled every item.
    pub(crate) fn find(sheet: SortedMarks<'_>, blanks: &[Mark], models: &[u32]) -> Self {
        let (mut people, mut runs, mut unrated) = (Vec::new(), Vec::new(), Vec::new());
        for blanks in blanks.chunk_by(|a, b| a.item == b.item) {
            let item = sheet.item(blanks[0].item);
            let raters = || blanks.chunk_by(|a, b| a.rater == b.rater);
            let has_role =
                |blanks: &[Mark], role| sheet.scheme.roles[blanks[0].rater as usize] == role;
            let absent = raters().filter(|own| {
                has_role(own, RaterRole::Human) && item.of(own[0].rater).next().is_none()
            });
            let (absent, given) = (absent.map(|own| own[0]), item.by(RaterRole::Human).count());
            if given == 0 && absent.clone().count() == 1 {
                unrated.extend(absent.clone());
            }
            complete_pair(given, absent, &mut people);
            for own in raters().filter(|own| has_role(own, RaterRole::Model)) {
                let given = item.of(own[0].rater);
                let absent =
                    own.iter().filter(|blank| given.clone().all(|it| it.run() != blank.run));
                complete_pair(given.clone().count(), absent.copied(), &mut runs);
            }
        }
        let singles = sheet.items().filter(|item| item.by(RaterRole::Human).count() == 1);
        let absent = absent_partners(sheet, singles.collect(), &people);
        people.extend(&absent);
        people.sort();
        let of_key = Skips::find(sheet, models, RaterRole::Key, &[]);
        let of_people =
            Skips::find(sheet, models, RaterRole::Human, &[&people[..], &unrated].concat());
        unrated.retain(|_| !models.is_empty());
        Self { people, runs, unrated, of_key, of_people, has_absent_rows: !absent.is_empty() }
    }

    /// The items that a model's `quantity` would count, had the model labelled them.
    pub(crate) fn skips(&self, quantity: Quantity) -> &Skips {
        if quantity.is_of_judge() { &self.of_people } else { &self.of_key }
    }

    pub(crate) fn doubts(&self, raters: &[String], multi_label: bool) -> Vec<Doubt> {
        let of_runs = self.runs.first().map(|first| {
            let runs = counted(self.runs.len() as u64, "repeated run is", "repeated runs are");
            format!("{runs} blank, the first of them by {}.", quoted(&raters[first.rater as usize]))
        });
        let of_key = self.of_key.describe_worst(raters).into_iter().chain(of_runs);
        let of_models = [
            (Term::ModelsAnswered, of_key.reduce(|a, b| format!("{a} {b}"))),
            (Term::ModelsBesidePeople, self.of_people.describe_worst(raters)),
        ];
        let items = |gaps: &[Mark]| {
            let count = gaps.chunk_by(|a, b| a.item == b.item).count() as u64;
            (count > 0).then(|| counted(count, "item", "items"))
        };
        let short = items(&self.people).map(|items| match self.has_absent_rows {
            true => format!(
                "Fewer than two people rated {items}, and those items differ from the rest by more \
                 than chance explains."
            ),
            false => format!("Blank cells leave {items} with fewer than two people."),
        });
        let unrated = items(&self.unrated)
            .map(|items| format!("Blank cells leave {items} with no rating by a person."));
        let of_people = [(Term::PeopleAnswered, short), (Term::ModelsBesidePeople, unrated)];
        let mut doubts = Vec::new();
        for (term, found) in of_models {
            doubts.extend(found.map(|found| doubt_on_models(term, found, multi_label)));
        }
        for (term, found) in of_people {
            doubts.extend(found.map(|found| doubt_on_people(term, found)));
        }
        doubts
    }
}

fn doubt_on_models(term: Term, found: String, multi_label: bool) -> Doubt {
    let remedy = match multi_label {
        true => "Where a model chose no label, add a row with an empty label.",
        false => "Where a model gave no answer, give that a label of its own.",
    };
    Doubt {
        code: "model_skips",
        term,
        alternative: Alternative::Assume(Assumption::ModelsSkippedTheWorst),
        cause: format!("{found} A model that skips the hard items scores well on the rest."),
        supposing: "the missing labels went the least favourable way".into(),
        next_step: format!("{remedy} If it was never given those items, give --absent-by-design."),
    }
}

fn doubt_on_people(term: Term, found: String) -> Doubt {
    Doubt {
        code: "rater_skips",
        term,
        alternative: Alternative::Assume(Assumption::PeopleSkippedTheWorst),
        cause: format!("{found} People who skip the hard items agree well on the rest."),
        supposing: "the missing ratings went the least favourable way".into(),
        next_step: "Where somebody could not decide, give that a label of its own. If those \
                    ratings were never asked for, give --absent-by-design."
            .into(),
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
