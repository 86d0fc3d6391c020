//! `--assigned`: holding a file against the sheet that said who was to decide what.

use aided_core::{Answer, Condition, Encounter, Output};
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use super::by_person::{RowSide, RowsByPerson};
use super::fields::{self, conditions};
use super::order_column::read_order;
use super::pairs::PairNumbers;
use super::rows::Rows;
use super::{StudyOptions, arms};
use crate::base::error::Result;
use crate::base::wording::counted;
use crate::measure::{Guard, Term};
use crate::study::analysis::UnreturnedCase;
use crate::study::decisions::Decisions;
use crate::table::{BadRows, Binding, Column, Table, fold, listed};

/// What the sheet says about one person and one case.
#[derive(Clone, Copy)]
struct Task {
    /// By condition, the position at which it was to be decided, or NaN if the sheet gives none.
    positions: [Option<f64>; 2],
    output: Output,
    row: usize,
}

/// What the sheet shows about a file.
pub(super) struct Assigned {
    pub departures: Option<Guard>,
    unreturned: Vec<Unreturned>,
    /// Which of `condition` and `order` the sheet has.
    pub fields: Vec<&'static str>,
    pub pairs: Option<PairNumbers>,
}

/// A case that was given to a person, and has no row.
struct Unreturned {
    person: String,
    case: String,
    /// Whether the file has any row of this person, and any of this case.
    in_file: [bool; 2],
    encounter: Encounter,
}

impl Assigned {
    /// `whole` is the file before any filter, since a row that is filtered away is not lost.
    pub(super) fn new(
        sheet: &Table,
        whole: &Table,
        rows: &Rows,
        binding: &Binding,
        options: &StudyOptions,
    ) -> Result<Self> {
        let own = fields::bind_assigned(sheet, options)?;
        let sheet = &arms::rows_of_pair(sheet.clone(), &own, options)?;
        let (person, case) = (own.required(sheet, "person")?, own.required(sheet, "case")?);
        let mut bad = BadRows::default();
        person.require("person", &mut bad);
        case.require("case", &mut bad);
        let condition = own.required(sheet, "condition")?;
        // The sheet has the usual words for the conditions unless it has those of the file.
        let usual = if options.arms.is_empty() { &StudyOptions::default() } else { options };
        let sides = conditions(sheet, &condition, usual, &mut bad)
            .or_else(|_| conditions(sheet, &condition, options, &mut bad))?;
        let order = own.field(sheet, "order")?.map(|column| read_order(&column, &mut bad));
        bad.finish(sheet.name())?;
        let (references, outputs) = (own.field(sheet, "reference")?, own.field(sheet, "output")?);
        let label = |column: &Option<Column>, row| {
            column.as_ref().map(|column| fold(column.text(row))).filter(|label| !label.is_empty())
        };
        let mut tasks = IndexMap::<(&str, &str), Task>::new();
        for row in 0..sheet.rows() {
            let output = match label(&references, row).zip(label(&outputs, row)) {
                Some((reference, output)) if reference == output => Output::Right,
                Some(_) => Output::Wrong,
                None => Output::Unknown,
            };
            let task = tasks.entry((person.text(row), case.text(row)));
            let task = task.or_insert(Task { positions: [None; 2], output, row });
            let side = sides[condition.codes()[row] as usize].unwrap_or(Condition::Without);
            task.positions[side as usize] = Some(order.as_ref().map_or(f64::NAN, |it| it.get(row)));
        }
        let given = binding.field(&rows.table, "reference")?;
        let keeps_reference = |task: &Task, row: usize| {
            label(&references, task.row)
                .zip(label(&given, row))
                .is_none_or(|(planned, given)| planned == given)
        };
        Ok(Self {
            departures: departures(rows, &tasks, keeps_reference),
            unreturned: unreturned(whole, binding, &tasks)?,
            fields: ["condition"].into_iter().chain(order.map(|_| "order")).collect(),
            pairs: PairNumbers::of(sheet, &person, &case),
        })
    }

    /// The unreturned cases that may belong to `group`, each with the place of its person in
    /// `people`. Those who returned nothing are added to `people`, since no row says where they belong.
    pub(super) fn unreturned_in(
        &self,
        rows: &Rows,
        (group, table): (&RowsByPerson, &Decisions),
        people: &mut Vec<String>,
    ) -> (Vec<UnreturnedCase>, Option<Guard>) {
        // For each case's name, its number and its class.
        let known = |(place, at): (usize, &RowSide)| {
            let class = table.measurements.is_positive.get(place).copied();
            (rows.case.text(at.row()), (table.all()[place].case, class))
        };
        let mut cases: HashMap<&str, _> = group.decisions.iter().enumerate().map(known).collect();
        let mut places: HashMap<String, usize> = people.iter().cloned().zip(0..).collect();
        let (mut lost, mut whose, mut decisions) = (Vec::new(), indexmap::IndexSet::new(), 0);
        for Unreturned { person, case, in_file, encounter } in &self.unreturned {
            if in_file[0] && !places.contains_key(person)
                || in_file[1] && !cases.contains_key(&**case)
            {
                continue;
            }
            let place = *places.entry(person.clone()).or_insert(people.len());
            people.extend((place == people.len()).then(|| person.clone()));
            let pair = self.pairs.as_ref().and_then(|pairs| pairs.get(person, case));
            let fresh = (cases.len() as u32, None);
            let (case, is_positive) = *cases.entry(case).or_insert(fresh);
            lost.push(UnreturnedCase {
                person: place,
                case,
                is_positive,
                encounter: *encounter,
                pair,
            });
            whose.insert(person.clone());
            decisions += encounter.with.iter().chain(&encounter.without).count();
        }
        lost.sort_by_key(|lost| lost.person);
        let message = format!(
            "The file lacks {} that the sheet of --assigned gave to {}. They count as missing, which widens the interval.",
            counted(decisions as u64, "decision", "decisions"),
            listed(&whose, 5),
        );
        (lost, (decisions > 0).then(|| Guard::new("not_returned", message, &[])))
    }
}

fn departures(
    rows: &Rows,
    tasks: &IndexMap<(&str, &str), Task>,
    keeps_reference: impl Fn(&Task, usize) -> bool,
) -> Option<Guard> {
    let mut departures = Vec::new();
    for (_, decisions) in rows.all.people() {
        // The planned position, the actual one and the row of each decision.
        let mut timed = Vec::new();
        for (row, side) in decisions.iter().map(|decision| (decision.row(), decision.side())) {
            let task = tasks.get(&(rows.person.text(row), rows.case.text(row)));
            match task.map(|task| (task, task.positions[side])) {
                None => departures.push((row, "the sheet does not give this case to this person")),
                Some((_, None)) => departures.push((row, "the sheet has the other condition")),
                Some((task, _)) if !keeps_reference(task, row) => {
                    departures.push((row, "the sheet has another reference"))
                }
                Some((_, Some(planned))) => {
                    timed.extend(rows.order.as_ref().map(|order| (planned, order.get(row), row)))
                }
            }
        }
        timed.retain(|(planned, actual, _)| !planned.is_nan() && !actual.is_nan());
        timed.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let early = timed.windows(2).filter(|pair| pair[1].1 < pair[0].1);
        departures
            .extend(early.map(|pair| (pair[1].2, "the case was decided out of the sheet's order")));
    }
    let &(row, how) = departures.iter().min()?;
    let message = format!(
        "{} from the sheet of --assigned. On line {}, {how}. Check that it is the sheet that was used, and mend the rows that were changed.",
        counted(departures.len() as u64, "decision departs", "decisions depart"),
        rows.table.line(row),
    );
    Some(Guard::new("not_as_assigned", message, &[Term::FairSelection]))
}

fn unreturned(
    whole: &Table,
    binding: &Binding,
    tasks: &IndexMap<(&str, &str), Task>,
) -> Result<Vec<Unreturned>> {
    let (people, cases) = (binding.required(whole, "person")?, binding.required(whole, "case")?);
    let returned: HashSet<_> =
        (0..whole.rows()).map(|row| (people.text(row), cases.text(row))).collect();
    let [people, cases] = [&people, &cases].map(|ids| ids.values().iter().collect::<HashSet<_>>());
    let lost =
        tasks.iter().filter(|(key, _)| !returned.contains(key)).map(|(&(person, case), task)| {
            let [without, with] = task.positions.map(|position| position.map(|_| Answer::Missing));
            Unreturned {
                person: person.into(),
                case: case.into(),
                in_file: [people.contains(person), cases.contains(case)],
                encounter: Encounter { output: task.output, without, with },
            }
        });
    Ok(lost.collect())
}
