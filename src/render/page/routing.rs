//! The routing of new cases, as a page.

use crate::base::wording::thousands;
use crate::defer::route::{Decider, Routing};
use crate::render::chart::{Axis, Figure, Intervals, Span, Tone, Unit};
use crate::render::page::Page;

impl Routing {
    pub(crate) fn page(&self) -> Page {
        let mut page = Page::new(format!("Routing: {}", self.routed), self.headline());
        page.paragraph(self.setting()).heading("Who gets the cases").figure(self.loads());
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
