//! How well a method estimates, by the measures of a simulation study.
//!
//! Source: Morris, White and Crowther (2019), Statistics in Medicine 38. Where the truth differs
//! between studies, each formula is applied to the estimate less that study's truth.

use serde::{Deserialize, Serialize};

use super::row::to_ten_decimals;
use crate::audit::run::sums::Sums;
use crate::audit::{Row, TrialOutcome};

/// Which measures the rows of an audit have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measures {
    /// Coverage, width and bias. Results that name no measures have these.
    Basic,
    /// Those, the empirical and the model standard error, and the root mean squared error.
    Standard,
    /// Those and bias-eliminated coverage, for which the bounds of every study are kept.
    All,
}

impl Measures {
    pub(in crate::audit) fn basic() -> Self {
        Self::Basic
    }

    pub(in crate::audit) fn is_basic(&self) -> bool {
        *self == Self::Basic
    }
}

impl std::str::FromStr for Measures {
    type Err = crate::base::error::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        serde_json::from_value(name.into()).map_err(|_| {
            crate::base::wording::unknown("set of measures", name, &["basic", "standard", "all"])
        })
    }
}

/// A sum of numbers from 0 to 2⁸⁴, in integers. The fourth power of an error needs that range.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
struct PowerSum(u128, u128);

impl PowerSum {
    /// The units of the fractional part in 1. It leaves room for 2⁴⁰ terms.
    const UNIT: f64 = (1u128 << 88) as f64;

    #[inline]
    fn add(&mut self, value: f64) {
        let whole = if value < 1.0 { 0.0 } else { value.floor() };
        let fraction = ((value - whole) * Self::UNIT) as u128;
        self.merge(Self(if value < 1.0 { 0 } else { whole as u128 }, fraction));
    }

    #[inline]
    fn merge(&mut self, other: Self) {
        *self = Self(self.0.saturating_add(other.0), self.1.saturating_add(other.1));
    }

    fn value(self) -> f64 {
        self.0 as f64 + self.1 as f64 / Self::UNIT
    }
}

/// The sums of the squares and of the fourth powers of some numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::audit) struct Powers {
    count: u64,
    second: PowerSum,
    fourth: PowerSum,
}

impl Powers {
    #[inline]
    pub fn add(&mut self, value: f64) {
        let square = value * value;
        self.count += 1;
        self.second.add(square);
        self.fourth.add(square * square);
    }

    pub fn merge(&mut self, other: &Self) {
        self.count = self.count.saturating_add(other.count);
        self.second.merge(other.second);
        self.fourth.merge(other.fourth);
    }

    /// The root mean square, and its Monte Carlo standard error by the delta method.
    fn root_mean_square(&self) -> [Option<f64>; 2] {
        let count = self.count as f64;
        let mean = self.second.value() / count;
        let spread = (self.fourth.value() / count - mean * mean).max(0.0);
        let error = if mean > 0.0 { (spread / (count - 1.0) / mean).sqrt() / 2.0 } else { 0.0 };
        [(self.count > 0).then(|| mean.sqrt()), (self.count > 1).then_some(error)]
    }
}

/// Each study's bounds less its truth, in no order. Bias-eliminated coverage compares them with
/// the bias, which is known only once the last study is drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::audit) struct KeptBounds(pub Vec<[f32; 2]>);

impl KeptBounds {
    pub fn add(&mut self, outcome: TrialOutcome) {
        if let TrialOutcome::Interval { truth, interval, .. } = outcome
            && (interval.upper - interval.lower).is_finite()
        {
            self.0.push([interval.lower, interval.upper].map(|bound| (bound - truth) as f32));
        }
    }

    fn share_covering(&self, bias: f64) -> Option<f64> {
        let covers = |[lower, upper]: &&[f32; 2]| (*lower..=*upper).contains(&(bias as f32));
        (!self.0.is_empty())
            .then(|| self.0.iter().filter(covers).count() as f64 / self.0.len() as f64)
    }
}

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
    /// With [`Measures::All`], the share of intervals that cover the mean estimate.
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

/// Names a measure of a stored row that does not follow from its bias, or from another measure.
pub(in crate::audit) fn impossible_performance(row: &Row, measures: Measures) -> Option<String> {
    let (stored, defined) = (&row.performance, row.replications.saturating_sub(row.undefined));
    let count = defined as f64;
    let spread = row.bias_se.map(|error| error * count.sqrt());
    let variance = spread.map_or(0.0, |se| se * se * (count - 1.0) / count);
    let centred = stored.bias_eliminated_coverage;
    let has_centred = measures == Measures::All && row.bias.is_some() && row.looks_from.is_none();
    // A figure that only drawing can give need only be there, and not be negative.
    let any = |figure: Option<f64>, is_due: bool| is_due.then(|| figure.unwrap_or(0.0).abs());
    let figures = [
        ("empirical_se", stored.empirical_se, spread),
        (
            "empirical_se_mcse",
            stored.empirical_se_mcse,
            spread.map(|se| se / (2.0 * (count - 1.0)).sqrt()),
        ),
        ("rmse", stored.rmse, row.bias.map(|bias| (bias * bias + variance).sqrt())),
        ("rmse_mcse", stored.rmse_mcse, any(stored.rmse_mcse, spread.is_some())),
        ("model_se", stored.model_se, any(stored.model_se, stored.model_se_mcse.is_some())),
        ("bias_eliminated_coverage", centred, any(centred, has_centred)),
        (
            "bias_eliminated_coverage_mcse",
            stored.bias_eliminated_coverage_mcse,
            centred.map(|share| error_of_share(share, defined)),
        ),
    ];
    // The rounding of `bias_se` grows with the root of the count.
    let slack = |right: f64| 1e-7 * (1.0 + right) + 1e-10 * count.sqrt();
    let is_wrong = |(name, stored, right): &(&str, Option<f64>, Option<f64>)| match (stored, right)
    {
        (Some(stored), Some(right)) => (stored - right).abs() > slack(*right) || right.is_nan(),
        // A method may have given just one standard error.
        (Some(stored), None) if *name == "model_se" => *stored < 0.0,
        _ => stored.is_some() != right.is_some(),
    };
    let (name, ..) = figures.into_iter().find(is_wrong)?;
    Some(format!("{name} does not follow from bias, bias_se and the other measures"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiny_and_huge_numbers_keep_their_root_mean_square() {
        for scale in [1e-5, 1.0, 1e5] {
            let mut powers = Powers::default();
            [1.0, -1.0, 7.0, 7.0].into_iter().for_each(|value| powers.add(scale * value));
            // The squares have a mean of 25, and a standard error of 24 / √3.
            let [root, error] = powers.root_mean_square().map(|it| it.unwrap() / scale);
            assert!((root - 5.0).abs() < 1e-9 && (error - 2.4 / 3f64.sqrt()).abs() < 1e-6);
        }
    }
}
