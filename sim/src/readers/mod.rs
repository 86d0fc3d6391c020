//! People who rate cases, where both are drawn afresh for each study (Roe and Metz 1997).
//!
//! A rating is the sum of a mean and six normal effects. A decision is that rating cut halfway between
//! the unaided means of the two classes. A score is a capped lognormal with six effects of its own.

mod parameters;
#[cfg(test)]
mod tests;
mod truth;

use aided_core::{Invalid, Rng};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;

pub use self::parameters::{ReaderMistake, ReaderParameters, Structure};
use crate::study::Design;

/// What the output multiplies the score of a harmed person by.
const HARMED_SCORE_RATIO: f64 = 3.0;

pub struct ReaderWorld {
    parameters: ReaderParameters,
}

/// One line of a reader study's file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ReaderRow {
    pub person: u32,
    pub case: u32,
    /// The first arm is without the output, and the second with it.
    pub arm: u32,
    /// Counts from 1 within the person.
    pub order: u32,
    pub is_positive: bool,
    pub response: Option<Response>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Response {
    pub rating: f64,
    pub says_positive: bool,
    pub score: f64,
}

/// One drawn study. Its rows come person by person, case by case and arm by arm.
pub struct ReaderStudy {
    parameters: ReaderParameters,
    pub rows: Vec<ReaderRow>,
    people: Vec<Reader>,
    cases: Vec<RatedCase>,
    /// What everybody would have answered on every case in the first two arms, before any mistake.
    potential: Vec<[Response; 2]>,
}

/// What one person or case adds to a rating or a log score, in each arm.
type Effects = Vec<f64>;

struct Reader {
    is_harmed: bool,
    /// On negative cases, and on positive ones.
    on_ratings: [Effects; 2],
    on_scores: Effects,
}

struct RatedCase {
    is_positive: bool,
    on_ratings: Effects,
    on_scores: Effects,
}

impl ReaderWorld {
    pub fn new(parameters: ReaderParameters) -> Result<Self, Invalid> {
        parameters.validate().map(|()| Self { parameters })
    }

    pub fn parameters(&self) -> &ReaderParameters {
        &self.parameters
    }

    pub fn draw(&self, rng: &mut Rng) -> ReaderStudy {
        let (parameters, variances) = (&self.parameters, self.parameters.variances());
        let effects = |variance: f64, rng: &mut Rng| -> Effects {
            let shared = normal(variance, rng);
            (0..parameters.arms).map(|_| shared + normal(variance, rng)).collect()
        };
        let case = |_| RatedCase {
            is_positive: rng.random_bool(parameters.prevalence),
            on_ratings: effects(variances.case, rng),
            on_scores: effects(variances.case, rng),
        };
        let cases = (0..parameters.cases).map(case).collect();
        let (rows, people, potential) = Default::default();
        let mut study =
            ReaderStudy { parameters: parameters.clone(), rows, people, cases, potential };
        for _ in 0..parameters.people {
            let reader = Reader {
                is_harmed: rng.random_bool(parameters.harmed),
                on_ratings: [0; 2].map(|_| effects(variances.person, rng)),
                on_scores: effects(variances.person, rng),
            };
            study.add(reader, rng);
        }
        study
    }
}

fn normal(variance: f64, rng: &mut Rng) -> f64 {
    variance.sqrt() * rng.sample::<f64, _>(StandardNormal)
}

impl ReaderStudy {
    fn add(&mut self, reader: Reader, rng: &mut Rng) {
        let (parameters, variances) = (&self.parameters, self.parameters.variances());
        let (person, arms) = (self.people.len() as u32, parameters.arms as usize);
        let orders = parameters.orders(person, rng);
        let tasks = orders.iter().flatten().count();
        for (case, (effects, orders)) in (0..).zip(self.cases.iter().zip(orders.chunks(arms))) {
            let is_positive = effects.is_positive;
            let shared = [0; 2].map(|_| normal(variances.person_by_case, rng));
            let mut responses = Vec::with_capacity(arms);
            for (arm, &order) in orders.iter().enumerate() {
                let rating = parameters.mean_rating(arm, reader.is_harmed, is_positive)
                    + reader.on_ratings[usize::from(is_positive)][arm]
                    + effects.on_ratings[arm]
                    + shared[0]
                    + normal(variances.noise, rng);
                let on_score = reader.on_scores[arm]
                    + effects.on_scores[arm]
                    + shared[1]
                    + normal(variances.noise, rng);
                let log_score =
                    parameters.mean_log_score(arm, reader.is_harmed) + parameters.skew * on_score;
                responses.push(parameters.response(rating, log_score));
                let Some(order) = order else { continue };
                let mistake = parameters.mistake.filter(|_| arm == 1);
                let has_improved = match parameters.mistake {
                    Some(ReaderMistake::AidedLast) => arm == 1,
                    Some(ReaderMistake::SomeImprove) => {
                        person % 2 == 0 && 2 * order as usize > tasks
                    }
                    Some(ReaderMistake::RowsLost) | None => false,
                };
                let practice = if has_improved { parameters.strength } else { 0.0 };
                let towards_truth = if is_positive { practice } else { -practice };
                let response = parameters.response(rating + towards_truth, log_score - practice);
                let went_badly = response.says_positive != is_positive
                    || response.score > parameters.median_score;
                if mistake == Some(ReaderMistake::RowsLost)
                    && went_badly
                    && rng.random_bool(parameters.strength)
                {
                    continue;
                }
                let response = (!rng.random_bool(parameters.missing)).then_some(response);
                self.rows.push(ReaderRow {
                    person,
                    case,
                    arm: arm as u32,
                    order,
                    is_positive,
                    response,
                });
            }
            self.potential.push([responses[0], responses[1]]);
        }
        self.people.push(reader);
    }
}

impl ReaderParameters {
    /// For each case and then each arm, the position at which `person` decides it, if they do.
    fn orders(&self, person: u32, rng: &mut Rng) -> Vec<Option<u32>> {
        let mut cases: Vec<u32> = (0..self.cases).collect();
        cases.shuffle(rng);
        let mut tasks: Vec<(u32, u32)> = match self.design {
            Design::BetweenPeople => {
                cases.into_iter().map(|case| (case, person % self.arms)).collect()
            }
            Design::Crossed => {
                let mut arms: Vec<u32> = (0..self.cases).map(|place| place % self.arms).collect();
                arms.shuffle(rng);
                cases.into_iter().zip(arms).collect()
            }
            _ => {
                let mut arms: Vec<u32> = (0..self.arms).collect();
                arms.shuffle(rng);
                arms.into_iter()
                    .flat_map(|arm| cases.iter().map(move |&case| (case, arm)))
                    .collect()
            }
        };
        if self.mistake == Some(ReaderMistake::AidedLast) {
            tasks.sort_by_key(|&(_, arm)| arm == 1);
        }
        // Separate groups share one clock, on which they overlap unless the aided one comes last.
        let is_late = self.design == Design::BetweenPeople
            && self.mistake == Some(ReaderMistake::AidedLast)
            && person % self.arms == 1;
        let mut orders = vec![None; (self.cases * self.arms) as usize];
        for (order, (case, arm)) in (1 + u32::from(is_late) * self.cases..).zip(tasks) {
            orders[(case * self.arms + arm) as usize] = Some(order);
        }
        orders
    }

    fn cut(&self) -> f64 {
        self.separation / 2.0
    }

    fn mean_rating(&self, arm: usize, is_harmed: bool, is_positive: bool) -> f64 {
        match (is_positive, arm, is_harmed) {
            (false, ..) | (_, 1.., true) => 0.0,
            (_, 0, _) => self.separation,
            _ => self.separation + self.gain,
        }
    }

    fn mean_log_score(&self, arm: usize, is_harmed: bool) -> f64 {
        let ratio = if is_harmed { HARMED_SCORE_RATIO } else { self.score_ratio };
        libm::log(self.median_score * if arm == 0 { 1.0 } else { ratio })
    }

    fn response(&self, rating: f64, log_score: f64) -> Response {
        Response {
            rating,
            says_positive: rating > self.cut(),
            score: libm::exp(log_score).min(self.score_cap),
        }
    }
}
