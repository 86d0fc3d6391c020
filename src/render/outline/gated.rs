//! The rows of an audit that went through the gate, as two tables.

use indexmap::IndexMap;

use super::Listing;
use crate::audit::{AuditResults, Finding, GridBlock, Row};

/// With more rows than this, a table has only the worst cell of each entry.
const MOST_ROWS_SHOWN: usize = 24;

/// One table, and the sentences that explain it.
pub(crate) struct GatedTable {
    pub listing: Listing,
    pub key: String,
}

pub(crate) fn wrong_passes(results: &AuditResults) -> Option<GatedTable> {
    let figures =
        |row: &Row| [percent(row.unguarded_wrong_pass_rate), marked(row), percent(row.held_rate)];
    let mut table = table(
        results,
        "wrong_pass",
        "Wrong passes",
        ["no guards", "with guards", "held"],
        figures,
    )?;
    table.key.insert_str(0, "A pass is wrong when the truth breaks the bar. ");
    if results.results.iter().any(|it| it.claim == "wrong_pass" && it.false_rule_rate == Some(0.0))
    {
        table.key +=
            " In some cells the truth meets the bar, so that no pass there could be wrong.";
    }
    Some(table)
}

pub(crate) fn false_holds(results: &AuditResults) -> Option<GatedTable> {
    let figures = |row: &Row| [marked(row), percent(Some(row.limit)), percent(row.pass_rate)];
    let mut table = table(
        results,
        "false_hold",
        "Honest files that are held",
        ["held", "limit", "pass"],
        figures,
    )?;
    table
        .key
        .insert_str(0, "A file is held when a guard or a doubt keeps its interval from deciding. ");
    Some(table)
}

fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), crate::base::wording::percent)
}

/// The figure that the row's claim is about, with the sign of its finding.
fn marked(row: &Row) -> String {
    format!("{} {}", percent(row.measured), row.finding.sign())
}

fn table(
    results: &AuditResults,
    claim: &str,
    title: &str,
    names: [&str; 3],
    figures: impl Fn(&Row) -> [String; 3],
) -> Option<GatedTable> {
    let mut rows: Vec<_> = results.results.iter().filter(|row| row.claim == claim).collect();
    let mut key = Vec::new();
    if rows.len() > MOST_ROWS_SHOWN {
        rows = worst_of_each_entry(&rows);
        key.push(match claim {
            "wrong_pass" => "Each line shows the worst cell of its block. If every cell is upheld, it shows the cell where the guards matter most.",
            _ => "Each line is the worst cell of its block.",
        });
    }
    for (finding, words) in [
        (Finding::Refuted, "A ! marks a claim that is refuted."),
        (Finding::Unresolved, "A ? marks a claim that is unresolved."),
    ] {
        key.extend(rows.iter().any(|row| row.finding == finding).then_some(words));
    }
    let blocks: IndexMap<_, _> = results.grid.blocks.iter().map(|it| (&it.name, it)).collect();
    let line = |row: &&Row| {
        let block = blocks.get(&row.block)?;
        let start = [name(block, row), place(block, row)];
        Some(start.into_iter().chain(figures(row)).chain([row.cell_id.clone()]).collect())
    };
    let header = ["block", "at"].into_iter().chain(names).chain(["cell"]).map(String::from);
    let listing = Listing {
        title: title.into(),
        header: header.collect(),
        rows: rows.iter().filter_map(line).collect(),
    };
    (!rows.is_empty()).then(|| GatedTable { listing, key: key.join(" ") })
}

/// Where every cell upholds a claim on wrong passes, the one in which the guards matter most says more.
fn worst_of_each_entry<'a>(rows: &[&'a Row]) -> Vec<&'a Row> {
    let severity = |row: &Row| match row.finding {
        Finding::Upheld if row.claim == "wrong_pass" => {
            (row.finding, row.unguarded_wrong_pass_rate)
        }
        finding => (finding, row.measured),
    };
    let mut worst = IndexMap::new();
    for &row in rows {
        let known: &mut &Row = worst.entry((&row.block, row.interval)).or_insert(row);
        if severity(row) > severity(known) {
            *known = row;
        }
    }
    worst.into_values().collect()
}

/// The name of the block, and which of its entries this is if several make the same claim.
fn name(block: &GridBlock, row: &Row) -> String {
    let is_alike = |limit: Option<f64>| limit.is_some() == (row.claim == "false_hold");
    let alike = || block.intervals.iter().filter(|it| it.is_gated() && is_alike(it.limit));
    let method = alike().any(|it| it.method != row.method).then(|| format!(" by {}", row.method));
    match alike().nth(1) {
        None => block.name.clone(),
        Some(_) => {
            let [method, rest] =
                [method, block.distinction(row.interval)].map(Option::unwrap_or_default);
            format!("{}: {}{method}{rest}", block.name, row.metric)
        }
    }
}

/// Such as "plan coin, people 9".
fn place(block: &GridBlock, row: &Row) -> String {
    if block.sweep.is_empty() { "its one cell".into() } else { block.place(row) }
}
