//! One policy at work. It is handed cases without labels, and a label only against a ticket.

use aided_sim::Seed;

use super::basis::{FeatureMap, Shape};
use super::care::Care;
use super::normal::clipped_quantile;
use super::policy::Policy;
use super::rectifier::ModelInput;
use super::split::SplitRule;

/// Each refit costs the square of this, for each label.
pub(super) const MAX_FEATURES: usize = 500;

/// A case on arrival.
#[derive(Clone, Copy)]
pub(super) struct Case<'a> {
    /// How many cases came before it.
    pub arrival: u64,
    pub z: f64,
    pub features: &'a [f64],
}

/// The right to hand in one label.
pub(super) struct Ticket(usize);

pub(super) struct Routing {
    /// The model's h, before any label of this case.
    pub margin: f64,
    /// Present when the case goes to a person.
    pub ticket: Option<Ticket>,
}

/// A case that went to a person.
pub(super) struct Asked {
    pub z: f64,
    pub features: Box<[f64]>,
    pub label: Option<bool>,
}

impl Asked {
    pub(super) fn point(&self, basis: &FeatureMap) -> ModelInput {
        ModelInput { z: self.z, phi: basis.expand(self.z, &self.features) }
    }
}

/// The basis whose features are standardised on every case asked about so far.
pub(super) fn basis_for(shape: Shape, asked: &[Asked], seed: Seed) -> FeatureMap {
    let features: Vec<&[f64]> = asked.iter().map(|case| &*case.features).collect();
    FeatureMap::new(shape, features.first().map_or(0, |first| first.len()), &features, seed)
}

/// A case that is accepted changes nothing here, so a saved state need not hold it.
pub(super) struct RoutingRule {
    asked: Vec<Asked>,
    method: Strategy,
}

enum Strategy {
    Never,
    SplitRule(SplitRule),
    Care(Care),
}

impl RoutingRule {
    pub(super) fn new(policy: Policy, tolerance: f64, preparation: u64, seed: Seed) -> Self {
        let once =
            |shape| Strategy::SplitRule(SplitRule::once(shape, preparation, tolerance, seed));
        let adaptive = |shape| Care::adaptive(shape, tolerance, seed);
        let method = match policy {
            Policy::AiOnly => Strategy::Never,
            Policy::Se => once(None),
            Policy::LinearSe => once(Some(Shape::Linear)),
            Policy::GpSe => once(Some(Shape::Curved)),
            Policy::RenewedSe => Strategy::SplitRule(SplitRule::renewed(tolerance, seed)),
            Policy::StaticCare => Strategy::Care(adaptive(Shape::Curved).frozen_after(preparation)),
            Policy::AdaptiveCare => Strategy::Care(adaptive(Shape::Curved)),
            Policy::LinearCare => Strategy::Care(adaptive(Shape::Linear)),
            Policy::Unweighted => Strategy::Care(adaptive(Shape::Curved).without_weights()),
            Policy::Naive => Strategy::Care(adaptive(Shape::Curved).without_spot_checks()),
        };
        Self { asked: Vec::new(), method }
    }

    /// Arrivals must rise, and every case must have as many features as the first.
    pub(super) fn decide(&mut self, arrival: u64, probability: f64, features: &[f64]) -> Routing {
        let case = Case { arrival, z: clipped_quantile(probability), features };
        let (margin, ask) = match &mut self.method {
            Strategy::Never => (case.z, false),
            Strategy::SplitRule(split) => split.decide(case, &self.asked),
            Strategy::Care(care) => care.decide(case),
        };
        let ticket = ask.then(|| {
            self.asked.push(Asked { z: case.z, features: features.into(), label: None });
            Ticket(self.asked.len() - 1)
        });
        Routing { margin, ticket }
    }

    pub(super) fn observe(&mut self, Ticket(index): Ticket, label: bool) {
        self.asked[index].label = Some(label);
        match &mut self.method {
            Strategy::Never => {}
            Strategy::SplitRule(split) => split.observe(index, label),
            Strategy::Care(care) => care.observe(index, label, &self.asked),
        }
    }
}
