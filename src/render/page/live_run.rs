//! A live run of an escalation policy.

use super::Page;
use super::escalation::as_typed;
use crate::base::wording::{counted, percent, thousands};
use crate::escalate::Policy;
use crate::escalate::run_report::{Period, RunReport};
use crate::render::chart::{Axis, Figure, Plot, Series, Tone, Unit};
use crate::render::outline::Listing;

impl Period {
    fn last_case(&self) -> u64 {
        self.first_case + self.cases - 1
    }

    fn interval(&self) -> Option<String> {
        Some(format!("{} to {}", percent(self.risk_lower?), percent(self.risk_upper?)))
    }
}

impl RunReport {
    /// The answer, in a few sentences.
    fn headline(&self) -> String {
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

    fn setting(&self) -> String {
        let meaning = "Risk is the share of all cases that are decided wrongly without a person.";
        self.warning.iter().fold(meaning.into(), |meaning, warning| format!("{warning} {meaning}"))
    }

    fn table(&self) -> Listing {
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

    fn caveats(&self) -> Vec<String> {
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
                 To measure the risk, start a new state with the default policy, tracking_se."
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
}

impl RunReport {
    pub(crate) fn page(&self) -> Page {
        let mut page = Page::new(format!("Live escalation: {}", self.source), self.headline());
        page.paragraph(self.setting());
        if !self.periods.is_empty() {
            page.heading("The run so far").figure(self.query_rate()).figures(self.risk());
            page.table(self.table());
        }
        page.heading("Notes").bullets(self.caveats()).source("State", &self.source);
        page
    }

    fn plot(&self, name: &str) -> Plot {
        let cases = Axis::new("cases so far", Unit::Count).including(&[0.0]);
        Plot::new(cases, Axis::new(name, Unit::Percent).including(&[0.0]))
    }

    fn query_rate(&self) -> Figure {
        let point = |it: &Period| Some((it.last_case() as f64, it.query_rate?));
        let series = Series::new("", Tone::Blue, self.periods.iter().filter_map(point));
        Figure::new("query-rate", "Query rate over time", self.plot("query rate").line(series))
            .caption(
                "Each point is the share that went to a person, of the cases since the last point.",
            )
    }

    fn risk(&self) -> Option<Figure> {
        let point =
            |it: &Period| Some((it.last_case() as f64, it.risk?, it.risk_lower?, it.risk_upper?));
        let series = Series::new("", Tone::Blue, self.periods.iter().filter_map(point));
        let plot = self.plot("risk").dots(series).level("tolerance", self.tolerance);
        let caption = format!(
            "Each point is estimated from the spot checks since the last point, with its {} interval.",
            self.confidence.percent()
        );
        self.whole.risk.map(|_| Figure::new("risk", "Risk over time", plot).caption(caption))
    }
}
