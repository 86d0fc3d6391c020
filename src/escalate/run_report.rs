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
            risk_bound: settings.risk_bound(cases.max(1)),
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
            if grounds.is_spot_check {
                period.spot_checks += 1;
                period.spot_checks_waiting += u64::from(label.is_none());
                period.mistakes_found += u64::from(*label == Some(!decision.prediction));
            }
        }
        period.query_rate = (period.cases > 0).then(|| period.queried as f64 / period.cases as f64);
        period
    }

    /// A mistake that the gate accepts is `weight` times as likely to slip through as to be found.
    /// So the risk is `weight` times the chance that a case is a mistake that is found.
    fn with_risk(self, weight: Option<f64>, confidence: Confidence) -> Result<Self> {
        let Self { cases, spot_checks, spot_checks_waiting, mistakes_found: found, .. } = self;
        let Some((weight, query_rate)) = weight.zip(self.query_rate) else {
            let reason =
                if cases == 0 { "no case has come" } else { "the run makes no spot checks" };
            return Ok(Self { reason: Some(reason), ..self });
        };
        // Only a case that no person saw can have slipped through.
        let risk = |chance: f64| (weight * chance).min(1.0 - query_rate);
        let answered = spot_checks - spot_checks_waiting;
        let expected = found as f64 * spot_checks as f64 / answered.max(1) as f64;
        let is_known = answered > 0 || spot_checks == 0;
        Ok(Self {
            risk: is_known.then(|| risk(expected / cases as f64)),
            risk_lower: Some(risk(exact::lower(found, cases, confidence.tail())?)),
            risk_upper: Some(risk(exact::upper(
                found + spot_checks_waiting,
                cases,
                confidence.tail(),
            )?)),
            reason: (!is_known).then_some("no spot check has its label yet"),
            ..self
        })
    }
}
