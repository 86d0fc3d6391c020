//! What the report of a study shows, and whom each measure speaks for.

use aided_sim::study::{Quantity, Rate};
use aided_sim::{Condition, Output};

use super::{Outline, Section};
use crate::base::wording::counted;
use crate::engine::Report;
use crate::kinds::study::{CATALOGUE, Design, Facts, entries_for};
use crate::measure::Metric;

const CAUTIONS: &[&str] = &[
    "Other people, or other cases, may behave otherwise.",
    "People are more careful when they know that they are observed.",
    "If the references came from these people or this system, accuracy is only agreement.",
];

fn metrics(quantities: &[Quantity]) -> Vec<&'static Metric> {
    entries_for(quantities).map(|entry| &entry.metric).collect()
}

impl Facts {
    pub(super) fn outline(&self, report: &Report) -> Outline {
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
