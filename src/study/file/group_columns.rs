//! The columns that have one value for each person or for each case, and so may put them in groups.

use foldhash::HashMap;

use super::by_person::RowsByPerson;
use super::rows::Rows;
use crate::base::error::{Error, Result};
use crate::study::decisions::Decisions;
use crate::study::groups::{Grouping, Members};
use crate::table::{BadRows, Binding, Column, ReadOptions, quoted};

/// So many rows are looked at before a whole column is read.
const FIRST_ROWS: usize = 2_000;

pub(super) struct GroupColumn {
    column: Column,
    unread: Option<usize>,
    members: Members,
}

impl GroupColumn {
    /// The field `group`, or else every unread column that could be it.
    pub(super) fn all(rows: &Rows, binding: &Binding, options: &ReadOptions) -> Result<Vec<Self>> {
        let of = |column: &Column, unread| {
            let owners = [(Members::People, &rows.person), (Members::Cases, &rows.case)];
            let is_constant = |unit: &Column| {
                let mut firsts = HashMap::default();
                let mut early = unit.codes().iter().enumerate().take(FIRST_ROWS);
                early.all(|(row, code)| {
                    *firsts.entry(code).or_insert(column.text(row)) == column.text(row)
                }) && column.is_constant_within(unit)
            };
            let (members, _) = owners.into_iter().find(|owner| is_constant(owner.1))?;
            Some(Self { column: column.clone(), unread, members })
        };
        if let Some(column) = binding.field(&rows.table, "group")? {
            let mut bad = BadRows::default();
            column.require("group", &mut bad);
            bad.finish(rows.table.name())?;
            return Ok(vec![of(&column, None).ok_or_else(|| {
                Error::new(format!(
                    "{} has several values for one person, and for one case",
                    quoted(column.name())
                ))
                .in_file(rows.table.name())
                .fix(
                    "as `group`, name a column that has one value for each person or for each case",
                )
            })?]);
        }
        let unread = binding.unread(&rows.table).enumerate().filter(|_| !options.maps("group"));
        Ok(unread.filter_map(|(place, column)| of(column, Some(place))).collect())
    }

    /// The groups among some `rows`, of which `decisions` is the typed table.
    pub(super) fn among(&self, rows: &RowsByPerson, decisions: &Decisions) -> Grouping {
        let (codes, mut numbers, mut of_member) =
            (self.column.codes(), HashMap::default(), Vec::new());
        let mut add = |member: usize, row: usize| {
            // People and cases are both numbered in the order in which they come.
            if member == of_member.len() {
                let next = numbers.len() as u32;
                of_member.push(*numbers.entry(codes[row]).or_insert(next));
            }
        };
        match self.members {
            Members::People => rows
                .people()
                .enumerate()
                .for_each(|(person, own)| add(person, own.1.first().map_or(0, |it| it.row()))),
            Members::Cases => decisions
                .all()
                .iter()
                .zip(&rows.decisions)
                .for_each(|(it, at)| add(it.case as usize, at.row())),
        }
        Grouping {
            column: self.column.name().into(),
            unread: self.unread,
            members: self.members,
            of_member,
            count: numbers.len(),
        }
    }
}
