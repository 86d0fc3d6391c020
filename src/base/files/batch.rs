//! Files that are written together: each is filled under a temporary name, and then all are renamed.

use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::TempPath;

use super::destination::{Destination, open_stream};
use super::unfinished::{self, Unfinished};
use super::unwritable;
use crate::base::error::{Error, Result};
use crate::base::wording::write_for_screen;

/// If it is dropped before [`Self::replace`] or [`Self::create`], nothing of it is left.
#[derive(Default)]
pub(crate) struct Batch(Mutex<Staged>);

#[derive(Default)]
struct Staged {
    drafts: Vec<Draft>,
    folders: NewFolders,
}

struct Draft {
    /// The path as it was given, and where it leads.
    path: PathBuf,
    target: PathBuf,
    filled: TempPath,
    _listed: Unfinished,
}

/// Folders that were made for a run's files. Those that stay empty are removed again.
#[derive(Default)]
pub(super) struct NewFolders(Vec<Unfinished>);

impl NewFolders {
    /// Follows `path`, and makes the folders that are missing on the way.
    pub(super) fn lead_to(&mut self, path: &Path) -> io::Result<Destination> {
        Destination::of(path, |folder| {
            // Unlike `create_dir`, this succeeds when another shard has just made the folder.
            let made =
                Unfinished::make(|| fs::create_dir_all(folder).map(|()| ((), folder.into())));
            self.0.push(made?.1);
            sync_parent(folder)
        })
    }
}

impl Drop for NewFolders {
    fn drop(&mut self) {
        // A folder can go only after those inside it.
        while self.0.pop().is_some() {}
    }
}

impl Batch {
    /// Fills the file that will be `path`. Links are followed and missing folders are made. A stream
    /// cannot wait, and is written at once.
    pub(crate) fn add(
        &self,
        path: &Path,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let staged = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let destination = staged().folders.lead_to(path);
        let written = destination.and_then(|destination| match destination {
            Destination::File(target) => {
                let (file, draft) = Draft::new(path, target)?;
                fill_file(&file, fill)?;
                file.sync_all().map(|()| staged().drafts.push(draft))
            }
            Destination::Descriptor(stream) | Destination::Special(stream) => {
                fill_file(&open_stream(&stream)?, fill)
            }
        });
        written.map_err(|cause| unwritable(path, &cause))
    }

    pub(crate) fn add_bytes(&self, path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.add(path, |out| out.write_all(bytes.as_ref()))
    }

    /// Gives each file its name, in the order in which they were added, over any old file.
    pub(crate) fn replace(self) -> Result<()> {
        self.finish(true)
    }

    /// As [`Self::replace`], but if one of the names is taken, none of the files is left.
    pub(crate) fn create(self) -> Result<()> {
        self.finish(false)
    }

    /// As [`Self::create`], for files that only their owner may read.
    pub(crate) fn create_private(self) -> Result<()> {
        #[cfg(unix)]
        for draft in &self.0.lock().unwrap_or_else(PoisonError::into_inner).drafts {
            fs::set_permissions(
                &draft.filled,
                std::os::unix::fs::PermissionsExt::from_mode(0o600),
            )?;
        }
        self.create()
    }

    fn finish(self, may_replace: bool) -> Result<()> {
        let mut staged = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let (drafts, _listed): (Vec<_>, Vec<_>) =
            staged.drafts.drain(..).map(|it| ((it.path, it.target, it.filled), it._listed)).unzip();
        let mut named: Vec<PathBuf> = Vec::new();
        let rename = |(path, target, filled): (PathBuf, PathBuf, TempPath)| {
            let renamed = if may_replace {
                filled.persist(&target)
            } else {
                filled.persist_noclobber(&target)
            };
            renamed.map(|()| named.push(target)).map_err(|failure| match failure.error.kind() {
                io::ErrorKind::AlreadyExists => taken(&path),
                _ => unwritable(&path, &failure.error),
            })
        };
        let _no_interrupt = unfinished::hold_off_interrupts();
        let renamed = drafts.into_iter().try_for_each(rename);
        if renamed.is_err() && !may_replace {
            named.drain(..).for_each(|file| _ = fs::remove_file(file));
        }
        named.dedup_by(|a, b| a.parent() == b.parent());
        let sync = |file: &PathBuf| sync_parent(file).map_err(|cause| unwritable(file, &cause));
        renamed.and(named.iter().try_for_each(sync))
    }

    /// Fails as [`Self::create`] would if one of `paths` is taken, before any work is spent on them.
    pub(crate) fn refuse_taken(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<()> {
        let is_taken = |path: &Path| matches!(Destination::look_up(path), Ok(Destination::File(file)) if file.exists());
        let first = paths.into_iter().find(|path| is_taken(path.as_ref()));
        first.map_or(Ok(()), |path| Err(taken(path.as_ref())))
    }
}

fn taken(path: &Path) -> Error {
    Error::new("it exists already and may hold work, so nothing was written")
        .in_file(path.display())
        .fix("choose another name or folder")
}

impl Draft {
    fn new(path: &Path, target: PathBuf) -> io::Result<(File, Self)> {
        let (folder, old) = (target.parent().unwrap_or(&target), fs::metadata(&target).ok());
        let (draft, _listed) = Unfinished::make(|| {
            let mut builder = tempfile::Builder::new();
            builder.prefix(".aided-");
            let draft = match old {
                // The draft starts private, so it is never open to more people than the old file.
                Some(_) => builder.tempfile_in(folder)?,
                // `File::create_new` gives the permissions that the user's umask asks for.
                None => builder.make_in(folder, |at| File::create_new(at))?,
            };
            let path = draft.path().to_owned();
            Ok((draft, path))
        })?;
        let (file, filled) = draft.into_parts();
        old.iter().try_for_each(|old| copy_access(old, &file))?;
        Ok((file, Self { path: path.into(), target, filled, _listed }))
    }
}

fn fill_file(file: &File, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(file);
    write_for_screen(&mut out, file.is_terminal(), fill).and_then(|()| out.flush())
}

fn copy_access(old: &fs::Metadata, new: &File) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only a member may set the group and only root the owner, so either may be refused.
        let _ = fchown(new, None, Some(old.gid()));
        let _ = fchown(new, Some(old.uid()), None);
    }
    // File systems that give every file one mode may refuse even to set that mode.
    if new.metadata()?.permissions() == old.permissions() {
        return Ok(());
    }
    new.set_permissions(old.permissions())
}

/// Makes a new name survive a power cut, wherever the system lets a folder be synced.
fn sync_parent(path: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(path.parent().unwrap_or(path)).and_then(|folder| folder.sync_all()) {
        Err(cause) if matches!(cause.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        synced => synced,
    }
}
