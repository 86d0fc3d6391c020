//! What `compare` found, for the terminal.

use crate::audit::{Change, Comparison, RowName, STATISTICS};
use crate::base::wording::{counted, thousands};
use crate::measure::Verdict;
use crate::render::chart::Unit;
use crate::render::terminal::{Text, style_of};

const MOST_LISTED: usize = 20;

pub(crate) fn describe(comparison: &Comparison) -> Text {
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
    let mut text = Text::default();
    text.styled(style_of(*verdict), &format!("{}: {answer}", verdict.name()));
    list(&mut text, "What changed, the surest first", changes, change);
    list(&mut text, "Rows that only the old run has", only_in_old, |it| format!("{}.", row(it)));
    list(&mut text, "Rows that only the new run has", only_in_new, |it| format!("{}.", row(it)));
    text
}

fn list<T>(text: &mut Text, title: &str, items: &[T], describe: fn(&T) -> String) {
    if !items.is_empty() {
        text.heading(title);
    }
    for item in items.iter().take(MOST_LISTED) {
        text.bullet(&describe(item));
    }
    if items.len() > MOST_LISTED {
        let more = thousands((items.len() - MOST_LISTED) as u64);
        text.bullet(&format!("and {more} more, which --json lists."));
    }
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
