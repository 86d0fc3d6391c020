//! The cells of an audit that call for a closer look.

use super::summary::{MOST_CELLS_SHOWN, one_study};
use crate::audit::{AuditResults, Expect, Finding, Row};
use crate::base::wording::percent;
use crate::render::page::Page;

/// For each expectation that was not met, and each refutation: where, and what to run next.
pub(super) fn follow_ups(page: &mut Page, results: &AuditResults, grid: Option<&str>) {
    let (mut surprises, mut refutations) = (Vec::new(), Vec::new());
    let rows_by_block = results.rows_by_block();
    for block in &results.grid.blocks {
        let mut by_entry = vec![Vec::new(); block.intervals.len()];
        for &row in rows_by_block.get(&*block.name).into_iter().flatten() {
            by_entry.get_mut(row.interval).into_iter().for_each(|rows| rows.push(row));
        }
        for (check, rows) in block.intervals.iter().zip(by_entry) {
            let rows = || rows.iter().copied();
            let Some(row) = Row::worst(rows()) else { continue };
            match (check.expect, row.finding) {
                (Some(Expect::Holds), Finding::Refuted) => {
                    surprises.push((block, row, "should hold, but is refuted".into()))
                }
                (Some(Expect::Fails), Finding::Upheld) => surprises.push((
                    block,
                    row,
                    "should fail, but is upheld in every cell; its worst is".into(),
                )),
                (Some(_), Finding::Unresolved) => {
                    let advice = rows()
                        .filter_map(|row| row.replications_needed)
                        .max()
                        .map_or("gives too few results to settle".into(), |needed| {
                            format!("needs about --replications {needed} to be settled")
                        });
                    surprises.push((block, row, advice));
                }
                (_, Finding::Refuted) => refutations.push((block, row, String::from("is refuted"))),
                _ => {}
            }
        }
    }
    for (title, entries) in [
        ("Expectations not met", surprises),
        (
            "The worst cell of each refuted interval, with a command that writes a study in which it missed",
            refutations,
        ),
    ] {
        page.heading(title);
        for (block, row, what) in entries.iter().take(MOST_CELLS_SHOWN) {
            let place = block.place(row);
            let figure = row.claimed().map_or(String::new(), |claimed| {
                let what = row.claimed_in_words().map_or(String::new(), |what| format!("{what} "));
                format!(": {what}{} against a limit of {}", percent(claimed), percent(row.limit))
            });
            page.bullets([format!(
                "{}: {} by {} {what} at {place}{figure}.",
                block.name,
                row.metric,
                row.label()
            )]);
            if let (Finding::Refuted, Some(replication)) = (row.finding, row.first_miss) {
                page.command(one_study(grid, &row.cell_id, replication));
            }
        }
        if entries.len() > MOST_CELLS_SHOWN {
            page.bullets([format!(
                "and {} more, which --json lists.",
                entries.len() - MOST_CELLS_SHOWN
            )]);
        }
    }
}
