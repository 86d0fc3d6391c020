//! A live run of an escalation policy, as text.

use super::escalation::{as_typed, percent};
use crate::base::wording::{counted, thousands};
use crate::escalate::Policy;
use crate::escalate::run_report::{Period, RunReport};
use crate::render::outline::Listing;
use crate::render::terminal::Text;

impl Period {
    pub(in crate::render) fn last_case(&self) -> u64 {
        self.first_case + self.cases - 1
    }

    fn interval(&self) -> Option<String> {
        Some(format!("{} to {}", percent(self.risk_lower?), percent(self.risk_upper?)))
    }
}

impl RunReport {
    /// The answer, in a few sentences.
    pub(in crate::render) fn headline(&self) -> String {
        let (policy, whole, tolerance) =
            (self.policy.name(), &self.whole, as_typed(self.tolerance));
        let Some(query_rate) = whole.query_rate else {
            return format!("This run of {policy} has not had a case yet.");
        };
        let risk = match (whole.risk, whole.interval(), whole.reason) {
            (Some(risk), Some(interval), _) => format!(
                "Spot checks put its risk at {} ({} interval {interval}), against a tolerance of {tolerance}.",
                percent(risk),
                self.confidence.percent()
            ),
            (.., reason) => {
                format!("Its risk cannot be measured, because {}.", reason.unwrap_or_default())
            }
        };
        let drift = if self.warning.is_some() { " The labels show drift." } else { "" };
        format!(
            "{policy} has had {}, and asked a person about {} of them. {risk}{drift}",
            counted(whole.cases, "case", "cases"),
            percent(query_rate)
        )
    }

    pub(in crate::render) fn setting(&self) -> String {
        let meaning = "Risk is the share of all cases that are decided wrongly without a person.";
        self.warning.iter().fold(meaning.into(), |meaning, warning| format!("{warning} {meaning}"))
    }

    pub(in crate::render) fn table(&self) -> Listing {
        let level = format!("{} interval", self.confidence.percent());
        let header =
            ["cases", "query rate", "waiting", "spot checks", "mistakes found", "risk", &level];
        let row = |period: &Period| {
            let checked = |count: u64| period.risk_upper.map(|_| thousands(count));
            let cells = [
                Some(format!(
                    "{} to {}",
                    thousands(period.first_case),
                    thousands(period.last_case())
                )),
                period.query_rate.map(percent),
                (self.whole.waiting > 0).then(|| thousands(period.waiting)),
                checked(period.spot_checks),
                checked(period.mistakes_found),
                period.risk.map(percent),
                period.interval(),
            ];
            cells.map(Option::unwrap_or_default).into()
        };
        Listing::first(usize::MAX, "Over time", &header, self.periods.iter().map(row))
            .without_empty_columns()
    }

    pub(in crate::render) fn caveats(&self) -> Vec<String> {
        let mut caveats = vec![match (self.risk_bound, self.policy) {
            (Some(bound), Policy::TrackingSe) => format!(
                "The expected risk over this many cases is proved to be at most {} on any stream, \
                 if the person is right.",
                percent(bound)
            ),
            (Some(bound), _) => format!(
                "The expected risk is proved to be at most {}, if the person is right and the cases \
                 do not drift.",
                as_typed(bound)
            ),
            (None, _) => "No proof keeps the risk of this policy under the tolerance.".into(),
        }];
        if self.whole.risk_upper.is_some() {
            caveats.push(
                "The intervals are approximate. The confidence level applies to each one on its own.".into(),
            );
        } else if self.whole.cases > 0 {
            caveats.push(
                "Without spot checks, drift among the cases that the model is sure of can go unseen. \
                 To measure the risk, start a new state with --policy tracking_se, or with \
                 --policy renewed_se --spot-checks 0.05."
                    .into(),
            );
        }
        if self.whole.spot_checks_waiting > 0 {
            caveats.push(format!(
                "{} for a label. The upper bounds count every such check as a mistake.",
                counted(
                    self.whole.spot_checks_waiting,
                    "spot check is waiting",
                    "spot checks are waiting"
                )
            ));
        }
        caveats
    }

    pub(crate) fn text(&self) -> Text {
        let tables = Vec::from_iter((!self.periods.is_empty()).then(|| self.table()));
        Text::comparison(&self.headline(), &self.setting(), &tables, &self.caveats())
    }
}
