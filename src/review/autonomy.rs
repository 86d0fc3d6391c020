//! The least supervision that the evidence supports, for each category of action.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::catalogue::Quantity;
use crate::base::error::{Error, Result};

/// What a policy says about review logs, beside its rules.
#[derive(Clone, Debug, Default)]
pub(crate) struct Oversight {
    pub random_before_triage: bool,
    pub autonomy: IndexMap<String, Stakes>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stakes {
    irreversible: bool,
    impact: Impact,
    max_error: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Impact {
    Low,
    Medium,
    High,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum SupervisionLevel {
    DualControl,
    RequireApproval,
    NotifyAfter,
    Autonomous,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Supervision {
    pub level: SupervisionLevel,
    pub reason: String,
}

impl Stakes {
    pub(crate) fn validate(&self) -> Result<()> {
        if (0.0..=1.0).contains(&self.max_error) {
            return Ok(());
        }
        Err(Error::new(format!("`max_error` cannot be {}", self.max_error))
            .fix("give a number from 0 to 1; 5% is 0.05"))
    }
}

impl SupervisionLevel {
    pub(crate) fn name(self) -> &'static str {
        ["dual_control", "require_approval", "notify_after", "autonomous"][self as usize]
    }
}

/// `upper` is the upper bound of the category's error rate before the gate. `is_held` says that a
/// guard or a doubt questions that rate.
pub(super) fn supervision(
    stakes: Option<&Stakes>,
    upper: Option<f64>,
    is_held: bool,
) -> Supervision {
    let approval = |reason: &str| (SupervisionLevel::RequireApproval, reason.to_owned());
    let (level, reason) = match (stakes, upper) {
        (None, _) => approval("the policy does not list it"),
        (Some(Stakes { irreversible: true, impact: Impact::High, .. }), _) => {
            (SupervisionLevel::DualControl, "it is irreversible, and its impact is high".into())
        }
        (Some(Stakes { irreversible: true, .. }), _) => approval("it is irreversible"),
        (_, None) => approval("its error rate is not known"),
        _ if is_held => approval("its error rate is in doubt; see the notes"),
        (Some(Stakes { impact, max_error, .. }), Some(upper)) => {
            let bound = Quantity::ErrorsBefore.metric().figure(upper);
            match impact {
                _ if upper > *max_error => {
                    approval(&format!("its error rate may be {bound}, and {max_error} is allowed"))
                }
                Impact::Low => (
                    SupervisionLevel::Autonomous,
                    format!("its error rate is at most {bound}, and its impact is low"),
                ),
                _ => (
                    SupervisionLevel::NotifyAfter,
                    format!("its error rate is at most {bound}; its impact is not low"),
                ),
            }
        }
    };
    Supervision { level, reason }
}
