//! The labels of a sheet: their numbers, their spelling, and the scale that they lie on.

use foldhash::HashMap;
use indexmap::IndexSet;

use super::cell_lists::{self, NO_SEPARATOR};
use super::coefficients::Distance;
use super::marks::NO_LABEL;
use super::panel::Leeway;
use super::{Level, SheetOptions};
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::base::wording::{nearest, thousands};
use crate::table::{
    BadRows, Column, List, MissingCodes, Recode, Table, fold, is_placeholder, listed, quoted,
};

/// Distances are worked out for each pair of labels.
const MOST_ORDERED_LABELS: usize = 2_000;

/// The labels in each different cell of a column. A cell with none is no rating.
#[derive(Default)]
pub(super) struct CellLabels {
    labels: Vec<u32>,
    ends: Vec<usize>,
}

impl CellLabels {
    pub(super) fn of(&self, code: u32) -> &[u32] {
        let start = code.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.labels[start..self.ends[code as usize]]
    }
}

pub(super) struct Vocabulary {
    /// By label. Those of a declared scale come first.
    pub names: Vec<String>,
    numbers: HashMap<String, u32>,
    fold_labels: bool,
    pub multi_label: bool,
    separator: Option<String>,
    missing: MissingCodes,
    recode: Vec<Recode>,
    scale_size: Option<usize>,
    placeholders: IndexSet<String>,
}

impl Vocabulary {
    pub(super) fn new(options: &SheetOptions) -> Result<Self> {
        let scale = options.scale.as_ref().map(|scale| &scale.0);
        let separator = options.label_separator.as_deref();
        if separator == Some("") {
            return Err(Error::new("--label-separator is empty")
                .fix("give the text between two labels, such as ';', or `none`"));
        }
        let mut vocabulary = Self {
            names: Vec::new(),
            numbers: HashMap::default(),
            fold_labels: options.read.fold_labels,
            multi_label: options.multi_label || separator.is_some_and(|text| text != NO_SEPARATOR),
            separator: separator.map(|text| text.replace("\\n", "\n")),
            missing: options.read.missing.clone(),
            recode: options.read.recode.clone(),
            scale_size: scale.map(Vec::len),
            placeholders: IndexSet::new(),
        };
        for (place, label) in scale.into_iter().flatten().enumerate() {
            if label.is_empty()
                || vocabulary.number(label) as usize != place
                || scale.is_some_and(|scale| scale.len() < 2)
            {
                return Err(Error::new("--scale needs two or more different labels")
                    .fix("list each once, as in --scale 1,2,3,4,5"));
            }
        }
        Ok(vocabulary)
    }

    fn key(&self, text: &str) -> String {
        if self.fold_labels { fold(text) } else { text.into() }
    }

    fn number(&mut self, text: &str) -> u32 {
        *self.numbers.entry(self.key(text)).or_insert_with(|| {
            self.names.push(text.into());
            self.names.len() as u32 - 1
        })
    }

    /// What each code of `column` says. A label off a declared scale is a fault.
    pub(super) fn read(&mut self, table: &Table, column: &Column, bad: &mut BadRows) -> CellLabels {
        let mut cells = CellLabels::default();
        for text in column.values().iter() {
            match self.list(text) {
                Some(parts) if parts.is_empty() => cells.labels.push(NO_LABEL),
                Some(parts) => {
                    cells.labels.extend(parts.iter().filter_map(|part| self.label(part)))
                }
                None => cells.labels.extend(self.label(text)),
            }
            cells.ends.push(cells.labels.len());
        }
        let Some(size) = self.scale_size else { return cells };
        let is_off = |label: &&u32| **label != NO_LABEL && **label as usize >= size;
        for (row, code) in column.filled() {
            if let Some(&label) = cells.of(code).iter().find(is_off) {
                let fix = "list every label in --scale, or a code for no answer in --missing; \
                           --fold-labels reads 1.0 as 1";
                bad.add(table.line(row), || {
                    (format!("{} is not on the scale", quoted(&self.names[label as usize])), fix)
                });
            }
        }
        cells
    }

    /// The labels of a cell that is a list of them.
    fn list(&self, text: &str) -> Option<Vec<String>> {
        let separator = self.separator.as_deref();
        if !self.multi_label || separator == Some(NO_SEPARATOR) || is_placeholder(text) {
            return None;
        }
        cell_lists::bracketed(text)
            .or_else(|| Some(cell_lists::split(text, separator?).map(Into::into).collect()))
    }

    /// The number of the label `text`, after `--recode`. None if it stands for no rating.
    fn label(&mut self, text: &str) -> Option<u32> {
        if text.is_empty() {
            return self.multi_label.then_some(NO_LABEL);
        }
        let recoded = Recode::apply(&self.recode, text).to_owned();
        if self.missing.contains(text) || recoded.is_empty() {
            return None;
        }
        let text = recoded.as_str();
        // "None" is too common a label to be taken for a gap.
        if is_placeholder(text)
            && !text.eq_ignore_ascii_case("none")
            && !self.numbers.contains_key(&self.key(text))
        {
            self.placeholders.insert(text.into());
            return None;
        }
        Some(self.number(text))
    }

    /// The labels that a flag names. One that nobody used is likelier a slip than a rarity.
    pub(super) fn named(&self, flag: &str, list: &List) -> Result<Vec<u32>> {
        let find = |name: &String| {
            self.numbers.get(&self.key(name)).copied().ok_or_else(|| {
                let known: Vec<&str> = self.names.iter().map(String::as_str).take(10_000).collect();
                let fix =
                    nearest(name, &known).map(|label| format!("did you mean {}?", quoted(label)));
                let fix = cell_lists::find_unsplit(&self.names, true, &[])
                    .map(|note| note.message)
                    .or(fix);
                Error::new(format!("{flag} names {}, which nobody gave", quoted(name)))
                    .detail(format!("the labels are {}", listed(&self.names, 20)))
                    .fix(fix.unwrap_or("leave it out".into()))
            })
        };
        list.0.iter().map(find).collect()
    }

    /// Labels that are numbers lie at their values, and others at their places on the scale.
    pub(super) fn distance(&self, options: &SheetOptions) -> Result<Distance> {
        let level = options.level.unwrap_or(if self.scale_size.is_some() && !self.multi_label {
            Level::Ordinal
        } else {
            Level::Nominal
        });
        let refuse = |cause: &str, fix: &str| Err(Error::new(cause).fix(fix));
        let number = |name: &String| {
            name.replace(',', ".").parse().ok().filter(|number: &f64| number.abs() < 1e100)
        };
        let numbers: Option<Vec<f64>> = self.names.iter().map(number).collect();
        let places = || (1..=self.names.len()).map(|place| place as f64).collect();
        let positions: Vec<f64> = match (level, numbers, self.scale_size) {
            (Level::Nominal, ..) => return Ok(Distance::Nominal),
            _ if self.multi_label => {
                return refuse("sets of labels have no order", "leave out --level");
            }
            (Level::Ordinal, _, Some(_)) | (_, None, Some(_)) => places(),
            (_, Some(numbers), _) => numbers,
            (_, None, None) => {
                return refuse(
                    "the labels are not all numbers, so their order is not known",
                    "list them from lowest to highest with --scale",
                );
            }
        };
        if positions.len() > MOST_ORDERED_LABELS {
            return refuse(
                &format!(
                    "there are more than {} different labels",
                    thousands(MOST_ORDERED_LABELS as u64)
                ),
                "round them",
            );
        }
        if level == Level::Ratio && positions.iter().any(|position| *position < 0.0) {
            return refuse("a ratio scale has no label below zero", "use --level interval");
        }
        Ok(Distance::Ordered(level, positions))
    }

    /// A step is one place on the declared scale or, without one, a difference of 1 between labels.
    pub(super) fn leeway(&self, steps: u32) -> Result<Leeway> {
        if self.multi_label {
            return Err(Error::new("sets of labels have no order, so --within cannot count steps")
                .fix("leave it out; `model_human_item_f1` gives credit to sets that overlap"));
        }
        let place = |(place, name): (usize, &String)| match self.scale_size {
            Some(_) => Ok(place as i64),
            None => whole_number(name).ok_or_else(|| {
                Error::new(format!(
                    "--within counts steps, and {} is not a whole number",
                    quoted(name)
                ))
                .fix("list the labels from lowest to highest with --scale")
            }),
        };
        if let Some(size) = self.scale_size.filter(|&size| steps as usize + 1 >= size) {
            let cause = format!("with --within {steps}, any two of the {size} labels would agree");
            return Err(Error::new(cause).fix("allow fewer steps"));
        }
        Ok(Leeway {
            steps,
            places: self.names.iter().enumerate().map(place).collect::<Result<_>>()?,
        })
    }

    pub(super) fn scale_size(&self) -> Option<usize> {
        self.scale_size.filter(|_| !self.multi_label)
    }

    /// Two spellings of one label, which count as a disagreement.
    pub(super) fn clash(&self) -> Option<Note> {
        let mut firsts = HashMap::default();
        let (first, second) =
            self.names.iter().find_map(|name| Some((firsts.insert(fold(name), name)?, name)))?;
        let message = format!(
            "{} and {} differ only in spelling, and count as different labels. Correct the file, or give --fold-labels.",
            quoted(first),
            quoted(second)
        );
        Some(Note::new("label_spelling", message))
    }

    /// A label that looks like several, unless the options say how labels are separated.
    pub(super) fn unsplit_list(&self, gates: Option<&List>) -> Option<Note> {
        let gates = gates.map_or(&[][..], |gates| &gates.0);
        match self.separator.as_deref() {
            Some(NO_SEPARATOR) => None,
            Some(_) => cell_lists::find_unread(&self.names),
            None => cell_lists::find_unread(&self.names)
                .or_else(|| cell_lists::find_unsplit(&self.names, self.multi_label, gates)),
        }
    }

    pub(super) fn placeholder_note(&self) -> Option<Note> {
        let message = format!(
            "{} counted as not rated. If it is a real label, rename it or list it in --scale.",
            listed(&self.placeholders, 5)
        );
        (!self.placeholders.is_empty()).then(|| Note::new("read_as_missing", message))
    }
}

fn whole_number(label: &str) -> Option<i64> {
    let number: f64 = label.replace('−', "-").replace(',', ".").parse().ok()?;
    (number.fract() == 0.0 && number.abs() < 1e15).then_some(number as i64)
}
