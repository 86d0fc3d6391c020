//! The grid that audits methods on worlds like a user's own file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;
use sha2::{Digest, Sha256};

use super::analyse::RowsOfKind;
use super::{Data, Facts, OpenFile, Opened, Options, Policy, Settings, find_metric};
use crate::audit::{Grid, IntervalCheck, LikeRule, Likeness, Simulator};
use crate::base::error::{Error, Result};
use crate::labels::SheetFile;
use crate::measure::{Bar, Evidence, IntervalOptions, Metric, Readings, Source};
use crate::review::LogFile;
use crate::study::StudyFile;
use crate::worlds::like::{self, LikeCell, LikeWorld, RULE, WORLDS};

/// Each block gets the first of these numbers of studies that takes no more processor seconds than
/// [`USUAL_SECONDS`], or else the last.
const USUAL_REPLICATIONS: [u64; 4] = [10_000, 4_000, 2_000, 1_000];
const USUAL_SECONDS: f64 = 4.0;

/// A file to make worlds from, with the settings for reading it and perhaps a policy.
///
/// Without a policy, the audit is of the metrics that the file's report leads with.
#[derive(Clone, Debug)]
pub struct Like {
    data: Data,
    options: Options,
    policy: Option<Policy>,
}

impl Like {
    /// It takes the same as [`gate`](super::gate) does.
    pub fn new(data: impl Into<Data>, policy: Option<&Policy>, options: &Options) -> Self {
        let options = policy.map_or_else(|| options.clone(), |policy| options.over(policy));
        Self { data: data.into(), options, policy: policy.cloned() }
    }

    pub(super) fn grid(&self) -> Result<Grid> {
        let (file, sha256) = open(&self.data, &self.options)?;
        let rules = match &self.policy {
            Some(policy) => (policy.rules_for(file.kind())?)
                .map(|rule| LikeRule {
                    id: rule.id.clone(),
                    metric: rule.metric.name.into(),
                    bar: Some(rule.bar),
                    filters: rule.filters.clone(),
                    versus: rule.versus.clone(),
                    arms: rule.arms.clone(),
                })
                .collect(),
            None => leading_rules(&file, &self.options)?,
        };
        let paths = self.data.paths().unwrap_or_default();
        let flags = self.options.flags().into_iter();
        let mut like = Likeness {
            files: paths.iter().map(|path| path.display().to_string()).collect(),
            sha256,
            settings: flags
                .map(|(flag, _)| (flag.name.into(), flag.value.unwrap_or("true".into())))
                .collect(),
            rules,
            worlds: Vec::new(),
        };
        let (worlds, confidence) =
            (worlds(&file, &like)?, self.options.confidence.unwrap_or_default());
        let Some(first) = worlds.first().map(|world| world.name) else {
            let error = Error::new("no metric of this file has an interval to audit");
            return Err(error
                .in_file(&file.input.name)
                .fix("`aided check` says what the file lacks"));
        };
        let block = |world: &LikeWorld| {
            let mut intervals: Vec<&IntervalCheck> = Vec::new();
            for entry in world.cells.iter().flat_map(|cell| &cell.entries) {
                intervals.extend((!intervals.iter().any(|it| it.is_like(entry))).then_some(entry));
            }
            let cost: f64 = world.cells.iter().map(|cell| cell.cost).sum();
            let usual =
                USUAL_REPLICATIONS.into_iter().find(|&it| it as f64 * cost <= USUAL_SECONDS);
            json!({
                "name": world.name,
                "about": WORLDS.iter().find(|it| it.0 == world.name).map(|it| it.1),
                "world": world.name,
                "replications": usual.unwrap_or(USUAL_REPLICATIONS[3]),
                "confidence": confidence,
                "base": {},
                "sweep": { RULE: Vec::from_iter(world.cells.iter().map(|cell| &cell.rule)) },
                "intervals": intervals,
            })
        };
        let blocks = Vec::from_iter(worlds.iter().map(block));
        let grid = json!({
            "name": "like",
            "seed": 1,
            "world": first,
            "replications": blocks[0]["replications"],
            "confidence": confidence,
            "measures": "standard",
            "blocks": blocks,
        });
        let grid: Grid =
            serde_json::from_value(grid).map_err(|cause| Error::new(cause.to_string()))?;
        like.worlds = shared(worlds);
        Ok(Grid { like: Some(like), source: file.input.name, ..grid })
    }
}

/// The worlds of stored results, from the files that they name. Those start from `folder`.
pub(super) fn read_again(like: &Likeness, folder: &Path) -> Result<Vec<Arc<dyn Simulator>>> {
    let paths = Vec::from_iter(like.files.iter().map(|name| folder.join(name)));
    let is_there = |path: &PathBuf| path.is_file() || path.is_dir();
    if paths.is_empty() || !paths.iter().all(is_there) {
        return Err(Error::new(
            "the worlds are made from a file that is not where the audit read it",
        )
        .fix("run this in the folder of that audit, or give `verify` the file with --like"));
    }
    made_from(like, &Data::Files(paths))
}

/// The worlds of stored results, from `data` that must be what they were made from.
pub(super) fn made_from(like: &Likeness, data: &Data) -> Result<Vec<Arc<dyn Simulator>>> {
    let options = like
        .settings
        .iter()
        .try_fold(Options::default(), |all, (name, value)| all.set(name, value))?;
    let (file, sha256) = open(data, &options)?;
    if sha256 != like.sha256 {
        return Err(Error::new("its rows are not those that the worlds were made from")
            .in_file(&file.input.name)
            .fix("give the file as it was, or run the audit again"));
    }
    worlds(&file, like).map(shared)
}

/// The digest is of the rows, so that it does not depend on how they were saved.
fn open(data: &Data, options: &Options) -> Result<(OpenFile, String)> {
    let (opened, mut text) = (Opened::new(data, options, None)?, Vec::new());
    opened.table.write_csv(&mut text)?;
    Ok((opened.file()?, hex::encode(Sha256::digest(text))))
}

fn shared(worlds: Vec<LikeWorld>) -> Vec<Arc<dyn Simulator>> {
    worlds.into_iter().map(|world| Arc::new(world) as _).collect()
}

/// A rule for each metric that the report leads with. That of a gain asks for the side of 0 that the file is on.
fn leading_rules(file: &OpenFile, options: &Options) -> Result<Vec<LikeRule>> {
    fn quoted<S: Source>(file: &Readings<S>) -> Result<Vec<&'static Metric>> {
        let summary = file.whole()?.evidence.summarise(IntervalOptions::default())?;
        Ok(summary.answer.claims.iter().map(|rule| rule.metric).collect())
    }
    let report = file.report(options)?;
    let metrics = match (&file.rows, &report.facts) {
        (RowsOfKind::Review(log), _) => quoted(log)?,
        (RowsOfKind::Labels(sheet), _) => quoted(sheet)?,
        (_, Facts::Study(facts)) => {
            facts.lead_entries().chain([facts.main_entry()]).map(|it| &it.metric).collect()
        }
        _ => Vec::new(),
    };
    let names = indexmap::IndexSet::<_>::from_iter(metrics.iter().map(|metric| metric.name));
    let rule = |name: &str| {
        let estimate = report.measure(name).filter(|it| it.interval().is_some())?.estimate?;
        let bar = if estimate < 0.0 { Bar::Maximum(0.0) } else { Bar::Minimum(0.0) };
        let bar = matches!(report.facts, Facts::Study(_)).then_some(bar);
        Some(LikeRule { id: name.into(), metric: name.into(), bar, ..LikeRule::default() })
    };
    Ok(names.into_iter().filter_map(rule).collect())
}

fn worlds(file: &OpenFile, like: &Likeness) -> Result<Vec<LikeWorld>> {
    let mut worlds = WORLDS.map(|(name, _)| LikeWorld { name, cells: Vec::new() });
    for rule in &like.rules {
        let cells =
            cells(file, rule, &like.sha256).map_err(|error| error.in_file(&file.input.name))?;
        worlds.iter_mut().zip(cells).for_each(|(world, cell)| world.cells.extend(cell));
    }
    Ok(worlds.into_iter().filter(|world| !world.cells.is_empty()).collect())
}

fn cells(file: &OpenFile, rule: &LikeRule, digest: &str) -> Result<[Option<LikeCell>; 3]> {
    let (claim, names) = ((find_metric(&rule.metric)?.1, rule.bar), (&*rule.id, digest));
    let filters = [&*rule.filters, &*rule.versus];
    match &file.rows {
        RowsOfKind::Study(all) => {
            like::cells::<StudyFile>(all.evidence(&rule.arms, filters)?, claim, names)
        }
        RowsOfKind::Review(log) => {
            like::cells::<LogFile>(log.as_written().evidence_of(filters)?, claim, names)
        }
        RowsOfKind::Labels(sheet) => {
            like::cells::<SheetFile>(sheet.as_written().evidence_of(filters)?, claim, names)
        }
    }
}
