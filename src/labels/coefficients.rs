//! Agreement beyond chance. Each coefficient is 1 − observed disagreement / expected disagreement,
//! and they differ in what they expect.
//!
//! Every step is linear in the ratings, however many raters there are. The intervals are
//! approximate: each unit's influence on the coefficient gives a variance, for [`wilson`].

use super::Level;
use crate::interval::{Interval, Method, wilson};
use crate::measure::Measure;

/// Items that have two ratings or more, each rating a category numbered from 0.
#[derive(Default)]
pub(crate) struct Ratings {
    categories: Vec<u32>,
    /// Each item's unit, numbered from 0, and where its ratings end.
    items: Vec<(u32, usize)>,
    /// The unit and category of each item that has one rating. It shows no agreement, but Fleiss's
    /// kappa and AC1 count it towards how common each category is (Gwet, Handbook of Inter-Rater
    /// Reliability, 2014).
    singles: Vec<(u32, u32)>,
}

#[derive(Clone)]
pub(crate) enum Distance {
    Nominal,
    /// With the position of each category.
    Ordered(Level, Vec<f64>),
}

impl Ratings {
    pub(crate) fn push(&mut self, unit: u32, categories: impl IntoIterator<Item = u32>) {
        self.categories.extend(categories);
        self.items.push((unit, self.categories.len()));
    }

    pub(super) fn push_single(&mut self, unit: u32, category: u32) {
        self.singles.push((unit, category));
    }

    pub(super) fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    fn items(&self) -> impl Iterator<Item = &[u32]> {
        let starts = std::iter::once(0).chain(self.items.iter().map(|item| item.1));
        self.items.iter().zip(starts).map(|(item, start)| &self.categories[start..item.1])
    }

    /// The share of each category, when the rating at each place of an item has this weight.
    fn shares(&self, weight: impl Fn(&[u32], usize) -> f64) -> Vec<f64> {
        let singles = self.singles.iter().map(|single| std::slice::from_ref(&single.1));
        let most = self.categories.iter().chain(singles.clone().flatten()).max();
        let mut shares = vec![0.0; most.map_or(0, |&most| most as usize + 1)];
        for item in self.items().chain(singles) {
            item.iter()
                .enumerate()
                .for_each(|(place, &category)| shares[category as usize] += weight(item, place));
        }
        let total: f64 = shares.iter().sum();
        shares.iter().map(|share| share / total).collect()
    }
}

impl Distance {
    /// An ordinal distance is the squared difference of mid-ranks among all ratings.
    fn among(&self, ratings: &Ratings) -> Self {
        match self {
            Self::Nominal => Self::Nominal,
            Self::Ordered(Level::Ordinal, positions) => {
                let shares = ratings.shares(|_, _| 1.0);
                let below = |of: f64| {
                    shares
                        .iter()
                        .zip(positions)
                        .map(|(share, &at)| {
                            share * (1.0 + f64::from(of.total_cmp(&at) as i8)) / 2.0
                        })
                        .sum()
                };
                Self::Ordered(
                    Level::Interval,
                    positions[..shares.len()].iter().map(|&of| below(of)).collect(),
                )
            }
            Self::Ordered(level, positions) => Self::Ordered(*level, positions.clone()),
        }
    }

    fn between(&self, a: usize, b: usize) -> f64 {
        match self {
            _ if a == b => 0.0,
            Self::Nominal => 1.0,
            Self::Ordered(level, at) => match (level, at[a] - at[b]) {
                (Level::Linear, gap) => gap.abs(),
                (Level::Ratio, gap) if gap != 0.0 => {
                    gap * gap / ((at[a] + at[b]) * (at[a] + at[b]))
                }
                (_, gap) => gap * gap,
            },
        }
    }

    /// Each category's mean distance from a rating drawn by `shares`.
    fn against_chance(&self, shares: &[f64]) -> Vec<f64> {
        let used: Vec<_> = shares.iter().copied().enumerate().filter(|used| used.1 > 0.0).collect();
        let mean = |(a, share): (usize, &f64)| match self {
            Self::Nominal => 1.0 - share,
            Self::Ordered(..) => used.iter().map(|&(b, share)| share * self.between(a, b)).sum(),
        };
        shares.iter().enumerate().map(mean).collect()
    }

    /// The mean distance over the pairs of an item's ratings.
    fn within(&self, item: &[u32], sorted: &mut Vec<u32>) -> f64 {
        sorted.clear();
        sorted.extend(item);
        sorted.sort_unstable();
        let runs = || sorted.chunk_by(|a, b| a == b).map(|run| (run[0] as usize, run.len() as f64));
        let size = item.len() as f64;
        let total: f64 = match self {
            Self::Nominal => runs().map(|(_, count)| count * (size - count)).sum(),
            Self::Ordered(..) => {
                let runs: Vec<_> = runs().collect();
                runs.iter()
                    .flat_map(|&(a, many)| {
                        runs.iter().map(move |&(b, more)| many * more * self.between(a, b))
                    })
                    .sum()
            }
        };
        total / (size * (size - 1.0))
    }
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn mean_of(values: &[f64], item: &[u32]) -> f64 {
    item.iter().map(|&category| values[category as usize]).sum::<f64>() / item.len() as f64
}

/// Cohen's kappa. Each item holds the first rater's rating and then the second's, and chance
/// uses each rater's own shares of the categories.
pub(crate) fn cohen(ratings: &Ratings, distance: &Distance, tail: f64) -> Measure {
    let distance = distance.among(ratings);
    let [first, second] = [0, 1].map(|rater| ratings.shares(|_, place| f64::from(place == rater)));
    let (from_first, from_second) =
        (distance.against_chance(&first), distance.against_chance(&second));
    let expected = dot(&first, &from_second);
    let pull = |item: &[u32]| {
        from_second[item[0] as usize] + from_first[item[1] as usize] - 2.0 * expected
    };
    coefficient(ratings, &distance, expected, |_| 1.0, pull, tail)
}

/// Fleiss's kappa. Chance uses the shares of all raters together, and every item weighs the same.
pub(super) fn fleiss(ratings: &Ratings, tail: f64) -> Measure {
    let (expected, pull) =
        pooled(&ratings.shares(|item, _| 1.0 / item.len() as f64), &Distance::Nominal);
    coefficient(ratings, &Distance::Nominal, expected, |_| 1.0, pull, tail)
}

/// Krippendorff's alpha. Chance draws from all ratings without replacement, and every rating weighs
/// the same.
pub(super) fn alpha(ratings: &Ratings, distance: &Distance, tail: f64) -> Measure {
    let (distance, count) = (distance.among(ratings), ratings.categories.len() as f64);
    let (expected, pull) = pooled(&ratings.shares(|_, _| 1.0), &distance);
    coefficient(
        ratings,
        &distance,
        expected * count / (count - 1.0),
        |item| item.len() as f64,
        pull,
        tail,
    )
}

/// Gwet's AC1. Unlike kappa's, its chance agreement shrinks as one label comes to dominate.
pub(super) fn gwet(ratings: &Ratings, scale_size: Option<usize>, tail: f64) -> Measure {
    let shares = ratings.shares(|item, _| 1.0 / item.len() as f64);
    let seen = shares.iter().filter(|share| **share > 0.0).count();
    let others = scale_size.unwrap_or(seen).max(2) as f64 - 1.0;
    let (spread, pull) = pooled(&shares, &Distance::Nominal);
    coefficient(
        ratings,
        &Distance::Nominal,
        1.0 - spread / others,
        |_| 1.0,
        |item| -pull(item) / others,
        tail,
    )
}

/// The distance expected between two ratings drawn by `shares`, and each item's influence on it.
fn pooled(shares: &[f64], distance: &Distance) -> (f64, impl Fn(&[u32]) -> f64 + use<>) {
    let against_chance = distance.against_chance(shares);
    let expected = dot(shares, &against_chance);
    (expected, move |item: &[u32]| 2.0 * (mean_of(&against_chance, item) - expected))
}

fn coefficient(
    ratings: &Ratings,
    distance: &Distance,
    expected: f64,
    weight: impl Fn(&[u32]) -> f64,
    pull: impl Fn(&[u32]) -> f64,
    tail: f64,
) -> Measure {
    let spread = 1.0 - ratings.shares(|_, _| 1.0).iter().map(|share| share * share).sum::<f64>();
    if spread <= 0.0 || !expected.is_normal() {
        return Measure::undefined(
            Method::Wilson,
            "Only one label was used, so people would agree just as well by chance.",
        );
    }
    let mut sorted = Vec::new();
    let within: Vec<f64> = ratings.items().map(|item| distance.within(item, &mut sorted)).collect();
    let total: f64 = ratings.items().map(&weight).sum();
    let ratio =
        ratings.items().zip(&within).map(|(item, within)| weight(item) * within).sum::<f64>()
            / total
            / expected;
    // Wilson's interval needs a share. The ratio times this factor is the share of pairs who
    // disagree, and on an ordered scale it is a number of the same size.
    let unit = if matches!(distance, Distance::Nominal) { expected } else { spread.min(0.5) };
    let units = ratings.items.iter().map(|item| item.0 as usize + 1).max().unwrap_or(0);
    let mut influences = vec![0.0; units];
    // The shares of the categories are a mean over all items, so each item pulls on them less.
    let paired = ratings.items.len() as f64 / (ratings.items.len() + ratings.singles.len()) as f64;
    let pull = |item: &[u32]| paired * pull(item);
    for ((item, within), (place, _)) in ratings.items().zip(within).zip(&ratings.items) {
        influences[*place as usize] +=
            unit * weight(item) / total * (within - ratio * (expected + pull(item))) / expected;
    }
    // A unit with single ratings alone adds to the variance, but is no evidence of agreement, so
    // it must not add to the number of units.
    let mut unpaired = std::collections::BTreeMap::<u32, f64>::new();
    for &(place, category) in &ratings.singles {
        let influence = -unit / total * ratio * pull(&[category]) / expected;
        match influences.get_mut(place as usize) {
            Some(sum) => *sum += influence,
            None => *unpaired.entry(place).or_default() += influence,
        }
    }
    let squares = |values: &mut dyn Iterator<Item = &f64>| values.map(|x| x * x).sum::<f64>();
    let (own, added) = (squares(&mut influences.iter()), squares(&mut unpaired.values()));
    if own > 0.0 {
        let widening = (1.0 + added / own).sqrt();
        influences.iter_mut().for_each(|influence| *influence *= widening);
    }
    let pairs = ratings.categories.len() as f64 / 2.0;
    let share = wilson::interval((unit * ratio).clamp(0.0, 1.0), &influences, pairs, tail);
    let estimate = 1.0 - ratio;
    let interval = Interval {
        lower: (1.0 - share.upper / unit).max(-1.0).min(estimate),
        upper: 1.0 - share.lower / unit,
    };
    Measure {
        total: Some(ratings.items.len() as u64),
        ..Measure::new(Method::Wilson, estimate, interval)
    }
}
