//! Whether chance chose the split and the order: what is known of that, and what a rule must do
//! where it is not.

mod balance;
mod copies;
mod lean;
mod reading;

use std::sync::OnceLock;

use self::balance::Balance;
use self::lean::{Lean, Surprise};
use super::Study;
use super::catalogue::Entry;
use super::counting::{Counting, SuitePart, Worth};
use super::design::Design;
use crate::measure::{
    Alternative, Assumption, Declarations, Doubt, Guard, Premise, Premises, Term, TermState,
};
use crate::table::Flag;

/// What chance should have chosen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Aspect {
    Split,
    Order,
}

/// What has been worked out from the plan alone. Each list is by [`SuitePart`].
#[derive(Clone, Debug, Default)]
pub(super) struct Dealing {
    times: OnceLock<Vec<f32>>,
    has_copies: OnceLock<bool>,
    leans: [[OnceLock<Lean>; 2]; SuitePart::COUNT],
    /// Over neither, cases, periods, and both.
    balances: [[OnceLock<Balance>; 4]; SuitePart::COUNT],
}

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    /// The design or the metric has no such thing.
    Void,
    Settled(TermState),
    /// The file shows too little for a balanced reading.
    Unknown,
    Unsettled,
}

impl Aspect {
    const BOTH: [Self; 2] = [Self::Split, Self::Order];

    /// The field that `--planned` names.
    pub(super) fn field(self) -> &'static str {
        ["condition", "order"][self as usize]
    }

    fn term(self) -> Term {
        [Term::FairSplit, Term::FairOrder][self as usize]
    }

    fn code(self) -> &'static str {
        ["split_not_random", "blocked_order"][self as usize]
    }

    fn leaning(self) -> &'static str {
        [
            "Some cases showed the output far more often than others, so easy cases can look like its effect.",
            "People met the output at the same stages of their work, so practice can look like its effect.",
        ][self as usize]
    }

    fn question(self) -> String {
        let question = [
            "Did chance choose which cases showed the output?",
            "Did chance choose each person's order?",
        ];
        Flag::new("planned", self.field()).answers(question[self as usize])
    }
}

impl Study {
    fn lean(&self, part: SuitePart, aspect: Aspect) -> Lean {
        *self.dealing.leans[part as usize][aspect as usize]
            .get_or_init(|| Lean::of(self, part, aspect))
    }

    fn balance(&self, part: SuitePart, [cases, periods]: [bool; 2]) -> &Balance {
        self.dealing.balances[part as usize][usize::from(cases) + 2 * usize::from(periods)]
            .get_or_init(|| Balance::of(self, part, [cases, periods]))
    }

    /// When each decision was made, as a share of that person's work.
    fn times(&self) -> &[f32] {
        self.dealing.times.get_or_init(|| balance::times(&self.decisions, self.layout.is_in_turn))
    }

    fn has_copies(&self) -> bool {
        *self
            .dealing
            .has_copies
            .get_or_init(|| copies::splits_repeat(&self.decisions, self.layout.cases.len()))
    }

    /// Whether people share a few splits of these cases among them.
    pub(super) fn has_forms(&self, part: SuitePart) -> bool {
        self.lean(part, Aspect::Split).of_decisions > Surprise::None || self.has_copies()
    }

    fn has(&self, aspect: Aspect) -> bool {
        match self.design {
            Design::BetweenPeople => false,
            Design::BeforeAfter => self.from_file.is_totals,
            Design::Crossover => aspect == Aspect::Order,
            Design::Crossed | Design::Sparse | Design::Mixed => true,
        }
    }

    fn is_unknown(&self, aspect: Aspect) -> bool {
        let (unknown, all) = match aspect {
            _ if self.from_file.is_totals => (1, 1),
            Aspect::Split => (
                self.layout.cases_met().filter(|it| it.people == 1).count(),
                self.layout.cases_met().count(),
            ),
            Aspect::Order if self.layout.is_in_turn => (0, 1),
            Aspect::Order => {
                (self.times().iter().filter(|it| it.is_nan()).count(), self.times().len())
            }
        };
        2 * unknown > all
    }

    /// A record or a declaration settles an aspect, unless the file plainly contradicts it.
    fn standing(&self, aspect: Aspect, entry: &Entry, declared: Declarations) -> Standing {
        let metric = &entry.metric;
        let Some(counting) = Counting::of(entry.quantity)
            .filter(|_| self.has(aspect) && metric.rests_on(aspect.term()))
        else {
            return Standing::Void;
        };
        let is_planned = self.from_file.planned.contains(&aspect.field());
        let is_at_random = aspect == Aspect::Split && declared.cases_assigned_at_random;
        // These declarations hold however alike people's plans are.
        let is_exempt = is_planned && counting.side.is_some()
            || is_at_random && metric.rests_on(Term::CasesAsUnits)
            || aspect == Aspect::Order
                && declared.no_period_effect
                && metric.rests_on(Term::NoPeriodEffect);
        let word = match self.from_file.assigned.contains(&aspect.field()) {
            true => Some(TermState::Shown),
            false => (is_planned || is_at_random).then_some(TermState::Declared),
        };
        match word.filter(|_| self.lean(counting.dealt(), aspect).of_people < Surprise::Plain) {
            Some(state) => Standing::Settled(state),
            None if is_exempt => Standing::Settled(TermState::Declared),
            None if self.is_unknown(aspect) => Standing::Unknown,
            None => Standing::Unsettled,
        }
    }

    fn standings(&self, entry: &Entry, declared: Declarations) -> [Standing; 2] {
        Aspect::BOTH.map(|aspect| self.standing(aspect, entry, declared))
    }

    /// What would settle an aspect that leans.
    fn remedy(&self, aspect: Aspect, entry: &Entry, counting: Counting) -> String {
        let (flag, metric) = (Flag::new("planned", aspect.field()), &entry.metric);
        match aspect {
            _ if counting.side.is_some() => flag.answers("Is the rule meant to speak only for the decisions as they were dealt?"),
            _ if self.lean(counting.dealt(), aspect).of_people < Surprise::Plain => aspect.question(),
            Aspect::Split if metric.rests_on(Term::CasesAsUnits) => {
                "Did chance give each case its condition? If so, add `cases_assigned_at_random: true` to the rule.".into()
            }
            Aspect::Split => "Chance cannot explain that. Draw a fresh random split for each person.".into(),
            Aspect::Order => "Chance cannot explain that. Shuffle each person's cases, or let chance choose their first condition.".into(),
        }
    }

    /// The guards on a plan that leaves nothing to balance, or that is too regular for this claim.
    pub(super) fn guards_on_plan(&self, entry: &Entry, declared: Declarations) -> Vec<Guard> {
        let (Some(counting), mut guards) = (Counting::of(entry.quantity), Vec::new()) else {
            return Vec::new();
        };
        let part = counting.dealt();
        for (aspect, standing) in Aspect::BOTH.into_iter().zip(self.standings(entry, declared)) {
            if matches!(standing, Standing::Void | Standing::Unknown) {
                continue;
            }
            let (lean, is_split) = (self.lean(part, aspect), aspect == Aspect::Split);
            let is_uneven = lean.of_decisions
                > if standing == Standing::Unsettled { Surprise::None } else { Surprise::Unlikely };
            let (code, message) = if standing == Standing::Unsettled
                && lean.of_people > Surprise::None
                && self.balance(part, [is_split, !is_split]).is_hopeless()
            {
                (
                    aspect.code(),
                    format!("{} {}", aspect.leaning(), self.remedy(aspect, entry, counting)),
                )
            } else if is_split
                && counting.worth == Worth::Rating
                && (is_uneven || self.has_copies())
            {
                ("rated_in_forms", "People were given fixed forms, so their AUCs compare only the cases within each half of a form. Draw a fresh random split for each person.".into())
            } else if !entry.metric.rests_on(Term::IndependentDecisions) {
                continue;
            } else if is_uneven {
                let (code, what) =
                    [("split_uneven", "split"), ("order_uneven", "order")][aspect as usize];
                let remedy = if lean.of_decisions < Surprise::Plain {
                    aspect.question()
                } else {
                    "Use a claim about new people.".into()
                };
                (
                    code,
                    format!(
                        "An `_in_study` metric needs a {what} that was drawn afresh for each person, and this one is too uneven. {remedy}"
                    ),
                )
            } else if is_split && self.has_copies() {
                ("splits_repeat", "Too many people saw the output on the same cases as somebody else, or on exactly the opposite ones. An `_in_study` metric needs a fresh random split for each person.".into())
            } else {
                continue;
            };
            guards.push(Guard::new(code, message, &[aspect.term()]));
        }
        guards
    }

    /// The aspects that nothing can bound, and the balanced reading of those that nothing settles.
    pub(super) fn doubts_on_plan(
        &self,
        entry: &Entry,
        declared: Declarations,
        is_deciding: bool,
    ) -> Vec<Doubt> {
        let Some(counting) = Counting::of(entry.quantity) else { return Vec::new() };
        let (standings, part) = (self.standings(entry, declared), counting.dealt());
        let those = |standing| {
            Aspect::BOTH.into_iter().filter(move |&it| standings[it as usize] == standing)
        };
        let mut doubts =
            Vec::from_iter(those(Standing::Unknown).map(|aspect| self.doubt_on_unknown(aspect)));
        let over @ [cases, periods] = standings.map(|it| it == Standing::Unsettled);
        let Some(worst) =
            those(Standing::Unsettled).rev().max_by_key(|&it| self.lean(part, it).of_people)
        else {
            return doubts;
        };
        if !is_deciding || !self.guards_on_plan(entry, declared).is_empty() {
            return doubts;
        }
        let leans = self.lean(part, worst).of_people > Surprise::None;
        let looks_sound = !leans && self.balance(part, over).exists();
        let next_step = match leans {
            true => self.remedy(worst, entry, counting),
            false => {
                let fields =
                    Vec::from_iter(those(Standing::Unsettled).map(Aspect::field)).join(", ");
                format!(
                    "Did chance deal the work? If so, give the organiser's sheet with --assigned, or add `planned: [{fields}]` under the policy's `input:`."
                )
            }
        };
        let what = if cases && periods {
            "cases and periods"
        } else if cases {
            "cases"
        } else {
            "periods"
        };
        doubts.push(Doubt {
            code: if leans { worst.code() } else { "plan_unrecorded" },
            term: worst.term(),
            alternative: Alternative::Assume(Assumption::Balanced { cases, periods }),
            cause: if leans { worst.leaning() } else { "No record shows how the work was dealt." }
                .into(),
            supposing: format!("decisions are weighted so that {what} cancel"),
            next_step,
            looks_sound,
        });
        doubts
    }

    fn doubt_on_unknown(&self, aspect: Aspect) -> Doubt {
        let (code, cause) = match aspect {
            Aspect::Split => (
                "split_unknown",
                "Most cases were met only once, so nothing shows that those with the output were like the others.",
            ),
            Aspect::Order if self.decisions.position(0).is_some() => (
                "order_unknown",
                "`order` is empty, or the same for decisions of both conditions, so it does not show which came first.",
            ),
            Aspect::Order => (
                "order_unknown",
                "The file has no `order`, so practice could look like the output's effect.",
            ),
        };
        Doubt::open(code, aspect.term(), cause.into(), aspect.question())
    }

    pub(super) fn settle_plan(
        &self,
        entry: &Entry,
        declared: Declarations,
        premises: &mut Premises,
    ) {
        for (premise, standing) in [Premise::RandomSplit, Premise::RandomOrder]
            .into_iter()
            .zip(self.standings(entry, declared))
        {
            match standing {
                Standing::Void => premises.remove(&premise),
                Standing::Settled(state) => premises.insert(premise, state),
                Standing::Unknown | Standing::Unsettled => None,
            };
        }
        if self.design == Design::BetweenPeople && entry.metric.rests_on(Term::AlikeGroups) {
            let state = match Aspect::Split.field() {
                field if self.from_file.assigned.contains(&field) => TermState::Shown,
                field if self.from_file.planned.contains(&field) => TermState::Declared,
                _ => TermState::Trusted,
            };
            premises.insert(Premise::RandomSplit, state);
        }
    }
}
