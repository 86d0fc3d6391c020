//! The escalation world, as an audit sees it: a policy's mean risk is at most its bound.

use std::io::{self, Write};
use std::ops::Range;

use aided_core::{Invalid, Seed};
use aided_sim::streams::{Arrivals, Stream};
use serde::{Deserialize, Serialize};

use crate::audit::{
    self, Cell, Description, IntervalCheck, Promise, Refusal, Simulator, TrialOutcome, Trials,
    parse_parameters,
};
use crate::base::error::{Error, Result};
use crate::base::wording::unknown;
use crate::escalate::file::write_cases;
use crate::escalate::policy::{Policy, Settings};
use crate::escalate::trial::{StreamTrial, default_preparation};
use crate::interval::Confidence;

const OVERALL: &str = "risk";
/// The last fifth of the stream, which no preparation dilutes.
const LATE: &str = "late_risk";

pub(crate) struct EscalationSimulator;

impl Simulator for EscalationSimulator {
    fn name(&self) -> &str {
        "escalation"
    }

    fn defaults(&self) -> Option<audit::Parameters> {
        Some(audit::parameters_of(&Parameters::default()))
    }

    fn complete(&self, check: &mut IntervalCheck) -> Result<()> {
        if ![OVERALL, LATE].contains(&check.metric.as_str()) {
            return Err(unknown("metric", &check.metric, &[OVERALL, LATE]));
        }
        let bars = check.minimum.or(check.maximum).or(check.timeout);
        if bars.is_some() || check.is_outside() || check.input.is_some() {
            return Err(Error::new(
                "an entry of this world takes only `metric`, `method`, `limit` and `expect`",
            )
            .fix("remove the other keys"));
        }
        let policy =
            if check.method.is_empty() { Policy::default() } else { Policy::named(&check.method)? };
        (check.method, check.guarantee) = (policy.name().into(), Some(policy.guarantee()));
        Ok(())
    }

    fn cell(&self, given: &audit::Parameters) -> Result<Box<dyn Cell>, Refusal> {
        let parameters: Parameters = parse_parameters(given)?;
        Invalid::unless_within("cases", parameters.cases, 5..=1_000_000)?;
        Invalid::unless_within("tolerance", parameters.tolerance, 0.0001..=0.9999)?;
        Invalid::unless_within("delay", parameters.delay, 0..=1_000_000)?;
        Ok(Box::new(parameters))
    }
}

/// Defaults never change: they stay out of a cell's id, so a change would move stored results.
#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Parameters {
    stream: Stream,
    cases: usize,
    tolerance: f64,
    /// How many more cases are decided before a label comes.
    delay: usize,
}

impl Default for Parameters {
    fn default() -> Self {
        Self { stream: Stream::Regional, cases: 10_000, tolerance: 0.05, delay: 0 }
    }
}

impl Parameters {
    fn settings(&self, policy: Policy) -> Settings {
        Settings {
            policy,
            preparation: default_preparation(self.cases),
            ..Settings::new(self.tolerance)
        }
    }

    /// The cases that a check counts.
    fn span(&self, check: &IntervalCheck) -> Range<usize> {
        let skipped = if check.metric == LATE { self.cases - self.cases.div_ceil(5) } else { 0 };
        skipped..self.cases
    }

    fn arrivals(&self, seed: &Seed, replication: u64) -> Arrivals {
        self.stream.draw(self.cases, &mut seed.child("cases").stream(replication))
    }
}

impl Cell for Parameters {
    fn describe(&self) -> Description {
        Description::of(self)
    }

    fn claim(&self, check: &IntervalCheck) -> Option<Promise> {
        let settings = self.settings(Policy::named(&check.method).ok()?);
        let bound = settings.risk_bound(self.span(check).start as u64..self.cases as u64);
        Some(Promise::MeanAtMost(check.limit.or(bound).unwrap_or(self.tolerance)))
    }

    fn cost(&self, checks: &[&IntervalCheck]) -> f64 {
        let microseconds = |policy| match policy {
            Policy::AiOnly | Policy::Se | Policy::LinearSe => 0.4,
            Policy::GpSe | Policy::RenewedSe | Policy::TrackingSe | Policy::LinearCare => 3.0,
            _ => 15.0,
        };
        let checked = |policy: &Policy| checks.iter().any(|check| check.method == policy.name());
        1e-6 * self.cases as f64
            * Policy::ALL.into_iter().filter(checked).map(microseconds).sum::<f64>()
    }

    fn trials(
        &self,
        seed: &Seed,
        checks: &[&IntervalCheck],
        _: Confidence,
    ) -> Result<Box<dyn Trials + '_>> {
        let target = |check: &&IntervalCheck| Ok((Policy::named(&check.method)?, self.span(check)));
        let targets = checks.iter().map(target).collect::<Result<_>>()?;
        Ok(Box::new(Streams { parameters: self, seed: *seed, targets }))
    }

    fn write(&self, seed: &Seed, replication: u64, out: &mut dyn Write) -> io::Result<()> {
        write_cases(&self.arrivals(seed, replication), out)
    }
}

struct Streams<'a> {
    parameters: &'a Parameters,
    seed: Seed,
    /// For each check, its policy and the cases that count.
    targets: Vec<(Policy, Range<usize>)>,
}

impl Trials for Streams<'_> {
    fn run(
        &self,
        replications: Range<u64>,
        record: &mut dyn FnMut(usize, u64, TrialOutcome),
    ) -> Result<()> {
        for replication in replications {
            let arrivals = self.parameters.arrivals(&self.seed, replication);
            let seed = self.seed.child(&format!("policy {replication}"));
            for policy in Policy::ALL {
                let mut trial = None;
                let own = self.targets.iter().enumerate().filter(|(_, target)| target.0 == policy);
                for (place, (_, span)) in own {
                    let trial = trial.get_or_insert_with(|| {
                        StreamTrial::run(
                            self.parameters.settings(policy),
                            &arrivals,
                            self.parameters.delay,
                            seed,
                        )
                    });
                    let risk = f64::from(trial.within(span.clone()).slipped) / span.len() as f64;
                    record(place, replication, TrialOutcome::Value(risk));
                }
            }
        }
        Ok(())
    }
}
