//! Studies that are drawn as counts and bounded many at a time, which is how an audit runs millions.

use std::ops::Range;

use aided_core::{Quantity, Seed};
use aided_sim::study::{Sample, Sampler, StudyWorld, Truth};

use crate::audit::{IntervalCheck, LookedAt, Looks, TrialOutcome};
use crate::base::error::{Error, Result};
use crate::interval::{Method, bootstrap};
use crate::measure::Bar;
use crate::study::bound::{Bounded, Bounder};
use crate::study::catalogue::entry;
use crate::study::values::{Counted, Values};
use crate::worlds::looks_of;

/// Studies whose bounds are solved together. Each takes two SIMD lanes.
const BATCH: u64 = 16;

pub(super) struct Batches<'a> {
    sampler: Sampler<'a>,
    targets: Vec<Target>,
    tail: f64,
}

/// A check, resolved once for a cell.
struct Target {
    quantity: Quantity,
    method: Method,
    truth: Truth,
    looks: Option<Looks>,
    bar: Option<Bar>,
}

/// The only truth of counts that differs from study to study is the gain of its people.
pub(super) fn value(truth: Truth, sample: &Sample) -> f64 {
    match truth {
        Truth::Fixed(value) => value,
        Truth::OfEachStudy => sample.gain_of_these_people,
    }
}

/// Roughly the processor seconds of one study.
pub(super) fn cost(world: &StudyWorld, checks: &[&IntervalCheck]) -> f64 {
    let people = f64::from(world.parameters().people);
    let decisions = people * f64::from(world.parameters().cases);
    let one_look = |method| match method {
        Method::Betting | Method::Bold => {
            100.0 + 15.0 * people + (0.15 * people * people).min(20_000.0)
        }
        Method::Gaffke => 1000.0 + 30.0 * people + (2.0 * people * people).min(12_000.0),
        Method::Joint => 600_000.0,
        Method::Bootstrap => bootstrap::RESAMPLES as f64 * (20.0 + 2.0 * people),
        Method::Exact => 1000.0 + 5.0 * people + 30.0 * decisions.sqrt(),
        Method::OrderStatistic => 30.0 * decisions,
        _ => 50.0 + 8.0 * people,
    };
    let nanoseconds = |check: &&IntervalCheck| {
        let method =
            Method::among(&check.method, &entry(&check.metric).ok()?.metric.audited()).ok()?;
        Some(one_look(method) * looks_of(check, world.parameters().people))
    };
    let drawing = 100.0 + if world.draws_counts() { 15.0 * people } else { 20.0 * decisions };
    1e-9 * (drawing + checks.iter().filter_map(nanoseconds).sum::<f64>())
}

impl<'a> Batches<'a> {
    pub(super) fn new(
        world: &'a StudyWorld,
        seed: &Seed,
        checks: &[&IntervalCheck],
        tail: f64,
    ) -> Result<Self> {
        let target = |check: &&IntervalCheck| {
            let entry = entry(&check.metric)?;
            let (quantity, method) =
                (entry.quantity, Method::among(&check.method, &entry.metric.audited())?);
            let truth = world
                .truth(quantity)
                .ok_or_else(|| Error::new("an interval does not apply to this design"))?;
            Ok(Target { quantity, method, truth, looks: check.looks, bar: check.bar() })
        };
        Ok(Self {
            sampler: world.sampler(seed),
            targets: checks.iter().map(target).collect::<Result<_>>()?,
            tail,
        })
    }

    pub(super) fn run(
        &self,
        replications: Range<u64>,
        record: &mut dyn FnMut(usize, u64, TrialOutcome),
    ) -> Result<()> {
        let bounder =
            |it: &Target| Bounder::new(it.method, it.quantity == Quantity::GainBetween, self.tail);
        let mut bounders = self.targets.iter().map(bounder).collect::<Result<Vec<_>>>()?;
        let is_timed = self.targets.iter().any(|it| matches!(it.quantity, Quantity::Seconds(_)));
        let is_of_gains = self.targets.iter().all(|it| {
            Counted::needs_only_right_answers(it.quantity, it.method) && it.looks.is_none()
        });
        let (mut values, mut sample) = (Values::default(), Sample::default());
        let mut truths = vec![[0.0; BATCH as usize]; self.targets.len()];
        for first in replications.clone().step_by(BATCH as usize) {
            let batch = first..replications.end.min(first.saturating_add(BATCH));
            if is_of_gains {
                self.sampler.look_ahead(batch.clone(), &mut sample);
            }
            for (place, replication) in batch.clone().enumerate() {
                let study =
                    if is_of_gains && self.sampler.draw_right_answers(replication, &mut sample) {
                        Counted::RightAnswers(&sample.right_answers)
                    } else {
                        self.sampler.draw(replication, &mut sample);
                        if is_timed {
                            self.sampler.draw_times(replication, &mut sample);
                        }
                        Counted::Tallies(&sample.tallies, &sample.seconds)
                    };
                values.forget();
                for (check, (bounder, target)) in bounders.iter_mut().zip(&self.targets).enumerate()
                {
                    if let Some(looks) = target.looks {
                        record(
                            check,
                            replication,
                            target.look(looks, &sample, bounder, &mut values)?,
                        );
                        continue;
                    }
                    truths[check][place] = value(target.truth, &sample);
                    values.count(target.quantity, target.method, study);
                    bounder.push(&mut values)?;
                }
            }
            let all = bounders.iter_mut().zip(&self.targets).enumerate();
            for (check, (bounder, _)) in all.filter(|(_, (_, target))| target.looks.is_none()) {
                for ((replication, found), truth) in
                    batch.clone().zip(bounder.finish()?).zip(truths[check])
                {
                    let outcome = |Bounded { estimate, se, interval, .. }| TrialOutcome::Interval {
                        truth,
                        estimate,
                        se,
                        interval,
                    };
                    record(check, replication, found.map_or(TrialOutcome::Undefined, outcome));
                }
            }
        }
        Ok(())
    }
}

impl Target {
    /// Takes the interval again as the people of `sample` arrive, until it gives a verdict.
    fn look(
        &self,
        looks: Looks,
        sample: &Sample,
        bounder: &mut Bounder,
        values: &mut Values,
    ) -> Result<TrialOutcome> {
        let mut study = LookedAt::new(value(self.truth, sample), self.bar);
        let sizes: Vec<u32> = looks.sizes(sample.tallies.len() as u32).collect();
        for sizes in sizes.chunks(BATCH as usize) {
            for &people in sizes {
                values.forget();
                let so_far = Counted::Tallies(&sample.tallies[..people as usize], &sample.seconds);
                values.count(self.quantity, self.method, so_far);
                bounder.push(values)?;
            }
            values.forget();
            for (&people, found) in sizes.iter().zip(bounder.finish()?) {
                if found.is_ok_and(|found| study.add(people, found.estimate, found.interval)) {
                    return Ok(study.outcome());
                }
            }
        }
        Ok(study.outcome())
    }
}
