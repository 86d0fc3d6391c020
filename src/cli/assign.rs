//! `aided assign`.

use std::path::PathBuf;

use super::file_args::with_files_of;
use super::input_flags::InputFlags;
use super::output::{print_with, remark};
use super::plan::design_parser;
use super::{DONE, Status};
use crate::base::error::Result;
use crate::base::files::RunFiles;
use crate::engine::{self, AssignOptions, StudyDesign};
use crate::table::{Flag, shell_word};

const SHEETS: &str = "People's sheets";

/// Draw who decides which case in which condition, and write sheets to fill in
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  aided assign cases.csv --people 40 --seed 7 --out sheet.csv\n  \
    aided assign cases.csv --names people.txt --design before_after --seed 7 --out sheet.csv --sheets sheets --show text"
)]
#[command(group = clap::ArgGroup::new("who").args(["people", "names"]).required(true))]
pub(super) struct Args {
    /// A table with the column `case`, and usually `reference` and `output`; - for standard input
    cases_file: PathBuf,
    /// How many people will take part. They are called p1, p2 and so on
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    people: Option<u32>,
    /// Their names: a .txt file with one on each line, or a table with a column `person` or `name`
    #[arg(long, value_name = "FILE")]
    names: Option<PathBuf>,
    /// The seed of the draw. Choose it before looking at any split, and keep it with the study's records
    #[arg(long, value_name = "N")]
    seed: u64,
    /// The design of the study [default: crossed]
    #[arg(id = "planned_design", long = "design", value_name = "DESIGN", value_parser = design_parser())]
    design: Option<StudyDesign>,
    /// Write the organiser's sheet here, as CSV or .xlsx, and not to standard output. It never overwrites a file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write an .xlsx sheet for each person and round in this folder
    #[arg(long, value_name = "DIR", help_heading = SHEETS)]
    sheets: Option<PathBuf>,
    /// The answers to choose from [default: the labels of the references and outputs, if the cases share a few]
    #[arg(long, value_name = "A,B,..", value_delimiter = ',', allow_hyphen_values = true, requires = "sheets", help_heading = SHEETS)]
    answers: Vec<String>,
    /// The columns that people see with every case, or `case` for none. Needed if the list has several further columns
    #[arg(long, value_name = "A,B,..", value_delimiter = ',', requires = "sheets", help_heading = SHEETS)]
    show: Vec<String>,
    /// The columns that people see only with the output. COLUMN:ARM shows one in that arm alone
    #[arg(long, value_name = "A,B,..", value_delimiter = ',', requires = "sheets", help_heading = SHEETS)]
    show_with_output: Vec<String>,
    /// Show these columns although they give away the reference or the output
    #[arg(long, value_name = "A,B,..", value_delimiter = ',', requires = "sheets", help_heading = SHEETS)]
    show_anyway: Vec<String>,
    #[command(flatten)]
    input: InputFlags<false>,
}

impl Args {
    /// The command as it can be typed again.
    fn command(&self) -> String {
        let path = |path: &Option<PathBuf>| path.as_ref().map(|it| it.display().to_string());
        let list = |names: &[String]| (!names.is_empty()).then(|| names.join(","));
        let own = [
            ("people", self.people.map(|it| it.to_string())),
            ("names", path(&self.names)),
            ("seed", Some(self.seed.to_string())),
            ("design", self.design.map(|it| it.to_string())),
            ("out", path(&self.out)),
            ("sheets", path(&self.sheets)),
            ("answers", list(&self.answers)),
            ("show", list(&self.show)),
            ("show-with-output", list(&self.show_with_output)),
            ("show-anyway", list(&self.show_anyway)),
        ];
        let own = own.into_iter().filter_map(|(name, value)| Some(Flag::new(name, value?)));
        let flags = own.chain(self.input.0.for_reader().flags).map(|flag| format!(" {flag}"));
        let cases = shell_word(&self.cases_file.to_string_lossy());
        format!("aided assign {cases}{}", String::from_iter(flags))
    }
}

pub(super) fn run(args: Args) -> Result<Status> {
    let command = Some(args.command());
    let Args {
        cases_file,
        people,
        names,
        seed,
        design,
        out,
        sheets,
        answers,
        show,
        show_with_output,
        show_anyway,
        input,
    } = args;
    with_files_of(&input.0, RunFiles::default())
        .reads_or_stdin("the cases", Some(&cases_file))
        .reads("the names", &names)
        .creates("--out", &out)
        .writes_in("--sheets", sheets.as_ref(), "xlsx")
        .refuse_overwrite()?;
    let request = AssignOptions {
        people,
        names: Vec::new(),
        names_file: names,
        seed: Some(seed),
        design,
        answers: answers.iter().map(|answer| answer.trim().into()).collect(),
        show,
        show_with_output,
        show_anyway,
        command,
        options: input.0,
    };
    let assignment = engine::assign(cases_file, &request)?;
    let print = || if out.is_none() { print_with(|out| assignment.write_csv(out)) } else { Ok(()) };
    let on_sheets = assignment.write_all(out.as_deref(), sheets.as_deref(), print)?;
    assignment.remarks().iter().chain(&on_sheets).for_each(|it| remark(it));
    let word = |path: &PathBuf| shell_word(&path.to_string_lossy());
    let (organisers, flags) =
        (out.as_ref().map_or("SHEET.csv".into(), word), assignment.flags_for_gate());
    let files = match &sheets {
        Some(folder) => {
            if request.options.workflow.is_some() || design == Some(StudyDesign::BeforeAfter) {
                remark(
                    "A sheet lets people give any answer in round 2, so it does not enforce `keep_or_adopt`. Do not declare that workflow.",
                );
            }
            remark(
                "The organiser's sheet has the references, so keep it to yourself. When the sheets are back, run:",
            );
            format!("{}/*.xlsx --assigned {organisers}", word(&folder.components().collect()))
        }
        None => {
            remark(
                "The sheet is for the organiser. Show people the output only in an aided condition, and never the reference. Fill in `decision`, and run:",
            );
            organisers
        }
    };
    remark(&format!("aided report {files}{flags}"));
    remark("For a verdict, write your rules in policy.yaml, and run:");
    remark(&format!("aided gate {files}{flags} --policy policy.yaml"));
    Ok(DONE)
}
