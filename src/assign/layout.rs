//! How a person's table looks on its sheet.

use rust_xlsxwriter::{DataValidation, FormatAlign, FormatBorder, Formula, Worksheet, XlsxError};

use crate::base::spreadsheet::text_format;

/// Widths are in characters. A column passes the usual limit only if a text needs that to fit.
const USUAL_WIDTH: usize = 60;
const WIDEST_COLUMN: usize = 250;
const ANSWER_WIDTH: usize = 16;
/// Room for the margins, and in a heading for the button of the filter.
const PADDING: usize = 4;
/// Both are in points. Excel makes no row taller.
const LINE_HEIGHT: usize = 16;
const TALLEST_ROW: usize = 409;
const MOST_LINES: usize = TALLEST_ROW / LINE_HEIGHT;
const ANSWER_COLOUR: u32 = 0xFF_F8DC;

/// Writes each name above its cells. The last column is for the answers.
pub(super) fn fill(sheet: &mut Worksheet, columns: &[(&str, Vec<&str>)]) -> Result<(), XlsxError> {
    let text = text_format().set_text_wrap().set_align(FormatAlign::Top);
    let heading = text.clone().set_bold().set_border_bottom(FormatBorder::Thin);
    let answer = text.clone().set_background_color(ANSWER_COLOUR).set_border(FormatBorder::Hair);
    let mut heights = vec![1; columns[0].1.len()];
    for (place, (name, cells)) in (0..=u16::MAX).zip(columns) {
        let is_answer = usize::from(place) + 1 == columns.len();
        sheet.write_string_with_format(0, place, *name, &heading)?;
        let format = if is_answer { &answer } else { &text };
        sheet.write_column_with_format(1, place, cells.iter().copied(), format)?;
        let least = if is_answer { ANSWER_WIDTH } else { 1 };
        let width = cells.iter().chain([name]).map(|it| width_for(it)).fold(least, usize::max);
        sheet.set_column_width(place, (width + PADDING) as f64)?;
        for (height, cell) in heights.iter_mut().zip(cells) {
            *height = lines(cell, width).max(*height);
        }
    }
    // Not every spreadsheet program makes a row tall enough for text that wraps.
    for (row, &lines) in (1..).zip(&heights).filter(|(_, lines)| **lines > 1) {
        sheet.set_row_height(row, (LINE_HEIGHT * lines).min(TALLEST_ROW) as f64)?;
    }
    // Locked cells cannot be sorted, so a rule that nothing meets guards them against typing.
    let guard = DataValidation::new()
        .allow_custom(Formula::new("=FALSE"))
        .set_error_message("Only the column `decision` is for you to fill in.")?;
    let (last_row, last_column) = (heights.len() as u32, columns.len() as u16 - 1);
    sheet.add_data_validation(1, 0, last_row, last_column - 1, &guard)?;
    sheet.autofilter(0, 0, last_row, last_column)?.set_freeze_panes(1, 0)?;
    sheet.set_landscape().set_print_fit_to_pages(1, 0).set_repeat_rows(0, 0)?;
    Ok(())
}

/// Whether a row can show all of `text`.
pub(super) fn fits_a_row(text: &str) -> bool {
    lines(text, WIDEST_COLUMN) <= MOST_LINES
}

/// The narrowest column in which a row shows all of `text`, or as much as it can.
fn width_for(text: &str) -> usize {
    let longest = text.lines().map(width_of).max().unwrap_or(0);
    if longest <= USUAL_WIDTH {
        return longest;
    }
    let most_lines = lines(text, WIDEST_COLUMN).max(MOST_LINES);
    let mut widths = (USUAL_WIDTH..WIDEST_COLUMN).step_by(10);
    widths.find(|&width| lines(text, width) <= most_lines).unwrap_or(WIDEST_COLUMN)
}

/// About how many lines `text` takes, when they break between words.
fn lines(text: &str, width: usize) -> usize {
    let of_paragraph = |paragraph: &str| {
        let (mut lines, mut free) = (1, width + 1);
        for needed in paragraph.split(' ').map(|word| width_of(word) + 1) {
            if needed > free {
                lines += needed.div_ceil(width + 1) - usize::from(free > width);
                free = needed.next_multiple_of(width + 1);
            }
            free -= needed;
        }
        lines
    };
    text.lines().map(of_paragraph).sum()
}

/// The characters of East Asian scripts take the room of two.
fn width_of(text: &str) -> usize {
    text.chars().map(|letter| if letter < '\u{2e80}' { 1 } else { 2 }).sum()
}
