//! Whether a filter or grouping could have been settled before anybody decided.

use super::fields::OUTCOMES;
use crate::base::error::Result;
use crate::kinds::study::guards::{Finding, PostHocSelection};
use crate::measure::chance::separates;
use crate::table::{Binding, Column, Table};

/// The finding for selecting rows of `table` on the column `name`, if that selects on the outcome.
pub(super) fn after_the_fact(
    table: &Table,
    binding: &Binding,
    name: &str,
) -> Result<Option<Finding>> {
    let column = binding.column(table, name)?;
    let is_field = |field: &&str| binding.source(table, field) == Some(column.name());
    let finding = |why| Ok(Some(Finding::FilterAfterTheFact { column: column.name().into(), why }));
    if OUTCOMES.iter().any(is_field) {
        return finding(PostHocSelection::Outcome);
    }
    let (Some(person), Some(case)) =
        (binding.field(table, "person")?, binding.field(table, "case")?)
    else {
        return Ok(None);
    };
    let units = [(&person, &case), (&case, &person)];
    let constant: Vec<_> =
        units.into_iter().filter(|(unit, _)| column.is_constant_within(unit)).collect();
    if constant.is_empty() {
        return finding(PostHocSelection::Varies);
    }
    // Any column is constant within cases that one person each has met, `correct` included.
    let is_vacuous = constant.iter().all(|(unit, other)| other.is_constant_within(unit));
    if is_vacuous
        && !["reference", "output"].iter().any(is_field)
        && tells_right_from_wrong(table, binding, &column)
    {
        return finding(PostHocSelection::TellsOutcome);
    }
    Ok(None)
}

/// Whether, in some condition and beyond chance, no value of `column` has both a right and a
/// wrong decision.
fn tells_right_from_wrong(table: &Table, binding: &Binding, column: &Column) -> bool {
    let field = |name| binding.field(table, name).ok().flatten();
    let Some(reference) = field("reference") else { return false };
    let condition = field("condition");
    let mut decisions =
        ["decision", "decision_without", "decision_with"].into_iter().filter_map(field);
    decisions.any(|decision| {
        let mut counts = foldhash::HashMap::<(u32, u32), [usize; 2]>::default();
        for (row, &code) in
            column.codes().iter().enumerate().filter(|(row, _)| !decision.text(*row).is_empty())
        {
            let side = condition.as_ref().map_or(0, |condition| condition.codes()[row]);
            counts.entry((side, code)).or_default()
                [usize::from(decision.text(row) == reference.text(row))] += 1;
        }
        let mut sides = foldhash::HashMap::<u32, Vec<[usize; 2]>>::default();
        counts
            .into_iter()
            .for_each(|((side, _), count)| sides.entry(side).or_default().push(count));
        sides.values().any(|values| separates(values))
    })
}
