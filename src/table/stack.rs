//! Several tables as one, with their columns matched by name.

use std::iter::repeat_n;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;
use rayon::prelude::*;

use super::column::Column;
use super::origin::{Lines, Origin, Stack};
use super::spelling::{listed, name_key, quoted};
use super::{Table, cells, limits};
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::base::wording::counted;

/// A thousand files may each have a note of one kind. The rest are only counted.
const MOST_NOTES_OF_A_KIND: usize = 5;

/// The columns that become one, each with the place of its table.
type Pieces<'a> = Vec<(usize, &'a Column)>;

impl Table {
    /// The rows of `tables` in order, with a column that gives each the name of its table in `names`.
    pub(super) fn stack(tables: &[Self], names: &[String]) -> Result<Self> {
        let pieces = matched_columns(tables);
        let name = all_called(tables.iter().map(Self::name));
        let rows: usize = tables.iter().map(Self::rows).sum();
        check_limits(&pieces, rows).map_err(|error| error.in_file(&name))?;
        let mut header: Vec<String> = pieces.iter().map(|it| it[0].1.name().into()).collect();
        let mut notes = notes_of_files(tables);
        notes.extend(lack_notes(tables, &pieces));
        notes.extend(copy_note(tables));
        let (file_column, note) = name_of_file_column(&header);
        notes.extend(note);

        let (mut lines, mut starts) = (Lines::default(), Vec::new());
        for table in tables {
            starts.push(lines.rows());
            (0..table.rows()).for_each(|row| lines.push(table.origin.lines.of(row)));
        }
        let stacked = |pieces: &Pieces<'_>| {
            let texts = pieces.iter().flat_map(|&(place, column)| {
                let start = starts[place];
                column.filled().map(move |(row, code)| (start + row, column.values().get(code)))
            });
            cells::sparse(texts, rows)
        };
        let mut cells: Vec<_> = pieces.par_iter().map(stacked).collect();
        let of_rows = tables.iter().zip(names).flat_map(|(it, name)| repeat_n(&**name, it.rows()));
        cells.push(cells::sparse(of_rows.enumerate(), rows));

        let lack = |(name, pieces): (&String, &Pieces<'_>)| {
            let table = lacking(tables, pieces).next()?;
            Some((name.clone(), table.header_error(format!("it has no column {}", quoted(name)))))
        };
        let uncalculated = |(name, pieces): (&String, &Pieces<'_>)| {
            Some((name.clone(), pieces.iter().find_map(|it| it.1.require_calculated().err())?))
        };
        let files = tables.iter().map(|table| table.origin.select(&[])).collect();
        let arguments: Vec<&str> = tables.iter().map(|table| &*table.origin.arguments).collect();
        let origin = Arc::new(Origin {
            name,
            arguments: arguments.join(" "),
            lines,
            uncalculated: header.iter().zip(&pieces).filter_map(uncalculated).collect(),
            stack: Some(Stack {
                files,
                starts,
                lacks: Arc::new(header.iter().zip(&pieces).filter_map(lack).collect()),
                file_column: file_column.clone(),
            }),
            ..Origin::default()
        });
        header.push(file_column);
        let column = |(name, cells): (&String, _)| Column::new(name, &origin, cells);
        let columns = header.iter().zip(cells).map(column).collect();
        let digests = tables.iter().flat_map(|table| table.digests.iter().cloned()).collect();
        Ok(Self::new(origin, columns, notes, digests))
    }
}

impl Column {
    /// Whether this is the column that names the file of each row, which no file holds.
    pub(crate) fn names_files(&self) -> bool {
        self.origin.stack.as_ref().is_some_and(|stack| stack.file_column == self.name())
    }

    /// Fails if one of the stacked files lacks this column, from which `field` is read.
    pub(crate) fn require_in_every_file(&self, field: &str) -> Result<()> {
        let lack = self.origin.stack.as_ref().and_then(|stack| stack.lacks.get(self.name()));
        let fix = || {
            format!(
                "`{field}` is needed, so give its column one name in every file, or leave this file out"
            )
        };
        lack.map_or(Ok(()), |error| Err(error.clone().fix(fix())))
    }
}

/// Names match in any letter case and spacing, unless one file has two that differ only so.
fn matched_columns(tables: &[Table]) -> Vec<Pieces<'_>> {
    let mut exact = HashSet::default();
    for table in tables {
        let mut seen = HashSet::default();
        exact.extend(table.keys.iter().filter(|key| !seen.insert(*key)));
    }
    let mut matched = IndexMap::<_, Pieces<'_>>::new();
    for (place, table) in tables.iter().enumerate() {
        let mut times_met = HashMap::<_, usize>::default();
        for (key, column) in table.keys.iter().zip(&table.columns) {
            let name = if exact.contains(key) { column.name() } else { key };
            let times = times_met.entry(name).or_default();
            *times += 1;
            matched.entry((name, *times)).or_default().push((place, column));
        }
    }
    matched.into_values().collect()
}

fn check_limits(columns: &[Pieces<'_>], rows: usize) -> Result<()> {
    if columns.len() > limits::COLUMNS {
        return Err(Error::new("together they have too many different columns")
            .fix("give the same column the same name in every file"));
    }
    limits::check_cells(rows, columns.len())?;
    let bytes = |pieces: &Pieces<'_>| pieces.iter().map(|it| it.1.stored_texts().data.len()).sum();
    limits::check_text(columns.iter().map(bytes))
}

fn lacking<'a>(
    tables: &'a [Table],
    pieces: &[(usize, &Column)],
) -> impl Iterator<Item = &'a Table> {
    let lacks = |place: &usize| pieces.binary_search_by_key(place, |piece| piece.0).is_err();
    (0..tables.len()).filter(lacks).map(|place| &tables[place])
}

/// "a.csv", "a.csv and b.csv", or "a.csv and 2 more files".
fn all_called<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    match (names.next().unwrap_or_default(), names.next(), names.count()) {
        (only, None, _) => only.into(),
        (first, Some(second), 0) => format!("{first} and {second}"),
        (first, _, rest) => format!("{first} and {}", counted(rest as u64 + 1, "", "more files")),
    }
}

/// The notes of each file, under its name. Files with the same note share one.
pub(super) fn notes_of_files(tables: &[Table]) -> Vec<Note> {
    let mut kinds = IndexMap::<&str, IndexMap<&str, Vec<&str>>>::new();
    for table in tables {
        for Note { code, message, .. } in &table.notes {
            kinds.entry(code).or_default().entry(message).or_default().push(table.name());
        }
    }
    let mut notes = Vec::new();
    for (code, messages) in kinds {
        for (message, files) in messages.iter().take(MOST_NOTES_OF_A_KIND) {
            let files = all_called(files.iter().copied());
            notes.push(Note::new(code, format!("In {files}: {message}")));
        }
        if messages.len() > MOST_NOTES_OF_A_KIND {
            let files = messages.values().skip(MOST_NOTES_OF_A_KIND).flatten().copied();
            let message = format!("There are further notes of this kind on {}.", all_called(files));
            notes.push(Note::new(code, message));
        }
    }
    notes
}

/// One note for the columns that the same files lack.
fn lack_notes(tables: &[Table], columns: &[Pieces<'_>]) -> Vec<Note> {
    let mut by_files = IndexMap::<Vec<usize>, Vec<&Pieces<'_>>>::new();
    for pieces in columns.iter().filter(|pieces| pieces.len() < tables.len()) {
        by_files.entry(pieces.iter().map(|piece| piece.0).collect()).or_default().push(pieces);
    }
    let names = |columns: &[&Pieces<'_>]| listed(columns.iter().map(|it| it[0].1.name()), 8);
    let note = |columns: &Vec<&Pieces<'_>>| {
        let files = all_called(lacking(tables, columns[0]).map(Table::name));
        let (noun, it_is) =
            if columns.len() == 1 { ("column", "it is") } else { ("columns", "they are") };
        format!("The {noun} {} cannot be found in {files}, so {it_is} empty there.", names(columns))
    };
    let mut messages: Vec<_> = by_files.values().take(MOST_NOTES_OF_A_KIND).map(note).collect();
    let rest: Vec<_> = by_files.values().skip(MOST_NOTES_OF_A_KIND).flatten().copied().collect();
    if !rest.is_empty() {
        messages.push(format!("Some files also lack {}.", names(&rest)));
    }
    messages.into_iter().map(|message| Note::new("column_lacking", message)).collect()
}

/// Two people may give the same answers, so a file with another's bytes is no error.
fn copy_note(tables: &[Table]) -> Option<Note> {
    let mut firsts = HashMap::default();
    let mut copies = tables.iter().flat_map(|table| &*table.digests).filter_map(|file| {
        let first = *firsts.entry(&file.sha256).or_insert(&file.name);
        (*first != file.name).then_some((first, &file.name))
    });
    let (first, copy) = copies.next()?;
    let others = match copies.count() as u64 {
        0 => String::new(),
        count => {
            format!(", and {} another", counted(count, "more file repeats", "more files repeat"))
        }
    };
    let message =
        format!("{copy} has the same bytes as {first}{others}. Leave out any that is a copy.");
    Some(Note::new("files_alike", message))
}

/// A column `file` of the files' own keeps its name, so that it means what it does in one file alone.
fn name_of_file_column(header: &[String]) -> (String, Option<Note>) {
    let keys: HashSet<String> = header.iter().map(|name| name_key(name)).collect();
    let mut name = String::from("file");
    while keys.contains(&name_key(&name)) {
        name.insert_str(0, "source_");
    }
    let message = format!("There is a column `file` already, so the files' names are in `{name}`.");
    let note = (name != "file").then(|| Note::new("file_column", message));
    (name, note)
}
