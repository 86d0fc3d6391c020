//! `aided assign`.

use std::path::PathBuf;

use super::file_args::with_files_of;
use super::output::{print_with, remark};
use super::plan::design_parser;
use super::showing::{StudyFlags, written};
use super::{DONE, Status};
use crate::base::error::Result;
use crate::base::files::RunFiles;
use crate::engine::{self, Policy, StudyDesign};
use crate::table::shell_word;

/// Draw who decides which case in which condition, and write sheets to fill in
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  aided assign cases.csv --names people.txt --policy policy.yaml --out sheet.csv --sheets sheets"
)]
#[command(group = clap::ArgGroup::new("who").args(["people", "names"]).required(true))]
#[command(group = clap::ArgGroup::new("seen").args(["show", "show_with_output", "show_anyway", "answers"]).multiple(true).requires("sheets"))]
pub(super) struct Args {
    /// A table with the column `case`, and usually `reference` and `output`; - for standard input
    cases_file: PathBuf,
    /// Seal this policy with the plan, so that a gate can show that it came first
    #[arg(long, value_name = "FILE")]
    policy: Option<PathBuf>,
    /// The design of the study [default: crossed]
    #[arg(id = "planned_design", long = "design", value_name = "DESIGN", value_parser = design_parser())]
    design: Option<StudyDesign>,
    /// Write the organiser's sheet here, as CSV or .xlsx, and not to standard output. It never overwrites a file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Write an .xlsx sheet for each person and round in this folder
    #[arg(long, value_name = "DIR")]
    sheets: Option<PathBuf>,
    #[command(flatten)]
    study: StudyFlags,
}

pub(super) fn run(Args { cases_file, policy, design, out, sheets, study }: Args) -> Result<Status> {
    with_files_of(&study.input.0, RunFiles::default())
        .reads_or_stdin("the cases", Some(&cases_file))
        .reads("the names", &study.names)
        .reads("the policy", &policy)
        .creates("--out", &out)
        .writes_in("--sheets", sheets.as_ref(), "xlsx")
        .refuse_overwrite()?;
    let own = [
        ("policy", written(&policy)),
        ("design", design.map(|it| it.to_string())),
        ("out", written(&out)),
        ("sheets", written(&sheets)),
    ];
    let mut request = study.request("assign", &cases_file, &own);
    (request.design, request.policy) = (design, policy.as_ref().map(Policy::read).transpose()?);
    let assignment = engine::assign(cases_file, &request)?;
    let print = || if out.is_none() { print_with(|out| assignment.write_csv(out)) } else { Ok(()) };
    let on_sheets = assignment.write_all(out.as_deref(), sheets.as_deref(), print)?;
    assignment.remarks().iter().chain(&on_sheets).for_each(|it| remark(it));
    let word = |path: &PathBuf| shell_word(&path.to_string_lossy());
    let (organisers, flags) = (
        out.as_ref().map_or("SHEET.csv".into(), word),
        String::from_iter(assignment.implied().iter().map(|flag| format!(" {flag}"))),
    );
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
    if policy.is_some() {
        remark(&format!("aided gate {files}"));
        return Ok(DONE);
    }
    remark(&format!("aided report {files}{flags}"));
    remark("For a verdict, write your rules in policy.yaml, and run:");
    remark(&format!("aided gate {files}{flags} --policy policy.yaml"));
    Ok(DONE)
}
