//! One column: a code for each row, and the text of each code.

use std::sync::{Arc, OnceLock};

use rayon::iter::Either;

use super::cells::{Cells, Coded};
use super::origin::{Origin, Stack};
use super::texts::Texts;
use crate::base::error::Result;
use crate::base::line::Line;

/// Trimmed cells. Cloning shares them.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    name: String,
    cells: Arc<Cells>,
    pub(super) origin: Arc<Origin>,
}

impl Column {
    pub(super) fn new(name: &str, origin: &Arc<Origin>, cells: Cells) -> Self {
        Self { name: name.into(), cells: Arc::new(cells), origin: origin.clone() }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(super) fn rename(&mut self, name: &str) {
        self.name = name.into();
    }

    /// The line of its file on which the cell of `row` stands.
    pub(crate) fn line(&self, row: usize) -> Line {
        self.origin.line(row)
    }

    /// For each row, the place of its text in [`Self::values`].
    #[inline]
    pub(crate) fn codes(&self) -> &[u32] {
        match &*self.cells {
            Cells::Coded(coded) => &coded.codes,
            Cells::Plain(texts, coded) => &coded.get_or_init(|| Coded::of(texts.iter())).codes,
            Cells::Sparse(sparse) => sparse.codes(),
        }
    }

    /// The different texts, in order of first appearance. An empty cell is the empty text.
    pub(crate) fn values(&self) -> &Texts {
        match &*self.cells {
            Cells::Plain(texts, coded) => &coded.get_or_init(|| Coded::of(texts.iter())).values,
            cells => cells.texts(),
        }
    }

    pub(crate) fn text(&self, row: usize) -> &str {
        self.cells.text(row)
    }

    /// The row and the code of each cell that is not empty. Code that visits every column should
    /// use this, since it costs nothing for the empty cells of a column that is mostly empty.
    pub(crate) fn filled(&self) -> impl Iterator<Item = (usize, u32)> {
        if let Cells::Sparse(sparse) = &*self.cells {
            return Either::Left(sparse.filled());
        }
        let empty = self.values().iter().position(str::is_empty);
        let cells = self.codes().iter().copied().enumerate();
        Either::Right(cells.filter(move |&(_, code)| Some(code as usize) != empty))
    }

    /// Whether rows that share a value of `other` always share one of this column.
    pub(crate) fn is_constant_within(&self, other: &Self) -> bool {
        let mut firsts = vec![None; other.values().len()];
        let mut rows = other.codes().iter().zip(self.codes());
        rows.all(|(&unit, &code)| *firsts[unit as usize].get_or_insert(code) == code)
    }

    /// Fails if the column has a formula whose result the workbook does not hold. Such formulas
    /// do no harm in a column that nothing reads, so they are not refused with the file.
    pub(crate) fn require_calculated(&self) -> Result<()> {
        self.origin.uncalculated.get(&self.name).map_or(Ok(()), |error| Err(error.clone()))
    }

    /// The texts as they are kept: either the different ones, or one for each row.
    pub(super) fn stored_texts(&self) -> &Texts {
        self.cells.texts()
    }

    /// Each row's place in [`Self::stored_texts`], unless there is one text for each row.
    #[inline]
    pub(super) fn stored_places(&self) -> Option<&[u32]> {
        match &*self.cells {
            Cells::Coded(coded) => Some(&coded.codes),
            Cells::Plain(..) => None,
            Cells::Sparse(sparse) => Some(sparse.codes()),
        }
    }

    pub(super) fn select(&self, rows: &[u32], origin: &Arc<Origin>) -> Self {
        let cells = match &*self.cells {
            Cells::Sparse(sparse) => sparse.select(rows),
            // Renumbering takes time for each old value, which a few rows do not repay.
            Cells::Coded(coded) if coded.values.len() <= 4 * rows.len() => {
                Cells::Coded(coded.select(rows))
            }
            cells => {
                let texts = rows.iter().map(|&row| cells.text(row as usize));
                Cells::Plain(texts.collect(), OnceLock::new())
            }
        };
        Self::new(&self.name, origin, cells)
    }

    /// The cells of each stacked file, as a column of that file alone. None if there is no stack.
    pub(super) fn of_each_file(&self) -> Option<impl Iterator<Item = Self>> {
        let Stack { files, starts, .. } = self.origin.stack.as_ref()?;
        let ends = starts[1..].iter().copied().chain([self.origin.lines.rows()]);
        Some(files.iter().zip(starts).zip(ends).map(|((file, &start), end)| {
            let lines = self.origin.lines.select(&Vec::from_iter(start as u32..end as u32));
            let coded = Coded::of((start..end).map(|row| self.text(row)));
            Self::new(&self.name, &Arc::new(file.with_lines(lines)), Cells::Coded(coded))
        }))
    }

    /// A cell for each of `keys`: that of the row which `rows` gives for the key, or an empty one.
    pub(super) fn spread(&self, keys: &[u32], rows: &[Option<u32>], origin: &Arc<Origin>) -> Self {
        // Keys are coded in order of first appearance, so the texts come in that order too.
        let of_key = Coded::of(rows.iter().map(|row| row.map_or("", |it| self.text(it as usize))));
        let codes = keys.iter().map(|&key| of_key.codes[key as usize]).collect();
        Self::new(&self.name, origin, Cells::Coded(Coded { values: of_key.values, codes }))
    }

    /// A column of the same name and rows, with the text that `text` gives for each row.
    pub(crate) fn with_texts<'a>(&self, text: impl FnMut(usize) -> &'a str) -> Self {
        let coded = Coded::of((0..self.origin.lines.rows()).map(text));
        Self::new(&self.name, &self.origin, Cells::Coded(coded))
    }
}
