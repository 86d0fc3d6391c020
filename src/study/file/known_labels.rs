//! The labels that a decision can have without raising a doubt.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::labels::Label;
use crate::measure::chance::{is_unlikely, ln_chi_squared_tail};

use crate::table::{Binding, Table, fold};

/// Ways to say yes and no, in the languages that files most often mix with English.
#[rustfmt::skip]
const YES_AND_NO: [[&str; 2]; 11] = [
    ["yes", "no"], ["y", "n"], ["true", "false"], ["t", "f"], ["1", "0"], ["ja", "nein"],
    ["ja", "nee"], ["oui", "non"], ["si", "no"], ["sí", "no"], ["sim", "não"],
];

/// The labels of references and outputs before any filter, and those that `--wrong` names.
pub(super) struct KnownLabels {
    folded: HashSet<String>,
    takes_all: bool,
}

impl KnownLabels {
    pub(super) fn new(wrong: &[String]) -> Self {
        let folded: HashSet<String> = wrong.iter().map(|label| fold(label)).collect();
        Self { takes_all: folded.contains("all"), folded }
    }

    /// Adds the references and outputs of `table`.
    pub(super) fn extend(&mut self, table: &Table, binding: &Binding) {
        for field in ["reference", "output"] {
            // A score that cannot be cut is reported later, and only if no filter drops its row.
            if let Ok(Some(column)) = binding.field(table, field) {
                self.folded.extend(column.values().iter().map(fold));
            }
        }
    }

    /// Where every reference says yes, no is still an answer, and the other way round.
    pub(super) fn complete(mut self) -> Self {
        let pairs = YES_AND_NO.map(|pair| pair.map(fold));
        let known =
            |pair: &[String; 2]| pair.iter().filter(|word| self.folded.contains(*word)).count();
        if pairs.iter().all(|pair| known(pair) < 2) {
            self.folded
                .extend(pairs.iter().find(|pair| known(pair) == 1).cloned().into_iter().flatten());
        }
        self
    }

    pub(super) fn contains(&self, folded: &str) -> bool {
        self.takes_all || self.folded.contains(folded)
    }
}

/// Whether `stray` looks like another way to write `reference`: `Y` or `true` for `yes`, `pos` for
/// `positive`, or `benign` for `B`.
pub(super) fn is_respelling(stray: &str, reference: &str) -> bool {
    let [stray, reference] = [stray, reference].map(fold);
    let says = |side: usize, label: &str| YES_AND_NO.iter().any(|pair| fold(pair[side]) == label);
    let is_word = |label: &str| label.chars().all(char::is_alphabetic);
    // `not sure` and `no answer` start as `no` does, so only a letter stands for a whole word.
    let abbreviates = reference.starts_with(&stray)
        || reference.chars().count() == 1 && stray.starts_with(&reference);
    (0..2).any(|side| says(side, &stray) && says(side, &reference))
        || is_word(&stray) && abbreviates
}

/// Whether the choice among stray labels depends on the reference, by Pearson's χ². `pairs` counts
/// each stray label with each reference, and the study has `references` different ones.
///
/// A second set of words has about one for each reference. The wrong options of a multiple-choice
/// test depend on the question too, but there are several of them for each.
pub(super) fn follow_references(pairs: &BTreeMap<[Label; 2], u32>, references: usize) -> bool {
    let mut margins: [HashMap<Label, f64>; 2] = Default::default();
    for (pair, &count) in pairs {
        (0..2).for_each(|side| *margins[side].entry(pair[side]).or_default() += f64::from(count));
    }
    let share = |(&[stray, reference], &count): (&[Label; 2], &u32)| {
        f64::from(count).powi(2) / (margins[0][&stray] * margins[1][&reference])
    };
    let all: f64 = pairs.values().copied().map(f64::from).sum();
    let statistic = all * (pairs.iter().map(share).sum::<f64>() - 1.0);
    let freedom = margins.iter().map(|labels| labels.len().saturating_sub(1)).product();
    margins[0].len() <= references + 1 && is_unlikely(ln_chi_squared_tail(statistic, freedom))
}
