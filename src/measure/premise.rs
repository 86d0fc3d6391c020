//! The terms of a verdict as a user meets them, and how each of them stands.

use serde::{Deserialize, Serialize};
use strum::{EnumString, IntoStaticStr};

use super::Term;
use crate::table::ReadOptions;

/// One term of a rule's claim, and why the verdict may rest on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StatedTerm {
    /// Its name, such as `random_order`.
    pub term: String,
    /// How it stands.
    pub state: TermState,
}

/// How a term stands. A rule gets PASS or FAIL only if none of its terms is open.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum TermState {
    /// Nothing settles it.
    Open,
    /// The user vouched for it by name.
    Declared,
    /// A record shows it, such as the organiser's sheet.
    Shown,
    /// The verdict is the same under every other reading that the file allows.
    Harmless,
    /// No export could show it.
    Trusted,
}

/// What several [`Term`]s come to for a user. They are listed in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Premise {
    PolicyCameFirst,
    FittingDesign,
    RandomOrder,
    RandomSplit,
    NotASecondLook,
    KnownSequence,
    FairPlanting,
    RandomSample,
    CheckedErrors,
    UsualPanel,
    JudgeReadsItems,
    NoRowLost,
    IndependentUnits,
    RowsNotPicked,
    ColumnsAsNamed,
    NobodyRemoved,
    NobodyConferred,
    KeyNotCopied,
}

impl Premise {
    pub(super) const TRUSTED: [Self; 3] =
        [Self::NobodyRemoved, Self::NobodyConferred, Self::KeyNotCopied];

    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::PolicyCameFirst => "The policy was fixed before any decision was made.",
            Self::FittingDesign => "The design of the study fits the claim.",
            Self::RandomOrder => "Chance chose the order in which people met the conditions.",
            Self::RandomSplit => "Chance chose which decisions had the output.",
            Self::NotASecondLook => {
                "The output made the change, and not a second look at the case."
            }
            Self::KnownSequence => "The log shows which review came first, and what was approved.",
            Self::FairPlanting => {
                "Planted errors met the same reviewers and hours as real proposals."
            }
            Self::RandomSample => "The random sample was drawn from all proposals.",
            Self::CheckedErrors => "Somebody checked whether approved proposals were wrong.",
            Self::UsualPanel => "No item got further raters because of how it was rated.",
            Self::JudgeReadsItems => "The model's label depends on the item.",
            Self::NoRowLost => "Whatever was asked for is in the file.",
            Self::IndependentUnits => {
                "People, cases or items were drawn one by one, and not in alike groups."
            }
            Self::RowsNotPicked => "No filter was chosen after the results were seen.",
            Self::ColumnsAsNamed => "Each column means what it seems to.",
            Self::NobodyRemoved => "Nobody and nothing was removed without a trace.",
            Self::NobodyConferred => "People worked on their own.",
            Self::KeyNotCopied => "The right answers were not copied from the system.",
        }
    }

    /// Whether a setting that every kind of file has vouches for it.
    pub(super) fn is_declared_by(self, read: &ReadOptions) -> bool {
        let has = |name: &str| read.flags.iter().any(|flag| flag.name == name);
        match self {
            Self::NoRowLost => read.absent_by_design,
            Self::IndependentUnits => read.maps("group") || read.distinct_ids,
            Self::ColumnsAsNamed => read.columns_checked || has("wrong"),
            Self::CheckedErrors => read.columns_checked,
            Self::KnownSequence => has("rows-in-order") || has("edits-stand"),
            Self::RowsNotPicked => read.sql.is_some() && read.is_planned("sql"),
            Self::FairPlanting => read.is_planned("planted"),
            Self::UsualPanel => read.is_planned("rater"),
            _ => false,
        }
    }
}

impl Term {
    pub(super) fn premise(self) -> Premise {
        use Term::*;
        match self {
            FairSelection => Premise::RowsNotPicked,
            DistinctIds | NoAlikeGroups => Premise::IndependentUnits,
            ComparableLabels | NothingUnread | ShownOutputs | HiddenOutputs | RealAnswers => {
                Premise::ColumnsAsNamed
            }
            NothingAbsent | EverybodyInBoth | ModelsAnswered | PeopleAnswered | KeyAnswered
            | ModelsBesidePeople => Premise::NoRowLost,
            BothConditions | WithinPeople | SeveralPeople | OneDesign | SeparateGroups
            | KeptOrAdopted | Pairs => Premise::FittingDesign,
            FairSplit | AlikeGroups | CasesAsUnits | IndependentDecisions => Premise::RandomSplit,
            FairOrder | NoPeriodEffect => Premise::RandomOrder,
            NoSecondLook => Premise::NotASecondLook,
            KnownSequence | ApprovalsOfTheOriginal => Premise::KnownSequence,
            PlantedLikeReal => Premise::FairPlanting,
            SampleOfAll => Premise::RandomSample,
            ErrorsChecked => Premise::CheckedErrors,
            UsualPanel => Premise::UsualPanel,
            JudgeReadsItems => Premise::JudgeReadsItems,
        }
    }
}

/// The state of each premise of one rule.
pub(crate) type Premises = std::collections::BTreeMap<Premise, TermState>;
