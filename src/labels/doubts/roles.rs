//! Raters who count as people, though their names or an unread column say that they are not.

use crate::labels::columns::{LabelColumns, role_of_word};
use crate::labels::marks::RaterRole;
use crate::measure::{Alternative, Assumption, Doubt, Term};
use crate::table::{Binding, Column, Flag, Table, fold, listed};

#[rustfmt::skip]
const NAME_WORDS: [(RaterRole, &[&str]); 2] = [
    (RaterRole::Model, &[
        "model", "modell", "modelo", "modele", "modèle", "ai", "llm", "gpt", "chatgpt", "llama",
        "gemini", "mistral", "sonnet", "classifier", "prediction", "predicted", "pred", "auto",
        "bot", "machine", "system",
    ]),
    (RaterRole::Key, &[
        "key", "answerkey", "gold", "goldstandard", "reference", "truth", "groundtruth",
        "consensus", "majority", "adjudicated", "final",
    ]),
];

/// The role that a word of `name` suggests, as in `gpt-4` or `gold_label`.
pub(crate) fn role_of_name(name: &str) -> RaterRole {
    let name = fold(name);
    let words = name.split(|letter: char| !letter.is_alphabetic());
    let found = NAME_WORDS.iter().find(|(_, known)| words.clone().any(|it| known.contains(&it)));
    found.map_or(RaterRole::Human, |found| found.0)
}

/// The doubt about an unread column that holds a role for each rater, if there is one.
pub(crate) fn doubt_on_column(table: &Table, binding: &Binding, rater: &Column) -> Option<Doubt> {
    let holds_roles = |column: &&Column| {
        let role = |text| role_of_word(text).is_some();
        role(column.text(0))
            && column.values().iter().all(role)
            && column.values().iter().any(|text| role_of_word(text) > Some(Some(RaterRole::Human)))
            && column.is_constant_within(rater)
    };
    let column = binding.unread(table).find(holds_roles)?;
    Some(Doubt::of_unread(
        "role",
        column.name(),
        "whether each rater is a person, a model or the key",
    ))
}

/// The doubt about raters with no stated role whose names suggest one, and the roles if so.
/// `role` is the column that roles are read from.
pub(crate) fn doubt_on_names(
    columns: &LabelColumns,
    role: Option<&str>,
) -> Option<(Doubt, Vec<RaterRole>)> {
    let raters = || columns.names.iter().zip(&columns.stated_roles);
    let roles: Vec<_> =
        raters().map(|(name, stated)| stated.unwrap_or(role_of_name(name))).collect();
    let suspects = raters()
        .zip(&roles)
        .filter(|((_, stated), role)| stated.is_none() && **role != RaterRole::Human);
    let suspects: Vec<&String> = suspects.map(|((name, _), _)| name).collect();
    let remedy = match (&columns.rater, role) {
        (None, _) => "Name the models with --models, call the key's column `key`, or leave a column out with --raters.".into(),
        (Some(_), Some(_)) => "Fill in the role, or name the models with --models.".into(),
        (Some(rater), None) => format!(
            "Name the models with --models, add a `role` column that says `human`, `model` or `key`, or give `{}` to go by the names.",
            Flag::new("map", format!("role={}", rater.name()))
        ),
    };
    let count_as =
        if suspects.len() == 1 { "it counts as a person" } else { "they count as people" };
    let doubt = Doubt {
        code: "role_unknown",
        term: Term::NothingUnread,
        alternative: Alternative::Assume(Assumption::RolesFollowNames),
        cause: format!("No role is given for {}, so {count_as}.", listed(&suspects, 5)),
        supposing: "raters who are named like a model or a key are not people".into(),
        looks_sound: false,
        next_step: format!(
            "{remedy} If they are people, give `--map role={}`.",
            role.map(crate::table::shell_word).unwrap_or_default()
        ),
    };
    (!suspects.is_empty()).then_some((doubt, roles))
}
