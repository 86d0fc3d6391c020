//! Noticing an unread column that holds the batches in which items came.

use foldhash::HashSet;

use super::outcomes::{SCORES, first_difference};
use crate::labels::marks::SortedMarks;
use crate::measure::{Doubt, Term};
use crate::table::{Column, Flag, name_key, quoted};

/// A column is suspected when its name has one of these in it.
const NAME_PARTS: [&str; 14] = [
    "batch",
    "group",
    "cluster",
    "process",
    "doc",
    "article",
    "conversation",
    "dialog",
    "thread",
    "session",
    "patient",
    "video",
    "bundle",
    "shard",
];
/// A name with one of these in it is a property of the items, which does not tie them together.
const PROPERTIES: [&str; 12] = [
    "topic",
    "categor",
    "class",
    "label",
    "lang",
    "difficult",
    "domain",
    "type",
    "genre",
    "length",
    "score",
    "confiden",
];
/// Under any other name, a column with fewer values than this is more likely a property too.
const FEWEST_GROUPS: usize = 8;
/// A column is passed over, unread, unless a value repeats among this many items.
const FIRST_ITEMS: usize = 2_000;
/// Each suspect costs another reading of the file.
const MOST_SUSPECTS: usize = 3;

/// A doubt for each of the `unread` columns that looks like a group, and whose values differ in
/// outcome beyond chance.
pub(crate) fn doubts<'a>(
    unread: impl Iterator<Item = &'a Column>,
    sheet: SortedMarks<'_>,
) -> Vec<Doubt> {
    let doubt = |column: &Column| {
        let outcome = first_difference(sheet.items(), column.codes(), SCORES)?;
        Some(Doubt {
            term: Term::NoAlikeGroups,
            cause: format!(
                "The column {} is not read, and its values differ in {outcome}. If items came in batches of similar ones, the interval is too narrow.",
                quoted(column.name())
            ),
            next_step: format!(
                "Add `{}` and --max-group-size to read it, or `--map group=` if each item was \
                 drawn on its own.",
                Flag::new("map", format!("group={}", column.name()))
            ),
            ..Doubt::of_unread("group", column.name(), "the batch that each item came in")
        })
    };
    unread.filter(|it| looks_like_groups(it, sheet)).filter_map(doubt).take(MOST_SUSPECTS).collect()
}

/// Whether each item has one value, and either the name suggests groups, or there are many values
/// that are ids, lie in runs or are of one size.
fn looks_like_groups(column: &Column, sheet: SortedMarks<'_>) -> bool {
    let (name, rows) = (name_key(column.name()), sheet.items().map(|it| it.first().row as usize));
    let has_any = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
    let mut seen = HashSet::default();
    if has_any(&PROPERTIES)
        || rows.clone().take(FIRST_ITEMS).all(|row| seen.insert(column.text(row)))
    {
        return false;
    }
    let codes = column.codes();
    let code = |row: u32| codes[row as usize];
    if !sheet.marks.is_sorted_by(|a, b| a.item != b.item || code(a.row) == code(b.row)) {
        return false;
    }
    let of_items: Vec<u32> = rows.map(|row| codes[row]).collect();
    let mut sizes = vec![0; column.values().len()];
    of_items.iter().for_each(|&code| sizes[code as usize] += 1);
    sizes.retain(|&size| size > 0);
    let lie_in_runs = of_items.chunk_by(|a, b| a == b).count() == sizes.len();
    let is_id =
        |text: &str| text.contains(|it: char| it.is_ascii_digit()) && text.parse::<f64>().is_err();
    let are_ids = name.ends_with("id") || column.values().iter().all(is_id);
    let are_of_one_size = sizes.iter().all(|&size| size == sizes[0]);
    has_any(&NAME_PARTS)
        || sizes.len() >= FEWEST_GROUPS && (are_ids || lie_in_runs || are_of_one_size)
}
