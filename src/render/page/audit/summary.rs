//! An audit in brief, for the terminal.

use std::collections::HashSet;

use indexmap::{IndexMap, IndexSet};

use super::follow_ups::follow_ups;
use super::trust::{trust, trust_in_gate};
use super::{like, searches, words};
use crate::audit::{AuditResults, Finding, GridBlock, IntervalCheck, Row};
use crate::base::wording::{counted, percent, some_of, thousands};
use crate::measure::Verdict;
use crate::render::outline::Listing;
use crate::render::outline::gated::{GatedTable, false_holds, wrong_passes};
use crate::render::page::Page;
use crate::render::paper::{DIFFERENCES, PaperTable};
use crate::table::shell_word;

/// A block up to this size is shown cell by cell, and a larger one interval by interval.
pub(super) const MOST_CELLS_SHOWN: usize = 24;
const MOST_COLUMNS: usize = 6;
/// Beyond this many blocks, only those with a surprise get a table.
const MOST_BLOCKS_SHOWN: usize = 8;

/// `grid` is how a command names the grid, if a command can.
pub(crate) fn text(results: &AuditResults, grid: Option<&str>) -> String {
    let mut page = Page::saying(results.headline(), Some(results.verdict));
    trust(results).into_iter().fold(&mut page, Page::remark);
    trust_in_gate(&mut page, results);
    like::answers(results).fold(&mut page, Page::paragraph);
    if let Some(about) = &results.grid.about {
        page.paragraph(about.trim());
    }
    for GatedTable { listing, key } in
        [wrong_passes(results), false_holds(results)].into_iter().flatten()
    {
        page.table(listing).remark(key);
    }
    let mut rows_by_block = results.rows_by_block();
    rows_by_block.retain(|_, rows| {
        rows.retain(|row| !row.is_gated());
        !rows.is_empty()
    });
    let many = rows_by_block.len() > MOST_BLOCKS_SHOWN;
    if many {
        page.heading("All blocks together");
        summary(
            &mut page,
            &results.results.iter().filter(|row| !row.is_gated()).collect::<Vec<_>>(),
            |row| (row.metric.clone(), row.label(), 0),
        );
    }
    let unmet = results.expectations.iter().filter(|found| found.verdict != Verdict::Pass);
    let surprising: HashSet<_> = unmet.map(|found| &found.block).collect();
    for block in results.grid.blocks.iter().filter(|it| !many || surprising.contains(&it.name)) {
        if let Some(rows) = rows_by_block.get(&*block.name) {
            show_block(&mut page, block, rows);
        }
    }
    follow_ups(&mut page, results, grid);
    searches::add(&mut page, results, grid, false);
    page.text()
}

fn show_block(page: &mut Page, block: &GridBlock, rows: &[&Row]) {
    let cells: Vec<_> = rows.chunk_by(|a, b| a.cell_id == b.cell_id).collect();
    let level = if rows[0].claim == "coverage" {
        format!(", at {} confidence", block.confidence.percent())
    } else {
        String::new()
    };
    page.heading(format!(
        "{}: {} of {} simulations{level}",
        block.name,
        counted(cells.len() as u64, "cell", "cells"),
        words::replications(rows)
    ));
    if let Some(about) = &block.about {
        page.remark(about.trim());
    }
    let columns: usize = ungated(block).map(|(_, check)| 1 + further_columns(check).len()).sum();
    if cells.len() <= MOST_CELLS_SHOWN && columns <= MOST_COLUMNS {
        cell_by_cell(page, block, &cells);
    } else {
        summary(page, rows, |row| (row.metric.clone(), row.label(), row.interval));
    }
    let paired: Vec<_> = rows.iter().copied().filter(|row| row.paired.is_some()).collect();
    if let (Some(baseline), false) = (&block.baseline, paired.is_empty()) {
        let shown = &paired[..paired.len().min(MOST_CELLS_SHOWN)];
        let title = format!(
            "{}: the difference of each method from {baseline}, on the same studies",
            block.name
        );
        let listing = PaperTable::new(block, shown, &DIFFERENCES, None).listing(title);
        page.table(listing);
        page.remark("Monte Carlo standard errors are in parentheses.");
        if shown.len() < paired.len() {
            page.remark(format!(
                "These are the first {} rows. `aided table` gives all.",
                shown.len()
            ));
        }
    }
}

/// The entries that do not go through the gate, each with its place in the block.
fn ungated(block: &GridBlock) -> impl Iterator<Item = (usize, &IntervalCheck)> {
    block.intervals.iter().enumerate().filter(|(_, check)| !check.is_gated())
}

type Column = (&'static str, fn(&Row) -> Option<String>);

/// What is shown beside an entry's coverage. A study that may stop early has no one width.
fn further_columns(check: &IntervalCheck) -> &'static [Column] {
    const WIDTH: Column = ("width", |row| row.mean_width.map(|width| format!("{width:.2}")));
    const PEOPLE: Column = ("stops at", |row| row.mean_people.map(|people| format!("{people:.1}")));
    const PASS: Column = ("pass", |row| row.pass_rate.map(|rate| format!("{:.0}%", 100.0 * rate)));
    match (check.bar(), check.looks) {
        (None, _) => &[],
        (Some(_), None) => &[WIDTH, PASS],
        (Some(_), Some(_)) => &[PEOPLE, PASS],
    }
}

fn cell_by_cell(page: &mut Page, block: &GridBlock, cells: &[&[&Row]]) {
    let metrics: IndexSet<_> = ungated(block).map(|(_, check)| &check.metric).collect();
    let mark = |metric| match metrics.get_index_of(metric) {
        Some(at) if metrics.len() > 1 => format!("({}) ", at + 1),
        _ => String::new(),
    };
    let rows = || cells.iter().copied().flatten();
    let lack =
        |entry: usize| Row::what_is_undefined(rows().copied().filter(|row| row.interval == entry));
    let mut header: Vec<_> = block.sweep.keys().cloned().collect();
    for (at, check) in ungated(block) {
        let looks = if check.looks.is_some() { " with looks" } else { "" };
        header.push(format!("{}{}{looks}", mark(&check.metric), check.method));
        header.extend(further_columns(check).iter().map(|column| column.0.into()));
        header.extend(lack(at).map(Into::into));
    }
    header.push("cell".into());
    let line = |rows: &&[&Row]| {
        let mut line: Vec<_> =
            block.sweep.keys().map(|name| block.setting(rows[0], name)).collect();
        for (at, check) in ungated(block) {
            let row = rows.iter().find(|row| row.interval == at);
            let figure =
                |get: fn(&Row) -> Option<String>| row.and_then(|row| get(row)).unwrap_or_default();
            line.push(figure(|row| {
                let figure = row.coverage.or(row.measured).map_or("-".into(), percent);
                Some(format!("{figure} {}", row.finding.sign()))
            }));
            line.extend(further_columns(check).iter().map(|column| figure(column.1)));
            line.extend(lack(at).map(|_| figure(|row| Some(thousands(row.undefined)))));
        }
        line.push(rows[0].cell_id.clone());
        line
    };
    page.table(Listing::new("", &header, cells.iter().map(line)));
    let named: Vec<_> = metrics.iter().map(|metric| format!("{}{metric}", mark(metric))).collect();
    let figure = match (
        rows().any(|row| row.claim == "coverage"),
        rows().any(|row| row.claim != "coverage"),
    ) {
        (true, false) => "The figures are the coverage",
        (true, true) => "The figures are the coverage, or else the measured value,",
        (false, _) => "The figures are the measured value",
    };
    let mut key = vec![format!("{figure} of {}.", named.join(", "))];
    let mut bars: Vec<_> =
        ungated(block).filter_map(|(_, check)| check.bar()).map(|bar| bar.to_string()).collect();
    bars.dedup();
    let has = |name| ungated(block).any(|it| further_columns(it.1).iter().any(|it| it.0 == name));
    key.extend(has("width").then(|| "`width` is the interval's mean width.".into()));
    key.extend(
        has("stops at")
            .then(|| "`stops at` is the mean number of people at the first verdict.".into()),
    );
    key.extend(
        has("pass")
            .then(|| format!("`pass` is how often the rule \"{}\" passes.", bars.join("\", \""))),
    );
    for (finding, sign) in [
        (Finding::Refuted, "A ! marks a cell in which the method is refuted."),
        (Finding::Unresolved, "A ? marks a cell that needs more replications."),
    ] {
        key.extend(rows().any(|row| row.finding == finding).then(|| sign.into()));
    }
    page.remark(key.join(" "));
}

fn summary(page: &mut Page, rows: &[&Row], key: impl Fn(&Row) -> (String, String, usize)) {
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
    let header = ["metric", "method", "upheld", "unresolved", "refuted", "worst", "limit"];
    page.table(Listing::new("", &header, groups.iter().map(line)));
    page.remark("The three counts are numbers of cells. `worst` is how often one end of the interval missed the truth in the worst cell, and `limit` is how often it may. For a claim about a rate or a mean, `worst` is that rate or mean.");
}

/// The command that writes one study, or else the words that name it.
pub(super) fn one_study(grid: Option<&str>, cell: &str, replication: u64) -> String {
    match grid {
        Some(grid) => {
            format!("aided simulate {grid} --cell {} --replication {replication}", shell_word(cell))
        }
        None => format!("cell {cell}, replication {replication}"),
    }
}

impl AuditResults {
    /// The answer in a sentence.
    pub(super) fn headline(&self) -> String {
        let sizes =
            [(self.cells().count(), "cell", "cells"), (self.searches.len(), "search", "searches")];
        let sizes = sizes
            .into_iter()
            .filter(|it| it.0 > 0)
            .map(|(count, one, many)| counted(count as u64, one, many));
        let extent = format!(
            "{} simulations in {}",
            thousands(self.simulations()),
            Vec::from_iter(sizes).join(" and ")
        );
        if self.expectations.is_empty() {
            return format!(
                "The audit ran {extent}. The grid sets no `expect`, so it can neither pass nor fail."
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
