//! Which findings keep a metric from deciding a rule. It follows from the metric's terms alone.

use aided_sim::Condition;
use aided_sim::study::{Quantity, Rate, StudyClaim};

use super::finding::Finding;
use super::imbalance::Imbalance;
use crate::kinds::study::Study;
use crate::kinds::study::catalogue::Entry;
use crate::kinds::study::design::Design;
use crate::kinds::study::workflow;
use crate::measure::{Declarations, Hold, Metric, Term};

impl Study {
    /// Why a rule on this metric may not decide. The reason given is the first of: too little to
    /// compare, the design, a guard, and repeats in a pooled rate.
    pub(crate) fn hold(&self, entry: &Entry, declared: Declarations) -> Option<Hold> {
        let metric = &entry.metric;
        // Such a claim is sound with one split for everybody, if chance gave each case its condition.
        let takes_cases_as_units =
            matches!(entry.quantity, Quantity::Of(_, StudyClaim::ForTeam | StudyClaim::InGeneral));
        let broken = |finding: &&Finding| match finding {
            Finding::UnevenForms(parts) => {
                parts.iter().any(|&part| metric.rests_on(Term::EvenForms(part)))
            }
            Finding::WorkflowBroken(_) => workflow::serves(entry.quantity),
            _ => terms_broken_by(finding).iter().any(|&term| metric.rests_on(term)),
        };
        let (lacks, faults): (Vec<_>, Vec<_>) = self
            .findings
            .iter()
            .filter(broken)
            .partition(|finding| leaves_nothing_to_compare(finding));
        let lacks =
            lacks.into_iter().map(|lack| Hold::insufficient(lack.code(), lack.note().message));
        let faults = faults
            .into_iter()
            .filter(|fault| match fault {
                Finding::CasesDiffer => !declared.cases_assigned_at_random,
                Finding::SplitNotRandom { same: true, .. } => !(takes_cases_as_units && declared.cases_assigned_at_random),
                Finding::Periods => !declared.no_period_effect,
                _ => true,
            })
            .filter_map(|fault| {
                let hold = self.unless_planned(fault, metric)?;
                Some(match takes_cases_as_units && matches!(fault, Finding::SplitNotRandom { same: true, .. }) {
                    true => hold.and("If chance gave each case its condition, say `cases_assigned_at_random: true` in the rule."),
                    false => hold,
                })
            });
        let holds = lacks.chain(self.wrong_design(metric)).chain(faults);
        holds.chain(self.repeats_in(entry.quantity)).reduce(Hold::along_with)
    }

    /// A test of chance fires on about one honest study in a thousand, and a rate may be meant to
    /// speak for one part of a study, so `--planned` can lift these holds. It cannot when the
    /// metric compares the conditions and luck is out of the question.
    fn unless_planned(&self, fault: &Finding, metric: &Metric) -> Option<Hold> {
        let compares = metric.rests_on(Term::BothConditions);
        let may_lift = |imbalance: &Imbalance| {
            !compares || !imbalance.rules_out_luck(metric.rests_on(Term::IndependentDecisions))
        };
        let order = ("order", self.from_file.is_order_planned);
        let lifted_by = match fault {
            Finding::SplitNotRandom { imbalance, .. } | Finding::EasyCasesAided(imbalance) => {
                may_lift(imbalance).then_some(("condition", self.from_file.is_split_planned))
            }
            Finding::BlockedOrder { imbalance, .. } => may_lift(imbalance).then_some(order),
            Finding::GroupsApart { .. } => Some(order),
            Finding::UnevenForms(_) => Some(("condition", self.from_file.is_split_planned)),
            _ => None,
        };
        let hold = Hold::manual_review(fault.code(), fault.note().message);
        let case = match compares && !matches!(fault, Finding::UnevenForms(_)) {
            true => "the plan was truly drawn at random, and this draw is just a rare one",
            false => "the rule is meant to speak only for the decisions as they were dealt",
        };
        match lifted_by {
            None => Some(hold),
            Some((_, true)) => None,
            Some((field, false)) => {
                Some(hold.and(&format!("If {case}, give `--planned {field}`.")))
            }
        }
    }

    fn wrong_design(&self, metric: &Metric) -> Option<Hold> {
        const CODE: &str = "wrong_design";
        match self.design {
            Design::Crossed | Design::Sparse | Design::Crossover
                if metric.rests_on(Term::Pairs) =>
            {
                Some(Hold::insufficient(
                    CODE,
                    "Nobody decided a case both before and after seeing the output, so there is no switch to count.",
                ))
            }
            Design::BeforeAfter | Design::Crossover
                if metric.rests_on(Term::IndependentDecisions) =>
            {
                Some(Hold::manual_review(
                    CODE,
                    "This measure needs a crossed study, and here people decided each case twice. Use the same metric with `_for_team` in place of `_in_study`.",
                ))
            }
            design if design != Design::BetweenPeople && metric.rests_on(Term::SeparateGroups) => {
                Some(Hold::manual_review(
                    CODE,
                    "This measure needs separate groups, and here some people worked in both conditions. Use the same metric without `_between`.",
                ))
            }
            _ => None,
        }
    }

    pub(crate) fn repeats_in(&self, quantity: Quantity) -> Option<Hold> {
        let rate = match quantity {
            Quantity::Pooled(rate) => rate,
            Quantity::Seconds(Condition::With) => Rate::AccuracyWith,
            Quantity::Seconds(Condition::Without) => Rate::AccuracyWithout,
            _ => return None,
        };
        let reason = format!(
            "The same {} recur among these decisions, but this interval is valid only when every decision is independent of the others.",
            self.repeats.in_rate(rate)?
        );
        Some(Hold::manual_review(Hold::NOT_INDEPENDENT, reason))
    }
}

fn leaves_nothing_to_compare(finding: &Finding) -> bool {
    matches!(
        finding,
        Finding::ConditionAbsent { .. } | Finding::OnePersonWithBoth | Finding::BetweenPeople
    )
}

fn terms_broken_by(finding: &Finding) -> &'static [Term] {
    match finding {
        Finding::ConditionAbsent { .. } => &[Term::BothConditions],
        Finding::OnePersonWithBoth => &[Term::SeveralPeople],
        Finding::BetweenPeople => &[Term::WithinPeople],
        Finding::OneCondition(_) => &[Term::EverybodyInBoth],
        Finding::Sparse | Finding::Mixed { .. } | Finding::OutputFirst { .. } => &[Term::OneDesign],
        Finding::CasesDiffer | Finding::GroupsApart { .. } => &[Term::AlikeGroups],
        Finding::Periods => &[Term::NoPeriodEffect],
        Finding::RatedInForms => &[Term::NoForms],
        Finding::SplitNotRandom { imbalance, .. } if imbalance.is_among_people() => {
            &[Term::FairSplit]
        }
        Finding::BlockedOrder { imbalance, .. } if imbalance.is_among_people() => {
            &[Term::FairOrder]
        }
        Finding::SplitNotRandom { .. }
        | Finding::BlockedOrder { .. }
        | Finding::SplitsRepeat
        | Finding::EasyCasesAided(_) => &[Term::IndependentDecisions],
        Finding::FilterAfterTheFact { .. } | Finding::NotAsAssigned { .. } => {
            &[Term::FairSelection]
        }
        Finding::LabelSpelling(_) | Finding::OtherScale { outputs: false, .. } => {
            &[Term::ComparableLabels]
        }
        Finding::OutputMissing { with: 0, .. } => &[Term::HiddenOutputs],
        Finding::OutputMissing { .. } | Finding::OtherScale { outputs: true, .. } => {
            &[Term::ShownOutputs]
        }
        Finding::ThinkingTwice
        | Finding::KeptOrAdopted { .. }
        | Finding::WorkflowBroken(_)
        | Finding::LoneRows(_)
        | Finding::UnevenForms(_)
        | Finding::OrderUnknown { .. }
        | Finding::NoOrder
        | Finding::Unreturned { .. }
        | Finding::Placeholders { .. }
        | Finding::PlaceholderReference { .. }
        | Finding::NeverReference { .. } => &[],
    }
}
