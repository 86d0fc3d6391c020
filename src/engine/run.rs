//! What `audit` and `verify` share: the worlds that they know, and running their cells.

use std::sync::Arc;

use aided_sim::labels::file::LabelFileWorld;
use aided_sim::review::file::ReviewFileWorld;
use aided_sim::study::file::StudyFileWorld;

use super::own_world::{CallersSimulator, World};
use crate::audit::{FileSimulator, IntervalMethod, Progress, Registry, Runner, Schedule, Store};
use crate::base::error::{Error, Result};
use crate::base::wording::duration;
use crate::escalate::EscalationSimulator;
use crate::kinds::labels::LabelSimulator;
use crate::kinds::review::ReviewSimulator;
use crate::kinds::study::StudySimulator;
use crate::kinds::study::{ReaderSimulator, TeamSimulator};

const DAY: f64 = 86_400.0;

/// What a run of simulations may use. It runs on the current rayon pool, and its results do not
/// depend on the number of threads.
#[derive(Clone)]
pub struct RunOptions {
    /// Lets a grid start the programs that its outside methods name.
    pub allow_commands: bool,
    /// Starts a run that is expected to take more than a day.
    pub allow_long: bool,
    pub(crate) registry: Registry,
}

/// What a front end may want to show while a run goes on.
pub(crate) enum RunEvent<'a> {
    Resumed,
    /// `work` is in processor seconds, and `wait` in seconds by the clock. Both are rough.
    Started {
        grid: &'a str,
        work: f64,
        wait: f64,
        is_resumable: bool,
    },
    /// This much more of the work is done.
    Advanced(f64),
    Stopped,
}

pub(crate) type Observer<'a> = &'a (dyn Fn(RunEvent<'_>) + Sync);

impl Default for RunOptions {
    fn default() -> Self {
        let registry = Registry::new(vec![
            Arc::new(StudySimulator),
            Arc::new(FileSimulator::<StudyFileWorld>::new()),
            Arc::new(ReaderSimulator),
            Arc::new(TeamSimulator),
            Arc::new(ReviewSimulator),
            Arc::new(FileSimulator::<ReviewFileWorld>::new()),
            Arc::new(LabelSimulator),
            Arc::new(FileSimulator::<LabelFileWorld>::new()),
            Arc::new(EscalationSimulator),
        ]);
        Self { allow_commands: false, allow_long: false, registry }
    }
}

impl RunOptions {
    /// Lets a grid name `method` in its `intervals`.
    #[must_use]
    pub fn method(mut self, name: &str, method: impl IntervalMethod + 'static) -> Self {
        self.registry.add_method(name, Arc::new(method));
        self
    }

    /// Lets a grid name `world`. It takes the place of any other world of that name.
    #[must_use]
    pub fn world(mut self, name: &str, world: impl World + 'static) -> Self {
        self.registry
            .add_world(Arc::new(CallersSimulator { name: name.into(), world: Arc::new(world) }));
        self
    }

    /// Runs what `progress` still lacks of `jobs`, unless that would take too long.
    pub(super) fn run(
        &self,
        schedule: &Schedule,
        jobs: &[usize],
        progress: &mut Progress,
        store: Option<&Store>,
        observe: Observer<'_>,
    ) -> Result<()> {
        let runner = Runner::new(schedule, jobs, self.allow_commands)?;
        let work = runner.seconds_left(progress);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let wait = work / cores.min(rayon::current_num_threads()) as f64;
        if wait > DAY && !self.allow_long {
            let cause =
                format!("the grid is too large to finish: it would take about {}", duration(wait));
            let fix = "lower --replications, split it with --shard, or add --allow-long and --out";
            return Err(schedule.grid.locate(Error::new(cause).fix(fix), None));
        }
        observe(RunEvent::Started {
            grid: &schedule.grid.name,
            work,
            wait,
            is_resumable: store.is_some(),
        });
        let outcome = runner.run(progress, store, &|seconds| observe(RunEvent::Advanced(seconds)));
        observe(RunEvent::Stopped);
        outcome
    }
}
