//! The column `pair`: which two cases of a person shared the coin that chose their conditions.

use std::num::NonZeroU32;

use foldhash::HashMap;

use crate::table::{Column, Table};

pub(super) struct PairNumbers {
    people: HashMap<String, u32>,
    cases: HashMap<String, u32>,
    /// By the codes of a person and a case.
    pairs: HashMap<[u32; 2], NonZeroU32>,
}

impl PairNumbers {
    /// `plan` is the organiser's sheet, or else the file itself.
    pub(super) fn of(plan: &Table, person: &Column, case: &Column) -> Option<Self> {
        let column = plan.column("pair")?;
        let entry = |(row, _)| {
            Some(([person.codes()[row], case.codes()[row]], column.text(row).parse().ok()?))
        };
        let pairs = column.filled().map(entry).collect::<Option<_>>()?;
        let codes = |ids: &Column| ids.values().iter().map(String::from).zip(0..).collect();
        Some(Self { people: codes(person), cases: codes(case), pairs })
    }

    pub(super) fn get(&self, person: &str, case: &str) -> Option<NonZeroU32> {
        self.pairs.get(&[*self.people.get(person)?, *self.cases.get(case)?]).copied()
    }
}
