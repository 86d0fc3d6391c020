//! The random split and order that a study needs, as a sheet for the organiser and one for each person.

mod answers;
mod cases;
mod layout;
mod leaks;
mod live;
mod media;
mod named_labels;
mod names;
mod output;
mod schedule;
mod seal;
mod visibility;
mod workbook;

use std::borrow::Cow;
use std::iter::once;

use self::cases::CaseList;
pub(crate) use self::live::{Material, Part};
pub(crate) use self::media::media_type;
pub(crate) use self::names::read_names;
use self::schedule::Schedule;
pub(crate) use self::schedule::Task;
pub(crate) use self::seal::{DIGEST_COLUMN, FoundSeal, Seal, TEXT_COLUMN};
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
    /// How many cases each person gets, if not all.
    pub each: Option<usize>,
    /// For a study that a server runs, how many of the first cases are for practice.
    pub live_practice: Option<usize>,
}

/// Which cases each person of a study decides, in which condition and in what order.
pub struct Assignment {
    people: Vec<String>,
    list: CaseList,
    schedule: Schedule,
    showing: Showing,
    /// Whether the conditions have names of the organiser's own.
    has_arms: bool,
    /// The text of the seal, and its digest.
    seal: Option<[String; 2]>,
}

impl Assignment {
    pub(crate) fn new(table: Table, options: &ReadOptions, draw: Draw) -> Result<Self> {
        let Draw { people, design, arms, seed, showing, each, live_practice } = draw;
        let taken =
            ["person", "order", "case", "condition", "decision", DIGEST_COLUMN, TEXT_COLUMN]
                .into_iter();
        let taken = taken.chain(design.repeats_cases().then_some("round"));
        let taken = taken.chain((design == StudyDesign::Crossed).then_some("pair"));
        let taken = taken.chain(live_practice.into_iter().flat_map(|_| ["seconds", "rating"]));
        let list = CaseList::new(table, options, &Vec::from_iter(taken))?;
        let has_arms = arms.is_some();
        let usual = || Arms::new(&["without".into(), "with".into()], None, None);
        let arms = arms.map_or_else(usual, Ok)?.with_control_first();
        let cases = live_practice.unwrap_or(0)..list.table.rows();
        let each = each.unwrap_or(cases.len());
        let (shared, what) = match design {
            StudyDesign::Crossed => (each, "cases"),
            StudyDesign::BetweenPeople => (people.len(), "people"),
            StudyDesign::BeforeAfter | StudyDesign::Crossover => (usize::MAX, ""),
        };
        if design == StudyDesign::BeforeAfter && arms.names.len() > 2 {
            return Err(Error::new("a before-and-after study has just two conditions")
                .fix("list two arms, or use --design crossover, crossed or between_people"));
        } else if !(1..=cases.len()).contains(&each) {
            let cause = format!(
                "each person cannot decide {each} of {}",
                counted(cases.len() as u64, "case", "cases")
            );
            return Err(Error::new(cause)
                .in_file(list.table.name())
                .fix("check --cases and --practice"));
        } else if shared < arms.names.len() {
            return Err(Error::new(format!("there are fewer {what} than conditions"))
                .fix(format!("add {what}")));
        }
        let schedule =
            Schedule { design, arms, cases, each, is_live: live_practice.is_some(), seed };
        Ok(Self { people, list, schedule, showing, has_arms, seal: None })
    }

    /// Whether the organiser has listed the answers, which may then go beyond the references.
    pub(crate) fn has_answers_of_its_own(&self) -> bool {
        !self.showing.answers.is_empty()
    }

    /// Binds a policy to this plan. `selected_on` are the columns that its filters name.
    pub(crate) fn seal(&mut self, mut seal: Seal, selected_on: &[&str]) -> Result<()> {
        let plan = self.sheet().to_table(&ReadOptions::default())?;
        let is_fixed =
            |name: &&str| plan.column(name).is_some_and(|it| it.filled().next().is_some());
        let planned = Vec::from_iter(selected_on.iter().copied().filter(is_fixed));
        let own = ["person", "order", "case", "condition", "pair", "reference", "output"];
        seal.columns = own
            .into_iter()
            .filter(is_fixed)
            .chain(planned.iter().copied())
            .map(String::from)
            .collect();
        let implied =
            self.implied().into_iter().chain(planned.iter().map(|name| Flag::new("planned", name)));
        seal.settings
            .extend(implied.map(|flag| [flag.name.into(), flag.value.unwrap_or_default()]));
        let text = seal.text();
        let digest = seal.digest(&text, &plan);
        self.seal = Some([text, digest]);
        Ok(())
    }

    /// The text of the seal and its digest, if a policy was sealed.
    pub(crate) fn sealed(&self) -> Option<&[String; 2]> {
        self.seal.as_ref()
    }

    /// The seed that drew it.
    pub fn seed(&self) -> u64 {
        self.schedule.seed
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
        let (has_rounds, has_pairs) = (self.schedule.rounds() > 1, *design == StudyDesign::Crossed);
        let header = ["person"].into_iter().chain(has_rounds.then_some("round"));
        let header = header.chain(["order", "case", "condition", "decision"]);
        let header = header.chain(self.carried().map(|it| it.0)).chain(has_pairs.then_some("pair"));
        let header = header.chain(self.seal.iter().flat_map(|_| [DIGEST_COLUMN, TEXT_COLUMN]));
        let row = move |person: usize, round: u32, Task { order, case, arm, pair }| {
            let mut row = vec![Cow::from(&self.people[person])];
            row.extend(has_rounds.then(|| round.to_string().into()));
            row.push(order.to_string().into());
            row.extend([self.list.case.text(case), &arms.names[arm], ""].map(Cow::from));
            row.extend(self.carried().map(|(_, it)| it.map_or("", |it| it.text(case)).into()));
            row.extend(has_pairs.then(|| pair.map(|it| it.to_string()).unwrap_or_default().into()));
            if let Some([text, digest]) = &self.seal {
                row.extend(
                    [digest.as_str(), if (person, order) == (0, 1) { text.as_str() } else { "" }]
                        .map(Cow::from),
                );
            }
            row
        };
        once(header.map(Cow::from).collect()).chain((0..self.people.len()).flat_map(
            move |person| {
                let rounds = (1..).zip(self.schedule.tasks(person));
                rounds.flat_map(move |(round, tasks)| {
                    tasks.into_iter().map(move |task| row(person, round, task))
                })
            },
        ))
    }

    /// What was assigned and what the organiser must see to, in whole sentences.
    pub fn remarks(&self) -> Vec<String> {
        let (people, cases) =
            (counted(self.people.len() as u64, "person", "people"), self.schedule.each);
        let mut remarks = vec![format!(
            "Assigned {cases} cases to each of {people}, in {}. The seed is {}.",
            self.schedule.design.in_words(),
            self.seed()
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
        remarks.extend(self.seal.iter().map(|[_, digest]| format!("The policy is sealed as {digest}. Keep that where you cannot change it, as in a commit.")));
        remarks.extend(match self.schedule.design {
            _ if self.schedule.is_live => None,
            StudyDesign::BeforeAfter => Some("Round 2 shows the output, so give it to a person only when their round 1 is back.".into()),
            StudyDesign::Crossover => Some("Give out one round at a time, and leave long enough between rounds for people to forget the cases.".into()),
            StudyDesign::Crossed | StudyDesign::BetweenPeople => None,
        });
        if self.list.reference.is_none() {
            remarks.push("The list of cases has no `reference`. Fill it in on the organiser's sheet before you analyse the study.".into());
        }
        remarks
    }

    /// The flags that `gate` needs for this study, unless it is sealed.
    pub(crate) fn implied(&self) -> Vec<Flag> {
        let Schedule { design, arms, .. } = &self.schedule;
        let mut flags = Vec::new();
        flags.extend((*design == StudyDesign::Crossover).then(|| Flag::new("design", "crossover")));
        flags.extend(self.has_arms.then(|| Flag::new("arms", arms.names.join(","))));
        if !Arms::new(&arms.names, None, None).is_ok_and(|by_names| by_names.without == 0) {
            flags.push(Flag::new("without", &arms.names[0]));
        }
        flags
    }
}
