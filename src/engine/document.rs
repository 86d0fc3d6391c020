//! Opening the JSON that an earlier run wrote, whichever command wrote it.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use sha2::{Digest, Sha256};

use super::{AuditResults, Kind, Plans, Report};
use crate::audit::Stored;
use crate::base::SCHEMA;
use crate::base::error::{Error, Result};
use crate::base::files::{parse_json, read_text, read_text_from};

const WANTED: &str = "the JSON of `audit`, `report`, `gate` or `plan`";

pub(crate) struct Document {
    pub path: PathBuf,
    pub sha256: String,
    pub content: DocumentContent,
}

pub(crate) enum DocumentContent {
    Audit(Box<AuditResults>),
    Plan(Box<Plans>),
    Report(Box<Report>),
}

/// What every JSON document of ours starts with.
#[derive(Deserialize)]
pub(super) struct Preamble {
    schema: u32,
    pub kind: String,
}

impl Preamble {
    pub(super) fn refuse_later_format(&self, path: &Path) -> Result<()> {
        if self.schema <= SCHEMA {
            return Ok(());
        }
        Err(Error::new("it is in the format of a later release")
            .in_file(path.display())
            .fix("upgrade aided"))
    }
}

impl Document {
    /// `place` is a file, the folder of one audit, or `-` for standard input.
    pub(crate) fn open(place: &Path) -> Result<Self> {
        let (path, text) = read(place)?;
        let refuse = |cause: String, fix: &str| Error::new(cause).in_file(path.display()).fix(fix);
        let preamble: Preamble = parse_json(&text, &path, WANTED)?;
        preamble.refuse_later_format(&path)?;
        let content = match preamble.kind.as_str() {
            "audit" => {
                let mut results: AuditResults =
                    parse_json(&text, &path, "the results of an audit")?;
                results.grid.source = path.display().to_string();
                DocumentContent::Audit(results.into())
            }
            "plan" => {
                let mut stored = parse_json(&text, &path, "a plan")?;
                Plans::migrate(&mut stored);
                DocumentContent::Plan(parse_json(
                    &serde_json::Value::Object(stored).to_string(),
                    &path,
                    "a plan",
                )?)
            }
            kind if kind.parse::<Kind>().is_ok() => {
                let mut report: Report = parse_json(&text, &path, "a report")?;
                report.migrate();
                if report.metrics.is_empty() {
                    let fix = "store the JSON of `report`, not of `check`";
                    return Err(refuse("it holds no measures".into(), fix));
                }
                DocumentContent::Report(report.into())
            }
            kind => {
                return Err(refuse(
                    format!("`{kind}` cannot be rendered"),
                    &format!("give {WANTED}"),
                ));
            }
        };
        Ok(Self { sha256: hex::encode(Sha256::digest(&text)), path, content })
    }
}

impl AuditResults {
    /// Reads stored results: a results.json, its folder, or `-` for standard input.
    pub fn read(place: impl AsRef<Path>) -> Result<Self> {
        match Document::open(place.as_ref())? {
            Document { content: DocumentContent::Audit(results), .. } => Ok(*results),
            Document { path, .. } => Err(Error::new("this is not the results of an audit")
                .in_file(path.display())
                .fix("give what `aided audit --out` or `--json` wrote")),
        }
    }
}

/// The file that `place` stands for, and its text.
fn read(place: &Path) -> Result<(PathBuf, String)> {
    if place == Path::new("-") {
        let text = read_text_from(std::io::stdin()).map_err(|error| error.in_file("-"))?;
        return Ok((place.into(), text));
    }
    match &Stored::find(place)[..] {
        [path] => Ok((path.clone(), read_text(path)?)),
        several => Err(Error::new("it holds the results of several audits")
            .in_file(place.display())
            .fix(format!("name one, such as {}", several[0].display()))),
    }
}
