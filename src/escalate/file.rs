//! A file of cases to replay: `probability`, `label`, and features.

use std::io::{self, Write};

use aided_sim::streams::Arrivals;

use super::escalator::check_dimensions;
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::table::{Column, Table, features, fold, listed, quoted};

/// Which columns hold what.
pub(crate) struct CaseColumns<'a> {
    pub probability: &'a str,
    pub label: &'a str,
    pub positive: Option<&'a str>,
    /// `all` stands for every other column but an id.
    pub features: &'a [String],
}

pub(crate) struct CaseFile {
    pub name: String,
    pub features: Vec<String>,
    pub cases: Arrivals,
    pub notes: Vec<Note>,
}

impl CaseFile {
    pub(crate) fn read(table: &Table, roles: &CaseColumns) -> Result<Self> {
        let find = |name, flag: &str| table.find_or(name, &format!("name the column with {flag}"));
        let (probability, label) =
            (find(roles.probability, "--probability")?, find(roles.label, "--label")?);
        let probabilities = features::probabilities(table, probability, "probability")?;
        let (labels, _) = features::labels(table, label, roles.positive)?;

        let mut notes = table.notes().to_vec();
        let mut inputs = Vec::new();
        for column in feature_columns(table, roles, [probability, label], &mut notes)? {
            inputs.extend(features::one_hot(&features::feature(column, false)?));
        }
        check_dimensions(inputs.len())
            .map_err(|error| error.in_file(table.name()).fix("choose some with --features"))?;
        for (name, values) in &mut inputs {
            notes.extend(fill_gaps(name, values));
        }
        let by_row = (0..table.rows()).flat_map(|row| inputs.iter().map(move |input| input.1[row]));
        let cases = Arrivals {
            dimensions: inputs.len(),
            features: by_row.collect(),
            probabilities,
            labels,
        };
        let features = inputs.into_iter().map(|input| input.0).collect();
        Ok(Self { name: table.name().into(), features, cases, notes })
    }
}

/// Writes simulated cases as a file that [`CaseFile::read`] reads.
pub(crate) fn write_cases(cases: &Arrivals, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "case,probability,label")?;
    (1..=cases.dimensions).try_for_each(|feature| write!(out, ",x{feature}"))?;
    for (case, (probability, &label)) in cases.probabilities.iter().zip(&cases.labels).enumerate() {
        write!(out, "\n{},{probability},{}", case + 1, u8::from(label))?;
        cases.features_of(case).iter().try_for_each(|feature| write!(out, ",{feature}"))?;
    }
    writeln!(out)
}

fn feature_columns<'a>(
    table: &'a Table,
    roles: &CaseColumns,
    [probability, label]: [&Column; 2],
    notes: &mut Vec<Note>,
) -> Result<Vec<&'a Column>> {
    let taken = [Some(probability), Some(label), features::id_column(table)];
    let free = |column: &&Column| taken.iter().flatten().all(|taken| taken.name() != column.name());
    let others = table.columns().iter().filter(free);
    if roles.features.is_empty() && others.clone().next().is_some() {
        let message = format!(
            "No column was used as a feature, since one might give the label away. To let the \
             policies learn where the AI goes wrong, give --features those of {} that are known \
             before a case is decided, or `all`.",
            listed(others.clone().map(Column::name), 8)
        );
        notes.push(Note::new("no_features", message));
    }
    if !matches!(roles.features, [only] if fold(only) == "all") {
        let named =
            roles.features.iter().filter(|name| !name.is_empty()).map(|name| table.find(name));
        let named: Vec<_> = named.collect::<Result<_>>()?;
        if named.iter().any(|column| column.name() == label.name()) {
            return Err(Error::new("the label cannot be a feature: every policy would see it")
                .in_file(table.name())
                .fix("take it out of --features"));
        }
        return Ok(named);
    }
    let usable =
        |column: &&Column| features::too_varied(column).map(|note| notes.push(note)).is_none();
    Ok(others.filter(usable).collect())
}

/// The mean uses no label and treats all rows alike, so the cases stay exchangeable.
fn fill_gaps(name: &str, values: &mut [f64]) -> Option<Note> {
    let known = values.iter().filter(|value| !value.is_nan()).count();
    if known == values.len() {
        return None;
    }
    let mean: f64 = values.iter().filter(|value| !value.is_nan()).map(|x| x / known as f64).sum();
    values.iter_mut().filter(|value| value.is_nan()).for_each(|gap| *gap = mean);
    let gaps =
        crate::base::wording::counted((values.len() - known) as u64, "empty cell", "empty cells");
    Some(Note::new("gaps_filled", format!("The mean of {} was used for its {gaps}.", quoted(name))))
}
