//! How well a method estimates, by the measures of a simulation study.
//!
//! Source: Morris, White and Crowther (2019), Statistics in Medicine 38. Where the truth differs
//! between studies, each formula is applied to the estimate less that study's truth.

use serde::{Deserialize, Serialize};

use crate::audit::run::sums::Sums;

/// How well one method estimates in one cell. Each `_mcse` is a Monte Carlo standard error.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Performance {
    /// The standard deviation of the estimates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub empirical_se: Option<f64>,
    /// The error of `empirical_se`, if the estimates are normal.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub empirical_se_mcse: Option<f64>,
    /// The root mean square of the standard errors that the method gave, if it gives any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_se: Option<f64>,
    /// The error of `model_se`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model_se_mcse: Option<f64>,
    /// The root mean squared error of the estimates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rmse: Option<f64>,
    /// The error of `rmse`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rmse_mcse: Option<f64>,
    /// With `measures: all`, the share of intervals that cover the mean estimate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bias_eliminated_coverage: Option<f64>,
    /// The error of `bias_eliminated_coverage`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bias_eliminated_coverage_mcse: Option<f64>,
}

/// The Monte Carlo standard error of a share of `count` studies.
pub(in crate::audit) fn error_of_share(share: f64, count: u64) -> f64 {
    (share * (1.0 - share) / count as f64).sqrt()
}

impl Performance {
    pub(in crate::audit) fn of(sums: &Sums) -> Self {
        let (defined, count) = (sums.defined(), sums.defined() as f64);
        let empirical_se = sums.error.standard_error(defined).map(|error| error * count.sqrt());
        let [model_se, model_se_mcse] = sums.standard_errors.root_mean_square();
        let [rmse, rmse_mcse] = sums.error_powers.root_mean_square();
        let centred = sums.error.mean(defined).and_then(|bias| sums.bounds.share_covering(bias));
        Self {
            empirical_se: empirical_se.map(to_ten_decimals),
            empirical_se_mcse: empirical_se
                .map(|se| to_ten_decimals(se / (2.0 * (count - 1.0)).sqrt())),
            model_se: model_se.map(to_ten_decimals),
            model_se_mcse: model_se_mcse.map(to_ten_decimals),
            rmse: rmse.map(to_ten_decimals),
            rmse_mcse: rmse_mcse.map(to_ten_decimals),
            bias_eliminated_coverage: centred.map(to_ten_decimals),
            bias_eliminated_coverage_mcse: centred
                .map(|it| to_ten_decimals(error_of_share(it, defined))),
        }
    }
}

/// Ten decimals: all that the fixed-point sums hold.
pub(in crate::audit) fn to_ten_decimals(figure: f64) -> f64 {
    (figure * 1e10).round() / 1e10 + 0.0
}
