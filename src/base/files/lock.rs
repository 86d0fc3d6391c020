//! Keeping a second run out of the folder that one is writing in.

use std::fs::{File, OpenOptions, TryLockError};
use std::io;
use std::path::Path;

use super::batch::NewFolders;
use super::identity::Identity;
use super::unfinished::Unfinished;
use super::unwritable;
use crate::base::error::{Error, ErrorKind, Result};

/// The system lets go of it when the program ends, so the file of a killed run is in nobody's way.
pub(crate) struct FolderLock {
    // The fields are dropped in this order, so the name is gone before the lock is.
    _name: Unfinished,
    _file: File,
    _folders: NewFolders,
}

impl FolderLock {
    /// Locks `folder` for the whole of a run.
    pub(crate) fn new(folder: &Path) -> Result<Self> {
        Self::for_part(folder, "")
    }

    /// As [`Self::new`], for a run that shares the folder with those that have another `part`.
    pub(crate) fn for_part(folder: &Path, part: &str) -> Result<Self> {
        let (path, mut _folders) =
            (folder.join(format!("aided{part}.lock")), NewFolders::default());
        let locked = _folders
            .lead_to(&path)
            .and_then(|_| Unfinished::make(|| Ok((lock(&path)?, std::path::absolute(&path)?))));
        match locked {
            Ok((_file, _name)) => Ok(Self { _name, _file, _folders }),
            Err(cause) if cause.kind() == io::ErrorKind::WouldBlock => {
                Err(Error::new("another run is writing in this folder")
                    .in_file(folder.display())
                    .fix("wait for that run to end, or give this one another --out"))
            }
            Err(cause) => Err(unwritable(folder, &cause)),
        }
    }

    /// Locks one file by another beside it, or gives the error `if_held`. Windows lets nobody read or
    /// replace a file that is itself locked, and SQLite has locks of its own.
    pub(crate) fn beside(file: &Path, if_held: Error) -> Result<Self> {
        let real = file.canonicalize().or_else(|_| std::path::absolute(file))?;
        let part = format!("-{}", real.file_name().unwrap_or_default().display());
        Self::for_part(real.parent().unwrap_or(&real), &part).map_err(|error| match error.kind() {
            ErrorKind::Io => error,
            _ => if_held.in_file(file.display()),
        })
    }
}

fn lock(path: &Path) -> io::Result<File> {
    let file = OpenOptions::new().append(true).create(true).open(path)?;
    // Some clusters mount their disks without locks, and a run must still be able to start there.
    let is_held = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
    // A run that ended just now may have removed the name, and a third may have made it again.
    let is_removed = Identity::of_stream(&file).is_some_and(|it| Some(it) != Identity::of(path));
    if is_held || is_removed { Err(io::ErrorKind::WouldBlock.into()) } else { Ok(file) }
}
