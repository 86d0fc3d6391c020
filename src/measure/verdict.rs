//! The four verdicts.

use serde::{Deserialize, Serialize};

/// Ordered from best to worst, so that the maximum over several rules is their joint verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub(crate) enum Verdict {
    Pass,
    InsufficientEvidence,
    ManualReview,
    Fail,
}

impl Verdict {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Pass => "PASS",
            Self::InsufficientEvidence => "INSUFFICIENT_EVIDENCE",
            Self::ManualReview => "MANUAL_REVIEW",
            Self::Fail => "FAIL",
        }
    }

    pub(crate) fn exit_status(self) -> u8 {
        match self {
            Self::Pass => 0,
            Self::Fail => 1,
            Self::InsufficientEvidence => 3,
            Self::ManualReview => 4,
        }
    }
}

/// Why an interval may not decide a rule, and what the rule reads instead. It is never PASS or FAIL.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hold {
    verdict: Verdict,
    reason: String,
}

impl Hold {
    pub(crate) fn manual_review(reason: impl Into<String>) -> Self {
        Self { verdict: Verdict::ManualReview, reason: reason.into() }
    }

    pub(crate) fn insufficient(reason: impl Into<String>) -> Self {
        Self { verdict: Verdict::InsufficientEvidence, reason: reason.into() }
    }

    /// Adds a sentence to the reason.
    pub(crate) fn and(self, sentence: &str) -> Self {
        Self { reason: format!("{} {sentence}", self.reason), ..self }
    }

    pub(crate) fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// One or two whole sentences.
    pub(crate) fn reason(&self) -> &str {
        &self.reason
    }
}
