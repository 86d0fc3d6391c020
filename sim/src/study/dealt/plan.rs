//! The honest ways to choose each person's cases, which of them show the output, and their order.

use aided_core::Rng;
use rand::RngExt;
use rand::seq::SliceRandom;
use serde::{Deserialize, Serialize};

use crate::draw::happens;
use crate::study::Design;

/// The chance that an unfair coin shows the output.
const UNFAIR_COIN: f64 = 0.7;
/// The sets of cases in a Latin square, and so the number of its forms.
const SETS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Arrangement {
    /// Each person gets a half and an order of their own.
    Halves,
    /// Each person's cases come in a random order, and a coin gives the output to one of every two.
    Pairs,
    Coin,
    UnfairCoin,
    /// Two forms have the cases in one order, and opposite halves show the output.
    Forms,
    FormsByCoin,
    /// Four sets of cases come in one order, and each of four forms shows the output on two
    /// neighbouring sets.
    LatinSquare,
    LatinSquareByCoin,
    /// One condition comes wholly before the other, and every second person starts with the output.
    Blocks,
    BlocksByCoin,
    /// Each person decides from a fifth of the cases to all of them.
    UnevenWorkloads,
    /// Each person guesses their way through a fifth of the cases, and then starts in earnest.
    PracticeRounds,
}

#[derive(Clone, Copy)]
pub(super) struct Task {
    pub case: u32,
    pub is_aided: bool,
    pub is_practice: bool,
}

/// What is drawn once for a whole study.
pub(super) struct Dealer {
    plan: Arrangement,
    /// The first form, in the order of its cases.
    form: Vec<Task>,
}

impl Arrangement {
    /// Whether every case counts for everybody.
    pub(crate) fn deals_every_case(self) -> bool {
        !matches!(self, Self::UnevenWorkloads | Self::PracticeRounds)
    }

    /// How many of each person's first cases do not count.
    pub fn practice_rounds(self, cases: u32) -> u32 {
        if self == Self::PracticeRounds { cases / 5 } else { 0 }
    }
}

impl Dealer {
    pub fn new(plan: Arrangement, cases: u32, rng: &mut Rng) -> Self {
        let mut form: Vec<_> =
            (0..cases).map(|case| Task { case, is_aided: false, is_practice: false }).collect();
        form.shuffle(rng);
        aid_half(&mut form, rng);
        Self { plan, form }
    }

    /// The tasks of one person, in the order of time.
    ///
    /// A plan deals a crossed study, and the other designs follow from that. Before and after, each
    /// case is decided twice running. A crossover goes through the cases again in the other condition.
    /// Separate groups take turns, unless the plan tosses coins.
    pub fn deal(&self, person: usize, design: Design, rng: &mut Rng, tasks: &mut Vec<Task>) {
        use Arrangement::*;
        self.deal_crossed(person, rng, tasks);
        match design {
            Design::BeforeAfter => {
                let twice = |&task: &Task| [false, true].map(|is_aided| Task { is_aided, ..task });
                *tasks = tasks.iter().flat_map(twice).collect();
            }
            Design::Crossover => {
                let again =
                    Vec::from_iter(tasks.iter().map(|&it| Task { is_aided: !it.is_aided, ..it }));
                tasks.extend(again);
            }
            Design::BetweenPeople => {
                let is_aided = match self.plan {
                    UnfairCoin => happens(UNFAIR_COIN, rng),
                    Coin | FormsByCoin | LatinSquareByCoin | BlocksByCoin => happens(0.5, rng),
                    _ => person % 2 == 1,
                };
                tasks.iter_mut().for_each(|task| task.is_aided = is_aided);
            }
            Design::Crossed | Design::Independent | Design::IndependentPairs => {}
        }
    }

    fn deal_crossed(&self, person: usize, rng: &mut Rng, tasks: &mut Vec<Task>) {
        use Arrangement::*;
        let (plan, cases) = (self.plan, self.form.len());
        let one_of = |forms: usize, rng: &mut Rng| match plan {
            FormsByCoin | LatinSquareByCoin | BlocksByCoin => {
                rng.random_range(0..forms as u32) as usize
            }
            _ => person % forms,
        };
        tasks.clone_from(&self.form);
        if !matches!(plan, Forms | FormsByCoin | LatinSquare | LatinSquareByCoin) {
            tasks.shuffle(rng);
        }
        match plan {
            Halves => aid_half(tasks, rng),
            Pairs => {
                for pair in tasks.chunks_mut(2) {
                    let aided = usize::from(happens(0.5, rng));
                    pair.iter_mut()
                        .enumerate()
                        .for_each(|(place, task)| task.is_aided = place == aided);
                }
            }
            Coin | UnfairCoin => {
                let chance = if plan == Coin { 0.5 } else { UNFAIR_COIN };
                tasks.iter_mut().for_each(|task| task.is_aided = happens(chance, rng));
            }
            Forms | FormsByCoin => {
                let is_mirror = one_of(2, rng) == 1;
                tasks.iter_mut().for_each(|task| task.is_aided ^= is_mirror);
            }
            LatinSquare | LatinSquareByCoin => {
                let form = one_of(SETS, rng);
                for (place, task) in tasks.iter_mut().enumerate() {
                    task.is_aided = (place * SETS / cases + form) % SETS < SETS / 2;
                }
            }
            Blocks | BlocksByCoin => {
                aid_half(tasks, rng);
                in_blocks(tasks, one_of(2, rng) == 1);
            }
            UnevenWorkloads => {
                tasks.truncate(
                    rng.random_range((cases as u32 / 5).max(2).min(cases as u32)..=cases as u32)
                        as usize,
                );
                aid_half(tasks, rng);
            }
            PracticeRounds => {
                let (practice, main) =
                    tasks.split_at_mut(plan.practice_rounds(cases as u32) as usize);
                practice.iter_mut().for_each(|task| task.is_practice = true);
                aid_half(practice, rng);
                aid_half(main, rng);
            }
        }
    }
}

/// Shows the output on a random half of the tasks, rounded down, and leaves their order as it is.
fn aid_half(tasks: &mut [Task], rng: &mut Rng) {
    let mut wanted = tasks.len() as u32 / 2;
    for (left, task) in (1..=tasks.len() as u32).rev().zip(tasks) {
        task.is_aided = rng.random_range(0..left) < wanted;
        wanted -= u32::from(task.is_aided);
    }
}

pub(super) fn in_blocks(tasks: &mut [Task], is_aided_first: bool) {
    tasks.sort_by_key(|task| task.is_aided != is_aided_first);
}
