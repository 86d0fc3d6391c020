//! What is kept of a row's replications. Every sum is an integer, so the order of adding cannot matter.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::moments::{KeptBounds, Moments, Powers};
use super::paired_sums::PairedSums;
use crate::audit::{GateOutcome, MethodError, TrialOutcome};
use crate::interval::Interval;
use crate::measure::{Bar, Verdict};

/// Values for a claim on a mean are kept in this many bins, so memory does not grow with replications.
pub(in crate::audit) const BINS: u32 = 1 << 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::audit) struct Sums {
    pub replications: u64,
    pub undefined: u64,
    pub lower_misses: u64,
    pub upper_misses: u64,
    pub events: u64,
    /// The first replication that missed, or in which the event happened.
    pub first_miss: Option<u64>,
    pub passes: u64,
    pub fails: u64,
    pub truth: Moments,
    pub width: Moments,
    /// The estimate less the truth; for a claim on a mean, the value.
    pub error: Moments,
    /// How many values fell in each bin, rounded down.
    pub values: BTreeMap<u32, u64>,
    #[serde(default, skip_serializing_if = "is_blank")]
    pub gate: GateCounts,
    #[serde(default, skip_serializing_if = "is_blank")]
    pub looks: LookCounts,
    #[serde(default, skip_serializing_if = "is_blank")]
    pub error_powers: Powers,
    /// The standard errors that the method gave.
    #[serde(default, skip_serializing_if = "is_blank")]
    pub standard_errors: Powers,
    #[serde(default, skip_serializing_if = "is_blank")]
    pub bounds: KeptBounds,
    #[serde(default, skip_serializing_if = "is_blank")]
    pub paired: Option<Box<PairedSums>>,
    /// The intervals that bound only one side.
    #[serde(default, skip_serializing_if = "is_blank")]
    pub one_sided: u64,
    /// The studies, among the `undefined`, on which a caller's method failed.
    #[serde(default, skip_serializing_if = "is_blank")]
    pub errors: u64,
    #[serde(default, skip_serializing_if = "is_blank")]
    pub first_error: Option<MethodError>,
}

/// What only a row that goes through the gate counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::audit) struct GateCounts {
    pub held: u64,
    /// The studies whose truth breaks the bar.
    pub false_rules: u64,
    pub wrong_passes: u64,
    /// The wrong passes if the interval alone had decided.
    pub unguarded_wrong_passes: u64,
}

/// What only a row with several looks counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::audit) struct LookCounts {
    /// The people of all the studies, each up to its last look.
    pub people: u64,
    /// The studies in which one side missed at one look, and the other side at another.
    pub both_missed: u64,
}

pub(in crate::audit) fn is_blank<T: Default + PartialEq>(counts: &T) -> bool {
    *counts == T::default()
}

impl Sums {
    #[inline]
    pub fn add(&mut self, replication: u64, outcome: TrialOutcome, bar: Option<Bar>) {
        self.replications += 1;
        let mut missed = false;
        match outcome {
            TrialOutcome::Interval { truth, estimate, se, interval }
                if (interval.upper - interval.lower).is_finite() =>
            {
                se.into_iter().for_each(|se| self.standard_errors.add(se));
                let (low, high) = (interval.lower > truth, interval.upper < truth);
                missed = self.add_interval([truth, estimate], interval, [low, high], bar);
            }
            TrialOutcome::Looks { truth, estimate, interval, missed: sides, people } => {
                self.looks.people += u64::from(people);
                self.looks.both_missed += u64::from(sides == [true; 2]);
                missed = self.add_interval([truth, estimate], interval, sides, bar);
            }
            TrialOutcome::OneSided { truth, interval } => {
                self.one_sided += 1;
                missed = self.add_misses(
                    truth,
                    interval,
                    [interval.lower > truth, interval.upper < truth],
                    bar,
                );
            }
            TrialOutcome::Failed => {
                self.undefined += 1;
                self.errors += 1;
            }
            TrialOutcome::Gate(outcome) => {
                self.add_ruling(outcome, bar);
                missed = outcome.is_miss;
            }
            TrialOutcome::Undefined | TrialOutcome::Interval { .. } => self.undefined += 1,
            TrialOutcome::Event(happened) => {
                self.events += u64::from(happened);
                missed = happened;
            }
            TrialOutcome::Value(value) => {
                self.error.add(value);
                *self
                    .values
                    .entry(((value * f64::from(BINS)) as u32).min(BINS - 1))
                    .or_default() += 1;
            }
        }
        if missed {
            self.note_miss(replication);
        }
    }

    /// Returns whether either side missed.
    #[inline(always)]
    fn add_interval(
        &mut self,
        [truth, estimate]: [f64; 2],
        interval: Interval,
        sides: [bool; 2],
        bar: Option<Bar>,
    ) -> bool {
        self.width.add(interval.upper - interval.lower);
        self.error.add(estimate - truth);
        self.error_powers.add(estimate - truth);
        self.add_misses(truth, interval, sides, bar)
    }

    #[inline(always)]
    fn add_misses(
        &mut self,
        truth: f64,
        interval: Interval,
        [low, high]: [bool; 2],
        bar: Option<Bar>,
    ) -> bool {
        self.lower_misses += u64::from(low);
        self.upper_misses += u64::from(high);
        self.truth.add(truth);
        self.add_verdict(bar.map(|bar| bar.judge(interval)));
        low || high
    }

    #[inline(always)]
    fn add_verdict(&mut self, verdict: Option<Verdict>) {
        self.passes += u64::from(verdict == Some(Verdict::Pass));
        self.fails += u64::from(verdict == Some(Verdict::Fail));
    }

    fn add_ruling(&mut self, outcome: GateOutcome, bar: Option<Bar>) {
        let GateOutcome { truth, interval, verdict, is_held, is_rule_false, is_miss, .. } = outcome;
        let unguarded = bar.zip(interval).map(|(bar, interval)| bar.judge(interval));
        let is_wrong = |verdict| is_rule_false && verdict == Some(Verdict::Pass);
        self.events += u64::from(is_miss);
        self.truth.add(truth);
        self.add_verdict(Some(verdict));
        self.gate.held += u64::from(is_held);
        self.gate.false_rules += u64::from(is_rule_false);
        self.gate.wrong_passes += u64::from(is_wrong(Some(verdict)));
        self.gate.unguarded_wrong_passes += u64::from(is_wrong(unguarded));
    }

    pub fn merge(&mut self, other: &Self) {
        self.replications += other.replications;
        self.undefined += other.undefined;
        self.lower_misses += other.lower_misses;
        self.upper_misses += other.upper_misses;
        self.events += other.events;
        self.one_sided += other.one_sided;
        self.errors += other.errors;
        other.first_error.iter().for_each(|error| self.note_error(error));
        self.passes += other.passes;
        self.fails += other.fails;
        self.gate.held += other.gate.held;
        self.gate.false_rules += other.gate.false_rules;
        self.gate.wrong_passes += other.gate.wrong_passes;
        self.gate.unguarded_wrong_passes += other.gate.unguarded_wrong_passes;
        self.looks.people = self.looks.people.saturating_add(other.looks.people);
        self.looks.both_missed += other.looks.both_missed;
        other.first_miss.into_iter().for_each(|replication| self.note_miss(replication));
        self.truth.merge(other.truth);
        self.width.merge(other.width);
        self.error.merge(other.error);
        self.error_powers.merge(&other.error_powers);
        self.standard_errors.merge(&other.standard_errors);
        self.bounds.0.extend(&other.bounds.0);
        if let Some(paired) = &other.paired {
            self.paired.get_or_insert_default().merge(paired);
        }
        for (&bin, &count) in &other.values {
            *self.values.entry(bin).or_default() += count;
        }
    }

    fn note_miss(&mut self, replication: u64) {
        self.first_miss = Some(self.first_miss.map_or(replication, |first| first.min(replication)));
    }

    pub fn note_error(&mut self, error: &MethodError) {
        self.first_error = self.first_error.take().into_iter().chain([error.clone()]).min();
    }

    /// Whether every interval bounds one side, which may then take all the misses that are allowed.
    pub fn is_one_sided(&self) -> bool {
        self.one_sided > 0 && self.one_sided == self.defined()
    }

    pub fn defined(&self) -> u64 {
        self.replications - self.undefined
    }

    /// The studies in which the event happened, or a side missed.
    pub fn misses(&self) -> u64 {
        let sides = self.lower_misses.saturating_add(self.upper_misses);
        sides.saturating_sub(self.looks.both_missed).saturating_add(self.events)
    }

    /// The count that the finding rests on: the events, or the misses of the side that misses more.
    pub fn deciding_count(&self) -> u64 {
        match self.is_one_sided() {
            true => self.misses(),
            false => self.lower_misses.max(self.upper_misses).max(self.events),
        }
    }

    /// Whether stored sums could have come from so many replications.
    pub fn is_of(&self, replications: u64) -> bool {
        let fit = |counts: &mut dyn Iterator<Item = u64>| {
            counts.fold(self.undefined, u64::saturating_add) <= replications
        };
        self.replications == replications
            && self.looks.both_missed <= self.lower_misses.min(self.upper_misses)
            && fit(&mut [self.misses()].into_iter())
            && fit(&mut [self.passes, self.fails, self.gate.held].into_iter())
            && fit(&mut [self.gate.false_rules].into_iter())
            && fit(&mut [self.one_sided].into_iter())
            && self.errors <= self.undefined
            && self.first_error.is_some() == (self.errors > 0)
            && self.wrong_passes_add_up()
            && fit(&mut self.values.values().copied())
            && self.values.keys().all(|&bin| bin < BINS)
    }

    /// A guard can only turn a wrong pass into a hold, and only a false rule can pass wrongly.
    pub fn wrong_passes_add_up(&self) -> bool {
        let GateCounts { false_rules, wrong_passes, unguarded_wrong_passes, .. } = self.gate;
        // A pass that the gate took away was held, or left open by a second reading.
        let undecided = self.replications.saturating_sub(self.passes.saturating_add(self.fails));
        let most = false_rules.min(wrong_passes.saturating_add(undecided));
        wrong_passes <= self.passes && (wrong_passes..=most).contains(&unguarded_wrong_passes)
    }
}
