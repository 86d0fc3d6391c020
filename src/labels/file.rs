//! From a table to the marks of a label sheet.

use std::num::NonZeroU32;
use std::sync::{Arc, OnceLock};

use super::cells::ReadCells;
use super::checks::check_ratings;
use super::columns::{bind, folded_names, label_columns};
use super::doubts::selection::SheetSelection;
use super::doubts::{group_column, roles};
use super::evidence::{LabelSheet, SelectedMarks, SheetContext};
use super::marks::{Mark, RaterRole, Scheme, SortedMarks};
use super::vocabulary::Vocabulary;
use super::{SheetOptions, models, outliers};
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::measure::{Doubt, Guard, Reading, RowSelection, Source, Term};
use crate::table::{BadRows, Binding, Column, Filter, Table, dropped_note};

pub(crate) struct SheetFile {
    /// The table before `--where`.
    whole: Table,
    table: Table,
    binding: Binding,
    options: SheetOptions,
    marks: Vec<Mark>,
    blanks: Vec<Mark>,
    context: Arc<SheetContext>,
    notes: Vec<Note>,
    /// The guards that apply to every selection of the rows.
    guards: Vec<Guard>,
    unread_roles: Option<Doubt>,
    doubts: OnceLock<Result<Vec<Doubt>>>,
}

impl Source for SheetFile {
    type Options = SheetOptions;
    type Evidence = LabelSheet;

    fn open(whole: Table, options: &SheetOptions) -> Result<Self> {
        let (binding, read, mut guards) = (bind(&whole, options)?, &options.read, Vec::new());
        for filter in &read.filters {
            let selection = SheetSelection {
                table: &whole,
                binding: &binding,
                options,
                marks: &[],
                roles: &[],
            };
            guards.extend(selection.guard(filter.column())?);
        }
        let table = binding.filtered(whole.clone(), &read.filters)?;
        let table = binding.without_folded_repeats(table, &["item", "rater", "run"])?;
        let (mut notes, mut bad) = ([table.notes(), binding.notes()].concat(), BadRows::default());
        let ReadCells { columns, vocabulary, mut marks, blanks } =
            ReadCells::of(&table, &binding, options, &mut bad, &mut notes)?;
        bad.finish(table.name())?;
        notes.extend(vocabulary.placeholder_note());
        notes.extend(columns.labels.iter().filter_map(|column| read.missing.note(column)));
        guards.extend(guards_on_labels(&vocabulary, options, &mut notes));

        notes.extend(options.models.as_ref().map(|_| models::note(&columns)));

        let (role, are_roles_open) = (binding.source(&table, "role"), !read.maps("role"));
        let unread_roles = columns.rater.as_ref().filter(|_| are_roles_open && role.is_none());
        let unread_roles = unread_roles.and_then(|it| roles::doubt_on_column(&table, &binding, it));
        let by_name = (are_roles_open && unread_roles.is_none())
            .then(|| roles::doubt_on_names(&columns, role));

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
        let mut scheme = Scheme {
            roles: columns.roles,
            multi_label: vocabulary.multi_label,
            has_groups: binding.source(&table, "group").is_some(),
            distance: vocabulary.distance(options).map_err(in_file)?,
            leeway: options.within.map(|it| vocabulary.leeway(it)).transpose().map_err(in_file)?,
            scale_size: vocabulary.scale_size(),
            gates: gates.transpose().map_err(in_file)?.unwrap_or_default(),
            max_labels: options.max_labels,
            max_raters: options.max_raters,
            max_group_size: options.max_group_size,
        };
        // Nobody can have declared the size of groups that are only supposed.
        if read.supposed.contains(&"group") {
            scheme.max_group_size = largest_group(SortedMarks { marks: &marks, scheme: &scheme });
        }
        let context = Arc::new(SheetContext {
            item: binding.required(&table, "item")?,
            raters: columns.names,
            labels: vocabulary.names,
            scheme,
            exclusive,
            is_absence_settled: read.absent_by_design,
            is_panel_planned: binding.is_planned(&table, "rater", read),
            roles_by_name: by_name.flatten(),
        });
        check_ratings(&table, &context, &mut marks)?;
        let (options, doubts) = (options.clone(), OnceLock::new());
        Ok(Self {
            whole,
            table,
            binding,
            options,
            marks,
            blanks,
            context,
            notes,
            guards,
            unread_roles,
            doubts,
        })
    }

    fn doubts(&self, filters: &[Filter]) -> Result<Vec<Doubt>> {
        let mut doubts = self.doubts.get_or_init(|| self.doubts_on_file()).clone()?;
        doubts.extend(self.selection(&self.table).doubts_on_filters(filters)?);
        Ok(doubts)
    }

    fn evidence(&self, filters: &[Filter]) -> Result<LabelSheet> {
        let kept = self.binding.kept(&self.table, filters)?;
        let [marks, blanks] = [&self.marks, &self.blanks]
            .map(|marks| marks.iter().filter(|mark| kept[mark.row as usize]).copied().collect());
        let columns = filters.iter().map(Filter::column);
        Ok(LabelSheet::new(
            self.context.clone(),
            self.selected(marks, blanks, self.selects_items(columns.clone())?),
            self.notes.iter().cloned().chain(dropped_note(filters, &kept)).collect(),
            self.guards_selecting_on(columns)?,
        ))
    }

    fn rows(&self) -> (&Binding, &Table) {
        (&self.binding, &self.table)
    }

    fn split_by(&self, column: &str) -> Result<Vec<(String, Reading<LabelSheet>)>> {
        let guards = self.guards_selecting_on([column].into_iter())?;
        let values = self.binding.column(&self.table, column)?;
        let deal =
            |marks| values.deal(self.options.read.fold_labels, marks, |mark: &Mark| mark.row);
        let mut doubts = self.doubts(&[])?;
        doubts.extend(self.selection(&self.table).doubt_on_grouping(column)?);
        let selects_items = self.selects_items([column].into_iter())?;
        let sheet = |((name, marks), (_, blanks))| {
            let selected = self.selected(marks, blanks, selects_items);

            let evidence =
                LabelSheet::new(self.context.clone(), selected, self.notes.clone(), guards.clone());
            (name, Reading { evidence, doubts_on_text: doubts.clone() })
        };
        Ok(deal(&self.marks)?.into_iter().zip(deal(&self.blanks)?).map(sheet).collect())
    }
}

impl SheetFile {
    fn selection<'a>(&'a self, table: &'a Table) -> SheetSelection<'a> {
        let (binding, options) = (&self.binding, &self.options);
        SheetSelection {
            table,
            binding,
            options,
            marks: &self.marks,
            roles: &self.context.scheme.roles,
        }
    }

    fn guards_selecting_on<'a>(
        &self,
        columns: impl Iterator<Item = &'a str>,
    ) -> Result<Vec<Guard>> {
        let mut guards = self.guards.clone();
        for column in columns {
            guards.extend(self.selection(&self.table).guard(column)?);
        }
        Ok(guards)
    }

    /// Whether selecting on `columns` takes whole items, and so can leave no rater out on purpose.
    fn selects_items<'a>(&self, columns: impl Iterator<Item = &'a str>) -> Result<bool> {
        let columns = columns.map(|name| self.binding.column(&self.table, name));
        let columns = columns.collect::<Result<Vec<_>>>()?;
        Ok(columns.iter().all(|column| column.is_constant_within(&self.context.item)))
    }

    /// A model with no row among whole items has skipped them. Otherwise it was left out.
    fn selected(
        &self,
        marks: Vec<Mark>,
        blanks: Vec<Mark>,
        are_whole_items: bool,
    ) -> SelectedMarks {
        let roles = &self.context.scheme.roles;
        let mut is_present = vec![are_whole_items; roles.len()];
        if !are_whole_items {
            marks.iter().chain(&blanks).for_each(|mark| is_present[mark.rater as usize] = true);
        }
        let models = (0..roles.len()).filter(|&it| is_present[it] && roles[it] == RaterRole::Model);
        SelectedMarks { models: models.map(|model| model as u32).collect(), marks, blanks }
    }

    fn doubts_on_file(&self) -> Result<Vec<Doubt>> {
        let Self { table, binding, options, context, .. } = self;
        let (read, labels) = (&options.read, label_columns(table, binding, options)?);
        let mut names = folded_names(&labels).into_iter().zip(labels.iter().map(Column::name));
        let alike = names.find(|names| names.0 != names.1 && !read.fold_ids && !read.distinct_ids);
        let of_columns =
            alike.map(|(first, own)| Doubt::of_spellings("rater", [first.into(), own.into()]));
        let ids = Doubt::of_ids(table, binding, read).or(of_columns);
        let mut doubts: Vec<Doubt> = ids.into_iter().chain(self.unread_roles.clone()).collect();
        doubts.extend(Doubt::of_query(table, read));

        let selection = self.selection(&self.whole);
        if read.filters.iter().any(|it| !matches!(selection.unsettled(it.column()), Ok(None))) {
            // The rows that were dropped may be no ratings at all, so faults are passed over.
            let (bad, notes) = (&mut BadRows::default(), &mut Vec::new());
            let ReadCells { marks, columns, .. } =
                &ReadCells::of(&self.whole, binding, options, bad, notes)?;
            let whole = SheetSelection { marks, roles: &columns.roles, ..selection };
            doubts.extend(whole.doubts_on_filters(&read.filters)?);
        }
        if !context.scheme.has_groups && !read.maps("group") {
            let labels: foldhash::HashSet<&str> = labels.iter().map(Column::name).collect();
            let unread = binding.unread(table).filter(|column| !labels.contains(column.name()));
            let sheet = SortedMarks { marks: &self.marks, scheme: &context.scheme };
            doubts.extend(group_column::doubts(unread, sheet));
        }
        Ok(doubts)
    }
}

/// The signs that equal labels do not mean equal answers. A weaker sign goes into `notes`.
fn guards_on_labels(
    vocabulary: &Vocabulary,
    options: &SheetOptions,
    notes: &mut Vec<Note>,
) -> Vec<Guard> {
    let mut found = Vec::from_iter(vocabulary.clash());
    found.extend(vocabulary.unsplit_list(options.gates.as_ref()));
    // A declared scale, or `--missing=` with no code, says that every label is meant.
    if options.scale.is_none()
        && !options.has_no_missing_codes
        && let Some(outliers) = outliers::find(&vocabulary.names)
    {
        if outliers.are_surely_codes { &mut found } else { notes }.push(outliers.note);
    }
    found
        .into_iter()
        .map(|note| Guard::new(&note.code, note.message, &[Term::ComparableLabels]))
        .collect()
}

fn largest_group(sheet: SortedMarks<'_>) -> Option<NonZeroU32> {
    let mut sizes = foldhash::HashMap::<u32, u32>::default();
    sheet.items().for_each(|item| *sizes.entry(item.first().unit).or_default() += 1);
    sizes.into_values().max().and_then(NonZeroU32::new)
}
