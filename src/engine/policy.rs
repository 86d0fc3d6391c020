//! The policy file.

use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::{Kind, Options, find_metric};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::yaml::{self, Spanned, given, line_of, number};
use crate::interval::{Confidence, Method};
use crate::measure::{Bar, Decides, Declarations, Metric, Rule};
use crate::review::{Oversight, Stakes};
use crate::table::Filters;

/// The rules of a gate, with the settings for reading the file that they apply to.
#[derive(Clone, Debug)]
pub struct Policy {
    name: String,
    pub(super) text: String,
    /// The `input:` settings, with the confidence and what the policy says about review logs.
    pub(super) input: Options,
    rules: Vec<PolicyRule>,
}

#[derive(Clone, Debug)]
struct PolicyRule {
    rule: Rule,
    line: u64,
    /// The kind of file that has the rule's metric.
    kind: Kind,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenPolicy {
    #[serde(default, deserialize_with = "given")]
    confidence: Option<Spanned<Value>>,
    #[serde(default)]
    input: Options,
    #[serde(default)]
    random_before_triage: bool,
    #[serde(default)]
    autonomy: IndexMap<String, Spanned<Stakes>>,
    #[serde(default, deserialize_with = "given")]
    rules: Option<Spanned<Vec<WrittenRule>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenRule {
    id: Spanned<String>,
    metric: Spanned<String>,
    #[serde(default, deserialize_with = "given")]
    minimum: Option<Spanned<Value>>,
    #[serde(default, deserialize_with = "given")]
    maximum: Option<Spanned<Value>>,
    #[serde(default, deserialize_with = "given")]
    method: Option<Spanned<String>>,
    #[serde(default, rename = "where")]
    filters: Filters,
    #[serde(default)]
    cases_assigned_at_random: bool,
    #[serde(default)]
    allow_approximate: bool,
    #[serde(default)]
    cannot_fail: bool,
    #[serde(default)]
    no_period_effect: bool,
    #[serde(default)]
    second_look: bool,
    #[serde(default)]
    versus: Filters,
    with: Option<String>,
    without: Option<String>,
}

impl Policy {
    /// Reads a policy from a YAML file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self::named(&crate::base::files::read_text(path)?, &path.display().to_string())?
            .beside(path))
    }

    /// A file that the policy names is found beside `path`, wherever the program is run.
    pub(super) fn beside(mut self, path: &Path) -> Self {
        let folder = path.parent().unwrap_or(path);
        self.input.assigned =
            self.input.assigned.map(|sheet| folder.join(sheet).display().to_string());
        let tables = self.input.table.iter_mut().map(|it| &mut it.file);
        for file in self.input.join.iter_mut().map(|it| &mut it.file).chain(tables) {
            *file = folder.join(&*file);
        }
        self
    }

    /// Reads a policy from YAML or JSON text.
    pub fn parse(text: &str) -> Result<Self> {
        Self::named(text, "the policy")
    }

    pub(super) fn rules(&self) -> impl Iterator<Item = &Rule> {
        self.rules.iter().map(|placed| &placed.rule)
    }

    /// Places `error` at the line of `rule`.
    pub(super) fn blame(&self, rule: &Rule, error: Error) -> Error {
        let placed = self.rules.iter().find(|placed| placed.rule.id == rule.id);
        placed
            .iter()
            .fold(error, |error, placed| error.at_line(placed.line))
            .in_file(&self.name)
            .of_kind(ErrorKind::Policy)
    }

    /// The rules. Fails if there are none, or if one is for another kind of file.
    pub(super) fn rules_for(&self, kind: Kind) -> Result<impl Iterator<Item = &Rule>> {
        let error = match self.rules.iter().find(|rule| rule.kind != kind) {
            _ if self.rules.is_empty() => no_rules(),
            Some(PolicyRule { rule, line, kind: wanted }) => {
                let (name, wanted, found) = (rule.metric.name, wanted.title(), kind.title());
                Error::new(format!("`{name}` is a metric of a {wanted}, but the file is a {found}"))
                    .at_line(*line)
                    .fix("`aided metrics` lists the metrics of each kind")
            }
            None => return Ok(self.rules()),
        };
        Err(error.in_file(&self.name).of_kind(ErrorKind::Policy))
    }

    pub(super) fn named(text: &str, name: &str) -> Result<Self> {
        Self::resolve(text, name).map_err(|error| error.in_file(name).of_kind(ErrorKind::Policy))
    }

    fn resolve(text: &str, name: &str) -> Result<Self> {
        let written: WrittenPolicy = yaml::parse(text, name)?;
        let confidence = written.confidence.as_ref().map(Confidence::from_yaml).transpose()?;
        let mut autonomy = IndexMap::new();
        for (category, stakes) in written.autonomy {
            stakes.value.validate().map_err(|error| error.at_line(line_of(&stakes)))?;
            autonomy.insert(category, stakes.value);
        }
        // A table of autonomy is reason enough for a policy, though not for a gate.
        if autonomy.is_empty() && written.rules.as_ref().is_none_or(|rules| rules.value.is_empty())
        {
            return Err(no_rules().at_line(written.rules.as_ref().map_or(1, line_of)));
        }
        let oversight = Oversight { random_before_triage: written.random_before_triage, autonomy };
        let mut rules: Vec<PolicyRule> = Vec::new();
        for rule in written.rules.into_iter().flat_map(|rules| rules.value) {
            let rule = rule.resolve()?;
            if let Some(first) = rules.iter().find(|earlier| earlier.rule.id == rule.rule.id) {
                let cause =
                    format!("the id `{}` is already used on line {}", rule.rule.id, first.line);
                return Err(Error::new(cause)
                    .at_line(rule.line)
                    .fix("give each rule an id of its own"));
            }
            rules.push(rule);
        }
        Ok(Self {
            name: name.into(),
            text: text.into(),
            input: Options { confidence, oversight, ..written.input },
            rules,
        })
    }
}

fn no_rules() -> Error {
    Error::new("there are no rules, so there is nothing to decide")
        .fix("under `rules:`, list a rule with an `id`, a `metric`, and a `minimum` or `maximum`")
}

impl WrittenRule {
    fn resolve(self) -> Result<PolicyRule> {
        let line = line_of(&self.id);
        let (kind, metric) = find_metric(&self.metric.value)
            .map_err(|error| error.at_line(line_of(&self.metric)))?;
        if metric.decides == Decides::Never {
            let error = Error::new(format!(
                "`{}` only describes a file, so it cannot decide a rule",
                metric.name
            ));
            return Err(error
                .at_line(line_of(&self.metric))
                .fix("`aided metrics` shows which metrics decide"));
        }
        if kind != Kind::Study && (self.with.is_some() || self.without.is_some()) {
            return Err(Error::new("`with` and `without` name the arms of a study")
                .at_line(line)
                .fix("remove them"));
        }
        let has_versus = !self.versus.is_empty();
        if has_versus && (kind != Kind::Study || metric.methods != Method::FOR_MEANS) {
            let error = Error::new(format!(
                "`versus` needs a mean over people, which `{}` is not",
                metric.name
            ));
            return Err(error.at_line(line).fix("use a metric such as `accuracy_difference`"));
        }
        let range = if has_versus { metric.range.of_difference() } else { metric.range };
        let level =
            |key, written: &Option<_>| written.as_ref().map(|value| number(key, value)).transpose();
        let bar_line =
            [&self.minimum, &self.maximum].into_iter().flatten().map(line_of).max().unwrap_or(line);
        let bar = Bar::within(
            level("minimum", &self.minimum)?,
            level("maximum", &self.maximum)?,
            metric,
            range,
        )
        .and_then(|bar| {
            bar.ok_or_else(|| {
                Error::new("the rule has no `minimum` or `maximum`")
                    .fix("add `minimum:` or `maximum:`")
            })
        })
        .map_err(|error| error.at_line(bar_line))?;
        let method = self.method.map(|name| {
            method(&name.value, metric, has_versus).map_err(|error| error.at_line(line_of(&name)))
        });
        let declared = Declarations {
            cases_assigned_at_random: self.cases_assigned_at_random,
            allow_approximate: self.allow_approximate,
            cannot_fail: self.cannot_fail,
            no_period_effect: self.no_period_effect,
            second_look: self.second_look,
        };
        let (id, method, filters) = (self.id.value, method.transpose()?, self.filters);
        Ok(PolicyRule {
            rule: Rule {
                id,
                metric,
                bar,
                method,
                filters,
                versus: self.versus,
                arms: [self.with, self.without],
                declared,
            },
            line,
            kind,
        })
    }
}

fn method(name: &str, metric: &Metric, has_versus: bool) -> Result<Method> {
    if has_versus {
        return Method::among(name, &[&[Method::Joint], metric.approximate].concat());
    }
    if Method::among(name, metric.comparators).is_ok() {
        let cause = format!("`{name}` has no guarantee, so it is only for audits");
        return Err(Error::new(cause).fix(format!("use `{}`", metric.methods[0].name())));
    }
    Method::among(name, &metric.offered())
}
