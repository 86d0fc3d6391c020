//! People who decide cases with and without the output.

mod cases;
mod counts;
mod dealt;
mod kinds;
mod layout;
mod parameters;
mod population;
mod prospect;
mod truth;

use std::ops::Range;
use std::sync::OnceLock;

use aided_core::{
    Condition, Invalid, Outcome, Quantity, RightAnswers, Row, Seed, StudyClaim, Tally,
};
use rand::RngExt;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;

use self::cases::{Cases, Meeting, Scratch};
use self::counts::Counts;
use self::dealt::Dealing;
pub use self::dealt::{Arrangement, Grouped, Mistake, Mistakes};
pub use self::kinds::{Mix, PersonKind, PersonKinds};
pub use self::parameters::{Design, MissingWhen, Order, Parameters, Recruiting, Split, Suite};
use self::population::Population;
pub use self::truth::Truth;
use crate::draw::happens;
use crate::wide_stream::{StreamStarts, WideStream};

/// The standard deviation of one person's log times.
const TIME_NOISE: f64 = 0.5;

/// A population and a design: enough to know every truth.
pub struct StudyWorld {
    parameters: Parameters,
    /// Those of the parameters, with what their named mistake stands for.
    mistakes: Mistakes,
    population: Population,
    /// The tables, which are made when the first study is drawn.
    way: OnceLock<Way>,
    dealing: OnceLock<Dealing>,
}

/// Draws the studies of a world that is not dealt, as counts.
pub struct Sampler<'a> {
    world: &'a StudyWorld,
    way: &'a Way,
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
    ahead: StreamStarts,
    scripts: Vec<u32>,
    scratch: Scratch,
}

/// One study, decision by decision.
#[derive(Default)]
pub struct DrawnStudy {
    /// Person by person. The two decisions of a pair stand together, the unaided one first.
    pub rows: Vec<Row>,
    /// The people who lost a row, in order.
    pub incomplete: Vec<u32>,
    /// The people who are left out for their results, in order.
    pub left_out: Vec<u32>,
    /// For each row its score or rating, which is NaN if it is missing. It is empty if there are none.
    pub numbers: Vec<f64>,
    /// The mean expected gain of everybody who took part, on the cases that they were dealt.
    gain_of_these_people: f64,
    /// How many people of each sort were drawn, if the study was dealt.
    people: Vec<f64>,
    /// The case of the population that stands in each place of a study that was dealt.
    suite: Vec<u32>,
}

impl DrawnStudy {
    fn case_at(&self, place: u32) -> u32 {
        self.suite.get(place as usize).copied().unwrap_or(place)
    }
}

impl StudyWorld {
    pub fn new(parameters: Parameters) -> Result<Self, Invalid> {
        parameters.validate()?;
        let (way, dealing) = Default::default();
        let mistakes = parameters.mistakes.clone().with(parameters.mistake, parameters.strength)?;
        let population = Population::new(&parameters, mistakes.ordering.reach())?;
        Ok(Self { parameters, mistakes, population, way, dealing })
    }

    pub fn parameters(&self) -> &Parameters {
        &self.parameters
    }

    pub fn mistakes(&self) -> &Mistakes {
        &self.mistakes
    }

    /// `None` when this design cannot measure the quantity.
    pub fn truth(&self, quantity: Quantity) -> Option<Truth> {
        truth::of(quantity, &self.parameters, &self.population)
    }

    /// The value for the people and the cases of `study` that the quantity speaks for, or else NaN.
    pub fn truth_in(&self, study: &DrawnStudy, quantity: Quantity) -> f64 {
        let (world, every_case) = ((&self.parameters, &self.population), 0..self.parameters.cases);
        let suite = study.suite.iter().copied();
        match (self.truth(quantity), quantity.outcome_and_claim()) {
            (Some(Truth::Fixed(truth)), _) => truth,
            (None, _) | (_, None) => f64::NAN,
            _ if quantity == Quantity::GainInStudy => study.gain_of_these_people,
            (_, Some(pair @ (_, StudyClaim::InStudy))) => {
                truth::mean_over(pair, world, &study.people, suite)
            }
            (_, Some(pair @ (_, StudyClaim::ForTeam))) => {
                truth::mean_over(pair, world, &study.people, every_case)
            }
            (_, Some(pair)) => truth::mean_over(pair, world, &self.population.shares(), suite),
        }
    }

    /// The value for endless people on endless cases. It is NaN if the suite lacks a class that it needs.
    pub fn truth_in_the_limit(&self, pair: (Outcome, StudyClaim)) -> f64 {
        let Self { parameters, population, .. } = self;
        truth::mean_over(pair, (parameters, population), &population.shares(), 0..parameters.cases)
    }

    /// Whether the case in this place of `study` is positive.
    pub fn is_positive(&self, study: &DrawnStudy, place: u32) -> bool {
        self.parameters.is_positive(study.case_at(place))
    }

    /// One replication. A study with more people holds the one with fewer, unless a mistake is dealt by lot.
    pub fn draw(&self, seed: &Seed, replication: u64) -> DrawnStudy {
        if self.parameters.is_dealt() {
            let dealing = self.dealing.get_or_init(|| Dealing::new(&self.population));
            return dealing.draw(self, &mut seed.stream(replication));
        }
        let (rows, gain_of_these_people) = self.sampler(seed).rows_and_gain(replication);
        DrawnStudy { rows, gain_of_these_people, ..DrawnStudy::default() }
    }

    /// Whether a study takes time by its people alone, and not by people × cases.
    pub fn draws_counts(&self) -> bool {
        !self.parameters.is_dealt() && Counts::serves(&self.parameters, &self.population)
    }

    pub fn sampler(&self, seed: &Seed) -> Sampler<'_> {
        let way = self.way.get_or_init(|| match self.draws_counts() {
            true => Way::Counts(Counts::new(&self.parameters, &self.population)),
            false => Way::Cases(Cases::new(&self.parameters, &self.population)),
        });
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
    /// returns `false` unless everybody makes every decision of a plain study.
    pub fn draw_right_answers(&self, replication: u64, sample: &mut Sample) -> bool {
        let parameters @ &Parameters { people, cases, design, .. } = &self.world.parameters;
        if !parameters.has_fair_work()
            || (parameters.missing, parameters.missing_when) != (0.0, MissingWhen::Random)
        {
            return false;
        }
        let answers = &mut sample.right_answers;
        answers.decisions =
            if design.has_pairs() { [cases; 2] } else { [cases - cases / 2, cases / 2] };
        answers.of_people.resize(people as usize, [0; 2]);
        match self.way {
            Way::Counts(counts) => counts.draw_right_answers(&self.counts, replication, sample),
            Way::Cases(cases) => {
                let rng = &mut WideStream::new(&self.counts, replication);
                cases.draw_right_answers(parameters, rng, sample)
            }
        }
        true
    }

    /// Makes [`Self::draw_right_answers`] quicker for the first sixteen of these replications.
    pub fn look_ahead(&self, replications: Range<u64>, sample: &mut Sample) {
        if let Way::Counts(counts) = self.way {
            counts.look_ahead(&self.counts, replications, sample);
        }
    }

    fn draw_and_visit(
        &self,
        replication: u64,
        sample: &mut Sample,
        mut visit: impl FnMut(Meeting),
    ) {
        let StudyWorld { parameters, population, .. } = self.world;
        let mut rng = WideStream::new(&self.counts, replication);
        match self.way {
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

    /// The rows of one replication, and its [`Sample::gain_of_these_people`].
    fn rows_and_gain(&self, replication: u64) -> (Vec<Row>, f64) {
        let Parameters { people, cases, .. } = self.world.parameters;
        let mut meetings = Vec::with_capacity(people as usize * cases as usize);
        let mut sample = Sample::default();
        self.draw_and_visit(replication, &mut sample, |meeting| meetings.push(meeting));
        let (StudyWorld { parameters, population, .. }, mut rng) =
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
                    is_practice: false,
                });
            }
        }
        (rows, sample.gain_of_these_people)
    }
}

#[cfg(test)]
mod tests;
