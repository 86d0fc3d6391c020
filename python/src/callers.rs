//! A caller's Python functions as the engine's methods and worlds.

use std::collections::HashMap;
use std::sync::Arc;

use aided::engine::{
    CallerError, IntervalMethod, MethodAnswer, Parameters, RunOptions, SimulatedStudy, Simulation,
    World,
};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyMapping};

use crate::error::raised;
use crate::tables::{InMemory, typed_columns};
use crate::worker::Caller;

/// What `aided._callers.Run` holds.
#[derive(FromPyObject)]
pub struct Run {
    methods: HashMap<String, Py<PyAny>>,
    /// Each takes its parameters as JSON, and returns columns of text and the truths.
    worlds: HashMap<String, Py<PyAny>>,
    pub threads: Option<usize>,
    allow_commands: bool,
    allow_long: bool,
}

impl Run {
    pub fn options(self, caller: &Caller) -> RunOptions {
        let mut options = RunOptions::default().stop_when(caller.stop.clone());
        (options.allow_commands, options.allow_long) = (self.allow_commands, self.allow_long);
        let wrap = |function| Function { function: Arc::new(function), caller: caller.clone() };
        for (name, method) in self.methods {
            options = options.method(&name, wrap(method));
        }
        for (name, world) in self.worlds {
            options = options.world(&name, wrap(world));
        }
        options
    }
}

struct Function {
    function: Arc<Py<PyAny>>,
    caller: Caller,
}

/// What a method is told about one simulated study.
#[pyclass(frozen, module = "aided")]
pub struct Study {
    study: SimulatedStudy,
    rows: PyOnceLock<Py<PyDict>>,
}

#[pymethods]
impl Study {
    /// The gain in accuracy of each person who decided in both conditions.
    #[getter]
    fn gains(&self) -> &[f64] {
        &self.study.gains
    }

    /// Every row of the study, as a list for each column. An empty cell is None.
    #[getter]
    fn rows(&self, py: Python<'_>) -> PyResult<&Py<PyDict>> {
        let draw = || Ok(typed_columns(py, &self.study.table().map_err(raised)?)?.unbind());
        self.rows.get_or_try_init(py, draw)
    }

    /// The chance that the interval should cover the truth.
    #[getter]
    fn confidence(&self) -> f64 {
        self.study.confidence.level()
    }

    /// For a method that draws random numbers. It is fixed by the grid's seed, the cell and the study.
    #[getter]
    fn seed(&self) -> u64 {
        aided::engine::small_seed(self.study.seed)
    }
}

impl IntervalMethod for Function {
    fn interval(&self, study: &SimulatedStudy) -> Result<Option<MethodAnswer>, CallerError> {
        let mut answers = Vec::new();
        self.intervals(std::slice::from_ref(study), &mut answers).map(|()| answers[0])
    }

    /// Changing threads costs more than a quick method, so it is done once for many studies.
    fn intervals(
        &self,
        studies: &[SimulatedStudy],
        answers: &mut Vec<Option<MethodAnswer>>,
    ) -> Result<(), CallerError> {
        let (function, studies) = (self.function.clone(), studies.to_vec());
        let (give, given) = std::sync::mpsc::channel();
        let asked = self.caller.call(move |py| {
            studies.into_iter().try_for_each(|study| {
                let returned =
                    function.bind(py).call1((Study { study, rows: PyOnceLock::new() },))?;
                let _ = give.send(answer(&returned)?);
                Ok(())
            })
        });
        answers.extend(given.try_iter());
        asked
    }
}

/// Reads `(lower, upper)`, a mapping that may add `estimate` and `se`, or `None`. Two NaN
/// bounds are how NumPy and SciPy say that there is no interval. One bound that is `None` is open.
fn answer(returned: &Bound<'_, PyAny>) -> PyResult<Option<MethodAnswer>> {
    if returned.is_none() {
        return Ok(None);
    }
    let read = || -> PyResult<[Option<f64>; 4]> {
        let Ok(fields) = returned.cast::<PyMapping>() else {
            let [lower, upper] = returned.extract()?;
            return Ok([lower, upper, None, None]);
        };
        let needed = |name| fields.get_item(name)?.extract();
        let optional = |name| if fields.contains(name)? { needed(name) } else { Ok(None) };
        Ok([needed("lower")?, needed("upper")?, optional("estimate")?, optional("se")?])
    };
    match read() {
        Ok([lower, upper, ..]) if [lower, upper].iter().all(|it| it.is_none_or(f64::is_nan)) => {
            Ok(None)
        }
        Ok([lower, upper, estimate, se]) => {
            let answer = MethodAnswer::new(
                lower.unwrap_or(f64::NEG_INFINITY),
                upper.unwrap_or(f64::INFINITY),
            );
            let answer = estimate.into_iter().fold(answer, MethodAnswer::with_estimate);
            Ok(Some(se.into_iter().fold(answer, MethodAnswer::with_standard_error)))
        }
        Err(_) => Err(PyTypeError::new_err(format!(
            "{:.80} is not (lower, upper), a mapping with those keys, or None",
            returned.repr()?.to_string()
        ))),
    }
}

impl World for Function {
    fn draw(&self, parameters: &Parameters, seed: u64) -> Result<Simulation, CallerError> {
        let arguments = (serde_json::to_string(parameters)?, aided::engine::small_seed(seed));
        let function = self.function.clone();
        let (table, truths): (InMemory, HashMap<String, f64>) =
            self.caller.call(move |py| function.bind(py).call1(arguments)?.extract())?;
        let simulation = Simulation::new(table.into());
        Ok(truths.iter().fold(simulation, |it, (metric, &truth)| it.with_truth(metric, truth)))
    }
}
