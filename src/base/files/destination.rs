//! Where the path of an output really leads.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Component, Path, PathBuf};

#[cfg(unix)]
use super::identity::Identity;

/// Linux gives up on a path after as many links.
const MOST_LINKS: usize = 40;

pub(super) enum Destination {
    /// A file to create or replace. Its path is absolute, and has no link or `..` in it.
    File(PathBuf),
    /// A descriptor that a process holds open, such as the one that `/dev/stdout` links to.
    Descriptor(PathBuf),
    /// A named pipe or a device.
    Special(PathBuf),
}

impl Destination {
    /// Follows every link, even one whose target is missing. `missing_folder` is called for each
    /// folder on the way that does not exist, outermost first.
    pub fn of(
        path: &Path,
        missing_folder: impl FnMut(&Path) -> io::Result<()>,
    ) -> io::Result<Self> {
        let target = resolve(path, missing_folder)?;
        let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        match fs::metadata(&target) {
            _ if names_a_folder => Err(io::ErrorKind::IsADirectory.into()),
            Ok(found) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            _ if is_descriptor(&target) => Ok(Self::Descriptor(target)),
            Ok(found) if !found.is_file() => Ok(Self::Special(target)),
            _ => Ok(Self::File(target)),
        }
    }

    /// As [`Self::of`], without making anything.
    pub fn look_up(path: &Path) -> io::Result<Self> {
        Self::of(path, |_| Ok(()))
    }

    pub fn path(&self) -> &Path {
        let (Self::File(path) | Self::Descriptor(path) | Self::Special(path)) = self;
        path
    }
}

/// The absolute path without links or `..`, as far as it exists. A descriptor's link is left as it
/// is, because the name that it shows may be that of a deleted file or of no file at all.
pub(super) fn resolve(
    path: &Path,
    mut missing_folder: impl FnMut(&Path) -> io::Result<()>,
) -> io::Result<PathBuf> {
    let (mut resolved, mut rest, mut links) = (PathBuf::new(), std::path::absolute(path)?, 0);
    loop {
        let mut components = rest.components();
        let Some(next) = components.next() else { return Ok(resolved) };
        let mut after = components.as_path().to_owned();
        let is_last = components.next().is_none();
        match next {
            Component::CurDir => {}
            Component::ParentDir => _ = resolved.pop(),
            Component::Prefix(_) | Component::RootDir => resolved.push(next),
            Component::Normal(name) => {
                resolved.push(name);
                match fs::symlink_metadata(&resolved) {
                    Ok(_) if is_last && is_descriptor(&resolved) => {}
                    Ok(found) if found.is_symlink() => {
                        links += 1;
                        if links > MOST_LINKS {
                            return Err(io::Error::other("its links lead in a circle"));
                        }
                        after = fs::read_link(&resolved)?.join(after);
                        resolved.pop();
                    }
                    Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(cause),
                    Err(_) if !is_last => missing_folder(&resolved)?,
                    _ => {}
                }
            }
        }
        rest = after;
    }
}

fn is_descriptor(path: &Path) -> bool {
    path.parent().is_some_and(|folder| {
        folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
    })
}

/// Opens a stream so that what is written follows what it holds.
pub(super) fn open_stream(path: &Path) -> io::Result<File> {
    match own_descriptor(path) {
        Some(duplicate) => duplicate,
        None => OpenOptions::new().append(true).open(path),
    }
}

/// A duplicate of this process's descriptor for the stream. Opening the path again would give a
/// position of its own, and the next write to the original would then land on top of ours.
#[cfg(unix)]
fn own_descriptor(path: &Path) -> Option<io::Result<File>> {
    if !is_descriptor(path) {
        return None;
    }
    let stream = Identity::of(path)?;
    let named: i32 = path.file_name()?.to_str()?.parse().ok()?;
    let is_open_on_it = |number: &i32| {
        Identity::of(&Path::new("/dev/fd").join(number.to_string())).as_ref() == Some(&stream)
    };
    let number = [1, 2, named].into_iter().find(is_open_on_it)?;
    let duplicate = filedescriptor::FileDescriptor::dup(&number).and_then(|copy| copy.as_file());
    Some(duplicate.map_err(io::Error::other))
}

#[cfg(not(unix))]
fn own_descriptor(_: &Path) -> Option<io::Result<File>> {
    None
}
