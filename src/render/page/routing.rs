//! The routing of new cases.

use super::deferral::classifier_sentence;
use super::{Page, percent};
use crate::base::wording::{counted, thousands};
use crate::defer::route::{Assignment, Decider, Routing, Saving};
use crate::render::chart::{Axis, Figure, Intervals, Span, Tone, Unit};
use crate::render::outline::Listing;

const MOST_CASES: usize = 10;

impl Routing {
    /// The answer, in a sentence.
    fn headline(&self) -> String {
        let kept = self.assignments.iter().filter(|it| it.decision.is_some()).count();
        format!(
            "Of {}, people get {} and the classifier keeps {}.",
            counted(self.assignments.len() as u64, "new case", "new cases"),
            thousands((self.assignments.len() - kept) as u64),
            thousands(kept as u64)
        )
    }

    fn setting(&self) -> String {
        format!(
            "The cases of {} go where they are expected to cost least, within the capacities. A false \
             negative costs 1 and a false positive {}. The choice rests on {} by people in {}. {}",
            self.routed,
            self.false_positive_cost,
            counted(self.past_decisions as u64, "past decision", "past decisions"),
            self.source,
            classifier_sentence(self.score.as_deref(), self.threshold),
        )
    }

    fn saving(&self) -> String {
        let Some(Saving { estimate, lower, upper, confidence, held_out_cases, alone }) =
            &self.saving
        else {
            return format!("No saving is stated, because {}.", self.reason.unwrap_or_default());
        };
        let finding = match (*lower > 0.0, *upper < 0.0) {
            (true, _) => "Routing saves cost",
            (_, true) => "Routing adds cost",
            _ => "The past cases are too few to show a saving",
        };
        format!(
            "{finding}. The classifier alone would cost {alone:.1}, and the saving is {estimate:.1} \
             ({} interval {lower:.1} to {upper:.1}). That is measured on {} that the models were not \
             fitted to. It assumes that those were dealt by lot, as you declared, and that the new \
             cases are like them.",
            confidence.percent(),
            counted(*held_out_cases as u64, "past case", "past cases"),
        )
    }

    fn tables(&self) -> [Listing; 2] {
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

    fn caveats(&self) -> Vec<String> {
        let mut caveats: Vec<_> = self.notes.iter().map(|note| note.message.clone()).collect();
        caveats.extend(self.team_model.and_then(|quality| quality.auc).map(|auc| {
            format!(
                "On past decisions that were held out, the model tells right ones from wrong ones with \
                 an AUC of {auc:.2}, where 0.5 is guessing."
            )
        }));
        caveats.push(
            "A case's expected cost is the models' own guess, and serves only to choose its decider. Do \
             not add those up: they are too low, because each case goes to whoever looks best."
                .into(),
        );
        caveats.extend(self.saving.is_none().then(|| {
            "If past cases were handed out by something that is not in the table, those who got the \
             hard ones look worse than they are."
                .into()
        }));
        caveats
    }
}

impl Routing {
    pub(crate) fn page(&self) -> Page {
        let mut page = Page::new(format!("Routing: {}", self.routed), self.headline());
        page.paragraph(self.saving())
            .paragraph(self.setting())
            .heading("Who gets the cases")
            .figure(self.loads());
        for listing in self.tables() {
            page.table(listing);
        }
        page.heading("Notes").bullets(self.caveats()).source("Past cases", &self.source);
        page
    }

    fn loads(&self) -> Figure {
        let span = |Decider { name, capacity, assigned, .. }: &Decider| Span {
            label: name.clone(),
            estimate: None,
            bounds: Some((0.0, *assigned as f64)),
            figures: format!(
                "{} of at most {}",
                thousands(*assigned as u64),
                thousands(*capacity as u64)
            ),
            tone: Tone::Blue,
        };
        let chart = Intervals::new(
            Axis::new("new cases", Unit::Count),
            self.deciders.iter().map(span).collect(),
        );
        Figure::new("loads", "New cases for each decider", chart)
            .caption("A person gets a case only if they are expected to decide it better than the classifier, or if the classifier has reached its own capacity.")
            .wide()
    }
}
