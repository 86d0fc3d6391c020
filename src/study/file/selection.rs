//! Whether a filter or grouping could have been settled before anybody decided.

use super::fields;
use super::rows::read_correct;
use crate::base::error::Result;
use crate::measure::chance::{excess_of_dropped, is_unlikely, ln_normal_tail, separates};
use crate::measure::{Doubt, Guard};
use crate::table::{BadRows, Binding, Column, Filter, ReadOptions, Table, is_placeholder};

const DECISIONS: [&str; 3] = ["decision", "decision_without", "decision_with"];

/// A table from which rows are to be selected.
#[derive(Clone, Copy)]
pub(super) struct SelectionCheck<'a> {
    pub table: &'a Table,
    pub binding: &'a Binding,
    pub options: &'a ReadOptions,
}

/// What a column's values belong to.
#[derive(PartialEq)]
enum Owner {
    /// Each person has one value, or each case has, and those people or cases repeat.
    PeopleOrCases,
    /// It is constant only within people or cases that are met once, as any column would be.
    SingleRows,
    Neither,
}

impl SelectionCheck<'_> {
    /// The guard for selecting rows on the column `name`, if that selects on the outcome.
    pub(super) fn after_the_fact(&self, name: &str) -> Result<Option<Guard>> {
        let column = self.binding.column(self.table, name)?;
        let guard = |why| Guard::after_the_fact(column.name(), why);
        Ok(match self.owner(&column)? {
            _ if self
                .is_field(&column, &fields::outcomes(self.table, self.binding, self.options)) =>
            {
                Some(guard("records what happened"))
            }
            Owner::PeopleOrCases => None,
            _ if tells_right_from_wrong(self.table, self.binding, &column) => {
                Some(guard("tells right decisions from wrong ones"))
            }
            Owner::Neither if !self.is_planned(name, &column) => Some(
                guard("is not a fixed property of each person or of each case")
                    .offering_planned(column.name()),
            ),
            Owner::Neither | Owner::SingleRows => None,
        })
    }

    /// The doubt about a filter that drops, beyond chance, people with fewer decisions or rows of
    /// another outcome.
    pub(super) fn doubt(&self, filter: &Filter) -> Result<Option<Doubt>> {
        Ok(self.doubts(std::slice::from_ref(filter))?.pop().flatten())
    }

    /// The same for each of `filters`, of which there is at least one, and which are all on one column.
    pub(super) fn doubts(&self, filters: &[Filter]) -> Result<Vec<Option<Doubt>>> {
        let (Self { table, binding, .. }, name) = (*self, filters[0].column());
        let column = binding.column(table, name)?;
        if self.is_planned(name, &column) || self.after_the_fact(name)?.is_some() {
            return Ok(vec![None; filters.len()]);
        }
        let (person, outcomes) = (binding.required(table, "person")?, outcomes(table, binding));
        let mut made = vec![0.0; person.values().len()];
        for &(row, _) in outcomes.iter().filter(|outcome| outcome.1.is_some()) {
            made[person.codes()[row] as usize] += 1.0;
        }
        let is_of_single_rows = self.owner(&column)? == Owner::SingleRows;
        let doubt = |filter: &Filter| {
            let kept = binding.kept(table, std::slice::from_ref(filter))?;
            let mut has_row = vec![false; made.len()];
            let rows = person.codes().iter().zip(&kept);
            rows.filter(|row| *row.1).for_each(|(&person, _)| has_row[person as usize] = true);
            let people = made.iter().copied().zip(has_row.iter().copied());
            if is_unlikely(ln_normal_tail(-excess_of_dropped(people))) {
                return Ok(Some(Doubt::of_filter(
                    filter,
                    "people who made fewer decisions than the others",
                )));
            }
            let differs = || {
                let rows = outcomes.iter().filter_map(|&(row, value)| Some((value?, kept[row])));
                is_unlikely(std::f64::consts::LN_2 + ln_normal_tail(excess_of_dropped(rows).abs()))
            };
            let drops = "decisions that turned out differently from the others";
            Ok((is_of_single_rows && differs()).then(|| Doubt::of_filter(filter, drops)))
        };
        filters.iter().map(doubt).collect()
    }

    fn is_planned(&self, name: &str, column: &Column) -> bool {
        self.options.is_planned(name) || self.options.is_planned(column.name())
    }

    fn is_field(&self, column: &Column, fields: &[&str]) -> bool {
        fields.iter().any(|field| self.binding.source(self.table, field) == Some(column.name()))
    }

    fn owner(&self, column: &Column) -> Result<Owner> {
        let person = self.binding.required(self.table, "person")?;
        let case = self.binding.field(self.table, "case")?.unwrap_or_else(|| person.clone());
        let units = [(&person, &case), (&case, &person)];
        let constant: Vec<_> =
            units.into_iter().filter(|(unit, _)| column.is_constant_within(unit)).collect();
        Ok(if constant.is_empty() {
            Owner::Neither
        } else if constant.iter().all(|(unit, other)| other.is_constant_within(unit))
            && !self.is_field(column, &["reference", "output"])
        {
            Owner::SingleRows
        } else {
            Owner::PeopleOrCases
        })
    }
}

/// The row of each decision and, unless it is missing, its value: 1 if it is right and 0 if not, or
/// else the number that the file has for it.
fn outcomes(table: &Table, binding: &Binding) -> Vec<(usize, Option<f64>)> {
    let field = |name| binding.field(table, name).ok().flatten();
    let Some(reference) =
        field("reference").filter(|_| DECISIONS.into_iter().any(|it| field(it).is_some()))
    else {
        let unchecked = &mut BadRows::default();
        let numbers = ["score", "score_with", "rating"].into_iter().find_map(field);
        let values = match (field("correct"), numbers) {
            (Some(correct), _) => read_correct(&correct, unchecked)
                .into_iter()
                .map(|it| it.map(|it| f64::from(u8::from(it))))
                .collect(),
            (None, Some(column)) => column
                .read_numbers(unchecked)
                .into_vec()
                .into_iter()
                .map(|it| Some(it).filter(|it| !it.is_nan()))
                .collect(),
            (None, None) => Vec::new(),
        };
        return values.into_iter().enumerate().collect();
    };
    let mut outcomes = Vec::new();
    for decision in DECISIONS.into_iter().filter_map(field) {
        let is_made: Vec<bool> = decision
            .values()
            .iter()
            .map(|text| !text.is_empty() && !is_placeholder(text))
            .collect();
        outcomes.extend(decision.codes().iter().enumerate().map(|(row, &code)| {
            let is_right = decision.text(row) == reference.text(row);
            (row, (is_right || is_made[code as usize]).then_some(f64::from(u8::from(is_right))))
        }));
    }
    outcomes
}

/// Whether, in some condition and beyond chance, no value of `column` has both a right and a
/// wrong decision.
fn tells_right_from_wrong(table: &Table, binding: &Binding, column: &Column) -> bool {
    let field = |name| binding.field(table, name).ok().flatten();
    let Some(reference) = field("reference") else { return false };
    let condition = field("condition");
    let mut decisions = DECISIONS.into_iter().filter_map(field);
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
