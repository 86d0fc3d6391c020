//! Working stored results out again.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::receipt::verify_if_receipt;
use super::run::{Observer, RunOptions};
use crate::audit::{Keeping, Progress, Selection, Shard, Stored, Verification};
use crate::base::SCHEMA;
use crate::base::error::Result;
use crate::measure::Verdict;

/// How to verify stored results. Start from [`Default`].
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// The cells to draw again. The other rows are checked against their own counts.
    pub cells: Selection,
    /// The folder in which outside methods run. By default it is the current one.
    pub commands_in: Option<PathBuf>,
    /// The methods and worlds that the results may name, and what the run may do.
    pub run: RunOptions,
}

/// The answers of [`verify`] together. It serialises to the JSON that `aided verify --json` prints.
#[derive(Clone, Debug, Serialize)]
pub struct Verifications {
    schema: u32,
    kind: &'static str,
    /// Whether the files are true: the worst of their answers.
    pub verdict: Verdict,
    /// The worst verdict that the files record, if each records one.
    pub recorded_verdict: Option<Verdict>,
    /// The answer for each file.
    pub files: Vec<Verification>,
}

impl From<Vec<Verification>> for Verifications {
    fn from(files: Vec<Verification>) -> Self {
        let worst = files.iter().map(|file| file.verdict).max();
        let verdict = worst.unwrap_or(Verdict::InsufficientEvidence);
        let recorded = files.iter().map(|file| file.recorded_verdict).collect::<Option<Vec<_>>>();
        let recorded_verdict = recorded.and_then(|all| all.into_iter().max());
        Self { schema: SCHEMA, kind: "verification", verdict, recorded_verdict, files }
    }
}

/// Works a receipt or the stored results of an audit out again, and names each difference.
///
/// `path` is a receipt, a results.json, its folder, or a folder of such folders. Each file gets its own answer.
pub fn verify(path: impl AsRef<Path>, options: &VerifyOptions) -> Result<Vec<Verification>> {
    Stored::find(path.as_ref()).iter().map(|path| verify_file(path, options, &|_| {})).collect()
}

pub(crate) fn verify_file(
    path: &Path,
    options: &VerifyOptions,
    observe: Observer<'_>,
) -> Result<Verification> {
    if let Some(verification) = verify_if_receipt(path)? {
        return Ok(verification);
    }
    let stored = Stored::read(path)?;
    if let Some(verification) = stored.out_of_reach()? {
        return Ok(verification);
    }
    let folder = options.commands_in.clone().unwrap_or_default();
    let schedule = stored.schedule(folder, &options.run.registry)?;
    let mut progress = Progress::new(&schedule, Shard::WHOLE);
    let jobs = options.cells.jobs(&schedule)?;
    options.run.run(&schedule, &jobs, &mut progress, Keeping::Nothing, observe)?;
    stored.verify(&schedule, &progress)
}
