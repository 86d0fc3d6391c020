//! A table that SQLite reads where it lies, since a copy would take longer than most queries.

use std::borrow::Cow;
use std::ffi::{CStr, CString, c_int};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rusqlite::vtab::{
    Context, Filters, IndexInfo, Module, VTab, VTabConnection, VTabCursor, sqlite3_vtab,
    sqlite3_vtab_cursor,
};
use rusqlite::{Connection, Error, Result};

use super::typed::Typed;
use crate::table::Table;

/// A query that reads the table more often than this has it in an inner loop, and needs an index.
const MOST_SCANS: usize = 12;

pub(super) struct Source {
    name: String,
    /// The columns, as `CREATE TABLE` lists them.
    declaration: String,
    columns: Vec<Typed>,
    rows: usize,
    scans: AtomicUsize,
}

pub(in crate::table) fn identifier(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\"").replace('\0', ""))
}

impl Source {
    /// Lets queries read `table` by this `name`. No two tables have the same `place`.
    pub(super) fn add(
        connection: &Connection,
        place: usize,
        name: &str,
        table: &Table,
    ) -> Result<Arc<Self>> {
        const MODULE: Module<Reader> = Module::eponymous_only_module();
        let (columns, mut taken) =
            (Vec::from_iter(table.columns().iter().map(Typed::new)), foldhash::HashSet::default());
        let declared = columns.iter().enumerate().map(|(index, typed)| {
            let mut name = typed.column.name().to_owned();
            while !taken.insert(name.to_ascii_lowercase()) {
                name += &format!(":{}", index + 1);
            }
            format!("{} {}", identifier(&name), typed.declared(&format!("{place}_{index}")))
        });
        let declaration = Vec::from_iter(declared).join(", ");
        let source = Arc::new(Self {
            name: name.into(),
            declaration,
            columns,
            rows: table.rows(),
            scans: 0.into(),
        });
        connection.create_module(name, &MODULE, Some(source.clone())).map(|()| source)
    }

    /// The column that has this declared type.
    pub(super) fn column_of<'a>(all: &'a [Arc<Self>], declared: &str) -> Option<&'a Typed> {
        let (place, index) = declared.split_once('_')?.1.split_once('_')?;
        all.get(place.parse::<usize>().ok()?)?.columns.get(index.parse::<usize>().ok()?)
    }

    pub(super) fn was_read_too_often(&self) -> bool {
        self.scans.load(Relaxed) > MOST_SCANS
    }

    /// Makes a real table, which then goes by the name.
    pub(super) fn copy(&self, connection: &Connection) -> Result<()> {
        self.scans.store(0, Relaxed);
        let (name, columns) = (identifier(&self.name), &self.declaration);
        connection.execute_batch(&format!("CREATE TEMP TABLE {name} ({columns}); INSERT INTO temp.{name} SELECT * FROM main.{name};"))
    }
}

#[repr(C)]
struct Reader {
    base: sqlite3_vtab,
    source: Arc<Source>,
}

#[repr(C)]
struct Scan<'a> {
    base: sqlite3_vtab_cursor,
    source: &'a Source,
    row: usize,
}

// SAFETY: Nothing here reads `base`, whose pointers belong to the connection that moves with it.
unsafe impl Send for Reader {}

// SAFETY: `Reader` has the layout of C, with `sqlite3_vtab` first.
unsafe impl VTab for Reader {
    type Aux = Arc<Source>;
    type Cursor<'a> = Scan<'a>;

    fn connect(
        _: &mut VTabConnection,
        source: Option<&Arc<Source>>,
        _: &str,
        _: &str,
        _: &str,
        _: &[&str],
    ) -> Result<(Cow<'static, CStr>, Self)> {
        let source = source.ok_or(Error::InvalidQuery)?.clone();
        let schema = CString::new(format!("CREATE TABLE x({})", source.declaration))?;
        Ok((schema.into(), Self { base: sqlite3_vtab::default(), source }))
    }

    fn best_index(&self, info: &mut IndexInfo) -> Result<bool> {
        // So high a cost puts this table in the outer loop.
        info.set_estimated_cost(1e12);
        info.set_estimated_rows(self.source.rows as i64);
        Ok(true)
    }

    fn open(&self) -> Result<Scan<'_>> {
        Ok(Scan { base: Default::default(), source: &self.source, row: 0 })
    }
}

// SAFETY: `Scan` has the layout of C, with `sqlite3_vtab_cursor` first.
unsafe impl VTabCursor for Scan<'_> {
    fn filter(&mut self, _: c_int, _: Option<&CStr>, _: &Filters<'_>) -> Result<()> {
        self.row = 0;
        self.source.scans.fetch_add(1, Relaxed);
        if self.source.was_read_too_often() { Err(Error::InvalidQuery) } else { Ok(()) }
    }

    fn next(&mut self) -> Result<()> {
        self.row += 1;
        Ok(())
    }

    fn eof(&self) -> bool {
        self.row >= self.source.rows
    }

    fn column(&self, context: &mut Context, index: c_int) -> Result<()> {
        let typed = &self.source.columns[index as usize];
        typed
            .column
            .require_calculated()
            .map_err(|error| Error::ModuleError(error.message().into()))?;
        context.set_result(typed.value(self.row))
    }

    fn rowid(&self) -> Result<i64> {
        Ok(self.row as i64 + 1)
    }
}
