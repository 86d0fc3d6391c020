//! Finds the header of a table, and tells its rows from further headers and from faulty rows.

use std::ops::Range;

use foldhash::HashSet;

use super::batch::RowBatch;
use super::draft::Draft;
use super::row::{BYTE_ORDER_MARK, Row, cell_text};
use super::short_rows::{ShortRow, width_fault};
use super::spelling::{listed, name_key, quoted};
use crate::base::note::Note;
use crate::base::wording::counted;

/// The header, and the separator, are told from this many rows.
pub(super) const SAMPLE: usize = 100;

pub(super) struct Header {
    row: Row,
    /// The names as [`name_key`] spells them.
    keys: Vec<String>,
    /// The keys by which a second header is known.
    key_set: HashSet<String>,
    /// Only a row that holds this name is examined for being a header, which keeps reading fast.
    first_name: Vec<u8>,
    /// The width up to the last column that has a name.
    named_width: usize,
    /// A sheet stores no empty cells, so a short row means nothing there.
    is_sheet: bool,
    /// The row right below a header. It waits for the next, which may show it to be a header too.
    waiting: Option<Row>,
    follows_header: bool,
    repeats: Vec<u64>,
    survey_rows: Vec<u64>,
}

impl Header {
    /// Takes the first row of `sample` that is about as full as most are, since titles and export
    /// details are not. Returns None if there is no row.
    pub(super) fn find(sample: &[Row], is_sheet: bool, draft: &mut Draft) -> Option<Self> {
        let mut counts: Vec<usize> = sample.iter().map(Row::filled).collect();
        counts.sort_unstable();
        let usual = *counts.get(counts.len() * 3 / 4)?;
        let is_header = |row: &Row| {
            let follows_index = row.cell(0).is_empty() && row.filled() + 1 >= usual;
            4 * row.filled() > 3 * usual || follows_index
        };
        let below_row_names = above_row_names(sample).filter(|_| !is_sheet);
        let place = sample.iter().position(is_header).filter(|_| below_row_names.is_none());
        let place = place.unwrap_or(0);
        let row = below_row_names.unwrap_or_else(|| sample[place].clone());
        if place > 0 {
            let message = format!(
                "The header is on line {}. Skipped {} above it, starting with {}.",
                row.line,
                counted(place as u64, "row", "rows"),
                quoted(sample[0].first_text()),
            );
            draft.notes.push(Note::new("lines_skipped", message));
        }
        draft.header = (0..row.width).map(|column| cell_text(row.cell(column)).into()).collect();
        draft.origin.header_line = Some(row.line);
        let keys: Vec<String> = draft.header.iter().map(|name| name_key(name)).collect();
        let key_set = telling_keys(&keys, &sample[place + 1..]);
        let first_name = row.cells().find(|(column, _)| key_set.contains(&keys[*column]));
        let first_name = first_name.unwrap_or_default().1.into();
        Some(Self {
            key_set,
            keys,
            first_name,
            named_width: row.spans.last()?.0 + 1,
            row,
            is_sheet,
            waiting: None,
            follows_header: true,
            repeats: Vec::new(),
            survey_rows: Vec::new(),
        })
    }

    pub(super) fn line(&self) -> u64 {
        self.row.line
    }

    /// Adds `row` to `batch` if it is a row of the table, and to the draft's faults if it is bad.
    #[inline]
    pub(super) fn admit(&mut self, row: &Row, draft: &mut Draft, batch: &mut RowBatch) {
        if row.line <= self.row.line {
            return;
        }
        if self.follows_header || self.waiting.is_some() {
            // Qualtrics writes the questions below the header, and then their import ids.
            if row.cells().all(|(_, cell)| cell.starts_with(b"{\"ImportId\"")) {
                self.survey_rows.extend(self.waiting.take().map(|row| row.line));
                self.survey_rows.push(row.line);
                self.follows_header = false;
                return;
            }
            self.release(draft, batch);
            if std::mem::take(&mut self.follows_header) {
                self.waiting = Some(row.clone());
                return;
            }
        }
        self.admit_now(row, draft, batch);
    }

    pub(super) fn finish(mut self, draft: &mut Draft, batch: &mut RowBatch) {
        self.release(draft, batch);
        let skipped = [
            (&self.repeats, "line that repeats the header", "lines that repeat the header"),
            (
                &self.survey_rows,
                "further header row of a survey",
                "further header rows of a survey",
            ),
        ];
        for (lines, one, many) in skipped {
            if let Some(first) = lines.first() {
                let count = counted(lines.len() as u64, one, many);
                let message = format!("Skipped {count}, from line {first}.");
                draft.notes.push(Note::new("lines_skipped", message));
            }
        }
    }

    fn release(&mut self, draft: &mut Draft, batch: &mut RowBatch) {
        let Some(row) = self.waiting.take() else { return };
        // Qualtrics's workbooks have the row of questions alone, which retitles its own columns.
        let is_retitled = |(column, cell): (usize, &[u8])| {
            matches!(
                (self.row.cell(column), cell),
                (b"StartDate", b"Start Date") | (b"ResponseId", b"Response ID")
            )
        };
        if row.cells().any(is_retitled) {
            self.survey_rows.push(row.line);
        } else {
            self.admit_now(&row, draft, batch);
        }
    }

    #[inline]
    fn admit_now(&mut self, row: &Row, draft: &mut Draft, batch: &mut RowBatch) {
        let is_long = row.spans.last().is_some_and(|last| last.0 >= self.row.width);
        let is_first_name = |(_, cell): (usize, &[u8])| {
            cell.strip_prefix(BYTE_ORDER_MARK)
                .unwrap_or(cell)
                .eq_ignore_ascii_case(&self.first_name)
        };
        // Lengths alone rule out nearly every row, without a look at its text.
        let may_be_first_name = |(_, span): &(usize, Range<usize>)| {
            [0, BYTE_ORDER_MARK.len()].contains(&span.len().wrapping_sub(self.first_name.len()))
        };
        if row.spans.iter().any(may_be_first_name)
            && row.cells().any(is_first_name)
            && self.is_another_header(row, draft)
        {
            return;
        }
        if is_long {
            return self.refuse_width(row, draft);
        }
        if row.width < self.named_width && !self.is_sheet {
            // This closes a code fence, whose opening line was skipped with the titles.
            if row.width == 1 && row.cell(0) == b"```" {
                return;
            }
            let [row, width, wanted] =
                [draft.origin.lines.rows(), row.width, self.named_width].map(|it| it as u32);
            draft.short_rows.push(ShortRow { row, width, wanted });
        }
        batch.add(draft.origin.lines.rows(), row);
        draft.origin.lines.push(row.line);
    }

    #[cold]
    fn refuse_width(&self, row: &Row, draft: &mut Draft) {
        let fix = "give each row one cell a column, and put quotes around text that holds the \
                   separator; R needs `row.names = FALSE` for names that are not numbers";
        draft.bad.add(row.line, || (width_fault(row.first_text(), row.width, self.row.width), fix));
    }

    /// Files that are joined end to end bring their headers along. One that repeats the first is
    /// skipped. Any other is a fault, since the rows below it would land in the wrong columns.
    #[cold]
    fn is_another_header(&mut self, row: &Row, draft: &mut Draft) -> bool {
        let key = |(column, cell)| (column, name_key(cell_text(cell)));
        let keys: Vec<(usize, String)> = row.cells().map(key).collect();
        let is_in_place = |(column, key): &(usize, String)| self.keys.get(*column) == Some(key);
        // A table of one column may hold its own name.
        if self.named_width > 1 && keys.len() == self.row.filled() && keys.iter().all(is_in_place) {
            self.repeats.push(row.line);
            self.follows_header = true;
            return true;
        }
        let shared: HashSet<&String> =
            keys.iter().map(|key| &key.1).filter(|key| self.key_set.contains(*key)).collect();
        // Short names such as `a` and `b` may well be labels too.
        let is_header = shared.len() >= self.key_set.len().max(3)
            || 2 * shared.len() >= self.key_set.len()
                && shared.iter().filter(|key| key.len() > 2).count() >= 2;
        if is_header {
            draft.bad.add(row.line, || {
                let cause = format!(
                    "this is a second header, {}, which differs from the one on line {}",
                    listed(row.cells().map(|(_, cell)| cell_text(cell)), 8),
                    self.row.line,
                );
                (cause, "if files were joined, give them the same columns in the same order first")
            });
        }
        is_header
    }
}

/// R's `write.table` numbers the rows, and gives that column no cell in the header. If `sample` is
/// such a table, this is its header with an empty cell put first.
fn above_row_names(sample: &[Row]) -> Option<Row> {
    let (header, rows) = sample.split_first()?;
    let number = |row: &Row| {
        cell_text(row.cell(0)).parse::<u64>().ok().filter(|_| row.width == header.width + 1)
    };
    let numbers: HashSet<u64> = rows.iter().map(number).collect::<Option<_>>()?;
    let fills_last = rows.iter().any(|row| !row.cell(header.width).is_empty());
    let is_whole = header.width > 1 && header.filled() == header.width;
    (is_whole && fills_last && rows.len() > 1 && numbers.len() == rows.len()).then(|| {
        let mut moved = Row { line: header.line, ..Row::default() };
        header.cells().for_each(|(column, cell)| moved.add(column + 1, cell));
        moved
    })
}

/// The `keys` of a header, without those that are also labels, as `human` and `model` may be. A
/// name is a label if one of `rows` holds it and no other name.
fn telling_keys(keys: &[String], rows: &[Row]) -> HashSet<String> {
    let all: HashSet<String> = keys.iter().filter(|key| !key.is_empty()).cloned().collect();
    let mut telling = all.clone();
    for row in rows {
        let cells = row.cells().map(|(_, cell)| name_key(cell_text(cell)));
        let mut names = cells.filter(|key| all.contains(key));
        if let Some(label) = names.next().filter(|first| names.all(|other| other == *first)) {
            telling.remove(&label);
        }
    }
    telling
}
