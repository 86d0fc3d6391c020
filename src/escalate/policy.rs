//! The policies, and what is known about each.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::share::greatest_excess;
use crate::base::error::{Error, Result};
use crate::base::wording::unknown;

const SPOT_CHECKS: f64 = 0.05;

/// A way to choose the cases that a person sees. SE is selective escalation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Policy {
    /// Never asks. It has no bound on its risk.
    AiOnly,
    /// One threshold on the AI's own confidence. Proved.
    Se,
    /// One threshold on a linear correction of the AI. Proved.
    LinearSe,
    /// One threshold on a Gaussian-process correction of the AI. Proved.
    GpSe,
    /// Five cross-fitted corrections, frozen. Proved only at over twice the tolerance.
    StaticCare,
    /// Refits and recalibrates whenever the number of cases has doubled. Proved.
    RenewedSe,
    /// Learns all the time, and weights its calibration cases. Only measured.
    AdaptiveCare,
    /// Adaptive CARE with a linear correction. Only measured.
    LinearCare,
    /// Adaptive CARE without its weights: a negative control, known to exceed the tolerance.
    Unweighted,
    /// Calibrates on the cases that it escalated: a negative control, known to exceed the tolerance.
    Naive,
    /// Adjusts the share of cases that it asks about by what its spot checks find. Proved for
    /// any stream, even one that drifts.
    #[default]
    TrackingSe,
}

impl Policy {
    pub(crate) const ALL: [Self; 11] = [
        Self::AiOnly,
        Self::Se,
        Self::LinearSe,
        Self::GpSe,
        Self::StaticCare,
        Self::RenewedSe,
        Self::AdaptiveCare,
        Self::LinearCare,
        Self::Unweighted,
        Self::Naive,
        Self::TrackingSe,
    ];

    /// Whether the expected risk is proved to be at most the tolerance, for cases that are
    /// independent and identically distributed. For [`Self::TrackingSe`] the cases may be any.
    pub fn is_proved(self) -> bool {
        matches!(self, Self::Se | Self::LinearSe | Self::GpSe | Self::RenewedSe | Self::TrackingSe)
    }

    /// What its proof takes for granted, if it has one.
    pub(crate) fn assumes(self) -> Option<&'static str> {
        match self {
            Self::TrackingSe => Some("The person is right, and spot checks cannot be foreseen."),
            _ => self.is_proved().then_some("The person is right, and the cases do not drift."),
        }
    }

    pub(crate) fn is_control(self) -> bool {
        matches!(self, Self::Unweighted | Self::Naive)
    }

    /// Whether it learns once, from [`Settings::preparation`] cases.
    pub(crate) fn is_frozen(self) -> bool {
        matches!(self, Self::Se | Self::LinearSe | Self::GpSe | Self::StaticCare)
    }

    /// The mark that goes wherever the policy is shown.
    pub(crate) fn guarantee(self) -> &'static str {
        if self.is_proved() { "proved" } else { "measured" }
    }

    /// What is known about its risk, in words.
    pub(crate) fn standing(self) -> &'static str {
        match (self.is_proved(), self.is_control()) {
            _ if self == Self::TrackingSe => "proved under drift too",
            (true, _) => "proved without drift",
            (false, false) => "only measured",
            (false, true) => "only measured: control",
        }
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::AiOnly => "ai_only",
            Self::Se => "se",
            Self::LinearSe => "linear_se",
            Self::GpSe => "gp_se",
            Self::StaticCare => "static_care",
            Self::RenewedSe => "renewed_se",
            Self::AdaptiveCare => "adaptive_care",
            Self::LinearCare => "linear_care",
            Self::Unweighted => "unweighted",
            Self::Naive => "naive",
            Self::TrackingSe => "tracking_se",
        }
    }

    /// The policy of this name, such as `tracking_se`.
    pub fn named(name: &str) -> Result<Self> {
        let found = Self::ALL.into_iter().find(|policy| policy.name() == name.replace('-', "_"));
        found.ok_or_else(|| unknown("policy", name, &Self::ALL.map(Self::name)))
    }
}

/// How an [`Escalator`](super::Escalator) works. Start from [`Settings::new`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Settings {
    /// The share of all cases that may be decided wrongly without a person.
    pub tolerance: f64,
    /// [`Policy::TrackingSe`] unless changed.
    pub policy: Policy,
    /// The cases that a policy which learns only once asks about first. 1,000 unless changed.
    pub preparation: u64,
    /// Seeds the model's random features and the spot checks. Drawn from the system unless changed,
    /// so that nobody can foresee the checks.
    pub seed: u64,
    /// The chance that a proved policy shows a person a case that it would have accepted. Unless
    /// this is set, the others make no spot checks, and [`Policy::TrackingSe`] takes 0.05. It raises the
    /// chance while it has little of the tolerance to spare.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spot_checks: Option<f64>,
}

impl Settings {
    /// The default settings for a tolerance.
    pub fn new(tolerance: f64) -> Self {
        let seed = crate::base::secret::seed();
        Self { tolerance, policy: Policy::default(), preparation: 1000, seed, spot_checks: None }
    }

    /// The least chance of a spot check. It is 0 if the policy makes none, or chooses its own.
    pub(crate) fn spot_check_chance(self) -> f64 {
        let default = if self.policy == Policy::TrackingSe { SPOT_CHECKS } else { 0.0 };
        self.spot_checks.filter(|_| self.policy.is_proved()).unwrap_or(default)
    }

    /// The most that the expected risk can be over these cases of a stream, if that is proved.
    pub(crate) fn risk_bound(self, cases: Range<u64>) -> Option<f64> {
        let length = cases.end - cases.start;
        let from_the_start = self.tolerance * (cases.end as f64 / length as f64);
        Some(self.risk_bound_of_any(length)?.min(from_the_start))
    }

    /// The same over any so many cases in a row, which needs no account.
    pub(super) fn risk_bound_of_any(self, cases: u64) -> Option<f64> {
        let margin = match self.policy {
            Policy::TrackingSe => greatest_excess(self.spot_check_chance()) / cases as f64,
            _ => 0.0,
        };
        self.policy.is_proved().then_some((self.tolerance + margin).min(1.0))
    }
}

pub(crate) fn check_tolerance(tolerance: f64) -> Result<()> {
    if tolerance > 0.0 && tolerance < 1.0 {
        return Ok(());
    }
    Err(Error::new(format!("the tolerance is {tolerance}, and must lie between 0 and 1"))
        .fix("write 5% as 0.05"))
}

/// `policies` are those that the setting is meant for.
pub(crate) fn check_spot_checks(chance: Option<f64>, policies: &[Policy]) -> Result<()> {
    match chance {
        Some(chance) if !(0.001..=0.9).contains(&chance) => Err(Error::new(format!(
            "the chance of a spot check is {chance}, and must lie from 0.001 to 0.9"
        ))
        .fix("write 5% as 0.05")),
        Some(_) if !policies.iter().any(|policy| policy.is_proved()) => {
            Err(Error::new("only the proved policies take a chance of a spot check")
                .fix("leave it out, or choose a policy such as `tracking_se` or `renewed_se`"))
        }
        _ => Ok(()),
    }
}
