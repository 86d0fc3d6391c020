//! Doubts about what several reviews of one item amount to.

use crate::base::wording::counted;
use crate::measure::{Alternative, Assumption, Doubt, Term};
use crate::review::catalogue::Quantity;
use crate::review::item::{Action, Ending, Review, items, mark_first};
use crate::table::quoted;

/// The items whose reviews have tied or empty times, among some selected reviews of a log.
pub(crate) struct Ties<'a> {
    /// Every review of every such item in the log, selected or not.
    pub all: &'a [Review],
    pub selected: &'a [Review],
}

impl Ties<'_> {
    /// `numbering` is the column that casts doubt on the order of the rows, if the log has no times.
    pub(crate) fn doubt(&self, numbering: Option<&str>) -> Option<Doubt> {
        let matters = |(all, selected): &(&[Review], &[Review])| {
            selected.len() < all.len() || all.iter().any(|review| review.action != all[0].action)
        };
        let count = self.items().filter(matters).count() as u64;
        let why = numbering.map_or("the times are equal or empty".into(), |column| {
            format!("there are no times, and {} does not always rise with the rows", quoted(column))
        });
        (count > 0).then(|| Doubt {
            code: "order_tied",
            term: Term::KnownSequence,
            alternative: Alternative::Assume(Assumption::TiedReviewsCameInTheWorstOrder),
            cause: format!(
                "For {}, {why}, so the log does not show which review came first or last.",
                counted(count, "item with several reviews", "items with several reviews")
            ),
            supposing: "those reviews came in the least favourable order".into(),
            looks_sound: false,
            next_step: "Export the times in full. If the rows of each item stand in the order in \
                        which they happened, give --rows-in-order."
                .into(),
        })
    }

    /// The selected reviews of the tied items, in the possible order that makes `quantity` highest,
    /// or else lowest.
    pub(crate) fn reordered(&self, quantity: Quantity, is_highest: bool) -> Vec<Review> {
        let (mut reviews, mut item, mut rows) = (Vec::new(), Vec::new(), Vec::new());
        for (all, selected) in self.items() {
            rows.clear();
            rows.extend(selected.iter().map(|review| review.row));
            rows.sort_unstable();
            let is_selected = |review: &Review| rows.binary_search(&review.row).is_ok();
            all.clone_into(&mut item);
            item.sort_by(|a, b| a.time.total_cmp(&b.time));
            match quantity {
                Quantity::ErrorsAfter => choose_last(&mut item, is_highest),
                Quantity::Agreement | Quantity::Kappa => choose_pair(&mut item, is_highest),
                _ => choose_first(&mut item, is_highest, is_selected),
            }
            mark_first(&mut item);
            reviews.extend(item.iter().copied().filter(is_selected));
        }
        reviews
    }

    /// For each tied item that has a selected review: all of its reviews, and the selected ones.
    fn items(&self) -> impl Iterator<Item = (&[Review], &[Review])> {
        let all_of = |item: u32| {
            let rest = &self.all[self.all.partition_point(|review| review.item < item)..];
            items(rest).next().filter(|all| all[0].item == item)
        };
        let tied = items(self.selected).filter(|selected| selected[0].is_tied);
        tied.filter_map(move |selected| Some((all_of(selected[0].item)?, selected)))
    }
}

/// The places of the `reviews` that have the earliest time, or the latest, or none.
fn at_the_end<'a>(
    reviews: impl Iterator<Item = (usize, &'a Review)> + Clone,
    end: fn(f64, f64) -> f64,
) -> impl Iterator<Item = (usize, &'a Review)> {
    let time = reviews.clone().map(|(_, review)| review.time).fold(f64::NAN, end);
    reviews.filter(move |(_, review)| review.time.is_nan() || review.time == time)
}

/// If the first review cannot be what is wanted, the next best is one that is not counted at all.
fn choose_first(item: &mut [Review], overrides: bool, is_selected: impl Fn(&Review) -> bool) {
    let rank = |(_, review): &(usize, &Review)| match is_selected(review) {
        true if review.overrides() == overrides => 0,
        false => 1,
        true => 2,
    };
    if let Some((place, _)) = at_the_end(item.iter().enumerate(), f64::min).min_by_key(rank) {
        item[..=place].rotate_right(1);
    }
}

fn choose_last(item: &mut [Review], approves: bool) {
    let possible = at_the_end(item.iter().enumerate(), f64::max);
    if let Some((place, _)) = possible.min_by_key(|(_, review)| review.overrides() == approves) {
        item[place..].rotate_left(1);
    }
}

fn choose_pair(item: &mut [Review], agree: bool) {
    let starting_with = |action: Action| {
        let mut firsts = at_the_end(item.iter().enumerate(), f64::min);
        let (first, review) = firsts.find(|(_, review)| review.action == action)?;
        let others = item.iter().enumerate().filter(|(_, other)| other.reviewer != review.reviewer);
        let (second, _) =
            at_the_end(others, f64::min).find(|(_, other)| (other.action == action) == agree)?;
        Some((first, second))
    };
    let actions = [Action::Approve, Action::Edit, Action::Reject];
    if let Some((first, second)) = actions.into_iter().find_map(starting_with) {
        item.swap(0, first);
        item.swap(1, if second == 0 { first } else { second });
    }
}

/// The doubt about wrong proposals that were edited and then approved.
pub(crate) fn doubt_on_edits(reviews: &[Review]) -> Option<Doubt> {
    let is_open = |review: &&Review| {
        review.sequel.is_some_and(|sequel| sequel.ending == Ending::ApprovedAfterEdit)
            && !review.planted
            && review.error != Some(false)
    };
    let count = reviews.iter().filter(is_open).count() as u64;
    (count > 0 && reviews.iter().any(|review| review.error.is_some())).then(|| Doubt {
        code: "approved_after_edit",
        term: Term::ApprovalsOfTheOriginal,
        alternative: Alternative::Assume(Assumption::EditsStand),
        cause: format!(
            "{} edited and later approved. The last action counts, so an error in such a proposal \
             is taken to have got through.",
            counted(count, "proposal that may be wrong was", "proposals that may be wrong were")
        ),
        supposing: "the later reviewer approved the edited version".into(),
        looks_sound: false,
        next_step: "If later reviewers see the edited version, give --edits-stand.".into(),
    })
}
