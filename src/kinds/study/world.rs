//! The study world, as an audit sees it.

use std::io::{self, Write};
use std::ops::Range;

use aided_sim::Seed;
use aided_sim::study::{Quantity, Sample, Sampler, StudyWorld, Truth};

use super::catalogue::entry;
use super::estimator::Estimator;
use super::sheet::{Vocabulary, write_sheet};
use super::values::gains;
use crate::audit::{
    Cell, Claim, Description, Disclosure, IntervalCheck, MethodInput, Parameters, Refusal,
    Simulator, TrialOutcome, Trials, parse_parameters,
};
use crate::base::error::{Error, Result};
use crate::interval::{Confidence, Method, bootstrap};

/// Studies whose bounds are solved together. Each takes two SIMD lanes.
const BATCH: u64 = 16;

pub(crate) struct StudySimulator;

impl Simulator for StudySimulator {
    fn name(&self) -> &str {
        "study"
    }

    fn synonyms(&self) -> &[(&str, &str)] {
        &[("mix", "kinds")]
    }

    fn complete(&self, check: &mut IntervalCheck) -> Result<()> {
        let entry = entry(&check.metric)?;
        if check.is_outside()
            && entry.quantity != Quantity::Gain
            && check.input != Some(MethodInput::Rows)
        {
            return Err(Error::new(format!("`{}` cannot be worked out from gains", check.metric))
                .fix("add `input: rows`"));
        }
        check.complete_for(&entry.metric)
    }

    fn cell(&self, given: &Parameters) -> Result<Box<dyn Cell>, Refusal> {
        Ok(Box::new(StudyWorld::new(parse_parameters(given)?)?))
    }
}

/// A check, resolved once for a cell.
struct Target {
    quantity: Quantity,
    method: Method,
    truth: Truth,
}

fn truth(world: &StudyWorld, metric: &str) -> Option<Truth> {
    world.truth(entry(metric).ok()?.quantity)
}

fn target(world: &StudyWorld, check: &IntervalCheck) -> Option<Target> {
    let entry = entry(&check.metric).ok()?;
    let method =
        Method::among(&check.method, &[entry.metric.methods, entry.metric.comparators].concat())
            .ok()?;
    Some(Target { quantity: entry.quantity, method, truth: world.truth(entry.quantity)? })
}

impl Cell for StudyWorld {
    fn describe(&self) -> Description {
        Description::of(self.parameters(), &self.parameters().canonical())
    }

    fn claim(&self, check: &IntervalCheck) -> Option<Claim> {
        truth(self, &check.metric).map(|_| Claim::Coverage)
    }

    fn cost(&self, checks: &[&IntervalCheck]) -> f64 {
        let people = f64::from(self.parameters().people);
        let decisions = people * f64::from(self.parameters().cases);
        let nanoseconds = |target: Target| match target.method {
            Method::Betting => 100.0 + 15.0 * people + (0.15 * people * people).min(20_000.0),
            Method::Gaffke => 1000.0 + 30.0 * people + (2.0 * people * people).min(12_000.0),
            Method::Bootstrap => bootstrap::RESAMPLES as f64 * (20.0 + 2.0 * people),
            Method::Exact => 1000.0 + 5.0 * people + 30.0 * decisions.sqrt(),
            Method::OrderStatistic => 30.0 * decisions,
            _ => 50.0 + 8.0 * people,
        };
        let drawing = 100.0 + if self.draws_counts() { 15.0 * people } else { 20.0 * decisions };
        1e-9 * (drawing
            + checks.iter().filter_map(|check| target(self, check)).map(nanoseconds).sum::<f64>())
    }

    fn trials(
        &self,
        seed: &Seed,
        checks: &[&IntervalCheck],
        confidence: Confidence,
    ) -> Result<Box<dyn Trials + '_>> {
        let targets: Option<_> = checks.iter().map(|check| target(self, check)).collect();
        let targets =
            targets.ok_or_else(|| Error::new("an interval does not apply to this design"))?;
        Ok(Box::new(Studies {
            world: self,
            sampler: self.sampler(seed),
            targets,
            tail: confidence.tail(),
        }))
    }

    fn write(&self, seed: &Seed, replication: u64, out: &mut dyn Write) -> io::Result<()> {
        write_sheet(&self.sampler(seed).rows(replication), &Vocabulary::PLAIN, out)
    }
}

struct Studies<'a> {
    world: &'a StudyWorld,
    sampler: Sampler<'a>,
    targets: Vec<Target>,
    tail: f64,
}

fn value(truth: Truth, gain_of_people_drawn: f64) -> f64 {
    match truth {
        Truth::Fixed(value) => value,
        Truth::GainOfPeopleDrawn => gain_of_people_drawn,
    }
}

impl Trials for Studies<'_> {
    fn run(
        &self,
        replications: Range<u64>,
        record: &mut dyn FnMut(usize, u64, TrialOutcome),
    ) -> Result<()> {
        let mut estimators: Vec<_> = self
            .targets
            .iter()
            .map(|target| Estimator::new(target.quantity, target.method, self.tail))
            .collect::<Result<_>>()?;
        let timed =
            self.targets.iter().any(|target| matches!(target.quantity, Quantity::Seconds(_)));
        let (mut sample, mut own_gains) = (Sample::default(), [0.0; BATCH as usize]);
        for first in replications.clone().step_by(BATCH as usize) {
            let batch = first..replications.end.min(first.saturating_add(BATCH));
            for (replication, own_gain) in batch.clone().zip(&mut own_gains) {
                self.sampler.draw(replication, &mut sample);
                if timed {
                    self.sampler.draw_times(replication, &mut sample);
                }
                *own_gain = sample.gain_of_these_people;
                estimators
                    .iter_mut()
                    .try_for_each(|estimator| estimator.push(&sample.tallies, &sample.seconds))?;
            }
            for (check, (estimator, target)) in estimators.iter_mut().zip(&self.targets).enumerate()
            {
                for ((replication, found), own_gain) in
                    batch.clone().zip(estimator.finish()?).zip(own_gains)
                {
                    let outcome =
                        found.map_or(TrialOutcome::Undefined, |found| TrialOutcome::Interval {
                            truth: value(target.truth, own_gain),
                            estimate: found.point,
                            interval: found.interval,
                        });
                    record(check, replication, outcome);
                }
            }
        }
        Ok(())
    }

    fn disclose(&self, metric: &str, input: MethodInput, replication: u64) -> Result<Disclosure> {
        let truth = truth(self.world, metric)
            .ok_or_else(|| Error::new("the metric does not apply to this design"))?;
        let mut sample = Sample::default();
        self.sampler.draw(replication, &mut sample);
        let rows = || Vocabulary::PLAIN.columns(&self.sampler.rows(replication));
        Ok(Disclosure {
            gains: gains(&sample.tallies).collect(),
            rows: (input == MethodInput::Rows).then(rows),
            truth: value(truth, sample.gain_of_these_people),
        })
    }
}
