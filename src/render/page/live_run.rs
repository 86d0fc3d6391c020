//! A live run of an escalation policy, as a page.

use crate::escalate::run_report::{Period, RunReport};
use crate::render::chart::{Axis, Figure, Plot, Series, Tone, Unit};
use crate::render::page::Page;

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
