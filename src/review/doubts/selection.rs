//! Whether a filter or grouping of a log selects on how things turned out.

use crate::base::error::Result;
use crate::measure::chance::separates;
use crate::measure::unevenness::is_uneven;
use crate::measure::{Difference, Guard, RowSelection, Term, Unselected};
use crate::review::fields::{ACTIONS, TRUTHS, of_items};
use crate::review::item::Action;
use crate::table::{BadRows, Column};

/// These are settled before anybody reviews, so a rule may speak for some of their values.
const KNOWN_BEFOREHAND: [&str; 4] = ["category", "reviewer", "sample", "time"];

/// The outcomes that a selection is tested on.
const OUTCOMES: [Difference; 6] = [
    ("how often an error got through", Term::FairSelection),
    ("how often the proposal was wrong", Term::FairSelection),
    ("how often the proposal was overridden", Term::FairSelection),
    ("how often two reviewers agreed", Term::FairSelection),
    ("how often a planted error was caught", Term::PlantedLikeReal),
    ("how many are planted errors", Term::PlantedLikeReal),
];

pub(crate) struct LogSelection<'a>(pub Unselected<'a>);

impl RowSelection for LogSelection<'_> {
    const WHO_DID_LESS: &'static str = "reviewers who made fewer reviews";

    fn rows(&self) -> Unselected<'_> {
        self.0
    }

    fn guard(&self, name: &str) -> Result<Option<Guard>> {
        let Unselected { table, binding, .. } = self.0;
        let (column, unchecked) = (binding.column(table, name)?, &mut BadRows::default());
        if self.0.is_field(&column, &KNOWN_BEFOREHAND) || self.0.is_field(&column, &["planted"]) {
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

    fn workloads(&self, kept: &[bool]) -> Result<Vec<(f64, bool)>> {
        let reviewer = self.0.binding.required(self.0.table, "reviewer")?;
        let mut workloads = vec![(0.0, false); reviewer.values().len()];
        for (&code, &is_kept) in reviewer.codes().iter().zip(kept) {
            let workload = &mut workloads[code as usize];
            *workload = (workload.0 + 1.0, workload.1 || is_kept);
        }
        Ok(workloads)
    }

    fn difference(
        &self,
        column: &Column,
        of_row: &[u32],
        sides: usize,
    ) -> Result<Option<Difference>> {
        if self.0.is_field(column, &KNOWN_BEFOREHAND) {
            return Ok(None);
        }
        let counts = self.count_outcomes(of_row, sides)?;
        // Rows with no planted error among them cannot flatter the catch rate.
        let has_catch_rate = sides > 2 || counts[5][0][1] > 0;
        let differs = |((_, term), counts): &((_, Term), Vec<[usize; 2]>)| {
            (has_catch_rate || *term != Term::PlantedLikeReal)
                && is_uneven(counts.iter().copied(), OUTCOMES.len())
        };
        Ok(OUTCOMES.into_iter().zip(counts).find(differs).map(|found| found.0))
    }
}

impl LogSelection<'_> {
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
