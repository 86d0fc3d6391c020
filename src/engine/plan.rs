//! Planning a study from a guess, a named mix of people or a pilot.

use std::fmt::Display;
use std::ops::RangeInclusive;

use aided_core::{Outcome, Records, StudyClaim};

use super::setting::Topic::{Assumed, Planned};
use super::setting::{Settings, parsed, refusal, settings};
use super::{Data, Opened, Options, Policy};
use crate::base::error::{Error, Result};
use crate::interval::{Confidence, Method, Scale};
use crate::measure::Source;
use crate::plan::{Given, Goal, Guess, MOST_CASES, MOST_PEOPLE, People, Plans, Question, Scenario};
use crate::study::{DeclaredDesign, Pilot, StudyDesign, StudyFile, with_returned_sheets};

const USUAL_CASES: [u32; 5] = [10, 20, 30, 50, 100];

settings! {
    /// The study to plan. Start from [`Default`], and give a `gain`, a `mix` or a `pilot`.
    ///
    /// Figures about a score are in its own units, and their defaults are shares of its range.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct PlanOptions {
        /// A pilot study, from which to take whatever the other fields leave unsaid.
        pub pilot: Option<Data>,
        /// The confidence, the one method to plan for, the `workflow`, the `score-range`, and how to read the pilot.
        pub options: Options,
        /// A policy whose rules are to pass together. They take the place of `metric` and its bar.
        pub policy: Option<Policy>,
    }

    pub ids "plan-":
    /// The metric of your rule [default: accuracy_difference]
    metric: Option<String> = ("metric", "NAME", Planned);
    /// The design of the study [default: the pilot's, or the first that can measure the metric]
    design: Option<StudyDesign> = ("design", "DESIGN", Planned);
    /// The people that you have. The plan then finds the cases or, with --cases, the chance of a PASS
    people: Option<u32> = ("people", "N", Planned);
    /// The cases for each person: one number, or several with commas [default: 10,20,30,50,100]
    cases: Vec<u32> = ("cases", "N", Planned);
    /// The level that the metric must reach [default: 0]
    minimum: f64 = ("minimum", "MINIMUM", Planned);
    /// The level that the metric must not exceed, in place of --minimum
    maximum: Option<f64> = ("maximum", "MAXIMUM", Planned);
    /// The chance of a verdict that you want [default: 0.8]
    power: f64 = ("power", "POWER", Planned) or 0.8;
    /// The seed of the simulations [default: 1]
    seed: u64 = ("seed", "N", Planned) or 1;
    /// The mean gain that you expect. Write 10 points as 0.1, and a score in its own units
    gain: Option<f64> = ("gain", "GAIN", Assumed);
    /// For a policy that also has other rules, the change in the score that you expect, such as -10 for 10 seconds faster
    score_gain: Option<f64> = ("score-gain", "GAIN", Assumed);
    /// The seconds that one decision takes, for the hours of work [default: 60]
    seconds: f64 = ("seconds", "SECONDS", Assumed) or 60.0;
    /// The standard deviation of people's true gains [default: 0.1; 0.03 for an AUC; 3% of a score's range]
    spread: Option<f64> = ("spread", "SPREAD", Assumed);
    /// People's level without the output [default: 0.7; 0.8 for an AUC; the middle of a score's range]
    baseline: Option<f64> = ("baseline", "BASELINE", Assumed);
    /// A named mix of people: one_in_five, no_effect, all_alike, rare_harm or rubber_stamp
    mix: Option<String> = ("mix", "NAME", Assumed);
    /// The share of decisions that will be missing [default: 0]
    missing: Option<f64> = ("missing", "SHARE", Assumed);
    /// The share of cases on which the output is right [default: 0.7]
    system_accuracy: Option<f64> = ("system-accuracy", "SHARE", Assumed);
    /// The share of cases that are positive [default: 0.5]
    prevalence: Option<f64> = ("prevalence", "SHARE", Assumed);
    /// The standard deviation of one score around its mean [default: 20% of its range]
    noise: Option<f64> = ("noise", "NOISE", Assumed);
    /// For a score or an AUC, the standard deviation of the gain from case to case [default: 10% of its range]
    case_spread: Option<f64> = ("case-spread", "SPREAD", Assumed);
}

/// Finds how many people or cases a study needs, by simulating it.
pub fn plan(request: &PlanOptions) -> Result<Plans> {
    let given = match request.people {
        None if request.cases.is_empty() => Given::Cases(&USUAL_CASES),
        None => Given::Cases(&request.cases),
        Some(people) if request.cases.is_empty() => Given::People(people),
        Some(people) => Given::Both(people, &request.cases),
    };
    let plans = match &request.policy {
        Some(policy) => request.for_policy(policy, given),
        None => {
            let (question, scenario, goal) = request.assumptions()?;
            Plans::new(
                question,
                &scenario,
                goal,
                &methods(question, request.options.method)?,
                given,
            )
        }
    };
    Ok(plans?.with_hours(request.seconds))
}

/// The method that was asked for, or else those with a guarantee and the usual one for reader studies.
pub(super) fn methods(question: Question, wanted: Option<Method>) -> Result<Vec<Method>> {
    let mut methods = question.methods();
    let names: Vec<_> = methods.iter().map(|method| method.name()).collect();
    methods.retain(|&method| wanted.map_or(method != Method::T, |wanted| method == wanted));
    match wanted.filter(|_| methods.is_empty()) {
        Some(wanted) => {
            let (metric, design) = (question.entry.metric.name, question.design.in_words());
            Err(Error::new(format!(
                "`{}` gives no interval for `{metric}` in {design}",
                wanted.name()
            ))
            .fix(format!("use one of: {}", names.join(", "))))
        }
        None => Ok(methods),
    }
}

impl PlanOptions {
    /// Gives one setting as the flag of `aided plan` would: `set("cases", "20,40")` is `--cases 20,40`.
    /// A name may have `_` in place of `-`.
    pub fn set(mut self, name: &str, value: impl ToString) -> Result<Self> {
        let value = &value.to_string();
        let flag = name.replace('_', "-");
        if let Some(outcome) = self.try_set(&flag, value) {
            return outcome.map(|()| self).map_err(|fix| refusal(name, value, fix));
        }
        match &*flag {
            "method" => self.options.method = Some(value.parse()?),
            "confidence" => self.options.confidence = Some(Confidence::new(parsed(name, value)?)?),
            _ => self.options = self.options.set(name, value)?,
        }
        Ok(self)
    }

    /// What is asked, of which people, and how surely.
    pub(super) fn assumptions(&self) -> Result<(Question, Scenario, Goal)> {
        let asked = self.question(None)?;
        self.validate(asked, self.range(asked)?)?;
        let pilot =
            self.pilot.as_ref().map(|data| self.read_pilot(data, asked.outcome())).transpose()?;
        let question = self.question(pilot.as_ref())?;
        let Self { minimum, maximum, power, seed, .. } = *self;
        let confidence = self.options.confidence.unwrap_or_default();
        let goal = Goal {
            minimum: maximum.is_none().then_some(minimum),
            maximum,
            power,
            confidence,
            seed,
        };
        Ok((question, self.scenario_from(question, pilot)?, goal))
    }

    /// `range` is that of the outcome, in its own units.
    fn validate(&self, question: Question, range: Scale) -> Result<()> {
        let span = range.most - range.least;
        let is_level = matches!(question.claim(), Some(StudyClaim::Alone(_)));
        let bars = if is_level { range.least.min(0.0)..=range.most } else { -span..=span };
        let is_for_few = matches!(question.claim(), Some(StudyClaim::ForTeam));
        within("gain", self.gain, -span..=span)?;
        within("spread", self.spread, 0.0..=0.5 * span)?;
        within("baseline", self.baseline, range.least..=range.most)?;
        within("missing", self.missing, 0.0..=1.0)?;
        within("minimum", [self.minimum], bars.clone())?;
        within("maximum", self.maximum, bars)?;
        within("seconds", [self.seconds], 0.1..=86_400.0)?;
        within("power", [self.power], 0.1..=0.99)?;
        within("cases", self.cases.iter().copied(), 2..=MOST_CASES)?;
        within("people", self.people, if is_for_few { 1 } else { 2 }..=MOST_PEOPLE)?;
        within("system-accuracy", self.system_accuracy, 0.0..=1.0)?;
        within("prevalence", self.prevalence, 0.001..=0.999)?;
        within("noise", self.noise, 0.001 * span..=0.5 * span)?;
        within("case-spread", self.case_spread, 0.0..=0.5 * span)?;
        let is_guessed = self.pilot.is_some() || self.gain.is_some();
        let (cause, fix) = match &self.mix {
            None if !is_guessed => {
                ("there is nothing to plan from", "give a gain, a mix or a pilot")
            }
            Some(_) if is_guessed || self.spread.or(self.baseline).is_some() => (
                "a mix sets the gain, the spread and the baseline",
                "leave out the mix, or the others",
            ),
            Some(_) if question.is_of_numbers() => {
                ("a mix has no scores or ratings", "give a gain or a pilot")
            }
            _ if self.maximum.is_some() && self.minimum != 0.0 => {
                ("both a minimum and a maximum are given", "plan for one at a time")
            }
            _ if is_level && self.maximum.is_none() && self.minimum <= range.least => (
                "every value of this metric meets that minimum",
                "give the --minimum or --maximum of your rule",
            ),
            _ => return Ok(()),
        };
        Err(Error::new(cause).fix(fix))
    }

    /// The range of the outcome, in its own units.
    fn range(&self, question: Question) -> Result<Scale> {
        match (question.outcome().reads(), self.options.score_range) {
            (Records::Scores, Some(range)) => Ok(range.0),
            (Records::Scores, None) => {
                Err(Error::new("a plan for a score needs the range of the score")
                    .fix("give --score-range LOW:HIGH"))
            }
            _ => Ok(Scale::RATE),
        }
    }

    /// With no design given, it is that of the pilot, if the metric can be measured in it.
    pub(super) fn question(&self, pilot: Option<&Pilot>) -> Result<Question> {
        let asking =
            |design| Question::new(self.metric.as_deref(), design, self.options.workflow.is_some());
        asking(self.design.or(pilot.and_then(|pilot| pilot.design)))
            .or_else(|_| asking(self.design))
    }

    pub(super) fn scenario_from(
        &self,
        question: Question,
        pilot: Option<Pilot>,
    ) -> Result<Scenario> {
        let range = self.range(question)?;
        let share = |amount: Option<f64>| amount.map(|amount| amount / (range.most - range.least));
        let known = match (&pilot, question.outcome().reads()) {
            (Some(pilot), _) => Guess::from(pilot),
            (_, Records::Scores) => Guess { gain: 0.0, spread: 0.03, baseline: 0.5 },
            (_, Records::Ratings) => Guess { gain: 0.0, spread: 0.03, baseline: 0.8 },
            _ => Guess { gain: 0.0, spread: 0.1, baseline: 0.7 },
        };
        let guess = Guess {
            gain: share(self.gain).unwrap_or(known.gain),
            spread: share(self.spread).unwrap_or(known.spread),
            baseline: self.baseline.map_or(known.baseline, |level| range.above_least(level)),
        };
        let of_pilot = |part: fn(&Pilot) -> Option<f64>| pilot.as_ref().and_then(part);
        let prevalence = of_pilot(|it| it.prevalence.map(|share| share.clamp(0.001, 0.999)));
        Ok(Scenario {
            people: self.mix.as_deref().map_or(Ok(People::Guess(guess)), People::of_mix)?,
            missing: self.missing.or(of_pilot(|it| Some(it.missing))).unwrap_or(0.0),
            system_accuracy: self
                .system_accuracy
                .or(of_pilot(|it| it.system_accuracy))
                .unwrap_or(0.7),
            prevalence: self.prevalence.or(prevalence).unwrap_or(0.5),
            noise: share(self.noise).or(of_pilot(Pilot::noise)).unwrap_or(0.2).clamp(0.001, 0.5),
            case_spread: share(self.case_spread)
                .or(of_pilot(|it| Some(it.parts?.cases.sqrt())))
                .unwrap_or(0.1),
            range,
            pilot,
        })
    }

    fn read_pilot(&self, data: &Data, outcome: Outcome) -> Result<Pilot> {
        let opened = Opened::new(data, &self.options, None)?;
        let mut options = opened.options.for_study()?;
        // The workflow is that of the planned study. A pilot with pairs is a crossover if the plan is.
        options.workflow = None;
        let is_crossover = self.design == Some(StudyDesign::Crossover);
        options.design = options.design.or(is_crossover.then_some(DeclaredDesign::Crossover));
        let table = with_returned_sheets(opened.table, &mut options)?;
        let name = table.name().to_owned();
        let study = StudyFile::open(table, &options)?.evidence(&[])?;
        Pilot::new(&study, outcome).map_err(|error| error.in_file(name))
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
    let check = |value| aided_core::Invalid::unless_within(name, value, range.clone());
    Ok(values.into_iter().try_for_each(check)?)
}
