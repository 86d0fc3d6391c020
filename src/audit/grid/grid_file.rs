//! The grid file: blocks laid over a top level.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::layout::MOST_REPLICATIONS;
use super::span::Span;
use crate::audit::{Grid, GridBlock, IntervalCheck, Measures, Parameters, Registry, SHIPPED};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::wording::nearest;
use crate::base::yaml::{self, Spanned, given, line_of};
use crate::interval::Confidence;

const DEFAULT_REPLICATIONS: u64 = 20_000;

/// The top level and a block have the same keys, but for the few that only the top level may set.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Layer {
    name: Option<Spanned<String>>,
    about: Option<String>,
    world: Option<Spanned<String>>,
    command: Option<Spanned<Vec<String>>>,
    timeout: Option<Spanned<f64>>,
    #[serde(deserialize_with = "given")]
    seed: Option<Spanned<u64>>,
    #[serde(deserialize_with = "given")]
    replications: Option<Spanned<u64>>,
    #[serde(deserialize_with = "given")]
    confidence: Option<Spanned<Value>>,
    margin: Option<Spanned<f64>>,
    measures: Option<Spanned<String>>,
    baseline: Option<Spanned<String>>,
    base: IndexMap<String, Spanned<Value>>,
    sweep: IndexMap<String, Spanned<Value>>,
    #[serde(deserialize_with = "given")]
    search: Option<Spanned<IndexMap<String, Spanned<Value>>>>,
    #[serde(deserialize_with = "given")]
    budget: Option<Spanned<u64>>,
    intervals: Option<Vec<Spanned<IntervalCheck>>>,
    blocks: Option<Spanned<Vec<Layer>>>,
}

impl Grid {
    /// Reads the grid at a path, or else the shipped grid of that name.
    pub(crate) fn load(source: &str, registry: &Registry) -> Result<Self> {
        let path = Path::new(source);
        if let (false, Some((_, text))) =
            (path.is_file(), SHIPPED.iter().find(|(name, _)| *name == source))
        {
            return Self::parse(text, source, registry);
        }
        if !path.exists() {
            let names: Vec<_> = SHIPPED.iter().map(|(name, _)| *name).collect();
            return Err(Error::new("there is no such file or shipped grid").in_file(source).fix(
                match nearest(source, &names) {
                    Some(name) => format!("did you mean `{name}`?"),
                    None => format!("check the path, or use one of: {}", names.join(", ")),
                },
            ));
        }
        let grid = Self::parse(&crate::base::files::read_text(path)?, source, registry)?;
        Ok(Self { folder: path.parent().unwrap_or(Path::new("")).into(), ..grid })
    }

    pub(crate) fn parse(text: &str, source: &str, registry: &Registry) -> Result<Self> {
        yaml::parse::<Layer>(text, source)
            .and_then(|top| top.into_grid(source, registry))
            .map_err(|error| error.in_file(source).of_kind(ErrorKind::Grid))
    }
}

impl Layer {
    fn into_grid(self, source: &str, registry: &Registry) -> Result<Grid> {
        let stem =
            || Path::new(source).file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let name = self.name.as_ref().map_or_else(stem, |name| name.value.clone());
        let top = Self::default().over(&self, name.clone(), registry)?;
        let mut blocks: Vec<GridBlock> = Vec::new();
        match &self.blocks {
            None => blocks.push(top.clone()),
            Some(listed) if listed.value.is_empty() => {
                return Err(Error::new("`blocks` is empty")
                    .at_line(line_of(listed))
                    .fix("list a block, or remove the key"));
            }
            Some(listed) => {
                let mut names = HashSet::new();
                for layer in &listed.value {
                    blocks.push(layer.over(
                        &self,
                        layer.block_name(&mut names, line_of(listed))?,
                        registry,
                    )?);
                }
            }
        }
        if let Some(margin) =
            self.margin.as_ref().filter(|margin| !(0.0..=0.1).contains(&margin.value))
        {
            return Err(Error::new("`margin` is out of range")
                .at_line(line_of(margin))
                .fix("give a number from 0 to 0.1"));
        }
        if let Some(budget) =
            self.budget.as_ref().filter(|_| blocks.iter().all(|it| it.search.is_empty()))
        {
            return Err(idle_budget(budget));
        }
        let measures = self.measures.as_ref().map_or(Ok(Measures::Standard), |name| {
            name.value.parse().map_err(|error: Error| error.at_line(line_of(name)))
        })?;
        Ok(Grid {
            name,
            about: self.about,
            seed: self.seed.map_or(1, |seed| seed.value),
            world: top.world,
            command: top.command,
            replications: top.replications,
            confidence: top.confidence,
            margin: self.margin.map(|margin| margin.value),
            measures,
            until_resolved: false,
            like: None,
            blocks,
            source: source.into(),
            folder: Default::default(),
        })
    }

    fn block_name(&self, earlier: &mut HashSet<String>, list_line: u64) -> Result<String> {
        let misplaced = [
            self.seed.as_ref().map(line_of),
            self.margin.as_ref().map(line_of),
            self.measures.as_ref().map(line_of),
            self.blocks.as_ref().map(line_of),
        ];
        if let Some(line) = misplaced.into_iter().flatten().next() {
            return Err(Error::new("a block cannot set `seed`, `margin`, `measures` or `blocks`")
                .at_line(line)
                .fix("move it to the top level"));
        }
        match &self.name {
            None => Err(Error::new(format!("block {} has no name", earlier.len() + 1))
                .at_line(list_line)
                .fix("add `name:`")),
            Some(name) if !earlier.insert(name.value.clone()) => {
                Err(Error::new(format!("two blocks are named `{}`", name.value))
                    .at_line(line_of(name))
                    .fix("rename one"))
            }
            Some(name) => Ok(name.value.clone()),
        }
    }

    fn over(&self, top: &Self, name: String, registry: &Registry) -> Result<GridBlock> {
        // A name and a command go together, so a block that gives either inherits neither.
        let chooser = if self.world.is_some() || self.command.is_some() { self } else { top };
        let (command, timeout) =
            (chooser.command.as_ref(), self.timeout.as_ref().or(top.timeout.as_ref()));
        let (world, has_kinds) = match (&chooser.world, command) {
            (name, Some(_)) => (name.as_ref().map_or("outside", |name| &name.value), false),
            (name, None) => {
                let world = name.as_ref().map_or(Ok(registry.default_world()), |name| {
                    registry.world(&name.value).map_err(|error| error.at_line(line_of(name)))
                })?;
                (world.name(), world.has_kinds())
            }
        };
        if let (Some(timeout), None) = (&chooser.timeout, command) {
            let error = Error::new("`timeout` is for an outside world").at_line(line_of(timeout));
            return Err(error.fix("add `command`, or move it to an entry of `intervals`"));
        }
        let replications = self.replications.as_ref().or(top.replications.as_ref());
        if let Some(count) =
            replications.filter(|count| !(1..=MOST_REPLICATIONS).contains(&count.value))
        {
            let error = Error::new(format!("`replications` cannot be {}", count.value))
                .at_line(line_of(count));
            return Err(error.fix(format!(
                "give a number from 1 to {MOST_REPLICATIONS}; a larger grid could not finish"
            )));
        }
        let confidence = self
            .confidence
            .as_ref()
            .or(top.confidence.as_ref())
            .map(Confidence::from_yaml)
            .transpose()?;
        let located = |check: &Spanned<IntervalCheck>| IntervalCheck {
            line: Some(line_of(check)),
            ..check.value.clone()
        };
        let baseline = self.baseline.as_ref().or(top.baseline.as_ref());
        let mut block = GridBlock {
            name,
            about: self.about.clone(),
            world: world.into(),
            command: command.map(|command| command.value.clone()),
            timeout: timeout.filter(|_| command.is_some()).map(|seconds| seconds.value),
            replications: replications.map_or(DEFAULT_REPLICATIONS, |count| count.value),
            confidence: confidence.unwrap_or_else(Confidence::default),
            base: Parameters::new(),
            sweep: IndexMap::new(),
            search: IndexMap::new(),
            most_budget: None,
            intervals: self
                .intervals
                .as_ref()
                .or(top.intervals.as_ref())
                .into_iter()
                .flatten()
                .map(located)
                .collect(),
            baseline: baseline.map(|method| method.value.clone()),
            command_line: command.map(line_of),
            baseline_line: baseline.map(line_of),
            idle_cell: None,
            lines: HashMap::new(),
        };
        top.set_parameters(&mut block, has_kinds)?;
        self.set_parameters(&mut block, has_kinds)?;
        match (self.budget.as_ref(), top.budget.as_ref(), block.search.is_empty()) {
            (Some(budget), _, true) => return Err(idle_budget(budget)),
            (Some(budget), _, false) | (None, Some(budget), false) => {
                block.lines.insert("budget".into(), line_of(budget));
                block
                    .intervals
                    .iter_mut()
                    .for_each(|it| it.budget = it.budget.or(Some(budget.value)));
            }
            _ => {}
        }
        Ok(block)
    }

    /// Each parameter replaces whatever the layer below said about it, under any of the three keys.
    fn set_parameters(&self, block: &mut GridBlock, has_kinds: bool) -> Result<()> {
        if let Some(search) = self.search.as_ref().filter(|search| search.value.is_empty()) {
            return Err(Error::new("`search` is empty").at_line(line_of(search)).fix(
                "give a parameter a range, as in `people: {from: 6, to: 200}`, or remove the key",
            ));
        }
        let mut seen = HashMap::new();
        let searched = self.search.iter().flat_map(|search| &search.value);
        let written = (self.base.iter().map(|entry| (entry, Key::Base)))
            .chain(self.sweep.iter().map(|entry| (entry, Key::Sweep)))
            .chain(searched.map(|entry| (entry, Key::Search)));
        for ((name, written), key) in written {
            let name = if has_kinds && name == "mix" { "kinds" } else { name.as_str() };
            let locate = |error: Error| error.at_line(line_of(written));
            if let Some(first) = seen.insert(name, line_of(written)) {
                let error = Error::new(format!("`{name}` is also set on line {first}"));
                return Err(locate(error.fix("keep one of the two")));
            }
            block.lines.insert(name.into(), line_of(written));
            // A block in another world may have to shed a parameter of the top level.
            let key = Some(key).filter(|&key| key == Key::Base || written.value != "default");
            block.base.retain(|known, _| known != name || key == Some(Key::Base));
            block.sweep.retain(|known, _| known != name || key == Some(Key::Sweep));
            block.search.retain(|known, _| known != name || key == Some(Key::Search));
            match (key, &written.value) {
                (None, _) => {}
                (Some(Key::Base), value) => _ = block.base.insert(name.into(), value.clone()),
                (Some(Key::Search), value) => {
                    block.search.insert(name.into(), Span::parse(name, value).map_err(locate)?);
                }
                (Some(Key::Sweep), Value::Array(values)) if !values.is_empty() => {
                    block.sweep.insert(name.into(), values.clone());
                }
                (Some(Key::Sweep), _) => {
                    let error = Error::new(format!("`{name}` in `sweep` must be a list of values"));
                    return Err(locate(
                        error.fix("write it as [a, b], or move it to `base` or `search`"),
                    ));
                }
            }
        }
        Ok(())
    }
}

/// Where a layer sets a parameter.
#[derive(Clone, Copy, PartialEq)]
enum Key {
    Base,
    Sweep,
    Search,
}

fn idle_budget(budget: &Spanned<u64>) -> Error {
    Error::new("`budget` is for a search")
        .at_line(line_of(budget))
        .fix("add `search`, or use `replications`")
}
