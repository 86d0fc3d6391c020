//! What a study is, and its main finding in words.

use aided_sim::Condition;
use aided_sim::study::Quantity;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Study;
use super::catalogue::{Entry, entry_for};
use super::design::Design;
use super::values::Count;
use crate::base::wording::counted;
use crate::interval::Confidence;
use crate::measure::Measure;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Facts {
    pub design: Design,
    pub people: u64,
    pub cases: u64,
    pub decisions: u64,
    /// For charts; not stored.
    #[serde(skip)]
    pub persons: Vec<Person>,
}

/// One person's accuracy on the decisions that they made.
#[derive(Clone, Debug)]
pub(crate) struct Person {
    pub name: String,
    pub without: Option<f64>,
    pub with: Option<f64>,
}

impl Facts {
    pub(super) fn of(study: &Study) -> Self {
        let (people, cases, decisions) = (
            study.tallies.len() as u64,
            study.layout.cases_met().count() as u64,
            study.decisions.all().len() as u64,
        );
        let person = |(name, tally): (&String, _)| {
            let [without, with] =
                [Condition::Without, Condition::With].map(|side| Count::right(tally, side).share());
            Person { name: name.clone(), without, with }
        };
        let persons = study.from_file.people.iter().zip(&study.tallies).map(person).collect();
        Self { design: study.design, people, cases, decisions, persons }
    }

    pub(crate) fn size(&self) -> String {
        counted(self.people, "person", "people")
    }

    /// The gain, as this design measures it.
    pub(crate) fn main_entry(&self) -> &'static Entry {
        entry_for(match self.design {
            Design::BetweenPeople => Quantity::GainBetween,
            Design::Crossed | Design::BeforeAfter | Design::Sparse | Design::Mixed => {
                Quantity::Gain
            }
        })
    }

    pub(super) fn answer(
        &self,
        measures: &IndexMap<String, Measure>,
        confidence: Confidence,
    ) -> String {
        let gain = &measures[self.main_entry().metric.name];
        let (Some(estimate), Some(interval)) = (gain.estimate, gain.interval()) else {
            return "This file cannot show what the output does: it needs decisions both with it and without.".into();
        };
        let finding = match &gain.hold {
            Some(_) => "This file cannot show whether the output helps",
            None if interval.lower > 0.0 => "The output helps",
            None if interval.upper < 0.0 => "The output harms",
            None => "It is not yet clear whether the output helps",
        };
        let direction = if estimate < 0.0 { "lower" } else { "higher" };
        let [size, lower, upper] =
            [estimate.abs(), interval.lower, interval.upper].map(|share| 100.0 * share);
        let answer = format!(
            "{finding}: accuracy was {size:.1} points {direction} with it ({} interval {lower:+.1} to {upper:+.1}).",
            confidence.percent()
        );
        gain.hold.as_ref().map_or(answer.clone(), |hold| format!("{answer} {}", hold.reason()))
    }
}
