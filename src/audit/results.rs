//! The results of a grid, and their JSON.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt;
use std::io::{self, Write};

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::judge::{FindingCounts, Judge};
use super::settings::SettingPool;
use super::world::fields;
use super::{Expect, Grid, Progress, Row, Schedule};
use crate::base::error::Result;
use crate::base::wording::{counted, some_of, thousands};
use crate::measure::Verdict;

/// It holds no time, host or program version, so that equal runs give equal bytes.
/// Serialising it leaves out the rows, which [`Results::write_json`] writes one at a time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Results {
    pub schema: u32,
    pub kind: String,
    pub generator: u32,
    pub verdict: Verdict,
    pub grid: Grid,
    pub expectations: Vec<Expectation>,
    #[serde(deserialize_with = "rows_sharing_settings", skip_serializing)]
    pub results: Vec<Row>,
}

/// One `expect`, judged over the cells of its block.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Expectation {
    pub block: String,
    pub metric: String,
    pub method: String,
    pub expect: Expect,
    pub verdict: Verdict,
    pub upheld: u64,
    pub unresolved: u64,
    pub refuted: u64,
}

impl Results {
    /// The results of the jobs that have run. Rows are judged as part of the whole grid.
    pub(crate) fn new(schedule: &Schedule, progress: &Progress) -> Result<Self> {
        let (mut judge, mut counts) = (Judge::new(schedule), FindingCounts::new(schedule));
        let mut rows = Vec::new();
        for ((job, interval, claim), sums) in schedule.rows().zip(progress.sums.iter().flatten()) {
            if sums.replications > 0 {
                let row = judge.row(job, interval, claim, sums)?;
                counts.add(job, &row);
                rows.push(row);
            }
        }
        Ok(Self::of(schedule, &counts, rows))
    }

    pub(super) fn of(schedule: &Schedule, counts: &FindingCounts, results: Vec<Row>) -> Self {
        let (expectations, verdict) = counts.expectations(schedule);
        Self {
            schema: crate::base::SCHEMA,
            kind: "audit".into(),
            generator: aided_sim::GENERATOR,
            verdict,
            grid: schedule.grid.clone(),
            expectations,
            results,
        }
    }

    /// The rows of each block that has any, by its name.
    pub(crate) fn rows_by_block(&self) -> HashMap<&str, Vec<&Row>> {
        let mut blocks: HashMap<_, Vec<_>> = HashMap::new();
        self.results.iter().for_each(|row| blocks.entry(&*row.block).or_default().push(row));
        blocks
    }

    /// For each expectation, the place of its entry in its block's `intervals`. Entries may share a
    /// metric and a method, and the expectations then follow their order.
    pub(crate) fn entries_of_expectations(&self) -> Vec<Option<usize>> {
        let with_rows: HashSet<_> =
            self.results.iter().map(|it| (&it.block, it.interval)).collect();
        let mut entries: HashMap<_, VecDeque<_>> = HashMap::new();
        for block in &self.grid.blocks {
            for (at, check) in block.intervals.iter().enumerate() {
                if check.expect.is_some() && with_rows.contains(&(&block.name, at)) {
                    entries
                        .entry((&block.name, &check.metric, &check.method))
                        .or_default()
                        .push_back(at);
                }
            }
        }
        self.expectations
            .iter()
            .map(|it| entries.get_mut(&(&it.block, &it.metric, &it.method))?.pop_front())
            .collect()
    }

    /// The rows, cell by cell.
    pub(crate) fn cells(&self) -> impl Iterator<Item = &[Row]> {
        self.results.chunk_by(|a, b| (&a.block, &a.cell_id) == (&b.block, &b.cell_id))
    }

    /// The answer in a sentence.
    pub(crate) fn headline(&self) -> String {
        let studies =
            self.cells().fold(0u64, |studies, rows| studies.saturating_add(rows[0].replications));
        let cells = counted(self.cells().count() as u64, "cell", "cells");
        let extent = format!("{} simulations in {cells}", thousands(studies));
        if self.expectations.is_empty() {
            return format!(
                "Measured {extent}. The grid expects nothing, so there is nothing to fail."
            );
        }
        let alike = self
            .expectations
            .iter()
            .filter(|expectation| expectation.verdict == self.verdict)
            .count();
        let outcome = match self.verdict {
            Verdict::Pass => "met",
            Verdict::Fail => "broken",
            Verdict::InsufficientEvidence | Verdict::ManualReview => "left open",
        };
        let which = some_of(alike, self.expectations.len(), "expectation");
        let verb = if alike == 1 { "is" } else { "are" };
        format!("{}: {which} {verb} {outcome}, over {extent}.", self.verdict.name())
    }

    /// One line for each block, expectation and row, so that the file stays small and diffs stay readable.
    pub(crate) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{{")?;
        for (name, value) in &fields(self) {
            write!(out, "\n  \"{name}\": ")?;
            write_outline(value, "  ", out)?;
            write!(out, ",")?;
        }
        write!(out, "\n  \"results\": ")?;
        write_list(&self.results, "  ", out)?;
        writeln!(out, "\n}}")
    }
}

fn separator(at: usize) -> &'static str {
    if at == 0 { "" } else { "," }
}

fn write_outline(value: &Value, indent: &str, out: &mut dyn Write) -> io::Result<()> {
    match value {
        Value::Object(fields) => {
            write!(out, "{{")?;
            for (at, (name, value)) in fields.iter().enumerate() {
                write!(out, "{}\n{indent}  \"{name}\": ", separator(at))?;
                write_outline(value, &format!("{indent}  "), out)?;
            }
            write!(out, "\n{indent}}}")
        }
        Value::Array(items) => write_list(items, indent, out),
        other => write!(out, "{other}"),
    }
}

fn write_list(items: &[impl Serialize], indent: &str, out: &mut dyn Write) -> io::Result<()> {
    write!(out, "[")?;
    for (at, item) in items.iter().enumerate() {
        write!(out, "{}\n{indent}  {}", separator(at), serde_json::to_string(item)?)?;
    }
    write!(out, "\n{indent}]")
}

/// Shares each row's settings as it is read, since a copy for every row would fill the memory.
fn rows_sharing_settings<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Row>, D::Error> {
    struct Rows;

    impl<'de> Visitor<'de> for Rows {
        type Value = Vec<Row>;

        fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            out.write_str("a list of rows")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Row>, A::Error> {
            let (mut rows, mut pool) = (Vec::new(), SettingPool::default());
            while let Some(row) = list.next_element::<Row>()? {
                rows.push(Row { cell: pool.share(row.cell.iter()), ..row });
            }
            Ok(rows)
        }
    }

    deserializer.deserialize_seq(Rows)
}
