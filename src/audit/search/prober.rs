//! Draws the studies that one strand asks for, and keeps count of them.

use std::collections::HashSet;
use std::ops::Range;

use rayon::prelude::*;

use super::probe::Probe;
use super::record::{FoundWorld, Measured, Search, SearchError, SearchFinding, Slice};
use super::space::Values;
use super::{Hunt, Side, Strand};
use crate::audit::grid::layout::Job;
use crate::audit::run::drawing::Drawing;
use crate::audit::{MOST_REPLICATIONS, Promise, Schedule};
use crate::base::error::{Error, ErrorKind, Result};

/// How a strand reports to its run.
pub(in crate::audit) struct Notebook<'a> {
    /// What a run that was stopped had drawn.
    pub saved: Strand,
    pub keep: &'a (dyn Fn(Strand) -> Result<()> + Sync),
    /// Is told the processor seconds of work that is done.
    pub advance: &'a (dyn Fn(f64) + Sync),
    /// Fails once the run is to stop.
    pub go_on: &'a (dyn Fn() -> Result<()> + Sync),
}

/// A world that is valid, and to which the entry applies.
#[derive(Clone)]
pub(super) struct World {
    pub values: Values,
    pub job: Job,
}

/// Which studies of a world to draw.
#[derive(Clone, Copy)]
pub(super) enum Studies {
    /// The first so many that a grid with this world as its cell would draw.
    Fresh(u64),
    /// So many after so many, from among those that no grid draws. Choices rest on these alone.
    Steering { after: u64, count: u64 },
}

pub(super) struct Prober<'a> {
    pub schedule: &'a Schedule,
    pub hunt: &'a Hunt,
    notebook: Notebook<'a>,
    /// The first replication that steers this strand.
    steering: u64,
    worlds: HashSet<String>,
    skipped: u64,
    studies: u64,
    errors: u64,
    first_error: Option<SearchError>,
    has_false_rule: bool,
    /// Why the gate could not read a file, the first time that it could not.
    unreadable: Option<Error>,
}

impl<'a> Prober<'a> {
    pub fn new(
        schedule: &'a Schedule,
        hunt: &'a Hunt,
        strand: usize,
        notebook: Notebook<'a>,
    ) -> Self {
        let steering = (strand as u64 + 1) * MOST_REPLICATIONS;
        let (worlds, skipped, studies, errors, first_error, has_false_rule, unreadable) =
            Default::default();
        Self {
            schedule,
            hunt,
            notebook,
            steering,
            worlds,
            skipped,
            studies,
            errors,
            first_error,
            has_false_rule,
            unreadable,
        }
    }

    /// A world that is invalid, or that the entry does not fit, is skipped and counted.
    pub fn world(&mut self, values: Values) -> Option<World> {
        let job = self.hunt.space.job(
            self.schedule.layout(self.hunt.block),
            &values,
            Some(self.hunt.entry),
        );
        let job = job.ok().filter(|job| !job.rows.is_empty());
        self.skipped += u64::from(job.is_none());
        Some(World { values, job: job? })
    }

    /// Draws from each world. One in which the gate cannot apply the rule to a file gives an empty probe.
    pub fn probe(&mut self, wanted: &[(&World, Studies)]) -> Result<Vec<Probe>> {
        let drawn = wanted
            .par_iter()
            .with_max_len(1)
            .map(|&(world, studies)| self.saved_or_drawn(&world.job, studies));
        let mut probes = Vec::new();
        for (drawn, (World { job, .. }, _)) in drawn.collect::<Vec<_>>().into_iter().zip(wanted) {
            let probe = match drawn {
                Err(error) if error.kind() == ErrorKind::Grid => {
                    self.skipped += 1;
                    self.unreadable.get_or_insert(error);
                    Probe::default()
                }
                drawn => drawn.inspect(|_| _ = self.worlds.insert(job.id.clone()))?,
            };
            self.studies += probe.sums.replications;
            self.errors += probe.sums.errors;
            self.has_false_rule |= probe.sums.gate.false_rules > 0;
            if let (None, Some(error)) = (&self.first_error, probe.sums.first_error.clone()) {
                let (cell_id, cell) = (job.id.clone(), job.parameters.to_parameters());
                self.first_error = Some(SearchError { cell_id, cell, error });
            }
            probes.push(probe);
        }
        Ok(probes)
    }

    /// The error for a strand that has found no world to draw from.
    pub fn barren(&mut self) -> Error {
        self.unreadable.take().unwrap_or_else(|| {
            let check = &self.schedule.grid.blocks[self.hunt.block].intervals[self.hunt.entry];
            let error = Error::new(
                "too few worlds in the ranges of `search` are valid, and fit this entry",
            );
            self.schedule.grid.locate(error.fix("narrow the ranges"), check.line)
        })
    }

    pub fn measure(
        &mut self,
        world: &World,
        side: Option<Side>,
        studies: Studies,
    ) -> Result<Measured> {
        let sums = self.probe(&[(world, studies)])?[0].sums_of(side);
        Measured::new(self.schedule, &world.job, side, &sums)
    }

    fn saved_or_drawn(&self, job: &Job, studies: Studies) -> Result<Probe> {
        let replications = match studies {
            Studies::Fresh(count) => 0..count,
            Studies::Steering { after, count } => {
                self.steering + after..self.steering + after + count
            }
        };
        let key = format!("{} {replications:?}", job.id);
        if let Some(saved) = self.notebook.saved.drawn.get(&key) {
            return Ok(saved.clone());
        }
        let probe = self.draw(job, replications)?;
        (self.notebook.keep)(Strand { drawn: [(key, probe.clone())].into(), end: None })
            .map(|()| probe)
    }

    fn draw(&self, job: &Job, Range { start, end }: Range<u64>) -> Result<Probe> {
        let bar = self.schedule.checks(job).find_map(|check| check.bar());
        let size = job.piece_size(end - start);
        Drawing::with(self.schedule, job, |drawing| {
            let piece = |number: u64| {
                let (first, mut probe) = (start + number * size, Probe::default());
                (self.notebook.go_on)()?;
                let replications = first..end.min(first + size);
                let failures =
                    drawing.run(replications, |_, number, it| probe.add(number, it, bar))?;
                failures.iter().for_each(|failure| probe.sums.note_error(&failure.1));
                (self.notebook.advance)(self.hunt.cost * probe.sums.replications as f64);
                (self.notebook.go_on)().map(|()| probe)
            };
            let pieces = (0..(end - start).div_ceil(size)).into_par_iter().map(piece);
            pieces.try_reduce(Probe::default, |all, later| Ok(all.followed_by(&later)))
        })
    }

    /// Hands over the end of the strand. `score` is how bad the worst world looked when it was chosen.
    pub fn finish(
        self,
        score: f64,
        worst: Measured,
        counter_example: Option<FoundWorld>,
        slices: Vec<Slice>,
    ) -> Result<()> {
        let (block, interval) = (&self.schedule.grid.blocks[self.hunt.block], self.hunt.entry);
        let is_idle = worst.claim == Promise::WrongPass && !self.has_false_rule;
        let search = Search {
            block: block.name.clone(),
            interval,
            metric: block.intervals[interval].metric.clone(),
            method: block.intervals[interval].method.clone(),
            claim: worst.claim.name().into(),
            limit: worst.limit,
            worlds: self.worlds.len() as u64,
            skipped: self.skipped,
            studies: self.studies,
            errors: self.errors,
            first_error: self.first_error,
            finding: SearchFinding::of(worst.finding),
            reason: is_idle
                .then(|| "The truth met the bar in every world, so no pass could be wrong.".into()),
            worst: worst.world,
            counter_example,
            slices,
        };
        (self.notebook.advance)(
            self.hunt.cost * self.hunt.budget.saturating_sub(self.studies) as f64,
        );
        (self.notebook.keep)(Strand { end: Some((score, search)), ..Strand::default() })
    }
}
