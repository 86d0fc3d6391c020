//! The share q of cases that `tracking_se` asks about, and why it bounds the risk of any stretch.
//!
//! This is adaptive conformal inference (Gibbs and Candès, 2021) with weighted feedback. After each
//! case, q becomes max(0, q + γ(z − ε)), where ε is the risk that it aims at. For a spot check at the
//! chance p, z is (1 − p)/p if it found a mistake and otherwise 0, so its mean is the chance that a
//! mistake slipped through. Each step is at least γ(z − ε), and so over any T cases the z sum to at
//! most εT + q/γ, with q as it stands at their end. Nothing is accepted once q reaches 1, so q stays
//! below 1 + γ/p for the least p.
//!
//! That last step fails if labels are late, because cases would go on being accepted while the true
//! q is above 1. So a second q counts each unanswered spot check as a mistake. It is never below
//! the true q, and nothing is accepted while it is 1 or more. The bound then holds for any delays.

use std::collections::VecDeque;

/// γ. A larger step follows drift sooner, and wanders more when there is none.
const STEP: f64 = 0.002;
/// A label can revise only this many of the latest spot checks, which bounds the work that it takes.
const MOST_CHECKS: usize = 1_024;

/// The most by which the expected mistakes in any run of cases can exceed the tolerance.
pub(super) fn greatest_excess(chance: f64) -> f64 {
    1.0 / STEP + 1.0 / chance
}

pub(super) struct Share {
    aim: f64,
    start: Level,
    checks: VecDeque<Check>,
}

/// q as one case arrives.
#[derive(Clone, Copy)]
struct Level {
    arrival: u64,
    /// If every unanswered spot check turns out right.
    known: f64,
    /// If every one turns out wrong.
    worst: f64,
}

struct Check {
    /// Its place among the cases asked about.
    asked: usize,
    before: Level,
    weight: f64,
    prediction: bool,
    is_wrong: Option<bool>,
}

impl Share {
    pub(super) fn new(share: f64, arrival: u64, aim: f64) -> Self {
        let start = Level { arrival, known: share, worst: share };
        Self { aim, start, checks: VecDeque::new() }
    }

    /// The share to ask about when this case arrives.
    pub(super) fn at(&self, arrival: u64) -> f64 {
        let Level { known, worst, .. } = self.level(self.checks.len(), arrival);
        if worst >= 1.0 { 1.0 } else { known }
    }

    pub(super) fn add_check(&mut self, asked: usize, arrival: u64, weight: f64, prediction: bool) {
        let before = self.level(self.checks.len(), arrival);
        if self.checks.len() == MOST_CHECKS {
            self.checks.pop_front();
        }
        self.checks.push_back(Check { asked, before, weight, prediction, is_wrong: None });
    }

    /// Works q out again as if the label had come at once.
    pub(super) fn observe(&mut self, asked: usize, label: bool) {
        let Ok(place) = self.checks.binary_search_by_key(&asked, |it| it.asked) else { return };
        self.checks[place].is_wrong = Some(self.checks[place].prediction != label);
        for later in place + 1..self.checks.len() {
            self.checks[later].before = self.level(later, self.checks[later].before.arrival);
        }
    }

    /// q at `arrival`, when only the first so many `checks` came before it.
    fn level(&self, checks: usize, arrival: u64) -> Level {
        let last = checks.checked_sub(1).map(|place| &self.checks[place]);
        let (from, weight, is_wrong) =
            last.map_or((self.start, 0.0, Some(false)), |it| (it.before, it.weight, it.is_wrong));
        let fall = self.aim * (arrival - from.arrival) as f64;
        let moved =
            |q: f64, is_wrong: bool| (q + STEP * (f64::from(is_wrong) * weight - fall)).max(0.0);
        Level {
            arrival,
            known: moved(from.known, is_wrong == Some(true)),
            worst: moved(from.worst, is_wrong != Some(false)),
        }
    }
}

#[cfg(test)]
mod tests {
    use aided_core::Seed;
    use rand::RngExt;

    use super::*;

    #[test]
    fn with_prompt_labels_it_follows_the_recursion_case_by_case() {
        let (mut rng, mut q) = (Seed::new(1).stream(0), 0.3_f64);
        let (mut share, mut reached) = (Share::new(q, 0, 0.05), [false; 2]);
        for case in 0..60_000 {
            assert!((share.at(case) - q.min(1.0)).abs() < 1e-9, "{case}");
            reached = [reached[0] || q == 0.0, reached[1] || q >= 1.0];
            let is_checked = q < 1.0 && rng.random_bool(0.1);
            let is_wrong = is_checked && rng.random_bool(if case < 20_000 { 0.01 } else { 0.3 });
            if is_checked {
                share.add_check(case as usize, case, 9.0, true);
                share.observe(case as usize, !is_wrong);
            }
            q = (q + 0.002 * (9.0 * f64::from(is_wrong) - 0.05)).max(0.0);
        }
        assert_eq!(reached, [true; 2]);
    }

    /// Every accepted case is wrong here, which is the worst that a stream can do.
    #[test]
    fn late_and_lost_labels_keep_the_weighted_mistakes_within_the_bound() {
        for delay in [0, 300, 5_000, u64::MAX] {
            let (mut rng, mut share) = (Seed::new(2).stream(0), Share::new(0.0, 0, 0.05));
            let (mut waiting, mut excess, mut greatest) = (VecDeque::new(), 0.0_f64, 0.0_f64);
            for case in 0..40_000 {
                if share.at(case) < 1.0 && rng.random_bool(0.05) {
                    share.add_check(case as usize, case, 19.0, true);
                    waiting.push_back(case);
                    excess += 19.0;
                }
                // The greatest excess over any run of cases that ends here.
                excess = (excess - 0.05).max(0.0);
                greatest = greatest.max(excess);
                if waiting.front().is_some_and(|&old| case - old >= delay) {
                    share.observe(waiting.pop_front().unwrap() as usize, false);
                }
            }
            assert!((500.0..=greatest_excess(0.05)).contains(&greatest), "{delay}: {greatest}");
        }
    }
}
