//! Planning a study in which every rule of a policy passes.

use aided_core::{Records, StudyClaim};

use super::plan::methods;
use super::sealing::reads;
use super::{Kind, PlanOptions, Policy};
use crate::base::error::{Error, Result};
use crate::interval::Method;
use crate::measure::{Bar, Rule};
use crate::plan::{Given, PlannedRule, Plans};
use crate::study::workflow_serves;

impl PlanOptions {
    pub(super) fn for_policy(&self, policy: &Policy, given: Given<'_>) -> Result<Plans> {
        let mut rules: Vec<PlannedRule> = Vec::new();
        for rule in policy.rules_for(Kind::Study)? {
            // One study has one design, which the first rule settles unless it is given.
            let design = rules.first().map(|first| first.question.design).or(self.design);
            let planned = Self { design, ..self.clone() }.for_rule(policy, rule);
            rules.push(planned.map_err(|error| {
                if error.file().is_some() { error } else { policy.blame(rule, error) }
            })?);
        }
        Plans::together(&rules, given)
    }

    fn for_rule(mut self, policy: &Policy, rule: &Rule) -> Result<PlannedRule> {
        if !rule.filters.is_empty() || !rule.versus.is_empty() || rule.arms != [None, None] {
            return Err(Error::new(
                "the rule is about a part of the study, whose size a plan cannot know",
            )
            .fix("plan for that part with --metric, as if it were a study of its own"));
        }
        self.options = self.options.over(policy);
        let is_of_scores = |rule: &Rule| reads(rule) == Some(Records::Scores);
        if is_of_scores(rule) && (self.score_gain.is_some() || !policy.rules().all(is_of_scores)) {
            (self.gain, self.spread, self.baseline, self.mix) = (self.score_gain, None, None, None);
            if self.gain.is_none() && self.pilot.is_none() {
                return Err(Error::new("no change in the score is assumed")
                    .fix("give --score-gain, such as -10 for 10 seconds faster"));
            }
        }
        self.metric = Some(rule.metric.name.into());
        (self.minimum, self.maximum) = match rule.bar {
            Bar::Minimum(level) => (level, None),
            Bar::Maximum(level) => (0.0, Some(level)),
        };
        if self.options.workflow.is_some()
            && !workflow_serves(crate::study::entry(rule.metric.name)?.quantity)
        {
            (self.options.workflow, self.design) =
                (None, Some(crate::study::StudyDesign::BeforeAfter));
        }
        let (question, scenario, goal) = self.assumptions()?;
        // A plan that is drawn here has pairs.
        let usual = if question.claim() == Some(StudyClaim::InStudy) {
            Method::Tuned
        } else {
            rule.metric.methods[0]
        };
        let flag = self.options.method.filter(|it| rule.metric.offered().contains(it));
        let method = methods(question, Some(flag.or(rule.method).unwrap_or(usual)))?[0];
        Ok(PlannedRule { id: rule.id.clone(), question, scenario, method, goal })
    }
}
