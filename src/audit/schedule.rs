//! A grid, checked and laid out cell by cell.

use std::collections::HashSet;

use aided_sim::Seed;
use sha2::{Digest, Sha256};

use super::cell_parameters::{CellParameters, ParameterPool};
use super::{
    Cell, Claim, Grid, GridBlock, IntervalCheck, Parameters, Refusal, Registry, Simulator,
};
use crate::base::error::{Error, Result};
use crate::base::wording::thousands;

pub(crate) const MOST_REPLICATIONS: u64 = 1_000_000_000_000;
const MOST_CELLS: u64 = 100_000;
/// Cells times the entries of `intervals`, over all blocks.
const MOST_ROWS: u64 = 1_000_000;
/// Each thread holds a whole file in memory to send it through the gate.
const MOST_GATED_ROWS: u64 = 1_000_000;
/// A guess at the seconds that an outside method takes for one study.
const OUTSIDE_COST: f64 = 2e-4;

pub(crate) struct Schedule {
    pub grid: Grid,
    pub(super) jobs: Vec<Job>,
    pub(super) registry: Registry,
}

/// One cell of one block.
pub(super) struct Job {
    pub block: usize,
    pub id: String,
    pub seed: Seed,
    pub parameters: CellParameters,
    /// The checks that apply, by their place in the block, each with what it claims here.
    pub rows: Vec<(usize, Claim)>,
    /// Roughly the processor seconds of one replication.
    pub cost: f64,
}

impl Schedule {
    pub(crate) fn new(mut grid: Grid, registry: &Registry) -> Result<Self> {
        let size = |block: &GridBlock| {
            block
                .sweep
                .values()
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
        let (mut jobs, mut pool) = (Vec::new(), ParameterPool::default());
        for index in 0..grid.blocks.len() {
            let laid_out = lay_out(&mut grid.blocks[index], index, grid.seed, registry, &mut pool);
            jobs.extend(laid_out.map_err(|error| grid.locate(error, None))?);
        }
        let schedule = Self { grid, jobs, registry: registry.clone() };
        schedule.refuse_idle_checks()?;
        Ok(schedule)
    }

    pub(super) fn block(&self, job: &Job) -> &GridBlock {
        &self.grid.blocks[job.block]
    }

    pub(super) fn checks<'a>(&'a self, job: &'a Job) -> impl Iterator<Item = &'a IntervalCheck> {
        job.rows.iter().map(|&(check, _)| &self.block(job).intervals[check])
    }

    /// Every row in order: its job, its entry's place in `intervals`, and its claim.
    pub(super) fn rows(&self) -> impl Iterator<Item = (&Job, usize, Claim)> {
        self.jobs.iter().flat_map(|job| job.rows.iter().map(move |&(at, claim)| (job, at, claim)))
    }

    /// Leaves a parameter that is at its default out of the grid and its rows.
    pub(super) fn forget_parameter(&mut self, name: &str) {
        for block in &mut self.grid.blocks {
            block.base.shift_remove(name);
        }
        self.jobs.iter_mut().for_each(|job| job.parameters = job.parameters.without(name));
    }

    /// Cells are made anew when needed, since holding all of them could take much memory.
    pub(super) fn cell(&self, job: &Job) -> Result<Box<dyn Cell>> {
        self.registry
            .world(&self.block(job).world)?
            .cell(&job.parameters.to_parameters())
            .map_err(|refusal| *refusal.error)
    }

    /// The jobs of the cell with this id: one for each block that holds it.
    pub(crate) fn find(&self, id: &str) -> Result<Vec<usize>> {
        let found: Vec<_> = (0..self.jobs.len()).filter(|&job| self.jobs[job].id == id).collect();
        if found.is_empty() {
            let error = Error::new(format!("there is no cell `{id}`"));
            let fix =
                format!("take a `cell_id` from the results; the first is {}", self.jobs[0].id);
            return Err(self.grid.locate(error.fix(fix), None));
        }
        Ok(found)
    }

    pub(crate) fn all(&self) -> Vec<usize> {
        (0..self.jobs.len()).collect()
    }

    /// One replication of a cell as a file.
    pub(crate) fn simulate(&self, id: &str, replication: u64) -> Result<Vec<u8>> {
        let (job, mut file) = (&self.jobs[self.find(id)?[0]], Vec::new());
        self.cell(job)?.write(&job.seed, replication, &mut file)?;
        Ok(file)
    }

    /// An entry that several blocks inherit need only apply in one of them.
    fn refuse_idle_checks(&self) -> Result<()> {
        let used: HashSet<_> = self
            .jobs
            .iter()
            .flat_map(|job| self.checks(job))
            .map(|check| (&check.metric, check.line))
            .collect();
        let blocks_with_rows: HashSet<_> = self.jobs.iter().map(|job| job.block).collect();
        for (index, block) in self.grid.blocks.iter().enumerate() {
            let has_rows = blocks_with_rows.contains(&index);
            if let Some(idle) = block
                .intervals
                .iter()
                .find(|check| !has_rows || !used.contains(&(&check.metric, check.line)))
            {
                let error = Error::new(format!(
                    "`{}` applies to no cell of the block `{}`",
                    idle.metric, block.name
                ));
                let fix = match idle.looks {
                    Some(_) => {
                        "it needs a design that can measure it, and enough people for the first look"
                    }
                    None => "remove it, or add a design that can measure it",
                };
                return Err(self.grid.locate(error.fix(fix), idle.line));
            }
        }
        Ok(())
    }
}

fn lay_out(
    block: &mut GridBlock,
    index: usize,
    seed: u64,
    registry: &Registry,
    pool: &mut ParameterPool,
) -> Result<Vec<Job>> {
    let world = registry.world(&block.world)?;
    complete_checks(block, world, registry)?;
    let (mut jobs, mut ids, mut first) = (Vec::new(), HashSet::new(), None);
    for given in combinations(block) {
        let cell = world.cell(&given).map_err(|Refusal { parameter, error }| {
            block.lines.get(&parameter).into_iter().fold(*error, |error, &line| error.at_line(line))
        })?;
        let description = cell.describe();
        let identity = format!("{} {}", world.name(), description.identity);
        let id = hex::encode(&Sha256::digest(&identity)[..6]);
        if !ids.insert(id.clone()) {
            let error = Error::new(format!("the sweep of `{}` makes one cell twice", block.name))
                .fix("list each value once");
            return Err(block
                .sweep
                .keys()
                .filter_map(|name| block.lines.get(name))
                .fold(error, |error, &line| error.at_line(line)));
        }
        let claims = block.intervals.iter().enumerate().filter_map(|(at, check)| {
            let claim = cell.claim(check)?;
            Some((at, check.gate_claim().unwrap_or(claim)))
        });
        let rows: Vec<_> = claims.collect();
        let (outside, own): (Vec<_>, Vec<_>) =
            rows.iter().map(|&(at, _)| &block.intervals[at]).partition(|check| check.is_outside());
        let (gated, own): (Vec<_>, Vec<_>) = own.into_iter().partition(|check| check.is_gated());
        let too_many = cell.rows_in_file().filter(|&rows| rows > MOST_GATED_ROWS);
        if let Some((check, rows)) = gated.first().zip(too_many) {
            let cause =
                format!("a file of {} rows is too large to send through the gate", thousands(rows));
            let fix = format!(
                "keep each cell to {} rows, or remove `through`",
                thousands(MOST_GATED_ROWS)
            );
            return Err(check.line.into_iter().fold(Error::new(cause).fix(fix), Error::at_line));
        }
        let cost = cell.cost(&own)
            + cell.cost_through_gate() * gated.len() as f64
            + OUTSIDE_COST * outside.len() as f64;
        first.get_or_insert_with(|| description.parameters.clone());
        if !rows.is_empty() {
            let seed = Seed::new(seed).child(&identity);
            jobs.push(Job {
                block: index,
                id,
                seed,
                parameters: pool.share(&description.parameters),
                rows,
                cost,
            });
        }
    }
    block.base = first.unwrap_or_default();
    block.base.retain(|name, _| !block.sweep.contains_key(name));
    Ok(jobs)
}

fn complete_checks(
    block: &mut GridBlock,
    world: &dyn Simulator,
    registry: &Registry,
) -> Result<()> {
    if block.intervals.is_empty() || !(1..=MOST_REPLICATIONS).contains(&block.replications) {
        let error =
            Error::new(format!("`{}` has no intervals or no replications to run", block.name));
        return Err(error.fix("add `intervals: [{metric: accuracy_difference, expect: holds}]`"));
    }
    let mut listed = HashSet::new();
    for check in &mut block.intervals {
        let line = check.line;
        let locate = |error| line.into_iter().fold(error, Error::at_line);
        check.is_callers = check.command.is_none() && registry.method(&check.method).is_some();
        check.validate().and_then(|()| world.complete(check)).map_err(locate)?;
        if check.looks.is_some() && !world.takes_looks(check) {
            let cause = format!("`{}` cannot be taken again as people arrive", check.metric);
            let fix = "`looks` is for means over people in the world `study`, such as `accuracy_difference`";
            return Err(locate(Error::new(cause).fix(fix)));
        }
        if !listed.insert((check.metric.clone(), check.method.clone(), check.particulars())) {
            return Err(locate(
                Error::new(format!("`{}` by `{}` is listed twice", check.metric, check.method))
                    .fix("keep one"),
            ));
        }
    }
    Ok(())
}

/// Every combination of the sweep over the base, the last parameter changing fastest.
fn combinations(block: &GridBlock) -> impl Iterator<Item = Parameters> {
    (0..block.sweep.values().map(Vec::len).product()).map(|mut number: usize| {
        let mut parameters = block.base.clone();
        for (name, values) in block.sweep.iter().rev() {
            parameters.insert(name.clone(), values[number % values.len()].clone());
            number /= values.len();
        }
        parameters
    })
}
