//! An example that `aided init` can write.

use std::path::{Path, PathBuf};

use super::error::{Error, Result};
use super::files;

/// Each file's name and content.
pub(crate) type Files = Vec<(String, Vec<u8>)>;

pub(crate) struct Example {
    pub name: &'static str,
    /// Completes "Wrote the example: ...".
    pub story: &'static str,
    pub files: fn() -> Result<Files>,
    /// Commands to try, in the example's folder.
    pub next: &'static [&'static str],
}

impl Example {
    /// Writes the files and returns their names. If any exists already, it writes none.
    pub(crate) fn write_in(&self, folder: &Path) -> Result<Vec<String>> {
        let contents = (self.files)()?;
        let is_taken =
            |path: &PathBuf| path.symlink_metadata().is_ok() || files::would_replace(path);
        if let Some(taken) = contents.iter().map(|(name, _)| folder.join(name)).find(is_taken) {
            return Err(Error::new("it exists already, so nothing was written")
                .in_file(taken.display())
                .fix("name another folder, as in `aided init example`"));
        }
        let write = |(name, content): (String, _)| {
            files::write(&folder.join(&name), content).map(|()| name)
        };
        contents.into_iter().map(write).collect()
    }
}
