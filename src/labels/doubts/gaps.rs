//! Labels that were asked for and not given. Raters who skip the hard items agree well on the rest.

use std::collections::BTreeMap;

use crate::base::wording::{counted, thousands};
use crate::labels::catalogue::Quantity;
use crate::labels::marks::{Item, Mark, NO_LABEL, RaterRole, SortedMarks};
use crate::measure::{Alternative, Assumption, Doubt, Term};
use crate::table::{Flag, quoted};

/// Past this many gaps, and several for each mark, more of them change nothing.
pub(crate) const MOST_GAPS: usize = 1_000_000;

/// The ratings that a sheet lacks. A mark here has no label, and stands for a whole rating.
pub(crate) struct Gaps {
    /// The commonest number of people on an item. It is at least two if the sheet has two people.
    pub panel: usize,
    /// Those that would give each item that many people, in order of item.
    pub people: Vec<Mark>,
    /// The items that have more people than that.
    larger_panels: u64,
    /// Those that would give an item two runs of a model, in order of item and model.
    pub runs: Vec<Mark>,
    /// One for each item that a model labelled and the key did not.
    pub key: Vec<Mark>,
    pub of_key: Skips,
    pub of_people: Skips,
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
        let roles = &sheet.scheme.roles;
        let mut is_present = vec![false; roles.len()];
        sheet.marks.iter().chain(blanks).for_each(|mark| is_present[mark.rater as usize] = true);
        let present = |role| {
            Vec::from_iter(
                (0..roles.len() as u32)
                    .filter(|&it| is_present[it as usize] && roles[it as usize] == role),
            )
        };
        let (everybody, keys) = (present(RaterRole::Human), present(RaterRole::Key));
        let mut items_by_size = vec![0; everybody.len() + 1];
        sheet.items().for_each(|item| items_by_size[item.by(RaterRole::Human).count()] += 1);
        let commonest = (1..items_by_size.len()).rev().max_by_key(|&size| items_by_size[size]);
        let panel = commonest.unwrap_or(0).max(2).min(everybody.len());
        let only_blank = blanks
            .chunk_by(|a, b| a.item == b.item)
            .map(|it| &it[0])
            .filter(|it| sheet.item(it.item).ratings().next().is_none());
        let items = sheet
            .items()
            .map(|item| (item.first(), item))
            .chain(only_blank.map(|it| (it, sheet.item(it.item))));
        let gaps = items.flat_map(|(first, item)| {
            let absent = everybody.iter().filter(move |&&rater| item.of(rater).next().is_none());
            let gap = |&rater: &u32| Mark { rater, label: NO_LABEL, ..*first };
            absent.take(panel.saturating_sub(item.by(RaterRole::Human).count())).map(gap)
        });
        let mut people = Vec::from_iter(gaps.take(MOST_GAPS.max(4 * sheet.marks.len())));
        people.sort();
        let mut runs = Vec::new();
        for own in blanks
            .chunk_by(|a, b| (a.item, a.rater) == (b.item, b.rater))
            .filter(|it| roles[it[0].rater as usize] == RaterRole::Model)
        {
            let given = sheet.item(own[0].item).of(own[0].rater);
            let absent = own.iter().filter(|blank| given.clone().all(|it| it.run() != blank.run));
            complete_pair(given.clone().count(), absent.copied(), &mut runs);
        }
        let lacks_key =
            |item: &Item<'_>| !item.has_key() && item.by(RaterRole::Model).next().is_some();
        let key = keys.first().into_iter().flat_map(|&rater| {
            sheet.items().filter(lacks_key).map(move |it| Mark {
                rater,
                label: NO_LABEL,
                ..*it.first()
            })
        });
        Self {
            panel,
            larger_panels: items_by_size[panel + 1..].iter().sum(),
            key: key.collect(),
            of_key: Skips::find(sheet, models, RaterRole::Key, &[]),
            of_people: Skips::find(sheet, models, RaterRole::Human, &people),
            people,
            runs,
        }
    }

    pub(crate) fn doubt_on_larger_panels(&self) -> Option<Doubt> {
        (self.larger_panels > 0).then(|| Doubt {
            code: "panel_uneven",
            term: Term::UsualPanel,
            alternative: Alternative::Assume(Assumption::PanelsAreCut),
            cause: format!(
                "{} more than the usual {}. A further rater who sees only disputes makes agreement look better.",
                counted(self.larger_panels, "item has", "items have"),
                counted(self.panel as u64, "person", "people"),
            ),
            supposing: "each such item keeps only its least favourable ratings".into(),
            next_step: Flag::new("planned", "rater").answers("Was it fixed beforehand who would rate each item?"),
            looks_sound: false,
        })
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
        let mut doubts = Vec::new();
        for (term, found) in of_models {
            doubts.extend(found.map(|found| doubt_on_models(term, found, multi_label)));
        }
        let items = |gaps: &[Mark]| {
            counted(gaps.chunk_by(|a, b| a.item == b.item).count() as u64, "item", "items")
        };
        let next_step =
            Flag::switch("absent-by-design").answers("Were those labels never asked for?");
        doubts.extend((!self.people.is_empty()).then(|| Doubt {
            code: "rater_skips",
            term: Term::PeopleAnswered,
            alternative: Alternative::Assume(Assumption::PeopleSkippedTheWorst),
            cause: format!(
                "{} rated {}. People who skip the hard items agree well on the rest.",
                if self.panel > 1 {
                    format!("Fewer than {} people", self.panel)
                } else {
                    "Nobody".into()
                },
                items(&self.people)
            ),
            supposing: "the missing ratings went the least favourable way".into(),
            next_step: format!(
                "{next_step} Where somebody could not decide, give that a label of its own."
            ),
            looks_sound: false,
        }));
        doubts.extend((!self.key.is_empty()).then(|| Doubt {
            code: "key_blank",
            term: Term::KeyAnswered,
            alternative: Alternative::Assume(Assumption::KeySkippedTheWorst),
            cause: format!("The key has no label for {} that a model labelled, and those may be the ones that it gets wrong.", items(&self.key)),
            supposing: "the key's missing labels went the least favourable way".into(),
            next_step,
            looks_sound: false,
        }));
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
        looks_sound: false,
        next_step: format!(
            "{} {remedy}",
            Flag::switch("absent-by-design").answers("Was it never given those items?")
        ),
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
