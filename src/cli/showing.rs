//! The flags that `assign` and `serve` share: who decides which cases, and what they see.

use std::path::{Path, PathBuf};

use super::input_flags::{InputFlags, OF_CASES};
use crate::engine::AssignOptions;
use crate::table::{Flag, shell_word};

const SEEN: &str = "What people see";

#[derive(clap::Args)]
#[group(skip)]
pub(super) struct StudyFlags {
    /// How many people will take part. They are called p1, p2 and so on
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    people: Option<u32>,
    /// Their names: a .txt file with one on each line, or a table with a column `person` or `name`
    #[arg(long, value_name = "FILE", conflicts_with = "people")]
    pub names: Option<PathBuf>,
    /// Give each person this many of the cases, chosen by chance [default: all]
    #[arg(long, value_name = "N")]
    cases: Option<u32>,
    /// The seed of the draw [default: one from the system, which is printed]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// The columns that people see with every case, or `case` for none. Needed if the list has several further columns
    #[arg(long, value_name = "A,B,..", value_delimiter = ',', help_heading = SEEN)]
    show: Vec<String>,
    /// The columns that people see only with the output. COLUMN:ARM shows one in that arm alone
    #[arg(long, value_name = "A,B,..", value_delimiter = ',', help_heading = SEEN, hide_short_help = true)]
    show_with_output: Vec<String>,
    /// Show these columns although they give away the reference or the output
    #[arg(long, value_name = "A,B,..", value_delimiter = ',', help_heading = SEEN, hide_short_help = true)]
    show_anyway: Vec<String>,
    /// The answers to choose from [default: the labels of the references and outputs, if the cases share a few]
    #[arg(long, value_name = "A,B,..", value_delimiter = ',', allow_hyphen_values = true, help_heading = SEEN, hide_short_help = true)]
    answers: Vec<String>,
    #[command(flatten)]
    pub input: InputFlags<OF_CASES>,
}

impl StudyFlags {
    /// `command` and its `own` flags let an error give the whole command to type again.
    pub fn request(
        self,
        command: &str,
        cases_file: &Path,
        own: &[(&'static str, Option<String>)],
    ) -> AssignOptions {
        let Self {
            people,
            names,
            cases,
            seed,
            show,
            show_with_output,
            show_anyway,
            answers,
            input,
        } = self;
        let list = |names: &[String]| (!names.is_empty()).then(|| names.join(","));
        let who = [
            ("people", people.map(|it| it.to_string())),
            ("names", written(&names)),
            ("cases", cases.map(|it| it.to_string())),
            ("seed", seed.map(|it| it.to_string())),
        ];
        let seen = [
            ("answers", list(&answers)),
            ("show", list(&show)),
            ("show-with-output", list(&show_with_output)),
            ("show-anyway", list(&show_anyway)),
        ];
        let flags = [&who, own, &seen]
            .concat()
            .into_iter()
            .filter_map(|(name, value)| Some(Flag::new(name, value?)));
        let flags = String::from_iter(
            flags.chain(input.0.for_reader().flags).map(|flag| format!(" {flag}")),
        );
        AssignOptions {
            people,
            names_file: names,
            seed,
            cases,
            answers: answers.iter().map(|answer| answer.trim().into()).collect(),
            show,
            show_with_output,
            show_anyway,
            command: Some(format!(
                "aided {command} {}{flags}",
                shell_word(&cases_file.to_string_lossy())
            )),
            options: input.0,
            ..AssignOptions::default()
        }
    }
}

pub(super) fn written(path: &Option<PathBuf>) -> Option<String> {
    path.as_ref().map(|it| it.display().to_string())
}
