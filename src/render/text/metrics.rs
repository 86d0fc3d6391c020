//! The catalogues of metrics, for the terminal.

use crate::engine::Kind;
use crate::measure::{Decides, Metric};
use crate::render::terminal::Text;

pub(crate) fn catalogue() -> Text {
    let mut text = Text::default();
    text.heading("These are the metrics that a report gives, and that a rule or a grid can name.");
    for kind in Kind::ALL {
        let rows: Vec<_> = kind.metrics().into_iter().map(row).collect();
        text.heading(&format!("Metrics of a {}", kind.title()))
            .table(&["metric", "meaning", "methods"], &rows);
    }
    text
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
