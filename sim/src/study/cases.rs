//! The general way to draw a study: person by person and case by case.

use std::hint::select_unpredictable;

use rand::seq::SliceRandom;
use rand::{Rng as _, RngExt};

use super::parameters::{Design, MissingWhen, Order, Parameters, Split, Suite};
use super::population::{HEAVY_SHARE, Population, Profile, light_load};
use crate::draw::{Table, Tables, happens};
use crate::{Answer, Encounter, Rng};

/// Marks a task that a person with a light workload does not get.
const DROPPED: u32 = u32::MAX;

/// An encounter, with its person and its case.
#[derive(Clone, Copy)]
pub(super) struct Meeting {
    pub person: u32,
    pub case: u32,
    pub encounter: Encounter,
}

/// Buffers that are reused from study to study.
#[derive(Default)]
pub(super) struct Scratch {
    /// The case of the suite that stands in each place of this study.
    suite: Vec<u32>,
    agenda: Vec<Task>,
}

#[derive(Clone, Copy)]
struct Task {
    place: u32,
    shown: bool,
    /// Whether the person would be right alone, if they found that out before choosing.
    known_right: Option<bool>,
}

pub(super) struct Cases {
    tables: Tables,
    profile_table: Table,
}

/// What stays fixed while one person works.
#[derive(Clone, Copy)]
struct Person<'a> {
    profile: &'a Profile,
    leaves: bool,
}

/// One study in the making.
struct Drawing<'a> {
    parameters: &'a Parameters,
    population: &'a Population,
    rng: &'a mut Rng,
}

impl Cases {
    pub fn new(population: &Population) -> Self {
        let mut tables = Tables::default();
        let shares: Vec<_> = population.profiles.iter().map(|profile| profile.share).collect();
        Self { profile_table: tables.weighted(0, &shares), tables }
    }

    /// Visits each person's meetings, in the order of time if that matters, and returns the gain of
    /// these people.
    pub fn draw(
        &self,
        (parameters, population): (&Parameters, &Population),
        rng: &mut Rng,
        Scratch { suite, agenda }: &mut Scratch,
        mut visit: impl FnMut(Meeting),
    ) -> f64 {
        let mut drawing = Drawing { parameters, population, rng };
        if parameters.design.is_independent() {
            for fresh in 0..parameters.people * parameters.cases {
                let person = self.recruit(&mut drawing);
                let case = drawing.rng.random_range(0..parameters.cases);
                let task = Task { place: fresh, shown: fresh % 2 == 1, known_right: None };
                visit(Meeting {
                    person: fresh,
                    case: fresh,
                    encounter: drawing.decide(person, case, task, 0.0),
                });
            }
            return 0.0;
        }
        suite.clear();
        suite.extend((0..parameters.cases).map(|case| match parameters.suite {
            Suite::Fixed => case,
            Suite::Resampled => drawing.rng.random_range(0..parameters.cases),
        }));
        let mut total_gain = 0.0;
        for number in 0..parameters.people {
            let person = self.recruit(&mut drawing);
            drawing.plan(number, person, suite, agenda);
            let each_step = parameters.practice / (agenda.len() - 1).max(1) as f64;
            let mut gain = 0.0;
            for (step, &task) in (0u32..).zip(agenda.iter()) {
                let case = suite[task.place as usize];
                let encounter = drawing.decide(
                    person,
                    case,
                    task,
                    each_step * f64::from(step) - parameters.practice / 2.0,
                );
                gain += person.profile.cases[case as usize].gain(encounter.output);
                visit(Meeting { person: number, case: task.place, encounter });
            }
            total_gain += gain / agenda.len() as f64;
        }
        total_gain / f64::from(parameters.people)
    }

    fn recruit<'a>(&self, drawing: &mut Drawing<'a>) -> Person<'a> {
        let index = self.tables.draw(self.profile_table, drawing.rng.next_u32());
        let profile = &drawing.population.profiles[index as usize];
        let may_leave =
            drawing.parameters.missing_when == MissingWhen::Harmed && profile.gain < 0.0;
        Person { profile, leaves: may_leave && happens(drawing.parameters.missing, drawing.rng) }
    }
}

impl Drawing<'_> {
    /// Chooses a person's cases and which of them show the output.
    fn plan(&mut self, number: u32, person: Person<'_>, suite: &[u32], agenda: &mut Vec<Task>) {
        let parameters = self.parameters;
        agenda.clear();
        agenda.extend((0..parameters.cases).map(|place| Task {
            place,
            shown: number % 2 == 1,
            known_right: None,
        }));
        if parameters.workload > 1.0 && !happens(HEAVY_SHARE, self.rng) {
            self.choose(agenda, light_load(parameters), |task, chosen| {
                task.place = if chosen { task.place } else { DROPPED }
            });
            agenda.retain(|task| task.place != DROPPED);
        }
        if parameters.design != Design::Crossed {
            return;
        }
        let shown = agenda.len() / 2;
        match parameters.split {
            Split::Random => self.choose(agenda, shown, |task, chosen| task.shown = chosen),
            Split::ByDifficulty => agenda.sort_by_key(|task| suite[task.place as usize]),
            Split::ByPerson => {
                agenda.shuffle(self.rng);
                for task in agenda.iter_mut() {
                    let alone = person.profile.cases[suite[task.place as usize] as usize].alone;
                    task.known_right = Some(happens(alone, self.rng));
                }
                agenda.sort_by_key(|task| task.known_right);
            }
        }
        if parameters.split != Split::Random {
            agenda.iter_mut().enumerate().for_each(|(rank, task)| task.shown = rank < shown);
        }
        if parameters.order_matters() {
            agenda.shuffle(self.rng);
        }
        if parameters.order == Order::Blocked {
            agenda.sort_by_key(|task| task.shown);
        }
    }

    /// Marks a uniformly random `wanted` of the tasks, at one word for each task.
    #[inline(always)]
    fn choose(&mut self, tasks: &mut [Task], wanted: usize, mark: impl Fn(&mut Task, bool)) {
        let mut wanted = wanted as u64;
        for (left, task) in (1..tasks.len() as u64 + 1).rev().zip(tasks) {
            let chosen = (u64::from(self.rng.next_u32()) * left) >> 32 < wanted;
            wanted -= u64::from(chosen);
            mark(task, chosen);
        }
    }

    #[inline(always)]
    fn decide(&mut self, person: Person<'_>, case: u32, task: Task, practice: f64) -> Encounter {
        let (chances, output) =
            (person.profile.cases[case as usize], self.population.outputs[case as usize]);
        let wrong = Answer::error_of_two_labels(output);
        let answer = |right| select_unpredictable(right, Answer::Right, wrong);
        if self.parameters.design.has_pairs() {
            let first = answer(happens(chances.alone, self.rng));
            let adopts = happens(chances.follow, self.rng);
            let second =
                select_unpredictable(adopts, answer(output == crate::Output::Right), first);
            let without = Some(self.record(person, first, false));
            return Encounter { output, without, with: Some(self.record(person, second, true)) };
        }
        let aided = chances.right_with(output) + (1.0 - chances.follow) * practice;
        let mut is_right =
            happens(select_unpredictable(task.shown, aided, chances.alone + practice), self.rng);
        if let Some(known) = task.known_right {
            is_right = select_unpredictable(task.shown, is_right, known);
        }
        let decided = Some(self.record(person, answer(is_right), task.shown));
        let (without, with) = select_unpredictable(task.shown, (None, decided), (decided, None));
        Encounter { output, without, with }
    }

    /// The answer as the study has it, unless it gets lost.
    #[inline(always)]
    fn record(&mut self, person: Person<'_>, answer: Answer, is_aided: bool) -> Answer {
        let chance = self.parameters.missing;
        let is_lost = chance > 0.0
            && match self.parameters.missing_when {
                MissingWhen::Random => happens(chance, self.rng),
                MissingWhen::Wrong => {
                    is_aided & (answer != Answer::Right) && happens(chance, self.rng)
                }
                MissingWhen::Harmed => is_aided & person.leaves,
            };
        select_unpredictable(is_lost, Answer::Missing, answer)
    }
}
