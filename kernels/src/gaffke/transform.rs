//! The weighted mean's distribution for many values, by inverting a Laplace transform.
//!
//! The mean is at most t when S = Σ (x − t)·E is at most 0, with each E exponential. The transform of S
//! is Π (1 + λ(x − t))⁻¹. It is integrated by the trapezoid rule along the vertical line through its
//! saddle point, where the integrand is one smooth hump and the rule converges geometrically.

use std::f64::consts::PI;

use multiversion::multiversion;

use super::Distribution;
use crate::Result;
use crate::lanes::{each, one_row_at_a_time};
use crate::{Group, Unsettled, root};

const NODES_AT_ONCE: usize = 8;
/// So many batches of nodes share one pass through the knots, and so share its branches and divisions.
const BATCHES_A_PASS: usize = 4;
const MOST_NODES: usize = 50_000_000;
/// The relative error allowed for the spacing of the nodes, and for where they stop.
const LOG_SPACING_ERROR: f64 = -28.0;
const TRUNCATION_ERROR: f64 = 1e-12;

/// `knots` hold 0 and 1, and `t` lies between. `tilts` is room to work in.
pub fn distribution(
    knots: &[Group],
    size: f64,
    t: f64,
    tilts: &mut Vec<f64>,
) -> Result<Distribution> {
    tilts.resize(knots.len(), 0.0);
    let (drift, spread) = knots.iter().fold((0.0, 0.0), |(drift, spread), knot| {
        let distance = knot.value - t;
        (drift + knot.count * distance, spread + knot.count * distance * distance)
    });
    let normal_saddle = (drift + (drift * drift + 4.0 * spread).sqrt()) / (2.0 * spread);
    let rate = root::of_rising((0.0, 1.0 / t), normal_saddle, |rate| {
        // Any line gives the same integral, so a hundredth of the hump's width is near enough.
        let (slope, curvature) = tilt(knots, t, rate, tilts);
        let unit = 1e-4 / curvature.sqrt();
        Ok((slope * unit, curvature * unit))
    })?;
    let curvature = tilt(knots, t, rate, tilts).1;
    // The rule's error falls with the width of the strip that is free of poles.
    let strip = (0.7 * rate.min(1.0 / t - rate)).min(5.0 / curvature.sqrt());
    let spacing = 2.0 * PI * strip / (strip * strip * curvature - LOG_SPACING_ERROR);
    let (below, at_zero) = integrate(knots, tilts, rate, spacing).ok_or(Unsettled)?;
    let log_height: f64 =
        knots.iter().map(|knot| -knot.count * libm::log1p(rate * (knot.value - t))).sum();
    let unit = libm::exp(log_height) * spacing / PI;
    Ok(Distribution { below: unit * below / rate, density: unit * at_zero * size })
}

/// Sets each knot's tilt at this `rate`, and returns the slope and the curvature of the log integrand.
/// The divisions stand apart from the sums, so that they are done side by side.
#[multiversion(targets("x86_64+avx2"))]
fn tilt(knots: &[Group], t: f64, rate: f64, tilts: &mut [f64]) -> (f64, f64) {
    for (knot, tilted) in knots.iter().zip(&mut *tilts) {
        *tilted = (knot.value - t) / (1.0 + rate * (knot.value - t));
    }
    let (mut slope, mut curvature) = (-1.0 / rate, 1.0 / (rate * rate));
    for (knot, tilted) in knots.iter().zip(&*tilts) {
        slope -= knot.count * tilted;
        curvature += knot.count * tilted * tilted;
    }
    (slope, curvature)
}

type Batch = [f64; NODES_AT_ONCE];

/// A complex number for each node.
#[derive(Clone, Copy)]
struct Nodes {
    real: Batch,
    imaginary: Batch,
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
fn integrate(knots: &[Group], tilts: &[f64], rate: f64, spacing: f64) -> Option<(f64, f64)> {
    let (mut below, mut at_zero) = (0.5, 0.5);
    for first in (1..MOST_NODES).step_by(BATCHES_A_PASS * NODES_AT_ONCE) {
        let mut heights = [[0.0; NODES_AT_ONCE]; BATCHES_A_PASS];
        for (batch, heights) in heights.iter_mut().enumerate() {
            *heights = each(|at| (first + batch * NODES_AT_ONCE + at) as f64 * spacing);
        }
        let products = products(knots, tilts, &heights);
        for (batch, (product, heights)) in products.iter().zip(&heights).enumerate() {
            one_row_at_a_time();
            let Nodes { real, imaginary } = product;
            let leans: Batch = each(|at| heights[at] / rate);
            let norms: Batch = each(|at| real[at] * real[at] + imaginary[at] * imaginary[at]);
            let sizes: Batch = each(|at| 1.0 / (norms[at] * (1.0 + leans[at] * leans[at])));
            let terms: [Batch; 2] = [
                each(|at| real[at] / norms[at]),
                each(|at| (real[at] - imaginary[at] * leans[at]) * sizes[at]),
            ];
            // The terms are worked out side by side, though they must be added one by one.
            let [of_density, of_below] = std::hint::black_box(&terms);
            at_zero = of_density.iter().fold(at_zero, |sum, term| sum + term);
            below = of_below.iter().fold(below, |sum, term| sum + term);
            // The terms fall at least as fast as 1/k², so those left sum to less than k times the last.
            let nodes = (first + (batch + 1) * NODES_AT_ONCE) as f64;
            if sizes[NODES_AT_ONCE - 1].sqrt() * nodes < TRUNCATION_ERROR * below.abs().max(1e-3) {
                return Some((below, at_zero));
            }
        }
    }
    None
}

/// At each height, the product over all the values of 1 + i·height·tilt.
#[inline(always)]
fn products(
    knots: &[Group],
    tilts: &[f64],
    heights: &[Batch; BATCHES_A_PASS],
) -> [Nodes; BATCHES_A_PASS] {
    let one = Nodes { real: [1.0; NODES_AT_ONCE], imaginary: [0.0; NODES_AT_ONCE] };
    let mut products = [one; BATCHES_A_PASS];
    for (knot, tilted) in knots.iter().zip(tilts) {
        let mut factors = [one; BATCHES_A_PASS];
        for_each_batch(
            #[inline(always)]
            |batch| factors[batch].imaginary = each(|at| heights[batch][at] * tilted),
        );
        let mut power = knot.count as i64;
        // The first step stands apart, so that the compiler knows that each real part is still 1.
        if take_bit(&mut power, &mut products, &mut factors) {
            while take_bit(&mut power, &mut products, &mut factors) {}
        }
    }
    products
}

/// One step of multiplying by `factors` to the `power`. It returns whether any steps are left.
#[inline(always)]
fn take_bit(
    power: &mut i64,
    products: &mut [Nodes; BATCHES_A_PASS],
    factors: &mut [Nodes; BATCHES_A_PASS],
) -> bool {
    if *power & 1 == 1 {
        for_each_batch(
            #[inline(always)]
            |batch| products[batch] = products[batch].times(&factors[batch]),
        );
    }
    *power >>= 1;
    if *power > 0 {
        for_each_batch(
            #[inline(always)]
            |batch| factors[batch] = factors[batch].times(&factors[batch]),
        );
    }
    *power > 0
}

/// It is written out, so that each batch stays in registers of its own.
#[inline(always)]
fn for_each_batch(mut work: impl FnMut(usize)) {
    const { assert!(BATCHES_A_PASS == 4) };
    work(0);
    work(1);
    work(2);
    work(3);
}
