//! The worlds and the callers' methods that a grid may name.

use std::path::Path;
use std::sync::Arc;

use crate::audit::grid::check::fault_of_command;
use crate::audit::{Grid, GridBlock, IntervalMethod, Likeness, Programs, Simulator};
use crate::base::error::{Error, Result};
use crate::base::wording::unknown;

/// A world in another program.
pub(crate) struct OutsideWorld {
    pub name: String,
    pub command: Vec<String>,
    pub timeout: Option<f64>,
    pub programs: Arc<Programs>,
}

/// Makes an outside world auditable. That takes the readers of files, which lie above this module.
type Adapter = fn(OutsideWorld) -> Arc<dyn Simulator>;

/// Reads the file of a likeness, whose paths start from this folder, and makes its worlds.
type LikeReader = fn(&Likeness, &Path) -> Result<Vec<Arc<dyn Simulator>>>;

#[derive(Clone)]
pub(crate) struct Registry {
    /// The first is the default.
    worlds: Vec<Arc<dyn Simulator>>,
    methods: Vec<(String, Arc<dyn IntervalMethod>)>,
    adapt: Adapter,
    read_like: LikeReader,
}

impl Registry {
    /// A grid that names no world gets the first of `worlds`.
    pub(crate) fn new(
        worlds: Vec<Arc<dyn Simulator>>,
        adapt: Adapter,
        read_like: LikeReader,
    ) -> Self {
        Self { worlds, methods: Vec::new(), adapt, read_like }
    }

    /// This, with the worlds that `grid` makes from a file.
    pub(in crate::audit) fn with_worlds_of(&self, grid: &mut Grid) -> Result<Self> {
        let mut registry = self.clone();
        if let Some(like) = &mut grid.like {
            if like.worlds.is_empty() && self.world(&grid.world).is_err() {
                like.worlds = (self.read_like)(like, &grid.folder)?;
            }
            registry.worlds.extend(like.worlds.iter().cloned());
        }
        Ok(registry)
    }

    pub(crate) fn add_world(&mut self, world: Arc<dyn Simulator>) {
        self.worlds.push(world);
    }

    pub(crate) fn add_method(&mut self, name: &str, method: Arc<dyn IntervalMethod>) {
        self.methods.push((name.into(), method));
    }

    pub(in crate::audit) fn default_world(&self) -> &Arc<dyn Simulator> {
        &self.worlds[0]
    }

    /// Of several worlds with this name, the one that was added last.
    pub(in crate::audit) fn world(&self, name: &str) -> Result<&Arc<dyn Simulator>> {
        let names = || self.worlds.iter().map(|world| world.name()).collect::<Vec<_>>();
        let found = self.worlds.iter().rfind(|world| world.name() == name);
        found.ok_or_else(|| unknown("world", name, &names()))
    }

    /// The world of a block. An outside one is not started before it is drawn from.
    pub(in crate::audit) fn world_of(
        &self,
        block: &GridBlock,
        programs: &Arc<Programs>,
    ) -> Result<Arc<dyn Simulator>> {
        let Some(command) = block.command.clone() else { return self.world(&block.world).cloned() };
        let error = if let Some((cause, fix)) = fault_of_command(Some(&command), block.timeout) {
            Error::new(cause).fix(fix)
        } else if self.world(&block.world).is_ok() {
            Error::new(format!("there is a world called `{}` already", block.world))
                .fix("give the outside world another name")
        } else {
            let (name, programs) = (block.world.clone(), programs.clone());
            return Ok((self.adapt)(OutsideWorld {
                name,
                command,
                timeout: block.timeout,
                programs,
            }));
        };
        Err(block.command_line.into_iter().fold(error, Error::at_line))
    }

    pub(in crate::audit) fn method(&self, name: &str) -> Option<&dyn IntervalMethod> {
        self.methods.iter().rfind(|(known, _)| known == name).map(|(_, method)| &**method)
    }
}
