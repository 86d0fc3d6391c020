//! How to read a file: the flags, and the same settings under a policy's `input:`.

use std::fmt;
use std::marker::PhantomData;
use std::str::FromStr;

use serde::Deserialize;
use serde::de::{self, Deserializer};

use super::filter::Filter;
use super::spelling::{name_key, shell_word};

#[derive(Clone, Debug, Default, PartialEq, clap::Args, Deserialize)]
#[command(next_help_heading = "Reading the file")]
#[group(id = "input_settings")]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// The sheet of an .xlsx workbook, by name or by number from 1
    #[arg(long, value_name = "SHEET")]
    pub sheet: Option<String>,

    /// Read a field from this column; `FIELD=` ignores a column of that name (repeatable)
    #[arg(long, value_name = "FIELD=COLUMN")]
    #[serde(deserialize_with = "assignments")]
    pub map: Vec<Mapping>,

    /// The condition in which the output was shown
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    pub with: Option<String>,

    /// The condition in which the output was not shown
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    pub without: Option<String>,

    /// Turn a score into a label: HIGH at or above the threshold (repeatable)
    #[arg(long, value_name = "FIELD=THRESHOLD:LOW:HIGH")]
    #[serde(deserialize_with = "assignments")]
    pub cut: Vec<Cut>,

    /// Keep the rows with this value, or with `!=` drop them (repeatable; all must hold)
    #[arg(long = "where", value_name = "COLUMN=VALUE")]
    #[serde(rename = "where", deserialize_with = "assignments")]
    pub filters: Vec<Filter>,

    /// Repeat the report for each value of this column
    #[arg(long, value_name = "COLUMN")]
    pub by: Option<String>,

    /// Let the reference differ between the rows of one case
    #[arg(long)]
    pub reference_per_row: bool,

    /// Take labels as equal when they differ only in case, Unicode form or spelling of a number
    #[arg(long)]
    pub fold_labels: bool,

    /// How to read a date such as 01/02/2025, when the file does not show it
    #[arg(long, value_name = "ORDER")]
    pub dates: Option<DateOrder>,

    /// The decimal mark in a number such as 1,234, when the file does not show it
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<DecimalMark>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum DateOrder {
    #[serde(alias = "day_first")]
    DayFirst,
    #[serde(alias = "month_first")]
    MonthFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum DecimalMark {
    Point,
    Comma,
}

/// One `--map`. An empty column leaves the field unread.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mapping {
    pub field: String,
    pub column: String,
}

/// One `--cut`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cut {
    pub field: String,
    pub threshold: f64,
    pub low: String,
    pub high: String,
}

impl Settings {
    /// These flags over a policy's settings. A `--map`, `--cut` or `--where` replaces only what
    /// the policy says of the same field or column.
    pub(crate) fn over(self, policy: &Self) -> Self {
        Self {
            sheet: self.sheet.or_else(|| policy.sheet.clone()),
            map: merged(self.map, &policy.map, |mapping| &mapping.field),
            with: self.with.or_else(|| policy.with.clone()),
            without: self.without.or_else(|| policy.without.clone()),
            cut: merged(self.cut, &policy.cut, |cut| &cut.field),
            filters: merged(self.filters, &policy.filters, Filter::column),
            by: self.by.or_else(|| policy.by.clone()),
            reference_per_row: self.reference_per_row || policy.reference_per_row,
            fold_labels: self.fold_labels || policy.fold_labels,
            dates: self.dates.or(policy.dates),
            decimal: self.decimal.or(policy.decimal),
        }
    }

    /// A command that checks `file` under these settings, for a user to paste.
    pub(super) fn command_line(&self, file: &str) -> String {
        let mut line = format!("aided check {}", shell_word(file));
        let mut flag =
            |name: &str, value: &str| line += &format!(" --{name} {}", shell_word(value));
        self.sheet.iter().for_each(|sheet| flag("sheet", sheet));
        self.map.iter().for_each(|map| flag("map", &format!("{}={}", map.field, map.column)));
        self.with.iter().for_each(|value| flag("with", value));
        self.without.iter().for_each(|value| flag("without", value));
        for Cut { field, threshold, low, high } in &self.cut {
            flag("cut", &format!("{field}={threshold}:{low}:{high}"));
        }
        self.filters.iter().for_each(|filter| flag("where", &filter.to_string()));
        self.by.iter().for_each(|column| flag("by", column));
        self.dates.iter().for_each(|order| flag("dates", &word(order)));
        self.decimal.iter().for_each(|mark| flag("decimal", &word(mark)));
        line += if self.reference_per_row { " --reference-per-row" } else { "" };
        line += if self.fold_labels { " --fold-labels" } else { "" };
        line
    }
}

fn word(choice: &impl clap::ValueEnum) -> String {
    choice.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
}

fn merged<T: Clone>(flags: Vec<T>, policy: &[T], name: impl Fn(&T) -> &str) -> Vec<T> {
    let replaced = |old: &T| flags.iter().any(|new| name_key(name(new)) == name_key(name(old)));
    let mut all: Vec<T> = policy.iter().filter(|old| !replaced(old)).cloned().collect();
    all.extend(flags);
    all
}

impl FromStr for Mapping {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (field, column) =
            text.split_once('=').ok_or("write FIELD=COLUMN, such as person=participant")?;
        Ok(Self { field: field.trim().into(), column: column.trim().into() })
    }
}

impl FromStr for Cut {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "write FIELD=THRESHOLD:LOW:HIGH, such as output=0.5:no:yes";
        let (field, rule) = text.split_once('=').ok_or(FORM)?;
        let [threshold, low, high] = rule.split(':').map(str::trim).collect::<Vec<_>>()[..] else {
            return Err(FORM.into());
        };
        let threshold = threshold.parse().ok().filter(|number: &f64| number.is_finite());
        let threshold = threshold.ok_or("the threshold must be a number, such as 0.5")?;
        if low.is_empty() || high.is_empty() || low == high {
            return Err("LOW and HIGH must be two different labels".into());
        }
        Ok(Self { field: field.trim().into(), threshold, low: low.into(), high: high.into() })
    }
}

/// Reads `{name: value}`, `[name=value]` or `name=value` as the flags would be read.
pub(super) fn assignments<'de, D, T>(from: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err = String>,
{
    struct Assignments<T>(PhantomData<T>);

    impl<'de, T: FromStr<Err = String>> de::Visitor<'de> for Assignments<T> {
        type Value = Vec<T>;

        fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            out.write_str("`{name: value}` or a list of `name=value`")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
            Ok(vec![text.parse().map_err(E::custom)?])
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
            let mut all = Vec::new();
            while let Some(text) = list.next_element::<String>()? {
                all.push(text.parse().map_err(de::Error::custom)?);
            }
            Ok(all)
        }

        fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Vec<T>, A::Error> {
            let mut all = Vec::new();
            while let Some((name, value)) = map.next_entry::<String, Option<String>>()? {
                let text = format!("{name}={}", value.unwrap_or_default());
                all.push(text.parse().map_err(de::Error::custom)?);
            }
            Ok(all)
        }
    }

    from.deserialize_any(Assignments(PhantomData))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(yaml: &str) -> Settings {
        crate::yaml::parse(yaml, "policy.yaml").unwrap()
    }

    #[test]
    fn scalars_of_any_type_keep_their_text() {
        let settings = parse(
            "with: 1\nwithout: false\nwhere: {slide: 1.10, ok: true, n: 007}\nmap:\n  order:\n",
        );
        assert_eq!(
            settings.command_line("my file.csv"),
            "aided check 'my file.csv' --map order= --with 1 --without false \
             --where slide=1.10 --where ok=true --where n=007"
        );
    }

    #[test]
    fn a_flag_replaces_only_its_own_field_or_column() {
        let policy = parse("map: {person: a, case: b}\nwhere: [game!=-1, arm=A]\nwith: x\n");
        let flags = parse("map: case=c\nwhere: {Arm: B}\ncut: {output: '0.5:0:1'}\n");
        assert_eq!(
            flags.over(&policy).command_line("f"),
            "aided check f --map person=a --map case=c --with x --cut output=0.5:0:1 \
             --where 'game!=-1' --where Arm=B"
        );
    }
}
