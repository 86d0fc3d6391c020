//! The worst population that a search found.

use super::Page;
use crate::audit::worst_case::{Population, WorstCase};
use crate::base::wording::counted;
use crate::measure::Verdict;
use crate::render::chart::Unit;
use crate::render::outline::Listing;

pub(crate) fn text(found: &WorstCase) -> String {
    let place = if found.verdict == Verdict::Fail { "beyond" } else { "within" };
    let answer = format!(
        "{}: with {} people, the worst population found makes one side of `{}` miss with chance {:.5}, {place} its limit of {}.",
        found.verdict.name(),
        found.people,
        found.method,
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
        "Each chance is worked out exactly. The search tried {} populations with two different gains and {} with three, in which each gain has at least {} of the people. It can show that a method fails, but cannot prove that it never does.",
        found.pairs, found.triples, Unit::Percent.write(found.least_share)
    ));
    if let Some(first) = &found.first_error {
        let studies = counted(found.errors as u64, "study", "studies");
        page.paragraph(format!("The method failed in {studies}, which count as having no interval. The first error was {first}."));
    }
    page.text()
}
