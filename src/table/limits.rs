//! How much a file may hold. Each limit is far above real use; docs/files.md states them.

use crate::base::error::{Error, Result};
use crate::base::wording::thousands;

pub(super) const ROW_BYTES: usize = 16 << 20;
/// A spreadsheet has as many.
pub(super) const COLUMNS: usize = 16_384;
pub(super) const CELLS: u64 = 1_000_000_000;
pub(super) const NESTING: usize = 32;
pub(super) const TEXT_BYTES: u64 = 16 << 30;
/// The most text that the different values of one column may hold together.
const COLUMN_BYTES: usize = 4_000_000_000;
/// A workbook is unpacked in memory, so it gets less room than text.
pub(super) const WORKBOOK_BYTES: u64 = 2 << 30;
const PACKING_RATIO: u64 = 200;
/// A file that unpacks to no more than this may have any ratio.
pub(super) const ANY_RATIO_BYTES: u64 = 64 << 20;

/// Refuses a file that holds more than `most` bytes, or grows as only a decompression bomb does.
pub(super) fn check_size(packed: u64, unpacked: u64, most: u64) -> Result<()> {
    if unpacked > ANY_RATIO_BYTES && unpacked / PACKING_RATIO > packed {
        return Err(Error::new(format!("it unpacks to more than {PACKING_RATIO} times its size"))
            .fix("if it really is a table, give it as unpacked CSV"));
    } else if unpacked > most {
        return Err(Error::new(format!("it holds more than {} GiB", most >> 30))
            .fix("leave out the columns that are not needed, and save it as CSV"));
    }
    Ok(())
}

pub(super) fn long_row(line: u64) -> Error {
    Error::new(format!("this row is longer than {} MiB", ROW_BYTES >> 20))
        .at_line(line)
        .fix("check that the file is a table, and that no quote or bracket is left open here")
}

pub(super) fn many_columns(line: u64) -> Error {
    Error::new(format!("there are more than {} columns", thousands(COLUMNS as u64)))
        .at_line(line)
        .fix("give one record a row, and leave out the columns that are not needed")
}

pub(super) fn check_cells(rows: usize, columns: usize) -> Result<()> {
    if rows as u64 * columns as u64 > CELLS {
        return Err(Error::new(format!("it has more than {} cells", thousands(CELLS)))
            .fix("leave out the columns that are not needed"));
    }
    Ok(())
}

pub(super) fn check_text(mut of_columns: impl Iterator<Item = usize>) -> Result<()> {
    if of_columns.any(|bytes| bytes > COLUMN_BYTES) {
        return Err(Error::new("one column holds more than 4 GB of text")
            .fix("leave out the columns of free text"));
    }
    Ok(())
}
