//! Whether a filter or grouping of a log selects on how things turned out.

use crate::base::error::Result;
use crate::measure::chance::separates;
use crate::measure::unevenness::is_uneven;
use crate::measure::{Difference, Doubt, Guard, RowSelection, Unselected};
use crate::review::fields::{ACTIONS, TRUTHS, of_items};
use crate::review::item::Action;
use crate::table::{BadRows, Column};

/// An unread column with fewer values is more likely a property of the items.
const FEWEST_GROUPS: usize = 4;
/// A column is passed over, unread, unless two items among so many rows share a value.
const FIRST_ROWS: usize = 2_000;
/// Each suspect costs another reading of the log.
const MOST_SUSPECTS: usize = 5;

/// The outcomes that a selection is tested on.
const OUTCOMES: [Difference; 6] = [
    "how often an error got through",
    "how often the proposal was wrong",
    "how often the proposal was overridden",
    "how often two reviewers agreed",
    "how often a planted error was caught",
    "how many are planted errors",
];

pub(crate) struct LogSelection<'a>(pub Unselected<'a>);

impl RowSelection for LogSelection<'_> {
    const IDS: &'static [&'static str] = &["item", "reviewer"];
    const KNOWN_BEFOREHAND: &'static [&'static str] = &["category", "sample", "time"];

    fn rows(&self) -> Unselected<'_> {
        self.0
    }

    fn guard(&self, name: &str) -> Result<Option<Guard>> {
        let Unselected { table, binding, .. } = self.0;
        let (column, unchecked) = (binding.column(table, name)?, &mut BadRows::default());
        if self.0.is_field(&column, Self::KNOWN_BEFOREHAND)
            || self.0.is_field(&column, &["reviewer", "planted"])
        {
            return Ok(None);
        }
        let gives_away = |outcomes: Vec<Option<bool>>| {
            let mut counts = vec![[0; 2]; column.values().len()];
            for (&code, outcome) in column.codes().iter().zip(outcomes) {
                counts[code as usize][usize::from(outcome == Some(true))] +=
                    usize::from(outcome.is_some());
            }
            separates(&counts)
        };
        let actions = binding.required(table, "action")?.words(&ACTIONS, unchecked);
        let errors = binding.field(table, "error")?.map(|column| column.words(&TRUTHS, unchecked));
        let is_outcome = self.0.is_field(&column, &["action", "error", "seconds"])
            || gives_away(actions.iter().map(|&action| Some(action == Action::Approve)).collect())
            || errors.is_some_and(gives_away);
        Ok(is_outcome.then(|| Guard::after_the_fact(column.name(), "records what happened")))
    }

    fn difference(&self, _: &Column, of_row: &[u32], sides: usize) -> Result<Option<Difference>> {
        let counts = self.count_outcomes(of_row, sides)?;
        // Rows with no planted error among them cannot flatter the catch rate.
        let tested =
            if sides > 2 || counts[5][0][1] > 0 { OUTCOMES.len() } else { OUTCOMES.len() - 2 };
        let differs =
            |(_, counts): &(_, Vec<[usize; 2]>)| is_uneven(counts.iter().copied(), OUTCOMES.len());
        Ok(OUTCOMES.into_iter().zip(counts).take(tested).find(differs).map(|found| found.0))
    }
}

impl LogSelection<'_> {
    /// A doubt for each unread column that puts the items in groups whose outcomes differ.
    pub(crate) fn doubts_on_groups(&self) -> Result<Vec<Doubt>> {
        let (Unselected { table, binding, .. }, mut doubts) = (self.0, Vec::new());
        let item = binding.required(table, "item")?;
        let is_suspect = |column: &&Column| {
            let (mut early, mut seen) =
                (0..table.rows().min(FIRST_ROWS), foldhash::HashMap::default());
            early.any(|row| {
                *seen.entry(column.text(row)).or_insert(item.codes()[row]) != item.codes()[row]
            }) && (FEWEST_GROUPS..=item.values().len() / 2).contains(&column.values().len())
                && column.values().iter().all(|text| !text.is_empty())
                && column.is_constant_within(&item)
        };
        for column in binding.unread(table).filter(is_suspect).take(MOST_SUSPECTS) {
            let found = self.difference(column, column.codes(), column.values().len())?;
            doubts.extend(found.map(|outcome| {
                Doubt::of_groups(column.name(), "items", &format!("they differ in {outcome}"))
            }));
        }
        Ok(doubts)
    }

    /// For each of [`OUTCOMES`] and each side, the rows without that outcome and with it. A row that
    /// only repeats its item's last one is not counted, since it is no independent evidence.
    fn count_outcomes(&self, of_row: &[u32], sides: usize) -> Result<[Vec<[usize; 2]>; 6]> {
        let (table, binding, unchecked) = (self.0.table, self.0.binding, &mut BadRows::default());
        let (item, reviewer) =
            (binding.required(table, "item")?, binding.required(table, "reviewer")?);
        // A word that is no action reads as the first meaning, which is none.
        let known = ACTIONS.map(|(action, words)| (Some(action), words));
        let meanings = [&[(None, &[""][..])], &known[..]].concat();
        let actions = binding.required(table, "action")?.words(&meanings, unchecked);
        let planted = of_items(binding.field(table, "planted")?, &item, &TRUTHS, unchecked);
        let errors = of_items(binding.field(table, "error")?, &item, &TRUTHS, unchecked);
        let mut counts = [(); 6].map(|()| vec![[0; 2]; sides]);
        // For each item, its last row so far and whether a second reviewer has been counted.
        let mut seen: Vec<Option<(u32, bool)>> = vec![None; item.values().len()];
        for (row, action) in actions.iter().enumerate().filter_map(|(row, it)| Some((row, (*it)?)))
        {
            let code = item.codes()[row] as usize;
            let (is_planted, overrides) =
                (planted.get(code) == Some(&Some(true)), action != Action::Approve);
            let error = errors.get(code).copied().flatten().filter(|_| !is_planted);
            let (last, was_paired) = seen[code].map(|(row, it)| (row as usize, it)).unzip();
            let is_new_item = last.is_none_or(|last| of_row[last] != of_row[row]);
            let is_new_action =
                is_new_item || last.is_some_and(|last| actions[last] != Some(action));
            let partner = last.filter(|&last| {
                was_paired == Some(false) && reviewer.codes()[last] != reviewer.codes()[row]
            });
            seen[code] = Some((row as u32, was_paired == Some(true) || partner.is_some()));
            let outcomes = [
                error.filter(|_| is_new_action).map(|is_wrong| is_wrong && !overrides),
                error.filter(|_| is_new_item),
                (is_new_action && !is_planted).then_some(overrides),
                partner.map(|partner| actions[partner] == Some(action)),
                (is_new_action && is_planted).then_some(overrides),
                is_new_item.then_some(is_planted),
            ];
            for (counts, outcome) in counts.iter_mut().zip(outcomes) {
                counts[of_row[row] as usize][usize::from(outcome == Some(true))] +=
                    usize::from(outcome.is_some());
            }
        }
        Ok(counts)
    }
}
