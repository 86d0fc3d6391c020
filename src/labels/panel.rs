//! How well one rating agrees with all the people of an item. No pair is visited, so that many
//! raters cost little more than few.

use super::catalogue::Quantity;
use super::marks::{Rating, Scheme};

/// How far apart two labels of an ordered scale may lie, and still agree.
#[derive(Clone)]
pub(crate) struct Leeway {
    pub steps: u32,
    /// The place of each label on the scale.
    pub places: Vec<i64>,
}

impl Leeway {
    /// A label that was made up to fill a gap lies far from all the others.
    fn place(&self, rating: Rating<'_>) -> i64 {
        let place = rating.labels().next().and_then(|label| self.places.get(label as usize));
        place.copied().unwrap_or(i64::MAX / 2)
    }
}

/// The score, from 0 to 1, that two ratings of one item get.
#[derive(Clone, Copy)]
pub(super) enum Likeness<'a> {
    /// 1 if they are the same.
    Exact,
    /// 1 if they are near enough.
    Near(&'a Leeway),
    /// The F1 of the two sets. Two empty sets get 1.
    Overlap,
}

impl Scheme {
    pub(super) fn likeness(&self, quantity: Quantity) -> Likeness<'_> {
        match &self.leeway {
            _ if quantity.is_item_f1() => Likeness::Overlap,
            Some(leeway) => Likeness::Near(leeway),
            None => Likeness::Exact,
        }
    }
}

/// The ratings of one item that others are set against.
pub(super) struct Panel<'a> {
    likeness: Likeness<'a>,
    /// Sorted by their labels, or by their places on the scale.
    ratings: Vec<Rating<'a>>,
    /// For overlaps: a label, the size of a set, and how many sets of that size hold that label.
    holders: Vec<(u32, usize, f64)>,
}

impl<'a> Panel<'a> {
    pub(super) fn new(likeness: Likeness<'a>) -> Self {
        Self { likeness, ratings: Vec::new(), holders: Vec::new() }
    }

    /// Replaces the ratings, and keeps the memory.
    pub(super) fn seat(&mut self, ratings: impl Iterator<Item = Rating<'a>>) -> &Self {
        self.ratings.clear();
        self.ratings.extend(ratings);
        match self.likeness {
            Likeness::Near(leeway) => self.ratings.sort_unstable_by_key(|&it| leeway.place(it)),
            _ => self.ratings.sort_unstable_by(|a, b| a.labels().cmp(b.labels())),
        }
        if let Likeness::Overlap = self.likeness {
            self.holders.clear();
            for rating in &self.ratings {
                let size = rating.labels().count();
                self.holders.extend(rating.labels().map(|label| (label, size, 1.0)));
            }
            self.holders.sort_unstable_by_key(|holder| (holder.0, holder.1));
            self.holders.dedup_by(|next, kept| {
                let is_same = (next.0, next.1) == (kept.0, kept.1);
                kept.2 += f64::from(is_same);
                is_same
            });
        }
        self
    }

    pub(super) fn size(&self) -> usize {
        self.ratings.len()
    }

    /// The sum of the scores that `rating` gets with each member.
    pub(super) fn total(&self, rating: Rating<'_>) -> f64 {
        let (members, size) = (&self.ratings, rating.labels().count());
        match self.likeness {
            Likeness::Near(leeway) => {
                let (place, steps) = (leeway.place(rating), i64::from(leeway.steps));
                let below = |end| members.partition_point(|&member| leeway.place(member) < end);
                (below(place + steps + 1) - below(place - steps)) as f64
            }
            Likeness::Overlap if size > 0 => {
                let holders = rating.labels().flat_map(|label| {
                    let first = self.holders.partition_point(|holder| holder.0 < label);
                    self.holders[first..].iter().take_while(move |holder| holder.0 == label)
                });
                let total = holders.map(|&(_, other, count)| 2.0 * count / (size + other) as f64);
                // Rounding must not lift a perfect score above 1.
                total.fold(0.0, |sum, part| sum + part).min(members.len() as f64)
            }
            _ => {
                let order = |member: &Rating<'_>| member.labels().cmp(rating.labels());
                let first = members.partition_point(|member| order(member).is_lt());
                members[first..].partition_point(|member| order(member).is_eq()) as f64
            }
        }
    }

    /// The mean score over pairs of members, if there are two.
    pub(super) fn own_agreement(&self) -> Option<f64> {
        let size = self.size() as f64;
        // Each member scores 1 with itself, and that is no pair.
        let pairs = || self.ratings.iter().map(|&member| self.total(member)).sum::<f64>() - size;
        (size > 1.0).then(|| (pairs() / (size * (size - 1.0))).max(0.0))
    }
}
