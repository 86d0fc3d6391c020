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
    excuses: Vec<Excuse>,
}

/// What a user can declare to lift a guard.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Excuse {
    /// The rule says that chance chose each person's cases.
    CasesAtRandom,
    /// The rule says that chance gave each case its condition, and its claim is about new cases.
    ConditionsAtRandom,
    /// The rule says that people neither improve nor tire.
    NoPeriodEffect,
    /// A test of chance fires on about one honest study in a thousand, and a rate may be meant to
    /// speak for one part of a study, so `--planned` can name this field. It cannot for a metric
    /// that compares the conditions if luck is out of the question.
    RareDraw { field: &'static str, luck: Luck },
    /// `--planned condition` says that the rule speaks only for the decisions as they were dealt.
    AsDealt,
}

/// For which claims an unlucky draw could explain what a guard found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Luck {
    AnyClaim,
    ClaimsOverPeople,
    NoClaim,
}

impl Guard {
    /// `message` gives the cause and then the next step. With no terms, it holds nothing.
    pub(crate) fn new(code: &str, message: impl Into<String>, terms: &[Term]) -> Self {
        let note = Note::new(code, message);
        Self { note, terms: terms.into(), is_lack: false, excuses: Vec::new() }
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
        let flag = Flag::new("planned", column);
        self.note.message += &format!(
            " If its values were fixed beforehand, as practice rounds are, give `{flag}`."
        );
        self
    }

    pub(crate) fn unless(mut self, excuse: Excuse) -> Self {
        self.excuses.push(excuse);
        self
    }

    /// The hold that `guards`, which have no excuses, put on `metric`. The first gives the reason.
    pub(crate) fn hold(guards: &[Self], metric: &Metric) -> Option<Hold> {
        let hold = |guard: &Self| guard.hold_on(metric, Declarations::default(), &[]);
        guards.iter().filter_map(hold).reduce(Hold::along_with)
    }

    /// `planned` has the fields that `--planned` names.
    pub(crate) fn hold_on(
        &self,
        metric: &Metric,
        declared: Declarations,
        planned: &[&str],
    ) -> Option<Hold> {
        let Note { code, message } = &self.note;
        self.terms.iter().find(|&&term| metric.rests_on(term))?;
        if self.is_lack {
            return Some(Hold::insufficient(code, message));
        }
        let compares = metric.rests_on(Term::BothConditions);
        let as_dealt = "the rule is meant to speak only for the decisions as they were dealt";
        let plan = |field, case| {
            (planned.contains(&field), Some(format!("If {case}, give `--planned {field}`.")))
        };
        self.excuses.iter().try_fold(Hold::manual_review(code, message), |hold, excuse| {
            let (is_given, offer) = match *excuse {
                Excuse::CasesAtRandom => (declared.cases_assigned_at_random, None),
                Excuse::NoPeriodEffect => (declared.no_period_effect, None),
                Excuse::ConditionsAtRandom if metric.rests_on(Term::CasesAsUnits) => (
                    declared.cases_assigned_at_random,
                    Some("If chance gave each case its condition, say `cases_assigned_at_random: true` in the rule.".into()),
                ),
                Excuse::AsDealt => plan("condition", as_dealt),
                Excuse::RareDraw { field, .. } if !compares => plan(field, as_dealt),
                Excuse::RareDraw { field, luck } if luck.explains(metric) => {
                    plan(field, "the plan was truly drawn at random, and this draw is just a rare one")
                }
                Excuse::ConditionsAtRandom | Excuse::RareDraw { .. } => (false, None),
            };
            (!is_given).then(|| offer.iter().fold(hold, |hold, offer| hold.and(offer)))
        })
    }
}

impl Luck {
    fn explains(self, metric: &Metric) -> bool {
        self == Self::AnyClaim
            || self == Self::ClaimsOverPeople && !metric.rests_on(Term::IndependentDecisions)
    }
}
