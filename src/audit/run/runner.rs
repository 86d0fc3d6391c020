//! Runs replications on every thread, saving the work as it goes.

use std::io::Write;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::drawing::Drawing;
use super::estimates::EstimateLines;
use super::sums::Sums;
use crate::audit::{IntervalCheck, Measures, Progress, Schedule, Store, TrialOutcome};
use crate::base::error::{Error, Result};

/// The processor seconds of one piece of work. That is much longer than it takes to set a piece up,
/// and short enough that the threads finish together.
pub(crate) const PIECE_SECONDS: f64 = 0.004;
/// How many pieces each thread runs before the work may be saved.
const PIECES_A_ROUND: u64 = 64;
/// The lines of a round wait in memory until it ends, so rounds are shorter when there are lines.
const PIECES_A_ROUND_OF_LINES: u64 = 8;
const SAVE_EVERY: Duration = Duration::from_millis(500);

pub(crate) struct Runner<'a> {
    schedule: &'a Schedule,
    jobs: &'a [usize],
}

/// Whoever waits for a run.
pub(crate) struct Watcher<'a> {
    /// Is told how much work has just been done, in the seconds of [`Runner::seconds_left`].
    pub advance: &'a (dyn Fn(f64) + Sync),
    /// The run ends with an error soon after this is set.
    pub stop: &'a AtomicBool,
}

/// Where a run puts its work, beside the sums.
pub(crate) enum Keeping<'a> {
    Nothing,
    Checkpoints(&'a Store),
    /// A line for each replication and interval, in the order of the grid.
    Estimates(&'a mut dyn Write),
}

/// The sums so far, and when they are next saved.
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

/// What the threads of one run share.
struct Run<'a> {
    runner: &'a Runner<'a>,
    watcher: &'a Watcher<'a>,
    lines: Option<EstimateLines<'a>>,
    /// The first error. Once there is one, no thread starts another piece.
    failure: OnceLock<Error>,
}

/// What some consecutive replications came to.
struct Piece {
    sums: Vec<Sums>,
    lines: Vec<u8>,
}

impl<'a> Runner<'a> {
    /// Refuses jobs that would start a program, unless `allow_commands`.
    pub(crate) fn new(
        schedule: &'a Schedule,
        jobs: &'a [usize],
        allow_commands: bool,
    ) -> Result<Self> {
        for job in jobs.iter().map(|&job| &schedule.jobs[job]).filter(|_| !allow_commands) {
            schedule.refuse_outside_world(job)?;
            for check in schedule.checks(job) {
                schedule.grid.refuse_command(check.command.as_deref(), check.line)?;
            }
        }
        Ok(Self { schedule, jobs })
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
        keeping: Keeping<'_>,
        watcher: &Watcher<'_>,
    ) -> Result<()> {
        let work: Vec<_> =
            self.jobs.iter().map(|&job| (job, progress.remaining(self.schedule, job))).collect();
        let mut run = Run { runner: self, watcher, lines: None, failure: OnceLock::new() };
        let store = if let Keeping::Checkpoints(store) = keeping { Some(store) } else { None };
        let mut ledger = Ledger { progress, store, next_save: Instant::now() };
        // Save before any work is done, so that a folder which cannot be written to costs none.
        ledger.save()?;
        if let Keeping::Estimates(out) = keeping {
            out.write_all(run.lines.insert(EstimateLines::new(self.schedule)).header().as_bytes())?;
            for (job, replications) in work {
                run.job(job, replications, |round| {
                    out.write_all(&round.lines)?;
                    ledger.enter(job, &round.sums)
                });
            }
        } else {
            let ledger = Mutex::new(ledger);
            work.into_par_iter().with_max_len(1).for_each(|(job, replications)| {
                run.job(job, replications, |round| {
                    ledger.lock().unwrap_or_else(PoisonError::into_inner).enter(job, &round.sums)
                });
            });
        }
        let ended = self.schedule.end_programs();
        if let Some(store) = store.filter(|_| self.schedule.programs.has_surplus()) {
            // Nothing shows since when the answers were shifted.
            store.discard_checkpoint()?;
        }
        run.failure.into_inner().map_or(ended, Err)
    }

    /// Draws some replications of one job again: for each of its rows, their outcomes in order.
    pub(crate) fn replay(
        &self,
        job: usize,
        replications: Range<u64>,
    ) -> Result<Vec<ReplayedRow<'a>>> {
        let job = &self.schedule.jobs[job];
        let block = self.schedule.block(job);
        let outcomes = Drawing::with(self.schedule, job, |it| it.outcomes(replications))?;
        self.schedule.end_programs()?;
        let row = |(&(interval, _), outcomes)| ReplayedRow { block, interval, outcomes };
        Ok(job.rows.iter().zip(outcomes).map(row).collect())
    }
}

impl Run<'_> {
    /// Runs one job round by round, and hands each round to `enter` in order.
    fn job(
        &self,
        job: usize,
        Range { mut start, end }: Range<u64>,
        mut enter: impl FnMut(Piece) -> Result<()>,
    ) {
        if start == end || self.failure.get().is_some() {
            return;
        }
        let schedule = self.runner.schedule;
        let (job, threads) = (&schedule.jobs[job], rayon::current_num_threads() as u64);
        let size = ((PIECE_SECONDS / job.cost) as u64).min((end - start) / threads).max(1);
        let each = if self.lines.is_some() { PIECES_A_ROUND_OF_LINES } else { PIECES_A_ROUND };
        let outcome = Drawing::with(schedule, job, |drawing| {
            while start < end {
                let pieces = (end - start).div_ceil(size).min(each * threads);
                let piece = |number: u64| {
                    let from = start + number * size;
                    self.piece(drawing, from..end.min(from + size)).inspect_err(|it| self.fail(it))
                };
                let round = (0..pieces)
                    .into_par_iter()
                    .map(piece)
                    .try_reduce_with(|all, next| Ok(all.followed_by(next)));
                round.into_iter().try_for_each(|round| enter(round?))?;
                start += pieces * size;
            }
            Ok(())
        });
        outcome.unwrap_or_else(|error| self.fail(&error));
    }

    fn fail(&self, error: &Error) {
        self.failure.get_or_init(|| error.clone());
    }

    fn piece(&self, drawing: &Drawing<'_>, replications: Range<u64>) -> Result<Piece> {
        if self.watcher.stop.load(Ordering::Relaxed) || self.failure.get().is_some() {
            return Err(Error::new("the run was stopped"));
        }
        let Drawing { schedule, job, .. } = *drawing;
        let bars: Vec<_> = schedule.checks(job).map(IntervalCheck::bar).collect();
        let mut piece = Piece { sums: vec![Sums::default(); bars.len()], lines: Vec::new() };
        let keeps_bounds = schedule.grid.measures == Measures::All;
        let mut record = |row: usize, replication, outcome| {
            piece.sums[row].add(replication, outcome, bars[row]);
            if keeps_bounds {
                piece.sums[row].bounds.add(outcome);
            }
        };
        if job.baselines.is_empty() && self.lines.is_none() {
            drawing.run(replications.clone(), record)?;
        } else {
            let outcomes = drawing.outcomes(replications.clone())?;
            for (row, own) in outcomes.iter().enumerate() {
                replications.clone().zip(own).for_each(|(number, &it)| record(row, number, it));
            }
            for (row, other) in job.baselines.iter().enumerate() {
                let Some(other) = *other else { continue };
                let bar = bars[row].filter(|_| bars[row] == bars[other]);
                let paired = piece.sums[row].paired.get_or_insert_default();
                let pairs = outcomes[row].iter().zip(&outcomes[other]);
                pairs.for_each(|(&own, &baseline)| paired.add(own, baseline, bar));
            }
            if let Some(lines) = &self.lines {
                piece.lines = lines.of(job, replications.start, &outcomes)?;
            }
        }
        (self.watcher.advance)(job.cost * (replications.end - replications.start) as f64);
        Ok(piece)
    }
}

impl Piece {
    fn followed_by(mut self, next: Self) -> Self {
        self.sums.iter_mut().zip(&next.sums).for_each(|(all, part)| all.merge(part));
        self.lines.extend(next.lines);
        self
    }
}

/// One row's outcomes, drawn again.
pub(crate) struct ReplayedRow<'a> {
    pub block: &'a crate::audit::GridBlock,
    /// The entry's place in the block's `intervals`.
    pub interval: usize,
    pub outcomes: Vec<TrialOutcome>,
}
