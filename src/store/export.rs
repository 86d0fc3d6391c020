//! A store as the table of a study.

use super::{Store, damaged};
use crate::assign::FoundSeal;
use crate::base::error::Result;
use crate::base::note::Note;
use crate::base::wording::{counted, thousands};
use crate::table::{ReadOptions, Table};

/// A longer cell is the text of a case. It would be repeated for each person, and no rule reads it.
const MOST_CHARACTERS: usize = 200;

pub(crate) struct Recorded {
    /// A row for each task of each person who counts. One that has no answer is a missing decision.
    pub table: Table,
    pub seal: FoundSeal,
    pub lacks_answers: bool,
}

impl Store {
    /// The caller holds a transaction, so that all of it is from one moment.
    pub(crate) fn recorded(&self, name: &str, options: &ReadOptions) -> Result<Recorded> {
        let (setup, progress) = (&self.setup, self.progress()?);
        let mut cases = self.connection.prepare("SELECT cells FROM cases ORDER BY number")?;
        let cases = cases.query_map([], |row| row.get::<_, String>(0))?;
        let cases = cases.map(|cells| setup.cells(&cells?)).collect::<Result<Vec<_>>>()?;
        let is_kept = |&place: &usize| {
            let name = &setup.columns[place];
            ["case", "reference", "output"].contains(&&**name)
                || setup.seal[0].contains(&**name)
                || cases.iter().all(|cells| cells[place].len() <= MOST_CHARACTERS)
        };
        let kept = Vec::from_iter((0..setup.columns.len()).filter(is_kept));
        let answer = if setup.is_rated { "rating" } else { "decision" };
        let own = ["person", "order", "condition", "pair", answer, "seconds"].into_iter();
        let header = Vec::from_iter(own.chain(kept.iter().map(|&place| &*setup.columns[place])));

        let mut tasks = self.connection.prepare(
            "SELECT person, case_number, arm, planned_name, CAST(position AS TEXT), coalesce(pair, '') || '', coalesce(answer, ''),
                iif(answer IS NULL, '', printf('%.3f', (answered - shown) / 1000.0))
            FROM tasks JOIN people ON place = person WHERE position > 0 ORDER BY person, step",
        )?;
        let (mut tasks, mut rows) = (tasks.query([])?, Vec::new());
        while let Some(task) = tasks.next()? {
            let (person, case, arm, name, order, pair, answer, seconds): (
                usize,
                usize,
                usize,
                _,
                _,
                _,
                _,
                _,
            ) = task.try_into()?;
            let (person, (cells, arm)) = (
                progress.people.get(person),
                cases.get(case).zip(setup.arms.get(arm)).ok_or_else(damaged)?,
            );
            let own: [String; 5] = [name, order, pair, answer, seconds];
            rows.push((person.ok_or_else(damaged)?, own, arm, cells));
        }
        let table_of = |people: Option<usize>, is_as_planned: bool| {
            let counts = rows.iter().filter(|row| {
                people.is_none_or(|people| row.0.joined.is_some_and(|it| it <= people))
            });
            let cells =
                counts.map(|(person, [planned, order, pair, answer, seconds], arm, cells)| {
                    let own = [
                        if is_as_planned { planned } else { &person.name },
                        order,
                        arm,
                        pair,
                        answer,
                        seconds,
                    ];
                    own.into_iter().chain(kept.iter().map(|&place| &cells[place]))
                });
            Table::from_rows(name, &header, cells, Some("seconds"), options)
        };
        let seal = FoundSeal::new(&setup.seal[0], &setup.seal[1], &table_of(None, true))?;
        let look = Some(progress.in_look()).filter(|&people| self.may_stop_early() && people > 0);
        let mut table = table_of(look, false);
        let (all, unanswered) =
            (progress.people.len(), rows.iter().filter(|row| row.1[3].is_empty()).count());
        table.add_notes(match look.filter(|&people| people < all) {
            Some(people) => Some(Note::new("not_returned", format!(
                "The policy lets the study stop early, so it rests on the first {} of {} who joined, up to the first who was still working.",
                thousands(people as u64), counted(all as u64, "person", "people"),
            ))),
            None => (unanswered > 0).then(|| Note::new("not_returned", format!(
                "{} no answer, and so far count as missing, which widens the interval.", counted(unanswered as u64, "decision has", "decisions have"),
            ))),
        });
        let lacks_answers =
            table.column(answer).is_none_or(|it| it.filled().count() < table.rows());
        Ok(Recorded { table, seal, lacks_answers })
    }
}
