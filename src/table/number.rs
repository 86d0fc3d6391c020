//! Numbers as people write them: 1234.5, 1,234.5, 1234,5, 1.234,5, 1 234,5, 85%.

use jiff::civil::DateTime;
use unicode_normalization::UnicodeNormalization;

use super::bad_rows::BadRows;
use super::column::Column;
use super::conventions::{Candidates, Conventions, Numbers};
use super::origin::NumberFormat;
use super::spelling::quoted;
use super::timestamp_formats::clock_seconds;
use crate::base::error::Result;

pub(super) const MARKS: Conventions = Conventions {
    what: "a number",
    how_to_write: "write a number such as 12.5",
    names: ["with a decimal point", "with a decimal comma"],
    flags: "`--decimal point` or `--decimal comma`",
};

impl Column {
    /// One finite number a row; NaN for an empty cell, `NA` or the like.
    pub(crate) fn numbers(&self) -> Result<Vec<f64>> {
        let mut bad = BadRows::default();
        let numbers = self.read_numbers(&mut bad);
        bad.finish(&self.origin.name).map(|()| numbers.into_vec())
    }

    /// As [`Self::numbers`], leaving the faults in `bad` to be reported with others.
    pub(crate) fn read_numbers(&self, bad: &mut BadRows) -> Numbers {
        self.read_in_percent(false, bad)
    }

    /// As [`Self::read_numbers`], where `85%` is 0.85, or 85 if a setting `is_in_percent`.
    pub(crate) fn read_in_percent(&self, is_in_percent: bool, bad: &mut BadRows) -> Numbers {
        self.read_by_file(|file| {
            let numbers = file.read_numbers_or(&MARKS, |text| file.stored_number(text), bad);
            let signed = file.stored_texts().iter().find(|text| text.ends_with('%'));
            let is_formatted = file.origin.format_of(file.name()) == Some(NumberFormat::Percent);
            if let Some(signed) = signed.filter(|_| !is_formatted) {
                let bare = numbers.rows_where(|it| it.abs() > 0.0);
                for row in bare.filter(|&row| !file.text(row).ends_with('%')) {
                    bad.add(file.line(row), || {
                        let [text, name, signed] =
                            [file.text(row), file.name(), signed].map(quoted);
                        let cause =
                            format!("{text} in {name} has no percent sign, unlike {signed}");
                        (cause, "write the whole column one way")
                    });
                }
            }
            match is_in_percent && (is_formatted || signed.is_some()) {
                true => numbers.map(|share| with_point_moved(share, 2)),
                false => numbers,
            }
        })
    }

    /// The numbers of one file, where `other` may give a value for a text that is no number.
    pub(super) fn read_numbers_or(
        &self,
        conventions: &Conventions,
        other: impl Fn(&str) -> Option<f64> + Sync,
        bad: &mut BadRows,
    ) -> Numbers {
        let chosen = self.origin.decimal.map(|mark| mark as usize);
        let read = |text: &str| match candidates(text) {
            none if none.iter().all(|number| number.is_nan()) => {
                other(text).map_or(none, |number| [number; 2])
            }
            some => some,
        };
        // In a file without semicolons, 1.234 is taken to have a decimal point.
        let settle = |text: &str, [point, _]: Candidates| {
            (!self.origin.semicolons && !text.contains(',')).then_some(point)
        };
        self.read_all(conventions, chosen, read, settle, bad)
    }

    /// The number behind a workbook's cell that is shown as a time (in seconds) or as a date.
    pub(super) fn stored_number(&self, text: &str) -> Option<f64> {
        let serial_of_1970 = self.origin.serial_of_1970?;
        clock_seconds(text).or_else(|| {
            let seconds = text
                .parse::<DateTime>()
                .ok()?
                .duration_since(DateTime::constant(1970, 1, 1, 0, 0, 0, 0));
            Some(serial_of_1970 + seconds.as_secs_f64() / 86_400.0)
        })
    }

    /// Whether most of the first cells that hold anything are numbers.
    pub(crate) fn is_numeric(&self) -> bool {
        let texts = self
            .stored_texts()
            .iter()
            .filter(|text| !text.is_empty() && !super::is_placeholder(text));
        let is_number = |text: &str| {
            candidates(text).iter().any(|number| !number.is_nan())
                || self.origin.serial_of_1970.is_some() && clock_seconds(text).is_some()
        };
        let votes = texts.take(100).map(|text| if is_number(text) { 1 } else { -1 });
        votes.sum::<i32>() >= 0
    }
}

/// Multiplying would round, and 57% would then fall below a cut at 57.
fn with_point_moved(number: f64, places: i32) -> f64 {
    format!("{number}e{places}").parse().unwrap_or(f64::NAN)
}

fn candidates(text: &str) -> Candidates {
    if let Some(number) = text.strip_suffix('%').filter(|number| !number.contains('%')) {
        return candidates(number.trim_end()).map(|number| with_point_moved(number, -2));
    }
    if let Ok(number) = text.parse::<f64>() {
        return match text.bytes().position(|byte| byte == b'.') {
            _ if !number.is_finite() => [f64::NAN; 2],
            None => [number; 2],
            Some(point) if point + 4 == text.len() => {
                [number, grouped(text, ',', '.').unwrap_or(f64::NAN)]
            }
            Some(_) => [number, f64::NAN],
        };
    }
    let plain: String;
    let text = if text.is_ascii() {
        text
    } else {
        plain = text
            .nfkc()
            .map(|c| match c {
                '−' => '-',
                '’' => '\'',
                c => c,
            })
            .collect();
        &plain
    };
    [grouped(text, '.', ','), grouped(text, ',', '.')].map(|number| number.unwrap_or(f64::NAN))
}

/// Reads `text` with this decimal mark. Thousands may be set off by `group`, spaces or apostrophes.
fn grouped(text: &str, mark: char, group: char) -> Option<f64> {
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, ""));
    let is_gap = |c: char| c == group || c == ' ' || c == '\'';
    if let Some((first, rest)) = whole.trim_start_matches(['+', '-']).split_once(is_gap) {
        let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
        let is_thousand =
            |digits: &str| digits.len() == 3 && digits.bytes().all(|byte| byte.is_ascii_digit());
        if !leads || !rest.split(is_gap).all(is_thousand) {
            return None;
        }
    }
    let point = text.contains(mark).then_some('.');
    let mut plain = [0; 64];
    let mut length = 0;
    for c in whole.chars().filter(|&c| !is_gap(c)).chain(point).chain(fraction.chars()) {
        *plain.get_mut(length)? = u8::try_from(c).ok()?;
        length += 1;
    }
    std::str::from_utf8(&plain[..length])
        .ok()?
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}
