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
    /// CSV, TSV, JSON lines, JSON or .xlsx, gzipped or not; - for standard input. Several, or a folder of them, are stacked
    #[arg(required = true, value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    /// The chance that each interval covers the truth [default: the policy's, or 0.95]
    #[arg(long, value_name = "LEVEL")]
    confidence: Option<Confidence>,
    /// The interval, for the metrics that take it: betting (the default), bold, gaffke, joint, two_way, or
    /// the approximate t and obuchowski_rockette
    #[arg(long)]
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
    pub fn policy(&self, path: &PathBuf, outputs: impl Fn() -> RunFiles) -> Result<Policy> {
        self.inputs(outputs())?.reads("the policy", [path]).refuse_overwrite()?;
        let policy = Policy::read(path)?;
        with_files_of(&self.flags().over(&policy), outputs()).refuse_overwrite()?;
        Ok(policy)
    }

    /// The flags, over the settings of a policy if there is one. It refuses what [`Self::policy`] does.
    pub fn options(
        &self,
        policy: Option<&PathBuf>,
        outputs: impl Fn() -> RunFiles,
    ) -> Result<Options> {
        match policy {
            Some(path) => Ok(self.flags().over(&self.policy(path, outputs)?)),
            None => self.inputs(outputs())?.refuse_overwrite().map(|()| self.flags()),
        }
    }

    fn inputs(&self, files: RunFiles) -> Result<RunFiles> {
        with_tables("the input", &self.paths, with_files_of(&self.input.0, files))
    }
}

/// Adds the tables that `arguments` stand for to the files that a run reads.
pub(super) fn with_tables(role: &str, arguments: &[PathBuf], files: RunFiles) -> Result<RunFiles> {
    let add = |files: RunFiles, path| files.reads_or_stdin(role, Some(path));
    Ok(crate::table::paths::expand(arguments)?.iter().fold(files, add))
}

/// Adds the files that `options` name to those that a run reads.
pub(super) fn with_files_of(options: &Options, files: RunFiles) -> RunFiles {
    let joined = options.join.iter().map(|join| &join.file);
    files.reads("the assigned sheet", &options.assigned).reads("the joined table", joined)
}

pub(super) fn print_report(report: &Report, json: bool) -> Result<()> {
    if json { print_json(report) } else { print_text(&page::report::text(report)) }
}
