//! Noticing an unread column that says when the reviews happened.

use super::planted::Dealing;
use crate::measure::Doubt;
use crate::review::item::{Review, items};
use crate::table::{BadRows, Binding, Column, Table, name_key};

/// A column with one of these in its name times the proposal or the work, and not the review.
const OTHER_TIMES: [&str; 9] =
    ["open", "submit", "propos", "receiv", "due", "duration", "elapsed", "spent", "taken"];
/// Each suspect can cost another reading of the file.
const MOST_SUSPECTS: usize = 3;

/// A doubt for each unread column of times that could change the order of an item's reviews or,
/// if `checks_planted`, that shows planted errors to be unevenly spread.
pub(crate) fn doubts(
    table: &Table,
    binding: &Binding,
    reviews: &[Review],
    checks_planted: bool,
) -> Vec<Doubt> {
    let is_disputed = |item: &&[Review]| item.iter().any(|it| it.action != item[0].action);
    let mut disputed = items(reviews).filter(is_disputed).peekable();
    let checks_planted = checks_planted && reviews.iter().any(|review| review.planted);
    if disputed.peek().is_none() && !checks_planted {
        return Vec::new();
    }
    let matters = |column: &&Column| {
        let mut bad = BadRows::default();
        let times = column.read_timestamps(&mut bad);
        let time = |review: &Review| times.get(review.row as usize);
        // When a proposal was created is the same for all of its reviews, and says nothing of them.
        let is_of_items = name_key(column.name()).contains("creat")
            && disputed.clone().all(|item| item.iter().all(|it| time(it) == time(&item[0])));
        let reorders = || {
            !is_of_items
                && !disputed.clone().all(|item| item.is_sorted_by(|a, b| time(a) < time(b)))
        };
        let shows_unevenness = || {
            let timed: Vec<_> = reviews.iter().map(|it| Review { time: time(it), ..*it }).collect();
            Dealing::of(timed.iter()).is_some_and(|dealing| !dealing.doubt().looks_sound)
        };
        bad.finish("").is_ok() && (reorders() || checks_planted && shows_unevenness())
    };
    let suspects = binding.unread(table).filter(|column| looks_like_times(column, table));
    let doubt =
        |column: &Column| Doubt::of_unread("time", column.name(), "the time of each review");
    suspects.take(MOST_SUSPECTS).filter(matters).map(doubt).collect()
}

/// An unread column that numbers the reviews of each item, if the rows stand in another order.
pub(crate) fn contrary_numbering<'a>(
    table: &'a Table,
    binding: &Binding,
    reviews: &[Review],
) -> Option<&'a str> {
    let repeated = items(reviews).filter(|item| item.len() > 1);
    let is_contrary = |column: &&Column| {
        let (mut numbers, mut is_in_order) = (Vec::new(), true);
        let counts_from_the_start = repeated.clone().all(|item| {
            numbers.clear();
            numbers.extend(item.iter().map(|it| column.text(it.row as usize).parse::<u16>().ok()));
            is_in_order &= numbers.is_sorted();
            numbers.sort_unstable();
            matches!(numbers[0], Some(0 | 1))
                && numbers.is_sorted_by(|a, b| *a == b.and_then(|b| b.checked_sub(1)))
        });
        counts_from_the_start && !is_in_order
    };
    binding.unread(table).find(is_contrary).map(Column::name)
}

/// Only the first filled cell is tried, so that other columns cost nothing.
fn looks_like_times(column: &Column, table: &Table) -> bool {
    let name = name_key(column.name());
    let first = (0..table.rows()).map(|row| column.text(row)).find(|text| !text.is_empty());
    !OTHER_TIMES.iter().any(|part| name.contains(part))
        && !name.ends_with("id")
        && first.is_some_and(|text| column.is_moment(text))
}
