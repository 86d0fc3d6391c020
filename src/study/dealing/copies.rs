//! Splits that copy or mirror each other, as test forms do.

use crate::measure::chance::{is_beyond_chance, ln_choose};
use crate::study::decisions::{Decision, Decisions};

/// Each person's split is compared with all earlier ones, until this many cases have been compared.
const COMPARISONS: usize = 2_000_000;
const COMPARED_PEOPLE: usize = 2_000;

pub(super) fn splits_repeat(decisions: &Decisions, cases: usize) -> bool {
    let mut copies = Copies::default();
    decisions.people().for_each(|person| copies.add(person.decisions, cases));
    copies.found
}

/// Bets that each person's split copies or mirrors an earlier one's, on the cases that both met.
///
/// Given how many of those cases showed them the output, an independent split is equally likely
/// to be any such choice, so a bet at those odds is fair. The capital of a run of fair bets
/// reaches a million with a chance below one in a million (Ville's inequality).
#[derive(Default)]
struct Copies {
    earlier: Vec<Vec<(u32, bool)>>,
    /// The newest person's condition on each case.
    own: Vec<Option<bool>>,
    compared: usize,
    ln_capitals: [f64; STAKES.len()],
    found: bool,
}

/// A small stake finds one copy among many people; a large one finds many copies of short splits.
const STAKES: [f64; 3] = [0.002, 0.1, 0.7];

impl Copies {
    fn add(&mut self, decisions: &[Decision], cases: usize) {
        if self.found || self.compared > COMPARISONS || self.earlier.len() == COMPARED_PEOPLE {
            return;
        }
        self.own.resize(cases, None);
        decisions
            .iter()
            .for_each(|decision| self.own[decision.case as usize] = Some(decision.is_aided()));
        let bets =
            self.earlier.iter().filter_map(|other| payout(&self.own, other, &mut self.compared));
        let (count, total) =
            bets.fold((0.0, 0.0), |(count, total), payout| (count + 1.0, total + payout));
        decisions.iter().for_each(|decision| self.own[decision.case as usize] = None);
        self.earlier
            .push(decisions.iter().map(|decision| (decision.case, decision.is_aided())).collect());
        if count > 0.0 {
            for (ln_capital, stake) in self.ln_capitals.iter_mut().zip(STAKES) {
                *ln_capital += libm::log(1.0 - stake + stake * total / count);
                self.found |= is_beyond_chance(libm::log(STAKES.len() as f64) - *ln_capital);
            }
        }
    }
}

/// What a unit stake on a copy or mirror of `other` returns; None if the two share no case.
fn payout(own: &[Option<bool>], other: &[(u32, bool)], compared: &mut usize) -> Option<f64> {
    let (mut shared, mut with, mut agreed) = (0, 0, 0);
    for &(case, other_with) in other {
        *compared += 1;
        let Some(own_with) = own[case as usize] else { continue };
        shared += 1;
        with += usize::from(own_with);
        agreed += usize::from(own_with == other_with);
        if 0 < agreed && agreed < shared {
            return Some(0.0);
        }
    }
    // An even split can match in two ways: as a copy, and as a mirror.
    let ways = if 2 * with == shared { 2.0 } else { 1.0 };
    (shared > 0).then(|| libm::exp(ln_choose(shared, with).min(600.0)) / ways)
}

#[cfg(test)]
mod tests {
    use aided_core::{Answer, Condition, Output};

    use super::*;

    #[test]
    fn only_the_first_people_of_a_large_file_are_compared() {
        let (mut copies, people) = (Copies::default(), COMPARED_PEOPLE + 1);
        for case in 0..people as u32 {
            let (condition, output, answer) = (Condition::With, Output::Right, Answer::Right);
            copies.add(&[Decision { case, condition, output, answer, is_stray: false }], people);
        }
        assert_eq!(copies.earlier.len(), COMPARED_PEOPLE);
    }

    #[test]
    fn the_bet_is_fair_over_all_splits_of_one_size() {
        for (cases, aided) in [(6, 3), (7, 3), (5, 3), (8, 6)] {
            let other: Vec<_> = (0..cases).map(|case| (case, case < aided)).collect();
            let splits = (0..1u32 << cases).filter(|split| split.count_ones() == aided);
            let own =
                |split: u32| Vec::from_iter((0..cases).map(|case| Some(split >> case & 1 == 1)));
            let payouts: Vec<f64> =
                splits.map(|it| payout(&own(it), &other, &mut 0).unwrap()).collect();
            let mean = payouts.iter().sum::<f64>() / payouts.len() as f64;
            assert!((mean - 1.0).abs() < 1e-9, "{aided} of {cases}: {mean}");
        }
    }
}
