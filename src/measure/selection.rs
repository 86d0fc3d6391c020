//! Whether a filter or a grouping selects on how things turned out, in any kind of file.

use super::{Doubt, Guard};
use crate::base::error::Result;
use crate::table::{Binding, Column, Filter, ReadOptions, Table};

/// Words that complete "parts them by".
pub(crate) type Difference = &'static str;

/// A table from which rows are to be selected.
#[derive(Clone, Copy)]
pub(crate) struct Unselected<'a> {
    pub table: &'a Table,
    pub binding: &'a Binding,
    pub options: &'a ReadOptions,
}

/// What one kind of file knows about its rows. The rows that will be dropped may be faulty, so
/// faults are passed over.
pub(crate) trait RowSelection {
    /// The fields that name single people, cases or items.
    const IDS: &[&str];
    /// The fields that are settled before any result, so that a rule may speak for some of their values.
    const KNOWN_BEFOREHAND: &[&str];

    fn rows(&self) -> Unselected<'_>;

    /// The guard for selecting on the column `name`, if that records or gives away what happened.
    fn guard(&self, name: &str) -> Result<Option<Guard>>;

    /// The first outcome in which the sides differ beyond chance. `of_row` gives each row's side by
    /// its value in `column`. Under a filter, the first of two sides is the one that is kept.
    fn difference(
        &self,
        column: &Column,
        of_row: &[u32],
        sides: usize,
    ) -> Result<Option<Difference>>;

    /// The column `name`, unless it is planned or a guard already holds it.
    fn unsettled(&self, name: &str) -> Result<Option<Column>> {
        let Unselected { table, binding, options } = self.rows();
        let column = binding.column(table, name)?;
        let is_planned = binding.is_planned(table, name, options)
            || self.rows().is_field(&column, Self::KNOWN_BEFOREHAND);
        Ok((!is_planned && self.guard(name)?.is_none()).then_some(column))
    }

    /// One doubt for each column that `filters` are on, unless it is planned or held.
    fn doubts_on_filters(&self, filters: &[Filter]) -> Result<Vec<Doubt>> {
        let (Unselected { table, binding, .. }, mut doubts) = (self.rows(), Vec::new());
        for name in indexmap::IndexSet::<_>::from_iter(filters.iter().map(Filter::column)) {
            let Some(column) = self.unsettled(name)? else { continue };
            let is_of_ids = self.rows().is_field(&column, Self::IDS);
            doubts.push(if is_of_ids {
                Doubt::of_selection(name, Some("holds ids, so the worst may have been left out"))
            } else {
                let own = Vec::from_iter(filters.iter().filter(|it| it.column() == name).cloned());
                let sides = Vec::from_iter(
                    binding.kept(table, &own)?.iter().map(|&is_kept| u32::from(!is_kept)),
                );
                doubt_on(name, self.difference(&column, &sides, 2)?)
            });
        }
        Ok(doubts)
    }

    /// The doubt about reporting on each value of a column whose values differ in outcome.
    fn doubt_on_grouping(&self, name: &str) -> Result<Option<Doubt>> {
        let column = self.unsettled(name)?.filter(|it| !self.rows().is_field(it, Self::IDS));
        let Some(column) = column else { return Ok(None) };
        let found = self.difference(&column, column.codes(), column.values().len())?;
        Ok(found.map(|found| doubt_on(name, Some(found))))
    }
}

fn doubt_on(column: &str, difference: Option<Difference>) -> Doubt {
    Doubt::of_selection(column, difference.map(|it| format!("parts them by {it}")).as_deref())
}

impl Unselected<'_> {
    /// Whether one of `fields` is read from `column`.
    pub(crate) fn is_field(&self, column: &Column, fields: &[&str]) -> bool {
        fields.iter().any(|field| self.binding.source(self.table, field) == Some(column.name()))
    }
}
