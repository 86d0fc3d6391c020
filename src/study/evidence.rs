//! A study as evidence: which path measures each metric, and what its report holds.

use aided_core::{Outcome, Quantity, StudyClaim};
use indexmap::IndexMap;
use rayon::prelude::*;

use super::catalogue::{CATALOGUE, Entry, entries_for, entry};
use super::summary::Facts;
use super::width_notes::too_wide;
use super::{Study, answer};
use crate::base::error::Result;
use crate::base::wording::thousands;
use crate::interval::Method;
use crate::measure::{
    Assumption, Bar, Doubt, Evidence, Hold, IntervalOptions, Measure, Metric, NarrowerClaim,
    Premise, Premises, Rule, Summary, TermState, Verdict,
};

/// The claims about new cases take far longer than the others. A report on more decisions than
/// this leaves them to a rule.
pub(super) const MOST_DECISIONS_BY_CASE: usize = 100_000;

impl Evidence for Study {
    type Facts = Facts;

    fn summarise(&self, options: IntervalOptions) -> Result<Summary<Facts>> {
        let named = |entry: &Entry| {
            Ok((entry.metric.name.to_owned(), self.measure_for_report(entry, options)?))
        };
        // A median copies all the times of its condition, so the two are taken in one task, one after the other.
        let both_times = |a: &Entry, b: &Entry| {
            [a, b].iter().all(|it| matches!(it.quantity, Quantity::Seconds(_)))
        };
        let tasks = CATALOGUE.par_chunk_by(both_times);
        let metrics =
            tasks.flat_map_iter(|entries| entries.iter().map(named)).collect::<Result<Vec<_>>>()?;
        let metrics: IndexMap<_, _> = metrics.into_iter().collect();
        let facts = Facts::of(self, answer::leads(self, &metrics));
        let mut notes = self.notes();
        let main = facts.main_entry();
        if options.method != Some(Method::T) {
            notes.extend(too_wide(&metrics[main.metric.name]));
        }
        let answer = answer::answer(&facts, &metrics, options.confidence);
        Ok(Summary { facts, answer, metrics, notes })
    }

    fn doubts(&self) -> &[Doubt] {
        &self.doubts
    }

    fn doubts_on(
        &self,
        metric: &Metric,
        options: IntervalOptions,
        verdict: Verdict,
    ) -> Result<Vec<Doubt>> {
        let (entry, is_deciding) = (entry(metric.name)?, verdict != Verdict::InsufficientEvidence);
        let mut doubts = Vec::new();
        for study in [self].into_iter().chain(self.versus.as_deref()) {
            doubts.extend(study.doubts_on_plan(entry, options.declared, is_deciding));
            if is_deciding {
                doubts.extend(study.doubt_on_columns(entry));
                doubts.extend(study.doubt_on_second_look(entry, options.declared));
                doubts.extend(study.doubts_on_groups(entry));
            }
        }
        Ok(doubts)
    }

    fn settle(&self, rule: &Rule, premises: &mut Premises) {
        let Ok(entry) = entry(rule.metric.name) else { return };
        self.settle_plan(entry, rule.declared, premises);
        if !self.from_file.assigned.is_empty() {
            premises.insert(Premise::NoRowLost, TermState::Shown);
        }
        if self.on_second_looks(entry).is_some() {
            let is_declared = self.declares_second_look(rule.declared);
            premises.insert(
                Premise::NotASecondLook,
                if is_declared { TermState::Declared } else { TermState::Harmless },
            );
        }
    }

    fn measure_if(
        &self,
        metric: &Metric,
        options: IntervalOptions,
        assumed: &[Assumption],
    ) -> Result<Measure> {
        let entry = entry(metric.name)?;
        match &self.versus {
            Some(others) => self.measure_versus(others, entry, options, assumed),
            None => {
                let measure = self.measure_alone(entry, options, assumed)?;
                let hold = self.hold_on(entry, options, assumed);
                Ok(if metric.approximate.is_empty() && !measure.approximate {
                    Measure { hold, ..measure }
                } else {
                    measure.held(metric, options, hold)
                })
            }
        }
    }

    fn measure_first(
        &self,
        people: usize,
        metric: &Metric,
        options: IntervalOptions,
    ) -> Option<Result<Measure>> {
        let (method, tail) = (metric.method(options.method), options.confidence.tail());
        Some(
            entry(metric.name).and_then(|entry| self.measure_of_first(people, entry, method, tail)),
        )
    }

    fn difference_from(
        &self,
        other: &Self,
        options: IntervalOptions,
    ) -> Result<Option<(&'static Metric, Measure)>> {
        self.main_difference_from(other, options)
    }

    fn advice(&self, metric: &Metric, measure: &Measure, bar: Bar) -> Option<String> {
        let (name, [low, high]) = (metric.name, measure.estimate_range?);
        let claim =
            entry(name).ok().filter(|_| self.versus.is_none())?.quantity.outcome_and_claim();
        Some(match claim {
            _ if low < high && (low..=high).contains(&bar.level()) => {
                "The missing decisions alone leave it open, so no number of people would settle it. Try to recover them.".into()
            }
            Some((_, StudyClaim::ForTeam)) => format!(
                "This claim allows one look, so settling it takes a fresh study with more cases. A plan for `{name}` with this study as its pilot finds how many."
            ),
            _ => format!("A plan for `{name}` with this study as its pilot finds how large a study would settle it."),
        })
    }

    fn narrower_claim(
        &self,
        metric: &Metric,
        options: IntervalOptions,
        bar: Bar,
    ) -> Result<Option<NarrowerClaim>> {
        self.narrower_than(entry(metric.name)?, options, bar)
    }
}

fn outcome_of(entry: &Entry) -> Outcome {
    entry.quantity.outcome_and_claim().map_or(Outcome::Accuracy, |pair| pair.0)
}

impl Study {
    /// The measure, with the bounds of its other methods.
    fn measure_for_report(&self, entry: &Entry, options: IntervalOptions) -> Result<Measure> {
        let claim = entry.quantity.outcome_and_claim().map(|pair| pair.1);
        let decisions =
            self.from_file.decisions_of_all_groups.unwrap_or(self.decisions.all().len());
        if matches!(claim, Some(StudyClaim::ForTeam | StudyClaim::InGeneral))
            && decisions > MOST_DECISIONS_BY_CASE
        {
            let reason = format!(
                "For a file of over {} decisions, it is worked out only when a rule names it.",
                thousands(MOST_DECISIONS_BY_CASE as u64)
            );
            return Ok(Measure::undefined(entry.metric.methods[0], reason));
        }
        let mut measure = self.measure(&entry.metric, options)?;
        measure.approximate |= measure.is_too_narrow();
        for other in entry.metric.offered() {
            if other != measure.method {
                measure.add_other(&self.measure_alone(
                    entry,
                    IntervalOptions { method: Some(other), ..options },
                    &[],
                )?);
            }
        }
        if claim == Some(StudyClaim::InGeneral) && measure.estimate.is_some() {
            measure.obuchowski_rockette =
                self.reader_analysis(outcome_of(entry), options.confidence.tail()).map(Box::new);
        }
        Ok(measure)
    }

    fn hold_on(
        &self,
        entry: &Entry,
        options: IntervalOptions,
        assumed: &[Assumption],
    ) -> Option<Hold> {
        let hold = |entry| self.hold(entry, options.declared, assumed);
        match entry.quantity {
            Quantity::Seconds(_) => {
                let hold = Hold::manual_review(
                    "describes_only",
                    "A median time only describes the study, and cannot decide a rule. To test speed, read the times as a score.",
                );
                Some(self.repeats_in(entry.quantity).into_iter().fold(hold, Hold::along_with))
            }
            Quantity::Pooled(rate) => hold(entry).map(|held| {
                match entries_for(&[Quantity::PerPerson(rate)]).find(|twin| hold(twin).is_none()) {
                    Some(twin) => {
                        held.and(&format!("A rule on `{}` can decide.", twin.metric.name))
                    }
                    None => held,
                }
            }),
            _ => hold(entry),
        }
    }
}
