//! The charts of a decision study.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::Page;
use super::report::{axis, span};
use crate::base::wording::{counted, thousands};
use crate::engine::Report;
use crate::render::chart::{Axis, Figure, Intervals, Plot, Series, Stroke, Tone, Unit};
use crate::study::{Facts, Person, entry};

/// With more people than this, lines would hide each other, so discs count them instead.
const MOST_LINES: usize = 100;
const OUTCOMES: [(Ordering, &str, Tone); 3] = [
    (Ordering::Greater, "better", Tone::Blue),
    (Ordering::Equal, "the same", Tone::Grey),
    (Ordering::Less, "worse", Tone::Red),
];

/// A person who has both conditions.
struct Pair<'a> {
    name: &'a str,
    without: f64,
    with: f64,
}

impl Pair<'_> {
    fn outcome(&self) -> Ordering {
        self.with.total_cmp(&self.without)
    }
}

pub(super) fn add_charts(page: &mut Page, facts: &Facts, report: &Report) {
    super::claims::add_charts(page, facts, report);
    // Accuracy leads wherever the study has it.
    if !facts.lead_entry().metric.name.starts_with("accuracy") {
        return;
    }
    let pairs: Vec<_> = facts
        .persons
        .iter()
        .filter_map(|one| Some(Pair { name: &one.name, without: one.without?, with: one.with? }))
        .collect();
    let system = report.metrics.get("system_accuracy").and_then(|measure| measure.estimate);
    page.heading("Who gains and who loses");
    if !pairs.is_empty() {
        page.figures([people(&pairs, facts.persons.len(), system), gains(&pairs)]);
    } else if !facts.persons.is_empty() {
        page.figure(two_groups(&facts.persons, system));
    } else {
        page.paragraph("No person's own figures are shown here. To see them, make the page from the decisions with `--html`.");
    }
    page.heading("How people lean on the output").figures(reliance(report));
}

fn people(pairs: &[Pair], everybody: usize, system: Option<f64>) -> Figure {
    let (mut plot, caption) = match pairs.len() {
        ..=MOST_LINES => {
            (slopes(pairs), "One line for each person, on the decisions that they made.")
        }
        _ => (
            discs(pairs),
            "Each disc's area counts the people near it. Those above the diagonal gain.",
        ),
    };
    if let Some(system) = system {
        plot = plot.level("the system alone", system);
    }
    let mut caption = String::from(caption);
    if let left_out @ 1.. = everybody - pairs.len() {
        let people = counted(left_out as u64, "person", "people");
        caption += &format!(" Not shown: {people} without decisions in both conditions.");
    }
    Figure::new("people", "Each person, without and with the output", plot).caption(caption)
}

/// Adds a stroke for each set of people whose accuracies round alike, on a lattice of `steps`.
/// `shape` gets the two accuracies, the set's size and the largest size, and gives ends and width.
fn bundled(
    mut plot: Plot,
    pairs: &[Pair],
    steps: f64,
    shape: impl Fn((f64, f64), f64, f64) -> ([(f64, f64); 2], f64),
) -> Plot {
    let mut bundles: BTreeMap<_, Vec<&Pair>> = BTreeMap::new();
    for pair in pairs {
        let ends = [pair.without, pair.with].map(|share| (share * steps).round() as u32);
        bundles.entry((pair.outcome(), ends)).or_default().push(pair);
    }
    let largest = bundles.values().map(Vec::len).max().unwrap_or(1) as f64;
    for (outcome, name, tone) in OUTCOMES {
        let alike = bundles.values().filter(|bundle| bundle[0].outcome() == outcome);
        let strokes = alike.map(|bundle| {
            let (without, with) = means(bundle.iter().copied());
            let ([from, to], width) = shape((without, with), bundle.len() as f64, largest);
            let who = match bundle.len() {
                ..=3 => bundle.iter().map(|pair| pair.name).collect::<Vec<_>>().join(", "),
                many => counted(many as u64, "person", "people"),
            };
            let tip = format!("{who}: {:.0}% to {:.0}%", 100.0 * without, 100.0 * with);
            Stroke { from, to, width, opacity: 0.7, tip }
        });
        plot = plot.strokes(name, tone, strokes.collect());
    }
    plot
}

/// Mean accuracy without the output, and with it.
fn means<'a>(pairs: impl ExactSizeIterator<Item = &'a Pair<'a>>) -> (f64, f64) {
    let count = pairs.len() as f64;
    let sums = pairs.fold((0.0, 0.0), |sums, pair| (sums.0 + pair.without, sums.1 + pair.with));
    (sums.0 / count, sums.1 / count)
}

fn slopes(pairs: &[Pair]) -> Plot {
    let sides = Axis::named("the system's output", vec!["without".into(), "with".into()]);
    let plot = Plot::new(sides.margin(0.14), Axis::new("accuracy", Unit::Percent));
    let ends = |(without, with)| [(0.0, without), (1.0, with)];
    bundled(plot, pairs, 1000.0, |shares, size, _| (ends(shares), 1.5 * size.sqrt()))
        .line(Series::new("mean", Tone::Ink, ends(means(pairs.iter()))))
}

fn discs(pairs: &[Pair]) -> Plot {
    let shares = || pairs.iter().flat_map(|pair| [pair.without, pair.with]);
    let (low, high) = (shares().fold(1.0, f64::min), shares().fold(0.0, f64::max));
    let axis = |side| Axis::new(format!("accuracy {side} the output"), Unit::Percent);
    let diagonal = Stroke {
        from: (low, low),
        to: (high, high),
        width: 1.0,
        opacity: 0.6,
        tip: "no change".into(),
    };
    let plot = Plot::new(axis("without"), axis("with")).strokes("", Tone::Grey, vec![diagonal]);
    bundled(plot, pairs, 24.0, |place, size, largest| {
        ([place; 2], (15.0 * (size / largest).sqrt()).max(1.5))
    })
}

fn gains(pairs: &[Pair]) -> Figure {
    let gain = |pair: &Pair| pair.with - pair.without;
    let (low, high) =
        pairs.iter().map(gain).fold((0.0, 0.0), |ends, g| (g.min(ends.0), g.max(ends.1)));
    let wanted = (2.0 * (pairs.len() as f64).sqrt()).clamp(8.0, 24.0);
    // Bins narrower than the steps that gains come in would leave gaps like a comb's.
    let step = pairs.iter().map(|pair| gain(pair).abs()).filter(|g| *g > 0.0).fold(1.0, f64::min);
    let fits = |width: &f64| high - low <= wanted * width && step <= width + 1e-9;
    let width = [0.01, 0.02, 0.05, 0.1].into_iter().find(fits);
    let width = width.unwrap_or(0.2);
    let count = |outcome| pairs.iter().filter(|pair| pair.outcome() == outcome).count() as u64;

    let x = Axis::new("gain in accuracy, in points", Unit::Points);
    let mut plot = Plot::new(x, Axis::new("people", Unit::Count));
    for (outcome, name, tone) in OUTCOMES.into_iter().rev() {
        // Bins are counted outward from zero, so that none mixes the helped with the harmed.
        let mut bins: BTreeMap<u32, f64> = BTreeMap::new();
        for pair in pairs.iter().filter(|pair| pair.outcome() == outcome) {
            *bins.entry((gain(pair).abs() / width - 1e-9).floor() as u32).or_default() += 1.0;
        }
        let sign = f64::from(outcome as i8);
        let bars = bins.into_iter().map(|(bin, n)| (sign * (f64::from(bin) + 0.5) * width, n));
        let series = Series::new(format!("{name}: {}", thousands(count(outcome))), tone, bars);
        plot = plot.bars(series, width * if outcome.is_eq() { 0.2 } else { 0.85 });
    }
    let caption = format!(
        "{} of {} did worse with the output. Some do so by chance, the more so with few cases each.",
        thousands(count(Ordering::Less)),
        counted(pairs.len() as u64, "person", "people")
    );
    Figure::new("gains", "The spread of gains", plot).caption(caption)
}

/// Where nobody has both conditions, the two groups of people are set against each other.
fn two_groups(persons: &[Person], system: Option<f64>) -> Figure {
    let x = Axis::new("accuracy", Unit::Percent);
    let mut plot = Plot::new(x, Axis::new("share of people at or below", Unit::Percent));
    let without: Vec<_> = persons.iter().filter_map(|person| person.without).collect();
    let with = persons.iter().filter_map(|person| person.with).collect();
    for (name, tone, mut shares) in [("without", Tone::Grey, without), ("with", Tone::Blue, with)] {
        shares.sort_by(f64::total_cmp);
        let (mut below, all) = (0.0, shares.len() as f64);
        let steps = shares.chunk_by(|a, b| a == b).flat_map(|alike| {
            let before = below;
            below += alike.len() as f64 / all;
            [(alike[0], before), (alike[0], below)]
        });
        let name = format!("{name} the output: {}", counted(all as u64, "person", "people"));
        plot = plot.line(Series::new(name, tone, steps));
    }
    if let Some(system) = system {
        plot = plot.upright("the system alone", system);
    }
    Figure::new("people", "Each person's accuracy", plot).caption(
        "Nobody has both conditions. The further right a curve lies, the better its group did.",
    )
}

fn reliance(report: &Report) -> Vec<Figure> {
    let chart = |label: &str, rows: &[(&str, &str)], reach: &[f64]| {
        let found = rows.iter().filter_map(|(name, label)| {
            let metric = &entry(name).ok()?.metric;
            Some((metric, span(label, metric, report.metrics.get(*name)?)?))
        });
        let (metrics, spans): (Vec<_>, Vec<_>) = found.unzip();
        let grey = spans.iter().any(|span| span.tone == Tone::Grey);
        let caption = format!(
            "Means over people, with {} intervals.{}",
            report.confidence.percent(),
            if grey { " A grey interval cannot decide a rule on this file." } else { "" }
        );
        Some((Intervals::new(axis(label, metrics.first()?).including(reach), spans), caption))
    };
    let rates = [
        ("under_reliance_per_person", "rejects a right output"),
        ("over_reliance_per_person", "follows a wrong output"),
        ("switch_to_right_per_person", "switches to a right one"),
        ("switch_to_wrong_per_person", "switches to a wrong one"),
    ];
    let effects = [
        ("gain_when_output_right", "the output is right"),
        ("gain_when_output_wrong", "the output is wrong"),
    ];
    let rates = chart("share of such decisions", &rates, &[0.0, 1.0]).map(|(chart, caption)| {
        Figure::new("reliance", "Reliance on right and wrong outputs", chart).caption(caption)
    });
    let effects = chart("gain in accuracy", &effects, &[]).map(|(chart, caption)| {
        let chart = chart.reference("", 0.0);
        Figure::new("gain-by-output", "What right and wrong outputs do", chart).caption(caption)
    });
    rates.into_iter().chain(effects).collect()
}
