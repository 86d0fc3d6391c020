//! Methods that were corrected after a release, so that what it stored no longer comes out the same.

use serde::{Deserialize, Serialize};

use crate::audit::{Grid, GridBlock, IntervalCheck, Schedule};

pub(in crate::audit) struct Correction {
    name: &'static str,
    /// Whether it can move the rows of this entry by this method, in this block.
    moves: fn(&GridBlock, &IntervalCheck, &str) -> bool,
    /// Whether what was drawn before it is as right as what is drawn now, and only differs by chance.
    is_other_draw: bool,
    /// What was changed, as part of a sentence.
    pub change: &'static str,
}

const SINGLE_RATINGS: &str = "single_ratings_in_margins";

const EVERY_METHOD: &str = "every_method_in_the_study_world";

const ALL: [Correction; 9] = [
    Correction {
        name: SINGLE_RATINGS,
        moves: |_, check, _| ["fleiss_kappa", "gwet_ac1"].contains(&&*check.metric),
        is_other_draw: false,
        change: "items with one rating now count towards chance agreement",
    },
    Correction {
        name: "single_cases_in_obuchowski_rockette",
        moves: |_, _, method| method == "obuchowski_rockette",
        is_other_draw: false,
        change: "a person with one case in a condition is no longer left out",
    },
    Correction {
        name: "t_as_in_the_gate",
        moves: |block, check, method| block.world == "study" && method == "t" && !check.is_gated(),
        is_other_draw: false,
        change: "`t` gives no interval when all gains are alike, and none beyond the range of a gain",
    },
    Correction {
        name: EVERY_METHOD,
        moves: |block, check, method| {
            let is_of_levels =
                check.metric.ends_with("_per_person") || check.metric.ends_with("_between");
            block.world == "study"
                && ["t", "joint"].contains(&method)
                && is_of_levels
                && !check.is_gated()
        },
        is_other_draw: false,
        change: "the world `study` runs every method of a metric",
    },
    Correction {
        name: "terms_of_a_pass",
        moves: |_, check, _| check.is_gated(),
        is_other_draw: false,
        change: "the gate takes a second reading for each term that is not shown or declared",
    },
    Correction {
        name: "own_shares_in_two_way",
        moves: |_, _, method| method == "two_way",
        is_other_draw: false,
        change: "`two_way` takes each person's aided share among the cases that the metric counts",
    },
    Correction {
        name: "account_in_tracking_se",
        moves: |_, _, method| method == "tracking_se",
        is_other_draw: false,
        change: "`tracking_se` keeps an account that holds its risk to the tolerance",
    },
    Correction {
        name: "one_study_world",
        moves: |block, _, _| block.world == "team",
        is_other_draw: true,
        change: "the world `team` draws other studies from the same seed",
    },
    Correction {
        name: "mistakes_as_operators",
        moves: |block, _, _| {
            let garbling =
                ["y_and_yes", "timeout_word", "ratings", "estimates", "two_ids", "no_role"];
            let swept = block.sweep.get("mistake").into_iter().flatten();
            swept.chain(block.base.get("mistake")).any(|it| garbling.iter().any(|name| it == name))
        },
        is_other_draw: true,
        change: "a mistake that garbles a column strikes other rows from the same seed",
    },
];

impl Correction {
    fn moves_entry(&self, block: &GridBlock, entry: usize) -> bool {
        let check = &block.intervals[entry];
        let mut methods = std::iter::once(&check.method).chain(&block.baseline);
        methods.any(|method| (self.moves)(block, check, method))
    }
}

/// The names of the corrections that some work was drawn with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Corrections(Vec<String>);

impl Corrections {
    /// Those that work which is drawn now has, as far as they bear on `schedule`.
    pub(in crate::audit) fn current(schedule: &Schedule) -> Self {
        Self(ALL.iter().map(|it| it.name.into()).collect()).of(schedule)
    }

    /// Brings stored work up to date, as it is loaded, and returns the corrections that it has.
    pub(in crate::audit) fn migrate(&self, grid: &mut Grid) -> Self {
        // Work may be older than the list. The first correction came before the standard measures.
        let has_first = self.is_empty() && !grid.measures.is_basic();
        let had = if has_first { Self(vec![SINGLE_RATINGS.into()]) } else { self.clone() };
        // Such work has no rows for the methods that its world passed over.
        for correction in ALL.iter().filter(|it| it.name == EVERY_METHOD && !had.has(it)) {
            for block in &mut grid.blocks {
                for entry in 0..block.intervals.len() {
                    let check = &block.intervals[entry];
                    block.intervals[entry].has_no_rows =
                        (correction.moves)(block, check, &check.method);
                }
            }
        }
        had
    }

    /// Whether the work may lack a correction that makes what it has of this entry wrong.
    pub(in crate::audit) fn is_outdated(&self, block: &GridBlock, entry: usize) -> bool {
        ALL.iter().any(|it| !it.is_other_draw && !self.has(it) && it.moves_entry(block, entry))
    }

    /// Those that the work has once its outdated cells are drawn again.
    pub(in crate::audit) fn renewed(&self, schedule: &Schedule) -> Self {
        let has = ALL.iter().filter(|it| !it.is_other_draw || self.has(it));
        Self(has.map(|it| it.name.into()).collect()).of(schedule)
    }

    /// Those of them that bear on `schedule`.
    pub(in crate::audit) fn of(&self, schedule: &Schedule) -> Self {
        let bears = |it: &&Correction| {
            let mut blocks = schedule.grid.blocks.iter();
            blocks.any(|block| (0..block.intervals.len()).any(|entry| it.moves_entry(block, entry)))
        };
        Self(ALL.iter().filter(|it| self.has(it)).filter(bears).map(|it| it.name.into()).collect())
    }

    pub(in crate::audit) fn keep_shared_with(&mut self, other: &Self) {
        self.0.retain(|name| other.0.contains(name));
    }

    /// A correction that the work may lack, and that can move the rows of this entry of `intervals`.
    pub(in crate::audit) fn lacked_by(
        &self,
        block: &GridBlock,
        entry: usize,
    ) -> Option<&'static Correction> {
        ALL.iter().find(|it| !self.has(it) && it.moves_entry(block, entry))
    }

    pub(in crate::audit) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn has(&self, correction: &Correction) -> bool {
        self.0.iter().any(|name| name == correction.name)
    }
}
