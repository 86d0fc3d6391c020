//! The policies, and what is known about each.

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::wording::unknown;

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
    #[default]
    RenewedSe,
    /// Learns all the time, and weights its calibration cases. Only measured.
    AdaptiveCare,
    /// Adaptive CARE with a linear correction. Only measured.
    LinearCare,
    /// Adaptive CARE without its weights: a negative control, known to exceed the tolerance.
    Unweighted,
    /// Calibrates on the cases that it escalated: a negative control, known to exceed the tolerance.
    Naive,
}

impl Policy {
    pub(crate) const ALL: [Self; 10] = [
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
    ];

    /// Whether the expected risk is proved to be at most the tolerance, for cases that are
    /// independent and identically distributed.
    pub fn is_proved(self) -> bool {
        matches!(self, Self::Se | Self::LinearSe | Self::GpSe | Self::RenewedSe)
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
            (true, _) => "proved",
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
        }
    }

    pub(crate) fn named(name: &str) -> Result<Self> {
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
    /// [`Policy::RenewedSe`] unless changed.
    pub policy: Policy,
    /// The cases that a policy which learns only once asks about first. 1,000 unless changed.
    pub preparation: u64,
    /// Seeds the model's random features and the spot checks. 1 unless changed.
    pub seed: u64,
}

impl Settings {
    /// The default settings for a tolerance.
    pub fn new(tolerance: f64) -> Self {
        Self { tolerance, policy: Policy::default(), preparation: 1000, seed: 1 }
    }
}

pub(crate) fn check_tolerance(tolerance: f64) -> Result<()> {
    if tolerance > 0.0 && tolerance < 1.0 {
        return Ok(());
    }
    Err(Error::new(format!("the tolerance is {tolerance}, and must lie between 0 and 1"))
        .fix("write 5% as 0.05"))
}
