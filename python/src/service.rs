//! The escalation rule and the router, for a program that keeps them in its own process.

use std::sync::{Arc, Mutex, PoisonError};

use aided::engine::{self, RouterOptions};
use aided::escalate::{self, Settings};
use pyo3::prelude::*;

use crate::error::raised;
use crate::tables::{Source, TextColumns, text_columns};
use crate::worker;

#[pyclass(frozen, module = "aided._native")]
pub struct Escalator(Mutex<escalate::Escalator>);

impl Escalator {
    /// A refit takes a while, so other threads run meanwhile.
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut escalate::Escalator) -> T + Send,
    ) -> T {
        py.detach(|| work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

#[pymethods]
impl Escalator {
    #[new]
    fn new(
        tolerance: f64,
        policy: &str,
        seed: Option<u64>,
        spot_checks: Option<f64>,
    ) -> PyResult<Self> {
        let mut settings = Settings::new(tolerance);
        settings.policy = escalate::Policy::named(policy).map_err(raised)?;
        (settings.seed, settings.spot_checks) = (seed.unwrap_or(settings.seed), spot_checks);
        escalate::Escalator::new(settings).map(|it| Self(it.into())).map_err(raised)
    }

    #[staticmethod]
    fn restore(py: Python<'_>, saved: &str) -> PyResult<Self> {
        py.detach(|| escalate::Escalator::restore(saved)).map(|it| Self(it.into())).map_err(raised)
    }

    fn save(&self, py: Python<'_>) -> String {
        self.with(py, |it| it.save())
    }

    fn decide(
        &self,
        py: Python<'_>,
        id: &str,
        probability: f64,
        features: Vec<f64>,
    ) -> PyResult<(bool, bool, f64)> {
        let decision = self.with(py, |it| it.decide(id, probability, &features)).map_err(raised)?;
        Ok((decision.query, decision.prediction, decision.confidence))
    }

    fn observe(&self, py: Python<'_>, id: &str, label: bool) -> PyResult<()> {
        self.with(py, |it| it.observe(id, label)).map_err(raised)
    }

    fn waiting(&self, py: Python<'_>) -> Vec<String> {
        self.with(py, |it| it.waiting().into_iter().map(String::from).collect())
    }

    fn warning(&self, py: Python<'_>) -> Option<String> {
        self.with(py, |it| it.drift_warning())
    }
}

#[pyclass(frozen, module = "aided._native")]
pub struct Router(Arc<engine::Router>);

#[pymethods]
impl Router {
    /// `names` are the label, its positive value, the expert, the decision and the score.
    #[new]
    fn new(
        py: Python<'_>,
        past: Source,
        names: [Option<String>; 5],
        ignore: Vec<String>,
        threshold: Option<f64>,
        cost: Option<f64>,
    ) -> PyResult<Self> {
        let mut options = RouterOptions::default();
        [options.label, options.positive, options.expert, options.decision, options.score] = names;
        (options.ignore, options.threshold, options.false_positive_cost) =
            (ignore, threshold, cost);
        worker::run(py, None, move |_| engine::Router::fit(past, &options))
            .map(|it| Self(it.into()))
    }

    #[staticmethod]
    fn restore(saved: &str) -> PyResult<Self> {
        engine::Router::restore(saved).map(|it| Self(it.into())).map_err(raised)
    }

    fn save(&self) -> String {
        self.0.save()
    }

    fn route(
        &self,
        py: Python<'_>,
        cases: Source,
        capacities: Vec<String>,
    ) -> PyResult<TextColumns> {
        let router = self.0.clone();
        worker::run(py, None, move |_| Ok(text_columns(&router.route(cases, &capacities)?)))
    }
}
