//! Whether a measure with given terms may decide a rule on this study.

use super::finding::Finding;
use crate::kinds::study::Study;
use crate::kinds::study::terms::{Comparison, Design, Terms};
use crate::measure::Hold;

impl Study {
    /// Why a rule with these terms may not decide: too little to compare, then the design, then
    /// the guards, then repeats in a pooled rate.
    pub(crate) fn hold(&self, terms: Terms, cases_assigned_at_random: bool) -> Option<Hold> {
        let reason = |applies: &dyn Fn(&Finding) -> bool| {
            self.findings
                .iter()
                .find(|finding| applies(finding))
                .map(|finding| finding.note().message)
        };
        reason(&|finding| leaves_nothing_to_compare(finding, terms))
            .map(Hold::insufficient)
            .or_else(|| self.wrong_design(terms))
            .or_else(|| reason(&|finding| needs_review(finding, terms, cases_assigned_at_random)).map(Hold::manual_review))
            .or_else(|| {
                let repeated = self.repeats.in_denominator(terms.independent_trials?)?;
                Some(Hold::manual_review(format!(
                    "The same {repeated} recur among these decisions, and this interval holds only for independent ones."
                )))
            })
    }

    fn wrong_design(&self, terms: Terms) -> Option<Hold> {
        match (terms.comparison, self.design) {
            (_, Design::Crossed | Design::Sparse) if terms.needs_pairs => Some(Hold::insufficient(
                "Nobody decided a case both before and after seeing the output, so there is no switch to count.",
            )),
            (Some(Comparison::InStudy), Design::BeforeAfter) => Some(Hold::manual_review(
                "This measure needs a crossed study, and this one is before and after. Use `accuracy_difference`.",
            )),
            (Some(Comparison::BetweenPeople), design) if design != Design::BetweenPeople => {
                Some(Hold::manual_review(
                    "This measure needs separate groups, and here some people worked in both conditions. Use `accuracy_difference`.",
                ))
            }
            _ => None,
        }
    }
}

/// Whether the measure sets people against themselves.
fn is_within_people(terms: Terms) -> bool {
    terms.needs_pairs
        || matches!(terms.comparison, Some(Comparison::WithinPeople | Comparison::InStudy))
}

fn leaves_nothing_to_compare(finding: &Finding, terms: Terms) -> bool {
    match finding {
        Finding::ConditionAbsent { .. } => terms.comparison.is_some() || terms.needs_pairs,
        Finding::OnePersonWithBoth | Finding::BetweenPeople => is_within_people(terms),
        _ => false,
    }
}

fn needs_review(finding: &Finding, terms: Terms, cases_assigned_at_random: bool) -> bool {
    match finding {
        Finding::Sparse
        | Finding::Mixed { .. }
        | Finding::OutputFirst { .. }
        | Finding::SplitNotRandom { .. }
        | Finding::BlockedOrder { .. } => is_within_people(terms),
        Finding::SplitsRepeat => terms.comparison == Some(Comparison::InStudy),
        Finding::CasesDiffer => {
            terms.comparison == Some(Comparison::BetweenPeople) && !cases_assigned_at_random
        }
        Finding::FilterAfterTheFact { .. } | Finding::LabelSpelling(_) => true,
        Finding::OtherScale { outputs, .. } => terms.needs_output || !outputs,
        Finding::OutputMissing { without, with, .. } => {
            terms.needs_output && (*with > 0 || *without > 0 && terms.comparison.is_some())
        }
        Finding::ConditionAbsent { .. }
        | Finding::OnePersonWithBoth
        | Finding::BetweenPeople
        | Finding::ThinkingTwice
        | Finding::LoneRows(_)
        | Finding::OneCondition(_)
        | Finding::OrderUnknown { .. }
        | Finding::Placeholders { .. }
        | Finding::PlaceholderReference { .. }
        | Finding::NeverReference { .. }
        | Finding::PersonSpelling(_) => false,
    }
}
