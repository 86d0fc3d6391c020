//! The fast way to draw a study: each person's counts at once, from tables made for the cell.
//!
//! It serves when all cases with a right output are alike, and so are all with a wrong one.

use std::ops::Range;

use aided_core::{Answer, Encounter, Output, Seed, Tally};
use multiversion::multiversion;
use rand::Rng as _;

use super::Sample;
use super::parameters::{Design, MissingWhen, Parameters};
use super::population::{Population, Profile};
use crate::draw::{Table, Tables, hypergeometric};
use crate::wide_stream::{LANES, WideStream};

/// Beyond these the tables outgrow the caches and their 16-bit outcomes.
const MOST_CASES: usize = 2_000;
const MOST_CHANCES: usize = 50_000;

/// A person takes five random words. One picks their script, and four draw its counts.
const WORDS_A_PERSON: usize = 5;
/// The words of sixteen larger studies would not stay in the cache.
const MOST_PEOPLE_AHEAD: usize = 400;
const OUTPUTS: [Output; 2] = [Output::Right, Output::Wrong];

pub(super) struct Counts {
    people: usize,
    tables: Tables,
    scripts: Scripts,
    script_table: Table,
    /// The expected gain of the person who follows each script.
    gains: Vec<f64>,
    /// For each number of decisions, a table of how many get lost. It is empty when none do.
    losses: Vec<Table>,
}

enum Scripts {
    /// For each profile and number of right outputs shown: by output, without it and then with it.
    Crossed(Vec<[[Batch; 2]; 2]>),
    /// For each profile: by output.
    Paired(Vec<[Revision; 2]>),
}

/// Decisions with one chance of being right.
#[derive(Clone, Copy)]
struct Batch {
    size: u32,
    right: Table,
}

/// First decisions, and how many of those that differ from the output then adopt it.
struct Revision {
    first: Batch,
    adopted: Vec<Table>,
}

impl Counts {
    pub fn serves(parameters: &Parameters, population: &Population) -> bool {
        let cases = population.outputs.len();
        parameters.has_fair_work()
            && parameters.difficulty == 0.0
            && parameters.missing_when == MissingWhen::Random
            && !parameters.kinds.are_experts()
            && cases <= MOST_CASES
            && cases * population.profiles.len() <= MOST_CHANCES
    }

    pub fn new(parameters: &Parameters, population: &Population) -> Self {
        let mut tables = Tables::default();
        let sizes = OUTPUTS.map(|output| population.cases_with(output));
        let (mut weights, mut gains) = (Vec::new(), Vec::new());
        let mut enlist = |profile: &Profile, chance: f64| {
            weights.push(profile.share * chance);
            gains.push(profile.gain);
        };
        // The first case has a right output and the last a wrong one, unless there are none to draw.
        let typical =
            |profile: &Profile| [profile.cases[0], profile.cases[profile.cases.len() - 1]];
        let scripts = if parameters.design == Design::Crossed {
            let shown = parameters.cases / 2;
            let (fewest, splits) = hypergeometric(parameters.cases, sizes[0], shown);
            let mut scripts = Vec::new();
            for profile in &population.profiles {
                for (right_shown, &chance) in (fewest..).zip(&splits) {
                    enlist(profile, chance);
                    scripts.push([0, 1].map(|at| {
                        let (case, with) =
                            (typical(profile)[at], [right_shown, shown - right_shown][at]);
                        [
                            (sizes[at] - with, case.alone),
                            (with, case.right_with(OUTPUTS[at]).min(1.0)),
                        ]
                        .map(|(size, chance)| Batch { size, right: tables.binomial(size, chance) })
                    }));
                }
            }
            Scripts::Crossed(scripts)
        } else {
            let script = |profile| {
                enlist(profile, 1.0);
                [0, 1].map(|at| {
                    let (case, size) = (typical(profile)[at], sizes[at]);
                    let first = Batch { size, right: tables.binomial(size, case.alone) };
                    Revision { first, adopted: tables.binomials(size, case.follow) }
                })
            };
            Scripts::Paired(population.profiles.iter().map(script).collect())
        };
        let losses = if parameters.missing > 0.0 {
            tables.binomials(parameters.cases, parameters.missing)
        } else {
            Vec::new()
        };
        let script_table = tables.weighted(0, &weights);
        Self { people: parameters.people as usize, tables, scripts, script_table, gains, losses }
    }

    pub fn draw(&self, rng: &mut WideStream, sample: &mut Sample) {
        self.draw_words(rng, sample);
        sample.tallies.resize(self.people, Tally::default());
        // Two copies of the loop, so that the usual one has no branch for losses.
        sample.gain_of_these_people = if self.losses.is_empty() {
            fill_without_losses(self, sample)
        } else {
            let words = (sample.words.as_chunks::<1>().0, 0);
            self.fill(words, &mut sample.scripts, &mut sample.tallies, |tally, encounter, count| {
                self.add_with_losses(tally, encounter, count, rng)
            })
        };
    }

    /// The same study, if nothing is lost and only the right answers are wanted.
    pub fn draw_right_answers(&self, seed: &Seed, replication: u64, sample: &mut Sample) {
        let lane = sample.ahead.lane_of(seed, replication);
        if lane.is_none() {
            self.draw_words(&mut WideStream::new(seed, replication), sample);
        }
        sample.gain_of_these_people = fill_right_answers(self, lane, sample);
    }

    pub fn look_ahead(&self, seed: &Seed, replications: Range<u64>, sample: &mut Sample) {
        if self.people <= MOST_PEOPLE_AHEAD && 2 * replications.clone().count() > LANES {
            sample.ahead.make(seed, replications.start, self.people * WORDS_A_PERSON);
        }
    }

    fn draw_words(&self, rng: &mut WideStream, sample: &mut Sample) {
        sample.words.resize(self.people * WORDS_A_PERSON, 0);
        rng.fill_words(&mut sample.words);
    }

    /// The study's words are one lane of `words`. Returns the mean expected gain of the people.
    #[inline(always)]
    fn fill<T: Default, const STREAMS: usize>(
        &self,
        (words, lane): (&[[u32; STREAMS]], usize),
        scripts: &mut Vec<u32>,
        people: &mut [T],
        mut add: impl FnMut(&mut T, Encounter, u32),
    ) -> f64 {
        let (mut total_gain, lane) = (0.0, lane % STREAMS);
        let (words, _) = words.as_chunks::<WORDS_A_PERSON>();
        // All the scripts are picked first, so that the processor need not wait for one look-up
        // before it starts the next.
        scripts.resize(people.len(), 0);
        for (script, [pick, ..]) in scripts.iter_mut().zip(words) {
            *script = self.tables.draw(self.script_table, pick[lane]);
            total_gain += self.gains[*script as usize];
        }
        for ((person, &script), [_, a, b, c, d]) in people.iter_mut().zip(&*scripts).zip(words) {
            let (script, [a, b, c, d]) = (script as usize, [a[lane], b[lane], c[lane], d[lane]]);
            *person = T::default();
            let add = &mut |encounter, count| add(person, encounter, count);
            match &self.scripts {
                Scripts::Crossed(scripts) => {
                    self.decide(Output::Right, &scripts[script][0], [a, b], add);
                    self.decide(Output::Wrong, &scripts[script][1], [c, d], add);
                }
                Scripts::Paired(scripts) => {
                    self.revise(Output::Right, &scripts[script][0], [a, b], add);
                    self.revise(Output::Wrong, &scripts[script][1], [c, d], add);
                }
            }
        }
        total_gain / self.people as f64
    }

    #[inline(always)]
    fn decide(
        &self,
        output: Output,
        [without, with]: &[Batch; 2],
        words: [u32; 2],
        add: &mut impl FnMut(Encounter, u32),
    ) {
        let (right, wrong) = (Some(Answer::Right), Some(Answer::error_of_two_labels(output)));
        let (alone, aided) =
            (self.tables.draw(without.right, words[0]), self.tables.draw(with.right, words[1]));
        add(Encounter { output, without: right, with: None }, alone);
        add(Encounter { output, without: wrong, with: None }, without.size - alone);
        add(Encounter { output, without: None, with: right }, aided);
        add(Encounter { output, without: None, with: wrong }, with.size - aided);
    }

    #[inline(always)]
    fn revise(
        &self,
        output: Output,
        Revision { first, adopted }: &Revision,
        words: [u32; 2],
        add: &mut impl FnMut(Encounter, u32),
    ) {
        let (right, wrong) = (Some(Answer::Right), Some(Answer::error_of_two_labels(output)));
        let alone = self.tables.draw(first.right, words[0]);
        let (like, unlike, differing) = match output {
            Output::Right => (right, wrong, first.size - alone),
            _ => (wrong, right, alone),
        };
        let switched = self.tables.draw(adopted[differing as usize], words[1]);
        add(Encounter { output, without: like, with: like }, first.size - differing);
        add(Encounter { output, without: unlike, with: like }, switched);
        add(Encounter { output, without: unlike, with: unlike }, differing - switched);
    }

    fn add_with_losses(
        &self,
        tally: &mut Tally,
        encounter: Encounter,
        count: u32,
        rng: &mut WideStream,
    ) {
        let mut thin = |answer: Option<Answer>, count: u32| {
            let lost =
                answer.map_or(0, |_| self.tables.draw(self.losses[count as usize], rng.next_u32()));
            [(answer, count - lost), (answer.and(Some(Answer::Missing)), lost)]
        };
        for (without, count) in thin(encounter.without, count) {
            for (with, count) in thin(encounter.with, count) {
                tally.add_many(Encounter { without, with, ..encounter }, count);
            }
        }
    }
}

#[multiversion(targets("x86_64+avx2+bmi2"))]
fn fill_without_losses(counts: &Counts, sample: &mut Sample) -> f64 {
    let words = (sample.words.as_chunks::<1>().0, 0);
    counts.fill(words, &mut sample.scripts, &mut sample.tallies, Tally::add_first)
}

/// With a `lane`, the words are those that were made ahead.
#[multiversion(targets("x86_64+avx2+bmi2"))]
fn fill_right_answers(counts: &Counts, lane: Option<usize>, sample: &mut Sample) -> f64 {
    let (scripts, people) = (&mut sample.scripts, &mut sample.right_answers.of_people);
    match lane {
        Some(lane) => counts.fill((&sample.ahead.words, lane), scripts, people, add_right_answers),
        None => {
            counts.fill((sample.words.as_chunks::<1>().0, 0), scripts, people, add_right_answers)
        }
    }
}

#[inline(always)]
fn add_right_answers(right: &mut [u32; 2], encounter: Encounter, count: u32) {
    right[0] += if matches!(encounter.without, Some(Answer::Right)) { count } else { 0 };
    right[1] += if matches!(encounter.with, Some(Answer::Right)) { count } else { 0 };
}
