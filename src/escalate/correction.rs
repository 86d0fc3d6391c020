//! The AI as a model of its errors corrects it, between one fit and the next.

use aided_core::Seed;

use super::basis::{FeatureMap, Shape};
use super::rectifier::{ModelInput, Rectifier};
use super::rule::{Asked, basis_for};

/// A policy that refits does so first after this many cases.
pub(super) const FIRST_FIT: u64 = 200;

pub(super) struct Correction {
    /// With none, the AI is left as it is.
    shape: Option<Shape>,
    seed: Seed,
    model: Option<(FeatureMap, Rectifier)>,
}

impl Correction {
    pub(super) fn new(shape: Option<Shape>, seed: Seed) -> Self {
        Self { shape, seed, model: None }
    }

    /// Its sign is the prediction, and its size says how sure that is.
    pub(super) fn margin(&self, z: f64, features: &[f64]) -> f64 {
        self.model.as_ref().map_or(z, |(basis, model)| {
            model.belief(&ModelInput { z, phi: basis.expand(z, features) }).margin()
        })
    }

    /// Fits the model to those of `asked` whose labels have come.
    pub(super) fn refit(&mut self, asked: &[Asked]) {
        let Some(shape) = self.shape else { return };
        let (basis, last) = match self.model.take() {
            Some((basis, last)) => (basis, Some(last)),
            None => (basis_for(shape, asked, self.seed), None),
        };
        let labelled = |case: &Asked| case.label.map(|label| (case.point(&basis), label));
        let held: Vec<_> = asked.iter().filter_map(labelled).collect();
        let examples: Vec<_> = held.iter().map(|(point, label)| (point, *label)).collect();
        let model = Rectifier::fit(basis.blocks(), &examples, last.as_ref());
        self.model = Some((basis, model));
    }
}
