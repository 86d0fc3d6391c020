//! Checking the ratings of a sheet against each other and against the declared maxima.

use std::num::NonZeroU32;

use super::evidence::SheetContext;
use super::marks::{Mark, RaterRole, SortedMarks};
use crate::base::error::Result;
use crate::table::{BadRows, Table, quoted};

/// Refuses a rating that is given twice, a second key, and a unit above its declared maximum. In a
/// set of labels, one that is given twice is kept once.
pub(super) fn check_ratings(
    table: &Table,
    context: &SheetContext,
    marks: &mut Vec<Mark>,
) -> Result<()> {
    let mut bad = BadRows::default();
    let line = |row: usize| table.line(row);
    let item_of = |row: usize| quoted(context.item.text(row));
    marks.dedup_by(|next, kept| {
        let is_again = (next.item, next.rater, next.run) == (kept.item, kept.rater, kept.run);
        if is_again && !context.scheme.multi_label {
            let [first, second] = [kept.row.min(next.row), kept.row.max(next.row)].map(|row| row as usize);
            bad.add(line(second), || {
                let cause = format!("{} already rated item {} on line {}", quoted(&context.raters[kept.rater as usize]), item_of(first), line(first));
                (cause, "if an item can have several labels, add --multi-label; if a model was run again, add a `run` column")
            });
        }
        is_again && (next.label == kept.label || !context.scheme.multi_label)
    });
    let mut group_sizes = vec![0; table.rows()];
    for item in (SortedMarks { marks, scheme: &context.scheme }).items() {
        let row = item.first().row as usize;
        let mut refuse_above = |most: Option<NonZeroU32>, count: usize, what: &str, flag: &str| {
            if let Some(most) = most.filter(|most| count > most.get() as usize) {
                let fix = format!("raise {flag} to the most that there could have been");
                bad.add(line(row), || {
                    (format!("item {} has {count} {what}, and {flag} is {most}", item_of(row)), fix)
                });
            }
        };
        let labels =
            item.runs().flat_map(|(_, runs)| runs).map(|rating| rating.labels().count()).max();
        refuse_above(
            context.scheme.max_labels,
            labels.unwrap_or(0),
            "labels from one rater",
            "--max-labels",
        );
        refuse_above(
            context.scheme.max_raters,
            item.by(RaterRole::Human).count(),
            "people",
            "--max-raters",
        );
        let size = &mut group_sizes[item.first().unit as usize];
        *size += 1;
        refuse_above(
            context.scheme.max_group_size,
            *size,
            "items in its group",
            "--max-group-size",
        );
        let mut keys =
            item.runs().filter(|(role, _)| *role == RaterRole::Key).flat_map(|(_, runs)| runs);
        if let Some((first, second)) = keys.next().zip(keys.next()) {
            let cause =
                || format!("item {} already has a key on line {}", item_of(row), line(first.row()));
            bad.add(line(second.row()), || (cause(), "keep one key for each item"));
        }
    }
    bad.finish(table.name())
}
