//! A results file, opened without holding all of its rows in memory at once.

pub(super) mod corrections;
pub(super) mod difference;
pub(super) mod extend;
pub(super) mod folder;
mod fresh;
pub(super) mod recount;
pub(super) mod store;
pub(super) mod table;
pub(super) mod verification;
pub(super) mod verify;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::value::RawValue;

use self::corrections::Corrections;
use self::folder::JSON_NAME;
use super::{Grid, Likeness, Parameters, Registry, Schedule};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::measure::Verdict;

const WANTED: &str = "the results of an audit";

pub(crate) struct Stored {
    pub(super) path: PathBuf,
    text: String,
    head: Head,
    /// The corrections that the results are known to have, whether they list them or not.
    pub(super) corrections: Corrections,
}

#[derive(Deserialize)]
struct Version {
    schema: u32,
}

/// What it takes to run the results again. The other fields are only compared.
#[derive(Deserialize)]
struct Head {
    generator: u32,
    grid: Grid,
    #[serde(default)]
    corrections: Corrections,
    verdict: Option<Value>,
    expectations: Option<Value>,
    searches: Option<Value>,
    /// It is named so that a file which has it twice is refused. Different programs would read
    /// different copies.
    #[serde(rename = "results")]
    _results: Vec<IgnoredAny>,
}

impl Stored {
    /// The results files that a path stands for: itself, the one in it, or one in each of its folders.
    pub(crate) fn find(place: &Path) -> Vec<PathBuf> {
        let inside = |folder: &Path| Some(folder.join(JSON_NAME)).filter(|path| path.exists());
        let mut below: Vec<_> = place
            .read_dir()
            .into_iter()
            .flatten()
            .flatten()
            .filter_map(|entry| inside(&entry.path()))
            .collect();
        below.sort();
        match inside(place) {
            Some(path) => vec![path],
            None if below.is_empty() => {
                vec![if place.is_dir() { place.join(JSON_NAME) } else { place.into() }]
            }
            None => below,
        }
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let text = files::read_text(path)?;
        if files::parse_json::<Version>(&text, path, WANTED)?.schema > crate::base::SCHEMA {
            return Err(Error::new("it is in the format of a later release")
                .in_file(path.display())
                .fix("upgrade aided"));
        }
        let mut head: Head = files::parse_json(&text, path, WANTED)?;
        head.grid.source = path.display().to_string();
        let corrections = head.corrections.migrate(&mut head.grid);
        Ok(Self { path: path.into(), text, head, corrections })
    }

    pub(super) fn verdict(&self) -> Option<Verdict> {
        Verdict::deserialize(self.head.verdict.as_ref()?).ok()
    }

    pub(super) fn listed_corrections(&self) -> &Corrections {
        &self.head.corrections
    }

    /// The file that the worlds are made from, if there is one.
    pub(crate) fn likeness(&mut self) -> Option<&mut Likeness> {
        self.head.grid.like.as_mut()
    }

    /// Why this release cannot draw these results again, if it cannot.
    pub(super) fn other_generator(&self) -> Option<String> {
        let (theirs, ours) = (self.head.generator, aided_core::GENERATOR);
        (theirs != ours).then(|| format!(
            "It was drawn by generator {theirs}, and this release has generator {ours}. Verify it with the release that made it."
        ))
    }

    pub(crate) fn grid_to_draw_again(&self) -> Result<Grid> {
        match self.other_generator() {
            Some(reason) => Err(Error::new(reason).in_file(self.path.display())),
            None => Ok(self.head.grid.clone()),
        }
    }

    /// The stored grid, laid out. Outside methods run in `folder`.
    pub(crate) fn schedule(&self, folder: PathBuf, registry: &Registry) -> Result<Schedule> {
        let grid = Grid { folder, ..self.grid_to_draw_again()? };
        if grid.command.is_none() && grid.like.is_none() {
            registry.world(&grid.world).map_err(|error| grid.locate(error, None))?;
        }
        let mut schedule = Schedule::new(grid, registry)?;
        // A parameter that the file never mentions was added by a later release. It is at its
        // default, so it moves no result, and the file is not at fault for lacking it.
        let names: HashSet<_> =
            schedule.grid.blocks.iter().flat_map(|block| block.base.keys().cloned()).collect();
        for name in names.iter().filter(|name| !self.text.contains(&format!("\"{name}\""))) {
            schedule.forget_parameter(name);
        }
        Ok(schedule)
    }

    /// Every field but `results`, and the text of each row.
    pub(super) fn parts(&self) -> Result<(Value, Vec<&RawValue>)> {
        let unreadable = |cause| {
            Error::new(format!("this is not {WANTED}: {cause}")).in_file(self.path.display())
        };
        let fields: IndexMap<String, &RawValue> =
            serde_json::from_str(&self.text).map_err(unreadable)?;
        let (mut head, mut rows) = (Parameters::new(), Vec::new());
        for (name, text) in fields {
            if name == "results" {
                rows = serde_json::from_str(text.get()).map_err(unreadable)?;
            } else {
                head.insert(name, serde_json::from_str(text.get()).map_err(unreadable)?);
            }
        }
        Ok((Value::Object(head), rows))
    }
}
