//! An interval method that a caller writes in Rust.

use super::TrialOutcome;
use crate::interval::{Confidence, Interval};
use crate::table::Columns;

/// The fixed-point sums hold widths up to a few million.
const LARGEST_BOUND: f64 = 1e6;

/// Any error of a caller's own method or world. The audit stops, and shows its text.
pub type CallerError = Box<dyn std::error::Error + Send + Sync>;

/// A caller's own way to take an interval, for an audit to test.
///
/// Register it with [`RunOptions::method`](crate::engine::RunOptions::method), and name it as the
/// `method` of an entry of `intervals`. It is called from several threads at once.
pub trait IntervalMethod: Send + Sync {
    /// The interval for one simulated study, or `None` if the method gives none for it.
    fn interval(&self, study: &SimulatedStudy) -> Result<Option<MethodAnswer>, CallerError>;
}

/// What a method is told about one simulated study.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SimulatedStudy {
    /// The gain in accuracy of each person who decided in both conditions.
    pub gains: Vec<f64>,
    /// Every row of the study, if the grid's entry says `input: rows`.
    pub rows: Option<Columns>,
    /// The chance that the interval should cover the truth.
    pub confidence: Confidence,
    /// For a method that draws random numbers. It is fixed by the grid's seed, the cell and the study.
    pub seed: u64,
}

/// The interval that a method gives for one study.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MethodAnswer {
    lower: f64,
    upper: f64,
    estimate: Option<f64>,
}

impl MethodAnswer {
    /// An interval whose estimate is its middle.
    pub fn new(lower: f64, upper: f64) -> Self {
        Self { lower, upper, estimate: None }
    }

    /// The same interval with an estimate of its own, from which the bias is measured.
    #[must_use]
    pub fn with_estimate(self, estimate: f64) -> Self {
        Self { estimate: Some(estimate), ..self }
    }

    /// Returns `None` if the bounds are out of order, or a number is too large to add up.
    pub(super) fn against(self, truth: f64) -> Option<TrialOutcome> {
        let Self { lower, upper, estimate } = self;
        let estimate = estimate.unwrap_or(lower.midpoint(upper));
        let is_sane = [lower, upper, estimate].iter().all(|number| number.abs() <= LARGEST_BOUND);
        let interval = Interval { lower, upper };
        (is_sane && lower <= upper).then_some(TrialOutcome::Interval { truth, estimate, interval })
    }
}

/// An error completes the sentence "the method …".
pub(super) fn ask(
    method: &dyn IntervalMethod,
    study: &SimulatedStudy,
    truth: f64,
) -> Result<TrialOutcome, String> {
    match method.interval(study).map_err(|cause| format!("failed with `{cause}`"))? {
        None => Ok(TrialOutcome::Undefined),
        Some(answer) => answer.against(truth).ok_or_else(|| {
            format!("gave an answer that is no interval: {} to {}", answer.lower, answer.upper)
        }),
    }
}
