//! One block's rows, and the parameters that vary among them.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::words::meaning;
use crate::audit::{AuditResults, Finding, GridBlock, Row};
use crate::render::chart::{Axis, Tone, Unit};

pub(super) struct Sweep<'a> {
    pub block: &'a GridBlock,
    pub rows: Vec<&'a Row>,
    /// Those that take more than one value.
    pub parameters: Vec<Parameter<'a>>,
    /// Each method keeps its colour through the whole page.
    tones: IndexMap<&'a str, Tone>,
}

#[derive(Clone)]
pub(super) struct Parameter<'a> {
    pub name: &'a str,
    /// Each value, with its label.
    pub values: IndexMap<&'a Value, String>,
}

impl<'a> Sweep<'a> {
    /// The blocks that have rows.
    pub fn all(results: &'a AuditResults) -> Vec<Self> {
        let tones = tones(results);
        let sweep = |block: &'a GridBlock| {
            let rows: Vec<_> =
                results.results.iter().filter(|row| row.block == block.name).collect();
            let parameters = block.sweep.keys().map(|name| Parameter::new(name, block, &rows));
            let parameters = parameters.filter(|parameter| parameter.values.len() > 1).collect();
            Self { block, rows, parameters, tones: tones.clone() }
        };
        results.grid.blocks.iter().map(sweep).filter(|sweep| !sweep.rows.is_empty()).collect()
    }

    /// The rows that did not go through the gate, if there are any.
    pub fn without_gated(&self) -> Option<Self> {
        let rows: Vec<_> = self.rows.iter().copied().filter(|row| !row.is_gated()).collect();
        let (parameters, tones) = (self.parameters.clone(), self.tones.clone());
        (!rows.is_empty()).then_some(Self { block: self.block, rows, parameters, tones })
    }

    pub fn tone(&self, method: &str) -> Tone {
        self.tones.get(method).copied().unwrap_or(Tone::Grey)
    }

    /// The rows on an interval's coverage, or else those on a rate or a mean.
    pub fn claiming(&self, coverage: bool) -> Vec<&'a Row> {
        self.rows.iter().copied().filter(|row| (row.claim == "coverage") == coverage).collect()
    }

    /// Such as "people 40, cases 500".
    pub fn place(&self, row: &Row) -> String {
        let setting = |it: &Parameter<'_>| format!("{} {}", it.name, it.label_of(row));
        let settings: Vec<_> = self.parameters.iter().map(setting).collect();
        if settings.is_empty() { format!("cell {}", row.cell_id) } else { settings.join(", ") }
    }
}

/// Red is kept for the method that is refuted worst.
fn tones(results: &AuditResults) -> IndexMap<&str, Tone> {
    use Tone::*;
    let refuted = Row::worst(&results.results).filter(|row| row.finding == Finding::Refuted);
    let refuted = refuted.map(|row| row.method.as_str());
    let methods: IndexSet<_> = results.results.iter().map(|row| row.method.as_str()).collect();
    let others = methods.into_iter().filter(|method| Some(*method) != refuted);
    let palette = [Blue, Green, Purple, Amber, Sky, Grey].into_iter().cycle();
    others.zip(palette).chain(refuted.map(|method| (method, Red))).collect()
}

impl<'a> Parameter<'a> {
    fn new(name: &'a str, block: &GridBlock, rows: &[&'a Row]) -> Self {
        let mut values = IndexMap::new();
        for (row, value) in rows.iter().filter_map(|row| Some((row, row.cell.get(name)?))) {
            values.entry(value).or_insert_with(|| match value.as_f64() {
                Some(figure) => Unit::Number.write(figure),
                None => block.setting(row, name),
            });
        }
        Self { name, values }
    }

    pub fn index_of(&self, row: &Row) -> usize {
        row.cell.get(self.name).and_then(|value| self.values.get_index_of(value)).unwrap_or(0)
    }

    pub fn label_of(&self, row: &Row) -> &str {
        &self.values[self.index_of(row)]
    }

    /// Its values, if all are numbers.
    pub fn numbers(&self) -> Option<Vec<f64>> {
        self.values.keys().map(|value| value.as_f64()).collect()
    }

    pub fn axis(&self) -> Axis {
        match self.numbers() {
            Some(numbers) => Axis::new(meaning(self.name), Unit::Number).at(numbers),
            None => Axis::named(meaning(self.name), self.values.values().cloned().collect()),
        }
    }
}

/// Rows under their keys, in the order of first appearance.
pub(super) fn grouped<'a, K: std::hash::Hash + Eq>(
    rows: &[&'a Row],
    key: impl Fn(&'a Row) -> K,
) -> IndexMap<K, Vec<&'a Row>> {
    let mut groups: IndexMap<_, Vec<_>> = IndexMap::new();
    rows.iter().for_each(|row| groups.entry(key(row)).or_default().push(*row));
    groups
}

/// The one value that all the items have, if they agree.
pub(super) fn only<T: PartialEq>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|first| items.all(|item| item == *first))
}
