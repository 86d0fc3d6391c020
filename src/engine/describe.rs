//! The report on a file and on each of its groups.

use super::Options;
use super::kind::Facts;
use super::report::{GroupDifference, Report};
use crate::base::error::{Error, Result};
use crate::measure::{Bar, Evidence, Inquiry, Measure, Reading, Readings, Rule, Ruling, Source};
use crate::table::Filter;

/// With more groups than this, each is set against the first alone.
const MOST_GROUPS_IN_PAIRS: usize = 6;

/// The report on a file, with its groups and without any verdict.
pub(super) fn describe<S: Source>(
    file: &Readings<S>,
    facts: fn(<S::Evidence as Evidence>::Facts) -> Facts,
    options: &Options,
) -> Result<Report> {
    let intervals = options.for_intervals();
    let report_on = |rows: &Reading<S::Evidence>, judge: &dyn Fn(&Rule) -> Result<Ruling>| {
        let mut summary = rows.evidence.summarise(intervals)?;
        let (answer, held) = summary.answer.worded(judge)?;
        summary.add_doubts(rows.doubts());
        Ok::<_, Error>((Report::new(summary, answer, facts, intervals.confidence), held))
    };
    let (mut report, _) =
        report_on(&*file.whole()?, &|claim| file.judge(claim, intervals, Inquiry::Whole))?;
    let Some(column) = &options.by else { return Ok(report) };
    let groups = file.groups(column)?;
    for (place, (value, group)) in groups.iter().enumerate() {
        let judge = |claim: &Rule| file.judge_group(claim, [column, value], intervals);
        let (mut own, held) = report_on(group, &judge)?;
        // Tables of groups show no answer, so the interval itself must say that it is held.
        held.into_iter().for_each(|(metric, hold)| own.metrics[metric].hold = Some(hold));
        report.groups.insert(value.clone(), own);
        let earlier = if groups.len() <= MOST_GROUPS_IN_PAIRS { place } else { place.min(1) };
        for (versus, other) in &groups[..earlier] {
            let Some((metric, mut measure)) =
                group.evidence.difference_from(&other.evidence, intervals)?
            else {
                continue;
            };
            let is_in_doubt = group.doubts().chain(other.doubts()).next().is_some();
            if let Some(bar) = side_of_zero(&measure).filter(|_| is_in_doubt) {
                let [filters, versus] =
                    [value, versus].map(|it| Filter::keeping(column, it).into());
                let claim = Rule { filters, versus, ..Rule::new(metric, bar) };
                measure.hold =
                    measure.hold.or(file.judge(&claim, intervals, Inquiry::Whole)?.hold());
            }
            let (group, versus, metric) = (value.clone(), versus.clone(), metric.name.into());
            report.differences.push(GroupDifference { group, versus, metric, measure });
        }
    }
    Ok(Report { by: Some(column.clone()), ..report })
}

/// The bar at zero that an interval clears, if it clears one.
fn side_of_zero(measure: &Measure) -> Option<Bar> {
    let interval = measure.interval()?;
    let above = (interval.lower > 0.0).then_some(Bar::Minimum(0.0));
    above.or((interval.upper < 0.0).then_some(Bar::Maximum(0.0)))
}
