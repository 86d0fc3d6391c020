//! The catalogues of metrics.

use super::Page;
use crate::engine::Kind;
use crate::measure::{Decides, Metric};
use crate::render::outline::Listing;

pub(crate) fn text() -> String {
    let headline = "These are the metrics that a report gives, and that a rule or a grid can name.";
    let mut page = Page::saying(headline, None);
    for kind in Kind::ALL {
        let (title, rows) = (format!("Metrics of a {}", kind.title()), kind.metrics().into_iter());
        page.table(Listing::new(title, &["metric", "meaning", "methods"], rows.map(row)));
    }
    page.text()
}

fn row(metric: &Metric) -> Vec<String> {
    let methods = metric.methods.iter().map(|method| method.name()).collect::<Vec<_>>().join(", ");
    let decides = match metric.decides {
        Decides::Yes => methods,
        Decides::IfIndependent => format!("{methods}, if no person or case repeats"),
        Decides::IfAllowed => format!("{methods}, with allow_approximate"),
        Decides::Never => "cannot decide a rule".into(),
    };
    vec![metric.name.into(), metric.meaning.into(), decides]
}
