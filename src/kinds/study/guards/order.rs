//! What the positions of decisions show about which came first.

use std::cmp::Ordering;

use super::finding::Finding;
use crate::kinds::study::decisions::{Decisions, PersonRows};
use crate::measure::chance::{is_beyond_chance, ln_choose};

/// In a before-and-after study, checks that the unaided decision of each pair is the earlier one.
pub(super) fn check_pairs(
    decisions: &Decisions,
    line_of: impl Fn(usize) -> u64,
) -> impl Iterator<Item = Finding> {
    let (mut pairs, mut unknown, mut reversed, mut line) = (0, 0, 0, u64::MAX);
    for PersonRows { decisions, positions, start } in decisions.people() {
        for aided in (1..decisions.len()).filter(|&at| decisions[at - 1].case == decisions[at].case)
        {
            pairs += 1;
            match positions.get(aided).and_then(|second| positions[aided - 1].partial_cmp(second)) {
                Some(Ordering::Less) => {}
                Some(Ordering::Greater) => {
                    reversed += 1;
                    line = line.min(line_of(start + aided));
                }
                _ => unknown += 1,
            }
        }
    }
    let reversed = (reversed > 0).then_some(Finding::OutputFirst { pairs: reversed, line });
    reversed.into_iter().chain((unknown > 0).then_some(Finding::OrderUnknown { unknown, pairs }))
}

/// In a crossed study, checks whether people met one condition wholly before the other.
pub(super) fn check_blocks(decisions: &Decisions) -> Option<Finding> {
    let mut blocks = BlockedPeople::default();
    decisions.people().for_each(|person| blocks.add(person));
    blocks.finding()
}

#[derive(Default)]
struct BlockedPeople {
    /// The people whose order is known in both conditions, and is not one tie.
    people: usize,
    /// By the condition that came first.
    blocked: [usize; 2],
    /// The chance that random orders would all be blocked in one given direction.
    ln_chance: f64,
}

impl BlockedPeople {
    fn add(&mut self, person: PersonRows<'_>) {
        let times = || {
            let sides = person.decisions.iter().map(|decision| decision.condition as usize);
            let times = sides.zip(person.positions.iter().copied());
            times.filter(|time| !time.1.is_nan())
        };
        let (mut earliest, mut latest, mut counts) =
            ([f64::INFINITY; 2], [f64::NEG_INFINITY; 2], [0; 2]);
        for (side, time) in times() {
            (earliest[side], latest[side]) = (earliest[side].min(time), latest[side].max(time));
            counts[side] += 1;
        }
        let leads = [0, 1].map(|side| latest[side] <= earliest[1 - side]);
        if leads == [true; 2] {
            return;
        }
        self.people += 1;
        let Some(first) = leads.iter().position(|leads| *leads) else { return };
        self.blocked[first] += 1;
        self.ln_chance -= ln_choose(counts[0] + counts[1], counts[0]);
        // A coarse clock can tie the decisions at the change, and those could be in any order.
        if latest[first] == earliest[1 - first] {
            let tied = || times().filter(|time| time.1 == latest[first]);
            self.ln_chance += ln_choose(tied().count(), tied().filter(|time| time.0 == 0).count());
        }
    }

    fn finding(&self) -> Option<Finding> {
        use std::f64::consts::LN_2;
        let first = usize::from(self.blocked[1] > self.blocked[0]);
        let (most, blocked) = (self.blocked[first], self.blocked[0] + self.blocked[1]);
        let everybody = most == self.people && is_beyond_chance(LN_2 + self.ln_chance);
        // A few exceptions must not excuse the rest: a fair plan starts with either condition alike.
        let tail = (most..=blocked)
            .map(|count| libm::exp(ln_choose(blocked, count) - blocked as f64 * LN_2));
        let lopsided = is_beyond_chance(LN_2 + libm::log(tail.sum()));
        (everybody || lopsided).then_some(Finding::BlockedOrder {
            output_first: first == 1,
            blocked: most,
            people: self.people,
        })
    }
}
