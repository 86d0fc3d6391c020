//! What the typed table shows against the terms of a study's intervals.

mod copies;
mod ease;
mod finding;
mod forms;
mod groups;
mod hold;
mod imbalance;
mod order;
mod split;

use aided_sim::{Condition, Output};

pub(super) use self::finding::{Finding, PostHocSelection};
use super::decisions::Decisions;
use super::design::Design;
use super::layout::Layout;
use crate::base::line::Line;

/// Runs every guard of the study's design. `line_of` gives the line of the file on which a decision
/// stands, from its place in the table.
pub(super) fn run(
    decisions: &Decisions,
    layout: &Layout,
    line_of: impl Fn(usize) -> Line,
) -> Vec<Finding> {
    let mut findings = of_design(layout, decisions.people().len());
    match layout.design() {
        Design::BeforeAfter => findings.extend(order::check_pairs(decisions, line_of)),
        Design::Crossover => findings.extend(order::check_crossed(decisions, true)),
        Design::BetweenPeople => findings.extend(groups::check_times(decisions)),
        // A few cases that were decided twice must not hide how the others were dealt.
        _ if 5 * layout.pairs < layout.encounters => {
            let (on_split, on_order) = decisions.both(
                || split::check(decisions, layout),
                || order::check_crossed(decisions, false),
            );
            findings.extend(on_split);
            findings.extend(forms::check(decisions, &findings));
            findings.extend(on_order);
        }
        Design::Crossed | Design::Sparse | Design::Mixed => {}
    }
    findings
}

fn of_design(layout: &Layout, people: usize) -> Vec<Finding> {
    let design = layout.design();
    let mut findings = Vec::new();
    let lone_rows = layout.encounters - layout.pairs;
    let rows_in = |side: usize| layout.cases.iter().any(|case| case.rows[side] > 0);
    if let Some(absent) = (0..2).find(|&side| !rows_in(side)) {
        return vec![Finding::ConditionAbsent { with: absent == Condition::With as usize }];
    }
    if layout.people_with_both == 1 {
        findings.push(Finding::OnePersonWithBoth);
    }
    match design {
        Design::BetweenPeople if layout.encounters == people * layout.cases_met().count() => {
            findings.push(Finding::BetweenPeople)
        }
        Design::BetweenPeople => findings.extend([Finding::BetweenPeople, Finding::CasesDiffer]),
        Design::Sparse => findings.push(Finding::Sparse),
        Design::Mixed => {
            findings.push(Finding::Mixed { pairs: layout.pairs, encounters: layout.encounters })
        }
        Design::BeforeAfter if lone_rows > 0 => {
            findings.extend([Finding::ThinkingTwice, Finding::LoneRows(lone_rows)])
        }
        Design::BeforeAfter => findings.push(Finding::ThinkingTwice),
        Design::Crossover if lone_rows > 0 && layout.completes_pairs() => {
            findings.push(Finding::LoneRows(lone_rows))
        }
        Design::Crossed | Design::Crossover => {}
    }
    if design != Design::BetweenPeople && layout.people_with_both < people {
        findings.push(Finding::OneCondition(people - layout.people_with_both));
    }
    findings
}

pub(super) fn unknown_outputs(tallies: &[aided_sim::Tally], has_column: bool) -> Option<Finding> {
    let [without, with] = [Condition::Without, Condition::With].map(|condition| {
        tallies
            .iter()
            .flat_map(|tally| tally.answers(condition, Output::Unknown))
            .map(u64::from)
            .sum::<u64>()
    });
    (without + with > 0).then_some(Finding::OutputMissing { has_column, without, with })
}
