//! The worst population that a search found, for the terminal.

use crate::audit::worst_case::{Population, WorstCase};
use crate::measure::Verdict;
use crate::render::terminal::{Text, style_of};

pub(crate) fn describe(found: &WorstCase) -> Text {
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
    let mut text = Text::default();
    text.styled(style_of(found.verdict), &answer).heading("The worst population for each bound");
    text.table(&["bound", "misses", "true mean", "people"], &rows).paragraph(&format!(
        "Each chance is worked out exactly. The search tried {} populations with two different gains and {} with three. It can show that a method fails, but cannot prove that it never does.",
        found.pairs, found.triples
    ));
    text
}
