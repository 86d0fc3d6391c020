//! One rule of a gate, and how it is decided.

use serde::{Deserialize, Serialize};

use super::{Bar, Declarations, Evidence, IntervalOptions, Metric, Verdict};
use crate::base::error::Result;
use crate::base::wording::counted;
use crate::interval::Method;
use crate::table::Filters;

/// A metric and the bar that its interval must clear.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub id: String,
    pub metric: &'static Metric,
    pub bar: Bar,
    pub method: Option<Method>,
    pub filters: Filters,
    pub declared: Declarations,
}

/// One rule of a policy, decided.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Ruling {
    /// The rule's id in its policy.
    pub id: String,
    /// The name of the metric.
    pub metric: String,
    /// The verdict on this rule alone.
    pub verdict: Verdict,
    /// Why the verdict is what it is, in whole sentences.
    pub reason: String,
    /// The level that the interval had to clear.
    #[serde(flatten)]
    pub bar: Bar,
    /// The method of the interval.
    pub method: Method,
    /// The estimate, unless the file cannot give one.
    pub estimate: Option<f64>,
    /// The lower bound, unless the file cannot give one.
    pub lower: Option<f64>,
    /// The upper bound, unless the file cannot give one.
    pub upper: Option<f64>,
    /// The rule's own filters, each written as for `--where`.
    #[serde(rename = "where", default, skip_serializing_if = "Vec::is_empty")]
    pub filters: Vec<String>,
    /// About how many people in all would settle a rule that is still open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub people_needed: Option<u64>,
}

impl Rule {
    /// Decides the rule on `evidence`, to which its filters have been applied.
    pub(crate) fn decide(
        &self,
        evidence: &impl Evidence,
        flags: IntervalOptions,
    ) -> Result<Ruling> {
        let method =
            flags.method.filter(|method| self.metric.methods.contains(method)).or(self.method);
        let options = IntervalOptions { method, declared: self.declared, ..flags };
        let measure = evidence.measure(self.metric, options)?;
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
                    && let Some(forecast) = evidence.forecast(self.metric, options, self.bar)?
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
