//! Reading the cells of a table as marks.

use foldhash::HashSet;
use rayon::iter::Either;
use rayon::slice::ParallelSliceMut;

use super::SheetOptions;
use super::columns::LabelColumns;
use super::marks::{Mark, NO_LABEL, RaterRole, items};
use super::vocabulary::Vocabulary;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::table::{BadRows, Binding, Column, Table, is_error_value, quoted};

/// What the cells of a sheet say, before the ratings are checked against each other.
pub(super) struct ReadCells {
    pub columns: LabelColumns,
    pub vocabulary: Vocabulary,
    /// Sorted, as `blanks` are.
    pub marks: Vec<Mark>,
    /// The ratings whose cells hold no label. A wide sheet can have very many, so there they are
    /// only the people who would make two for an item.
    pub blanks: Vec<Mark>,
}

impl ReadCells {
    pub(super) fn of(
        table: &Table,
        binding: &Binding,
        options: &SheetOptions,
        bad: &mut BadRows,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let columns = LabelColumns::of(table, binding, options, bad, notes)?
            .with_models(table, options.models.as_ref())?;
        let mut vocabulary = Vocabulary::new(options)?;
        let (item, run) = (binding.required(table, "item")?, binding.field(table, "run")?);
        item.require("item", bad);
        let groups = binding.field(table, "group")?.map(|group| {
            group.require("group", bad);
            group.one_for_each(&item, |row| Some(group.codes()[row]), bad)
        });
        if vocabulary.multi_label {
            columns.check_as_sets(table)?;
        }
        let blank_at = |row: usize, rater| {
            let (item, run) = (item.codes()[row], run.as_ref().map_or(0, |run| run.codes()[row]));
            let unit = groups.as_ref().and_then(|groups| groups[item as usize]).unwrap_or(item);
            Mark { item, rater, run, label: NO_LABEL, row: row as u32, unit }
        };
        let (mut marks, mut blanks) = (Vec::new(), Vec::new());
        let is_long = columns.rater.is_some();
        let mut rated =
            (!is_long && columns.names.len() < columns.labels.len()).then(HashSet::default);
        for (column, &of_column) in columns.labels.iter().zip(&columns.rater_of_column) {
            let cells = vocabulary.read(table, column, bad);
            // Among sets of labels an empty cell is the empty set. Otherwise it is no rating.
            let ratings = match vocabulary.multi_label || is_long {
                true => Either::Left(column.codes().iter().copied().enumerate()),
                false => Either::Right(column.filled()),
            };
            for (row, code) in ratings {
                let rater = columns.rater.as_ref().map_or(of_column, |rater| rater.codes()[row]);
                let blank = blank_at(row, rater);
                match cells.of(code) {
                    [] => blanks.extend(is_long.then_some(blank)),
                    // Where folded ids give one rater several columns, the first rating stands.
                    _ if rated.as_mut().is_some_and(|rated| !rated.insert((row, rater))) => {}
                    labels => marks.extend(labels.iter().map(|&label| Mark { label, ..blank })),
                }
                if columns.roles[rater as usize] == RaterRole::Key {
                    refuse_error_value(table, column, row, bad);
                }
            }
        }
        marks.par_sort_unstable();
        if !is_long {
            blanks = blanks_of_wide(&marks, &columns.roles, &item, blank_at);
        }
        blanks.sort_unstable();
        blanks.dedup_by_key(|blank| (blank.item, blank.rater, blank.run));
        Ok(Self { columns, vocabulary, marks, blanks })
    }
}

fn refuse_error_value(table: &Table, key: &Column, row: usize, bad: &mut BadRows) {
    if is_error_value(key.text(row)) {
        bad.add(table.line(row), || {
            let cause = format!("the key is {}, a spreadsheet's error", quoted(key.text(row)));
            (cause, "mend the formula, or empty the cell if the item has no key")
        });
    }
}

/// Blanks for the two busiest people, in each row whose item has fewer than two people. In a sheet
/// with one person, they are that person's empty cells.
fn blanks_of_wide(
    marks: &[Mark],
    roles: &[RaterRole],
    item: &Column,
    blank_at: impl Fn(usize, u32) -> Mark,
) -> Vec<Mark> {
    let (mut workloads, mut people) = (vec![0; roles.len()], vec![0; item.values().len()]);
    for item in items(marks, roles) {
        for rating in item.by(RaterRole::Human) {
            workloads[rating.rater() as usize] += 1;
            people[item.first().item as usize] += 1;
        }
    }
    let mut busiest: Vec<u32> = (0..roles.len() as u32)
        .filter(|&rater| roles[rater as usize] == RaterRole::Human)
        .collect();
    busiest.sort_by_key(|&rater| std::cmp::Reverse(workloads[rater as usize]));
    busiest.truncate(2);
    let is_short = |&row: &usize| people[item.codes()[row] as usize] < busiest.len();
    let (short, blank_at) = ((0..item.codes().len()).filter(is_short), &blank_at);
    short.flat_map(|row| busiest.iter().map(move |&person| blank_at(row, person))).collect()
}
