//! Dense matrices, for the model that escalation fits.
//!
//! Vectors are padded with zeros to whole blocks. Every sum runs lane by lane in a fixed order, so
//! that each instruction set gives the same bits.

mod cholesky;

use std::array::from_fn;

use multiversion::multiversion;

pub use self::cholesky::Cholesky;
use crate::lanes::{each, one_row_at_a_time};

pub const LANES: usize = 8;
pub type Lanes = [f64; LANES];
pub const ZERO: Lanes = [0.0; LANES];

#[repr(align(64))]
#[derive(Clone, Copy)]
struct MatrixTile([Lanes; LANES]);

/// A block that no load has to fetch from two cache lines.
#[repr(align(64))]
#[derive(Clone, Copy)]
struct Aligned(Lanes);

#[inline(always)]
fn add_times(sum: &mut Lanes, block: &Lanes, factor: f64) {
    *sum = each(|lane| sum[lane] + block[lane] * factor);
}

#[inline(always)]
fn add_product(sum: &mut Lanes, left: &Lanes, right: &Lanes) {
    *sum = each(|lane| sum[lane] + left[lane] * right[lane]);
}

#[inline(always)]
fn total(block: Lanes) -> f64 {
    // Seeing this sum, the compiler would split the loop before it into pairs of lanes.
    pairwise(std::hint::black_box(block))
}

#[inline(always)]
fn pairwise(b: Lanes) -> f64 {
    ((b[0] + b[4]) + (b[2] + b[6])) + ((b[1] + b[5]) + (b[3] + b[7]))
}

#[inline(always)]
pub fn dot(left: &[Lanes], right: &[Lanes]) -> f64 {
    let mut sum = ZERO;
    for (left, right) in left.iter().zip(right) {
        add_product(&mut sum, left, right);
    }
    total(sum)
}

#[inline(always)]
pub fn add_scaled(sum: &mut [Lanes], vector: &[Lanes], factor: f64) {
    for (sum, &block) in sum.iter_mut().zip(vector) {
        add_times(sum, &block, factor);
        // Without this, the compiler works on several blocks at once, and has to gather their lanes.
        one_row_at_a_time();
    }
}

/// A symmetric matrix, kept as the tiles on and below its diagonal, row after row.
#[derive(Clone)]
pub struct Symmetric {
    blocks: usize,
    tiles: Vec<MatrixTile>,
}

#[inline(always)]
fn row_of_tiles(row: usize) -> std::ops::Range<usize> {
    row * (row + 1) / 2..(row + 1) * (row + 2) / 2
}

impl Symmetric {
    pub fn identity(blocks: usize) -> Self {
        let mut tiles = vec![MatrixTile([ZERO; LANES]); blocks * (blocks + 1) / 2];
        for row in 0..blocks {
            tiles[row_of_tiles(row).end - 1] =
                MatrixTile(from_fn(|i| from_fn(|j| f64::from(i == j))));
        }
        Self { blocks, tiles }
    }

    #[inline(always)]
    fn below_diagonal(&self, i: usize, j: usize) -> f64 {
        self.tiles[row_of_tiles(i / LANES).start + j / LANES].0[i % LANES][j % LANES]
    }
}

/// xᵀ M x
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn quadratic(matrix: &Symmetric, x: &[Lanes]) -> f64 {
    let mut sum = ZERO;
    for (row, left) in x.iter().enumerate() {
        let tiles = &matrix.tiles[row_of_tiles(row)];
        // Each tile below the diagonal stands for its mirror image too.
        add_times(&mut sum, &combine(&lanewise_times(&tiles[..row], x), left), 2.0);
        add_product(&mut sum, &combine(&tiles[row], left), left);
    }
    total(sum)
}

/// A row of tiles times `x`, before the lanes of each row are summed.
#[inline(always)]
fn lanewise_times(tiles: &[MatrixTile], x: &[Lanes]) -> MatrixTile {
    let mut sums = [ZERO; LANES];
    for (tile, right) in tiles.iter().zip(x) {
        for (sum, row) in sums.iter_mut().zip(&tile.0) {
            add_product(sum, row, right);
        }
    }
    std::hint::black_box(MatrixTile(sums))
}

/// The tile's rows, weighted and summed.
#[inline(always)]
fn combine(tile: &MatrixTile, weights: &Lanes) -> Lanes {
    let mut sum = ZERO;
    for (row, &weight) in tile.0.iter().zip(weights) {
        add_times(&mut sum, row, weight);
    }
    std::hint::black_box(sum)
}

/// M x
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn times(matrix: &Symmetric, x: &[Lanes]) -> Vec<Lanes> {
    let mut product = vec![ZERO; x.len()];
    for (row, left) in x.iter().enumerate() {
        let tiles = &matrix.tiles[row_of_tiles(row)];
        for (sum, tile) in product.iter_mut().zip(tiles) {
            add_times(sum, &combine(tile, left), 1.0);
        }
        add_times(&mut product[row], &lanewise_times(&tiles[..row], x).0.map(total), 1.0);
    }
    product
}

/// M += Σ weight · x xᵀ. A vector that is too short ends in zeros.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn add_outer_products(matrix: &mut Symmetric, terms: &[(f64, &[Lanes])]) {
    // So many vectors stay in the first-level cache while every tile is visited.
    const BATCH: usize = 24;
    let (mut packed, mut scaled) = (Vec::new(), [Aligned(ZERO); BATCH]);
    for terms in terms.chunks(BATCH) {
        // Block by block, so that each tile reads its part of all the vectors in one run.
        let blocks = terms.iter().map(|term| term.1.len()).max().unwrap_or(0);
        packed.resize(blocks * terms.len(), Aligned(ZERO));
        for (block, packed) in packed.chunks_exact_mut(terms.len()).enumerate() {
            for (packed, (_, x)) in packed.iter_mut().zip(terms) {
                packed.0 = *x.get(block).unwrap_or(&ZERO);
            }
        }
        for (row, lefts) in packed.chunks_exact(terms.len()).enumerate() {
            for ((scaled, left), (weight, _)) in scaled.iter_mut().zip(lefts).zip(terms) {
                scaled.0 = ZERO;
                add_times(&mut scaled.0, &left.0, *weight);
                one_row_at_a_time();
            }
            let tiles = matrix.tiles[row_of_tiles(row)].iter_mut();
            for (tile, rights) in tiles.zip(packed.chunks_exact(terms.len())) {
                // Half a tile fits in the registers.
                for (half, rows) in tile.0.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                    let [mut a, mut b, mut c, mut d] = *rows;
                    for (left, Aligned(right)) in scaled.iter().zip(rights) {
                        let left = &left.0[4 * half..][..4];
                        add_times(&mut a, right, left[0]);
                        add_times(&mut b, right, left[1]);
                        add_times(&mut c, right, left[2]);
                        add_times(&mut d, right, left[3]);
                    }
                    *rows = [a, b, c, d];
                }
            }
        }
    }
}

/// The dot product of `x` with each of the vectors that lie end to end in `rows`.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn dot_each(rows: &[Lanes], x: &[Lanes]) -> Vec<f64> {
    let mut products = vec![0.0; rows.len() / x.len()];
    for (product, row) in products.iter_mut().zip(rows.chunks_exact(x.len())) {
        *product = dot(row, x);
    }
    products
}

#[cfg(test)]
mod tests {
    use aided_core::Seed;
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_kernels_agree_with_plain_loops() {
        let mut rng = Seed::new(1).stream(0);
        for blocks in 1..=4 {
            let mut vector = || -> Vec<Lanes> {
                (0..blocks).map(|_| from_fn(|_| rng.random_range(-1.0..1.0))).collect()
            };
            let vectors: Vec<_> = (0..53).map(|_| vector()).collect();
            let terms: Vec<_> = vectors.iter().map(|v| (v[0][0].abs(), v.as_slice())).collect();
            let x = vector();
            let plain_dot = |a: &[Lanes], b: &[Lanes]| -> f64 {
                a.as_flattened().iter().zip(b.as_flattened()).map(|(a, b)| a * b).sum()
            };
            let mut expected = x.clone();
            for (weight, v) in &terms {
                for (sum, value) in expected.as_flattened_mut().iter_mut().zip(v.as_flattened()) {
                    *sum += weight * plain_dot(v, &x) * value;
                }
            }
            let assert_same = |a: &[Lanes], b: &[Lanes]| {
                let mut pairs = a.as_flattened().iter().zip(b.as_flattened());
                assert!(pairs.all(|(a, b)| (a - b).abs() < 1e-11), "{a:?}\n{b:?}");
            };

            let mut matrix = Symmetric::identity(blocks);
            add_outer_products(&mut matrix, &terms);
            assert_same(&times(&matrix, &x), &expected);
            assert!((quadratic(&matrix, &x) - plain_dot(&x, &expected)).abs() < 1e-10);
            let factor = Cholesky::of(&matrix);
            assert_same(&times(&factor.inverse(), &expected), &x);
            factor.solve(&mut expected);
            assert_same(&expected, &x);
        }
    }
}
