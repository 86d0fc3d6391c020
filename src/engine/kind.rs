//! The kinds of file, and telling which one a table is.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use crate::base::error::Result;
use crate::base::wording::{counted, unknown};
use crate::labels;
use crate::measure::Metric;
use crate::review;
use crate::study;

/// What the rows of a file are.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Display, EnumString, VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// People's decisions with and without a system's output.
    Study,
    /// People's reviews of a system's proposals.
    Review,
    /// The labels that people, models and a key gave to items.
    Labels,
}

/// What a file is, beside its measures.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Facts {
    Study(study::Facts),
    Review(review::Facts),
    Labels(labels::Facts),
}

impl Kind {
    pub(crate) const ALL: [Self; 3] = [Self::Study, Self::Review, Self::Labels];

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Study => "decision study",
            Self::Review => "review log",
            Self::Labels => "label sheet",
        }
    }

    pub(crate) fn metrics(self) -> Vec<&'static Metric> {
        match self {
            Self::Study => study::CATALOGUE.iter().map(|entry| &entry.metric).collect(),
            Self::Review => review::CATALOGUE.iter().map(|entry| &entry.metric).collect(),
            Self::Labels => labels::CATALOGUE.iter().map(|entry| &entry.metric).collect(),
        }
    }
}

/// Looks a metric up in every catalogue.
pub(crate) fn find_metric(name: &str) -> Result<(Kind, &'static Metric)> {
    let all = || {
        Kind::ALL
            .into_iter()
            .flat_map(|kind| kind.metrics().into_iter().map(move |metric| (kind, metric)))
    };
    all().find(|(_, metric)| metric.name == name).ok_or_else(|| {
        unknown("metric", name, &all().map(|(_, metric)| metric.name).collect::<Vec<_>>())
    })
}

impl Facts {
    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Study(_) => Kind::Study,
            Self::Review(_) => Kind::Review,
            Self::Labels(_) => Kind::Labels,
        }
    }

    /// Such as "8 people".
    pub(crate) fn size(&self) -> String {
        match self {
            Self::Study(facts) => facts.size(),
            Self::Review(review::Facts { items, .. })
            | Self::Labels(labels::Facts { items, .. }) => counted(*items, "item", "items"),
        }
    }
}
