//! A second way to read a file. If the verdict under it differs, the rule is held.

use super::Term;
use crate::base::note::Note;
use crate::table::{Binding, Filter, Flag, ReadOptions, Table, quoted};

/// Something that a file leaves open, with the reading that is less favourable than the plain one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Doubt {
    /// The code of its note, such as `rows_absent`.
    pub code: &'static str,
    pub term: Term,
    pub alternative: Alternative,
    /// What the file shows, in whole sentences.
    pub cause: String,
    /// The alternative in words, to follow "If" and to be clear without the cause: "the absent
    /// rows count as missing decisions".
    pub supposing: String,
    /// Whole sentences that name the setting which settles it.
    pub next_step: String,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Alternative {
    /// The same typed table is measured in another way.
    Assume(Assumption),
    /// The text of the file is read again with another setting.
    Reread(Rereading),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Assumption {
    /// Decisions that no reference or output uses are missing.
    StrayLabelsAreMissing,
    /// Whatever seems to have lost its row is missing, and so may have gone either way.
    AbsentRowsAreMissing,
    /// People who met no case of the part of the suite that a metric counts have a missing value.
    LeftOutAreMissing,

    /// Reviews whose times are tied or empty came in whichever order is worst for the bound.
    TiedReviewsCameInTheWorstOrder,
    /// An approval that follows an edit is of the edited proposal.
    EditsStand,
    /// Planted errors count by the real proposals that were dealt as they were.
    PlantedErrorsAreReweighted,

    /// The labels that models did not give went against the bound.
    ModelsSkippedTheWorst,
    /// The labels that people did not give went against the bound.
    PeopleSkippedTheWorst,
    /// Raters who are named like a model or a key have that role.
    RolesFollowNames,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Rereading {
    FoldIds,
    /// No filter on this column is applied.
    Unfiltered(String),
    /// A field that had no column is read from this one.
    Column {
        field: &'static str,
        column: String,
    },
}

impl Doubt {
    pub(crate) fn note(&self) -> Note {
        Note::new(self.code, format!("{} {}", self.cause, self.next_step))
    }

    /// The doubt about ids that differ only in their spelling, unless a setting has settled it.
    pub(crate) fn of_ids(table: &Table, binding: &Binding, options: &ReadOptions) -> Option<Self> {
        if options.fold_ids || options.distinct_ids {
            return None;
        }
        let spelled = binding.alike_ids(table).map(|(field, ids)| Self::of_spellings(field, ids));
        spelled
            .or_else(|| binding.alike_files(table).map(|(field, ids)| Self::of_files(field, ids)))
    }

    /// The doubt about two files that each stand for one `field`.
    fn of_files(field: &str, names: [String; 2]) -> Self {
        let [first, second] = names.each_ref().map(|name| quoted(name));
        Self {
            code: "files_alike",
            cause: format!(
                "The files {first} and {second} are alike in their names or their rows, and each counts as its own {field}."
            ),
            supposing: format!("files that are alike are of the same {field}"),
            ..Self::of_spellings(field, names)
        }
    }

    /// The doubt about two ids of `field` that are spelled alike.
    pub(crate) fn of_spellings(field: &str, [first, second]: [String; 2]) -> Self {
        Self {
            code: "id_spelling",
            term: Term::DistinctIds,
            alternative: Alternative::Reread(Rereading::FoldIds),
            cause: format!(
                "The {field} ids {} and {} differ only in spelling, and count as two.",
                quoted(&first),
                quoted(&second)
            ),
            supposing: "ids that are spelled alike are the same".into(),
            next_step: "Give --fold-ids if they are the same, or --distinct-ids if they are not."
                .into(),
        }
    }

    /// The doubt about a filter. `drops` names what it drops beyond chance, such as "people who
    /// made fewer decisions than the others".
    pub(crate) fn of_filter(filter: &Filter, drops: &str) -> Self {
        Self {
            code: "filter_selective",
            term: Term::FairSelection,
            alternative: Alternative::Reread(Rereading::Unfiltered(filter.column().into())),
            cause: format!(
                "The filter {} drops {drops}, so it may select on how things turned out.",
                quoted(&filter.to_string())
            ),
            supposing: format!("the filter {} is not applied", quoted(&filter.to_string())),
            next_step: format!(
                "Remove the filter. If that column's values were fixed before the work began, give `{}`.",
                Flag::new("planned", filter.column())
            ),
        }
    }

    /// The doubt about a report on one value of `column`. `outcome` completes "differ in".
    pub(crate) fn of_grouping(column: &str, outcome: &str) -> Self {
        Self {
            code: "filter_selective",
            term: Term::FairSelection,
            alternative: Alternative::Reread(Rereading::Unfiltered(column.into())),
            cause: format!(
                "The values of {} differ in {outcome}, so they may record how things turned out.",
                quoted(column)
            ),
            supposing: format!("the rows are not split by {}", quoted(column)),
            next_step: format!(
                "If they were fixed before the work began, give `{}`.",
                Flag::new("planned", column)
            ),
        }
    }

    /// The doubt about a `column` that looks like `field`. `meaning` completes "may hold".
    pub(crate) fn of_unread(field: &'static str, column: &str, meaning: &str) -> Self {
        Self {
            code: "column_unread",
            term: Term::NothingUnread,
            alternative: Alternative::Reread(Rereading::Column { field, column: column.into() }),
            cause: format!("The column {} is not read, and may hold {meaning}.", quoted(column)),
            supposing: format!("{} is read as `{field}`", quoted(column)),
            next_step: format!(
                "Add `{}` to read that column, or `--map {field}=` if it means something else.",
                Flag::new("map", format!("{field}={column}"))
            ),
        }
    }
}
