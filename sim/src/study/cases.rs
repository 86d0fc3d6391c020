//! The general way to draw a study: person by person and case by case.

use std::hint::select_unpredictable;

use aided_core::{Answer, Encounter, Output};
use rand::seq::SliceRandom;
use rand::{Rng as _, RngExt};

use super::Sample;
use super::parameters::{Design, MissingWhen, Order, Parameters, Split, Suite};
use super::population::{HEAVY_SHARE, Population, Profile, light_load};
use super::prospect::Prospect;
use crate::draw::{Table, Tables, happens};
use crate::wide_stream::WideStream;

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
    /// For each profile and case, with no practice.
    prospects: Vec<Vec<Prospect>>,
}

/// What stays fixed while one person works.
#[derive(Clone, Copy)]
struct Person<'a> {
    profile: &'a Profile,
    prospects: &'a [Prospect],
    leaves: bool,
}

/// The settings that each decision would branch on.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Ways {
    has_pairs: bool,
    /// Whether nobody improves, nobody chooses their split, and nothing is lost.
    is_plain: bool,
}

const SINGLE: Ways = Ways { has_pairs: false, is_plain: true };
const PAIRED: Ways = Ways { has_pairs: true, is_plain: true };

impl Ways {
    fn of(parameters: &Parameters) -> Self {
        let Parameters { practice, missing, split, design, .. } = *parameters;
        let is_plain = practice == 0.0 && missing == 0.0 && split != Split::ByPerson;
        Self { has_pairs: design.has_pairs(), is_plain }
    }
}

/// One study in the making.
struct Drawing<'a> {
    parameters: &'a Parameters,
    population: &'a Population,
    rng: &'a mut WideStream,
}

impl Cases {
    pub fn new(parameters: &Parameters, population: &Population) -> Self {
        let mut tables = Tables::default();
        let of_profile = |profile: &Profile| {
            let cases = profile.cases.iter().zip(&population.outputs);
            cases
                .map(|(&chances, &output)| Prospect::new(chances, output, parameters.design, 0.0))
                .collect()
        };
        let prospects = population.profiles.iter().map(of_profile).collect();
        Self { profile_table: tables.weighted(0, &population.shares()), tables, prospects }
    }

    /// Visits each person's meetings, in the order of time if that matters, and returns the gain of
    /// these people.
    pub fn draw(
        &self,
        (parameters, population): (&Parameters, &Population),
        rng: &mut WideStream,
        Scratch { suite, agenda }: &mut Scratch,
        mut visit: impl FnMut(Meeting),
    ) -> f64 {
        let (mut drawing, ways) = (Drawing { parameters, population, rng }, Ways::of(parameters));
        if parameters.design.is_independent() {
            for fresh in 0..parameters.people * parameters.cases {
                let person = self.recruit(&mut drawing);
                let case = drawing.rng.random_range(0..parameters.cases);
                let task = Task { place: fresh, shown: fresh % 2 == 1, known_right: None };
                visit(Meeting {
                    person: fresh,
                    case: fresh,
                    encounter: drawing.decide(person, &person.prospects[case as usize], task, ways),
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
            // The commonest ways each get a copy of the loop, with no branch on the settings.
            let (who, visit) = ((number, person), &mut visit);
            let gain = match ways {
                SINGLE => drawing.work(who, suite, agenda, SINGLE, visit),
                PAIRED => drawing.work(who, suite, agenda, PAIRED, visit),
                _ => drawing.work(who, suite, agenda, ways, visit),
            };
            total_gain += gain / agenda.len() as f64;
        }
        total_gain / f64::from(parameters.people)
    }

    /// The right answers of the study that [`Self::draw`] makes of the same words, if its work is fair
    /// and nothing is lost. Taking each person's words at once keeps the counts in registers.
    pub fn draw_right_answers(
        &self,
        parameters: &Parameters,
        rng: &mut WideStream,
        sample: &mut Sample,
    ) {
        let (cases, mut total_gain) = (parameters.cases as usize, 0.0);
        sample.words.resize(1 + 2 * cases, 0);
        for right in &mut sample.right_answers.of_people {
            rng.fill_words(&mut sample.words);
            let (sort, words) =
                (self.tables.draw(self.profile_table, sample.words[0]), &sample.words[1..]);
            let (prospects, [mut without, mut with], mut gain) =
                (&self.prospects[sort as usize], [0; 2], 0.0);
            if parameters.design.has_pairs() {
                for (case, &[alone, adoption]) in prospects.iter().zip(words.as_chunks().0) {
                    let (first, adopts) = (
                        case.thresholds[0].is_met_by(alone),
                        case.thresholds[1].is_met_by(adoption),
                    );
                    without += u32::from(first);
                    with += u32::from(select_unpredictable(
                        adopts,
                        case.output == Output::Right,
                        first,
                    ));
                    gain += case.gain;
                }
            } else {
                let ((tosses, answers), mut left, mut wanted) =
                    (words.split_at(cases), cases as u64, cases as u64 / 2);
                for ((case, &toss), &answer) in prospects.iter().zip(tosses).zip(answers) {
                    let is_shown = (u64::from(toss) * left) >> 32 < wanted;
                    let is_right = case.thresholds[usize::from(is_shown)].is_met_by(answer);
                    (left, wanted) = (left - 1, wanted - u64::from(is_shown));
                    (without, with) = (
                        without + u32::from(is_right & !is_shown),
                        with + u32::from(is_right & is_shown),
                    );
                    gain += case.gain;
                }
            }
            (*right, total_gain) = ([without, with], total_gain + gain / cases as f64);
        }
        sample.gain_of_these_people = total_gain / f64::from(parameters.people);
    }

    #[inline(always)]
    fn recruit<'a>(&'a self, drawing: &mut Drawing<'a>) -> Person<'a> {
        let index = self.tables.draw(self.profile_table, drawing.rng.next_u32());
        let profile = &drawing.population.profiles[index as usize];
        let may_leave =
            drawing.parameters.missing_when == MissingWhen::Harmed && profile.gain < 0.0;
        Person {
            profile,
            prospects: &self.prospects[index as usize],
            leaves: may_leave && happens(drawing.parameters.missing, drawing.rng),
        }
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

    /// Visits the meetings of the person with this number, and returns the sum of their expected gains.
    #[inline(always)]
    fn work(
        &mut self,
        (number, person): (u32, Person<'_>),
        suite: &[u32],
        agenda: &[Task],
        ways: Ways,
        visit: &mut impl FnMut(Meeting),
    ) -> f64 {
        let Parameters { practice, design, .. } = *self.parameters;
        let (each_step, mut gain) = (practice / (agenda.len() - 1).max(1) as f64, 0.0);
        for (step, &task) in (0u32..).zip(agenda) {
            let case = suite[task.place as usize] as usize;
            let (mut prospect, practised) = (&person.prospects[case], &mut None);
            if !ways.is_plain && practice != 0.0 {
                let so_far = each_step * f64::from(step) - practice / 2.0;
                prospect = practised.insert(Prospect::new(
                    person.profile.cases[case],
                    prospect.output,
                    design,
                    so_far,
                ));
            }
            let encounter = self.decide(person, prospect, task, ways);
            gain += prospect.gain;
            visit(Meeting { person: number, case: task.place, encounter });
        }
        gain
    }

    #[inline(always)]
    fn decide(
        &mut self,
        person: Person<'_>,
        prospect: &Prospect,
        task: Task,
        ways: Ways,
    ) -> Encounter {
        let (output, thresholds) = (prospect.output, &prospect.thresholds);
        let answer = |is_right: bool| prospect.answers[usize::from(is_right)];
        if ways.has_pairs {
            let first = answer(thresholds[0].is_met(self.rng));
            let adopts = thresholds[1].is_met(self.rng);
            let second = select_unpredictable(adopts, answer(output == Output::Right), first);
            let without = Some(self.record(person, first, false, ways));
            return Encounter {
                output,
                without,
                with: Some(self.record(person, second, true, ways)),
            };
        }
        let mut is_right = thresholds[usize::from(task.shown)].is_met(self.rng);
        if let (false, Some(known)) = (ways.is_plain, task.known_right) {
            is_right = select_unpredictable(task.shown, is_right, known);
        }
        let decided = Some(self.record(person, answer(is_right), task.shown, ways));
        let (without, with) = select_unpredictable(task.shown, (None, decided), (decided, None));
        Encounter { output, without, with }
    }

    /// The answer as the study has it, unless it gets lost.
    #[inline(always)]
    fn record(&mut self, person: Person<'_>, answer: Answer, is_aided: bool, ways: Ways) -> Answer {
        let chance = self.parameters.missing;
        let is_lost = !ways.is_plain
            && chance > 0.0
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
