//! A column of text as SQL sees it. Numbers compare as numbers, and ids keep their spelling.

use std::cmp::Ordering;

use foldhash::HashMap;
use rusqlite::types::ValueRef;

use crate::table::{BadRows, Column, DecimalMark, is_no_value};

pub(super) struct Typed {
    pub column: Column,
    /// For each stored text, if all of them are numbers or stand for none.
    numbers: Option<Vec<ValueRef<'static>>>,
    /// By its bits, each number that the file spells otherwise than we would, such as `1.50`.
    spellings: HashMap<u64, u32>,
}

impl Typed {
    pub(super) fn new(column: &Column) -> Self {
        let column = with_points(column);
        let found = numbers(&column);
        let spellings = found.as_ref().and_then(|numbers| spellings(&column, numbers));
        Self {
            numbers: found.filter(|_| spellings.is_some()),
            spellings: spellings.unwrap_or_default(),
            column,
        }
    }

    /// The type to declare. SQLite tells it again for each column of a result, so it also holds `tag`.
    pub(super) fn declared(&self, tag: &str) -> String {
        let mut texts = self.column.stored_texts().iter().filter(|it| !it.is_empty());
        match self.numbers {
            Some(_) => format!("NUMERIC_{tag}"),
            None if texts.clone().all(|it| truth(it).is_some()) => {
                format!("TEXT_{tag} COLLATE truth")
            }
            None if texts.any(|it| number(it).is_some()) => format!("TEXT_{tag} COLLATE numeral"),
            None => format!("TEXT_{tag}"),
        }
    }

    pub(super) fn value(&self, row: usize) -> ValueRef<'_> {
        match &self.numbers {
            Some(numbers) => {
                numbers[self.column.stored_places().map_or(row, |places| places[row] as usize)]
            }
            None => Some(self.column.text(row))
                .filter(|it| !it.is_empty())
                .map_or(ValueRef::Null, ValueRef::from),
        }
    }

    pub(super) fn spelling(&self, value: ValueRef<'_>) -> Option<&str> {
        Some(self.column.stored_texts().get(*self.spellings.get(&bits(value)?)?))
    }
}

/// `column` with a point as its decimal mark, if it holds numbers that may have a comma as theirs.
fn with_points(column: &Column) -> Column {
    let has_commas = column
        .origin
        .files()
        .iter()
        .any(|it| it.decimal.map_or(it.semicolons, |mark| mark == DecimalMark::Comma));
    let is_numeral = |text: &str| text.bytes().all(|it| b"0123456789,.-".contains(&it));
    let texts = column.stored_texts();
    if !(has_commas
        && texts.data.contains(',')
        && texts.iter().all(|it| is_numeral(it) || is_no_value(it)))
    {
        return column.clone();
    }
    let mut bad = BadRows::default();
    let numbers = column.read_numbers(&mut bad).into_vec();
    let texts = Vec::from_iter(
        numbers.iter().map(|it| if it.is_nan() { String::new() } else { it.to_string() }),
    );
    bad.finish("").map_or_else(|_| column.clone(), |()| column.with_texts(|row| &texts[row]))
}

fn number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|it: &f64| it.is_finite())
}

fn bits(value: ValueRef<'_>) -> Option<u64> {
    match value {
        ValueRef::Integer(whole) => Some((whole as f64).to_bits()),
        ValueRef::Real(number) => Some(number.to_bits()),
        _ => None,
    }
}

/// None if a text is no number, or can only be an id, as `007` and 20 digits can.
fn numbers(column: &Column) -> Option<Vec<ValueRef<'static>>> {
    let value = |text: &str| match text.as_bytes() {
        _ if is_no_value(text) => Some(ValueRef::Null),
        [b'0', b'0'..=b'9', ..] => None,
        digits if digits.iter().all(|it| it.is_ascii_digit() || *it == b'-') => {
            text.parse().ok().map(ValueRef::Integer)
        }
        _ => number(text).map(ValueRef::Real),
    };
    column.stored_texts().iter().map(value).collect()
}

/// None if two ids, such as `1.1` and `1.10`, would become one. `1` and `1.0` are one number.
fn spellings(column: &Column, numbers: &[ValueRef<'_>]) -> Option<HashMap<u64, u32>> {
    let texts = column.stored_texts();
    let all = || (0..).zip(numbers).filter_map(|(place, &value)| Some((bits(value)?, place)));
    let is_odd = |text: &str| {
        text.contains(['+', 'e', 'E'])
            || text.starts_with('.')
            || text.contains('.') && text.ends_with(['0', '.'])
    };
    let mut odd = HashMap::from_iter(all().filter(|it| is_odd(texts.get(it.1))));
    for (bits, place) in all() {
        if odd.get(&bits).is_some_and(|&other| texts.get(other) != texts.get(place)) {
            if f64::from_bits(bits).fract() != 0.0 {
                return None;
            }
            odd.remove(&bits);
        }
    }
    Some(odd)
}

/// Numbers come first and in their own order, but two spellings are never equal.
pub(super) fn by_number(a: &str, b: &str) -> Ordering {
    let [first, second] = [a, b].map(|it| number(it).unwrap_or(f64::INFINITY));
    first.total_cmp(&second).then(a.cmp(b))
}

fn truth(text: &str) -> Option<&'static str> {
    [("false", "0"), ("true", "1")]
        .into_iter()
        .find(|it| it.0.eq_ignore_ascii_case(text))
        .map(|it| it.1)
}

/// SQLite spells `true` as 1.
pub(super) fn by_truth(a: &str, b: &str) -> Ordering {
    truth(a).unwrap_or(a).cmp(truth(b).unwrap_or(b))
}
