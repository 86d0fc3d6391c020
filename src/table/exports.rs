//! The exports of other tools, recognised so that an error can give the query that reads them.

use super::query::identifier;
use super::{Flag, ReadOptions, Table};
use crate::base::error::{Error, Result};

const LABEL_STUDIO: &str = "SELECT data.id AS item, coalesce(a.value ->> '$.completed_by.id', a.value ->> 'completed_by') AS rater, \
    'human' AS role, c.value AS label, r.value ->> 'from_name' AS question \
    FROM data, json_each(annotations) AS a, json_each(a.value, '$.result') AS r, \
    json_each(coalesce(r.value -> '$.value.choices', r.value -> '$.value.rating')) AS c";
const LABEL_STUDIO_MODELS: &str = " UNION ALL SELECT data.id, coalesce(a.value ->> 'model_version', 'model'), 'model', c.value, r.value ->> 'from_name' \
    FROM data, json_each(predictions) AS a, json_each(a.value, '$.result') AS r, \
    json_each(coalesce(r.value -> '$.value.choices', r.value -> '$.value.rating')) AS c";
const ARGILLA: &str = "SELECT data.id AS item, r.value ->> 'user_id' AS rater, 'human' AS role, r.value ->> 'value' AS label, q.key AS question \
    FROM data, json_each(responses) AS q, json_each(q.value) AS r \
    UNION ALL SELECT data.id, coalesce(q.value ->> 'agent', 'model'), 'model', q.value ->> 'value', q.key FROM data, json_each(suggestions) AS q";
const LANGFUSE: &str = "SELECT s.value ->> 'traceId' AS item, coalesce(s.value ->> 'authorUserId', s.value ->> 'source') AS rater, \
    iif(s.value ->> 'source' = 'ANNOTATION', 'human', 'model') AS role, coalesce(s.value ->> 'stringValue', s.value ->> 'value') AS label, \
    s.value ->> 'name' AS question FROM data, json_each(data.data) AS s";

/// The fields of a study, each with the names that people give its column.
const GUESSES: [(&str, &[&str]); 4] = [
    ("\"case\"", &["case", "case_id", "item", "item_id", "id"]),
    ("condition", &["condition", "cond", "arm"]),
    ("reference", &["reference", "ref", "truth", "gold", "correct_response"]),
    ("output", &["output", "out", "suggestion", "prediction", "ai"]),
];

struct Export {
    tool: &'static str,
    query: String,
    /// Whether its answers are inside lists, so that it can only be misread without a query.
    is_nested: bool,
}

impl Table {
    /// What came of `opening` this table, unless the table is an export that needs a query.
    pub(crate) fn unless_known_export<T>(
        &self,
        opening: Result<T>,
        options: &ReadOptions,
    ) -> Result<T> {
        let is_untried = options.sql.is_none() && options.map.is_empty();
        let lacks_columns = opening.as_ref().is_err_and(|error| error.line().is_none());
        let Some(export) =
            is_untried.then(|| self.export()).flatten().filter(|it| it.is_nested || lacks_columns)
        else {
            return opening;
        };
        let mut error = Error::new(format!(
            "this looks like an export of {}, which needs a query",
            export.tool
        ))
        .in_file(self.name());
        if ["COLUMN", "FIRST"].iter().any(|it| export.query.contains(it)) {
            error =
                error.detail("fill in COLUMN, or FIRST and SECOND for the buttons in their order");
        }
        let quoted = format!(
            "\"{}\"",
            export
                .query
                .replace('\\', "\\\\")
                .replace('"', "\\\"")
                .replace('`', "\\`")
                .replace('$', "\\$")
        );
        // A shell takes `!` in double quotes for its history.
        let flag = if quoted.contains('!') {
            Flag::new("sql", &export.query).to_string()
        } else {
            format!("--sql {quoted}")
        };
        Err(error.fix(format!("{} {flag}", self.command_line(options, &[]))))
    }

    fn export(&self) -> Option<Export> {
        let has = |name: &str| self.header.iter().any(|it| it == name);
        let holds = |name: &str, text: &str| {
            self.column(name).is_some_and(|it| it.stored_texts().data.contains(text))
        };
        let names = || self.header.iter().map(String::as_str);
        let (tool, query, is_nested) = if holds("annotations", "\"result\"") {
            (
                "Label Studio",
                format!(
                    "{LABEL_STUDIO}{}",
                    if holds("predictions", "\"result\"") { LABEL_STUDIO_MODELS } else { "" }
                ),
                true,
            )
        } else if names().any(|it| it.starts_with("responses.") && holds(it, "\"user_id\"")) {
            ("Argilla", ARGILLA.into(), true)
        } else if let Some(question) = names().find_map(|it| it.strip_suffix(".responses.users")) {
            let of = |part: &str| identifier(&format!("{question}.{part}"));
            let mut query = format!(
                "SELECT data.id AS item, {} ->> r.key AS rater, 'human' AS role, r.value AS label FROM data, json_each({}) AS r",
                of("responses.users"),
                of("responses")
            );
            query.extend(has(&format!("{question}.suggestion")).then(|| {
                format!(" UNION ALL SELECT id, 'model', 'model', {} FROM data", of("suggestion"))
            }));
            ("Argilla", query, true)
        } else if holds("data", "\"traceId\"") {
            ("Langfuse", LANGFUSE.into(), true)
        } else if has("WorkerId") && has("HITId") {
            let answer = match names().find(|it| it.starts_with("Answer.")) {
                Some("Answer.taskAnswers") => {
                    self.path_of_answer().map_or("COLUMN".into(), |path| {
                        format!("\"Answer.taskAnswers\" ->> '{}'", path.replace('\'', "''"))
                    })
                }
                other => other.map_or("COLUMN".into(), identifier),
            };
            (
                "Mechanical Turk",
                format!(
                    "SELECT WorkerId AS person, {}, {answer} AS decision, WorkTimeInSeconds AS seconds FROM data",
                    self.guessed("Input.")
                ),
                false,
            )
        } else if has("trial_type") && has("trial_index") {
            let person =
                ["subject", "subject_id", "participant", "participant_id", "PROLIFIC_PID", "file"]
                    .into_iter()
                    .find(|it| has(it))
                    .unwrap_or("COLUMN");
            let answer = if holds("trial_type", "button-response") {
                "json_array('FIRST', 'SECOND') ->> CAST(response AS INTEGER)"
            } else {
                "response"
            };
            let (guessed, case) = (self.guessed(""), self.guess_at("", GUESSES[0].1));
            (
                "jsPsych",
                format!(
                    "SELECT {person} AS person, {guessed}, {answer} AS decision, trial_index AS \"order\", rt / 1000.0 AS seconds FROM data WHERE {case} IS NOT NULL"
                ),
                false,
            )
        } else if has("ResponseId") && has("StartDate") {
            let questions = names().filter(|it| {
                it.starts_with('Q')
                    && it[1..].starts_with(|c: char| c.is_ascii_digit())
                    && !it.contains("Click")
                    && !it.contains("Submit")
            });
            let pairs = Vec::from_iter(
                questions.map(|it| format!("'{}', {}", it.replace('\'', "''"), identifier(it))),
            );
            (
                "Qualtrics",
                format!(
                    "SELECT q.key AS item, ResponseId AS rater, q.value AS label FROM data, json_each(json_object({})) AS q",
                    pairs.join(", ")
                ),
                true,
            )
        } else {
            return None;
        };
        Some(Export { tool, query, is_nested })
    }

    fn guess_at(&self, prefix: &str, names: &[&str]) -> String {
        names
            .iter()
            .find_map(|name| self.column(&format!("{prefix}{name}")))
            .map_or("COLUMN".into(), |it| identifier(it.name()))
    }

    fn guessed(&self, prefix: &str) -> String {
        GUESSES
            .map(|(field, names)| format!("{} AS {field}", self.guess_at(prefix, names)))
            .join(", ")
    }

    /// The path to the first text in the first worker's answers.
    fn path_of_answer(&self) -> Option<String> {
        let answers: serde_json::Value =
            serde_json::from_str(self.column("Answer.taskAnswers")?.text(0)).ok()?;
        let (mut path, mut value) = (String::from("$[0]"), &answers[0]);
        while let Some((key, inner)) = value.as_object().and_then(|it| it.iter().next()) {
            (path, value) = (format!("{path}.{}", identifier(key)), inner);
        }
        value.is_string().then_some(path)
    }
}
