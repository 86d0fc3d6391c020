//! The policy file.

use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use crate::base::error::{Error, Result};
use crate::base::yaml::{self, Spanned, given, line_of, number};
use crate::engine::{Kind, find_metric};
use crate::interval::{Confidence, Method};
use crate::kinds::review::{Oversight, Stakes};
use crate::measure::{Bar, Decides, Metric};
use crate::table::{Filters, Settings};

pub(crate) struct Policy {
    pub name: String,
    pub confidence: Option<Confidence>,
    pub input: Settings,
    pub oversight: Oversight,
    pub(super) rules: Vec<Rule>,
}

pub(super) struct Rule {
    pub id: String,
    pub line: u64,
    pub kind: Kind,
    pub metric: &'static Metric,
    pub bar: Bar,
    pub method: Option<Method>,
    pub filters: Filters,
    pub declared: Declarations,
}

/// What a policy's author vouches for, which no file can show.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Declarations {
    pub cases_assigned_at_random: bool,
    pub allow_approximate: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenPolicy {
    #[serde(default, deserialize_with = "given")]
    confidence: Option<Spanned<Value>>,
    #[serde(default)]
    input: Settings,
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
}

impl Policy {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        Self::parse(&crate::base::files::read_text(path)?, &name)
            .map_err(|error| error.in_file(name))
    }

    fn parse(text: &str, name: &str) -> Result<Self> {
        let written: WrittenPolicy = yaml::parse(text, name)?;
        let confidence = written.confidence.as_ref().map(yaml::confidence).transpose()?;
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
        let mut rules: Vec<Rule> = Vec::new();
        for rule in written.rules.into_iter().flat_map(|rules| rules.value) {
            let rule = rule.resolve()?;
            if let Some(first) = rules.iter().find(|earlier| earlier.id == rule.id) {
                let cause = format!("the id `{}` is already used on line {}", rule.id, first.line);
                return Err(Error::new(cause)
                    .at_line(rule.line)
                    .fix("give each rule an id of its own"));
            }
            rules.push(rule);
        }
        Ok(Self { name: name.into(), confidence, input: written.input, oversight, rules })
    }
}

pub(super) fn no_rules() -> Error {
    Error::new("there are no rules, so there is nothing to decide")
        .fix("under `rules:`, list a rule with an `id`, a `metric` and a bar")
}

impl WrittenRule {
    fn resolve(self) -> Result<Rule> {
        let line = line_of(&self.id);
        let (kind, metric) = find_metric(&self.metric.value)
            .map_err(|error| error.at_line(line_of(&self.metric)))?;
        if metric.decides == Decides::Never {
            let error =
                Error::new(format!("`{}` only describes, so no rule may name it", metric.name));
            return Err(error
                .at_line(line_of(&self.metric))
                .fix("`aided metrics` shows which metrics decide"));
        }
        let level =
            |key, written: &Option<_>| written.as_ref().map(|value| number(key, value)).transpose();
        let bar_line =
            [&self.minimum, &self.maximum].into_iter().flatten().map(line_of).max().unwrap_or(line);
        let bar =
            Bar::new(level("minimum", &self.minimum)?, level("maximum", &self.maximum)?, metric)
                .and_then(|bar| {
                    bar.ok_or_else(|| {
                        Error::new("the rule has no bar").fix("add `minimum:` or `maximum:`")
                    })
                })
                .map_err(|error| error.at_line(bar_line))?;
        let method = self
            .method
            .map(|name| method(&name.value, metric).map_err(|error| error.at_line(line_of(&name))));
        let declared = Declarations {
            cases_assigned_at_random: self.cases_assigned_at_random,
            allow_approximate: self.allow_approximate,
        };
        Ok(Rule {
            id: self.id.value,
            line,
            kind,
            metric,
            bar,
            method: method.transpose()?,
            filters: self.filters,
            declared,
        })
    }
}

fn method(name: &str, metric: &Metric) -> Result<Method> {
    if Method::among(name, metric.comparators).is_ok() {
        let cause = format!("`{name}` has no guarantee, so it is only for audits");
        return Err(Error::new(cause).fix(format!("use `{}`", metric.methods[0].name())));
    }
    Method::among(name, metric.methods)
}
