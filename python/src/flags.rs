//! Keywords as the engine's settings.

use aided::engine::Options;
use pyo3::prelude::*;

use crate::tables::InMemory;

#[derive(FromPyObject)]
enum FlagValue {
    Text(String),
    /// A table for `assigned`, or one for `join` with its key.
    Table(InMemory, Option<String>),
}

/// The name and the value of each flag.
#[derive(FromPyObject)]
pub struct Flags(Vec<(String, FlagValue)>);

impl Flags {
    /// Gives each text to `set`, and each table to the `options` of the request.
    pub fn apply<T: Default>(
        self,
        set: impl Fn(T, &str, &str) -> Result<T, aided::Error>,
        options: impl Fn(&mut T) -> &mut Options,
    ) -> Result<T, aided::Error> {
        self.0.into_iter().try_fold(T::default(), |mut request, (name, value)| match value {
            FlagValue::Text(text) => set(request, &name, &text),
            FlagValue::Table(table, key) => {
                let own = std::mem::take(options(&mut request));
                *options(&mut request) = match &*name {
                    "assigned" => own.assigned_table(table.into()),
                    _ => own.join_table(table.into(), key.as_deref()),
                };
                Ok(request)
            }
        })
    }

    /// The flags with one of these names, as Python gave them.
    pub fn among(&self, names: &[&str]) -> Vec<(String, String)> {
        let text = |(name, value): &(String, FlagValue)| match value {
            FlagValue::Text(text) if names.contains(&&*name.replace('-', "_")) => {
                Some((name.clone(), text.clone()))
            }
            _ => None,
        };
        self.0.iter().filter_map(text).collect()
    }
}
