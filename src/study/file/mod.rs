//! From a table of text to the typed table of a study.

mod arms;
mod assigned;
mod by_person;
mod fields;
mod group_columns;
mod known_labels;
mod labels;
mod lacking;
mod order_column;
mod outcome_options;
mod outcomes;
mod pairs;
mod renumber;
mod returned;
mod returned_rows;
mod rows;
mod scales;
mod scoring;
mod selection;
#[cfg(test)]
mod tests;
mod third_answers;

use std::sync::OnceLock;

pub(crate) use self::arms::Arms;
use self::assigned::Assigned;
use self::by_person::RowsByPerson;
use self::group_columns::GroupColumn;
use self::known_labels::KnownLabels;
use self::lacking::WholeFile;
pub(crate) use self::outcome_options::{Loss, OutcomeOptions, ScoreRange};
use self::pairs::PairNumbers;
pub(crate) use self::returned::with_returned_sheets;
use self::rows::Rows;
use self::scoring::Scorer;
use self::selection::StudySelection;
use super::Study;
use super::analysis::FromFile;
use super::design::DeclaredDesign;
use super::workflow::{Breach, Workflow};
use crate::base::error::{Error, Result};
use crate::measure::{Doubt, Guard, Reading, RowSelection, Source};
use crate::table::{Binding, Field, Filter, ReadOptions, Table, dropped_note, quoted};

/// The options of the reader, and those that only a study has.
#[derive(Clone, Debug, Default)]
pub(crate) struct StudyOptions {
    pub read: ReadOptions,
    /// The values of `condition` with the output and without it.
    pub with: Option<String>,
    pub without: Option<String>,
    pub reference_per_row: bool,
    /// The labels that `--wrong` names.
    pub wrong: Vec<String>,
    /// The sheet that `--assigned` names.
    pub assigned: Option<Table>,
    /// Whether the decisions came back in workbooks like those that `assign` writes.
    pub is_from_sheets: bool,
    pub outcomes: OutcomeOptions,
    pub design: Option<DeclaredDesign>,
    pub workflow: Option<Workflow>,
    /// Every condition, if `with` and `without` are two of several. They are then spelled as here.
    pub arms: Vec<String>,
    pub aided_chance: Option<f64>,
}

impl AsMut<ReadOptions> for StudyOptions {
    fn as_mut(&mut self) -> &mut ReadOptions {
        &mut self.read
    }
}

/// A table whose rows are known to be decisions.
pub(crate) struct StudyFile {
    /// The table before `--where`.
    whole: Table,
    rows: Rows,
    binding: Binding,
    options: StudyOptions,
    assigned: Option<Assigned>,
    /// What holds for every study of this file.
    guards: Vec<Guard>,
    doubts: OnceLock<Result<Vec<Doubt>>>,
    before_filters: OnceLock<WholeFile>,
    group_columns: Vec<GroupColumn>,
    /// Those of the file itself, if it has no sheet.
    pairs: Option<PairNumbers>,
}

impl Source for StudyFile {
    type Options = StudyOptions;
    type Evidence = Study;

    /// Applies `--where` first, so that rows which are no decisions can be dropped unchecked.
    fn open(whole: Table, options: &StudyOptions) -> Result<Self> {
        let (binding, read) = (fields::bind(&whole, options)?, options.read.clone());
        let mut guards = Vec::new();
        let selection = StudySelection::new(&whole, &binding, &read);
        add_post_hoc(&mut guards, &selection, read.filters.iter().map(Filter::column))?;
        let table = binding.filtered(whole.clone(), &read.filters)?;
        let table = binding.without_folded_repeats(table, &["person", "case", "condition"])?;
        let table = arms::rows_of_pair(table, &binding, options)?;
        let mut known = KnownLabels::new(&options.wrong);
        known.extend(&table, &binding);
        if table.rows() < whole.rows() {
            known.extend(&whole, &binding);
        }
        let rows = Rows::new(table, &binding, options, &known.complete())?;
        let assigned = options.assigned.as_ref();
        let assigned = assigned
            .map(|sheet| Assigned::new(sheet, &whole, &rows, &binding, options))
            .transpose()?;
        guards.extend(assigned.as_ref().and_then(|assigned| assigned.departures.clone()));
        if options.workflow.is_some() {
            let unenforced = options.is_from_sheets.then(|| Breach::Sheets.guard());
            guards.extend(unenforced.or_else(|| third_answers::find(&rows)));
        }
        let group_columns = GroupColumn::all(&rows, &binding, &read)?;
        let pairs = assigned
            .is_none()
            .then(|| PairNumbers::of(&rows.table, &rows.person, &rows.case))
            .flatten();
        let (doubts, before_filters) = Default::default();
        Ok(Self {
            whole,
            rows,
            binding,
            options: options.clone(),
            assigned,
            guards,
            doubts,
            before_filters,
            group_columns,
            pairs,
        })
    }

    fn doubts(&self, filters: &[Filter]) -> Result<Vec<Doubt>> {
        let mut doubts = self.doubts.get_or_init(|| self.doubts_on_file()).clone()?;
        doubts.extend(self.selection(&self.rows.table).doubts_on_filters(filters)?);
        Ok(doubts)
    }

    fn evidence(&self, filters: &[Filter]) -> Result<Study> {
        let mut scorer = Scorer::new(&self.rows);
        if filters.is_empty() {
            return Ok(self.study_of(&mut scorer, &self.rows.all, &self.guards));
        }
        let kept = self.binding.kept(&self.rows.table, filters)?;
        let guards = self.selecting_on(filters.iter().map(Filter::column))?;
        let groups_of_rows = self.rows.all.split(1, |row| kept[row].then_some(0));
        let mut study = self.study_of(&mut scorer, &groups_of_rows[0], &guards);
        study.from_file.notes.extend(dropped_note(filters, &kept));
        Ok(study)
    }

    fn evidence_versus(&self, filters: &[Filter], others: &[Filter]) -> Result<Study> {
        let (mut study, others) = (self.evidence(filters)?, self.evidence(others)?);
        if let Some(person) = study.shared_person(&others) {
            return Err(Error::new(format!(
                "person {} is in both `where` and `versus`",
                quoted(person)
            ))
            .in_file(self.whole.name())
            .fix("choose two groups with nobody in common, such as two values of one column"));
        }
        let is_new = |doubt: &&Doubt| {
            study.doubts.iter().all(|own| (own.code, own.term) != (doubt.code, doubt.term))
        };
        let new: Vec<Doubt> = others.doubts.iter().filter(is_new).cloned().collect();
        study.doubts.extend(new);
        Ok(Study { versus: Some(others.into()), ..study })
    }

    fn split_by(&self, name: &str) -> Result<Vec<(String, Reading<Study>)>> {
        let guards = self.selecting_on([name].into_iter())?;
        let column = self.binding.column(&self.rows.table, name)?;
        let (groups, codes) = (column.groups(self.options.read.fold_labels)?, column.codes());
        let groups_of_rows = self
            .rows
            .all
            .split(groups.names.len(), |row| Some(groups.of_code[codes[row] as usize]));
        let mut doubts = self.doubts(&[])?;
        doubts.extend(self.selection(&self.rows.table).doubt_on_grouping(name)?);
        let mut scorer = Scorer::new(&self.rows);
        let readings = groups_of_rows.into_iter().map(|rows| {
            let mut evidence = self.study_of(&mut scorer, &rows, &guards);
            evidence.from_file.decisions_of_all_groups = Some(self.rows.all.decisions.len());
            Reading { evidence, doubts_on_text: doubts.clone() }
        });
        Ok(groups.names.into_iter().zip(readings).collect())
    }

    fn rows(&self) -> (&Binding, &Table) {
        (&self.binding, &self.rows.table)
    }
}

impl StudyFile {
    /// The fields that `table` needs if it is to be a study.
    pub(crate) fn fields(table: &Table, options: &ReadOptions) -> Vec<Field> {
        fields::of(table, options)
    }

    /// `selection` is what is known about how the rows of `group` were chosen.
    fn study_of(
        &self,
        scorer: &mut Scorer<'_>,
        group: &RowsByPerson,
        selection: &[Guard],
    ) -> Study {
        let (rows, (mut decisions, on_labels, strays)) = (&self.rows, scorer.score(group));
        let name = |&(code, _): &(u32, _)| rows.person.values().get(code).into();
        let mut people: Vec<String> = group.people.iter().map(name).collect();
        let is_part = rows.table.rows() < self.whole.rows()
            || group.decisions.len() < rows.all.decisions.len();
        let assigned = self.assigned.as_ref();
        if let Some(pairs) = assigned.map_or(&self.pairs, |sheet| &sheet.pairs) {
            let pair = |row| pairs.get(rows.person.text(row), rows.case.text(row));
            decisions.measurements.pairs =
                group.decisions.iter().map(|at| pair(at.row())).collect();
        }
        let is_absence_settled = self.options.read.absent_by_design || assigned.is_some();
        let lacking = (is_part && !is_absence_settled).then(|| {
            self.before_filters
                .get_or_init(|| WholeFile::of(&self.whole, &self.binding))
                .lacking(rows, group)
        });
        let (unreturned, on_sheet) = assigned
            .map(|sheet| sheet.unreturned_in(rows, (group, &decisions), &mut people))
            .unwrap_or_default();
        let is_planned = |field| {
            let column = self.binding.source(&rows.table, field);
            self.options.read.is_planned(field)
                || column.is_some_and(|name| self.options.read.is_planned(name))
        };
        let from_file = FromFile {
            people,
            guards: [selection, &on_labels, on_sheet.as_slice()].concat(),
            notes: rows.notes.clone(),
            lacks_outputs: !rows.labels.has_outputs(),
            strays,
            lacking,
            groupings: self
                .group_columns
                .iter()
                .map(|column| column.among(group, &decisions))
                .collect(),
            chance_accuracy: rows.labels.chance_accuracy().filter(|_| rows.has_labels),
            are_columns_checked: self.options.read.columns_checked,
            is_score_time: rows.outcomes.is_score_time,
            is_score_seconds: rows.outcomes.is_score_seconds,
            assigned: assigned.map_or(Vec::new(), |sheet| sheet.fields.clone()),
            unreturned,
            lacks: rows.outcomes.lacks.clone(),
            positive: rows.outcomes.positive.clone(),
            is_totals: rows.is_totals,
            is_declared_crossover: self.options.design == Some(DeclaredDesign::Crossover),
            workflow: self.options.workflow,
            is_absent_by_design: self.options.read.absent_by_design,
            aided_chance: self.options.aided_chance,
            decisions_of_all_groups: None,
            is_absence_settled,
            planned: ["order", "condition"].into_iter().filter(|field| is_planned(field)).collect(),
        };
        Study::new(decisions, from_file, |at| rows.table.line(group.decisions[at].row()))
    }

    fn doubts_on_file(&self) -> Result<Vec<Doubt>> {
        let mut doubts =
            Vec::from_iter(Doubt::of_ids(&self.rows.table, &self.binding, &self.options.read));
        // With a sheet, the rows that a query drops count as missing.
        doubts.extend(
            Doubt::of_query(&self.whole, &self.options.read).filter(|_| self.assigned.is_none()),
        );
        doubts.extend(self.selection(&self.whole).doubts_on_filters(&self.options.read.filters)?);
        if self.rows.order.is_none() && !self.options.read.maps("order") {
            doubts.extend(order_column::doubts_on_unread(&self.rows, &self.binding));
        }
        Ok(doubts)
    }

    fn selection<'a>(&'a self, table: &'a Table) -> StudySelection<'a> {
        StudySelection::new(table, &self.binding, &self.options.read)
    }

    fn selecting_on<'a>(&self, columns: impl Iterator<Item = &'a str>) -> Result<Vec<Guard>> {
        let mut guards = self.guards.clone();
        add_post_hoc(&mut guards, &self.selection(&self.rows.table), columns).map(|()| guards)
    }
}

fn add_post_hoc<'a>(
    guards: &mut Vec<Guard>,
    selection: &StudySelection<'_>,
    columns: impl Iterator<Item = &'a str>,
) -> Result<()> {
    for column in columns {
        let guard = selection.guard(column)?;
        guards.extend(guard.filter(|guard| !guards.contains(guard)));
    }
    Ok(())
}
