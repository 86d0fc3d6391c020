//! A world that a caller writes. Its tables go through the same reader as a user's files.

use std::collections::{HashMap, VecDeque};
use std::io::{self, Write};
use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use aided_core::Seed;
use rand::Rng as _;
use serde_json::Value;

use super::{Kind, OpenFile, Options, find_metric};
use crate::audit::{
    CallerError, Cell, Description, Disclosure, Gates, IntervalCheck, MethodInput, PIECE_SECONDS,
    Parameters, Promise, Refusal, Simulator, TrialOutcome, Trials,
};
use crate::base::error::{Error, ErrorKind, Result};
use crate::interval::{Confidence, Method};
use crate::labels::SheetFile;
use crate::measure::{IntervalOptions, Metric};
use crate::review::LogFile;
use crate::study::StudyFile;
use crate::table::Columns;

/// A guess at the processor seconds of one replication, which only sizes the pieces of work.
const COST: f64 = 1e-3;
/// A piece of work has at most this many replications.
const MOST_IN_A_PIECE: usize = (PIECE_SECONDS / COST) as usize;
/// The audit adds truths up in fixed point, which holds numbers up to a few million.
const LARGEST_TRUTH: f64 = 1e6;

/// A caller's own way to simulate a study, a review log or a label sheet.
///
/// Register it with [`RunOptions::world`](super::RunOptions::world), and name it as the `world` of a
/// grid. It is called from several threads at once.
pub trait World: Send + Sync {
    /// Draws one table. `parameters` are the cell's, from the grid's `base` and `sweep`.
    ///
    /// The same parameters and seed must always give the same table.
    fn draw(&self, parameters: &Parameters, seed: u64) -> Result<Simulation, CallerError>;
}

/// One simulated table, with the true value of each metric that it can be audited on.
#[derive(Clone, Debug)]
pub struct Simulation {
    table: Columns,
    truths: HashMap<String, f64>,
}

impl Simulation {
    /// The columns must have the names of the fields, such as `person`, `case` and `decision`.
    pub fn new(table: Columns) -> Self {
        Self { table, truths: HashMap::new() }
    }

    /// Adds the true value of the metric with this name.
    #[must_use]
    pub fn with_truth(mut self, metric: &str, value: f64) -> Self {
        self.truths.insert(metric.into(), value);
        self
    }
}

#[derive(Clone)]
pub(super) struct CallersSimulator {
    pub name: String,
    pub world: Arc<dyn World>,
}

struct CallersCell {
    simulator: CallersSimulator,
    parameters: Parameters,
}

struct CallersTrials<'a> {
    cell: &'a CallersCell,
    seed: Seed,
    metrics: Vec<(&'static Metric, IntervalOptions)>,
    /// Each thread's latest draws, so that all the entries of a cell share one call of the world.
    latest: Vec<Mutex<VecDeque<(u64, Simulation)>>>,
}

impl Simulator for CallersSimulator {
    fn name(&self) -> &str {
        &self.name
    }

    fn complete(&self, check: &mut IntervalCheck) -> Result<()> {
        match find_metric(&check.metric) {
            Ok((kind, metric)) => {
                if check.is_outside() && kind != Kind::Study {
                    check.input = Some(MethodInput::Rows);
                }
                check.complete_for(metric)
            }
            Err(_) if check.is_outside() => check.complete_for_own_metric(),
            Err(unknown) => Err(unknown),
        }
    }

    fn cell(&self, given: &Parameters) -> Result<Box<dyn Cell>, Refusal> {
        Ok(Box::new(CallersCell { simulator: self.clone(), parameters: given.clone() }))
    }
}

impl CallersCell {
    fn draw(&self, seed: &Seed, replication: u64) -> Result<Simulation> {
        let seed = seed.stream(replication).next_u64();
        (self.simulator.world.draw(&self.parameters, seed)).map_err(|it| Error::new(it.to_string()))
    }

    /// Adds the world and the replication to an error.
    fn blame(&self, error: Error, replication: u64) -> Error {
        let (name, cell) = (&self.simulator.name, Value::Object(self.parameters.clone()));
        error
            .of_kind(ErrorKind::External)
            .detail(format!("in replication {replication} of the world `{name}`, with {cell}"))
    }
}

impl CallersTrials<'_> {
    /// Hands one replication to `use_it`.
    fn with_draw<T>(
        &self,
        replication: u64,
        use_it: impl FnOnce(Simulation) -> Result<T>,
    ) -> Result<T> {
        self.draw_once(replication).and_then(use_it).map_err(|it| self.cell.blame(it, replication))
    }

    fn draw_once(&self, replication: u64) -> Result<Simulation> {
        let own = &self.latest[rayon::current_thread_index().unwrap_or(0)];
        let latest = || own.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, known)) = latest().iter().find(|(number, _)| *number == replication) {
            return Ok(known.clone());
        }
        let drawn = self.cell.draw(&self.seed, replication)?;
        let mut latest = latest();
        latest.push_front((replication, drawn.clone()));
        latest.truncate(MOST_IN_A_PIECE);
        Ok(drawn)
    }
}

impl Cell for CallersCell {
    fn describe(&self) -> Description {
        let mut sorted = Value::Object(self.parameters.clone());
        sorted.sort_all_objects();
        Description { parameters: self.parameters.clone(), identity: sorted.to_string() }
    }

    fn claim(&self, _: &IntervalCheck) -> Option<Promise> {
        Some(Promise::Coverage)
    }

    fn cost(&self, _: &[&IntervalCheck]) -> f64 {
        COST
    }

    fn trials(
        &self,
        seed: &Seed,
        checks: &[&IntervalCheck],
        confidence: Confidence,
    ) -> Result<Box<dyn Trials + '_>> {
        let resolve = |check: &&IntervalCheck| {
            let (_, metric) = find_metric(&check.metric)?;
            let method = Method::among(&check.method, &metric.audited())?;
            Ok((metric, IntervalOptions { confidence, method: Some(method), ..Default::default() }))
        };
        let metrics = checks.iter().map(resolve).collect::<Result<_>>()?;
        let latest = (0..rayon::current_num_threads()).map(|_| Mutex::default()).collect();
        Ok(Box::new(CallersTrials { cell: self, seed: *seed, metrics, latest }))
    }

    fn write(&self, seed: &Seed, replication: u64, out: &mut dyn Write) -> io::Result<()> {
        let drawn = self.draw(seed, replication).map_err(|error| self.blame(error, replication));
        drawn.map_err(io::Error::other)?.table.write_csv(out)
    }
}

impl Trials for CallersTrials<'_> {
    fn run(
        &self,
        replications: Range<u64>,
        record: &mut dyn FnMut(usize, u64, TrialOutcome),
    ) -> Result<()> {
        for replication in replications {
            self.with_draw(replication, |Simulation { table, truths }| {
                let file = open(table, self.metrics.iter().map(|(metric, _)| metric.name))?;
                let measured = self.metrics.iter().zip(file.measure(&self.metrics)?);
                for (check, ((metric, _), measure)) in measured.enumerate() {
                    record(
                        check,
                        replication,
                        TrialOutcome::of(&measure, truth(&truths, metric.name)?),
                    );
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    fn through_gate(&self, replication: u64, gates: &Gates) -> Result<Vec<TrialOutcome>> {
        self.with_draw(replication, |Simulation { table, truths }| {
            let (plain, truth) = (Options::default(), |it: &Metric| truth(&truths, it.name));
            let table = table.to_table(&plain.for_reader())?;
            match kind_of(gates.metrics().map(|metric| metric.name))? {
                Some(Kind::Review) => {
                    gates.on_text::<LogFile>(&table, &plain.for_review(), false, truth)
                }
                Some(Kind::Labels) => {
                    gates.on_text::<SheetFile>(&table, &plain.for_labels(), false, truth)
                }
                Some(Kind::Study) | None => {
                    gates.on_text::<StudyFile>(&table, &plain.for_study()?, false, truth)
                }
            }
        })
    }

    fn disclose(&self, check: &IntervalCheck, replication: u64) -> Result<Disclosure> {
        let metric = check.metric.as_str();
        self.with_draw(replication, |Simulation { table, truths }| {
            let truth = truth(&truths, metric)?;
            // The table behind a metric of the caller's own need not be a study.
            let gains = match find_metric(metric) {
                Ok(_) => open(table.clone(), [metric].into_iter())?.gains()?,
                Err(_) => Vec::new(),
            };
            Ok(Disclosure { gains, rows: Some(table), truth })
        })
    }
}

/// The kind of file that has the first of `metrics`.
fn kind_of<'a>(mut metrics: impl Iterator<Item = &'a str>) -> Result<Option<Kind>> {
    Ok(metrics.next().map(find_metric).transpose()?.map(|(kind, _)| kind))
}

fn open<'a>(table: Columns, metrics: impl Iterator<Item = &'a str>) -> Result<OpenFile> {
    let options = Options { kind: kind_of(metrics)?, ..Options::default() };
    OpenFile::of_table(table.to_table(&options.for_reader())?, &options)
}

fn truth(truths: &HashMap<String, f64>, metric: &str) -> Result<f64> {
    truths.get(metric).copied().filter(|truth| truth.abs() <= LARGEST_TRUTH).ok_or_else(|| {
        Error::new(format!("the world gives no true value of `{metric}`"))
            .fix("add it to the truths that the world returns, as a number of at most a million")
    })
}
