//! What one person may see and do next. These rules are what enforces the design.

use rusqlite::{OptionalExtension, params};

use super::{Store, damaged};
use crate::assign::media_type;
use crate::base::error::Result;
use crate::table::id_key;

pub(crate) const MOST_ANSWER_CHARACTERS: usize = 2_000;

pub(crate) enum Screen {
    Welcome {
        cases: usize,
    },
    Case(Case),
    Done,
    /// The study has ended, or the organiser has marked this person as having left.
    Closed,
}

/// A task, with only what may be seen in it.
pub(crate) struct Case {
    pub step: usize,
    pub is_practice: bool,
    /// The number of this case, from 1, among so many. Practice is counted on its own.
    pub number: usize,
    pub count: usize,
    pub parts: Vec<SeenPart>,
    /// Before and after, the answer that was given without the output.
    pub first_answer: Option<String>,
    /// With none, the answer is typed.
    pub answers: Vec<String>,
}

pub(crate) struct SeenPart {
    pub name: String,
    /// The text, or for media the name of the file, which stays on the server.
    pub cell: String,
    pub media_type: Option<&'static str>,
    /// Whether it comes from the system, and so is not seen in the control.
    pub is_aid: bool,
}

#[derive(Debug, PartialEq)]
pub(crate) enum Answered {
    /// It is in the store, from this request or from an earlier one.
    Stored,
    /// The task is not the one that is due, or has another answer.
    NotDue,
    Invalid,
}

impl Store {
    /// What is due. The clock of a case starts the first time that this gives it.
    pub(crate) fn screen(&self, person: usize, now: i64) -> Result<Screen> {
        let screen = self.due(person)?;
        if let Screen::Case(Case { step, .. }) = screen {
            let start =
                "UPDATE tasks SET shown = ? WHERE person = ? AND step = ? AND shown IS NULL";
            self.connection.prepare_cached(start)?.execute(params![now, person, step])?;
        }
        Ok(screen)
    }

    pub(crate) fn begin(&self, person: usize) -> Result<()> {
        let join = "UPDATE people SET joined = (SELECT coalesce(max(joined), 0) + 1 FROM people)
            WHERE place = ? AND joined IS NULL AND NOT has_left AND NOT (SELECT has_ended FROM study)";
        self.connection.prepare_cached(join)?.execute([person])?;
        Ok(())
    }

    pub(crate) fn answer(
        &self,
        person: usize,
        step: usize,
        answer: &str,
        now: i64,
    ) -> Result<Answered> {
        let answer = answer.trim();
        let case = match (self.task_state(person, step)?, self.due(person)?) {
            (Some((_, Some(given))), _) if given == answer => return Ok(Answered::Stored),
            (Some((true, None)), Screen::Case(case)) if case.step == step => case,
            _ => return Ok(Answered::NotDue),
        };
        let is_valid = match &case.answers[..] {
            [] if self.setup.is_numeric => answer.parse::<f64>().is_ok_and(|it| it.abs() < 1e15),
            [] => {
                (1..=MOST_ANSWER_CHARACTERS).contains(&answer.chars().count())
                    && !answer.contains(char::is_control)
            }
            offered => offered.iter().any(|it| it == answer),
        };
        if !is_valid {
            return Ok(Answered::Invalid);
        }
        let store =
            "UPDATE tasks SET answer = ?, answered = max(?, shown) WHERE person = ? AND step = ?";
        self.connection.prepare_cached(store)?.execute(params![answer, now, person, step])?;
        Ok(Answered::Stored)
    }

    /// The type and the bytes of one part of the case that is on this person's screen.
    pub(crate) fn media(
        &self,
        person: usize,
        step: usize,
        part: usize,
    ) -> Result<Option<(&'static str, Vec<u8>)>> {
        let (Some((true, None)), Screen::Case(case)) =
            (self.task_state(person, step)?, self.due(person)?)
        else {
            return Ok(None);
        };
        let Some(SeenPart { cell, media_type: Some(media_type), .. }) = case.parts.get(part) else {
            return Ok(None);
        };
        let mut find = self.connection.prepare_cached("SELECT bytes FROM media WHERE name = ?")?;
        Ok(Some((media_type, find.query_row([cell], |row| row.get(0))?)))
    }

    /// The token of the place that `id` has in an open study, or of a free one that it now takes.
    pub(crate) fn place_for(&self, id: &str) -> Result<Option<String>> {
        let take = "UPDATE people SET given_id = ?1, id_key = ?2
            WHERE place = (SELECT min(place) FROM people WHERE id_key IS NULL AND NOT has_left)
            AND NOT EXISTS (SELECT 1 FROM people WHERE id_key = ?2) AND NOT (SELECT has_ended FROM study)";
        self.connection.prepare_cached(take)?.execute([id, &id_key(id)])?;
        let mut find =
            self.connection.prepare_cached("SELECT token FROM people WHERE id_key = ?")?;
        Ok(find.query_row([id_key(id)], |row| row.get(0)).optional()?)
    }

    /// Whether a task has been shown, and its answer.
    fn task_state(&self, person: usize, step: usize) -> Result<Option<(bool, Option<String>)>> {
        let mut find = self.connection.prepare_cached(
            "SELECT shown IS NOT NULL, answer FROM tasks WHERE person = ? AND step = ?",
        )?;
        Ok(find.query_row([person, step], |row| row.try_into()).optional()?)
    }

    fn due(&self, person: usize) -> Result<Screen> {
        let state = "SELECT joined IS NOT NULL, has_left OR has_ended,
            (SELECT min(step) FROM tasks WHERE person = place AND answer IS NULL) FROM people, study WHERE place = ?";
        let state =
            self.connection.prepare_cached(state)?.query_row([person], |row| row.try_into())?;
        Ok(match state {
            (_, _, None) => Screen::Done,
            (_, true, _) => Screen::Closed,
            (false, ..) => {
                Screen::Welcome { cases: self.count_cases(person, false, u32::MAX as usize)?[1] }
            }
            (true, _, Some(step)) => Screen::Case(self.case(person, step)?),
        })
    }

    /// A person's cases up to `step`, and all of them.
    fn count_cases(&self, person: usize, is_practice: bool, step: usize) -> Result<[usize; 2]> {
        let count = "SELECT count(DISTINCT CASE WHEN step <= ? THEN case_number END), count(DISTINCT case_number)
            FROM tasks WHERE person = ? AND (position = 0) = ?";
        let mut count = self.connection.prepare_cached(count)?;
        Ok(count
            .query_row(params![step, person, is_practice], |row| <(usize, usize)>::try_from(row))?
            .into())
    }

    fn case(&self, person: usize, step: usize) -> Result<Case> {
        let find = "SELECT own.position = 0, own.arm, cells, first.answer
            FROM tasks AS own JOIN cases ON number = own.case_number
            LEFT JOIN tasks AS first ON (first.person, first.step, first.case_number) = (own.person, own.step - 1, number)
            WHERE own.person = ? AND own.step = ?";
        let (is_practice, arm, cells, first_answer): (bool, usize, String, Option<String>) = self
            .connection
            .prepare_cached(find)?
            .query_row([person, step], |row| row.try_into())?;
        let (setup, cells) = (&self.setup, self.setup.cells(&cells)?);
        let cell = |name: &str| {
            setup
                .columns
                .iter()
                .position(|it| it == name)
                .map(|it| cells[it].clone())
                .ok_or_else(damaged)
        };
        let mut parts = Vec::new();
        for part in setup.parts.iter().filter(|part| part.in_arms.get(arm) == Some(&true)) {
            let cell = cell(&part.name)?;
            let media_type = media_type(&cell).filter(|_| part.is_media);
            parts.extend((!cell.is_empty()).then(|| SeenPart {
                name: part.name.clone(),
                cell,
                media_type,
                is_aid: !part.in_arms[0],
            }));
        }
        let mut answers = match first_answer.clone().filter(|_| setup.is_keep_or_adopt) {
            Some(first) => vec![first, cell("output")?],
            None => setup.answers.clone(),
        };
        answers.dedup();
        let [number, count] = self.count_cases(person, is_practice, step)?;
        Ok(Case { step, is_practice, number, count, parts, first_answer, answers })
    }
}
