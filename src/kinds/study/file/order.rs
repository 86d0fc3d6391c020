//! What the `order` column shows about which decisions came first.

use super::finding::Finding;
use super::layout::Meeting;
use super::sample::Decision;
use crate::measure::chance::{is_beyond_chance, ln_choose};
use crate::table::{Numbers, Table};

/// Before and after: whether the unaided decision of each pair is the earlier one.
#[derive(Default)]
pub(super) struct PairOrder {
    pairs: usize,
    unknown: usize,
    output_first: usize,
    first_row: Option<usize>,
}

impl PairOrder {
    pub(super) fn add(&mut self, meetings: &[Meeting], order: Option<&Numbers>) {
        for meeting in meetings {
            let (without, Some(with)) = (meeting.first.row(), meeting.second.map(Decision::row))
            else {
                continue;
            };
            self.pairs += 1;
            match order.and_then(|order| order.get(without).partial_cmp(&order.get(with))) {
                Some(std::cmp::Ordering::Less) => {}
                Some(std::cmp::Ordering::Greater) => {
                    self.output_first += 1;
                    self.first_row = Some(self.first_row.map_or(with, |row| row.min(with)));
                }
                _ => self.unknown += 1,
            }
        }
    }

    pub(super) fn findings(&self, table: &Table) -> impl Iterator<Item = Finding> + use<> {
        let Self { pairs, unknown, output_first, first_row } = *self;
        let reversed = first_row
            .map(|row| Finding::OutputFirst { pairs: output_first, line: table.line(row) });
        reversed
            .into_iter()
            .chain((unknown > 0).then_some(Finding::OrderUnknown { unknown, pairs }))
    }
}

/// Crossed: whether people met one condition wholly before the other.
#[derive(Default)]
pub(super) struct Blocks {
    /// The people whose order is known in both conditions, and is not one tie.
    people: usize,
    /// By the condition that came first.
    blocked: [usize; 2],
    /// The chance that random orders would all be blocked in one given direction.
    ln_chance: f64,
}

impl Blocks {
    pub(super) fn add(&mut self, meetings: &[Meeting], order: &Numbers) {
        let times = || {
            let times =
                meetings.iter().map(|Meeting { first, .. }| (first.side(), order.get(first.row())));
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

    pub(super) fn finding(&self) -> Option<Finding> {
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
