//! Whether a filter or grouping of a sheet selects on how things turned out.

use super::outcomes::{OUTCOMES, differs, first_difference, support, support_of_models};
use crate::base::error::Result;
use crate::labels::SheetOptions;
use crate::labels::columns::label_columns;
use crate::labels::marks::{Item, Mark, RaterRole, items};
use crate::measure::{Difference, Guard, RowSelection, Unselected};
use crate::table::{Binding, Column, Table};

pub(crate) struct SheetSelection<'a> {
    pub table: &'a Table,
    pub binding: &'a Binding,
    pub options: &'a SheetOptions,
    /// Those of the whole table. Only doubts need them.
    pub marks: &'a [Mark],
    pub roles: &'a [RaterRole],
}

impl RowSelection for SheetSelection<'_> {
    const IDS: &'static [&'static str] = &["item"];
    const KNOWN_BEFOREHAND: &'static [&'static str] = &["role", "run"];

    fn rows(&self) -> Unselected<'_> {
        Unselected { table: self.table, binding: self.binding, options: &self.options.read }
    }

    /// The guard for selecting on the column `name`, if it holds labels or, unless it is planned,
    /// belongs to neither items, raters nor runs.
    fn guard(&self, name: &str) -> Result<Option<Guard>> {
        let Self { table, binding, options, .. } = *self;
        let (column, labels) =
            (binding.column(table, name)?, label_columns(table, binding, options)?);
        if labels.iter().any(|label| label.name() == column.name()) {
            return Ok(Some(Guard::after_the_fact(column.name(), "holds labels")));
        }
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
        let why = match may_be_rater {
            _ if binding.is_planned(table, name, &options.read) => return Ok(None),
            true => "may hold a rater's labels, since --raters is not given",
            false if units.iter().flatten().any(|unit| column.is_constant_within(unit)) => {
                return Ok(None);
            }
            false => "does not describe the item, the rater or the run",
        };
        Ok(Some(Guard::after_the_fact(column.name(), why).offering_planned(name)))
    }

    fn difference(&self, _: &Column, of_row: &[u32], _: usize) -> Result<Option<Difference>> {
        Ok(difference(self.marks, self.roles, of_row))
    }
}

/// The outcome in which the parts differ beyond chance. Where the parts divide an item's raters,
/// only people are compared, since a rule may name the model that it is about.
fn difference(marks: &[Mark], roles: &[RaterRole], of_row: &[u32]) -> Option<&'static str> {
    let part = |mark: &Mark| of_row[mark.row as usize];
    if marks.is_sorted_by(|a, b| a.item != b.item || part(a) == part(b)) {
        return first_difference(items(marks, roles), of_row, OUTCOMES.len());
    }
    let differ_in = |support: fn(Item<'_>) -> Vec<(usize, f32)>, outcome: usize| {
        let people: Vec<_> = items(marks, roles).flat_map(support).collect();
        differs(people.iter().copied(), of_row, 1).then_some(OUTCOMES[outcome])
    };
    differ_in(support, 0).or_else(|| differ_in(support_of_models, 4))
}
