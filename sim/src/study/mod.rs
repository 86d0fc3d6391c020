//! People who decide cases with and without the output.

mod cases;
mod counts;
pub mod file;
mod kinds;
mod layout;
mod parameters;
mod population;
mod prospect;
pub mod team;
mod truth;

use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;

use self::cases::{Cases, Meeting, Scratch};
use self::counts::Counts;
pub use self::kinds::{Kind, Kinds, Mix};
pub use self::parameters::{Design, MissingWhen, Order, Parameters, Split, Suite};
use self::population::Population;
pub use self::truth::{Outcome, Quantity, Rate, StudyClaim, Truth};
use crate::draw::happens;
use crate::{Answer, Condition, Invalid, Output, Seed, Tally};

/// The standard deviation of one person's log times.
const TIME_NOISE: f64 = 0.5;

/// A population and a design: enough to know every truth.
pub struct StudyWorld {
    parameters: Parameters,
    population: Population,
}

/// A world with its tables made, ready to draw studies.
pub struct Sampler<'a> {
    world: &'a StudyWorld,
    way: Way,
    counts: Seed,
    layout: Seed,
    times: Seed,
}

enum Way {
    Counts(Counts),
    Cases(Cases),
}

/// One drawn study. Drawing into it again allocates nothing.
#[derive(Default)]
pub struct Sample {
    /// One for each person; an independent design has a single one for everybody.
    pub tallies: Vec<Tally>,
    /// The mean expected gain of the people who were drawn, on the cases that they met.
    pub gain_of_these_people: f64,
    /// By condition, once times have been drawn. A lost time is NaN.
    pub seconds: [Vec<f64>; 2],
    /// What [`Sampler::draw_right_answers`] draws in place of the tallies.
    pub right_answers: RightAnswers,
    words: Vec<u32>,
    scratch: Scratch,
}

/// All that a gain needs to know about a study in which everybody made the same number of decisions.
#[derive(Default)]
pub struct RightAnswers {
    /// How many decisions each person made, by condition.
    pub decisions: [u32; 2],
    /// How many of them were right.
    pub of_people: Vec<[u32; 2]>,
}

/// One line of a study's file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Row {
    pub person: u32,
    pub case: u32,
    pub condition: Condition,
    pub output: Output,
    pub answer: Answer,
    /// Counts from 1 within the person.
    pub order: u32,
    pub seconds: Option<f64>,
}

impl StudyWorld {
    pub fn new(parameters: Parameters) -> Result<Self, Invalid> {
        parameters.validate()?;
        Ok(Self { population: Population::new(&parameters)?, parameters })
    }

    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    /// `None` when this design cannot measure the quantity.
    pub fn truth(&self, quantity: Quantity) -> Option<Truth> {
        truth::of(quantity, &self.parameters, &self.population)
    }

    /// Whether a study takes time by its people alone, and not by people × cases.
    pub fn draws_counts(&self) -> bool {
        Counts::serves(&self.parameters, &self.population)
    }

    pub fn sampler(&self, seed: &Seed) -> Sampler<'_> {
        let way = if self.draws_counts() {
            Way::Counts(Counts::new(&self.parameters, &self.population))
        } else {
            Way::Cases(Cases::new(&self.parameters, &self.population))
        };
        Sampler {
            world: self,
            way,
            counts: seed.child("counts"),
            layout: seed.child("layout"),
            times: seed.child("times"),
        }
    }
}

impl Sampler<'_> {
    /// Draws the tallies of one replication.
    pub fn draw(&self, replication: u64, sample: &mut Sample) {
        self.draw_and_visit(replication, sample, |_| {});
    }

    /// Draws only the right answers of the same replication, which is quicker. It draws nothing and
    /// returns `false` if people could differ in their number of decisions.
    pub fn draw_right_answers(&self, replication: u64, sample: &mut Sample) -> bool {
        let (Way::Counts(counts), 0.0) = (&self.way, self.world.parameters.missing) else {
            return false;
        };
        counts.draw_right_answers(&mut self.counts.wide_stream(replication), sample);
        true
    }

    fn draw_and_visit(
        &self,
        replication: u64,
        sample: &mut Sample,
        mut visit: impl FnMut(Meeting),
    ) {
        let StudyWorld { parameters, population } = self.world;
        let mut rng = self.counts.wide_stream(replication);
        match &self.way {
            Way::Counts(counts) => counts.draw(&mut rng, sample),
            Way::Cases(cases) => {
                let last =
                    if parameters.design.is_independent() { 0 } else { parameters.people - 1 };
                let tallies = &mut sample.tallies;
                tallies.clear();
                tallies.resize(last as usize + 1, Tally::default());
                sample.gain_of_these_people = cases.draw(
                    (parameters, population),
                    &mut rng,
                    &mut sample.scratch,
                    #[inline(always)]
                    |meeting| {
                        tallies[meeting.person.min(last) as usize].add(meeting.encounter);
                        visit(meeting);
                    },
                );
            }
        }
    }

    /// Adds a log-normal time for each decision of a drawn study.
    pub fn draw_times(&self, replication: u64, sample: &mut Sample) {
        let parameters = &self.world.parameters;
        sample.seconds.iter_mut().for_each(Vec::clear);
        if parameters.seconds == 0.0 {
            return;
        }
        let mut rng = self.times.stream(replication);
        for tally in &sample.tallies {
            let pace = parameters.pace * rng.sample::<f64, _>(StandardNormal);
            for condition in [Condition::Without, Condition::With] {
                let median = truth::median_seconds(parameters, condition);
                for _ in 0..tally.all_answers(condition).iter().sum() {
                    let time = median
                        * libm::exp(pace + TIME_NOISE * rng.sample::<f64, _>(StandardNormal));
                    let lost = happens(parameters.missing, &mut rng);
                    sample.seconds[condition as usize].push(if lost { f64::NAN } else { time });
                }
            }
        }
    }

    /// The same replication, decision by decision.
    pub fn rows(&self, replication: u64) -> Vec<Row> {
        self.rows_and_gain(replication).0
    }

    /// The rows of one replication, and its [`Sample::gain_of_these_people`].
    pub fn rows_and_gain(&self, replication: u64) -> (Vec<Row>, f64) {
        let Parameters { people, cases, .. } = self.world.parameters;
        let mut meetings = Vec::with_capacity(people as usize * cases as usize);
        let mut sample = Sample::default();
        self.draw_and_visit(replication, &mut sample, |meeting| meetings.push(meeting));
        let (StudyWorld { parameters, population }, mut rng) =
            (self.world, self.layout.stream(replication));
        if let Way::Counts(_) = self.way {
            let paired = parameters.design.has_pairs();
            for (person, tally) in (0..).zip(&sample.tallies) {
                meetings.extend(layout::meetings(
                    person,
                    tally,
                    paired,
                    &population.outputs,
                    &mut rng,
                ));
            }
        } else if !parameters.order_matters() {
            meetings
                .chunk_by_mut(|a, b| a.person == b.person)
                .for_each(|own| own.shuffle(&mut rng));
        }
        self.draw_times(replication, &mut sample);
        let mut times = sample.seconds.map(Vec::into_iter);
        let mut rows: Vec<Row> = Vec::with_capacity(meetings.len());
        for Meeting { person, case, encounter } in meetings {
            for (condition, answer) in
                [(Condition::Without, encounter.without), (Condition::With, encounter.with)]
            {
                let Some(answer) = answer else { continue };
                let order = rows
                    .last()
                    .filter(|last| last.person == person)
                    .map_or(1, |last| last.order + 1);
                let seconds = times[condition as usize].next().filter(|time| !time.is_nan());
                rows.push(Row {
                    person,
                    case,
                    condition,
                    output: encounter.output,
                    answer,
                    order,
                    seconds,
                });
            }
        }
        (rows, sample.gain_of_these_people)
    }
}

#[cfg(test)]
mod tests;
