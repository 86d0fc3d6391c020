//! Arrays that the compiler turns into SIMD registers.

/// Adding 1.5 · 2⁵² rounds to a whole number, which then stands in the last bits.
pub(crate) const ROUNDER: f64 = 6_755_399_441_055_744.0;

/// As `array::from_fn`, which is not always inlined, and so would run outside the chosen instruction set.
#[inline(always)]
pub fn each<const N: usize>(value: impl Fn(usize) -> f64) -> [f64; N] {
    let mut lanes = [0.0; N];
    let mut lane = 0;
    while lane < N {
        lanes[lane] = value(lane);
        lane += 1;
    }
    lanes
}

/// Put in a loop over rows of lanes. Without it the compiler vectorises along the loop, with gathers,
/// which takes four times as long.
#[inline(always)]
pub fn one_row_at_a_time() {
    std::hint::black_box(());
}

/// The logarithm of a positive normal number, to a few units in the last place. Unlike a library's,
/// it has no branch or table, so lanes can share it.
#[inline(always)]
pub fn log(number: f64) -> f64 {
    let bits = number.to_bits() as i64;
    let exponent = (bits - std::f64::consts::FRAC_1_SQRT_2.to_bits() as i64) >> 52;
    let mantissa = f64::from_bits((bits - (exponent << 52)) as u64);
    // log m = 2·atanh z, and |z| < 0.172, so ten terms of the series reach the last digit.
    let z = (mantissa - 1.0) / (mantissa + 1.0);
    let (square, fourth) = (z * z, (z * z) * (z * z));
    let pair = |odd: f64| 2.0 / odd + square * (2.0 / (odd + 2.0));
    let series = pair(1.0)
        + fourth * (pair(5.0) + fourth * (pair(9.0) + fourth * (pair(13.0) + fourth * pair(17.0))));
    f64::from(exponent as i32) * std::f64::consts::LN_2 + z * series
}

/// The exponential of a number that is at most 0, in the same manner. Past −700 it falls no further.
#[inline(always)]
pub fn exp_of_negative(power: f64) -> f64 {
    // The two add up to ln 2, and the first has so few digits that its multiples are exact.
    const LN_2_PARTS: [f64; 2] = [0.693_145_751_953_125, 1.428_606_820_309_417_3e-6];
    let power = if power < -700.0 { -700.0 } else { power };
    let rounded = power * std::f64::consts::LOG2_E + ROUNDER;
    let whole = rounded - ROUNDER;
    let x = (power - whole * LN_2_PARTS[0]) - whole * LN_2_PARTS[1];
    // |x| < 0.347, so the Padé approximant of order six reaches the last digit.
    let square = x * x;
    let even = 665_280.0 + square * (75_600.0 + square * (840.0 + square));
    let odd = x * (332_640.0 + square * (10_080.0 + square * 42.0));
    (1.0 + 2.0 * odd / (even - odd)) * f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_exponential_matches_the_library() {
        for power in (0..70_000).flat_map(|step| [-1e-2, -1e-5].map(|it| it * f64::from(step))) {
            let expected = libm::exp(power);
            assert!(
                (super::exp_of_negative(power) - expected).abs() <= 5e-16 * expected,
                "{power}"
            );
        }
        assert!(super::exp_of_negative(f64::NEG_INFINITY) < 1e-300);
        assert!(super::exp_of_negative(f64::NAN).is_nan());
    }

    #[test]
    fn the_logarithm_matches_the_library() {
        for step in -30_000..30_000 {
            for number in [1.0 + f64::from(step) / 32_768.0, 1.0223f64.powi(step)] {
                let expected = libm::log(number);
                assert!(
                    (super::log(number) - expected).abs() <= 6e-16 * expected.abs(),
                    "{number}"
                );
            }
        }
    }
}
