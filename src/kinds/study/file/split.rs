//! Signs that chance did not choose which cases of a crossed study showed the output.

use super::finding::Finding;
use super::layout::{Case, Meeting};
use crate::measure::chance::{is_beyond_chance, ln_chi_squared_tail, ln_choose};

/// Everybody is held against everybody before them until this many cases have been compared.
const COMPARISONS: usize = 2_000_000;
const COMPARED_PEOPLE: usize = 2_000;

/// Takes the people of a crossed study one at a time.
pub(super) struct Splits<'a> {
    cases: &'a [Case],
    /// For each case, the people shown its output, less the number that their own shares lead
    /// one to expect.
    excess: Vec<f64>,
    one_split: Option<OneSplit>,
    copies: Copies,
}

impl<'a> Splits<'a> {
    pub(super) fn new(cases: &'a [Case]) -> Self {
        let one_split = cases.iter().all(|case| case.rows.contains(&0));
        Self {
            cases,
            excess: vec![0.0; cases.len()],
            one_split: one_split.then_some(OneSplit { cases_met: 0, ln_chance: 0.0 }),
            copies: Copies::default(),
        }
    }

    pub(super) fn add(&mut self, meetings: &[Meeting]) {
        let with = meetings.iter().filter(|meeting| is_with(meeting)).count();
        let share = with as f64 / meetings.len() as f64;
        for meeting in meetings {
            self.excess[meeting.case] += f64::from(u8::from(is_with(meeting))) - share;
        }
        if let Some(one_split) = &mut self.one_split {
            one_split.add(meetings, with);
        }
        self.copies.add(meetings, self.cases.len());
    }

    pub(super) fn finding(&self) -> Option<Finding> {
        let same =
            self.one_split.as_ref().is_some_and(|one_split| is_beyond_chance(one_split.ln_chance));
        let terms = self
            .cases
            .iter()
            .zip(&self.excess)
            .map(|(case, z)| 4.0 * z * z / f64::from(case.people));
        // The excesses sum to zero, which costs a degree of freedom and leaves the mean as it is.
        // Without this, an honest study of two cases would be flagged 200 times too often.
        let freedom = self.cases.len() - 1;
        let statistic = terms.sum::<f64>() * freedom as f64 / self.cases.len() as f64;
        let uneven = is_beyond_chance(ln_chi_squared_tail(statistic, freedom));
        let split = (same || uneven).then_some(Finding::SplitNotRandom { same });
        split.or(self.copies.found.then_some(Finding::SplitsRepeat))
    }
}

fn is_with(meeting: &Meeting) -> bool {
    meeting.first.side() == 1
}

/// When no case is seen in both conditions: the chance that each person, drawing their own number
/// of aided cases at random, agrees with all before them.
struct OneSplit {
    /// Cases are numbered as they are first met, so those below this were met before.
    cases_met: usize,
    ln_chance: f64,
}

impl OneSplit {
    fn add(&mut self, meetings: &[Meeting], with: usize) {
        let fresh = || meetings.iter().filter(|meeting| meeting.case >= self.cases_met);
        let (free, free_with) =
            (fresh().count(), fresh().filter(|meeting| is_with(meeting)).count());
        self.ln_chance += ln_choose(free, free_with) - ln_choose(meetings.len(), with);
        self.cases_met += free;
    }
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
    fn add(&mut self, meetings: &[Meeting], cases: usize) {
        if self.found || self.compared > COMPARISONS || self.earlier.len() == COMPARED_PEOPLE {
            return;
        }
        self.own.resize(cases, None);
        meetings.iter().for_each(|meeting| self.own[meeting.case] = Some(is_with(meeting)));
        let bets =
            self.earlier.iter().filter_map(|other| payout(&self.own, other, &mut self.compared));
        let (count, total) =
            bets.fold((0.0, 0.0), |(count, total), payout| (count + 1.0, total + payout));
        meetings.iter().for_each(|meeting| self.own[meeting.case] = None);
        self.earlier
            .push(meetings.iter().map(|meeting| (meeting.case as u32, is_with(meeting))).collect());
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
