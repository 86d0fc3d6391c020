//! The worst population that a search found.

use super::Page;
use crate::audit::worst_case::{Population, WorstCase};
use crate::measure::Verdict;
use crate::render::outline::Listing;

pub(crate) fn text(found: &WorstCase) -> String {
    let place = if found.verdict == Verdict::Pass { "within" } else { "beyond" };
    let answer = format!(
        "{}: with {} people, the worst population found makes one side of `{}` miss with chance {:.5}, {place} its limit of {}.",
        found.verdict.name(),
        found.people,
        found.method.name(),
        found.lower_miss.max(found.upper_miss),
        found.limit
    );
    let row = |side: &str, Population { values, weights, mean, miss }: &Population| {
        let parts: Vec<_> = values
            .iter()
            .zip(weights)
            .map(|(value, weight)| format!("{:.2}% gain {value:+.2}", 100.0 * weight))
            .collect();
        vec![
            side.into(),
            format!("{miss:.5}"),
            format!("{mean:+.4}"),
            format!("of whom {}", parts.join(", ")),
        ]
    };
    let rows = [row("lower", &found.lower_population), row("upper", &found.upper_population)];
    let header = ["bound", "misses", "true mean", "people"];
    let mut page = Page::saying(answer, Some(found.verdict));
    page.table(Listing::new("The worst population for each bound", &header, rows)).paragraph(format!(
        "Each chance is worked out exactly. The search tried {} populations with two different gains and {} with three. It can show that a method fails, but cannot prove that it never does.",
        found.pairs, found.triples
    ));
    page.text()
}
