//! Work done so far. A checkpoint and a shard are both this, so one format serves both.

use std::fmt;
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::sums::Sums;
use crate::audit::search::Strand;
use crate::audit::stored::corrections::Corrections;
use crate::audit::stored::difference::{brief, differences};
use crate::audit::{Finding, Grid, Measures, Registry, Schedule};
use crate::base::error::{Error, Result};
use crate::base::files;

const MOST_SHARDS: u64 = 100_000;
const FIRST_BATCH: u64 = 40;

/// The first number of replications above `done` at which a row may stop. Each batch adds a tenth.
pub(in crate::audit) fn end_of_batch(done: u64) -> u64 {
    let mut end = FIRST_BATCH;
    while end <= done {
        end += end.div_ceil(10);
    }
    end
}

/// One of `count` parts of the work, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shard {
    pub(in crate::audit) index: u64,
    pub(in crate::audit) count: u64,
}

impl Shard {
    pub(crate) const WHOLE: Self = Self { index: 1, count: 1 };

    fn is_valid(self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= MOST_SHARDS
    }

    /// Work that cannot be cut up is dealt to the shards in turn.
    fn has_turn(self, turn: usize) -> bool {
        turn as u64 % self.count == self.index - 1
    }

    /// Its replications of a job. Only one who has them all can tell when to stop.
    fn of(self, schedule: &Schedule, job: usize) -> Range<u64> {
        let all = schedule.block(&schedule.jobs[job]).replications;
        match schedule.grid.until_resolved {
            true => 0..if self.has_turn(job) { all } else { 0 },
            false => all * (self.index - 1) / self.count..all * self.index / self.count,
        }
    }
}

impl std::str::FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = |(index, count): (&str, &str)| {
            Some(Self { index: index.parse().ok()?, count: count.parse().ok()? })
        };
        let shard = text.split_once('/').and_then(parse).filter(|shard| shard.is_valid());
        shard.ok_or(format!(
            "write I/N, such as 2/8, with I from 1 to N and N at most {MOST_SHARDS}"
        ))
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}/{}", self.index, self.count)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Progress {
    schema: u32,
    kind: String,
    generator: u32,
    #[serde(default, skip_serializing_if = "Corrections::is_empty")]
    pub(in crate::audit) corrections: Corrections,
    pub(in crate::audit) shard: Shard,
    pub(in crate::audit) grid: Grid,
    /// By job and row. A row's sums cover the first replications of this shard, and skip none.
    pub(in crate::audit) sums: Vec<Vec<Sums>>,
    /// By search and strand.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(in crate::audit) searches: Vec<Vec<Strand>>,
    /// The seal of a file that was read. Version 0.1.0 wrote none.
    #[serde(default, skip_serializing)]
    sha256: Option<String>,
}

#[derive(Serialize)]
struct Sealed<'a> {
    #[serde(flatten)]
    progress: &'a Progress,
    sha256: String,
}

impl Progress {
    pub(crate) fn new(schedule: &Schedule, shard: Shard) -> Self {
        let sums = schedule.jobs.iter().map(|job| vec![Sums::default(); job.rows.len()]).collect();
        Self {
            schema: crate::base::SCHEMA,
            kind: "shard".into(),
            generator: aided_core::GENERATOR,
            corrections: Corrections::current(schedule),
            shard,
            grid: schedule.grid.clone(),
            sums,
            searches: schedule
                .hunts
                .iter()
                .map(|hunt| vec![Strand::default(); hunt.strands])
                .collect(),
            sha256: None,
        }
    }

    /// Forgets the cells that a method may have drawn before it was corrected.
    pub(in crate::audit) fn forget_outdated(&mut self, schedule: &Schedule) {
        for (job, sums) in schedule.jobs.iter().zip(&mut self.sums) {
            if job
                .rows
                .iter()
                .any(|&(entry, _)| self.corrections.is_outdated(schedule.block(job), entry))
            {
                sums.fill(Sums::default());
            }
        }
        for (hunt, strands) in schedule.hunts.iter().zip(&mut self.searches) {
            if self.corrections.is_outdated(&schedule.grid.blocks[hunt.block], hunt.entry) {
                strands.fill(Strand::default());
            }
        }
        self.corrections = self.corrections.renewed(schedule);
    }

    /// The replications of a job that are still to run.
    pub(in crate::audit) fn remaining(&self, schedule: &Schedule, job: usize) -> Range<u64> {
        let part = self.shard.of(schedule, job);
        let next = part.start + drawn(&self.sums[job]);
        next..if self.open_rows(schedule, job).is_empty() { next } else { part.end }
    }

    /// The places of the rows that a job still draws for. If it may stop when it is resolved, a row
    /// that ends a batch with its finding settled is done. Rows that are compared stop together.
    pub(in crate::audit) fn open_rows(&self, schedule: &Schedule, job: usize) -> Vec<usize> {
        let (sums, job) = (&self.sums[job], &schedule.jobs[job]);
        let is_open = |&row: &usize| {
            let (done, test) =
                (sums[row].replications, schedule.claim_test(job, job.rows[row].1, &sums[row]));
            !schedule.grid.until_resolved
                || end_of_batch(done.saturating_sub(1)) != done
                || !test.finding().is_ok_and(|it| it != Finding::Unresolved)
        };
        let open = Vec::from_iter((0..sums.len()).filter(is_open));
        if job.baselines.is_empty() || open.is_empty() { open } else { (0..sums.len()).collect() }
    }

    /// The strands of a search that are still to run.
    pub(in crate::audit) fn strands_left(
        &self,
        hunt: usize,
    ) -> impl Iterator<Item = (usize, &Strand)> {
        let strands = self.searches[hunt].iter().enumerate();
        strands.filter(move |(place, strand)| {
            self.shard.has_turn(hunt + place) && !strand.is_finished()
        })
    }

    fn is_finished(&self, schedule: &Schedule) -> bool {
        (0..schedule.jobs.len()).all(|job| self.remaining(schedule, job).is_empty())
            && (0..schedule.hunts.len()).all(|hunt| self.strands_left(hunt).next().is_none())
    }

    /// How many simulations have been drawn.
    pub(crate) fn simulations(&self) -> u64 {
        self.sums.iter().map(|rows| drawn(rows)).sum()
    }

    /// Work that the first release saved lacks the sums behind the standard measures. Whatever it
    /// becomes a part of can have only the basic ones.
    pub(crate) fn limit_measures(&mut self, schedule: &mut Schedule) {
        let measures = self.grid.measures.min(schedule.grid.measures);
        (self.grid.measures, schedule.grid.measures) = (measures, measures);
    }

    pub(in crate::audit) fn write(&self, path: &Path) -> Result<()> {
        files::write_with(path, |out| self.write_json(out))
    }

    pub(in crate::audit) fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        Ok(serde_json::to_writer(out, &Sealed { progress: self, sha256: self.seal()? })?)
    }

    /// The digest of the sums and of what they were drawn with. It shows an accidental edit, but
    /// anybody can work it out again. The rest of the grid is compared with the one that is run.
    fn seal(&self) -> io::Result<String> {
        let origin = (self.grid.seed, self.shard, &self.corrections);
        let mut digest = Sha256::new_with_prefix(serde_json::to_vec(&origin)?);
        for sums in &self.sums {
            digest.update(serde_json::to_vec(sums)?);
        }
        for strands in &self.searches {
            digest.update(serde_json::to_vec(strands)?);
        }
        Ok(hex::encode(digest.finalize()))
    }

    pub(in crate::audit) fn read(path: &Path) -> Result<Self> {
        let mut progress: Self =
            files::parse_json(&files::read_text(path)?, path, "a shard or checkpoint")?;
        let cause = if progress.schema != crate::base::SCHEMA || !progress.shard.is_valid() {
            "it is damaged, or in the format of a later release".into()
        } else if progress.generator != aided_core::GENERATOR {
            format!(
                "it was drawn by generator {}, and this release has generator {}",
                progress.generator,
                aided_core::GENERATOR
            )
        } else if progress.sha256.is_some() && progress.sha256 != Some(progress.seal()?) {
            let error = Error::new("it has been edited, since its own `sha256` does not match it");
            return Err(error
                .in_file(path.display())
                .fix("delete it, and run the audit again without --extend"));
        } else {
            progress.corrections = progress.corrections.migrate(&mut progress.grid);
            return Ok(progress);
        };
        Err(Error::new(cause)
            .in_file(path.display())
            .fix("use the release that made it, or run it again in a new folder"))
    }

    /// Refuses work that was done for another grid, or that does not add up.
    pub(in crate::audit) fn check_against(&self, schedule: &Schedule, fix: &str) -> Result<()> {
        // Laying out a large grid is slow, and is needed only to fill in an older release's defaults.
        if grid_change(&self.grid, &schedule.grid).is_some()
            && let Some(change) = grid_change(
                &Schedule::new(self.grid.clone(), &schedule.registry)?.grid,
                &schedule.grid,
            )
        {
            return Err(Error::new(format!("it was made from another grid: {change}")).fix(fix));
        }
        let fits = |(job, sums): (usize, &Vec<Sums>)| {
            let part = self.shard.of(schedule, job);
            let done = drawn(sums);
            sums.len() == schedule.jobs[job].rows.len()
                && done <= part.end - part.start
                && sums.iter().all(|sums| sums.is_of(sums.replications))
                && self.open_rows(schedule, job).iter().all(|&row| sums[row].replications == done)
        };
        if self.sums.len() != schedule.jobs.len()
            || !self.sums.iter().enumerate().all(fits)
            || !self
                .searches
                .iter()
                .map(Vec::len)
                .eq(schedule.hunts.iter().map(|hunt| hunt.strands))
        {
            return Err(Error::new("its counts do not fit its grid")
                .fix("delete it and run that part again"));
        }
        Ok(())
    }

    /// The files that [`Self::merge`] reads.
    pub(crate) fn shard_paths(places: &[PathBuf]) -> Result<Vec<PathBuf>> {
        Ok(places.iter().map(|place| shard_files(place)).collect::<Result<Vec<_>>>()?.concat())
    }

    /// Joins finished shards, given as files or as folders that hold them.
    pub(crate) fn merge(places: &[PathBuf], registry: &Registry) -> Result<(Schedule, Self)> {
        let paths = Self::shard_paths(places)?;
        let Self { grid, shard: first, .. } = Self::read(&paths[0])?;
        let mut schedule =
            Schedule::new(Grid { source: paths[0].display().to_string(), ..grid }, registry)?;
        let mut whole = Self::new(&schedule, Shard::WHOLE);
        let mut seen: Vec<Option<&PathBuf>> = vec![None; first.count as usize];
        for path in &paths {
            let (mut part, locate) =
                (Self::read(path)?, |error: Error| error.in_file(path.display()));
            part.check_against(&schedule, "merge only shards of one grid").map_err(locate)?;
            part.limit_measures(&mut schedule);
            let refuse = |cause: String, fix: &str| Err(locate(Error::new(cause).fix(fix)));
            if part.shard.count != first.count {
                return refuse(
                    format!("shard {} does not go with shard {}", part.shard, first),
                    "merge the shards of one split",
                );
            } else if let Some(earlier) = seen[part.shard.index as usize - 1].replace(path) {
                return refuse(
                    format!("shard {} is given twice, also as {}", part.shard, earlier.display()),
                    "give each shard once",
                );
            } else if !part.is_finished(&schedule) {
                return refuse(
                    format!("shard {} is not finished", part.shard),
                    "run its command again, and it will resume",
                );
            }
            whole.corrections.keep_shared_with(&part.corrections);
            whole
                .sums
                .iter_mut()
                .flatten()
                .zip(part.sums.iter().flatten())
                .for_each(|(all, part)| all.merge(part));
            let strands =
                whole.searches.iter_mut().flatten().zip(part.searches.into_iter().flatten());
            strands.filter(|(_, own)| own.is_finished()).for_each(|(all, own)| *all = own);
        }
        let absent: Vec<_> = (1..)
            .zip(&seen)
            .filter(|(_, path)| path.is_none())
            .map(|(index, _)| Shard { index, ..first })
            .collect();
        if let Some(shard) = absent.first() {
            let names: Vec<_> = absent.iter().take(20).map(Shard::to_string).collect();
            let cause = format!("{} of the shards are missing: {}", absent.len(), names.join(", "));
            return Err(Error::new(cause)
                .fix(format!("run each by the command of the others, as with `--shard {shard}`")));
        }
        whole.limit_measures(&mut schedule);
        Ok((schedule, whole))
    }
}

/// How many replications a job with these rows has drawn.
fn drawn(rows: &[Sums]) -> u64 {
    rows.iter().map(|sums| sums.replications).max().unwrap_or(0)
}

/// The first way in which two grids differ, in words.
fn grid_change(stored: &Grid, fresh: &Grid) -> Option<String> {
    // The order of a sweep's keys sets the order of the cells, so it counts as a change too.
    let mut blocks = stored.blocks.iter().zip(&fresh.blocks);
    let reordered = blocks.any(|(was, now)| !was.sweep.keys().eq(now.sweep.keys()));
    let [stored, fresh] = [stored, fresh].map(|grid| {
        // The basic and the standard measures are kept alike, so their work can be joined.
        let measures = grid.measures.max(Measures::Standard);
        serde_json::to_value(Grid { measures, ..grid.clone() }).unwrap_or_default()
    });
    let change = differences(&stored, &fresh).first().map(|found| {
        format!("`{}` was {} and is {}", found.path, brief(found.stored), brief(found.fresh))
    });
    change.or(reordered.then(|| "the order of a `sweep` differs".into()))
}

fn shard_files(place: &Path) -> Result<Vec<PathBuf>> {
    let Ok(entries) = place.read_dir() else { return Ok(vec![place.into()]) };
    let is_shard = |name: &str| name.starts_with("shard-") && name.ends_with(".json");
    let mut paths: Vec<_> = entries
        .flatten()
        .filter(|entry| is_shard(&entry.file_name().to_string_lossy()))
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    if paths.is_empty() {
        return Err(Error::new("it holds no finished shard")
            .in_file(place.display())
            .fix("name the folder that was the --out of an audit with --shard"));
    }
    Ok(paths)
}
