//! One policy at work. It is handed cases without labels, and a label only against a ticket.

use aided_core::Seed;

use super::basis::{FeatureMap, Shape};
use super::care::{Care, LEAST_SPOT_CHECK};
use super::normal::clipped_quantile;
use super::opinion::Opinion;
use super::policy::{Policy, Settings};
use super::rectifier::ModelInput;
use super::split::SplitRule;
use super::spot_checks::{self, SpotChecks};
use super::tracking::TrackingRule;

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
pub(super) struct Ticket {
    /// The case's place among those asked about.
    pub index: usize,
    pub grounds: Grounds,
}

/// Why a case went to a person, which decides what its label can show. The default is for a case
/// that came before the model was first fitted.
#[derive(Clone, Copy, Default)]
pub(super) struct Grounds {
    /// It would have gone whatever it was like, so it belongs to a fair sample of the stream.
    pub is_random: bool,
    /// If the gate had accepted it, how many of the cases that went unchecked it stands for.
    pub spot_check: Option<f64>,
    /// The threshold that turned it away, where that stays the same from case to case.
    pub gate: Option<f64>,
}

impl Grounds {
    pub(super) const RANDOM: Self = Self { is_random: true, spot_check: None, gate: None };
}

pub(super) struct Routing<'a> {
    /// The model's, before any label of this case.
    pub opinion: Opinion<'a>,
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
    Tracking(TrackingRule),
    Care(Care),
}

/// The most unchecked cases that a spot check stands for, if the policy makes any.
pub(super) fn spot_check_weight(settings: Settings) -> Option<f64> {
    let chance = match settings.policy {
        Policy::AdaptiveCare | Policy::LinearCare | Policy::Unweighted => LEAST_SPOT_CHECK,
        _ => settings.spot_check_chance(),
    };
    (chance > 0.0).then(|| spot_checks::weight(chance))
}

impl RoutingRule {
    /// `seed` takes the place of the one in `settings`. Only a state of version 1 lacks the account.
    pub(super) fn new(settings: Settings, seed: Seed, has_account: bool) -> Self {
        let Settings { policy, tolerance, preparation, .. } = settings;
        let checks = SpotChecks::new(settings.spot_check_chance(), seed);
        let once = |shape| {
            Strategy::SplitRule(SplitRule::once(shape, preparation, tolerance, checks, seed))
        };
        let adaptive = |shape| Care::adaptive(shape, tolerance, seed);
        let method = match policy {
            Policy::AiOnly => Strategy::Never,
            Policy::Se => once(None),
            Policy::LinearSe => once(Some(Shape::Linear)),
            Policy::GpSe => once(Some(Shape::Curved)),
            Policy::RenewedSe => Strategy::SplitRule(SplitRule::renewed(tolerance, checks, seed)),
            Policy::TrackingSe => {
                Strategy::Tracking(TrackingRule::new(tolerance, checks, seed, has_account))
            }
            Policy::StaticCare => Strategy::Care(adaptive(Shape::Curved).frozen_after(preparation)),
            Policy::AdaptiveCare => Strategy::Care(adaptive(Shape::Curved)),
            Policy::LinearCare => Strategy::Care(adaptive(Shape::Linear)),
            Policy::Unweighted => Strategy::Care(adaptive(Shape::Curved).without_weights()),
            Policy::Naive => Strategy::Care(adaptive(Shape::Curved).without_spot_checks()),
        };
        Self { asked: Vec::new(), method }
    }

    /// Arrivals must rise, and every case must have as many features as the first.
    pub(super) fn decide(
        &mut self,
        arrival: u64,
        probability: f64,
        features: &[f64],
    ) -> Routing<'_> {
        let case = Case { arrival, z: clipped_quantile(probability), features };
        let (opinion, grounds) = match &mut self.method {
            Strategy::Never => (Opinion::known(case.z), None),
            Strategy::SplitRule(split) => split.decide(case, &self.asked),
            Strategy::Tracking(tracking) => tracking.decide(case, &self.asked),
            Strategy::Care(care) => {
                let (margin, grounds) = care.decide(case);
                (Opinion::known(margin), grounds)
            }
        };
        let ticket = grounds.map(|grounds| {
            self.asked.push(Asked { z: case.z, features: features.into(), label: None });
            Ticket { index: self.asked.len() - 1, grounds }
        });
        Routing { opinion, ticket }
    }

    pub(super) fn observe(&mut self, Ticket { index, .. }: Ticket, label: bool) {
        self.asked[index].label = Some(label);
        match &mut self.method {
            Strategy::Never => {}
            Strategy::SplitRule(split) => split.observe(index, label),
            Strategy::Tracking(tracking) => tracking.observe(index, label),
            Strategy::Care(care) => care.observe(index, label, &self.asked),
        }
    }
}
