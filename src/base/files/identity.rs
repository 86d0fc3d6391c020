//! Telling whether two names or descriptors are the same file.

use std::path::{Path, PathBuf};

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Identity {
    #[cfg(unix)]
    Inode { device: u64, inode: u64 },
    /// The resolved path, for a file that has no inode to go by.
    Path(PathBuf),
}

#[cfg(unix)]
impl Identity {
    /// The identity of an existing file or pipe. A terminal, a socket or another device has none,
    /// since reading it and writing it at once loses nothing.
    pub fn of(path: &Path) -> Option<Self> {
        Self::from_metadata(&path.metadata().ok()?)
    }

    pub fn of_stream(stream: impl std::os::fd::AsFd) -> Option<Self> {
        let file = std::fs::File::from(stream.as_fd().try_clone_to_owned().ok()?);
        Self::from_metadata(&file.metadata().ok()?)
    }

    fn from_metadata(found: &std::fs::Metadata) -> Option<Self> {
        use std::os::unix::fs::{FileTypeExt, MetadataExt};
        (found.is_file() || found.file_type().is_fifo())
            .then(|| Self::Inode { device: found.dev(), inode: found.ino() })
    }
}

#[cfg(not(unix))]
impl Identity {
    pub fn of(path: &Path) -> Option<Self> {
        path.canonicalize().ok().filter(|path| path.is_file()).map(Self::Path)
    }

    pub fn of_stream<S>(_: S) -> Option<Self> {
        None
    }
}
