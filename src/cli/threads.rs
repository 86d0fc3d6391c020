//! The `--threads` flag.

use crate::base::error::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Threads {
    /// How many threads to use; results do not depend on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl Threads {
    pub fn run<T: Send>(&self, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
        rayon::ThreadPoolBuilder::new()
            .num_threads(self.threads.map_or(0, usize::from))
            .build()
            .map_err(|cause| {
                Error::new(format!("cannot start threads: {cause}")).fix("lower --threads")
            })?
            .install(work)
    }
}
