//! Signs that chance did not choose which cases of a crossed study showed the output.

use super::copies::splits_repeat;
use super::ease;
use super::finding::Finding;
use super::imbalance::Imbalance;
use crate::kinds::study::decisions::{Decision, Decisions, PersonRows};
use crate::kinds::study::layout::Layout;
use crate::measure::chance::{is_unlikely, ln_chi_squared_tail, ln_choose};
use crate::measure::sign_flips::{Lean, MOST_UNITS, lean};

/// With very unequal shares the χ² tail is too light, so no decision counts as less variable than this.
const LEAST_VARIANCE: f64 = 1.0 / 6.0;
/// For the test among people, cases beyond this many share a coordinate, which bounds its memory.
const MOST_COORDINATES: usize = 4096;

pub(super) fn check(decisions: &Decisions, layout: &Layout) -> impl Iterator<Item = Finding> {
    let split = match one_split(decisions, layout) {
        Some(imbalance) => Some(Finding::SplitNotRandom { same: true, imbalance }),
        None => uneven(decisions, layout)
            .map(|imbalance| Finding::SplitNotRandom { same: false, imbalance }),
    };
    let repeat = (split.is_none() && splits_repeat(decisions, layout.cases.len()))
        .then_some(Finding::SplitsRepeat);
    let ease = Imbalance::test(ease::ln_chance(decisions, layout), || Lean::WithinChance);
    [split, repeat, ease.map(Finding::EasyCasesAided)].into_iter().flatten()
}

pub(super) fn share_aided(person: PersonRows<'_>) -> f64 {
    person.aided() as f64 / person.decisions.len() as f64
}

/// How far one decision is from the person's own `share` of aided ones.
pub(super) fn excess(decision: &Decision, share: f64) -> f64 {
    f64::from(u8::from(decision.is_aided())) - share
}

/// Finds that no case was seen in both conditions, unless few cases were shared at all.
fn one_split(decisions: &Decisions, layout: &Layout) -> Option<Imbalance> {
    if !layout.cases.iter().all(|case| case.rows.contains(&0)) {
        return None;
    }
    let (people, ln_chance) = (decisions.people().len(), ln_chance_of_one_split(decisions, layout));
    let shares_all = people > 1 && layout.encounters == people * layout.cases_met().count();
    (shares_all || is_unlikely(ln_chance)).then(|| Imbalance::total(ln_chance))
}

/// Tests how far each case's aided share is from the shares of the people who met it.
fn uneven(decisions: &Decisions, layout: &Layout) -> Option<Imbalance> {
    // For each case, the sum of its excesses and the variance of that sum.
    let mut cases = vec![(0.0, 0.0); layout.cases.len()];
    for person in decisions.people() {
        let share = share_aided(person);
        let variance = (share * (1.0 - share)).max(LEAST_VARIANCE);
        for decision in person.decisions {
            let case = &mut cases[decision.case as usize];
            *case = (case.0 + excess(decision, share), case.1 + variance);
        }
    }
    let met = || cases.iter().filter(|case| case.1 > 0.0);
    let (sum, count): (f64, _) = (met().map(|case| case.0 * case.0 / case.1).sum(), met().count());
    // The excesses sum to zero, which costs a degree of freedom and leaves the mean as it is.
    let ln_chance = ln_chi_squared_tail(sum * (count - 1) as f64 / count as f64, count - 1);
    Imbalance::test(ln_chance, || {
        let unit = vec![0.0; cases.len().min(MOST_COORDINATES)];
        let mut units = vec![unit; decisions.people().len().min(MOST_UNITS)];
        for (place, person) in decisions.people().enumerate() {
            let (share, unit) = (share_aided(person), &mut units[place % MOST_UNITS]);
            for decision in person.decisions {
                let case = decision.case as usize;
                unit[case % MOST_COORDINATES] += excess(decision, share) / cases[case].1.sqrt();
            }
        }
        lean(&units)
    })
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
