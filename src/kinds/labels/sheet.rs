//! Marks in order, as files and simulated sheets both give them, and the ways to walk them.

use std::num::NonZeroU32;

use super::coefficients::Distance;

/// One label given to one item. A sheet holds them in this type's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mark {
    pub item: u32,
    pub rater: u32,
    pub run: u32,
    /// [`NO_LABEL`] alone stands for the empty set.
    pub label: u32,
    pub row: u32,
    /// The independent unit: the item's group, or else the item.
    pub unit: u32,
}

pub(super) const NO_LABEL: u32 = u32::MAX;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    Human,
    Model,
    Key,
}

/// What all the sheets of one file share.
pub(super) struct Scheme {
    /// By rater.
    pub roles: Vec<Role>,
    pub multi_label: bool,
    pub has_groups: bool,
    pub distance: Distance,
    /// The number of labels on a declared scale.
    pub scale_size: Option<usize>,
    pub gates: Vec<u32>,
    pub max_labels: Option<NonZeroU32>,
    pub max_raters: Option<NonZeroU32>,
    pub max_group_size: Option<NonZeroU32>,
}

#[derive(Clone, Copy)]
pub(super) struct Sheet<'a> {
    pub marks: &'a [Mark],
    pub scheme: &'a Scheme,
}

/// The marks of one item.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    marks: &'a [Mark],
    roles: &'a [Role],
}

/// The marks of one rater on one item in one run.
#[derive(Clone, Copy)]
pub(super) struct Rating<'a>(&'a [Mark]);

impl<'a> Sheet<'a> {
    pub(super) fn items(self) -> impl Iterator<Item = Item<'a>> {
        self.marks
            .chunk_by(|a, b| a.item == b.item)
            .map(move |marks| Item { marks, roles: &self.scheme.roles })
    }
}

impl<'a> Item<'a> {
    pub(super) fn first(self) -> &'a Mark {
        &self.marks[0]
    }

    /// For each rater, their ratings in order of run.
    pub(super) fn runs(
        self,
    ) -> impl Iterator<Item = (Role, impl Iterator<Item = Rating<'a>> + Clone)> + Clone {
        let raters = self.marks.chunk_by(|a, b| a.rater == b.rater);
        raters.map(move |marks| {
            (self.roles[marks[0].rater as usize], marks.chunk_by(|a, b| a.run == b.run).map(Rating))
        })
    }

    /// Each rater's first run, which is the one that every measure but stability uses.
    pub(super) fn ratings(self) -> impl Iterator<Item = (Role, Rating<'a>)> + Clone {
        self.runs().filter_map(|(role, mut runs)| Some((role, runs.next()?)))
    }

    pub(super) fn by(self, wanted: Role) -> impl Iterator<Item = Rating<'a>> + Clone {
        self.ratings().filter(move |(role, _)| *role == wanted).map(|(_, rating)| rating)
    }

    pub(super) fn key(self) -> Option<Rating<'a>> {
        self.by(Role::Key).next()
    }

    /// Each model that was run more than once, with its runs.
    pub(super) fn repeated_runs(
        self,
    ) -> impl Iterator<Item = (u32, impl Iterator<Item = Rating<'a>> + Clone)> {
        let models = self.runs().filter(|(role, _)| *role == Role::Model);
        models.filter_map(|(_, runs)| Some((runs.clone().nth(1)?.rater(), runs)))
    }

    /// With a key and two other sources or more: what the others say, if all say it against the key.
    pub(super) fn dispute(self) -> Option<Option<Rating<'a>>> {
        let mut others =
            self.ratings().filter(|(role, _)| *role != Role::Key).map(|(_, rating)| rating);
        let (key, first) = (self.key()?, others.next()?);
        others.clone().next()?;
        Some((!first.is_like(key) && others.all(|other| other.is_like(first))).then_some(first))
    }
}

impl<'a> Rating<'a> {
    pub(super) fn rater(self) -> u32 {
        self.0[0].rater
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
