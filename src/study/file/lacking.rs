//! What people lack in a whole file. A row that a filter or another arm takes is not lost.

use foldhash::{HashMap, HashSet};

use super::by_person::RowsByPerson;
use super::order_column::read_order;
use super::rows::Rows;
use crate::study::doubts::{Lacking, gaps_in_order};
use crate::table::{BadRows, Binding, Column, Table};

#[derive(Default)]
pub(super) struct WholeFile {
    /// By name, the gaps in a person's order and the sorted codes of their cases.
    people: HashMap<String, (u32, Vec<u32>)>,
    cases: HashMap<String, u32>,
}

impl WholeFile {
    /// Rows that a filter will drop may be no decisions at all, so their faults are passed over.
    pub(super) fn of(table: &Table, binding: &Binding) -> Self {
        let [person, case, order] =
            ["person", "case", "order"].map(|it| binding.field(table, it).ok().flatten());
        let (Some(person), Some(case)) = (person, case) else { return Self::default() };
        let order = order.map(|column| read_order(&column, &mut BadRows::default()));
        let mut own = vec![(Vec::new(), Vec::new()); person.values().len()];
        for (row, (&person, &case)) in person.codes().iter().zip(case.codes()).enumerate() {
            own[person as usize].0.extend(order.as_ref().map(|order| order.get(row)));
            own[person as usize].1.push(case);
        }
        let gaps = gaps_in_order(own.iter().map(|it| &it.0[..])).unwrap_or_default();
        let records = own.into_iter().enumerate().map(|(place, (_, mut cases))| {
            cases.sort_unstable();
            cases.dedup();
            (gaps.get(place).copied().unwrap_or(0), cases)
        });
        let names = |column: &Column| Vec::from_iter(column.values().iter().map(String::from));
        Self {
            people: names(&person).into_iter().zip(records).collect(),
            cases: names(&case).into_iter().zip(0..).collect(),
        }
    }

    /// For each person of `group`, their gaps, and the cases of the group on which they have no row at all.
    pub(super) fn lacking(&self, rows: &Rows, group: &RowsByPerson) -> Vec<Lacking> {
        let codes =
            HashSet::from_iter(group.decisions.iter().map(|it| rows.case.codes()[it.row()]));
        let suite = HashSet::from_iter(
            codes.iter().filter_map(|&code| self.cases.get(rows.case.values().get(code))),
        );
        let lacking = |&(person, _): &(u32, usize)| {
            let (gaps, own) = self.people.get(rows.person.values().get(person))?;
            let met = match own.len() < suite.len() {
                true => own.iter().filter(|case| suite.contains(case)).count(),
                false => suite.iter().filter(|case| own.binary_search(case).is_ok()).count(),
            };
            Some(Lacking { gaps: *gaps, cases: (suite.len() - met) as u32 })
        };
        group.people.iter().map(|person| lacking(person).unwrap_or_default()).collect()
    }
}
