//! The four verdicts.

use serde::{Deserialize, Serialize};

use super::Term;

/// The answer of a gate or an audit.
///
/// Verdicts are ordered from best to worst, so the joint verdict of several rules is their maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[non_exhaustive]
pub enum Verdict {
    /// The whole interval is on the right side of the bar.
    Pass,
    /// The evidence does not settle the question.
    InsufficientEvidence,
    /// The interval may not decide, so a person must judge.
    ManualReview,
    /// The whole interval is on the wrong side of the bar.
    Fail,
}

impl Verdict {
    /// The name that is printed, such as `PASS`.
    pub fn name(self) -> &'static str {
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
pub struct Hold {
    verdict: Verdict,
    reason: String,
    /// The code of every guard that applies, though the reason may give only the first.
    #[serde(skip)]
    codes: Vec<String>,
    /// The terms that it leaves open.
    #[serde(skip)]
    pub(super) terms: Vec<Term>,
}

impl Hold {
    pub(crate) const NOT_INDEPENDENT: &str = "not_independent";

    pub(crate) fn manual_review(code: &str, reason: impl Into<String>) -> Self {
        Self {
            verdict: Verdict::ManualReview,
            reason: reason.into(),
            codes: vec![code.into()],
            terms: Vec::new(),
        }
    }

    pub(crate) fn insufficient(code: &str, reason: impl Into<String>) -> Self {
        Self { verdict: Verdict::InsufficientEvidence, ..Self::manual_review(code, reason) }
    }

    /// Keeps this verdict and reason, and records that `other` applies too.
    pub(crate) fn along_with(mut self, other: Self) -> Self {
        self.codes.extend(other.codes);
        self.terms.extend(other.terms);
        self
    }

    pub(crate) fn on(mut self, term: Term) -> Self {
        self.terms.push(term);
        self
    }

    pub(crate) fn codes(&self) -> &[String] {
        &self.codes
    }

    /// Adds a sentence to the reason.
    pub(crate) fn and(self, sentence: &str) -> Self {
        Self { reason: format!("{} {sentence}", self.reason), ..self }
    }

    /// The verdict that a rule gets.
    pub fn verdict(&self) -> Verdict {
        self.verdict
    }

    /// The cause and the next step, in whole sentences.
    pub fn reason(&self) -> &str {
        &self.reason
    }
}
