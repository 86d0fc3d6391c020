//! Every policy over the same seeded trials, summed up.

use std::ops::Range;

use aided_core::Seed;
use aided_sim::streams::{Arrivals, Stream};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde::Serialize;

use super::file::CaseFile;
use super::policy::{Policy, Settings};
use super::trial::{StreamTrial, TrialCounts};
use crate::base::SCHEMA;
use crate::base::note::Note;
use crate::base::wording::thousands;

/// Where the cases of a trial come from.
pub(crate) enum CaseSource {
    Stream(Stream),
    File { file: CaseFile, in_order: bool },
}

#[derive(Serialize)]
pub(crate) struct ReplaySettings {
    #[serde(skip)]
    pub policies: Vec<Policy>,
    pub tolerance: f64,
    pub cases: usize,
    pub preparation: u64,
    pub window: usize,
    pub trials: u32,
    pub seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spot_checks: Option<f64>,
}

impl ReplaySettings {
    fn of(&self, policy: Policy) -> Settings {
        let Self { tolerance, preparation, seed, spot_checks, .. } = *self;
        Settings { tolerance, policy, preparation, seed, spot_checks }
    }
}

#[derive(Serialize)]
pub(crate) struct Replay {
    pub schema: u32,
    pub kind: String,
    /// The file's name, or the built-in stream's.
    pub source: String,
    pub order: Order,
    /// Whether the cases drift, or come in an order in which they might.
    pub may_drift: bool,
    pub features: Vec<String>,
    #[serde(flatten)]
    pub plan: ReplaySettings,
    pub policies: Vec<PolicyResults>,
    /// For a file that was replayed in both orders, the one with less risk.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_order: Option<InOneOrder>,
    pub notes: Vec<Note>,
}

#[derive(Serialize)]
pub(crate) struct InOneOrder {
    pub order: Order,
    pub policies: Vec<PolicyResults>,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Order {
    Drawn,
    Shuffled,
    File,
}

#[derive(Serialize)]
pub(crate) struct PolicyResults {
    pub name: Policy,
    /// `proved` or `measured`.
    pub guarantee: String,
    /// What the proof takes for granted, and the most that it lets the mean risk over all cases be.
    pub assumes: Option<&'static str>,
    pub risk_bound: Option<f64>,
    pub negative_control: bool,
    #[serde(flatten)]
    pub overall: MeanRates,
    /// The share of single trials whose risk was above the tolerance.
    pub trials_over_tolerance: f64,
    /// Rolling windows, of which the last ends with the stream.
    pub windows: Vec<Window>,
}

#[derive(Serialize)]
pub(crate) struct Window {
    /// Counted from 1.
    pub first_case: usize,
    pub last_case: usize,
    #[serde(flatten)]
    pub rates: MeanRates,
}

/// Means over trials, with their standard errors.
#[derive(Serialize)]
pub(crate) struct MeanRates {
    pub risk: f64,
    pub risk_se: Option<f64>,
    pub query_rate: f64,
    pub query_rate_se: Option<f64>,
    pub model_error: f64,
    pub model_error_se: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl CaseSource {
    pub(crate) fn orders(&self) -> &'static [Order] {
        match self {
            Self::Stream(_) => &[Order::Drawn],
            Self::File { in_order: true, .. } => &[Order::File],
            Self::File { .. } => &[Order::Shuffled, Order::File],
        }
    }

    fn may_drift(&self, order: Order) -> bool {
        order == Order::File || matches!(self, Self::Stream(stream) if stream.drifts())
    }

    fn arrivals(&self, count: usize, order: Order, seed: Seed) -> Arrivals {
        let mut rng = seed.child("cases").stream(0);
        match self {
            Self::Stream(stream) => stream.draw(count, &mut rng),
            Self::File { file: CaseFile { cases, .. }, .. } => {
                let is_shuffled = order == Order::Shuffled;
                let mut order: Vec<usize> = (0..cases.labels.len()).collect();
                if is_shuffled {
                    order.shuffle(&mut rng);
                }
                order.truncate(count);
                Arrivals {
                    dimensions: cases.dimensions,
                    features: order.iter().flat_map(|&i| cases.features_of(i)).copied().collect(),
                    probabilities: order.iter().map(|&i| cases.probabilities[i]).collect(),
                    labels: order.iter().map(|&i| cases.labels[i]).collect(),
                }
            }
        }
    }
}

impl Replay {
    /// Calls `tick` after each trial of each policy in each order.
    pub(crate) fn run(source: &CaseSource, plan: ReplaySettings, tick: impl Fn() + Sync) -> Self {
        let spans = spans(plan.cases, plan.window);
        let outcome = |policy: Policy, order: Order| {
            let trial = |number: u32| -> Vec<TrialCounts> {
                let seed = Seed::new(plan.seed).child(&format!("trial {number}"));
                let arrivals = source.arrivals(plan.cases, order, seed);
                let trial = StreamTrial::run(plan.of(policy), &arrivals, 0, seed);
                tick();
                spans.iter().map(|span| trial.within(span.clone())).collect()
            };
            let trials: Vec<_> = (0..plan.trials).into_par_iter().map(trial).collect();
            PolicyResults::of(plan.of(policy), &spans, &trials)
        };
        let in_order = |&order: &Order| InOneOrder {
            order,
            policies: plan.policies.par_iter().map(|&policy| outcome(policy, order)).collect(),
        };
        let mut orders: Vec<_> = source.orders().par_iter().map(in_order).collect();
        let risk = |it: &InOneOrder| it.policies.iter().map(|it| it.overall.risk).sum::<f64>();
        orders.sort_by(|a, b| risk(b).total_cmp(&risk(a)));
        let InOneOrder { order, policies } = orders.remove(0);
        let (name, features) = match source {
            CaseSource::Stream(stream) => (stream.name(), vec!["x1".into(), "x2".into()]),
            CaseSource::File { file, .. } => (file.name.as_str(), file.features.clone()),
        };
        Self {
            schema: SCHEMA,
            kind: "escalation".into(),
            source: name.into(),
            order,
            may_drift: source.may_drift(order),
            features,
            policies,
            other_order: orders.pop(),
            notes: notes(source, order, &plan),
            plan,
        }
    }
}

fn notes(source: &CaseSource, order: Order, plan: &ReplaySettings) -> Vec<Note> {
    let mut notes = match source {
        CaseSource::File { file, .. } => file.notes.clone(),
        CaseSource::Stream(_) => Vec::new(),
    };
    let (code, cause) = match source {
        CaseSource::File { .. } => {
            ("file_order", "The cases came in the file's order, so they may drift.")
        }
        CaseSource::Stream(_) => ("drifting_stream", "The cases of this stream drift."),
    };
    let message = format!("{cause} Only the proof of tracking_se covers that.");
    notes.extend(source.may_drift(order).then(|| Note::new(code, message)));
    let least = (1.0 / plan.tolerance).ceil() as u64 - 1;
    if plan.policies.iter().any(|policy| policy.is_frozen()) && plan.preparation / 2 < least {
        let message = format!(
            "At this tolerance a policy accepts no case until it has calibrated on {}, but the \
             preparation has only {} for both fitting and calibrating. Give more cases or a larger \
             --preparation.",
            thousands(least),
            thousands(plan.preparation)
        );
        notes.push(Note::new("short_preparation", message));
    }
    notes
}

/// The whole stream, then rolling windows. The first few are cut short by the stream's start.
fn spans(cases: usize, window: usize) -> Vec<Range<usize>> {
    let step = window.div_ceil(10).max(cases.div_ceil(200));
    let ends = (0..cases).step_by(step).rev().map(|back| cases - back);
    std::iter::once(0..cases).chain(ends.map(|end| end.saturating_sub(window)..end)).collect()
}

impl PolicyResults {
    fn of(settings: Settings, spans: &[Range<usize>], trials: &[Vec<TrialCounts>]) -> Self {
        let Settings { policy, tolerance, .. } = settings;
        let rates = |span: usize| {
            let mean = |count: fn(&TrialCounts) -> u32| {
                mean_rate(trials.iter().map(|trial| count(&trial[span])), spans[span].len())
            };
            let (risk, risk_se) = mean(|counts| counts.slipped);
            let (query_rate, query_rate_se) = mean(|counts| counts.queried);
            let (model_error, model_error_se) = mean(|counts| counts.mispredicted);
            let reason = risk_se.is_none().then(|| "a standard error needs two trials".into());
            MeanRates {
                risk,
                risk_se,
                query_rate,
                query_rate_se,
                model_error,
                model_error_se,
                reason,
            }
        };
        let window = |span: usize| Window {
            first_case: spans[span].start + 1,
            last_case: spans[span].end,
            rates: rates(span),
        };
        let risks = trials.iter().map(|trial| f64::from(trial[0].slipped) / spans[0].len() as f64);
        let over = risks.filter(|&risk| risk > tolerance).count();
        Self {
            name: policy,
            guarantee: policy.guarantee().into(),
            assumes: policy.assumes(),
            risk_bound: settings.risk_bound(0..spans[0].end as u64),
            negative_control: policy.is_control(),
            overall: rates(0),
            trials_over_tolerance: over as f64 / trials.len() as f64,
            windows: (1..spans.len()).map(window).collect(),
        }
    }

    pub(crate) fn last_window(&self) -> &MeanRates {
        self.windows.last().map_or(&self.overall, |window| &window.rates)
    }
}

/// The mean of counts out of `cases` each, and its standard error.
fn mean_rate(counts: impl Iterator<Item = u32>, cases: usize) -> (f64, Option<f64>) {
    let (n, sum, squares) = counts.map(u128::from).fold((0, 0, 0), |(n, sum, squares), count| {
        (n + 1_u128, sum + count, squares + count * count)
    });
    let scale = n as f64 * cases as f64;
    let error = (n > 1).then(|| ((n * squares - sum * sum) as f64 / (n - 1) as f64).sqrt() / scale);
    (sum as f64 / scale, error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_standard_error_is_that_of_a_mean() {
        let (mean, error) = mean_rate([1, 2, 3, 6].into_iter(), 10);
        assert!((mean - 0.3).abs() < 1e-15 && (error.unwrap() - 0.108012).abs() < 1e-6);
        assert_eq!(mean_rate([4].into_iter(), 10), (0.4, None));
    }

    #[test]
    fn the_last_window_ends_with_the_stream() {
        let spans = spans(105, 20);
        assert_eq!((&spans[0], &spans[1], spans.last()), (&(0..105), &(0..1), Some(&(85..105))));
    }
}
