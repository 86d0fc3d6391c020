//! A grid, checked and laid out cell by cell.

use std::collections::HashSet;
use std::sync::Arc;

use super::cell_parameters::ParameterPool;
use super::kind_fields;
use super::layout::{self, Job, Layout};
use crate::audit::search::Hunt;
use crate::audit::{
    Cell, Grid, GridBlock, IntervalCheck, Measures, Programs, Promise, Registry, Simulator,
};
use crate::base::error::{Error, Result};
use crate::base::wording::thousands;

const MOST_CELLS: u64 = 100_000;
/// Cells times the entries of `intervals`, over all blocks.
const MOST_ROWS: u64 = 1_000_000;
/// Bias-eliminated coverage keeps two bounds for each, and their file must stay under 1 GiB.
const MOST_KEPT_INTERVALS: u64 = 20_000_000;

pub(crate) struct Schedule {
    pub grid: Grid,
    pub(in crate::audit) jobs: Vec<Job>,
    pub(in crate::audit) hunts: Vec<Hunt>,
    /// The rows and the searches together, which share the chance of a false refutation.
    pub(in crate::audit) claims_tested: usize,
    pub(in crate::audit) registry: Registry,
    /// The outside methods and worlds that are running.
    pub(in crate::audit) programs: Arc<Programs>,
    /// The world of each block.
    worlds: Vec<Arc<dyn Simulator>>,
}

/// Some of the cells and the searches of a schedule, by their places in it.
#[derive(Default)]
pub(crate) struct Part {
    pub jobs: Vec<usize>,
    pub hunts: Vec<usize>,
}

impl Schedule {
    pub(crate) fn new(mut grid: Grid, registry: &Registry) -> Result<Self> {
        let size = |block: &GridBlock| {
            block
                .sweep
                .values()
                .filter(|_| block.search.is_empty())
                .fold(1, |cells: u64, values| cells.saturating_mul(values.len() as u64))
        };
        let cells = grid.blocks.iter().map(size).fold(0, u64::saturating_add);
        if !(1..=MOST_CELLS).contains(&cells) {
            let cause =
                format!("the grid is too large to finish: it has {} cells", thousands(cells));
            let cause = if cells == 0 { "the grid has no cell".into() } else { cause };
            return Err(grid.locate(
                Error::new(cause).fix(format!("sweep 1 to {} cells", thousands(MOST_CELLS))),
                None,
            ));
        }
        let rows: u64 =
            grid.blocks.iter().map(|block| size(block) * block.intervals.len() as u64).sum();
        if rows > MOST_ROWS {
            let cause = format!(
                "the grid is too large to finish: its cells and intervals make {} rows",
                thousands(rows)
            );
            let fix = format!("split it into grids of at most {} rows", thousands(MOST_ROWS));
            return Err(grid.locate(Error::new(cause).fix(fix), None));
        }
        let (mut jobs, mut worlds, mut pool) = (Vec::new(), Vec::new(), ParameterPool::default());
        let (programs, mut hunts) = (Arc::new(Programs::new(&grid.folder)), Vec::new());
        let registry = registry.with_worlds_of(&mut grid)?;
        for index in 0..grid.blocks.len() {
            let world = registry.world_of(&grid.blocks[index], &programs);
            let world = world.map_err(|error| grid.locate(error, None))?;
            let (block, place) = (&mut grid.blocks[index], (index, grid.seed, &*world));
            let laid_out = layout::complete_checks(block, &*world, &registry).and_then(|()| {
                match block.search.is_empty() {
                    true => layout::cells(block, place, &mut pool).map(|it| jobs.extend(it)),
                    false => Hunt::all_of(block, place).map(|it| hunts.extend(it)),
                }
            });
            laid_out.map_err(|error| grid.locate(error, None))?;
            worlds.push(world);
        }
        let claims_tested = jobs.iter().map(|job| job.rows.len()).sum::<usize>() + hunts.len();
        let schedule = Self { grid, jobs, hunts, claims_tested, registry, programs, worlds };
        schedule.refuse_silences()?;
        schedule.refuse_idle_baselines()?;
        schedule.refuse_keeping_too_much()?;
        Ok(schedule)
    }

    pub(in crate::audit) fn block(&self, job: &Job) -> &GridBlock {
        &self.grid.blocks[job.block]
    }

    pub(in crate::audit) fn checks<'a>(
        &'a self,
        job: &'a Job,
    ) -> impl Iterator<Item = &'a IntervalCheck> {
        job.rows.iter().map(|&(check, _)| &self.block(job).intervals[check])
    }

    /// Every row in order: its job, its entry's place in `intervals`, and its claim.
    pub(in crate::audit) fn rows(&self) -> impl Iterator<Item = (&Job, usize, Promise)> {
        self.jobs.iter().flat_map(|job| job.rows.iter().map(move |&(at, claim)| (job, at, claim)))
    }

    /// Leaves a parameter that is at its default out of the grid and its rows.
    pub(in crate::audit) fn forget_parameter(&mut self, name: &str) {
        for block in &mut self.grid.blocks {
            block.base.shift_remove(name);
        }
        self.jobs.iter_mut().for_each(|job| job.parameters = job.parameters.without(name));
    }

    /// Cells are made anew when needed, since holding all of them could take much memory.
    pub(in crate::audit) fn cell(&self, job: &Job) -> Result<Box<dyn Cell>> {
        let made = kind_fields::cell(&*self.worlds[job.block], &job.parameters.to_parameters());
        made.map(|(cell, _)| cell).map_err(|refusal| *refusal.error)
    }

    /// Fails if drawing from this block would start a program.
    pub(in crate::audit) fn refuse_outside_world(&self, block: usize) -> Result<()> {
        let block = &self.grid.blocks[block];
        self.grid.refuse_command(block.command.as_deref(), block.command_line)
    }

    /// The jobs of the cell with this id: one for each block that holds it.
    pub(crate) fn find(&self, id: &str) -> Result<Vec<usize>> {
        let found: Vec<_> = (0..self.jobs.len()).filter(|&job| self.jobs[job].id == id).collect();
        if found.is_empty() {
            let error = Error::new(format!("there is no cell `{id}`"));
            let fix = self.jobs.first().map_or(
                "give a block and parameters, as in {BLOCK: {people: 6}}".into(),
                |first| format!("take a `cell_id` from the results; the first is {}", first.id),
            );
            return Err(self.grid.locate(error.fix(fix), None));
        }
        Ok(found)
    }

    pub(crate) fn whole(&self) -> Part {
        Part { jobs: (0..self.jobs.len()).collect(), hunts: (0..self.hunts.len()).collect() }
    }

    /// Where the budget of the costliest search was written, if it was.
    pub(crate) fn line_of_budget(&self) -> Option<u64> {
        let seconds = |hunt: &&Hunt| hunt.seconds_left(&Default::default()) * hunt.strands as f64;
        let costliest = self.hunts.iter().max_by(|a, b| seconds(a).total_cmp(&seconds(b)))?;
        self.grid.blocks[costliest.block].lines.get("budget").copied()
    }

    pub(in crate::audit) fn layout(&self, block: usize) -> Layout<'_> {
        let world = &*self.worlds[block];
        Layout { block: &self.grid.blocks[block], index: block, seed: self.grid.seed, world }
    }

    /// One replication of a job as a file.
    pub(crate) fn simulate(
        &self,
        job: usize,
        replication: u64,
        allow_commands: bool,
    ) -> Result<Vec<u8>> {
        let (job, mut file) = (&self.jobs[job], Vec::new());
        if !allow_commands {
            self.refuse_outside_world(job.block)?;
        }
        let written = self.cell(job)?.write(&job.seed, replication, &mut file);
        written.map_err(|cause| cause.downcast().unwrap_or_else(Error::from))?;
        self.end_programs().map(|()| file)
    }

    /// Fails if a program that was asked has fallen behind with its answers.
    pub(in crate::audit) fn end_programs(&self) -> Result<()> {
        self.programs.finish().map_err(|error| self.grid.locate(error, None))
    }

    /// A baseline that several blocks inherit need only serve in one of them.
    fn refuse_idle_baselines(&self) -> Result<()> {
        let paired = self.jobs.iter().filter(|job| job.baselines.iter().any(Option::is_some));
        let used: HashSet<_> = paired.map(|job| &self.block(job).baseline).collect();
        for block in self.grid.blocks.iter().filter(|block| !used.contains(&block.baseline)) {
            if let Some(method) = &block.baseline {
                let error =
                    Error::new(format!("no entry can be set against the baseline `{method}`"))
                        .fix("list that method and another under `intervals`, for the same metric");
                return Err(self.grid.locate(error, block.baseline_line));
            }
        }
        Ok(())
    }

    fn refuse_keeping_too_much(&self) -> Result<()> {
        let with_intervals = self.rows().filter(|(_, _, claim)| *claim == Promise::Coverage);
        let kept: u64 = with_intervals.map(|(job, ..)| self.block(job).replications).sum();
        if self.grid.measures < Measures::All || kept <= MOST_KEPT_INTERVALS {
            return Ok(());
        }
        let cause = format!("`measures: all` would keep {} intervals in memory", thousands(kept));
        let fix = format!(
            "keep rows times replications to {}, or use `measures: standard`",
            thousands(MOST_KEPT_INTERVALS)
        );
        Err(self.grid.locate(Error::new(cause).fix(fix), None))
    }

    /// Refuses an entry that applies to no cell, and a cell to which no entry applies. An entry that
    /// several blocks inherit need only apply in one of them. A stored grid has no lines, and may
    /// have been run when both were passed over.
    fn refuse_silences(&self) -> Result<()> {
        let key = |check: &IntervalCheck| {
            (check.metric.clone(), check.method.clone(), check.particulars(), check.line)
        };
        let searched = self.hunts.iter().map(|hunt| (hunt.block, hunt.entry));
        let entries: HashSet<_> =
            self.rows().map(|(job, entry, _)| (job.block, entry)).chain(searched).collect();
        let used: HashSet<_> = entries
            .iter()
            .map(|&(block, entry)| key(&self.grid.blocks[block].intervals[entry]))
            .collect();
        let blocks_with_rows: HashSet<_> = entries.iter().map(|entry| entry.0).collect();
        for (index, block) in self.grid.blocks.iter().enumerate() {
            let is_idle = |check: &&IntervalCheck| {
                !blocks_with_rows.contains(&index)
                    || check.line.is_some() && !used.contains(&key(check))
            };
            if let Some(idle) = block.intervals.iter().find(is_idle) {
                let (metric, method) = (&idle.metric, &idle.method);
                let error = Error::new(format!(
                    "`{metric}` by `{method}` applies to no cell of the block `{}`",
                    block.name
                ));
                let fix = match idle.looks {
                    Some(_) => {
                        "it needs a design that can measure it, and enough people for the first look"
                    }
                    None => "remove it, or add a design that can measure it",
                };
                return Err(self.grid.locate(error.fix(fix), idle.line));
            }
            let line = block.sweep.keys().find_map(|name| block.lines.get(name));
            if let Some((cell, &line)) = block.idle_cell.as_ref().zip(line) {
                let error = Error::new(format!(
                    "no entry of the block `{}` applies to the cell with {cell}",
                    block.name
                ));
                let fix =
                    "take that value out of the sweep, or add an entry that the cell can measure";
                return Err(self.grid.locate(error.fix(fix), Some(line)));
            }
        }
        Ok(())
    }
}
