//! Whether a filter or grouping of a log selects on how things turned out.

use crate::base::error::Result;
use crate::measure::chance::{drops_the_least, separates};
use crate::measure::unevenness::is_uneven;
use crate::measure::{Doubt, Guard, Term};
use crate::review::fields::{ACTIONS, TRUTHS, of_items};
use crate::review::item::Action;
use crate::table::{BadRows, Binding, Column, Filter, ReadOptions, Table};

/// These are settled before anybody reviews, so a rule may speak for some of their values.
const KNOWN_BEFOREHAND: [&str; 4] = ["category", "reviewer", "sample", "time"];

/// The outcomes that a selection is tested on. Each has words that complete "rows that differ in",
/// and the term that a difference questions.
const OUTCOMES: [(&str, Term); 6] = [
    ("how often an error got through", Term::FairSelection),
    ("how often the proposal was wrong", Term::FairSelection),
    ("how often the proposal was overridden", Term::FairSelection),
    ("how often two reviewers agreed", Term::FairSelection),
    ("how often a planted error was caught", Term::PlantedLikeReal),
    ("how many are planted errors", Term::PlantedLikeReal),
];

/// A table from which rows are to be selected. The rows that will be dropped may be no reviews at
/// all, so faults are passed over.
pub(crate) struct Selection<'a> {
    pub table: &'a Table,
    pub binding: &'a Binding,
    pub options: &'a ReadOptions,
}

impl Selection<'_> {
    /// The guard for selecting on the column `name`, if that records or gives away what happened.
    pub(crate) fn guard(&self, name: &str) -> Result<Option<Guard>> {
        let Self { table, binding, .. } = *self;
        let (column, unchecked) = (binding.column(table, name)?, &mut BadRows::default());
        if self.is_field(&column, &KNOWN_BEFOREHAND) || self.is_field(&column, &["planted"]) {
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
        let is_outcome = self.is_field(&column, &["action", "error", "seconds"])
            || gives_away(actions.iter().map(|&action| Some(action == Action::Approve)).collect())
            || errors.is_some_and(gives_away);
        Ok(is_outcome.then(|| Guard::after_the_fact(column.name(), "records what happened")))
    }

    /// The doubt about a filter that drops, beyond chance, reviewers with fewer reviews or rows of
    /// another outcome.
    pub(crate) fn doubt_on_filter(&self, filter: &Filter) -> Result<Option<Doubt>> {
        let Some(column) = self.unsettled(filter.column())? else { return Ok(None) };
        let kept = self.binding.kept(self.table, std::slice::from_ref(filter))?;
        let reviewer = self.binding.required(self.table, "reviewer")?;
        let mut workloads = vec![(0.0, false); reviewer.values().len()];
        for (&code, &is_kept) in reviewer.codes().iter().zip(&kept) {
            let workload = &mut workloads[code as usize];
            *workload = (workload.0 + 1.0, workload.1 || is_kept);
        }
        if drops_the_least(&workloads) {
            let drops = "reviewers who made fewer reviews than the others";
            return Ok(Some(Doubt::of_filter(filter, drops)));
        }
        let doubt = |(outcome, term)| {
            let drops = format!("rows that differ from the others in {outcome}");
            Doubt { term, ..Doubt::of_filter(filter, &drops) }
        };
        let sides: Vec<u32> = kept.iter().map(|&is_kept| u32::from(!is_kept)).collect();
        Ok(self.difference(&column, &sides, 2)?.map(doubt))
    }

    /// The doubt about reporting on each value of a column whose values differ in outcome.
    pub(crate) fn doubt_on_grouping(&self, name: &str) -> Result<Option<Doubt>> {
        let Some(column) = self.unsettled(name)? else { return Ok(None) };
        let doubt = |(outcome, term)| Doubt { term, ..Doubt::of_grouping(column.name(), outcome) };
        Ok(self.difference(&column, column.codes(), column.values().len())?.map(doubt))
    }

    /// The column `name`, unless it is planned or a guard already holds it.
    fn unsettled(&self, name: &str) -> Result<Option<Column>> {
        let column = self.binding.column(self.table, name)?;
        let is_planned = self.binding.is_planned(self.table, name, self.options);
        Ok((!is_planned && self.guard(name)?.is_none()).then_some(column))
    }

    /// The first outcome in which the sides differ beyond chance. `of_row` gives each row's side.
    fn difference(
        &self,
        column: &Column,
        of_row: &[u32],
        sides: usize,
    ) -> Result<Option<(&'static str, Term)>> {
        if self.is_field(column, &KNOWN_BEFOREHAND) {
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

    /// For each of [`OUTCOMES`] and each side, the rows without that outcome and with it. A row that
    /// only repeats its item's last one is not counted, since it is no independent evidence.
    fn count_outcomes(&self, of_row: &[u32], sides: usize) -> Result<[Vec<[usize; 2]>; 6]> {
        let (table, binding, unchecked) = (self.table, self.binding, &mut BadRows::default());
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

    fn is_field(&self, column: &Column, fields: &[&str]) -> bool {
        fields.iter().any(|field| self.binding.source(self.table, field) == Some(column.name()))
    }
}
