//! The page of an audit, for any world and any claim.

mod counter_example;
mod curves;
mod follow_ups;
mod gated;
mod like;
mod misses;
mod redrawn;
mod searches;
mod summary;
mod surfaces;
mod sweep;
mod trust;
pub(crate) mod words;

pub(crate) use self::summary::text;
use self::sweep::Sweep;
use self::trust::trust;
use super::{Check, Highlight, Page};
use crate::audit::{
    AuditResults, Expect, Expectation, Finding, Redrawn, Registry, Row, SearchFinding,
};
use crate::base::wording::{counted, thousands};
use crate::measure::Verdict;
use crate::render::chart::Unit;
use crate::render::outline::Listing;
use crate::render::paper::{DIFFERENCES, PaperTable};

/// Beyond this many blocks, only the first and those with a card start unfolded.
const MOST_OPEN_BLOCKS: usize = 3;
const MOST_CARDS: usize = 5;
const MOST_ROWS_A_BLOCK: usize = 5000;

/// How an audit was run, and what was drawn again for its page.
pub(crate) struct AuditRun<'a> {
    /// How a command names the grid. An audit that a library ran has no command.
    grid: Option<String>,
    /// The command that gives these results again.
    command: Option<String>,
    redrawn: Vec<Redrawn<'a>>,
    /// The other methods in the worst cell.
    rivals: Vec<Redrawn<'a>>,
}

impl<'a> AuditRun<'a> {
    pub(crate) fn new(
        results: &'a AuditResults,
        [grid, command]: [Option<String>; 2],
        registry: &Registry,
        allow_commands: bool,
    ) -> Self {
        let redrawn = results.redraw_worst(registry, allow_commands);
        let rivals = results.redraw_rivals(&redrawn, registry, allow_commands);
        Self { grid, command, redrawn, rivals }
    }
}

pub(crate) fn page(results: &AuditResults, run: &AuditRun<'_>) -> Page {
    let mut page = Page::new(format!("Audit: {}", results.grid.name), results.headline());
    page.verdict = Some(results.verdict);
    page.has_badge = !results.expectations.is_empty();
    page.refutes = results.results.iter().any(|row| row.finding == Finding::Refuted)
        || results.searches.iter().any(|it| it.counter_example.is_some());
    like::answers(results).fold(&mut page, Page::paragraph);
    page.paragraph(trust(results).join(" "));
    page.paragraph(results.grid.about.as_deref().unwrap_or_default().trim());
    page.highlights(highlights(results).into_iter().filter(|_| !results.results.is_empty()));
    page.figures(like::figures(results));
    let sweeps = Sweep::all(results);

    page.heading("Expectations");
    let entries = results.entries_of_expectations();
    let checks =
        results.expectations.iter().zip(entries).map(|(it, at)| check(it, at, results, &sweeps));
    let mut checks: Vec<_> = checks.collect();
    checks.sort_by_key(|check| std::cmp::Reverse(check.verdict));
    let mut cards = 0;
    for check in checks {
        if check.verdict != Verdict::Pass && cards < MOST_CARDS {
            cards += 1;
            page.check(check);
        } else {
            page.tabled_checks.push(check);
        }
    }
    let ungated: Vec<_> = sweeps.iter().filter_map(Sweep::without_gated).collect();
    if ungated.len() > MOST_OPEN_BLOCKS {
        page.figure(misses::overview(&ungated));
    }
    page.table(expectations(results));
    searches::add(&mut page, results, run.grid.as_deref(), true);
    gated::add(&mut page, results, &sweeps);

    if ungated.len() > MOST_OPEN_BLOCKS {
        page.heading("Block by block");
    }
    for (place, sweep) in ungated.iter().enumerate() {
        let block = sweep.block;
        let cells = sweep.rows.chunk_by(|a, b| a.cell_id == b.cell_id).count() as u64;
        let (cells, each) = (counted(cells, "cell", "cells"), words::replications(&sweep.rows));
        let title = format!("{}: {cells} of {each} simulations", block.name);
        let about = block.about.as_deref().unwrap_or_default().trim();
        let figures = [
            curves::claims(sweep),
            surfaces::maps(sweep),
            misses::maps(sweep),
            curves::costs(sweep),
        ];
        // Each group fills whole rows, so that the two sides' maps stand together.
        let figures = figures.into_iter().flat_map(|mut group| {
            let odd = group.len() % 2 == 1;
            group.last_mut().into_iter().for_each(|last| last.wide = odd);
            group
        });
        if ungated.len() <= MOST_OPEN_BLOCKS {
            page.heading(title).paragraph(about).figures(figures);
        } else {
            let open = place == 0
                || page.cards().any(|card| card.id.starts_with(&format!("{}: ", block.name)));
            page.fold(title, about, figures.collect(), open);
        }
    }
    redrawn::add(&mut page, &sweeps, run);
    page.heading("Every cell");
    for sweep in &sweeps {
        page.table(cells(sweep));
    }
    page.heading("Against the baseline");
    for Sweep { block, rows, .. } in &sweeps {
        let paired = rows.iter().copied().filter(|row| row.paired.is_some());
        let paired: Vec<_> = paired.take(MOST_ROWS_A_BLOCK).collect();
        if let (Some(baseline), false) = (&block.baseline, paired.is_empty()) {
            let title = format!(
                "{}: the difference of each method from {baseline}, with Monte Carlo errors",
                block.name
            );
            page.table(PaperTable::new(block, &paired, &DIFFERENCES, None).listing(title));
        }
    }
    let mut entries = results.grid.blocks.iter().flat_map(|block| &block.intervals);
    let has_world = results.grid.blocks.iter().any(|block| block.command.is_some());
    let consent =
        if has_world || entries.any(|it| it.command.is_some()) { " --allow-commands" } else { "" };
    if let Some(command) = &run.command {
        page.heading("Run it again").command(format!("{command}{consent}"));
    }
    page.source("Seed", results.grid.seed.to_string());
    if let Some(like) = &results.grid.like {
        page.source("SHA-256", &like.sha256);
    }
    page
}

fn highlights(results: &AuditResults) -> [Highlight; 3] {
    let all = counted(results.results.len() as u64, "claim", "claims");
    [
        (Finding::Upheld, "Upheld", "within the limit and its margin"),
        (Finding::Unresolved, "Unresolved", "in need of more simulations"),
        (Finding::Refuted, "Refuted", "over the limit, beyond chance"),
    ]
    .map(|(finding, label, meaning)| {
        let count = results.results.iter().filter(|row| row.finding == finding).count();
        let (label, value) = (label.into(), thousands(count as u64));
        Highlight { label, value, remark: format!("of {all}: {meaning}") }
    })
}

fn worst_first(results: &AuditResults) -> Vec<&Expectation> {
    let mut all: Vec<_> = results.expectations.iter().collect();
    all.sort_by_key(|it| std::cmp::Reverse(it.verdict));
    all
}

fn expected(expect: Expect) -> &'static str {
    match expect {
        Expect::Holds => "holds",
        Expect::Fails => "fails",
    }
}

/// `entry` is the expectation's place in its block's `intervals`.
fn check(
    expectation: &Expectation,
    entry: Option<usize>,
    results: &AuditResults,
    sweeps: &[Sweep<'_>],
) -> Check {
    let Expectation { block, metric, method, upheld, unresolved, refuted, .. } = expectation;
    let mut id = format!("{block}: {metric} by {method}");
    let mut reason = format!("Cells: {upheld} upheld, {unresolved} unresolved, {refuted} refuted.");
    if let Some(sweep) = sweeps.iter().find(|sweep| sweep.block.name == *block) {
        id.extend(entry.and_then(|entry| sweep.block.distinction(entry)));
        let own = |row: &&Row| Some(row.interval) == entry;
        let rows = || sweep.rows.iter().copied().filter(own);
        if let Some(row) = Row::worst(rows()) {
            reason += &format!(" The worst is {}: {}.", sweep.place(row), standing(row));
        }
        let needed = rows().filter_map(|row| row.replications_needed).max();
        if let (Verdict::InsufficientEvidence, Some(needed)) = (expectation.verdict, needed) {
            reason += &format!(" About `--replications {needed}` would settle it.");
        }
    }
    if let Some(searched) = searches::all(results)
        .find(|it| (&it.search.block, Some(it.search.interval)) == (block, entry))
    {
        id = format!("{block}: {}", searched.entry());
        reason = searched.standing();
    }
    Check {
        id,
        statement: format!("expect: {}", expected(expectation.expect)),
        verdict: expectation.verdict,
        reason,
        figure: None,
    }
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}

/// How a row stands against its limit, as part of a sentence.
fn standing(row: &Row) -> String {
    let Some(claimed) = row.claimed() else { return "no simulation gave a result".into() };
    let what = row.claimed_in_words().unwrap_or("it measures");
    format!("{what} {} against a limit of {}", percent(claimed), Unit::Percent.write(row.limit))
}

fn expectations(results: &AuditResults) -> Listing {
    let row = |it: &Expectation| {
        let words = [it.verdict.name(), &it.block, &it.metric, &it.method, expected(it.expect)];
        let counts = match it.search {
            None => [it.upheld, it.unresolved, it.refuted].map(thousands),
            Some(finding) => {
                ["", "", if finding == SearchFinding::Refuted { "by search" } else { "not found" }]
                    .map(String::from)
            }
        };
        words.map(String::from).into_iter().chain(counts).collect()
    };

    let header =
        ["verdict", "block", "metric", "method", "expect", "upheld", "unresolved", "refuted"];
    Listing {
        title: "Each expectation, and how many of its cells were upheld, unresolved and refuted"
            .into(),
        header: header.map(String::from).into(),
        rows: worst_first(results).into_iter().map(row).collect(),
    }
    .without_empty_columns()
}

type Column = (&'static str, fn(&Row) -> Option<String>);

const COLUMNS: [Column; 21] = [
    ("method", |row| Some(row.label())),
    ("finding", |row| Some(row.finding.name().into())),
    ("coverage", |row| row.coverage.map(percent)),
    ("lower misses", |row| misses::side(row, row.lower_misses).map(percent)),
    ("upper misses", |row| misses::side(row, row.upper_misses).map(percent)),
    ("measured", |row| row.measured.filter(|_| !row.is_gated()).map(percent)),
    ("wrong passes", |row| row.wrong_pass_rate.map(percent)),
    ("without guards", |row| row.unguarded_wrong_pass_rate.map(percent)),
    ("held", |row| row.held_rate.map(percent)),
    ("limit", |row| row.measured.map(|_| percent(row.limit))),
    ("width", |row| row.mean_width.map(|width| format!("{width:.3}"))),
    ("bias", |row| row.bias.map(|bias| format!("{bias:+.4}"))),
    ("empirical SE", |row| row.performance.empirical_se.map(|se| format!("{se:.4}"))),
    ("model SE", |row| row.performance.model_se.map(|se| format!("{se:.4}"))),
    ("RMSE", |row| row.performance.rmse.map(|rmse| format!("{rmse:.4}"))),
    ("bias-eliminated coverage", |row| row.performance.bias_eliminated_coverage.map(percent)),
    ("passes", |row| row.pass_rate.map(percent)),
    ("mean people", |row| row.mean_people.map(|people| format!("{people:.1}"))),
    ("undefined", |row| (row.undefined > 0).then(|| thousands(row.undefined))),
    ("errors", |row| (row.errors > 0).then(|| thousands(row.errors))),
    ("cell", |row| Some(row.cell_id.clone())),
];

/// A block's rows, without the columns that are empty in all of them.
fn cells(sweep: &Sweep<'_>) -> Listing {
    let (mut title, mut rows) = (sweep.block.name.clone(), sweep.rows.clone());
    let mut columns = COLUMNS.to_vec();
    columns.retain(|(_, get)| rows.iter().any(|row| get(row).is_some()));
    match sweep::only(rows.iter().map(|row| &row.metric)) {
        Some(metric) => title += &format!(": {metric}"),
        None => columns.insert(0, ("metric", |row| Some(row.metric.clone()))),
    }
    if rows.len() > MOST_ROWS_A_BLOCK {
        rows.sort_by(|a, b| Row::compare(b, a));
        rows.truncate(MOST_ROWS_A_BLOCK);
        title += " (the worst rows; results.csv has them all)";
    }
    let line = |row: &&Row| {
        let settings = sweep.parameters.iter().map(|parameter| parameter.label_of(row).to_owned());
        settings.chain(columns.iter().map(|(_, get)| get(row).unwrap_or_default())).collect()
    };
    let names = sweep.parameters.iter().map(|parameter| parameter.name);
    let header = names.chain(columns.iter().map(|column| column.0)).map(String::from).collect();
    Listing { title, header, rows: rows.iter().map(line).collect() }
}
