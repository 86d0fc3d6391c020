//! The path from a file to its report and verdict.

use super::contrasts::Contrasts;
use super::describe::describe;
use super::report::InputFile;
use super::sealed::Sealed;
use super::{Data, Facts, FileCheck, Kind, Options, Policy, Report, provisos};
use crate::assign::FoundSeal;
use crate::base::error::{Error, Result};
use crate::labels::SheetFile;
use crate::measure::{Evidence, IntervalOptions, Measure, Metric, Readings, Source};
use crate::review::LogFile;
use crate::store::Recorded;
use crate::study::with_returned_sheets;
use crate::table::Table;

/// Says what a file is and which rules could be decided on it, without giving any result.
pub fn check(data: impl Into<Data>, options: &Options) -> Result<FileCheck> {
    report(data, options).map(FileCheck::new)
}

/// Gives every measure of a file with its interval, and decides nothing.
pub fn report(data: impl Into<Data>, options: &Options) -> Result<Report> {
    Opened::new(&data.into(), options, None)?.report()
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
    Opened::new(&data.into(), options, Some(policy))?.gate()
}

/// The rows of some data, with the settings and the policy that are in force for them.
pub(crate) struct Opened {
    pub table: Table,
    pub options: Options,
    policy: Option<Policy>,
    sealed: Option<Sealed>,
}

impl Opened {
    /// A sealed plan supplies what `flags` and `policy` leave unsaid. It is in a store, in the sheet
    /// of `--assigned`, or among the rows themselves.
    pub(crate) fn new(data: &Data, flags: &Options, policy: Option<&Policy>) -> Result<Self> {
        let given = policy.map_or_else(|| flags.clone(), |policy| flags.over(policy));
        if let Some(recorded) = data.recorded(&given.for_reader())? {
            return Self::of_recorded(recorded, flags, policy);
        }
        let sheet = given.assigned_sheet()?;
        let seal_of = |sheet: &Table| {
            FoundSeal::in_sheet(sheet)?.map(|it| Sealed::new(it, sheet.name(), false)).transpose()
        };
        let (sealed, table) = (sheet.as_ref().map(seal_of).transpose()?.flatten(), None);
        let read = |options: &Options| data.read(&options.for_reader());
        let (sealed, sheet, table) = match (sealed, sheet) {
            (None, None) => {
                let table = read(&given)?;
                let sealed = seal_of(&table)?;
                let sheet = sealed.is_some().then(|| table.clone());
                (sealed, sheet, Some(table))
            }
            (sealed, sheet) => (sealed, sheet, table),
        };
        Self::in_force(flags, policy, sealed, sheet, |options| {
            table.map_or_else(|| read(options), Ok)
        })
    }

    pub(super) fn of_recorded(
        Recorded { table, seal, lacks_answers }: Recorded,
        flags: &Options,
        policy: Option<&Policy>,
    ) -> Result<Self> {
        let sealed = Sealed::new(seal, table.name(), lacks_answers)?;
        Self::in_force(flags, policy, Some(sealed), Some(table.clone()), |_| Ok(table))
    }

    fn in_force(
        flags: &Options,
        policy: Option<&Policy>,
        sealed: Option<Sealed>,
        record: Option<Table>,
        read: impl FnOnce(&Options) -> Result<Table>,
    ) -> Result<Self> {
        let policy = sealed.as_ref().map(|it| it.policy(policy)).or(policy.cloned());
        let options = Options {
            record,
            ..policy.as_ref().map_or_else(|| flags.clone(), |it| flags.over(it))
        };
        Ok(Self {
            table: read(&options)?.reshaped(&options.for_reader())?,
            options,
            policy,
            sealed,
        })
    }

    pub(crate) fn file(&self) -> Result<OpenFile> {
        let file = OpenFile::of_table(self.table.clone(), &self.options);
        self.table.unless_known_export(file, &self.options.for_reader())
    }

    pub(crate) fn report(&self) -> Result<Report> {
        self.file()?.report(&self.options)
    }

    pub(crate) fn gate(&self) -> Result<Report> {
        let policy = self.policy.as_ref().ok_or_else(|| {
            Error::new("no policy is given, and none is sealed with this file")
                .in_file(self.table.name())
                .fix("give --policy FILE")
        })?;
        self.file()?.gate(&self.options, policy, self.sealed.as_ref())
    }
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

    pub(crate) fn report(&self, options: &Options) -> Result<Report> {
        let report = match &self.rows {
            RowsOfKind::Study(contrasts) => contrasts.report(options),
            RowsOfKind::Review(file) => describe(file, Facts::Review, options),
            RowsOfKind::Labels(file) => describe(file, Facts::Labels, options),
        };
        Ok(Report { input: Some(self.input.clone()), ..report? })
    }

    fn gate(&self, options: &Options, policy: &Policy, sealed: Option<&Sealed>) -> Result<Report> {
        let (mut report, flags) = (self.report(options)?, options.for_intervals());
        let rules = Vec::from_iter(policy.rules_for(report.kind())?);
        let departures = sealed.map(|it| it.departures(options, policy));
        for &rule in &rules {
            let ruling = match &self.rows {
                RowsOfKind::Study(contrasts) => {
                    contrasts.decide(policy, rule, flags, sealed.is_some())
                }
                RowsOfKind::Review(file) => file.decide(rule, flags, |_, _| Ok(None)),
                RowsOfKind::Labels(file) => file.decide(rule, flags, |_, _| Ok(None)),
            }?;
            let mut ruling = match &departures {
                Some(all) => ruling.under_seal(
                    all.iter().all(|it| it.rule.as_ref().is_some_and(|id| *id != rule.id)),
                ),
                None => ruling,
            };
            ruling.reason =
                Vec::from_iter(report.finding(&ruling).into_iter().chain([ruling.reason]))
                    .join(" ");
            report.rules.push(ruling);
        }
        report.filters = match &self.rows {
            RowsOfKind::Study(contrasts) => {
                report.plan_command =
                    contrasts.plan_command(&report.rules, options).filter(|_| sealed.is_none());
                contrasts.dropped(&rules)
            }
            RowsOfKind::Review(file) => file.dropped(rules),
            RowsOfKind::Labels(file) => file.dropped(rules),
        }?;
        report.declarations =
            provisos::declarations(options, policy, |flag| sealed.is_some_and(|it| it.shows(flag)));
        report.overrides = match departures {
            Some(all) => all.into_iter().map(|it| it.sentence).collect(),
            None => provisos::overrides(options, policy),
        };
        report.seal = sealed.map(Sealed::summary);
        if let Some(answer) = report.answer_to(&report.rules) {
            report.answer = answer;
        }
        report.verdict = report.rules.iter().map(|ruling| ruling.verdict).max();
        Ok(report)
    }

    /// The rows that pass the filters, with each field under its own name.
    pub(crate) fn understood(&self) -> Result<Table> {
        match &self.rows {
            RowsOfKind::Study(contrasts) => contrasts.main().understood(),
            RowsOfKind::Review(file) => file.understood(),
            RowsOfKind::Labels(file) => file.understood(),
        }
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
