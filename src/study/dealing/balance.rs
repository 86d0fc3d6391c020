//! Weights under which any additive effect of person, case and period cancels, however the plan was
//! dealt. They depend on the plan alone, so a bet on weighted results stays fair.

use crate::study::Study;
use crate::study::counting::SuitePart;
use crate::study::decisions::{Decisions, sort_by_position};

const MOST_ROUNDS: usize = 60;
/// A period has about so many decisions. Fewer would cost power, and more would hide a trend.
const DECISIONS_IN_PERIOD: usize = 60;
/// With more slack than this, the plan has no balance to speak of.
const MOST_SLACK: f64 = 0.05;
/// A plan that is worth less than this share of its decisions can decide next to nothing.
const LEAST_WORTH: f64 = 0.25;

#[derive(Clone, Debug)]
pub(super) struct Balance {
    /// One for each decision of the study. It is 0 for one that does not count.
    pub weights: Vec<f64>,
    /// The most that effects of people and periods can still add to a weighted difference.
    pub slack: f64,
    /// The share of the cases that have no weight.
    pub cases_left_out: f64,
    /// The effective number of decisions (Kish, 1965), as a share of those that count.
    worth: f64,
}

impl Balance {
    pub(super) fn of(
        study: &Study,
        part: SuitePart,
        [over_cases, over_periods]: [bool; 2],
    ) -> Self {
        let (all, people) = (study.decisions.all(), study.decisions.people());
        let mut weights =
            Vec::from_iter((0..all.len()).map(|at| f64::from(u8::from(study.is_in(part, at)))));
        let counted: f64 = weights.iter().sum();
        let slot = |unit: usize, at: usize| (2 * unit) as u32 + all[at].condition as u32;
        let by_case = Vec::from_iter((0..all.len()).map(|at| slot(all[at].case as usize, at)));
        let cases_met = |weights: &[f64]| {
            totals(weights, &by_case, study.layout.cases.len())
                .iter()
                .filter(|it| it[0] + it[1] > 0.0)
                .count() as f64
        };
        let cases = cases_met(&weights);
        let by_person = people.clone().enumerate().flat_map(|(person, own)| {
            (own.start..own.start + own.decisions.len()).map(move |at| slot(person, at))
        });
        let mut margins = vec![(Vec::from_iter(by_person), people.len())];
        if over_periods {
            let busiest = people.map(|person| person.decisions.len()).max().unwrap_or(1);
            let (count, times) =
                ((counted as usize / DECISIONS_IN_PERIOD).max(2).min(busiest), study.times());
            weights.iter_mut().zip(times).filter(|it| it.1.is_nan()).for_each(|it| *it.0 = 0.0);
            let period = |at: usize| slot(((times[at] * count as f32) as usize).min(count - 1), at);
            margins.push(((0..all.len()).map(period).collect(), count));
        }
        let mut slack = 1.0;
        for _ in 0..MOST_ROUNDS {
            for (slots, count) in &margins {
                scale(&mut weights, slots, *count, |[unaided, aided]| (unaided * aided).sqrt());
            }
            if over_cases {
                scale(&mut weights, &by_case, study.layout.cases.len(), |both| {
                    f64::from(u8::from(both[0].min(both[1]) > 0.0))
                });
            }
            let sums = margins.iter().flat_map(|(slots, count)| totals(&weights, slots, *count));
            let total: f64 = weights.iter().sum();
            slack = if total > 0.0 {
                sums.map(|it| (it[1] - it[0]).abs()).sum::<f64>() / total
            } else {
                1.0
            };
            // By then it is about a hundredth of an interval's reach.
            if total == 0.0 || slack * counted.sqrt() < 0.03 {
                break;
            }
        }
        let [total, squares] =
            weights.iter().fold([0.0; 2], |[total, squares], it| [total + it, squares + it * it]);
        let worth = if total > 0.0 { total * total / squares / counted } else { 0.0 };
        Self { slack, cases_left_out: 1.0 - cases_met(&weights) / cases.max(1.0), worth, weights }
    }

    pub(super) fn exists(&self) -> bool {
        self.slack <= MOST_SLACK
    }

    pub(super) fn is_hopeless(&self) -> bool {
        !self.exists() || self.worth < LEAST_WORTH
    }
}

/// The unaided and the aided weight of each of `count` units. A slot is twice a unit's number, and 1
/// more if the decision is aided.
fn totals(weights: &[f64], slots: &[u32], count: usize) -> Vec<[f64; 2]> {
    let mut totals = vec![[0.0; 2]; count];
    let flat = totals.as_flattened_mut();
    weights.iter().zip(slots).for_each(|(weight, &slot)| flat[slot as usize] += weight);
    totals
}

/// Brings both totals of each unit to their `target`.
fn scale(weights: &mut [f64], slots: &[u32], count: usize, target: impl Fn([f64; 2]) -> f64) {
    let mut factors = totals(weights, slots, count);
    for both in &mut factors {
        let target = target(*both);
        *both = both.map(|total| if total > 1e-100 { target / total } else { 0.0 });
    }
    let factors = factors.as_flattened();
    weights.iter_mut().zip(slots).for_each(|(weight, &slot)| *weight *= factors[slot as usize]);
}

/// When each decision was made, as a share of that person's work. It is NaN where the order is empty,
/// or does not tell a decision from one of the other condition.
pub(super) fn times(decisions: &Decisions) -> Vec<f32> {
    let (mut times, mut sorted) = (vec![f32::NAN; decisions.all().len()], Vec::new());
    for person in decisions.people() {
        sorted.clear();
        sorted.extend(person.positions.iter().copied().zip(0..).filter(|it| !it.0.is_nan()));
        sort_by_position(&mut sorted);
        let mut before = 0;
        for tied in sorted.chunk_by(|a, b| a.0 == b.0) {
            let condition = |it: &(f64, usize)| person.decisions[it.1].condition;
            if tied[1..].iter().all(|it| condition(it) == condition(&tied[0])) {
                let time = (before as f32 + tied.len() as f32 / 2.0) / sorted.len() as f32;
                tied.iter().for_each(|it| times[person.start + it.1] = time);
            }
            before += tied.len();
        }
    }
    times
}

#[cfg(test)]
mod tests {
    use aided_core::Seed;
    use aided_sim::study::{Parameters, StudyWorld};
    use rand::RngExt;

    use super::*;
    use crate::study::analysis::FromFile;

    #[test]
    fn additive_effects_of_people_cases_and_periods_cancel_to_within_the_slack() {
        let rng = &mut Seed::new(2).stream(0);
        for pattern in ["none", "blocks", "abba", "drift"] {
            let given = serde_json::json!({
                "people": 60, "cases": 8, "plan": "coin",
                "lean": {"towards": "easy", "chance": 0.7}, "ordering": {"pattern": pattern, "share": 0.6},
            });
            let parameters: Parameters = serde_json::from_value(given).unwrap();
            let rows = StudyWorld::new(parameters).unwrap().draw(&Seed::new(1), 0).rows;
            let study = Study::simulated(Decisions::simulated(&rows), FromFile::default(), true);
            let balance = Balance::of(&study, SuitePart::All, [true; 2]);
            let effects: [[f64; 60]; 3] =
                std::array::from_fn(|_| std::array::from_fn(|_| rng.random()));
            let difference = |weights: &[f64]| {
                let signed = rows.iter().zip(weights).map(|(row, weight)| {
                    let value = effects[0][row.person as usize]
                        + f64::from(row.case) / 7.0
                        + effects[2][row.order as usize];
                    weight * (value - 1.5) * (2.0 * f64::from(row.condition as u8) - 1.0)
                });
                2.0 * signed.sum::<f64>() / weights.iter().sum::<f64>()
            };
            assert!(balance.slack < 0.002, "{pattern}: {}", balance.slack);
            assert!(difference(&balance.weights).abs() <= balance.slack + 1e-12, "{pattern}");
            assert!(difference(&vec![1.0; rows.len()]).abs() > 0.05, "{pattern}");
        }
    }
}
