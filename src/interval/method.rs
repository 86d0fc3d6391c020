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
    /// Bets with higher stakes, which are narrower for small samples whose values lie close together. Values may be added.
    Bold,
}

/// Every method that a report, a rule or a grid can name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Method {
    /// A mixture of bets on a bounded mean. Values may be added and the interval taken again.
    Betting,
    /// Gaffke's bound on a bounded mean, which is good for one look at the data.
    Gaffke,
    /// The Clopper-Pearson interval for a rate.
    Exact,
    /// Serfling's inequality, for the gain of the very people in a study.
    Serfling,
    /// Two order statistics around a median.
    OrderStatistic,
    /// The normal interval that pools all decisions. Only an audit may use it.
    Naive,
    /// Student's t over people, or Welch's for separate groups, which is approximate.
    T,
    /// The percentile bootstrap over people. Only an audit may use it.
    Bootstrap,
    /// Wilson's interval at an effective sample size, which is approximate.
    Wilson,
    /// The upper bound on an event that has not been seen lately.
    RuleOfThree,
    /// For a figure that has no interval.
    Described,
    /// One bet on two independent groups of people. People may be added to either.
    Joint,
    /// A bound over new people and new cases at once, which is good for one look.
    TwoWay,
    /// The usual analysis of a reader study, over new people and new cases, which is approximate.
    ObuchowskiRockette,
    /// `Betting` with higher stakes, which is narrower for most small studies. Values may be added.
    Bold,
    /// A bet whose stakes suit the size of the study, which is good for one look.
    Tuned,
}

impl std::str::FromStr for Method {
    type Err = crate::base::error::Error;

    /// Takes the methods among which some metric offers a choice.
    fn from_str(name: &str) -> Result<Self> {
        use Method::*;
        Self::among(
            name,
            &[Betting, Gaffke, Bold, Tuned, Serfling, Exact, Joint, TwoWay, T, ObuchowskiRockette],
        )
    }
}

impl std::str::FromStr for MeanMethod {
    type Err = crate::base::error::Error;

    fn from_str(name: &str) -> Result<Self> {
        Method::among(name, Method::FOR_MEANS).map(|method| method.for_means().unwrap_or_default())
    }
}

impl From<MeanMethod> for Method {
    fn from(method: MeanMethod) -> Self {
        match method {
            MeanMethod::Betting => Self::Betting,
            MeanMethod::Gaffke => Self::Gaffke,
            MeanMethod::Bold => Self::Bold,
        }
    }
}

impl Method {
    /// The methods of any mean of bounded values, the default first.
    pub(crate) const FOR_MEANS: &[Self] = &[Self::Betting, Self::Gaffke, Self::Bold];

    /// The name in policies, grids and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Betting => "betting",
            Self::Gaffke => "gaffke",
            Self::Bold => "bold",
            Self::Tuned => "tuned",
            Self::Exact => "exact",
            Self::Serfling => "serfling",
            Self::OrderStatistic => "order_statistic",
            Self::Naive => "naive",
            Self::T => "t",
            Self::Bootstrap => "bootstrap",
            Self::Wilson => "wilson",
            Self::RuleOfThree => "rule_of_three",
            Self::Described => "described",
            Self::Joint => "joint",
            Self::TwoWay => "two_way",
            Self::ObuchowskiRockette => "obuchowski_rockette",
        }
    }

    /// Whether its interval has no guarantee, so that it decides only where a rule allows that.
    pub(crate) fn is_approximate(self) -> bool {
        matches!(self, Self::Wilson | Self::T | Self::ObuchowskiRockette)
    }

    /// Whether people may be added to a study, and its interval taken again, until it gives a verdict.
    pub(crate) fn allows_many_looks(self) -> bool {
        matches!(self, Self::Betting | Self::Bold | Self::Joint)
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
            Self::Bold => Some(MeanMethod::Bold),
            _ => None,
        }
    }
}
