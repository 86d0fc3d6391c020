//! The exact search for the population of gains that hurts a method most.

use super::RunOptions;
use crate::audit::WorstCase;
use crate::audit::worst_case::{MOST_PEOPLE, RAREST, Suspect, search};
use crate::base::error::{Error, Result};
use crate::interval::Confidence;

/// Without a least share, the search starts with populations that one could meet.
const COMMON: f64 = 0.05;

/// What [`worst_case`] searches. Start from [`Default`].
#[derive(Clone)]
#[non_exhaustive]
pub struct WorstCaseOptions {
    /// A built-in method for a mean, or the name of a method of `run`.
    pub method: String,
    /// A program that is the method, and its arguments.
    pub command: Option<Vec<String>>,
    /// The people in each study.
    pub people: u32,
    /// The chance that the interval should cover the truth.
    pub confidence: Confidence,
    /// The least share of people that each gain must have. By default it is 0.05, and then 0.0001 if
    /// that finds no fault.
    pub least_share: Option<f64>,
    /// The methods that `method` may name.
    pub run: RunOptions,
}

impl Default for WorstCaseOptions {
    fn default() -> Self {
        let (command, confidence, least_share, run) = Default::default();
        Self { method: "betting".into(), command, people: 10, confidence, least_share, run }
    }
}

/// Searches populations with two or three different gains for the one in which a method misses most
/// often. Each chance is worked out exactly, so a method of your own must not depend on the order of the gains.
pub fn worst_case(options: &WorstCaseOptions) -> Result<WorstCase> {
    let WorstCaseOptions { method, command, people, confidence, least_share, run } = options;
    if !(2..=MOST_PEOPLE).contains(people) {
        return Err(Error::new(format!("`people` cannot be {people}"))
            .fix(format!("give a number from 2 to {MOST_PEOPLE}")));
    } else if let Some(share) = least_share.filter(|share| !(1e-9..=0.3).contains(share)) {
        return Err(Error::new(format!("the least share cannot be {share}"))
            .fix("give a number from 0.000000001 to 0.3"));
    }
    let suspect = Suspect::new(method, command.clone(), &run.registry)?;
    let shares = least_share.map_or(vec![COMMON, RAREST], |share| vec![share]);
    search(&suspect, (*people, *confidence), &shares, &run.stop)
}
