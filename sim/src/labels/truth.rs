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
    pub model_human_agreement: f64,
    /// The mean F1 of an item's two sets: between people, and between the model and a person. None
    /// with one label an item.
    pub item_f1: Option<[f64; 2]>,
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
    /// The chance that two raters' single labels are near enough. Unless both copy the truth, their
    /// labels are independent draws.
    fn both_near(&self, accuracies: &[f64]) -> f64 {
        let (labels, steps) = (self.prevalence.iter().enumerate(), self.parameters.within as usize);
        let near = |(label, share): (usize, &f64)| {
            let others = labels.clone().filter(|other| other.0.abs_diff(label) <= steps);
            share * others.map(|other| other.1).sum::<f64>()
        };
        let both_copy: f64 = accuracies.iter().product();
        both_copy + (1.0 - both_copy) * labels.clone().map(near).sum::<f64>()
    }

    /// The mean F1 of two raters' sets, where two empty sets score 1.
    fn mean_f1(&self, accuracies: &[f64]) -> f64 {
        // For each number of marks that the two give in all: its chance, and that chance times the
        // mean number of labels that they share.
        let mut by_marks = vec![[1.0, 0.0]];
        for &share in &self.prevalence {
            let (both, neither) = (all_say(share, accuracies), all_say(1.0 - share, accuracies));
            let mut next = vec![[0.0; 2]; by_marks.len() + 2];
            for (marks, &[chance, shared]) in by_marks.iter().enumerate() {
                for (added, step) in [neither, 1.0 - both - neither, both].into_iter().enumerate() {
                    next[marks + added][0] += step * chance;
                    next[marks + added][1] += step * (shared + f64::from(added == 2) * chance);
                }
            }
            by_marks = next;
        }
        let scores =
            by_marks.iter().zip(0..).skip(1).map(|(it, marks)| 2.0 * it[1] / f64::from(marks));
        by_marks[0][0] + scores.sum::<f64>()
    }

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
        let are_near =
            |raters: &[f64]| if p.within > 0 { self.both_near(raters) } else { agree(raters) };
        let gate = self.prevalence[GATE as usize];
        let only_one_gates = |raters: &[f64]| gate - all_say(gate, raters);

        let (two_people, model) = ([p.accuracy; 2], [p.model_accuracy]);
        let model_and_person = [p.model_accuracy, p.accuracy];
        let others = [vec![p.accuracy; p.people as usize], model.into()].concat();
        let (human_agreement, by_chance) = (mixed(&two_people, false, &agree), agree(&[0.0; 2]));
        let gwet_chance = (1.0 - by_chance) / f64::from(p.labels - 1);
        Truth {
            human_f1: mixed(&two_people, false, &shared),
            human_agreement: mixed(&two_people, false, &are_near),
            model_human_agreement: mixed(&model_and_person, false, &are_near),
            item_f1: p.multi_label.then(|| {
                [two_people, model_and_person].map(|two| mixed(&two, false, &|it| self.mean_f1(it)))
            }),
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
