//! The search over the number of people.

use aided_sim::Seed;
use aided_sim::study::{Parameters, StudyWorld};
use rayon::prelude::*;

use super::Goal;
use crate::audit::{Cell, IntervalCheck, TrialOutcome};
use crate::base::error::Result;
use crate::interval::{Method, exact};
use crate::measure::{Bar, Verdict};

pub(super) const MOST_PEOPLE: u32 = 20_000;
const ROUGH_REPLICATIONS: u64 = 128;
/// Large studies get fewer replications, so that an answer comes in seconds.
const SIMULATED_PEOPLE: u64 = 1_500_000;
const REPLICATIONS: std::ops::RangeInclusive<u64> = 400..=10_000;
const PIECE: u64 = 64;
/// The chance that Monte Carlo error lets through a number of people that falls short.
const SHORTFALL_CHANCE: f64 = 0.025;

pub(super) struct Search<'a> {
    pub parameters: &'a Parameters,
    pub method: Method,
    pub goal: Goal,
    pub verdict: Verdict,
}

#[derive(Clone, Copy)]
pub(super) struct Tried {
    pub people: u32,
    pub replications: u64,
    reached: u64,
}

impl Tried {
    pub fn power(self) -> f64 {
        self.reached as f64 / self.replications as f64
    }
}

impl Search<'_> {
    pub fn fewest_people(&self) -> Result<Option<Tried>> {
        let target = self.goal.power;
        let rough = self.bisect(32, 32, ROUGH_REPLICATIONS, |tried| Ok(tried.power() >= target))?;
        let Some(Tried { people, .. }) = rough else { return Ok(None) };
        let replications = (SIMULATED_PEOPLE / u64::from(people))
            .clamp(*REPLICATIONS.start(), *REPLICATIONS.end());
        let is_sure = |tried: Tried| {
            Ok(exact::lower(tried.reached, tried.replications, SHORTFALL_CHANCE)? >= target)
        };
        self.bisect(people, (people / 16).max(1), replications, is_sure)
    }

    /// Strides away from `start` until the answer is bracketed, then halves the bracket to within 1%.
    fn bisect(
        &self,
        start: u32,
        mut stride: u32,
        replications: u64,
        enough: impl Fn(Tried) -> Result<bool>,
    ) -> Result<Option<Tried>> {
        let (mut too_few, mut plenty, mut people) = (1, None::<Tried>, start);
        loop {
            let tried = self.try_people(people, replications)?;
            if enough(tried)? {
                plenty = Some(tried)
            } else {
                too_few = people
            }
            people = match plenty {
                None if too_few == MOST_PEOPLE => return Ok(None),
                None => (too_few + stride).min(MOST_PEOPLE),
                Some(found) if found.people - too_few <= (found.people / 100).max(1) => {
                    return Ok(plenty);
                }
                Some(found) => {
                    too_few.midpoint(found.people).max(found.people.saturating_sub(stride))
                }
            };
            stride = (2 * stride).min(MOST_PEOPLE);
        }
    }

    /// Every size draws from the same streams, so a larger study holds the smaller one and power rises smoothly.
    fn try_people(&self, people: u32, replications: u64) -> Result<Tried> {
        let world = StudyWorld::new(Parameters { people, ..self.parameters.clone() })?;
        let check = IntervalCheck {
            metric: "accuracy_difference".into(),
            method: self.method.name().into(),
            ..IntervalCheck::default()
        };
        let trials = world.trials(
            &Seed::new(self.goal.seed).child("plan"),
            &[&check],
            self.goal.confidence,
        )?;
        let count = |piece: u64| {
            let mut reached = 0;
            trials.run(
                piece * PIECE..replications.min((piece + 1) * PIECE),
                &mut |_, _, outcome| {
                    if let TrialOutcome::Interval { interval, .. } = outcome {
                        reached += u64::from(
                            Bar::Minimum(self.goal.minimum).judge(interval) == self.verdict,
                        );
                    }
                },
            )?;
            Ok(reached)
        };
        let reached =
            (0..replications.div_ceil(PIECE)).into_par_iter().map(count).sum::<Result<u64>>()?;
        Ok(Tried { people, replications, reached })
    }
}
