//! Whether planted errors met the same reviewers at the same times as real proposals did.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::base::error::Result;
use crate::interval::{Interval, Method, exact};
use crate::measure::unevenness::is_uneven;
use crate::measure::{Alternative, Assumption, Doubt, Measure, Term};
use crate::review::item::Review;

/// The tests of reviewers, of thirds, of both together, of batches and of categories.
const TESTS: usize = 5;
/// In a log with no times, this many rows stand for a day.
const ROWS_A_DAY: f64 = 20.0;

/// First reviews, counted by where they fell.
#[derive(Clone, Copy, Default)]
struct Dealt {
    real: usize,
    missed: usize,
    caught: usize,
}

/// A reviewer, a third of the log and a category. Reviews with no time, in a log that has times, are
/// a fourth part of it. All categories are 0 unless the planted errors are uneven over them.
type Stratum = (u32, u8, u32);

/// How planted errors and real proposals were dealt.
pub(crate) struct Dealing {
    strata: BTreeMap<Stratum, Dealt>,
    /// The planted errors of each stratum's days, if they came in batches that fared differently.
    batches: Option<Vec<(Stratum, usize)>>,
    has_uneven_categories: bool,
}

impl Dealt {
    fn planted(self) -> usize {
        self.missed + self.caught
    }

    fn kinds(&self) -> [usize; 2] {
        [self.real, self.planted()]
    }
}

/// Sorted, so that the tests give the same answer in every run.
fn count_by<'a, K: Ord + std::hash::Hash>(
    reviews: impl Iterator<Item = &'a Review>,
    key: impl Fn(&Review) -> K,
) -> BTreeMap<K, Dealt> {
    let mut counts = HashMap::<K, Dealt>::default();
    for review in reviews {
        let dealt = counts.entry(key(review)).or_default();
        match (review.planted, review.overrides()) {
            (false, _) => dealt.real += 1,
            (true, false) => dealt.missed += 1,
            (true, true) => dealt.caught += 1,
        }
    }
    counts.into_iter().collect()
}

impl Dealing {
    /// None unless there are both planted errors and real proposals.
    pub(crate) fn of<'a>(reviews: impl Iterator<Item = &'a Review> + Clone) -> Option<Self> {
        let firsts = reviews.filter(|review| review.is_first());
        let [real, planted] =
            [false, true].map(|kind| firsts.clone().filter(move |review| review.planted == kind));
        planted.clone().next().and(real.clone().next())?;
        let has_times = real.clone().any(|review| !review.time.is_nan());
        let day = |review: &Review| match has_times {
            true => review.time / 86_400.0,
            false => f64::from(review.row) / ROWS_A_DAY,
        };
        let mut days: Vec<f64> = real.map(day).filter(|day| !day.is_nan()).collect();
        let starts = [days.len() / 3, 2 * days.len() / 3]
            .map(|place| *days.select_nth_unstable_by(place, f64::total_cmp).1);
        // A category that only planted errors have says nothing about what they are like.
        let categories = count_by(firsts.clone(), |review| review.category);
        let shared = categories.values().filter(|dealt| dealt.real > 0);
        let has_uneven_categories = is_uneven(shared.map(Dealt::kinds), TESTS);
        let category = |review: &Review| if has_uneven_categories { review.category } else { 0 };
        let stratum = |review: &Review| match day(review) {
            day if day.is_nan() => (review.reviewer, 3, category(review)),
            day => (
                review.reviewer,
                u8::from(day >= starts[0]) + u8::from(day >= starts[1]),
                category(review),
            ),
        };
        let batch = |review: &Review| (stratum(review), day(review).floor() as i64);
        let of_planted = count_by(planted, batch);
        let has_batches = is_uneven(of_planted.values().map(|it| [it.missed, it.caught]), 1)
            && is_uneven(count_by(firsts.clone(), batch).values().map(Dealt::kinds), TESTS);
        let sizes = || of_planted.iter().map(|(batch, dealt)| (batch.0, dealt.planted())).collect();
        Some(Self {
            strata: count_by(firsts, stratum),
            batches: has_batches.then(sizes),
            has_uneven_categories,
        })
    }

    pub(crate) fn doubt(&self) -> Option<Doubt> {
        let is_uneven_over = |key: fn(Stratum) -> Stratum| {
            let mut sums = BTreeMap::<Stratum, [usize; 2]>::new();
            for (&stratum, dealt) in &self.strata {
                let sum = sums.entry(key(stratum)).or_default();
                *sum = [sum[0] + dealt.real, sum[1] + dealt.planted()];
            }
            is_uneven(sums.into_values(), TESTS)
        };
        let how = if self.has_uneven_categories {
            "some categories got far more than their share"
        } else if is_uneven_over(|(reviewer, ..)| (reviewer, 0, 0)) {
            "some reviewers got far more than their share"
        } else if is_uneven_over(|(_, third, _)| (0, third, 0)) {
            "one third of the log has far more than its share"
        } else if self.batches.is_some() || is_uneven_over(|both| both) {
            "they came in batches"
        } else {
            return None;
        };
        Some(Doubt {
            code: "planted_uneven",
            term: Term::PlantedLikeReal,
            alternative: Alternative::Assume(Assumption::PlantedErrorsAreReweighted),
            cause: format!(
                "Planted errors are not spread as real proposals are: {how}. So the share that was caught may not hold for the real proposals."
            ),
            supposing: "planted errors are weighted as real proposals are spread, and errors may \
                        be missed wherever none was planted"
                .into(),
            next_step: "Plant errors at random among the real proposals. If the rule is meant to cover only the part of the work where they were planted, give `--planned planted`."
                .into(),
        })
    }

    /// The catch rate with each stratum weighted by its real proposals. The interval is the exact
    /// one at the effective size of those weights (Kish, Survey Sampling, 1965), in which a batch is
    /// one unit. A stratum with no planted error catches none for one bound and all for the other.
    pub(crate) fn reweighted(&self, tail: f64) -> Result<Measure> {
        let tested = || self.strata.values().filter(|dealt| dealt.planted() > 0);
        let weight = |dealt: &Dealt| dealt.real as f64 / dealt.planted() as f64;
        let real = tested().map(|dealt| dealt.real).sum::<usize>() as f64;
        if real == 0.0 {
            return Ok(Measure::new(Method::Exact, 0.0, Interval { lower: 0.0, upper: 1.0 }));
        }
        let rate = tested().map(|dealt| weight(dealt) * dealt.caught as f64).sum::<f64>() / real;
        let squares: f64 = match &self.batches {
            Some(batches) => batches
                .iter()
                .map(|(at, size)| (weight(&self.strata[at]) * *size as f64).powi(2))
                .sum(),
            None => tested().map(|dealt| weight(dealt) * dealt.real as f64).sum(),
        };
        let size = (real * real / squares).round().max(1.0);
        let [fewest, most] =
            [(rate * size + 1e-9).floor(), (rate * size - 1e-9).ceil()].map(|count| count as u64);
        let share = real / self.strata.values().map(|dealt| dealt.real).sum::<usize>() as f64;
        let interval = Interval {
            lower: share * exact::lower(fewest, size as u64, tail)?,
            upper: 1.0 - share * (1.0 - exact::upper(most, size as u64, tail)?),
        };
        Ok(Measure::new(Method::Exact, share * rate, interval))
    }
}
