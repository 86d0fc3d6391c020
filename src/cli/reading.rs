//! The arguments that `check`, `report` and `gate` share, and the path from file to report.

use std::path::PathBuf;

use crate::base::error::Result;
use crate::base::files::RunFiles;
use crate::engine::{Input, Policy, Question, Report, Source};
use crate::interval::{Confidence, Method};
use crate::table::{Settings, Table};

#[derive(clap::Args)]
pub(super) struct Reading {
    /// CSV, TSV, JSON lines, JSON or .xlsx, gzipped or not; - for standard input
    file: PathBuf,
    /// The chance that each interval covers the truth [default: the policy's, or 0.95]
    #[arg(long, value_name = "LEVEL")]
    confidence: Option<Confidence>,
    /// The interval for means: betting (the default) or gaffke
    #[arg(long, value_parser = |name: &str| Method::among(name, Method::FOR_MEANS))]
    method: Option<Method>,
    /// Print JSON in place of text
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    settings: Settings,
}

/// What to do with a policy's rules.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rules {
    Ignore,
    Decide,
}

impl Reading {
    /// Refuses a run in which one of `outputs` is the file or the policy.
    pub fn refuse_overwrite(&self, policy: Option<&PathBuf>, outputs: RunFiles) -> Result<()> {
        outputs
            .reads_or_stdin("the input", Some(&self.file))
            .reads("the policy", policy)
            .refuse_overwrite()
    }

    pub fn report(&self, policy: Option<&PathBuf>, rules: Rules) -> Result<Report> {
        Ok(self.report_and_source(policy, rules)?.0)
    }

    pub fn report_and_source(
        &self,
        policy: Option<&PathBuf>,
        rules: Rules,
    ) -> Result<(Report, Box<dyn Source>)> {
        let policy = policy.map(|path| Policy::read(path)).transpose()?;
        let settings =
            policy.iter().fold(self.settings.clone(), |flags, policy| flags.over(&policy.input));
        let confidence = self
            .confidence
            .or(policy.as_ref().and_then(|policy| policy.confidence))
            .unwrap_or_default();
        let question = Question { confidence, method: self.method, ..Question::default() };

        let table = Table::read(&self.file, &settings)?;
        let input = Input { name: table.name().into(), sha256: table.sha256().into() };
        let source = crate::engine::open(table, &settings, policy.as_ref())?;
        let whole = source.evidence(&[])?;
        let mut report = Report { input: Some(input), ..whole.report(question)? };
        if let Some(column) = &settings.by {
            report.split_by(column, &*source, question)?;
        }
        if let (Some(policy), Rules::Decide) = (&policy, rules) {
            policy.decide(&*source, &*whole, question, &mut report)?;
        }
        drop(whole);
        Ok((report, source))
    }
}
