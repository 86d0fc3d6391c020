//! One entry of a catalogue.

use serde::Serialize;

use super::Term;
use crate::base::error::Result;
use crate::base::wording::unknown;
use crate::interval::{Method, Scale};

#[derive(Debug)]
pub(crate) struct Metric {
    pub name: &'static str,
    /// At most 44 characters, so that a line of a report fits.
    pub meaning: &'static str,
    pub range: Scale,
    /// The default comes first.
    pub methods: &'static [Method],
    /// Further methods, which have no guarantee and decide only where a rule allows that.
    pub approximate: &'static [Method],
    /// Methods that only an audit may use.
    pub comparators: &'static [Method],
    pub decides: Decides,
    /// What its interval takes for granted, beyond the terms that all metrics share.
    pub terms: &'static [Term],
}

/// A metric, with what its kind of file calls it.
pub(crate) struct Entry<Q> {
    pub metric: Metric,
    pub quantity: Q,
}

impl<Q> Entry<Q> {
    pub(crate) fn find(catalogue: &'static [Self], name: &str) -> Result<&'static Self> {
        let names = || catalogue.iter().map(|entry| entry.metric.name).collect::<Vec<_>>();
        let found = catalogue.iter().find(|entry| entry.metric.name == name);
        found.ok_or_else(|| unknown("metric", name, &names()))
    }
}

/// Whether a rule may be decided on a metric.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Decides {
    Yes,
    /// Only when no person or case repeats.
    IfIndependent,
    /// Its interval is approximate, so only when the rule allows that.
    IfAllowed,
    /// No rule may name it.
    Never,
}

impl Metric {
    /// The range of a time, a cost or a count.
    pub(crate) const AMOUNT: Scale = Scale { least: 0.0, most: f64::INFINITY };

    pub(crate) fn rests_on(&self, term: Term) -> bool {
        self.terms.contains(&term) || Term::OF_ALL.contains(&term)
    }

    /// `wanted`, if this metric takes it, or else its default.
    pub(crate) fn method(&self, wanted: Option<Method>) -> Method {
        wanted.filter(|method| self.audited().contains(method)).unwrap_or(self.methods[0])
    }

    /// The methods that a rule may name.
    pub(crate) fn offered(&self) -> Vec<Method> {
        [self.methods, self.approximate].concat()
    }

    /// The methods that a grid may name.
    pub(crate) fn audited(&self) -> Vec<Method> {
        [self.methods, self.approximate, self.comparators].concat()
    }

    /// A value of this metric as reports print it: signed when it can be negative.
    pub(crate) fn figure(&self, value: f64) -> String {
        if value.abs() >= 10.0 {
            return format!("{value:.1}");
        }
        // A value too small for three decimals would look like the zero that it is not.
        let tiny = value.abs() < 0.0005 && value.abs() >= 1e-9;
        let decimals = if tiny { 1 - value.abs().log10().floor() as i32 } else { 3 } as usize;
        let value = if value.abs() < 1e-9 { 0.0 } else { value };
        if self.range.least < 0.0 {
            format!("{value:+.decimals$}")
        } else {
            format!("{value:.decimals$}")
        }
    }

    pub(crate) fn span(&self, lower: f64, upper: f64) -> String {
        format!("{} to {}", self.figure(lower), self.figure(upper))
    }
}
