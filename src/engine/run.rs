//! What `audit` and `verify` share: the worlds that they know, and running their cells.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::outside_world;
use super::own_world::{CallersSimulator, World};
use crate::audit::{IntervalMethod, Keeping, Part, Progress, Registry, Runner, Schedule, Watcher};
use crate::base::error::{Error, Result};
use crate::base::wording::duration;

const DAY: f64 = 86_400.0;

/// What a run of simulations may use. It runs on the current rayon pool, and its results do not
/// depend on the number of threads.
#[derive(Clone)]
pub struct RunOptions {
    /// Lets a grid start the programs that its outside methods and worlds name.
    pub allow_commands: bool,
    /// Starts a run that is expected to take more than a day.
    pub allow_long: bool,
    pub(crate) registry: Registry,
    pub(super) stop: Arc<AtomicBool>,
}

/// What a front end may want to show while a run goes on.
pub(crate) enum RunEvent<'a> {
    Resumed,
    /// This many simulations of a finished run are kept.
    Extended(u64),
    /// `work` is in processor seconds, and `wait` in seconds by the clock. Both are rough.
    Started {
        grid: &'a str,
        work: f64,
        wait: f64,
        is_resumable: bool,
        /// Whether cells may stop early, so that it may take much less.
        may_stop: bool,
    },
    /// This much more of the work is done.
    Advanced(f64),
    Stopped,
}

pub(crate) type Observer<'a> = &'a (dyn Fn(RunEvent<'_>) + Sync);

impl Default for RunOptions {
    fn default() -> Self {
        let registry = Registry::new(
            crate::worlds::built_in(),
            outside_world::simulator,
            super::like::read_again,
        );
        Self { allow_commands: false, allow_long: false, registry, stop: Arc::default() }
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

    /// Makes a run end with an error soon after another thread sets `flag`.
    #[must_use]
    pub fn stop_when(self, flag: Arc<AtomicBool>) -> Self {
        Self { stop: flag, ..self }
    }

    /// Runs what `progress` still lacks of `part`, unless that would take too long.
    pub(super) fn run(
        &self,
        schedule: &Schedule,
        part: &Part,
        progress: &mut Progress,
        keeping: Keeping<'_>,
        observe: Observer<'_>,
    ) -> Result<()> {
        let runner = Runner::new(schedule, part, self.allow_commands)?;
        let work = runner.seconds_left(progress);
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let wait = work / cores.min(rayon::current_num_threads()) as f64;
        if wait > DAY && !self.allow_long {
            let cause =
                format!("the grid is too large to finish: it would take about {}", duration(wait));
            let size = if part.hunts.is_empty() { "--replications" } else { "`budget`" };
            let fix = format!("lower {size}, split it with --shard, or add --allow-long and --out");
            return Err(schedule
                .grid
                .locate(Error::new(cause).fix(fix), schedule.line_of_budget()));
        }
        observe(RunEvent::Started {
            grid: &schedule.grid.name,
            work,
            wait,
            is_resumable: matches!(keeping, Keeping::Checkpoints(_)),
            may_stop: schedule.grid.until_resolved,
        });
        let advance = &|seconds| observe(RunEvent::Advanced(seconds));
        let outcome = runner.run(progress, keeping, &Watcher { advance, stop: &self.stop });
        observe(RunEvent::Stopped);
        outcome
    }
}
