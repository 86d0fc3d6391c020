//! Whether two separate groups of people worked at different times.

use super::order::Shift;
use crate::measure::chance::is_unlikely;
use crate::measure::{Guard, Term};
use crate::study::decisions::Decisions;
use crate::table::Flag;

pub(super) fn check_times(decisions: &Decisions) -> Option<Guard> {
    let (mut starts, mut lengths) = (Vec::new(), Vec::new());
    for person in decisions.people() {
        let known = || person.positions.iter().copied().filter(|position| !position.is_nan());
        if let (Some(first), Some(last)) = (known().reduce(f64::min), known().reduce(f64::max)) {
            starts.push((first, person.decisions[0].is_aided()));
            lengths.push(last - first);
        }
    }
    let shift = Shift::of(&mut starts)?;
    // On a clock that each person starts for themselves, the starts lie closer together than one
    // person's work is long, and say nothing about who came first.
    let middle = lengths.len() / 2;
    let typical_length = *lengths.select_nth_unstable_by(middle, f64::total_cmp).1;
    let is_shared = starts.last()?.0 - starts[0].0 > typical_length;
    (is_shared && is_unlikely(shift.ln_chance())).then(|| {
        let message = format!(
            "The group {} the output worked earlier than the other, by more than chance explains. Anything that changed in between can look like the output's effect. {}",
            if shift.size < 0.0 { "with" } else { "without" },
            Flag::new("planned", "order").answers("Did chance choose each person's group as they arrived?"),
        );
        Guard::new("groups_apart", message, &[Term::AlikeGroups])
    })
}
