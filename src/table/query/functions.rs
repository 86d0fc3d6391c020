//! The functions of a query, each of which gives the same result on any machine and any day.

use rusqlite::functions::{Context, FunctionFlags};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, Error, Result, params_from_iter};

use super::typed::{by_number, by_truth};

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

/// SQLite's own would take the system's library, whose last digits differ between machines.
#[rustfmt::skip]
const UNARY: [(&str, Unary); 24] = [
    ("ln", libm::log), ("log", libm::log10), ("log10", libm::log10), ("log2", libm::log2), ("exp", libm::exp),
    ("sqrt", libm::sqrt), ("floor", libm::floor), ("ceil", libm::ceil), ("ceiling", libm::ceil), ("trunc", libm::trunc),
    ("sin", libm::sin), ("cos", libm::cos), ("tan", libm::tan), ("asin", libm::asin), ("acos", libm::acos), ("atan", libm::atan),
    ("sinh", libm::sinh), ("cosh", libm::cosh), ("tanh", libm::tanh), ("asinh", libm::asinh), ("acosh", libm::acosh),
    ("atanh", libm::atanh), ("degrees", f64::to_degrees), ("radians", f64::to_radians),
];
#[rustfmt::skip]
const BINARY: [(&str, Binary); 5] = [
    ("pow", libm::pow), ("power", libm::pow), ("mod", libm::fmod), ("atan2", libm::atan2),
    ("log", |base, number| libm::log(number) / libm::log(base)),
];
/// Each with the arguments that it needs so as not to read the clock.
#[rustfmt::skip]
const OF_DATES: [(&str, usize); 7] =
    [("date", 1), ("time", 1), ("datetime", 1), ("julianday", 1), ("unixepoch", 1), ("strftime", 2), ("timediff", 2)];

pub(super) fn is_repeatable(name: &str) -> bool {
    let starts = [
        "random",
        "current_",
        "sqlite_",
        "load_extension",
        "last_insert",
        "changes",
        "total_changes",
        "fts",
        "rtree",
    ];
    !starts.iter().any(|start| name.to_lowercase().starts_with(start))
}

pub(super) fn add(connection: &Connection) -> Result<()> {
    let flags = FunctionFlags::SQLITE_UTF8 | FunctionFlags::SQLITE_DETERMINISTIC;
    let finite = |value: Option<f64>| Ok(value.filter(|it| it.is_finite()));
    for (name, function) in UNARY {
        connection.create_scalar_function(name, 1, flags, move |call| {
            finite(number(call, 0).map(function))
        })?;
    }
    for (name, function) in BINARY {
        connection.create_scalar_function(name, 2, flags, move |call| {
            finite(number(call, 0).zip(number(call, 1)).map(|(a, b)| function(a, b)))
        })?;
    }
    connection.create_scalar_function("pi", 0, flags, |_| Ok(std::f64::consts::PI))?;
    for (name, fewest) in OF_DATES {
        let plain = Connection::open_in_memory()?;
        connection.create_scalar_function(name, -1, flags, move |call| {
            without_clock(&plain, name, fewest, call)
        })?;
    }
    connection.create_collation("numeral", by_number)?;
    connection.create_collation("truth", by_truth)
}

fn number(call: &Context<'_>, place: usize) -> Option<f64> {
    match call.get_raw(place) {
        ValueRef::Integer(whole) => Some(whole as f64),
        ValueRef::Real(number) => Some(number),
        text => text.as_str().ok()?.trim().parse().ok(),
    }
}

/// SQLite's own function of dates, unless the call would read the clock or the time zone.
fn without_clock(
    plain: &Connection,
    name: &str,
    fewest: usize,
    call: &Context<'_>,
) -> Result<Value> {
    let arguments =
        (0..call.len()).map(|place| call.get::<Value>(place)).collect::<Result<Vec<_>>>()?;
    let is_clock = |text: &[u8]| {
        ["now", "subsec", "subsecond"].iter().any(|it| it.as_bytes().eq_ignore_ascii_case(text))
    };
    let is_zone = |text: &[u8]| {
        ["localtime", "utc"].iter().any(|it| it.as_bytes().eq_ignore_ascii_case(text))
    };
    let reads_machine = (0..call.len()).any(|place| {
        call.get_raw(place).as_bytes().is_ok_and(|it| is_zone(it) || place < fewest && is_clock(it))
    });
    if reads_machine || call.len() < fewest {
        return Err(Error::UserFunctionError(
            format!("{name}() would read the clock or the time zone, so its result could change")
                .into(),
        ));
    }
    let sql = format!("SELECT {name}({})", vec!["?"; call.len()].join(","));
    plain.prepare_cached(&sql)?.query_row(params_from_iter(arguments), |row| row.get(0))
}
