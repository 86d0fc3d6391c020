//! Filters, declarations and overrides, with their columns and without their values.

use super::sentences::count_after;
use crate::engine::{Facts, Report};
use crate::table::{fold, quoted};

const HIDDEN: &str = "…";
/// The settings whose values are numbers or words of our own.
const PLAIN: [&str; 10] = [
    "aided-chance",
    "dates",
    "decimal",
    "design",
    "kind",
    "level",
    "loss",
    "score-range",
    "within",
    "workflow",
];

pub(super) struct Mask {
    /// A label sheet may have a column for each rater, which is then headed by a person's name.
    raters: Vec<String>,
    rule_ids: Vec<String>,
}

impl Mask {
    pub(super) fn of(report: &Report) -> Self {
        let raters = match &report.facts {
            Facts::Labels(facts) => {
                let scored = facts.people_against_key.iter().map(|score| &score.person);
                facts.matrix.raters.iter().chain(scored).map(|name| fold(name)).collect()
            }
            Facts::Study(_) | Facts::Review(_) => Vec::new(),
        };
        Self { raters, rule_ids: report.rules.iter().map(|rule| rule.id.clone()).collect() }
    }

    pub(super) fn column<'a>(&self, name: &'a str) -> &'a str {
        if self.raters.contains(&fold(name)) { HIDDEN } else { name }
    }

    /// `site!=south` becomes `site!=…`.
    pub(super) fn filter(&self, filter: &str) -> String {
        let Some((left, _)) = filter.split_once('=') else { return HIDDEN.into() };
        let (column, sign) = left.strip_suffix('!').map_or((left, "="), |column| (column, "!="));
        format!("{}{sign}{HIDDEN}", self.column(column))
    }

    /// The columns and the counts in the message of the note `rows_dropped`.
    pub(super) fn dropped_rows(&self, message: &str) -> String {
        let (filters, end) = message.rsplit_once(" dropped").unwrap_or_default();
        let filters =
            filters.strip_prefix("Filtering on `").into_iter().flat_map(|it| it.split("`, `"));
        let filters: Vec<_> = filters.map(|filter| quoted(&self.filter(filter))).collect();
        match (count_after(end, " "), count_after(end, " of ")) {
            (Some(dropped), Some(all)) if !filters.is_empty() => {
                format!("Filtering on {} dropped {dropped} of {all} rows.", filters.join(", "))
            }
            _ => "A filter dropped some rows.".into(),
        }
    }

    pub(super) fn declaration(&self, declaration: &str) -> String {
        let is_key = |(key, place): (&str, &str)| {
            let is_of_rule = |id| self.rule_ids.iter().any(|known| known == id);
            key.chars().all(|c| c.is_ascii_lowercase() || c == '_')
                && (place.is_empty() || place.strip_prefix(" in rule ").is_some_and(is_of_rule))
        };
        match declaration.split_once(": true").is_some_and(is_key) {
            true => declaration.into(),
            false => self.flag(declaration),
        }
    }

    pub(super) fn overriding(&self, sentence: &str) -> String {
        let about_flag = |[start, end]: [&str; 2]| {
            let flag = sentence.strip_prefix(start)?.strip_suffix(end)?;
            Some(format!("{start}{}{end}", self.flag(flag)))
        };
        let forms = [
            ["A flag replaced the policy's `", "`."],
            ["The filter `", "` came from a flag, and is not in the policy."],
            ["The sealed policy does not have `", "`."],
            ["The sealed policy has `", "`, and this gate does not."],
        ];
        let is_plain = [
            "A flag set the confidence to ",
            "A flag set the method of rule ",
            "The sealed rule `",
            "The sealed confidence ",
            "The sealed policy has no rule `",
            "The plan or its policy ",
        ]
        .iter()
        .any(|start| sentence.starts_with(start));
        let other = if is_plain { sentence } else { "A flag overrode the policy." };
        forms.into_iter().find_map(about_flag).unwrap_or_else(|| other.into())
    }

    /// A flag as a command line gives it.
    fn flag(&self, flag: &str) -> String {
        let Some(flag) = flag.strip_prefix("--") else { return HIDDEN.into() };
        let Some((name, value)) = flag.split_once(' ') else { return format!("--{flag}") };
        let value = shlex::split(value).unwrap_or_default().concat();
        let value = match (name, value.split_once('=')) {
            ("where" | "cut", _) => self.filter(&value),
            ("map", Some((field, column))) => format!("{field}={}", self.column(column)),
            ("planned" | "by", _) => self.column(&value).into(),
            _ if PLAIN.contains(&name) => value,
            _ => HIDDEN.into(),
        };
        format!("--{name} {value}")
    }
}
