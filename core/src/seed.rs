//! One independent random stream for each unit of work.

use rand::SeedableRng;
use sha2::{Digest, Sha256};

/// The generator behind every draw.
pub type Rng = rand_chacha::ChaCha8Rng;

/// A key from which streams are cut. Keys reached by different labels are unrelated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed([u8; 32]);

impl Seed {
    pub fn new(seed: u64) -> Self {
        Self(Sha256::digest(seed.to_le_bytes()).into())
    }

    /// The key for one purpose, so that drawing more for one purpose moves no other.
    #[must_use]
    pub fn child(&self, label: &str) -> Self {
        Self(Sha256::new().chain_update(self.0).chain_update(label).finalize().into())
    }

    /// The stream of one unit of work, such as a replication.
    #[inline]
    pub fn stream(&self, unit: u64) -> Rng {
        let mut rng = Rng::from_seed(self.0);
        rng.set_stream(unit);
        rng
    }

    /// The key of the cipher that makes the streams.
    #[inline]
    pub fn key(&self) -> &[u8; 32] {
        &self.0
    }
}
