//! The ways in which a column keeps its cells.

use std::sync::OnceLock;

use super::texts::Texts;

/// A column stays sparse if it has more than this many rows for each filled cell.
const ROWS_PER_FILLED: usize = 4;

/// A column that is mostly empty, kept as its filled cells alone.
///
/// JSON lines in which each row has a key of its own have as many columns as rows. A code for every
/// cell would take time and memory in proportion to the square of the file's size.
#[derive(Debug)]
pub(super) struct SparseCells {
    pub values: Texts,
    /// The row and the code of each cell that is not empty, in order of row.
    filled: Vec<(u32, u32)>,
    empty_code: u32,
    rows: usize,
    /// A code for every row, made when it is first asked for.
    codes: OnceLock<Vec<u32>>,
}

/// A column of `rows` cells, all empty but those `given`, which come in order of row.
pub(super) fn sparse<'a>(given: impl Iterator<Item = (usize, &'a str)>, rows: usize) -> Cells {
    let (mut values, mut filled, mut empty_code) = (IndexSet::default(), Vec::new(), None);
    for (row, text) in given.filter(|cell| !cell.1.is_empty()) {
        // Codes follow the order of first appearance, and that holds for the empty text too.
        if row > filled.len() {
            empty_code.get_or_insert_with(|| values.insert_full("").0);
        }
        filled.push((row as u32, values.insert_full(text).0 as u32));
    }
    if rows > filled.len() {
        empty_code = Some(values.insert_full("").0);
    }
    let (values, empty_code) = (values.into_iter().collect(), empty_code.unwrap_or(0) as u32);
    let sparse = SparseCells { values, filled, empty_code, rows, codes: OnceLock::new() };
    if rows > ROWS_PER_FILLED * sparse.filled.len() {
        return Cells::Sparse(sparse);
    }
    Cells::Coded(Coded { codes: sparse.code_every_row(), values: sparse.values })
}

impl SparseCells {
    pub(super) fn filled(&self) -> impl Iterator<Item = (usize, u32)> {
        self.filled.iter().map(|&(row, code)| (row as usize, code))
    }

    pub(super) fn codes(&self) -> &[u32] {
        self.codes.get_or_init(|| self.code_every_row())
    }

    pub(super) fn text(&self, row: usize) -> &str {
        let place = self.filled.binary_search_by_key(&(row as u32), |cell| cell.0);
        place.map_or("", |place| self.values.get(self.filled[place].1))
    }

    /// `rows` must rise.
    pub(super) fn select(&self, rows: &[u32]) -> Cells {
        let kept = |&(row, code)| Some((rows.binary_search(&row).ok()?, self.values.get(code)));
        sparse(self.filled.iter().filter_map(kept), rows.len())
    }

    fn code_every_row(&self) -> Vec<u32> {
        let mut codes = vec![self.empty_code; self.rows];
        self.filled().for_each(|(row, code)| codes[row] = code);
        codes
    }
}

pub(super) type IndexSet<T> = indexmap::IndexSet<T, foldhash::fast::RandomState>;

#[derive(Debug)]
pub(super) enum Cells {
    Coded(Coded),
    /// One text a row, as suits timestamps. They are coded only when the codes are asked for.
    Plain(Texts, OnceLock<Coded>),
    Sparse(SparseCells),
}

#[derive(Debug)]
pub(super) struct Coded {
    pub values: Texts,
    pub codes: Vec<u32>,
}

impl Cells {
    pub(super) fn texts(&self) -> &Texts {
        match self {
            Self::Coded(coded) => &coded.values,
            Self::Plain(texts, _) => texts,
            Self::Sparse(sparse) => &sparse.values,
        }
    }

    #[inline]
    pub(super) fn text(&self, row: usize) -> &str {
        match self {
            Self::Coded(coded) => coded.values.get(coded.codes[row]),
            Self::Plain(texts, _) => texts.get(row as u32),
            Self::Sparse(sparse) => sparse.text(row),
        }
    }
}

impl Coded {
    pub(super) fn of<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        let mut values = IndexSet::default();
        let codes = texts.map(|text| values.insert_full(text).0 as u32).collect();
        Self { values: values.into_iter().collect(), codes }
    }

    pub(super) fn select(&self, rows: &[u32]) -> Self {
        let (mut values, mut new_codes) =
            (Texts::<String>::default(), vec![None; self.values.len()]);
        let recode = |&row: &u32| {
            let old = self.codes[row as usize];
            *new_codes[old as usize].get_or_insert_with(|| {
                values.push(self.values.get(old));
                values.len() as u32 - 1
            })
        };
        Self { codes: rows.iter().map(recode).collect(), values }
    }
}
