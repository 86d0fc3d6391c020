//! The policy that was sealed with a plan, and each way in which a gate departs from it.

use std::path::Path;

use super::{Options, Policy, Settings};
use crate::assign::FoundSeal;
use crate::base::error::Result;
use crate::measure::Rule;
use crate::table::Flag;

/// These say how to read what came back, which nobody can know beforehand.
#[rustfmt::skip]
const FREE: [&str; 13] = [
    "assigned", "by", "columns-checked", "dates", "decimal", "distinct-ids", "encoding", "fold-ids",
    "fold-labels", "kind", "planned", "sheet", "wrong",
];
/// These are choices, so they are right if they came first. Other declarations state facts.
const CHOICES: [&str; 7] = ["clip", "cut", "missing", "recode", "score-range", "sql", "wrong"];

pub(super) struct Sealed {
    /// With the settings that the plan implies.
    policy: Policy,
    found: FoundSeal,
    /// The narrow interval of `keep_or_adopt` needs every answer. Without them the usual one decides.
    is_workflow_void: bool,
}

/// A sentence, and the rule that it is about unless it is about them all.
pub(super) struct Departure {
    pub rule: Option<String>,
    pub sentence: String,
}

impl Sealed {
    /// `holder` is the sheet or the store that has the seal.
    pub(super) fn new(found: FoundSeal, holder: &str, is_workflow_void: bool) -> Result<Self> {
        let name = format!("the policy sealed in {holder}");
        let mut policy = Policy::named(&found.seal.policy, &name)?.beside(Path::new(holder));
        let mut implied = Options::default();
        for [name, value] in &found.seal.settings {
            implied = implied.set(name, if value.is_empty() { "true" } else { value })?;
        }
        policy.input.fill_from(&implied);
        policy.input.assigned = None;
        policy.input.workflow.take_if(|_| is_workflow_void);
        Ok(Self { policy, found, is_workflow_void })
    }

    pub(super) fn summary(&self) -> super::SealedOn {
        super::SealedOn { digest: self.found.digest.clone(), date: self.found.seal.date.clone() }
    }

    /// The policy of a gate. One that is `given` takes from the sealed one what it leaves unsaid.
    pub(super) fn policy(&self, given: Option<&Policy>) -> Policy {
        let mut policy = given.unwrap_or(&self.policy).clone();
        policy.input.fill_from(&self.policy.input);
        policy.input.confidence = policy.input.confidence.or(self.policy.input.confidence);
        policy.input.workflow.take_if(|_| self.is_workflow_void);
        policy
    }

    /// Whether the seal shows this setting to be right, so that it is no declaration.
    pub(super) fn shows(&self, flag: &Flag) -> bool {
        let written = [flag.name, flag.value.as_deref().unwrap_or_default()];
        let is_choice = CHOICES.contains(&flag.name) && self.policy.input.settings().contains(flag);
        self.found.is_intact
            && (is_choice
                || flag.name == "assigned"
                || self.found.seal.settings.iter().any(|it| *it == written))
    }

    pub(super) fn departures(&self, options: &Options, policy: &Policy) -> Vec<Departure> {
        let mut all = Vec::new();
        if !self.found.is_intact {
            all.push("The plan or its policy was changed after it was sealed.".into());
        }
        let [used, sealed] =
            [options, &self.policy.input].map(|it| it.confidence.unwrap_or_default());
        if used != sealed {
            all.push(format!(
                "The sealed confidence is {}, and not {}.",
                sealed.percent(),
                used.percent()
            ));
        }
        let [used, sealed] = [options, &self.policy.input].map(|options| {
            let answers_a_question =
                |flag: &Flag| flag.name == "map" && flag.value.iter().any(|it| it.ends_with('='));
            let mut flags = options.settings();
            flags.retain(|flag| !FREE.contains(&flag.name) && !answers_a_question(flag));
            flags
        });
        let added = used.iter().filter(|flag| !sealed.contains(flag));
        all.extend(added.map(|flag| format!("The sealed policy does not have `{flag}`.")));
        let lost = sealed.iter().filter(|flag| !used.contains(flag));
        all.extend(
            lost.map(|flag| format!("The sealed policy has `{flag}`, and this gate does not.")),
        );
        let omitted = self.policy.rules().filter(|old| policy.rules().all(|it| it.id != old.id));
        all.extend(omitted.map(|rule| format!("The sealed rule `{}` is left out.", rule.id)));

        let of_rule = |rule: &Rule| {
            let sentence = match self.policy.rules().find(|old| old.id == rule.id) {
                Some(old) => format!(
                    "The sealed rule `{}` has another {}.",
                    rule.id,
                    change(old, rule, options)?
                ),
                None => format!("The sealed policy has no rule `{}`.", rule.id),
            };
            Some(Departure { rule: Some(rule.id.clone()), sentence })
        };
        let of_all = all.into_iter().map(|sentence| Departure { rule: None, sentence });
        of_all.chain(policy.rules().filter_map(of_rule)).collect()
    }
}

/// The first thing in which `rule`, under these `options`, differs from the `sealed` one.
fn change(sealed: &Rule, rule: &Rule, options: &Options) -> Option<&'static str> {
    let sorted = |rule: &Rule| {
        [&rule.filters, &rule.versus]
            .map(|it| std::collections::BTreeSet::from_iter(it.iter().map(ToString::to_string)))
    };
    // A claim about the study itself has a default that depends on the plan, so it must be named alike.
    let named = |rule: &Rule, flag| {
        let wanted = Option::filter(flag, |it| rule.metric.offered().contains(it)).or(rule.method);
        wanted.or((!rule.metric.name.ends_with("_in_study")).then_some(rule.metric.methods[0]))
    };
    let changes = [
        ("metric", sealed.metric.name != rule.metric.name),
        ("bar", sealed.bar != rule.bar),
        ("method", named(sealed, None) != named(rule, options.method)),
        ("filter", sorted(sealed) != sorted(rule)),
        ("pair of arms", sealed.arms != rule.arms),
    ];
    changes.into_iter().find(|it| it.1).map(|it| it.0)
}
