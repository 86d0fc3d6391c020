//! A table of answers, completed from the table of what was asked.

use std::sync::Arc;

use super::cells::{Cells, Coded};
use super::column::Column;
use super::origin::{Lines, Origin, Stack};
use super::{Table, stack};
use crate::base::line::OneOfSeveral;
use crate::base::note::Note;

impl Table {
    /// A row for each of `asked`: first those that `matches` gives for this table's rows, and then
    /// the others, whose `answers` are empty. Each cell keeps the file and the line that it came from.
    pub(crate) fn completed_from(
        &self,
        answers: &[Column],
        (asked, fixed): (&Self, &[&Column]),
        matches: &[usize],
        mut notes: Vec<Note>,
    ) -> Self {
        let mut is_answered = vec![false; asked.rows()];
        matches.iter().for_each(|&row| is_answered[row] = true);
        let unanswered = (0..asked.rows()).filter(|&row| !is_answered[row]);
        let rows: Vec<usize> = matches.iter().copied().chain(unanswered).collect();

        let named = |origin: &Origin, place: usize| Origin {
            among: Some(OneOfSeveral { place, name: origin.name.as_str().into() }),
            ..origin.select(&[])
        };
        let all = self.origin.files().iter().chain([&*asked.origin]);
        let files: Arc<[Origin]> =
            all.enumerate().map(|(place, origin)| named(origin, place)).collect();
        let (mut own_lines, mut asked_lines) = (self.origin.lines.clone(), Lines::default());
        rows[matches.len()..].iter().for_each(|&row| own_lines.push(asked.origin.lines.of(row)));
        rows.iter().for_each(|&row| asked_lines.push(asked.origin.lines.of(row)));
        let of_asked = Arc::new(files[files.len() - 1].with_lines(asked_lines));
        let (lacks, file_column) = Default::default();
        let mut stack = self.origin.stack.clone().unwrap_or(Stack {
            files: files.clone(),
            starts: vec![0],
            lacks,
            file_column,
        });
        stack.starts.push(matches.len());
        let own = Arc::new(Origin {
            stack: Some(Stack { files, ..stack }),
            ..self.origin.with_lines(own_lines)
        });

        let fixed = fixed.iter().map(|column| {
            let texts = rows.iter().map(|&row| column.text(row));
            Column::new(column.name(), &of_asked, Cells::Coded(Coded::of(texts)))
        });
        let answers = answers.iter().map(|column| {
            let texts = (0..matches.len()).map(|row| column.text(row));
            let texts = texts.chain(std::iter::repeat_n("", rows.len() - matches.len()));
            Column::new(column.name(), &own, Cells::Coded(Coded::of(texts)))
        });
        let columns = fixed.chain(answers).collect();
        // Sheets differ in the columns that people were allowed to see.
        notes.extend(self.notes.iter().filter(|note| note.code != "column_lacking").cloned());
        notes.extend(stack::notes_of_files(std::slice::from_ref(asked)));
        Self {
            dropped: self.dropped.clone(),
            ..Self::new(own, columns, notes, self.digests.clone())
        }
    }

    pub(crate) fn without_column(self, name: &str) -> Self {
        self.with_columns(
            self.columns.iter().filter(|column| column.name() != name).cloned().collect(),
        )
    }

    pub(crate) fn is_of_workbooks(&self) -> bool {
        self.origin.files().iter().any(|file| file.serial_of_1970.is_some())
    }
}
