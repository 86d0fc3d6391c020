//! One rule of a gate, and its ruling.

use serde::{Deserialize, Serialize};

use super::{Bar, Declarations, Hold, Metric, Premise, StatedTerm, Term, TermState, Unit, Verdict};
use crate::interval::{Confidence, Interval, Method};
use crate::table::Filters;

/// A metric and the bar that its interval must clear.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub id: String,
    pub metric: &'static Metric,
    pub bar: Bar,
    pub method: Option<Method>,
    pub filters: Filters,
    /// The rows whose value is taken from that of the rows which pass `filters`, if there are any.
    pub versus: Filters,
    /// The arms with the output and without it, where the rule names them.
    pub arms: [Option<String>; 2],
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
    /// The filters of the group that those rows are set against.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub versus: Vec<String>,
    /// In a study with `--arms`, the arm that counts as with the output.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub with: Option<String>,
    /// In a study with `--arms`, the arm that it is set against.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub without: Option<String>,
    /// For an open rule on the gain in accuracy, the people in all who would settle it with a chance
    /// of 80%. It is the number that `plan` gives with this study as its pilot.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub people_planned: Option<u64>,
    /// For a rule with too little evidence, a metric with a narrower claim that the file could support.
    /// A claim must be chosen before the data is seen, so it is advice for the next study.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub narrower_claim: Option<String>,
    /// The codes of all the guards and doubts that keep the interval from deciding.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub held_by: Vec<String>,
    /// The rule under each other way to read the file.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_readings: Vec<OtherReading>,
    /// Each term of the claim, with its state.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<StatedTerm>,
    /// What the guards and doubts leave open.
    #[serde(skip)]
    pub(super) open: Vec<Term>,
}

impl Rule {
    /// A rule with no filters and no declarations, which takes the metric's default method.
    pub(crate) fn new(metric: &'static Metric, bar: Bar) -> Self {
        let (filters, versus, arms, declared) = Default::default();
        Self { id: metric.name.into(), metric, bar, method: None, filters, versus, arms, declared }
    }
}

impl Ruling {
    pub(super) fn held_for_review(mut self, hold: Hold) -> Self {
        self.reason = match self.verdict {
            Verdict::ManualReview => format!("{} {}", self.reason, hold.reason()),
            _ => hold.reason().into(),
        };
        self.held_by.extend(
            hold.codes()
                .iter()
                .filter(|it| !self.held_by.contains(it))
                .cloned()
                .collect::<Vec<_>>(),
        );
        self.open.extend(&hold.terms);
        Self { verdict: hold.verdict(), ..self }
    }

    /// The ruling on a study whose policy was sealed.
    pub(crate) fn under_seal(mut self, is_as_sealed: bool) -> Self {
        let state = if is_as_sealed { TermState::Shown } else { TermState::Open };
        self.terms
            .insert(0, StatedTerm { term: <&str>::from(Premise::PolicyCameFirst).into(), state });
        let reason = "This departs from what was sealed before the study began. Gate the study as it was sealed, with no --policy and no flag that changes it.";
        if is_as_sealed {
            self
        } else {
            self.held_for_review(Hold::manual_review("not_as_sealed", reason))
        }
    }

    /// What keeps the interval from deciding this rule, if anything does.
    pub(crate) fn hold(&self) -> Option<Hold> {
        let hold = |code: &String| match self.verdict {
            Verdict::ManualReview => Hold::manual_review(code, &self.reason),
            _ => Hold::insufficient(code, &self.reason),
        };
        self.held_by.iter().map(hold).reduce(Hold::along_with)
    }

    /// Whether the interval is known to be too narrow, so that only JSON gives it.
    pub(crate) fn is_too_narrow(&self) -> bool {
        self.held_by.iter().any(|code| code == Hold::NOT_INDEPENDENT)
    }

    /// Such as "it was 31.2% (95% interval 20.1% to 44.0%)".
    pub(crate) fn in_figures(&self, unit: Unit, confidence: Confidence) -> Option<String> {
        let unit =
            if unit == Unit::Percent && !self.versus.is_empty() { Unit::Points } else { unit };
        Some(match unit.amount(self.estimate?, self.shown_interval()) {
            (value, Some(span)) => {
                format!("it was {value} ({} interval {span})", confidence.percent())
            }
            (value, None) => format!("it was {value}, with no interval that holds"),
        })
    }

    pub(crate) fn shown_interval(&self) -> Option<Interval> {
        Some(Interval { lower: self.lower?, upper: self.upper? }).filter(|_| !self.is_too_narrow())
    }

    /// Whether the interval was free to decide, and lies on both sides of the bar.
    pub(crate) fn is_open(&self) -> bool {
        self.verdict == Verdict::InsufficientEvidence
            && self.held_by.is_empty()
            && self.lower.and(self.upper).is_some()
    }

    /// Whether the interval would decide, and only a second reading does not.
    pub(crate) fn falls_short(&self) -> bool {
        let interval = self.lower.zip(self.upper).map(|(lower, upper)| Interval { lower, upper });
        self.is_open() && interval.is_some_and(|it| self.bar.judge(it) != self.verdict)
    }

    /// The rule in words, such as "accuracy_difference at least 0".
    pub(crate) fn statement(&self) -> String {
        format!("{} {}{}", self.metric, self.bar, self.scope())
    }

    /// The arms and the rows that the rule is about, after a space. It is empty for the whole file.
    pub(crate) fn scope(&self) -> String {
        let arms = self.with.iter().zip(&self.without);
        let mut scope: String =
            arms.map(|(with, without)| format!(" for {with} against {without}")).collect();
        for (word, filters) in [("where", &self.filters), ("versus", &self.versus)] {
            scope.extend(
                (!filters.is_empty()).then(|| format!(" {word} {}", filters.join(" and "))),
            );
        }
        scope
    }
}

/// What a rule comes to if the file is read in a less favourable way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct OtherReading {
    /// The codes of the doubts that this reading takes to be true.
    pub doubts: Vec<String>,
    /// The verdict under this reading.
    pub verdict: Verdict,
    /// The lower bound, unless this reading gives none.
    pub lower: Option<f64>,
    /// The upper bound, unless this reading gives none.
    pub upper: Option<f64>,
}
