//! A cell's parameters, kept small because a grid may hold 100,000 cells.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::audit::Parameters;

type Setting = Arc<(String, Value)>;

/// Every parameter of one cell, in order. A clone shares its memory.
#[derive(Clone, Debug)]
pub(crate) struct CellParameters(Arc<[Setting]>);

impl CellParameters {
    pub(crate) fn get(&self, name: &str) -> Option<&Value> {
        self.iter().find(|(known, _)| *known == name).map(|(_, value)| value)
    }

    pub(crate) fn to_parameters(&self) -> Parameters {
        self.iter().map(|(name, value)| (name.clone(), value.clone())).collect()
    }

    pub(in crate::audit) fn iter(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.0.iter().map(|setting| (&setting.0, &setting.1))
    }

    pub(in crate::audit) fn without(&self, name: &str) -> Self {
        Self(self.0.iter().filter(|setting| setting.0 != name).cloned().collect())
    }
}

/// Keeps one copy of each setting for all the cells that have it.
#[derive(Default)]
pub(in crate::audit) struct ParameterPool(HashMap<(String, String), Setting>);

impl ParameterPool {
    pub fn share<'a>(
        &mut self,
        parameters: impl IntoIterator<Item = (&'a String, &'a Value)>,
    ) -> CellParameters {
        // The key is the value's text, since equal values such as 0.0 and -0.0 are written differently.
        let shared = |(name, value): (&String, &Value)| {
            let entry = self.0.entry((name.clone(), value.to_string()));
            entry.or_insert_with(|| Arc::new((name.clone(), value.clone()))).clone()
        };
        CellParameters(parameters.into_iter().map(shared).collect())
    }
}

impl Serialize for CellParameters {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for CellParameters {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Parameters::deserialize(deserializer)?.into_iter().map(Arc::new).collect()))
    }
}
