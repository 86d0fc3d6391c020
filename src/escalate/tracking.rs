//! Selective escalation that follows drift: it asks about the least sure share of the cases, and
//! spot checks of the others move that share.
//!
//! The bounds come from the [`Account`] and the [`Share`]. The model and the ranking only decide how
//! much is asked.

use aided_core::Seed;

use super::account::Account;
use super::basis::Shape;
use super::correction::{Correction, FIRST_FIT};
use super::opinion::Opinion;
use super::rule::{Asked, Case, Grounds};
use super::share::Share;
use super::spot_checks::{SpotChecks, weight};
use super::yardstick::Yardstick;

/// The first share is set once this many cases that the model was not fitted to have their labels.
const TRIAL_LABELS: usize = 100;
/// These two limits let the model forget, and keep a refit from taking longer as the stream grows.
const LONGEST_GAP: u64 = 6_400;
const MOST_FITTED: usize = 2_000;
/// The share aims at this much of the tolerance. The rest fills the account, so that spot checks grow rare.
const AIM: f64 = 0.95;
/// While a low balance makes spot checks frequent, the share is raised by this many times as much.
/// Unsure cases hold more mistakes than those picked by lot, so they refill the account sooner.
const CAUTION: f64 = 2.0;

pub(super) struct TrackingRule {
    /// The risk that the share aims at.
    aim: f64,
    account: Option<Account>,
    spot_checks: SpotChecks,
    correction: Correction,
    next_fit: u64,
    yardstick: Yardstick,
    stage: Stage,
}

enum Stage {
    /// Every case is asked about.
    Trial {
        /// Of each case since the first fit.
        margins: Vec<f64>,
        /// For those with a label, how sure the model was and whether it was wrong.
        outcomes: Vec<(f64, bool)>,
    },
    Tracking(Share),
}

impl TrackingRule {
    pub(super) fn new(
        tolerance: f64,
        spot_checks: SpotChecks,
        seed: Seed,
        has_account: bool,
    ) -> Self {
        Self {
            aim: if has_account { AIM * tolerance } else { tolerance },
            account: has_account.then(|| Account::new(tolerance)),
            spot_checks,
            correction: Correction::new(Some(Shape::Curved), seed),
            next_fit: FIRST_FIT,
            yardstick: Yardstick::default(),
            stage: Stage::Trial { margins: Vec::new(), outcomes: Vec::new() },
        }
    }

    /// What the model makes of the case, and the grounds for asking about it.
    pub(super) fn decide(&mut self, case: Case, asked: &[Asked]) -> (Opinion<'_>, Option<Grounds>) {
        if case.arrival < FIRST_FIT {
            return (Opinion::known(case.z), Some(Grounds::default()));
        }
        // A saved state holds only the cases asked about, so the one that sets off a refit is asked.
        let refits = case.arrival >= self.next_fit;
        if refits {
            self.next_fit = case.arrival + case.arrival.min(LONGEST_GAP);
            self.refit(asked);
        }
        let opinion = self.correction.opinion(case.z, case.features);
        let grounds = match &mut self.stage {
            Stage::Trial { margins, outcomes } => {
                margins.push(opinion.margin());
                if outcomes.len() >= TRIAL_LABELS {
                    let first = first_share(outcomes, self.aim);
                    self.stage = Stage::Tracking(Share::new(first, case.arrival, self.aim));
                }
                Some(Grounds::RANDOM)
            }
            Stage::Tracking(_) if refits => Some(Grounds::RANDOM),
            Stage::Tracking(share) => {
                let (lot, chance) = (self.spot_checks.lot(case.arrival), self.spot_checks.chance);
                // The lot's later digits break ties, and say next to nothing about its first ones.
                let tie_break = (lot * 1e6).fract();
                let raised = self
                    .account
                    .iter()
                    .map(|it| it.least_chance(case.arrival))
                    .fold(chance, f64::max);
                let unsure_share = share.at(case.arrival) + CAUTION * (raised - chance);
                let is_unsure =
                    !opinion.is_sure(|size| self.yardstick.rank(size, tie_break) >= unsure_share);
                let spot_check = (lot < raised && !is_unsure).then(|| weight(raised));
                if let Some(weight) = spot_check {
                    share.add_check(asked.len(), case.arrival, weight, opinion.prediction());
                    if let Some(account) = &mut self.account {
                        account.add_check(asked.len(), weight, opinion.prediction());
                    }
                }
                let grounds = Grounds { is_random: lot < chance, spot_check, gate: None };
                (lot < raised || is_unsure).then_some(grounds)
            }
        };
        if grounds.is_some_and(|grounds| grounds.is_random) {
            self.yardstick.add(asked.len(), opinion.margin().abs());
        }
        (opinion, grounds)
    }

    pub(super) fn observe(&mut self, index: usize, label: bool) {
        if let Some(account) = &mut self.account {
            account.observe(index, label);
        }
        match &mut self.stage {
            Stage::Trial { margins, outcomes } => {
                let margin = index.checked_sub(FIRST_FIT as usize).and_then(|it| margins.get(it));
                outcomes.extend(margin.map(|&margin| (margin.abs(), (margin >= 0.0) != label)));
            }
            Stage::Tracking(share) => share.observe(index, label),
        }
    }

    fn refit(&mut self, asked: &[Asked]) {
        self.correction.refit(&asked[asked.len().saturating_sub(MOST_FITTED)..]);
        self.yardstick.remeasure(|index| {
            self.correction.opinion(asked[index].z, &asked[index].features).margin().abs()
        });
    }
}

/// The least share that would have kept the mistakes of the trial within the tolerance.
fn first_share(outcomes: &mut [(f64, bool)], tolerance: f64) -> f64 {
    outcomes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let allowed = (tolerance * outcomes.len() as f64) as usize;
    let mut mistakes = (0..outcomes.len()).rev().filter(|&place| outcomes[place].1);
    mistakes.nth(allowed).map_or(0.0, |place| (place + 1) as f64 / outcomes.len() as f64)
}
