//! The one SQLite file of a study that a server runs: its sealed plan, its cases and its answers.

mod creation;
pub(crate) mod example;
mod export;
pub(crate) mod progress;
pub(crate) mod session;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};
use serde::{Deserialize, Serialize};

pub(crate) use self::creation::Creation;
pub(crate) use self::export::Recorded;
use crate::assign::{Part, Seal};
use crate::base::error::{Error, ErrorKind, Result};

/// SQLite keeps it in bytes 68 to 71 of the file.
const APPLICATION_ID: [u8; 4] = *b"aidS";
const VERSION: u32 = 1;

/// All that is fixed when a study is made, beside its cases and its tasks.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Setup {
    pub instructions: String,
    pub consent: String,
    /// A code to show at the end, or an address to go to.
    pub completion: String,
    /// The answers to choose among. With none, people type theirs.
    pub answers: Vec<String>,
    pub is_rated: bool,
    pub is_numeric: bool,
    pub is_keep_or_adopt: bool,
    pub arms: Vec<String>,
    /// The names of a case's cells.
    pub columns: Vec<String>,
    pub parts: Vec<Part>,
    pub seal: [String; 2],
    pub organiser_token: String,
    /// The one link of a crowd.
    pub open_token: Option<String>,
    pub listen: String,
    pub url: Option<String>,
}

pub(crate) struct Store {
    pub connection: Connection,
    pub setup: Setup,
}

impl Store {
    /// Whether `path` is a store. A pipe is not looked into, since that would use up its bytes.
    pub(crate) fn is_at(path: &Path) -> bool {
        let mut start = [0; 72];
        path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start.starts_with(b"SQLite format 3\0")
            && start.ends_with(&APPLICATION_ID)
    }

    pub(crate) fn open(path: &Path) -> Result<Self> {
        let open = || {
            if !Self::is_at(path) {
                return Err(Error::new("it is not the store of a study")
                    .fix("name a file that `aided serve` made"));
            }
            // Even a reader may have to undo what a killed server left half written. SQLite opens a
            // protected file for reading alone. The `.` keeps a name from being taken for a URI.
            let connection = Connection::open_with_flags(
                Path::new(".").join(path),
                OpenFlags::SQLITE_OPEN_READ_WRITE,
            )?;
            connection.busy_timeout(Duration::from_secs(20))?;
            // With no write-ahead log, the one file holds every answer that was acknowledged.
            connection.execute_batch("PRAGMA trusted_schema = OFF; PRAGMA synchronous = EXTRA;")?;
            Self::on(connection)
        };
        open().map_err(|error| error.in_file(path.display()))
    }

    /// Whether every sealed rule keeps its promise when the study stops at its first verdict.
    pub(crate) fn may_stop_early(&self) -> bool {
        serde_json::from_str::<Seal>(&self.setup.seal[0]).is_ok_and(|it| it.may_stop_early)
    }

    fn on(connection: Connection) -> Result<Self> {
        let version: u32 = connection.pragma_query_value(None, "user_version", |row| row.get(0))?;
        if version > VERSION {
            return Err(Error::new(format!(
                "the store has version {version}, and this reads up to {VERSION}"
            ))
            .fix("use the release of aided that made it"));
        }
        // A view could run for ever, and no store has one.
        let others: u32 = connection.query_row(
            "SELECT count(*) FROM sqlite_schema WHERE type IN ('view', 'trigger')",
            [],
            |row| row.get(0),
        )?;
        let setup: Option<String> = (others == 0)
            .then(|| connection.query_row("SELECT setup FROM study", [], |row| row.get(0)))
            .transpose()?;
        let setup = setup.and_then(|text| serde_json::from_str(&text).ok()).ok_or_else(damaged)?;
        Ok(Self { connection, setup })
    }
}

fn damaged() -> Error {
    Error::new("the store is damaged").fix("restore it from a copy")
}

impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        Self::new(format!("SQLite reports: {cause}"))
            .of_kind(ErrorKind::Io)
            .fix("check that the disk has room, and that the file is whole")
    }
}

impl Setup {
    /// The cells of a case, as [`Self::columns`] names them.
    fn cells(&self, stored: &str) -> Result<Vec<String>> {
        serde_json::from_str::<Vec<String>>(stored)
            .ok()
            .filter(|it| it.len() == self.columns.len())
            .ok_or_else(damaged)
    }
}
