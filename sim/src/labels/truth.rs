//! What each measure of a label sheet comes to over endless items.

use super::{GATE, LabelWorld};

#[derive(Clone, Copy, Debug)]
pub struct Truth {
    pub human_f1: f64,
    pub human_agreement: f64,
    /// Cohen's, Fleiss's and Krippendorff's alike, since all people share one prevalence.
    pub kappa: f64,
    /// None with several labels an item.
    pub gwet_ac1: Option<f64>,
    pub model_f1: f64,
    pub run_stability: f64,
    /// None when people skip items.
    pub key_disputed: Option<f64>,
    pub missed_gate_rate: f64,
    pub false_gate_rate: f64,
    pub verdict_disagreement: f64,
}

/// The chance that raters of these accuracies all give one particular answer. `share` is the chance
/// that this answer is the true one, and also the chance that a guess gives it.
fn all_say(share: f64, accuracies: &[f64]) -> f64 {
    let when_true: f64 =
        accuracies.iter().map(|accuracy| accuracy + (1.0 - accuracy) * share).product();
    let when_false: f64 = accuracies.iter().map(|accuracy| (1.0 - accuracy) * share).product();
    share * when_true + (1.0 - share) * when_false
}

impl LabelWorld {
    pub fn truth(&self) -> Truth {
        let p = &self.parameters;
        // Raters are given by their accuracy on an easy group; only the key keeps it on a hard one.
        let mixed = |raters: &[f64], has_key: bool, chance: &dyn Fn(&[f64]) -> f64| {
            let on = |ease: f64| {
                let accuracies = raters
                    .iter()
                    .map(|accuracy| ease * accuracy)
                    .chain(has_key.then_some(p.key_accuracy));
                chance(&accuracies.collect::<Vec<_>>())
            };
            (1.0 - p.hard) * on(1.0) + p.hard * on(0.0)
        };
        let shares = || self.prevalence.iter().copied();
        // Prevalences sum to 1, so the marks that two raters share are their F1.
        let shared = |raters: &[f64]| shares().map(|share| all_say(share, raters)).sum::<f64>();
        let agree = |raters: &[f64]| match p.multi_label {
            true => shares()
                .map(|share| all_say(share, raters) + all_say(1.0 - share, raters))
                .product(),
            false => shared(raters),
        };
        let gate = self.prevalence[GATE as usize];
        let only_one_gates = |raters: &[f64]| gate - all_say(gate, raters);

        let (two_people, model) = ([p.accuracy; 2], [p.model_accuracy]);
        let others = [vec![p.accuracy; p.people as usize], model.into()].concat();
        let (human_agreement, by_chance) = (mixed(&two_people, false, &agree), agree(&[0.0; 2]));
        let gwet_chance = (1.0 - by_chance) / f64::from(p.labels - 1);
        Truth {
            human_f1: mixed(&two_people, false, &shared),
            human_agreement,
            kappa: (human_agreement - by_chance) / (1.0 - by_chance),
            gwet_ac1: (!p.multi_label)
                .then(|| (human_agreement - gwet_chance) / (1.0 - gwet_chance)),
            model_f1: mixed(&model, true, &shared),
            run_stability: p.steadiness
                + (1.0 - p.steadiness) * mixed(&[p.model_accuracy; 2], false, &agree),
            key_disputed: (p.skip == 0.0)
                .then(|| mixed(&others, false, &agree) - mixed(&others, true, &agree)),
            missed_gate_rate: mixed(&model, true, &only_one_gates) / gate,
            false_gate_rate: mixed(&model, true, &only_one_gates) / (1.0 - gate),
            verdict_disagreement: 2.0 * mixed(&two_people, false, &only_one_gates),
        }
    }
}
