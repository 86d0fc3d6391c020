//! The names of the people who will take part.

use std::path::Path;

use foldhash::HashMap;

use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::line::Line;
use crate::table::{BadRows, Field, ReadOptions, Table, id_key, name_key, quoted};

const PERSON: Field = Field::required(
    "person",
    &["person_id", "people", "name", "names", "full_name", "participant", "reader"],
    &[],
);

/// Reads a .txt file with one name on each line, a table with a column `person` or `name`, or a
/// table of one column with no header.
pub(crate) fn read_names(path: &Path) -> Result<Vec<String>> {
    let is_heading = |text: &str| {
        [PERSON.name].iter().chain(PERSON.synonyms).any(|it| name_key(it) == name_key(text))
    };
    let mut names: Vec<(Line, String)> =
        if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("txt")) {
            let text = files::read_text(path)?;
            (1u64..)
                .zip(text.split('\n'))
                .map(|(line, name)| (line.into(), name.trim().into()))
                .collect()
        } else {
            let table = Table::read(path, &ReadOptions::default())?;
            let column = match table.columns() {
                [only] => only,
                columns => {
                    columns.iter().find(|column| is_heading(column.name())).ok_or_else(|| {
                        Error::new("no column is called `person` or `name`")
                            .in_file(table.name())
                            .fix("give the column of names one of those headings")
                    })?
                }
            };
            let rows = (0..table.rows()).map(|row| (table.line(row), column.text(row).into()));
            [(1.into(), column.name().into())].into_iter().chain(rows).collect()
        };
    names.retain(|name| !name.1.is_empty());
    let names = &names[usize::from(names.first().is_some_and(|first| is_heading(&first.1)))..];
    let (mut bad, mut first_lines) = (BadRows::default(), HashMap::default());
    for (line, name) in names {
        let first = *first_lines.entry(id_key(name)).or_insert(line);
        if first != line {
            bad.add(line.clone(), || {
                (
                    format!("{} is already on line {first}", quoted(name)),
                    "list each person once, and tell namesakes apart",
                )
            });
        }
    }
    bad.finish(&path.display().to_string())?;
    Ok(names.iter().map(|name| name.1.clone()).collect())
}
