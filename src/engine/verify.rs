//! Working stored results out again.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::receipt::verify_if_receipt;
use super::run::{Observer, RunOptions};
use super::{Data, like};
use crate::audit::{
    AuditResults, Keeping, Progress, Schedule, Selection, Shard, Stored, Verification,
};
use crate::base::SCHEMA;
use crate::base::error::{Error, Result};
use crate::measure::Verdict;

/// How to verify stored results. Start from [`Default`].
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct VerifyOptions {
    /// The cells to draw again. The other rows are checked against their own counts.
    pub cells: Selection,
    /// Tests each stored expectation again on studies from another seed, and stops each row once it
    /// is resolved. That works for the results of any version.
    pub fresh: bool,
    /// The seed for `fresh`. By default one is drawn.
    pub seed: Option<u64>,
    /// For results of worlds like a file, that file. By default it is read from where the audit read it.
    pub like: Option<Data>,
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
    let options = options.clone().with_seed()?;
    Stored::find(path.as_ref()).iter().map(|path| verify_file(path, &options, &|_| {})).collect()
}

impl VerifyOptions {
    /// These options with a seed if they test afresh, so that one seed serves every file.
    pub(crate) fn with_seed(self) -> Result<Self> {
        let is_mixed =
            if self.fresh { !matches!(self.cells, Selection::All) } else { self.seed.is_some() };
        if is_mixed {
            return Err(Error::new("`fresh` tests every cell, and only it takes a `seed`")
                .fix("give `seed` with `fresh`, and `cell` or `sample` without it"));
        }
        // The standard library keys each hasher from the system's source of randomness.
        let drawn = self.fresh.then(|| RandomState::new().hash_one(0) >> 32);
        Ok(Self { seed: self.seed.or(drawn), ..self })
    }
}

/// `options` have been given their seed.
pub(crate) fn verify_file(
    path: &Path,
    options: &VerifyOptions,
    observe: Observer<'_>,
) -> Result<Verification> {
    if let Some(verification) = verify_if_receipt(path)? {
        return Ok(verification);
    }
    let (mut stored, run) = (Stored::read(path)?, &options.run);
    if let Some((data, likeness)) = options.like.as_ref().zip(stored.likeness()) {
        likeness.worlds = like::made_from(likeness, data)?;
    }
    let folder = options.commands_in.clone().unwrap_or_default();
    let drawn = |schedule: &Schedule, cells: &Selection| {
        let mut progress = Progress::new(schedule, Shard::WHOLE);
        run.run(schedule, &cells.of(schedule)?, &mut progress, Keeping::Nothing, observe)
            .map(|()| progress)
    };
    let checked = |cells: &Selection| {
        let schedule = stored.schedule(folder.clone(), &run.registry)?;
        stored.verify(&schedule, &drawn(&schedule, cells)?)
    };
    let out_of_reach = stored.out_of_reach()?;
    let Some(seed) = options.seed else {
        return out_of_reach.map_or_else(|| checked(&options.cells), Ok);
    };
    let schedule = Schedule::new(stored.fresh_grid(seed, folder.clone())?, &run.registry)?;
    let fresh = AuditResults::new(&schedule, &drawn(&schedule, &Selection::All)?)?;
    let by_counts = out_of_reach.is_none().then(|| checked(&Selection::Sample(0))).transpose()?;
    Ok(stored.verify_fresh(&fresh, by_counts))
}
