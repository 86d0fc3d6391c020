//! One method against the block's `baseline`, study by study.

use serde::{Deserialize, Serialize};

use super::performance::to_ten_decimals;
use crate::audit::run::paired_sums::PairedSums;

/// A row's figures less those of the baseline method, on the same studies.
///
/// Each `_mcse` is the Monte Carlo standard error of the paired difference.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Paired {
    /// The name of the baseline method.
    pub baseline: String,
    /// The studies in which both methods gave an interval. Coverage and width are over these.
    pub paired_replications: u64,
    /// This method's coverage less the baseline's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage_difference: Option<f64>,
    /// The error of `coverage_difference`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage_difference_mcse: Option<f64>,
    /// This method's mean width less the baseline's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width_difference: Option<f64>,
    /// The error of `width_difference`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width_difference_mcse: Option<f64>,
    /// If both entries have the same bar, this method's pass rate less the baseline's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pass_rate_difference: Option<f64>,
    /// The error of `pass_rate_difference`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pass_rate_difference_mcse: Option<f64>,
}

impl Paired {
    pub(in crate::audit) fn of(baseline: &str, sums: &PairedSums) -> Self {
        let PairedSums { intervals, coverage, width, rulings, passes } = *sums;
        Self {
            baseline: baseline.into(),
            paired_replications: intervals,
            coverage_difference: coverage.mean(intervals).map(to_ten_decimals),
            coverage_difference_mcse: coverage.standard_error(intervals).map(to_ten_decimals),
            width_difference: width.mean(intervals).map(to_ten_decimals),
            width_difference_mcse: width.standard_error(intervals).map(to_ten_decimals),
            pass_rate_difference: passes.mean(rulings).map(to_ten_decimals),
            pass_rate_difference_mcse: passes.standard_error(rulings).map(to_ten_decimals),
        }
    }
}
