//! From a table of text to the typed table of a study.

mod by_person;
mod fields;
mod labels;
mod renumber;
mod rows;
mod scoring;
mod selection;
#[cfg(test)]
mod tests;

use self::by_person::RowsByPerson;
use self::rows::Rows;
use self::scoring::Scorer;
use self::selection::after_the_fact;
use super::Study;
use super::analysis::FromFile;
use super::guards::Finding;
use crate::base::error::Result;
use crate::measure::Source;
use crate::table::{Binding, Column, Field, Filter, ReadOptions, Table, dropped_note, fold_case};

/// The options of the reader, and those that only a study has.
#[derive(Clone, Debug, Default)]
pub(crate) struct StudyOptions {
    pub read: ReadOptions,
    /// The values of `condition` with the output and without it.
    pub with: Option<String>,
    pub without: Option<String>,
    pub reference_per_row: bool,
}

/// A table whose rows are known to be decisions.
pub(crate) struct StudyFile {
    rows: Rows,
    binding: Binding,
    fold_labels: bool,
    /// What holds for every study of this file.
    findings: Vec<Finding>,
}

impl StudyFile {
    /// The fields that `table` needs if it is to be a study.
    pub(crate) fn fields(table: &Table, options: &StudyOptions) -> Vec<Field> {
        fields::of(table, options)
    }

    /// Applies `--where` first, so that rows which are no decisions can be dropped unchecked.
    pub(crate) fn new(table: Table, options: &StudyOptions) -> Result<Self> {
        let binding = fields::bind(&table, options)?;
        let mut findings = Vec::new();
        add_post_hoc_selections(
            &mut findings,
            &table,
            &binding,
            options.read.filters.iter().map(Filter::column),
        )?;
        let rows = Rows::new(binding.filtered(table, &options.read.filters)?, &binding, options)?;
        findings.extend(person_spelling(&rows.person));
        Ok(Self { rows, binding, fold_labels: options.read.fold_labels, findings })
    }

    /// `selection` is what is known about how the rows of `group` were chosen.
    fn study_of(
        &self,
        scorer: &mut Scorer<'_>,
        group: &RowsByPerson,
        selection: &[Finding],
    ) -> Study {
        let (rows, (decisions, on_labels)) = (&self.rows, scorer.score(group));
        let name = |&(code, _): &(u32, _)| rows.person.values().get(code).into();
        let from_file = FromFile {
            people: group.people.iter().map(name).collect(),
            findings: [selection, &on_labels].concat(),
            notes: rows.notes.clone(),
            has_outputs: rows.labels.has_outputs(),
        };
        Study::new(decisions, from_file, |at| rows.table.line(group.decisions[at].row()))
    }

    fn selecting_on<'a>(&self, columns: impl Iterator<Item = &'a str>) -> Result<Vec<Finding>> {
        let mut findings = self.findings.clone();
        add_post_hoc_selections(&mut findings, &self.rows.table, &self.binding, columns)
            .map(|()| findings)
    }
}

impl Source for StudyFile {
    type Evidence = Study;

    fn evidence(&self, filters: &[Filter]) -> Result<Study> {
        let mut scorer = Scorer::new(&self.rows);
        if filters.is_empty() {
            return Ok(self.study_of(&mut scorer, &self.rows.all, &self.findings));
        }
        let kept = self.binding.kept(&self.rows.table, filters)?;
        let findings = self.selecting_on(filters.iter().map(Filter::column))?;
        let groups_of_rows = self.rows.all.split(1, |row| kept[row].then_some(0));
        let mut study = self.study_of(&mut scorer, &groups_of_rows[0], &findings);
        study.notes_on_reading.extend(dropped_note(filters, &kept));
        Ok(study)
    }

    fn split_by(&self, column: &str) -> Result<Vec<(String, Study)>> {
        let findings = self.selecting_on([column].into_iter())?;
        let column = self.binding.column(&self.rows.table, column)?;
        let (groups, codes) = (column.groups(self.fold_labels)?, column.codes());
        let groups_of_rows = self
            .rows
            .all
            .split(groups.names.len(), |row| Some(groups.of_code[codes[row] as usize]));
        let mut scorer = Scorer::new(&self.rows);
        let studies =
            groups_of_rows.into_iter().map(|rows| self.study_of(&mut scorer, &rows, &findings));
        Ok(groups.names.into_iter().zip(studies).collect())
    }
}

fn add_post_hoc_selections<'a>(
    findings: &mut Vec<Finding>,
    table: &Table,
    binding: &Binding,
    columns: impl Iterator<Item = &'a str>,
) -> Result<()> {
    for column in columns {
        let finding = after_the_fact(table, binding, column)?;
        findings.extend(finding.filter(|finding| !findings.contains(finding)));
    }
    Ok(())
}

/// One person under two spellings would count twice towards the evidence.
fn person_spelling(person: &Column) -> Option<Finding> {
    // Of two such spellings, one at least is not already folded.
    let mut others = foldhash::HashMap::<String, &str>::default();
    let names = person.values().iter();
    for name in names
        .clone()
        .filter(|name| !name.is_ascii() || name.bytes().any(|byte| byte.is_ascii_uppercase()))
    {
        if let Some(first) = others.insert(fold_case(name), name) {
            return Some(Finding::PersonSpelling([first.into(), name.into()]));
        }
    }
    let twin = |name: &str| {
        others.get(name).filter(|other| **other != name).map(|other| [name.into(), (*other).into()])
    };
    names.filter_map(twin).next().map(Finding::PersonSpelling)
}
