//! The parameters of the team world.

use serde::{Deserialize, Serialize};

use crate::Invalid;
use crate::study::population::right_outputs;
use crate::study::{self, Design, Kinds, Outcome, Suite};

/// Every row of a study is held in memory, once for each thread.
const MOST_ENCOUNTERS: u64 = 1_000_000;

/// Defaults never change: they stay out of a cell's id, so a change would move stored results.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TeamParameters {
    pub design: TeamDesign,
    pub people: u32,
    pub cases: u32,
    pub system_accuracy: f64,
    pub kinds: Kinds,
    pub spread: f64,
    pub difficulty: f64,
    /// The share of the suite that is positive.
    pub prevalence: f64,
    /// The chance that a decision is missing.
    pub missing: f64,
    pub recruiting: Recruiting,
    pub suite: Suite,
    /// Whether the study is analysed as one in which people could only keep or adopt.
    pub keep_or_adopt: bool,
    /// The share of people who always contradict the output, which that workflow would forbid.
    pub contrary: f64,
    pub records: Records,
    /// The standard deviation of one score around its mean. Scores run from 0 to 1.
    pub noise: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TeamDesign {
    Crossed,
    BeforeAfter,
    BetweenPeople,
    Crossover,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Recruiting {
    /// Each person's kind is drawn by itself.
    Random,
    /// Each kind gets its share of the places, as nearly as whole people allow.
    InProportion,
}

/// What a study records of each decision beside its answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Records {
    Answers,
    /// A score whose mean is the chance of a right answer.
    Scores,
    /// A rating. That of a positive case beats that of a negative one with the chance of a right answer.
    Ratings,
}

impl Default for TeamParameters {
    fn default() -> Self {
        let study::Parameters { cases, system_accuracy, kinds, .. } = Default::default();
        Self {
            design: TeamDesign::BeforeAfter,
            people: 10,
            cases,
            system_accuracy,
            kinds,
            spread: 0.0,
            difficulty: 0.0,
            prevalence: 0.5,
            missing: 0.0,
            recruiting: Recruiting::Random,
            suite: Suite::Fixed,
            keep_or_adopt: false,
            contrary: 0.0,
            records: Records::Answers,
            noise: 0.2,
        }
    }
}

impl TeamParameters {
    /// The parameters of the study world that has the same people and suite.
    pub(super) fn of_population(&self) -> study::Parameters {
        let Self { cases, system_accuracy, spread, difficulty, missing, .. } = *self;
        let design = match self.design {
            TeamDesign::BeforeAfter => Design::BeforeAfter,
            _ => Design::Crossed,
        };
        let kinds = self.kinds.clone();
        let usual = study::Parameters::default();
        study::Parameters {
            design,
            cases,
            system_accuracy,
            kinds,
            spread,
            difficulty,
            missing,
            ..usual
        }
    }

    pub(super) fn validate(&self) -> Result<(), Invalid> {
        Invalid::unless_within("people", u64::from(self.people), 1..=MOST_ENCOUNTERS)?;
        Invalid::unless_within("prevalence", self.prevalence, 0.001..=0.999)?;
        Invalid::unless_within("contrary", self.contrary, 0.0..=1.0)?;
        Invalid::unless_within("noise", self.noise, 0.001..=0.5)?;
        if u64::from(self.people) * u64::from(self.cases) > MOST_ENCOUNTERS {
            let cause = format!("people × cases is above {MOST_ENCOUNTERS}");
            return Err(Invalid::new("cases", cause, "use fewer people or cases"));
        }
        if self.keep_or_adopt && self.design != TeamDesign::BeforeAfter {
            let cause = "`keep_or_adopt` has no meaning in this design";
            return Err(Invalid::new("keep_or_adopt", cause, "use `design: before_after`"));
        }
        Ok(())
    }

    /// The share of right outputs among the cases that `outcome` counts. A small suite can only come
    /// near to `system_accuracy`.
    pub fn output_accuracy(&self, outcome: Outcome) -> f64 {
        let right = right_outputs(self.system_accuracy, self.cases);
        let counted =
            |cases: u32| (0..cases).filter(|&case| self.counts(outcome, case)).count() as f64;
        counted(right) / counted(self.cases).max(1.0)
    }

    /// A negative case's rating is the same for everybody, so an AUC follows the positive cases alone.
    pub(super) fn counts(&self, outcome: Outcome, case: u32) -> bool {
        match outcome {
            Outcome::Accuracy | Outcome::Score => true,
            Outcome::Sensitivity | Outcome::Auc => self.is_positive(case),
            Outcome::Specificity => !self.is_positive(case),
        }
    }

    /// Positive cases are spread evenly over the suite, and so over right and wrong outputs.
    pub(super) fn is_positive(&self, case: u32) -> bool {
        let so_far = |cases: u32| (f64::from(cases) * self.prevalence).round();
        so_far(case + 1) > so_far(case)
    }
}
