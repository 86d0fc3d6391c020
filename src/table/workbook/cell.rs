//! The text of a typed cell, as a CSV export would give it.

use calamine::{DataRef, ExcelDateTime};

/// The days from 1900 that are taken for dates: from 1927 to the end of 9999. A smaller number
/// with a date's format is a rating or a count in a cell that was formatted by accident.
const DATES: std::ops::Range<f64> = 10_000.0..2_958_466.0;

/// What a number format shows of a date and time.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Shown {
    Date,
    Time,
    Both,
}

impl Shown {
    pub(super) fn by(format: &str) -> Self {
        // Text in quotes and the locale in brackets hold letters that are no placeholders.
        let format = format.to_ascii_lowercase();
        let placeholders: String = format.split(['"', '[', ']']).step_by(2).collect();
        match (placeholders.contains(['y', 'd']), placeholders.contains(['h', 's'])) {
            (true, false) => Self::Date,
            (false, true) => Self::Time,
            _ => Self::Both,
        }
    }
}

/// `is_time` says whether a number with a date's or a time's format is a length of time.
pub(super) fn text(value: &DataRef<'_>, is_time: bool) -> String {
    match value {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(value) => number(*value),
        DataRef::Bool(truth) => if *truth { "TRUE" } else { "FALSE" }.into(),
        DataRef::SharedString(text) => (*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(time) if time.is_duration() => duration(time.as_f64()),
        DataRef::DateTime(time) if DATES.contains(&time.as_f64()) => date(time),
        DataRef::DateTime(time) if is_time && time.as_f64() < DATES.start => {
            duration(time.as_f64())
        }
        DataRef::DateTime(time) => number(time.as_f64()),
    }
}

/// A spreadsheet shows 15 digits, so the 0.30000000000000004 of a formula is the label 0.3. A whole
/// number keeps every digit, since it may be an id.
fn number(value: f64) -> String {
    let text = value.to_string();
    if text.len() <= 15 || value.fract() == 0.0 {
        return text;
    }
    format!("{value:.14e}").parse::<f64>().map_or(text, |rounded| rounded.to_string())
}

fn duration(days: f64) -> String {
    let milliseconds = (days * 86_400_000.0).round();
    if milliseconds < 0.0 {
        return (milliseconds / 1e3).to_string();
    }
    let (seconds, fraction) = (milliseconds as u64 / 1_000, milliseconds as u64 % 1_000);
    clock(seconds / 3_600, seconds / 60 % 60, seconds % 60, fraction)
}

fn date(time: &ExcelDateTime) -> String {
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let date = format!("{year:04}-{month:02}-{day:02}");
    match (hour, minute, second, milli) {
        (0, 0, 0, 0) => date,
        _ => format!("{date}T{}", clock(hour.into(), minute.into(), second.into(), milli.into())),
    }
}

fn clock(hour: u64, minute: u64, second: u64, milli: u64) -> String {
    let fraction = if milli > 0 { format!(".{milli:03}") } else { String::new() };
    format!("{hour:02}:{minute:02}:{second:02}{fraction}")
}
