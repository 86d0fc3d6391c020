//! Runs replications on every thread, saving the work as it goes.

use std::io::Write;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use indexmap::IndexMap;
use rayon::prelude::*;

use super::drawing::Drawing;
use super::estimates::EstimateLines;
use super::progress::end_of_batch;
use super::sums::Sums;
use crate::audit::grid::layout::Job;
use crate::audit::search::{Notebook, Strand};
use crate::audit::{IntervalCheck, Measures, Part, Progress, Schedule, Store, TrialOutcome};
use crate::base::error::{Error, ErrorKind, Result};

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
    part: &'a Part,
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
    /// Adds a round of some `rows` of a job, and returns the rows that are still open.
    fn enter(
        &mut self,
        schedule: &Schedule,
        job: usize,
        rows: &[usize],
        round: &[Sums],
    ) -> Result<Vec<usize>> {
        rows.iter().zip(round).for_each(|(&row, part)| self.progress.sums[job][row].merge(part));
        self.save_if_due().map(|()| self.progress.open_rows(schedule, job))
    }

    fn save_if_due(&mut self) -> Result<()> {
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
#[derive(Default)]
struct Piece {
    sums: Vec<Sums>,
    lines: Vec<u8>,
}

impl<'a> Runner<'a> {
    /// Refuses a part that would start a program, unless `allow_commands`.
    pub(crate) fn new(
        schedule: &'a Schedule,
        part: &'a Part,
        allow_commands: bool,
    ) -> Result<Self> {
        let jobs = part.jobs.iter().map(|&job| &schedule.jobs[job]);
        let rows = jobs.flat_map(|job| job.rows.iter().map(|row| (job.block, row.0)));
        let hunts =
            part.hunts.iter().map(|&hunt| (schedule.hunts[hunt].block, schedule.hunts[hunt].entry));
        for (block, entry) in rows.chain(hunts).filter(|_| !allow_commands) {
            let check = &schedule.grid.blocks[block].intervals[entry];
            schedule.refuse_outside_world(block)?;
            schedule.grid.refuse_command(check.command.as_deref(), check.line)?;
        }
        Ok(Self { schedule, part })
    }

    /// Roughly the processor seconds that are still to run, if no cell stops early.
    pub(crate) fn seconds_left(&self, progress: &Progress) -> f64 {
        let of_job = |&job: &usize| {
            let Range { start, end } = progress.remaining(self.schedule, job);
            self.schedule.jobs[job].cost * (end - start) as f64
        };
        let of_hunt = |&hunt: &usize| -> f64 {
            progress.strands_left(hunt).map(|it| self.schedule.hunts[hunt].seconds_left(it.1)).sum()
        };
        self.part.jobs.iter().map(of_job).chain(self.part.hunts.iter().map(of_hunt)).sum()
    }

    pub(crate) fn run(
        &self,
        progress: &mut Progress,
        keeping: Keeping<'_>,
        watcher: &Watcher<'_>,
    ) -> Result<()> {
        let schedule = self.schedule;
        let left = |&job: &usize| {
            (job, progress.open_rows(schedule, job), progress.remaining(schedule, job))
        };
        let work = Vec::from_iter(self.part.jobs.iter().map(left));
        let strands = self.part.hunts.iter().flat_map(|&hunt| {
            progress.strands_left(hunt).map(move |(place, strand)| (hunt, place, strand.clone()))
        });
        let strands = Vec::from_iter(strands);
        let mut run = Run { runner: self, watcher, lines: None, failure: OnceLock::new() };
        let store = if let Keeping::Checkpoints(store) = keeping { Some(store) } else { None };
        let ledger = Mutex::new(Ledger { progress, store, next_save: Instant::now() });
        let locked = || ledger.lock().unwrap_or_else(PoisonError::into_inner);
        // Save before any work is done, so that a folder which cannot be written to costs none.
        locked().save()?;
        if let Keeping::Estimates(out) = keeping {
            out.write_all(run.lines.insert(EstimateLines::new(schedule)).header().as_bytes())?;
            for (job, rows, replications) in work {
                run.job(job, rows, replications, |rows, round| {
                    out.write_all(&round.lines)?;
                    locked().enter(schedule, job, rows, &round.sums)
                });
            }
        } else {
            work.into_par_iter().with_max_len(1).for_each(|(job, rows, replications)| {
                run.job(job, rows, replications, |rows, round| {
                    locked().enter(schedule, job, rows, &round.sums)
                });
            });
        }
        strands.into_par_iter().with_max_len(1).for_each(|(hunt, place, saved)| {
            let keep = |strand: Strand| {
                let mut ledger = locked();
                ledger.progress.searches[hunt][place].add(strand);
                ledger.save_if_due()
            };
            let notebook =
                Notebook { saved, keep: &keep, advance: watcher.advance, go_on: &|| run.go_on() };
            schedule.hunts[hunt].run(schedule, place, notebook).unwrap_or_else(|it| run.fail(&it));
        });
        let ended = schedule.end_programs();
        let broken = run
            .failure
            .get()
            .is_none()
            .then(|| self.method_that_never_answers(locked().progress))
            .flatten();
        if let Some(store) = store.filter(|_| schedule.programs.has_surplus() || broken.is_some()) {
            // Nothing shows since when the answers were shifted, and a mended method must start afresh.
            store.discard_checkpoint()?;
        }
        run.failure.into_inner().or(broken).map_or(ended, Err)
    }

    /// An error in every study is a fault of the method's code, and no finding about its interval.
    fn method_that_never_answers(&self, progress: &Progress) -> Option<Error> {
        let (schedule, mut entries) = (self.schedule, IndexMap::new());
        let rows = schedule.rows().zip(progress.sums.iter().flatten());
        let rows = rows.map(|((job, entry, _), sums)| {
            (
                (job.block, entry),
                [sums.errors, sums.replications],
                sums.first_error.as_ref().map(|it| (&job.id, it)),
            )
        });
        let strands = schedule.hunts.iter().zip(&progress.searches).flat_map(|(hunt, strands)| {
            strands.iter().filter_map(Strand::search).map(|it| {
                let first = it.first_error.as_ref().map(|it| (&it.cell_id, &it.error));
                ((hunt.block, hunt.entry), [it.errors, it.studies], first)
            })
        });
        for (entry, [errors, studies], first) in rows.chain(strands) {
            let (has_answered, known) = entries.entry(entry).or_insert((false, None));
            (*has_answered, *known) = (*has_answered || errors < studies, known.or(first));
        }
        let mut silent = entries.into_iter().filter(|(_, (has_answered, _))| !has_answered);
        let ((block, entry), (cell, first)) =
            silent.find_map(|(entry, (_, first))| Some((entry, first?)))?;
        let check = &schedule.grid.blocks[block].intervals[entry];
        let cause = format!(
            "the method `{}` failed with `{}`, in cell {cell}, replication {}, and in every other study",
            check.method, first.message, first.replication
        );
        let error = Error::new(cause)
            .of_kind(ErrorKind::External)
            .fix("mend the method, and run the audit again");
        Some(schedule.grid.locate(error, check.line))
    }

    /// Draws some replications of one job again: for each of its rows, their outcomes in order.
    pub(crate) fn replay(
        &self,
        job: usize,
        replications: Range<u64>,
    ) -> Result<Vec<ReplayedRow<'a>>> {
        let job = &self.schedule.jobs[job];
        let block = self.schedule.block(job);
        let (outcomes, failures) =
            Drawing::with(self.schedule, job, |it| it.outcomes(replications))?;
        self.schedule.end_programs()?;
        let row = |(place, (&(interval, _), outcomes))| {
            let first_error =
                failures.iter().find(|it| it.0 == place).map(|it| it.1.message.clone());
            ReplayedRow { block, interval, outcomes, first_error }
        };
        Ok(job.rows.iter().zip(outcomes).enumerate().map(row).collect())
    }
}

impl Run<'_> {
    /// Runs some `rows` of one job round by round. It hands each round to `enter` in order, which
    /// says what rows to go on with.
    fn job(
        &self,
        job: usize,
        mut rows: Vec<usize>,
        mut left: Range<u64>,
        mut enter: impl FnMut(&[usize], Piece) -> Result<Vec<usize>>,
    ) {
        let schedule = self.runner.schedule;
        let whole = &schedule.jobs[job];
        while !left.is_empty() && !rows.is_empty() && self.failure.get().is_none() {
            let job =
                Job { rows: rows.iter().map(|&row| whole.rows[row]).collect(), ..whole.clone() };
            let outcome = Drawing::with(schedule, &job, |drawing| {
                while !left.is_empty() && rows.len() == job.rows.len() {
                    rows = enter(&rows, self.round(drawing, &mut left)?)?;
                }
                Ok(())
            });
            outcome.unwrap_or_else(|error| self.fail(&error));
        }
        if rows.is_empty() {
            (self.watcher.advance)(whole.cost * (left.end - left.start) as f64);
        }
    }

    /// Takes the first of the replications that are `left`, and draws them on every thread.
    fn round(&self, drawing: &Drawing<'_>, left: &mut Range<u64>) -> Result<Piece> {
        let Range { start, end } = *left;
        let may_stop = drawing.schedule.grid.until_resolved;
        let pause = if may_stop { end.min(end_of_batch(start)) } else { end };
        let each = if self.lines.is_some() { PIECES_A_ROUND_OF_LINES } else { PIECES_A_ROUND };
        let size = drawing.job.piece_size(pause - start);
        let pieces = (pause - start).div_ceil(size).min(each * rayon::current_num_threads() as u64);
        let piece = |number: u64| {
            let from = start + number * size;
            self.piece(drawing, from..pause.min(from + size)).inspect_err(|it| self.fail(it))
        };
        left.start = pause.min(start + pieces * size);
        let round = (0..pieces).into_par_iter().map(piece);
        let round = round.try_reduce_with(|all, next| Ok(all.followed_by(next)));
        round.unwrap_or_else(|| Ok(Piece::default()))
    }

    fn fail(&self, error: &Error) {
        self.failure.get_or_init(|| error.clone());
    }

    /// Ask after a piece too, since a method fails when it is interrupted, and that must not be counted.
    fn go_on(&self) -> Result<()> {
        let is_stopped = self.watcher.stop.load(Ordering::Relaxed) || self.failure.get().is_some();
        if is_stopped { Err(Error::new("the run was stopped")) } else { Ok(()) }
    }

    fn piece(&self, drawing: &Drawing<'_>, replications: Range<u64>) -> Result<Piece> {
        self.go_on()?;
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
        let failures = if job.baselines.is_empty() && self.lines.is_none() {
            drawing.run(replications.clone(), record)?
        } else {
            let (outcomes, failures) = drawing.outcomes(replications.clone())?;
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
            failures
        };
        failures.iter().for_each(|(row, error)| piece.sums[*row].note_error(error));
        (self.watcher.advance)(job.cost * (replications.end - replications.start) as f64);
        self.go_on().map(|()| piece)
    }
}

impl Job {
    /// How many of so many replications make one piece of work. It moves no result.
    pub(in crate::audit) fn piece_size(&self, replications: u64) -> u64 {
        let threads = rayon::current_num_threads() as u64;
        ((PIECE_SECONDS / self.cost) as u64).min(replications / threads).max(1)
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
    /// What a method said when it first failed, if it did.
    pub first_error: Option<String>,
}
