//! An audit's rows as tables for a paper, with the Monte Carlo error of each figure.

mod latex;

use indexmap::IndexSet;

use super::markdown::label_in_table;
use super::outline::Listing;
use crate::audit::{AuditResults, GridBlock, Observed, Row, STATISTICS, Statistic, flatten, plain};
use crate::base::error::Result;
use crate::base::wording::{thousands, unknown};
use crate::render::page::audit::words::replications;

/// The figures of a table whose columns are not chosen. Those that no row has are left out.
const USUAL: [&str; 7] =
    ["bias", "empirical_se", "coverage", "mean_width", "pass_rate", "measured", "finding"];
pub(crate) const DIFFERENCES: [&str; 3] =
    ["coverage_difference", "width_difference", "pass_rate_difference"];
pub(crate) const MOST_DECIMALS: u8 = 10;

/// What a table is written in.
#[derive(Clone, Copy, Debug, Default, clap::ValueEnum)]
#[non_exhaustive]
pub enum TableFormat {
    /// As GitHub and Pandoc read it.
    #[default]
    Markdown,
    /// For the packages booktabs and longtable.
    Latex,
}

/// The rows of one block.
pub(crate) struct PaperTable {
    block: String,
    note: String,
    columns: Vec<Column>,
}

struct Column {
    title: String,
    /// Whether its title and cells are our own, and hold no text of a user's.
    is_statistic: bool,
    cells: Vec<String>,
}

/// The rows of an audit as `aided table` writes them, with a table for each block.
///
/// With no `columns`, the usual ones are shown. With no `decimals`, a column has enough for two
/// digits of its largest Monte Carlo error.
pub fn tables(
    results: &AuditResults,
    columns: &[String],
    decimals: Option<u8>,
    format: TableFormat,
) -> Result<String> {
    if results.results.is_empty() {
        let error =
            crate::base::error::Error::new("it has only searches, and no rows to put in a table");
        return Err(error
            .in_file(&results.grid.source)
            .fix("`aided render` shows them, with their charts"));
    }
    refuse_unknown(results, columns)?;
    let (rows, chosen) = (results.rows_by_block(), columns.iter().map(String::as_str));
    let usual = USUAL.into_iter().filter(|_| columns.is_empty());
    let names: Vec<_> = chosen.chain(usual).collect();
    let write = |block: &GridBlock| {
        let table = PaperTable::new(block, rows.get(&*block.name)?, &names, decimals);
        Some(match format {
            TableFormat::Markdown => table.markdown(),
            TableFormat::Latex => table.latex(),
        })
    };
    Ok(results.grid.blocks.iter().filter_map(write).collect::<Vec<_>>().join("\n"))
}

/// Whether [`tables`] wrote the file that starts so.
pub(crate) fn is_tables(start: &str) -> bool {
    let is_of_markdown = |line: &str| {
        line.is_empty() || ["### ", "| ", "Each row "].iter().any(|it| line.starts_with(it))
    };
    start.starts_with(latex::FIRST_LINE)
        || start.starts_with("### ")
            && start.lines().rev().skip(1).all(is_of_markdown)
            && start.contains("\nEach row ")
}

fn refuse_unknown(results: &AuditResults, columns: &[String]) -> Result<()> {
    let is_had =
        |name: &&String| results.results.iter().any(|row| flatten(row).contains_key(*name));
    let Some(name) = columns.iter().find(|name| !is_had(name)) else { return Ok(()) };
    let known: IndexSet<_> = results.flat_rows().flatten().map(|it| it.0).collect();
    let error = unknown("column", name, &known.iter().map(String::as_str).collect::<Vec<_>>());
    let lacking = |fix| crate::base::error::Error::new(format!("no row has `{name}`")).fix(fix);
    let error = match name.as_str() {
        "bias_eliminated_coverage" => lacking("run the audit with --measures all"),
        name if DIFFERENCES.contains(&name) => lacking("give the grid a `baseline`"),
        _ if STATISTICS.iter().any(|it| it.name == name) => lacking("leave it out"),
        _ => error,
    };
    Err(error.in_file(&results.grid.source))
}

impl PaperTable {
    /// The columns that tell the rows apart come first, unless `names` places them.
    pub(crate) fn new(
        block: &GridBlock,
        rows: &[&Row],
        names: &[&str],
        decimals: Option<u8>,
    ) -> Self {
        let has_metrics = rows.iter().any(|row| row.metric != rows[0].metric);
        let leading = block.sweep.keys().map(String::as_str);
        let leading = leading.chain(has_metrics.then_some("metric")).chain(["method"]);
        let mut columns: Vec<_> = (leading.filter(|name| !names.contains(name)))
            .map(|name| Column::of_text(name, block, rows))
            .collect();
        columns.extend(names.iter().map(
            |name| match STATISTICS.iter().find(|it| it.name == *name) {
                Some(statistic) => Column::of_figures(statistic, rows, decimals),
                None => Column::of_text(name, block, rows),
            },
        ));
        columns.retain(|column| column.cells.iter().any(|cell| !cell.is_empty()));
        let metric = if has_metrics { String::new() } else { format!(" of {}", rows[0].metric) };
        let (count, confidence) = (replications(rows), block.confidence.percent());
        let mut note = match Row::what_is_undefined(rows.iter().copied()) {
            None => {
                format!("Each row has {count} simulations{metric}, at {confidence} confidence.")
            }
            Some(lack) => {
                let cells = rows.iter().map(|row| thousands(row.undefined)).collect();
                columns.push(Column { title: format!("With {lack}"), is_statistic: true, cells });
                format!(
                    "Each row leaves out the simulations that gave {lack}, which the last column counts, of {count} draws{metric} at {confidence} confidence. Only rates of verdicts are out of all the draws."
                )
            }
        };
        note += " Monte Carlo standard errors are in parentheses.";
        if let Some(baseline) = &block.baseline
            && names.iter().any(|name| DIFFERENCES.contains(name))
        {
            note += &format!(" Differences are from {baseline}, on the same studies.");
        }
        Self { block: block.name.clone(), note, columns }
    }

    fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = (&Column, &str)>> {
        let count = self.columns.first().map_or(0, |column| column.cells.len());
        (0..count).map(|row| self.columns.iter().map(move |it| (it, it.cells[row].as_str())))
    }

    pub(crate) fn listing(&self, title: String) -> Listing {
        let header = self.columns.iter().map(|column| column.title.clone()).collect();
        let rows = self.rows().map(|row| row.map(|(_, cell)| cell.into()).collect()).collect();
        Listing { title, header, rows }
    }

    fn markdown(&self) -> String {
        let safe = |(column, text): (&Column, &str)| match column.is_statistic {
            true => text.into(),
            false => label_in_table(text),
        };
        let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
        let rule = |column: &Column| if column.is_numeric() { "--:" } else { "---" }.into();
        let mut text = format!("### {}\n\n", label_in_table(&self.block));
        text += &line(self.columns.iter().map(|column| safe((column, &column.title))).collect());
        text += &line(self.columns.iter().map(rule).collect());
        text.extend(self.rows().map(|row| line(row.map(safe).collect())));
        text + &format!("\n{}\n", label_in_table(&self.note))
    }
}

impl Column {
    fn of_text(name: &str, block: &GridBlock, rows: &[&Row]) -> Self {
        let cell = |row: &&Row| match name {
            _ if block.sweep.contains_key(name) => block.setting(row, name),
            "method" => row.method.clone() + &block.distinction(row.interval).unwrap_or_default(),
            _ => flatten(row).get(name).map_or(String::new(), plain),
        };
        Self { title: name.into(), is_statistic: false, cells: rows.iter().map(cell).collect() }
    }

    fn of_figures(statistic: &Statistic, rows: &[&Row], decimals: Option<u8>) -> Self {
        let (scale, unit) = if statistic.is_percent { (100.0, " (%)") } else { (1.0, "") };
        let figures: Vec<_> = rows.iter().map(|row| (statistic.read)(row)).collect();
        let largest = figures.iter().flatten().filter_map(|it| it.error()).fold(0.0, f64::max);
        // Digits beyond the second of the largest error are noise.
        let telling = match largest * scale {
            0.0 => 3 - 2 * usize::from(statistic.is_percent),
            error => (1.0 - libm::log10(error).floor()).clamp(0.0, MOST_DECIMALS.into()) as usize,
        };
        let decimals = decimals.map_or(telling, |it| it.min(MOST_DECIMALS).into());
        let write = |value: f64| {
            let text = format!("{:.decimals$}", value * scale);
            let is_zero = !text.contains(|digit| ('1'..='9').contains(&digit));
            if is_zero { text.replace('-', "") } else { text }
        };
        let cell = |figure: Observed| match figure.error() {
            Some(error) => format!("{} ({})", write(figure.value()), write(error)),
            None => write(figure.value()),
        };
        let cells = figures.into_iter().map(|figure| figure.map_or(String::new(), cell)).collect();
        Self { title: format!("{}{unit}", statistic.title), is_statistic: true, cells }
    }

    fn is_numeric(&self) -> bool {
        self.is_statistic || self.cells.iter().all(|it| it.is_empty() || it.parse::<f64>().is_ok())
    }
}
