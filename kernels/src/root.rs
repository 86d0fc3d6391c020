//! Newton's method, kept inside a bracket.

use crate::{Result, Unsettled};

pub const MOST_STEPS: usize = 300;

/// The last step squares this, which leaves an error far below [`OUTWARD`](super::OUTWARD).
const CLOSE: f64 = 1e-6;

/// The root in (`below`, `above`) of a rising function, which returns its value and its slope.
pub fn of_rising(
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
    Err(Unsettled)
}

/// As [`of_rising`], for a function whose slope is exact. How the slope has changed tells how the
/// function bends, and allowing for that (as in Halley's method) saves the last step.
pub fn of_smooth(
    bracket: (f64, f64),
    start: f64,
    mut function: impl FnMut(f64) -> Result<(f64, f64)>,
) -> Result<f64> {
    let mut last = None;
    of_rising(bracket, start, |at| {
        let (value, slope) = function(at)?;
        let is_near = |it: &(f64, f64, f64)| it.1.abs() < 0.1 && value.abs() < it.1.abs();
        let Some((before, value_before, slope_before)) =
            last.replace((at, value, slope)).filter(is_near)
        else {
            return Ok((value, slope));
        };
        let bend = (slope - slope_before) / (at - before);
        // The error left is under the step times both values, so this value may be larger than usual.
        let unit = (value_before.abs() / (10.0 * slope.max(1.0))).sqrt();
        Ok((unit * value, unit * (slope - bend * value / (2.0 * slope))))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_smooth_function_takes_a_step_less_for_as_good_a_root() {
        let mut steps = [0; 2];
        let mut function = |way: usize, x: f64| {
            steps[way] += 1;
            Ok((libm::log(x / 3.0), 1.0 / x))
        };
        let plain = of_rising((0.0, 9.0), 3.015, |x| function(0, x)).unwrap();
        let smooth = of_smooth((0.0, 9.0), 3.015, |x| function(1, x)).unwrap();
        assert!((plain - 3.0).abs() < 3e-12 && (smooth - 3.0).abs() < 3e-12, "{plain} {smooth}");
        assert_eq!(steps, [3, 2]);
    }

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
