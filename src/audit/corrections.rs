//! Methods that were corrected after a release, so that what it stored no longer comes out the same.

use serde::{Deserialize, Serialize};

use super::{Grid, GridBlock, Schedule};

pub(super) struct Correction {
    name: &'static str,
    /// Whether it can move the rows of this metric and method.
    moves: fn(&str, &str) -> bool,
    /// What was changed, as part of a sentence.
    pub change: &'static str,
}

const SINGLE_RATINGS: &str = "single_ratings_in_margins";

const ALL: [Correction; 2] = [
    Correction {
        name: SINGLE_RATINGS,
        moves: |metric, _| ["fleiss_kappa", "gwet_ac1"].contains(&metric),
        change: "items with one rating now count towards chance agreement",
    },
    Correction {
        name: "single_cases_in_obuchowski_rockette",
        moves: |_, method| method == "obuchowski_rockette",
        change: "a person with one case in a condition is no longer left out",
    },
];

impl Correction {
    fn moves_entry(&self, block: &GridBlock, entry: usize) -> bool {
        let check = &block.intervals[entry];
        let mut methods = std::iter::once(&check.method).chain(&block.baseline);
        methods.any(|method| (self.moves)(&check.metric, method))
    }
}

/// The names of the corrections that some work was drawn with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Corrections(Vec<String>);

impl Corrections {
    /// Those that work which is drawn now has, as far as they bear on `schedule`.
    pub(super) fn current(schedule: &Schedule) -> Self {
        Self(ALL.iter().map(|it| it.name.into()).collect()).of(schedule)
    }

    /// Stored work may be older than the list. The first correction came before the standard
    /// measures, so work with those has it.
    pub(super) fn migrated(self, grid: &Grid) -> Self {
        if self.is_empty() && !grid.measures.is_basic() {
            Self(vec![SINGLE_RATINGS.into()])
        } else {
            self
        }
    }

    /// Those of them that bear on `schedule`.
    pub(super) fn of(&self, schedule: &Schedule) -> Self {
        let bears = |it: &&Correction| {
            let mut blocks = schedule.grid.blocks.iter();
            blocks.any(|block| (0..block.intervals.len()).any(|entry| it.moves_entry(block, entry)))
        };
        Self(ALL.iter().filter(|it| self.has(it)).filter(bears).map(|it| it.name.into()).collect())
    }

    pub(super) fn keep_shared_with(&mut self, other: &Self) {
        self.0.retain(|name| other.0.contains(name));
    }

    /// A correction that the work may lack, and that can move the rows of this entry of `intervals`.
    pub(super) fn lacked_by(&self, block: &GridBlock, entry: usize) -> Option<&'static Correction> {
        ALL.iter().find(|it| !self.has(it) && it.moves_entry(block, entry))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn has(&self, correction: &Correction) -> bool {
        self.0.iter().any(|name| name == correction.name)
    }
}
