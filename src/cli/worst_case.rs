//! `aided worst-case`.

use super::Status;
use super::output::{print_json, print_text};
use crate::audit::worst_case::{METHODS, MOST_PEOPLE, Population, WorstCase, search};
use crate::base::error::Result;
use crate::interval::{Confidence, Method};
use crate::measure::Verdict;
use crate::render::terminal::{Text, style_of};

/// Search exactly for the population of gains that hurts a method most
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided worst-case --method gaffke --people 10\n\n\
    Exit status: 0 no side misses more than it may, 1 one does, 2 bad input")]
pub(super) struct Args {
    /// betting, gaffke, t or bootstrap
    #[arg(long, default_value = "betting", value_parser = |name: &str| Method::among(name, METHODS))]
    method: Method,
    /// People in each study
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u32).range(2..=MOST_PEOPLE.into()))]
    people: u32,
    /// The chance that the interval should cover the truth
    #[arg(long, value_name = "LEVEL", default_value = "0.95")]
    confidence: Confidence,
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Status> {
    let found = search(args.method, args.people, args.confidence)?;
    if args.json { print_json(&found) } else { print_text(&describe(&found)) }?;
    Ok(found.verdict.exit_status())
}

fn describe(found: &WorstCase) -> Text {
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
        "Each chance is an exact sum. The search covered {} sets of two gains and {} of three, so it can refute a method but not prove one.",
        found.pairs, found.triples
    ));
    text
}
