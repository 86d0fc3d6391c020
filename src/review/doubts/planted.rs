//! Planted errors, weighted so that they meet the reviewers, times and categories of the real proposals.

use std::collections::BTreeMap;

use crate::base::error::Result;
use crate::interval::{Interval, Method};
use crate::measure::unevenness::is_uneven;
use crate::measure::{Alternative, Assumption, Doubt, Measure, Term};
use crate::review::counts::rate_interval;
use crate::review::item::Review;
use crate::table::Flag;

/// Each completes "too many went to".
const MARGINS: [&str; 4] =
    ["some reviewers", "one part of the log", "one part of the day", "some categories"];
/// In a log with no times, this many rows stand for a day.
const ROWS_A_DAY: f64 = 20.0;
const MOST_ROUNDS: usize = 60;

/// A first review's level in each of [`MARGINS`].
type Levels = [u32; 4];

struct Planted {
    levels: Levels,
    day: i64,
    is_caught: bool,
}

/// How planted errors and real proposals were dealt.
pub(crate) struct Dealing {
    real: Vec<Levels>,
    planted: Vec<Planted>,
    /// For each margin and level, the real proposals and the planted errors.
    counts: [Vec<[usize; 2]>; 4],
}

/// The values at which the known ones of `values` are cut into so many equal `parts`.
fn cuts(values: impl Iterator<Item = f64>, parts: usize) -> Vec<f64> {
    let mut known = Vec::from_iter(values.filter(|value| !value.is_nan()));
    let places = Vec::from_iter(
        (1..parts).map(|part| part * known.len() / parts).filter(|_| !known.is_empty()),
    );
    places.into_iter().map(|place| *known.select_nth_unstable_by(place, f64::total_cmp).1).collect()
}

impl Dealing {
    /// None unless there are both planted errors and real proposals.
    pub(crate) fn of<'a>(reviews: impl Iterator<Item = &'a Review> + Clone) -> Option<Self> {
        let firsts = reviews.filter(|review| review.is_first());
        let [real, planted] =
            [false, true].map(|kind| firsts.clone().filter(move |review| review.planted == kind));
        planted.clone().next().and(real.clone().next())?;
        let has_times = real.clone().any(|review| !review.time.is_nan());
        let day = |review: &Review| {
            if has_times { review.time / 86_400.0 } else { f64::from(review.row) / ROWS_A_DAY }
        };
        let hour = |review: &Review| if has_times { review.time.rem_euclid(86_400.0) } else { 0.0 };
        let (quarters, thirds) = (cuts(real.clone().map(day), 4), cuts(real.clone().map(hour), 3));
        // Reviews with no time, in a log that has times, are a part of their own.
        let part = |cuts: &[f64], value: f64| {
            if value.is_nan() { 4 } else { cuts.partition_point(|&cut| cut <= value) as u32 }
        };
        // A category that only planted errors have says nothing about what they are like.
        let of_real = foldhash::HashSet::from_iter(real.clone().map(|review| review.category));
        let has_categories = planted.clone().any(|review| of_real.contains(&review.category));
        let levels = |it: &Review| {
            [
                it.reviewer,
                part(&quarters, day(it)),
                part(&thirds, hour(it)),
                if has_categories { it.category } else { 0 },
            ]
        };
        let planted = Vec::from_iter(planted.map(|it| Planted {
            levels: levels(it),
            day: day(it).floor() as i64,
            is_caught: it.overrides(),
        }));
        let real = Vec::from_iter(real.map(levels));
        let counts = std::array::from_fn(|margin| {
            let mut counts = Vec::new();
            for (kind, levels) in
                real.iter().map(|it| (0, it)).chain(planted.iter().map(|it| (1, &it.levels)))
            {
                counts.resize(counts.len().max(levels[margin] as usize + 1), [0; 2]);
                counts[levels[margin] as usize][kind] += 1;
            }
            counts
        });
        Some(Self { real, planted, counts })
    }

    pub(crate) fn doubt(&self) -> Doubt {
        let uneven = MARGINS
            .iter()
            .zip(&self.counts)
            .find(|it| is_uneven(it.1.iter().copied(), MARGINS.len()));
        let untested = 1.0 - self.tested().count() as f64 / self.real.len() as f64;
        let cause = match uneven {
            Some((margin, _)) => format!(
                "Planted errors are not spread as real proposals are: too many went to {margin}."
            ),
            None if untested > 0.0 => {
                "Some reviewers, times or categories met no planted error.".into()
            }
            None => String::new(),
        };
        let question =
            "Is the rule meant to cover only the part of the work where errors were planted?";
        Doubt {
            code: "planted_uneven",
            term: Term::PlantedLikeReal,
            alternative: Alternative::Assume(Assumption::PlantedErrorsAreReweighted),
            cause,
            supposing: "planted errors are weighted as real proposals are spread, and errors may be missed wherever none was planted".into(),
            next_step: format!("Plant more errors, at random among the real proposals. {}", Flag::new("planned", "planted").answers(question)),
            looks_sound: uneven.is_none(),
        }
    }

    /// The real proposals whose levels all have a planted error.
    fn tested(&self) -> impl Iterator<Item = &Levels> {
        self.real.iter().filter(|levels| {
            self.counts.iter().zip(*levels).all(|(counts, &level)| counts[level as usize][1] > 0)
        })
    }

    /// The catch rate once the planted errors are raked to the margins of the real proposals (Deming
    /// and Stephan, 1940), at the effective size of those weights (Kish, 1965). What was not tested,
    /// or cannot be matched, catches none for one bound and all for the other.
    pub(crate) fn reweighted(&self, method: Method, tail: f64) -> Result<Measure> {
        let mut targets = self.counts.each_ref().map(|counts| vec![0.0; counts.len()]);
        for levels in self.tested() {
            targets
                .iter_mut()
                .zip(levels)
                .for_each(|(target, &level)| target[level as usize] += 1.0);
        }
        let (tested, mut weights) = (targets[0].iter().sum::<f64>(), vec![1.0; self.planted.len()]);
        let mut mismatch = 0.0;
        for _ in 0..MOST_ROUNDS {
            mismatch = 0.0;
            for (margin, target) in targets.iter().enumerate() {
                let (mut sums, level) =
                    (vec![0.0; target.len()], |it: &Planted| it.levels[margin] as usize);
                self.planted
                    .iter()
                    .zip(&weights)
                    .for_each(|(it, weight)| sums[level(it)] += weight);
                mismatch = f64::max(
                    mismatch,
                    sums.iter().zip(target).map(|(sum, target)| (sum - target).abs()).sum::<f64>()
                        / 2.0,
                );
                self.planted.iter().zip(&mut weights).for_each(|(it, weight)| {
                    *weight *= target[level(it)] / sums[level(it)].max(1e-300)
                });
            }
            if mismatch <= 1e-6 * tested {
                break;
            }
        }
        let total: f64 = weights.iter().sum();
        if total < 1e-9 {
            return Ok(Measure::new(method, 0.0, Interval { lower: 0.0, upper: 1.0 }));
        }
        let rate = self
            .planted
            .iter()
            .zip(&weights)
            .filter(|it| it.0.is_caught)
            .map(|it| it.1)
            .sum::<f64>()
            / total;
        let size = total * total / self.squares(&weights);
        let Interval { lower, upper } =
            rate_interval(method, [rate.min(1.0) * size; 2], size, tail)?;
        let share = (tested - mismatch).max(0.0) / self.real.len() as f64;
        Ok(Measure::new(
            method,
            share * rate,
            Interval { lower: share * lower, upper: 1.0 - share * (1.0 - upper) },
        ))
    }

    /// The sum of the squared weights of the units. What one reviewer got in one day is a single unit,
    /// if such batches fared differently.
    fn squares(&self, weights: &[f64]) -> f64 {
        let mut batches = BTreeMap::<_, ([usize; 2], f64)>::new();
        for (planted, weight) in self.planted.iter().zip(weights) {
            let (outcomes, sum) = batches.entry((planted.levels[0], planted.day)).or_default();
            outcomes[usize::from(planted.is_caught)] += 1;
            *sum += weight;
        }
        match is_uneven(batches.values().map(|batch| batch.0), 1) {
            true => batches.values().map(|batch| batch.1 * batch.1).sum(),
            false => weights.iter().map(|weight| weight * weight).sum(),
        }
    }
}
