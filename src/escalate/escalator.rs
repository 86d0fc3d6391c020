//! The rule for use in earnest: cases have ids, and labels may come late or never.

use std::collections::HashMap;

use aided_core::Seed;

use super::drift::DriftWatch;
use super::normal::cdf;
use super::policy::{Policy, Settings, check_spot_checks, check_tolerance};
use super::rule::{Grounds, MAX_FEATURES, RoutingRule, Ticket};
use super::state::{Arrival, Event};
use crate::base::error::{Error, Result};

/// Decides which cases a person must see, and learns from their answers.
///
/// Features are standardised on the preparation cases, which are all sent to a person. Labels may
/// come late, in any order, or never: under the proved policies that costs queries and not risk.
///
/// ```
/// use aided::escalate::{Escalator, Settings};
///
/// let mut escalator = Escalator::new(Settings::new(0.05))?;
/// let mut asked = 0;
/// for number in 0..1000 {
///     let (id, size) = (number.to_string(), f64::from(number * 37 % 100));
///     let decision = escalator.decide(&id, size / 100.0, &[size])?;
///     if decision.query {
///         asked += 1;
///         escalator.observe(&id, size > 60.0)?;
///     }
/// }
/// assert!(asked < 700);
///
/// let mut restored = Escalator::restore(&escalator.save())?;
/// assert_eq!(restored.decide("next", 0.9, &[90.0])?, escalator.decide("next", 0.9, &[90.0])?);
/// # Ok::<(), aided::Error>(())
/// ```
pub struct Escalator {
    settings: Settings,
    /// False only for a state of version 1, which goes on as it began.
    pub(super) has_account: bool,
    rule: RoutingRule,
    dimensions: Option<usize>,
    /// The cases decided so far.
    pub(super) arrivals: u64,
    /// The cases asked about and their labels, in order: all that the rule has learned from.
    pub(super) history: Vec<Event>,
    /// The latest case, if it was accepted.
    pub(super) accepted: Option<(Arrival, Decision)>,
    pub(super) queries: HashMap<String, Query>,
    drift: DriftWatch,
}

/// What to do with one case.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// Whether a person must decide. Hand their answer to [`Escalator::observe`].
    pub query: bool,
    /// The corrected model's label, which stands when `query` is false.
    pub prediction: bool,
    /// The corrected model's own probability that its prediction is right. Nothing bounds it.
    pub confidence: f64,
}

pub(super) struct Query {
    /// Where the case stands in the history.
    event: usize,
    pub arrival: u64,
    pub decision: Decision,
    pub grounds: Grounds,
    ticket: Option<Ticket>,
    pub label: Option<bool>,
}

impl Escalator {
    /// An escalator that has seen no case.
    ///
    /// # Errors
    /// If the tolerance is not between 0 and 1, or if [`Settings::spot_checks`] is outside 0.001 to
    /// 0.9 or is set for a policy that is not proved.
    pub fn new(settings: Settings) -> Result<Self> {
        Self::with_account(settings, true)
    }

    pub(super) fn with_account(settings: Settings, has_account: bool) -> Result<Self> {
        check_tolerance(settings.tolerance)?;
        check_spot_checks(settings.spot_checks, &[settings.policy])?;
        Ok(Self {
            settings,
            has_account,
            rule: RoutingRule::new(settings, Seed::new(settings.seed), has_account),
            dimensions: None,
            arrivals: 0,
            history: Vec::new(),
            accepted: None,
            queries: HashMap::new(),
            drift: DriftWatch::default(),
        })
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> Settings {
        self.settings
    }

    /// Decides a case, given the AI's probability that its label is true.
    ///
    /// Repeating the latest case, or any that was queried, repeats its decision and changes
    /// nothing. So after a crash, send again whatever got no answer.
    ///
    /// # Errors
    /// If the probability is outside [0, 1], a feature is not finite, the number of features
    /// differs from the first case's, or the id belongs to another case that was queried.
    /// The escalator is then unchanged.
    pub fn decide(&mut self, id: &str, probability: f64, features: &[f64]) -> Result<Decision> {
        self.check(probability, features)?;
        let same = |case: &Arrival| {
            case.id == id && case.probability == probability && case.features == features
        };
        if let Some(query) = self.queries.get(id) {
            return match &self.history[query.event] {
                Event::Case(case) if same(case) => Ok(query.decision),
                _ => Err(Error::new(format!("the id `{id}` belongs to another case"))
                    .fix("give each case an id of its own")),
            };
        }
        if let Some((_, decision)) = self.accepted.as_ref().filter(|(case, _)| same(case)) {
            return Ok(*decision);
        }

        let ruling = self.rule.decide(self.arrivals, probability, features);
        let decision = Decision {
            query: ruling.ticket.is_some(),
            prediction: ruling.opinion.prediction(),
            confidence: cdf(ruling.opinion.margin().abs()),
        };
        let case = Arrival {
            arrival: self.arrivals,
            id: id.into(),
            probability,
            features: features.into(),
            batch: None,
        };
        self.arrivals += 1;
        self.dimensions = Some(features.len());
        if let Some(ticket) = ruling.ticket {
            let (event, arrival, grounds) = (self.history.len(), case.arrival, ticket.grounds);
            self.drift.add_case(arrival, decision, grounds);
            let query =
                Query { event, arrival, decision, grounds, ticket: Some(ticket), label: None };
            self.queries.insert(id.into(), query);
            self.history.push(Event::Case(case));
            self.accepted = None;
        } else {
            self.accepted = Some((case, decision));
        }
        Ok(decision)
    }

    /// Takes the person's label for a case that was queried. Repeating it changes nothing.
    ///
    /// # Errors
    /// If no case with this id was queried, or it already has the other label.
    pub fn observe(&mut self, id: &str, label: bool) -> Result<()> {
        let Some(query) = self.queries.get_mut(id) else {
            return Err(Error::new(format!("no case with the id `{id}` was queried"))
                .fix("send labels only for cases that were queried, since others would bias the calibration"));
        };
        if *query.label.get_or_insert(label) != label {
            return Err(Error::new(format!("the case `{id}` already has the other label"))
                .fix("send each label once; it cannot be changed"));
        }
        if let Some(ticket) = query.ticket.take() {
            self.drift.add_label(ticket.index, label);
            self.rule.observe(ticket, label);
            self.history.push(Event::Label { id: id.into(), label, arrivals: self.arrivals });
        }
        Ok(())
    }

    /// The ids of the queried cases that still wait for a label, oldest first.
    pub fn waiting(&self) -> Vec<&str> {
        let mut open: Vec<_> = self.queries.iter().filter(|(_, it)| it.label.is_none()).collect();
        open.sort_by_key(|(_, query)| query.event);
        open.into_iter().map(|(id, _)| id.as_str()).collect()
    }

    /// A warning in whole sentences, from the moment that the labels show the model to have got worse.
    ///
    /// No warning is no proof that nothing has drifted. Without spot checks, a person sees almost
    /// none of the cases that the model is sure of.
    pub fn drift_warning(&self) -> Option<String> {
        let advice = match self.settings.policy {
            Policy::TrackingSe => {
                "The bound on the risk still holds, but more cases will go to a person."
            }
            policy if policy.is_proved() => {
                "The guarantee does not cover drift. Start a new state with the policy `tracking_se`."
            }
            _ => {
                "The risk may be above the tolerance. Start a new state with the policy `tracking_se`."
            }
        };
        self.drift.sign.as_ref().map(|sign| format!("{sign} {advice}"))
    }

    pub(super) fn queried_case(&self, id: &str) -> Option<&Arrival> {
        self.history[self.queries.get(id)?.event].case()
    }

    pub(super) fn queried(&self) -> usize {
        self.queries.len()
    }

    fn check(&self, probability: f64, features: &[f64]) -> Result<()> {
        check_probability(probability)?;
        if let Some(place) = features.iter().position(|feature| !feature.is_finite()) {
            return Err(Error::new(format!("feature {} is {}", place + 1, features[place]))
                .fix("give a finite number for every feature"));
        }
        check_dimensions(features.len())?;
        match self.dimensions {
            Some(first) if first != features.len() => Err(Error::new(format!(
                "the number of features is {}, and was {first} in the first case",
                features.len()
            ))
            .fix("give every case the same features, in the same order")),
            _ => Ok(()),
        }
    }
}

impl std::fmt::Debug for Escalator {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("Escalator")
            .field("settings", &self.settings)
            .field("cases", &self.arrivals)
            .field("queried", &self.queried())
            .finish_non_exhaustive()
    }
}

pub(super) fn check_probability(probability: f64) -> Result<()> {
    if (0.0..=1.0).contains(&probability) {
        return Ok(());
    }
    Err(Error::new(format!("the probability {probability} is outside [0, 1]"))
        .fix("give the AI's probability that the label is 1, not a percentage or a logit"))
}

pub(super) fn check_dimensions(features: usize) -> Result<()> {
    if features <= MAX_FEATURES {
        return Ok(());
    }
    Err(Error::new(format!("there are {features} features, and the most is {MAX_FEATURES}"))
        .fix("keep those that show where the AI goes wrong"))
}
