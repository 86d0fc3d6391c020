//! A study in words: what it is, what it found, and whom each measure speaks for.

use aided_sim::study::{Quantity, Rate};
use aided_sim::{Condition, Output};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Study;
use super::catalogue::{CATALOGUE, Entry, entries_for};
use super::terms::Design;
use super::values::Count;
use crate::base::wording::counted;
use crate::engine::Report;
use crate::interval::Confidence;
use crate::measure::{Measure, Metric};
use crate::render::outline::{Outline, Section};

const CAUTIONS: &[&str] = &[
    "Other people, or other cases, may behave otherwise.",
    "People are more careful when they know that they are observed.",
    "If the references came from these people or this system, accuracy is only agreement.",
];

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

fn metrics(quantities: &[Quantity]) -> Vec<&'static Metric> {
    entries_for(quantities).map(|entry| &entry.metric).collect()
}

impl Facts {
    pub(super) fn of(study: &Study) -> Self {
        let (people, cases, decisions) =
            (study.tallies.len() as u64, study.cases as u64, study.decisions.all().len() as u64);
        let person = |(name, tally): (&String, _)| {
            let [without, with] =
                [Condition::Without, Condition::With].map(|side| Count::right(tally, side).share());
            Person { name: name.clone(), without, with }
        };
        let persons = study.people.iter().zip(&study.tallies).map(person).collect();
        Self { design: study.design, people, cases, decisions, persons }
    }

    pub(crate) fn size(&self) -> String {
        counted(self.people, "person", "people")
    }

    /// The gain, as this design measures it.
    pub(crate) fn main_entry(&self) -> &'static Entry {
        &CATALOGUE[usize::from(self.design == Design::BetweenPeople)]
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

    pub(crate) fn outline(&self, report: &Report) -> Outline {
        use Quantity::*;
        let population = metrics(&[
            self.main_entry().quantity,
            OverSystem,
            GainWhen(Output::Right),
            GainWhen(Output::Wrong),
            ExcessOverReliance,
            PerPerson(Rate::OverReliance),
            PerPerson(Rate::UnderReliance),
            PerPerson(Rate::SwitchToRight),
            PerPerson(Rate::SwitchToWrong),
        ]);
        let pooled: Vec<_> = CATALOGUE
            .iter()
            .filter(|entry| matches!(entry.quantity, Pooled(_)))
            .map(|entry| &entry.metric)
            .collect();
        let pooled_title = if pooled
            .iter()
            .any(|metric| report.can_decide.iter().any(|name| name == metric.name))
        {
            "For decisions like these, pooled"
        } else {
            "For these decisions alone, pooled (the intervals may be too narrow, and decide nothing)"
        };
        let time_title = match self.design {
            Design::BeforeAfter => {
                "Seconds a decision (the time with the output is extra time, not a saving)"
            }
            _ => "Seconds a decision (described only)",
        };
        let sections = [
            ("For people like these, on this suite of cases (each person counts once)", population),
            ("For these very people, on these cases", metrics(&[GainInStudy])),
            (pooled_title, pooled),
            (time_title, metrics(&[Seconds(Condition::Without), Seconds(Condition::With)])),
        ];
        Outline {
            description: self.description(),
            sections: sections
                .into_iter()
                .map(|(title, metrics)| Section { title: title.into(), metrics })
                .collect(),
            listings: Vec::new(),
            leading: metrics(&[
                self.main_entry().quantity,
                OverSystem,
                PerPerson(Rate::OverReliance),
            ]),
            cautions: CAUTIONS,
        }
    }

    fn description(&self) -> String {
        let design = match self.design {
            Design::Crossed => {
                "crossed: each person saw the output on some cases and not on others"
            }
            Design::BeforeAfter => {
                "before_after: each case was decided both without the output and with it"
            }
            Design::BetweenPeople => "between_people: nobody has both conditions",
            Design::Sparse => {
                "sparse: each case was decided once in each condition, by different people"
            }
            Design::Mixed => {
                "mixed: some cases were decided twice by one person, and many were not"
            }
        };
        let (cases, decisions) = (
            counted(self.cases, "case", "cases"),
            counted(self.decisions, "decision", "decisions"),
        );
        format!("A study of {}, {cases} and {decisions}. Its design is {design}.", self.size())
    }
}
