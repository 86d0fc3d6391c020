//! What a report shows and in what order, whatever it is rendered as.

pub(super) mod comparisons;
pub(crate) mod gated;
pub(super) mod labels;
mod review;
mod study;

use crate::base::note::Note;
use crate::base::wording::{counted, thousands};
use crate::engine::{Facts, Report};
use crate::interval::Method;
use crate::measure::{Measure, Metric, Verdict};
use crate::study::gain_of;

pub(crate) struct Outline {
    /// What the file is, in a sentence.
    pub description: String,
    pub sections: Vec<Section>,
    /// Tables that only this kind of file has.
    pub listings: Vec<Listing>,
    /// The metrics to set side by side for groups.
    pub leading: Vec<&'static Metric>,
    pub cautions: &'static [&'static str],
}

/// Metrics that speak for the same people. The title says for whom.
pub(crate) struct Section {
    pub title: String,
    pub metrics: Vec<&'static Metric>,
}

/// A table, ready to print.
pub(crate) struct Listing {
    pub title: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

pub(super) const ON_TRUST: &str = "The verdict takes these settings on trust";

/// A sentence that starts so and lists `settings`, if there are any.
pub(super) fn listing_settings(start: &str, settings: &[String]) -> Option<String> {
    let quoted: Vec<_> = settings.iter().map(|it| format!("`{it}`")).collect();
    (!quoted.is_empty()).then(|| format!("{start}: {}.", quoted.join(", ")))
}

impl Report {
    pub(super) fn outline(&self) -> Outline {
        match &self.facts {
            Facts::Study(facts) => facts.outline(self),
            Facts::Review(facts) => facts.outline(),
            Facts::Labels(facts) => facts.outline(self),
        }
    }

    /// Whether a metric is shown at once. An outcome has one interval for its gain there: a rule's, or else the lead's.
    pub(super) fn is_main(&self, metric: &Metric) -> bool {
        let (Facts::Study(facts), Some((outcome, claim))) = (&self.facts, gain_of(metric.name))
        else {
            return true;
        };
        let lead = facts
            .lead_entries()
            .filter_map(|it| gain_of(it.metric.name))
            .find(|it| it.0 == outcome);
        self.rules.iter().all(|rule| gain_of(&rule.metric).is_none_or(|it| it.0 != outcome))
            && lead.or(gain_of(facts.lead_entry().metric.name)).is_none_or(|it| it.1 == claim)
    }

    /// The first sentence of any rendering: the verdict if there is one, else the main finding.
    pub(super) fn headline(&self) -> String {
        let Some(verdict) = self.verdict else { return self.answer.clone() };
        let alike = self.rules.iter().filter(|rule| rule.verdict == verdict).count();
        let outcome = match (verdict, alike == 1) {
            (Verdict::Pass, true) => "is met",
            (Verdict::Pass, false) => "are met",
            (Verdict::Fail, true) => "is broken",
            (Verdict::Fail, false) => "are broken",
            (Verdict::InsufficientEvidence, _) => "cannot be settled on this evidence",
            (Verdict::ManualReview, _) => "must be judged by a person",
        };
        let rules = crate::base::wording::some_of(alike, self.rules.len(), "rule");
        format!("{}: {rules} {outcome}.", verdict.name())
    }

    /// Which rows the verdict leaves out and what it takes on trust, in whole sentences.
    pub(super) fn provisos(&self) -> Vec<String> {
        let declared = listing_settings(ON_TRUST, &self.declarations);
        let filters = self.filters.iter().map(ToString::to_string);
        let sealed = self.seal.iter().map(ToString::to_string);
        filters.chain(declared).chain(sealed).chain(self.overrides.iter().cloned()).collect()
    }

    /// The whole file's notes, then those that only a group or a pair of arms has.
    pub(super) fn note_lines(&self) -> Vec<String> {
        let whole = self.notes.iter().map(|note| format!("`{}`: {}", note.code, note.message));
        let is_new = |note: &&Note| self.notes.iter().all(|whole| whole.code != note.code);
        let groups = self.groups.iter().map(|(value, group)| (format!("group {value}"), group));
        let contrasts = self.contrasts.iter().filter_map(|it| {
            Some((format!("{} against {}", it.with.as_ref()?, it.without.as_ref()?), it))
        });
        let of_groups = groups.chain(contrasts).flat_map(|(name, part)| {
            let line = move |note: &Note| format!("`{}` in {name}: {}", note.code, note.message);
            part.notes.iter().filter(is_new).map(line)
        });
        whole.chain(of_groups).collect()
    }
}

impl Listing {
    pub(crate) fn new(
        title: impl Into<String>,
        header: &[impl AsRef<str>],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> Self {
        let header = header.iter().map(|name| name.as_ref().into()).collect();
        Self { title: title.into(), header, rows: rows.into_iter().collect() }
    }

    /// The first `most` rows; the title says how many more there are.
    pub(crate) fn first(
        most: usize,
        title: &str,
        header: &[&str],
        rows: impl ExactSizeIterator<Item = Vec<String>>,
    ) -> Self {
        let title = match rows.len() {
            all if all > most => {
                format!("{title} ({most} of {}; --json has them all)", thousands(all as u64))
            }
            _ => title.into(),
        };
        Self::new(title, header, rows.take(most))
    }

    pub(crate) fn without_empty_columns(mut self) -> Self {
        for column in (0..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[column].is_empty()) {
                self.header.remove(column);
                self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }
}

impl Outline {
    /// The other claims about each outcome, and the other methods of the leading metric.
    pub(crate) fn aside(&self, report: &Report) -> Listing {
        let mut rows = Vec::new();
        for &metric in self.sections.iter().flat_map(|it| &it.metrics) {
            let Some(measure) = report.metrics.get(metric.name) else { continue };
            // The field's usual method is shown wherever it applies.
            let is_first = self.leading.first().is_some_and(|first| first.name == metric.name);
            let others = Vec::from_iter(
                measure
                    .other_methods
                    .iter()
                    .filter(|it| is_first || *it.0 == Method::ObuchowskiRockette),
            );
            if !report.is_main(metric) || !others.is_empty() {
                rows.extend(row(metric, measure));
            }
            rows.extend(others.into_iter().map(|(method, bounds)| {
                let remark = match bounds.approximate {
                    true => "the same (approximate)".into(),
                    false => format!("the same, with --method {}", method.name()),
                };
                vec![
                    format!("  by {}", method.name()),
                    String::new(),
                    metric.span(bounds.lower, bounds.upper),
                    remark,
                ]
            }));
        }
        Listing {
            title: "Other claims and methods (choose among them before you see the data)".into(),
            header: header(report, "metric", ""),
            rows,
        }
    }

    /// Every table of the report: the sections that have a defined metric, the kind's own, then the groups.
    pub(crate) fn into_tables(self, report: &Report) -> Vec<Listing> {
        let sections = self.sections.iter().map(|section| section.listing(report));
        let groups = self.leading.iter().map(|metric| groups_listing(report, metric));
        sections
            .chain(self.listings)
            .chain(groups)
            .filter(|listing| !listing.rows.is_empty())
            .collect()
    }
}

fn header(report: &Report, first: &str, last: &str) -> Vec<String> {
    vec![
        first.into(),
        "estimate".into(),
        format!("{} interval", report.confidence.percent()),
        last.into(),
    ]
}

impl Section {
    fn listing(&self, report: &Report) -> Listing {
        let main = self.metrics.iter().filter(|metric| report.is_main(metric));
        let rows =
            main.filter_map(|metric| row(metric, report.metrics.get(metric.name)?)).collect();
        Listing { title: self.title.clone(), header: header(report, "metric", ""), rows }
    }
}

fn row(metric: &Metric, measure: &Measure) -> Option<Vec<String>> {
    let span = measure
        .shown_interval()
        .map_or("none".into(), |found| metric.span(found.lower, found.upper));
    let mut remark = match (measure.count, measure.total) {
        (Some(count), Some(total)) => format!("{} of {}", thousands(count), thousands(total)),
        _ => metric.meaning.into(),
    };
    if measure.approximate && !measure.is_too_narrow() {
        remark += " (approximate)";
    }
    if let Some(missing @ 1..) = measure.missing {
        remark += &format!(", {} missing", thousands(missing));
    }
    if let Some(left_out @ 1..) = measure.people_left_out {
        remark += &format!(" ({} never met this)", counted(left_out, "person", "people"));
    }
    Some(vec![metric.name.into(), metric.figure(measure.estimate?), span, remark])
}

fn groups_listing(report: &Report, metric: &Metric) -> Listing {
    let by = report.by.as_deref().unwrap_or_default();
    let row = |(value, group): (&String, &Report)| {
        let measure = group.metrics.get(metric.name)?;
        let estimate = measure.estimate.map_or(String::new(), |estimate| metric.figure(estimate));
        let span = measure
            .shown_interval()
            .map_or("none".into(), |found| metric.span(found.lower, found.upper));
        let remark = match &measure.hold {
            Some(hold) => format!("{}; a rule reads {}", group.facts.size(), hold.verdict().name()),
            None => group.facts.size(),
        };
        Some(vec![value.clone(), estimate, span, remark])
    };
    let rows = report.groups.iter().filter_map(row).collect();
    Listing { title: format!("{} by {by}", metric.name), header: header(report, by, ""), rows }
}
