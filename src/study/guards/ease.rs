//! Whether a person's aided cases are those on which the other people did well.

use aided_core::Answer;

use super::split::{excess, share_aided};
use crate::measure::chance::ln_normal_tail;
use crate::study::decisions::Decisions;
use crate::study::layout::Layout;

/// For accuracy the test is one-sided. For a score it is two-sided, since low may be good or bad.
pub(super) fn ln_chance(decisions: &Decisions, layout: &Layout) -> f64 {
    let is_right = |place: usize| {
        let answer = decisions.all()[place].answer;
        [answer == Answer::Right, answer != Answer::Missing].map(|it| f64::from(u8::from(it)))
    };
    let on_accuracy = ln_normal_tail(standard_score(decisions, layout, is_right));
    let scores = &decisions.measurements.scores;
    if scores.is_empty() {
        return on_accuracy;
    }
    let score = |place: usize| if scores[place].is_nan() { [0.0; 2] } else { [scores[place], 1.0] };
    let size = standard_score(decisions, layout, score).abs();
    on_accuracy.min(std::f64::consts::LN_2 + ln_normal_tail(size))
}

/// `value` gives the value of the decision at a place and then 1, or two zeros if it is missing.
/// Each value is first taken less the mean of its condition, so that help does not look like ease.
fn standard_score(
    decisions: &Decisions,
    layout: &Layout,
    value: impl Fn(usize) -> [f64; 2],
) -> f64 {
    let (all, mut totals) = (decisions.all(), [[0.0; 2]; 2]);
    for (place, decision) in all.iter().enumerate() {
        let ([own, made], total) = (value(place), &mut totals[decision.condition as usize]);
        *total = [total[0] + own, total[1] + made];
    }
    let means = totals.map(|[sum, made]| sum / made.max(1.0));
    let residual = |place: usize| {
        let [own, made] = value(place);
        own - made * means[all[place].condition as usize]
    };
    let mut of_case = vec![0.0; layout.cases.len()];
    (0..all.len()).for_each(|place| of_case[all[place].case as usize] += residual(place));
    let (mut sum, mut variance) = (0.0, 0.0);
    for person in decisions.people().filter(|person| person.decisions.len() > 1) {
        let (share, size) = (share_aided(person), person.decisions.len() as f64);
        let (mut total, mut squares) = (0.0, 0.0);
        for (place, decision) in (person.start..).zip(person.decisions) {
            let ease = of_case[decision.case as usize] - residual(place);
            sum += excess(decision, share) * ease;
            (total, squares) = (total + ease, squares + ease * ease);
        }
        variance += share * (1.0 - share) * (size * squares - total * total) / (size - 1.0);
    }
    if variance > 1e-9 { sum / variance.sqrt() } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use aided_core::{Row, Seed};
    use aided_sim::study::{Parameters, StudyWorld};

    use super::*;

    #[test]
    fn the_score_is_standardised_by_every_split_that_each_person_could_have_had() {
        let world = StudyWorld::new(Parameters { people: 4, cases: 6, ..Parameters::default() });
        let rows = world.unwrap().draw(&Seed::new(1), 0).rows;
        let value = |row: &Row| f64::from(row.answer == Answer::Right);
        let residual = |row: &Row| {
            let alike = rows.iter().filter(|other| other.condition == row.condition);
            value(row) - alike.map(value).sum::<f64>() / 12.0
        };
        let ease = |row: &Row| -> f64 {
            rows.iter()
                .filter(|it| it.case == row.case && it.person != row.person)
                .map(residual)
                .sum()
        };
        let (mut sum, mut variance) = (0.0, 0.0);
        for own in rows.chunks(6) {
            let score = |split: u32| -> f64 {
                own.iter()
                    .zip(0..)
                    .map(|(row, at)| (f64::from(split >> at & 1) - 0.5) * ease(row))
                    .sum()
            };
            sum += score(own.iter().zip(0..).map(|(row, at)| (row.condition as u32) << at).sum());
            let splits = (0..64u32).filter(|split| split.count_ones() == 3);
            variance += splits.map(|split| score(split).powi(2) / 20.0).sum::<f64>();
        }
        let decisions = Decisions::simulated(&rows);
        let is_right =
            |place: usize| [f64::from(decisions.all()[place].answer == Answer::Right), 1.0];
        let found = standard_score(&decisions, &Layout::of(&decisions), is_right);
        assert!(sum != 0.0 && (found - sum / variance.sqrt()).abs() < 1e-9, "{found}");
    }
}
