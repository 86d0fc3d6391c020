//! Stored results, and running them again.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde::Serialize;
use serde_json::Value;

use super::difference::{brief, differences};
use super::{Grid, Results, Row, Schedule};
use crate::error::{Error, Result};
use crate::files;
use crate::gate::Verdict;
use crate::render::spreadsheet::inert;

pub(crate) struct Stored {
    pub results: Results,
    /// As it was written, so that a figure which this release does not know is still compared.
    document: Value,
    path: PathBuf,
}

/// Which cells to run again.
pub(crate) enum Selection {
    All,
    Cell(String),
    /// So many, evenly spaced through the grid.
    Sample(usize),
}

#[derive(Serialize)]
pub(crate) struct Verification {
    pub file: String,
    pub verdict: Verdict,
    pub cells: usize,
    pub cells_run: usize,
    pub differences: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

impl Stored {
    /// The results files that a path stands for: itself, the one in it, or one in each of its folders.
    pub(crate) fn find(place: &Path) -> Vec<PathBuf> {
        let inside = |folder: &Path| Some(folder.join("results.json")).filter(|path| path.exists());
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
                vec![if place.is_dir() { place.join("results.json") } else { place.into() }]
            }
            None => below,
        }
    }

    pub(crate) fn read(path: &Path) -> Result<Self> {
        let text = files::read_text(path)?;
        let document: Value = files::parse_json(&text, path, "the results of an audit")?;
        if document["schema"].as_u64().is_some_and(|schema| schema > crate::render::SCHEMA.into()) {
            return Err(Error::new("it is in the format of a later release")
                .in_file(path.display())
                .fix("upgrade aided"));
        }
        let mut results: Results = files::parse_json(&text, path, "the results of an audit")?;
        results.grid.source = path.display().to_string();
        Ok(Self { results, document, path: path.into() })
    }

    /// The verdict, when another generator drew these results and this release cannot draw them again.
    pub(crate) fn out_of_reach(&self) -> Option<Verification> {
        let (theirs, ours) = (self.results.generator, aided_sim::GENERATOR);
        let reason = format!(
            "It was drawn by generator {theirs}, and this release has generator {ours}. Verify it with the release that made it."
        );
        (theirs != ours).then(|| Verification {
            verdict: Verdict::InsufficientEvidence,
            reason: Some(reason),
            ..self.blank(0)
        })
    }

    pub(crate) fn grid_to_draw_again(&self) -> Result<Grid> {
        match self.out_of_reach().and_then(|verification| verification.reason) {
            Some(reason) => Err(Error::new(reason).in_file(self.path.display())),
            None => Ok(self.results.grid.clone()),
        }
    }

    fn blank(&self, cells_run: usize) -> Verification {
        let (file, cells) = (self.path.display().to_string(), self.results.cells().count());
        Verification {
            file,
            verdict: Verdict::Pass,
            cells,
            cells_run,
            differences: Vec::new(),
            reason: None,
        }
    }

    /// Compares the cells that `fresh` holds; when it is `whole`, the verdicts too.
    pub(crate) fn compare(&self, fresh: &Results, whole: bool) -> Result<Verification> {
        let mut found = Vec::new();
        let mut compare = |place: &str, stored: &Value, fresh: Value| {
            found.extend(differences(stored, &fresh).into_iter().map(|difference| {
                format!(
                    "{place}{} is stored as {}, but is {}",
                    difference.path,
                    brief(&difference.stored),
                    brief(&difference.fresh)
                )
            }));
        };
        let key = |row: &Row| (row.block.clone(), row.cell_id.clone(), row.interval);
        let place = |row: &Row| {
            format!("{}, cell {}, {} by {}: ", row.block, row.cell_id, row.metric, row.method)
        };
        let mut unmatched: indexmap::IndexMap<_, _> =
            fresh.results.iter().map(|row| (key(row), row)).collect();
        let run: HashSet<_> = fresh.results.iter().map(|row| (&row.block, &row.cell_id)).collect();
        let mut strays = Vec::new();
        for (at, stored) in self.results.results.iter().enumerate() {
            match unmatched.swap_remove(&key(stored)) {
                Some(row) => compare(
                    &place(row),
                    &self.document["results"][at],
                    serde_json::to_value(row).unwrap_or_default(),
                ),
                None if whole || run.contains(&(&stored.block, &stored.cell_id)) => {
                    strays.push(format!("{}the grid has no such row", place(stored)))
                }
                None => {}
            }
        }
        if whole {
            compare("verdict", &self.document["verdict"], fresh.verdict.name().into());
            compare(
                "expectations",
                &self.document["expectations"],
                serde_json::to_value(&fresh.expectations).unwrap_or_default(),
            );
        }
        found.extend(strays);
        found.extend(unmatched.values().map(|row| format!("{}the row is missing", place(row))));
        if found.is_empty() {
            found = self.differences_from_csv()?;
        }
        let verdict = if found.is_empty() { Verdict::Pass } else { Verdict::Fail };
        Ok(Verification { verdict, differences: found, ..self.blank(run.len()) })
    }

    /// The table beside a results.json must say the same.
    fn differences_from_csv(&self) -> Result<Vec<String>> {
        let path = self.path.with_file_name("results.csv");
        if !self.path.ends_with("results.json") || !path.exists() {
            return Ok(Vec::new());
        }
        let text = files::read_text(&path)?;
        let mut reader = csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        let (stored, (header, rows)) =
            (reader.records().flatten().collect::<Vec<_>>(), self.results.table());
        if stored.len() != rows.len() + 1 {
            return Ok(vec![format!(
                "results.csv has {} rows, and results.json has {}",
                stored.len().saturating_sub(1),
                rows.len()
            )]);
        }
        let mut found = Vec::new();
        for (line, (cells, row)) in (2..).zip(stored[1..].iter().zip(&rows)) {
            for (name, cell) in stored[0].iter().zip(cells) {
                let Some(at) = header.iter().position(|known| known == name) else { continue };
                let same_number =
                    cell.parse::<f64>().is_ok_and(|number| row[at].parse() == Ok(number));
                if inert(&row[at]) != cell && !same_number {
                    found.push(format!("results.csv, line {line}: {name} is stored as {cell}, but results.json has {}", row[at]));
                }
            }
        }
        Ok(found)
    }
}

impl Selection {
    pub(crate) fn jobs(&self, schedule: &Schedule) -> Result<Vec<usize>> {
        let all = schedule.all();
        Ok(match self {
            Self::Cell(id) => schedule.find(id)?,
            Self::Sample(size) if *size < all.len() => {
                (0..*size).map(|step| (2 * step + 1) * all.len() / (2 * size)).collect()
            }
            _ => all,
        })
    }
}
