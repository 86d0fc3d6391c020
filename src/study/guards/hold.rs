//! What keeps a metric of a study from deciding a rule. It follows from its terms alone.

use aided_core::{Condition, Quantity, Rate};

use crate::measure::{Assumption, Declarations, Hold, Metric, Term};
use crate::study::Study;
use crate::study::catalogue::Entry;
use crate::study::design::{Design, Misfit};

impl Study {
    /// Why a rule on this metric may not decide. The reason given is the first of: too little to
    /// compare, the design, a guard, and repeats in a pooled rate.
    pub(crate) fn hold(
        &self,
        entry: &Entry,
        declared: Declarations,
        assumed: &[Assumption],
    ) -> Option<Hold> {
        let metric = &entry.metric;
        let of_guards = |is_lack| {
            let guards = self.guards.iter().filter(move |guard| guard.is_lack == is_lack);
            guards.filter_map(move |guard| guard.hold_on(metric, declared))
        };
        let mut own =
            if self.is_guarded { self.guards_on_plan(entry, declared) } else { Vec::new() };
        own.extend(
            self.guard_on_groups(entry.quantity, assumed)
                .into_iter()
                .chain(self.guard_on_time(entry)),
        );
        let own = own.iter().map(|it| {
            it.terms
                .iter()
                .fold(Hold::manual_review(&it.note.code, &it.note.message), |hold, &term| {
                    hold.on(term)
                })
        });
        let misfit = self.wrong_design(metric).map(|hold| hold.on(Term::OneDesign));
        let holds = of_guards(true).chain(misfit).chain(own).chain(of_guards(false));
        holds.chain(self.repeats_in(entry.quantity)).reduce(Hold::along_with)
    }

    fn wrong_design(&self, metric: &Metric) -> Option<Hold> {
        const CODE: &str = "wrong_design";
        // Where nobody has both conditions, or the design is no clear one, a guard says so.
        Some(match self.design.misfit(metric)? {
            Misfit::Pairs if self.design != Design::BetweenPeople => Hold::insufficient(
                CODE,
                "Nobody decided a case both before and after seeing the output, so there is no switch to count.",
            ),
            Misfit::Crossing if self.design.has_pairs() => Hold::manual_review(
                CODE,
                "This measure needs a crossed study, and here people decided each case twice. Use the same metric with `_for_team` in place of `_in_study`.",
            ),
            Misfit::SeparateGroups => Hold::manual_review(
                CODE,
                "This measure needs separate groups, and here some people worked in both conditions. Use the same metric without `_between`.",
            ),
            Misfit::Pairs | Misfit::Crossing | Misfit::BothConditions => return None,
        })
    }

    pub(crate) fn repeats_in(&self, quantity: Quantity) -> Option<Hold> {
        let rate = match quantity {
            Quantity::Pooled(rate) => rate,
            Quantity::Seconds(Condition::With) => Rate::AccuracyWith,
            Quantity::Seconds(Condition::Without) => Rate::AccuracyWithout,
            _ => return None,
        };
        let reason = format!(
            "The same {} recur among these decisions, but this interval is valid only when every decision is independent of the others.",
            self.repeats.in_rate(rate)?
        );
        Some(Hold::manual_review(Hold::NOT_INDEPENDENT, reason).on(Term::NoAlikeGroups))
    }
}
