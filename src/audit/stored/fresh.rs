//! Testing stored expectations again on studies from another seed, which any version can draw.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;

use serde::Deserialize;

use crate::audit::search::LEAST_BUDGET;
use crate::audit::{
    AuditResults, Differences, Expectation, Finding, FreshTest, Grid, GridBlock, IntervalCheck,
    MOST_REPLICATIONS, Measures, Row, Search, SearchFinding, Stored, Verification,
};
use crate::base::error::{Error, Result};
use crate::measure::Verdict;

/// A test that holds at any stop needs more studies where a cell is near its limit.
const ROOM: u64 = 4;
/// A search that found nothing is made again with one in so many of its studies.
const SEARCH_DIVISOR: u64 = 10;

/// `block` with only these entries, and with room for more than so many `replications`.
fn narrowed(block: &GridBlock, intervals: &[&IntervalCheck], replications: u64) -> GridBlock {
    GridBlock {
        intervals: intervals.iter().copied().cloned().collect(),
        replications: replications.saturating_mul(ROOM).min(MOST_REPLICATIONS),
        baseline: None,
        ..block.clone()
    }
}

/// The tests of one stored search: its worst world, and a new search if it found nothing.
fn tests_of_search(block: &GridBlock, check: &IntervalCheck, search: &Search) -> Vec<GridBlock> {
    let replications = search.worst.replications.max(LEAST_BUDGET);
    let worst = narrowed(block, &[check], replications).at(search.worst.cell.clone());
    let budget = check.budget.map(|budget| budget / SEARCH_DIVISOR);
    let is_due = search.finding == SearchFinding::NotFound && budget >= Some(LEAST_BUDGET);
    let anew = || {
        narrowed(
            block,
            &[&IntervalCheck { budget, expect: None, ..check.clone() }],
            block.replications,
        )
    };
    [worst].into_iter().chain(is_due.then(anew)).collect()
}

/// The figure of a row as a multiple of its limit.
fn excess(row: &Row) -> f64 {
    let defined = row.replications.saturating_sub(row.undefined) as f64;
    row.measured.unwrap_or(row.lower_misses.max(row.upper_misses) as f64 / defined) / row.limit
}

impl Stored {
    /// The entries that expect something, to be drawn from `seed` until they are resolved.
    pub(crate) fn fresh_grid(&self, seed: u64, folder: PathBuf) -> Result<Grid> {
        let (searches, refutations) = (self.searches(), self.clearest_refutations()?);
        let (stored, mut blocks) = (self.expectations(), Vec::new());
        for block in &self.head.grid.blocks {
            // An entry that a block inherits may fit none of its cells.
            let is_judged = |(_, check): &(usize, &IntervalCheck)| {
                let own = (&block.name, &check.metric, &check.method);
                check.expect.is_some()
                    && stored.iter().any(|it| (&it.block, &it.metric, &it.method) == own)
            };
            let expected = Vec::from_iter(block.intervals.iter().enumerate().filter(is_judged));
            if !block.search.is_empty() {
                for (entry, check) in expected {
                    let is_own = |it: &&Search| (&it.block, it.interval) == (&block.name, entry);
                    let own = searches.iter().find(is_own);
                    blocks.extend(own.iter().flat_map(|it| tests_of_search(block, check, it)));
                }
                continue;
            }
            // One cell is enough to refute a claim, and the others might take long to settle.
            let refutation = |entry: usize| {
                refutations.get(&(block.name.clone(), entry)).filter(|_| !block.sweep.is_empty())
            };
            for run in expected.chunk_by(|a, b| refutation(a.0).or(refutation(b.0)).is_none()) {
                let checks = Vec::from_iter(run.iter().map(|it| it.1));
                let own = narrowed(block, &checks, block.replications);
                blocks.push(match refutation(run[0].0) {
                    Some(row) => own.at(row.cell.to_parameters()),
                    None => own,
                });
            }
        }
        if blocks.is_empty() {
            return Err(Error::new("it expects nothing, so there is nothing to test afresh")
                .in_file(self.path.display())
                .fix("leave out --fresh to draw its own studies again"));
        }
        let (measures, until_resolved) = (Measures::Basic, true);
        Ok(Grid { seed, blocks, measures, until_resolved, folder, ..self.head.grid.clone() })
    }

    /// By block and entry, the refuted row that is furthest over its limit.
    fn clearest_refutations(&self) -> Result<HashMap<(String, usize), Row>> {
        let rows =
            self.parts()?.1.into_iter().flat_map(|row| serde_json::from_str::<Row>(row.get()));
        let mut refuted = Vec::from_iter(rows.filter(|row| row.finding == Finding::Refuted));
        refuted.sort_by(|a, b| excess(a).total_cmp(&excess(b)));
        Ok(refuted.into_iter().map(|row| ((row.block.clone(), row.interval), row)).collect())
    }

    fn searches(&self) -> Vec<Search> {
        self.head.searches.as_ref().and_then(|it| Vec::deserialize(it).ok()).unwrap_or_default()
    }

    fn expectations(&self) -> Vec<Expectation> {
        self.head.expectations.as_ref().and_then(|it| Vec::deserialize(it).ok()).unwrap_or_default()
    }

    /// Sets the stored expectations against those of `fresh`. `checked` is the file held to its own counts.
    pub(crate) fn verify_fresh(
        &self,
        fresh: &AuditResults,
        checked: Option<Verification>,
    ) -> Verification {
        let mut found = checked.map_or_else(Differences::default, |checked| checked.differences);
        let mut verdicts = HashMap::<_, VecDeque<_>>::new();
        let key =
            |it: &Expectation| (it.block.clone(), it.metric.clone(), it.method.clone(), it.expect);
        for expectation in &fresh.expectations {
            verdicts.entry(key(expectation)).or_default().push_back(expectation.verdict);
        }
        for Search { block, metric, method, finding, .. } in &fresh.searches {
            if *finding == SearchFinding::Refuted {
                found.add(format_args!(
                    "{block}, {metric} by {method}: its search found nothing, but a fresh one refutes it"
                ));
            }
        }
        let (stored, mut open) = (self.expectations(), Differences::default());
        for expectation in &stored {
            let Expectation { block, metric, method, verdict: recorded, .. } = expectation;
            let name =
                format!("{block}, {metric} by {method}: it is stored as {}", recorded.name());
            match verdicts.get_mut(&key(expectation)).and_then(VecDeque::pop_front) {
                None => found.add(format_args!("{name}, but the grid expects no such thing")),
                Some(verdict)
                    if verdict == *recorded || *recorded == Verdict::InsufficientEvidence => {}
                Some(Verdict::InsufficientEvidence) => {
                    open.add(format_args!("{name}, and is left open"))
                }
                Some(verdict) => {
                    found.add(format_args!("{name}, but fresh studies give {}", verdict.name()))
                }
            }
        }
        if self.verdict() != stored.iter().map(|it| it.verdict).max() {
            found.add("verdict is not the worst of those of the expectations");
        }
        let reason = (found.listed.is_empty() && !open.listed.is_empty()).then(|| {
            found = open;
            "Fresh studies contradict none of its expectations, but do not settle those below."
                .into()
        });
        let cells = fresh.cells().count();
        let test = FreshTest {
            seed: fresh.grid.seed,
            expectations: stored.len(),
            simulations: fresh.simulations(),
        };
        let verification = Verification::new(&self.path, self.verdict(), found, reason);
        let (searches, searches_run) = (self.searches().len(), fresh.searches.len());
        Verification {
            cells,
            cells_run: cells,
            searches,
            searches_run,
            fresh: Some(test),
            ..verification
        }
    }
}
