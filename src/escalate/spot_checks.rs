//! The lot that picks cases for a spot check.

use aided_core::Seed;
use rand::RngExt;

/// A case's lot depends on its place in the stream alone, so that a restored state draws the same.
#[derive(Clone, Copy)]
pub(super) struct SpotChecks {
    pub chance: f64,
    seed: Seed,
}

impl SpotChecks {
    pub(super) fn new(chance: f64, seed: Seed) -> Self {
        Self { chance, seed: seed.child("spot checks") }
    }

    /// A uniform number from 0 to 1. The case is picked if it is below the chance.
    pub(super) fn lot(self, arrival: u64) -> f64 {
        self.seed.stream(arrival).random()
    }

    pub(super) fn picks(self, arrival: u64) -> bool {
        self.chance > 0.0 && self.lot(arrival) < self.chance
    }
}

/// How many unchecked cases each spot check stands for.
pub(super) fn weight(chance: f64) -> f64 {
    (1.0 - chance) / chance
}
