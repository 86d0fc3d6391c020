//! What an interval takes for granted.

/// Something that must be true of a file if an interval is to mean what it says.
///
/// Each metric lists its terms. Each guard and each doubt names the term that it questions, and so
/// applies to every metric that rests on that term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    /// Rows were kept without regard to how they turned out.
    FairSelection,
    /// Different ids stand for different people, cases and items.
    DistinctIds,
    /// Labels are equal exactly when they mean the same answer.
    ComparableLabels,
    /// Whatever was asked and not answered still has a row.
    NothingAbsent,
    /// No column that bears on the interval was left unread.
    NothingUnread,
    /// The units of the claim did not come in groups of alike ones.
    NoAlikeGroups,

    /// A study has decisions with the output and without it.
    BothConditions,
    /// The same people worked in both conditions.
    WithinPeople,
    /// More than one person did.
    SeveralPeople,
    /// Every person did.
    EverybodyInBoth,
    /// The study keeps to one design, and no unaided decision followed a sight of the output.
    OneDesign,
    /// Nobody worked in both conditions.
    SeparateGroups,
    /// If the groups are separate, they are alike in their cases and their times.
    AlikeGroups,
    /// No decision depends on how early or late it came.
    NoPeriodEffect,
    /// Deciding a case again changes nothing by itself.
    NoSecondLook,
    /// The claim takes each case as a draw of its own, so one split can serve for everybody.
    CasesAsUnits,
    /// If it was declared that people could only keep their answer or adopt the output, that is so.
    KeptOrAdopted,
    /// Cases were decided first without the output and then with it.
    Pairs,
    /// The cases that showed the output are like those that did not.
    FairSplit,
    /// Decisions with the output came neither earlier nor later than the others.
    FairOrder,
    /// Chance chose the split and the order afresh for each person and case.
    IndependentDecisions,
    /// The output is known for the decisions that were made with it.
    ShownOutputs,
    /// The output is known for the decisions that were made without it.
    HiddenOutputs,
    /// A decision that differs from the output is an answer, and not a way to give none.
    RealAnswers,

    /// The log shows in which order the reviews of each item came.
    KnownSequence,
    /// An approval lets the proposal through as it was made, even after somebody edited it.
    ApprovalsOfTheOriginal,
    /// Planted errors met the same reviewers at the same times as real proposals did.
    PlantedLikeReal,
    /// The random sample was drawn from all proposals, before any were set aside.
    SampleOfAll,
    /// An approved proposal is marked as right only if somebody found it to be.
    ErrorsChecked,

    /// Each model labelled every item that it was given.
    ModelsAnswered,
    /// Each person labelled every item that they were given.
    PeopleAnswered,
    /// Each item that was given to people and to a model has a label from both.
    ModelsBesidePeople,
    /// The key has a label for every item that a model labelled.
    KeyAnswered,
    /// How many people rated an item does not depend on what they said.
    UsualPanel,
    /// A model agrees better with an item's own people than with those of another.
    JudgeReadsItems,
}

impl Term {
    /// Whether a breach of it can hide the signs that rows were picked by their results.
    pub(super) fn can_hide_selection(self) -> bool {
        matches!(self, Self::ModelsAnswered | Self::PeopleAnswered | Self::KeyAnswered)
    }

    /// The terms of every metric, which no catalogue needs to list.
    pub(super) const OF_ALL: [Self; 6] = [
        Self::FairSelection,
        Self::DistinctIds,
        Self::ComparableLabels,
        Self::NothingAbsent,
        Self::NothingUnread,
        Self::NoAlikeGroups,
    ];
}
