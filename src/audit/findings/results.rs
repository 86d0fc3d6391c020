//! The results of a grid, and their JSON.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fmt;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::de::{SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use super::judge::{Expectation, FindingCounts, Judge};
use crate::audit::grid::cell_parameters::ParameterPool;
use crate::audit::stored::corrections::Corrections;
use crate::audit::{Grid, Parameters, Progress, Row, Schedule, Search};
use crate::base::error::Result;
use crate::measure::Verdict;

/// What an audit found.
///
/// It holds no time, host or program version, so that equal runs give equal bytes.
#[derive(Clone, Debug, Deserialize)]
pub struct AuditResults {
    pub(crate) schema: u32,
    pub(crate) kind: String,
    pub(crate) generator: u32,
    #[serde(default)]
    corrections: Corrections,
    /// The worst verdict of the expectations, and PASS if there are none.
    pub verdict: Verdict,
    pub(crate) grid: Grid,
    /// Each `expect` of the grid, judged.
    pub expectations: Vec<Expectation>,
    /// What the search for each entry of `intervals` found, in the blocks that have a `search`.
    #[serde(default)]
    pub searches: Vec<Search>,
    /// A row for each entry of `intervals` in each cell.
    #[serde(deserialize_with = "rows_sharing_settings")]
    pub results: Vec<Row>,
    /// Where the different results that the output folder held before are now kept, if it held any.
    #[serde(skip)]
    pub earlier_results: Option<PathBuf>,
}

impl AuditResults {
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
        let searches = progress.searches.iter().filter_map(|strands| Search::of(strands)).collect();
        Ok(Self::of(schedule, &counts, progress.corrections.of(schedule), searches, rows))
    }

    pub(in crate::audit) fn of(
        schedule: &Schedule,
        counts: &FindingCounts,
        corrections: Corrections,
        searches: Vec<Search>,
        results: Vec<Row>,
    ) -> Self {
        let (expectations, verdict) = counts.expectations(schedule, &searches);
        Self {
            schema: crate::base::SCHEMA,
            kind: "audit".into(),
            generator: aided_core::GENERATOR,
            corrections,
            verdict,
            grid: schedule.grid.clone(),
            expectations,
            searches,
            results,
            earlier_results: None,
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
        let searched = self.searches.iter().map(|it| (&it.block, it.interval));
        let with_rows: HashSet<_> =
            self.results.iter().map(|it| (&it.block, it.interval)).chain(searched).collect();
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

    /// The studies of all the cells and searches.
    pub(crate) fn simulations(&self) -> u64 {
        let searched = self.searches.iter().map(|search| search.studies);
        let of_cells =
            self.cells().filter_map(|rows| rows.iter().map(|row| row.replications).max());
        of_cells.chain(searched).fold(0, u64::saturating_add)
    }

    /// The rows, cell by cell.
    pub(crate) fn cells(&self) -> impl Iterator<Item = &[Row]> {
        self.results.chunk_by(|a, b| (&a.block, &a.cell_id) == (&b.block, &b.cell_id))
    }

    /// Every field of the JSON but the rows.
    pub(in crate::audit) fn head(&self) -> Parameters {
        let fields = [
            ("schema", json!(self.schema)),
            ("kind", json!(self.kind)),
            ("generator", json!(self.generator)),
            ("corrections", json!(self.corrections)),
            ("verdict", json!(self.verdict)),
            ("grid", json!(self.grid)),
            ("expectations", json!(self.expectations)),
            ("searches", json!(self.searches)),
        ];
        let is_kept =
            |(name, value): &(&str, Value)| *name == "expectations" || *value != json!([]);
        fields.into_iter().filter(is_kept).map(|(name, value)| (name.into(), value)).collect()
    }

    /// Writes the JSON that `aided audit --json` prints and [`verify`](crate::engine::verify) reads.
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        // Each block, expectation and row gets one line, which keeps the file small and diffs readable.
        write!(out, "{{")?;
        for (name, value) in &self.head() {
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
            let (mut rows, mut pool) = (Vec::new(), ParameterPool::default());
            while let Some(row) = list.next_element::<Row>()? {
                rows.push(Row { cell: pool.share(row.cell.iter()), ..row });
            }
            Ok(rows)
        }
    }

    deserializer.deserialize_seq(Rows)
}
