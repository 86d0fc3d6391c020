//! The Cholesky factor of a precision matrix, with which to solve and invert it.

use std::array::from_fn;

use multiversion::multiversion;

use super::{
    LANES, Lanes, MatrixTile, Symmetric, ZERO, add_outer_products, add_scaled, add_times, dot,
    pairwise, row_of_tiles,
};

/// The lower triangular L with L Lᵀ = M, for an M whose eigenvalues are at least 1.
pub struct Cholesky {
    blocks: usize,
    /// Whole rows, with zeros on and above the diagonal.
    rows: Vec<Lanes>,
    inverse_diagonal: Vec<f64>,
}

impl Cholesky {
    pub fn of(matrix: &Symmetric) -> Self {
        factorise(matrix)
    }

    fn row(&self, i: usize) -> &[Lanes] {
        &self.rows[i * self.blocks..][..i.div_ceil(LANES)]
    }

    /// Replaces `x` by M⁻¹ x.
    pub fn solve(&self, x: &mut [Lanes]) {
        for (i, inverse) in self.inverse_diagonal.iter().enumerate() {
            x.as_flattened_mut()[i] = (x.as_flattened()[i] - dot(self.row(i), x)) * inverse;
        }
        for (i, inverse) in self.inverse_diagonal.iter().enumerate().rev() {
            let value = x.as_flattened()[i] * inverse;
            x.as_flattened_mut()[i] = value;
            add_scaled(x, self.row(i), -value);
        }
    }

    /// M⁻¹, as the sum of the outer products of the rows of L⁻¹.
    pub fn inverse(&self) -> Symmetric {
        let (blocks, rows) = (self.blocks, invert(self));
        let tiles = vec![MatrixTile([ZERO; LANES]); blocks * (blocks + 1) / 2];
        let mut inverse = Symmetric { blocks, tiles };
        let up_to_diagonal = |i: usize| (1.0, &rows[i * blocks..][..=i / LANES]);
        let terms = Vec::from_iter((0..blocks * LANES).map(up_to_diagonal));
        add_outer_products(&mut inverse, &terms);
        inverse
    }
}

#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn factorise(matrix: &Symmetric) -> Cholesky {
    let (blocks, size) = (matrix.blocks, matrix.blocks * LANES);
    let mut rows = vec![ZERO; size * blocks];
    let mut inverse_diagonal = Vec::with_capacity(size);
    // L again, with each tile transposed, so that eight entries of a column are worked out at once.
    // What this holds on and above the diagonal has no meaning, and never reaches `rows`.
    let mut turned = vec![MatrixTile([ZERO; LANES]); matrix.tiles.len()];
    for j in 0..size {
        let (column, lane) = (j / LANES, j % LANES);
        let (above, below) = rows.split_at_mut((j + 1) * blocks);
        let pivot_row = &above[j * blocks..][..j.div_ceil(LANES)];
        let pivot = matrix.below_diagonal(j, j) - dot(pivot_row, pivot_row);
        let inverse = 1.0 / pivot.max(1.0).sqrt();
        inverse_diagonal.push(inverse);
        for row in column..blocks {
            let (tiles, mut sums) = (&mut turned[row_of_tiles(row)], [ZERO; LANES]);
            for (tile, factors) in tiles.iter().zip(pivot_row) {
                for ((sum, entries), &factor) in sums.iter_mut().zip(&tile.0).zip(factors) {
                    add_times(sum, entries, factor);
                }
            }
            let sums = std::hint::black_box(&sums);
            let given = &matrix.tiles[row_of_tiles(row).start + column].0;
            let entries = &mut tiles[column].0[lane];
            *entries = from_fn(|i| (given[i][lane] - pairwise(from_fn(|k| sums[k][i]))) * inverse);
            for (i, entry) in (row * LANES..).zip(*entries).filter(|it| it.0 > j) {
                below[(i - j - 1) * blocks + column][lane] = entry;
            }
        }
    }
    Cholesky { blocks, rows, inverse_diagonal }
}

/// The whole rows of L⁻¹.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
fn invert(factor: &Cholesky) -> Vec<Lanes> {
    let blocks = factor.blocks;
    let mut rows = vec![ZERO; factor.rows.len()];
    for (i, &inverse) in factor.inverse_diagonal.iter().enumerate() {
        let (earlier, rest) = rows.split_at_mut(i * blocks);
        let entries = factor.row(i).as_flattened();
        for (place, (earlier, entry)) in earlier.chunks_exact(blocks).zip(entries).enumerate() {
            add_scaled(rest, &earlier[..=place / LANES], -entry * inverse);
        }
        rest.as_flattened_mut()[i] = inverse;
    }
    rows
}
