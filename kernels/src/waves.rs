//! Random Fourier features (Rahimi and Recht 2007).

use std::f64::consts::TAU;

use multiversion::multiversion;

use crate::lanes::{ROUNDER, each, one_row_at_a_time};

pub const WAVES: usize = 100;
const WAVES_AT_ONCE: usize = 20;
/// 1 / (n(n + 1)), for each even n from 16 down.
const TAYLOR_FACTORS: [f64; 8] = [
    1.0 / 272.0,
    1.0 / 210.0,
    1.0 / 156.0,
    1.0 / 110.0,
    1.0 / 72.0,
    1.0 / 42.0,
    1.0 / 20.0,
    1.0 / 6.0,
];

/// Angles are in turns, which makes their reduction exact.
pub struct Waves {
    pub phases: [f64; WAVES],
    /// One array for each feature.
    pub frequencies: Vec<[f64; WAVES]>,
}

/// Sets the first of `cosines` to the height of each wave at a case with these `standard` features.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn fill_cosines(waves: &Waves, standard: &[f64], cosines: &mut [f64]) {
    let mut angles = waves.phases;
    for (frequencies, x) in waves.frequencies.iter().zip(standard) {
        for (angle, frequency) in angles.iter_mut().zip(frequencies) {
            *angle += frequency * x;
        }
    }
    let height = 2.0 * (2.0 / WAVES as f64).sqrt();
    for (cosines, &angles) in
        cosines.as_chunks_mut::<WAVES_AT_ONCE>().0.iter_mut().zip(angles.as_chunks().0)
    {
        one_row_at_a_time();
        let plain = cos_of_turns::<WAVES_AT_ONCE>(angles);
        *cosines = each(|at| height * plain[at]);
    }
}

/// cos(2π · turns) to 1e-13. Each step is taken for all the lanes before the next, so that none
/// waits for its own last one.
#[inline(always)]
fn cos_of_turns<const N: usize>(turns: [f64; N]) -> [f64; N] {
    let x: [f64; N] =
        each(|at| TAU * (0.25 - (turns[at] - ((turns[at] + ROUNDER) - ROUNDER)).abs()));
    let squares: [f64; N] = each(|at| x[at] * x[at]);
    // The sine's Taylor series, from the inside out.
    let mut inner = [1.0; N];
    for factor in &TAYLOR_FACTORS {
        one_row_at_a_time();
        inner = each(|at| 1.0 - squares[at] * factor * inner[at]);
    }
    each(|at| x[at] * inner[at])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cosine_matches_the_library() {
        for step in -5000..5000 {
            let turns = f64::from(step) * 0.003_17;
            assert!((cos_of_turns([turns])[0] - libm::cos(TAU * turns)).abs() < 2e-13, "{turns}");
        }
    }
}
