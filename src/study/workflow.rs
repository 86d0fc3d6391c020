//! A tool that lets people only keep their answer or adopt the output.
//!
//! The output can then do harm only where it is wrong. If everybody meets the same suite with the
//! same outputs, and a share e of those is wrong, each gain lies in [−e, 1 − e]. That is half the
//! usual range, so far fewer people are needed.

use aided_core::{Answer, Outcome, Output, Quantity, Records, StudyClaim};
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use super::Study;
use super::design::Design;
use crate::base::line::Line;
use crate::base::wording::{counted, thousands};
use crate::interval::Scale;
use crate::measure::{Assumption, Guard, Term};

/// What the tool that people used allowed them to do. No file can show it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Workflow {
    /// After seeing the output, a person could only keep their answer or take the output.
    KeepOrAdopt,
}

/// How a file departs from what the workflow needs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Breach {
    NotBeforeAfter,
    ThirdAnswers { rows: usize, line: Line },
    Sheets,
    MissingDecisions,
    UnknownOutputs,
    UnevenSuite,
}

impl Breach {
    pub(super) fn guard(self) -> Guard {
        let how = match self {
            Self::NotBeforeAfter => "this is not a before-and-after study".into(),
            Self::ThirdAnswers { rows, line } => format!(
                "{} neither the person's first answer nor the output (the first is on line {line})",
                counted(rows as u64, "second answer is", "second answers are"),
            ),
            Self::Sheets => "people answered on sheets, which cannot enforce it".into(),
            Self::MissingDecisions => "some decisions are missing".into(),
            Self::UnknownOutputs => "the output is not known for every decision".into(),
            Self::UnevenSuite => "not everybody had the same cases with the same outputs".into(),
        };
        let message = format!(
            "`--workflow keep_or_adopt` does not apply, because {how}. Leave out --workflow, and the usual interval decides."
        );
        Guard::new("workflow_broken", message, &[Term::KeptOrAdopted])
    }
}

/// Whether the workflow narrows the interval of this quantity.
pub(crate) const fn serves(quantity: Quantity) -> bool {
    matches!(
        quantity.outcome_and_claim(),
        Some((outcome, StudyClaim::OverPeople)) if matches!(outcome.reads(), Records::Answers)
    )
}

impl Study {
    /// What the typed table shows about the workflow, if one was declared. Third answers show only
    /// in the labels, so the reader of the file has looked for those.
    pub(super) fn workflow_guard(&self) -> Option<Guard> {
        self.from_file.workflow?;
        let (decisions, layout) = (self.decisions.all(), &self.layout);
        let breach = if self.design != Design::BeforeAfter {
            Breach::NotBeforeAfter
        } else if layout.pairs < layout.encounters
            || !self.from_file.unreturned.is_empty()
            || decisions.iter().any(|it| it.answer == Answer::Missing)
        {
            Breach::MissingDecisions
        } else if decisions.iter().any(|it| it.output == Output::Unknown) {
            Breach::UnknownOutputs
        } else if !self.has_one_suite() {
            Breach::UnevenSuite
        } else {
            let [wrong, cases] = self.wrong_outputs(Outcome::Accuracy);
            let message = format!(
                "You declared that people could only keep their answer or adopt the output, which is wrong on {} of {}. That narrows the intervals for the gains in accuracy, sensitivity and specificity. \
                 The tool that people used must have enforced this. It is not enough that nobody happened to do otherwise.",
                thousands(wrong as u64),
                counted(cases as u64, "case", "cases"),
            );
            return (!self.breaks_workflow()).then(|| Guard::new("keep_or_adopt", message, &[]));
        };
        Some(breach.guard())
    }

    /// The range that each person's value of `quantity` cannot leave, if the workflow narrows it.
    /// Only groups leave every decision as it is, which the workflow needs.
    pub(super) fn narrowed_range(
        &self,
        quantity: Quantity,
        assumed: &[Assumption],
    ) -> Option<Scale> {
        let applies = self.from_file.workflow.is_some()
            && assumed.iter().all(|it| matches!(it, Assumption::Grouped(_)))
            && serves(quantity);
        let (outcome, _) =
            quantity.outcome_and_claim().filter(|_| applies && !self.breaks_workflow())?;
        let [wrong, cases] = self.wrong_outputs(outcome);
        let share = (cases > 0).then(|| wrong as f64 / cases as f64)?;
        Some(Scale { least: 0.0 - share, most: 1.0 - share })
    }

    fn breaks_workflow(&self) -> bool {
        self.guards.iter().any(|guard| guard.terms.contains(&Term::KeptOrAdopted))
    }

    fn has_one_suite(&self) -> bool {
        let classes = &self.decisions.measurements.is_positive;
        let mut first_seen = vec![None; self.layout.cases.len()];
        self.layout.encounters == self.tallies.len() * self.layout.cases_met().count()
            && self.decisions.all().iter().enumerate().all(|(place, decision)| {
                let own = (decision.output, classes.get(place));
                *first_seen[decision.case as usize].get_or_insert(own) == own
            })
    }

    /// Of the cases that `outcome` counts, how many have a wrong output, and how many there are.
    fn wrong_outputs(&self, outcome: Outcome) -> [usize; 2] {
        let classes = &self.decisions.measurements.is_positive;
        let counts =
            |place: usize| outcome.class().is_none_or(|class| classes.get(place) == Some(&class));
        let suite = self.decisions.people().next().map_or(&[][..], |first| first.decisions);
        let cases =
            || suite.iter().enumerate().filter(|&(place, it)| it.is_aided() && counts(place));
        [cases().filter(|(_, it)| it.output == Output::Wrong).count(), cases().count()]
    }
}
