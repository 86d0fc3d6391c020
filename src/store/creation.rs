//! Making the store of a sealed plan.

use rusqlite::{Connection, MAIN_DB, params};
use serde_json::json;

use super::{APPLICATION_ID, Setup, Store, VERSION};
use crate::assign::{Assignment, Material, Task};
use crate::base::error::Result;
use crate::base::secret;

/// Times are milliseconds since 1970. `joined` numbers people in the order in which they began, and
/// `counted` says how many of them a study that stopped early rests on. A task for practice has the
/// position 0.
const SCHEMA: &str = "
    CREATE TABLE study (setup TEXT NOT NULL, has_ended INTEGER NOT NULL DEFAULT 0, counted INTEGER);
    CREATE TABLE cases (number INTEGER PRIMARY KEY, cells TEXT NOT NULL);
    CREATE TABLE media (name TEXT PRIMARY KEY, bytes BLOB NOT NULL);
    CREATE TABLE people (
        place INTEGER PRIMARY KEY, planned_name TEXT NOT NULL, token TEXT NOT NULL,
        given_id TEXT, id_key TEXT UNIQUE, joined INTEGER UNIQUE, has_left INTEGER NOT NULL DEFAULT 0);
    CREATE TABLE tasks (
        person INTEGER, step INTEGER, position INTEGER NOT NULL, case_number INTEGER NOT NULL,
        arm INTEGER NOT NULL, pair INTEGER, shown INTEGER, answered INTEGER, answer TEXT,
        PRIMARY KEY (person, step)) WITHOUT ROWID;";

pub(crate) struct Creation<'a> {
    pub assignment: &'a Assignment,
    pub material: Material<'a>,
    /// What the organiser chose. The rest is filled in from the plan.
    pub setup: Setup,
}

impl Creation<'_> {
    /// A store in memory.
    pub(crate) fn store(self) -> Result<Store> {
        let Self { assignment, material: Material { parts, media, answers }, setup } = self;
        let cases = assignment.cases();
        let setup = Setup {
            answers: if setup.is_numeric { Vec::new() } else { answers },
            parts,
            arms: assignment.arms().into(),
            columns: cases.iter().map(|column| column.0.into()).collect(),
            seal: assignment.sealed().cloned().unwrap_or_default(),
            organiser_token: secret::token(),
            ..setup
        };
        let mut connection = Connection::open_in_memory()?;
        connection.pragma_update(None, "application_id", i32::from_be_bytes(APPLICATION_ID))?;
        connection.pragma_update(None, "user_version", VERSION)?;
        let new = connection.transaction()?;
        new.execute_batch(SCHEMA)?;
        new.execute("INSERT INTO study (setup) VALUES (?)", [json!(setup).to_string()])?;
        for number in 0..cases.get("case").map_or(0, <[_]>::len) {
            let cells = Vec::from_iter(cases.iter().map(|column| &column.1[number]));
            new.execute(
                "INSERT INTO cases VALUES (?, ?)",
                params![number, json!(cells).to_string()],
            )?;
        }
        for (name, bytes) in media {
            new.execute("INSERT INTO media VALUES (?, ?)", params![name, bytes])?;
        }
        for (place, name) in assignment.people().iter().enumerate() {
            new.execute(
                "INSERT INTO people (place, planned_name, token) VALUES (?, ?, ?)",
                params![place, name, secret::token()],
            )?;
            let mut add = new.prepare_cached("INSERT INTO tasks (person, step, position, case_number, arm, pair) VALUES (?, ?, ?, ?, ?, ?)")?;
            for (step, Task { order, case, arm, pair }) in assignment.tasks_of(place).enumerate() {
                add.execute(params![place, step, order, case, arm, pair])?;
            }
        }
        new.commit()?;
        Ok(Store { connection, setup })
    }
}

impl Store {
    /// The bytes of its file.
    pub(crate) fn bytes(&mut self) -> Result<Vec<u8>> {
        Ok(self.connection.serialize(MAIN_DB)?.to_vec())
    }
}
