//! Whether two runs differ by more than Monte Carlo error.

use std::collections::{HashMap, VecDeque};

use serde::Serialize;

use super::two_sample::p_value;
use crate::audit::{AuditResults, GridBlock, Row, STATISTICS};
use crate::base::error::{Error, Result};
use crate::measure::Verdict;

/// The chance of any false alarm is promised to be under 1%. The tests of means are approximate,
/// so the tests share half of that.
const LEVEL: f64 = 0.005;

/// How two runs of an audit differ. It serialises to the JSON that `aided compare --json` prints.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    schema: u32,
    kind: &'static str,
    /// FAIL if a figure changed, or else INSUFFICIENT_EVIDENCE if the new run lacks a row.
    pub verdict: Verdict,
    /// The rows that both runs have.
    pub rows_compared: usize,
    /// The figures of those rows that were tested.
    pub figures_compared: usize,
    /// A figure counts as changed when its p-value is below this.
    pub threshold: f64,
    /// The figures that changed, the surest first.
    pub changes: Vec<Change>,
    /// The rows that the new run lacks.
    pub only_in_old: Vec<RowName>,
    /// The rows that the old run lacks.
    pub only_in_new: Vec<RowName>,
}

/// Which row of an audit is meant.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RowName {
    /// The name of the block.
    pub block: String,
    /// The id of the cell.
    pub cell_id: String,
    /// The cell's swept parameters in words, such as "people 40, cases 30".
    pub place: String,
    /// The name of the metric.
    pub metric: String,
    /// The name of the method.
    pub method: String,
}

/// A figure that differs between two runs by more than Monte Carlo error.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The row, as the new run has it.
    #[serde(flatten)]
    pub row: RowName,
    /// The field of the results. A count is given as a share of the studies.
    pub figure: &'static str,
    /// Its value in the old run.
    pub old: f64,
    /// Its value in the new run.
    pub new: f64,
    /// The chance of so large a gap if nothing had changed.
    pub p: f64,
}

/// Each row, with its block.
fn placed(results: &AuditResults) -> impl Iterator<Item = (Option<&GridBlock>, &Row)> {
    let blocks: HashMap<_, _> = results.grid.blocks.iter().map(|it| (&it.name, it)).collect();
    results.results.iter().map(move |row| (blocks.get(&row.block).copied(), row))
}

/// What a row measures. The block's name is left out, since by default it is that of the grid's file.
fn subject((block, row): (Option<&GridBlock>, &Row)) -> String {
    let entry = block.and_then(|block| block.intervals.get(row.interval));
    let (confidence, settings) = (block.map(|it| it.confidence), entry.map(|it| it.particulars()));
    serde_json::json!([row.cell_id, row.metric, row.method, confidence, settings]).to_string()
}

fn name((block, row): (Option<&GridBlock>, &Row)) -> RowName {
    RowName {
        block: row.block.clone(),
        cell_id: row.cell_id.clone(),
        place: block.map_or(String::new(), |block| block.place(row)),
        metric: row.metric.clone(),
        method: row.method.clone(),
    }
}

/// Tests whether two runs of an audit differ by more than Monte Carlo error.
///
/// Rows are matched by their cell, metric, method, confidence and settings. Two runs that differ only
/// in their seeds are found to differ in under 1% of pairs, however many rows they have. Fails if
/// the runs have no figure in common.
pub fn compare(old: &AuditResults, new: &AuditResults) -> Result<Comparison> {
    let old_rows: Vec<_> = placed(old).collect();
    let mut unmatched: HashMap<_, VecDeque<_>> = HashMap::new();
    for (place, &row) in old_rows.iter().enumerate() {
        unmatched.entry(subject(row)).or_default().push_back(place);
    }
    let (mut changes, mut only_in_new) = (Vec::new(), Vec::new());
    let (mut rows_compared, mut figures_compared) = (0, 0);
    for row in placed(new) {
        let Some(place) = unmatched.get_mut(&subject(row)).and_then(VecDeque::pop_front) else {
            only_in_new.push(name(row));
            continue;
        };
        rows_compared += 1;
        for statistic in STATISTICS.iter().filter(|statistic| statistic.is_compared) {
            let pair = (statistic.read)(old_rows[place].1).zip((statistic.read)(row.1));
            let Some((old, new)) = pair else { continue };
            let Some(p) = p_value(old, new) else { continue };
            figures_compared += 1;
            let (figure, old, new) = (statistic.name, old.value(), new.value());
            changes.extend((p < LEVEL).then(|| Change { row: name(row), figure, old, new, p }));
        }
    }
    if figures_compared == 0 {
        return Err(Error::new(format!("it has no row in common with {}", old.grid.source))
            .in_file(&new.grid.source)
            .fix("compare runs with the same cells, metrics and names of methods"));
    }
    // Bonferroni's correction holds however the figures depend on each other.
    let threshold = LEVEL / figures_compared as f64;
    changes.retain(|change| change.p < threshold);
    changes.sort_by(|a, b| a.p.total_cmp(&b.p));
    let mut lacking: Vec<_> = unmatched.into_values().flatten().collect();
    lacking.sort_unstable();
    Ok(Comparison {
        schema: crate::base::SCHEMA,
        kind: "comparison",
        verdict: match (changes.is_empty(), lacking.is_empty()) {
            (false, _) => Verdict::Fail,
            (true, false) => Verdict::InsufficientEvidence,
            (true, true) => Verdict::Pass,
        },
        rows_compared,
        figures_compared,
        threshold,
        changes,
        only_in_old: lacking.into_iter().map(|place| name(old_rows[place])).collect(),
        only_in_new,
    })
}
