//! The standard normal distribution, through `libm` so that every machine gives the same bits.

use std::f64::consts::FRAC_1_SQRT_2;

use libm::{erfc, exp, log};

/// ln √(2π)
const LOG_ROOT_TWO_PI: f64 = 0.918_938_533_204_672_8;
/// Below this the CDF nears underflow, and its asymptotic series is exact to 1e-12.
const FAR_TAIL: f64 = -30.0;

pub(super) fn cdf(t: f64) -> f64 {
    0.5 * erfc(-t * FRAC_1_SQRT_2)
}

fn log_density(t: f64) -> f64 {
    -0.5 * t * t - LOG_ROOT_TWO_PI
}

/// What a probit fit needs of the likelihood Φ(t).
pub(super) struct Probit {
    /// ln Φ(t)
    pub log: f64,
    /// Its derivative, pdf(t) / Φ(t).
    pub slope: f64,
    /// Minus its second derivative.
    pub curvature: f64,
}

pub(super) fn probit(t: f64) -> Probit {
    let (log_cdf, slope) = if t > FAR_TAIL {
        let mass = cdf(t);
        (log(mass), exp(log_density(t)) / mass)
    } else {
        let s = 1.0 / (t * t);
        let slope = -t / (1.0 - s * (1.0 - 3.0 * s * (1.0 - 5.0 * s * (1.0 - 7.0 * s))));
        (log_density(t) - log(slope), slope)
    };
    Probit { log: log_cdf, slope, curvature: (slope * (slope + t)).clamp(0.0, 1.0) }
}

/// Φ⁻¹ of a probability clipped to [1e-6, 1 − 1e-6].
pub(super) fn clipped_quantile(probability: f64) -> f64 {
    if probability == 0.5 {
        return 0.0;
    }
    let tail = probability.min(1.0 - probability).max(1e-6);
    // Hastings' approximation is good to 3e-3, and each of Halley's steps triples the digits.
    let root = (-2.0 * log(tail)).sqrt();
    let mut z = (2.30753 + 0.27061 * root) / (1.0 + root * (0.99229 + 0.04481 * root)) - root;
    for _ in 0..2 {
        let step = (cdf(z) - tail) / exp(log_density(z));
        z -= step / (1.0 + 0.5 * z * step);
    }
    z.copysign(probability - 0.5)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_tables_and_are_clipped() {
        for (p, z) in [(0.975, 1.959963984540054), (0.1, -1.2815515655446004), (0.5, 0.0)] {
            assert!((clipped_quantile(p) - z).abs() < 1e-13);
        }
        assert!((clipped_quantile(0.0) + 4.753424308822899).abs() < 1e-12);
        assert_eq!(clipped_quantile(1.0), -clipped_quantile(0.0));
    }

    #[test]
    fn the_far_tail_joins_the_rest_and_stays_finite() {
        let (near, far) = (probit(FAR_TAIL + 1e-12), probit(FAR_TAIL));
        assert!((near.log - far.log).abs() < 1e-9 && (near.slope - far.slope).abs() < 1e-9);
        assert!((probit(-1000.0).slope - 1000.001).abs() < 1e-6);
        assert_eq!(probit(1000.0).slope, 0.0);
    }
}
