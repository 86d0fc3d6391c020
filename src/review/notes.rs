//! Signs that the gate has stopped being one.

use indexmap::IndexMap;

use super::catalogue::Quantity;
use super::counts::{CountingRules, ReviewCounts};
use super::item::{Review, Sample};
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::wording::percent;
use crate::interval::{Method, exact};
use crate::measure::{Guard, Measure, Term};

const LOW_OVERRIDE: f64 = 0.02;
const HIGH_OVERRIDE: f64 = 0.3;

/// The override rate and the median time in the first third of a log and in the last. A log is
/// fading when both fell so far that the intervals of the two thirds do not overlap.
pub(crate) struct Fading {
    pub overrides: [f64; 2],
    pub seconds: [f64; 2],
}

impl Fading {
    /// The thirds are of first reviews: by time, or in the order of the file if none has a time.
    pub(crate) fn find(reviews: &[Review], tail: f64) -> Result<Option<Self>> {
        let mut firsts: Vec<_> = reviews.iter().filter(|review| review.is_first()).collect();
        if firsts.iter().any(|review| !review.time.is_nan()) {
            firsts.retain(|review| !review.time.is_nan());
            firsts.sort_by(|a, b| a.time.total_cmp(&b.time));
        }
        let third = firsts.len() / 3;
        let [early, late] = [&firsts[..third], &firsts[firsts.len() - third..]].map(|part| {
            ReviewCounts::of(part.iter().copied(), Sample::Random, CountingRules::default())
        });
        let fall = |quantity| -> Result<Option<[f64; 2]>> {
            let (early, late) = (
                early.measure(quantity, Method::Exact, tail)?,
                late.measure(quantity, Method::Exact, tail)?,
            );
            let fell = late.upper.zip(early.lower).is_some_and(|(late, early)| late < early);
            Ok(early.estimate.zip(late.estimate).filter(|_| fell).map(Into::into))
        };
        Ok(fall(Quantity::Overrides)?
            .zip(fall(Quantity::Seconds)?)
            .map(|(overrides, seconds)| Self { overrides, seconds }))
    }

    pub(super) fn note(&self) -> Note {
        let ([early, late], [slow, fast]) = (self.overrides.map(percent), self.seconds);
        let message = format!(
            "From the first third of the log to the last, overrides fell from {early} to {late} and the median review from \
             {slow:.0} to {fast:.0} seconds. Either the proposals got better or the reviewers stopped looking. Plant errors to find out which."
        );
        Note::new("fading_review", message)
    }
}

pub(super) fn triage() -> Guard {
    let message = "The error rates come from the `random` sample. They are too low if doubtful items were set aside before \
                   it was drawn. If it was drawn from all items, add `random_before_triage: true` to the policy.";
    Guard::new("triage_unknown", message, &[Term::SampleOfAll])
}

pub(super) fn on_measures(
    metrics: &IndexMap<String, Measure>,
    error_cost: Option<f64>,
    tail: f64,
) -> Result<Vec<Note>> {
    let of = |quantity: Quantity| &metrics[quantity.metric().name];
    let mut notes = Vec::new();
    match of(Quantity::Overrides).estimate {
        Some(rate) if rate < LOW_OVERRIDE => {
            let message = format!(
                "Only {} of proposals were overridden. Either the model is excellent, or the reviewers approve without looking. \
                 {} planted errors would be enough to tell a team that catches four in five from one that catches none.",
                percent(rate),
                planted_errors_needed(tail)?
            );
            notes.push(Note::new("low_override", message));
        }
        Some(rate) if rate > HIGH_OVERRIDE => {
            let message = format!(
                "{} of proposals were overridden. That is a lot, so check both the model and the reviewers' instructions.",
                percent(rate)
            );
            notes.push(Note::new("high_override", message));
        }
        _ => {}
    }
    if let (Some(before), Some(after)) =
        (of(Quantity::ErrorsBefore).interval(), of(Quantity::ErrorsAfter).interval())
        && after.upper >= before.lower
    {
        let message = "The log does not show that review lowers the error rate. To see whether it does, \
                       find out for more proposals whether they were wrong, or plant errors.";
        notes.push(Note::new("idle_gate", message));
    }
    if let (Some([least, _]), Some(limit)) = (of(Quantity::CostPerError).estimate_range, error_cost)
        && least > limit
    {
        let message = format!(
            "Reviews cost at least {least:.2} for each error that they stopped, while an error costs only {limit}. \
             Review a sample, or only the doubtful items."
        );
        notes.push(Note::new("costly_review", message));
    }
    Ok(notes)
}

/// How many errors must be planted before a team that catches four in five gets an interval wholly
/// above that of a team that catches none.
fn planted_errors_needed(tail: f64) -> Result<u64> {
    /// Enough at any confidence that a double can hold.
    const MOST: u64 = 500;
    for planted in (5..MOST).step_by(5) {
        if exact::lower(planted / 5 * 4, planted, tail)? > exact::upper(0, planted, tail)? {
            return Ok(planted);
        }
    }
    Ok(MOST)
}
