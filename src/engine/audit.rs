//! Running a grid: whole, in shards, or one study at a time.

use std::path::{Path, PathBuf};

use super::Like;
use super::run::{Observer, RunEvent, RunOptions};
use crate::audit::{
    AuditResults, Grid, Keeping, MOST_REPLICATIONS, Measures, Part, Progress, ReplayedRow, Runner,
    SHIPPED, Schedule, Selection, Shard, Store, Stored,
};
use crate::base::error::{Error, Result};
use crate::base::files::{self, FolderLock, RunFiles};
use crate::table::Columns;

/// A grid to audit. A `&str` can be given wherever this is wanted, and is taken as a name.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum GridSource {
    /// The path of a grid file, or else the name of a shipped grid such as `headline`.
    Named(String),
    /// A grid as YAML or JSON text.
    Text(String),
    /// Three worlds that are made from a file of your own.
    Like(Box<Like>),
}

impl From<Like> for GridSource {
    fn from(like: Like) -> Self {
        Self::Like(like.into())
    }
}

impl GridSource {
    fn load(&self, run: &RunOptions) -> Result<Grid> {
        match self {
            Self::Named(name) => Grid::load(name, &run.registry),
            Self::Text(text) => Grid::parse(text, "grid", &run.registry),
            Self::Like(like) => like.grid(),
        }
    }

    /// Adds the files that `grid` comes from, or that it names.
    fn inputs(&self, grid: &Grid, files: RunFiles) -> RunFiles {
        let path = if let Self::Named(name) = self { Some(name) } else { None };
        (files.reads("the grid", path).reads("an outside method", grid.command_files()))
            .reads("the input", grid.like.iter().flat_map(|like| &like.files))
    }
}

/// Lays `grid` out, with the part of it that `cell` names by its id, or by its block and parameters.
fn lay_out(mut grid: Grid, cell: Option<&str>, run: &RunOptions) -> Result<(Schedule, Part)> {
    let written = cell.filter(|cell| cell.starts_with('{'));
    written.into_iter().try_for_each(|written| grid.narrow_to(written))?;
    let schedule = Schedule::new(grid, &run.registry)?;
    let id = cell.filter(|_| written.is_none());
    let part = id.map_or(Selection::All, |id| Selection::Cell(id.into())).of(&schedule)?;
    Ok((schedule, part))
}

impl From<&str> for GridSource {
    fn from(name: &str) -> Self {
        Self::Named(name.into())
    }
}

/// How to run an audit. Start from [`Default`].
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct AuditOptions {
    /// Takes the place of the grid's own seed.
    pub seed: Option<u64>,
    /// Takes the place of the grid's own number of studies in each cell.
    pub replications: Option<u64>,
    /// Stops each row as soon as its finding is settled, or else at its number of studies.
    pub until_resolved: bool,
    /// Runs only the cell with this id, or with a block and parameters as in `{BLOCK: {people: 6}}`.
    /// It cannot be combined with `out`.
    pub cell: Option<String>,
    /// A folder for results.json and results.csv. Work is saved there as it goes, so that a stopped
    /// run resumes.
    pub out: Option<PathBuf>,
    /// Keeps what the finished run in `out` drew, and draws only the replications and cells that it lacks.
    pub extend: bool,
    /// A CSV file to fill with a row for each replication and interval. Every study is then drawn,
    /// whatever work was saved, so it cannot be combined with `extend`.
    pub estimates: Option<PathBuf>,
    /// Takes the place of the grid's own `measures`.
    pub measures: Option<Measures>,
    /// The methods and worlds that the grid may name, and what the run may do.
    pub run: RunOptions,
}

/// Simulates the studies of a grid, and measures how often each interval covers the truth.
///
/// This audits a caller's own method, beside `betting`, on a caller's own world:
///
/// ```
/// use aided::engine::{
///     AuditOptions, CallerError, Columns, Finding, GridSource, IntervalMethod, MethodAnswer,
///     Parameters, SimulatedStudy, Simulation, World, audit,
/// };
///
/// /// The output mends the one decision of each person for whom a coin comes up heads.
/// struct Coins;
///
/// impl World for Coins {
///     fn draw(&self, parameters: &Parameters, seed: u64) -> Result<Simulation, CallerError> {
///         let people = parameters["people"].as_u64().ok_or("`people` must be a number")? as usize;
///         let table = Columns::new()
///             .with("person", 0..people)
///             .with("case", vec![1; people])
///             .with("decision_without", vec![0; people])
///             .with("decision_with", (0..people).map(|person| seed >> person & 1))
///             .with("reference", vec![1; people]);
///         Ok(Simulation::new(table).with_truth("accuracy_difference", 0.5))
///     }
/// }
///
/// /// The mean gain, give or take five points.
/// struct Hopeful;
///
/// impl IntervalMethod for Hopeful {
///     fn interval(&self, study: &SimulatedStudy) -> Result<Option<MethodAnswer>, CallerError> {
///         let mean = study.gains.iter().sum::<f64>() / study.gains.len() as f64;
///         Ok(Some(MethodAnswer::new(mean - 0.05, mean + 0.05)))
///     }
/// }
///
/// let grid = "
///     world: coins
///     replications: 1000
///     base: {people: 10}
///     intervals:
///       - {metric: accuracy_difference, method: betting}
///       - {metric: accuracy_difference, method: hopeful}";
/// let mut options = AuditOptions::default();
/// options.run = options.run.world("coins", Coins).method("hopeful", Hopeful);
///
/// let rows = audit(GridSource::Text(grid.into()), &options)?.results;
/// assert_eq!([rows[0].finding, rows[1].finding], [Finding::Upheld, Finding::Refuted]);
/// // It covers only when exactly five coins of ten come up heads, which has a chance of 252/1024.
/// assert!((rows[1].coverage.unwrap() - 252.0 / 1024.0).abs() < 0.04);
/// # Ok::<(), aided::Error>(())
/// ```
pub fn audit(grid: impl Into<GridSource>, options: &AuditOptions) -> Result<AuditResults> {
    let mut audit = Audit::new(&grid.into(), options, None, RunFiles::default())?;
    let progress = audit.run(&|_| {})?;
    audit.results(&progress)
}

/// A grid that has been checked and laid out, and is ready to run.
pub(crate) struct Audit<'a> {
    options: &'a AuditOptions,
    schedule: Schedule,
    part: Part,
    shard: Shard,
    store: Option<Store>,
    /// Held from the start of the run until its results and pages are written.
    lock: Option<FolderLock>,
}

impl<'a> Audit<'a> {
    /// `files` are the front end's own outputs, none of which may be a file of the audit.
    pub(crate) fn new(
        source: &GridSource,
        options: &'a AuditOptions,
        shard: Option<Shard>,
        files: RunFiles,
    ) -> Result<Self> {
        let AuditOptions {
            seed,
            replications,
            until_resolved,
            cell,
            out,
            extend,
            estimates,
            measures,
            run,
        } = options;
        if cell.is_some() && out.is_some() {
            return Err(Error::new("the results of one cell cannot be saved")
                .fix("leave out `cell` or `out`"));
        } else if *extend && (out.is_none() || estimates.is_some()) {
            return Err(Error::new("`extend` needs `out`, and cannot write `estimates`")
                .fix("give the folder of a finished run as `out`, and leave out `estimates`"));
        }
        let mut grid = source.load(run)?;
        let store = out.as_ref().map(|folder| Store::new(folder, shard));
        let results =
            out.iter().filter(|_| shard.is_none()).flat_map(|out| AuditResults::files(out));
        source
            .inputs(&grid, files)
            .writes(
                "--out",
                store.iter().flat_map(Store::files).chain(results),
                AuditResults::is_stored,
            )
            .writes("--estimates", estimates, |start| start.starts_with("cell_id,metric,method,"))
            .refuse_overwrite()?;
        grid.until_resolved = *until_resolved;
        grid.measures = measures.unwrap_or(grid.measures);
        grid.seed = seed.unwrap_or(grid.seed);
        match *replications {
            Some(count @ 1..=MOST_REPLICATIONS) => grid.set_replications(count),
            Some(count) => {
                return Err(Error::new(format!("`replications` cannot be {count}"))
                    .fix(format!("give a number from 1 to {MOST_REPLICATIONS}")));
            }
            None => {}
        }
        let (schedule, part) = lay_out(grid, cell.as_deref(), run)?;
        Ok(Self {
            options,
            schedule,
            part,
            shard: shard.unwrap_or(Shard::WHOLE),
            store,
            lock: None,
        })
    }

    /// The work to go on from, if an earlier run left any. Fails if the audit could not start.
    pub(crate) fn saved_work(&self, observe: Observer<'_>) -> Result<Option<Progress>> {
        self.runner()?;
        let Some(store) = &self.store else { return Ok(None) };
        // A checkpoint of another grid is refused even when it would not be used, so that it is not lost.
        Ok(match store.resume(&self.schedule)? {
            _ if self.options.estimates.is_some() => None,
            Some(progress) => Some(progress).inspect(|_| observe(RunEvent::Resumed)),
            None if self.options.extend => Some(store.extend(&self.schedule)?)
                .inspect(|kept| observe(RunEvent::Extended(kept.simulations()))),
            None => None,
        })
    }

    /// Runs whatever has not been saved.
    pub(crate) fn run(&mut self, observe: Observer<'_>) -> Result<Progress> {
        self.lock = self.store.as_ref().map(Store::lock).transpose()?;
        let saved = self.saved_work(observe)?;
        let mut progress = saved.unwrap_or_else(|| Progress::new(&self.schedule, self.shard));
        progress.limit_measures(&mut self.schedule);
        let mut run = |keeping: Keeping<'_>| {
            self.options.run.run(&self.schedule, &self.part, &mut progress, keeping, observe)
        };
        match &self.options.estimates {
            Some(path) => files::write_while(path, |out| run(Keeping::Estimates(out))),
            None => run(self.store.as_ref().map_or(Keeping::Nothing, Keeping::Checkpoints)),
        }?;
        Ok(progress)
    }

    /// The results of a whole run, which are saved if there is a folder for them.
    pub(crate) fn results(&self, progress: &Progress) -> Result<AuditResults> {
        let results = saved(&self.schedule, progress, self.options.out.as_deref())?;
        self.finish(progress).map(|_| results)
    }

    /// Removes the checkpoint. A shard's work is kept, and the path of its file is returned.
    pub(crate) fn finish(&self, progress: &Progress) -> Result<Option<&Path>> {
        let Some(store) = &self.store else { return Ok(None) };
        store.finish(progress).map(|()| store.finished.as_deref())
    }

    /// How one study came out for each row.
    pub(crate) fn replay(&self, replication: u64) -> Result<Vec<ReplayedRow<'_>>> {
        let (runner, mut rows) = (self.runner()?, Vec::new());
        for &job in &self.part.jobs {
            rows.extend(runner.replay(job, replication..replication + 1)?);
        }
        Ok(rows)
    }

    fn runner(&self) -> Result<Runner<'_>> {
        Runner::new(&self.schedule, &self.part, self.options.run.allow_commands)
    }
}

fn saved(schedule: &Schedule, progress: &Progress, out: Option<&Path>) -> Result<AuditResults> {
    let mut results = AuditResults::new(schedule, progress)?;
    results.earlier_results =
        out.map(|folder| results.save(progress, folder)).transpose()?.flatten();
    Ok(results)
}

/// Joins shards into the results that one run would give, and saves them in `out`.
pub(crate) fn merge(shards: &[PathBuf], out: &Path, files: RunFiles) -> Result<AuditResults> {
    let (mut schedule, progress) = Progress::merge(shards, &RunOptions::default().registry)?;
    (files.reads("a shard", Progress::shard_paths(shards)?))
        .reads("an outside method", schedule.grid.command_files())
        .writes("--out", AuditResults::files(out), AuditResults::is_stored)
        .refuse_overwrite()?;
    let _lock = FolderLock::new(out)?;
    schedule.grid.source = out.join("results.json").display().to_string();
    saved(&schedule, &progress, Some(out))
}

/// Draws one study of an audit again. `grid` may also name stored results.
///
/// `cell` is as in [`AuditOptions`]. Of `options`, only the seed and the `run` count.
pub fn simulate(
    grid: impl Into<GridSource>,
    cell: &str,
    replication: u64,
    options: &AuditOptions,
) -> Result<Columns> {
    let AuditOptions { seed, run, .. } = options;
    let file = simulate_csv(&grid.into(), *seed, (cell, replication), run, RunFiles::default())?;
    Ok(Columns::from_csv(&file)?)
}

/// One study of a cell as a CSV file.
pub(crate) fn simulate_csv(
    source: &GridSource,
    seed: Option<u64>,
    (cell, replication): (&str, u64),
    run: &RunOptions,
    files: RunFiles,
) -> Result<Vec<u8>> {
    let mut grid = source.load(run).or_else(|not_a_grid| match source {
        GridSource::Named(name) => {
            Stored::read(Path::new(name)).map_err(|_| not_a_grid)?.grid_to_draw_again()
        }
        _ => Err(not_a_grid),
    })?;
    source.inputs(&grid, files).refuse_overwrite()?;
    grid.seed = seed.unwrap_or(grid.seed);
    let (schedule, part) = lay_out(grid, Some(cell), run)?;
    schedule.simulate(part.jobs[0], replication, run.allow_commands)
}

/// A grid that is built into the program.
#[derive(serde::Serialize)]
pub(crate) struct ShippedGrid {
    pub name: &'static str,
    pub cells: usize,
    /// The first sentence of its `about`.
    pub about: String,
}

pub(crate) fn shipped_grids() -> Result<Vec<ShippedGrid>> {
    let registry = RunOptions::default().registry;
    let describe = |&(name, text): &(&'static str, &str)| {
        let schedule = Schedule::new(Grid::parse(text, name, &registry)?, &registry)?;
        let about = schedule.grid.about.as_deref().unwrap_or_default();
        let about = about.split_inclusive(". ").next().unwrap_or_default().trim().into();
        Ok(ShippedGrid { name, cells: schedule.whole().jobs.len(), about })
    };
    SHIPPED.iter().map(describe).collect()
}
