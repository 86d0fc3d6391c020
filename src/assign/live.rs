//! What a server needs of a plan: the cases as people will see them, and everybody's tasks.

use std::path::Path;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Assignment, Task, answers, media};
use crate::base::error::{Error, Result};
use crate::table::BadRows;

/// A column of the list of cases, as people see it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Part {
    pub name: String,
    /// By arm, whether it may be seen.
    pub in_arms: Vec<bool>,
    pub is_media: bool,
}

pub(crate) struct Material<'a> {
    pub parts: Vec<Part>,
    pub media: IndexMap<&'a str, Vec<u8>>,
    /// It is empty if people must type theirs.
    pub answers: Vec<String>,
}

impl Assignment {
    /// Fails unless every case can be shown and scored. Media lie in `folder`. With `is_rated`, the
    /// answers are a scale, and need not hold the references.
    pub(crate) fn material(&self, folder: &Path, is_rated: bool) -> Result<Material<'_>> {
        let (list, mut bad) = (&self.list, BadRows::default());
        for (name, column) in [("reference", &list.reference), ("output", &list.output)] {
            let Some(column) = column else {
                let error =
                    Error::new(format!("the list has no `{name}`")).in_file(list.table.name());
                return Err(
                    error.fix(format!("add that column, or name it with `--map {name}=COLUMN`"))
                );
            };
            column.require(name, &mut bad);
        }
        bad.finish(list.table.name())?;
        // People see neither the ids of the cases nor the names of files, so those can give nothing away.
        let mut showing = self.showing.clone();
        let files = list.others.iter().filter(|column| media::names_media(column));
        showing.unseen.extend(files.map(|column| column.name().into()).chain(["case".into()]));
        let shown = showing.columns(list, &self.schedule.arms)?;
        if shown.iter().all(|it| !it.in_arms[0]) {
            let error = Error::new("people would see nothing of a case").in_file(list.table.name());
            return Err(error.fix("name the columns that they need with --show"));
        }
        let is_media = |name: &str| name != "output" && showing.unseen.iter().any(|it| it == name);
        let files = shown.iter().filter(|it| is_media(it.name)).map(|it| it.column);
        Ok(Material {
            media: media::read(files, list.table.name(), folder)?,
            parts: Vec::from_iter(shown.iter().map(|it| Part {
                name: it.name.into(),
                in_arms: it.in_arms.clone(),
                is_media: is_media(it.name),
            })),
            answers: match (is_rated, &self.showing.answers[..]) {
                (true, []) => (1..=5).map(|it| it.to_string()).collect(),
                (true, scale)
                    if scale.iter().all(|it| it.parse::<f64>().is_ok_and(f64::is_finite)) =>
                {
                    scale.into()
                }
                (true, _) => {
                    return Err(Error::new("a rule on AUC needs ratings")
                        .fix("give --answers as numbers, such as 1,2,3,4,5"));
                }
                (false, _) => {
                    answers::offered(&self.showing, list)?.into_iter().map(String::from).collect()
                }
            },
        })
    }

    pub(crate) fn arms(&self) -> &[String] {
        &self.schedule.arms.names
    }

    /// All that a person is to do, in order. A task for practice has the order 0.
    pub(crate) fn tasks_of(&self, person: usize) -> impl Iterator<Item = Task> {
        self.schedule.practice(person).chain(self.schedule.tasks(person).concat())
    }
}
