//! The routing of new cases, as text.

use super::deferral::classifier_sentence;
use super::percent;
use crate::base::wording::{counted, thousands};
use crate::defer::route::{Assignment, Decider, Routing};
use crate::render::outline::Listing;
use crate::render::terminal::Text;

const MOST_CASES: usize = 10;

impl Routing {
    /// The answer, in a sentence.
    pub(in crate::render) fn headline(&self) -> String {
        let kept = self.assignments.iter().filter(|it| it.decision.is_some()).count();
        format!(
            "Of {}, people get {} and the classifier keeps {}.",
            counted(self.assignments.len() as u64, "new case", "new cases"),
            thousands((self.assignments.len() - kept) as u64),
            thousands(kept as u64)
        )
    }

    pub(in crate::render) fn setting(&self) -> String {
        format!(
            "The cases of {} go where they are expected to cost least, within the capacities. A false \
             negative costs 1 and a false positive {}. The expected total cost is {:.1}, against \
             {:.1} if the classifier decided every case. The estimates rest on {} by people in {}. {}",
            self.routed,
            self.false_positive_cost,
            self.expected_cost,
            self.expected_cost_model_only,
            counted(self.past_decisions as u64, "past decision", "past decisions"),
            self.source,
            classifier_sentence(self.score.as_deref(), self.threshold),
        )
    }

    pub(in crate::render) fn tables(&self) -> [Listing; 2] {
        let decider = |Decider { name, capacity, assigned, past }: &Decider| {
            let past = past.iter().flat_map(|it| {
                [
                    thousands(it.cases as u64),
                    percent(it.false_positive_rate),
                    percent(it.false_negative_rate),
                ]
            });
            let now = [name.clone(), thousands(*assigned as u64), thousands(*capacity as u64)];
            now.into_iter().chain(past).chain(std::iter::repeat("-".into())).take(6).collect()
        };
        let case = |Assignment { case, decider, decision, expected_cost }: &Assignment| {
            let decision = decision.clone().unwrap_or_default();
            vec![case.clone(), decider.clone(), decision, format!("{expected_cost:.4}")]
        };
        let header = [
            "decider",
            "new cases",
            "capacity",
            "past cases",
            "false positives",
            "false negatives",
        ];
        [
            Listing::first(
                usize::MAX,
                "Each decider's new cases and past mistakes",
                &header,
                self.deciders.iter().map(decider),
            ),
            Listing::first(
                MOST_CASES,
                "The new cases",
                &["case", "decider", "decision", "expected cost"],
                self.assignments.iter().map(case),
            ),
        ]
    }

    pub(in crate::render) fn caveats(&self) -> Vec<String> {
        let mut caveats: Vec<_> = self.notes.iter().map(|note| note.message.clone()).collect();
        caveats.extend(self.team_model.and_then(|quality| quality.auc).map(|auc| {
            format!(
                "On past decisions that were held out, the model tells right ones from wrong ones with \
                 an AUC of {auc:.2}, where 0.5 is guessing."
            )
        }));
        caveats.extend([
            "The expected costs are the models' own estimates. They have no guarantee, and tend to be \
             too low, because each case goes to whoever looks best."
                .into(),
            "If past cases were handed out by something that is not in the table, those who got the \
             hard ones look worse than they are."
                .into(),
        ]);
        caveats
    }

    pub(crate) fn text(&self) -> Text {
        Text::comparison(&self.headline(), &self.setting(), &self.tables(), &self.caveats())
    }
}
