//! The file of `--estimates`: a line for each replication and interval.

use std::collections::HashSet;
use std::io::{self, Write};

use crate::audit::grid::layout::Job;
use crate::audit::{Schedule, TrialOutcome};
use crate::base::spreadsheet::CsvWriter;

const COLUMNS: &str = "cell_id,metric,method,replication,truth,estimate,se,lower,upper";

/// How the lines of one grid are written.
pub(in crate::audit) struct EstimateLines<'a> {
    schedule: &'a Schedule,
    /// Whether two rows share a cell, a metric and a method, so that lines must say more.
    names_entries: bool,
}

impl<'a> EstimateLines<'a> {
    pub fn new(schedule: &'a Schedule) -> Self {
        let mut seen = HashSet::new();
        let names_entries = !schedule.rows().all(|(job, interval, _)| {
            let check = &schedule.block(job).intervals[interval];
            seen.insert((&job.id, &check.metric, &check.method))
        });
        Self { schedule, names_entries }
    }

    pub fn header(&self) -> String {
        format!("{COLUMNS}{}\n", if self.names_entries { ",block,interval" } else { "" })
    }

    /// `outcomes` holds, for each of the job's rows, the replications from `first` on.
    pub fn of(&self, job: &Job, first: u64, outcomes: &[Vec<TrialOutcome>]) -> io::Result<Vec<u8>> {
        let block = self.schedule.block(job);
        let mut names = Vec::new();
        for &(interval, _) in &job.rows {
            let check = &block.intervals[interval];
            let end = match self.names_entries {
                true => cells(&["", &block.name, &interval.to_string()])?,
                false => Vec::new(),
            };
            names.push((cells(&[&job.id, &check.metric, &check.method])?, end));
        }
        let mut lines = Vec::new();
        for (step, replication) in (0..outcomes[0].len()).zip(first..) {
            for ((start, end), outcomes) in names.iter().zip(outcomes) {
                lines.extend(start);
                write!(lines, ",{replication}")?;
                for figure in figures(outcomes[step]) {
                    match figure.filter(|figure| figure.is_finite()) {
                        Some(figure) => write!(lines, ",{figure}")?,
                        None => lines.push(b','),
                    }
                }
                lines.extend(end);
                lines.push(b'\n');
            }
        }
        Ok(lines)
    }
}

/// Cells of text as part of a line.
fn cells(texts: &[&str]) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut csv = CsvWriter::new(&mut bytes);
    csv.row(texts)?;
    csv.finish()?;
    bytes.pop();
    Ok(bytes)
}

/// The truth, the estimate, its standard error, and the two bounds.
fn figures(outcome: TrialOutcome) -> [Option<f64>; 5] {
    let (truth, estimate, se, interval) = match outcome {
        TrialOutcome::Interval { truth, estimate, se, interval }
            if (interval.upper - interval.lower).is_finite() =>
        {
            (Some(truth), Some(estimate), se, Some(interval))
        }
        TrialOutcome::Looks { truth, estimate, interval, .. } => {
            (Some(truth), Some(estimate), None, Some(interval))
        }
        TrialOutcome::OneSided { truth, interval } => (Some(truth), None, None, Some(interval)),
        TrialOutcome::Gate(outcome) => (Some(outcome.truth), None, None, outcome.interval),
        TrialOutcome::Event(happened) => (None, Some(u8::from(happened).into()), None, None),
        TrialOutcome::Value(value) => (None, Some(value), None, None),
        TrialOutcome::Undefined | TrialOutcome::Failed | TrialOutcome::Interval { .. } => {
            (None, None, None, None)
        }
    };
    [truth, estimate, se, interval.map(|it| it.lower), interval.map(|it| it.upper)]
}
