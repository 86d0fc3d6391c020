//! One metric, measured on one file.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Bar, Decides, Hold, IntervalOptions, Metric, Unit, Verdict, why_wider};
use crate::interval::obuchowski_rockette::VarianceAnalysis;
use crate::interval::{Confidence, Interval, Method, Scale};

/// One metric, measured on one file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Measure {
    /// The estimate, unless the file cannot give one.
    pub estimate: Option<f64>,
    /// The lower bound, unless the file cannot give one.
    pub lower: Option<f64>,
    /// The upper bound, unless the file cannot give one.
    pub upper: Option<f64>,
    /// The method of the interval.
    pub method: Method,
    /// Whether the interval lacks a guarantee at this size.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub approximate: bool,
    /// Why the estimate or a bound is absent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The least and the most that the estimate could be, whatever the missing data were.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub estimate_range: Option<[f64; 2]>,
    /// The events behind a rate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<u64>,
    /// The known values that the estimate rests on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total: Option<u64>,
    /// The values that are missing.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing: Option<u64>,
    /// The people whom a mean over people rests on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub people: Option<u64>,
    /// The people who are not in that mean, because they never met its situation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub people_left_out: Option<u64>,
    /// Whom and what a study's interval speaks for, such as "these people, on new cases like these".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speaks_for: Option<String>,
    /// What a reader of an approximate interval should know, in whole sentences.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caveat: Option<String>,
    /// The values that it can take, where a setting or a rule makes them other than the metric's own.
    #[serde(skip)]
    pub(crate) range: Option<Scale>,
    /// The standard error of a method that is built on one. Only an audit reads it.
    #[serde(skip)]
    pub(crate) standard_error: Option<f64>,
    /// The parts of the Obuchowski-Rockette analysis, for a claim over people and cases.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) obuchowski_rockette: Option<Box<ReaderAnalysis>>,
    /// The same metric by its other methods.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) other_methods: IndexMap<Method, Bounds>,
    /// What a rule reads in place of this interval, when the interval may not decide.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hold: Option<Hold>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bounds {
    pub lower: f64,
    pub upper: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub approximate: bool,
}

/// The analysis of a difference, and of each of its two conditions alone.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReaderAnalysis {
    #[serde(flatten)]
    pub difference: VarianceAnalysis,
    pub with: Option<VarianceAnalysis>,
    pub without: Option<VarianceAnalysis>,
}

impl Measure {
    /// `reason` is a whole sentence.
    pub(crate) fn undefined(method: Method, reason: impl Into<String>) -> Self {
        Self { reason: Some(reason.into()), ..Self::blank(method) }
    }

    pub(crate) fn new(method: Method, estimate: f64, Interval { lower, upper }: Interval) -> Self {
        let bounded = lower.is_finite() && upper.is_finite();
        Self {
            estimate: Some(estimate),
            lower: bounded.then_some(lower),
            upper: bounded.then_some(upper),
            reason: (!bounded).then(|| "There are too few values to give an interval.".into()),
            ..Self::blank(method)
        }
    }

    /// A figure with no interval.
    pub(crate) fn described(estimate: f64) -> Self {
        Self {
            estimate: Some(estimate),
            ..Self::undefined(
                Method::Described,
                "This figure only describes the file, and has no interval.",
            )
        }
    }

    /// Sets the first hold that applies: that no rule may name `metric`, then the hold of a `guard`,
    /// then that the interval is approximate and the rule does not allow that.
    pub(crate) fn held(
        mut self,
        metric: &Metric,
        options: IntervalOptions,
        guard: Option<Hold>,
    ) -> Self {
        let is_barred =
            self.approximate && self.interval().is_some() && !options.declared.allow_approximate;
        let caveat = self.caveat.clone();
        let approximate = || {
            let hold = Hold::manual_review(
                "approximate",
                "This interval is approximate. To let it decide, put `allow_approximate: true` in the rule.",
            );
            caveat.iter().fold(hold, |hold, caveat| hold.and(caveat))
        };
        self.hold = match metric.decides {
            Decides::Never => Some(Hold::manual_review(
                "describes_only",
                "This figure only describes the file, and cannot decide a rule.",
            )),
            _ => guard.into_iter().chain(is_barred.then(approximate)).reduce(Hold::along_with),
        };
        self
    }

    fn blank(method: Method) -> Self {
        Self {
            estimate: None,
            lower: None,
            upper: None,
            method,
            approximate: method.is_approximate(),
            speaks_for: None,
            caveat: None,
            range: None,
            standard_error: None,
            obuchowski_rockette: None,
            reason: None,
            estimate_range: None,
            count: None,
            total: None,
            missing: None,
            people: None,
            people_left_out: None,
            other_methods: IndexMap::new(),
            hold: None,
        }
    }

    /// Why this interval leaves `bar` open, if the `usual` one settles it and missing data are not the cause.
    pub(crate) fn why_wider(
        &self,
        usual: Interval,
        bar: Bar,
        unit: Unit,
        confidence: Confidence,
    ) -> Option<String> {
        let [lower, upper] = self.estimate_range.unwrap_or([self.estimate?; 2]);
        let settles = |interval| bar.judge(interval) != Verdict::InsufficientEvidence;
        let people = self.people.filter(|_| {
            settles(usual)
                && settles(Interval { lower, upper })
                && !self.interval().is_some_and(settles)
        })?;
        // Either of two separate groups could miss them.
        Some(why_wider(
            usual,
            unit,
            if self.method == Method::Joint { people.div_ceil(2) } else { people },
            confidence,
        ))
    }

    /// Records the same metric by another method, if that gave an interval.
    pub(crate) fn add_other(&mut self, other: &Self) {
        let bounds =
            |Interval { lower, upper }| Bounds { lower, upper, approximate: other.approximate };
        self.other_methods
            .extend(other.interval().map(|interval| (other.method, bounds(interval))));
    }

    /// Moves the lower bound down and the upper bound up by these amounts, within the range.
    pub(crate) fn widen_by(&mut self, [down, up]: [f64; 2]) {
        let range = self.range.unwrap_or(Scale::UNBOUNDED);
        self.lower = self.lower.map(|lower| (lower - down).max(range.least));
        self.upper = self.upper.map(|upper| (upper + up).min(range.most));
        (self.lower, self.upper) =
            (self.lower.filter(|it| it.is_finite()), self.upper.filter(|it| it.is_finite()));
    }

    /// Moves each bound out as far as that of `other`.
    pub(crate) fn widen_to(&mut self, other: &Self) {
        self.lower = self.lower.map(|own| other.lower.map_or(own, |other| own.min(other)));
        self.upper = self.upper.map(|own| other.upper.map_or(own, |other| own.max(other)));
    }

    pub(crate) fn interval(&self) -> Option<Interval> {
        Some(Interval { lower: self.lower?, upper: self.upper? })
    }

    /// Whether the interval takes decisions to be independent that are known not to be.
    pub(crate) fn is_too_narrow(&self) -> bool {
        // A stored measure has no codes, but only this marks the interval of a sound method.
        self.approximate && !self.method.is_approximate()
            || self.hold.iter().flat_map(Hold::codes).any(|code| code == Hold::NOT_INDEPENDENT)
    }

    /// The interval for people to read. One that is known to be too narrow is only in JSON.
    pub(crate) fn shown_interval(&self) -> Option<Interval> {
        self.interval().filter(|_| !self.is_too_narrow())
    }

    /// Whether a rule on this metric would be decided by its interval.
    pub fn can_decide(&self) -> bool {
        self.hold.is_none() && self.interval().is_some()
    }
}
