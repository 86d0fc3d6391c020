//! The cross gate: every label both fits and calibrates, as each is scored by a model that did not
//! see it (after Barber, Candès, Ramdas and Tibshirani's CV+).

use aided_kernels::matrix::{Lanes, dot, dot_each};

use super::rectifier::{Belief, ModelInput, Rectifier, score};

const FOLDS: usize = 5;

pub(super) struct Labelled {
    pub point: ModelInput,
    pub label: bool,
    /// The inverse of the chance that the case had of being asked about.
    pub weight: f64,
}

pub(super) struct CrossGate {
    full: Rectifier,
    folds: Vec<Fold>,
    /// w*, which stands in for the new case's weight.
    new_weight: f64,
    total_weight: f64,
}

/// A fifth of the pool, and the model fitted without it.
struct Fold {
    model: Rectifier,
    /// The members' φ, end to end.
    rows: Vec<Lanes>,
    members: Vec<FoldModel>,
    weight: f64,
    /// The scores above 0, falling, each with the weight of those up to it.
    mistakes: Vec<(f64, f64)>,
}

struct FoldModel {
    belief: Belief,
    label: bool,
    weight: f64,
}

impl CrossGate {
    /// Fits all six models to `pool`, which is in order of arrival.
    pub(super) fn fit(blocks: usize, pool: &[Labelled], last: Option<&Self>) -> Self {
        let outside = |fold: Option<usize>| -> Vec<_> {
            let kept = pool.iter().enumerate().filter(|(place, _)| Some(place % FOLDS) != fold);
            kept.map(|(_, case)| (&case.point, case.label)).collect()
        };
        let full = Rectifier::fit(blocks, &outside(None), last.map(|gate| &gate.full));
        let fold = |fold| {
            let model = Rectifier::fit(blocks, &outside(Some(fold)), Some(&full));
            Fold::new(model, pool.iter().skip(fold).step_by(FOLDS))
        };
        let folds = (0..FOLDS).map(fold).collect();
        let total_weight: f64 = pool.iter().map(|case| case.weight).sum();
        let squares: f64 = pool.iter().map(|case| case.weight * case.weight).sum();
        Self { full, folds, new_weight: squares / total_weight, total_weight }
    }

    /// The full model's margin, and whether the gate lets its prediction stand.
    pub(super) fn judge(&self, point: &ModelInput, tolerance: f64) -> (f64, bool) {
        let margin = self.full.belief(point).margin();
        let prediction = if margin >= 0.0 { 1.0 } else { -1.0 };
        let allowed = tolerance * (self.new_weight + self.total_weight);
        let accepts = |bar: &dyn Fn(usize) -> f64| {
            let mut against = self.new_weight;
            self.folds.iter().enumerate().all(|(place, fold)| {
                against += fold.weight_at_least(bar(place));
                against <= allowed
            })
        };
        // Most cases are so sure or so unsure that the range of each fold's margin settles them.
        let squared_length = dot(&point.phi, &point.phi);
        let ranges: [_; FOLDS] = std::array::from_fn(|place| {
            self.folds[place].model.margin_range(point, squared_length).map(|it| prediction * it)
        });
        let accept = accepts(&|place| ranges[place][0].min(ranges[place][1]))
            || accepts(&|place| ranges[place][0].max(ranges[place][1]))
                && accepts(&|place| prediction * self.folds[place].model.belief(point).margin());
        (margin, accept)
    }

    /// Updates every model with a label, which stays out of the pool.
    pub(super) fn learn(&mut self, point: &ModelInput, label: bool) {
        self.full.learn(point, label);
        for fold in &mut self.folds {
            // The update has rank one, so a member's belief follows from one dot product.
            let update = fold.model.learn(point, label);
            let overlaps = dot_each(&fold.rows, &update.direction);
            for (member, overlap) in fold.members.iter_mut().zip(overlaps) {
                update.revise(&mut member.belief, overlap);
            }
            fold.rank_mistakes();
        }
    }
}

impl Fold {
    fn new<'a>(model: Rectifier, cases: impl Iterator<Item = &'a Labelled>) -> Self {
        let mut fold = Self { model, rows: vec![], members: vec![], weight: 0.0, mistakes: vec![] };
        for &Labelled { ref point, label, weight } in cases {
            fold.rows.extend(&point.phi);
            fold.members.push(FoldModel { belief: fold.model.belief(point), label, weight });
            fold.weight += weight;
        }
        fold.rank_mistakes();
        fold
    }

    fn rank_mistakes(&mut self) {
        let scored = self.members.iter().map(|m| (score(m.belief.margin(), m.label), m.weight));
        self.mistakes.clear();
        self.mistakes.extend(scored.filter(|&(score, _)| score > 0.0));
        self.mistakes.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut so_far = 0.0;
        for (_, weight) in &mut self.mistakes {
            so_far += *weight;
            *weight = so_far;
        }
    }

    fn weight_at_least(&self, bar: f64) -> f64 {
        if bar <= 0.0 {
            return self.weight;
        }
        let count = self.mistakes.partition_point(|&(score, _)| score >= bar);
        count.checked_sub(1).map_or(0.0, |last| self.mistakes[last].1)
    }
}

#[cfg(test)]
mod tests {
    use aided_core::Seed;
    use rand::RngExt;

    use super::*;

    #[test]
    fn the_gate_equals_its_formula_worked_afresh_after_every_update() {
        let mut rng = Seed::new(3).stream(0);
        let mut draw = || {
            let (z, phi) = (rng.random_range(-3.0..3.0), rng.random::<Lanes>());
            let label = z + phi[0] + rng.random_range(-2.0..2.0) > 0.0;
            Labelled {
                point: ModelInput { z, phi: vec![phi] },
                label,
                weight: rng.random_range(1.0..5.0),
            }
        };
        let pool: Vec<_> = (0..123).map(|_| draw()).collect();
        let mut gate = CrossGate::fit(1, &pool, None);
        let total: f64 = pool.iter().map(|case| case.weight).sum();
        let own = pool.iter().map(|case| case.weight.powi(2)).sum::<f64>() / total;
        let mut accepted = 0;
        for _ in 0..300 {
            let new = draw();
            let (margin, accept) = gate.judge(&new.point, 0.08);
            let counts = |(place, case): &(usize, &Labelled)| {
                let h = |point| gate.folds[place % FOLDS].model.belief(point).margin();
                score(h(&case.point), case.label) >= (margin.signum() * h(&new.point)).max(0.0)
            };
            let against: f64 = pool.iter().enumerate().filter(counts).map(|c| c.1.weight).sum();
            assert_eq!(accept, (own + against) / (own + total) <= 0.08);
            accepted += u32::from(accept);
            gate.learn(&new.point, new.label);
        }
        assert!((50..290).contains(&accepted), "{accepted}");
    }
}
