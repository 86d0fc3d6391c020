//! One policy over one stream whose labels are known, and shown to it only when it asks.

use std::collections::VecDeque;
use std::ops::Range;

use aided_core::Seed;
use aided_sim::streams::Arrivals;

use super::policy::Settings;
use super::rule::RoutingRule;

/// What happened to some cases.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct TrialCounts {
    /// Decided wrongly without a person.
    pub slipped: u32,
    pub queried: u32,
    /// Predicted wrongly, whether or not a person then saw them.
    pub mispredicted: u32,
}

/// Running totals: entry n covers the first n cases.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct StreamTrial(Vec<TrialCounts>);

/// The cases that a policy which learns only once asks about first.
pub(crate) fn default_preparation(cases: usize) -> u64 {
    cases.div_ceil(5) as u64
}

impl StreamTrial {
    /// Each label comes once `delay` more cases have been decided.
    pub(crate) fn run(settings: Settings, arrivals: &Arrivals, delay: usize, seed: Seed) -> Self {
        let (mut rule, mut waiting) = (RoutingRule::new(settings, seed, true), VecDeque::new());
        let mut counts = TrialCounts::default();
        let mut totals = vec![counts];
        for (case, &label) in arrivals.labels.iter().enumerate() {
            let ruling =
                rule.decide(case as u64, arrivals.probabilities[case], arrivals.features_of(case));
            let wrong = u32::from(ruling.opinion.prediction() != label);
            counts.mispredicted += wrong;
            match ruling.ticket {
                Some(ticket) => {
                    counts.queried += 1;
                    waiting.push_back((case + delay, ticket, label));
                }
                None => counts.slipped += wrong,
            }
            let is_due = waiting.front().is_some_and(|it| it.0 == case);
            if let Some((_, ticket, label)) = is_due.then(|| waiting.pop_front()).flatten() {
                rule.observe(ticket, label);
            }
            totals.push(counts);
        }
        Self(totals)
    }

    pub(crate) fn within(&self, cases: Range<usize>) -> TrialCounts {
        let (before, after) = (self.0[cases.start], self.0[cases.end]);
        TrialCounts {
            slipped: after.slipped - before.slipped,
            queried: after.queried - before.queried,
            mispredicted: after.mispredicted - before.mispredicted,
        }
    }
}

#[cfg(test)]
mod tests {
    use aided_sim::streams::Stream;

    use super::super::Policy;
    use super::*;

    #[test]
    fn no_policy_sees_a_label_that_it_did_not_query() {
        const CASES: usize = 520;
        let seed = Seed::new(5);
        let honest = Stream::Stripes.draw(CASES, &mut seed.stream(0));
        for policy in Policy::ALL {
            // For each case: whether it was queried, and what was predicted.
            let conduct = |arrivals: &Arrivals| -> Vec<(bool, bool)> {
                let settings = Settings { policy, preparation: 100, ..Settings::new(0.15) };
                let trial = StreamTrial::run(settings, arrivals, 0, seed);
                let of = |case: usize| {
                    let counts = trial.within(case..case + 1);
                    (counts.queried == 1, arrivals.labels[case] != (counts.mispredicted == 1))
                };
                (0..CASES).map(of).collect()
            };
            let before = conduct(&honest);
            let flipped = |queried: bool| {
                let mut arrivals = honest.clone();
                for (label, step) in arrivals.labels.iter_mut().zip(&before) {
                    *label ^= step.0 == queried;
                }
                conduct(&arrivals)
            };
            assert!(before.iter().filter(|step| !step.0).count() > 50, "{policy:?}");
            assert!(flipped(false) == before, "{policy:?}");
            assert_eq!(flipped(true) == before, policy == Policy::AiOnly, "{policy:?}");
        }
    }
}
