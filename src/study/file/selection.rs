//! Whether a filter or grouping could have been settled before anybody decided.

use std::cell::OnceCell;

use super::fields;
use super::rows::read_correct;
use crate::base::error::Result;
use crate::measure::chance::{is_unlikely, ln_chance_of_groups, separates};
use crate::measure::{Difference, Guard, RowSelection, Unselected};
use crate::table::{BadRows, Binding, Column, ReadOptions, Table, is_placeholder};

const DECISIONS: [&str; 3] = ["decision", "decision_without", "decision_with"];

pub(super) struct StudySelection<'a> {
    rows: Unselected<'a>,
    /// As [`outcomes`] gives them. The groups of a column share them.
    outcomes: OnceCell<Vec<Outcome>>,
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
    const IDS: &'static [&'static str] = &["person", "case"];
    const KNOWN_BEFOREHAND: &'static [&'static str] = &["reference", "output"];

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

    /// Each person or case counts once, by its work and its results in each condition.
    fn difference(&self, column: &Column, of_row: &[u32], _: usize) -> Result<Option<Difference>> {
        let Unselected { table, binding, .. } = self.rows;
        let units = [binding.field(table, "person")?, binding.field(table, "case")?];
        let Some(unit) = units.into_iter().flatten().find(|unit| column.is_constant_within(unit))
        else {
            return Ok(None);
        };
        let mut units = vec![([[0.0; 2]; 2], 0); unit.values().len()];
        for &(row, side, value) in self.outcomes() {
            let (sides, part) = &mut units[unit.codes()[row] as usize];
            let [sum, made] = &mut sides[usize::from(side)];
            (*sum, *made, *part) = (
                *sum + value.unwrap_or(0.0),
                *made + f64::from(u8::from(value.is_some())),
                of_row[row],
            );
        }
        type Figure = fn([[f64; 2]; 2]) -> f64;
        let figures: [(Difference, Figure); 4] = [
            ("how many decisions were made", |[first, second]| first[1] + second[1]),
            ("their results in this study", |[first, _]| first[0] / first[1]),
            ("their results in this study", |[_, second]| second[0] / second[1]),
            ("their results in this study", |[first, second]| {
                second[0] / second[1] - first[0] / first[1]
            }),
        ];
        let differs = |it: &(_, Figure)| {
            is_unlikely(ln_chance_of_groups(units.iter().map(|&(sides, part)| (it.1(sides), part))))
        };
        Ok(figures.into_iter().find(differs).map(|it| it.0))
    }
}

impl<'a> StudySelection<'a> {
    pub(super) fn new(table: &'a Table, binding: &'a Binding, options: &'a ReadOptions) -> Self {
        Self { rows: Unselected { table, binding, options }, outcomes: OnceCell::new() }
    }

    fn outcomes(&self) -> &[Outcome] {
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

/// A decision's row, whether it is in the file's second condition, and its value unless it is missing.
/// That is 1 if it is right and 0 if not, or else the number that the file has for it.
type Outcome = (usize, bool, Option<f64>);

fn outcomes(table: &Table, binding: &Binding) -> Vec<Outcome> {
    let field = |name| binding.field(table, name).ok().flatten();
    let condition = field("condition");
    let side = |row: usize| condition.as_ref().is_some_and(|it| it.codes()[row] != it.codes()[0]);
    let Some(reference) =
        field("reference").filter(|_| DECISIONS.into_iter().any(|it| field(it).is_some()))
    else {
        let unchecked = &mut BadRows::default();
        let numbers = ["score", "score_with", "rating"].into_iter().find_map(field);
        let values: Vec<_> = match (field("correct"), numbers) {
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
        return values
            .into_iter()
            .enumerate()
            .map(|(row, value)| (row, side(row), value))
            .collect();
    };
    let mut outcomes = Vec::new();
    for (place, decision) in DECISIONS.into_iter().filter_map(field).enumerate() {
        let is_made: Vec<bool> = decision
            .values()
            .iter()
            .map(|text| !text.is_empty() && !is_placeholder(text))
            .collect();
        outcomes.extend(decision.codes().iter().enumerate().map(|(row, &code)| {
            let is_right = decision.text(row) == reference.text(row);
            (
                row,
                place > 0 || side(row),
                (is_right || is_made[code as usize]).then_some(f64::from(u8::from(is_right))),
            )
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
