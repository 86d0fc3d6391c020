//! What a team of synthetic experts is like.

pub(crate) mod export;

use rayon::prelude::*;
use serde::Serialize;

use super::mean;
use super::staffed::{About, StaffedTable, TeamMember, decide};
use super::track_record::TrackRecord;
use crate::base::SCHEMA;
use crate::base::note::Note;

#[derive(Serialize)]
pub(crate) struct TeamSummary {
    pub schema: u32,
    pub kind: String,
    #[serde(flatten)]
    pub about: About,
    pub experts: Vec<ExpertProfile>,
    /// The user's own model, if it is the classifier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub classifier: Option<TrackRecord>,
    pub agreement: Agreement,
    pub notes: Vec<Note>,
}

/// Rates that are not marked as targets or expected are counted over all cases.
#[derive(Serialize)]
pub(crate) struct ExpertProfile {
    pub name: String,
    pub group: String,
    pub consistency: f64,
    pub target_false_positive_rate: f64,
    pub target_false_negative_rate: f64,
    /// The mean probability of error on the fitting cases.
    pub expected_false_positive_rate: f64,
    pub expected_false_negative_rate: f64,
    pub false_positive_rate: f64,
    pub false_negative_rate: f64,
    /// For each case.
    pub cost: f64,
    /// The share of cases decided alike on a second pass.
    pub self_agreement: f64,
    pub false_positive_rate_protected: Option<f64>,
    pub false_positive_rate_others: Option<f64>,
    /// The first of those two less the second.
    pub false_positive_gap: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

/// Between experts, over all pairs.
#[derive(Serialize)]
pub(crate) struct Agreement {
    /// The share of cases decided alike.
    pub mean_agreement: Option<f64>,
    pub mean_kappa: Option<f64>,
    pub min_kappa: Option<f64>,
    pub max_kappa: Option<f64>,
    /// Cohen's kappa of each expert with each.
    pub kappa: Vec<Vec<Option<f64>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl TeamSummary {
    pub(crate) fn of(staffed: &StaffedTable) -> Self {
        Self {
            schema: SCHEMA,
            kind: "experts".into(),
            about: staffed.about(),
            experts: staffed
                .experts
                .par_iter()
                .map(|expert| ExpertProfile::of(expert, staffed))
                .collect(),
            classifier: staffed.data.record_of_classifier(staffed.team.false_positive_cost),
            agreement: Agreement::between(
                &staffed.experts.iter().map(|e| &*e.decisions).collect::<Vec<_>>(),
            ),
            notes: staffed.data.notes.clone(),
        }
    }
}

impl ExpertProfile {
    fn of(expert: &TeamMember, staffed: &StaffedTable) -> Self {
        let (data, labels) = (&staffed.data, &staffed.data.cases.labels);
        let with_label = |label: bool| (0..labels.len()).filter(move |&case| labels[case] == label);
        let wrong = |case: usize| f64::from(expert.decisions[case] != labels[case]);
        // The fitting cases hold both labels, so neither mean is empty.
        let rate = |label| mean(with_label(label).map(wrong)).unwrap_or(0.0);
        let expected = |label| {
            let fitting = with_label(label).take_while(|&case| case < staffed.fitting);
            mean(fitting.map(|case| expert.error_probabilities[case])).unwrap_or(0.0)
        };
        let [others, protected] = [0, 1].map(|group| {
            let members = with_label(false).filter(|&case| data.group_of(case) == group);
            mean(members.map(wrong)).filter(|_| data.protected.is_some())
        });
        let gap = protected.zip(others).map(|(protected, others)| protected - others);
        let reason = match data.protected {
            Some(_) => "a group has no negative case",
            None => "no protected group is named",
        };
        let price = |case: usize| if labels[case] { 1.0 } else { staffed.team.false_positive_cost };
        let mut rng = staffed.seed.child(&format!("second pass {}", expert.name)).stream(0);
        let again = decide(labels, &expert.error_probabilities, &mut rng);
        let alike = again.iter().zip(&expert.decisions).filter(|(a, b)| a == b).count();
        let cases = labels.len() as f64;
        Self {
            name: expert.name.clone(),
            group: expert.group.clone(),
            consistency: expert.parameters.consistency,
            target_false_positive_rate: expert.parameters.false_positive_rate,
            target_false_negative_rate: expert.parameters.false_negative_rate,
            expected_false_positive_rate: expected(false),
            expected_false_negative_rate: expected(true),
            false_positive_rate: rate(false),
            false_negative_rate: rate(true),
            cost: (0..labels.len()).map(|case| wrong(case) * price(case)).sum::<f64>() / cases,
            self_agreement: alike as f64 / cases,
            false_positive_rate_protected: protected,
            false_positive_rate_others: others,
            false_positive_gap: gap,
            reason: gap.is_none().then(|| reason.into()),
        }
    }
}

impl Agreement {
    fn between(decisions: &[&[bool]]) -> Self {
        let cases = decisions[0].len() as f64;
        let word = |bits: &[bool]| bits.iter().fold(0_u64, |word, &bit| word << 1 | u64::from(bit));
        let packed: Vec<Vec<u64>> =
            decisions.iter().map(|d| d.chunks(64).map(word).collect()).collect();
        let share = |words: &mut dyn Iterator<Item = u64>| {
            words.map(|word| f64::from(word.count_ones())).sum::<f64>() / cases
        };
        let positive: Vec<f64> =
            packed.iter().map(|words| share(&mut words.iter().copied())).collect();
        let differ =
            |a: usize, b: usize| share(&mut packed[a].iter().zip(&packed[b]).map(|(a, b)| a ^ b));
        let experts = 0..decisions.len();
        let kappa_of = |a: usize, b: usize| {
            let by_chance = positive[a] * (1.0 - positive[b]) + positive[b] * (1.0 - positive[a]);
            (by_chance > 0.0).then(|| 1.0 - differ(a, b) / by_chance)
        };
        let kappa: Vec<Vec<_>> =
            experts.clone().map(|a| experts.clone().map(|b| kappa_of(a, b)).collect()).collect();
        let pairs = || experts.clone().flat_map(|a| (0..a).map(move |b| (a, b)));
        let defined = || pairs().filter_map(|(a, b)| kappa[a][b]);
        let reason = if decisions.len() < 2 {
            Some("agreement needs two experts")
        } else {
            let undefined = kappa.iter().flatten().any(Option::is_none);
            undefined
                .then_some("kappa is undefined where both give one and the same answer throughout")
        };
        Self {
            mean_agreement: mean(pairs().map(|(a, b)| 1.0 - differ(a, b))),
            mean_kappa: mean(defined()),
            min_kappa: defined().reduce(f64::min),
            max_kappa: defined().reduce(f64::max),
            reason: reason.map(String::from),
            kappa,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kappa_is_cohens_and_is_undefined_for_one_answer() {
        let (first, second) =
            ([true, true, false, false].repeat(20), [true, false, false, false].repeat(20));
        let agreement = Agreement::between(&[&first, &second]);
        assert_eq!((agreement.mean_agreement, agreement.mean_kappa), (Some(0.75), Some(0.5)));
        let unanimous = Agreement::between(&[&[true; 3], &[true; 3]]);
        assert!(unanimous.mean_kappa.is_none() && unanimous.reason.is_some());
    }
}
