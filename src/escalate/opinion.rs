//! What a model makes of one case, worked out no further than it is needed.

use std::cell::OnceCell;

use aided_kernels::matrix::dot;

use super::rectifier::{ModelInput, Rectifier};

/// A margin: its sign is the prediction, and its size says how sure that is.
///
/// Its variance takes longer than all the rest of a decision, and most decisions come out the same
/// whatever that is.
pub(super) struct Opinion<'a> {
    /// The least and the most that the margin can be. Both have its sign.
    range: [f64; 2],
    source: Option<(&'a Rectifier, &'a ModelInput)>,
    margin: OnceCell<f64>,
}

impl<'a> Opinion<'a> {
    pub(super) fn known(margin: f64) -> Self {
        Self { range: [margin; 2], source: None, margin: OnceCell::new() }
    }

    pub(super) fn of(model: &'a Rectifier, point: &'a ModelInput) -> Self {
        let range = model.margin_range(point, dot(&point.phi, &point.phi));
        Self { range, source: Some((model, point)), margin: OnceCell::new() }
    }

    pub(super) fn prediction(&self) -> bool {
        self.range[0] >= 0.0
    }

    pub(super) fn margin(&self) -> f64 {
        let exact = |(model, point): (&Rectifier, _)| model.belief(point).margin();
        *self.margin.get_or_init(|| self.source.map_or(self.range[0], exact))
    }

    /// Whether the size of the margin passes a test that no larger size would fail.
    pub(super) fn is_sure(&self, is_enough: impl Fn(f64) -> bool) -> bool {
        let [first, second] = self.range.map(f64::abs);
        is_enough(first.min(second))
            || is_enough(first.max(second)) && is_enough(self.margin().abs())
    }
}

#[cfg(test)]
mod tests {
    use aided_core::Seed;
    use rand::RngExt;

    use super::*;

    #[test]
    fn every_answer_is_that_of_the_whole_margin_and_many_do_without_it() {
        let mut rng = Seed::new(1).stream(0);
        let mut draw = || ModelInput { z: rng.random_range(-4.0..4.0), phi: vec![rng.random()] };
        let points = Vec::from_iter((0..300).map(|_| draw()));
        let examples = Vec::from_iter(points[..20].iter().map(|it| (it, it.z > it.phi[0][0])));
        let (model, mut spared) = (Rectifier::fit(1, &examples, None), 0);
        for (point, bar) in points.iter().flat_map(|it| [0.0, 0.5, 1.0, 2.0].map(|bar| (it, bar))) {
            let (opinion, margin) = (Opinion::of(&model, point), model.belief(point).margin());
            assert_eq!(opinion.prediction(), margin >= 0.0);
            assert_eq!(opinion.is_sure(|size| size > bar), margin.abs() > bar);
            spared += usize::from(opinion.margin.get().is_none());
            assert_eq!(opinion.margin(), margin);
        }
        assert!((600..1_200).contains(&spared), "{spared}");
    }
}
