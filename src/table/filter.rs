//! `--where` and `--by`: choosing rows by the value of a column.

use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

use serde::{Deserialize, Serialize, Serializer};

use super::column::Column;
use super::setting_values::assignments;
use super::spelling::{fold, listed, name_key, quoted};
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::base::wording::{counted, nearest, thousands};

const MAX_GROUPS: usize = 1_000;

/// One `COLUMN=VALUE` or `COLUMN!=VALUE`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Filter {
    column: String,
    value: String,
    negated: bool,
}

/// What one filter did to the rows that the filters before it had left.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Dropped {
    /// As it is written for `--where`.
    pub filter: String,
    pub dropped: u64,
    pub rows: u64,
    /// The rule that it belongs to, unless it applies to the whole file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// If it is the query and no filter, the rows that it gave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gave: Option<u64>,
}

impl fmt::Display for Dropped {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let whose =
            self.rule.as_ref().map_or(String::new(), |id| format!(" of rule {}", quoted(id)));
        let (dropped, rows) = (thousands(self.dropped), counted(self.rows, "row", "rows"));
        match self.gave {
            Some(gave) => write!(out, "The query read {rows}, and gave {}.", thousands(gave)),
            None => write!(out, "The filter `{}`{whose} dropped {dropped} of {rows}.", self.filter),
        }
    }
}

/// A rule's `where:`. A row must pass them all.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(transparent)]
pub(crate) struct Filters(#[serde(deserialize_with = "assignments")] Vec<Filter>);

impl Serialize for Filters {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(self.iter().map(Filter::to_string))
    }
}

impl From<Filter> for Filters {
    fn from(filter: Filter) -> Self {
        Self(vec![filter])
    }
}

impl Deref for Filters {
    type Target = [Filter];

    fn deref(&self) -> &[Filter] {
        &self.0
    }
}

impl FromStr for Filter {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "write COLUMN=VALUE or COLUMN!=VALUE";
        let (left, value) = text.split_once('=').ok_or(FORM)?;
        let column = left.trim().strip_suffix('!').unwrap_or(left).trim();
        if column.is_empty() || column.ends_with(['<', '>']) || value.starts_with('=') {
            return Err(FORM.into());
        }
        Ok(Self {
            column: column.into(),
            value: value.trim().into(),
            negated: left.trim().ends_with('!'),
        })
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}={}", self.column, if self.negated { "!" } else { "" }, self.value)
    }
}

impl Filter {
    /// Keeps the rows that have this value.
    pub(crate) fn keeping(column: &str, value: &str) -> Self {
        Self { column: column.into(), value: value.into(), negated: false }
    }

    /// Drops the rows that have this value.
    pub(crate) fn dropping(column: &str, value: &str) -> Self {
        Self { negated: true, ..Self::keeping(column, value) }
    }

    /// Whether it is meant to drop a value that `column` does not have, though it has a choice of others.
    pub(super) fn finds_nothing_in(&self, column: &Column) -> bool {
        let (wanted, values) = (fold(&self.value), column.values());
        self.negated
            && !wanted.is_empty()
            && values.len() > 1
            && values.iter().all(|value| fold(value) != wanted)
    }

    pub(crate) fn column(&self) -> &str {
        &self.column
    }

    /// Clears `kept` for each row of `column` that does not pass. To keep no row is an error.
    pub(super) fn narrow(
        &self,
        column: &Column,
        fold_labels: bool,
        kept: &mut [bool],
    ) -> Result<()> {
        let wanted = fold(&self.value);
        let values = column.values();
        let alike: Vec<bool> = values.iter().map(|value| fold(value) == wanted).collect();
        let spellings = || values.iter().zip(&alike).filter(|pair| *pair.1).map(|pair| pair.0);
        // Identifiers such as 1.1 and 1.10 differ, so an exact match stands unless folding is asked for.
        let matches: Vec<bool> = match fold_labels {
            true => alike.clone(),
            false => values.iter().map(|value| value == self.value).collect(),
        };
        let absent = !matches.contains(&true);
        // `site!="south"` and `site!=south,east` would drop nothing, and say nothing.
        let mut parts =
            self.value.split([',', ';', '|']).map(|part| part.trim().trim_matches(['"', '\'']));
        let is_value = |part: &&str| !part.is_empty() && values.iter().any(|value| value == *part);
        if let Some(part) = parts.find(is_value).filter(|_| absent && self.negated) {
            return Err(Error::new(format!("the filter `{self}` drops no row")).fix(format!(
                "give each value a filter of its own, without inner quotes: `{}!={part}`",
                self.column
            )));
        }
        let known = || values.iter().take(10_000);
        let meant = absent
            .then(|| spellings().next().or_else(|| known().find(|it| is_slip(&self.value, it))))
            .flatten();
        if absent && (!self.negated || meant.is_some()) {
            let fix = match meant.or_else(|| nearest(&self.value, &Vec::from_iter(known()))) {
                Some(value) => format!("did you mean {}?", quoted(value)),
                None => "use one of those values".into(),
            };
            let outcome = if self.negated { "drops" } else { "keeps" };
            return Err(Error::new(format!("the filter `{self}` {outcome} no row"))
                .detail(format!("{} holds {}", quoted(column.name()), listed(values.iter(), 12)))
                .fix(fix));
        }
        for (kept, &code) in kept.iter_mut().zip(column.codes()) {
            *kept &= matches[code as usize] != self.negated;
        }
        if !kept.contains(&true) {
            return Err(Error::new(format!("the filter `{self}` keeps no row")).fix(
                "a row must pass every filter; to keep several values, drop the others with `!=`",
            ));
        }
        Ok(())
    }
}

/// Whether `typed` looks like a misspelling of `value`. Ids that differ in a digit are different ids.
fn is_slip(typed: &str, value: &str) -> bool {
    let [typed, value] = [typed, value].map(name_key);
    let digits = |text: &str| String::from_iter(text.chars().filter(char::is_ascii_digit));
    let length = typed.chars().count().min(value.chars().count());
    let most = (length / 4).min(2);
    digits(&typed) == digits(&value)
        && (1..100).contains(&length)
        && strsim::osa_distance(&typed, &value) <= most
}

/// Says how many rows `filters` dropped.
pub(crate) fn dropped_note(filters: &[Filter], kept: &[bool]) -> Option<Note> {
    let dropped = kept.iter().filter(|kept| !**kept).count();
    let message = format!(
        "Filtering on {} dropped {} of {}.",
        listed(filters.iter().map(Filter::to_string), 8),
        thousands(dropped as u64),
        counted(kept.len() as u64, "row", "rows"),
    );
    (!filters.is_empty()).then(|| Note::new("rows_dropped", message))
}

/// The groups of a `--by` column.
pub(crate) struct Groups {
    /// Sorted, as numbers if they all are.
    pub names: Vec<String>,
    /// The place in `names` for each code of the column.
    pub of_code: Vec<usize>,
}

impl Column {
    /// Deals `records` into the groups that their rows are in.
    pub(crate) fn deal<T: Copy>(
        &self,
        fold_labels: bool,
        records: &[T],
        row: impl Fn(&T) -> u32,
    ) -> Result<Vec<(String, Vec<T>)>> {
        let Groups { names, of_code } = self.groups(fold_labels)?;
        let mut groups: Vec<_> = names.into_iter().map(|name| (name, Vec::new())).collect();
        for record in records {
            groups[of_code[self.codes()[row(record) as usize] as usize]].1.push(*record);
        }
        Ok(groups)
    }

    pub(crate) fn groups(&self, fold_labels: bool) -> Result<Groups> {
        let values = self.values();
        if values.len() > MAX_GROUPS {
            let (name, count) = (quoted(self.name()), thousands(values.len() as u64));
            return Err(Error::new(format!(
                "{name} has {count} values, too many to report on each"
            ))
            .in_file(&self.origin.name)
            .fix(format!(
                "group by a column with at most {} values",
                thousands(MAX_GROUPS as u64)
            )));
        }
        let keys: Vec<String> = values
            .iter()
            .map(|value| if fold_labels { fold(value) } else { value.into() })
            .collect();
        let first_alike =
            |code: usize| keys.iter().position(|key| *key == keys[code]).unwrap_or(code);
        let mut leaders: Vec<usize> =
            (0..keys.len()).filter(|&code| first_alike(code) == code).collect();
        leaders.sort_by_key(|&code| values.get(code as u32));
        if let Ok(numbers) = values.iter().map(str::parse).collect::<Result<Vec<f64>, _>>() {
            leaders.sort_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
        }
        let place =
            |key: &String| leaders.iter().position(|&code| keys[code] == *key).unwrap_or_default();
        Ok(Groups {
            names: leaders.iter().map(|&code| values.get(code as u32).into()).collect(),
            of_code: keys.iter().map(place).collect(),
        })
    }
}
