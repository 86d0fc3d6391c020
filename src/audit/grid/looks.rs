//! Taking an interval again and again as people arrive.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::audit::TrialOutcome;
use crate::interval::Interval;
use crate::measure::{Bar, Verdict};

/// When the interval is taken, by the number of people so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Looks {
    pub from: u32,
    #[serde(default = "each_person")]
    pub every: u32,
}

fn each_person() -> u32 {
    1
}

impl Looks {
    /// The number of people at each look. The last look is always at the whole study.
    pub(crate) fn sizes(self, people: u32) -> impl Iterator<Item = u32> {
        (self.from..people).step_by(self.every as usize).chain([people])
    }
}

impl fmt::Display for Looks {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "looks from {} every {}", self.from, self.every)
    }
}

/// The looks that one study has had so far.
pub(crate) struct LookedAt {
    truth: f64,
    bar: Option<Bar>,
    missed: [bool; 2],
    outcome: TrialOutcome,
}

impl LookedAt {
    pub(crate) fn new(truth: f64, bar: Option<Bar>) -> Self {
        Self { truth, bar, missed: [false; 2], outcome: TrialOutcome::Undefined }
    }

    /// Adds a look at the first `people`. Returns whether it gives a verdict, which ends the study.
    pub(crate) fn add(&mut self, people: u32, estimate: f64, interval: Interval) -> bool {
        let (truth, [low, high]) = (self.truth, self.missed);
        self.missed = [low || interval.lower > truth, high || interval.upper < truth];
        self.outcome =
            TrialOutcome::Looks { truth, estimate, interval, missed: self.missed, people };
        self.bar.is_some_and(|bar| bar.judge(interval) != Verdict::InsufficientEvidence)
    }

    pub(crate) fn outcome(&self) -> TrialOutcome {
        self.outcome
    }
}
