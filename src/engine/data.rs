//! Where rows come from.

use std::path::{Path, PathBuf};

use crate::base::error::Result;
use crate::table::{Columns, ReadOptions, Table};

/// A file to read, or columns in memory. A path or [`Columns`] can be given wherever this is wanted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Data {
    /// A file in any format that the program reads. The path `-` stands for standard input.
    File(PathBuf),
    /// A table in memory.
    Columns(Columns),
}

impl Data {
    pub(super) fn read(&self, options: &ReadOptions) -> Result<Table> {
        match self {
            Self::File(path) => Table::read(path, options),
            Self::Columns(columns) => columns.to_table(options),
        }
    }
}

impl<P: AsRef<Path> + ?Sized> From<&P> for Data {
    fn from(path: &P) -> Self {
        Self::File(path.as_ref().into())
    }
}

impl From<PathBuf> for Data {
    fn from(path: PathBuf) -> Self {
        Self::File(path)
    }
}

impl From<Columns> for Data {
    fn from(columns: Columns) -> Self {
        Self::Columns(columns)
    }
}
