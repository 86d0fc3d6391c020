//! A study as it is really planned, run and exported: any design, with any plan and any mistake.

mod mistake;
mod plan;

use aided_core::{Answer, Condition, Output, Rng, Row};
use rand::{Rng as _, RngExt};
use rand_distr::{Beta, Exp1};

pub use self::mistake::Mistake;
use self::mistake::Slip;
pub use self::plan::Arrangement;
use self::plan::{Dealer, Task};
use super::population::{Population, Profile};
use super::{Design, DrawnStudy, Parameters, Recruiting, StudyWorld, Suite};
use crate::draw::{Table, Tables, happens};
use aided_core::Records;

pub(super) struct Dealing {
    tables: Tables,
    profile_table: Table,
}

/// One person at work.
struct Worker<'a> {
    world: &'a StudyWorld,
    suite: &'a [u32],
    person: u32,
    profile: &'a Profile,
}

impl Dealing {
    pub fn new(population: &Population) -> Self {
        let mut tables = Tables::default();
        Self { profile_table: tables.weighted(0, &population.shares()), tables }
    }

    pub fn draw(&self, world: &StudyWorld, rng: &mut Rng) -> DrawnStudy {
        let Parameters {
            design, people, cases, plan, mistake, strength, suite, recruiting, ..
        } = world.parameters;
        let profiles = &world.population.profiles;
        let case = |place| if suite == Suite::Fixed { place } else { rng.random_range(0..cases) };
        let suite: Vec<u32> = (0..cases).map(case).collect();
        let offset = (recruiting == Recruiting::InProportion).then(|| rng.random::<f64>());
        let (dealer, mut tasks, mut own) = (Dealer::new(plan, cases, rng), Vec::new(), Vec::new());
        let rows = Vec::with_capacity(people as usize * cases as usize);
        let mut study =
            DrawnStudy { rows, people: vec![0.0; profiles.len()], ..DrawnStudy::default() };
        let mut left_of_share = (strength * f64::from(people)).round() as u32;
        for person in 0..people {
            let sort = match offset {
                None => self.tables.draw(self.profile_table, rng.next_u32()) as usize,
                Some(offset) => sort_at(profiles, (f64::from(person) + offset) / f64::from(people)),
            };
            study.people[sort] += 1.0;
            let worker = Worker { world, suite: &suite, person, profile: &profiles[sort] };
            let is_in_share = rng.random_range(0..people - person) < left_of_share;
            left_of_share -= u32::from(is_in_share);
            let slip =
                Slip { mistake, strength, is_in_share, is_harmed: worker.profile.gain < 0.0 };
            dealer.deal(person as usize, design, rng, &mut tasks);
            slip.alter_plan(&mut tasks, (design, cases), rng);
            study.gain_of_these_people += worker.work(&tasks, rng, &mut own) / f64::from(people);
            let has_stopped = slip.lose_rows(&mut own, rng);
            if matches!(design, Design::BeforeAfter | Design::Crossover) {
                own.sort_by_key(|row| (row.case, row.condition as usize));
            }
            if mistake != Mistake::None {
                study.marked.extend(own.iter().map(|row| has_stopped || slip.marks(row, rng)));
            }
            study.numbers.extend(own.iter().map_while(|row| worker.number(row, rng)));
            study.rows.append(&mut own);
        }
        DrawnStudy { suite, ..study }
    }
}

/// The sort of person at a `quantile` of them all.
fn sort_at(profiles: &[Profile], mut quantile: f64) -> usize {
    let reached = profiles.iter().position(|profile| {
        quantile -= profile.share;
        quantile < 0.0
    });
    reached.unwrap_or(profiles.len() - 1)
}

impl Worker<'_> {
    /// Adds the person's decisions to `rows`, and returns their expected gain on the cases that count.
    fn work(&self, tasks: &[Task], rng: &mut Rng, rows: &mut Vec<Row>) -> f64 {
        let Parameters { design, cases, practice, missing, .. } = self.world.parameters;
        let counted = tasks.iter().filter(|task| !task.is_practice).count() as f64;
        // Before and after, the first answer stands until the person adopts the output.
        let mut firsts = vec![None; if design == Design::BeforeAfter { cases as usize } else { 0 }];
        let (mut step, mut gain) = (0.0, 0.0);
        for (&Task { case, is_aided, is_practice }, order) in tasks.iter().zip(1..) {
            let chances = self.profile.cases[self.suite[case as usize] as usize];
            let output = self.world.population.outputs[self.suite[case as usize] as usize];
            // Skill passes through its usual level halfway, so practice leaves the truth as it is.
            let learned = practice * (step / (counted - 1.0).max(1.0) - 0.5);
            let aided = chances.right_with(output) + (1.0 - chances.follow) * learned;
            let [alone, aided] =
                if is_practice { [0.5; 2] } else { [chances.alone + learned, aided] };
            let is_right = match firsts
                .get_mut(case as usize)
                .filter(|_| !(is_aided && self.profile.is_contrary))
            {
                Some(first) => {
                    let first = *first.get_or_insert_with(|| happens(alone, rng));
                    if is_aided && happens(chances.follow, rng) {
                        output == Output::Right
                    } else {
                        first
                    }
                }
                None => happens(if is_aided { aided } else { alone }, rng),
            };
            if !is_practice {
                (step, gain) = (step + 1.0, gain + chances.gain(output) / counted);
            }
            let made = [Answer::error_of_two_labels(output), Answer::Right][usize::from(is_right)];
            let answer =
                if missing > 0.0 && happens(missing, rng) { Answer::Missing } else { made };
            let condition = [Condition::Without, Condition::With][usize::from(is_aided)];
            rows.push(Row {
                person: self.person,
                case,
                condition,
                output,
                answer,
                order,
                seconds: None,
                is_practice,
            });
        }
        gain
    }

    /// The score or the rating of a decision, if the study records one.
    fn number(&self, row: &Row, rng: &mut Rng) -> Option<f64> {
        let (parameters, case) = (&self.world.parameters, self.suite[row.case as usize]);
        let level = self.profile.cases[case as usize].right_in(row.condition, row.output);
        let level = level.clamp(1e-9, 1.0 - 1e-9);
        let number = match parameters.records {
            Records::Answers => return None,
            Records::Scores => {
                // Near an end of the range there is no room for so much noise, and scores pile up there.
                let size =
                    (level * (1.0 - level) / (parameters.noise * parameters.noise) - 1.0).max(0.1);
                Beta::new(size * level, size * (1.0 - level)).map_or(level, |law| rng.sample(law))
            }
            // Exponential ratings are the model of Hanley and McNeil (1982).
            Records::Ratings => {
                let mean = if parameters.is_positive(case) { level / (1.0 - level) } else { 1.0 };
                mean * rng.sample::<f64, _>(Exp1)
            }
        };
        Some(if row.answer == Answer::Missing { f64::NAN } else { number })
    }
}

#[cfg(test)]
mod tests;
