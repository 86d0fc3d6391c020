//! The latest cases that were picked by lot, among which a new case is ranked.

use std::collections::VecDeque;

const MOST_CASES: usize = 200;

#[derive(Default)]
pub(super) struct Yardstick {
    /// Places among the cases asked about, each with how sure the current model is of that case.
    cases: VecDeque<(usize, f64)>,
    /// The same sureness, rising.
    sorted: Vec<f64>,
}

impl Yardstick {
    pub(super) fn add(&mut self, asked: usize, sureness: f64) {
        if self.cases.len() == MOST_CASES
            && let Some((_, oldest)) = self.cases.pop_front()
        {
            self.sorted.remove(self.below(oldest));
        }
        self.cases.push_back((asked, sureness));
        self.sorted.insert(self.below(sureness), sureness);
    }

    /// Takes the `sureness` of a new model, by the places among the cases asked about.
    pub(super) fn remeasure(&mut self, mut sureness: impl FnMut(usize) -> f64) {
        self.cases.iter_mut().for_each(|case| case.1 = sureness(case.0));
        self.sorted = self.cases.iter().map(|case| case.1).collect();
        self.sorted.sort_by(f64::total_cmp);
    }

    /// About the share of cases that are less sure than this one. It is below 1.
    pub(super) fn rank(&self, sureness: f64, tie_break: f64) -> f64 {
        let below = self.below(sureness);
        let level = 1 + self.sorted[below..].iter().take_while(|&&it| it == sureness).count();
        (below as f64 + tie_break * level as f64) / (self.sorted.len() + 1) as f64
    }

    fn below(&self, sureness: f64) -> usize {
        self.sorted.partition_point(|&other| other < sureness)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rank_counts_the_latest_cases_alone_and_breaks_ties_by_lot() {
        let (mut yardstick, sureness) = (Yardstick::default(), |case| (case * 37 % 23) as f64);
        for case in 0..700_usize {
            let latest = case.saturating_sub(MOST_CASES)..case;
            let count = |order| {
                latest.clone().filter(|&it| sureness(it).total_cmp(&11.0) == order).count() as f64
            };
            let [below, level] = [std::cmp::Ordering::Less, std::cmp::Ordering::Equal].map(count);
            let expected = (below + 0.25 * (level + 1.0)) / (latest.len() + 1) as f64;
            assert_eq!(yardstick.rank(11.0, 0.25), expected);
            yardstick.add(case, sureness(case));
            if case == 300 {
                yardstick.remeasure(sureness);
            }
        }
    }
}
