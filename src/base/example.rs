//! An example that `aided init` can write.

use std::path::Path;

use super::error::Result;
use super::files::Batch;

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
        let batch = Batch::default();
        let taken = Batch::refuse_taken(contents.iter().map(|(name, _)| folder.join(name)));
        taken.map_err(|error| error.fix("name another folder, as in `aided init example`"))?;
        for (name, content) in &contents {
            batch.add_bytes(&folder.join(name), content)?;
        }
        batch.create().map(|()| contents.into_iter().map(|(name, _)| name).collect())
    }
}
