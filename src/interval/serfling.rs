//! The Hoeffding-Serfling bound on the gain of the very people in a study.
//!
//! The only randomness is which of each person's cases show the output: a draw without replacement.
//!
//! Source: Serfling (1974), Annals of Statistics 2.

/// What one person's split adds to the variance proxy. Both counts are positive.
pub(crate) fn variance_proxy(with: u32, without: u32) -> f64 {
    let (fewer, all) = (f64::from(with.min(without)), f64::from(with) + f64::from(without));
    let range = 1.0 / f64::from(with) + 1.0 / f64::from(without);
    fewer * (1.0 - (fewer - 1.0) / all) * range * range / 4.0
}

/// How far the mean gain of `people` can stray on one side, given the sum of their proxies.
pub(crate) fn half_width(variance_proxy: f64, people: f64, tail: f64) -> f64 {
    (-2.0 * libm::log(tail) * variance_proxy).sqrt() / people * (1.0 + super::OUTWARD)
}
