//! Sealing a policy with a plan, once it is known that the plan can answer its rules.

use aided_core::{Records, StudyClaim};

use super::{Kind, Policy};
use crate::assign::{Assignment, Seal};
use crate::base::error::{Error, Result};
use crate::measure::Rule;
use crate::study::{Arms, Design, StudyDesign, entry};
use crate::table::Flag;

impl Policy {
    /// `enforced` are the settings that hold because of how the study will be run.
    pub(super) fn seal_with(
        &self,
        plan: &mut Assignment,
        design: StudyDesign,
        enforced: &[Flag],
    ) -> Result<()> {
        for rule in self.rules_for(Kind::Study)? {
            self.check_fit(rule, plan.arms(), design).map_err(|error| self.blame(rule, error))?;
        }
        let mut seal =
            Seal::new(self.text.clone(), plan.seed(), self.rules().all(allows_many_looks));
        seal.settings.extend(
            enforced.iter().map(|it| [it.name.into(), it.value.clone().unwrap_or_default()]),
        );
        let filters = self.rules().flat_map(|rule| rule.filters.iter().chain(&*rule.versus));
        plan.seal(seal, &Vec::from_iter(filters.chain(&self.input.filters).map(|it| it.column())))
    }

    /// The first rule whose outcome is taken from such records.
    pub(super) fn rule_on(&self, records: Records) -> Option<&Rule> {
        self.rules().find(|rule| reads(rule) == Some(records))
    }

    fn check_fit(&self, rule: &Rule, arms: &[String], design: StudyDesign) -> Result<()> {
        let name = rule.metric.name;
        let named = rule.arms.each_ref().map(Option::as_deref);
        let (cause, fix) = if Design::from(design).misfit(rule.metric).is_some() {
            (
                format!("`{name}` cannot be measured in {}", design.in_words()),
                "choose another metric or --design",
            )
        } else if reads(rule) == Some(Records::Scores) && self.input.score_range.is_none() {
            (
                format!("`{name}` needs the range of the score"),
                "add `score_range: [LOW, HIGH]` under `input:`; for times, such as [0, 180]",
            )
        } else if arms.len() > 2 && named[0].is_none() && self.input.with.is_none() {
            (
                "the study has several arms, and the rule does not say which it is about".into(),
                "give the rule `with: ARM`",
            )
        } else {
            return Arms::new(arms, None, Some(&arms[0]))?.pair(named).map(drop);
        };
        Err(Error::new(cause).fix(fix))
    }
}

pub(super) fn reads(rule: &Rule) -> Option<Records> {
    Some(entry(rule.metric.name).ok()?.quantity.outcome_and_claim()?.0.reads())
}

/// Whether people may be added until the rule has a verdict.
fn allows_many_looks(rule: &Rule) -> bool {
    let claim = entry(rule.metric.name).ok().and_then(|it| it.quantity.outcome_and_claim());
    rule.metric.method(rule.method).allows_many_looks()
        && !matches!(claim, Some((_, StudyClaim::ForTeam)))
}
