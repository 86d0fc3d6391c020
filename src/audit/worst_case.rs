//! The population of gains that hurts a method most.
//!
//! When gains take two or three values, a study is a count of each, so a side's chance of missing is a
//! finite sum. That sum jumps wherever the population's mean crosses one of the possible bounds, and is
//! largest just before a jump, so those are the weights that the search tries.

use rayon::prelude::*;
use serde::Serialize;

use crate::base::error::Result;
use crate::interval::bootstrap::Bootstrap;
use crate::interval::student::Student;
use crate::interval::{Confidence, Interval, MeanSolver, Method, Scale};
use crate::measure::Verdict;

pub(crate) const METHODS: &[Method] =
    &[Method::Betting, Method::Gaffke, Method::Bold, Method::T, Method::Bootstrap];
pub(crate) const MOST_PEOPLE: u32 = 1_000;

/// The search leaves out populations in which a value is rarer than this.
const LEAST_WEIGHT: f64 = 1e-4;
/// How far short of a jump the search stops.
const NUDGE: f64 = 1e-9;
/// Shares of the middle value that are tried, when there are three.
const MIDDLE_WEIGHTS: [f64; 7] = [0.02, 0.1, 0.25, 0.5, 0.75, 0.9, 0.98];

#[derive(Serialize)]
pub(crate) struct WorstCase {
    schema: u32,
    kind: &'static str,
    pub method: Method,
    pub people: u32,
    pub confidence: Confidence,
    pub limit: f64,
    pub verdict: Verdict,
    pub lower_miss: f64,
    pub upper_miss: f64,
    pub lower_population: Population,
    pub upper_population: Population,
    /// How many sets of two and of three values were searched.
    pub pairs: usize,
    pub triples: usize,
}

#[derive(Clone, Default, Serialize)]
pub(crate) struct Population {
    pub values: Vec<f64>,
    pub weights: Vec<f64>,
    pub mean: f64,
    pub miss: f64,
}

/// One possible study: how many people have each value, in how many orders, and its interval.
struct Study {
    counts: Vec<u32>,
    log_orders: f64,
    interval: Interval,
}

pub(crate) fn search(method: Method, people: u32, confidence: Confidence) -> Result<WorstCase> {
    // More people make more possible studies, so fewer values are tried to keep a search to seconds.
    let (pair_steps, triple_steps) = match people * if method == Method::Bootstrap { 3 } else { 1 }
    {
        ..=15 => (40, 10),
        16..=40 => (40, 4),
        41..=150 => (20, 0),
        151..=400 => (10, 0),
        401..=1000 => (4, 0),
        _ => (1, 0),
    };
    let (pairs, triples) = (value_sets(pair_steps, 2), value_sets(triple_steps, 3));
    let found: Result<Vec<_>> = pairs
        .par_iter()
        .chain(&triples)
        .map(|values| Ok(worst_weights(values, &studies(values, people, method, confidence)?)))
        .collect();
    let found = found?;
    let [lower, upper] = [0, 1].map(|side| {
        found.iter().map(|sides| sides[side].clone()).fold(Population::default(), worse)
    });
    let limit = confidence.tail();
    Ok(WorstCase {
        schema: crate::base::SCHEMA,
        kind: "worst_case",
        method,
        people,
        confidence,
        limit: (limit * 1e16).round() / 1e16,
        verdict: if lower.miss.max(upper.miss) > limit { Verdict::Fail } else { Verdict::Pass },
        lower_miss: lower.miss,
        upper_miss: upper.miss,
        lower_population: lower,
        upper_population: upper,
        pairs: pairs.len(),
        triples: triples.len(),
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

fn studies(
    values: &[f64],
    people: u32,
    method: Method,
    confidence: Confidence,
) -> Result<Vec<Study>> {
    let tail = confidence.tail();
    let mut solver = method.for_means().map(|method| MeanSolver::new(method, tail));
    let (mut student, mut bootstrap) = (Student::new(tail), Bootstrap::new(tail));
    let log_factorial = |count: u32| libm::lgamma(f64::from(count) + 1.0);
    let mut studies = Vec::new();
    for middle in 0..=if values.len() == 3 { people } else { 0 } {
        for top in 0..=people - middle {
            let bottom = people - middle - top;
            let counts =
                if values.len() == 3 { vec![bottom, middle, top] } else { vec![bottom, top] };
            let gains: Vec<_> = values
                .iter()
                .zip(&counts)
                .flat_map(|(&value, &count)| vec![value; count as usize])
                .collect();
            let interval = match &mut solver {
                Some(solver) => Some(solver.interval(&gains, &gains, Scale::DIFFERENCE)?),
                None if method == Method::T => {
                    student.interval(&gains, None).map(|found| found.interval)
                }
                None => bootstrap.interval(&gains),
            };
            let log_orders =
                log_factorial(people) - counts.iter().copied().map(log_factorial).sum::<f64>();
            studies.extend(interval.map(|interval| Study { counts, log_orders, interval }));
        }
    }
    Ok(studies)
}

/// The worst population on these values for the lower bound, and for the upper.
fn worst_weights(values: &[f64], studies: &[Study]) -> [Population; 2] {
    let middles: &[f64] = if values.len() == 3 { &MIDDLE_WEIGHTS } else { &[0.0] };
    let (bottom, top) = (values[0], values[values.len() - 1]);
    [false, true].map(|upper| {
        let mut worst = Population::default();
        for &middle in middles {
            for Study { interval, .. } in studies {
                let target = if upper { interval.upper + NUDGE } else { interval.lower - NUDGE };
                let on_top =
                    (target - middle * values[1] - (1.0 - middle) * bottom) / (top - bottom);
                let on_top = on_top.clamp(LEAST_WEIGHT, 1.0 - middle - LEAST_WEIGHT);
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
