//! The people and the suite of [`StudyWorld`], drawn decision by decision in any design. It knows
//! the truth of every outcome under every claim, so studies are planned in it.

mod parameters;
#[cfg(test)]
mod tests;
mod truth;

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::{Beta, Exp1};

pub use self::parameters::{Records, Recruiting, TeamDesign, TeamParameters};
use super::population::Chances;
use super::{Row, StudyWorld, Suite};
use crate::draw::happens;
use crate::{Answer, Condition, Invalid, Output, Rng};

const BOTH: [Condition; 2] = [Condition::Without, Condition::With];

pub struct TeamWorld {
    parameters: TeamParameters,
    people_and_suite: StudyWorld,
}

/// One drawn study. Its rows come person by person and case by case, the unaided one first.
pub struct TeamStudy<'a> {
    world: &'a TeamWorld,
    pub rows: Vec<Row>,
    /// For each row, whether its case is positive.
    pub is_positive: Vec<bool>,
    /// For each row its score or rating, which is NaN if it is missing. It is empty if there are none.
    pub numbers: Vec<f64>,
    people: Vec<Member>,
    /// The case of the population that stands in each place of this study.
    suite: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Member {
    profile: usize,
    is_contrary: bool,
}

impl TeamWorld {
    pub fn new(parameters: TeamParameters) -> Result<Self, Invalid> {
        parameters.validate()?;
        Ok(Self { people_and_suite: StudyWorld::new(parameters.of_population())?, parameters })
    }

    pub fn parameters(&self) -> &TeamParameters {
        &self.parameters
    }

    /// People are drawn last and one by one, so a study with more of them holds the smaller one.
    pub fn draw(&self, rng: &mut Rng) -> TeamStudy<'_> {
        let TeamParameters { people, cases, suite, recruiting, contrary, .. } = self.parameters;
        let case = |place| if suite == Suite::Fixed { place } else { rng.random_range(0..cases) };
        let suite = (0..cases).map(case).collect();
        let (rows, is_positive, numbers, members) = Default::default();
        let mut study =
            TeamStudy { world: self, rows, is_positive, numbers, people: members, suite };
        let offset: f64 = rng.random();
        for person in 0..people {
            let quantile = match recruiting {
                Recruiting::Random => rng.random(),
                Recruiting::InProportion => (f64::from(person) + offset) / f64::from(people),
            };
            let profile = self.profile_at(quantile);
            study.add(Member { profile, is_contrary: happens(contrary, rng) }, rng);
        }
        study
    }

    fn profile_at(&self, mut quantile: f64) -> usize {
        let profiles = &self.people_and_suite.population.profiles;
        let reached = profiles.iter().position(|profile| {
            quantile -= profile.share;
            quantile < 0.0
        });
        reached.unwrap_or(profiles.len() - 1)
    }

    fn chances(&self, member: Member, case: u32) -> (Chances, Output) {
        let population = &self.people_and_suite.population;
        let output = population.outputs[case as usize];
        let usual = population.profiles[member.profile].cases[case as usize];
        let contradicting = f64::from(output == Output::Wrong);
        match member.is_contrary {
            true => (Chances { follow: 0.0, fallback: contradicting, ..usual }, output),
            false => (usual, output),
        }
    }

    /// The chance of a right answer.
    fn level(&self, member: Member, case: u32, condition: Condition) -> f64 {
        let (chances, output) = self.chances(member, case);
        if condition == Condition::With { chances.right_with(output) } else { chances.alone }
    }

    /// For each place in the suite and each condition, the position at which `person` decides it.
    /// It is 0 where they do not.
    fn orders(&self, person: u32, rng: &mut Rng) -> Vec<[u32; 2]> {
        let cases = self.parameters.cases;
        let mut ranks: Vec<u32> = (1..=cases).collect();
        ranks.shuffle(rng);
        let only = |is_aided: bool, rank| if is_aided { [0, rank] } else { [rank, 0] };
        match self.parameters.design {
            TeamDesign::BeforeAfter => ranks.iter().map(|rank| [2 * rank - 1, 2 * rank]).collect(),
            TeamDesign::BetweenPeople => {
                ranks.iter().map(|&rank| only(person % 2 == 1, rank)).collect()
            }
            TeamDesign::Crossover => {
                let starts = if rng.random() { [0, cases] } else { [cases, 0] };
                ranks.iter().map(|rank| starts.map(|start| start + rank)).collect()
            }
            TeamDesign::Crossed => {
                let mut split: Vec<bool> = (0..cases).map(|place| place < cases / 2).collect();
                split.shuffle(rng);
                split.into_iter().zip(ranks).map(|(is_aided, rank)| only(is_aided, rank)).collect()
            }
        }
    }

    /// A score or a rating whose outcome has the mean `level`.
    fn number(&self, level: f64, is_positive: bool, rng: &mut Rng) -> Option<f64> {
        let level = level.clamp(1e-9, 1.0 - 1e-9);
        match self.parameters.records {
            Records::Answers => None,
            Records::Scores => {
                // Near an end of the range there is no room for so much noise, and scores pile up there.
                let noise = self.parameters.noise;
                let size = (level * (1.0 - level) / (noise * noise) - 1.0).max(0.1);
                Some(
                    Beta::new(size * level, size * (1.0 - level))
                        .map_or(level, |law| rng.sample(law)),
                )
            }
            // Exponential ratings are the model of Hanley and McNeil (1982).
            Records::Ratings => {
                let mean = if is_positive { level / (1.0 - level) } else { 1.0 };
                Some(mean * rng.sample::<f64, _>(Exp1))
            }
        }
    }
}

impl TeamStudy<'_> {
    fn add(&mut self, member: Member, rng: &mut Rng) {
        let (world, person) = (self.world, self.people.len() as u32);
        let parameters = &world.parameters;
        let revises = parameters.design == TeamDesign::BeforeAfter && !member.is_contrary;
        for ((place, &case), orders) in (0..).zip(&self.suite).zip(world.orders(person, rng)) {
            let ((chances, output), is_positive) =
                (world.chances(member, case), parameters.is_positive(case));
            let mut is_right = false;
            for (condition, order) in BOTH.into_iter().zip(orders).filter(|task| task.1 > 0) {
                let level = world.level(member, case, condition);
                is_right = match revises && condition == Condition::With {
                    true if happens(chances.follow, rng) => output == Output::Right,
                    true => is_right,
                    false => happens(level, rng),
                };
                let is_lost = parameters.missing > 0.0 && happens(parameters.missing, rng);
                let made =
                    [Answer::error_of_two_labels(output), Answer::Right][usize::from(is_right)];
                let answer = if is_lost { Answer::Missing } else { made };
                self.rows.push(Row {
                    person,
                    case: place,
                    condition,
                    output,
                    answer,
                    order,
                    seconds: None,
                });
                self.is_positive.push(is_positive);
                let number = world.number(level, is_positive, rng);
                self.numbers.extend(number.map(|number| if is_lost { f64::NAN } else { number }));
            }
        }
        self.people.push(member);
    }
}
