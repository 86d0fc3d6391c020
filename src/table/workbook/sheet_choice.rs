//! Which sheet of a workbook to read.

use calamine::{DataRef, Reader, SheetType, SheetVisible};

use super::{Workbook, damaged};
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::table::spelling::{listed, name_key, quoted};

/// A sheet with fewer cells in every row is a cover or a list of remarks.
const TABLE_WIDTH: usize = 3;

/// The sheet that is asked for, or the only visible one that holds a table.
pub(super) fn choose(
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
        && let Some(cell) = cells.next_cell_with_formula_metadata().map_err(damaged)?
    {
        if !matches!(cell.value, DataRef::Empty) || cell.formula.is_some() {
            count = if cell.pos.0 == row { count + 1 } else { 1 };
            (most, row) = (most.max(count), cell.pos.0);
        }
    }
    Ok(most)
}
