//! The arguments and the progress bar that `audit` and `verify` share.

use super::output::{progress_bar, remark};
use super::threads::Threads;
use crate::base::error::Result;
use crate::base::wording::{counted, duration, printable};
use crate::engine::{Observer, RunEvent, RunOptions};

/// A wait of more seconds than this is announced.
const LONG_WAIT: f64 = 60.0;
/// Steps of the progress bar in one processor second.
const TICKS: f64 = 1e6;

#[derive(clap::Args)]
pub(super) struct Running {
    #[command(flatten)]
    threads: Threads,
    /// Let the grid start the programs that its outside methods and worlds name
    #[arg(long)]
    allow_commands: bool,
    /// Start a run that is expected to take more than a day
    #[arg(long)]
    allow_long: bool,
    /// Print JSON in place of text
    #[arg(long)]
    pub json: bool,
}

impl Running {
    pub fn options(&self) -> RunOptions {
        let mut options = RunOptions::default();
        (options.allow_commands, options.allow_long) = (self.allow_commands, self.allow_long);
        options
    }

    /// Does `work` on the chosen threads, and shows its progress.
    pub fn watch<T: Send>(&self, work: impl FnOnce(Observer<'_>) -> Result<T> + Send) -> Result<T> {
        let bar = progress_bar(0);
        let observe = |event: RunEvent<'_>| match event {
            RunEvent::Resumed => remark("Resuming from saved work."),
            RunEvent::Extended(kept) => remark(&format!(
                "Extending the finished run, and keeping {}.",
                counted(kept, "simulation", "simulations")
            )),
            RunEvent::Started { grid, work, wait, is_resumable, may_stop } => {
                if wait > LONG_WAIT {
                    let safety = if is_resumable {
                        "; if it is stopped, the same command resumes"
                    } else {
                        ""
                    };
                    let how = if may_stop { "at the very most" } else { "roughly" };
                    remark(&format!("This will take {how} {}{safety}.", duration(wait)));
                }
                bar.set_length((work * TICKS) as u64);
                bar.set_message(printable(grid).into_owned());
            }
            RunEvent::Advanced(seconds) => bar.inc((seconds * TICKS) as u64),
            RunEvent::Stopped => bar.finish_and_clear(),
        };
        self.threads.run(|| work(&observe))
    }
}
