//! Marks in order, as files and simulated sheets both give them, and the ways to walk them.

use std::num::NonZeroU32;

use super::coefficients::Distance;
use super::panel::Leeway;

/// One label given to one item. A sheet holds them in this type's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mark {
    pub item: u32,
    pub rater: u32,
    pub run: u32,
    /// [`NO_LABEL`] alone stands for the empty set.
    pub label: u32,
    pub row: u32,
    /// The independent unit: the item's group, or else the item.
    pub unit: u32,
}

pub(crate) const NO_LABEL: u32 = u32::MAX;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RaterRole {
    Human,
    Model,
    Key,
}

/// How the marks of one file are to be understood, whichever of them are selected.
#[derive(Clone)]
pub(crate) struct Scheme {
    /// By rater.
    pub roles: Vec<RaterRole>,
    pub multi_label: bool,
    pub has_groups: bool,
    pub distance: Distance,
    /// Set when labels that lie near each other count as agreeing.
    pub leeway: Option<Leeway>,
    /// The number of labels on a declared scale.
    pub scale_size: Option<usize>,
    pub gates: Vec<u32>,
    pub max_labels: Option<NonZeroU32>,
    pub max_raters: Option<NonZeroU32>,
    pub max_group_size: Option<NonZeroU32>,
}

/// Some marks in their order, with the scheme that gives them meaning.
#[derive(Clone, Copy)]
pub(crate) struct SortedMarks<'a> {
    pub marks: &'a [Mark],
    pub scheme: &'a Scheme,
}

/// The marks of one item.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    marks: &'a [Mark],
    roles: &'a [RaterRole],
}

/// The marks of one rater on one item in one run.
#[derive(Clone, Copy)]
pub(super) struct Rating<'a>(&'a [Mark]);

/// The items of sorted `marks`. `roles` has the role of each rater.
pub(super) fn items<'a>(
    marks: &'a [Mark],
    roles: &'a [RaterRole],
) -> impl Iterator<Item = Item<'a>> + Clone {
    marks.chunk_by(|a, b| a.item == b.item).map(move |marks| Item { marks, roles })
}

/// The part of `marks`, which are sorted by `key`, that has the `wanted` one.
fn with_key(marks: &[Mark], wanted: u32, key: impl Fn(&Mark) -> u32) -> &[Mark] {
    let rest = &marks[marks.partition_point(|mark| key(mark) < wanted)..];
    &rest[..rest.iter().take_while(|mark| key(mark) == wanted).count()]
}

impl<'a> SortedMarks<'a> {
    pub(super) fn items(self) -> impl Iterator<Item = Item<'a>> + Clone {
        items(self.marks, &self.scheme.roles)
    }

    /// The item with this number, which may have no marks.
    pub(super) fn item(self, item: u32) -> Item<'a> {
        Item { marks: with_key(self.marks, item, |mark| mark.item), roles: &self.scheme.roles }
    }
}

impl<'a> Item<'a> {
    pub(super) fn first(self) -> &'a Mark {
        &self.marks[0]
    }

    /// For each rater, their ratings in order of run.
    pub(super) fn runs(
        self,
    ) -> impl Iterator<Item = (RaterRole, impl Iterator<Item = Rating<'a>> + Clone)> + Clone {
        let raters = self.marks.chunk_by(|a, b| a.rater == b.rater);
        raters.map(move |marks| {
            (self.roles[marks[0].rater as usize], marks.chunk_by(|a, b| a.run == b.run).map(Rating))
        })
    }

    /// Each rater's first run, which is the one that every measure but stability uses.
    pub(super) fn ratings(self) -> impl Iterator<Item = (RaterRole, Rating<'a>)> + Clone {
        self.runs().filter_map(|(role, mut runs)| Some((role, runs.next()?)))
    }

    pub(super) fn by(self, wanted: RaterRole) -> impl Iterator<Item = Rating<'a>> + Clone {
        self.ratings().filter(move |(role, _)| *role == wanted).map(|(_, rating)| rating)
    }

    /// The ratings of one rater, in order of run.
    pub(super) fn of(self, rater: u32) -> impl Iterator<Item = Rating<'a>> + Clone {
        with_key(self.marks, rater, |mark| mark.rater).chunk_by(|a, b| a.run == b.run).map(Rating)
    }

    pub(super) fn has_key(self) -> bool {
        self.marks.iter().any(|mark| self.roles[mark.rater as usize] == RaterRole::Key)
    }

    pub(super) fn key(self) -> Option<Rating<'a>> {
        self.by(RaterRole::Key).next()
    }

    /// Each model that was run more than once, with its runs.
    pub(super) fn repeated_runs(
        self,
    ) -> impl Iterator<Item = (u32, impl Iterator<Item = Rating<'a>> + Clone)> {
        let models = self.runs().filter(|(role, _)| *role == RaterRole::Model);
        models.filter_map(|(_, runs)| Some((runs.clone().nth(1)?.rater(), runs)))
    }

    /// None unless the item has a key and two other sources. Then it holds the rating that all the
    /// others gave, if they agree with each other and not with the key.
    pub(super) fn dispute(self) -> Option<Option<Rating<'a>>> {
        let mut others =
            self.ratings().filter(|(role, _)| *role != RaterRole::Key).map(|(_, rating)| rating);
        let (key, first) = (self.key()?, others.next()?);
        others.clone().next()?;
        Some((!first.is_like(key) && others.all(|other| other.is_like(first))).then_some(first))
    }
}

impl<'a> Rating<'a> {
    pub(super) fn rater(self) -> u32 {
        self.0[0].rater
    }

    pub(super) fn run(self) -> u32 {
        self.0[0].run
    }

    pub(super) fn row(self) -> usize {
        self.0[0].row as usize
    }

    /// Rising, each once.
    pub(super) fn labels(self) -> impl Iterator<Item = u32> + Clone + use<'a> {
        self.0.iter().map(|mark| mark.label).filter(|&label| label != NO_LABEL)
    }

    pub(super) fn has(self, label: u32) -> bool {
        self.0.binary_search_by_key(&label, |mark| mark.label).is_ok()
    }

    pub(super) fn is_like(self, other: Self) -> bool {
        self.labels().eq(other.labels())
    }

    pub(super) fn are_alike(mut ratings: impl Iterator<Item = Self>) -> bool {
        ratings.next().is_none_or(|first| ratings.all(|rating| rating.is_like(first)))
    }

    /// The numerator and denominator of F1: twice the shared marks, and all marks.
    pub(super) fn overlap(self, other: Self) -> [f64; 2] {
        let shared = self.labels().filter(|&label| other.has(label)).count();
        [2 * shared, self.labels().count() + other.labels().count()].map(|count| count as f64)
    }
}
