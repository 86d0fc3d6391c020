//! Simulated studies of one size, for one question and one method.

use aided_core::{Quantity, Seed, StudyClaim};
use aided_sim::study::{Arrangement, Design, Parameters, Recruiting, StudyWorld, Suite, Truth};
use rayon::prelude::*;

use super::assumption::People;
use super::{Goal, Question, Scenario};
use crate::audit::{Cell, IntervalCheck, Looks, TrialOutcome};
use crate::base::error::Result;
use crate::interval::obuchowski_rockette::VarianceParts;
use crate::interval::{Interval, Method, Scale};
use crate::measure::{Bar, Verdict};
use crate::study::StudyDesign;
use crate::worlds::{Adapted, Studies};

/// The studies that a thread takes at a time.
const PIECE: u64 = 16;
/// A value this near the bar is on it.
const ON_THE_BAR: f64 = 1e-9;

#[derive(Clone, Copy, Debug)]
pub(super) struct Size {
    pub people: u32,
    pub cases: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Simulation<'a> {
    pub question: Question,
    pub scenario: &'a Scenario,
    pub method: Method,
    pub goal: Goal,
    /// The other rules that the same study must pass.
    pub beside: &'a [Self],
}

impl Simulation<'_> {
    /// Whether each person's counts can be drawn directly, which is much quicker than their decisions.
    pub fn draws_tallies(&self) -> bool {
        let Question { entry, design, keep_or_adopt } = self.question;
        !matches!(entry.quantity, Quantity::Of(..))
            && design != StudyDesign::Crossover
            && !keep_or_adopt
            && (self.method.for_means().is_some() || self.method == Method::Serfling)
    }

    /// The pilot's variances, if the power follows from them by a formula and needs no simulation.
    pub fn formula(&self) -> Option<VarianceParts> {
        let (pilot, design) = (self.scenario.pilot.as_ref()?, self.question.design);
        let is_like_pilot =
            design != StudyDesign::BetweenPeople && design.repeats_cases() == pilot.has_pairs();
        let mut parts = pilot.parts.filter(|_| {
            self.method == Method::ObuchowskiRockette && is_like_pilot && self.beside.is_empty()
        })?;
        if let People::Guess(guess) = self.scenario.people {
            parts.people = guess.spread * guess.spread;
        }
        Some(parts)
    }

    /// The size and the start of the metric's units, in which a score's values are shares of its range.
    fn units(&self) -> [f64; 2] {
        let is_level = matches!(self.question.claim(), Some(StudyClaim::Alone(_)));
        [self.scenario.span(), if is_level { self.scenario.range.least } else { 0.0 }]
    }

    pub fn in_units(&self, share: f64) -> f64 {
        let [span, start] = self.units();
        start + span * share
    }

    /// The bar, as a share of a score's range.
    pub fn bar(&self) -> Bar {
        let [span, start] = self.units();
        match self.goal.bar() {
            Bar::Minimum(level) => Bar::Minimum((level - start) / span),
            Bar::Maximum(level) => Bar::Maximum((level - start) / span),
        }
    }

    fn parameters(&self, Size { people, cases }: Size) -> Parameters {
        let (question, scenario) = (self.question, self.scenario);
        let is_guess = matches!(scenario.people, People::Guess(_));
        let usual = Parameters::default();
        let mut parameters = Parameters {
            design: match question.design {
                StudyDesign::Crossed => Design::Crossed,
                // A number is not kept or adopted, so its two conditions are drawn as in a crossover.
                StudyDesign::BeforeAfter if !question.is_of_numbers() => Design::BeforeAfter,
                StudyDesign::BeforeAfter | StudyDesign::Crossover => Design::Crossover,
                StudyDesign::BetweenPeople => Design::BetweenPeople,
            },
            people,
            cases,
            system_accuracy: match (question.is_of_numbers(), question.turns_on_outputs()) {
                (true, _) => 0.5,
                (false, false) if is_guess => usual.system_accuracy,
                _ => scenario.system_accuracy,
            },
            prevalence: scenario.prevalence,
            missing: scenario.missing,
            // The gain that is assumed for a team is that team's own.
            recruiting: match question.claim() {
                Some(StudyClaim::ForTeam) => Recruiting::InProportion,
                _ => Recruiting::Random,
            },
            suite: if question.is_about_new_cases() { Suite::Resampled } else { Suite::Fixed },
            plan: match (question.claim(), self.method) {
                (Some(StudyClaim::InStudy), Method::Tuned) => Arrangement::Pairs,
                _ => usual.plan,
            },
            keep_or_adopt: question.keep_or_adopt,
            records: question.outcome().reads(),
            noise: scenario.noise,
            ..usual.clone()
        };
        parameters.kinds = scenario.kinds(question, parameters.output_accuracy(question.outcome()));
        if self.draws_tallies() {
            // Counts have no classes and no scores.
            return Parameters { prevalence: usual.prevalence, ..parameters };
        }
        Parameters { draws_each_decision: true, ..parameters }
    }

    fn world(&self, size: Size) -> Result<impl Cell> {
        Studies::of(self.parameters(size)).map(Adapted)
    }

    /// The true value of the metric on a suite of so many `cases`. It is NaN if none of them counts.
    pub fn truth(&self, cases: u32) -> Result<f64> {
        let world = StudyWorld::new(self.parameters(Size { people: 2, cases }))?;
        let quantity = self.question.entry.quantity;
        let truth = match (quantity.outcome_and_claim(), world.truth(quantity)) {
            (Some(pair), _) => world.truth_in_the_limit(pair),
            (None, Some(Truth::Fixed(truth))) => truth,
            (None, _) => f64::NAN,
        };
        Ok((truth * 1e12).round() / 1e12)
    }

    /// The verdict of an endless study, whose bounds close in on the two fills of the missing decisions.
    pub fn verdict_in_the_limit(&self, cases: u32) -> Result<Verdict> {
        let missing = if self.method.is_approximate() { 0.0 } else { self.scenario.missing };
        Ok(self.verdict_on(self.truth(cases)?, missing))
    }

    /// The verdict on `truth` itself, if a share of the decisions is `missing`.
    pub fn verdict_on(&self, truth: f64, missing: f64) -> Verdict {
        let is_level = matches!(self.question.claim(), Some(StudyClaim::Alone(_)));
        let range = if is_level { Scale::RATE } else { self.question.entry.metric.range };
        let lower = truth - missing * (truth - range.least.max(-1.0)) - ON_THE_BAR;
        let upper = truth + missing * (range.most.min(1.0) - truth) + ON_THE_BAR;
        self.bar().judge(Interval { lower, upper })
    }

    fn check(&self, looks: Option<Looks>) -> IntervalCheck {
        let (minimum, maximum) = match self.bar() {
            Bar::Minimum(level) => (Some(level), None),
            Bar::Maximum(level) => (None, Some(level)),
        };
        let catalogued = Some(&self.question.entry.metric);
        let (metric, method) = (self.question.entry.metric.name.into(), self.method.name().into());
        IntervalCheck {
            metric,
            catalogued,
            method,
            minimum,
            maximum,
            looks,
            ..IntervalCheck::default()
        }
    }

    /// Roughly the processor seconds that one study takes. It is the same on every machine.
    pub fn cost(&self, size: Size) -> Result<f64> {
        Ok(self.world(size)?.cost(&[&self.check(None)]))
    }

    /// How many of the studies give `verdict`. No two of those that miss a PASS on some rule are
    /// taken to be the same, so the count errs low however the rules go together.
    pub fn count(&self, verdict: Verdict, size: Size, replications: u64) -> Result<u64> {
        let bar = self.bar();
        let mut count = self.sum(size, None, replications, |outcome| {
            matches!(outcome, TrialOutcome::Interval { interval, .. } if bar.judge(interval) == verdict).into()
        })?;
        for other in self.beside.iter().filter(|_| verdict == Verdict::Pass) {
            count = count.saturating_sub(replications - other.count(verdict, size, replications)?);
        }
        Ok(count)
    }

    /// The mean number of people in a study that stops at its first verdict, or else at `size`.
    pub fn mean_people(&self, size: Size, looks: Looks, replications: u64) -> Result<f64> {
        let people = self.sum(size, Some(looks), replications, |outcome| match outcome {
            TrialOutcome::Looks { people, .. } => people.into(),
            _ => size.people.into(),
        })?;
        Ok(people as f64 / replications as f64)
    }

    /// Every size draws from the same streams, so a larger study holds the smaller one and power rises smoothly.
    fn sum(
        &self,
        size: Size,
        looks: Option<Looks>,
        replications: u64,
        value: impl Fn(TrialOutcome) -> u64 + Sync,
    ) -> Result<u64> {
        let (world, seed) = (self.world(size)?, Seed::new(self.goal.seed).child("plan"));
        let trials = world.trials(&seed, &[&self.check(looks)], self.goal.confidence)?;
        let piece = if self.draws_tallies() { 4 * PIECE } else { PIECE };
        let of_piece = |first: u64| {
            let mut sum = 0;
            trials.run(first..replications.min(first + piece), &mut |_, _, outcome| {
                sum += value(outcome)
            })?;
            Ok(sum)
        };
        (0..replications.div_ceil(piece))
            .into_par_iter()
            .map(|number| of_piece(number * piece))
            .sum()
    }
}
