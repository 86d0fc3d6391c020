//! What the typed table shows against the terms of a study's intervals.

mod design;
mod groups;
mod hold;
mod order;

pub(super) use self::design::unknown_outputs;
use super::decisions::Decisions;
use super::design::Design;
use super::layout::Layout;
use crate::base::line::Line;
use crate::measure::Guard;

/// Runs the guards that are the same for every metric. `line_of` gives the line of the file on which
/// a decision stands, from its place in the table.
pub(super) fn run(
    decisions: &Decisions,
    layout: &Layout,
    planned: &[&str],
    line_of: impl Fn(usize) -> Line,
) -> Vec<Guard> {
    let mut guards = design::check(layout, decisions.people().len());
    match layout.design() {
        Design::BeforeAfter => guards.extend(order::check_pairs(decisions, line_of)),
        Design::BetweenPeople => {
            guards.extend(groups::check_times(decisions).filter(|_| !planned.contains(&"order")))
        }
        _ => guards.extend(order::check_periods(decisions, layout)),
    }
    guards
}
