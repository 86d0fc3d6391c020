//! The options of the reader, which are the same for every kind of file.

use std::sync::Arc;

use super::filter::Filter;
use super::in_memory::Columns;
use super::missing::MissingCodes;
use super::origin::Origin;
use super::recode::Recode;
use super::setting_values::{Cut, DateOrder, DecimalMark, Join, Mapping, NamedFile};
use super::spelling::{name_key, shell_word};
use crate::base::encoding::Encoding;

#[derive(Clone, Debug, Default)]
pub(crate) struct ReadOptions {
    pub sheet: Option<String>,
    pub encoding: Option<Encoding>,
    pub joins: Vec<Join>,
    pub sql: Option<String>,
    /// The further tables of the query.
    pub named_files: Vec<NamedFile>,
    /// The tables in memory that settings name in place of files.
    pub tables: Vec<(String, Arc<Columns>)>,
    /// An apostrophe before what looks like a formula is part of the text, and not a mark.
    pub is_verbatim: bool,
    /// A workbook's cells to the right of its header are remarks, and not faults.
    pub skips_remarks: bool,
    pub map: Vec<Mapping>,
    pub cut: Vec<Cut>,
    pub missing: MissingCodes,
    pub filters: Vec<Filter>,
    pub fold_labels: bool,
    pub recode: Vec<Recode>,
    /// Ids that differ only in spelling are the same.
    pub fold_ids: bool,
    /// Ids that differ only in spelling are different.
    pub distinct_ids: bool,
    /// What has no row was never asked for.
    pub absent_by_design: bool,
    /// The columns mean what they seem to, however odd the results look.
    pub columns_checked: bool,
    /// The columns and fields whose values were fixed before the work began.
    pub planned: Vec<String>,
    /// The fields that are read from a column only to weigh a doubt, and not because a user said so.
    pub supposed: Vec<&'static str>,
    pub dates: Option<DateOrder>,
    pub decimal: Option<DecimalMark>,
    /// Every setting in force, those of the kind of file too, so that an error can suggest a
    /// whole command.
    pub flags: Vec<Flag>,
    /// The command to add a suggestion to, for a file that `check` does not read.
    pub command: Option<String>,
}

/// One setting as a command line gives it. A switch has no value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Flag {
    pub name: &'static str,
    pub value: Option<String>,
}

impl Flag {
    pub(crate) fn new(name: &'static str, value: impl ToString) -> Self {
        Self { name, value: Some(value.to_string()) }
    }

    pub(crate) fn switch(name: &'static str) -> Self {
        Self { name, value: None }
    }

    /// A `question`, and how this flag says yes to it, in a policy and in a command.
    pub(crate) fn answers(&self, question: &str) -> String {
        let scalar = |text: &str| match !text.is_empty()
            && text.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
            && !text.eq_ignore_ascii_case("null")
        {
            true => text.to_owned(),
            false => serde_json::Value::from(text).to_string(),
        };
        let value = match (self.name, self.value.as_deref()) {
            (_, None) => "true".into(),
            ("map", Some(mapping)) => {
                let (field, column) = mapping.split_once('=').unwrap_or_default();
                format!("{{{field}: {}}}", scalar(column))
            }
            (_, Some(value)) => format!("[{}]", scalar(value)),
        };
        let key = self.name.replace('-', "_");
        format!(
            "{question} If so, add `{key}: {value}` under the policy's `input:`, or give `{self}`."
        )
    }

    /// Whether the two set the same thing. Each `--map` sets its own field.
    fn clashes_with(&self, other: &Self) -> bool {
        let field = |flag: &Self| Some(name_key(flag.value.as_ref()?.split_once('=')?.0));
        self.name == other.name && (self.name != "map" || field(self) == field(other))
    }
}

impl std::fmt::Display for Flag {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "--{}", self.name)?;
        self.value.iter().try_for_each(|value| {
            // After a space, a command would take `-ve` for a flag.
            let looks_like_flag = value.starts_with('-') && value.parse::<f64>().is_err();
            write!(out, "{}{}", if looks_like_flag { '=' } else { ' ' }, shell_word(value))
        })
    }
}

impl ReadOptions {
    pub(crate) fn is_planned(&self, column: &str) -> bool {
        self.planned.iter().any(|planned| name_key(planned) == name_key(column))
    }

    /// Whether `--map` says where `field` is, or that no column holds it.
    pub(crate) fn maps(&self, field: &str) -> bool {
        self.map.iter().any(|mapping| name_key(&mapping.field) == name_key(field))
    }

    /// A command that checks `files`, which are already quoted, with the flags in force and
    /// `suggested`, for a user to paste. If there was no guess for some of them, it gives those flags alone.
    pub(super) fn command_line(&self, files: &str, suggested: &[Flag]) -> String {
        let kept = self.flags.iter().filter(|old| !suggested.iter().any(|it| it.clashes_with(old)));
        let add = |command, flag| format!("{command} {flag}");
        let is_blank = |it: &str| it.ends_with("=COLUMN") || it == "VALUE";
        if suggested.iter().any(|flag| flag.value.as_deref().is_some_and(is_blank)) {
            return suggested.iter().fold("add".into(), add) + ", and fill in the capitals";
        }
        let check = || kept.fold(format!("aided check {files}"), add);
        suggested.iter().fold(self.command.clone().unwrap_or_else(check), add)
    }
}

impl Origin {
    pub(super) fn new(argument: &str, options: &ReadOptions) -> Self {
        Self {
            name: if argument == "-" { "standard input" } else { argument }.into(),
            // A command would take such a name for a flag.
            arguments: match argument.len() > 1 && argument.starts_with('-') {
                true => shell_word(&format!("./{argument}")),
                false => shell_word(argument),
            },
            dates: options.dates,
            decimal: options.decimal,
            is_verbatim: options.is_verbatim,
            keeps_nesting: options.sql.is_some(),
            skips_remarks: options.skips_remarks,
            ..Self::default()
        }
    }
}
