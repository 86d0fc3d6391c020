//! The first simulations of the worst cells, drawn again from the seed for a page to show.

use crate::audit::{
    AuditResults, Expect, Grid, GridBlock, Progress, Registry, Row, Runner, Schedule, Selection,
    Shard, TrialOutcome,
};
use crate::base::error::{Error, Result};

const MOST_RIVALS: usize = 6;
const MOST_DRAWN: u64 = 100;
/// Fewer studies are drawn from a large cell, so that drawing takes about this long at most.
const MOST_SECONDS: f64 = 5.0;

/// The outcomes of one row's first simulations, or why they could not be drawn.
pub(crate) struct Redrawn<'a> {
    pub row: &'a Row,
    pub outcomes: Result<Vec<TrialOutcome>>,
}

impl AuditResults {
    /// The worst row of all, and then the worst that is expected to hold if that is another.
    pub(crate) fn redraw_worst(
        &self,
        registry: &Registry,
        allow_commands: bool,
    ) -> Vec<Redrawn<'_>> {
        let has_intervals = self.results.iter().any(|row| row.coverage.is_some());
        let is_drawable = |row: &Row| match has_intervals {
            true => row.coverage.is_some(),
            false => row.claim == "mean_at_most" && row.measured.is_some(),
        };
        let by_block = self.rows_by_block();
        let worst = |only_trusted: bool| {
            let all = self.grid.blocks.iter().flat_map(|block| {
                by_block.get(&*block.name).into_iter().flatten().map(move |&row| (block, row))
            });
            let is_trusted = |block: &GridBlock, row: &Row| {
                block.intervals.get(row.interval).is_some_and(|it| it.expect == Some(Expect::Holds))
            };
            all.filter(|(block, row)| is_drawable(row) && (!only_trusted || is_trusted(block, row)))
                .max_by(|a, b| a.1.compare(b.1))
        };
        let mut chosen: Vec<_> = [false, true].into_iter().filter_map(worst).collect();
        chosen.dedup_by(|a, b| std::ptr::eq(a.1, b.1));
        let redraw = |(block, row)| Redrawn {
            row,
            outcomes: draw_again(self, (block, row), registry, allow_commands, MOST_SECONDS),
        };
        chosen.into_iter().map(redraw).collect()
    }

    /// The other methods for the metric of the first of `worst`, on the same studies.
    pub(crate) fn redraw_rivals(
        &self,
        worst: &[Redrawn<'_>],
        registry: &Registry,
        allow_commands: bool,
    ) -> Vec<Redrawn<'_>> {
        let Some(Redrawn { row: first, .. }) = worst.first() else { return Vec::new() };
        let block = self.grid.blocks.iter().find(|block| block.name == first.block);
        let rivals = self.results.iter().filter(|row| {
            (&row.block, &row.cell_id, &row.metric) == (&first.block, &first.cell_id, &first.metric)
                && row.coverage.is_some()
                && worst.iter().all(|drawn| !std::ptr::eq(drawn.row, *row))
        });
        let seconds = MOST_SECONDS / MOST_RIVALS as f64;
        let redraw = |row| {
            let outcomes = draw_again(self, (block?, row), registry, allow_commands, seconds);
            Some(Redrawn { row, outcomes })
        };
        rivals.take(MOST_RIVALS).filter_map(redraw).collect()
    }
}

/// A study depends on the seed and its cell alone, so a grid of this one row gives the same ones.
fn draw_again(
    results: &AuditResults,
    (block, row): (&GridBlock, &Row),
    registry: &Registry,
    allow_commands: bool,
    seconds: f64,
) -> Result<Vec<TrialOutcome>> {
    if results.generator != aided_core::GENERATOR {
        return Err(Error::new("another release's generator made these results"));
    }
    let mut block = block.clone();
    block.intervals = block.intervals.get(row.interval).cloned().into_iter().collect();
    (block.base, block.replications) = (row.cell.to_parameters(), 1);
    block.baseline = None;
    block.sweep.clear();
    let schedule = Schedule::new(Grid { blocks: vec![block], ..results.grid.clone() }, registry)?;
    let part = Selection::Cell(row.cell_id.clone()).of(&schedule)?;
    let runner = Runner::new(&schedule, &part, allow_commands)?;
    let affordable = seconds / runner.seconds_left(&Progress::new(&schedule, Shard::WHOLE));
    match MOST_DRAWN.min(row.replications).min(affordable as u64) {
        0 => Err(Error::new("even one study of this cell takes too long")),
        count => Ok(runner
            .replay(part.jobs[0], 0..count)?
            .into_iter()
            .flat_map(|it| it.outcomes)
            .collect()),
    }
}
