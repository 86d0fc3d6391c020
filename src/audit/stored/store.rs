//! The files in which a run keeps its work: a checkpoint, and a finished shard or the sums of a whole run.

use std::path::{Path, PathBuf};

use crate::audit::{Progress, Schedule, Shard};
use crate::base::error::{Error, Result};
use crate::base::files::FolderLock;

/// Where one run keeps its work. Shards can share a folder.
pub(crate) struct Store {
    folder: PathBuf,
    /// What tells the files of this shard from those of the others.
    suffix: String,
    checkpoint: PathBuf,
    shard: Shard,
    /// The file in which a finished shard is kept for `merge`. A whole run has none.
    pub finished: Option<PathBuf>,
}

impl Store {
    pub(crate) fn new(folder: &Path, shard: Option<Shard>) -> Self {
        let suffix =
            shard.map_or(String::new(), |Shard { index, count }| format!("-{index}-of-{count}"));
        let finished = shard.map(|_| folder.join(format!("shard{suffix}.json")));
        Self {
            checkpoint: folder.join(format!("checkpoint{suffix}.json")),
            shard: shard.unwrap_or(Shard::WHOLE),
            finished,
            folder: folder.into(),
            suffix,
        }
    }

    /// Keeps out any other run that would write the same files.
    pub(crate) fn lock(&self) -> Result<FolderLock> {
        FolderLock::for_part(&self.folder, &self.suffix)
    }

    /// The files that a run may write or remove.
    pub(crate) fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.finished.iter().chain([&self.checkpoint]).cloned()
    }

    /// The work that an earlier run of the same command left, if any.
    pub(crate) fn resume(&self, schedule: &Schedule) -> Result<Option<Progress>> {
        let Some(path) = self.finished.iter().chain([&self.checkpoint]).find(|path| path.exists())
        else {
            return Ok(None);
        };
        let mut progress = Progress::read(path)?;
        let fix =
            "undo the change to resume; to start afresh, delete this file or choose another --out";
        progress.check_against(schedule, fix).map_err(|error| error.in_file(path.display()))?;
        if progress.shard != self.shard {
            return Err(Error::new(format!("it holds shard {}", progress.shard))
                .in_file(path.display())
                .fix(fix));
        }
        progress.forget_outdated(schedule);
        Ok(Some(progress))
    }

    /// What the finished run in this folder has done of `schedule`.
    pub(crate) fn extend(&self, schedule: &Schedule) -> Result<Progress> {
        Progress::carried_over(&self.folder, schedule)
    }

    pub(crate) fn save(&self, progress: &Progress) -> Result<()> {
        progress.write(&self.checkpoint)
    }

    /// Call it once the results are safe.
    pub(crate) fn finish(&self, progress: &Progress) -> Result<()> {
        self.finished.iter().try_for_each(|path| progress.write(path))?;
        // A checkpoint that is left behind only makes the next run shorter.
        let _ = self.discard_checkpoint();
        Ok(())
    }

    pub(in crate::audit) fn discard_checkpoint(&self) -> std::io::Result<()> {
        std::fs::remove_file(&self.checkpoint)
    }
}
