//! Watching the labels for signs that the model has got worse.
//!
//! Labels come from cases that were chosen, so only like is compared with like: cases that were
//! picked at random with earlier ones, and cases that a fixed gate turned away with earlier ones
//! of that gate. Each comparison is Fisher's exact test of the latest labels against the rest.

use std::collections::VecDeque;

use statrs::distribution::{DiscreteCDF, Hypergeometric};

use super::escalator::Decision;
use super::rule::Grounds;
use crate::base::wording::thousands;

/// The labels of a series are tested after each block of this many.
const BLOCK: u64 = 25;
/// The latest 1, 2, 4 and so on up to this many blocks are set against the earlier ones.
const MOST_BLOCKS: usize = 128;
/// The level of the first tests. Later ones are stricter, so that the levels have a finite sum.
const FIRST_LEVEL: f64 = 1e-4;
/// A mistake made with this confidence or more is rare unless something has changed.
const CONFIDENT: f64 = 0.8;
/// Labels are taken in the order of their cases, since the slow ones may be the hard ones. A case
/// is passed over once this many later ones have their labels.
const PATIENCE: usize = 200;

#[derive(Default)]
pub(super) struct DriftWatch {
    /// The cases asked about that have not yet been taken, and how many were taken before them.
    queue: VecDeque<Watched>,
    taken: usize,
    labels_in_queue: usize,
    random: Series,
    confident: Series,
    unsure: Series,
    gate: Option<f64>,
    /// What the first sign of drift was, in a sentence.
    pub sign: Option<String>,
}

struct Watched {
    arrival: u64,
    decision: Decision,
    grounds: Grounds,
    label: Option<bool>,
}

/// A run of labels, each a mistake or not.
#[derive(Default)]
struct Series {
    labels: u64,
    mistakes: u64,
    /// The mistakes so far at the end of each block.
    totals: Vec<u64>,
    /// How often it was tested, counting the runs before this one.
    looks: u32,
}

/// Mistakes and labels, in the latest blocks and before them.
struct Rise {
    latest: [u64; 2],
    earlier: [u64; 2],
}

impl DriftWatch {
    /// Must hear of every case that is asked about, in order.
    pub(super) fn add_case(&mut self, arrival: u64, decision: Decision, grounds: Grounds) {
        self.queue.push_back(Watched { arrival, decision, grounds, label: None });
    }

    /// `index` is the case's place among those asked about.
    pub(super) fn add_label(&mut self, index: usize, label: bool) {
        let Some(place) = index.checked_sub(self.taken) else { return };
        self.queue[place].label = Some(label);
        self.labels_in_queue += 1;
        while self
            .queue
            .front()
            .is_some_and(|it| it.label.is_some() || self.labels_in_queue > PATIENCE)
            && let Some(case) = self.queue.pop_front()
        {
            self.taken += 1;
            self.labels_in_queue -= usize::from(case.label.is_some());
            self.sign = self.sign.take().or_else(|| self.test(&case));
        }
    }

    fn test(&mut self, case: &Watched) -> Option<String> {
        let Watched { arrival, decision, grounds, label } = *case;
        let is_wrong = label? != decision.prediction;
        if grounds.gate.is_some_and(|gate| self.gate.replace(gate) != Some(gate)) {
            self.unsure = Series { looks: self.unsure.looks, ..Series::default() };
        }
        let is_confident = decision.confidence >= CONFIDENT;
        let at_random = "cases that were picked at random";
        let tests = [
            (&mut self.random, grounds.is_random, is_wrong, "wrong", at_random),
            (
                &mut self.confident,
                grounds.is_random,
                is_wrong && is_confident,
                "confidently wrong",
                at_random,
            ),
            (
                &mut self.unsure,
                grounds.gate.is_some(),
                is_wrong,
                "wrong",
                "cases that it was unsure of",
            ),
        ];
        tests.into_iter().filter(|test| test.1).find_map(|(series, _, is_mistake, fault, cases)| {
            let Rise { latest, earlier } = series.add(is_mistake)?;
            let percent = |[mistakes, labels]: [u64; 2]| 100.0 * mistakes as f64 / labels as f64;
            Some(format!(
                "The labels showed drift by case {}. The model was {fault} on {:.0}% of the latest \
                 {} {cases}, against {:.0}% before.",
                thousands(arrival + 1),
                percent(latest),
                thousands(latest[1]),
                percent(earlier),
            ))
        })
    }
}

impl Series {
    fn add(&mut self, is_mistake: bool) -> Option<Rise> {
        self.labels += 1;
        self.mistakes += u64::from(is_mistake);
        if !self.labels.is_multiple_of(BLOCK) {
            return None;
        }
        self.totals.push(self.mistakes);
        self.looks += 1;
        let level = FIRST_LEVEL / (1.0 + f64::from(self.looks) / 100.0).powi(2);
        let lengths = (0..=MOST_BLOCKS.ilog2()).map(|power| 1 << power);
        let mut rises = lengths.take_while(|&blocks| blocks < self.totals.len()).map(|blocks| {
            let (before, labels) =
                (self.totals[self.totals.len() - 1 - blocks], BLOCK * blocks as u64);
            Rise {
                latest: [self.mistakes - before, labels],
                earlier: [before, self.labels - labels],
            }
        });
        rises.find(|rise| rise.is_rarer_than(level))
    }
}

impl Rise {
    fn is_rarer_than(&self, level: f64) -> bool {
        let ([found, latest], [before, earlier]) = (self.latest, self.earlier);
        let (mistakes, labels) = (found + before, latest + earlier);
        let rate = mistakes as f64 / labels as f64;
        let variance = rate * (1.0 - rate) * (latest * earlier) as f64 / labels as f64;
        // The exact tail is slow, and is needed only far from the mean.
        found as f64 - rate * latest as f64 > 3.0 * variance.sqrt()
            && Hypergeometric::new(labels, mistakes, latest)
                .is_ok_and(|it| it.sf(found - 1) < level)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tail_is_fishers() {
        // All 5 mistakes lie among the latest 5 of 20 labels with the chance 1 / C(20, 5) = 1 / 15,504.
        let rise = Rise { latest: [5, 5], earlier: [0, 15] };
        assert!(rise.is_rarer_than(1.0 / 15_503.0) && !rise.is_rarer_than(1.0 / 15_505.0));
    }

    #[test]
    fn mistakes_that_come_last_or_never_are_no_drift_and_a_real_rise_is() {
        let decision = Decision { query: true, prediction: true, confidence: 0.9 };
        let sign = |is_wrong: fn(usize) -> bool| {
            let mut watch = DriftWatch::default();
            (0..1_500).for_each(|case| watch.add_case(case, decision, Grounds::RANDOM));
            for batch in Vec::from_iter(1..1_500).chunks(180) {
                let mut batch = batch.to_vec();
                batch.sort_by_key(|&case| is_wrong(case));
                batch.into_iter().for_each(|case| watch.add_label(case, !is_wrong(case)));
            }
            watch.sign
        };
        assert_eq!(sign(|case| case % 5 == 0), None);
        assert!(sign(|case| case % if case < 1_000 { 5 } else { 2 } == 0).is_some());
    }
}
