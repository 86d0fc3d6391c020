//! What is counted of people's decisions. Readers, simulators, plans and reports all go by this table.

use serde::{Deserialize, Serialize};

/// What is counted of a person's decisions in one condition.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Accuracy,
    Sensitivity,
    Specificity,
    Score,
    Auc,
}

/// What a study records of each decision.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Records {
    /// An answer that is right or wrong.
    Answers,
    /// A number in units of its own.
    Scores,
    /// A number that should be higher on positive cases than on negative ones.
    Ratings,
}

impl Outcome {
    /// In the order in which a report prefers and shows them.
    pub const ALL: [Self; 5] =
        [Self::Accuracy, Self::Sensitivity, Self::Specificity, Self::Auc, Self::Score];

    const fn row(self) -> (&'static str, Records, Option<bool>) {
        match self {
            Self::Accuracy => ("accuracy", Records::Answers, None),
            Self::Sensitivity => ("sensitivity", Records::Answers, Some(true)),
            Self::Specificity => ("specificity", Records::Answers, Some(false)),
            Self::Score => ("it", Records::Scores, None),
            Self::Auc => ("the AUC", Records::Ratings, None),
        }
    }

    /// What a sentence calls it, once it has said what the output does.
    pub const fn in_words(self) -> &'static str {
        self.row().0
    }

    pub const fn reads(self) -> Records {
        self.row().1
    }

    /// Whether it counts the positive cases or the negative ones, if it counts one class alone.
    pub const fn class(self) -> Option<bool> {
        self.row().2
    }

    /// Whether it counts a case of this class.
    pub fn counts(self, is_positive: bool) -> bool {
        self.class().is_none_or(|class| class == is_positive)
    }

    /// Whether it has no value without some case of this class.
    pub fn needs(self, is_positive: bool) -> bool {
        self.class() == Some(is_positive) || self.reads() == Records::Ratings
    }

    /// Whether the study must tell positive cases from negative ones.
    pub fn needs_classes(self) -> bool {
        self.needs(true) || self.needs(false)
    }

    /// Those that count every case.
    pub fn of_all_cases() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|outcome| outcome.class().is_none())
    }
}
