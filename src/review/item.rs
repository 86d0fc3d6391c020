//! One review, as files and simulated logs both give it.

pub(crate) use aided_core::Action;

/// How an item came to be reviewed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sample {
    Random,
    Doubtful,
    HighImpact,
    Unstated,
}

impl Sample {
    pub(super) fn name(self) -> &'static str {
        ["random", "doubtful", "high_impact", "unstated"][self as usize]
    }
}

/// What the last review of an item did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Overridden,
    Approved,
    /// The first review was an edit and none was a rejection, so the approval may be of the edit.
    ApprovedAfterEdit,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Review {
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
    pub sample: Sample,
    /// Whether the item has several reviews, and their times do not put them all in order.
    pub is_tied: bool,
    /// Only an item's first review has this, and rates count the item by that review.
    pub sequel: Option<Sequel>,
}

/// What followed an item's first review.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sequel {
    /// The next reviewer of the item, and what they did.
    pub second: Option<(u32, Action)>,
    pub ending: Ending,
}

impl Review {
    pub(super) fn is_first(&self) -> bool {
        self.sequel.is_some()
    }

    pub(super) fn overrides(&self) -> bool {
        self.action != Action::Approve
    }

    /// Weeks since 1970, each starting on a Monday in UTC.
    pub(super) fn week(&self) -> Option<i64> {
        (!self.time.is_nan()).then(|| ((self.time / 86_400.0).floor() as i64 + 3).div_euclid(7))
    }
}

/// The reviews of each item, from reviews that are in order of item.
pub(super) fn items(reviews: &[Review]) -> impl Iterator<Item = &[Review]> + Clone {
    reviews.chunk_by(|a, b| a.item == b.item)
}

/// Sorts by item, and each item's reviews by time if all have one. Otherwise, and among equal
/// times, the order of the file stands.
pub(crate) fn arrange(reviews: &mut [Review]) {
    reviews.sort_by_key(|review| review.item);
    for item in reviews.chunk_by_mut(|a, b| a.item == b.item) {
        if item.iter().all(|review| !review.time.is_nan()) {
            item.sort_by(|a, b| a.time.total_cmp(&b.time));
        }
        let is_tied = !item.is_sorted_by(|a, b| a.time < b.time);
        item.iter_mut().for_each(|review| review.is_tied = is_tied);
        mark_first(item);
    }
}

/// Takes the reviews of one item to have happened in the order in which they stand.
pub(super) fn mark_first(item: &mut [Review]) {
    item.iter_mut().for_each(|review| review.sequel = None);
    let second = item.iter().find(|review| review.reviewer != item[0].reviewer);
    let was_rejected = || item.iter().any(|review| review.action == Action::Reject);
    let ending = match item[0].action {
        _ if item[item.len() - 1].overrides() => Ending::Overridden,
        Action::Edit if !was_rejected() => Ending::ApprovedAfterEdit,
        _ => Ending::Approved,
    };
    item[0].sequel = Some(Sequel { second: second.map(|it| (it.reviewer, it.action)), ending });
}
