//! Dates and times in their usual spellings, as seconds since 1970 began in UTC.

use jiff::civil::Date;

use super::bad_rows::BadRows;
use super::column::Column;
use super::reading::{Conventions, Numbers, Readings};
use super::spelling::quoted;

const ORDERS: Conventions = Conventions {
    what: "a date or time",
    how_to_write: "write a time such as 2025-03-14 09:30:00",
    names: ["with the day first", "with the month first"],
    flags: "`--dates day-first` or `--dates month-first`",
};
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

impl Column {
    /// Seconds since 1970 for each row; NaN for an empty cell, `NA` or the like. A time without
    /// an offset is taken as UTC, and a bare number as Unix time in seconds or milliseconds.
    pub(crate) fn read_timestamps(&self, bad: &mut BadRows) -> Numbers {
        use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
        let seen: [AtomicBool; 3] = Default::default();
        let read = |text: &str| {
            let Some((readings, clock)) = parse(text) else { return [f64::NAN; 2] };
            if !seen[clock as usize].load(Relaxed) {
                seen[clock as usize].store(true, Relaxed);
            }
            readings
        };
        let chosen = self.origin.dates.map(|order| order as usize);
        let times = self.read_all(&ORDERS, chosen, read, |_, _| None, bad);
        if seen.iter().filter(|seen| seen.load(Relaxed)).count() > 1 {
            self.refuse_mixed_clocks(bad);
        }
        times
    }

    fn refuse_mixed_clocks(&self, bad: &mut BadRows) {
        let mut clocks =
            (0..self.origin.lines.rows()).filter_map(|row| Some((row, parse(self.text(row))?.1)));
        let Some((first, usual)) = clocks.next() else { return };
        for (row, _) in clocks.filter(|(_, clock)| *clock != usual) {
            bad.add(self.origin.lines.of(row), || {
                let [odd, first, name] =
                    [self.text(row), self.text(first), self.name()].map(quoted);
                let cause = format!("{odd} in {name} cannot be set against {first}");
                (
                    cause,
                    "give every time a date, and an offset such as Z or +01:00 to all or to none",
                )
            });
        }
    }
}

/// Times on different clocks cannot be put in order.
#[derive(Clone, Copy, PartialEq)]
enum Clock {
    Universal,
    Local,
    TimeOfDay,
}

fn parse(text: &str) -> Option<(Readings, Clock)> {
    let mut rest = Scanner(text.as_bytes());
    let Some(days) = rest.date() else {
        return match text.parse::<f64>() {
            Ok(seconds @ 1e8..1e11) => Some(([seconds; 2], Clock::Universal)),
            Ok(milliseconds @ 1e11..1e13) => Some(([milliseconds / 1e3; 2], Clock::Universal)),
            _ => {
                let mut rest = Scanner(text.as_bytes());
                rest.time().filter(|_| rest.0.is_empty()).map(|time| ([time; 2], Clock::TimeOfDay))
            }
        };
    };
    rest.skip(b"Tt ,_");
    let time = if rest.0.is_empty() { 0.0 } else { rest.time()? };
    let (offset, clock) =
        if rest.0.is_empty() { (0.0, Clock::Local) } else { (rest.offset()?, Clock::Universal) };
    Some((days.map(|day| day * 86_400.0 - offset + time), clock))
}

struct Scanner<'a>(&'a [u8]);

impl Scanner<'_> {
    /// Days since 1970, with the day first and with the month first.
    fn date(&mut self) -> Option<Readings> {
        if self.name(&WEEKDAYS).is_some() {
            self.skip(b",. ");
        }
        let same =
            |year, month, day| Some([days(year, month, day); 2]).filter(|days| !days[0].is_nan());
        if let Some(month) = self.name(&MONTHS) {
            self.skip(b". -");
            let day = self.digits(1, 2)?;
            self.skip(b", -");
            return same(self.year()?, month, day);
        }
        let before = self.0.len();
        let first = self.digits(1, 4)?;
        let year_first = before - self.0.len() == 4;
        let mark = *self.0.first().filter(|mark| b"-/. ".contains(mark))?;
        self.skip(&[mark, b' ']);
        let named = self.name(&MONTHS);
        let second = named.or_else(|| self.digits(1, 2))?;
        self.skip(&[mark, b' ', b',']).then_some(())?;
        if year_first {
            return same(first, second, self.digits(1, 2)?);
        }
        let year = self.year()?;
        // Nobody writes the month first between points.
        if named.is_some() || mark == b'.' {
            return same(year, second, first);
        }
        Some([days(year, second, first), days(year, first, second)])
    }

    fn year(&mut self) -> Option<u32> {
        self.digits(4, 4)
            .or_else(|| self.digits(2, 2).map(|year| year + if year < 69 { 2000 } else { 1900 }))
    }

    /// Seconds since midnight.
    fn time(&mut self) -> Option<f64> {
        let mut hour = self.digits(1, 2)?;
        let minute = self.take(b":").then(|| self.digits(2, 2))??;
        let second = if self.take(b":") { self.digits(2, 2)? } else { 0 };
        let mut fraction = 0.0;
        if self.take(b".") || self.take(b",") {
            let before = self.0.len();
            let digits = self.digits(1, 9)?;
            fraction = f64::from(digits) / f64::from(10u32.pow((before - self.0.len()) as u32));
        }
        while self.take(b" ") || self.take("\u{202f}".as_bytes()) {}
        let afternoon = self.take(b"pm");
        if afternoon || self.take(b"am") {
            hour = (1..=12).contains(&hour).then_some(hour % 12 + 12 * u32::from(afternoon))?;
            self.skip(b" ");
        }
        (hour < 24 && minute < 60 && second <= 60)
            .then(|| f64::from(hour * 3600 + minute * 60 + second) + fraction)
    }

    /// Seconds ahead of UTC. It must end the text, but for a zone's name in brackets.
    fn offset(&mut self) -> Option<f64> {
        let named = self.take(b"z") || self.take(b"utc") || self.take(b"gmt");
        let behind = self.take(b"-");
        let mut offset = 0.0;
        if behind || self.take(b"+") {
            let hours = self.digits(1, 2).filter(|hours| *hours < 24)?;
            self.take(b":");
            let minutes = self.digits(2, 2).unwrap_or(0);
            offset = f64::from(hours * 3600 + minutes * 60) * if behind { -1.0 } else { 1.0 };
        } else if !named {
            return None;
        }
        matches!(self.0.trim_ascii(), [] | [b'[', .., b']'] | [b'(', .., b')']).then_some(offset)
    }

    #[inline]
    fn digits(&mut self, least: usize, most: usize) -> Option<u32> {
        let (mut number, mut length) = (0, 0);
        while let Some(digit @ b'0'..=b'9') = self.0.get(length).filter(|_| length < most) {
            (number, length) = (number * 10 + u32::from(digit - b'0'), length + 1);
        }
        (length >= least).then(|| {
            self.0 = &self.0[length..];
            number
        })
    }

    /// The place, from 1, of the name that the next word of three or more letters begins.
    #[inline]
    fn name(&mut self, names: &[&str]) -> Option<u32> {
        let length = self.0.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
        let (word, rest) = self.0.split_at_checked(length).filter(|_| length >= 3)?;
        let begins = |name: &&str| {
            name.as_bytes().get(..length).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        let place = names.iter().position(begins)?;
        self.0 = rest;
        Some(place as u32 + 1)
    }

    #[inline]
    fn take(&mut self, word: &[u8]) -> bool {
        let found = self.0.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        self.0 = &self.0[if found { word.len() } else { 0 }..];
        found
    }

    #[inline]
    fn skip(&mut self, any_of: &[u8]) -> bool {
        let length = self.0.iter().take_while(|byte| any_of.iter().any(|one| one == *byte)).count();
        self.0 = &self.0[length..];
        length > 0
    }
}

/// NaN if there is no such date.
fn days(year: u32, month: u32, day: u32) -> f64 {
    let date =
        || Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok();
    date().map_or(f64::NAN, |date| {
        (date.duration_since(Date::constant(1970, 1, 1)).as_secs() / 86_400) as f64
    })
}
