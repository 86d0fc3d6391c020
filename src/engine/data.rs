//! Where rows come from.

use std::path::{Path, PathBuf};

use crate::base::error::Result;
use crate::base::files;
use crate::store::{Recorded, Store};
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

    /// The rows as they are written.
    pub(super) fn read(&self, options: &ReadOptions) -> Result<Table> {
        match self {
            Self::File(path) => Table::read_all(std::slice::from_ref(path), options),
            Self::Files(paths) => Table::read_all(paths, options),
            Self::Columns(columns) => columns.to_table(options)?.out_of_imrmc(options),
        }
    }

    /// What a store holds at this moment, if this is one.
    pub(super) fn recorded(&self, options: &ReadOptions) -> Result<Option<Recorded>> {
        let Some([path]) = self.paths().filter(|paths| paths.iter().all(|it| Store::is_at(it)))
        else {
            return Ok(None);
        };
        let read = |store: Store| {
            let _one_moment = store.connection.unchecked_transaction()?;
            store.recorded(&path.display().to_string(), options)
        };
        let recorded = read(Store::open(path)?).map_err(|error| error.in_file(path.display()))?;
        Ok(Some(Recorded { table: recorded.table.with_digest(files::sha256(path)?), ..recorded }))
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
