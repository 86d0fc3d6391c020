//! The labels of a sheet: their numbers, their spelling, and the scale that they lie on.

use foldhash::HashMap;

use super::coefficients::Distance;
use super::sheet::NO_LABEL;
use crate::error::{Error, Result};
use crate::note::Note;
use crate::table::{
    BadRows, Column, Level, List, Settings, Table, fold, is_placeholder, listed, quoted,
};
use crate::wording::{nearest, thousands};

/// Distances are worked out for each pair of labels.
const MOST_ORDERED_LABELS: usize = 2_000;

/// What a cell says.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cell {
    Label(u32),
    NotRated,
}

pub(super) struct Vocabulary {
    /// By label. Those of a declared scale come first.
    pub names: Vec<String>,
    numbers: HashMap<String, u32>,
    fold_labels: bool,
    multi_label: bool,
    scale_size: Option<usize>,
    placeholders: Vec<String>,
}

impl Vocabulary {
    pub(super) fn new(settings: &Settings) -> Result<Self> {
        let scale = settings.scale.as_ref().map(|scale| &scale.0);
        let (fold_labels, multi_label) = (settings.fold_labels, settings.multi_label);
        let mut vocabulary = Self {
            names: Vec::new(),
            numbers: HashMap::default(),
            fold_labels,
            multi_label,
            scale_size: scale.map(Vec::len),
            placeholders: Vec::new(),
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
    pub(super) fn read(&mut self, table: &Table, column: &Column, bad: &mut BadRows) -> Vec<Cell> {
        let cells: Vec<Cell> = column.values().iter().map(|text| self.cell(text)).collect();
        let is_off = |cell: Cell| matches!((cell, self.scale_size), (Cell::Label(label), Some(size)) if label != NO_LABEL && label as usize >= size);
        for (row, _) in
            column.codes().iter().enumerate().filter(|(_, code)| is_off(cells[**code as usize]))
        {
            let fix = "list every label in --scale; --fold-labels takes 1.0 for 1";
            bad.add(table.line(row), || {
                (format!("{} is not on the scale", quoted(column.text(row))), fix)
            });
        }
        cells
    }

    fn cell(&mut self, text: &str) -> Cell {
        if text.is_empty() {
            return if self.multi_label { Cell::Label(NO_LABEL) } else { Cell::NotRated };
        }
        // "None" is too common a label to be taken for a gap.
        if is_placeholder(text)
            && !text.eq_ignore_ascii_case("none")
            && !self.numbers.contains_key(&self.key(text))
        {
            if !self.placeholders.iter().any(|known| known == text) {
                self.placeholders.push(text.into());
            }
            return Cell::NotRated;
        }
        Cell::Label(self.number(text))
    }

    /// The labels that a flag names. One that nobody used is likelier a slip than a rarity.
    pub(super) fn named(&self, flag: &str, list: &List) -> Result<Vec<u32>> {
        let find = |name: &String| {
            self.numbers.get(&self.key(name)).copied().ok_or_else(|| {
                let known: Vec<&str> = self.names.iter().map(String::as_str).take(10_000).collect();
                let fix =
                    nearest(name, &known).map(|label| format!("did you mean {}?", quoted(label)));
                Error::new(format!("{flag} names {}, which nobody gave", quoted(name)))
                    .detail(format!("the labels are {}", listed(&self.names, 20)))
                    .fix(fix.unwrap_or("leave it out".into()))
            })
        };
        list.0.iter().map(find).collect()
    }

    /// Labels that are numbers lie at their values, and others at their places on the scale.
    pub(super) fn distance(&self, settings: &Settings) -> Result<Distance> {
        let level = settings.level.unwrap_or(if self.scale_size.is_some() && !self.multi_label {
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

    pub(super) fn scale_size(&self) -> Option<usize> {
        self.scale_size.filter(|_| !self.multi_label)
    }

    /// Two spellings of one label, which count as a disagreement.
    pub(super) fn clash(&self) -> Option<Note> {
        let mut firsts = HashMap::default();
        let (first, second) =
            self.names.iter().find_map(|name| Some((firsts.insert(fold(name), name)?, name)))?;
        let message = format!(
            "{} and {} differ only in spelling, and count as different labels. Mend the file, or give --fold-labels.",
            quoted(first),
            quoted(second)
        );
        Some(Note::new("label_spelling", message))
    }

    pub(super) fn placeholder_note(&self) -> Option<Note> {
        let message = format!(
            "{} counted as not rated. If it is a real label, rename it or list it in --scale.",
            listed(&self.placeholders, 5)
        );
        (!self.placeholders.is_empty()).then(|| Note::new("read_as_missing", message))
    }
}
