//! A table's columns as two-valued labels and as features.

use aided_sim::experts::{Feature, Values};

use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::table::{BadRows, Column, Table, fold, is_placeholder, listed, quoted};

/// Labels whose positive needs no naming, as [negative, positive].
const PAIRS: [[&str; 2]; 7] = [
    ["0", "1"],
    ["-1", "1"],
    ["false", "true"],
    ["no", "yes"],
    ["n", "y"],
    ["f", "t"],
    ["negative", "positive"],
];

/// The column that names the cases, if one is called so.
pub(crate) fn id_column(table: &Table) -> Option<&Column> {
    ["case", "id", "case_id"].into_iter().find_map(|name| table.column(name))
}

/// Each row's label, and how the negative and the positive are spelled. One that never occurs is
/// spelled as the empty text.
pub(crate) fn labels(
    table: &Table,
    column: &Column,
    positive: Option<&str>,
) -> Result<(Vec<bool>, [String; 2])> {
    column.require_calculated()?;
    let name = quoted(column.name());
    let folded: Vec<String> = column.values().iter().map(fold).collect();
    let mut kinds: Vec<&str> = Vec::new();
    let mut bad = BadRows::default();
    for (row, &code) in column.codes().iter().enumerate() {
        let (text, kind) = (column.text(row), folded[code as usize].as_str());
        if kinds.contains(&kind) {
            continue;
        }
        if text.is_empty() || is_placeholder(text) && positive.is_none() {
            bad.add(table.line(row), || {
                (format!("{name} has no label"), "fill it in, or drop the row")
            });
        } else if kinds.len() < 2 {
            kinds.push(kind);
        } else {
            let cause =
                format!("{} is a third label in {name}, after {}", quoted(text), listed(&kinds, 2));
            let error = Error::new(cause).in_file(table.name()).at_line(table.line(row));
            return Err(error.fix("use a column with two values, such as 0 and 1"));
        }
    }
    bad.finish(table.name())?;

    let usual =
        PAIRS.iter().find(|pair| kinds.iter().all(|kind| pair.map(fold).contains(&(*kind).into())));
    let chosen = positive.or(usual.map(|pair| pair[1])).map(fold);
    let Some(chosen) = chosen.filter(|chosen| kinds.len() < 2 || kinds.contains(&chosen.as_str()))
    else {
        let cause = match positive {
            Some(value) => format!("no row has {} in {name}", quoted(value)),
            None => format!("it is not clear which label in {name} is the positive one"),
        };
        let choice = format!("give --positive one of {}", listed(column.values().iter(), 4));
        return Err(Error::new(cause).in_file(table.name()).fix(choice));
    };
    let spelling = |label: bool| {
        let mut spellings = column.values().iter().zip(&folded);
        spellings.find(|(_, kind)| (**kind == chosen) == label).map_or("", |found| found.0).into()
    };
    let labels = column.codes().iter().map(|&code| folded[code as usize] == chosen).collect();
    Ok((labels, [false, true].map(spelling)))
}

/// A model's probabilities that the label is positive. `noun` is what a message calls one of them.
pub(crate) fn probabilities(table: &Table, column: &Column, noun: &str) -> Result<Vec<f64>> {
    let mut bad = BadRows::default();
    let numbers = column.read_numbers(&mut bad);
    std::mem::take(&mut bad).finish(table.name())?;
    for row in numbers.rows_where(|number| !(0.0..=1.0).contains(&number)) {
        bad.add(table.line(row), || match numbers.get(row).is_nan() {
            true => (format!("the {noun} is missing"), "fill it in, or drop the row"),
            false => (
                format!("the {noun} {} is outside [0, 1]", quoted(column.text(row))),
                "give the model's probability that the label is positive, not a percentage or a logit",
            ),
        });
    }
    bad.finish(table.name())?;
    Ok(numbers.into_vec())
}

/// A column as numbers if it holds them, and otherwise as categories.
pub(crate) fn feature(column: &Column, categorical: bool) -> Result<Feature> {
    column.require_calculated()?;
    let values = if column.is_numeric() && !categorical {
        Values::Numeric(column.numbers()?)
    } else {
        let names = column.values().iter().map(String::from).collect();
        Values::Categorical { codes: column.codes().to_vec(), names }
    };
    Ok(Feature { name: column.name().into(), values })
}

/// Says so, if a column of text has so many values that it names the cases rather than sorts them.
pub(crate) fn too_varied(column: &Column) -> Option<Note> {
    let varied = !column.is_numeric() && column.values().len() > 50.max(column.codes().len() / 4);
    varied.then(|| {
        let name = quoted(column.name());
        Note::new(
            "column_left_out",
            format!("{name} is text that seldom repeats, so it was not used as a feature."),
        )
    })
}

/// A feature as numbers: itself, or a column of 0 and 1 for each common category.
pub(crate) fn one_hot(feature: &Feature) -> Vec<(String, Vec<f64>)> {
    let (codes, names) = match &feature.values {
        Values::Numeric(values) => return vec![(feature.name.clone(), values.clone())],
        Values::Categorical { codes, names } => (codes, names),
    };
    let column = |one: usize| {
        let values = codes.iter().map(|&code| f64::from(code as usize == one)).collect();
        (format!("{}={}", feature.name, names[one]), values)
    };
    common_categories(codes, names.len()).into_iter().map(column).collect()
}

/// The codes that get a column each, among so many `categories`. The rest share the row of zeros.
pub(crate) fn common_categories(codes: &[u32], categories: usize) -> Vec<usize> {
    const MAX_CATEGORIES: usize = 32;
    let mut counts = vec![0_usize; categories];
    codes.iter().for_each(|&code| counts[code as usize] += 1);
    let mut common: Vec<usize> = (0..categories).collect();
    common.sort_by_key(|&code| std::cmp::Reverse(counts[code]));
    common.truncate(if categories == 2 { 1 } else { MAX_CATEGORIES });
    common
}
