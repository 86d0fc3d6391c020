//! Telling from its columns and settings what kind a file is.

use super::kind::Kind;
use super::setting::Topic;
use super::{Options, Settings};
use crate::base::error::{Error, Result};
use crate::labels;
use crate::review;
use crate::study;
use crate::table::Table;

impl Kind {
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
