//! The columns that give outcomes other than accuracy: classes, scores, losses and ratings.

use aided_core::{Outcome, Records};

use super::by_person::RowsByPerson;
use super::outcome_options::{LARGEST_SCORE, Loss, OutcomeOptions, ScoreRange};
use super::{StudyOptions, scales};
use crate::base::error::{Error, Result};
use crate::interval::Scale;
use crate::study::decisions::Measurements;
use crate::table::{BadRows, Binding, Column, Numbers, Table, fold, listed, quoted};

/// The labels that are positive unless `--positive` names another.
const USUALLY_POSITIVE: [&str; 3] = ["1", "true", "yes"];

/// A score is a time if its column has one of these in its name, or one of those as a word. Otherwise
/// `sentiment` would be one.
const TIMES: [&str; 5] = ["seconds", "minutes", "duration", "elapsed", "latency"];
const SHORT_TIMES: [&str; 6] = ["time", "ms", "sec", "secs", "rt", "millis"];

/// The outcomes of all the rows of a file.
#[derive(Default)]
pub(super) struct OutcomeColumns {
    /// The references, and whether each of their codes is positive.
    classes: Option<(Column, Vec<bool>)>,
    /// By condition, and then by row. They are empty if the file has none.
    scores: [Vec<f64>; 2],
    score_range: Option<Scale>,
    ratings: Option<Numbers>,
    pub positive: Option<String>,
    /// Whether the score is the time that a decision took.
    pub is_score_time: bool,
    pub is_score_seconds: bool,
    /// For each outcome that the file cannot give, why not.
    pub lacks: [Option<String>; Outcome::ALL.len()],
}

/// A table, with how it is to be read.
struct OutcomeReader<'a> {
    table: &'a Table,
    binding: &'a Binding,
    options: &'a StudyOptions,
    /// Whether the file has no decisions or `correct`, so that it was made for a score or a rating.
    has_no_answers: bool,
}

impl OutcomeColumns {
    pub(super) fn new(
        table: &Table,
        binding: &Binding,
        options: &StudyOptions,
        bad: &mut BadRows,
    ) -> Result<Self> {
        let has_no_answers = ["decision", "decision_with", "correct"]
            .iter()
            .all(|it| binding.source(table, it).is_none());
        let (reader, mut columns) =
            (OutcomeReader { table, binding, options, has_no_answers }, Self::default());
        let on_accuracy = match options.outcomes.loss {
            Some(_) => Some(String::from(
                "With --loss the decisions are estimates, so use the `score_` metrics.",
            )),
            None => has_no_answers.then(|| {
                String::from(
                    "The file has no decisions. It needs `decision` and `reference`, or `correct`.",
                )
            }),
        };
        let on_classes = columns.read_classes(&reader)?;
        let on_score = columns.read_scores(&reader, bad)?;
        let on_ratings = reader.numbers("rating", bad)?.map(|it| columns.ratings = Some(it)).err();
        for outcome in Outcome::ALL {
            let on_records = match outcome.reads() {
                Records::Answers => &on_accuracy,
                Records::Scores => &on_score,
                Records::Ratings => &on_ratings,
            };
            let on_classes = on_classes.clone().filter(|_| outcome.needs_classes());
            columns.lacks[outcome as usize] = on_records.clone().or(on_classes);
        }
        Ok(columns)
    }

    /// What the decisions of `group` record, in its order.
    pub(super) fn of(&self, group: &RowsByPerson) -> Measurements {
        let rows = || group.decisions.iter();
        let classes = |(column, is_positive): &(Column, Vec<bool>)| {
            let codes = column.codes();
            rows().map(|at| is_positive[codes[at.row()] as usize]).collect()
        };
        Measurements {
            pairs: Vec::new(),
            is_positive: self.classes.as_ref().map(classes).unwrap_or_default(),
            scores: rows().map_while(|at| self.scores[at.side()].get(at.row()).copied()).collect(),
            ratings: self
                .ratings
                .iter()
                .flat_map(|ratings| rows().map(|at| ratings.get(at.row())))
                .collect(),
            score_range: self.score_range,
        }
    }

    /// Returns the reason that there are none, if there are none. So does [`Self::read_scores`].
    fn read_classes(&mut self, reader: &OutcomeReader<'_>) -> Result<Option<String>> {
        const TWO: &str = "This metric needs a `reference` with exactly two labels. If there are more, --recode can merge them.";
        let asked = reader.options.outcomes.positive.as_ref();
        let Some(references) = reader.binding.field(reader.table, "reference")? else {
            return Ok(Some(TWO.into()));
        };
        let mut labels: Vec<(String, &str)> = Vec::new();
        for text in references.values().iter().filter(|text| !text.is_empty()) {
            let folded = fold(text);
            if labels.iter().all(|label| label.0 != folded) {
                labels.push((folded, text));
            }
            if labels.len() > 2 {
                return Ok(Some(TWO.into()));
            }
        }
        let wanted: Vec<String> =
            asked.map_or(USUALLY_POSITIVE.map(fold).into(), |label| vec![fold(label)]);
        let names = listed(labels.iter().map(|label| label.1), 2);
        let positive = match (
            &labels.iter().filter(|label| wanted.contains(&label.0)).collect::<Vec<_>>()[..],
            asked,
        ) {
            ([(_, label)], _) => (*label).to_owned(),
            (_, Some(label)) if labels.len() < 2 => label.clone(),
            (_, Some(label)) => {
                return Err(Error::new(format!(
                    "--positive is {}, and the references are {names}",
                    quoted(label)
                ))
                .in_file(reader.table.name())
                .fix("name one of those two"));
            }
            (_, None) if labels.len() < 2 => return Ok(Some(TWO.into())),
            (_, None) => {
                let reason = format!(
                    "This metric needs --positive, to say which label is the positive one. The references are {names}."
                );
                return Ok(Some(reason));
            }
        };
        let is_positive =
            references.values().iter().map(|text| fold(text) == fold(&positive)).collect();
        (self.classes, self.positive) = (Some((references, is_positive)), Some(positive));
        Ok(None)
    }

    fn read_scores(
        &mut self,
        reader: &OutcomeReader<'_>,
        bad: &mut BadRows,
    ) -> Result<Option<String>> {
        let OutcomeOptions { score_range, clip, loss, .. } = reader.options.outcomes;
        if clip && score_range.is_none() {
            return Err(
                Error::new("--clip needs a range to clip to").fix("add --score-range LOW:HIGH")
            );
        }
        let stem = if loss.is_some() { "decision" } else { "score" };
        let is_wide = reader.binding.source(reader.table, "condition").is_none();
        let fields = if is_wide {
            vec![format!("{stem}_without"), format!("{stem}_with")]
        } else {
            vec![stem.into()]
        };
        let references =
            loss.map(|_| reader.numbers("reference", bad)).transpose()?.and_then(Result::ok);
        self.score_range = score_range.map(|range| range.0);
        let range =
            self.score_range.unwrap_or(Scale { least: -LARGEST_SCORE, most: LARGEST_SCORE });
        for (side, field) in fields.iter().enumerate() {
            let mut scores = match reader.numbers(field, bad)? {
                Ok(numbers) => numbers.into_vec(),
                Err(_) if score_range.is_some() || loss.is_some() => {
                    let cause = format!(
                        "no column holds `{field}`, which --score-range and --loss apply to"
                    );
                    return Err(Error::new(cause)
                        .in_file(reader.table.name())
                        .fix(format!("name it with `--map {field}=COLUMN`")));
                }
                Err(lack) => {
                    self.scores = Default::default();
                    return Ok(Some(lack));
                }
            };
            let in_file = |error: Error| error.in_file(reader.table.name());
            let column = reader.binding.source(reader.table, field).unwrap_or(field);
            let is_timed = ["seconds", "seconds_without", "seconds_with"]
                .iter()
                .any(|it| reader.binding.source(reader.table, it) == Some(column));
            let words = column.to_lowercase();
            let is_named =
                words.split(|it: char| !it.is_alphabetic()).any(|word| SHORT_TIMES.contains(&word))
                    || words.ends_with("time")
                    || TIMES.iter().any(|it| words.contains(it));
            self.is_score_time |= loss.is_none() && (is_timed || is_named);
            self.is_score_seconds |= loss.is_none()
                && (is_timed || words.contains("seconds") && !words.contains("millis"));
            match (&references, score_range) {
                (Some(references), _) => {
                    scales::check_estimates(column, &scores, references, reader.table)
                }
                // The unit of `seconds` is known, however quick people were.
                (None, Some(range)) if !is_timed => scales::check_range(column, &scores, range),
                (None, _) => Ok(()),
            }
            .map_err(in_file)?;
            for (row, score) in scores.iter_mut().enumerate() {
                if let Some(loss) = loss {
                    let error =
                        (*score - references.as_ref().map_or(f64::NAN, |it| it.get(row))).abs();
                    *score = if loss == Loss::Squared { error * error } else { error };
                }
                if !clip && (*score < range.least || *score > range.most) {
                    bad.add(reader.table.line(row), || {
                        let cause = format!("the score {score} is outside the range from {} to {}", range.least, range.most);
                        (cause, "widen --score-range, give --missing if it is a code, or add --clip for a claim about the clipped score")
                    });
                }
                *score = score.clamp(range.least, range.most);
            }
            self.scores[side] = scores;
        }
        if !is_wide {
            self.scores[1] = self.scores[0].clone();
        }
        Ok(None)
    }
}

impl OutcomeReader<'_> {
    /// The numbers of `field`. A cell that is no number is a fault if the user asked for the field.
    /// If the column only happens to have its name, the outcome is lacking instead.
    fn numbers(&self, field: &str, bad: &mut BadRows) -> Result<Result<Numbers, String>> {
        let Some(column) = self.binding.field(self.table, field)? else {
            let outcome = field.split('_').next().unwrap_or(field);
            return Ok(Err(format!(
                "The file has no `{outcome}`. If a column holds it, name that with --map."
            )));
        };
        let OutcomeOptions { score_range, loss, .. } = self.options.outcomes;
        let is_asked_for = self.has_no_answers
            || self.options.read.maps(field)
            || field != "rating" && (score_range.is_some() || loss.is_some());
        let mut own = BadRows::default();
        let faults = if is_asked_for { bad } else { &mut own };
        let is_in_percent =
            field != "rating" && score_range.is_some_and(ScoreRange::is_beyond_shares);
        let numbers = match field.starts_with("score") && column.has_durations() {
            true => column.read_durations(faults),
            false => column.read_in_percent(is_in_percent, faults),
        };
        let reason = format!(
            "The column {} holds something that is no number. `--map {field}={field}` shows where.",
            quoted(column.name())
        );
        Ok(own.finish("").map(|()| numbers).map_err(|_| reason))
    }
}
