//! A narrower claim that a study could support, where it is too small for the one in the rule.

use aided_core::StudyClaim::{ForTeam, InGeneral, InStudy, OverPeople};

use super::catalogue::{Entry, entry_of};
use super::evidence::MOST_DECISIONS_BY_CASE;
use super::{Study, speaks_for};
use crate::base::error::Result;
use crate::interval::Interval;
use crate::measure::{Bar, Evidence, IntervalOptions, NarrowerClaim, Verdict};

impl Study {
    /// The widest claim about the same outcome that would settle the bar either way, or else the one
    /// with the shortest interval. It must be free to decide, and shorter than that of `entry`.
    pub(super) fn narrower_than(
        &self,
        entry: &Entry,
        options: IntervalOptions,
        bar: Bar,
    ) -> Result<Option<NarrowerClaim>> {
        let (outcome, claims): (_, &[_]) = match entry.quantity.outcome_and_claim() {
            _ if self.versus.is_some() || self.decisions.all().len() > MOST_DECISIONS_BY_CASE => {
                return Ok(None);
            }
            Some((outcome, InGeneral)) => (outcome, &[OverPeople, ForTeam, InStudy]),
            Some((outcome, OverPeople)) => (outcome, &[ForTeam, InStudy]),
            Some((outcome, ForTeam)) => (outcome, &[InStudy]),
            _ => return Ok(None),
        };
        let width = |interval: Interval| interval.upper - interval.lower;
        let own = self.measure(&entry.metric, options)?.interval().map_or(f64::INFINITY, width);
        let mut found = Vec::new();
        for other in claims.iter().filter_map(|&claim| entry_of(outcome, claim)) {
            let measure =
                self.measure(&other.metric, IntervalOptions { method: None, ..options })?;
            let interval =
                measure.interval().filter(|&it| measure.hold.is_none() && width(it) < own);
            found.extend(interval.map(|interval| (other, interval)));
        }
        let settling = found.iter().find(|it| bar.judge(it.1) != Verdict::InsufficientEvidence);
        let best = settling.or(found.iter().min_by(|a, b| width(a.1).total_cmp(&width(b.1))));
        Ok(best.map(|(other, _)| NarrowerClaim {
            metric: other.metric.name,
            speaks_for: speaks_for(other.quantity).unwrap_or_default(),
        }))
    }
}
