//! The kinds of file, and telling which one a table is.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantNames};

use super::{Options, Settings, Topic};
use crate::base::error::{Error, Result};
use crate::base::wording::{counted, unknown};
use crate::measure::Metric;
use crate::table::Table;
use crate::{labels, review, study};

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

    /// The kind that `options` name, or else the likeliest. A setting of another kind is an error.
    pub(super) fn of(table: &Table, options: &Options) -> Result<Self> {
        let kind = options.kind.map_or_else(|| Self::likeliest(table, options), Ok)?;
        let flags = options.flags().into_iter();
        let flags = flags.filter_map(|(flag, topic)| match topic {
            Topic::Only(kind) => Some((format!("--{}", flag.name), kind)),
            _ => None,
        });
        let autonomy = (!options.oversight.autonomy.is_empty())
            .then(|| ("the policy's `autonomy`".into(), Self::Review));
        let Some((setting, other)) = flags.chain(autonomy).find(|setting| setting.1 != kind) else {
            return Ok(kind);
        };
        Err(Error::new(format!(
            "{setting} is for a {}, and this is a {}",
            other.title(),
            kind.title()
        ))
        .in_file(table.name())
        .fix("leave it out, or say what the file is with --kind"))
    }

    /// The kind whose required fields the table has, or else has the most of, so that an error
    /// about columns speaks of the likeliest kind.
    fn likeliest(table: &Table, options: &Options) -> Result<Self> {
        // People's sheets have too few columns to tell, and only a study has an organiser's sheet.
        if options.assigned.is_some() && table.column("person").is_some() {
            return Ok(Self::Study);
        }
        let read = options.for_reader();
        let fit = |kind: Self| {
            let fields = match kind {
                Self::Study => study::StudyFile::fields(table, &read),
                Self::Review => review::FIELDS.to_vec(),
                Self::Labels => labels::FIELDS.to_vec(),
            };
            let required = || fields.iter().filter(|field| field.required);
            let found = required().filter(|field| table.offers(field, &read)).count();
            let has_flag = options.flags().iter().any(|flag| flag.1 == Topic::Only(kind));
            let is_likely =
                required().all(|field| table.offers(field, &read) || table.hints_at(field));
            // Three columns with a kind's own names say more than any number of likely names.
            (found == required().count(), has_flag, found >= 3, is_likely, found)
        };
        // In a tie the later kind wins, so a table with only an `item` column is taken for a label
        // sheet with one column for each rater.
        let mut fits = [Self::Review, Self::Labels, Self::Study].map(|kind| (fit(kind), kind));
        fits.sort_by_key(|fit| fit.0);
        match fits {
            [_, (fit @ (true, ..), other), (best, kind)] if fit.1 == best.1 => Err(Error::new(
                format!("its columns fit both a {} and a {}", kind.title(), other.title()),
            )
            .in_file(table.name())
            .fix("say which with --kind")),
            [.., (_, kind)] => Ok(kind),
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
