//! Lengths of time as programs write them, in seconds.

use jiff::{Span, SpanTotal, Unit};

use super::bad_rows::BadRows;
use super::column::Column;
use super::conventions::{Conventions, Numbers};
use super::number::MARKS;
use super::origin::NumberFormat;
use super::query::identifier;
use super::spelling::quoted;
use super::timestamp_formats::clock_seconds;

const DAY: f64 = 86_400.0;
/// Nobody decides in this many seconds, and as days it is over an hour.
const TOO_QUICK: f64 = 0.05;

/// Most times are not so long in seconds: in a column that is named like milliseconds, and in any other.
const TOO_LONG: [f64; 2] = [100.0, 1e6];

const DURATIONS: Conventions = Conventions {
    what: "a length of time",
    how_to_write: "write seconds such as 12.5, or hours, minutes and seconds such as 0:02:05",
    ..MARKS
};

/// The seconds in `1:02:05`, `2:05.1`, `0 days 00:00:56`, `PT2M5S`, `2m 5s` or `56 secs`.
pub(super) fn seconds_in(text: &str) -> Option<f64> {
    let spelled = || {
        let span = text.parse::<Span>().ok()?;
        span.total(SpanTotal::from(Unit::Second).days_are_24_hours()).ok()
    };
    // A fraction shows that the last part is seconds, since `2:05` alone may be hours and minutes.
    let in_minutes = || minutes_and_seconds(text).filter(|_| text.contains(['.', ',']));
    clock_seconds(text).or_else(in_minutes).or_else(spelled)
}

fn minutes_and_seconds(text: &str) -> Option<f64> {
    let (minutes, seconds) = text.split_once(':').filter(|parts| !parts.1.contains(':'))?;
    Some(
        60.0 * f64::from(minutes.parse::<u32>().ok()?) + clock_seconds(&format!("0:00:{seconds}"))?,
    )
}

/// Whether a column of this name holds milliseconds, by its own word or by the custom of jsPsych.
pub(super) fn names_milliseconds(name: &str) -> bool {
    let lower = name.to_lowercase();
    let mut words = lower.split(|it: char| !it.is_alphabetic());
    ["rt", "time_elapsed"].contains(&&*lower)
        || name.ends_with("Ms")
        || lower.contains("millis")
        || words.any(|it| ["ms", "msec"].contains(&it))
}

impl Column {
    /// Whether the cells show that they are lengths of time, and no plain numbers.
    pub(crate) fn has_durations(&self) -> bool {
        let is_duration = |text: &str| text.parse::<f64>().is_err() && seconds_in(text).is_some();
        self.stored_texts().iter().any(is_duration)
            || self
                .origin
                .files()
                .iter()
                .any(|it| it.format_of(self.name()) == Some(NumberFormat::Days))
    }

    /// Seconds, written as a number or as a length of time. A number below zero is a fault.
    pub(crate) fn read_durations(&self, bad: &mut BadRows) -> Numbers {
        let seconds = self.read_by_file(|file| file.durations_of_one_file(bad));
        for row in seconds.rows_where(|seconds| seconds < 0.0) {
            bad.add(self.line(row), || {
                let cause =
                    format!("{} in {} is below zero", quoted(self.text(row)), quoted(self.name()));
                (cause, "leave the cell empty where the time is not known")
            });
        }
        seconds
    }

    fn durations_of_one_file(&self, bad: &mut BadRows) -> Numbers {
        let shows_minutes = |text: &str| minutes_and_seconds(text).and(seconds_in(text)).is_some();
        let is_in_minutes = self.stored_texts().iter().any(shows_minutes);
        let other = |text: &str| {
            let in_minutes = || minutes_and_seconds(text).filter(|_| is_in_minutes);
            seconds_in(text).or_else(in_minutes).or_else(|| self.stored_number(text))
        };
        let seconds = self.read_numbers_or(&DURATIONS, other, bad);
        match self.origin.format_of(self.name()) {
            // Fifteen digits of a day leave noise below a microsecond.
            Some(NumberFormat::Days) => {
                return seconds.map(|days| (days * DAY * 1e6).round() / 1e6);
            }
            Some(NumberFormat::Seconds) => return seconds,
            Some(NumberFormat::Percent) | None => {}
        }
        let too_long = if names_milliseconds(self.name()) { TOO_LONG[0] } else { TOO_LONG[1] };
        let mostly_long = 2 * seconds.rows_where(|it| it >= too_long).count()
            > seconds.rows_where(|it| it > 0.0).count();
        if let Some(row) = seconds.rows_where(|it| it >= too_long).next().filter(|_| mostly_long) {
            bad.add(self.line(row), || {
                let cause = format!("{} in {} seems to be in milliseconds or less, and not seconds", quoted(self.text(row)), quoted(self.name()));
                (cause, format!("divide it, as with --sql 'SELECT *, {} / 1000.0 AS in_seconds FROM data', and read that column", identifier(self.name())))
            });
        }
        let first = seconds.rows_where(|seconds| seconds > 0.0).next();
        if let Some(row) =
            first.filter(|_| seconds.rows_where(|it| it >= TOO_QUICK).next().is_none())
        {
            bad.add(self.line(row), || {
                let (name, text) = (quoted(self.name()), quoted(self.text(row)));
                let cause = format!(
                    "every time in {name} is below {TOO_QUICK}, as {text} is, so they are not seconds"
                );
                (cause, "a spreadsheet keeps times as days: format the column as a time, or multiply it by 86,400")
            });
        }
        seconds
    }
}
