//! Whole rows of delimited text, as the `csv` crate splits them, each with its true line.

use super::limits;
use super::row::{Row, trimmed};
use crate::base::error::{Error, Result};
use crate::base::line::line_ends;

/// The records that hold anything, back to back, so that another thread can take them over.
#[derive(Default)]
pub(super) struct Records {
    bytes: Vec<u8>,
    /// Where each cell ends, from the start of its record.
    cell_ends: Vec<u32>,
    /// The line of each record, and its number of cells.
    shapes: Vec<(u64, usize)>,
}

impl Records {
    /// Replaces these with the first `most` records of `text`, which starts on `line`.
    pub(super) fn parse(
        &mut self,
        text: &[u8],
        separator: u8,
        mut line: u64,
        most: usize,
    ) -> Result<()> {
        self.bytes.clear();
        self.cell_ends.clear();
        self.shapes.clear();
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text);
        // The reader's own line numbers ignore lone carriage returns and skipped empty lines.
        let (mut record, mut line_ends) = (csv::ByteRecord::new(), line_ends(text).peekable());
        while self.shapes.len() < most {
            let mut start = reader.position().byte() as usize;
            if !reader
                .read_byte_record(&mut record)
                .map_err(|cause| Error::new(cause.to_string()))?
            {
                break;
            }
            start += text[start..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
            while line_ends.next_if(|&end| end < start).is_some() {
                line += 1;
            }
            let bytes = record.as_slice();
            if record.len() > limits::COLUMNS {
                return Err(limits::many_columns(line));
            } else if bytes.len() > limits::ROW_BYTES {
                return Err(limits::long_row(line));
            } else if !trimmed(bytes, 0..bytes.len()).is_empty() {
                self.bytes.extend_from_slice(bytes);
                let mut end = 0;
                self.cell_ends.extend(record.iter().map(|cell| {
                    end += cell.len() as u32;
                    end
                }));
                self.shapes.push((line, record.len()));
            }
        }
        Ok(())
    }

    /// Visits up to `most` records as rows of trimmed cells.
    pub(super) fn for_each_row(&self, most: usize, mut visit: impl FnMut(&Row)) {
        let (mut row, mut bytes, mut cell_ends) =
            (Row::default(), &self.bytes[..], &self.cell_ends[..]);
        for &(line, width) in self.shapes.iter().take(most) {
            let ends = cell_ends.split_off(..width).unwrap_or_default();
            row.reset(line);
            row.bytes
                .extend_from_slice(bytes.split_off(..ends[width - 1] as usize).unwrap_or_default());
            let mut start = 0;
            for (column, &end) in ends.iter().enumerate() {
                row.add_span(column, std::mem::replace(&mut start, end as usize)..end as usize);
            }
            if row.filled() > 0 {
                visit(&row);
            }
        }
    }
}
