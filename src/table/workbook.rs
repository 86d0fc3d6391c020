//! One sheet of an .xlsx workbook. Its row numbers stand in for lines.

use std::io::{self, Cursor, Read, Write};

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};

use super::block::Block;
use super::draft::Draft;
use super::grid::Grid;
use super::spelling::{listed, name_key, quoted};
use super::{limits, source};
use crate::base::error::{Error, Result};
use crate::base::note::Note;

const BLOCK_SIZE: usize = 1 << 20;
/// A sheet with fewer cells in every row is a cover or a list of remarks.
const TABLE_WIDTH: usize = 3;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

pub(super) fn read(stream: &mut dyn Read, sheet: Option<&str>, draft: &mut Draft) -> Result<()> {
    let mut bytes = Vec::new();
    source::append(stream, limits::WORKBOOK_BYTES as usize + 1, &mut bytes)?;
    check_size(&bytes)?;
    let mut workbook = Xlsx::new(Cursor::new(&bytes[..])).map_err(damaged)?;
    let sheet = choose_sheet(&mut workbook, sheet, &mut draft.notes)?;
    let mut cells = workbook.worksheet_cells_reader(&sheet).map_err(damaged)?;
    let (mut grid, mut block) = (Grid::new(draft, true), Block::default());
    let (mut row, mut mark) = (0, 0);
    while let Some(cell) = cells.next_cell().map_err(damaged)? {
        if matches!(cell.get_value(), DataRef::Empty) {
            continue;
        }
        let (line, column) = (u64::from(cell.get_position().0) + 1, cell.get_position().1 as usize);
        if line > row {
            block.end_record(mark, row);
            if block.bytes.len() + block.mark() > BLOCK_SIZE {
                grid.take(&mut block)?;
                block = Block::default();
            }
            (row, mark) = (line, block.mark());
        }
        if line < row || mark + column < block.mark() {
            return Err(damaged("its cells are out of order"));
        } else if column >= limits::COLUMNS {
            return Err(limits::many_columns(line));
        } else if block.bytes.len() > BLOCK_SIZE + limits::ROW_BYTES {
            return Err(limits::long_row(line));
        }
        (block.mark()..mark + column).for_each(|_| block.add_cell(0..0));
        let start = block.bytes.len();
        spell(cell.get_value(), &mut block.bytes).map_err(damaged)?;
        block.add_cell(start..block.bytes.len());
    }
    block.end_record(mark, row);
    grid.take(&mut block)?;
    grid.finish();
    Ok(())
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("it is a zip file, but cannot be read as an .xlsx workbook: {cause}"))
        .fix("save it again as .xlsx or CSV")
}

/// Unpacks every part and throws it away, since the sizes that a zip file declares can be false.
fn check_size(bytes: &[u8]) -> Result<()> {
    let too_large = || limits::too_large(limits::WORKBOOK_BYTES);
    if bytes.len() as u64 > limits::WORKBOOK_BYTES {
        return Err(too_large());
    }
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut unpacked = 0;
    for index in 0..archive.len() {
        let mut part = archive.by_index(index).map_err(damaged)?;
        while let step @ 1.. =
            io::copy(&mut (&mut part).take(1 << 20), &mut io::sink()).map_err(damaged)?
        {
            unpacked += step;
            if limits::is_bomb(bytes.len() as u64, unpacked) {
                return Err(limits::bomb());
            } else if unpacked > limits::WORKBOOK_BYTES {
                return Err(too_large());
            }
        }
    }
    Ok(())
}

/// The sheet that is asked for, or the only visible one that holds a table.
fn choose_sheet(
    workbook: &mut Workbook<'_>,
    wanted: Option<&str>,
    notes: &mut Vec<Note>,
) -> Result<String> {
    let names = workbook.sheet_names();
    let sheets = format!("its sheets are {}", listed(&names, 20));
    if let Some(wanted) = wanted {
        let by_name = names.iter().find(|name| *name == wanted);
        let by_name =
            by_name.or_else(|| names.iter().find(|name| name_key(name) == name_key(wanted)));
        let by_number = || names.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
        return by_name.or_else(by_number).cloned().ok_or_else(|| {
            Error::new(format!("it has no sheet {}", quoted(wanted)))
                .detail(sheets)
                .fix("give --sheet one of them")
        });
    }
    let (mut tables, mut remarks) = (Vec::new(), Vec::new());
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible {
            match fullest_row(workbook, &sheet.name)? {
                0 => {}
                TABLE_WIDTH => tables.push(sheet.name),
                _ => remarks.push(sheet.name),
            }
        }
    }
    match (&tables[..], &remarks[..]) {
        ([only], []) | ([], [only]) => Ok(only.clone()),
        ([table], others) => {
            let message =
                format!("Read the sheet {}, and skipped {}.", quoted(table), listed(others, 5));
            notes.push(Note::new("sheets_skipped", message));
            Ok(table.clone())
        }
        ([], []) => {
            Err(Error::new("no visible sheet holds data").detail(sheets).fix("export it again"))
        }
        _ => Err(Error::new("several sheets hold data")
            .detail(sheets)
            .fix("choose one with --sheet")),
    }
}

/// The most cells in one row, counted no further than [`TABLE_WIDTH`].
fn fullest_row(workbook: &mut Workbook<'_>, sheet: &str) -> Result<usize> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(damaged)?;
    let (mut most, mut row, mut count) = (0, 0, 0);
    while most < TABLE_WIDTH
        && let Some(cell) = cells.next_cell().map_err(damaged)?
    {
        if !matches!(cell.get_value(), DataRef::Empty) {
            count = if cell.get_position().0 == row { count + 1 } else { 1 };
            (most, row) = (most.max(count), cell.get_position().0);
        }
    }
    Ok(most)
}

/// Writes a cell as a CSV export would: 1 and not 1.0, dates as ISO 8601, durations in seconds.
fn spell(value: &DataRef<'_>, out: &mut Vec<u8>) -> io::Result<()> {
    /// The days from 1900 to the end of 9999.
    const DATES: std::ops::Range<f64> = 0.0..2_958_466.0;
    match value {
        DataRef::Empty => Ok(()),
        DataRef::Int(number) => write!(out, "{number}"),
        DataRef::Float(number) => write!(out, "{number}"),
        DataRef::Bool(truth) => out.write_all(if *truth { b"TRUE" } else { b"FALSE" }),
        DataRef::SharedString(text) => out.write_all(text.as_bytes()),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            out.write_all(text.as_bytes())
        }
        DataRef::Error(error) => write!(out, "{error}"),
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            write!(out, "{}", (time.as_f64() * 86_400_000.0).round() / 1_000.0)
        }
        DataRef::DateTime(time) if !DATES.contains(&time.as_f64()) => {
            write!(out, "{}", time.as_f64())
        }
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
            write!(out, "{year:04}-{month:02}-{day:02}")?;
            match (hour, minute, second, milli) {
                (0, 0, 0, 0) => Ok(()),
                (.., 0) => write!(out, "T{hour:02}:{minute:02}:{second:02}"),
                _ => write!(out, "T{hour:02}:{minute:02}:{second:02}.{milli:03}"),
            }
        }
    }
}
