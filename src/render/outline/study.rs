//! What the report of a study shows, and whom each measure speaks for.

use aided_core::{Condition, Outcome, Output, Quantity, Rate, Records, StudyClaim};

use super::comparisons::{contrasts, differences, omnibus};
use super::{Outline, Section};
use crate::base::wording::counted;
use crate::engine::Report;
use crate::measure::{Measure, Metric};
use crate::study::{CATALOGUE, Design, Facts, entries_for, entry_of};
use crate::table::quoted;

const CAUTIONS: &[&str] = &[
    "Other people, or other cases, may behave otherwise.",
    "People are more careful when they know that they are observed.",
    "If the references came from these people or this system, accuracy measures only how far they agree with themselves.",
];

fn metrics(quantities: &[Quantity]) -> Vec<&'static Metric> {
    entries_for(quantities).map(|entry| &entry.metric).collect()
}

impl Facts {
    pub(super) fn outline(&self, report: &Report) -> Outline {
        use Quantity::*;
        let lead = self.lead_entry().quantity.outcome_and_claim().map(|pair| pair.1);
        let over_people = if self.design == Design::BetweenPeople {
            StudyClaim::Between
        } else {
            StudyClaim::OverPeople
        };
        // The classes are shown once, under the claim that leads. A held narrower claim is left out.
        let of_claim = |claim: StudyClaim| -> Vec<&'static Metric> {
            let outcomes =
                Outcome::ALL.into_iter().filter(|it| it.class().is_none() || lead == Some(claim));
            let applies = |metric: &&Metric| {
                let is_usable = |it: &Measure| {
                    it.can_decide() || it.approximate || metric.name.ends_with("in_study")
                };
                claim == over_people || report.metrics.get(metric.name).is_some_and(is_usable)
            };
            outcomes
                .filter_map(|outcome| Some(&entry_of(outcome, claim)?.metric))
                .filter(applies)
                .collect()
        };
        let of_numbers = Outcome::ALL.into_iter().filter(|it| it.reads() != Records::Answers);
        let levels = of_numbers.flat_map(|outcome| {
            [Condition::Without, Condition::With]
                .map(|condition| Of(outcome, StudyClaim::Alone(condition)))
        });
        let on_output = [
            OverSystem,
            GainWhen(Output::Right),
            GainWhen(Output::Wrong),
            ExcessOverReliance,
            PerPerson(Rate::OverReliance),
            PerPerson(Rate::UnderReliance),
            PerPerson(Rate::SwitchToRight),
            PerPerson(Rate::SwitchToWrong),
        ];
        let population =
            [of_claim(over_people), metrics(&levels.chain(on_output).collect::<Vec<_>>())].concat();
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
            "For these decisions alone, pooled (these cannot decide a rule, and have no interval where people or cases repeat)"
        };
        let time_title = match self.design {
            Design::BeforeAfter => {
                "Seconds for each decision (the time with the output comes on top of the first decision's)"
            }
            _ => "Seconds for each decision (these cannot decide a rule)",
        };
        let mut claims = [
            (
                over_people,
                "For people like these, on this suite of cases (each person counts once)",
                population,
            ),
            (
                StudyClaim::InStudy,
                "For these very people, on these cases",
                of_claim(StudyClaim::InStudy),
            ),
            (
                StudyClaim::ForTeam,
                "For these very people, on new cases like these",
                of_claim(StudyClaim::ForTeam),
            ),
            (
                StudyClaim::InGeneral,
                "For new people like these, on new cases like these",
                of_claim(StudyClaim::InGeneral),
            ),
        ];
        claims.sort_by_key(|claim| Some(claim.0) != lead);
        let sections = claims.into_iter().map(|(_, title, metrics)| (title, metrics)).chain([
            (pooled_title, pooled),
            (time_title, metrics(&[Seconds(Condition::Without), Seconds(Condition::With)])),
        ]);
        let main =
            metrics(&[self.main_entry().quantity, OverSystem, PerPerson(Rate::OverReliance)]);
        let mut leading: Vec<_> = self.lead_entries().map(|entry| &entry.metric).collect();
        leading.extend(
            main.into_iter().filter(|metric| !self.leads.iter().any(|name| name == metric.name)),
        );
        Outline {
            description: self.description(report),
            sections: sections
                .map(|(title, metrics)| Section { title: title.into(), metrics })
                .collect(),
            listings: vec![contrasts(report), differences(report), omnibus(report)],
            leading,
            cautions: CAUTIONS,
        }
    }

    fn description(&self, report: &Report) -> String {
        let design = match self.design {
            Design::Crossed => {
                "crossed: each person saw the output on some cases and not on others"
            }
            Design::BeforeAfter => {
                "before_after: each case was decided both without the output and with it"
            }
            Design::Crossover => {
                "crossover: each case was decided in both conditions, with a washout between"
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
        let mut description = match self.cases {
            0 => format!(
                "A study of {}, with one total for each condition that they have.",
                self.size()
            ),
            _ => format!("A study of {}, {cases} and {decisions}.", self.size()),
        };
        description += &format!(" Its design is {design}.");
        let arms = report.with.iter().zip(&report.without);
        description.extend(arms.map(|(with, without)| {
            format!(
                " These figures are for two arms alone: {} with the output, and {} without.",
                quoted(with),
                quoted(without)
            )
        }));
        description.extend(
            self.positive.iter().map(|label| format!(" The positive label is {}.", quoted(label))),
        );
        let on_classes =
            report.metrics.get("sensitivity_difference").and_then(|it| it.reason.as_ref());
        if self.positive.is_none() && on_classes.is_some_and(|reason| reason.contains("--positive"))
        {
            description +=
                " For sensitivity and specificity, name one of two labels with --positive.";
        }
        description
    }
}
