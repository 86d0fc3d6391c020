//! What a saved state shows of a live run: its query rate and its risk, over time.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use serde::Serialize;

use super::escalator::Query;
use super::policy::Policy;
use super::rule::spot_check_weight;
use super::state::{Resumed, is_state};
use crate::base::SCHEMA;
use crate::base::error::{Error, Result};
use crate::interval::{Confidence, exact};

/// A shorter period has too few spot checks to say much.
const SHORTEST_PERIOD: u64 = 1_000;
const MOST_PERIODS: u64 = 10;
/// A state's first line is far shorter than this.
const HEADER_BYTES: u64 = 4_096;

#[derive(Serialize)]
pub(crate) struct RunReport {
    pub schema: u32,
    pub kind: &'static str,
    pub source: String,
    pub policy: Policy,
    pub tolerance: f64,
    pub guarantee: &'static str,
    pub assumes: Option<&'static str>,
    /// The most that the proof lets the expected risk over all these cases be.
    pub risk_bound: Option<f64>,
    pub confidence: Confidence,
    pub warning: Option<String>,
    #[serde(flatten)]
    pub whole: Period,
    pub periods: Vec<Period>,
}

/// Some cases in a row.
#[derive(Default, Serialize)]
pub(crate) struct Period {
    /// Counted from 1.
    pub first_case: u64,
    pub cases: u64,
    pub queried: u64,
    pub query_rate: Option<f64>,
    /// The queried cases that have no label yet.
    pub waiting: u64,
    pub spot_checks: u64,
    pub spot_checks_waiting: u64,
    pub mistakes_found: u64,
    pub risk: Option<f64>,
    pub risk_lower: Option<f64>,
    pub risk_upper: Option<f64>,
    /// Why the risk is not known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    #[serde(skip)]
    stand_for: Unchecked,
}

/// How many unchecked cases some spot checks stand for.
#[derive(Clone, Copy, Default)]
struct Unchecked {
    mistakes: f64,
    answered: f64,
    waiting: f64,
}

impl RunReport {
    /// Whether `path` is a plain file that starts as a state does. A pipe is left unread.
    pub(crate) fn can_read(path: &Path) -> bool {
        let mut start = Vec::new();
        path.is_file()
            && File::open(path).and_then(|it| it.take(HEADER_BYTES).read_to_end(&mut start)).is_ok()
            && is_state(&start)
    }

    /// The file is neither locked nor changed, so its run may be going on.
    pub(crate) fn read(path: &Path, confidence: Confidence) -> Result<Self> {
        let saved = std::fs::read(path).map_err(Error::from).and_then(|it| Resumed::of_file(&it));
        let escalator = saved.map_err(|error| error.in_file(path.display()))?.escalator;
        let (settings, cases) = (escalator.settings(), escalator.arrivals);
        let period = |span: Range<u64>| {
            let queries = escalator.queries.values().filter(|it| span.contains(&it.arrival));
            Period::count(&span, queries).with_risk(spot_check_weight(settings), confidence)
        };
        let count = (cases / SHORTEST_PERIOD).clamp(1, MOST_PERIODS);
        let spans = (0..count).map(|number| cases * number / count..cases * (number + 1) / count);
        Ok(Self {
            schema: SCHEMA,
            kind: "escalation_run",
            source: path.display().to_string(),
            policy: settings.policy,
            tolerance: settings.tolerance,
            guarantee: settings.policy.guarantee(),
            assumes: settings.policy.assumes(),
            risk_bound: match escalator.has_account {
                true => settings.risk_bound(0..cases.max(1)),
                false => settings.risk_bound_of_any(cases.max(1)),
            },
            confidence,
            warning: escalator.drift_warning(),
            whole: period(0..cases)?,
            periods: spans.filter(|span| !span.is_empty()).map(period).collect::<Result<_>>()?,
        })
    }
}

impl Period {
    fn count<'a>(span: &Range<u64>, queries: impl Iterator<Item = &'a Query>) -> Self {
        let mut period =
            Self { first_case: span.start + 1, cases: span.end - span.start, ..Self::default() };
        for Query { decision, grounds, label, .. } in queries {
            period.queried += 1;
            period.waiting += u64::from(label.is_none());
            if let Some(weight) = grounds.spot_check {
                let is_mistake = *label == Some(!decision.prediction);
                period.spot_checks += 1;
                period.spot_checks_waiting += u64::from(label.is_none());
                period.mistakes_found += u64::from(is_mistake);
                let Unchecked { mistakes, answered, waiting } = &mut period.stand_for;
                *mistakes += f64::from(is_mistake) * weight;
                *(if label.is_some() { answered } else { waiting }) += weight;
            }
        }
        period.query_rate = (period.cases > 0).then(|| period.queried as f64 / period.cases as f64);
        period
    }

    /// Each mistake that a spot check found stands for its weight in mistakes that slipped through. The
    /// bounds take those in units of the `greatest` weight, which is how they would vary most.
    fn with_risk(self, greatest: Option<f64>, confidence: Confidence) -> Result<Self> {
        let Self { cases, stand_for: Unchecked { mistakes, answered, waiting }, .. } = self;
        let Some((greatest, query_rate)) = greatest.zip(self.query_rate) else {
            let reason =
                if cases == 0 { "no case has come" } else { "the run makes no spot checks" };
            return Ok(Self { reason: Some(reason), ..self });
        };
        // Only a case that no person saw can have slipped through.
        let capped = |risk: f64| risk.min(1.0 - query_rate);
        let expected = if answered > 0.0 { mistakes * (1.0 + waiting / answered) } else { 0.0 };
        let is_known = self.spot_checks_waiting < self.spot_checks || self.spot_checks == 0;
        let fewest = (mistakes / greatest + 1e-6).floor() as u64;
        let most = ((mistakes + waiting) / greatest - 1e-6).ceil() as u64;
        Ok(Self {
            risk: is_known.then(|| capped(expected / cases as f64)),
            risk_lower: Some(capped(greatest * exact::lower(fewest, cases, confidence.tail())?)),
            risk_upper: Some(capped(greatest * exact::upper(most, cases, confidence.tail())?)),
            reason: (!is_known).then_some("no spot check has its label yet"),
            ..self
        })
    }
}
