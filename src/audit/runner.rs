//! Runs replications on every thread, saving the work as it goes.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use rand::Rng as _;
use rayon::prelude::*;

use super::outside::Programs;
use super::schedule::Job;
use super::sums::Sums;
use super::{
    Disclosure, Gates, IntervalCheck, Progress, Schedule, SimulatedStudy, Store, TrialOutcome,
    Trials, own_method,
};
use crate::base::error::{Error, ErrorKind, Result};

/// The processor seconds of one piece of work. That is much longer than it takes to set a piece up,
/// and short enough that the threads finish together.
const PIECE_SECONDS: f64 = 0.004;
/// How many pieces each thread runs before the work may be saved.
const PIECES_A_ROUND: u64 = 64;
const SAVE_EVERY: Duration = Duration::from_millis(500);

/// Is told how much work has just been done, in the seconds of [`Runner::seconds_left`].
type Watcher<'a> = &'a (dyn Fn(f64) + Sync);

pub(crate) struct Runner<'a> {
    schedule: &'a Schedule,
    jobs: &'a [usize],
    programs: Programs<'a>,
}

/// What the threads share.
struct Ledger<'a> {
    progress: &'a mut Progress,
    store: Option<&'a Store>,
    next_save: Instant,
}

impl Ledger<'_> {
    fn enter(&mut self, job: usize, round: &[Sums]) -> Result<()> {
        self.progress.sums[job].iter_mut().zip(round).for_each(|(all, part)| all.merge(part));
        if Instant::now() >= self.next_save { self.save() } else { Ok(()) }
    }

    fn save(&mut self) -> Result<()> {
        let start = Instant::now();
        self.store.map_or(Ok(()), |store| store.save(self.progress))?;
        // However large the grid or slow the disk, saving takes a small share of the time.
        self.next_save = Instant::now() + SAVE_EVERY.max(50 * start.elapsed());
        Ok(())
    }
}

impl<'a> Runner<'a> {
    /// Refuses jobs that would start a program, unless `allow_commands`.
    pub(crate) fn new(
        schedule: &'a Schedule,
        jobs: &'a [usize],
        allow_commands: bool,
    ) -> Result<Self> {
        let mut checks = jobs.iter().flat_map(|&job| schedule.checks(&schedule.jobs[job]));
        if let (false, Some((command, line))) =
            (allow_commands, checks.find_map(|check| Some((check.command.as_ref()?, check.line))))
        {
            let error = Error::new(format!("it would start a program: {}", command.join(" ")));
            return Err(schedule
                .grid
                .locate(error.fix("if you trust it, add --allow-commands"), line));
        }
        Ok(Self { schedule, jobs, programs: Programs::new(&schedule.grid.folder) })
    }

    /// Roughly the processor seconds that are still to run.
    pub(crate) fn seconds_left(&self, progress: &Progress) -> f64 {
        let left = |&job: &usize| {
            let Range { start, end } = progress.remaining(self.schedule, job);
            self.schedule.jobs[job].cost * (end - start) as f64
        };
        self.jobs.iter().map(left).sum()
    }

    pub(crate) fn run(
        &self,
        progress: &mut Progress,
        store: Option<&Store>,
        watch: Watcher<'_>,
    ) -> Result<()> {
        let work: Vec<_> =
            self.jobs.iter().map(|&job| (job, progress.remaining(self.schedule, job))).collect();
        let mut ledger = Ledger { progress, store, next_save: Instant::now() };
        // Save before any work is done, so that a folder which cannot be written to costs none.
        ledger.save()?;
        let (ledger, stopped) = (Mutex::new(ledger), AtomicBool::new(false));
        work.into_par_iter().with_max_len(1).try_for_each(|(job, replications)| {
            let enter = |round: &[Sums]| {
                ledger.lock().unwrap_or_else(PoisonError::into_inner).enter(job, round)
            };
            self.run_job(&self.schedule.jobs[job], replications, &stopped, watch, enter)
                .inspect_err(|_| stopped.store(true, Ordering::Relaxed))
        })
    }

    fn run_job(
        &self,
        job: &Job,
        Range { mut start, end }: Range<u64>,
        stopped: &AtomicBool,
        watch: Watcher<'_>,
        enter: impl Fn(&[Sums]) -> Result<()>,
    ) -> Result<()> {
        if start == end {
            return Ok(());
        }
        let bars: Vec<_> = self.schedule.checks(job).map(IntervalCheck::bar).collect();
        let blank = || vec![Sums::default(); bars.len()];
        let threads = rayon::current_num_threads() as u64;
        let piece = ((PIECE_SECONDS / job.cost) as u64).min((end - start) / threads).max(1);
        self.with_trials(job, |trials| {
            while start < end && !stopped.load(Ordering::Relaxed) {
                let pieces = (end - start).div_ceil(piece).min(PIECES_A_ROUND * threads);
                let run_piece = |number: u64| {
                    let (from, mut sums) = (start + number * piece, blank());
                    let replications = from..end.min(from + piece);
                    self.run_piece(
                        job,
                        trials,
                        replications.clone(),
                        |row, replication, outcome| {
                            sums[row].add(replication, outcome, bars[row]);
                        },
                    )?;
                    watch(job.cost * (replications.end - from) as f64);
                    Ok(sums)
                };
                let round = (0..pieces).into_par_iter().map(run_piece).try_reduce(
                    blank,
                    |mut all, part| {
                        all.iter_mut().zip(&part).for_each(|(all, part)| all.merge(part));
                        Ok::<_, Error>(all)
                    },
                )?;
                enter(&round)?;
                start += pieces * piece;
            }
            Ok(())
        })
    }

    /// Draws some replications of one job again: for each of its rows, their outcomes in order.
    pub(crate) fn replay(
        &self,
        job: usize,
        replications: Range<u64>,
    ) -> Result<Vec<ReplayedRow<'a>>> {
        let job = &self.schedule.jobs[job];
        let block = self.schedule.block(job);
        let blank =
            |&(interval, _): &(usize, _)| ReplayedRow { block, interval, outcomes: Vec::new() };
        let mut rows: Vec<_> = job.rows.iter().map(blank).collect();
        self.with_trials(job, |trials| {
            self.run_piece(job, trials, replications, |row, _, outcome| {
                rows[row].outcomes.push(outcome)
            })
        })?;
        Ok(rows)
    }

    fn with_trials(&self, job: &Job, work: impl FnOnce(&dyn Trials) -> Result<()>) -> Result<()> {
        let own: Vec<_> = self
            .schedule
            .checks(job)
            .filter(|check| !check.is_outside() && !check.is_gated())
            .collect();
        let cell = self.schedule.cell(job)?;
        work(&*cell.trials(&job.seed, &own, self.schedule.block(job).confidence)?)
    }

    fn run_piece(
        &self,
        job: &Job,
        trials: &dyn Trials,
        replications: Range<u64>,
        mut record: impl FnMut(usize, u64, TrialOutcome),
    ) -> Result<()> {
        let (outside, own): (Vec<_>, Vec<_>) =
            self.schedule.checks(job).enumerate().partition(|(_, check)| check.is_outside());
        let (gated, own): (Vec<_>, Vec<_>) =
            own.into_iter().partition(|(_, check)| check.is_gated());
        if !gated.is_empty() {
            let confidence = self.schedule.block(job).confidence;
            let gates = Gates::new(gated.iter().map(|&(_, check)| check), confidence)?;
            for replication in replications.clone() {
                let outcomes = trials
                    .through_gate(replication, &gates)
                    .map_err(|error| self.refused_by_gate(&error, job, replication, gated[0].1))?;
                gated.iter().zip(outcomes).for_each(|(&(row, _), it)| record(row, replication, it));
            }
        }
        if !own.is_empty() {
            trials.run(replications.clone(), &mut |check, replication, outcome| {
                record(own[check].0, replication, outcome)
            })?;
        }
        for (row, check) in outside {
            for replication in replications.clone() {
                record(row, replication, self.ask(job, trials, check, replication)?);
            }
        }
        Ok(())
    }

    /// A simulated file that the gate cannot read stops the run. Counting it as held would let a
    /// mistyped column uphold every claim.
    fn refused_by_gate(
        &self,
        error: &Error,
        job: &Job,
        replication: u64,
        check: &IntervalCheck,
    ) -> Error {
        let cause = format!(
            "the gate cannot read replication {replication} of cell {}: {}",
            job.id,
            error.message()
        );
        let fix = "check the entry's `where`, and the cell's parameters; `aided simulate` writes the file";
        match error.kind() {
            ErrorKind::External => error.clone(),
            _ => self.schedule.grid.locate(Error::new(cause).fix(fix), check.line),
        }
    }

    /// Asks an outside program, or a caller's own method, about one replication.
    fn ask(
        &self,
        job: &Job,
        trials: &dyn Trials,
        check: &IntervalCheck,
        replication: u64,
    ) -> Result<TrialOutcome> {
        let Disclosure { gains, rows, truth } =
            trials.disclose(&check.metric, check.input.unwrap_or_default(), replication)?;
        let seed = job.seed.child("method").stream(replication).next_u64();
        let study =
            SimulatedStudy { gains, rows, confidence: self.schedule.block(job).confidence, seed };
        let (outcome, fix) = match self
            .schedule
            .registry
            .method(&check.method)
            .filter(|_| check.is_callers)
        {
            Some(method) => (
                own_method::ask(method, &study, truth),
                "it must return finite bounds with the lower first, or `None`",
            ),
            None => (
                self.programs.ask(check, &study, truth),
                "it must answer each line with one line such as {\"lower\": -0.1, \"upper\": 0.3}, and flush",
            ),
        };
        outcome.map_err(|cause| {
            let (method, cell) = (&check.method, &job.id);
            let cause =
                format!("the method `{method}` {cause}, in cell {cell}, replication {replication}");
            self.schedule
                .grid
                .locate(Error::new(cause).of_kind(ErrorKind::External).fix(fix), check.line)
        })
    }
}

/// One row's outcomes, drawn again.
pub(crate) struct ReplayedRow<'a> {
    pub block: &'a super::GridBlock,
    /// The entry's place in the block's `intervals`.
    pub interval: usize,
    pub outcomes: Vec<TrialOutcome>,
}
