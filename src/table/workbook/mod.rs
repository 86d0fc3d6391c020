//! One sheet of an .xlsx workbook. Its row numbers stand in for lines.

mod cell;
mod formats;
mod markup;
mod merged;
mod sheet_choice;

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Style, Xlsx, XlsxCellReader};

use self::cell::Shown;
use self::formats::ColumnFormats;
use self::markup::{Archive, Position, SheetMarkup, cell_name};
use self::merged::MergedCells;
use super::batch::RowBatch;
use super::column_builder::ColumnBuilder;
use super::draft::Draft;
use super::header::{Header, SAMPLE};
use super::row::Row;
use super::spelling::listed;
use super::{bytes, limits, other_formats};
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::base::wording::counted;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(super) fn read(
    stream: &mut dyn Read,
    sheet: Option<&str>,
    draft: &mut Draft,
) -> Result<Vec<ColumnBuilder>> {
    let mut bytes = Vec::new();
    bytes::append(stream, limits::WORKBOOK_BYTES as usize + 1, &mut bytes)?;
    let mut archive = open_archive(&bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(&bytes[..])).map_err(damaged)?;
    let sheet = sheet_choice::choose(&mut workbook, sheet, &mut draft.notes)?;
    let markup = SheetMarkup::read(&mut archive, &sheet)?;
    draft.origin.serial_of_1970 = Some(if workbook.has_1904_epoch() { 24_107.0 } else { 25_569.0 });
    let cells = workbook.worksheet_cells_reader(&sheet).map_err(damaged)?;
    let shown = |style: &Style| {
        style.number_format.as_ref().map_or(Shown::Both, |format| Shown::by(&format.format_code))
    };
    let shown = cells.styles().iter().map(shown).collect();
    let formats = ColumnFormats::new(cells.styles());
    let mut rows = SheetRows { cells, shown, formats, markup: &markup, current: Row::default() };
    let columns = read_rows(std::iter::from_fn(|| rows.next().transpose()), &markup, draft)?;
    mark_uncalculated(&markup.uncalculated, draft)?;
    rows.formats.record(draft);
    Ok(columns)
}

fn read_rows(
    mut rows: impl Iterator<Item = Result<Row>>,
    markup: &SheetMarkup,
    draft: &mut Draft,
) -> Result<Vec<ColumnBuilder>> {
    let sample: Vec<Row> = rows.by_ref().take(SAMPLE).collect::<Result<_>>()?;
    let as_seen: Vec<Row> = sample.iter().map(|row| with_formulas(row, markup)).collect();
    let Some(mut header) = Header::find(&as_seen, true, draft) else { return Ok(Vec::new()) };
    let mut merged = MergedCells::new(markup.merged.clone(), header.line(), draft.header.len());
    let (mut columns, mut batch, mut hidden) =
        (draft.empty_columns(), RowBatch::default(), Vec::new());
    let (width, mut first_remark) = (draft.header.len(), None);
    for row in sample.into_iter().map(Ok).chain(rows) {
        let mut row = row?;
        merged.fill(&mut row);
        if draft.origin.skips_remarks && row.line > header.line() {
            let beside = row.spans.split_off(row.spans.partition_point(|span| span.0 < width));
            first_remark = first_remark.or(beside.first().map(|span| (row.line, span.0)));
            row.width = row.width.min(width);
            if row.filled() == 0 {
                continue;
            }
        }
        if row.line > header.line() && markup.hidden_rows.contains(&row.line) {
            hidden.push(row.line);
        }
        header.admit(&row, draft, &mut batch);
        draft.check_cells()?;
        if batch.is_full() {
            batch.drain_into(&mut columns)?;
        }
    }
    header.finish(draft, &mut batch);
    batch.drain_into(&mut columns)?;
    if let Some(first) = merged.first {
        let message = format!(
            "Each cell of a merged range was given the range's value: {}, starting at {}.",
            counted(merged.count, "range", "ranges"),
            cell_name(first),
        );
        draft.notes.push(Note::new("merged_cells", message));
    }
    if let Some(first) = first_remark {
        let message = format!("Skipped what is typed beside the table, from {}.", cell_name(first));
        draft.notes.push(Note::new("remarks_skipped", message));
    }
    note_hidden(&hidden, markup, draft);
    Ok(columns)
}

/// `row` with a mark for each uncalculated formula, so that a header of them is not taken for a title.
fn with_formulas(row: &Row, markup: &SheetMarkup) -> Row {
    let later =
        &markup.uncalculated[markup.uncalculated.partition_point(|cell| cell.0 < row.line)..];
    let formulas = later.iter().take_while(|cell| cell.0 == row.line && cell.1 < limits::COLUMNS);
    let cells: BTreeMap<usize, &[u8]> =
        formulas.map(|cell| (cell.1, &b"="[..])).chain(row.cells()).collect();
    let mut marked = Row { line: row.line, ..Row::default() };
    cells.into_iter().for_each(|(column, cell)| marked.add(column, cell));
    marked
}

/// What is hidden counts like the rest, which somebody who filtered a sheet may not expect.
fn note_hidden(rows: &[u64], markup: &SheetMarkup, draft: &mut Draft) {
    if let Some(first) = rows.first() {
        let message = format!(
            "Read {} like any other, starting with row {first}. To leave rows out, delete them or use --where.",
            counted(rows.len() as u64, "hidden row", "hidden rows"),
        );
        draft.notes.push(Note::new("hidden_rows", message));
    }
    let is_hidden = |place: &usize| markup.hidden_columns.iter().any(|range| range.contains(place));
    let named = (0..draft.header.len()).filter(|&place| !draft.header[place].is_empty());
    let names = listed(named.filter(is_hidden).map(|place| &draft.header[place]), 8);
    if !names.is_empty() {
        let message = format!("Hidden columns were read like any other: {names}.");
        draft.notes.push(Note::new("hidden_columns", message));
    }
}

/// Leaves an error with each column that has one of these `cells`, for whatever reads it.
fn mark_uncalculated(cells: &[Position], draft: &mut Draft) -> Result<()> {
    let header_line = draft.origin.header_line.unwrap_or(0);
    let mut marked = vec![false; draft.header.len()];
    for &(row, column) in cells.iter().filter(|cell| cell.0 >= header_line) {
        let error = || {
            let cell = cell_name((row, column));
            Error::new(format!("cell {cell} holds a formula that was never calculated"))
                .in_file(&draft.origin.name)
                .at_line(row)
                .fix("open the workbook in a spreadsheet program, let it calculate, and save it")
        };
        if row == header_line || draft.origin.lines.rows() == 0 {
            return Err(error());
        } else if marked.get_mut(column).is_some_and(|seen| !std::mem::replace(seen, true)) {
            let error = error();
            draft.origin.uncalculated.insert(draft.name(column), error);
        }
    }
    Ok(())
}

/// Gathers a sheet's cells into rows.
struct SheetRows<'a, 'b> {
    cells: XlsxCellReader<'a, Cursor<&'b [u8]>>,
    /// By style.
    shown: Vec<Shown>,
    formats: ColumnFormats,
    markup: &'a SheetMarkup,
    current: Row,
}

impl SheetRows<'_, '_> {
    /// The next row that holds anything.
    fn next(&mut self) -> Result<Option<Row>> {
        // The cell reader fails if it is asked again after its last cell.
        while self.current.line != u64::MAX {
            let cell = self.cells.next_cell_with_style_id().map_err(damaged)?;
            if cell.as_ref().is_some_and(|(cell, _)| matches!(cell.get_value(), DataRef::Empty)) {
                continue;
            }
            let line =
                cell.as_ref().map_or(u64::MAX, |(cell, _)| u64::from(cell.get_position().0) + 1);
            let finished = (line > self.current.line)
                .then(|| std::mem::replace(&mut self.current, Row { line, ..Row::default() }));
            if let Some((cell, style)) = cell {
                self.add((line, cell.get_position().1 as usize), cell.get_value(), style)?;
            }
            if let Some(row) = finished.filter(|row| row.filled() > 0) {
                return Ok(Some(row));
            }
        }
        Ok(None)
    }

    fn add(&mut self, (line, column): Position, value: &DataRef<'_>, style: usize) -> Result<()> {
        if line < self.current.line || column < self.current.width {
            return Err(damaged("its cells are out of order"));
        } else if column >= limits::COLUMNS {
            return Err(limits::many_columns(line));
        } else if self.current.bytes.len() > limits::ROW_BYTES {
            return Err(limits::long_row(line));
        }
        if let DataRef::Float(number) = value {
            self.formats.add((line, column), style, *number);
        }
        let is_time = match self.shown.get(style) {
            Some(Shown::Date) => false,
            Some(Shown::Time) => true,
            _ => !self.markup.reaches_one.contains(&(column, style)),
        };
        self.current.add(column, cell::text(value, is_time).as_bytes());
        Ok(())
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("it is a zip file, but cannot be read as an .xlsx workbook: {cause}"))
        .fix("save it again as .xlsx or CSV")
}

/// Opens the zip file, if it is a workbook within the limits.
fn open_archive(bytes: &[u8]) -> Result<Archive<'_>> {
    let check = |unpacked| limits::check_size(bytes.len() as u64, unpacked, limits::WORKBOOK_BYTES);
    check(bytes.len() as u64)?;
    let mut archive = Archive::new(Cursor::new(bytes)).map_err(damaged)?;
    other_formats::refuse_zip(&markup::part_names(&archive))?;
    // The declared size gives a quick refusal. It can be false, so every part is measured too.
    check(archive.decompressed_size().map_or(0, |size| size.try_into().unwrap_or(u64::MAX)))?;
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?;
        while let step @ 1.. =
            io::copy(&mut (&mut part).take(1 << 20), &mut io::sink()).map_err(damaged)?
        {
            unpacked += step;
            check(unpacked)?;
        }
    }
    Ok(archive)
}
