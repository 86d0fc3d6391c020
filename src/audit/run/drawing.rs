//! Draws some replications of one cell, and gets each entry's outcome from whoever gives it.

use std::ops::Range;
use std::sync::Arc;

use rand::Rng as _;

use super::outside;
use super::own_method::{self, Reply, StudyOrigin};
use crate::audit::grid::layout::Job;
use crate::audit::{
    Cell, Disclosure, Gates, IntervalCheck, MethodError, MethodInput, Schedule, SimulatedStudy,
    TrialOutcome, Trials,
};
use crate::base::error::{Error, ErrorKind, Result};

/// The errors of callers' methods, each with the place of its row.
type Failures = Vec<(usize, MethodError)>;

/// One job, ready to be drawn from by many threads.
pub(in crate::audit) struct Drawing<'a> {
    pub schedule: &'a Schedule,
    pub job: &'a Job,
    cell: &'a Arc<dyn Cell>,
    trials: &'a dyn Trials,
}

impl Drawing<'_> {
    /// Prepares the job's cell, and does `work` with it.
    pub fn with<T>(
        schedule: &Schedule,
        job: &Job,
        work: impl FnOnce(&Drawing<'_>) -> Result<T>,
    ) -> Result<T> {
        let own: Vec<_> =
            schedule.checks(job).filter(|check| !check.is_outside() && !check.is_gated()).collect();
        let cell: Arc<dyn Cell> = schedule.cell(job)?.into();
        let trials = cell.trials(&job.seed, &own, schedule.block(job).confidence)?;
        work(&Drawing { schedule, job, cell: &cell, trials: &*trials })
    }

    /// For each row, the outcomes of `replications` in order, and then what [`Self::run`] returns.
    pub fn outcomes(&self, replications: Range<u64>) -> Result<(Vec<Vec<TrialOutcome>>, Failures)> {
        let (first, count) = (replications.start, replications.clone().count());
        let mut rows = vec![vec![TrialOutcome::Undefined; count]; self.job.rows.len()];
        let failures = self.run(replications, |row, replication, outcome| {
            rows[row][(replication - first) as usize] = outcome;
        })?;
        Ok((rows, failures))
    }

    /// Calls `record` with each row's place, each replication, and how it came out.
    pub fn run(
        &self,
        replications: Range<u64>,
        mut record: impl FnMut(usize, u64, TrialOutcome),
    ) -> Result<Failures> {
        let (outside, own): (Vec<_>, Vec<_>) =
            self.schedule.checks(self.job).enumerate().partition(|(_, check)| check.is_outside());
        let (gated, own): (Vec<_>, Vec<_>) =
            own.into_iter().partition(|(_, check)| check.is_gated());
        if !gated.is_empty() {
            let confidence = self.schedule.block(self.job).confidence;
            let gates = Gates::new(gated.iter().map(|&(_, check)| check), confidence)?;
            for replication in replications.clone() {
                let outcomes = (self.trials.through_gate(replication, &gates))
                    .map_err(|error| self.refused_by_gate(error, replication, gated[0].1))?;
                gated.iter().zip(outcomes).for_each(|(&(row, _), it)| record(row, replication, it));
            }
        }
        if !own.is_empty() {
            let mut record = |check: usize, replication, it| record(own[check].0, replication, it);
            self.trials.run(replications.clone(), &mut record).map_err(|it| self.in_cell(it))?;
        }
        let mut failures = Failures::new();
        for (row, check) in outside {
            for (replication, (reply, truth)) in
                replications.clone().zip(self.ask(check, replications.clone())?)
            {
                let outcome = match reply {
                    Ok(answer) => answer.map_or(TrialOutcome::Undefined, |it| it.against(truth)),
                    Err(message) => {
                        failures.push((row, MethodError { replication, message }));
                        TrialOutcome::Failed
                    }
                };
                record(row, replication, outcome);
            }
        }
        Ok(failures)
    }

    /// A caller's world knows its parameters, but not the id that they were given.
    fn in_cell(&self, error: Error) -> Error {
        match error.kind() {
            ErrorKind::External => error.detail(format!("in cell {}", self.job.id)),
            _ => error,
        }
    }

    /// A simulated file that the gate cannot read stops the run. Counting it as held would let a
    /// mistyped column uphold every claim.
    fn refused_by_gate(&self, error: Error, replication: u64, check: &IntervalCheck) -> Error {
        if error.kind() == ErrorKind::External {
            return self.in_cell(error);
        }
        let cause = format!(
            "the gate cannot read replication {replication} of cell {}: {}",
            self.job.id,
            error.message()
        );
        let fix = "check the entry's `where`, and the cell's parameters";
        self.schedule.grid.locate(Error::new(cause).fix(fix), check.line)
    }

    /// What an outside method is told about one replication, and the truth that it is not told.
    fn disclose(&self, check: &IntervalCheck, replication: u64) -> Result<(SimulatedStudy, f64)> {
        let input = check.input.unwrap_or_default();
        let Disclosure { gains, rows, truth } =
            (self.trials).disclose(check, replication).map_err(|error| self.in_cell(error))?;
        let mut study = SimulatedStudy {
            gains,
            rows,
            confidence: self.schedule.block(self.job).confidence,
            seed: self.job.seed.child("method").stream(replication).next_u64(),
            origin: Some(StudyOrigin { cell: self.cell.clone(), seed: self.job.seed, replication }),
        };
        if input == MethodInput::Rows && study.rows.is_none() {
            study.rows = Some(study.table()?);
        }
        Ok((study, truth))
    }

    /// Asks an outside program, or a caller's own method, about some replications. Each reply comes
    /// with its truth.
    fn ask(&self, check: &IntervalCheck, replications: Range<u64>) -> Result<Vec<(Reply, f64)>> {
        let disclosed = replications.clone().map(|replication| self.disclose(check, replication));
        let (studies, truths): (Vec<_>, Vec<_>) = disclosed.collect::<Result<_>>()?;
        let mut answers = Vec::new();
        let method = self.schedule.registry.method(&check.method).filter(|_| check.is_callers);
        let (asked, fix) = match method {
            Some(method) => (
                own_method::ask(method, &studies, &mut answers),
                "it must return two bounds with the lower first, or `None` for no interval",
            ),
            None => (
                outside::ask(&self.schedule.programs, check, &studies, &mut answers),
                "it must answer each line with exactly one line such as {\"lower\": -0.1, \"upper\": 0.3}, and flush",
            ),
        };
        if let Err(cause) = asked {
            let (method, cell) = (&check.method, &self.job.id);
            let replication = replications.start + answers.len() as u64;
            let cause =
                format!("the method `{method}` {cause}, in cell {cell}, replication {replication}");
            let error = Error::new(cause).of_kind(ErrorKind::External).fix(fix);
            return Err(self.schedule.grid.locate(error, check.line));
        }
        Ok(answers.into_iter().zip(truths).collect())
    }
}
