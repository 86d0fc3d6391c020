//! The sets of measures of performance that a grid can ask for.

use serde::{Deserialize, Serialize};

/// Which measures the rows of an audit have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measures {
    /// Coverage, width and bias. Results that name no measures have these.
    Basic,
    /// Those, the empirical and the model standard error, and the root mean squared error.
    Standard,
    /// Those and bias-eliminated coverage, for which the bounds of every study are kept.
    All,
}

impl Measures {
    pub(in crate::audit) fn basic() -> Self {
        Self::Basic
    }

    pub(in crate::audit) fn is_basic(&self) -> bool {
        *self == Self::Basic
    }
}

impl std::str::FromStr for Measures {
    type Err = crate::base::error::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        serde_json::from_value(name.into()).map_err(|_| {
            crate::base::wording::unknown("set of measures", name, &["basic", "standard", "all"])
        })
    }
}
