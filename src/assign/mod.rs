//! The random split and order that a study needs, as a sheet for the organiser and one for each person.

mod answers;
mod cases;
mod layout;
mod leaks;
mod named_labels;
mod names;
mod output;
mod schedule;
mod visibility;
mod workbook;

use std::borrow::Cow;
use std::iter::once;

use self::cases::CaseList;
pub(crate) use self::names::read_names;
use self::schedule::Schedule;
pub(crate) use self::schedule::Task;
pub(crate) use self::visibility::Showing;
pub(crate) use self::workbook::Workbooks;
use crate::base::error::{Error, Result};
use crate::base::wording::counted;
use crate::study::{Arms, StudyDesign};
use crate::table::{Column, Columns, Flag, ReadOptions, Table, listed};

/// What is to be drawn.
pub(crate) struct Draw {
    pub people: Vec<String>,
    pub design: StudyDesign,
    /// By default the conditions are `without` and `with`.
    pub arms: Option<Arms>,
    pub seed: u64,
    pub showing: Showing,
}

/// Which cases each person of a study decides, in which condition and in what order.
pub struct Assignment {
    people: Vec<String>,
    list: CaseList,
    schedule: Schedule,
    showing: Showing,
    /// Whether the conditions have names of the organiser's own.
    has_arms: bool,
}

/// The columns that the organiser's sheet starts with.
fn own_columns(design: StudyDesign) -> Vec<&'static str> {
    let round = design.repeats_cases().then_some("round");
    ["person"].into_iter().chain(round).chain(["order", "case", "condition", "decision"]).collect()
}

impl Assignment {
    pub(crate) fn new(table: Table, options: &ReadOptions, draw: Draw) -> Result<Self> {
        let Draw { people, design, arms, seed, showing } = draw;
        let list = CaseList::new(table, options, &own_columns(design))?;
        let has_arms = arms.is_some();
        let usual = || Arms::new(&["without".into(), "with".into()], None, None);
        let arms = arms.map_or_else(usual, Ok)?;
        let schedule = Schedule::new(design, arms, list.table.rows(), seed)?;
        let (shared, what) = match design {
            StudyDesign::Crossed => (list.table.rows(), "cases"),
            StudyDesign::BetweenPeople => (people.len(), "people"),
            StudyDesign::BeforeAfter | StudyDesign::Crossover => (usize::MAX, ""),
        };
        if shared < schedule.arms.names.len() {
            return Err(Error::new(format!("there are fewer {what} than conditions"))
                .fix(format!("add {what}")));
        }
        Ok(Self { people, list, schedule, showing, has_arms })
    }

    /// The names of the people, in the order in which they were given.
    pub fn people(&self) -> &[String] {
        &self.people
    }

    /// The list of cases as it was read, after any joins and filters.
    pub fn cases(&self) -> Columns {
        let columns = once(("case", Some(&self.list.case))).chain(self.carried());
        let read = columns.filter_map(|(name, column)| Some((name, column?)));
        read.fold(Columns::new(), |all, (name, column)| {
            all.with(name, (0..self.list.table.rows()).map(|row| column.text(row)))
        })
    }

    /// The organiser's sheet. It has a row for each decision, with the condition, the reference and
    /// every other column of the list of cases.
    pub fn sheet(&self) -> Columns {
        let mut lines = self.lines();
        let header = lines.next().unwrap_or_default();
        let mut columns = vec![Vec::new(); header.len()];
        for line in lines {
            columns.iter_mut().zip(line).for_each(|(cells, cell)| cells.push(cell));
        }
        header.iter().zip(columns).fold(Columns::new(), |all, (name, cells)| all.with(name, cells))
    }

    /// The columns that the organiser's sheet takes from the list. It always has a `reference`.
    fn carried(&self) -> impl Iterator<Item = (&str, Option<&Column>)> {
        let CaseList { reference, output, others, .. } = &self.list;
        once(("reference", reference.as_ref()))
            .chain(output.iter().map(|column| ("output", Some(column))))
            .chain(others.iter().map(|column| (column.name(), Some(column))))
    }

    /// The header of the organiser's sheet, and then its rows.
    fn lines(&self) -> impl Iterator<Item = Vec<Cow<'_, str>>> {
        let Schedule { design, arms, .. } = &self.schedule;
        let header = own_columns(*design).into_iter().map(Cow::from);
        let header = header.chain(self.carried().map(|(name, _)| name.into())).collect();
        let row = move |person: usize, round: u32, Task { order, case, arm }| {
            let mut row = vec![Cow::from(&self.people[person])];
            row.extend(design.repeats_cases().then(|| round.to_string().into()));
            row.push(order.to_string().into());
            row.extend([self.list.case.text(case), &arms.names[arm], ""].map(Cow::from));
            row.extend(self.carried().map(|(_, it)| it.map_or("", |it| it.text(case)).into()));
            row
        };
        once(header).chain((0..self.people.len()).flat_map(move |person| {
            let rounds = (1..).zip(self.schedule.tasks(person));
            rounds.flat_map(move |(round, tasks)| {
                tasks.into_iter().map(move |task| row(person, round, task))
            })
        }))
    }

    /// What was assigned and what the organiser must see to, in whole sentences.
    pub fn remarks(&self) -> Vec<String> {
        let (people, cases) =
            (counted(self.people.len() as u64, "person", "people"), self.list.table.rows());
        let mut remarks = vec![format!(
            "Assigned {cases} cases to each of {people}, in {}.",
            self.schedule.design.in_words()
        )];
        // A heading that was taken for a name would show here.
        if self.people[0] != "p1" {
            remarks.push(format!("The list of people has {}.", listed(&self.people, 5)));
        }
        if self.has_arms {
            let arms = &self.schedule.arms;
            let aided = (0..arms.names.len()).filter(|&arm| arms.is_aided(arm));
            let aided = listed(aided.map(|arm| &arms.names[arm]), 12);
            remarks.push(format!("The output is for the rows of {aided}, and for no others."));
        }
        remarks.extend(match self.schedule.design {
            StudyDesign::BeforeAfter => Some("Round 2 shows the output, so give it to a person only when their round 1 is back.".into()),
            StudyDesign::Crossover => Some("Give out one round at a time, and leave long enough between rounds for people to forget the cases.".into()),
            StudyDesign::Crossed | StudyDesign::BetweenPeople => None,
        });
        if self.list.reference.is_none() {
            remarks.push("The list of cases has no `reference`. Fill it in on the organiser's sheet before you analyse the study.".into());
        }
        remarks
    }

    /// The flags that `gate` needs for this study, each after a space.
    pub(crate) fn flags_for_gate(&self) -> String {
        let Schedule { design, arms, .. } = &self.schedule;
        let mut flags = Vec::new();
        flags.extend((*design == StudyDesign::Crossover).then(|| Flag::new("design", "crossover")));
        flags.extend(self.has_arms.then(|| Flag::new("arms", arms.names.join(","))));
        if !Arms::new(&arms.names, None, None).is_ok_and(|by_names| by_names.without == 0) {
            flags.push(Flag::new("without", &arms.names[0]));
        }
        flags.iter().map(|flag| format!(" {flag}")).collect()
    }
}
