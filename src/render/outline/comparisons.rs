//! The tables that set the arms or the groups of a study against each other.

use super::Listing;
use crate::engine::{Facts, Report};
use crate::measure::{Measure, Metric};
use crate::study::entry;

/// One pair of arms on one outcome.
pub(crate) struct ContrastRow<'a> {
    pub label: String,
    pub metric: &'static Metric,
    pub measure: &'a Measure,
}

/// For each main outcome, a row for each pair of arms. All pairs get the claim that leads the
/// report, unless their own design cannot make it.
pub(crate) fn contrast_rows(report: &Report) -> Vec<Vec<ContrastRow<'_>>> {
    let leads = |report: &Report| match &report.facts {
        Facts::Study(facts) => facts.lead_entries().map(|entry| &entry.metric).collect(),
        _ => Vec::new(),
    };
    let of_outcome = |(place, shared): (usize, &'static Metric)| {
        let rows = report.contrasts.iter().filter_map(|contrast| {
            let measured = |metric: &'static Metric| {
                Some((
                    metric,
                    contrast.metrics.get(metric.name).filter(|it| it.estimate.is_some())?,
                ))
            };
            let (metric, measure) =
                measured(shared).or_else(|| measured(leads(contrast).get(place)?))?;
            Some(ContrastRow {
                label: format!("{} less {}", contrast.with.as_ref()?, contrast.without.as_ref()?),
                metric,
                measure,
            })
        });
        rows.collect()
    };
    leads(report)
        .into_iter()
        .enumerate()
        .filter(|_| report.contrasts.len() > 1)
        .map(of_outcome)
        .collect()
}

fn row(label: String, metric: &Metric, measure: &Measure) -> Vec<String> {
    let estimate = measure.estimate.map_or(String::new(), |estimate| metric.figure(estimate));
    let span =
        measure.interval().map_or("none".into(), |found| metric.span(found.lower, found.upper));
    let mark = match &measure.hold {
        _ if measure.approximate => " (approximate)",
        Some(_) => " (held)",
        None => "",
    };
    vec![label, estimate, span, format!("{}{mark}", metric.name)]
}

pub(super) fn contrasts(report: &Report) -> Listing {
    let rows =
        contrast_rows(report).into_iter().flatten().map(|it| row(it.label, it.metric, it.measure));
    let title = "Each pair of arms (the intervals are not adjusted for multiple comparisons)";
    Listing { title: title.into(), header: super::header(report, "arms", ""), rows: rows.collect() }
}

pub(super) fn differences(report: &Report) -> Listing {
    let rows = report.differences.iter().filter_map(|it| {
        Some(row(
            format!("{} less {}", it.group, it.versus),
            &entry(&it.metric).ok()?.metric,
            &it.measure,
        ))
    });
    let by = report.by.as_deref().unwrap_or_default();
    Listing {
        title: format!("Differences between groups by {by}"),
        header: super::header(report, by, ""),
        rows: rows.collect(),
    }
}

pub(super) fn omnibus(report: &Report) -> Listing {
    let rows = report.omnibus.iter().map(|(name, test)| {
        vec![
            name.clone(),
            format!("{:.2}", test.f),
            format!("{:.0} and {:.1}", test.df1, test.df2),
            format!("{:.3}", test.p),
        ]
    });
    let header = ["metric", "F", "degrees of freedom", "p"].map(String::from).into();
    Listing {
        title: "Whether all the arms are alike (approximate)".into(),
        header,
        rows: rows.collect(),
    }
}
