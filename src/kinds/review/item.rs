//! One review, as files and simulated logs both give it.

pub(super) use aided_sim::review::Action;

/// How an item came to be reviewed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Share {
    Random,
    Doubtful,
    HighImpact,
    Unstated,
}

impl Share {
    pub(super) fn name(self) -> &'static str {
        ["random", "doubtful", "high_impact", "unstated"][self as usize]
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Review {
    pub row: u32,
    pub item: u32,
    pub reviewer: u32,
    pub action: Action,
    /// Seconds since 1970; NaN when not known, as is `seconds`.
    pub time: f64,
    pub seconds: f64,
    pub planted: bool,
    pub error: Option<bool>,
    pub category: u32,
    pub share: Share,
    /// Whether it is the item's first review, the one that rates count.
    pub is_first: bool,
    /// On a first review, what the next reviewer of the item did.
    pub second: Option<(u32, Action)>,
}

impl Review {
    pub(super) fn overrides(&self) -> bool {
        self.action != Action::Approve
    }

    /// Weeks since 1970, each starting on a Monday in UTC.
    pub(super) fn week(&self) -> Option<i64> {
        (!self.time.is_nan()).then(|| ((self.time / 86_400.0).floor() as i64 + 3).div_euclid(7))
    }
}

/// Marks each item's first review: the earliest if all have a time, or else the first in the file.
/// The reviews end up in order of item.
pub(super) fn arrange(reviews: &mut [Review]) {
    reviews.sort_by_key(|review| review.item);
    for item in reviews.chunk_by_mut(|a, b| a.item == b.item) {
        if item.iter().all(|review| !review.time.is_nan()) {
            item.sort_by(|a, b| a.time.total_cmp(&b.time));
        }
        let second = item.iter().find(|review| review.reviewer != item[0].reviewer);
        item[0].second = second.map(|review| (review.reviewer, review.action));
        item[0].is_first = true;
    }
}
