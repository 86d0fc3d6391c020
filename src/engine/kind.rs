//! The kinds of file. Each supplies a catalogue, a reader and an outline; all else is written once.

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::wording::{counted, unknown};
use crate::engine::{Policy, Report, Source};
use crate::kinds::{labels, review, study};
use crate::measure::Metric;
use crate::render::outline::Outline;
use crate::table::{Settings, Table};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Kind {
    Study,
    Review,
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

    /// The kind whose required fields the table has, or else has the most of, so that an error
    /// about columns speaks of the likeliest kind.
    fn of(table: &Table, settings: &Settings) -> Result<Self> {
        let fit = |kind: Self| {
            let fields = match kind {
                Self::Study => study::StudyFile::fields(table, settings),
                Self::Review => review::FIELDS.to_vec(),
                Self::Labels => labels::FIELDS.to_vec(),
            };
            let required = || fields.iter().filter(|field| field.required);
            let found = required().filter(|field| table.offers(field, settings)).count();
            let has_flag = settings.flags().iter().any(|flag| flag.2 == Some(kind));
            let is_likely =
                required().all(|field| table.offers(field, settings) || table.hints_at(field));
            // Three columns with a kind's own names say more than any number of likely names.
            (found == required().count(), has_flag, found >= 3, is_likely, found)
        };
        // The last of equals wins: a lone `item` is a sheet with one column a rater.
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

pub(crate) fn open(
    table: Table,
    settings: &Settings,
    policy: Option<&Policy>,
) -> Result<Box<dyn Source>> {
    let kind = settings.kind.map_or_else(|| Kind::of(&table, settings), Ok)?;
    let oversight = policy.map(|policy| policy.oversight.clone()).unwrap_or_default();
    let flags = settings
        .flags()
        .into_iter()
        .filter_map(|(name, _, kind)| Some((format!("--{name}"), kind?)));
    let autonomy =
        (!oversight.autonomy.is_empty()).then(|| ("the policy's `autonomy`".into(), Kind::Review));
    if let Some((setting, other)) = flags.chain(autonomy).find(|setting| setting.1 != kind) {
        let cause = format!("{setting} is for a {}, and this is a {}", other.title(), kind.title());
        return Err(Error::new(cause)
            .in_file(table.name())
            .fix("leave it out, or say what the file is with --kind"));
    }
    Ok(match kind {
        Kind::Study => Box::new(study::StudyFile::new(table, settings)?),
        Kind::Review => Box::new(review::LogFile::new(table, settings, oversight)?),
        Kind::Labels => Box::new(labels::SheetFile::new(table, settings)?),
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

impl Report {
    pub(crate) fn outline(&self) -> Outline {
        match &self.facts {
            Facts::Study(facts) => facts.outline(self),
            Facts::Review(facts) => facts.outline(),
            Facts::Labels(facts) => facts.outline(self),
        }
    }
}
