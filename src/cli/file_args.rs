//! The arguments that `check`, `report` and `gate` share.

use std::path::PathBuf;

use super::input_flags::InputFlags;
use super::output::{print_json, print_text};
use crate::base::error::Result;
use crate::base::files::RunFiles;
use crate::engine::{Data, Options, Policy, Report};
use crate::interval::{Confidence, Method};
use crate::render::page;

#[derive(clap::Args)]
pub(super) struct FileArgs {
    /// Tables, a folder of them, or the store of a study; - is standard input
    #[arg(required = true, value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    /// The chance that each interval covers the truth [default: the policy's, or 0.95]
    #[arg(long, value_name = "LEVEL", hide_short_help = true)]
    confidence: Option<Confidence>,
    /// The interval, for the metrics that take it: betting, bold, gaffke, tuned, serfling, joint, two_way, or
    /// the approximate t and obuchowski_rockette
    #[arg(long, hide_short_help = true)]
    method: Option<Method>,
    /// Print JSON in place of text
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    input: InputFlags,
}

impl FileArgs {
    pub fn data(&self) -> Data {
        Data::files(&self.paths)
    }

    /// The flags for reading the file and taking intervals.
    pub fn flags(&self) -> Options {
        let mut flags = self.input.0.clone();
        (flags.confidence, flags.method) = (self.confidence, self.method);
        flags
    }

    /// Reads the policy. It refuses a run in which one of `outputs` is among the files to be read.
    pub fn policy(
        &self,
        path: Option<&PathBuf>,
        outputs: impl Fn() -> RunFiles,
    ) -> Result<Option<Policy>> {
        with_tables("the input", &self.paths, with_files_of(&self.input.0, outputs()))?
            .reads("the policy", path)
            .refuse_overwrite()?;
        let Some(policy) = path.map(Policy::read).transpose()? else { return Ok(None) };
        with_files_of(&self.flags().over(&policy), outputs()).refuse_overwrite()?;
        Ok(Some(policy))
    }

    /// The flags, over the settings of a policy if there is one. It refuses what [`Self::policy`] does.
    pub fn options(
        &self,
        policy: Option<&PathBuf>,
        outputs: impl Fn() -> RunFiles,
    ) -> Result<Options> {
        Ok(self.policy(policy, outputs)?.map_or_else(|| self.flags(), |it| self.flags().over(&it)))
    }
}

/// Adds the tables that `arguments` stand for to the files that a run reads.
pub(super) fn with_tables(role: &str, arguments: &[PathBuf], files: RunFiles) -> Result<RunFiles> {
    let add = |files: RunFiles, path| files.reads_or_stdin(role, Some(path));
    Ok(crate::table::paths::expand(arguments)?.iter().fold(files, add))
}

/// Adds the files that `options` name to those that a run reads.
pub(super) fn with_files_of(options: &Options, files: RunFiles) -> RunFiles {
    let joined =
        options.join.iter().map(|join| &join.file).chain(options.table.iter().map(|it| &it.file));
    files.reads("the assigned sheet", &options.assigned).reads("the joined table", joined)
}

pub(super) fn print_report(report: &Report, json: bool, is_verbose: bool) -> Result<()> {
    if json { print_json(report) } else { print_text(&page::report::text(report, is_verbose)) }
}
