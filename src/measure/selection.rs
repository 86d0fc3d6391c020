//! Whether a filter or a grouping selects on how things turned out, in any kind of file.

use super::chance::drops_the_least;
use super::{Doubt, Guard, Term};
use crate::base::error::Result;
use crate::table::{Binding, Column, Filter, ReadOptions, Table};

/// Words that complete "rows that differ in", and the term that such a difference questions.
pub(crate) type Difference = (&'static str, Term);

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
    /// Such as "people who made fewer decisions".
    const WHO_DID_LESS: &str;

    fn rows(&self) -> Unselected<'_>;

    /// The guard for selecting on the column `name`, if that records or gives away what happened.
    fn guard(&self, name: &str) -> Result<Option<Guard>>;

    /// Each person's amount of work, and whether any of their rows is `kept`.
    fn workloads(&self, kept: &[bool]) -> Result<Vec<(f64, bool)>>;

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
        let is_planned = binding.is_planned(table, name, options);
        Ok((!is_planned && self.guard(name)?.is_none()).then_some(column))
    }

    /// The doubt about a filter that drops, beyond chance, people who did less or rows of another outcome.
    fn doubt_on_filter(&self, filter: &Filter) -> Result<Option<Doubt>> {
        self.unsettled(filter.column())?.map_or(Ok(None), |it| self.doubt_if_unsettled(filter, &it))
    }

    /// The same, for a filter on a `column` that is known to be unsettled.
    fn doubt_if_unsettled(&self, filter: &Filter, column: &Column) -> Result<Option<Doubt>> {
        let Unselected { table, binding, .. } = self.rows();
        let kept = binding.kept(table, std::slice::from_ref(filter))?;
        if drops_the_least(&self.workloads(&kept)?) {
            let drops = format!("{} than the others", Self::WHO_DID_LESS);
            return Ok(Some(Doubt::of_filter(filter, &drops)));
        }
        let doubt = |(outcome, term)| {
            let drops = format!("rows that differ from the others in {outcome}");
            Doubt { term, ..Doubt::of_filter(filter, &drops) }
        };
        let sides = Vec::from_iter(kept.iter().map(|&is_kept| u32::from(!is_kept)));
        Ok(self.difference(column, &sides, 2)?.map(doubt))
    }

    /// The doubt about reporting on each value of a column whose values differ in outcome.
    fn doubt_on_grouping(&self, name: &str) -> Result<Option<Doubt>> {
        let Some(column) = self.unsettled(name)? else { return Ok(None) };
        let doubt = |(outcome, term)| Doubt { term, ..Doubt::of_grouping(column.name(), outcome) };
        Ok(self.difference(&column, column.codes(), column.values().len())?.map(doubt))
    }
}

impl Unselected<'_> {
    /// Whether one of `fields` is read from `column`.
    pub(crate) fn is_field(&self, column: &Column, fields: &[&str]) -> bool {
        fields.iter().any(|field| self.binding.source(self.table, field) == Some(column.name()))
    }
}
