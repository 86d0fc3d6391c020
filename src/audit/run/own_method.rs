//! An interval method that a caller writes in Rust.

use std::fmt;
use std::sync::Arc;

use aided_core::Seed;

use crate::audit::{Cell, TrialOutcome};
use crate::interval::{Confidence, Interval};
use crate::table::Columns;

/// The fixed-point sums hold widths up to a few million.
const LARGEST_BOUND: f64 = 1e6;

/// An error keeps this many letters.
const LONGEST_ERROR: usize = 200;

/// Any error of a caller's own method or world. A method's is counted, and a world's stops the audit.
pub type CallerError = Box<dyn std::error::Error + Send + Sync>;

/// A caller's own way to take an interval, for an audit to test.
///
/// Register it with [`RunOptions::method`](crate::engine::RunOptions::method), and name it as the
/// `method` of an entry of `intervals`. It is called from several threads at once.
pub trait IntervalMethod: Send + Sync {
    /// The interval for one simulated study, or `None` if the method gives none for it. Two NaN
    /// bounds mean the same as `None`.
    fn interval(&self, study: &SimulatedStudy) -> Result<Option<MethodAnswer>, CallerError>;

    /// Adds the interval of each of `studies` to `answers` in order, and stops at the first error.
    ///
    /// The audit calls this, and goes on after the study that failed. Replace it if a call costs much
    /// whatever its size.
    fn intervals(
        &self,
        studies: &[SimulatedStudy],
        answers: &mut Vec<Option<MethodAnswer>>,
    ) -> Result<(), CallerError> {
        studies.iter().try_for_each(|study| self.interval(study).map(|it| answers.push(it)))
    }
}

/// What a method is told about one simulated study.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SimulatedStudy {
    /// The gain in accuracy of each person who decided in both conditions.
    pub gains: Vec<f64>,
    /// Every row of the study, if the grid's entry says `input: rows` or the world has them at hand.
    pub rows: Option<Columns>,
    /// The chance that the interval should cover the truth.
    pub confidence: Confidence,
    /// For a method that draws random numbers. It is fixed by the grid's seed, the cell and the study.
    pub seed: u64,
    /// A study that is only its gains has none.
    pub(in crate::audit) origin: Option<StudyOrigin>,
}

/// What it takes to draw a study's rows when a method turns out to want them.
#[derive(Clone)]
pub(in crate::audit) struct StudyOrigin {
    pub cell: Arc<dyn Cell>,
    pub seed: Seed,
    pub replication: u64,
}

impl fmt::Debug for StudyOrigin {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "replication {}", self.replication)
    }
}

impl SimulatedStudy {
    /// Every row of the study. They are drawn now if [`rows`](Self::rows) lacks them.
    pub fn table(&self) -> Result<Columns, crate::base::error::Error> {
        if let Some(rows) = &self.rows {
            return Ok(rows.clone());
        }
        let Some(StudyOrigin { cell, seed, replication }) = &self.origin else {
            return Err(crate::base::error::Error::new("this study has only `gains`, and no rows"));
        };
        let mut file = Vec::new();
        cell.write(seed, *replication, &mut file)?;
        Ok(Columns::from_csv(&file)?)
    }
}

/// The interval that a method gives for one study.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MethodAnswer {
    pub(in crate::audit) lower: f64,
    pub(in crate::audit) upper: f64,
    pub(in crate::audit) estimate: Option<f64>,
    pub(in crate::audit) se: Option<f64>,
}

impl MethodAnswer {
    /// An interval whose estimate is its middle. One bound may be infinite, for a one-sided interval.
    pub fn new(lower: f64, upper: f64) -> Self {
        Self { lower, upper, estimate: None, se: None }
    }

    /// The same interval with an estimate of its own, from which the bias is measured.
    #[must_use]
    pub fn with_estimate(self, estimate: f64) -> Self {
        Self { estimate: Some(estimate), ..self }
    }

    /// The same interval with its standard error, from which the model standard error is measured.
    #[must_use]
    pub fn with_standard_error(self, se: f64) -> Self {
        Self { se: Some(se), ..self }
    }

    /// Two bounds that are not numbers mean no interval. An error completes "an answer that …".
    pub(in crate::audit) fn checked(self) -> Result<Option<Self>, &'static str> {
        let Self { lower, upper, estimate, se } = self;
        let numbers = || [lower, upper].into_iter().chain(estimate).chain(se);
        if lower.is_nan() && upper.is_nan() {
            Ok(None)
        } else if numbers().any(f64::is_nan)
            || lower > upper
            || (upper - lower).is_nan()
            || se.is_some_and(|se| se < 0.0)
        {
            Err("is no interval")
        } else if numbers().filter(|it| it.abs() > LARGEST_BOUND).count()
            > usize::from(self.is_one_sided())
        {
            Err(
                "is too large to add up (keep each number within a million either way, but for one infinite bound)",
            )
        } else {
            Ok(Some(self))
        }
    }

    pub(in crate::audit) fn is_one_sided(self) -> bool {
        (self.lower == f64::NEG_INFINITY) != (self.upper == f64::INFINITY)
    }

    pub(in crate::audit) fn against(self, truth: f64) -> TrialOutcome {
        let Self { lower, upper, estimate, se } = self;
        let (estimate, interval) =
            (estimate.unwrap_or(lower.midpoint(upper)), Interval { lower, upper });
        match truth.is_finite() {
            true if self.is_one_sided() => TrialOutcome::OneSided { truth, interval },
            true => TrialOutcome::Interval { truth, estimate, se, interval },
            false => TrialOutcome::Undefined,
        }
    }
}

/// What a method gave for one study: an interval, none, or the words of its error.
pub(in crate::audit) type Reply = Result<Option<MethodAnswer>, String>;

pub(in crate::audit) fn failure(message: &str) -> Reply {
    Err(message.chars().take(LONGEST_ERROR).collect())
}

/// Fills `replies` up to the first answer that makes no sense. The error for that completes the
/// sentence "the method …".
pub(in crate::audit) fn ask(
    method: &dyn IntervalMethod,
    studies: &[SimulatedStudy],
    replies: &mut Vec<Reply>,
) -> Result<(), String> {
    while let Some(left) = studies.get(replies.len()..).filter(|left| !left.is_empty()) {
        let mut answers = Vec::new();
        let asked = method.intervals(left, &mut answers);
        if answers.len() > left.len() || asked.is_ok() != (answers.len() == left.len()) {
            return Err(format!("gave {} answers for {} studies", answers.len(), left.len()));
        }
        for answer in answers {
            let check = |it: MethodAnswer| it.checked().map_err(|fault| complaint(fault, it));
            replies.push(Ok(answer.map_or(Ok(None), check)?));
        }
        replies.extend(asked.err().map(|cause| failure(&cause.to_string())));
    }
    Ok(())
}

fn complaint(fault: &str, MethodAnswer { lower, upper, estimate, se }: MethodAnswer) -> String {
    let extras = [("an estimate", estimate), ("a standard error", se)];
    let extras = extras.iter().filter_map(|(name, it)| Some(format!(" with {name} of {}", (*it)?)));
    format!("gave an answer that {fault}: {lower} to {upper}{}", extras.collect::<String>())
}
