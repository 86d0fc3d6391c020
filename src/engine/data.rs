//! Where rows come from.

use std::path::{Path, PathBuf};

use crate::base::error::Result;
use crate::table::{Columns, ReadOptions, Table};

/// Files to read, or columns in memory. A path or [`Columns`] can be given wherever this is wanted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Data {
    /// A file in any format that the program reads. The path `-` stands for standard input.
    File(PathBuf),
    /// A table in memory.
    Columns(Columns),
    /// Files whose rows are stacked by column name. Two or more get the column `file`.
    Files(Vec<PathBuf>),
}

impl Data {
    /// Files to stack, as when several are given on the command line.
    pub fn files(paths: impl IntoIterator<Item: AsRef<Path>>) -> Self {
        Self::Files(paths.into_iter().map(|path| path.as_ref().into()).collect())
    }

    /// None for a table in memory.
    pub(super) fn paths(&self) -> Option<&[PathBuf]> {
        match self {
            Self::File(path) => Some(std::slice::from_ref(path)),
            Self::Files(paths) => Some(paths),
            Self::Columns(_) => None,
        }
    }

    /// The rows, with the columns of every table that is joined.
    pub(super) fn read(&self, options: &ReadOptions) -> Result<Table> {
        let table = match self {
            Self::File(path) => Table::read_all(std::slice::from_ref(path), options),
            Self::Files(paths) => Table::read_all(paths, options),
            Self::Columns(columns) => columns.to_table(options)?.out_of_imrmc(options),
        };
        table?.with_joins(options)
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
