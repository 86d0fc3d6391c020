//! The names of the people who will take part.

use std::path::Path;

use foldhash::HashMap;

use crate::base::encoding::Encoding;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::line::Line;
use crate::table::{BadRows, ReadOptions, Table, id_key, quoted};

/// The words of headings, in the singular. Of several columns, that with the earliest kind is read.
#[rustfmt::skip]
const HEADING_WORDS: [&[&str]; 4] = [
    &["person", "people"],
    &["name", "fullname", "username", "nom", "nombre", "nome", "naam", "namen", "氏名", "名前", "姓名"],
    &["participant", "reader", "reviewer", "rater", "annotator", "labeler", "labeller", "coder",
      "user", "worker", "subject", "respondent", "member", "employee", "staff", "colleague",
      "volunteer", "tester", "evaluator", "assessor", "analyst", "agent", "expert", "judge",
      "adjuster", "doctor", "clinician", "physician", "radiologist", "nurse", "student",
      "teilnehmer", "participante", "who"],
    &["email", "mail", "login", "id", "pid", "identifier", "initial", "alias", "account"],
];
/// These may stand in a heading too, but do not make a column one of people.
const OTHER_WORDS: [&str; 14] = [
    "full",
    "first",
    "last",
    "given",
    "display",
    "address",
    "addresses",
    "list",
    "of",
    "the",
    "team",
    "study",
    "work",
    "prolific",
];

/// A heading is looked for below this many lines, which may be the title of an export.
const MOST_TITLES: usize = 4;

/// Reads a .txt file with one name on each line, a table with a column of people, or a table of one
/// column with no header.
pub(crate) fn read_names(path: &Path, encoding: Option<Encoding>) -> Result<Vec<String>> {
    let names: Vec<(Line, String)> =
        if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("txt")) {
            let text = files::read_encoded_text(path, encoding)?.replace("\r\n", "\n");
            let lines = (1u64..).zip(text.split(['\n', '\r']));
            lines.map(|(line, name)| (line.into(), name.trim().into())).collect()
        } else {
            names_in_table(path, encoding)?
        };
    let names = without_headings(names).map_err(|error| error.in_file(path.display()))?;
    let (mut bad, mut first_lines) = (BadRows::default(), HashMap::default());
    for (line, name) in &names {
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

/// The cells of the column of people, its first line among them if that is the only column.
fn names_in_table(path: &Path, encoding: Option<Encoding>) -> Result<Vec<(Line, String)>> {
    let options = ReadOptions { encoding, is_verbatim: true, ..ReadOptions::default() };
    let table = Table::read(path, &options)?;
    let (column, first) = match table.columns() {
        [only] => (only, Some((1.into(), only.name().into()))),
        columns => {
            let ranked = columns.iter().filter_map(|it| Some((rank(it.name())?, it)));
            let (_, best) = ranked.min_by_key(|it| it.0).ok_or_else(|| {
                Error::new("no column is called `person` or `name`")
                    .in_file(table.name())
                    .fix("give the column of names one of those headings")
            })?;
            (best, None)
        }
    };
    let rows = (0..table.rows()).map(|row| (table.line(row), column.text(row).into()));
    Ok(first.into_iter().chain(rows).collect())
}

fn without_headings(mut lines: Vec<(Line, String)>) -> Result<Vec<(Line, String)>> {
    // These are no names wherever they stand, as above each team of a list.
    let is_caption = |text: &str| {
        text.ends_with([':', '：']) || text.starts_with("# ") || text.starts_with("```")
    };
    lines.retain(|(_, text)| !text.is_empty() && !is_caption(text));
    let is_address = |line: &(Line, String)| line.1.contains('@');
    let heads_addresses =
        lines.len() > 2 && !is_address(&lines[0]) && lines[1..].iter().all(is_address);
    match lines.iter().take(MOST_TITLES + 1).position(|line| kinds_of_words(&line.1).is_some()) {
        None if !heads_addresses => {}
        None | Some(0) => {
            let heading = lines[0].1.clone();
            lines.retain(|line| line.1 != heading);
        }
        Some(place) => {
            let (line, heading) = lines.swap_remove(place);
            let cause = format!("{} looks like a heading, but has text above it", quoted(&heading));
            return Err(Error::new(cause).at_line(line).fix(
                "remove the lines that are no names, or if this is a person, write their name in full",
            ));
        }
    }
    Ok(lines)
}

/// Lower for a likelier heading of the column of people. A word that only qualifies another, as in
/// `team name`, makes it less likely than any heading without one.
fn rank(heading: &str) -> Option<(bool, usize)> {
    let kinds = kinds_of_words(heading)?;
    let is_qualified = kinds.contains(&None) && !heading.to_lowercase().starts_with("full");
    Some((is_qualified, kinds.into_iter().flatten().min()?))
}

/// The place of each word in [`HEADING_WORDS`]. It is `None` if a word belongs in no heading.
fn kinds_of_words(text: &str) -> Option<Vec<Option<usize>>> {
    let text = text.to_lowercase().replace("(s)", "").replace("e-mail", "email");
    let kind = |word: &str| {
        let stem = word.strip_suffix("id").or(word.strip_suffix("name")).unwrap_or(word);
        let forms = [word, stem, word.strip_suffix('s').unwrap_or(word)];
        let place = HEADING_WORDS.iter().position(|it| forms.iter().any(|form| it.contains(form)));
        (place.is_some() || OTHER_WORDS.contains(&word)).then_some(place)
    };
    let words = text.split([' ', '_', '-', '/', ':', '.']).filter(|word| !word.is_empty());
    words.map(kind).collect::<Option<Vec<_>>>().filter(|kinds| !kinds.is_empty())
}
