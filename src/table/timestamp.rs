//! Dates and times in their usual spellings, as seconds since 1970 began in UTC.

use super::bad_rows::BadRows;
use super::column::Column;
use super::conventions::{Candidates, Conventions, Numbers};
use super::duration::seconds_in;
use super::origin::Origin;
use super::spelling::quoted;
use super::timestamp_formats::{Clock, parse};

const ORDERS: Conventions = Conventions {
    what: "a date or time",
    how_to_write: "write a time such as 2025-03-14 09:30:00",
    names: ["with the day first", "with the month first"],
    flags: "`--dates day-first` or `--dates month-first`",
};

impl Column {
    /// Seconds since 1970 for each row; NaN for an empty cell, `NA` or the like. A time without
    /// an offset is taken as UTC, and a bare number as Unix time in seconds or milliseconds.
    pub(crate) fn read_timestamps(&self, bad: &mut BadRows) -> Numbers {
        use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
        let (first_clock, is_mixed) = (std::sync::OnceLock::new(), AtomicBool::new(false));
        let times = self.read_by_file(|file| {
            let read = |text: &str| {
                let Some((candidates, clock)) = moment(text, &file.origin) else {
                    return [f64::NAN; 2];
                };
                if *first_clock.get_or_init(|| clock) != clock {
                    is_mixed.store(true, Relaxed);
                }
                candidates
            };
            let chosen = file.origin.dates.map(|order| order as usize);
            file.read_all(&ORDERS, chosen, read, |_, _| None, bad)
        });
        if is_mixed.load(Relaxed) {
            self.refuse_mixed_clocks(bad);
        }
        times
    }

    /// Whether `text`, as a cell of this column, would be a date with or without a time of day.
    pub(crate) fn is_moment(&self, text: &str) -> bool {
        /// The years 2000 and 2100. A workbook's small numbers are dates too, but seldom meant so.
        const PLAUSIBLE: std::ops::Range<f64> = 9.46e8..4.1e9;
        let mut moments = self.origin.files().iter().filter_map(|file| moment(text, file));
        moments.any(|(times, _)| times.iter().any(|it| PLAUSIBLE.contains(it)))
    }

    fn refuse_mixed_clocks(&self, bad: &mut BadRows) {
        let mut clocks = (0..self.origin.lines.rows())
            .filter_map(|row| Some((row, moment(self.text(row), self.origin.file_of(row))?.1)));
        let Some((first, usual)) = clocks.next() else { return };
        for (row, _) in clocks.filter(|(_, clock)| *clock != usual) {
            bad.add(self.line(row), || {
                let [odd, first, name] =
                    [self.text(row), self.text(first), self.name()].map(quoted);
                let cause = format!("{odd} in {name} cannot be compared with {first}");
                (
                    cause,
                    "give every time a date, and an offset such as Z or +01:00 to all or to none, in place of the names of zones",
                )
            });
        }
    }
}

fn moment(text: &str, file: &Origin) -> Option<(Candidates, Clock)> {
    let one = |seconds, clock| Some(([seconds; 2], clock));
    match (text.parse::<f64>(), file.serial_of_1970) {
        (Ok(seconds @ 1e8..1e11), _) => one(seconds, Clock::Universal),
        (Ok(milliseconds @ 1e11..1e13), _) => one(milliseconds / 1e3, Clock::Universal),
        // A workbook stores a date as a number of days, whatever format shows it.
        (Ok(days @ 0.0..3e6), Some(serial_of_1970)) => {
            one(((days - serial_of_1970) * 864e5).round() / 1e3, Clock::Local)
        }
        _ => parse(text).or_else(|| one(seconds_in(text)?, Clock::TimeOfDay)),
    }
}
