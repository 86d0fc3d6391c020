//! The designs that a study can have.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::measure::{Metric, Term};

/// How people, cases and conditions were put together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Design {
    BetweenPeople,
    Sparse,
    BeforeAfter,
    Crossover,
    Crossed,
    Mixed,
}

/// A design that no file can show, so that `--design` must declare it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum DeclaredDesign {
    /// Each person met each case in both conditions, with a washout between.
    Crossover,
}

/// The design of a study that is yet to be run.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum StudyDesign {
    /// Each person decides each case once, and chance chooses which half shows the output.
    #[default]
    Crossed,
    /// Each person decides each case alone, and then again with the output.
    BeforeAfter,
    /// Chance puts each person in one condition, in which they decide every case.
    BetweenPeople,
    /// Each person decides each case in both conditions, with a washout between the two.
    Crossover,
}

impl StudyDesign {
    /// Whether people decide each case in every condition.
    pub(crate) fn repeats_cases(self) -> bool {
        matches!(self, Self::BeforeAfter | Self::Crossover)
    }

    /// A study of this design, as a sentence names it.
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::Crossed => "a crossed study",
            Self::BeforeAfter => "a before-and-after study",
            Self::BetweenPeople => "a study of two separate groups",
            Self::Crossover => "a crossover study",
        }
    }
}

impl Design {
    /// Why this design cannot measure `metric`, if it cannot. It follows from the metric's terms.
    pub(crate) fn misfit(self, metric: &Metric) -> Option<Misfit> {
        let needs = [
            (Term::SeparateGroups, self == Self::BetweenPeople, Misfit::SeparateGroups),
            (Term::IndependentDecisions, self == Self::Crossed, Misfit::Crossing),
            (Term::Pairs, matches!(self, Self::BeforeAfter | Self::Mixed), Misfit::Pairs),
            (Term::WithinPeople, self != Self::BetweenPeople, Misfit::BothConditions),
        ];
        needs.into_iter().find(|&(term, is_met, _)| metric.rests_on(term) && !is_met).map(|it| it.2)
    }

    /// Whether people decide each case in both conditions.
    pub(super) fn has_pairs(self) -> bool {
        matches!(self, Self::BeforeAfter | Self::Crossover)
    }
}

/// What a metric needs of a design that does not have it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Misfit {
    BothConditions,
    SeparateGroups,
    Crossing,
    Pairs,
}

impl Misfit {
    pub(super) fn reason(self) -> &'static str {
        match self {
            Self::BothConditions => "Nobody has both conditions.",
            Self::SeparateGroups => {
                "This metric is for separate groups, and here some people have both conditions."
            }
            Self::Crossing => "This metric needs a crossed design.",
            Self::Pairs => {
                "This metric needs cases that were decided both before and after the output was seen."
            }
        }
    }
}

impl From<StudyDesign> for Design {
    fn from(planned: StudyDesign) -> Self {
        match planned {
            StudyDesign::Crossed => Self::Crossed,
            StudyDesign::BeforeAfter => Self::BeforeAfter,
            StudyDesign::BetweenPeople => Self::BetweenPeople,
            StudyDesign::Crossover => Self::Crossover,
        }
    }
}
