//! The path from a file to its report and verdict.

use super::contrasts::Contrasts;
use super::describe::describe;
use super::report::InputFile;
use super::{Data, Facts, FileCheck, Kind, Options, Policy, Report, provisos};
use crate::base::error::{Error, Result};
use crate::labels::SheetFile;
use crate::measure::{Evidence, IntervalOptions, Measure, Metric, Readings, Source};
use crate::review::LogFile;
use crate::study::with_returned_sheets;
use crate::table::Table;

/// Says what a file is and which rules could be decided on it, without giving any result.
pub fn check(data: impl Into<Data>, options: &Options) -> Result<FileCheck> {
    report(data, options).map(FileCheck::new)
}

/// Gives every measure of a file with its interval, and decides nothing.
pub fn report(data: impl Into<Data>, options: &Options) -> Result<Report> {
    OpenFile::new(&data.into(), options)?.report(options, None)
}

/// Decides each rule of `policy`. The report's [`verdict`](Report::verdict) is the worst of them.
///
/// ```
/// use aided::engine::{Columns, Options, Policy, Verdict, gate};
///
/// // Forty people each decide two cases alone, and again with the output, which mends one error.
/// let table = Columns::new()
///     .with("person", (0..80).map(|row| row / 2))
///     .with("case", ["claim-1", "claim-2"].repeat(40))
///     .with("decision_without", ["pay"; 80])
///     .with("decision_with", ["refer", "pay"].repeat(40))
///     .with("reference", ["refer", "pay"].repeat(40));
/// let policy = Policy::parse("rules: [{id: helps, metric: accuracy_difference, minimum: 0.2, second_look: true}]")?;
///
/// let report = gate(table, &policy, &Options::default())?;
/// assert_eq!(report.verdict, Some(Verdict::Pass));
/// assert_eq!(report.rules[0].estimate, Some(0.5));
/// assert_eq!(report.measure("accuracy_without").unwrap().count, Some(40));
/// # Ok::<(), aided::Error>(())
/// ```
pub fn gate(data: impl Into<Data>, policy: &Policy, options: &Options) -> Result<Report> {
    let options = options.over(policy);
    OpenFile::new(&data.into(), &options)?.report(&options, Some(policy))
}

/// A file whose kind is known and whose rows have been checked.
pub(crate) struct OpenFile {
    pub(super) input: InputFile,
    pub(super) rows: RowsOfKind,
}

pub(super) enum RowsOfKind {
    Study(Contrasts),
    Review(Box<Readings<LogFile>>),
    Labels(Box<Readings<SheetFile>>),
}

impl OpenFile {
    pub(crate) fn new(data: &Data, options: &Options) -> Result<Self> {
        Self::of_table(data.read(&options.for_reader())?, options)
    }

    pub(crate) fn of_table(table: Table, options: &Options) -> Result<Self> {
        let input = InputFile { name: table.name().into(), digests: table.digests().into() };
        let rows = match Kind::of(&table, options)? {
            Kind::Study => {
                let mut study = options.for_study()?;
                RowsOfKind::Study(Contrasts::open(with_returned_sheets(table, &mut study)?, study)?)
            }
            Kind::Review => RowsOfKind::Review(Readings::open(table, options.for_review())?.into()),
            Kind::Labels => RowsOfKind::Labels(Readings::open(table, options.for_labels())?.into()),
        };
        Ok(Self { input, rows })
    }

    pub(super) fn kind(&self) -> Kind {
        match self.rows {
            RowsOfKind::Study(_) => Kind::Study,
            RowsOfKind::Review(_) => Kind::Review,
            RowsOfKind::Labels(_) => Kind::Labels,
        }
    }

    /// The report, with the verdicts of `policy` if there is one.
    pub(crate) fn report(&self, options: &Options, policy: Option<&Policy>) -> Result<Report> {
        let mut report = match &self.rows {
            RowsOfKind::Study(contrasts) => contrasts.report(options),
            RowsOfKind::Review(file) => describe(file, Facts::Review, options),
            RowsOfKind::Labels(file) => describe(file, Facts::Labels, options),
        }?;
        if let Some(policy) = policy {
            let flags = options.for_intervals();
            let rules = Vec::from_iter(policy.rules_for(report.kind())?);
            for &rule in &rules {
                report.rules.push(match &self.rows {
                    RowsOfKind::Study(contrasts) => contrasts.decide(policy, rule, flags),
                    RowsOfKind::Review(file) => file.decide(rule, flags, |_, _| Ok(None)),
                    RowsOfKind::Labels(file) => file.decide(rule, flags, |_, _| Ok(None)),
                }?);
            }
            report.filters = match &self.rows {
                RowsOfKind::Study(contrasts) => {
                    report.plan_command = contrasts.plan_command(&report.rules, options);
                    contrasts.dropped(&rules)
                }
                RowsOfKind::Review(file) => file.dropped(rules),
                RowsOfKind::Labels(file) => file.dropped(rules),
            }?;
            report.declarations = provisos::declarations(options, policy);
            report.overrides = provisos::overrides(options, policy);
            if let Some(answer) = report.answer_to(&report.rules) {
                report.answer = answer;
            }
            report.verdict = report.rules.iter().map(|ruling| ruling.verdict).max();
        }
        Ok(Report { input: Some(self.input.clone()), ..report })
    }

    /// Each of `metrics` on the whole file, by its own method.
    pub(super) fn measure(&self, metrics: &[(&Metric, IntervalOptions)]) -> Result<Vec<Measure>> {
        fn each(
            source: &impl Source,
            metrics: &[(&Metric, IntervalOptions)],
        ) -> Result<Vec<Measure>> {
            let whole = source.evidence(&[])?;
            metrics.iter().map(|&(metric, options)| whole.measure(metric, options)).collect()
        }
        match &self.rows {
            RowsOfKind::Study(contrasts) => each(contrasts.main().as_written(), metrics),
            RowsOfKind::Review(file) => each(file.as_written(), metrics),
            RowsOfKind::Labels(file) => each(file.as_written(), metrics),
        }
    }

    /// The gain of each person of a study. The other kinds of file have none.
    pub(super) fn gains(&self) -> Result<Vec<f64>> {
        match &self.rows {
            RowsOfKind::Study(contrasts) => {
                Ok(contrasts.main().as_written().evidence(&[])?.gains())
            }
            RowsOfKind::Review(_) | RowsOfKind::Labels(_) => Ok(Vec::new()),
        }
    }

    /// Whether [`Self::corrections`] would keep every row.
    pub(crate) fn is_corrections(&self) -> bool {
        let RowsOfKind::Review(file) = &self.rows else { return false };
        file.as_written().corrections().rows() == file.table().rows()
    }

    /// The rows of a review log in which a reviewer overrode a real proposal.
    pub(crate) fn corrections(&self) -> Result<Table> {
        match &self.rows {
            RowsOfKind::Review(file) => Ok(file.as_written().corrections()),
            _ => Err(Error::new("--corrections is for a review log").fix("leave it out")),
        }
    }
}
