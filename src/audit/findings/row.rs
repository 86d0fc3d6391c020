//! The figures for one interval in one cell.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};

use super::finding::{Conclusion, PromiseTest};
use super::performance::to_ten_decimals;
use crate::audit::grid::cell_parameters::CellParameters;
use crate::audit::grid::layout::Job;
use crate::audit::run::sums::is_blank;
use crate::audit::{Finding, MethodError, Paired, Performance, Promise, Schedule};
use crate::base::error::Result;

/// Each side of the 95% intervals that show the Monte Carlo error of a row's own figures.
pub(in crate::audit) const DISPLAY_TAIL: f64 = 0.025;

/// The figures for one entry of `intervals` in one cell.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// The name of the block.
    pub block: String,
    /// `coverage`, `rate_at_most`, `mean_at_most`, `wrong_pass` or `false_hold`.
    pub claim: String,
    /// The id of the cell, which follows from its world and parameters.
    pub cell_id: String,
    pub(crate) cell: CellParameters,
    /// The entry's place in its block's `intervals`.
    pub interval: usize,
    /// The name of the metric.
    pub metric: String,
    /// The name of the method.
    pub method: String,
    /// `proved` or `measured`, where a world's methods are of both sorts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guarantee: Option<String>,
    /// With `looks`, the people at the first look.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub looks_from: Option<u32>,
    /// With `looks`, the people who arrive between two looks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub looks_every: Option<u32>,
    /// The most that the claim allows. For coverage, it is the share of misses on each side.
    pub limit: f64,
    /// The mean true value.
    pub truth: Option<f64>,
    /// The studies that were drawn.
    pub replications: u64,
    /// The studies that gave no result.
    pub undefined: u64,
    /// The studies, among those, on which a caller's method gave an error.
    #[serde(default, skip_serializing_if = "is_blank")]
    pub errors: u64,
    /// The first of those errors.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_error: Option<MethodError>,
    /// The intervals that bound only one side. If all do, that side has all of 1 − confidence.
    #[serde(default, skip_serializing_if = "is_blank")]
    pub one_sided: u64,
    /// The studies whose lower bound was above the truth.
    pub lower_misses: u64,
    /// The studies whose upper bound was below the truth.
    pub upper_misses: u64,
    /// With `looks`, the studies that are among both of those, since they missed at different looks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub both_misses: Option<u64>,
    /// The share of intervals that covered the truth.
    pub coverage: Option<f64>,
    /// The lower 95% Monte Carlo bound on the coverage.
    pub coverage_lower: Option<f64>,
    /// The upper 95% Monte Carlo bound on the coverage.
    pub coverage_upper: Option<f64>,
    /// The mean width of the intervals.
    pub mean_width: Option<f64>,
    /// The Monte Carlo standard error of the mean width.
    pub width_se: Option<f64>,
    /// The mean of the estimate less the truth.
    pub bias: Option<f64>,
    /// The Monte Carlo standard error of the bias.
    pub bias_se: Option<f64>,
    /// The empirical and the model standard error, and the other measures of a simulation study.
    #[serde(flatten)]
    pub performance: Performance,
    /// With a `baseline`, this row's figures less that method's.
    #[serde(flatten)]
    pub paired: Option<Box<Paired>>,
    /// With a bar, the share of studies that passed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pass_rate: Option<f64>,
    /// With a bar, the share of studies that failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fail_rate: Option<f64>,
    /// With a bar, the share of studies that neither passed nor failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undecided_rate: Option<f64>,
    /// With `looks` and a bar, the mean number of people at which a study stopped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mean_people: Option<f64>,
    /// Through the gate, the share of studies that a guard or a doubt held.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub held_rate: Option<f64>,
    /// Through the gate, the share of studies whose truth breaks the bar.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub false_rule_rate: Option<f64>,
    /// Through the gate, the share of studies that passed although their truth breaks the bar.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrong_pass_rate: Option<f64>,
    /// What `wrong_pass_rate` would be if the interval alone decided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unguarded_wrong_pass_rate: Option<f64>,
    /// The rate or the mean that the claim is about, unless that is coverage.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured: Option<f64>,
    /// The lower 95% Monte Carlo bound on `measured`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured_lower: Option<f64>,
    /// The upper 95% Monte Carlo bound on `measured`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured_upper: Option<f64>,
    /// The first study that went against the claim, counted from 0.
    pub first_miss: Option<u64>,
    /// Whether the claim was upheld.
    pub finding: Finding,
    /// About how many replications would settle an unresolved row.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replications_needed: Option<u64>,
    /// Why a figure is null.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Row {
    /// The value of one parameter in this row's cell.
    pub fn parameter(&self, name: &str) -> Option<&serde_json::Value> {
        self.cell.get(name)
    }

    pub(in crate::audit) fn new(
        schedule: &Schedule,
        job: &Job,
        interval: usize,
        claim_test: &PromiseTest<'_>,
        Conclusion { finding, replications_needed }: Conclusion,
    ) -> Result<Self> {
        let (block, sums) = (schedule.block(job), claim_test.sums);
        let (check, defined) = (&block.intervals[interval], sums.defined());
        let is_coverage = claim_test.claim == Promise::Coverage;
        let of_coverage = |figure: Option<f64>| {
            figure.filter(|_| is_coverage && defined > 0).map(to_ten_decimals)
        };
        let of_others = |figure: Option<f64>| {
            figure.filter(|_| !is_coverage && defined > 0).map(to_ten_decimals)
        };
        let of_all = |count: u64| {
            check.bar().map(|_| to_ten_decimals(count as f64 / sums.replications as f64))
        };
        let of_gated = |count: u64| {
            (check.is_gated() && defined > 0)
                .then(|| to_ten_decimals(count as f64 / defined as f64))
        };
        let covered = defined - sums.misses();
        let of_two_sides =
            |figure: Option<f64>| of_coverage(figure).filter(|_| sums.one_sided == 0);
        let may_stop_early = check.looks.is_some() && check.bar().is_some();
        let shown = if is_coverage {
            claim_test.bounds_of_rate([covered, defined], 1.0, [DISPLAY_TAIL; 2])?
        } else {
            claim_test.bounds(1.0, DISPLAY_TAIL, DISPLAY_TAIL)?
        };
        let reason = match (defined, is_coverage) {
            (0, _) => Some("No replication gave a result."),
            _ if claim_test.claim == Promise::WrongPass && sums.gate.false_rules == 0 => {
                Some("The truth met the bar in every study, so no pass could be wrong.")
            }
            (_, false) => Some("This claim is not about an interval."),
            _ if sums.one_sided > 0 => {
                Some("An interval with one side has no width and no middle.")
            }
            (1, true) => Some("One replication has no standard error."),
            _ => None,
        };
        Ok(Self {
            block: block.name.clone(),
            claim: claim_test.claim.name().into(),
            cell_id: job.id.clone(),
            cell: job.parameters.clone(),
            interval,
            metric: check.metric.clone(),
            method: check.method.clone(),
            guarantee: check.guarantee.map(Into::into),
            looks_from: check.looks.map(|looks| looks.from),
            looks_every: check.looks.map(|looks| looks.every),
            limit: (claim_test.limit * 1e16).round() / 1e16,
            truth: sums
                .truth
                .mean(defined)
                .filter(|_| is_coverage || check.is_gated())
                .map(to_ten_decimals),
            replications: sums.replications,
            undefined: sums.undefined,
            errors: sums.errors,
            first_error: sums.first_error.clone(),
            one_sided: sums.one_sided,
            lower_misses: sums.lower_misses,
            upper_misses: sums.upper_misses,
            both_misses: check.looks.map(|_| sums.looks.both_missed),
            coverage: of_coverage(Some(covered as f64 / defined as f64)),
            coverage_lower: of_coverage(Some(shown.lower)),
            coverage_upper: of_coverage(Some(shown.upper)),
            mean_width: of_two_sides(sums.width.mean(defined)),
            width_se: of_two_sides(sums.width.standard_error(defined)),
            bias: of_two_sides(sums.error.mean(defined)),
            bias_se: of_two_sides(sums.error.standard_error(defined)),
            performance: match is_coverage
                && sums.one_sided == 0
                && !schedule.grid.measures.is_basic()
            {
                true => Performance::of(sums),
                false => Performance::default(),
            },
            paired: (block.baseline.as_ref().zip(sums.paired.as_ref()))
                .map(|(baseline, sums)| Paired::of(baseline, sums).into()),
            pass_rate: of_all(sums.passes),
            fail_rate: of_all(sums.fails),
            undecided_rate: of_all(sums.replications - sums.passes - sums.fails),
            mean_people: of_coverage(
                may_stop_early.then(|| sums.looks.people as f64 / defined as f64),
            ),
            held_rate: of_gated(sums.gate.held),
            false_rule_rate: of_gated(sums.gate.false_rules),
            wrong_pass_rate: of_gated(sums.gate.wrong_passes),
            unguarded_wrong_pass_rate: of_gated(sums.gate.unguarded_wrong_passes),
            measured: of_others(claim_test.figure()),
            measured_lower: of_others(Some(shown.lower)),
            measured_upper: of_others(Some(shown.upper)),
            first_miss: sums.first_miss,
            finding,
            replications_needed,
            reason: reason.map(Into::into),
        })
    }

    /// The figure that is compared with the limit: the worse side's miss rate, the rate, or the mean.
    pub(crate) fn claimed(&self) -> Option<f64> {
        let defined = self.replications.saturating_sub(self.undefined) as f64;
        self.measured
            .or(self.coverage.map(|_| self.lower_misses.max(self.upper_misses) as f64 / defined))
    }

    /// The words that come before [`Self::claimed`] in a sentence, unless the metric says it all.
    pub(crate) fn claimed_in_words(&self) -> Option<&'static str> {
        match &*self.claim {
            "coverage" => Some("one side misses"),
            "wrong_pass" => Some("it wrongly passes"),
            "false_hold" => Some("it holds"),
            _ => None,
        }
    }

    /// A figure as a share of this row's limit.
    pub(crate) fn load(&self, figure: Option<f64>) -> f64 {
        figure.unwrap_or(0.0) / self.limit.max(1e-12)
    }

    /// Orders rows by finding, and then by how far they go toward or beyond their limits.
    pub(crate) fn compare(&self, other: &Self) -> Ordering {
        self.finding
            .cmp(&other.finding)
            .then(self.load(self.claimed()).total_cmp(&other.load(other.claimed())))
    }

    pub(crate) fn worst<'a>(rows: impl IntoIterator<Item = &'a Self>) -> Option<&'a Self> {
        rows.into_iter().max_by(|a, b| a.compare(b))
    }

    /// What some studies of `rows` did not give, in words, if there are such studies.
    pub(crate) fn what_is_undefined<'a>(
        rows: impl IntoIterator<Item = &'a Self>,
    ) -> Option<&'static str> {
        let lacking = rows.into_iter().filter(|row| row.undefined > 0);
        let are_intervals = lacking.map(|row| row.claim == "coverage").min()?;
        Some(if are_intervals { "no interval" } else { "no result" })
    }

    pub(crate) fn is_gated(&self) -> bool {
        ["wrong_pass", "false_hold"].contains(&&*self.claim)
    }

    /// The method, with its mark if it has one, and how it was used.
    pub(crate) fn label(&self) -> String {
        let method = &self.method;
        match &self.guarantee {
            Some(mark) => format!("{method} ({mark})"),
            None if self.is_gated() => format!("{method} through the gate"),
            None if self.looks_from.is_some() => format!("{method} with looks"),
            None => method.clone(),
        }
    }
}
