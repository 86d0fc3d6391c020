//! Planning a study from a guess, a named mix of people or a pilot.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{Data, Options};
use crate::base::error::{Error, Result};
use crate::interval::Method;
use crate::kinds::study::{Pilot, StudyFile};
use crate::measure::Source;
use crate::plan::{Goal, Guess, Plans, Scenario};

/// What is assumed where neither the options nor a pilot say.
const USUAL: Guess = Guess { gain: 0.0, spread: 0.1, baseline: 0.7, missing: 0.0 };

/// The study to plan. Start from [`Default`], and give a `gain`, a `mix` or a `pilot`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PlanOptions {
    /// A pilot study, from which to take whatever the next four fields leave unsaid.
    pub pilot: Option<Data>,
    /// The mean gain in accuracy that is expected. Ten points are 0.1.
    pub gain: Option<f64>,
    /// The standard deviation of people's true gains. By default it is 0.1.
    pub spread: Option<f64>,
    /// Accuracy without the output. By default it is 0.7.
    pub baseline: Option<f64>,
    /// The share of decisions that will be missing. By default it is 0.
    pub missing: Option<f64>,
    /// A named mix of people, such as `one_in_five`, in place of a pilot, gain, spread and baseline.
    pub mix: Option<String>,
    /// The bar that `accuracy_difference` must clear. By default it is 0.
    pub minimum: f64,
    /// The chance of a verdict that is wanted. By default it is 0.8.
    pub power: f64,
    /// The numbers of cases a person to plan for.
    pub cases: Vec<u32>,
    /// The seed of the simulations.
    pub seed: u64,
    /// The confidence, the one method to plan for if not both, and how to read the pilot.
    pub options: Options,
}

impl Default for PlanOptions {
    fn default() -> Self {
        Self {
            pilot: None,
            gain: None,
            spread: None,
            baseline: None,
            missing: None,
            mix: None,
            minimum: 0.0,
            power: 0.8,
            cases: vec![10, 20, 30, 50, 100],
            seed: 1,
            options: Options::default(),
        }
    }
}

/// Finds how many people a crossed study needs, by simulating it.
pub fn plan(request: &PlanOptions) -> Result<Plans> {
    request.validate()?;
    let intervals = request.options.for_intervals();
    let PlanOptions { minimum, power, seed, .. } = *request;
    let goal = Goal { minimum, power, confidence: intervals.confidence, seed };
    let methods = if intervals.method.is_some() {
        intervals.method.as_slice()
    } else {
        &[Method::Betting, Method::Gaffke]
    };
    Plans::new(request.assumption()?, goal, methods, &request.cases)
}

impl PlanOptions {
    fn validate(&self) -> Result<()> {
        within("gain", self.gain, -1.0..=1.0)?;
        within("spread", self.spread, 0.0..=0.5)?;
        within("baseline", self.baseline, 0.0..=1.0)?;
        within("missing", self.missing, 0.0..=1.0)?;
        within("minimum", [self.minimum], -1.0..=1.0)?;
        within("power", [self.power], 0.1..=0.99)?;
        within("cases", self.cases.iter().copied(), 2..=2000)?;
        let is_guessed = self.pilot.is_some() || self.gain.is_some();
        let (cause, fix) = match &self.mix {
            None if !is_guessed => {
                ("there is nothing to plan from", "give a gain, a mix or a pilot")
            }
            Some(_) if is_guessed || self.spread.or(self.baseline).is_some() => (
                "a mix sets the gain, the spread and the baseline",
                "leave out the mix, or the others",
            ),
            _ if self.cases.is_empty() => ("`cases` is empty", "list at least one number of cases"),
            _ => return Ok(()),
        };
        Err(Error::new(cause).fix(fix))
    }

    fn assumption(&self) -> Result<Scenario> {
        let guess = |known: Guess| Guess {
            gain: self.gain.unwrap_or(known.gain),
            spread: self.spread.unwrap_or(known.spread),
            baseline: self.baseline.unwrap_or(known.baseline),
            missing: self.missing.unwrap_or(known.missing),
        };
        match (&self.mix, &self.pilot) {
            (Some(name), _) => Scenario::of_mix(name, guess(USUAL).missing),
            (None, None) => Scenario::of_guess(guess(USUAL)),
            (None, Some(data)) => {
                let options = self.options.for_study()?;
                let table = data.read(&options.read)?;
                let name = table.name().to_owned();
                let study = StudyFile::open(table, &options)?.evidence(&[])?;
                let pilot = Pilot::new(&study).map_err(|error| error.in_file(name))?;
                Ok(Scenario::of_guess(guess(Guess::from(&pilot)))?.drawn_from(&pilot))
            }
        }
    }
}

fn within<T: PartialOrd + Display>(
    name: &'static str,
    values: impl IntoIterator<Item = T>,
    range: RangeInclusive<T>,
) -> Result<()>
where
    RangeInclusive<T>: Clone,
{
    let check = |value| aided_sim::Invalid::unless_within(name, value, range.clone());
    Ok(values.into_iter().try_for_each(check)?)
}
