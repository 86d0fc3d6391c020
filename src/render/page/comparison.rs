//! What `compare` found.

use super::Page;
use crate::audit::{Change, Comparison, RowName, STATISTICS};
use crate::base::wording::{counted, thousands};
use crate::measure::Verdict;
use crate::render::chart::Unit;

const MOST_LISTED: usize = 20;

pub(crate) fn text(comparison: &Comparison) -> String {
    let Comparison { verdict, changes, only_in_old, only_in_new, .. } = comparison;
    let extent = format!(
        "{} in {}",
        counted(comparison.figures_compared as u64, "figure", "figures"),
        counted(comparison.rows_compared as u64, "row", "rows")
    );
    let answer = match verdict {
        Verdict::Fail => format!(
            "{} of {extent} changed by more than Monte Carlo error.",
            thousands(changes.len() as u64)
        ),
        Verdict::Pass => format!("the two runs agree within Monte Carlo error, over {extent}."),
        _ => format!(
            "the new run lacks {} of the old one. The rest agree within Monte Carlo error, over {extent}.",
            counted(only_in_old.len() as u64, "row", "rows")
        ),
    };
    Page::saying(format!("{}: {answer}", verdict.name()), Some(*verdict))
        .heading("What changed, the surest first")
        .bullets(list(changes, change))
        .heading("Rows that only the old run has")
        .bullets(list(only_in_old, |it| format!("{}.", row(it))))
        .heading("Rows that only the new run has")
        .bullets(list(only_in_new, |it| format!("{}.", row(it))))
        .text()
}

fn list<T>(items: &[T], describe: fn(&T) -> String) -> impl Iterator<Item = String> {
    let more = items.len().saturating_sub(MOST_LISTED) as u64;
    let more = (more > 0).then(|| format!("and {} more, which --json lists.", thousands(more)));
    items.iter().take(MOST_LISTED).map(describe).chain(more)
}

fn row(RowName { block, place, metric, method, .. }: &RowName) -> String {
    format!("{block}: {metric} by {method} at {place}")
}

fn change(change: &Change) -> String {
    let is_percent = STATISTICS.iter().any(|it| it.name == change.figure && it.is_percent);
    let unit = if is_percent { Unit::Percent } else { Unit::Number };
    let [old, new] = [change.old, change.new].map(|value| unit.write(value));
    format!("{}: {} went from {old} to {new}.", row(&change.row), change.figure)
}
