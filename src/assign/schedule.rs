//! Who decides which case, in which condition and in what order. Chance alone chooses.

use std::ops::Range;

use aided_core::Seed;
use rand::seq::SliceRandom;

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
    /// In a crossed study, the cases of one number have each arm once.
    pub pair: Option<usize>,
}

pub(super) struct Schedule {
    pub design: StudyDesign,
    pub arms: Arms,
    /// The rows of the list that count. Those before them are for practice.
    pub cases: Range<usize>,
    /// How many of them each person gets.
    pub each: usize,
    /// Whether a second answer follows the first at once, and not in a later round.
    pub is_live: bool,
    pub seed: u64,
}

impl Schedule {
    pub(super) fn rounds(&self) -> usize {
        if self.design.repeats_cases() && !self.is_live { self.arms.names.len() } else { 1 }
    }

    /// The tasks of the person with this place in the list, round after round. Each person has a
    /// stream of their own, so asking for more people leaves the earlier ones as they were.
    pub(super) fn tasks(&self, person: usize) -> Vec<Vec<Task>> {
        let mut rng = Seed::new(self.seed).child("assign").stream(person as u64 + 1);
        let (mut cases, mut orders) = (Vec::from_iter(self.cases.clone()), 1..);
        let mut arms = Vec::from_iter(0..self.arms.names.len());
        let round = |round: usize| {
            cases.shuffle(&mut rng);
            cases.truncate(self.each);
            let mut tasks = Vec::new();
            for (block, number) in cases.chunks(arms.len()).zip(1..) {
                let is_crossed = self.design == StudyDesign::Crossed;
                let pair = (is_crossed && block.len() == arms.len()).then_some(number);
                arms.shuffle(&mut rng);
                for (&case, &drawn) in block.iter().zip(&arms) {
                    let own = self.arms_of(person, round, drawn).zip(orders.by_ref());
                    tasks.extend(own.map(|(arm, order)| Task { order, case, arm, pair }));
                }
            }
            tasks
        };
        (0..self.rounds()).map(round).collect()
    }

    /// The tasks that come before a person's first, and show them each condition that they will meet.
    pub(super) fn practice(&self, person: usize) -> impl Iterator<Item = Task> {
        let arms = move |case| self.arms_of(person, 0, case % self.arms.names.len());
        (0..self.cases.start).flat_map(move |case| {
            arms(case).map(move |arm| Task { order: 0, case, arm, pair: None })
        })
    }

    /// The arms in which a case is decided in one round. A crossed study takes the one that was `drawn`.
    fn arms_of(&self, person: usize, round: usize, drawn: usize) -> Range<usize> {
        let arm = match self.design {
            StudyDesign::Crossed => drawn,
            StudyDesign::BeforeAfter if self.is_live => return 0..2,
            StudyDesign::BeforeAfter => round,
            StudyDesign::BetweenPeople | StudyDesign::Crossover => self.balanced_arm(person, round),
        };
        arm..arm + 1
    }

    /// People come in blocks of as many as there are arms. In each round, a block has every arm once.
    fn balanced_arm(&self, person: usize, round: usize) -> usize {
        let mut arms = Vec::from_iter(0..self.arms.names.len());
        let block = (person / arms.len()) as u64;
        arms.shuffle(&mut Seed::new(self.seed).child("blocks").stream(block));
        arms[(person + round) % arms.len()]
    }
}
