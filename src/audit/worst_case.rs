//! The population of gains that hurts a method most.
//!
//! When gains take two or three values, a study is a count of each, so a side's chance of missing is a
//! finite sum. That sum jumps wherever the population's mean crosses one of the possible bounds, and is
//! largest just before a jump, so those are the weights that the search tries.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::prelude::*;
use serde::Serialize;

use super::grid::check::fault_of_command;
use super::run::outside;
use super::run::own_method::{self, Reply};
use super::run::sums::is_blank;
use super::{IntervalCheck, IntervalMethod, MethodAnswer, Programs, Registry, SimulatedStudy};
use crate::base::error::{Error, ErrorKind, Result};
use crate::interval::bootstrap::Bootstrap;
use crate::interval::student::Student;
use crate::interval::{Confidence, Interval, MeanSolver, Method, Scale};
use crate::measure::Verdict;

const METHODS: &[Method] =
    &[Method::Betting, Method::Gaffke, Method::Bold, Method::T, Method::Bootstrap];
pub(crate) const MOST_PEOPLE: u32 = 1_000;
/// The least share of a value that is searched unless another is asked for.
pub(crate) const RAREST: f64 = 1e-4;

/// How far short of a jump the search stops.
const NUDGE: f64 = 1e-9;
/// Shares of the middle value that are tried, when there are three.
const MIDDLE_WEIGHTS: [f64; 7] = [0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 0.98];

/// The worst that a method did. It serialises to the JSON that `aided worst-case --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct WorstCase {
    schema: u32,
    kind: &'static str,
    /// The name of the method.
    pub method: String,
    /// The people in each study.
    pub people: u32,
    /// The chance that the interval should cover the truth.
    pub confidence: Confidence,
    /// No gain in the populations that were searched has a smaller share of the people.
    pub least_share: f64,
    /// How often each side may miss.
    pub limit: f64,
    /// FAIL if a side misses more often, or else INSUFFICIENT_EVIDENCE if the method gave errors.
    pub verdict: Verdict,
    /// The worst chance that the lower bound misses.
    pub lower_miss: f64,
    /// The worst chance that the upper bound misses.
    pub upper_miss: f64,
    /// The population that is worst for the lower bound.
    pub lower_population: Population,
    /// The population that is worst for the upper bound.
    pub upper_population: Population,
    /// How many sets of two values were searched.
    pub pairs: usize,
    /// How many sets of three values were searched.
    pub triples: usize,
    /// The studies on which a caller's method gave an error. They count as having no interval.
    #[serde(skip_serializing_if = "is_blank")]
    pub errors: usize,
    /// The first of those errors, with the gains of its study.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_error: Option<String>,
}

/// People whose gains take a few values.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Population {
    /// The gains.
    pub values: Vec<f64>,
    /// The share of people who have each.
    pub weights: Vec<f64>,
    /// The true mean.
    pub mean: f64,
    /// The chance that the bound misses it.
    pub miss: f64,
}

/// The method under test.
pub(crate) struct Suspect<'a> {
    name: &'a str,
    way: Way<'a>,
}

enum Way<'a> {
    BuiltIn(Method),
    Callers(&'a dyn IntervalMethod),
    Outside(Box<IntervalCheck>, Programs),
}

impl<'a> Suspect<'a> {
    pub(crate) fn new(
        name: &'a str,
        command: Option<Vec<String>>,
        registry: &'a Registry,
    ) -> Result<Self> {
        if let Some((cause, fix)) = fault_of_command(command.as_deref(), None) {
            return Err(Error::new(cause).fix(fix));
        }
        let way = match registry.method(name) {
            _ if command.is_some() => Way::Outside(
                IntervalCheck { command, ..IntervalCheck::default() }.into(),
                Programs::new(Path::new("")),
            ),
            Some(method) => Way::Callers(method),
            None => Way::BuiltIn(Method::among(name, METHODS)?),
        };
        Ok(Self { name, way })
    }

    fn replies(&self, studies: &[SimulatedStudy], tail: f64) -> Result<Vec<Reply>> {
        let mut replies = Vec::new();
        let asked = match &self.way {
            Way::Callers(method) => own_method::ask(*method, studies, &mut replies),
            Way::Outside(check, programs) => outside::ask(programs, check, studies, &mut replies),
            Way::BuiltIn(method) => {
                let mut solver = method.for_means().map(|method| MeanSolver::new(method, tail));
                let (mut student, mut bootstrap) = (Student::new(tail), Bootstrap::new(tail));
                for SimulatedStudy { gains, .. } in studies {
                    let interval = match &mut solver {
                        Some(solver) => Some(solver.interval(gains, gains, Scale::DIFFERENCE)?),
                        None if *method == Method::T => {
                            student.interval(gains, None).map(|found| found.interval)
                        }
                        None => bootstrap.interval(gains),
                    };
                    replies.push(Ok(interval.map(|it| MethodAnswer::new(it.lower, it.upper))));
                }
                Ok(())
            }
        };
        let blame = |cause| {
            Error::new(format!("the method `{}` {cause}", self.name)).of_kind(ErrorKind::External)
        };
        asked.map(|()| replies).map_err(blame)
    }
}

/// What a method says about every study of one set of values.
#[derive(Default)]
struct Answers {
    studies: Vec<Study>,
    errors: Vec<String>,
}

/// One possible study: how many people have each value, in how many orders, and its interval.
struct Study {
    counts: Vec<u32>,
    log_orders: f64,
    interval: Interval,
}

/// Tries each of the `least_shares` in turn, until one refutes the method.
pub(crate) fn search(
    suspect: &Suspect<'_>,
    (people, confidence): (u32, Confidence),
    least_shares: &[f64],
    stop: &AtomicBool,
) -> Result<WorstCase> {
    let is_slow = !matches!(suspect.way, Way::BuiltIn(method) if method != Method::Bootstrap);
    // More people make more possible studies, so fewer values are tried to keep a search to seconds.
    let (pair_steps, triple_steps) = match people * if is_slow { 3 } else { 1 } {
        ..=15 => (40, 10),
        16..=40 => (40, 4),
        41..=150 => (20, 0),
        151..=400 => (10, 0),
        401..=1000 => (4, 0),
        _ => (1, 0),
    };
    let (pairs, triples) = (value_sets(pair_steps, 2), value_sets(triple_steps, 3));
    let sets = Vec::from_iter(pairs.iter().chain(&triples));
    let answer = |values: &&Vec<f64>| match answers(values, people, suspect, confidence) {
        _ if stop.load(Ordering::Relaxed) => Err(Error::new("the run was stopped")),
        answers => answers,
    };
    let all = sets.par_iter().map(answer).collect::<Result<Vec<_>>>()?;
    if let Way::Outside(_, programs) = &suspect.way {
        programs.finish()?;
    }
    let (errors, intervals) =
        (|| all.iter().flat_map(|it| &it.errors), || all.iter().flat_map(|it| &it.studies));
    if intervals().next().is_none() {
        let what = errors()
            .next()
            .map_or("gave no interval".into(), |first| format!("failed with {first}, and"));
        return Err(Error::new(format!("the method `{}` {what} in every study", suspect.name))
            .of_kind(ErrorKind::External));
    }
    let is_one_sided = intervals().all(|it| (it.interval.upper - it.interval.lower).is_infinite());
    let limit = confidence.tail() * if is_one_sided { 2.0 } else { 1.0 };
    let mut worst = (RAREST, [Population::default(), Population::default()]);
    let is_refuted = |sides: &[Population; 2]| sides.iter().any(|it| it.miss > limit);
    for &least in least_shares {
        let found =
            sets.par_iter().zip(&all).map(|(values, it)| worst_weights(values, &it.studies, least));
        let found: Vec<_> = found.collect();
        worst = (
            least,
            [0, 1].map(|side| {
                found.iter().map(|it| it[side].clone()).fold(Population::default(), worse)
            }),
        );
        if is_refuted(&worst.1) {
            break;
        }
    }
    let verdict = match errors().next() {
        _ if is_refuted(&worst.1) => Verdict::Fail,
        Some(_) => Verdict::InsufficientEvidence,
        None => Verdict::Pass,
    };
    let (least_share, [lower, upper]) = worst;
    Ok(WorstCase {
        schema: crate::base::SCHEMA,
        kind: "worst_case",
        method: suspect.name.into(),
        people,
        confidence,
        least_share,
        limit: (limit * 1e16).round() / 1e16,
        verdict,
        lower_miss: lower.miss,
        upper_miss: upper.miss,
        lower_population: lower,
        upper_population: upper,
        pairs: pairs.len(),
        triples: triples.len(),
        errors: errors().count(),
        first_error: errors().next().cloned(),
    })
}

fn worse(first: Population, second: Population) -> Population {
    if second.miss > first.miss || first.values.is_empty() { second } else { first }
}

/// Every rising choice of `size` values from [−1, 1] cut into `steps`.
fn value_sets(steps: u32, size: usize) -> Vec<Vec<f64>> {
    let mut sets: Vec<Vec<u32>> = vec![Vec::new()];
    for _ in 0..size {
        let extend = |set: Vec<u32>| {
            (set.last().map_or(0, |last| last + 1)..=steps)
                .map(move |next| [&set[..], &[next]].concat())
        };
        sets = sets.into_iter().flat_map(extend).collect();
    }
    let gain = |&step: &u32| (2.0 * f64::from(step) - f64::from(steps)) / f64::from(steps);
    sets.iter().map(|set| set.iter().map(gain).collect()).collect()
}

fn answers(
    values: &[f64],
    people: u32,
    suspect: &Suspect<'_>,
    confidence: Confidence,
) -> Result<Answers> {
    let middles = 0..=if values.len() == 3 { people } else { 0 };
    let counts = Vec::from_iter(middles.flat_map(|middle| {
        (0..=people - middle).map(move |top| match people - middle - top {
            bottom if values.len() == 3 => vec![bottom, middle, top],
            bottom => vec![bottom, top],
        })
    }));
    let study = |(counts, seed): (&Vec<u32>, u64)| {
        let gains =
            values.iter().zip(counts).flat_map(|(&value, &count)| vec![value; count as usize]);
        SimulatedStudy {
            gains: gains.collect(),
            rows: None,
            confidence,
            seed: seed << 33,
            origin: None,
        }
    };
    let replies =
        suspect.replies(&Vec::from_iter(counts.iter().zip(0..).map(study)), confidence.tail())?;
    let (log_factorial, mut answers) =
        (|count: u32| libm::lgamma(f64::from(count) + 1.0), Answers::default());
    for (counts, reply) in counts.into_iter().zip(replies) {
        match reply {
            Ok(None) => {}
            Ok(Some(MethodAnswer { lower, upper, .. })) => {
                let log_orders =
                    log_factorial(people) - counts.iter().copied().map(log_factorial).sum::<f64>();
                answers.studies.push(Study {
                    counts,
                    log_orders,
                    interval: Interval { lower, upper },
                });
            }
            Err(message) => {
                let parts = counts
                    .iter()
                    .zip(values)
                    .filter(|it| *it.0 > 0)
                    .map(|(count, value)| format!("{count} of {value}"));
                answers.errors.push(format!(
                    "`{message}` for the gains {}",
                    Vec::from_iter(parts).join(" and ")
                ));
            }
        }
    }
    Ok(answers)
}

/// The worst population on these values for the lower bound, and for the upper.
fn worst_weights(values: &[f64], studies: &[Study], least: f64) -> [Population; 2] {
    let middles: &[f64] = if values.len() == 3 { &MIDDLE_WEIGHTS } else { &[0.0] };
    let (bottom, top) = (values[0], values[values.len() - 1]);
    [false, true].map(|upper| {
        let mut worst = Population::default();
        let middles = middles
            .iter()
            .map(|&it| if values.len() == 3 { it.clamp(least, 1.0 - 2.0 * least) } else { it });
        for middle in middles {
            for Study { interval, .. } in studies {
                let target = if upper { interval.upper + NUDGE } else { interval.lower - NUDGE };
                let on_top =
                    (target - middle * values[1] - (1.0 - middle) * bottom) / (top - bottom);
                let on_top = on_top.min(1.0 - middle - least).max(least);
                let weights = if values.len() == 3 {
                    vec![1.0 - middle - on_top, middle, on_top]
                } else {
                    vec![1.0 - on_top, on_top]
                };
                worst = worse(worst, population(values, weights, studies, upper));
            }
        }
        worst
    })
}

fn population(values: &[f64], weights: Vec<f64>, studies: &[Study], upper: bool) -> Population {
    let mean: f64 = values.iter().zip(&weights).map(|(value, weight)| value * weight).sum();
    let logs: Vec<_> = weights.iter().copied().map(libm::log).collect();
    let chance = |study: &Study| {
        libm::exp(
            study.log_orders
                + study
                    .counts
                    .iter()
                    .zip(&logs)
                    .map(|(&count, log)| f64::from(count) * log)
                    .sum::<f64>(),
        )
    };
    let misses = |study: &&Study| {
        if upper { study.interval.upper < mean } else { study.interval.lower > mean }
    };
    Population {
        values: values.into(),
        weights,
        mean,
        miss: studies.iter().filter(misses).map(chance).fold(0.0, |all, one| all + one),
    }
}
