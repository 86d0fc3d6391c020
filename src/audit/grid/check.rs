//! One entry of a grid's `intervals`, and which of its keys make sense together.

use serde::{Deserialize, Serialize};

use crate::audit::{Looks, Promise};
use crate::base::error::{Error, Result};
use crate::interval::Method;
use crate::measure::{Bar, Decides, Metric};
use crate::table::{Filters, List};

/// One entry of `intervals`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct IntervalCheck {
    pub metric: String,
    /// Empty until the world has filled in its default.
    #[serde(default)]
    pub method: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expect: Option<Expect>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub minimum: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub maximum: Option<f64>,
    /// For a claim on a rate or a mean, where the world does not set it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub limit: Option<f64>,
    /// An outside method: the program and its arguments.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<Vec<String>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<MethodInput>,
    /// The seconds that an outside method may take for one study.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub timeout: Option<f64>,
    /// In a block with a `search`, the studies that it may draw for this entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub budget: Option<u64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub looks: Option<Looks>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub through: Option<Through>,
    /// This key and the six below it are only for an entry that goes through the gate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub claim: Option<GatePromise>,
    /// The level that the author of the rule had in mind, if they wrote another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub meant: Option<f64>,
    #[serde(default, rename = "where", skip_serializing_if = "<[_]>::is_empty")]
    pub filters: Filters,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub planned: Option<List>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub allow_approximate: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub cases_assigned_at_random: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub absent_by_design: bool,
    /// The metric's entry in its catalogue, once the world has found it.
    #[serde(skip)]
    pub catalogued: Option<&'static Metric>,
    /// Whether `method` names a method that the caller registered.
    #[serde(skip)]
    pub is_callers: bool,
    /// Whether stored work has no rows for it, whatever its world can do today.
    #[serde(skip)]
    pub has_no_rows: bool,
    /// A mark that the world wants shown with the method.
    #[serde(skip)]
    pub guarantee: Option<&'static str>,
    #[serde(skip)]
    pub line: Option<u64>,
}

/// What a grid expects of a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Expect {
    /// Its claim is upheld in every cell.
    Holds,
    /// Its claim is refuted in some cell.
    Fails,
}

/// What an outside method is sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum MethodInput {
    #[default]
    Gains,
    Rows,
}

/// The command whose code judges each simulated file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Through {
    Gate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum GatePromise {
    WrongPass,
    FalseHold,
}

impl IntervalCheck {
    /// Whether a program or a caller takes the interval, and the world only supplies the study.
    pub(crate) fn is_outside(&self) -> bool {
        self.command.is_some() || self.is_callers
    }

    /// The metric, for a check that a world has completed.
    pub(crate) fn metric(&self) -> Result<&'static Metric> {
        self.catalogued.ok_or_else(|| Error::new(format!("`{}` has no interval", self.metric)))
    }

    pub(crate) fn is_gated(&self) -> bool {
        self.through.is_some()
    }

    pub(crate) fn bar(&self) -> Option<Bar> {
        self.minimum.map(Bar::Minimum).or(self.maximum.map(Bar::Maximum))
    }

    /// The bar that the truth must meet if a PASS is to be right.
    pub(in crate::audit) fn bar_as_meant(&self) -> Option<Bar> {
        self.bar().map(|bar| match bar {
            Bar::Minimum(level) => Bar::Minimum(self.meant.unwrap_or(level)),
            Bar::Maximum(level) => Bar::Maximum(self.meant.unwrap_or(level)),
        })
    }

    /// What the entry claims, if it goes through the gate.
    pub(in crate::audit) fn gate_claim(&self) -> Option<Promise> {
        self.through.map(|Through::Gate| self.limit.map_or(Promise::WrongPass, Promise::FalseHold))
    }

    /// The words for each key that can tell this entry from another with its metric and method.
    pub(crate) fn particulars(&self) -> Vec<String> {
        // Adding zero makes -0.0 and 0.0 the same number.
        let level =
            |words: &str, level: Option<f64>| level.map(|it| format!("{words} {}", it + 0.0));
        let flag = |is_set: bool, name: &str| is_set.then(|| name.to_owned());
        let words = [
            level("at least", self.minimum),
            level("at most", self.maximum),
            level("meant as", self.meant),
            level("limit", self.limit),
            self.looks.map(|looks| looks.to_string()),
            self.planned.as_ref().map(|columns| format!("planned {columns}")),
            flag(self.allow_approximate, "allow_approximate"),
            flag(self.cases_assigned_at_random, "cases_assigned_at_random"),
            flag(self.absent_by_design, "absent_by_design"),
        ];
        let filters = self.filters.iter().map(|filter| format!("where {filter}"));
        words
            .into_iter()
            .flatten()
            .chain(filters)
            .chain(flag(self.is_gated(), "through the gate"))
            .collect()
    }

    /// Whether the two would give the same rows.
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        (&self.metric, &self.method) == (&other.metric, &other.method)
            && self.particulars() == other.particulars()
    }

    /// Completes a check on a catalogued metric.
    pub(crate) fn complete_for(&mut self, metric: &'static Metric) -> Result<()> {
        Bar::new(self.minimum, self.maximum, metric)?;
        if self.limit.is_some() && !self.is_gated() {
            return Err(Error::new("the limit on an interval's misses follows from `confidence`")
                .fix("remove `limit`"));
        }
        self.catalogued = Some(metric);
        if self.method.is_empty() {
            self.method =
                if self.command.is_some() { "outside" } else { metric.methods[0].name() }.into();
        }
        let built_in = Method::among(&self.method, &metric.audited());
        match (built_in, self.is_outside()) {
            (Ok(method), true) => {
                Err(Error::new(format!("`{}` is a built-in method", method.name()))
                    .fix("give the outside method another name"))
            }
            (Err(unknown), false) => Err(unknown),
            (Ok(method), false) if self.is_gated() => self.refuse_unless_a_rule(metric, method),
            _ => Ok(()),
        }
    }

    /// Refuses what no policy could say.
    fn refuse_unless_a_rule(&self, metric: &Metric, method: Method) -> Result<()> {
        let (least, most) = (metric.range.least, metric.range.most);
        let error = if metric.decides == Decides::Never {
            only_describes(metric)
        } else if !metric.offered().contains(&method) {
            Error::new(format!("`{}` is only for comparison, and no gate uses it", method.name()))
                .fix(format!("use `{}`, or remove `through`", metric.methods[0].name()))
        } else if self.meant.is_some_and(|level| !(least..=most).contains(&level)) {
            Error::new(format!("`meant` is outside the range of `{}`", metric.name))
                .fix(format!("give a number from {least} to {most}"))
        } else {
            return Ok(());
        };
        Err(error)
    }

    /// As [`Self::complete_for`], in a world that knows the truth only of metrics that can decide.
    pub(crate) fn complete_for_deciding(&mut self, metric: &'static Metric) -> Result<()> {
        if metric.decides == Decides::Never {
            return Err(only_describes(metric));
        }
        if self.is_outside() {
            // Gains say nothing about the metrics of these worlds.
            self.input = Some(MethodInput::Rows);
        }
        self.complete_for(metric)
    }

    /// Completes an outside method's check on a metric that only a caller's own world knows.
    pub(crate) fn complete_for_own_metric(&mut self) -> Result<()> {
        if self.limit.is_some() || self.minimum.and(self.maximum).is_some() {
            return Err(Error::new(format!("`{}` takes one bar, and no `limit`", self.metric))
                .fix("give it only `minimum` or `maximum`"));
        }
        self.input = Some(MethodInput::Rows);
        if self.method.is_empty() {
            self.method = "outside".into();
        }
        Ok(())
    }

    /// The part of validation that is the same in every world.
    pub(in crate::audit) fn validate(&self) -> Result<()> {
        let fault = self.fault_of_ranges().or(self.fault_of_gate()).or(self.fault_of_looks());
        fault.map_or(Ok(()), |(cause, fix)| Err(Error::new(cause).fix(fix)))
    }

    fn fault_of_ranges(&self) -> Option<Fault> {
        let has_outside_keys = self.input.is_some() && !self.is_callers || self.timeout.is_some();
        Some(if self.command.is_none() && has_outside_keys {
            ("`input` and `timeout` are for an outside method", "add `command`, or remove them")
        } else if let Some(fault) = fault_of_command(self.command.as_deref(), self.timeout) {
            fault
        } else if self.limit.is_some_and(|limit| !(0.0..=1.0).contains(&limit)) {
            ("`limit` is out of range", "give a number from 0 to 1")
        } else {
            return None;
        })
    }

    fn fault_of_gate(&self) -> Option<Fault> {
        if !self.is_gated() {
            let has_gate_keys = self.claim.is_some()
                || self.meant.is_some()
                || !self.filters.is_empty()
                || self.planned.is_some()
                || self.allow_approximate
                || self.cases_assigned_at_random
                || self.absent_by_design;
            return has_gate_keys.then_some((
                "`claim`, `meant`, `where`, `planned`, `absent_by_design`, `allow_approximate` and \
                 `cases_assigned_at_random` are for an entry that goes through the gate",
                "add `through: gate`, or remove them",
            ));
        }
        Some(match (self.claim == Some(GatePromise::FalseHold), self.limit) {
            _ if self.bar().is_none() => {
                ("the gate needs a bar to decide on", "add `minimum` or `maximum`")
            }
            _ if self.is_outside() => {
                ("the gate runs no outside method", "remove `through`, or use a built-in method")
            }
            (true, None) => (
                "`claim: false_hold` needs the share of studies that may be held",
                "add it, as in `limit: 0.01`",
            ),
            (false, Some(_)) => (
                "the limit on wrong passes follows from `confidence`",
                "remove `limit`, or add `claim: false_hold` to limit the share that is held",
            ),
            _ => return None,
        })
    }

    fn fault_of_looks(&self) -> Option<Fault> {
        let Looks { from, every } = self.looks?;
        Some(if from < 2 || every == 0 {
            ("`looks` is out of range", "give `from` at least 2 people, and `every` at least 1")
        } else if self.is_gated() {
            ("`looks` and `through` do not go together", "write one entry for each")
        } else if self.is_outside() {
            ("an outside method takes only one look", "remove `looks`, or use a built-in method")
        } else {
            return None;
        })
    }
}

/// The cause of an error, and its fix.
type Fault = (&'static str, &'static str);

/// What is wrong with the `command` and `timeout` of a method or a world.
pub(in crate::audit) fn fault_of_command(
    command: Option<&[String]>,
    timeout: Option<f64>,
) -> Option<Fault> {
    Some(if command.is_some_and(<[_]>::is_empty) {
        ("`command` is empty", "list the program and its arguments, as in [python3, mine.py]")
    } else if timeout.is_some_and(|seconds| !(0.001..=86_400.0).contains(&seconds)) {
        ("`timeout` is out of range", "give seconds, from 0.001 to 86400")
    } else {
        return None;
    })
}

fn only_describes(metric: &Metric) -> Error {
    Error::new(format!("`{}` only describes, so it makes no claim to audit", metric.name))
        .fix("`aided metrics` shows which metrics decide")
}
