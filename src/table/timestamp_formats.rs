//! The spellings of dates and times, as formats for `jiff`.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use jiff::civil::{Date, Time};
use jiff::fmt::strtime::BrokenDownTime;
use jiff::fmt::temporal::Pieces;

use super::conventions::Candidates;

/// Formats for the words of a date, with the day first and with the month first. `%Y` would take
/// a day or a short year for a whole year, so each place and length of the year has its own list.
const YEAR_FIRST: &[[&str; 2]] = &[["%Y %m %d"; 2], ["%Y %b %d"; 2]];
const YEAR_LAST: &[[&str; 2]] = &[["%d %m %Y", "%m %d %Y"], ["%d %b %Y"; 2], ["%b %d %Y"; 2]];
const SHORT_YEAR: &[[&str; 2]] = &[["%d %m %y", "%m %d %y"], ["%d %b %y"; 2], ["%b %d %y"; 2]];
const TIMES: [&str; 2] = ["%H:%M:%S%.f", "%H:%M"];
const TIMES_WITH_AM_OR_PM: [&str; 2] = ["%I:%M:%S%.f %p", "%I:%M %p"];
const OFFSETS: [&str; 2] = ["%z", "%:::z"];
/// Hours ahead of UTC, for the names between which a study may change when summer time ends.
#[rustfmt::skip]
const ZONES: [(&str, i32); 19] = [
    ("pst", -8), ("pdt", -7), ("mst", -7), ("mdt", -6), ("cst", -6), ("cdt", -5), ("est", -5),
    ("edt", -4), ("wet", 0), ("west", 1), ("bst", 1), ("cet", 1), ("cest", 2), ("eet", 2),
    ("eest", 3), ("aest", 10), ("aedt", 11), ("nzst", 12), ("nzdt", 13),
];

/// Times on different clocks cannot be put in order.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Clock {
    Universal,
    Local,
    TimeOfDay,
    /// A zone whose offset is not known, by the hash of its name.
    Named(u64),
}

/// Seconds since 1970 with the day first and with the month first, or else seconds since midnight.
pub(super) fn parse(text: &str) -> Option<(Candidates, Clock)> {
    if text.as_bytes().get(4) == Some(&b'-')
        && let Ok(iso) = Pieces::parse(text)
    {
        let offset = iso.to_numeric_offset().map(|offset| offset.seconds());
        return Some(moment([Some(iso.date()); 2], iso.time().unwrap_or_default(), offset));
    }
    let text = text.to_ascii_lowercase().replace('\u{202f}', " ");
    let Some(colon) = text.find(':') else {
        return Some(moment(dates(&text)?, Time::midnight(), None));
    };
    let date = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let (time, zone) = time(&text[date.len()..])?;
    if date.is_empty() {
        return zone.is_empty().then(|| ([seconds(time); 2], Clock::TimeOfDay));
    }
    let date = date.trim_end_matches(['t', ' ', ',', '_']);
    // The `date` command, C and Java put the year last, after the time and the zone.
    let with_last_year = || {
        let (zone, year) = zone.rsplit_once(' ').unwrap_or(("", zone));
        Some((dates(&format!("{date} {year}")).filter(|_| year.len() == 4)?, zone))
    };
    let (dates, zone) = dates(date).map(|dates| (dates, zone)).or_else(with_last_year)?;
    match offset(zone) {
        None if !zone.is_empty() => {
            let is_name = zone.chars().all(|c| c.is_ascii_alphabetic() || " /_()".contains(c));
            let clock = Clock::Named(FixedState::default().hash_one(zone));
            (is_name && zone.len() > 2).then(|| (moment(dates, time, None).0, clock))
        }
        offset => Some(moment(dates, time, offset)),
    }
}

/// The seconds in `h:mm:ss`, whose hours may pass 24.
pub(super) fn clock_seconds(text: &str) -> Option<f64> {
    let (hours, rest) = text.split_once(':')?;
    let hours = hours.parse::<u32>().ok()?;
    let time = Time::strptime(TIMES[0], format!("0:{}", rest.replace(',', "."))).ok()?;
    Some(f64::from(hours) * 3600.0 + seconds(time))
}

fn moment(dates: [Option<Date>; 2], time: Time, offset: Option<i32>) -> (Candidates, Clock) {
    let since_1970 = |date: Date| {
        let midnight = date.duration_since(Date::constant(1970, 1, 1)).as_secs();
        (midnight - i64::from(offset.unwrap_or(0))) as f64 + seconds(time)
    };
    let clock = if offset.is_some() { Clock::Universal } else { Clock::Local };
    (dates.map(|date| date.map_or(f64::NAN, since_1970)), clock)
}

fn seconds(time: Time) -> f64 {
    time.duration_since(Time::midnight()).as_secs_f64()
}

fn dates(text: &str) -> Option<[Option<Date>; 2]> {
    let is_mark = |byte: &u8| b" -/.,".contains(byte);
    let kind = |byte: &u8| (is_mark(byte), byte.is_ascii_digit());
    let runs = text.as_bytes().chunk_by(|a, b| kind(a) == kind(b)).filter(|run| !is_mark(&run[0]));
    // Three letters are enough for any spelling of a name, such as `Sept` or `Thurs`.
    let words: Vec<&[u8]> = runs
        .map(|run| if run[0].is_ascii_digit() { run } else { run.get(..3).unwrap_or(run) })
        .collect();
    let words = match &words[..] {
        [weekday, date @ ..] if date.len() == 3 && BrokenDownTime::parse("%a", weekday).is_ok() => {
            date
        }
        words => words,
    };
    let formats = match words {
        [[_, _, _, _], [_] | [_, _] | [_, _, _], _] => YEAR_FIRST,
        [_, _, [_, _, _, _]] => YEAR_LAST,
        [_, _, [_, _]] => SHORT_YEAR,
        _ => return None,
    };
    let has_points =
        text.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1] == b'.');
    let words = words.join(&b' ');
    formats.iter().find_map(|&[day_first, month_first]| {
        let first = Date::strptime(day_first, &words).ok();
        // Nobody writes the month first between points.
        let is_same = has_points || day_first == month_first;
        let second = if is_same { first } else { Date::strptime(month_first, &words).ok() };
        first.or(second).map(|_| [first, second])
    })
}

/// The time with which `text` starts, and what follows it.
fn time(text: &str) -> Option<(Time, &str)> {
    let after_digits = text.trim_start_matches(|c: char| c.is_ascii_digit() || ":., ".contains(c));
    let word = after_digits.split(|c: char| !c.is_ascii_alphabetic()).next();
    let has_am_or_pm = matches!(word, Some("am" | "pm"));
    let formats = if has_am_or_pm { TIMES_WITH_AM_OR_PM } else { TIMES };
    let with_point = text.replace(',', ".");
    let (parts, length) =
        formats.iter().find_map(|format| BrokenDownTime::parse_prefix(format, &with_point).ok())?;
    Some((parts.to_time().ok()?, text.get(length..)?.trim_start()))
}

/// Seconds ahead of UTC. The name of a zone may follow a number.
fn offset(text: &str) -> Option<i32> {
    if let Some((_, hours)) = ZONES.iter().find(|zone| zone.0 == text) {
        return Some(hours * 3600);
    }
    let text =
        text.split_once(' ').filter(|_| text.starts_with(['+', '-'])).map_or(text, |it| it.0);
    let text = text
        .strip_suffix([']', ')'])
        .and_then(|text| text.split(['[', '(']).next())
        .unwrap_or(text)
        .trim_end();
    let named = ["z", "utc", "gmt"].iter().find_map(|name| text.strip_prefix(name));
    let number = match (named, named.unwrap_or(text).as_bytes()) {
        (Some(""), _) => return Some(0),
        // The formats need two digits for the hour, and `GMT+1` has one.
        (_, [sign, rest @ ..]) if matches!(rest, [_] | [_, b':', ..]) => {
            [&[*sign, b'0'], rest].concat()
        }
        (_, number) => number.into(),
    };
    let parts = OFFSETS.iter().find_map(|format| BrokenDownTime::parse(format, &number).ok())?;
    Some(parts.offset()?.seconds())
}
