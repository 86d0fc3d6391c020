//! What a world supplies so that it can be audited.

use std::io::{self, Write};
use std::ops::Range;

use aided_core::{Invalid, Seed};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::outcome::{Promise, TrialOutcome};
use crate::audit::{Gates, IntervalCheck};
use crate::base::error::{Error, Result};
use crate::base::wording::{unknown, without_type_names};
use crate::interval::Confidence;
use crate::table::Columns;

/// The parameters of one cell of a grid, by name.
pub type Parameters = Map<String, Value>;

/// Makes the cells of one world.
pub(crate) trait Simulator: Send + Sync {
    /// What a grid calls the world.
    fn name(&self) -> &str;

    /// Whether it has the parameter `kinds`, whose fields a grid may then set one by one.
    fn has_kinds(&self) -> bool {
        false
    }

    /// Every parameter at its default, unless the world takes any parameter.
    fn defaults(&self) -> Option<Parameters> {
        None
    }

    /// Refuses an entry of `intervals` that this world does not know, and fills in its method.
    fn complete(&self, check: &mut IntervalCheck) -> Result<()>;

    /// Whether this world can take the interval of `check` again as people arrive.
    fn takes_looks(&self, _check: &IntervalCheck) -> bool {
        false
    }

    /// This should be quick. Slow preparations belong in [`Cell::trials`].
    fn cell(&self, given: &Parameters) -> Result<Box<dyn Cell>, Refusal>;
}

impl std::fmt::Debug for dyn Simulator {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(self.name())
    }
}

/// One combination of parameters.
pub(crate) trait Cell: Send + Sync {
    fn describe(&self) -> Description;

    /// What a check claims here; `None` when it does not apply to this cell.
    fn claim(&self, check: &IntervalCheck) -> Option<Promise>;

    /// Roughly the processor seconds that one replication takes. It sizes work and never moves a result.
    fn cost(&self, checks: &[&IntervalCheck]) -> f64;

    /// About how many rows one replication has as a file, unless the world limits them itself.
    fn rows_in_file(&self) -> Option<u64> {
        None
    }

    /// As [`Self::cost`], to draw one replication as a file and decide one rule on it.
    fn cost_through_gate(&self) -> f64 {
        self.rows_in_file().map_or(1e-3, |rows| 1e-4 + 1e-6 * rows as f64)
    }

    /// `checks` all apply to this cell. None is an outside method, or goes through the gate.
    fn trials(
        &self,
        seed: &Seed,
        checks: &[&IntervalCheck],
        confidence: Confidence,
    ) -> Result<Box<dyn Trials + '_>>;

    /// One replication as a file that the matching command reads.
    fn write(&self, seed: &Seed, replication: u64, out: &mut dyn Write) -> io::Result<()>;
}

/// A cell that is ready to be drawn from, by many threads at once.
pub(crate) trait Trials: Sync {
    /// Calls `record` with each check's place in the list, each replication, and how it came out.
    fn run(
        &self,
        replications: Range<u64>,
        record: &mut dyn FnMut(usize, u64, TrialOutcome),
    ) -> Result<()>;

    /// Draws one replication, and hands it to one of the methods of `gates`.
    fn through_gate(&self, _replication: u64, _gates: &Gates) -> Result<Vec<TrialOutcome>> {
        Err(Error::new("this world draws no file that `gate` reads"))
    }

    /// One replication, for the outside method of `check`.
    fn disclose(&self, _check: &IntervalCheck, _replication: u64) -> Result<Disclosure> {
        Err(Error::new("this world takes no outside method"))
    }
}

/// What an outside method may see of one replication, and the truth that it is judged against.
pub(crate) struct Disclosure {
    pub gains: Vec<f64>,
    /// If these are wanted and left out, they are read from the file that the cell writes.
    pub rows: Option<Columns>,
    pub truth: f64,
}

pub(crate) struct Description {
    /// Every parameter, defaults included, but for the families of mistakes that are not made.
    pub parameters: Parameters,
    /// The parameters that differ from their defaults. The cell's id and seed come from these
    /// alone, so that a new parameter moves no old result.
    pub identity: String,
}

impl Description {
    pub(crate) fn of<P: Serialize + Default>(parameters: &P) -> Self {
        Self::against(&P::default(), parameters, parameters)
    }

    /// `canonical` is `parameters` with one fixed spelling for values that can be written in several ways.
    pub(crate) fn against<P: Serialize>(defaults: &P, parameters: &P, canonical: &P) -> Self {
        let (defaults, mut distinct) = (parameters_of(defaults), parameters_of(canonical));
        distinct.retain(|name, value| defaults.get(name) != Some(value));
        let mut distinct = Value::Object(distinct);
        distinct.sort_all_objects();
        let mut parameters = parameters_of(parameters);
        parameters.retain(|name, value| !name.contains('.') || defaults.get(name) != Some(value));
        Self { parameters, identity: distinct.to_string() }
    }
}

/// The fields of a struct, by name.
pub(crate) fn fields(of: &impl Serialize) -> Parameters {
    match serde_json::to_value(of) {
        Ok(Value::Object(fields)) => fields,
        _ => Parameters::new(),
    }
}

/// The fields of a world's parameters. Those of an inner struct get names such as `lost.chance`.
pub(crate) fn parameters_of(parameters: &impl Serialize) -> Parameters {
    let dotted = |(family, value): (String, Value)| match value {
        Value::Object(own) => {
            own.into_iter().map(|it| (format!("{family}.{}", it.0), it.1)).collect()
        }
        value => vec![(family, value)],
    };
    fields(parameters).into_iter().flat_map(dotted).collect()
}

/// The reverse of [`parameters_of`].
fn nested(parameters: Parameters) -> Value {
    let mut all = Value::Object(Parameters::new());
    for (name, value) in parameters {
        match name.split_once('.') {
            Some((family, own)) if all[family].is_object() || all[family].is_null() => {
                all[family][own] = value
            }
            _ => all[name] = value,
        }
    }
    all
}

/// An error, with the parameter whose line it should name.
pub(crate) struct Refusal {
    pub parameter: String,
    pub error: Box<Error>,
}

impl From<Invalid> for Refusal {
    fn from(invalid: Invalid) -> Self {
        Self { parameter: invalid.parameter.into(), error: Box::new(invalid.into()) }
    }
}

/// Reads a world's parameters, all of which have defaults, and blames the right one for a fault.
pub(crate) fn parse_parameters<P: Serialize + DeserializeOwned + Default>(
    given: &Parameters,
) -> Result<P, Refusal> {
    let parse = |given: Parameters| serde_json::from_value::<P>(nested(given));
    let given = parameters_of(given);
    parse(given.clone()).map_err(|whole| {
        let defaults = parameters_of(&P::default());
        let alone = |(name, value): (&String, &Value)| {
            let cause = parse(Parameters::from_iter([(name.clone(), value.clone())])).err()?;
            let cause = without_type_names(&cause.to_string());
            let error = match defaults.get(name) {
                Some(default) => Error::new(format!("`{name}` is not valid: {cause}"))
                    .fix(format!("correct it; its default is {default}")),
                None => unknown(
                    "parameter",
                    name,
                    &defaults.keys().map(String::as_str).collect::<Vec<_>>(),
                ),
            };
            Some(Refusal { parameter: name.clone(), error: Box::new(error) })
        };
        let together =
            || Refusal { parameter: String::new(), error: Box::new(Error::new(whole.to_string())) };
        given.iter().find_map(alone).unwrap_or_else(together)
    })
}
