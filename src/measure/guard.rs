//! A finding that keeps metrics from deciding, whatever their intervals say.

use super::{Hold, Metric, Term};
use crate::base::note::Note;
use crate::table::quoted;

/// A note that a term is broken. It holds every metric that rests on that term.
#[derive(Clone, Debug)]
pub(crate) struct Guard {
    pub term: Term,
    pub note: Note,
}

impl Guard {
    /// The guard on rows that were selected on `column`. `why` completes "which ...".
    pub(crate) fn after_the_fact(column: &str, why: &str) -> Self {
        let message = format!(
            "Rows were selected on {}, which {why}, so the filter may depend on the outcome. Such a filter can make any rule pass. \
             To decide, select on something that was known beforehand.",
            quoted(column)
        );
        Self { term: Term::FairSelection, note: Note::new("filter_after_the_fact", message) }
    }

    /// The hold that `guards` put on `metric`, if any applies. The first gives the reason.
    pub(crate) fn hold(guards: &[Self], metric: &Metric) -> Option<Hold> {
        let notes = guards.iter().filter(|guard| metric.rests_on(guard.term)).map(|it| &it.note);
        notes.map(|note| Hold::manual_review(&note.code, &note.message)).reduce(Hold::along_with)
    }
}
