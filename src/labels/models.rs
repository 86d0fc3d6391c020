//! The raters that `--models` names.

use super::columns::LabelColumns;
use super::marks::RaterRole;
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::base::wording::nearest;
use crate::table::{List, Table, listed, name_key, quoted};

impl LabelColumns {
    /// Makes a model of each rater whom `models` names, or who has a row in a file that it names.
    pub(super) fn with_models(mut self, table: &Table, models: Option<&List>) -> Result<Self> {
        for name in models.iter().flat_map(|models| &models.0) {
            for rater in self.raters_called(table, name)? {
                if self.stated_roles[rater].is_some_and(|role| role != RaterRole::Model) {
                    let rater = quoted(&self.names[rater]);
                    return Err(Error::new(format!(
                        "--models names {rater}, who has another role"
                    ))
                    .in_file(table.name())
                    .fix("take it out of --models, or correct its role in the file"));
                }
                self.stated_roles[rater] = Some(RaterRole::Model);
                self.roles[rater] = RaterRole::Model;
            }
        }
        Ok(self)
    }

    fn raters_called(&self, table: &Table, name: &str) -> Result<Vec<usize>> {
        let called = |is_meant: &dyn Fn(&str) -> bool| -> Vec<usize> {
            (0..self.names.len()).filter(|&rater| is_meant(&self.names[rater])).collect()
        };
        let in_file = || {
            let (rater, files) =
                (self.rater.as_ref()?, table.columns().iter().find(|it| it.names_files())?);
            // The column calls a file by its name without the ending, where that tells them apart.
            let stem = name.rsplit('/').next()?.split('.').next()?;
            let file = [name, stem]
                .into_iter()
                .find(|it| files.values().iter().any(|file| file == *it))?;
            let rows = (0..table.rows()).filter(|&row| files.text(row) == file);
            Some(rows.map(|row| rater.codes()[row] as usize).collect())
        };
        let key = name_key(name);
        let found = [called(&|rater| rater == name), called(&|rater| name_key(rater) == key)];
        found.into_iter().find(|raters| !raters.is_empty()).or_else(in_file).ok_or_else(|| {
            let known: Vec<&str> = self.names.iter().map(String::as_str).take(10_000).collect();
            let fix = nearest(name, &known).map(|rater| format!("did you mean {}?", quoted(rater)));
            Error::new(format!("--models names {}, which is not a rater", quoted(name)))
                .in_file(table.name())
                .detail(format!("the raters are {}", listed(&self.names, 20)))
                .fix(fix.unwrap_or("use one of those names".into()))
        })
    }
}

/// Says who still counts as a person, since a model that was left off the list does.
pub(super) fn note(columns: &LabelColumns) -> Note {
    let raters = columns.names.iter().zip(&columns.roles);
    let people: Vec<_> = raters.filter(|it| *it.1 == RaterRole::Human).map(|it| it.0).collect();
    let message = match people[..] {
        [] => "With --models, no rater is left who counts as a person.".into(),
        _ => format!(
            "These raters count as people: {}. If one of them is a model, add it to --models.",
            listed(people, 12)
        ),
    };
    Note::new("people_by_default", message)
}
