//! The account that keeps the expected risk of `tracking_se` under the tolerance at every length.
//!
//! Each case pays the tolerance ε in. A spot check that was made with the chance p takes out
//! z = (1 − p)/p, and gets that back if its label shows no mistake. So the mean of what a case takes
//! out for good is at least the chance that it slips through wrongly. The chance p is set so that z is
//! never more than the balance. The z of T cases thus sum to at most εT, whatever the stream is and
//! however late the labels are.

use foldhash::HashMap;

/// A spot check stakes at most this share of the balance, so that one mistake does not close the gate.
const STAKE: f64 = 0.5;

pub(super) struct Account {
    tolerance: f64,
    taken_out: f64,
    /// The unanswered spot checks by their place among the cases asked about: stake and prediction.
    open: HashMap<usize, (f64, bool)>,
}

impl Account {
    pub(super) fn new(tolerance: f64) -> Self {
        Self { tolerance, taken_out: 0.0, open: HashMap::default() }
    }

    /// The least chance of a spot check that the balance allows when this case arrives.
    pub(super) fn least_chance(&self, arrival: u64) -> f64 {
        let balance = (self.tolerance * arrival as f64 - self.taken_out).max(0.0);
        1.0 / (1.0 + STAKE * balance)
    }

    pub(super) fn add_check(&mut self, asked: usize, weight: f64, prediction: bool) {
        self.taken_out += weight;
        self.open.insert(asked, (weight, prediction));
    }

    pub(super) fn observe(&mut self, asked: usize, label: bool) {
        if let Some((weight, _)) = self.open.remove(&asked).filter(|check| check.1 == label) {
            self.taken_out -= weight;
        }
    }
}

#[cfg(test)]
mod tests {
    use aided_core::Seed;
    use rand::RngExt;

    use super::super::spot_checks::weight;
    use super::*;

    /// Every case would be accepted and is wrong, which is the worst that a stream can do.
    #[test]
    fn the_worst_stream_uses_up_the_tolerance_and_no_more() {
        for (cases, has_labels) in [(50, true), (500, true), (500, false), (5_000, true)] {
            let slipped = |run: u64| {
                let (mut rng, mut account) = (Seed::new(3).stream(run), Account::new(0.05));
                let slips = |&case: &u64| {
                    let chance = account.least_chance(case);
                    let is_checked = rng.random_bool(chance);
                    if is_checked {
                        account.add_check(case as usize, weight(chance), true);
                    }
                    if is_checked && has_labels {
                        account.observe(case as usize, false);
                    }
                    assert!(account.taken_out <= 0.05 * case as f64);
                    !is_checked
                };
                (0..cases).filter(slips).count() as f64
            };
            let runs = 2_000_000 / cases;
            let risk = (0..runs).map(slipped).sum::<f64>() / 2e6;
            assert!((0.044..0.0505).contains(&risk), "{cases}: {risk}");
        }
    }
}
