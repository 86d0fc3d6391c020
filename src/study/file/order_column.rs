//! The column that says when each decision was made: reading it, and noticing one that is not read.

use foldhash::{HashMap, HashSet};

use super::rows::Rows;
use crate::measure::Doubt;
use crate::table::{BadRows, Binding, Column, Numbers, name_key};

/// A column of numbers or times is suspected when its name has one of these in it.
const NAME_PARTS: [&str; 12] = [
    "order",
    "trial",
    "seq",
    "position",
    "timestamp",
    "step",
    "round",
    "block",
    "session",
    "period",
    "day",
    "week",
];
/// A name with one of these in it tells how something went, and not when.
const MEASURED: [&str; 6] = ["duration", "second", "elapsed", "score", "correct", "truth"];
/// A name that ends so tells how long something took or how often it happened.
#[rustfmt::skip]
const MEASURE_ENDS: [&str; 14] = [
    "time", "times", "ms", "sec", "secs", "millis", "minutes", "dur", "latency", "length", "spent",
    "taken", "clicks", "rt",
];
const HOUR: f64 = 3600.0;
/// Each suspect costs another reading of the file.
const MOST_SUSPECTS: usize = 3;
/// The seconds from 1970 to 1973. A smaller time is a duration or a count.
const EARLIEST_DATE: f64 = 1e8;

pub(super) fn read_order(column: &Column, bad: &mut BadRows) -> Numbers {
    match column.is_numeric() {
        true => column.read_numbers(bad),
        false => column.read_timestamps(bad),
    }
}

/// A doubt for each unread column that looks like an order, by its name or by what it holds.
pub(super) fn doubts_on_unread(rows: &Rows, binding: &Binding) -> Vec<Doubt> {
    let mut suspects: Vec<(bool, &Column)> = binding
        .unread(&rows.table)
        // Text with no digit in its first cell is passed over without reading the whole column.
        .filter(|column| {
            column.text(0).is_empty() || column.text(0).contains(|c: char| c.is_ascii_digit())
        })
        .filter_map(|column| Some((!suspect(column, rows)?, column)))
        .collect();
    suspects.sort_by_key(|suspect| suspect.0);
    let doubt = |(_, column): (_, &Column)| {
        Doubt::of_unread("order", column.name(), "the order in which decisions were made")
    };
    suspects.into_iter().take(MOST_SUSPECTS).map(doubt).collect()
}

/// If `column` looks like an order, whether its name says so.
fn suspect(column: &Column, rows: &Rows) -> Option<bool> {
    let (name, mut bad) = (name_key(column.name()), BadRows::default());
    if MEASURED.iter().any(|part| name.contains(part)) {
        return None;
    }
    let order = read_order(column, &mut bad);
    bad.finish("").ok()?;
    let known = || (0..rows.table.rows()).map(|row| order.get(row)).filter(|it| !it.is_nan());
    let first = known().next()?;
    if known().all(|position| position == first) {
        return None;
    }
    let is_dated = known().all(|time| time >= EARLIEST_DATE);
    let is_on_a_clock = !column.is_numeric() && known().all(|time| time >= HOUR);
    if names_a_measure(&name) && !(is_dated || is_on_a_clock || rises_in_each_person(&order, rows))
    {
        return None;
    }
    let is_named = NAME_PARTS.iter().any(|part| name.contains(part))
        && (is_dated || known().all(|position| position.fract() == 0.0))
        && (is_dated || !column.is_constant_within(&rows.person));
    let has_dates = is_dated && (!column.is_numeric() || !column.is_constant_within(&rows.person));
    (is_named
        || has_dates
        || counts_positions(&order, rows) && !column.is_constant_within(&rows.case))
    .then_some(is_named)
}

/// Whether a name is like `step1_time` or `trial_ms`. It may still be a clock that runs through a session.
fn names_a_measure(name: &str) -> bool {
    let is_numbered =
        |part: &&str| name.split(part).skip(1).any(|rest| rest.starts_with(char::is_numeric));
    let stem = name.trim_end_matches(|c: char| !c.is_alphabetic());
    MEASURE_ENDS.iter().any(|end| stem.ends_with(end)) || NAME_PARTS.iter().any(is_numbered)
}

fn rises_in_each_person(order: &Numbers, rows: &Rows) -> bool {
    let mut latest = vec![f64::NEG_INFINITY; rows.person.values().len()];
    rows.person.codes().iter().enumerate().all(|(row, &person)| {
        let (position, latest) = (order.get(row), &mut latest[person as usize]);
        position.is_nan() || std::mem::replace(latest, position) <= position
    })
}

/// Whether each person's rows have different whole numbers, which other people have too.
fn counts_positions(order: &Numbers, rows: &Rows) -> bool {
    /// With fewer rows than this, ratings too can all differ.
    const FEWEST_ROWS: usize = 8;
    let (mut own, mut all, mut busiest) = (HashMap::default(), HashSet::default(), 0);
    for (_, decisions) in rows.all.people() {
        own.clear();
        for row in decisions.iter().map(|decision| decision.row()) {
            let (position, case) = (order.get(row), rows.case.codes()[row]);
            if position.fract() != 0.0 || *own.entry(position as i64).or_insert(case) != case {
                return false;
            }
        }
        all.extend(own.keys().copied());
        busiest = busiest.max(own.len());
    }
    busiest >= FEWEST_ROWS && all.len() <= 2 * busiest
}
