//! `--sql`: rows that one SQLite query makes of the files.

mod functions;
mod source;
mod typed;

use std::io::Write;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::limits::Limit;
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode};

use self::source::Source;
pub(super) use self::source::identifier;
use super::column_builder::ColumnBuilder;
use super::draft::Draft;
use super::duration::names_milliseconds;
use super::origin::{Lines, Origin};
use super::{
    DecimalMark, Dropped, FileDigest, ReadOptions, Table, limits, listed, name_key, quoted, stack,
};
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::base::wording::thousands;

const MOST_SECONDS: u64 = 30;
/// For SQLite's own work, and again for the text of the result.
const MOST_BYTES: usize = 2 << 30;
/// A query may give so many rows, and so many more for each row that it reads.
const MOST_ROWS: [usize; 2] = [2_000_000, 20];
/// Without one of these, a query cannot choose among rows.
#[rustfmt::skip]
const SELECTING: [&str; 10] =
    ["where", "having", "limit", "on", "using", "natural", "distinct", "group", "except", "intersect"];

type Rows = (Draft, Vec<ColumnBuilder>);

impl Table {
    /// What `sql` makes of this table, which it calls `data`, and of `others`.
    pub(super) fn queried(self, sql: &str, others: Vec<(String, Self)>) -> Result<Self> {
        let name = format!("the result of the query on {}", self.name());
        let tables = [vec![("data".into(), self.clone())], others].concat();
        let (mut draft, columns) =
            within_time(sql, &tables).map_err(|error| error.in_file("the query"))?;
        let rows = std::mem::take(&mut draft.origin.lines);
        let dropped = Dropped {
            filter: "sql".into(),
            dropped: self.rows().saturating_sub(rows.rows()) as u64,
            rows: self.rows() as u64,
            rule: None,
            gave: Some(rows.rows() as u64),
        };
        draft.origin = Origin {
            name,
            header_line: None,
            decimal: Some(DecimalMark::Point),
            semicolons: false,
            is_verbatim: true,
            uncalculated: Default::default(),
            among: None,
            stack: None,
            ..self.origin.with_lines(rows)
        };
        let others = Vec::from_iter(tables.into_iter().skip(1).map(|it| it.1));
        draft.notes = [
            self.notes,
            stack::notes_of_files(&others),
            vec![Note::new("query_rows", dropped.to_string())],
        ]
        .concat();
        let further = others
            .iter()
            .flat_map(|it| &*it.digests)
            .map(|it| FileDigest { is_joined: true, ..it.clone() });
        let digests = self.digests.iter().cloned().chain(further).collect();
        Ok(Self { digests, dropped: vec![dropped], ..draft.finish(columns, String::new()) })
    }

    /// Whether these rows come from a query that could have left some out.
    pub(crate) fn query_may_select(&self, options: &ReadOptions) -> bool {
        let counts = self.dropped.iter().find_map(|it| Some((it.rows, it.gave?)));
        let (Some(sql), Some((read, gave))) = (&options.sql, counts) else { return false };
        let sql = sql.to_lowercase();
        let words = Vec::from_iter(
            sql.split(|it: char| !it.is_alphanumeric() && it != '_').filter(|it| !it.is_empty()),
        );
        let selects = words.iter().any(|it| SELECTING.contains(it))
            || words.windows(2).any(|it| it[0] == "union" && it[1] != "all");
        let multiplies = words.iter().any(|it| ["json_each", "json_tree", "union"].contains(it));
        gave < read || selects && (gave > read || multiplies)
    }
}

/// One step of SQLite can take any time, so the query has a thread that can be left behind.
fn within_time(sql: &str, tables: &[(String, Table)]) -> Result<Rows> {
    let connection = Connection::open_in_memory()?;
    let (interrupt, (sender, receiver)) = (connection.get_interrupt_handle(), mpsc::channel());
    let (sql, tables) = (sql.to_owned(), tables.to_vec());
    std::thread::Builder::new()
        .stack_size(64 << 20)
        .spawn(move || sender.send(run(connection, &sql, &tables)).is_ok())?;
    receiver.recv_timeout(Duration::from_secs(MOST_SECONDS)).unwrap_or_else(|_| {
        interrupt.interrupt();
        Err(Error::new(format!("it ran for more than {MOST_SECONDS} seconds"))
            .fix("give each join a condition with `=`, and each recursion an end"))
    })
}

fn run(mut connection: Connection, sql: &str, tables: &[(String, Table)]) -> Result<Rows> {
    let explain = |cause| explained(cause, sql, tables);
    connection.execute_batch(&format!(
        "PRAGMA temp_store = MEMORY; PRAGMA hard_heap_limit = {MOST_BYTES};"
    ))?;
    connection.set_limit(Limit::SQLITE_LIMIT_LENGTH, 2 * limits::ROW_BYTES as i32)?;
    // Otherwise a misspelt name in double quotes would be taken for text.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false)?;
    functions::add(&connection)?;
    let add = |(place, (name, table)): (usize, &(String, Table))| {
        Source::add(&connection, place, name, table)
    };
    let sources =
        tables.iter().enumerate().map(add).collect::<Result<Vec<_>, _>>().map_err(explain)?;
    // A join needs an index, which SQLite makes only for a table of its own.
    sources[1..].iter().try_for_each(|it| it.copy(&connection)).map_err(explain)?;
    let most = MOST_ROWS[0] + MOST_ROWS[1] * tables.iter().map(|it| it.1.rows()).sum::<usize>();
    loop {
        connection.authorizer(Some(may_do))?;
        let rows = rows_of(&connection, sql, &sources, most, &explain);
        if rows.is_ok() || !sources[0].was_read_too_often() {
            return rows;
        }
        connection.authorizer(None::<fn(AuthContext<'_>) -> Authorization>)?;
        sources[0].copy(&connection).map_err(explain)?;
    }
}

fn may_do(context: AuthContext<'_>) -> Authorization {
    let is_allowed = match context.action {
        AuthAction::Select | AuthAction::Recursive => true,
        AuthAction::Read { table_name, .. } => !["sqlite_", "pragma_", "dbstat"]
            .iter()
            .any(|it| table_name.to_lowercase().starts_with(it)),
        AuthAction::Function { function_name } => functions::is_repeatable(function_name),
        _ => false,
    };
    if is_allowed { Authorization::Allow } else { Authorization::Deny }
}

fn rows_of(
    connection: &Connection,
    sql: &str,
    sources: &[Arc<Source>],
    most: usize,
    explain: &dyn Fn(rusqlite::Error) -> Error,
) -> Result<Rows> {
    let mut statement = connection.prepare(sql).map_err(explain)?;
    if statement.column_count() == 0 || !statement.readonly() || statement.is_explain() != 0 {
        return Err(explain(rusqlite::Error::MultipleStatement));
    }
    let mut draft = Draft {
        header: statement.column_names().map(|it| it.trim().into()).collect(),
        ..Draft::default()
    };
    let origins =
        Vec::from_iter(statement.columns().map(|it| Source::column_of(sources, it.decl_type()?)));
    for (name, origin) in draft.header.iter().zip(&origins) {
        if let Some(origin) = origin.filter(|it| {
            name_key(name).starts_with("seconds") && names_milliseconds(it.column.name())
        }) {
            let cause = format!(
                "{} is in milliseconds, and is called {}",
                quoted(origin.column.name()),
                quoted(name)
            );
            return Err(Error::new(cause).fix("divide it by 1000.0"));
        }
    }
    let (mut columns, mut rows) = (draft.empty_columns(), statement.query([]).map_err(explain)?);
    let (mut lines, mut cell, mut bytes) = (Lines::default(), Vec::new(), 0);
    while let Some(row) = rows.next().map_err(explain)? {
        for (place, (column, origin)) in columns.iter_mut().zip(&origins).enumerate() {
            let value = row.get_ref(place).map_err(explain)?;
            cell.clear();
            match (origin.and_then(|it| it.spelling(value)), value) {
                (Some(text), _) => cell.extend(text.as_bytes()),
                (_, ValueRef::Null) => {}
                (_, ValueRef::Integer(number)) => write!(cell, "{number}")?,
                (_, ValueRef::Real(number)) => write!(cell, "{number}")?,
                (_, ValueRef::Text(text)) if str::from_utf8(text).is_ok() => {
                    cell.extend(text.trim_ascii())
                }
                _ => {
                    return Err(Error::new(format!(
                        "{} is not text or a number",
                        quoted(&draft.header[place])
                    ))
                    .fix("wrap it in json() or hex()"));
                }
            }
            let length = cell.len();
            bytes += length + 4;
            // The builder is quickest where it can read 16 bytes at once.
            cell.extend([0; 16]);
            column.set(lines.rows(), &cell, 0..length);
        }
        lines.push(lines.rows() as u64 + 2);
        if lines.rows() > most || bytes > MOST_BYTES {
            let cause = format!("it gives more than {} rows, or 2 GiB", thousands(most as u64));
            return Err(
                Error::new(cause).fix("give each join a condition, and each recursion an end")
            );
        }
    }
    if lines.rows() == 0 {
        return Err(
            Error::new("it gives no rows").fix("check its conditions, and the paths into JSON")
        );
    }
    draft.origin.lines = lines;
    Ok((draft, columns))
}

fn explained(cause: rusqlite::Error, sql: &str, tables: &[(String, Table)]) -> Error {
    const ONE_SELECT: &str =
        "write one SELECT, which reads only these tables and uses no clock or chance";
    let (code, offset, message) = match cause {
        rusqlite::Error::SqlInputError { error, msg, offset, sql: rest } => {
            (Some(error.code), usize::try_from(offset).ok().filter(|_| rest == sql), msg)
        }
        rusqlite::Error::MultipleStatement => {
            return Error::new("it is not one SELECT").fix(ONE_SELECT);
        }
        other => (other.sqlite_error_code(), None, other.to_string()),
    };
    if matches!(code, Some(ErrorCode::OutOfMemory | ErrorCode::TooBig)) {
        return Error::new("it needs more than 2 GiB, or 32 MiB for one value")
            .fix("select fewer columns, or give each join a condition");
    }
    let is_refused = code == Some(ErrorCode::AuthorizationForStatementDenied)
        || message.starts_with("not authorized");
    let mut error = Error::new(message);
    if let Some((before, after)) = offset.and_then(|offset| sql.split_at_checked(offset)) {
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        let place = format!(
            "at column {column}, where it says {}",
            quoted(after.lines().next().unwrap_or_default())
        );
        error = error.at_line(before.matches('\n').count() as u64 + 1).detail(place);
    }
    let error = tables.iter().fold(error, |error, (name, table)| {
        error.detail(format!("{} has the columns {}", quoted(name), listed(table.header(), 60)))
    });
    error.fix(if is_refused { ONE_SELECT } else { "mend the query; put text in single quotes, and a name such as \"order\" or \"case\" in double quotes" })
}
