//! The study world, as an audit sees it.

use std::io::{self, Write};
use std::ops::Range;

use aided_sim::Seed;
use aided_sim::study::{Quantity, Sample, Sampler, StudyWorld, Truth};

use super::catalogue::entry;
use super::counted::{Buffers, Counted};
use super::estimator::Estimator;
use super::sheet::{Vocabulary, write_sheet};
use super::values::gains;
use super::{Study, StudyFile, StudyOptions};
use crate::audit::{
    Cell, Claim, Description, Disclosure, Gates, IntervalCheck, LookedAt, Looks, MethodInput,
    Parameters, Refusal, Simulator, TrialOutcome, Trials, parse_parameters,
};
use crate::base::error::{Error, Result};
use crate::interval::{Confidence, Method, bootstrap};
use crate::measure::{Bar, Metric};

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

    fn has_kinds(&self) -> bool {
        true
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

    fn takes_looks(&self, check: &IntervalCheck) -> bool {
        takes_looks(check)
    }

    fn cell(&self, given: &Parameters) -> Result<Box<dyn Cell>, Refusal> {
        Ok(Box::new(StudyWorld::new(parse_parameters(given)?)?))
    }
}

/// Whether the metric is a mean over people, which are the ones that offer `gaffke`.
pub(super) fn takes_looks(check: &IntervalCheck) -> bool {
    check.catalogued.is_some_and(|metric| metric.methods.contains(&Method::Gaffke))
}

/// A check, resolved once for a cell.
struct Target {
    quantity: Quantity,
    method: Method,
    truth: Truth,
    looks: Option<Looks>,
    bar: Option<Bar>,
}

fn truth(world: &StudyWorld, metric: &str) -> Option<Truth> {
    world.truth(entry(metric).ok()?.quantity)
}

fn target(world: &StudyWorld, check: &IntervalCheck) -> Option<Target> {
    let entry = entry(&check.metric).ok()?;
    let method = Method::among(&check.method, &entry.metric.audited()).ok()?;
    let (quantity, looks, bar) = (entry.quantity, check.looks, check.bar());
    Some(Target { quantity, method, truth: world.truth(quantity)?, looks, bar })
}

impl Cell for StudyWorld {
    fn describe(&self) -> Description {
        Description::of(self.parameters(), &self.parameters().canonical())
    }

    fn claim(&self, check: &IntervalCheck) -> Option<Claim> {
        let has_a_look = check.looks.is_none_or(|looks| looks.from <= self.parameters().people);
        let is_on_tallies = |it: Target| Estimator::new(it.quantity, it.method, 0.025).is_ok();
        let can_run = check.is_gated() || target(self, check).is_none_or(is_on_tallies);
        truth(self, &check.metric).filter(|_| has_a_look && can_run).map(|_| Claim::Coverage)
    }

    fn cost(&self, checks: &[&IntervalCheck]) -> f64 {
        let people = f64::from(self.parameters().people);
        let decisions = people * f64::from(self.parameters().cases);
        let one_look = |method| match method {
            Method::Betting | Method::Bold => {
                100.0 + 15.0 * people + (0.15 * people * people).min(20_000.0)
            }
            Method::Gaffke => 1000.0 + 30.0 * people + (2.0 * people * people).min(12_000.0),
            Method::Bootstrap => bootstrap::RESAMPLES as f64 * (20.0 + 2.0 * people),
            Method::Exact => 1000.0 + 5.0 * people + 30.0 * decisions.sqrt(),
            Method::OrderStatistic => 30.0 * decisions,
            _ => 50.0 + 8.0 * people,
        };
        let nanoseconds = |target: Target| {
            let further = |it: Looks| (people - f64::from(it.from)) / f64::from(it.every);
            one_look(target.method) * (1.0 + target.looks.map_or(0.0, further))
        };
        let drawing = 100.0 + if self.draws_counts() { 15.0 * people } else { 20.0 * decisions };
        1e-9 * (drawing
            + checks.iter().filter_map(|check| target(self, check)).map(nanoseconds).sum::<f64>())
    }

    fn rows_in_file(&self) -> Option<u64> {
        Some(u64::from(self.parameters().people) * u64::from(self.parameters().cases))
    }

    fn cost_through_gate(&self) -> f64 {
        seconds_through_gate(self.parameters().people, self.parameters().cases)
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

pub(super) fn seconds_through_gate(people: u32, cases: u32) -> f64 {
    2e-5 + 1e-7 * f64::from(people) * f64::from(cases)
}

struct Studies<'a> {
    world: &'a StudyWorld,
    sampler: Sampler<'a>,
    targets: Vec<Target>,
    tail: f64,
}

pub(super) fn value(truth: Truth, gain_of_people_drawn: f64) -> f64 {
    match truth {
        Truth::Fixed(value) => value,
        Truth::GainOfPeopleDrawn => gain_of_people_drawn,
    }
}

/// Takes the interval again as the people of `sample` arrive, until it gives a verdict.
fn look(
    estimator: &mut Estimator,
    target: &Target,
    looks: Looks,
    (sample, buffers): (&Sample, &mut Buffers),
) -> Result<TrialOutcome> {
    let mut study = LookedAt::new(value(target.truth, sample.gain_of_these_people), target.bar);
    let sizes: Vec<u32> = looks.sizes(sample.tallies.len() as u32).collect();
    for sizes in sizes.chunks(BATCH as usize) {
        for &people in sizes {
            estimator.push(&mut Counted::new(
                &sample.tallies[..people as usize],
                &sample.seconds,
                buffers,
            ))?;
        }
        for (&people, found) in sizes.iter().zip(estimator.finish()?) {
            if found.is_some_and(|found| study.add(people, found.point, found.interval)) {
                return Ok(study.outcome());
            }
        }
    }
    Ok(study.outcome())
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
        let is_of_gains = estimators.iter().all(Estimator::takes_right_answers)
            && self.targets.iter().all(|target| target.looks.is_none());
        let (mut buffers, mut for_looks) = Default::default();
        let (mut sample, mut own_gains) = (Sample::default(), [0.0; BATCH as usize]);
        for first in replications.clone().step_by(BATCH as usize) {
            let batch = first..replications.end.min(first.saturating_add(BATCH));
            for (replication, own_gain) in batch.clone().zip(&mut own_gains) {
                let mut study =
                    if is_of_gains && self.sampler.draw_right_answers(replication, &mut sample) {
                        Counted::of_right_answers(&sample.right_answers, &mut buffers)
                    } else {
                        self.sampler.draw(replication, &mut sample);
                        if timed {
                            self.sampler.draw_times(replication, &mut sample);
                        }
                        Counted::new(&sample.tallies, &sample.seconds, &mut buffers)
                    };
                *own_gain = sample.gain_of_these_people;
                for (check, (estimator, target)) in
                    estimators.iter_mut().zip(&self.targets).enumerate()
                {
                    match target.looks {
                        Some(looks) => {
                            let outcome =
                                look(estimator, target, looks, (&sample, &mut for_looks))?;
                            record(check, replication, outcome)
                        }
                        None => estimator.push(&mut study)?,
                    }
                }
            }
            let all = estimators.iter_mut().zip(&self.targets).enumerate();
            for (check, (estimator, target)) in all.filter(|(_, (_, it))| it.looks.is_none()) {
                for ((replication, found), own_gain) in
                    batch.clone().zip(estimator.finish()?).zip(own_gains)
                {
                    let outcome =
                        found.map_or(TrialOutcome::Undefined, |found| TrialOutcome::Interval {
                            truth: value(target.truth, own_gain),
                            estimate: found.point,
                            se: found.standard_error,
                            interval: found.interval,
                        });
                    record(check, replication, outcome);
                }
            }
        }
        Ok(())
    }

    fn through_gate(&self, replication: u64, gates: &Gates) -> Result<Vec<TrialOutcome>> {
        let (rows, own_gain) = self.sampler.rows_and_gain(replication);
        let truth = |metric: &Metric| {
            Ok(truth(self.world, metric.name).map_or(f64::NAN, |truth| value(truth, own_gain)))
        };
        if !gates.need_text() {
            return gates.on_evidence(Study::simulated(&rows), truth);
        }
        let options = StudyOptions::default();
        let table = Vocabulary::PLAIN.columns(&rows).to_table(&options.read)?;
        gates.on_text::<StudyFile>(&table, &options, truth)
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
