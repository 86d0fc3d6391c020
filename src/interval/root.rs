//! Newton's method, kept inside a bracket.

use crate::base::error::{Error, Result};

pub(super) const MOST_STEPS: usize = 300;

/// The last step squares this, which leaves an error far below [`OUTWARD`](super::OUTWARD).
const CLOSE: f64 = 1e-6;

pub(super) fn unsettled() -> Error {
    Error::new("an interval's solver did not settle")
        .fix("please report this with the input that caused it")
}

/// The root in (`below`, `above`) of a rising function, which returns its value and its slope.
pub(super) fn of_rising(
    (mut below, mut above): (f64, f64),
    start: f64,
    mut function: impl FnMut(f64) -> Result<(f64, f64)>,
) -> Result<f64> {
    let mut next = start;
    for _ in 0..MOST_STEPS {
        // NaN fails both comparisons, so a step that went wrong halves the bracket too.
        let at = if next > below && next < above { next } else { below.midpoint(above) };
        if at <= below || at >= above {
            return Ok(at);
        }
        let (value, slope) = function(at)?;
        if value.is_nan() {
            break;
        }
        next = at - value / slope;
        if value.abs() < CLOSE && next.is_finite() || next == at && slope.is_finite() {
            return Ok(next);
        }
        *if value < 0.0 { &mut below } else { &mut above } = at;
    }
    Err(unsettled())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_useless_slope_still_finds_the_root() {
        let root = of_rising((0.0, 10.0), 9.0, |x| Ok((x * x - 2.0, 0.0))).unwrap();
        assert!((root - std::f64::consts::SQRT_2).abs() < 1e-14);
    }

    #[test]
    fn nonsense_is_an_error_and_never_a_bound() {
        assert!(of_rising((0.0, 1.0), 0.5, |_| Ok((f64::NAN, 1.0))).is_err());
        assert!(of_rising((0.0, 1e9), 1.0, |_| Ok((-1.0, 1.0))).is_err());
    }
}
