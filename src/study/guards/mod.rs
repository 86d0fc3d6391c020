//! What the typed table shows against the terms of a study's intervals.

mod copies;
mod design;
mod ease;
mod forms;
mod groups;
mod hold;
mod imbalance;
mod order;
mod split;

pub(super) use self::design::{THINKING_TWICE, unknown_outputs};
pub(super) use self::split::ON_THE_SPLIT;
use super::decisions::Decisions;
use super::design::Design;
use super::layout::Layout;
use crate::base::line::Line;
use crate::measure::Guard;

/// Runs every guard of the study's design. `line_of` gives the line of the file on which a decision
/// stands, from its place in the table.
pub(super) fn run(
    decisions: &Decisions,
    layout: &Layout,
    line_of: impl Fn(usize) -> Line,
) -> Vec<Guard> {
    let mut guards = design::check(layout, decisions.people().len());
    match layout.design() {
        Design::BeforeAfter => guards.extend(order::check_pairs(decisions, line_of)),
        Design::Crossover => guards.extend(order::check_crossed(decisions, true)),
        Design::BetweenPeople => guards.extend(groups::check_times(decisions)),
        // A few cases that were decided twice must not hide how the others were dealt.
        _ if 5 * layout.pairs < layout.encounters => {
            let (on_split, on_order) = decisions.both(
                || split::check(decisions, layout),
                || order::check_crossed(decisions, false),
            );
            guards.extend(on_split);
            guards.extend(on_order);
        }
        Design::Crossed | Design::Sparse | Design::Mixed => {}
    }
    guards
}
