//! A table read as cases, by the roles that the team file gives its columns.

use aided_core::Seed;
use aided_sim::experts::{Cases, Values, fraud_alerts};

use super::team::{ColumnRoles, Membership};
use super::track_record::TrackRecord;
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::table::{BadRows, Column, Table, features, fold, listed, name_key, quoted, shell_word};

/// As many as FiFAR has.
const GENERATED_ROWS: usize = 30_622;
const GENERATED_PREVALENCE: f64 = 0.14;

pub(crate) struct CaseTable {
    pub name: String,
    pub cases: Cases,
    /// From the id column, or else the rows' numbers from 1.
    pub ids: Vec<String>,
    /// Empty when there are no periods.
    pub periods: Vec<u32>,
    /// The label's column, and its negative and positive values.
    pub label: String,
    pub label_names: [String; 2],
    pub score: Option<String>,
    /// Set when the score is the classifier, which calls a case positive from this score up.
    pub threshold: Option<f64>,
    /// Such as "age is at least 50".
    pub protected: Option<String>,
    pub notes: Vec<Note>,
}

/// The generated table of fraud alerts, header first. It is the same for every seed.
pub(super) fn generated_rows(count: usize) -> Vec<Vec<String>> {
    let cases = fraud_alerts(count, GENERATED_PREVALENCE, Seed::new(0));
    let names = cases.features.iter().map(|feature| feature.name.as_str());
    let header =
        ["case"].into_iter().chain(names).chain(["model_score", "fraud"]).map(String::from);
    let row = |case: usize| {
        let mut row = vec![(case + 1).to_string()];
        row.extend(cases.features.iter().map(|feature| cell(&feature.values, case)));
        row.extend(cases.score.iter().map(|score| score[case].to_string()));
        row.push(u8::from(cases.labels[case]).to_string());
        row
    };
    std::iter::once(header.collect()).chain((0..count).map(row)).collect()
}

/// A feature's value as text.
pub(super) fn cell(values: &Values, case: usize) -> String {
    match values {
        Values::Numeric(values) if values[case].is_nan() => String::new(),
        Values::Numeric(values) => values[case].to_string(),
        Values::Categorical { codes, names } => names[codes[case] as usize].clone(),
    }
}

impl ColumnRoles {
    /// The column that names the cases, if there is one.
    pub(super) fn id_column<'a>(&self, table: &'a Table) -> Result<Option<&'a Column>> {
        let is_read =
            |id: &&Column| self.ignore.iter().all(|it| name_key(it) != name_key(id.name()));
        let named = self.id.as_ref().map(|name| table.find(name)).transpose()?;
        Ok(named.or(features::id_column(table).filter(is_read)))
    }
}

impl CaseTable {
    /// The generated table. Its label, score and protected group need not be named.
    pub(crate) fn generated(roles: &mut ColumnRoles) -> Result<Self> {
        roles.label.get_or_insert("fraud".into());
        roles.score.get_or_insert("model_score".into());
        roles.protected.get_or_insert(("customer_age".into(), Membership::AtLeast(50.0)));
        let rows = generated_rows(GENERATED_ROWS);
        let table = Table::from_rows(
            "the generated fraud alerts",
            &rows[0],
            &rows[1..],
            None,
            &Default::default(),
        );
        let mut data = Self::read(&table, roles)?;
        let message = "The table is generated. It has the shape of FiFAR, and is not FiFAR's data.";
        data.notes.push(Note::new("generated_table", message));
        Ok(data)
    }

    pub(crate) fn read(table: &Table, roles: &ColumnRoles) -> Result<Self> {
        let find = |name: &Option<String>| name.as_ref().map(|name| table.find(name)).transpose();
        let find_all = |names: &[String]| -> Result<Vec<&str>> {
            names.iter().map(|name| table.find(name).map(Column::name)).collect()
        };
        let label = find(&roles.label)?.or(table.column("label")).ok_or_else(|| {
            Error::new("no column is named as the label")
                .in_file(table.name())
                .detail(format!("its columns are {}", listed(table.header(), 40)))
                .fix("give --label COLUMN, or `label:` in the team file")
        })?;
        let (labels, label_names) = features::labels(table, label, roles.positive.as_deref())?;
        if label_names.iter().any(String::is_empty) {
            return Err(Error::new(format!("every row has the same {}", quoted(label.name())))
                .in_file(table.name())
                .fix("give cases of both labels, since error rates are needed for each"));
        }
        let (score, period) = (find(&roles.score)?, find(&roles.period)?);
        let (mut ignored, categorical) = (find_all(&roles.ignore)?, find_all(&roles.categorical)?);
        let id = roles.id_column(table)?;
        ignored.extend([Some(label), id, score, period].into_iter().flatten().map(Column::name));

        let (mut features, mut notes) = (Vec::new(), table.notes().to_vec());
        for column in table.columns().iter().filter(|column| !ignored.contains(&column.name())) {
            let forced = categorical.contains(&column.name());
            match features::too_varied(column).filter(|_| !forced) {
                Some(note) => notes.push(note),
                None => features.push(features::feature(column, forced).map_err(|error| {
                    error.detail(
                        "a column of codes can be listed under `categorical` in the team file",
                    )
                })?),
            }
        }
        let protected =
            roles.protected.as_ref().map(|(name, rule)| group(table, table.find(name)?, rule));
        let (protected, inside) = protected.transpose()?.unzip();
        let protected_column = roles.protected.as_ref().and_then(|(name, _)| table.column(name));
        let protected_feature = protected_column
            .and_then(|column| features.iter().position(|feature| feature.name == column.name()));
        let scores = match (score, roles.threshold) {
            (Some(score), Some(_)) => Some(features::probabilities(table, score, "score")?),
            (None, Some(_)) => {
                return Err(Error::new(
                    "a threshold is given, but no column is named as the score",
                )
                .fix("give --score COLUMN, or `score:` in the team file"));
            }
            (score, None) => score.map(Column::numbers).transpose()?,
        };
        Ok(Self {
            name: table.name().into(),
            cases: Cases { features, labels, score: scores, protected: inside, protected_feature },
            ids: ids(table, id)?,
            periods: period.map_or(Vec::new(), |period| period.codes().to_vec()),
            label: label.name().into(),
            label_names,
            score: score.map(|score| score.name().into()),
            threshold: roles.threshold,
            protected,
            notes,
        })
    }

    /// What the models see of every case: the features as numbers, and then the score.
    pub(super) fn model_inputs(&self) -> Vec<Vec<f64>> {
        let features = self.cases.features.iter().flat_map(features::one_hot);
        features.map(|(_, values)| values).chain(self.cases.score.clone()).collect()
    }

    /// How the user's own model does on all the cases, if it is the classifier.
    pub(super) fn record_of_classifier(&self, false_positive_cost: f64) -> Option<TrackRecord> {
        let (scores, threshold) = self.cases.score.as_ref().zip(self.threshold)?;
        let decisions = scores.iter().map(|&score| score >= threshold);
        Some(TrackRecord::of(self.cases.labels.iter().copied().zip(decisions), false_positive_cost))
    }

    /// A note for each part of the table that the benchmark simulates, though the user has the real thing.
    pub(super) fn unused_columns(&self) -> impl Iterator<Item = Note> {
        let score = self.score.as_ref().filter(|_| self.threshold.is_none()).map(|score| {
            let message = format!(
                "The classifier was trained here, and does not see {}. To make that score the \
                 classifier, give --score {}.",
                quoted(score),
                shell_word(score)
            );
            Note::new("score_not_classifier", message)
        });
        let has = |name| self.cases.features.iter().any(|it| name_key(&it.name) == name);
        let decisions = (has("expert") && has("decision")).then(|| {
            let message = "The columns `expert` and `decision` were taken as features, and the experts \
                           are synthetic. To learn from those real decisions, give --route FILE.";
            Note::new("real_decisions_unused", message)
        });
        score.into_iter().chain(decisions)
    }

    /// 1 in the protected group, and otherwise 0.
    pub(super) fn group_of(&self, case: usize) -> usize {
        self.cases.protected.as_ref().map_or(0, |inside| inside[case].into())
    }
}

pub(super) fn ids(table: &Table, column: Option<&Column>) -> Result<Vec<String>> {
    let Some(column) = column else {
        return Ok((1..=table.rows()).map(|row| row.to_string()).collect());
    };
    let mut seen = vec![false; column.values().len()];
    let mut bad = BadRows::default();
    for (row, &code) in column.codes().iter().enumerate() {
        if std::mem::replace(&mut seen[code as usize], true) || column.text(row).is_empty() {
            bad.add(table.line(row), || {
                let (id, name) = (quoted(column.text(row)), quoted(column.name()));
                let fix = "give each row an id of its own, or list the column under `ignore`";
                (format!("the id {id} in {name} is empty or was used before"), fix)
            });
        }
    }
    bad.finish(table.name())?;
    Ok((0..table.rows()).map(|row| column.text(row).into()).collect())
}

/// The protected group in words, and who is in it. A row with no value is outside.
fn group(table: &Table, column: &Column, rule: &Membership) -> Result<(String, Vec<bool>)> {
    let (words, inside): (_, Vec<bool>) = match rule {
        Membership::Is(value) => {
            let matches: Vec<_> =
                column.values().iter().map(|text| fold(text) == fold(value)).collect();
            (value.clone(), column.codes().iter().map(|&code| matches[code as usize]).collect())
        }
        Membership::AtLeast(bar) => {
            (format!("at least {bar}"), column.numbers()?.iter().map(|x| x >= bar).collect())
        }
        Membership::Below(bar) => {
            (format!("below {bar}"), column.numbers()?.iter().map(|x| x < bar).collect())
        }
    };
    let words = format!("{} is {words}", column.name());
    if inside.iter().all(|&this| this == inside[0]) {
        return Err(Error::new(format!(
            "{words} in {} row",
            if inside[0] { "every" } else { "no" }
        ))
        .in_file(table.name())
        .detail(format!("the column has {}", listed(column.values().iter(), 8)))
        .fix("set `protected` so that some rows are in the group and some are not"));
    }
    Ok((words, inside))
}
