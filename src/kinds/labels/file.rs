//! From a table to the marks of a label sheet.

use std::num::NonZeroU32;
use std::sync::Arc;

use rayon::iter::Either;
use rayon::slice::ParallelSliceMut;

use super::SheetOptions;
use super::evidence::{Marks, SheetContext};
use super::layout::{Layout, bind, label_columns};
use super::outliers;
use super::sheet::{Mark, Role, Scheme, Sheet};
use super::vocabulary::Vocabulary;
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::measure::{Doubt, Source, after_the_fact};
use crate::table::{BadRows, Binding, Column, Filter, Table, dropped_note, is_error_value, quoted};

pub(crate) struct SheetFile {
    table: Table,
    binding: Binding,
    options: SheetOptions,
    marks: Vec<Mark>,
    context: Arc<SheetContext>,
    notes: Vec<Note>,
    doubts: Vec<Note>,
}

impl SheetFile {
    /// Refuses a rating that is given twice, a second key, and a unit above its declared maximum.
    fn check_ratings(&mut self) -> Result<()> {
        let mut bad = BadRows::default();
        let line = |row: usize| self.table.line(row);
        let item_of = |row: usize| quoted(self.context.item.text(row));
        self.marks.dedup_by(|next, kept| {
            let is_again = (next.item, next.rater, next.run) == (kept.item, kept.rater, kept.run);
            if is_again && !self.context.scheme.multi_label {
                let [first, second] = [kept.row.min(next.row), kept.row.max(next.row)].map(|row| row as usize);
                bad.add(line(second), || {
                    let cause = format!("{} already rated item {} on line {}", quoted(&self.context.raters[kept.rater as usize]), item_of(first), line(first));
                    (cause, "if an item can have several labels, add --multi-label; if a model was run again, add a `run` column")
                });
            }
            is_again && (next.label == kept.label || !self.context.scheme.multi_label)
        });
        let mut group_sizes = vec![0; self.table.rows()];
        for item in (Sheet { marks: &self.marks, scheme: &self.context.scheme }).items() {
            let row = item.first().row as usize;
            let mut refuse_above =
                |most: Option<NonZeroU32>, count: usize, what: &str, flag: &str| {
                    if let Some(most) = most.filter(|most| count > most.get() as usize) {
                        let fix = format!("raise {flag} to the most that there could have been");
                        bad.add(line(row), || {
                            (
                                format!(
                                    "item {} has {count} {what}, and {flag} is {most}",
                                    item_of(row)
                                ),
                                fix,
                            )
                        });
                    }
                };
            let labels =
                item.runs().flat_map(|(_, runs)| runs).map(|rating| rating.labels().count()).max();
            refuse_above(
                self.context.scheme.max_labels,
                labels.unwrap_or(0),
                "labels from one rater",
                "--max-labels",
            );
            refuse_above(
                self.context.scheme.max_raters,
                item.by(Role::Human).count(),
                "people",
                "--max-raters",
            );
            let size = &mut group_sizes[item.first().unit as usize];
            *size += 1;
            refuse_above(
                self.context.scheme.max_group_size,
                *size,
                "items in its group",
                "--max-group-size",
            );
            let mut keys =
                item.runs().filter(|(role, _)| *role == Role::Key).flat_map(|(_, runs)| runs);
            if let Some((first, second)) = keys.next().zip(keys.next()) {
                let cause = || {
                    format!("item {} already has a key on line {}", item_of(row), line(first.row()))
                };
                bad.add(line(second.row()), || (cause(), "keep one key for each item"));
            }
        }
        bad.finish(self.table.name())
    }

    fn doubts_on<'a>(&self, columns: impl Iterator<Item = &'a str>) -> Result<Vec<Note>> {
        Ok([self.doubts.clone(), hindsight(&self.table, &self.binding, &self.options, columns)?]
            .concat())
    }
}

impl Source for SheetFile {
    type Options = SheetOptions;
    type Evidence = Marks;

    fn open(whole: Table, options: &SheetOptions) -> Result<Self> {
        let binding = bind(&whole, options)?;
        let mut doubts =
            hindsight(&whole, &binding, options, options.read.filters.iter().map(Filter::column))?;
        let table = binding.filtered(whole, &options.read.filters)?;
        let (mut notes, mut bad) = ([table.notes(), binding.notes()].concat(), BadRows::default());
        let layout = Layout::of(&table, &binding, options, &mut bad, &mut notes)?;
        let (item, mut vocabulary) = (binding.required(&table, "item")?, Vocabulary::new(options)?);
        let marks = read_marks(&table, &binding, &layout, &mut vocabulary, &mut bad)?;
        bad.finish(table.name())?;
        notes.extend(vocabulary.placeholder_note());
        let missing = options.read.missing.clone();
        notes.extend(layout.labels.iter().filter_map(|column| missing.note(column)));
        doubts.extend(vocabulary.clash());
        doubts.extend(vocabulary.list_doubt(options.gates.as_ref()));
        // A declared scale, or `--missing=` with no code, says that every label is meant.
        if options.scale.is_none()
            && !options.has_no_missing_codes
            && let Some(outliers) = outliers::find(&vocabulary.names)
        {
            if outliers.are_surely_codes { &mut doubts } else { &mut notes }.push(outliers.note);
        }

        let in_file = |error: Error| error.in_file(table.name());
        let exclusive =
            options.exclusive.iter().map(|list| match vocabulary.named("--exclusive", list)? {
                labels
                    if labels.len() > 1
                        && labels.iter().all(|label| {
                            labels.iter().filter(|other| *other == label).count() == 1
                        }) =>
                {
                    Ok(labels)
                }
                _ => Err(Error::new("--exclusive needs two different labels")
                    .fix("write --exclusive A,B, or in a policy `exclusive: [[A, B]]`")),
            });
        let exclusive = exclusive.collect::<Result<_>>().map_err(in_file)?;
        let gates = options.gates.as_ref().map(|list| vocabulary.named("--gates", list));
        let scheme = Scheme {
            roles: layout.roles,
            multi_label: vocabulary.multi_label,
            has_groups: binding.source(&table, "group").is_some(),
            distance: vocabulary.distance(options).map_err(in_file)?,
            scale_size: vocabulary.scale_size(),
            gates: gates.transpose().map_err(in_file)?.unwrap_or_default(),
            max_labels: options.max_labels,
            max_raters: options.max_raters,
            max_group_size: options.max_group_size,
        };
        let (raters, labels, options) = (layout.names, vocabulary.names, options.clone());
        let context = Arc::new(SheetContext { item, raters, labels, scheme, exclusive });
        let mut file = Self { table, binding, options, marks, context, notes, doubts };
        file.check_ratings().map(|()| file)
    }

    fn doubts(&self, _: &[Filter]) -> Result<Vec<Doubt>> {
        Ok(Doubt::of_ids(&self.table, &self.binding, &self.options.read).into_iter().collect())
    }

    fn evidence(&self, filters: &[Filter]) -> Result<Marks> {
        let kept = self.binding.kept(&self.table, filters)?;
        Ok(Marks {
            context: self.context.clone(),
            marks: self.marks.iter().filter(|mark| kept[mark.row as usize]).copied().collect(),
            notes: self.notes.iter().cloned().chain(dropped_note(filters, &kept)).collect(),
            doubts: self.doubts_on(filters.iter().map(Filter::column))?,
        })
    }

    fn split_by(&self, column: &str) -> Result<Vec<(String, Marks)>> {
        let doubts = self.doubts_on([column].into_iter())?;
        let groups = self.binding.column(&self.table, column)?.deal(
            self.options.read.fold_labels,
            &self.marks,
            |mark| mark.row,
        )?;
        let evidence = |marks| Marks {
            context: self.context.clone(),
            marks,
            notes: self.notes.clone(),
            doubts: doubts.clone(),
        };
        Ok(groups.into_iter().map(|(name, marks)| (name, evidence(marks))).collect())
    }
}

fn read_marks(
    table: &Table,
    binding: &Binding,
    layout: &Layout,
    vocabulary: &mut Vocabulary,
    bad: &mut BadRows,
) -> Result<Vec<Mark>> {
    let (item, run) = (binding.required(table, "item")?, binding.field(table, "run")?);
    item.require("item", bad);
    let groups = binding.field(table, "group")?.map(|group| {
        group.require("group", bad);
        group.one_for_each(&item, |row| Some(group.codes()[row]), bad)
    });
    if vocabulary.multi_label {
        layout.check_size_as_sets(table)?;
    }
    let mut marks = Vec::new();
    for (column, place) in layout.labels.iter().zip(0..) {
        let cells = vocabulary.read(table, column, bad);
        // Among sets of labels an empty cell is the empty set. Otherwise it is no rating.
        let ratings = match vocabulary.multi_label {
            true => Either::Left(column.codes().iter().copied().enumerate()),
            false => Either::Right(column.filled()),
        };
        for (row, code) in ratings {
            let item = item.codes()[row];
            let [rater, run] = [(&layout.rater, place), (&run, 0)].map(|(column, absent)| {
                column.as_ref().map_or(absent, |column| column.codes()[row])
            });
            let unit = groups.as_ref().and_then(|groups| groups[item as usize]).unwrap_or(item);
            let mark = |&label| Mark { item, rater, run, label, row: row as u32, unit };
            marks.extend(cells.of(code).iter().map(mark));
            if layout.roles[rater as usize] == Role::Key && is_error_value(column.text(row)) {
                bad.add(table.line(row), || {
                    let cause =
                        format!("the key is {}, a spreadsheet's error", quoted(column.text(row)));
                    (cause, "mend the formula, or empty the cell if the item has no key")
                });
            }
        }
    }
    marks.par_sort_unstable();
    Ok(marks)
}

/// A note for each of `columns` that holds labels, or belongs to neither items, raters nor runs.
fn hindsight<'a>(
    table: &Table,
    binding: &Binding,
    options: &SheetOptions,
    columns: impl Iterator<Item = &'a str>,
) -> Result<Vec<Note>> {
    let mut notes = Vec::new();
    for name in columns {
        let (column, labels) =
            (binding.column(table, name)?, label_columns(table, binding, options)?);
        // In a wide sheet, a column that is selected on is no rater, but may have been meant as one.
        let shares_labels = |other: &Column| {
            let labels: foldhash::HashSet<&str> = other.values().iter().collect();
            column.values().iter().all(|text| text.is_empty() || labels.contains(text))
        };
        let is_wide = binding.source(table, "label").is_none();
        let may_be_rater = is_wide
            && options.raters.is_none()
            && column.values().len() < 100
            && labels.iter().any(shares_labels);
        let units =
            ["item", "rater", "run"].map(|field| binding.field(table, field).ok().flatten());
        if labels.iter().any(|label| label.name() == column.name()) {
            notes.push(after_the_fact(column.name(), "holds labels"));
        } else if may_be_rater {
            notes.push(after_the_fact(column.name(), "may be a rater's unless --raters says not"));
        } else if !units.iter().flatten().any(|unit| column.is_constant_within(unit)) {
            notes.push(after_the_fact(
                column.name(),
                "is constant within neither items, raters nor runs",
            ));
        }
    }
    Ok(notes)
}
