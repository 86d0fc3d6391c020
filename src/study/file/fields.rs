//! The columns of a study, and the words for its two conditions.

use aided_core::Condition;

use super::StudyOptions;
use crate::base::error::{Error, Result};
use crate::table::{
    BadRows, Binding, Column, Cut, Field, Flag, Mapping, ReadOptions, Table, fold, listed,
    name_key, quoted,
};

type Names = &'static [&'static str];

// `participant` is only a hint: in published data it has named a sitting and not a person.
#[rustfmt::skip]
const SHARED: [Field; 5] = [
    Field::required("person", &["person_id"], &[
        "participant_id", "participant", "subject_id", "subject", "worker_id", "worker", "user_id",
        "user", "reader_id", "reader", "rater", "reviewer", "annotator", "pid", "name", "key",
    ]).of_ids(),
    Field::required("case", &["case_id"], &[
        "item_id", "item", "task_id", "task", "question_id", "question", "instance_id", "instance",
        "stimulus", "image", "slide", "patient_id", "patient", "claim_id", "claim", "game_id", "trial",
        "key_2",
    ]),
    Field::required("reference", &["reference_answer", "reference_label"], &[
        "ground_truth", "truth", "gt", "gold", "gold_label", "true_label", "correct_answer",
        "y_true", "outcome", "target", "label",
    ]).with_missing_codes().of_labels(),
    Field::optional("output", &["system_output", "model_output", "ai_output"], &[
        "ai_prediction", "model_prediction", "prediction", "ai_decision", "ai_answer", "ai_label",
        "ai_advice", "advice", "recommendation", "suggestion", "y_pred",
    ]).with_missing_codes().of_labels(),
    Field::optional("order", &[], &["timestamp", "trial_index", "trial_number", "sequence", "position"]),
];

#[rustfmt::skip]
const CONDITION: Field = Field::required("condition", &[], &[
    "mode", "treatment", "ai_shown", "with_ai", "assisted", "aided", "assistance", "phase", "stage",
    "modality", "arm", "group",
]);

#[rustfmt::skip]
const LONG: [Field; 6] = [
    CONDITION,
    Field::required("decision", &[], &[
        "human_decision", "final_decision", "answer", "response", "choice", "diagnosis", "diag",
        "judgment", "judgement", "rating",
    ]).with_missing_codes().of_labels(),
    Field::optional("seconds", &[], &["duration", "time_spent", "time_taken", "response_time", "elapsed"]).with_missing_codes(),
    Field::optional("correct", &["is_correct"], &[]).with_missing_codes().of_labels(),
    Field::optional("score", &[], &[]).with_missing_codes(),
    Field::optional("rating", &[], &[]).with_missing_codes(),
];

#[rustfmt::skip]
const WIDE: [Field; 6] = [
    Field::required("decision_without", &["unaided_decision", "decision_unaided", "decision_without_ai"], &[
        "initial_decision", "first_decision", "decision_before", "initial_answer", "before", "pre",
    ]).with_missing_codes().of_labels(),
    Field::required("decision_with", &["aided_decision", "decision_aided", "decision_with_ai"], &[
        "final_decision", "second_decision", "decision_after", "final_answer", "after", "post",
    ]).with_missing_codes().of_labels(),
    Field::optional("seconds_without", &[], &[]).with_missing_codes(),
    Field::optional("seconds_with", &[], &[]).with_missing_codes(),
    Field::optional("score_without", &[], &[]).with_missing_codes(),
    Field::optional("score_with", &[], &[]).with_missing_codes(),
];

/// By `Condition as usize`, as `name_key` spells them.
#[rustfmt::skip]
pub(super) const CONDITION_WORDS: [Names; 2] = [
    &["without", "withoutoutput", "withoutai", "withoutsystem", "withoutmodel", "withoutassistance",
      "unaided", "unassisted", "nooutput", "noai"],
    &["with", "withoutput", "withai", "withsystem", "withmodel", "withassistance",
      "aided", "assisted", "aiaided", "aiassisted"],
];
pub(super) const CONDITION_HINTS: [Names; 2] = [
    &["0", "false", "no", "off", "none", "control", "baseline", "human", "alone", "before", "pre"],
    &["1", "true", "yes", "on", "ai", "treatment", "shown", "after", "post"],
];

/// Finds the fields of a file with one decision a row, or of a wide one with two.
pub(super) fn bind(table: &Table, options: &StudyOptions) -> Result<Binding> {
    let has = |name: &str| table.column(name).is_some();
    let is_a_persons_sheet = ["person", "order", "case", "decision"].into_iter().all(has)
        && table.is_of_workbooks()
        && !table.offers(&SHARED[2], &options.read);
    let binding = table.bind(&of(table, &options.read), &options.read).map_err(|error| {
        if !is_a_persons_sheet {
            return error;
        }
        error.fix("if these are sheets that `aided assign` wrote, add --assigned with the organiser's sheet. Otherwise name the columns with --map")
    })?;
    let labels = ["decision", "decision_without", "decision_with", "reference", "output"];
    for fields in [&labels[..], &["person", "case", "condition"]] {
        let sources: Vec<_> = fields
            .iter()
            .filter_map(|field| Some((field, binding.source(table, field)?)))
            .collect();
        for (place, (field, column)) in sources.iter().enumerate() {
            if let Some((other, _)) = sources[..place].iter().find(|earlier| earlier.1 == *column) {
                return Err(Error::new(format!("`{other}` and `{field}` are both read from {}", quoted(column)))
                    .in_file(table.name())
                    .fix("give each its own column with --map, or drop an optional one with `--map FIELD=`"));
            }
        }
    }
    Ok(binding)
}

/// Finds the fields of the sheet that `--assigned` names. It has the columns that `assign` writes,
/// whatever the file calls them, and its labels are recoded and cut as the file's are.
pub(super) fn bind_assigned(sheet: &Table, options: &StudyOptions) -> Result<Binding> {
    let reference = Field::optional("reference", &[], &[]).of_labels();
    let fields = [SHARED[0], SHARED[1], CONDITION, reference, SHARED[3], SHARED[4]];
    let mut read = ReadOptions { recode: options.read.recode.clone(), ..ReadOptions::default() };
    let is_offered = |cut: &&Cut| {
        fields.iter().any(|field| field.name == cut.field && sheet.offers(field, &read))
    };
    read.cut = options.read.cut.iter().filter(is_offered).cloned().collect();
    let fix = "give --assigned the organiser's sheet, with the columns that `assign` wrote";
    sheet.bind(&fields, &read).map_err(|error| error.fix(fix))
}

/// The condition that `value` names in so many words.
pub(super) fn side_called(value: &str) -> Option<Condition> {
    let is_called = |side: &Condition| CONDITION_WORDS[*side as usize].contains(&&*name_key(value));
    [Condition::Without, Condition::With].into_iter().find(is_called)
}

/// Finds who decided what in the sheets that people filled in. It is `None` for a table that has
/// conditions of its own, and so is a whole study.
pub(super) fn bind_returned(table: &Table, options: &ReadOptions) -> Result<Option<Binding>> {
    if table.offers(&CONDITION, options) || is_wide(table, options) {
        return Ok(None);
    }
    let fields = [SHARED[0], SHARED[1], SHARED[4]];
    let is_about_them =
        |map: &&Mapping| fields.iter().any(|it| name_key(it.name) == name_key(&map.field));
    let map = options.map.iter().filter(is_about_them).cloned().collect();
    table
        .bind(&fields, &ReadOptions { map, flags: options.flags.clone(), ..ReadOptions::default() })
        .map(Some)
}

pub(super) fn of(table: &Table, options: &ReadOptions) -> Vec<Field> {
    let (mut shared, mut long, mut wide) = (SHARED, LONG, WIDE);
    let is_wide = is_wide(table, options);
    let [_, decision, _, correct, score, rating] = LONG;
    // A column that may well be the decisions is asked about, before another is taken in their place.
    let may_have_decisions =
        decision.hints.iter().any(|hint| *hint != "rating" && table.column(hint).is_some());
    let stands_in = |field: &Field| {
        let is_plausible = || {
            table
                .column(field.name)
                .is_none_or(|column| field.name == "correct" || column.is_numeric())
        };
        table.offers(field, options)
            && (options.maps(field.name) || !may_have_decisions && is_plausible())
    };
    let has_decisions =
        if is_wide { &WIDE[..2] } else { &LONG[1..2] }.iter().any(|it| table.offers(it, options));
    let has_score = if is_wide { WIDE[4..].iter().all(stands_in) } else { stands_in(&score) };
    let [has_correct, has_rating] = [correct, rating].map(|field| !is_wide && stands_in(&field));
    if !has_decisions && (has_correct || has_score || has_rating) {
        [long[1], wide[0], wide[1]] =
            [long[1], wide[0], wide[1]].map(|field| field.required_if(false));
        shared[1] = shared[1].required_if(has_correct || has_rating);
        shared[2] = shared[2].required_if(has_rating && !has_correct && !has_score);
    }
    // Beside decisions, `correct` says nothing new, and may be the reference under another name.
    let is_needed = |field: &&Field| !(has_decisions && field.name == "correct");
    let own = if is_wide { &wide } else { &long }.iter().filter(is_needed);
    // A column that is merely called `group` most often names the arms.
    let group = options.maps("group").then(|| Field::optional("group", &[], &[]));
    shared[..2].iter().chain(own).chain(&shared[2..]).copied().chain(group).collect()
}

/// The fields that record what happened, on which no filter may select. Beside decisions, a column
/// that only happens to be called `score` or `rating` may be something known beforehand.
pub(super) fn outcomes(
    table: &Table,
    binding: &Binding,
    options: &ReadOptions,
) -> Vec<&'static str> {
    let has_decisions =
        ["decision", "decision_with"].iter().any(|it| binding.source(table, it).is_some());
    let has_range = options.flags.iter().any(|flag| flag.name == "score-range");
    let others = ["correct", "score", "score_without", "score_with", "rating"].into_iter();
    let always = [
        "decision",
        "decision_without",
        "decision_with",
        "seconds",
        "seconds_without",
        "seconds_with",
    ];
    others
        .filter(|field| {
            !has_decisions || options.maps(field) || has_range && field.starts_with("score")
        })
        .chain(always)
        .collect()
}

fn is_wide(table: &Table, options: &ReadOptions) -> bool {
    let is_mapped = |field: &Field| {
        options
            .map
            .iter()
            .any(|map| name_key(&map.field) == name_key(field.name) && !map.column.is_empty())
    };
    let is_hinted = |field: &Field| table.hints_at(field);
    let decisions = &WIDE[..2];
    decisions.iter().chain(&WIDE[4..]).any(is_mapped)
        || !table.offers(&CONDITION, options)
            && (decisions.iter().chain(&WIDE[4..]).any(|field| table.offers(field, options))
                || decisions.iter().all(is_hinted))
}

/// The condition of each code of `column`. Rows with none are faults.
pub(super) fn conditions(
    table: &Table,
    column: &Column,
    options: &StudyOptions,
    bad: &mut BadRows,
) -> Result<Vec<Option<Condition>>> {
    const BOTH: [Condition; 2] = [Condition::Without, Condition::With];
    let given = [&options.without, &options.with]
        .map(|value| value.as_deref().map(|value| fold(value.trim())));
    if given[0].is_some() && given[0] == given[1] {
        return Err(Error::new("--with and --without name the same value").fix("give each its own"));
    }
    let condition_of = |value: &str| {
        let (folded, key) = (fold(value), name_key(value));
        let by_word =
            |&side: &usize| given[side].is_none() && CONDITION_WORDS[side].contains(&&*key);
        (0..2).find(|&side| given[side].as_ref() == Some(&folded)).or_else(|| (0..2).find(by_word))
    };
    let values = column.values();
    let sides: Vec<Option<usize>> = values.iter().map(condition_of).collect();
    let strays = || values.iter().zip(&sides).filter(|pair| pair.1.is_none()).map(|pair| pair.0);
    if strays().next().is_some() && !(0..2).all(|side| sides.contains(&Some(side))) {
        let is_hinted =
            |side: usize, value: &str| CONDITION_HINTS[side].contains(&&*name_key(value));
        let [without, with] = [0, 1].map(|side| {
            let known =
                values.iter().zip(&sides).find(|pair| *pair.1 == Some(side)).map(|pair| pair.0);
            let other = || strays().find(|value| values.len() == 2 && !is_hinted(1 - side, value));
            let is_told = values.iter().any(|value| {
                condition_of(value).is_some() || is_hinted(0, value) || is_hinted(1, value)
            });
            let guess = known.or_else(|| strays().find(|value| is_hinted(side, value)));
            guess.or_else(|| other().filter(|_| is_told)).unwrap_or("VALUE")
        });
        let first =
            column.codes().iter().position(|&code| sides[code as usize].is_none()).unwrap_or(0);
        let suggested = [Flag::new("with", with), Flag::new("without", without)];
        let command = table.command_line(&options.read, &suggested);
        return Err(Error::new(format!("{} is not a known condition", quoted(column.text(first))))
            .in_file(table.name())
            .at_line(column.line(first))
            .detail(format!("{} holds {}", quoted(column.name()), listed(values.iter(), 12)))
            .fix(match values.len() {
                ..=2 => format!("say in which the output was shown, checking any guess: {command}"),
                _ => format!("list every condition with --arms, the control first, or say in which the output was shown: {command}"),
            }));
    }
    if sides.contains(&None) {
        for (row, _) in
            column.codes().iter().enumerate().filter(|(_, code)| sides[**code as usize].is_none())
        {
            bad.add(column.line(row), || {
                let cause = match column.text(row) {
                    "" => "the condition is empty".into(),
                    text => format!("{} is not a known condition", quoted(text)),
                };
                (cause, "write `with` or `without`, list every condition with --arms, or drop a third with `--where COLUMN!=VALUE`")
            });
        }
    }
    Ok(sides.into_iter().map(|side| side.map(|side| BOTH[side])).collect())
}
