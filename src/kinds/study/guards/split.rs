//! Signs that chance did not choose which cases of a crossed study showed the output.

use super::finding::Finding;
use crate::kinds::study::decisions::{Decision, Decisions};
use crate::kinds::study::layout::Layout;
use crate::measure::chance::{is_beyond_chance, ln_chi_squared_tail, ln_choose};

/// Each person's split is compared with all earlier ones, until this many cases have been compared.
const COMPARISONS: usize = 2_000_000;
const COMPARED_PEOPLE: usize = 2_000;

pub(super) fn check(decisions: &Decisions, layout: &Layout) -> Option<Finding> {
    let same = layout.cases.iter().all(|case| case.rows.contains(&0))
        && is_beyond_chance(ln_chance_of_one_split(decisions, layout));
    if same || is_uneven(decisions, layout) {
        return Some(Finding::SplitNotRandom { same });
    }
    let mut copies = Copies::default();
    decisions.people().for_each(|person| copies.add(person.decisions, layout.cases.len()));
    copies.found.then_some(Finding::SplitsRepeat)
}

/// Whether some cases showed the output far more often than the people's own shares allow.
fn is_uneven(decisions: &Decisions, layout: &Layout) -> bool {
    let mut excess = vec![0.0; layout.cases.len()];
    for person in decisions.people() {
        let share = person.aided() as f64 / person.decisions.len() as f64;
        for decision in person.decisions {
            excess[decision.case as usize] += f64::from(u8::from(decision.is_aided())) - share;
        }
    }
    let met = layout.cases.iter().zip(&excess).filter(|(case, _)| case.people > 0);
    let sum: f64 = met.map(|(case, z)| 4.0 * z * z / f64::from(case.people)).sum();
    // The excesses sum to zero, which costs a degree of freedom and leaves the mean as it is.
    // Without this, an honest study of two cases would be flagged 200 times too often.
    let cases = layout.cases_met().count();
    is_beyond_chance(ln_chi_squared_tail(sum * (cases - 1) as f64 / cases as f64, cases - 1))
}

/// The chance that each person, drawing their own number of aided cases at random, agrees with
/// everybody before them. It is for a study in which no case was seen in both conditions.
fn ln_chance_of_one_split(decisions: &Decisions, layout: &Layout) -> f64 {
    let (mut was_met, mut ln_chance) = (vec![false; layout.cases.len()], 0.0);
    for person in decisions.people() {
        let (mut new, mut new_aided) = (0, 0);
        for decision in person.decisions {
            if !std::mem::replace(&mut was_met[decision.case as usize], true) {
                new += 1;
                new_aided += usize::from(decision.is_aided());
            }
        }
        ln_chance += ln_choose(new, new_aided) - ln_choose(person.decisions.len(), person.aided());
    }
    ln_chance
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
