//! The worlds and the callers' methods that a grid may name.

use std::sync::Arc;

use super::{IntervalMethod, Simulator};
use crate::base::error::Result;
use crate::base::wording::unknown;

#[derive(Clone)]
pub(crate) struct Registry {
    /// The first is the default.
    worlds: Vec<Arc<dyn Simulator>>,
    methods: Vec<(String, Arc<dyn IntervalMethod>)>,
}

impl Registry {
    /// A grid that names no world gets the first of `worlds`.
    pub(crate) fn new(worlds: Vec<Arc<dyn Simulator>>) -> Self {
        Self { worlds, methods: Vec::new() }
    }

    pub(crate) fn add_world(&mut self, world: Arc<dyn Simulator>) {
        self.worlds.push(world);
    }

    pub(crate) fn add_method(&mut self, name: &str, method: Arc<dyn IntervalMethod>) {
        self.methods.push((name.into(), method));
    }

    pub(super) fn default_world(&self) -> &dyn Simulator {
        &*self.worlds[0]
    }

    /// Of several worlds with this name, the one that was added last.
    pub(super) fn world(&self, name: &str) -> Result<&dyn Simulator> {
        let names = || self.worlds.iter().map(|world| world.name()).collect::<Vec<_>>();
        let found = self.worlds.iter().rfind(|world| world.name() == name);
        found.map(|world| &**world).ok_or_else(|| unknown("world", name, &names()))
    }

    pub(super) fn method(&self, name: &str) -> Option<&dyn IntervalMethod> {
        self.methods.iter().rfind(|(known, _)| known == name).map(|(_, method)| &**method)
    }
}
