//! What a study can set out to learn.

use crate::{Condition, Outcome, Output};

/// A share of some set of decisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rate {
    AccuracyWith,
    AccuracyWithout,
    SystemAccuracy,
    Agreement,
    OverReliance,
    UnderReliance,
    SwitchToRight,
    SwitchToWrong,
}

impl Rate {
    pub fn is_switch(self) -> bool {
        matches!(self, Self::SwitchToRight | Self::SwitchToWrong)
    }
}

/// Something that a study sets out to learn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Gain,
    GainWhen(Output),
    GainInStudy,
    GainBetween,
    OverSystem,
    ExcessOverReliance,
    Pooled(Rate),
    PerPerson(Rate),
    Seconds(Condition),
    /// The pairs of an outcome and a claim that have no variant above.
    Of(Outcome, StudyClaim),
}

/// Whom and what a metric speaks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StudyClaim {
    /// The gain of new people like these, on these cases.
    OverPeople,
    /// The same, from separate groups.
    Between,
    /// The gain of these people on these cases.
    InStudy,
    /// The gain of these people on new cases like these.
    ForTeam,
    /// The gain of new people on new cases.
    InGeneral,
    /// One condition alone, for new people on these cases.
    Alone(Condition),
}

impl Quantity {
    /// Its outcome and claim, if it is a plain comparison or a plain level of an outcome.
    pub const fn outcome_and_claim(self) -> Option<(Outcome, StudyClaim)> {
        let claim = match self {
            Self::Of(outcome, claim) => return Some((outcome, claim)),
            Self::Gain => StudyClaim::OverPeople,
            Self::GainBetween => StudyClaim::Between,
            Self::GainInStudy => StudyClaim::InStudy,
            Self::PerPerson(Rate::AccuracyWith) => StudyClaim::Alone(Condition::With),
            Self::PerPerson(Rate::AccuracyWithout) => StudyClaim::Alone(Condition::Without),
            _ => return None,
        };
        Some((Outcome::Accuracy, claim))
    }
}
