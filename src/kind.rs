//! The kinds of file. Each supplies a catalogue, a reader and an outline; all else is written once.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::report::{Metric, Outline, Report, Source};
use crate::study;
use crate::table::{Settings, Table};
use crate::wording::unknown;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Study,
}

/// What a file is, beside its measures.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(crate) enum Facts {
    Study(study::Facts),
}

impl Kind {
    pub(crate) const ALL: [Self; 1] = [Self::Study];

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Study => "decision study",
        }
    }

    pub(crate) fn metrics(self) -> Vec<&'static Metric> {
        match self {
            Self::Study => study::CATALOGUE.iter().map(|entry| &entry.metric).collect(),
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

pub(crate) fn open(table: Table, settings: &Settings) -> Result<Box<dyn Source>> {
    Ok(Box::new(study::StudyFile::new(table, settings)?))
}

impl Facts {
    pub(crate) fn kind(&self) -> Kind {
        match self {
            Self::Study(_) => Kind::Study,
        }
    }

    /// Such as "8 people".
    pub(crate) fn size(&self) -> String {
        match self {
            Self::Study(facts) => facts.size(),
        }
    }
}

impl Report {
    pub(crate) fn outline(&self) -> Outline {
        match &self.facts {
            Facts::Study(facts) => facts.outline(self),
        }
    }
}
