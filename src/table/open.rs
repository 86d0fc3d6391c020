//! From one file, or from rows in memory, to a table.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::draft::Draft;
use super::in_memory::{Columns, NAME, Stored};
use super::options::ReadOptions;
use super::origin::{NumberFormat, Origin};
use super::row::trimmed;
use super::{Table, bytes, stream};
use crate::base::error::Result;

impl Table {
    /// Reads a file of any format, or standard input for `-`. It has at least one row.
    /// `--where` is not applied here, since it may name a field: see [`Binding::filtered`].
    pub(crate) fn read(path: &Path, options: &ReadOptions) -> Result<Self> {
        Self::open(path, Origin::new(&path.display().to_string(), options), options)
    }

    /// As [`Self::read`], from any stream of bytes.
    #[cfg(test)]
    pub(crate) fn from_reader(
        name: &str,
        bytes: impl Read + Send,
        options: &ReadOptions,
    ) -> Result<Self> {
        Self::parse(bytes, Origin::new(name, options), options)
    }

    pub(super) fn open(path: &Path, origin: Origin, options: &ReadOptions) -> Result<Self> {
        if let Some((_, columns)) = options.tables.iter().find(|it| path == Path::new(&it.0)) {
            return columns.to_table_from(origin);
        } else if path.as_os_str() == "-" {
            return Self::parse(io::stdin(), origin, options);
        }
        let file = File::open(path).map_err(bytes::unreadable);
        let file = file.and_then(|file| stream::check_file_size(&file).map(|()| file));
        Self::parse(file.map_err(|error| error.in_file(&origin.name))?, origin, options)
    }

    fn parse(bytes: impl Read + Send, origin: Origin, options: &ReadOptions) -> Result<Self> {
        let mut draft = Draft { origin, ..Draft::default() };
        let (columns, sha256) = stream::read(bytes, options, &mut draft)
            .and_then(|found| draft.check_rows().map(|()| found))
            .map_err(|error| error.in_file(&draft.origin.name))?;
        let short_rows = std::mem::take(&mut draft.short_rows);
        let table = draft.finish(columns, sha256).without_closing_remarks().without_totals();
        table.with_short_rows(&short_rows)
    }

    /// A table as if read from a file with the header on line 1. A short row ends in empty cells.
    /// `timed` names a column of seconds that this program took itself.
    pub(crate) fn from_rows<R: IntoIterator<Item: AsRef<str>>>(
        name: &str,
        header: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = R>,
        timed: Option<&str>,
        options: &ReadOptions,
    ) -> Self {
        let mut draft = Draft::with_header(Origin::new(name, options), header);
        draft.origin.formats.extend(timed.map(|name| (name.into(), NumberFormat::Seconds)));
        let mut columns = draft.empty_columns();
        for (row, line) in rows.into_iter().zip(2..) {
            for (column, cell) in columns.iter_mut().zip(row) {
                let cell = cell.as_ref().trim().as_bytes();
                column.set(draft.origin.lines.rows(), cell, 0..cell.len());
            }
            draft.origin.lines.push(line);
        }
        draft.finish(columns, String::new())
    }
}

impl Columns {
    pub(crate) fn to_table(&self, options: &ReadOptions) -> Result<Table> {
        self.to_table_from(Origin::new(NAME, options))
    }

    fn to_table_from(&self, origin: Origin) -> Result<Table> {
        let (rows, cells) = self.checked().map_err(|error| error.in_file(&origin.name))?;
        let mut draft = Draft::with_header(origin, self.names());
        let mut columns = draft.empty_columns();
        for (column, Stored { texts, codes, .. }) in columns.iter_mut().zip(cells) {
            let bytes = texts.data.as_bytes();
            for code in 0..texts.len() {
                column.set(code, bytes, trimmed(bytes, texts.span(code as u32)));
            }
            if texts.len() < rows {
                column.spread(codes);
            }
        }
        (2..).take(rows).for_each(|line| draft.origin.lines.push(line));
        Ok(draft.finish(columns, String::new()).without_totals())
    }
}
