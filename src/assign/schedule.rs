//! Who decides which case, in which condition and in what order. Chance alone chooses.

use aided_core::Seed;
use rand::seq::SliceRandom;

use crate::base::error::{Error, Result};
use crate::study::{Arms, StudyDesign};

/// One decision that a person is to make.
#[derive(Clone, Copy)]
pub(crate) struct Task {
    /// Counts from 1 through all of the person's rounds.
    pub order: usize,
    /// The row of the list of cases.
    pub case: usize,
    /// The place of its condition among the arms. The control is 0.
    pub arm: usize,
}

pub(super) struct Schedule {
    pub design: StudyDesign,
    pub arms: Arms,
    cases: usize,
    seed: Seed,
}

impl Schedule {
    pub(super) fn new(design: StudyDesign, arms: Arms, cases: usize, seed: u64) -> Result<Self> {
        let arms = arms.with_control_first();
        if design == StudyDesign::BeforeAfter && arms.names.len() > 2 {
            return Err(Error::new("a before-and-after study has just two conditions")
                .fix("list two arms, or use --design crossover, crossed or between_people"));
        }
        Ok(Self { design, arms, cases, seed: Seed::new(seed) })
    }

    pub(super) fn rounds(&self) -> usize {
        if self.design.repeats_cases() { self.arms.names.len() } else { 1 }
    }

    /// The tasks of the person with this place in the list, round after round. Each person has a
    /// stream of their own, so asking for more people leaves the earlier ones as they were.
    pub(super) fn tasks(&self, person: usize) -> Vec<Vec<Task>> {
        let (mut rng, arms) =
            (self.seed.child("assign").stream(person as u64 + 1), self.arms.names.len());
        let round = |round: usize| {
            let mut cases: Vec<usize> = (0..self.cases).collect();
            cases.shuffle(&mut rng);
            let whole_round = self.balanced_arm(person, round);
            let arm = |place: usize| match self.design {
                // Where the cases do not divide evenly, the control and the earlier arms get the rest.
                StudyDesign::Crossed => (self.cases - 1 - place) * arms / self.cases,
                StudyDesign::BeforeAfter => round,
                StudyDesign::BetweenPeople | StudyDesign::Crossover => whole_round,
            };
            let mut conditions: Vec<usize> = (0..self.cases).map(arm).collect();
            conditions.shuffle(&mut rng);
            let orders = round * self.cases + 1..;
            orders
                .zip(cases)
                .zip(conditions)
                .map(|((order, case), arm)| Task { order, case, arm })
                .collect()
        };
        (0..self.rounds()).map(round).collect()
    }

    /// People come in blocks of as many as there are arms. In each round, a block has every arm once.
    fn balanced_arm(&self, person: usize, round: usize) -> usize {
        let mut arms: Vec<usize> = (0..self.arms.names.len()).collect();
        arms.shuffle(
            &mut self.seed.child("blocks").stream((person / self.arms.names.len()) as u64),
        );
        arms[(person + round) % arms.len()]
    }
}
