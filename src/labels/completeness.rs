//! Whether the list of labels is complete: how new labels kept arriving.

use foldhash::HashMap;

use super::catalogue::Quantity;
use super::marks::{RaterRole, SortedMarks};
use crate::interval::{Interval, Method};
use crate::measure::Measure;

/// Counts the labels of the key or, with no key, each label once for each item that has it.
pub(super) struct LabelCurve {
    /// After each item that brought a new label: the items so far, and the labels.
    pub steps: Vec<[u64; 2]>,
    pub items: u64,
    /// How many items have each label.
    counts: Vec<u64>,
    /// How many groups came after the last one that brought a new label.
    quiet_groups: Option<u64>,
}

impl LabelCurve {
    pub(super) fn of(sheet: SortedMarks<'_>) -> Self {
        let has_key = sheet
            .marks
            .iter()
            .any(|mark| sheet.scheme.roles[mark.rater as usize] == RaterRole::Key);
        let (mut steps, mut items, mut labels) = (Vec::new(), 0, Vec::new());
        // For each label, its marks and the earliest group that has it.
        let (mut seen, mut groups) = (HashMap::<u32, (u64, u64)>::default(), HashMap::default());
        for item in sheet.items().filter(|item| !has_key || item.has_key()) {
            labels.clear();
            let ratings = item.ratings().filter(|(role, _)| !has_key || *role == RaterRole::Key);
            labels.extend(ratings.flat_map(|(_, rating)| rating.labels()));
            labels.sort_unstable();
            labels.dedup();
            let (before, next) = (seen.len(), groups.len() as u64);
            let group = if sheet.scheme.has_groups {
                *groups.entry(item.first().unit).or_insert(next)
            } else {
                0
            };
            for &label in &labels {
                let (count, earliest) = seen.entry(label).or_insert((0, group));
                (*count, *earliest) = (*count + 1, group.min(*earliest));
            }
            items += 1;
            steps.extend((seen.len() > before).then_some([items, seen.len() as u64]));
        }
        let last_news = seen.values().map(|label| label.1 + 1).max().unwrap_or(0);
        let quiet_groups = sheet.scheme.has_groups.then(|| groups.len() as u64 - last_news);
        Self {
            steps,
            items,
            counts: seen.into_values().map(|label| label.0).collect(),
            quiet_groups,
        }
    }

    /// Whether every label is on three items or more, so that nothing points to unseen ones.
    pub(super) fn has_no_rare_label(&self) -> bool {
        self.counts.iter().all(|&count| count > 2)
    }

    pub(super) fn measure(&self, quantity: Quantity, tail: f64) -> Measure {
        let Some([last_news, _]) = self.steps.last() else {
            return Measure::undefined(quantity.metric().methods[0], "No label was given.");
        };
        let [once, twice] =
            [1, 2].map(|times| self.counts.iter().filter(|&&count| count == times).count() as f64);
        match (quantity, self.quiet_groups) {
            (Quantity::Chao1, _) => {
                let unseen = if twice > 0.0 {
                    once * once / (2.0 * twice)
                } else {
                    once * (once - 1.0) / 2.0
                };
                Measure::described(self.counts.len() as f64 + unseen)
            }
            (Quantity::UnseenShare, _) => {
                Measure::described(once / self.counts.iter().sum::<u64>() as f64)
            }
            (Quantity::NewLabel, _) => rule_of_three(self.items - last_news, tail),
            (_, Some(quiet)) => rule_of_three(quiet, tail),
            (_, None) => {
                Measure::undefined(Method::RuleOfThree, "The sheet has no `group` column.")
            }
        }
    }
}

/// 3/N at 95%, and in proportion to −ln(1 − confidence) at other levels.
fn rule_of_three(quiet: u64, tail: f64) -> Measure {
    let upper = (3.0 * libm::log(2.0 * tail) / libm::log(0.05) / quiet as f64).min(1.0);
    Measure {
        total: Some(quiet),
        ..Measure::new(Method::RuleOfThree, upper, Interval { lower: 0.0, upper })
    }
}
