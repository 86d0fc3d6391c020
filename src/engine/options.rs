//! Every setting for reading a file, in one list that serves flags, policies and callers.

use std::num::NonZeroU32;
use std::sync::Arc;

use serde::Deserialize;

use super::Kind::{self, Labels, Review, Study};
use super::Policy;
use super::setting::Topic::{AnyFile, Only};
use super::setting::{Settings, refusal, settings};
use crate::base::encoding::Encoding;
use crate::base::error::{Error, Result};
use crate::base::wording::unknown;
use crate::interval::{Confidence, Method};
use crate::labels::{Level, SheetOptions};
use crate::measure::IntervalOptions;
use crate::review::{LogOptions, Oversight};
use crate::study::{DeclaredDesign, Loss, OutcomeOptions, ScoreRange, StudyOptions, Workflow};
use crate::table::{
    ColumnName, Columns, Cut, DateOrder, DecimalMark, Filter, Join, List, Mapping, MissingCodes,
    NamedFile, ReadOptions, Recode, Table, assignments, codes, joins,
};

settings! {
    /// How to read a file and take its intervals.
    ///
    /// The settings for reading are the flags of `aided report`, and [`Options::set`] takes
    /// them by name.
    #[derive(Clone, Debug, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct Options {
        /// The chance that each interval covers the truth. By default it is the policy's, or 0.95.
        #[serde(skip)]
        pub confidence: Option<Confidence>,
        /// The method, for the metrics that take it. By default it is each rule's own, or the metric's.
        #[serde(skip)]
        pub method: Option<Method>,
        #[serde(skip)]
        pub(super) oversight: Oversight,
        /// The tables in memory, each under the name by which `join` or `assigned` knows it.
        #[serde(skip)]
        pub(super) tables: Vec<(String, Arc<Columns>)>,
        /// The record of the plan, once it has been read: the sheet of `assigned`, or the rows of a store.
        #[serde(skip)]
        pub(super) record: Option<Table>,
    }

    pub(crate) ids "":
    /// What the file is, when its columns do not tell
    kind: Option<Kind> = ("kind", "KIND", AnyFile);
    /// The sheet of an .xlsx workbook, by name or by number from 1
    sheet: Option<String> = ("sheet", "SHEET", AnyFile);
    /// The encoding of text that is not UTF-8, such as windows-1252
    encoding: Option<Encoding> = ("encoding", "NAME", AnyFile);
    /// Add the columns of a table that has one row for each value of COLUMN (repeatable)
    #[serde(deserialize_with = "joins")]
    join: Vec<Join> = ("join", "FILE:COLUMN", AnyFile);
    /// Make the rows with this SQLite query, in which the files are the table `data`
    sql: Option<String> = ("sql", "QUERY", AnyFile);
    /// Give the query a further table (repeatable)
    #[serde(deserialize_with = "assignments")]
    table: Vec<NamedFile> = ("table", "NAME=FILE", AnyFile);
    /// Read a field from this column, or with `FIELD=` from none (repeatable)
    #[serde(deserialize_with = "assignments")]
    map: Vec<Mapping> = ("map", "FIELD=COLUMN", AnyFile);
    /// The condition in which the output was shown
    with: Option<String> = ("with", "VALUE", Only(Study));
    /// The condition in which the output was not shown
    without: Option<String> = ("without", "VALUE", Only(Study));
    /// Every condition of a study with several, the control first; each pair is compared
    arms: Option<List> = ("arms", "A,B,..", Only(Study));
    /// A design that the file cannot show
    design: Option<DeclaredDesign> = ("design", "DESIGN", Only(Study));
    /// What the tool that people used allowed them to do after seeing the output
    workflow: Option<Workflow> = ("workflow", "WORKFLOW", Only(Study));
    /// The positive label, for sensitivity, specificity and AUC [default: 1, true or yes]
    positive: Option<String> = ("positive", "LABEL", Only(Study));
    /// The least and the most that a score could be, chosen before the data was seen
    score_range: Option<ScoreRange> = ("score-range", "LOW:HIGH", Only(Study));
    /// Move a score outside its range to the nearer end, so that claims are about the clipped score
    clip: bool = ("clip", "", Only(Study));
    /// Score each numeric decision by its distance from the reference
    loss: Option<Loss> = ("loss", "LOSS", Only(Study));
    /// The chance with which a crossed study showed the output on each case, for `two_way`
    aided_chance: Option<f64> = ("aided-chance", "CHANCE", Only(Study));
    /// Turn a score into a label: HIGH at or above the threshold (repeatable)
    #[serde(deserialize_with = "assignments")]
    cut: Vec<Cut> = ("cut", "FIELD=THRESHOLD:LOW:HIGH", AnyFile);
    /// Codes that stand for no answer, such as -99 (repeatable)
    #[serde(deserialize_with = "codes")]
    missing: Vec<List> = ("missing", "CODE,..", AnyFile);
    /// Keep the rows with this value, or with `!=` drop them (repeatable)
    #[serde(rename = "where", deserialize_with = "assignments")]
    filters: Vec<Filter> = ("where", "COLUMN=VALUE", AnyFile);
    /// Repeat the report for each value of this column
    by: Option<String> = ("by", "COLUMN", AnyFile);
    /// Let the reference differ between the rows of one case
    reference_per_row: bool = ("reference-per-row", "", Only(Study));
    /// Take labels as equal when they differ only in case, Unicode form or spelling of a number
    fold_labels: bool = ("fold-labels", "", AnyFile);
    /// Read the label OLD as NEW (repeatable)
    #[serde(deserialize_with = "assignments")]
    recode: Vec<Recode> = ("recode", "OLD=NEW", AnyFile);
    /// Decisions that are wrong answers, though no reference uses them; `all` for every such one
    #[serde(deserialize_with = "codes")]
    wrong: Vec<List> = ("wrong", "LABEL,..", Only(Study));
    /// Take ids as the same when they differ only in case, spacing or spelling of a number
    fold_ids: bool = ("fold-ids", "", AnyFile);
    /// Take ids as different even when they differ only in case, spacing or spelling of a number
    distinct_ids: bool = ("distinct-ids", "", AnyFile);
    /// The organiser's sheet from `aided assign`
    assigned: Option<String> = ("assigned", "SHEET", Only(Study));
    /// Decisions or labels that the file lacks were never asked for
    absent_by_design: bool = ("absent-by-design", "", AnyFile);
    /// The columns mean what they seem to, although the results suggest otherwise
    columns_checked: bool = ("columns-checked", "", AnyFile);
    /// The values of this column were fixed before the work began (repeatable)
    #[serde(deserialize_with = "assignments")]
    planned: Vec<ColumnName> = ("planned", "COLUMN", AnyFile);
    /// How to read a date such as 01/02/2025, when the file does not show it
    dates: Option<DateOrder> = ("dates", "ORDER", AnyFile);
    /// The decimal mark in a number such as 1,234, when the file does not show it
    decimal: Option<DecimalMark> = ("decimal", "MARK", AnyFile);
    /// Where an item's reviews have equal or empty times, they came in the order of the rows
    rows_in_order: bool = ("rows-in-order", "", Only(Review));
    /// An approval that follows an edit is of the edited proposal, so the error did not get through
    edits_stand: bool = ("edits-stand", "", Only(Review));
    /// What an hour of review costs
    hourly_cost: Option<f64> = ("hourly-cost", "AMOUNT", Only(Review));
    /// What one error that gets through costs
    error_cost: Option<f64> = ("error-cost", "AMOUNT", Only(Review));
    /// Several rows for one item and rater make a set of labels
    multi_label: bool = ("multi-label", "", Only(Labels));
    /// The text between several labels in one cell, or `none`; it implies --multi-label
    label_separator: Option<String> = ("label-separator", "TEXT", Only(Labels));
    /// The raters' columns, in a sheet that has one for each [default: all that are not otherwise used]
    raters: Option<List> = ("raters", "A,B,..", Only(Labels));
    /// The raters who are models, or the name of a file whose raters are all models
    models: Option<List> = ("models", "A,B,..", Only(Labels));
    /// Every label of an ordered scale, from lowest to highest
    scale: Option<List> = ("scale", "A,B,..", Only(Labels));
    /// How far apart two labels are [default: ordinal with --scale, or else nominal]
    level: Option<Level> = ("level", "LEVEL", Only(Labels));
    /// On an ordered scale, let two labels agree when they are at most N steps apart
    within: Option<u32> = ("within", "N", Only(Labels));
    /// The labels which mean that a person must handle the item
    gates: Option<List> = ("gates", "A,B,..", Only(Labels));
    /// Labels that should never be given together (repeatable)
    exclusive: Vec<List> = ("exclusive", "A,B", Only(Labels));
    /// The most labels that a rater could give one item
    max_labels: Option<NonZeroU32> = ("max-labels", "N", Only(Labels));
    /// The most people who could rate one item
    max_raters: Option<NonZeroU32> = ("max-raters", "N", Only(Labels));
    /// The most items that one group could hold
    max_group_size: Option<NonZeroU32> = ("max-group-size", "N", Only(Labels));
}

impl Options {
    /// Gives one setting as its flag would: `set("where", "site!=south")` is `--where site!=south`.
    ///
    /// A name may have `_` in place of `-`. A switch takes `true` or `false`, and a flag that can be
    /// repeated is set once for each value.
    pub fn set(mut self, name: &str, value: impl ToString) -> Result<Self> {
        let value = value.to_string();
        match self.try_set(&name.replace('_', "-"), &value) {
            Some(Ok(())) => Ok(self),
            Some(Err(fix)) => Err(refusal(name, &value, fix)),
            None => {
                let names: Vec<_> = Self::SETTINGS.iter().map(|setting| setting.name).collect();
                Err(unknown("setting", name, &names))
            }
        }
    }

    /// As the setting `assigned`, for an organiser's sheet in memory.
    #[must_use]
    pub fn assigned_table(mut self, sheet: Columns) -> Self {
        const NAME: &str = "the assigned table in memory";
        self.tables.retain(|table| table.0 != NAME);
        self.tables.push((NAME.into(), sheet.into()));
        Self { assigned: Some(NAME.into()), ..self }
    }

    /// As the setting `join`, for a table in memory. By default the `key` is the one column that
    /// both tables have.
    #[must_use]
    pub fn join_table(mut self, table: Columns, key: Option<&str>) -> Self {
        let name = format!("joined table {} in memory", self.join.len() + 1);
        self.join.push(Join { file: name.clone().into(), column: key.unwrap_or_default().into() });
        self.tables.push((name, table.into()));
        self
    }

    /// Whether the flag of this name can be given several times, each with a value of its own.
    pub fn can_repeat(name: &str) -> bool {
        let name = name.replace('_', "-");
        Self::SETTINGS.iter().any(|setting| setting.name == name && setting.repeats)
    }

    /// These options, with the confidence and the `input:` of `policy` for whatever they leave unsaid.
    #[must_use]
    pub fn over(&self, policy: &Policy) -> Self {
        let mut options = self.clone();
        options.fill_from(&policy.input);
        options.confidence = self.confidence.or(policy.input.confidence);
        options.oversight = policy.input.oversight.clone();
        options
    }

    pub(crate) fn without_filters(&self) -> Self {
        Self { filters: Vec::new(), ..self.clone() }
    }

    pub(super) fn for_intervals(&self) -> IntervalOptions {
        let (confidence, method) = (self.confidence.unwrap_or_default(), self.method);
        IntervalOptions { confidence, method, ..IntervalOptions::default() }
    }

    pub(crate) fn for_reader(&self) -> ReadOptions {
        ReadOptions {
            sheet: self.sheet.clone(),
            encoding: self.encoding,
            joins: self.join.clone(),
            sql: self.sql.clone(),
            named_files: self.table.clone(),
            tables: self.tables.clone(),
            is_verbatim: false,
            skips_remarks: self.assigned.is_some(),
            map: self.map.clone(),
            cut: self.cut.clone(),
            missing: MissingCodes::new(self.missing.iter().flat_map(|list| &list.0)),
            filters: self.filters.clone(),
            fold_labels: self.fold_labels,
            recode: self.recode.clone(),
            fold_ids: self.fold_ids,
            distinct_ids: self.distinct_ids,
            absent_by_design: self.absent_by_design,
            columns_checked: self.columns_checked,
            planned: self.planned.iter().map(|name| name.0.clone()).collect(),
            supposed: Vec::new(),
            dates: self.dates,
            decimal: self.decimal,
            flags: self.flags().into_iter().map(|(flag, _)| flag).collect(),
            command: None,
        }
    }

    /// The record of the plan, if there is one.
    pub(super) fn assigned_sheet(&self) -> Result<Option<Table>> {
        let (dates, decimal, tables) = (self.dates, self.decimal, self.tables.clone());
        let plain = ReadOptions { dates, decimal, tables, ..ReadOptions::default() };
        let read_sheet = |path: &String| {
            // `assign` writes UTF-8, whatever the encoding of the files that come back.
            Table::read(path.as_ref(), &plain).map_err(|error| {
                match error.suggested_fix().is_some_and(|fix| fix.contains("--encoding")) {
                    true => error.fix("save the organiser's sheet as UTF-8"),
                    false => error,
                }
            })
        };
        self.record.clone().map(Ok).or_else(|| self.assigned.as_ref().map(read_sheet)).transpose()
    }

    pub(crate) fn for_study(&self) -> Result<StudyOptions> {
        let Self { with, without, reference_per_row, .. } = self.clone();
        if let Some(chance) = self.aided_chance.filter(|chance| !(0.001..=0.999).contains(chance)) {
            return Err(Error::new(format!("--aided-chance cannot be {chance}"))
                .fix("give a number from 0.001 to 0.999"));
        }
        let Self { positive, score_range, clip, loss, design, aided_chance, .. } = self.clone();
        Ok(StudyOptions {
            outcomes: OutcomeOptions { positive, score_range, clip, loss },
            design,
            workflow: self.workflow,
            aided_chance,
            arms: self.arms.iter().flat_map(|list| list.0.clone()).collect(),
            read: self.for_reader(),
            with,
            without,
            reference_per_row,
            wrong: self.wrong.iter().flat_map(|list| list.0.clone()).collect(),
            assigned: self.assigned_sheet()?,
            is_from_sheets: false,
        })
    }

    pub(super) fn for_review(&self) -> LogOptions {
        let Self { rows_in_order, edits_stand, hourly_cost, error_cost, oversight, .. } =
            self.clone();
        LogOptions {
            read: self.for_reader(),
            rows_in_order,
            edits_stand,
            hourly_cost,
            error_cost,
            oversight,
        }
    }

    pub(super) fn for_labels(&self) -> SheetOptions {
        let own = self.clone();
        SheetOptions {
            read: self.for_reader(),
            selected_on: own.filters.iter().map(|it| it.column().into()).chain(own.by).collect(),
            has_no_missing_codes: own
                .missing
                .iter()
                .any(|list| list.0.iter().all(String::is_empty)),
            multi_label: own.multi_label,
            label_separator: own.label_separator,
            raters: own.raters,
            models: own.models,
            within: own.within,
            scale: own.scale,
            level: own.level,
            gates: own.gates,
            exclusive: own.exclusive,
            max_labels: own.max_labels,
            max_raters: own.max_raters,
            max_group_size: own.max_group_size,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(yaml: &str) -> Options {
        crate::base::yaml::parse(yaml, "policy.yaml").unwrap()
    }

    fn flags(options: &Options) -> String {
        options.flags().iter().map(|(flag, _)| flag.to_string()).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn scalars_of_any_type_keep_their_text() {
        let options = parse(
            "with: 1\nwithout: false\nwhere: {slide: 1.10, ok: true, n: 007}\nmap:\n  order:\n",
        );
        assert_eq!(
            flags(&options),
            "--map order= --with 1 --without false --where slide=1.10 --where ok=true --where n=007"
        );
    }

    #[test]
    fn a_flag_replaces_only_its_own_field_or_column() {
        let policy = parse("map: {person: a, case: b}\nwhere: [game!=-1, arm=A]\nwith: x\n");
        let mut options = parse("map: case=c\nwhere: {Arm: B}\ncut: {output: '0.5:0:1'}\n");
        options.fill_from(&policy);
        assert_eq!(
            flags(&options),
            "--map person=a --map case=c --with x --cut output=0.5:0:1 --where 'game!=-1' --where Arm=B"
        );
    }
}
