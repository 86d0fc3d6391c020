//! Policies and verdicts.

use serde::{Deserialize, Serialize};

use super::policy::{self, Policy, Rule};
use crate::base::error::{Error, Result};
use crate::base::wording::counted;
use crate::engine::{Evidence, Question, Report, Source};
use crate::interval::Method;
use crate::measure::{Bar, Verdict};

/// One rule, decided.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Ruling {
    pub id: String,
    pub metric: String,
    pub verdict: Verdict,
    pub reason: String,
    #[serde(flatten)]
    pub bar: Bar,
    pub method: Method,
    pub estimate: Option<f64>,
    pub lower: Option<f64>,
    pub upper: Option<f64>,
    #[serde(rename = "where", default, skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub people_needed: Option<u64>,
}

impl Policy {
    /// Decides each rule and adds the verdicts to `report`, which describes `whole`.
    pub(crate) fn decide(
        &self,
        source: &dyn Source,
        whole: &dyn Evidence,
        question: Question,
        report: &mut Report,
    ) -> Result<Verdict> {
        if self.rules.is_empty() {
            return Err(policy::no_rules().in_file(&self.name));
        }
        for rule in &self.rules {
            let locate = |error: Error| error.in_file(&self.name).at_line(rule.line);
            if rule.kind != report.facts.kind() {
                let (name, wanted, found) =
                    (rule.metric.name, rule.kind.title(), report.facts.kind().title());
                let cause =
                    format!("`{name}` is a metric of a {wanted}, but the file is a {found}");
                return Err(locate(
                    Error::new(cause).fix("`aided metrics` lists the metrics of each kind"),
                ));
            }
            let part =
                if rule.filters.is_empty() { None } else { Some(source.evidence(&rule.filters)?) };
            report.rules.push(rule.decide(part.as_deref().unwrap_or(whole), question)?);
        }
        let worst = report.rules.iter().map(|ruling| ruling.verdict).max();
        Ok(*report.verdict.insert(worst.unwrap_or(Verdict::InsufficientEvidence)))
    }
}

impl Rule {
    fn decide(&self, evidence: &dyn Evidence, flags: Question) -> Result<Ruling> {
        let method =
            flags.method.filter(|method| self.metric.methods.contains(method)).or(self.method);
        let question = Question { method, declared: self.declared, ..flags };
        let measure = evidence.measure(self.metric, question)?;
        let mut people_needed = None;
        let (verdict, mut reason) = match (&measure.hold, measure.interval()) {
            (Some(hold), _) => (hold.verdict(), hold.reason().to_owned()),
            (None, None) => {
                (Verdict::InsufficientEvidence, measure.reason.clone().unwrap_or_default())
            }
            (None, Some(interval)) => {
                let verdict = self.bar.judge(interval);
                let mut reason = self.bar.explain(self.metric, interval);
                if verdict == Verdict::InsufficientEvidence
                    && let Some(forecast) = evidence.forecast(self.metric, question, self.bar)?
                {
                    reason = format!("{reason} {}", forecast.advice);
                    people_needed = forecast.people_needed;
                }
                (verdict, reason)
            }
        };
        if measure.approximate && measure.can_decide() {
            reason += " The interval is approximate, as the rule allows.";
        }
        if let (None, Some(left_out @ 1..)) = (&measure.hold, measure.people_left_out) {
            let people = counted(left_out, "person", "people");
            reason += &format!(" It does not speak for the {people} who never met this situation.");
        }
        Ok(Ruling {
            id: self.id.clone(),
            metric: self.metric.name.into(),
            verdict,
            reason,
            bar: self.bar,
            method: measure.method,
            estimate: measure.estimate,
            lower: measure.lower,
            upper: measure.upper,
            filters: self.filters.iter().map(ToString::to_string).collect(),
            people_needed,
        })
    }
}

impl Ruling {
    /// The rule in words, such as "accuracy_difference at least 0".
    pub(crate) fn statement(&self) -> String {
        let scope = if self.filters.is_empty() {
            String::new()
        } else {
            format!(" where {}", self.filters.join(" and "))
        };
        format!("{} {}{scope}", self.metric, self.bar)
    }
}
