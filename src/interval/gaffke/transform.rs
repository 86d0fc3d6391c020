//! The weighted mean's distribution for many values, by inverting a Laplace transform.
//!
//! The mean is at most t when S = Σ (x − t)·E is at most 0, with each E exponential. The transform of S
//! is Π (1 + λ(x − t))⁻¹. It is integrated by the trapezoid rule along the vertical line through its
//! saddle point, where the integrand is one smooth hump and the rule converges geometrically.

use std::f64::consts::PI;

use multiversion::multiversion;

use super::Distribution;
use crate::base::error::Result;
use crate::interval::lanes::each;
use crate::interval::{Group, root};

const NODES_AT_ONCE: usize = 8;
const MOST_NODES: usize = 50_000_000;
/// The relative error allowed for the spacing of the nodes, and for where they stop.
const LOG_SPACING_ERROR: f64 = -28.0;
const TRUNCATION_ERROR: f64 = 1e-12;

/// `knots` hold 0 and 1, and `t` lies between.
pub(super) fn distribution(knots: &[Group], size: f64, t: f64) -> Result<Distribution> {
    let slope_and_curvature = |rate: f64| {
        knots.iter().fold((-1.0 / rate, 1.0 / (rate * rate)), |(slope, curvature), knot| {
            let tilted = tilt(knot, t, rate);
            (slope - knot.count * tilted, curvature + knot.count * tilted * tilted)
        })
    };
    let (drift, spread) = knots.iter().fold((0.0, 0.0), |(drift, spread), knot| {
        let distance = knot.value - t;
        (drift + knot.count * distance, spread + knot.count * distance * distance)
    });
    let normal_saddle = (drift + (drift * drift + 4.0 * spread).sqrt()) / (2.0 * spread);
    let rate = root::of_rising((0.0, 1.0 / t), normal_saddle, |rate| {
        // Any line gives the same integral, so a hundredth of the hump's width is near enough.
        let (slope, curvature) = slope_and_curvature(rate);
        let unit = 1e-4 / curvature.sqrt();
        Ok((slope * unit, curvature * unit))
    })?;
    let curvature = slope_and_curvature(rate).1;
    // The rule's error falls with the width of the strip that is free of poles.
    let strip = (0.7 * rate.min(1.0 / t - rate)).min(5.0 / curvature.sqrt());
    let spacing = 2.0 * PI * strip / (strip * strip * curvature - LOG_SPACING_ERROR);
    let (below, at_zero) = integrate(knots, t, rate, spacing).ok_or_else(root::unsettled)?;
    let log_height: f64 =
        knots.iter().map(|knot| -knot.count * libm::log1p(rate * (knot.value - t))).sum();
    let unit = libm::exp(log_height) * spacing / PI;
    Ok(Distribution { below: unit * below / rate, density: unit * at_zero * size })
}

#[inline(always)]
fn tilt(knot: &Group, t: f64, rate: f64) -> f64 {
    (knot.value - t) / (1.0 + rate * (knot.value - t))
}

/// A complex number for each node.
#[derive(Clone, Copy)]
struct Nodes {
    real: [f64; NODES_AT_ONCE],
    imaginary: [f64; NODES_AT_ONCE],
}

impl Nodes {
    #[inline(always)]
    fn times(&self, other: &Self) -> Self {
        Self {
            real: each(|at| {
                self.real[at] * other.real[at] - self.imaginary[at] * other.imaginary[at]
            }),
            imaginary: each(|at| {
                self.real[at] * other.imaginary[at] + self.imaginary[at] * other.real[at]
            }),
        }
    }
}

/// The trapezoid sums for the distribution function and for the density, relative to the saddle.
#[multiversion(targets("x86_64+avx512f+avx512dq+avx512vl", "x86_64+avx2"))]
fn integrate(knots: &[Group], t: f64, rate: f64, spacing: f64) -> Option<(f64, f64)> {
    let (mut below, mut at_zero) = (0.5, 0.5);
    for first in (1..MOST_NODES).step_by(NODES_AT_ONCE) {
        let heights: [f64; NODES_AT_ONCE] = each(|at| (first + at) as f64 * spacing);
        let mut product = Nodes { real: [1.0; NODES_AT_ONCE], imaginary: [0.0; NODES_AT_ONCE] };
        for knot in knots {
            let tilted = tilt(knot, t, rate);
            let mut factor =
                Nodes { real: [1.0; NODES_AT_ONCE], imaginary: each(|at| heights[at] * tilted) };
            let mut power = knot.count as u64;
            while power > 0 {
                if power % 2 == 1 {
                    product = product.times(&factor);
                }
                factor = factor.times(&factor);
                power /= 2;
            }
        }
        let mut last_size = 0.0;
        for (at, height) in heights.into_iter().enumerate() {
            let (real, imaginary, lean) = (product.real[at], product.imaginary[at], height / rate);
            let norm = real * real + imaginary * imaginary;
            at_zero += real / norm;
            last_size = 1.0 / (norm * (1.0 + lean * lean));
            below += (real - imaginary * lean) * last_size;
        }
        // The terms fall at least as fast as 1/k², so those left sum to less than k times the last.
        if last_size.sqrt() * ((first + NODES_AT_ONCE) as f64)
            < TRUNCATION_ERROR * below.abs().max(1e-3)
        {
            return Some((below, at_zero));
        }
    }
    None
}
