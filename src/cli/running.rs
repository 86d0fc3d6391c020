//! The arguments and the progress bar that `audit` and `verify` share.

use super::output::{progress_bar, remark};
use super::threads::Threads;
use crate::audit::{Grid, Progress, Runner, Store};
use crate::base::error::{Error, Result};

const MINUTE: f64 = 60.0;
const HOUR: f64 = 3600.0;
const DAY: f64 = 86_400.0;
/// Steps of the progress bar in one processor second.
const TICKS: f64 = 1e6;

#[derive(clap::Args)]
pub(super) struct Running {
    #[command(flatten)]
    threads: Threads,
    /// Let the grid start the programs that its outside methods name
    #[arg(long)]
    pub allow_commands: bool,
    /// Start a run that is expected to take more than a day
    #[arg(long)]
    allow_long: bool,
    /// Print JSON in place of text
    #[arg(long)]
    pub json: bool,
}

impl Running {
    pub fn run(
        &self,
        grid: &Grid,
        runner: &Runner<'_>,
        progress: &mut Progress,
        store: Option<&Store>,
    ) -> Result<()> {
        self.threads.run(|| {
            let work = runner.seconds_left(progress);
            let cores = std::thread::available_parallelism()
                .map_or(1, usize::from)
                .min(rayon::current_num_threads());
            let wait = work / cores as f64;
            if wait > DAY && !self.allow_long {
                let error = Error::new(format!(
                    "the grid is too large to finish: it would take about {}",
                    duration(wait)
                ));
                let fix =
                    "lower --replications, split it with --shard, or add --allow-long and --out";
                return Err(error.in_file(&grid.source).fix(fix));
            } else if wait > MINUTE {
                let safety = if store.is_some() {
                    "; if it is stopped, the same command resumes"
                } else {
                    ""
                };
                remark(&format!("This will take roughly {}{safety}.", duration(wait)));
            }
            let bar = progress_bar((work * TICKS) as u64)
                .with_message(crate::base::wording::printable(&grid.name).into_owned());
            let outcome = runner.run(progress, store, &|seconds| bar.inc((seconds * TICKS) as u64));
            bar.finish_and_clear();
            outcome
        })
    }
}

fn duration(seconds: f64) -> String {
    let (unit, name) = [(365.0 * DAY, "years"), (DAY, "days"), (HOUR, "hours")]
        .into_iter()
        .find(|(unit, _)| seconds >= 2.0 * unit)
        .unwrap_or((MINUTE, "minutes"));
    format!("{} {name}", crate::base::wording::thousands((seconds / unit).ceil() as u64))
}
