//! The two layouts of a label sheet: one row a mark, or one column a rater.

use foldhash::HashSet;

use super::doubts::roles::role_of_name;
use super::marks::RaterRole;
use super::{SheetOptions, cell_lists};
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::base::wording::thousands;
use crate::table::{
    BadRows, Binding, Column, Field, Recode, Table, first_spellings, fold, listed, name_key, quoted,
};

#[rustfmt::skip]
pub(crate) const FIELDS: [Field; 6] = [
    Field::required("item", &["item_id"], &["task_id", "example_id", "document_id", "unit", "subject", "case_id", "case", "id"]).of_ids(),
    Field::optional("group", &["group_id"], &["batch", "process", "cluster"]).of_ids(),
    Field::required("rater", &["rater_id"], &["annotator", "annotator_id", "coder", "labeler", "labeller", "worker_id", "judge", "reviewer", "source", "person"]).of_ids(),
    Field::required("label", &[], &["annotation", "rating", "code", "tag", "class", "category", "answer", "value"]),
    Field::optional("role", &[], &["rater_type", "source_type"]),
    Field::optional("run", &["run_id"], &["repeat", "attempt", "seed"]),
];

const ROLES: [(Option<RaterRole>, &[&str]); 4] = [
    (None, &[""]),
    (Some(RaterRole::Human), &["human", "person"]),
    (Some(RaterRole::Model), &["model", "ai", "llm"]),
    (Some(RaterRole::Key), &["key", "gold", "reference"]),
];

const MANY_RATERS: usize = 1_000;
const MOST_SETS: usize = 50_000_000;

/// Where the labels are, and who gave them.
pub(super) struct LabelColumns {
    /// One column in a long sheet; in a wide one, a column for each rater.
    pub labels: Vec<Column>,
    /// None in a wide sheet.
    pub rater: Option<Column>,
    /// The rater of each of `labels` in a wide sheet. `--fold-ids` can give one rater several.
    pub rater_of_column: Vec<u32>,
    /// By rater, as the roles are.
    pub names: Vec<String>,
    pub stated_roles: Vec<Option<RaterRole>>,
    /// A rater with no stated role is a person.
    pub roles: Vec<RaterRole>,
}

/// What `word` says in a column of roles, if it is one of their words or is empty.
pub(super) fn role_of_word(word: &str) -> Option<Option<RaterRole>> {
    let key = name_key(word);
    ROLES.iter().find(|role| role.1.contains(&&*key)).map(|role| role.0)
}

pub(super) fn bind(table: &Table, options: &SheetOptions) -> Result<Binding> {
    let is_named = |field: &Field| table.offers(field, &options.read);
    let is_hinted = |field: &Field| table.hints_at(field);
    let long = &FIELDS[2..4];
    let has_column = |name: &String| table.column(name).is_some();
    let has_model_columns = options.models.as_ref().is_some_and(|it| it.0.iter().all(has_column));
    let is_long = options.raters.is_none()
        && !has_model_columns
        && (long.iter().any(is_named) || long.iter().all(is_hinted));
    // A wide sheet has no column of roles, but `--map role=` may say so.
    let says_no_roles = options.read.maps("role") && !is_named(&FIELDS[4]);
    let wide: Vec<Field> =
        FIELDS[..2].iter().chain(says_no_roles.then_some(&FIELDS[4])).copied().collect();
    table.bind(if is_long { &FIELDS } else { &wide }, &options.read)
}

/// The columns that hold labels.
pub(super) fn label_columns(
    table: &Table,
    binding: &Binding,
    options: &SheetOptions,
) -> Result<Vec<Column>> {
    if let Some(label) = binding.field(table, "label")? {
        return Ok(vec![label]);
    }
    let mut taken: Vec<&str> =
        ["item", "group"].iter().filter_map(|field| binding.source(table, field)).collect();
    if let Some(raters) = &options.raters {
        let mut columns = Vec::new();
        // A model's column need not be listed among the raters as well.
        let is_unlisted =
            |model: &&String| raters.0.iter().all(|it| name_key(it) != name_key(model));
        let models = options.models.iter().flat_map(|models| &models.0).filter(is_unlisted);
        for name in raters.0.iter().chain(models) {
            let column = table.find(name)?;
            if taken.contains(&column.name()) {
                return Err(Error::new(format!(
                    "--raters names {}, which is already in use",
                    quoted(name)
                ))
                .fix("name each rater's column once"));
            }
            taken.push(column.name());
            columns.push(column.clone());
        }
        return Ok(columns);
    }
    taken.extend(options.selected_on.iter().map(String::as_str));
    let taken: Vec<String> = taken.into_iter().map(name_key).collect();
    Ok(table
        .columns()
        .iter()
        .filter(|column| !column.names_files() && !taken.contains(&name_key(column.name())))
        .cloned()
        .collect())
}

impl LabelColumns {
    /// Among sets of labels every cell is a rating, even one that a JSON file leaves out. A small
    /// file with a key for each of many raters could then fill the memory, and a rater whom one of
    /// several files lacks would seem to have given the empty set throughout it.
    pub(super) fn check_as_sets(&self, table: &Table) -> Result<()> {
        self.labels.iter().try_for_each(|column| column.require_in_every_file(column.name()))?;
        let raters = self.labels.len();
        if raters <= MANY_RATERS || raters * table.rows() <= MOST_SETS {
            return Ok(());
        }
        let [raters, most] = [raters, MOST_SETS].map(|count| thousands(count as u64));
        let cause = format!(
            "with a column for each of {raters} raters, it has more than {most} sets of labels"
        );
        Err(Error::new(cause)
            .in_file(table.name())
            .fix("write one row for each rating, with the columns `item`, `rater` and `label`"))
    }

    pub(super) fn of(
        table: &Table,
        binding: &Binding,
        options: &SheetOptions,
        bad: &mut BadRows,
        notes: &mut Vec<Note>,
    ) -> Result<Self> {
        let labels = label_columns(table, binding, options)?;
        labels.iter().try_for_each(Column::require_calculated)?;
        let Some(rater) = binding.field(table, "rater")? else {
            if options.raters.is_none() {
                refuse_strangers(table, &labels, options)?;
                let names = listed(labels.iter().map(Column::name), 12);
                notes.push(Note::new(
                    "raters_by_column",
                    format!("Each of {names} was read as a rater. To use only some, list them in --raters."),
                ));
            }
            let written = labels.iter().map(Column::name).collect();
            let (mut names, mut rater_of_column) = (Vec::new(), Vec::new());
            let mut numbers = foldhash::HashMap::default();
            for name in if options.read.fold_ids { folded_names(&labels) } else { written } {
                rater_of_column.push(*numbers.entry(name).or_insert_with(|| {
                    names.push(name.to_owned());
                    names.len() as u32 - 1
                }));
            }
            let stated = names.iter().map(|name| role_of_word(name).flatten()).collect();
            return Ok(Self::new(labels, None, rater_of_column, names, stated));
        };
        rater.require("rater", bad);
        let names: Vec<String> = rater.values().iter().map(Into::into).collect();
        let stated = match binding.field(table, "role")? {
            Some(role) if role.name() == rater.name() => {
                names.iter().map(|name| Some(role_of_name(name))).collect()
            }
            Some(role) => {
                let of_row = role.words(&ROLES, bad);
                role.one_for_each(&rater, |row| of_row[row], bad)
            }
            None => vec![None; names.len()],
        };
        Ok(Self::new(labels, Some(rater), vec![0], names, stated))
    }

    fn new(
        labels: Vec<Column>,
        rater: Option<Column>,
        rater_of_column: Vec<u32>,
        names: Vec<String>,
        stated_roles: Vec<Option<RaterRole>>,
    ) -> Self {
        let roles = stated_roles.iter().map(|role| role.unwrap_or(RaterRole::Human)).collect();
        Self { labels, rater, rater_of_column, names, stated_roles, roles }
    }
}

/// The rater of each column under `--fold-ids`. A column is an earlier one's if its name is spelled
/// alike, or if it is an exact copy under a name such as `ann.1`, `ann (2)` or `ann_copy`.
pub(super) fn folded_names(columns: &[Column]) -> Vec<&str> {
    let by_name: foldhash::HashMap<_, _> = columns.iter().map(|it| (it.name(), it)).collect();
    let original = |column: &Column| {
        let name = column.name();
        let stems = name.match_indices(|letter: char| !letter.is_alphanumeric());
        let mut originals = stems.filter_map(|(end, _)| by_name.get(&name[..end]).copied());
        originals.find(|it| {
            it.values().iter().eq(column.values().iter()) && it.filled().eq(column.filled())
        })
    };
    first_spellings(columns.iter().map(|column| original(column).unwrap_or(column).name()))
}

/// A column of remarks or dates would count as a rater who never agrees.
fn refuse_strangers(table: &Table, columns: &[Column], options: &SheetOptions) -> Result<()> {
    let separator = options.label_separator.as_deref();
    let fold = |label: &str| fold(Recode::apply(&options.read.recode, label));
    let labels_of = |column: &Column| {
        // Lists of labels can overlap although no two cells are equal.
        let labels = |cell: &str| match (cell_lists::bracketed(cell), separator) {
            (Some(labels), _) => labels.iter().map(|label| fold(label)).collect(),
            (None, Some(separator)) => cell_lists::split(cell, separator).map(fold).collect(),
            (None, None) => vec![fold(cell)],
        };
        column
            .values()
            .iter()
            .filter(|text| !text.is_empty())
            .flat_map(labels)
            .collect::<HashSet<_>>()
    };
    let labels: Vec<_> = columns.iter().map(labels_of).collect();
    let mut columns_with = foldhash::HashMap::<&str, usize>::default();
    labels.iter().flatten().for_each(|label| *columns_with.entry(label).or_default() += 1);
    let is_stranger = |own: &HashSet<String>| {
        !own.is_empty() && own.iter().all(|label| columns_with[&**label] == 1)
    };
    let cause = match columns.iter().zip(&labels).find(|(_, own)| is_stranger(own)) {
        _ if columns.len() < 2 => {
            "it has neither `rater` and `label` columns, nor a column for each of two raters".into()
        }
        Some((column, _)) => format!(
            "{} does not look like a rater's column, since it shares no label with any other",
            quoted(column.name())
        ),
        None => return Ok(()),
    };
    Err(Error::new(cause)
        .in_file(table.name())
        .detail(format!("its columns are {}", listed(table.header(), 40)))
        .fix("name the raters' columns with --raters, other columns with --map, or another kind of file with --kind"))
}
