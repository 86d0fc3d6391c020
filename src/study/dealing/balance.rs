//! Weights under which any additive effect of person, case and period cancels, however the plan was
//! dealt. They depend on the plan alone, so a bet on weighted results stays fair.

use crate::study::Study;
use crate::study::counting::SuitePart;
use crate::study::decisions::{Decision, Decisions, sort_by_position};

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
        let slot = |unit: u32, decision: &Decision| 2 * unit + decision.condition as u32;
        let by_case = all.iter().map(|it| slot(it.case, it)).collect();
        let by_case = Margin { slots: by_case, units: study.layout.cases.len() };
        let cases_met = |weights: &[f64]| {
            by_case.totals(weights).iter().filter(|it| it[0] + it[1] > 0.0).count() as f64
        };
        let cases = cases_met(&weights);
        let mut by_person = Margin { slots: Vec::with_capacity(all.len()), units: people.len() };
        for (own, person) in people.clone().zip(0..) {
            by_person.slots.extend(own.decisions.iter().map(|it| slot(person, it)));
        }
        let by_period = over_periods.then(|| {
            let busiest = people.map(|person| person.decisions.len()).max().unwrap_or(1);
            let (units, times) =
                ((counted as usize / DECISIONS_IN_PERIOD).max(2).min(busiest), study.times());
            weights.iter_mut().zip(times).filter(|it| it.1.is_nan()).for_each(|it| *it.0 = 0.0);
            let period = |time: f32| ((time * units as f32) as u32).min(units as u32 - 1);
            let slots = all.iter().zip(times).map(|(it, &time)| slot(period(time), it));
            Margin { slots: slots.collect(), units }
        });
        let (mut slack, mut of_people) = (1.0, by_person.totals(&weights));
        for _ in 0..MOST_ROUNDS {
            // Each pass through the weights also adds them up for the next one.
            let mut step = by_person.step(of_people, even);
            if let Some(by_period) = &by_period {
                step = by_period.step(by_period.totals_after(&step, &mut weights), even);
            }
            if over_cases {
                let one_each = |both: [f64; 2]| f64::from(u8::from(both[0].min(both[1]) > 0.0));
                step = by_case.step(by_case.totals_after(&step, &mut weights), one_each);
            }
            of_people = by_person.totals_after(&step, &mut weights);
            let of_periods = by_period.iter().flat_map(|it| it.totals(&weights));
            let sums = of_people.iter().copied().chain(of_periods);
            let total: f64 = of_people.as_flattened().iter().sum();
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

/// One way to sort the decisions into units: by person, by period or by case.
struct Margin {
    /// For each decision, twice its unit's number, and 1 more if it is aided.
    slots: Vec<u32>,
    units: usize,
}

/// A factor for each slot of a margin.
struct Step<'a> {
    slots: &'a [u32],
    factors: Vec<[f64; 2]>,
}

impl Margin {
    /// The unaided and the aided weight of each unit.
    fn totals(&self, weights: &[f64]) -> Vec<[f64; 2]> {
        let mut totals = vec![[0.0; 2]; self.units];
        let flat = totals.as_flattened_mut();
        weights.iter().zip(&self.slots).for_each(|(weight, &slot)| flat[slot as usize] += weight);
        totals
    }

    /// As [`Self::totals`], once the weights have taken a `step`.
    fn totals_after(&self, step: &Step<'_>, weights: &mut [f64]) -> Vec<[f64; 2]> {
        let mut totals = vec![[0.0; 2]; self.units];
        let (flat, factors) = (totals.as_flattened_mut(), step.factors.as_flattened());
        for ((weight, &slot), &own) in weights.iter_mut().zip(step.slots).zip(&self.slots) {
            *weight *= factors[slot as usize];
            flat[own as usize] += *weight;
        }
        totals
    }

    /// What brings both `totals` of each unit to their `target`.
    fn step(&self, mut totals: Vec<[f64; 2]>, target: impl Fn([f64; 2]) -> f64) -> Step<'_> {
        for both in &mut totals {
            let target = target(*both);
            *both = both.map(|total| if total > 1e-100 { target / total } else { 0.0 });
        }
        Step { slots: &self.slots, factors: totals }
    }
}

/// The total that a person or a period should have in each condition.
fn even([unaided, aided]: [f64; 2]) -> f64 {
    (unaided * aided).sqrt()
}

/// When each decision was made, as a share of that person's work. It is NaN where the order is empty,
/// or does not tell a decision from one of the other condition.
pub(super) fn times(decisions: &Decisions, are_in_turn: bool) -> Vec<f32> {
    let (mut times, mut sorted) = (vec![f32::NAN; decisions.all().len()], Vec::new());
    for person in decisions.people() {
        if are_in_turn {
            let count = person.positions.len() as i32;
            for (time, before) in times[person.start..].iter_mut().zip(0..count) {
                *time = (before as f32 + 0.5) / count as f32;
            }
            continue;
        }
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
