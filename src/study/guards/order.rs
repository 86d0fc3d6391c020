//! What the positions of decisions show about which came first.

use std::cmp::Ordering;

use crate::base::line::Line;
use crate::base::wording::{counted, thousands};
use crate::measure::chance::{is_unlikely, ln_chi_squared_tail, ln_normal_tail};
use crate::measure::{Excuse, Guard, Term};
use crate::study::decisions::{Decision, Decisions, PersonRows, sort_by_position};
use crate::study::design::Design;
use crate::study::layout::Layout;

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

/// In a crossed study or a crossover, finds whether each person met the conditions in separate periods.
pub(super) fn check_periods(
    decisions: &Decisions,
    layout: &Layout,
) -> impl Iterator<Item = Guard> + use<> {
    let is_crossover = layout.design() == Design::Crossover;
    let (mut squares, mut people, mut sorted) = (0.0, 0, Vec::new());
    for person in decisions.people() {
        let aided = person.decisions.iter().copied().map(Decision::is_aided);
        let shift = if layout.is_in_turn {
            Shift::in_turn(aided)
        } else {
            sorted.clear();
            sorted.extend(person.positions.iter().copied().zip(aided).filter(|at| !at.0.is_nan()));
            Shift::of(&mut sorted)
        };
        if let Some(shift) = shift {
            (squares, people) = (squares + shift.size * shift.size / shift.variance, people + 1);
        }
    }
    let unknown = (people == 0).then(|| {
        order_unknown("The file does not show in which order people met the two conditions.")
    });
    unknown.into_iter().chain((is_crossover || is_unlikely(ln_chi_squared_tail(squares, people))).then(|| {
        let message = "People met the two conditions in separate periods, and a claim about this team alone would count any change between them as the output's effect. \
            Do people neither improve nor tire? If so, add `no_period_effect: true` to a rule on a `_for_team` metric.";
        Guard::new("periods", message, &[Term::NoPeriodEffect]).unless(Excuse::NoPeriodEffect)
    }))
}

/// How much later the aided ones come among some times, by Wilcoxon's rank sum.
pub(super) struct Shift {
    /// Their mean rank less that of the others, as a share of all the ranks.
    pub size: f64,
    /// The variance of `size` if every order is equally likely.
    variance: f64,
}

impl Shift {
    /// Each time comes with whether it is aided. There is no shift unless both conditions are
    /// there and some times differ.
    pub(super) fn of(times: &mut [(f64, bool)]) -> Option<Self> {
        sort_by_position(times);
        let all = times.len() as f64;
        let (mut before, mut aided, mut sum, mut squares) = (0.0, 0.0, 0.0, 0.0);
        for tied in times.chunk_by(|a, b| a.0 == b.0) {
            let (count, with) =
                (tied.len() as f64, tied.iter().filter(|time| time.1).count() as f64);
            let rank = (before + (count - all) / 2.0) / all;
            (before, aided) = (before + count, aided + with);
            (sum, squares) = (sum + with * rank, squares + count * rank * rank);
        }
        Self::of_ranks([aided, all], sum, squares)
    }

    /// As [`Self::of`], for times that rise with no tie.
    fn in_turn(are_aided: impl ExactSizeIterator<Item = bool>) -> Option<Self> {
        let all = are_aided.len() as f64;
        let (aided, places) =
            are_aided.zip(0..).fold((0, 0), |(aided, places), (is_aided, place)| {
                (aided + i64::from(is_aided), places + i64::from(is_aided) * place)
            });
        let (aided, step) = (aided as f64, all.recip());
        let sum = (places as f64 - aided * (all - 1.0) / 2.0) * step;
        Self::of_ranks([aided, all], sum, (all - step) / 12.0)
    }

    /// From the `sum` of the aided ranks and the `squares` of all, each as a share less one half.
    fn of_ranks([aided, all]: [f64; 2], sum: f64, squares: f64) -> Option<Self> {
        if aided == 0.0 || aided == all || squares == 0.0 {
            return None;
        }
        let weight = all / (aided * (all - aided));
        Some(Self { size: sum * weight, variance: squares / (all - 1.0) * weight })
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
    fn times_in_turn_shift_as_any_others_do() {
        for aided in 0..128_u32 {
            let are_aided = || (0..7_u32).map(move |at| aided >> at & 1 == 1);
            let mut times = Vec::from_iter((3..).map(f64::from).zip(are_aided()));
            let [quick, plain] = [Shift::in_turn(are_aided()), Shift::of(&mut times)]
                .map(|it| it.map_or([9.0; 2], |shift| [shift.size, shift.variance]));
            assert!((0..2).all(|at| (quick[at] - plain[at]).abs() < 1e-14), "{aided}");
        }
    }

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
        assert!((shifts[0].size + 3.5 / 7.0).abs() < 1e-12);
    }
}
