//! What a built-in world must say of itself, and the one adaptor that gives it everything else:
//! intervals, looks, the gate, outside methods and `simulate`.

use std::cell::OnceCell;
use std::io::{self, Write};
use std::marker::PhantomData;
use std::ops::Range;

use aided_core::{Rng, Seed};

use crate::audit::{
    Cell, Description, Disclosure, Gates, IntervalCheck, LookedAt, MethodInput, Parameters,
    Promise, Refusal, Simulator, TrialOutcome, Trials,
};
use crate::base::error::Result;
use crate::interval::{Confidence, Method};
use crate::measure::{Evidence, IntervalOptions, Metric, Source};
use crate::table::{Columns, Table};

pub(crate) type EvidenceOf<W> = <<W as World>::Source as Source>::Evidence;

/// A world that a grid can name.
pub(crate) trait BuiltIn: World {
    /// As [`Simulator::has_kinds`].
    const HAS_KINDS: bool = false;

    /// As [`Simulator::defaults`]. `name` is what the grid calls the world.
    fn defaults(name: &str) -> Parameters;

    fn new(name: &str, given: &Parameters) -> Result<Self, Refusal>;

    /// As [`Simulator::complete`].
    fn complete(name: &str, check: &mut IntervalCheck) -> Result<()>;
}

/// One cell of a world.
///
/// A world that makes mistakes calls the parameter for their size `strength`, since pages draw the
/// wrong passes against that.
pub(crate) trait World: Sized + Send + Sync + 'static {
    /// The kind of file that it draws.
    type Source: Source;
    /// One replication.
    type Drawn;
    /// The column of the units that arrive one by one, for `looks`.
    const UNIT: &str;

    fn describe(&self) -> Description;

    /// As [`Cell::claim`], whether or not the check has looks.
    fn claim(&self, check: &IntervalCheck) -> Option<Promise>;

    /// How many units one replication has, and about how many rows.
    fn size(&self) -> (u32, u64);

    /// Roughly the processor seconds of one row of one replication, drawn and read as text.
    fn seconds_for_a_row(&self) -> f64 {
        1e-6
    }

    fn draw(&self, seed: &Seed, replication: u64) -> Self::Drawn;

    /// The true value in one replication, or NaN if it has none.
    fn truth(&self, drawn: &Self::Drawn, metric: &Metric) -> f64;

    /// The file that people would have saved. `rng` is for what the export does to it.
    fn columns(&self, drawn: &Self::Drawn, rng: &mut Rng) -> Columns;

    /// Whether a mistake can leave a file that the reader rightly refuses. Such a file counts as held.
    fn may_be_unreadable(&self) -> bool {
        false
    }

    /// The settings with which its owner would read that file.
    fn options(&self, drawn: &Self::Drawn) -> <Self::Source as Source>::Options;

    /// The typed table that the file would give, if it can be had without the text. Only the gate
    /// needs it to be guarded.
    fn typed(&self, _drawn: &Self::Drawn, _is_guarded: bool) -> Option<EvidenceOf<Self>> {
        None
    }

    /// What an outside method is told in place of the rows, and the truth.
    fn gains(&self, seed: &Seed, replication: u64, metric: &Metric) -> (Vec<f64>, f64) {
        (Vec::new(), self.truth(&self.draw(seed, replication), metric))
    }

    /// Whether [`Self::quick_trials`] takes this check.
    fn is_quick(&self, _check: &IntervalCheck) -> bool {
        false
    }

    /// A quicker way to the same outcomes.
    fn quick_trials(
        &self,
        _: &Seed,
        _: &[&IntervalCheck],
        _: Confidence,
    ) -> Result<Option<Box<dyn QuickTrials + '_>>> {
        Ok(None)
    }

    /// As [`Cell::cost`].
    fn cost(&self, checks: &[&IntervalCheck]) -> f64 {
        checks
            .iter()
            .map(|check| {
                looks_of(check, self.size().0) * self.seconds_for_a_row() * self.size().1 as f64
            })
            .sum()
    }
}

/// Calls its second argument as [`Trials::run`] does.
pub(crate) trait QuickTrials:
    Fn(Range<u64>, &mut dyn FnMut(usize, u64, TrialOutcome)) -> Result<()> + Sync
{
}

impl<F: Fn(Range<u64>, &mut dyn FnMut(usize, u64, TrialOutcome)) -> Result<()> + Sync> QuickTrials
    for F
{
}

/// How many times a check takes its interval, at the most.
pub(crate) fn looks_of(check: &IntervalCheck, units: u32) -> f64 {
    check.looks.map_or(1.0, |looks| {
        1.0 + f64::from(units.saturating_sub(looks.from)) / f64::from(looks.every)
    })
}

/// A world under a name that a grid can give.
pub(crate) struct Named<W>(&'static str, PhantomData<W>);

impl<W: BuiltIn> Named<W> {
    pub(crate) fn new(name: &'static str) -> Self {
        Self(name, PhantomData)
    }
}

impl<W: BuiltIn> Simulator for Named<W> {
    fn name(&self) -> &str {
        self.0
    }

    fn has_kinds(&self) -> bool {
        W::HAS_KINDS
    }

    fn defaults(&self) -> Option<Parameters> {
        Some(W::defaults(self.0))
    }

    fn complete(&self, check: &mut IntervalCheck) -> Result<()> {
        W::complete(self.0, check)
    }

    fn takes_looks(&self, check: &IntervalCheck) -> bool {
        // The means over people are the metrics of a study that offer `gaffke`.
        check
            .catalogued
            .is_some_and(|it| W::UNIT != "person" || it.methods.contains(&Method::Gaffke))
    }

    fn cell(&self, given: &Parameters) -> Result<Box<dyn Cell>, Refusal> {
        Ok(Box::new(Adapted(W::new(self.0, given)?)))
    }
}

pub(crate) struct Adapted<W>(pub W);

impl<W: World> Cell for Adapted<W> {
    fn describe(&self) -> Description {
        self.0.describe()
    }

    fn claim(&self, check: &IntervalCheck) -> Option<Promise> {
        self.0
            .claim(check)
            .filter(|_| check.looks.is_none_or(|looks| looks.from <= self.0.size().0))
    }

    fn cost(&self, checks: &[&IntervalCheck]) -> f64 {
        self.0.cost(checks)
    }

    fn rows_in_file(&self) -> Option<u64> {
        Some(self.0.size().1)
    }

    fn cost_through_gate(&self) -> f64 {
        2e-5 + self.0.seconds_for_a_row() * self.0.size().1 as f64
    }

    fn trials(
        &self,
        seed: &Seed,
        checks: &[&IntervalCheck],
        confidence: Confidence,
    ) -> Result<Box<dyn Trials + '_>> {
        let (quick, others): (Vec<usize>, Vec<usize>) =
            (0..checks.len()).partition(|&at| self.0.is_quick(checks[at]));
        let quick_checks = Vec::from_iter(quick.iter().map(|&at| checks[at]));
        let trials =
            (!quick.is_empty()).then(|| self.0.quick_trials(seed, &quick_checks, confidence));
        let resolve = |at: usize| {
            let metric = checks[at].metric()?;
            let method = Some(Method::among(&checks[at].method, &metric.audited())?);
            let options = IntervalOptions { confidence, method, ..IntervalOptions::default() };
            Ok(Target { place: at, check: checks[at].clone(), metric, options })
        };
        Ok(Box::new(Replications {
            world: &self.0,
            seed: *seed,
            quick: trials.transpose()?.flatten().map(|trials| (quick, trials)),
            targets: others.into_iter().map(resolve).collect::<Result<_>>()?,
        }))
    }

    fn write(&self, seed: &Seed, replication: u64, out: &mut dyn Write) -> io::Result<()> {
        Replication::draw(&self.0, seed, replication).columns().write_csv(out)
    }
}

/// One replication of a world.
struct Replication<'a, W: World> {
    world: &'a W,
    seed: &'a Seed,
    number: u64,
    drawn: W::Drawn,
    /// The table from which each look takes its rows.
    whole: OnceCell<(Table, <W::Source as Source>::Options)>,
}

impl<'a, W: World> Replication<'a, W> {
    fn draw(world: &'a W, seed: &'a Seed, number: u64) -> Self {
        Self { world, seed, number, drawn: world.draw(seed, number), whole: OnceCell::new() }
    }

    fn columns(&self) -> Columns {
        self.world.columns(&self.drawn, &mut self.seed.child("export").stream(self.number))
    }

    fn table(&self) -> Result<(Table, <W::Source as Source>::Options)> {
        let mut options = self.world.options(&self.drawn);
        Ok((self.columns().to_table(options.as_mut())?, options))
    }

    /// The evidence of the whole file, or as it stood when only the first so many units had arrived.
    /// It is `None` if a mistake has made the file unreadable.
    fn read(&self, units: Option<u32>) -> Result<Option<EvidenceOf<W>>> {
        let read = || {
            let Some(units) = units else {
                let (table, options) = self.table()?;
                return W::Source::open(table, &options)?.evidence(&[]);
            };
            let (table, options) = match self.whole.get() {
                Some(whole) => whole,
                None => self.table().map(|whole| self.whole.get_or_init(|| whole))?,
            };
            let codes = table.find(W::UNIT)?.codes();
            let rows = (0..codes.len() as u32).filter(|&row| codes[row as usize] < units);
            W::Source::open(table.select(&Vec::from_iter(rows)), options)?.evidence(&[])
        };
        if self.world.may_be_unreadable() { Ok(read().ok()) } else { read().map(Some) }
    }

    fn outcome(&self, whole: &EvidenceOf<W>, target: &Target, truth: f64) -> Result<TrialOutcome> {
        let Target { check, metric, options, .. } = target;
        let Some(looks) = check.looks.filter(|_| truth.is_finite()) else {
            return Ok(TrialOutcome::of(&whole.measure(metric, *options)?, truth));
        };
        let mut looked_at = LookedAt::new(truth, check.bar());
        for units in looks.sizes(self.world.size().0) {
            let measure = match whole.measure_first(units as usize, metric, *options) {
                Some(measure) => Some(measure),
                None => self.read(Some(units))?.map(|it| it.measure(metric, *options)),
            };
            let found = measure.transpose()?.and_then(|it| it.estimate.zip(it.interval()));
            if found.is_some_and(|(estimate, interval)| looked_at.add(units, estimate, interval)) {
                break;
            }
        }
        Ok(looked_at.outcome())
    }
}

struct Replications<'a, W> {
    world: &'a W,
    seed: Seed,
    /// The places of the checks that the world runs by itself, and its way to run them.
    quick: Option<(Vec<usize>, Box<dyn QuickTrials + 'a>)>,
    targets: Vec<Target>,
}

struct Target {
    place: usize,
    check: IntervalCheck,
    metric: &'static Metric,
    options: IntervalOptions,
}

impl<W: World> Trials for Replications<'_, W> {
    fn run(
        &self,
        replications: Range<u64>,
        record: &mut dyn FnMut(usize, u64, TrialOutcome),
    ) -> Result<()> {
        if let Some((places, trials)) = &self.quick {
            trials(replications.clone(), &mut |check, number, it| {
                record(places[check], number, it)
            })?;
        }
        for replication in replications.take_while(|_| !self.targets.is_empty()) {
            let one = Replication::draw(self.world, &self.seed, replication);
            let whole = self
                .world
                .typed(&one.drawn, false)
                .map_or_else(|| one.read(None), |it| Ok(Some(it)))?;
            // Entries for one metric stand together, and share a truth that may be slow to work out.
            for targets in self.targets.chunk_by(|a, b| a.metric.name == b.metric.name) {
                let truth = self.world.truth(&one.drawn, targets[0].metric);
                for target in targets {
                    let outcome =
                        whole.as_ref().map(|it| one.outcome(it, target, truth)).transpose()?;
                    record(target.place, replication, outcome.unwrap_or(TrialOutcome::Undefined));
                }
            }
        }
        Ok(())
    }

    fn through_gate(&self, replication: u64, gates: &Gates) -> Result<Vec<TrialOutcome>> {
        let one = Replication::draw(self.world, &self.seed, replication);
        let truth = |metric: &Metric| Ok(self.world.truth(&one.drawn, metric));
        if let Some(evidence) =
            (!gates.need_text()).then(|| self.world.typed(&one.drawn, true)).flatten()
        {
            return gates.on_evidence(evidence, truth);
        }
        let may_be_unreadable = self.world.may_be_unreadable();
        match one.table() {
            Ok((table, options)) => {
                gates.on_text::<W::Source>(&table, &options, may_be_unreadable, truth)
            }
            Err(_) if may_be_unreadable => gates.on_refusal(truth),
            Err(error) => Err(error),
        }
    }

    fn disclose(&self, check: &IntervalCheck, replication: u64) -> Result<Disclosure> {
        let (gains, truth) = self.world.gains(&self.seed, replication, check.metric()?);
        let rows = || Replication::draw(self.world, &self.seed, replication).columns();
        Ok(Disclosure { gains, rows: (check.input == Some(MethodInput::Rows)).then(rows), truth })
    }
}
