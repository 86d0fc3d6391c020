//! The team world, as an audit or a plan sees it.

use std::io::{self, Write};
use std::ops::Range;

use aided_sim::study::team::{Records, TeamDesign, TeamParameters, TeamStudy, TeamWorld};
use aided_sim::study::{Outcome, Row, StudyClaim};
use aided_sim::{Answer, Output, Seed};

use super::analysis::FromFile;
use super::catalogue::{Entry, entry};
use super::decisions::Decisions;
use super::sheet::condition_name;
use super::world::takes_looks;
use super::{DeclaredDesign, Study, StudyFile, StudyOptions, Workflow};
use crate::audit::{
    Cell, Claim, Description, Disclosure, Gates, IntervalCheck, LookedAt, Looks, MethodInput,
    Parameters, Refusal, Simulator, TrialOutcome, Trials, parse_parameters,
};
use crate::base::error::{Error, Result};
use crate::interval::{Confidence, Method, Scale};
use crate::measure::{Bar, IntervalOptions, Metric};
use crate::table::Columns;

pub(crate) struct TeamSimulator;

impl Simulator for TeamSimulator {
    fn name(&self) -> &str {
        "team"
    }

    fn synonyms(&self) -> &[(&str, &str)] {
        &[("mix", "kinds")]
    }

    fn has_kinds(&self) -> bool {
        true
    }

    fn complete(&self, check: &mut IntervalCheck) -> Result<()> {
        check.complete_for_deciding(&entry(&check.metric)?.metric)
    }

    fn takes_looks(&self, check: &IntervalCheck) -> bool {
        takes_looks(check)
    }

    fn cell(&self, given: &Parameters) -> Result<Box<dyn Cell>, Refusal> {
        Ok(Box::new(TeamWorld::new(parse_parameters(given)?)?))
    }
}

fn outcome_and_claim(metric: &str) -> Result<(Outcome, StudyClaim)> {
    let pair = entry(metric)?.quantity.outcome_and_claim();
    pair.ok_or_else(|| Error::new(format!("the team world has no truth for `{metric}`")))
}

impl Cell for TeamWorld {
    fn describe(&self) -> Description {
        Description::of(self.parameters(), self.parameters())
    }

    fn claim(&self, check: &IntervalCheck) -> Option<Claim> {
        let (parameters, (outcome, claim)) =
            (self.parameters(), outcome_and_claim(&check.metric).ok()?);
        let has_a_look = check.looks.is_none_or(|looks| looks.from <= parameters.people);
        let has_a_table =
            check.method != Method::TwoWay.name() || parameters.design != TeamDesign::BetweenPeople;
        (has_a_look && has_a_table && parameters.has_truth(outcome, claim))
            .then_some(Claim::Coverage)
    }

    fn cost(&self, checks: &[&IntervalCheck]) -> f64 {
        let TeamParameters { people, cases, design, records, .. } = *self.parameters();
        let has_pairs = matches!(design, TeamDesign::BeforeAfter | TeamDesign::Crossover);
        let encounters = f64::from(people) * f64::from(cases);
        let decisions = encounters * if has_pairs { 2.0 } else { 1.0 };
        let drawing = if records == Records::Answers { 4e-8 } else { 1e-7 };
        let each = |check: &&IntervalCheck| match check.looks {
            Some(looks) => 3e-5 * looks.sizes(people).count() as f64,
            None if check.method == Method::TwoWay.name() => 1e-6 * encounters,
            None if check.method == Method::Joint.name() => 6e-4 + 2e-8 * decisions,
            None => 3e-5 + 2e-8 * decisions,
        };
        drawing * decisions + checks.iter().map(each).sum::<f64>()
    }

    fn rows_in_file(&self) -> Option<u64> {
        Some(u64::from(self.parameters().people) * u64::from(self.parameters().cases))
    }

    fn trials(
        &self,
        seed: &Seed,
        checks: &[&IntervalCheck],
        confidence: Confidence,
    ) -> Result<Box<dyn Trials + '_>> {
        let resolve = |check: &&IntervalCheck| {
            let (entry, pair) = (entry(&check.metric)?, outcome_and_claim(&check.metric)?);
            let method = Method::among(&check.method, &entry.metric.offered())?;
            Ok(Target { entry, pair, method, looks: check.looks, bar: check.bar() })
        };
        let targets = checks.iter().map(resolve).collect::<Result<_>>()?;
        Ok(Box::new(TeamTrials { world: self, seed: *seed, targets, confidence }))
    }

    fn write(&self, seed: &Seed, replication: u64, out: &mut dyn Write) -> io::Result<()> {
        columns(self.parameters(), &self.draw(&mut seed.stream(replication))).write_csv(out)
    }
}

/// A check, resolved once for a cell.
struct Target {
    entry: &'static Entry,
    pair: (Outcome, StudyClaim),
    method: Method,
    looks: Option<Looks>,
    bar: Option<Bar>,
}

struct TeamTrials<'a> {
    world: &'a TeamWorld,
    seed: Seed,
    targets: Vec<Target>,
    confidence: Confidence,
}

impl Trials for TeamTrials<'_> {
    fn run(
        &self,
        replications: Range<u64>,
        record: &mut dyn FnMut(usize, u64, TrialOutcome),
    ) -> Result<()> {
        for replication in replications {
            let drawn = self.world.draw(&mut self.seed.stream(replication));
            let study = typed(self.world.parameters(), &drawn);
            for (check, target) in self.targets.iter().enumerate() {
                let truth = drawn.truth(target.pair.0, target.pair.1);
                record(check, replication, self.outcome(&study, target, truth)?);
            }
        }
        Ok(())
    }

    /// Only the labels show whether somebody broke the workflow, so every study goes in as text.
    fn through_gate(&self, replication: u64, gates: &Gates) -> Result<Vec<TrialOutcome>> {
        let (parameters, drawn) =
            (self.world.parameters(), self.world.draw(&mut self.seed.stream(replication)));
        let mut options = StudyOptions {
            design: (parameters.design == TeamDesign::Crossover)
                .then_some(DeclaredDesign::Crossover),
            workflow: parameters.keep_or_adopt.then_some(Workflow::KeepOrAdopt),
            ..StudyOptions::default()
        };
        if parameters.records == Records::Scores {
            options.outcomes.score_range = Some("0:1".parse().map_err(Error::new)?);
        }
        let truth = |metric: &Metric| {
            outcome_and_claim(metric.name).map(|(outcome, claim)| drawn.truth(outcome, claim))
        };
        gates.on_text::<StudyFile>(
            &columns(parameters, &drawn).to_table(&options.read)?,
            &options,
            truth,
        )
    }

    fn disclose(&self, metric: &str, _: MethodInput, replication: u64) -> Result<Disclosure> {
        let (parameters, drawn) =
            (self.world.parameters(), self.world.draw(&mut self.seed.stream(replication)));
        let (outcome, claim) = outcome_and_claim(metric)?;
        Ok(Disclosure {
            gains: typed(parameters, &drawn).gains(),
            rows: Some(columns(parameters, &drawn)),
            truth: drawn.truth(outcome, claim),
        })
    }
}

impl TeamTrials<'_> {
    fn outcome(&self, study: &Study, target: &Target, truth: f64) -> Result<TrialOutcome> {
        let (method, confidence) = (target.method, self.confidence);
        let Some(looks) = target.looks.filter(|_| truth.is_finite()) else {
            let options =
                IntervalOptions { confidence, method: Some(method), ..IntervalOptions::default() };
            return Ok(TrialOutcome::of(&study.measure_alone(target.entry, options, &[])?, truth));
        };
        let mut looked_at = LookedAt::new(truth, target.bar);
        for people in looks.sizes(self.world.parameters().people) {
            let measure = study.measure_of_first(
                people as usize,
                target.pair,
                (method, confidence.tail()),
            )?;
            let found = measure.estimate.zip(measure.interval());
            if found.is_some_and(|(estimate, interval)| looked_at.add(people, estimate, interval)) {
                break;
            }
        }
        Ok(looked_at.outcome())
    }
}

/// The typed table that the study's file would give.
fn typed(parameters: &TeamParameters, drawn: &TeamStudy<'_>) -> Study {
    let mut decisions = Decisions::simulated(&drawn.rows);
    let measured = &mut decisions.measurements;
    measured.is_positive.clone_from(&drawn.is_positive);
    match parameters.records {
        Records::Scores => {
            (measured.scores, measured.score_range) = (drawn.numbers.clone(), Some(Scale::RATE))
        }
        Records::Ratings => measured.ratings.clone_from(&drawn.numbers),
        Records::Answers => {}
    }
    let from_file = FromFile {
        is_declared_crossover: parameters.design == TeamDesign::Crossover,
        workflow: parameters.keep_or_adopt.then_some(Workflow::KeepOrAdopt),
        ..FromFile::default()
    };
    Study::unguarded(decisions, from_file)
}

fn columns(parameters: &TeamParameters, drawn: &TeamStudy<'_>) -> Columns {
    let rows = &drawn.rows;
    // `is_right` is `None` for a missing label.
    let labels = |is_right: fn(&Row) -> Option<bool>| {
        rows.iter().zip(&drawn.is_positive).map(move |(row, &is_positive)| {
            is_right(row).map_or("", |is_right| if is_right == is_positive { "yes" } else { "no" })
        })
    };
    let numbers =
        drawn.numbers.iter().map(|it| if it.is_nan() { String::new() } else { it.to_string() });
    let columns = Columns::new()
        .with("person", rows.iter().map(|row| format!("p{}", row.person + 1)))
        .with("case", rows.iter().map(|row| format!("c{}", row.case + 1)))
        .with("condition", rows.iter().map(|row| condition_name(row.condition)))
        .with(
            "decision",
            labels(|row| (row.answer != Answer::Missing).then_some(row.answer == Answer::Right)),
        )
        .with("reference", labels(|_| Some(true)))
        .with("output", labels(|row| Some(row.output == Output::Right)))
        .with("order", rows.iter().map(|row| row.order));
    match parameters.records {
        Records::Answers => columns,
        Records::Scores => columns.with("score", numbers),
        Records::Ratings => columns.with("rating", numbers),
    }
}
