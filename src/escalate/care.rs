//! CARE-style escalation, after Zhang, Luo, Li, Parashar, Pavone and Sharma: a cross gate that is
//! refitted at checkpoints, and spot checks that keep its calibration honest.

use aided_core::Seed;

use super::basis::{FeatureMap, Shape};
use super::cross_gate::{CrossGate, Labelled};
use super::normal::cdf;
use super::rectifier::ModelInput;
use super::rule::{Asked, Case, Grounds, basis_for};
use super::spot_checks::{self, SpotChecks};

const FIRST_CHECKPOINT: u64 = 32;
const LONGEST_GAP: u64 = 2048;
pub(super) const LEAST_SPOT_CHECK: f64 = 0.05;

pub(super) struct Care {
    tolerance: f64,
    seed: Seed,
    spot_checks: Option<SpotChecks>,
    shape: Shape,
    weighted: bool,
    frozen: bool,
    /// Labels from the last checkpoint to the next, and how many of them have come.
    gap: u64,
    since_checkpoint: u64,
    /// One for each case asked about.
    queries: Vec<AskedCase>,
    model: Option<(FeatureMap, CrossGate)>,
}

struct AskedCase {
    weight: f64,
    spot_check: bool,
}

impl Care {
    pub(super) fn adaptive(shape: Shape, tolerance: f64, seed: Seed) -> Self {
        Self {
            tolerance,
            seed,
            spot_checks: Some(SpotChecks::new(LEAST_SPOT_CHECK, seed)),
            shape,
            weighted: true,
            frozen: false,
            gap: FIRST_CHECKPOINT,
            since_checkpoint: 0,
            queries: Vec::new(),
            model: None,
        }
    }

    pub(super) fn without_weights(self) -> Self {
        Self { weighted: false, ..self }
    }

    pub(super) fn without_spot_checks(self) -> Self {
        Self { spot_checks: None, ..self }
    }

    pub(super) fn frozen_after(self, labels: u64) -> Self {
        Self { frozen: true, gap: labels, ..self.without_spot_checks() }
    }

    /// The case's margin, and the grounds for asking about it.
    pub(super) fn decide(&mut self, case: Case) -> (f64, Option<Grounds>) {
        let Some((basis, gate)) = &self.model else {
            self.queries.push(AskedCase { weight: 1.0, spot_check: false });
            return (case.z, Some(Grounds::default()));
        };
        let point = ModelInput { z: case.z, phi: basis.expand(case.z, case.features) };
        let (margin, accept) = gate.judge(&point, self.tolerance);
        let chance = cdf(-margin.abs()).max(LEAST_SPOT_CHECK);
        let lot = self.spot_checks.map_or(1.0, |checks| checks.lot(case.arrival));
        let spot_check = lot < chance;
        let ask = spot_check || !accept;
        if ask {
            let weight = if accept && self.weighted { 1.0 / chance } else { 1.0 };
            self.queries.push(AskedCase { weight, spot_check });
        }
        let grounds = Grounds {
            is_random: lot < LEAST_SPOT_CHECK,
            spot_check: accept.then(|| spot_checks::weight(chance)),
            gate: self.frozen.then_some(self.tolerance),
        };
        (margin, ask.then_some(grounds))
    }

    pub(super) fn observe(&mut self, index: usize, label: bool, asked: &[Asked]) {
        if self.frozen && self.model.is_some() {
            return;
        }
        self.since_checkpoint += 1;
        if self.since_checkpoint >= self.gap {
            self.checkpoint(asked);
        } else if let Some((basis, gate)) = &mut self.model
            && self.queries[index].spot_check
        {
            gate.learn(&asked[index].point(basis), label);
        }
    }

    fn checkpoint(&mut self, asked: &[Asked]) {
        self.since_checkpoint = 0;
        self.gap = (2 * self.gap).min(LONGEST_GAP);
        let (basis, last) = match self.model.take() {
            Some((basis, last)) => (basis, Some(last)),
            None => (basis_for(self.shape, asked, self.seed), None),
        };
        let labelled = |(case, query): (&Asked, &AskedCase)| {
            case.label.map(|label| Labelled {
                point: case.point(&basis),
                label,
                weight: query.weight,
            })
        };
        let pool: Vec<_> = asked.iter().zip(&self.queries).filter_map(labelled).collect();
        let gate = CrossGate::fit(basis.blocks(), &pool, last.as_ref());
        self.model = Some((basis, gate));
    }
}
