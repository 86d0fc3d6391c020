//! What a file shows about itself, and which metrics that keeps from deciding.

use super::{Declarations, Hold, Metric, Term};
use crate::base::note::Note;
use crate::table::{Flag, quoted};

/// A note about a file. It holds every metric that rests on one of its terms, whatever the interval.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Guard {
    pub note: Note,
    pub terms: Vec<Term>,
    /// Whether the file has too little to compare, so that there is nothing for a person to judge.
    pub is_lack: bool,
    excuse: Option<Excuse>,
}

/// What a user can declare to lift a guard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Excuse {
    /// The rule says that chance chose each person's cases.
    CasesAtRandom,
    /// The rule says that people neither improve nor tire.
    NoPeriodEffect,
}

impl Guard {
    /// `message` gives the cause and then the next step. With no terms, it holds nothing.
    pub(crate) fn new(code: &str, message: impl Into<String>, terms: &[Term]) -> Self {
        let note = Note::new(code, message);
        Self { note, terms: terms.into(), is_lack: false, excuse: None }
    }

    pub(crate) fn of_lack(code: &str, message: impl Into<String>, term: Term) -> Self {
        Self { is_lack: true, ..Self::new(code, message, &[term]) }
    }

    /// The guard on rows that were selected on `column`. `why` completes "which ...".
    pub(crate) fn after_the_fact(column: &str, why: &str) -> Self {
        let message = format!(
            "Rows were selected on {}, which {why}, so the filter may depend on the outcome. Such a filter can make any rule pass. \
             To decide, select on something that was known beforehand.",
            quoted(column)
        );
        Self::new("filter_after_the_fact", message, &[Term::FairSelection])
    }

    /// Says that the guard would not apply if `column` were planned.
    pub(crate) fn offering_planned(mut self, column: &str) -> Self {
        let question = "Were its values fixed beforehand, as practice rounds are?";
        self.note.message += &format!(" {}", Flag::new("planned", column).answers(question));
        self
    }

    pub(crate) fn unless(self, excuse: Excuse) -> Self {
        Self { excuse: Some(excuse), ..self }
    }

    /// The hold that `guards`, which have no excuses, put on `metric`. The first gives the reason.
    pub(crate) fn hold(guards: &[Self], metric: &Metric) -> Option<Hold> {
        let hold = |guard: &Self| guard.hold_on(metric, Declarations::default());
        guards.iter().filter_map(hold).reduce(Hold::along_with)
    }

    pub(crate) fn hold_on(&self, metric: &Metric, declared: Declarations) -> Option<Hold> {
        let Note { code, message } = &self.note;
        let term = *self.terms.iter().find(|&&term| metric.rests_on(term))?;
        let is_lifted = self.excuse.is_some_and(|excuse| match excuse {
            Excuse::CasesAtRandom => declared.cases_assigned_at_random,
            Excuse::NoPeriodEffect => declared.no_period_effect,
        });
        let hold = if self.is_lack {
            Hold::insufficient(code, message)
        } else {
            Hold::manual_review(code, message)
        };
        (!is_lifted).then(|| hold.on(term))
    }
}
