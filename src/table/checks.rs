//! Checks on cells that every kind of file makes.

use super::bad_rows::BadRows;
use super::column::Column;
use super::spelling::{is_error_value, is_not_available, name_key, quoted};

impl Column {
    /// An empty cell is a fault, and so is a spreadsheet's error value.
    pub(crate) fn require(&self, field: &str, bad: &mut BadRows) {
        bad.abort_on(self.require_calculated());
        let is_absent = |text: &str| text.is_empty() || is_error_value(text);
        if !self.values().iter().any(is_absent) {
            return;
        }
        for row in (0..self.codes().len()).filter(|&row| is_absent(self.text(row))) {
            bad.add(self.line(row), || match self.text(row) {
                "" => (
                    format!("the {field} is empty"),
                    "fill in the empty cell, or remove the row if it is not data",
                ),
                text => (
                    format!("the {field} is {}, a spreadsheet's error", quoted(text)),
                    "mend the formula that gave it",
                ),
            });
        }
    }

    /// What each row's word means. Each meaning lists its words in lower case without spaces, the
    /// usual one first. Any other word is a fault, and reads as the first meaning.
    pub(crate) fn words<T: Copy>(&self, meanings: &[(T, &[&str])], bad: &mut BadRows) -> Vec<T> {
        let meaning = |text: &str| {
            // A broken formula hides an answer, whereas a lookup that gives #N/A found none.
            if is_error_value(text) && !is_not_available(text) {
                return None;
            }
            let key = name_key(text);
            // pandas writes the 1 of a column with gaps as 1.0.
            let key = key.strip_suffix(".0").unwrap_or(&key);
            let key = if super::is_placeholder(text) { "" } else { key };
            let is_negative = text.starts_with('-') && !key.is_empty();
            meanings
                .iter()
                .find(|meaning| meaning.1.contains(&key) && !is_negative)
                .map(|meaning| meaning.0)
        };
        let of_code: Vec<Option<T>> = self.values().iter().map(meaning).collect();
        let read = |(row, &code): (usize, &u32)| {
            of_code[code as usize].unwrap_or_else(|| {
                bad.add(self.line(row), || {
                    let usual: Vec<_> = meanings
                        .iter()
                        .map(|meaning| meaning.1[0])
                        .filter(|word| !word.is_empty())
                        .collect();
                    let cause = match self.text(row) {
                        "" => format!("{} is empty", quoted(self.name())),
                        text => format!(
                            "{} is not a known value of {}",
                            quoted(text),
                            quoted(self.name())
                        ),
                    };
                    (cause, format!("write one of: {}", usual.join(", ")))
                });
                meanings[0].0
            })
        };
        self.codes().iter().enumerate().map(read).collect()
    }

    /// Two rows of one `unit` whose `value`s differ are a fault; a row with none is passed over.
    /// Returns the value of each code of `unit`.
    pub(crate) fn one_for_each<T: Copy + PartialEq>(
        &self,
        unit: &Self,
        value: impl Fn(usize) -> Option<T>,
        bad: &mut BadRows,
    ) -> Vec<Option<T>> {
        let mut firsts: Vec<Option<(T, u32)>> = vec![None; unit.values().len()];
        for (row, &code) in unit.codes().iter().enumerate() {
            let Some(value) = value(row) else { continue };
            let (first, first_row) = *firsts[code as usize].get_or_insert((value, row as u32));
            if first != value {
                bad.add(self.line(row), || {
                    let (noun, name, line) =
                        (unit.name(), quoted(self.name()), self.line(first_row as usize));
                    let [which, here, there] =
                        [unit.text(row), self.text(row), self.text(first_row as usize)].map(quoted);
                    let cause = format!(
                        "{noun} {which} has {here} in {name} here, and {there} on line {line}"
                    );
                    (cause, format!("give each {noun} one value of {name}"))
                });
            }
        }
        firsts.into_iter().map(|first| Some(first?.0)).collect()
    }
}
