//! Worlds of whole files as people export them, mistakes included. They are audited only through
//! the gate.

use std::io::{self, Write};
use std::marker::PhantomData;

use aided_sim::{Invalid, Seed};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{
    Cell, Claim, Description, Gates, IntervalCheck, Parameters, Refusal, Simulator, TrialOutcome,
    Trials, parse_parameters,
};
use crate::base::error::{Error, Result};
use crate::interval::Confidence;
use crate::measure::Metric;

/// One cell of a world of files. [`FileSimulator`] makes it a world that a grid can name.
///
/// A world that makes mistakes calls the parameter for their size `strength`, since pages draw the
/// wrong passes against that.
pub(crate) trait FileWorld: Sized + Send + Sync + 'static {
    /// What a grid calls the world.
    const NAME: &str;
    /// As [`Simulator::has_kinds`].
    const HAS_KINDS: bool = false;
    type Parameters: Serialize + DeserializeOwned + Default;

    /// Looks a metric up in the catalogue of this kind of file.
    fn metric(name: &str) -> Result<&'static Metric>;

    fn from_parameters(parameters: Self::Parameters) -> Result<Self, Invalid>;

    fn parameters(&self) -> &Self::Parameters;

    fn has_truth_of(&self, metric: &Metric) -> bool;

    /// Roughly the processor seconds that it takes to draw one file and gate it.
    fn seconds(&self) -> f64;

    fn write(&self, seed: &Seed, replication: u64, out: &mut dyn Write) -> io::Result<()>;

    /// Draws one file, and hands it to one of the methods of `gates`.
    fn through_gate(
        &self,
        seed: &Seed,
        replication: u64,
        gates: &Gates,
    ) -> Result<Vec<TrialOutcome>>;
}

pub(crate) struct FileSimulator<W>(PhantomData<W>);

impl<W: FileWorld> FileSimulator<W> {
    pub(crate) fn new() -> Self {
        Self(PhantomData)
    }
}

impl<W: FileWorld> Simulator for FileSimulator<W> {
    fn name(&self) -> &str {
        W::NAME
    }

    fn has_kinds(&self) -> bool {
        W::HAS_KINDS
    }

    fn complete(&self, check: &mut IntervalCheck) -> Result<()> {
        let metric = W::metric(&check.metric)?;
        if !check.is_gated() {
            return Err(Error::new(format!("the world `{}` audits only verdicts", W::NAME))
                .fix("give the entry `through: gate`, and a `minimum` or `maximum`"));
        }
        check.complete_for(metric)
    }

    fn cell(&self, given: &Parameters) -> Result<Box<dyn Cell>, Refusal> {
        Ok(Box::new(FileCell(W::from_parameters(parse_parameters(given)?)?)))
    }
}

struct FileCell<W>(W);

impl<W: FileWorld> Cell for FileCell<W> {
    fn describe(&self) -> Description {
        Description::of(self.0.parameters(), self.0.parameters())
    }

    fn claim(&self, check: &IntervalCheck) -> Option<Claim> {
        check.gate_claim().filter(|_| check.catalogued.is_some_and(|it| self.0.has_truth_of(it)))
    }

    fn cost(&self, _: &[&IntervalCheck]) -> f64 {
        0.0
    }

    fn cost_through_gate(&self) -> f64 {
        self.0.seconds()
    }

    fn trials(
        &self,
        seed: &Seed,
        _: &[&IntervalCheck],
        _: Confidence,
    ) -> Result<Box<dyn Trials + '_>> {
        Ok(Box::new(Files { world: &self.0, seed: *seed }))
    }

    fn write(&self, seed: &Seed, replication: u64, out: &mut dyn Write) -> io::Result<()> {
        self.0.write(seed, replication, out)
    }
}

struct Files<'a, W> {
    world: &'a W,
    seed: Seed,
}

impl<W: FileWorld> Trials for Files<'_, W> {
    fn through_gate(&self, replication: u64, gates: &Gates) -> Result<Vec<TrialOutcome>> {
        self.world.through_gate(&self.seed, replication, gates)
    }
}
