//! The parameters of the world of readers.

use aided_core::Invalid;
use serde::{Deserialize, Serialize};

use crate::study::Design;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ReaderParameters {
    /// In a crossover, chance orders each person's conditions.
    pub design: Design,
    pub people: u32,
    pub cases: u32,
    /// The conditions, of which the second is set against the first. Any others are dealt cases too.
    pub arms: u32,
    /// The chance that a case is positive.
    pub prevalence: f64,
    pub structure: Structure,
    /// How far the ratings of positive cases lie above those of negative ones, without the output.
    pub separation: f64,
    /// What the output adds to that, for the people whom it does not harm.
    pub gain: f64,
    /// The share of people whom the output drops to chance, and slows.
    pub harmed: f64,
    /// The median score without the output. Scores are lognormal, as times are.
    pub median_score: f64,
    /// What the output multiplies the scores by, for the people whom it does not harm.
    pub score_ratio: f64,
    /// The standard deviation of log scores, for each unit of the structure's variances.
    pub skew: f64,
    pub score_cap: f64,
    /// The chance that a decision, its rating and its score are all missing.
    pub missing: f64,
    pub mistake: Option<ReaderMistake>,
    /// The size of the mistake, from 0 to 1.
    pub strength: f64,
}

/// Roe and Metz's structures. The first letter says whether a case's ratings are highly or lowly
/// correlated, and the second whether people differ much or little.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Structure {
    #[serde(rename = "HH")]
    HighHigh,
    #[serde(rename = "HL")]
    HighLow,
    #[serde(rename = "LH")]
    LowHigh,
    #[serde(rename = "LL")]
    LowLow,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReaderMistake {
    /// An aided decision that is wrong or slow loses its row, with the chance `strength`.
    RowsLost,
    /// Everybody meets the aided cases last, and has improved by then in proportion to `strength`.
    AidedLast,
    /// Every second person improves halfway through their work, in proportion to `strength`.
    SomeImprove,
}

impl Default for ReaderParameters {
    fn default() -> Self {
        Self {
            design: Design::Crossover,
            people: 5,
            cases: 100,
            arms: 2,
            prevalence: 0.5,
            structure: Structure::HighHigh,
            separation: 1.5,
            gain: 0.0,
            harmed: 0.0,
            median_score: 20.0,
            score_ratio: 1.0,
            skew: 0.7,
            score_cap: 60.0,
            missing: 0.0,
            mistake: None,
            strength: 1.0,
        }
    }
}

/// The variances of the six effects on a rating. Those of `person` and `case` each come twice: once
/// alone, and once together with the condition.
#[derive(Clone, Copy)]
pub(super) struct Variances {
    pub person: f64,
    pub case: f64,
    pub person_by_case: f64,
    pub noise: f64,
}

impl ReaderParameters {
    pub(super) fn validate(&self) -> Result<(), Invalid> {
        if ![Design::Crossover, Design::Crossed, Design::BetweenPeople].contains(&self.design) {
            let fix = "use crossover, crossed or between_people";
            return Err(Invalid::new("design", "readers cannot have this `design`", fix));
        }
        Invalid::unless_within("people", self.people, 1..=10_000)?;
        Invalid::unless_within("cases", self.cases, 2..=(2_000_000 / self.people).min(5_000))?;
        Invalid::unless_within("arms", self.arms, 2..=5)?;
        Invalid::unless_within("prevalence", self.prevalence, 0.001..=0.999)?;
        Invalid::unless_within("separation", self.separation, 0.0..=5.0)?;
        Invalid::unless_within("gain", self.gain, -5.0..=5.0)?;
        Invalid::unless_within("harmed", self.harmed, 0.0..=1.0)?;
        Invalid::unless_within("median_score", self.median_score, 0.001..=10_000.0)?;
        Invalid::unless_within("score_ratio", self.score_ratio, 0.01..=100.0)?;
        Invalid::unless_within("skew", self.skew, 0.01..=3.0)?;
        Invalid::unless_within("score_cap", self.score_cap, 0.001..=100_000.0)?;
        Invalid::unless_within("missing", self.missing, 0.0..=1.0)?;
        Invalid::unless_within("strength", self.strength, 0.0..=1.0)
    }

    pub(super) fn variances(&self) -> Variances {
        use Structure::*;
        // Roe and Metz tabulate three separations, and the nearest is taken.
        let person = match (self.structure, self.separation) {
            (HighLow | LowLow, _) => 0.0055,
            (_, ..1.125) => 0.011,
            (_, ..2.0) => 0.030,
            _ => 0.056,
        };
        let (case, noise) = match self.structure {
            HighHigh | HighLow => (0.3, 0.2),
            LowHigh | LowLow => (0.1, 0.6),
        };
        Variances { person, case, person_by_case: 0.2, noise }
    }
}
