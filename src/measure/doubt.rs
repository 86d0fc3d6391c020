//! A second way to read a file. If the verdict under it differs, the rule is held.

use super::Term;
use crate::base::note::Note;
use crate::table::{Binding, Flag, ReadOptions, Table, quoted};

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
    /// Whether nothing in the file speaks against the term. Such a reading is taken only when the
    /// first one would decide, and if it falls short the evidence is insufficient.
    pub looks_sound: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Alternative {
    /// The same typed table is measured in another way.
    Assume(Assumption),
    /// The text of the file is read again with another setting.
    Reread(Rereading),
    /// No reading can bound what a breach of the term would do.
    Open,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Assumption {
    /// Decisions that no reference or output uses are missing.
    StrayLabelsAreMissing,
    /// Those decisions are right.
    StrayLabelsAreRight,
    /// Whatever seems to have lost its row is missing, and so may have gone either way.
    AbsentRowsAreMissing,
    /// Decisions are weighted so that people cancel, and so do cases and periods where these say so.
    Balanced { cases: bool, periods: bool },
    /// The groups of the table's column in this place are the units.
    Grouped(usize),
    /// A second look mends errors everywhere, as it does where the output changed nothing.
    SecondLookHelps,

    /// Reviews whose times are tied or empty came in whichever order is worst for the bound.
    TiedReviewsCameInTheWorstOrder,
    /// An approval that follows an edit is of the edited proposal.
    EditsStand,
    /// Planted errors count by the real proposals that were dealt as they were.
    PlantedErrorsAreReweighted,
    /// Nobody checked whether approved proposals were wrong.
    ApprovalsAreUnchecked,

    /// The labels that models did not give went against the bound.
    ModelsSkippedTheWorst,
    /// The labels that people did not give went against the bound.
    PeopleSkippedTheWorst,
    /// The labels that the key lacks went against the bound.
    KeySkippedTheWorst,
    /// An item with more people than usual has only those who are worst for the bound.
    PanelsAreCut,
    /// Raters who are named like a model or a key have that role.
    RolesFollowNames,
}

impl Assumption {
    /// Whether cases and periods are balanced, once this is assumed too.
    pub(crate) fn add_balance(over: [bool; 2], assumed: &Self) -> [bool; 2] {
        let &Self::Balanced { cases, periods } = assumed else { return over };
        [over[0] || cases, over[1] || periods]
    }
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

    /// A term that only a declaration can settle.
    pub(crate) fn open(code: &'static str, term: Term, cause: String, next_step: String) -> Self {
        let (alternative, supposing) = (Alternative::Open, String::new());
        Self { code, term, alternative, cause, supposing, next_step, looks_sound: false }
    }

    /// The doubt about a query that may have picked its rows. No reading can do without the query.
    pub(crate) fn of_query(table: &Table, options: &ReadOptions) -> Option<Self> {
        let cause = "The query may leave rows out, and so may have picked them by their results.";
        let next_step = Flag::new("planned", "sql")
            .answers("Was what it leaves out fixed before any result was seen?");
        (table.query_may_select(options) && !options.is_planned("sql"))
            .then(|| Self::open("query_selects", Term::FairSelection, cause.into(), next_step))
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
            looks_sound: false,
            next_step: "Give --fold-ids if they are the same, or --distinct-ids if they are not."
                .into(),
        }
    }

    /// The doubt about selecting rows on `column`. `sign` completes "which", if anything suggests
    /// that they were picked by their results.
    pub(crate) fn of_selection(column: &str, sign: Option<&str>) -> Self {
        let (name, why) = (quoted(column), sign.map(|sign| format!(", which {sign}")));
        Self {
            code: "filter_selective",
            term: Term::FairSelection,
            alternative: Alternative::Reread(Rereading::Unfiltered(column.into())),
            cause: format!("Rows were selected on {name}{}.", why.unwrap_or_default()),
            supposing: format!("no filter on {name} is applied"),
            next_step: Flag::new("planned", column)
                .answers("Was that choice fixed before any result was seen?"),
            looks_sound: sign.is_none(),
        }
    }

    /// The doubt about an unread `column` that may group the `units`. `sign` completes "and".
    pub(crate) fn of_groups(column: &str, units: &str, sign: &str) -> Self {
        let alone =
            Flag::new("map", "group=").answers(&format!("Were the {units} drawn one by one?"));
        Self {
            term: Term::NoAlikeGroups,
            cause: format!("The column {} puts {units} in groups, and {sign}.", quoted(column)),
            supposing: "those groups are the units".into(),
            next_step: format!(
                "{alone} If not, give `{}`.",
                Flag::new("map", format!("group={column}"))
            ),
            ..Self::of_unread("group", column, "")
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
            looks_sound: false,
            next_step: format!(
                "Add `{}` to read that column, or `--map {field}=` if it means something else.",
                Flag::new("map", format!("{field}={column}"))
            ),
        }
    }
}
