//! How far the people of a study have come, and who of them count.

use rusqlite::params;

use super::Store;
use crate::base::error::Result;

pub(crate) struct Participant {
    pub place: usize,
    pub name: String,
    pub token: String,
    /// From 1, in the order in which people began.
    pub joined: Option<usize>,
    pub has_left: bool,
    pub answered: usize,
    pub tasks: usize,
    pub last_active: Option<i64>,
}

pub(crate) struct Progress {
    pub people: Vec<Participant>,
    pub has_ended: bool,
    counted: Option<usize>,
}

impl Participant {
    pub(crate) fn is_through(&self) -> bool {
        self.has_left || self.answered == self.tasks
    }
}

impl Progress {
    /// Whether no more answers can come.
    pub(crate) fn is_over(&self) -> bool {
        self.has_ended || self.people.iter().all(Participant::is_through)
    }

    /// How many people a look takes, in the order in which they joined. It stops at the first who is
    /// still working, because those who are quick may differ from the others.
    pub(crate) fn in_look(&self) -> usize {
        let working = self.people.iter().filter(|it| !it.is_through()).filter_map(|it| it.joined);
        let joined = || self.people.iter().filter_map(|it| it.joined).count();
        self.counted.unwrap_or_else(|| working.min().map_or_else(joined, |first| first - 1))
    }
}

impl Store {
    pub(crate) fn progress(&self) -> Result<Progress> {
        let mut people = self.connection.prepare_cached(
            "SELECT place, coalesce(given_id, planned_name), token, joined, has_left, count(answer), count(*), max(coalesce(answered, shown))
            FROM people JOIN tasks ON person = place GROUP BY place",
        )?;
        let people = people.query_map([], |row| {
            let (place, name, token, joined, has_left, answered, tasks, last_active) =
                row.try_into()?;
            Ok(Participant { place, name, token, joined, has_left, answered, tasks, last_active })
        })?;
        let (has_ended, counted) =
            self.connection
                .query_row("SELECT has_ended, counted FROM study", [], |row| row.try_into())?;
        Ok(Progress { people: people.collect::<Result<_, _>>()?, has_ended, counted })
    }

    pub(crate) fn mark_as_left(&self, person: usize) -> Result<()> {
        self.connection.execute(
            "UPDATE people SET has_left = 1 WHERE place = ? AND NOT (SELECT has_ended FROM study)",
            [person],
        )?;
        Ok(())
    }

    /// Takes no more answers. A study that stops at a verdict keeps the people of that `look`.
    /// Otherwise everybody who began counts.
    pub(crate) fn end(&self, look: Option<usize>) -> Result<()> {
        let progress = self.progress()?;
        let began = progress.people.iter().filter_map(|it| it.joined).count();
        let counted = look.map_or(began, |people| people.min(progress.in_look()));
        self.connection.execute(
            "UPDATE study SET has_ended = 1, counted = ? WHERE NOT has_ended",
            params![counted],
        )?;
        Ok(())
    }
}
