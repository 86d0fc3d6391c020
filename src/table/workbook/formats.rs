//! Number formats that say what unit a column's numbers are in.

use calamine::Style;
use foldhash::HashMap;

use super::markup::Position;
use crate::table::draft::Draft;
use crate::table::origin::NumberFormat;
use crate::table::spelling::name_key;

pub(super) struct ColumnFormats {
    of_styles: Vec<Option<NumberFormat>>,
    columns: HashMap<usize, Run>,
}

/// The latest numbers of a column that have one format. Zero is the same in any unit, and is passed over.
struct Run {
    format: Option<NumberFormat>,
    last_row: u64,
    /// The last row with a number of another format.
    row_before: u64,
}

impl ColumnFormats {
    pub(super) fn new(styles: &[Style]) -> Self {
        let format = |style: &Style| {
            let code = &style.number_format.as_ref()?.format_code;
            // A sign in quotes or after a backslash is only shown, and scales nothing.
            let is_percent =
                code.split('"').step_by(2).any(|part| part.contains('%') && !part.contains("\\%"));
            // pandas stores a timedelta as days, and gives it this format, which shows only a 0.
            let days = (code == "0").then_some(NumberFormat::Days);
            is_percent.then_some(NumberFormat::Percent).or(days)
        };
        Self { of_styles: styles.iter().map(format).collect(), columns: HashMap::default() }
    }

    pub(super) fn add(&mut self, (row, column): Position, style: usize, number: f64) {
        if number == 0.0 {
            return;
        }
        let format = self.of_styles.get(style).copied().flatten();
        let format = format.filter(|&it| it != NumberFormat::Days || number.abs() < 1.0);
        let run = self.columns.entry(column).or_insert(Run { format, last_row: 0, row_before: 0 });
        if run.format != format {
            (run.format, run.row_before) = (format, run.last_row);
        }
        run.last_row = row;
    }

    /// Records each format that all the numbers below the header of a column share.
    pub(super) fn record(self, draft: &mut Draft) {
        let header_line = draft.origin.header_line.unwrap_or(0);
        for (column, Run { format, row_before, .. }) in self.columns {
            if let Some(format) =
                format.filter(|_| column < draft.header.len() && row_before <= header_line)
            {
                draft.origin.formats.insert(name_key(&draft.name(column)), format);
            }
        }
    }
}
