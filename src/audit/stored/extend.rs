//! Carries the sums of a finished run over to a grid with more replications or cells.

use std::collections::HashMap;
use std::path::Path;

use super::folder::{JSON_NAME, SUMS_NAME};
use crate::audit::grid::layout::Job;
use crate::audit::{IntervalCheck, Measures, Progress, Schedule, Shard, Stored};
use crate::base::error::{Error, Result};

/// For each row of a job, all that its sums depend on but the seed and the cell.
fn recipes(schedule: &Schedule, job: &Job) -> Vec<String> {
    let block = schedule.block(job);
    let entry =
        |check: &IntervalCheck| IntervalCheck { expect: None, timeout: None, ..check.clone() };
    let checks: Vec<_> = schedule.checks(job).map(entry).collect();
    let recipe = |(row, check)| {
        let baseline = job.baselines.get(row).copied().flatten().map(|other: usize| &checks[other]);
        serde_json::json!([block.confidence, block.command, check, baseline]).to_string()
    };
    checks.iter().enumerate().map(recipe).collect()
}

impl Progress {
    /// The work on `schedule` that the finished run in `folder` has done already.
    ///
    /// A cell is carried over if that run has each of its rows, with no more replications than are
    /// wanted now. Any other cell starts afresh.
    pub(in crate::audit) fn carried_over(folder: &Path, schedule: &Schedule) -> Result<Self> {
        let (path, results) = (&folder.join(SUMS_NAME), folder.join(JSON_NAME));
        let refuse = |cause: &str, fix: &str| Error::new(cause).in_file(path.display()).fix(fix);
        if schedule.grid.until_resolved {
            return Err(refuse(
                "a run that stops when it is resolved cannot extend another",
                "leave out one of the two",
            ));
        } else if !path.exists() || !results.exists() {
            return Err(refuse(
                "there are no sums and results of a finished run to extend",
                "run the audit once with --out and without --extend, which saves both",
            ));
        }
        let (earlier, results) = (Self::read(path)?, Stored::read(&results)?);
        let laid_out = results.schedule(schedule.grid.folder.clone(), &schedule.registry)?;
        let afresh = "leave out --extend to start afresh";
        earlier.check_against(&laid_out, afresh).map_err(|error| error.in_file(path.display()))?;
        if !results.is_made_of(&laid_out, &earlier)? {
            let cause = format!(
                "it does not add up to the {JSON_NAME} beside it, so one of them has been edited"
            );
            return Err(refuse(&cause, afresh));
        } else if earlier.grid.seed != schedule.grid.seed {
            let cause = format!("the run to extend has the seed {}", earlier.grid.seed);
            return Err(refuse(&cause, &format!("use that seed, or {afresh}")));
        } else if earlier.grid.measures < schedule.grid.measures {
            let cause = "the run to extend kept too little for these `measures`";
            return Err(refuse(cause, &format!("ask for the measures that it has, or {afresh}")));
        }
        let mut by_cell: HashMap<_, Vec<_>> = HashMap::new();
        for (job, sums) in laid_out.jobs.iter().zip(&earlier.sums) {
            by_cell.entry(&job.id).or_default().push((job, sums));
        }
        let mut progress = Self::new(schedule, Shard::WHOLE);
        for (job, sums) in schedule.jobs.iter().zip(&mut progress.sums) {
            let wanted = recipes(schedule, job);
            let reusable = by_cell.get(&job.id).into_iter().flatten().filter_map(|&(old, kept)| {
                let had: HashMap<_, _> = recipes(&laid_out, old).into_iter().zip(kept).collect();
                let rows = wanted.iter().map(|recipe| had.get(recipe).map(|&sums| sums.clone()));
                rows.collect::<Option<Vec<_>>>()
                    .filter(|rows| rows[0].replications <= schedule.block(job).replications)
            });
            if let Some(rows) = reusable.max_by_key(|rows| rows[0].replications) {
                *sums = rows;
            }
        }
        if schedule.grid.measures != Measures::All {
            progress.sums.iter_mut().flatten().for_each(|sums| sums.bounds = Default::default());
        }
        if earlier.shard != Shard::WHOLE || progress.simulations() == 0 {
            return Err(refuse(
                "the run to extend has no cell with these intervals and as many replications or fewer",
                afresh,
            ));
        }
        progress.corrections = earlier.corrections.clone();
        progress.forget_outdated(schedule);
        Ok(progress)
    }
}
