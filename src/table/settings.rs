//! How to read a file: the flags, and the same settings under a policy's `input:`.

use std::num::NonZeroU32;

use serde::Deserialize;

use super::filter::Filter;
use super::missing::MissingCodes;
use super::setting_values::{
    Cut, DateOrder, DecimalMark, Level, List, Mapping, assignments, codes,
};
use super::spelling::{name_key, shell_word};
use crate::engine::Kind;

#[derive(Clone, Debug, Default, PartialEq, clap::Args, Deserialize)]
#[command(next_help_heading = "Reading the file")]
#[group(id = "input_settings")]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Settings {
    /// What the file is, when its columns do not tell
    #[arg(long)]
    pub kind: Option<Kind>,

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

    /// Codes that stand for no answer, such as -99 (repeatable)
    #[arg(long, value_name = "CODE,..", allow_hyphen_values = true)]
    #[serde(deserialize_with = "codes")]
    pub missing: Vec<List>,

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

    /// What an hour of review costs
    #[arg(long, value_name = "AMOUNT", help_heading = REVIEW)]
    pub hourly_cost: Option<f64>,

    /// What one error that gets through costs
    #[arg(long, value_name = "AMOUNT", help_heading = REVIEW)]
    pub error_cost: Option<f64>,

    /// Several rows for one item and rater make a set of labels
    #[arg(long, help_heading = LABELS)]
    pub multi_label: bool,

    /// What stands between several labels in one cell, or `none`; it implies --multi-label
    #[arg(long, value_name = "TEXT", help_heading = LABELS)]
    pub label_separator: Option<String>,

    /// In a sheet with one column a rater, those columns [default: all that are not otherwise used]
    #[arg(long, value_name = "A,B,..", help_heading = LABELS)]
    pub raters: Option<List>,

    /// Every label of an ordered scale, from lowest to highest
    #[arg(long, value_name = "A,B,..", allow_hyphen_values = true, help_heading = LABELS)]
    pub scale: Option<List>,

    /// How far apart two labels are [default: ordinal with --scale, or else nominal]
    #[arg(long, help_heading = LABELS)]
    pub level: Option<Level>,

    /// The labels that keep an item with a person
    #[arg(long, value_name = "A,B,..", help_heading = LABELS)]
    pub gates: Option<List>,

    /// Labels that should never be given together (repeatable)
    #[arg(long, value_name = "A,B", help_heading = LABELS)]
    pub exclusive: Vec<List>,

    /// The most labels that a rater could give one item
    #[arg(long, value_name = "N", help_heading = LABELS)]
    pub max_labels: Option<NonZeroU32>,

    /// The most people who could rate one item
    #[arg(long, value_name = "N", help_heading = LABELS)]
    pub max_raters: Option<NonZeroU32>,

    /// The most items that one group could hold
    #[arg(long, value_name = "N", help_heading = LABELS)]
    pub max_group_size: Option<NonZeroU32>,
}

const REVIEW: &str = "Review logs";
const LABELS: &str = "Label sheets";

impl Settings {
    pub(crate) fn missing_codes(&self) -> MissingCodes {
        MissingCodes::new(self.missing.iter().flat_map(|list| &list.0))
    }

    /// These flags over a policy's settings. A `--map`, `--cut` or `--where` replaces only what
    /// the policy says of the same field or column.
    pub(crate) fn over(self, policy: &Self) -> Self {
        Self {
            sheet: self.sheet.or_else(|| policy.sheet.clone()),
            map: merged(self.map, &policy.map, |mapping| &mapping.field),
            with: self.with.or_else(|| policy.with.clone()),
            without: self.without.or_else(|| policy.without.clone()),
            cut: merged(self.cut, &policy.cut, |cut| &cut.field),
            missing: if self.missing.is_empty() { policy.missing.clone() } else { self.missing },
            filters: merged(self.filters, &policy.filters, Filter::column),
            by: self.by.or_else(|| policy.by.clone()),
            reference_per_row: self.reference_per_row || policy.reference_per_row,
            fold_labels: self.fold_labels || policy.fold_labels,
            dates: self.dates.or(policy.dates),
            decimal: self.decimal.or(policy.decimal),
            kind: self.kind.or(policy.kind),
            hourly_cost: self.hourly_cost.or(policy.hourly_cost),
            error_cost: self.error_cost.or(policy.error_cost),
            multi_label: self.multi_label || policy.multi_label,
            label_separator: self.label_separator.or_else(|| policy.label_separator.clone()),
            raters: self.raters.or_else(|| policy.raters.clone()),
            scale: self.scale.or_else(|| policy.scale.clone()),
            level: self.level.or(policy.level),
            gates: self.gates.or_else(|| policy.gates.clone()),
            exclusive: if self.exclusive.is_empty() {
                policy.exclusive.clone()
            } else {
                self.exclusive
            },
            max_labels: self.max_labels.or(policy.max_labels),
            max_raters: self.max_raters.or(policy.max_raters),
            max_group_size: self.max_group_size.or(policy.max_group_size),
        }
    }

    /// These settings as flags: each with its value, and the kind that it is for, if only one.
    pub(crate) fn flags(&self) -> Vec<(&'static str, Option<String>, Option<Kind>)> {
        let mut flags = Vec::new();
        let mut add = |kind, name, values: Vec<String>| {
            flags.extend(values.into_iter().map(|value| (name, Some(value), kind)))
        };
        let (study, review, labels) = (Some(Kind::Study), Some(Kind::Review), Some(Kind::Labels));
        let joined = |list: &List| list.0.join(",");
        let cut =
            |Cut { field, threshold, low, high }: &Cut| format!("{field}={threshold}:{low}:{high}");
        add(None, "kind", texts(self.kind.iter().map(word)));
        add(None, "sheet", texts(&self.sheet));
        add(None, "map", texts(self.map.iter().map(|map| format!("{}={}", map.field, map.column))));
        add(study, "with", texts(&self.with));
        add(study, "without", texts(&self.without));
        add(None, "cut", texts(self.cut.iter().map(cut)));
        add(None, "missing", texts(self.missing.iter().map(joined)));
        add(None, "where", texts(&self.filters));
        add(None, "by", texts(&self.by));
        add(None, "dates", texts(self.dates.iter().map(word)));
        add(None, "decimal", texts(self.decimal.iter().map(word)));
        add(review, "hourly-cost", texts(self.hourly_cost));
        add(review, "error-cost", texts(self.error_cost));
        add(labels, "label-separator", texts(&self.label_separator));
        add(labels, "raters", texts(self.raters.iter().map(joined)));
        add(labels, "scale", texts(self.scale.iter().map(joined)));
        add(labels, "level", texts(self.level.iter().map(word)));
        add(labels, "gates", texts(self.gates.iter().map(joined)));
        add(labels, "exclusive", texts(self.exclusive.iter().map(joined)));
        add(labels, "max-labels", texts(self.max_labels));
        add(labels, "max-raters", texts(self.max_raters));
        add(labels, "max-group-size", texts(self.max_group_size));
        let switches = [
            (self.reference_per_row, "reference-per-row", study),
            (self.fold_labels, "fold-labels", None),
            (self.multi_label, "multi-label", labels),
        ];
        flags.extend(
            switches
                .into_iter()
                .filter(|switch| switch.0)
                .map(|(_, name, kind)| (name, None, kind)),
        );
        flags
    }

    /// A command that checks `file` under these settings, for a user to paste.
    pub(super) fn command_line(&self, file: &str) -> String {
        let mut line = format!("aided check {}", shell_word(file));
        for (name, value, _) in self.flags() {
            line += &format!(" --{name}");
            line.extend(value.map(|value| format!(" {}", shell_word(&value))));
        }
        line
    }
}

fn texts(values: impl IntoIterator<Item: ToString>) -> Vec<String> {
    values.into_iter().map(|value| value.to_string()).collect()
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

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(yaml: &str) -> Settings {
        crate::base::yaml::parse(yaml, "policy.yaml").unwrap()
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
