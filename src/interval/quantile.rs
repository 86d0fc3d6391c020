//! Quantiles and tails for the approximate methods, and for first guesses.

use statrs::distribution::{ChiSquared, ContinuousCDF, FisherSnedecor, Normal, StudentsT};

/// The z that a standard normal exceeds with the chance `tail`.
pub(super) fn normal(tail: f64) -> f64 {
    portable(-Normal::standard().inverse_cdf(tail))
}

/// The t that Student's distribution exceeds with the chance `tail`.
pub(super) fn student(tail: f64, freedom: f64) -> f64 {
    // The library's beta quantile drifts at large shapes, where the expansion in 1/freedom is exact enough.
    if let (true, Ok(student)) = (freedom <= 500.0, StudentsT::new(0.0, 1.0, freedom)) {
        return portable(-student.inverse_cdf(tail));
    }
    let z = normal(tail);
    let square = z * z;
    let first = (square + 1.0) / 4.0;
    let second = ((5.0 * square + 16.0) * square + 3.0) / 96.0;
    let third = (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0;
    z * (1.0 + (first + (second + third / freedom) / freedom) / freedom)
}

/// The chance that F, on these degrees of freedom, exceeds `value`.
pub(super) fn f_tail(value: f64, first: f64, second: f64) -> f64 {
    // The library's beta function drifts at large shapes, where F is χ² over its degrees of freedom.
    portable(match second < 1e6 {
        true => FisherSnedecor::new(first, second).map_or(f64::NAN, |law| law.sf(value)),
        false => ChiSquared::new(first).map_or(f64::NAN, |law| law.sf(first * value)),
    })
}

/// The same for a noncentral F on 1 and `second` degrees of freedom, which is a Poisson mixture of central ones.
pub(super) fn noncentral_f_tail(value: f64, second: f64, noncentrality: f64) -> f64 {
    // Beyond this the chance is 1 to many digits, and the sum would only grow longer.
    let mean = noncentrality.clamp(1e-300, 1e4) / 2.0;
    let reach = 8.0 * mean.sqrt() + 8.0;
    let term = |count: u32| {
        let (count, first) = (f64::from(count), f64::from(2 * count + 1));
        let weight = libm::exp(count * libm::log(mean) - mean - libm::lgamma(count + 1.0));
        weight * f_tail(value / first, first, second)
    };
    ((mean - reach) as u32..=(mean + reach) as u32).map(term).sum::<f64>().min(1.0)
}

/// statrs calls the platform's logarithm, whose last digits differ between machines.
fn portable(quantile: f64) -> f64 {
    (quantile * 1e9).round() / 1e9
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_scipy() {
        assert!((normal(0.025) - 1.959963984540054).abs() < 1e-8);
        for (tail, freedom, expected) in [
            (0.025, 1.0, 12.7062047362),
            (0.025, 5.0, 2.5705818356),
            (0.005, 39.0, 2.7079131835),
            (0.1, 500.0, 1.2832470207),
            (0.0005, 501.0, 3.3100518909),
            (0.025, 999999.0, 1.9599663568),
        ] {
            assert!(
                (student(tail, freedom) - expected).abs() < 1e-7,
                "{freedom}: {}",
                student(tail, freedom)
            );
        }
    }
}
