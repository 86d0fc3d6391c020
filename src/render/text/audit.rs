//! An audit for the terminal.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use crate::audit::plain;
use crate::audit::{AuditResults, Expect, Finding, GridBlock, Row};
use crate::base::wording::{counted, some_of, thousands};
use crate::measure::Verdict;
use crate::render::terminal::{Text, style_of};
use crate::table::shell_word;

/// A block up to this size is shown cell by cell, and a larger one interval by interval.
const MOST_CELLS_SHOWN: usize = 24;
const MOST_COLUMNS: usize = 6;
/// Beyond this many blocks, only those with a surprise get a table.
const MOST_BLOCKS_SHOWN: usize = 8;

/// `grid` is how a command names the grid.
pub(crate) fn audit(results: &AuditResults, grid: &str) -> Text {
    let mut text = Text::default();
    text.styled(style_of(results.verdict), &results.headline());
    trust(&mut text, results);
    if let Some(about) = &results.grid.about {
        text.paragraph(about.trim());
    }
    let many = results.grid.blocks.len() > MOST_BLOCKS_SHOWN;
    if many {
        text.heading("All blocks together");
        summary(&mut text, &results.results.iter().collect::<Vec<_>>(), |row| {
            (row.metric.clone(), row.label(), 0)
        });
    }
    let unmet = results.expectations.iter().filter(|found| found.verdict != Verdict::Pass);
    let surprising: HashSet<_> = unmet.map(|found| &found.block).collect();
    let rows_by_block = results.rows_by_block();
    for block in results.grid.blocks.iter().filter(|it| !many || surprising.contains(&it.name)) {
        if let Some(rows) = rows_by_block.get(&*block.name) {
            show_block(&mut text, block, rows);
        }
    }
    follow_ups(&mut text, results, grid);
    text
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

/// Which methods were upheld everywhere, and how far the others fell.
fn trust(text: &mut Text, results: &AuditResults) {
    let mut methods: IndexMap<String, Vec<&Row>> = IndexMap::new();
    results.results.iter().for_each(|row| methods.entry(row.label()).or_default().push(row));
    for (finding, label) in [
        (Finding::Upheld, "Upheld in every cell"),
        (Finding::Refuted, "Refuted somewhere"),
        (Finding::Unresolved, "Not settled"),
    ] {
        let name = |(method, rows): (&String, &Vec<&Row>)| {
            let lowest = rows
                .iter()
                .filter(|row| row.finding == Finding::Refuted)
                .filter_map(|row| row.coverage)
                .reduce(f64::min);
            let fall = lowest
                .map_or(String::new(), |lowest| format!(" (coverage down to {})", percent(lowest)));
            (rows.iter().map(|row| row.finding).max() == Some(finding))
                .then(|| format!("{method}{fall}"))
        };
        let names: Vec<_> = methods.iter().filter_map(name).collect();
        if !names.is_empty() {
            text.indented(&format!("{label}: {}.", names.join(", ")));
        }
    }
}

fn show_block(text: &mut Text, block: &GridBlock, rows: &[&Row]) {
    let cells: Vec<_> = rows.chunk_by(|a, b| a.cell_id == b.cell_id).collect();
    let level = if rows[0].claim == "coverage" {
        format!(", at {} confidence", block.confidence.percent())
    } else {
        String::new()
    };
    text.heading(&format!(
        "{}: {} of {} simulations{level}",
        block.name,
        counted(cells.len() as u64, "cell", "cells"),
        thousands(block.replications)
    ));
    if let Some(about) = &block.about {
        text.indented(about.trim());
    }
    let columns: usize =
        block.intervals.iter().map(|check| if check.bar().is_some() { 3 } else { 1 }).sum();
    if cells.len() <= MOST_CELLS_SHOWN && columns <= MOST_COLUMNS {
        cell_by_cell(text, block, &cells);
    } else {
        summary(text, rows, |row| (row.metric.clone(), row.label(), row.interval));
    }
}

fn cell_by_cell(text: &mut Text, block: &GridBlock, cells: &[&[&Row]]) {
    let metrics: IndexSet<_> = block.intervals.iter().map(|check| &check.metric).collect();
    let mark = |metric| match metrics.get_index_of(metric) {
        Some(at) if metrics.len() > 1 => format!("({}) ", at + 1),
        _ => String::new(),
    };
    let mut header: Vec<_> = block.sweep.keys().cloned().collect();
    for check in &block.intervals {
        header.push(format!("{}{}", mark(&check.metric), check.method));
        header.extend(check.bar().into_iter().flat_map(|_| ["width".into(), "pass".into()]));
    }
    header.push("cell".into());
    let line = |rows: &&[&Row]| {
        let mut line: Vec<_> = block.sweep.keys().map(|name| setting(rows[0], name)).collect();
        for (at, check) in block.intervals.iter().enumerate() {
            let row = rows.iter().find(|row| row.interval == at);
            let figure =
                |get: fn(&Row) -> Option<String>| row.and_then(|row| get(row)).unwrap_or_default();
            line.push(figure(|row| {
                let mark = match row.finding {
                    Finding::Upheld => " ",
                    Finding::Unresolved => "?",
                    Finding::Refuted => "!",
                };
                Some(format!(
                    "{} {mark}",
                    row.coverage.or(row.measured).map_or("-".into(), percent)
                ))
            }));
            if check.bar().is_some() {
                line.push(figure(|row| row.mean_width.map(|width| format!("{width:.2}"))));
                line.push(figure(|row| row.pass_rate.map(|rate| format!("{:.0}%", 100.0 * rate))));
            }
        }
        line.push(rows[0].cell_id.clone());
        line
    };
    text.table(&header, &cells.iter().map(line).collect::<Vec<_>>());
    let rows = || cells.iter().copied().flatten();
    let named: Vec<_> = metrics.iter().map(|metric| format!("{}{metric}", mark(metric))).collect();
    let figure = match (
        rows().any(|row| row.claim == "coverage"),
        rows().any(|row| row.claim != "coverage"),
    ) {
        (true, false) => "Coverage",
        (true, true) => "Coverage, or else the measured value,",
        (false, _) => "The measured value",
    };
    let mut key = vec![format!("{figure} of {}", named.join(", "))];
    let mut bars: Vec<_> =
        block.intervals.iter().filter_map(|check| check.bar()).map(|bar| bar.to_string()).collect();
    bars.dedup();
    key.extend(
        (!bars.is_empty())
            .then(|| format!("mean width; how often it passes \"{}\"", bars.join("\", \""))),
    );
    for (finding, sign) in [(Finding::Refuted, "! refuted"), (Finding::Unresolved, "? unresolved")]
    {
        key.extend(rows().any(|row| row.finding == finding).then(|| sign.into()));
    }
    text.indented(&format!("{}.", key.join("; ")));
}

/// A parameter's value in a row's cell.
fn setting(row: &Row, name: &str) -> String {
    let value = row.cell.get(name).map(plain).unwrap_or_default();
    if value.chars().count() > 24 { value.chars().take(23).chain(['…']).collect() } else { value }
}

fn summary(text: &mut Text, rows: &[&Row], key: impl Fn(&Row) -> (String, String, usize)) {
    let mut groups: IndexMap<_, Vec<&Row>> = IndexMap::new();
    rows.iter().for_each(|row| groups.entry(key(row)).or_default().push(row));
    let line = |((metric, method, _), rows): (&(String, String, usize), &Vec<&Row>)| {
        let count = |finding| rows.iter().filter(|row| row.finding == finding).count().to_string();
        let worst =
            Row::worst(rows.iter().copied()).and_then(|row| Some((row.claimed()?, row.limit)));
        let [claimed, limit] = worst.map_or_else(Default::default, |(claimed, limit)| {
            [claimed, limit].map(|share| format!("{:.2}%", 100.0 * share))
        });
        vec![
            metric.clone(),
            method.clone(),
            count(Finding::Upheld),
            count(Finding::Unresolved),
            count(Finding::Refuted),
            claimed,
            limit,
        ]
    };
    text.table(
        &["metric", "method", "upheld", "unresolved", "refuted", "worst", "limit"],
        &groups.iter().map(line).collect::<Vec<_>>(),
    );
    text.indented("Cells by finding; then the worst cell's misses on one side (or its rate or mean), and their limit.");
}

/// For each expectation that was not met, and each refutation: where, and what to run next.
fn follow_ups(text: &mut Text, results: &AuditResults, grid: &str) {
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
        ("Worst cell of each refuted interval, and a study in which it missed", refutations),
    ] {
        if !entries.is_empty() {
            text.heading(title);
        }
        for (block, row, what) in entries.iter().take(MOST_CELLS_SHOWN) {
            let settings: Vec<_> =
                block.sweep.keys().map(|name| format!("{name} {}", setting(row, name))).collect();
            let place = if settings.is_empty() {
                format!("cell {}", row.cell_id)
            } else {
                settings.join(", ")
            };
            let figure = row.claimed().map_or(String::new(), |claimed| {
                let side = if row.coverage.is_some() { "one side misses " } else { "" };
                format!(": {side}{} against a limit of {}", percent(claimed), percent(row.limit))
            });
            text.bullet(&format!(
                "{}: {} by {} {what} at {place}{figure}.",
                block.name,
                row.metric,
                row.label()
            ));
            if let (Finding::Refuted, Some(replication)) = (row.finding, row.first_miss) {
                text.command(&format!(
                    "aided simulate {} --cell {} --replication {replication}",
                    grid, row.cell_id
                ));
            }
        }
        if entries.len() > MOST_CELLS_SHOWN {
            text.bullet(&format!(
                "and {} more, which --json lists.",
                entries.len() - MOST_CELLS_SHOWN
            ));
        }
    }
}

impl AuditResults {
    /// The answer in a sentence.
    pub(in crate::render) fn headline(&self) -> String {
        let studies =
            self.cells().fold(0u64, |studies, rows| studies.saturating_add(rows[0].replications));
        let cells = counted(self.cells().count() as u64, "cell", "cells");
        let extent = format!("{} simulations in {cells}", thousands(studies));
        if self.expectations.is_empty() {
            return format!(
                "Measured {extent}. The grid expects nothing, so there is nothing to fail."
            );
        }
        let alike = self
            .expectations
            .iter()
            .filter(|expectation| expectation.verdict == self.verdict)
            .count();
        let outcome = match self.verdict {
            Verdict::Pass => "met",
            Verdict::Fail => "broken",
            Verdict::InsufficientEvidence | Verdict::ManualReview => "left open",
        };
        let which = some_of(alike, self.expectations.len(), "expectation");
        let verb = if alike == 1 { "is" } else { "are" };
        format!("{}: {which} {verb} {outcome}, over {extent}.", self.verdict.name())
    }

    /// How a command names this grid: by its source, with the seed if that is not the file's own.
    pub(crate) fn grid_argument(&self, seed_was_changed: bool) -> String {
        let seed =
            if seed_was_changed { format!(" --seed {}", self.grid.seed) } else { String::new() };
        format!("{}{seed}", shell_word(&self.grid.source))
    }
}
