//! Signs that chance did not choose which cases of a crossed study showed the output.

use super::copies::splits_repeat;
use super::imbalance::Imbalance;
use super::{ease, forms};
use crate::measure::chance::{is_unlikely, ln_chi_squared_tail, ln_choose};
use crate::measure::sign_flips::{MOST_UNITS, Surprise, surprise_of};
use crate::measure::{Excuse, Guard, Term};
use crate::study::decisions::{Decision, Decisions, PersonRows};
use crate::study::layout::Layout;

/// With very unequal shares the χ² tail is too light, so no decision counts as less variable than this.
const LEAST_VARIANCE: f64 = 1.0 / 6.0;
/// For the test among people, cases beyond this many share a coordinate, which bounds its memory.
const MOST_COORDINATES: usize = 4096;

/// The codes of the guards which find that people did not each get a draw of their own.
pub(crate) const ON_THE_SPLIT: [&str; 3] = ["split_not_random", "split_uneven", "splits_repeat"];

pub(super) fn check(decisions: &Decisions, layout: &Layout) -> Vec<Guard> {
    let mut guards = Vec::new();
    let has_forms = if let Some(imbalance) = one_split(decisions, layout) {
        let cause = "Everybody saw the output on the same cases, so the output may seem to help only because those cases were easier.";
        let guard = on_split(ON_THE_SPLIT[0], cause, &[Term::FairSplit]);
        guards.push(guard.unless(imbalance.excuse("condition")).unless(Excuse::ConditionsAtRandom));
        false
    } else {
        guards.extend(in_forms(decisions, layout));
        !guards.is_empty()
    };
    let ease = Imbalance::test(ease::ln_chance(decisions, layout), || Surprise::WithinChance);
    guards.extend(ease.map(|imbalance| {
        let cause = "People saw the output on easy cases more often than chance explains, to judge by how others did on them. An `_in_study` metric would count that as a gain.";
        on_split("easy_cases_aided", cause, &[Term::IndependentDecisions]).unless(imbalance.excuse("condition"))
    }));
    if has_forms {
        guards.extend(forms::check(decisions));
    }
    guards
}

pub(super) fn on_split(code: &str, cause: &str, terms: &[Term]) -> Guard {
    Guard::new(code, format!("{cause} Draw a fresh random split for each person."), terms)
}

/// Finds that people share a few splits among them.
fn in_forms(decisions: &Decisions, layout: &Layout) -> Option<Guard> {
    let [not_random, uneven_code, repeat] = ON_THE_SPLIT;
    let Some(imbalance) = uneven(decisions, layout) else {
        let cause = "Too many people saw the output on the same cases as somebody else, or on exactly the opposite ones. An `_in_study` metric needs a separate draw for each person.";
        return splits_repeat(decisions, layout.cases.len())
            .then(|| on_split(repeat, cause, &[Term::IndependentDecisions]));
    };
    let guard = match imbalance.is_among_people() {
        true => on_split(
            not_random,
            "Some cases showed the output far more often than chance allows, so the output may seem to help only because those cases were easier.",
            &[Term::FairSplit],
        ),
        false => on_split(
            uneven_code,
            "Some cases showed the output more often than others, as happens when people are given one of a few fixed forms. That is fine for a claim about new people, but not for an `_in_study` metric.",
            &[Term::IndependentDecisions],
        ),
    };
    Some(guard.unless(imbalance.excuse("condition")))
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
        surprise_of(&units)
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
