//! Tables that a spreadsheet will not run, and whose text can be read back as it went in.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};

use super::error::{Error, Result};
use super::files::Batch;

/// Writes rows of text as CSV.
pub(crate) struct CsvWriter<W: Write>(csv::Writer<W>);

impl<W: Write> CsvWriter<W> {
    pub(crate) fn new(out: W) -> Self {
        Self(csv::Writer::from_writer(out))
    }

    pub(crate) fn row(
        &mut self,
        cells: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> io::Result<()> {
        for cell in cells {
            self.0.write_field(inert(cell.as_ref()).as_bytes())?;
        }
        Ok(self.0.write_record(None::<&[u8]>)?)
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A leading apostrophe keeps a spreadsheet from reading the cell as a formula.
pub(crate) fn inert(cell: &str) -> Cow<'_, str> {
    if needs_mark(cell) { format!("'{cell}").into() } else { cell.into() }
}

/// The text that [`inert`] made this cell of.
pub(crate) fn unmarked(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| needs_mark(text)).unwrap_or(cell)
}

/// A text that has apostrophes before its sign gets one more, so that its own can be told from the mark.
fn needs_mark(cell: &str) -> bool {
    let text = cell.trim_start_matches(|c: char| c == '\'' || c.is_whitespace() || c.is_control());
    text.starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err()
}

pub(crate) fn write_csv(
    rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
    out: &mut dyn Write,
) -> io::Result<()> {
    let mut csv = CsvWriter::new(out);
    rows.into_iter().try_for_each(|row| csv.row(row))?;
    csv.finish()
}

/// Adds `rows` to `batch`: as a workbook if `path` ends in .xlsx, and otherwise as CSV.
pub(crate) fn add_table(
    batch: &Batch,
    path: &Path,
    rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
) -> Result<()> {
    if !is_named_as_workbook(path) {
        return batch.add(path, |out| write_csv(rows, out));
    }
    let bytes = workbook_of(rows).map_err(|cause| {
        Error::new(format!("a workbook cannot hold this table: {cause}"))
            .in_file(path.display())
            .fix("give the file a name that ends in .csv")
    })?;
    batch.add_bytes(path, bytes)
}

pub(crate) fn is_named_as_workbook(path: &Path) -> bool {
    path.extension().is_some_and(|end| end.eq_ignore_ascii_case("xlsx"))
}

/// A fixed date keeps the bytes the same for the same cells.
pub(crate) fn new_workbook() -> Result<Workbook, XlsxError> {
    let (mut workbook, date) = (Workbook::new(), ExcelDateTime::from_ymd(2000, 1, 1)?);
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&date));
    Ok(workbook)
}

/// What is typed in such a cell cannot run as a formula or turn into a date.
pub(crate) fn text_format() -> Format {
    Format::new().set_num_format("@")
}

fn workbook_of(
    rows: impl IntoIterator<Item: IntoIterator<Item: AsRef<str>>>,
) -> Result<Vec<u8>, XlsxError> {
    let (mut workbook, text) = (new_workbook()?, text_format());
    let sheet = workbook.add_worksheet().set_freeze_panes(1, 0)?;
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (0..).zip(cells) {
            sheet.write_string_with_format(row, column, cell.as_ref(), &text)?;
        }
    }
    workbook.save_to_buffer()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_stay_text_and_numbers_stay_numbers() {
        let mut bytes = Vec::new();
        write_csv([["=1+1", "-0.5", "@x", "a,b", "\t=1", "a\nb"]], &mut bytes).unwrap();
        assert_eq!(String::from_utf8(bytes).unwrap(), "'=1+1,-0.5,'@x,\"a,b\",'\t=1,\"a\nb\"\n");
    }

    proptest::proptest! {
        #[test]
        fn the_mark_comes_off_any_text(text in "['=+@ a1\n-]{0,5}") {
            let cell = inert(&text);
            assert_eq!(unmarked(&cell), text);
            assert!(!cell.trim_start().starts_with(['=', '@']));
        }
    }
}
