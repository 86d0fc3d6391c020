//! Whether a filter or grouping could have been settled before anybody decided.

use std::cell::OnceCell;

use super::fields;
use super::rows::read_correct;
use crate::base::error::Result;
use crate::measure::chance::{excess_of_dropped, is_unlikely, ln_normal_tail, separates};
use crate::measure::{Difference, Guard, RowSelection, Term, Unselected};
use crate::table::{BadRows, Binding, Column, ReadOptions, Table, is_placeholder};

const DECISIONS: [&str; 3] = ["decision", "decision_without", "decision_with"];

pub(super) struct StudySelection<'a> {
    rows: Unselected<'a>,
    /// As [`outcomes`] gives them. The groups of a column share them.
    outcomes: OnceCell<Vec<(usize, Option<f64>)>>,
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

impl RowSelection for StudySelection<'_> {
    const WHO_DID_LESS: &'static str = "people who made fewer decisions";

    fn rows(&self) -> Unselected<'_> {
        self.rows
    }

    fn guard(&self, name: &str) -> Result<Option<Guard>> {
        let Unselected { table, binding, options } = self.rows;
        let column = binding.column(table, name)?;
        let guard = |why| Guard::after_the_fact(column.name(), why);
        Ok(match self.owner(&column)? {
            _ if self.rows.is_field(&column, &fields::outcomes(table, binding, options)) => {
                Some(guard("records what happened"))
            }
            Owner::PeopleOrCases => None,
            _ if tells_right_from_wrong(table, binding, &column) => {
                Some(guard("tells right decisions from wrong ones"))
            }
            Owner::Neither if !binding.is_planned(table, name, options) => Some(
                guard("is not a fixed property of each person or of each case")
                    .offering_planned(column.name()),
            ),
            Owner::Neither | Owner::SingleRows => None,
        })
    }

    fn workloads(&self, kept: &[bool]) -> Result<Vec<(f64, bool)>> {
        let person = self.rows.binding.required(self.rows.table, "person")?;
        let (codes, mut workloads) = (person.codes(), vec![(0.0, false); person.values().len()]);
        for &(row, _) in self.outcomes().iter().filter(|outcome| outcome.1.is_some()) {
            workloads[codes[row] as usize].0 += 1.0;
        }
        codes.iter().zip(kept).for_each(|(&code, &is_kept)| workloads[code as usize].1 |= is_kept);
        Ok(workloads)
    }

    /// People and cases may differ in any way, so only a column of single rows is tested.
    fn difference(&self, column: &Column, of_row: &[u32], _: usize) -> Result<Option<Difference>> {
        let rows =
            self.outcomes().iter().filter_map(|&(row, value)| Some((value?, of_row[row] == 0)));
        let ln_chance = std::f64::consts::LN_2 + ln_normal_tail(excess_of_dropped(rows).abs());
        let differs = is_unlikely(ln_chance) && self.owner(column)? == Owner::SingleRows;
        Ok(differs.then_some(("how they turned out", Term::FairSelection)))
    }
}

impl<'a> StudySelection<'a> {
    pub(super) fn new(table: &'a Table, binding: &'a Binding, options: &'a ReadOptions) -> Self {
        Self { rows: Unselected { table, binding, options }, outcomes: OnceCell::new() }
    }

    fn outcomes(&self) -> &[(usize, Option<f64>)] {
        self.outcomes.get_or_init(|| outcomes(self.rows.table, self.rows.binding))
    }

    fn owner(&self, column: &Column) -> Result<Owner> {
        let person = self.rows.binding.required(self.rows.table, "person")?;
        let case =
            self.rows.binding.field(self.rows.table, "case")?.unwrap_or_else(|| person.clone());
        let units = [(&person, &case), (&case, &person)];
        let constant: Vec<_> =
            units.into_iter().filter(|(unit, _)| column.is_constant_within(unit)).collect();
        Ok(if constant.is_empty() {
            Owner::Neither
        } else if constant.iter().all(|(unit, other)| other.is_constant_within(unit))
            && !self.rows.is_field(column, &["reference", "output"])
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
