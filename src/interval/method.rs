//! The names of the methods.

use serde::{Deserialize, Serialize};

use crate::base::error::Result;
use crate::base::wording::unknown;

/// A way to bound the mean of bounded values, whatever their distribution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MeanMethod {
    /// A mixture of bets. Values may be added and the interval taken again.
    #[default]
    Betting,
    /// Narrower, and good for one look at the data.
    Gaffke,
}

/// Every method that a report, a rule or a grid can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Method {
    Betting,
    Gaffke,
    Exact,
    Serfling,
    OrderStatistic,
    Naive,
    T,
    Bootstrap,
    Wilson,
    RuleOfThree,
    /// For a figure that has no interval.
    Described,
}

impl Method {
    /// The methods of any mean of bounded values, the default first.
    pub(crate) const FOR_MEANS: &[Self] = &[Self::Betting, Self::Gaffke];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Betting => "betting",
            Self::Gaffke => "gaffke",
            Self::Exact => "exact",
            Self::Serfling => "serfling",
            Self::OrderStatistic => "order_statistic",
            Self::Naive => "naive",
            Self::T => "t",
            Self::Bootstrap => "bootstrap",
            Self::Wilson => "wilson",
            Self::RuleOfThree => "rule_of_three",
            Self::Described => "described",
        }
    }

    pub(crate) fn among(name: &str, choices: &[Self]) -> Result<Self> {
        let names: Vec<_> = choices.iter().map(|method| method.name()).collect();
        choices
            .iter()
            .copied()
            .find(|method| method.name() == name)
            .ok_or_else(|| unknown("method", name, &names))
    }

    pub(crate) fn for_means(self) -> Option<MeanMethod> {
        match self {
            Self::Betting => Some(MeanMethod::Betting),
            Self::Gaffke => Some(MeanMethod::Gaffke),
            _ => None,
        }
    }
}
