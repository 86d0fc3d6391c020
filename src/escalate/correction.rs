//! The AI as a model of its errors corrects it, between one fit and the next.

use aided_core::Seed;
use aided_kernels::matrix::ZERO;

use super::basis::{FeatureMap, Shape};
use super::opinion::Opinion;
use super::rectifier::{ModelInput, Rectifier};
use super::rule::{Asked, basis_for};

/// A policy that refits does so first after this many cases.
pub(super) const FIRST_FIT: u64 = 200;

pub(super) struct Correction {
    /// With none, the AI is left as it is.
    shape: Option<Shape>,
    seed: Seed,
    /// The last part is the latest case, whose room the next one takes over.
    model: Option<(FeatureMap, Rectifier, ModelInput)>,
}

impl Correction {
    pub(super) fn new(shape: Option<Shape>, seed: Seed) -> Self {
        Self { shape, seed, model: None }
    }

    pub(super) fn opinion(&mut self, z: f64, features: &[f64]) -> Opinion<'_> {
        let Some((basis, model, point)) = &mut self.model else { return Opinion::known(z) };
        point.z = z;
        basis.expand_into(z, features, &mut point.phi);
        Opinion::of(model, point)
    }

    /// Fits the model to those of `asked` whose labels have come.
    pub(super) fn refit(&mut self, asked: &[Asked]) {
        let Some(shape) = self.shape else { return };
        let (basis, last) = match self.model.take() {
            Some((basis, last, _)) => (basis, Some(last)),
            None => (basis_for(shape, asked, self.seed), None),
        };
        let labelled = |case: &Asked| case.label.map(|label| (case.point(&basis), label));
        let held: Vec<_> = asked.iter().filter_map(labelled).collect();
        let examples: Vec<_> = held.iter().map(|(point, label)| (point, *label)).collect();
        let model = Rectifier::fit(basis.blocks(), &examples, last.as_ref());
        let room = ModelInput { z: 0.0, phi: vec![ZERO; basis.blocks()] };
        self.model = Some((basis, model, room));
    }
}
