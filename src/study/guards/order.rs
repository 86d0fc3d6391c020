//! What the positions of decisions show about which came first.

use std::cmp::Ordering;

use super::imbalance::Imbalance;
use crate::base::line::Line;
use crate::base::wording::{counted, thousands};
use crate::measure::chance::{is_unlikely, ln_chi_squared_tail, ln_normal_tail};
use crate::measure::sign_flips::{MOST_UNITS, surprise_of};
use crate::measure::{Excuse, Guard, Term};
use crate::study::decisions::{Decision, Decisions, PersonRows};

/// In a before-and-after study, checks that the unaided decision of each pair is the earlier one.
pub(super) fn check_pairs(
    decisions: &Decisions,
    line_of: impl Fn(usize) -> Line,
) -> impl Iterator<Item = Guard> {
    let (mut pairs, mut unknown, mut reversed, mut line) = (0, 0, 0, None);
    for PersonRows { decisions, positions, start } in decisions.people() {
        for aided in (1..decisions.len()).filter(|&at| decisions[at - 1].case == decisions[at].case)
        {
            pairs += 1;
            match positions.get(aided).and_then(|second| positions[aided - 1].partial_cmp(second)) {
                Some(Ordering::Less) => {}
                Some(Ordering::Greater) => {
                    reversed += 1;
                    line = line.into_iter().chain([line_of(start + aided)]).min();
                }
                _ => unknown += 1,
            }
        }
    }
    let reversed = line.map(|line| {
        let message = format!(
            "In {}, the first on line {line}, the decision with the output came first, so the other was not unaided. \
             Check `order`, or run the study with the unaided decision first.",
            counted(reversed, "pair", "pairs"),
        );
        Guard::new("output_first", message, &[Term::OneDesign])
    });
    reversed.into_iter().chain((unknown > 0).then(|| {
        order_unknown(&format!(
            "For {} of {} the file does not show that the unaided decision came first, which the result assumes.",
            thousands(unknown),
            counted(pairs, "pair", "pairs"),
        ))
    }))
}

fn order_unknown(cause: &str) -> Guard {
    Guard::new(
        "order_unknown",
        format!("{cause} Add an `order` column so that this can be checked."),
        &[],
    )
}

/// In a crossed study or a crossover, tests whether the aided decisions came earlier or later than
/// the others, and whether each person met the conditions in separate periods.
pub(super) fn check_crossed(
    decisions: &Decisions,
    is_crossover: bool,
) -> impl Iterator<Item = Guard> {
    let (mut shifts, mut sorted) = (Vec::new(), Vec::new());
    for person in decisions.people() {
        let aided = person.decisions.iter().copied().map(Decision::is_aided);
        sorted.clear();
        sorted.extend(person.positions.iter().copied().zip(aided).filter(|at| !at.0.is_nan()));
        shifts.extend(Shift::of(&mut sorted));
    }
    let imbalance = imbalance(&shifts, decisions.people().len());
    // Blocks that are balanced between people cancel in the sum of shifts, but not in their squares.
    let squares = shifts.iter().map(|shift| shift.size * shift.size / shift.variance).sum();
    let has_periods = is_crossover
        || imbalance.is_some() && !shifts.is_empty()
        || is_unlikely(ln_chi_squared_tail(squares, shifts.len()));
    imbalance.into_iter().chain(has_periods.then(|| {
        let message = "People met the two conditions in separate periods. A claim about this team alone would count any change between the periods as the output's effect. \
            If people neither improve nor tire, say `no_period_effect: true` in a rule on a `_for_team` metric.";
        Guard::new("periods", message, &[Term::NoPeriodEffect]).unless(Excuse::NoPeriodEffect)
    }))
}

fn imbalance(shifts: &[Shift], everybody: usize) -> Option<Guard> {
    if shifts.is_empty() {
        return Some(order_unknown(
            "The file does not show in which order people met the two conditions, and the result assumes that they were mixed.",
        ));
    }
    let (sum, variance) =
        shifts.iter().fold((0.0, 0.0), |all, it| (all.0 + it.size, all.1 + it.variance));
    let ln_chance = Shift { size: sum, variance, is_total: false }.ln_chance();
    let leaning = || shifts.iter().filter(|shift| shift.size * sum > 0.0);
    let blocked = leaning().filter(|shift| shift.is_total).count();
    let imbalance = if blocked == everybody && blocked > 1 {
        Imbalance::total(ln_chance)
    } else {
        Imbalance::test(ln_chance, || {
            let mut units = vec![vec![0.0]; shifts.len().min(MOST_UNITS)];
            shifts
                .iter()
                .enumerate()
                .for_each(|(place, it)| units[place % MOST_UNITS][0] += it.size);
            surprise_of(&units)
        })?
    };
    let (code, term, meaning) = match imbalance.is_among_people() {
        true => (
            "blocked_order",
            Term::FairOrder,
            "Practice or tiredness can then look like the output's effect.",
        ),
        false => (
            "order_uneven",
            Term::IndependentDecisions,
            "That can happen when chance orders whole blocks of cases. It is fine for a claim about new people, but not for an `_in_study` metric.",
        ),
    };
    let message = format!(
        "For {} of {}, the decisions {} the output came earlier than the others. {meaning} \
         Shuffle the conditions, or let chance choose which comes first for each person.",
        thousands(leaning().count() as u64),
        counted(shifts.len() as u64, "person", "people"),
        if sum < 0.0 { "with" } else { "without" },
    );
    Some(Guard::new(code, message, &[term]).unless(imbalance.excuse("order")))
}

/// How much later the aided ones come among some times, by Wilcoxon's rank sum.
pub(super) struct Shift {
    /// Their mean rank less that of the others, as a share of all the ranks.
    pub size: f64,
    /// The variance of `size` if every order is equally likely.
    variance: f64,
    /// Whether one condition ends before the other begins.
    is_total: bool,
}

impl Shift {
    /// Each time comes with whether it is aided. There is no shift unless both conditions are
    /// there and some times differ.
    pub(super) fn of(times: &mut [(f64, bool)]) -> Option<Self> {
        times.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let all = times.len() as f64;
        let (mut before, mut aided, mut sum, mut squares) = (0.0, 0.0, 0.0, 0.0);
        for tied in times.chunk_by(|a, b| a.0 == b.0) {
            let (count, with) =
                (tied.len() as f64, tied.iter().filter(|time| time.1).count() as f64);
            let rank = (before + (count - all) / 2.0) / all;
            (before, aided) = (before + count, aided + with);
            (sum, squares) = (sum + with * rank, squares + count * rank * rank);
        }
        if aided == 0.0 || aided == all || squares == 0.0 {
            return None;
        }
        let weight = 1.0 / aided + 1.0 / (all - aided);
        let edge = |time: Option<&(f64, bool)>| time.map(|time| time.0);
        let ends_first = |first: bool| {
            edge(times.iter().rfind(|time| time.1 == first))
                <= edge(times.iter().find(|time| time.1 != first))
        };
        Some(Self {
            size: sum * weight,
            variance: squares / (all - 1.0) * weight,
            is_total: ends_first(true) || ends_first(false),
        })
    }

    /// The logarithm of the chance of a shift as large in either direction.
    pub(super) fn ln_chance(&self) -> f64 {
        std::f64::consts::LN_2 + ln_normal_tail(self.size.abs() / self.variance.sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_variance_of_a_shift_is_that_of_all_its_permutations() {
        let times = [1.0, 2.0, 2.0, 5.0, 7.0, 7.0, 7.0];
        let shifts: Vec<Shift> = (0..128u32)
            .filter(|aided| aided.count_ones() == 3)
            .map(|aided| {
                Shift::of(&mut std::array::from_fn::<_, 7, _>(|at| {
                    (times[at], aided >> at & 1 == 1)
                }))
                .unwrap()
            })
            .collect();
        let mean = |part: fn(&Shift) -> f64| shifts.iter().map(part).sum::<f64>() / 35.0;
        assert!(mean(|shift| shift.size).abs() < 1e-12);
        assert!((mean(|shift| shift.size * shift.size) - shifts[0].variance).abs() < 1e-12);
        // The first three have the mean rank 2, and the other four 5.5.
        assert!((shifts[0].size + 3.5 / 7.0).abs() < 1e-12 && shifts[0].is_total);
    }
}
