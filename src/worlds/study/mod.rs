//! The study world, as an audit or a plan sees it.

mod batches;
pub(super) mod example;
pub(crate) mod sheet;
pub(super) mod sheets_example;

use std::num::NonZeroU32;

use aided_core::{Quantity, Records, Rng, Seed, StudyClaim};
use aided_sim::mistakes::Trace;
use aided_sim::study::{
    Arrangement, Design, DrawnStudy, Mistakes, Parameters as StudyParameters, Sample, StudyWorld,
};

use self::batches::Batches;
use self::sheet::Vocabulary;
use crate::audit::{
    Description, IntervalCheck, MethodInput, Parameters, Promise, Refusal, parameters_of,
    parse_parameters,
};
use crate::base::error::Result;
use crate::interval::{Confidence, Method, Scale};
use crate::measure::Metric;
use crate::study::analysis::FromFile;
use crate::study::catalogue::entry;
use crate::study::decisions::Decisions;
use crate::study::values::gains;
use crate::study::{DeclaredDesign, ScoreRange, Study, StudyFile, StudyOptions, Workflow};
use crate::table::Columns;
use crate::worlds::{BuiltIn, QuickTrials, World, looks_of};

/// The world under one of its names. They differ in their defaults, and in the parameters that
/// results list even at their defaults.
pub(crate) struct Studies {
    pub(super) world: StudyWorld,
    name: String,
}

fn defaults_of(name: &str) -> (StudyParameters, &'static str) {
    let dealt = StudyParameters { draws_each_decision: true, ..StudyParameters::default() };
    match name {
        "team" => (
            StudyParameters { design: Design::BeforeAfter, people: 10, ..dealt },
            "design people cases system_accuracy kinds spread difficulty prevalence missing recruiting suite \
             keep_or_adopt contrary records noise",
        ),
        "study_file" => (
            dealt,
            "people cases system_accuracy kinds spread difficulty practice plan mistake strength",
        ),
        _ => (
            StudyParameters::default(),
            "design people cases system_accuracy kinds missing missing_when spread difficulty workload seconds \
             time_ratio pace split order practice suite",
        ),
    }
}

impl Studies {
    pub(crate) fn of(parameters: StudyParameters) -> Result<Self> {
        Ok(Self { world: StudyWorld::new(parameters)?, name: String::new() })
    }

    /// Whether the file has a spelling, a name or a column that the typed table cannot hold. Only
    /// the labels show whether somebody broke the workflow.
    fn needs_text(&self, is_guarded: bool) -> bool {
        let StudyParameters { plan, keep_or_adopt, .. } = *self.world.parameters();
        let Mistakes { lost, groups, garbled, selected, .. } = self.world.mistakes();
        let has_column = lost.leaves == Trace::Note || groups.count > 0;
        garbled.is_on()
            || selected.is_on()
            || is_guarded && (has_column || plan == Arrangement::PracticeRounds || keep_or_adopt)
    }
}

impl BuiltIn for Studies {
    const HAS_KINDS: bool = true;

    fn defaults(name: &str) -> Parameters {
        parameters_of(&defaults_of(name).0)
    }

    fn new(name: &str, given: &Parameters) -> Result<Self, Refusal> {
        let (defaults, _) = defaults_of(name);
        let mut all = parameters_of(&defaults);
        all.extend(given.clone());
        let draws_each_decision = defaults.draws_each_decision;
        let parameters = StudyParameters { draws_each_decision, ..parse_parameters(&all)? };
        Ok(Self { world: StudyWorld::new(parameters)?, name: name.into() })
    }

    fn complete(name: &str, check: &mut IntervalCheck) -> Result<()> {
        let entry = entry(&check.metric)?;
        // Gains say nothing about any other metric.
        if check.is_outside() && (entry.quantity != Quantity::Gain || name == "team") {
            check.input = Some(MethodInput::Rows);
        }
        check.complete_for(&entry.metric)
    }
}

impl World for Studies {
    type Source = StudyFile;
    type Drawn = DrawnStudy;
    const UNIT: &str = "person";

    fn describe(&self) -> Description {
        let (parameters, (defaults, listed)) = (self.world.parameters(), defaults_of(&self.name));
        // A list of kinds that has a name makes the same cell as that name, in the world `study` alone.
        let canonical =
            if defaults.draws_each_decision { parameters.clone() } else { parameters.canonical() };
        let mut description = Description::against(&defaults, parameters, &canonical);
        let (usual, mut all) =
            (parameters_of(&defaults), std::mem::take(&mut description.parameters));
        description
            .parameters
            .extend(listed.split(' ').filter_map(|name| all.shift_remove_entry(name)));
        description
            .parameters
            .extend(all.into_iter().filter(|(name, value)| usual[name] != *value));
        description
    }

    fn claim(&self, check: &IntervalCheck) -> Option<Promise> {
        let are_apart = self.world.parameters().design == Design::BetweenPeople;
        let quantity = entry(&check.metric).ok()?.quantity;
        self.world.truth(quantity)?;
        let is_in_study = matches!(quantity.outcome_and_claim(), Some((_, StudyClaim::InStudy)));
        let needs_pairs = is_in_study && check.method == Method::Tuned.name();
        (!needs_pairs || self.world.parameters().plan == Arrangement::Pairs).then_some(())?;
        (check.method != Method::TwoWay.name() || !are_apart).then_some(Promise::Coverage)
    }

    fn size(&self) -> (u32, u64) {
        let StudyParameters { people, cases, .. } = *self.world.parameters();
        (people, u64::from(people) * u64::from(cases))
    }

    fn seconds_for_a_row(&self) -> f64 {
        if self.needs_text(true) { 1e-6 } else { 1e-7 }
    }

    fn draw(&self, seed: &Seed, replication: u64) -> DrawnStudy {
        self.world.draw(seed, replication)
    }

    fn truth(&self, drawn: &DrawnStudy, metric: &Metric) -> f64 {
        entry(metric.name).map_or(f64::NAN, |entry| self.world.truth_in(drawn, entry.quantity))
    }

    fn columns(&self, drawn: &DrawnStudy, rng: &mut Rng) -> Columns {
        Vocabulary::PLAIN.exported(&self.world, drawn, rng)
    }

    fn may_be_unreadable(&self) -> bool {
        *self.world.mistakes() != Mistakes::default()
    }

    fn options(&self, drawn: &DrawnStudy) -> StudyOptions {
        let StudyParameters { design, keep_or_adopt, records, .. } = *self.world.parameters();
        let mut options = StudyOptions {
            design: (design == Design::Crossover).then_some(DeclaredDesign::Crossover),
            workflow: keep_or_adopt.then_some(Workflow::KeepOrAdopt),
            ..StudyOptions::default()
        };
        options.outcomes.score_range =
            (records == Records::Scores).then_some(ScoreRange(Scale::RATE));
        options.read.filters = Vocabulary::PLAIN.filters(&self.world, drawn);
        options
    }

    fn typed(&self, drawn: &DrawnStudy, is_guarded: bool) -> Option<Study> {
        if self.needs_text(is_guarded) {
            return None;
        }
        let (parameters, mut decisions) =
            (self.world.parameters(), Decisions::simulated(&drawn.rows));
        let measured = &mut decisions.measurements;
        if parameters.is_dealt() {
            let classes = sheet::classes(&self.world, drawn);
            measured.is_positive =
                drawn.rows.iter().map(|row| classes[row.case as usize]).collect();
        }
        if parameters.plan == Arrangement::Pairs {
            measured.pairs =
                drawn.rows.iter().map(|row| NonZeroU32::new(sheet::pair_of(row))).collect();
        }
        match parameters.records {
            Records::Scores => {
                (measured.scores, measured.score_range) = (drawn.numbers.clone(), Some(Scale::RATE))
            }
            Records::Ratings => measured.ratings.clone_from(&drawn.numbers),
            Records::Answers => {}
        }
        let StudyOptions { design, workflow, .. } = self.options(drawn);
        let from_file = FromFile {
            is_declared_crossover: design.is_some(),
            workflow,
            chance_accuracy: Some(0.5),
            ..FromFile::default()
        };
        Some(Study::simulated(decisions, from_file, is_guarded))
    }

    fn gains(&self, seed: &Seed, replication: u64, metric: &Metric) -> (Vec<f64>, f64) {
        if self.world.parameters().is_dealt() {
            let drawn = self.draw(seed, replication);
            let study =
                Study::simulated(Decisions::simulated(&drawn.rows), FromFile::default(), false);
            return (study.gains(), self.truth(&drawn, metric));
        }
        let mut sample = Sample::default();
        self.world.sampler(seed).draw(replication, &mut sample);
        let truth = entry(metric.name).ok().and_then(|entry| self.world.truth(entry.quantity));
        (
            gains(&sample.tallies).collect(),
            truth.map_or(f64::NAN, |truth| batches::value(truth, &sample)),
        )
    }

    fn is_quick(&self, _: &IntervalCheck) -> bool {
        !self.world.parameters().is_dealt()
    }

    fn quick_trials(
        &self,
        seed: &Seed,
        checks: &[&IntervalCheck],
        confidence: Confidence,
    ) -> Result<Option<Box<dyn QuickTrials + '_>>> {
        let batches = Batches::new(&self.world, seed, checks, confidence.tail())?;
        Ok(Some(Box::new(move |replications, record: &mut dyn FnMut(_, _, _)| {
            batches.run(replications, record)
        })))
    }

    fn cost(&self, checks: &[&IntervalCheck]) -> f64 {
        let StudyParameters { people, design, records, .. } = *self.world.parameters();
        if !self.world.parameters().is_dealt() {
            return batches::cost(&self.world, checks);
        }
        let encounters = self.size().1 as f64;
        let decisions = encounters
            * if matches!(design, Design::BeforeAfter | Design::Crossover) { 2.0 } else { 1.0 };
        let drawing = match (self.needs_text(false), records) {
            (true, _) => self.seconds_for_a_row(),
            (_, Records::Answers) => 4e-8,
            _ => 1e-7,
        };
        let each = |check: &&IntervalCheck| match check.looks {
            Some(_) => 3e-5 * looks_of(check, people),
            None if check.method == Method::TwoWay.name() => 1e-6 * encounters,
            None if check.method == Method::Joint.name() => 6e-4 + 2e-8 * decisions,
            None => 3e-5 + 2e-8 * decisions,
        };
        drawing * decisions + checks.iter().map(each).sum::<f64>()
    }
}
