//! A world in another program: what it is sent, and what it answers.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use serde::Deserialize;
use serde_json::{Value, json};

use super::own_world::{CallersSimulator, Simulation, World};
use crate::audit::{CallerError, OutsideWorld, Parameters, Simulator, plain, small_seed, unboxed};
use crate::table::Columns;

#[derive(Deserialize)]
struct Reply {
    rows: Rows,
    truths: Parameters,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`rows` must be a list of rows, or an object of columns")]
enum Rows {
    ByColumn(IndexMap<String, Vec<Value>>),
    ByRow(Vec<Parameters>),
}

pub(super) fn simulator(world: OutsideWorld) -> Arc<dyn Simulator> {
    Arc::new(CallersSimulator { name: world.name.clone(), world: Arc::new(world) })
}

impl World for OutsideWorld {
    fn draw(&self, parameters: &Parameters, seed: u64) -> Result<Simulation, CallerError> {
        let question = json!({ "parameters": parameters, "seed": small_seed(seed) });
        let answer = self.programs.ask(&self.command, self.timeout, &question, interpret);
        Ok(answer.map_err(|cause| format!("the world {cause}"))?)
    }
}

fn interpret(line: &[u8]) -> Result<Simulation, String> {
    let Reply { rows, truths } = serde_json::from_slice(line)
        .map_err(|cause| format!("is not a line of JSON with `rows` and `truths` ({cause})"))?;
    let table = match rows {
        Rows::ByColumn(columns) => (columns.iter())
            .fold(Columns::new(), |table, (name, cells)| table.with(name, cells.iter().map(plain))),
        Rows::ByRow(rows) => {
            // R's jsonlite leaves a missing value out of its row.
            let names: IndexSet<_> = rows.iter().flat_map(Parameters::keys).collect();
            names.into_iter().fold(Columns::new(), |table, name| {
                table.with(
                    name,
                    rows.iter().map(|row| row.get(name).map(unboxed).map_or(String::new(), plain)),
                )
            })
        }
    };
    truths.iter().try_fold(Simulation::new(table), |simulation, (metric, truth)| {
        let truth =
            unboxed(truth).as_f64().ok_or(format!("has no number as the truth of `{metric}`"))?;
        Ok(simulation.with_truth(metric, truth))
    })
}
