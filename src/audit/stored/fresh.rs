//! Testing stored expectations again on studies from another seed, which any version can draw.

use std::collections::{HashMap, VecDeque};
use std::path::PathBuf;

use serde::Deserialize;

use crate::audit::{
    AuditResults, Differences, Expectation, FreshTest, Grid, GridBlock, IntervalCheck,
    MOST_REPLICATIONS, Measures, Search, SearchFinding, Stored, Verification,
};
use crate::base::error::{Error, Result};
use crate::measure::Verdict;

/// A test that holds at any stop needs more studies where a cell is near its limit.
const ROOM: u64 = 4;

impl Stored {
    /// The entries that expect something, to be drawn from `seed` until they are resolved.
    pub(crate) fn fresh_grid(&self, seed: u64, folder: PathBuf) -> Result<Grid> {
        let searches = self
            .head
            .searches
            .as_ref()
            .and_then(|it| Vec::<Search>::deserialize(it).ok())
            .unwrap_or_default();
        let (stored, mut blocks) = (self.expectations(), Vec::new());
        for block in &self.head.grid.blocks {
            let expected = block.intervals.iter().enumerate().filter(|it| it.1.expect.is_some());
            let with = |intervals: Vec<IntervalCheck>| {
                let replications = block.replications.saturating_mul(ROOM).min(MOST_REPLICATIONS);
                GridBlock { intervals, replications, baseline: None, ..block.clone() }
            };
            if block.search.is_empty() {
                // An entry that a block inherits may fit none of its cells.
                let has_rows = |check: &&IntervalCheck| {
                    stored.iter().any(|it| {
                        (&it.block, &it.metric, &it.method)
                            == (&block.name, &check.metric, &check.method)
                    })
                };
                let checks = Vec::from_iter(expected.map(|it| it.1).filter(has_rows).cloned());
                blocks.extend((!checks.is_empty()).then(|| with(checks)));
                continue;
            }
            for (entry, check) in expected {
                let own =
                    searches.iter().find(|it| (&it.block, it.interval) == (&block.name, entry));
                // A refutation rests on its world, which another search might not find again.
                blocks.extend(own.map(|search| match search.finding {
                    SearchFinding::Refuted => {
                        let cell = with(vec![check.clone()]).at(search.worst.cell.clone());
                        let replications =
                            search.worst.replications.saturating_mul(ROOM).min(MOST_REPLICATIONS);
                        GridBlock { replications, ..cell }
                    }
                    SearchFinding::NotFound => with(vec![check.clone()]),
                }));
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
        fresh
            .expectations
            .iter()
            .for_each(|it| verdicts.entry(key(it)).or_default().push_back(it.verdict));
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
        Verification { cells, cells_run: cells, fresh: Some(test), ..verification }
    }
}
