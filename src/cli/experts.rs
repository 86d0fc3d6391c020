//! `aided experts`, and the flags that it shares with `defer` and `escalate`.

use std::path::{Path, PathBuf};

use super::exports::PageFiles;
use super::output::{print_json, print_text};
use super::threads::Threads;
use super::{DONE, Status};
use crate::base::encoding::Encoding;
use crate::base::error::Result;
use crate::base::files::{FolderLock, RunFiles};
use crate::defer::experts::TeamSummary;
use crate::defer::experts::export::Export;
use crate::defer::staffed::StaffedTable;
use crate::defer::team::{Team, TeamChoices};
use crate::table::{ReadOptions, Table};

/// Simulate a team of experts who decide the cases of a table with two labels
///
/// The experts' mistakes depend on the case's features, on a model's score and on a protected
/// attribute. With no table, it makes the team of the FiFAR benchmark for generated fraud alerts.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided experts loans.csv --label defaulted --out team")]
pub(super) struct Args {
    #[command(flatten)]
    input: TableAndTeam,

    /// Write the experts, their decisions, batches, capacities and training set to this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Print JSON in place of text
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    pages: PageFiles,
}

/// The table and its experts.
#[derive(clap::Args)]
pub(super) struct TableAndTeam {
    /// A table with one row for each case; `-` is standard input [default: generated fraud alerts]
    table: Option<PathBuf>,

    /// A YAML file that says what the columns mean, who the experts are and how much work they take
    #[arg(long, value_name = "FILE")]
    team: Option<PathBuf>,

    /// The column of true labels
    #[arg(long, value_name = "COLUMN")]
    label: Option<String>,

    /// The label that counts as positive, when it is not 1, true or yes
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    positive: Option<String>,

    /// Make your own model the classifier: the column of its probabilities that the label is positive
    #[arg(long, value_name = "COLUMN")]
    score: Option<String>,

    /// Your model calls a case positive at this score or above [default: 0.5 with --score]
    #[arg(long, value_name = "SCORE", allow_negative_numbers = true)]
    threshold: Option<f64>,

    /// Columns that are not features, with commas between
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    ignore: Vec<String>,

    /// The cost of a false positive, where a false negative costs 1 [default: 1]
    #[arg(long, value_name = "COST", allow_negative_numbers = true)]
    false_positive_cost: Option<f64>,

    /// The seed of the experts and their batches [default: 1]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    #[command(flatten)]
    pub threads: Threads,

    #[command(flatten)]
    pub reading: TableFlags,
}

#[derive(clap::Args)]
pub(super) struct TableFlags {
    /// The sheet of an .xlsx workbook, by name or by number from 1
    #[arg(long, value_name = "SHEET", help_heading = "Reading the file")]
    sheet: Option<String>,

    /// The encoding of text that is not UTF-8, such as windows-1252
    #[arg(long, value_name = "NAME", help_heading = "Reading the file")]
    pub encoding: Option<Encoding>,

    /// The decimal mark in a number such as 1,234, when the file does not show it
    #[arg(long, value_name = "MARK", value_parser = ["point", "comma"], help_heading = "Reading the file")]
    decimal: Option<String>,
}

impl TableFlags {
    pub(super) fn table(&self, path: &Path) -> Result<Table> {
        let decimal = self.decimal.as_ref().and_then(|mark| mark.parse().ok());
        let (sheet, encoding) = (self.sheet.clone(), self.encoding);
        Table::read(path, &ReadOptions { sheet, encoding, decimal, ..ReadOptions::default() })
    }
}

impl TableAndTeam {
    pub(super) fn read(&self) -> Result<(Option<Table>, Team)> {
        let choices = TeamChoices {
            file: self.team.as_deref(),
            label: self.label.clone(),
            positive: self.positive.clone(),
            ignore: &self.ignore,
            score: self.score.clone(),
            threshold: self.threshold,
            false_positive_cost: self.false_positive_cost,
            seed: self.seed,
        };
        let team = Team::chosen(choices, self.table.is_some())?;
        Ok((self.table.as_ref().map(|path| self.reading.table(path)).transpose()?, team))
    }

    pub(super) fn staffed(&self) -> Result<StaffedTable> {
        self.read().and_then(|(table, team)| StaffedTable::on(table, team))
    }

    /// Refuses a run in which an output among `files` is the table or the team file.
    pub(super) fn refuse_overwrite(&self, files: RunFiles) -> Result<()> {
        files
            .reads_or_stdin("the table", self.table.as_ref())
            .reads("the team file", &self.team)
            .refuse_overwrite()
    }
}

pub(super) fn run(args: Args) -> Result<Status> {
    let planned = |files, folder: &PathBuf| Export::planned(folder, files);
    args.input.refuse_overwrite(args.out.iter().fold(args.pages.run_files(), planned))?;
    let _lock = args.out.as_deref().map(FolderLock::new).transpose()?;
    let summary = args.input.threads.run(|| {
        let staffed = args.input.staffed()?;
        let (summary, export) = (TeamSummary::of(&staffed), Export::of(&staffed)?);
        if let Some(folder) = &args.out {
            export.write(&summary, folder)?;
        }
        Ok(summary)
    })?;
    args.pages.write(|| Ok(summary.page()))?;
    if args.json {
        return print_json(&summary).map(|()| DONE);
    }
    let mut page = summary.page();
    page.paragraph(match &args.out {
        Some(folder) => {
            let names: Vec<_> = Export::file_names().collect();
            format!("These files were written to {}: {}.", folder.display(), names.join(", "))
        }
        None => "Nothing was written. Add --out DIR for the decisions and the training set.".into(),
    });
    print_text(&page.text()).map(|()| DONE)
}
