//! From a table to a study: its people's tallies, its design, and what may not be decided on it.

mod count;
mod fields;
mod finding;
mod hold;
mod labels;
mod layout;
mod order;
mod renumber;
mod rows;
mod sample;
mod selection;
mod split;
#[cfg(test)]
mod tests;

use aided_sim::Tally;

use self::count::{Counter, Repeats};

use self::finding::Finding;
use self::rows::Rows;
use self::selection::after_the_fact;
use super::terms::Design;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::table::{Binding, Column, Field, Filter, Settings, Table, dropped_note, fold_case};

/// A table whose rows are known to be decisions.
pub(crate) struct StudyFile {
    rows: Rows,
    binding: Binding,
    fold_labels: bool,
    /// What holds for every study of this file.
    findings: Vec<Finding>,
}

/// The decisions of a file, or of some of its rows.
#[derive(Clone, Debug)]
pub(crate) struct Study {
    pub design: Design,
    /// In order of first appearance.
    pub people: Vec<String>,
    /// One for each of `people`.
    pub tallies: Vec<Tally>,
    pub cases: usize,
    pub decisions: usize,
    /// By `Condition as usize`, one for each decision, NaN when empty; None when none has a time.
    pub seconds: Option<[Vec<f64>; 2]>,
    reading_notes: Vec<Note>,
    findings: Vec<Finding>,
    repeats: Repeats,
}

impl StudyFile {
    /// The fields that `table` needs if it is to be a study.
    pub(crate) fn fields(table: &Table, settings: &Settings) -> Vec<Field> {
        fields::of(table, settings)
    }

    /// Applies `--where` first, so that rows which are no decisions can be dropped unchecked.
    pub(crate) fn new(table: Table, settings: &Settings) -> Result<Self> {
        let binding = fields::bind(&table, settings)?;
        let mut findings = Vec::new();
        add_hindsight(
            &mut findings,
            &table,
            &binding,
            settings.filters.iter().map(Filter::column),
        )?;
        let rows = Rows::new(binding.filtered(table, &settings.filters)?, &binding, settings)?;
        findings.extend(person_spelling(&rows.person));
        Ok(Self { rows, binding, fold_labels: settings.fold_labels, findings })
    }

    /// The study of the rows that also pass `filters`.
    pub(crate) fn study(&self, filters: &[Filter]) -> Result<Study> {
        let mut counter = Counter::new(&self.rows);
        if filters.is_empty() {
            return Ok(counter.study(&self.rows.all, &self.findings));
        }
        let kept = self.binding.kept(&self.rows.table, filters)?;
        let findings = self.selecting_on(filters.iter().map(Filter::column))?;
        let samples = self.rows.all.split(1, |row| kept[row].then_some(0));
        let mut study = counter.study(&samples[0], &findings);
        study.reading_notes.extend(dropped_note(filters, &kept));
        Ok(study)
    }

    /// A study for each value of `column`, sorted by value.
    pub(crate) fn groups(&self, column: &str) -> Result<Vec<(String, Study)>> {
        let findings = self.selecting_on([column].into_iter())?;
        let column = self.binding.column(&self.rows.table, column)?;
        let (groups, codes) = (column.groups(self.fold_labels)?, column.codes());
        let samples = self
            .rows
            .all
            .split(groups.names.len(), |row| Some(groups.of_code[codes[row] as usize]));
        let mut counter = Counter::new(&self.rows);
        let studies = samples.into_iter().map(|sample| counter.study(&sample, &findings));
        Ok(groups.names.into_iter().zip(studies).collect())
    }

    fn selecting_on<'a>(&self, columns: impl Iterator<Item = &'a str>) -> Result<Vec<Finding>> {
        let mut findings = self.findings.clone();
        add_hindsight(&mut findings, &self.rows.table, &self.binding, columns).map(|()| findings)
    }
}

impl Study {
    /// Everything that a reader should know: the design and guards first, then how it was read.
    pub(crate) fn notes(&self) -> Vec<Note> {
        self.findings.iter().map(Finding::note).chain(self.reading_notes.iter().cloned()).collect()
    }
}

fn add_hindsight<'a>(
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
