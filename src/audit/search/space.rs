//! The worlds that a search may try. Each parameter's values lie on a line from 0 to 1.

use aided_core::Rng;
use rand::RngExt;
use rand::seq::SliceRandom;
use serde_json::Value;

use crate::audit::grid::cell_parameters::ParameterPool;
use crate::audit::grid::kind_fields;
use crate::audit::grid::layout::{Job, Layout};
use crate::audit::grid::span::Span;
use crate::audit::{GridBlock, Parameters, Refusal, Simulator};
use crate::base::error::{Error, Result};
use crate::base::wording::unknown;

/// Beyond this, a whole number has no exact float.
const LARGEST: f64 = 1e15;

/// One world, by its value of each dimension.
pub(super) type Values = Vec<Value>;

#[derive(Clone)]
pub(super) struct Space {
    pub dimensions: Vec<Dimension>,
}

#[derive(Clone)]
pub(super) struct Dimension {
    pub name: String,
    pub line: Line,
    /// What the world takes if a grid says nothing, where that is known.
    pub default: Option<Value>,
}

#[derive(Clone)]
pub(super) enum Line {
    Numbers(Numbers),
    Choices(Vec<Value>),
}

#[derive(Clone, Copy)]
pub(super) struct Numbers {
    pub from: f64,
    pub to: f64,
    pub are_whole: bool,
}

impl Space {
    /// The values that the block sweeps are among its choices.
    pub fn new(block: &GridBlock, world: &dyn Simulator) -> Result<Self> {
        let swept = block.sweep.iter().map(|(name, values)| (name, Span::Choices(values.clone())));
        let searched = block.search.iter().map(|(name, span)| (name, span.clone()));
        let dimension = |(name, span): (&String, Span)| {
            Dimension::new(name, span, world).map_err(|error| block.blame(name, error))
        };
        Ok(Self { dimensions: searched.chain(swept).map(dimension).collect::<Result<_>>()? })
    }

    pub fn parameters(&self, values: &[Value]) -> Parameters {
        self.dimensions.iter().map(|it| it.name.clone()).zip(values.iter().cloned()).collect()
    }

    pub fn job(
        &self,
        layout: Layout<'_>,
        values: &[Value],
        entry: Option<usize>,
    ) -> Result<Job, Refusal> {
        let mut given = layout.block.base.clone();
        given.extend(self.parameters(values));
        layout.job(&given, entry, &mut ParameterPool::default())
    }

    /// Worlds at random, which between them cover each dimension evenly: a Latin hypercube.
    pub fn spread(&self, count: usize, rng: &mut Rng) -> Vec<Values> {
        let mut worlds = vec![Values::new(); count];
        for dimension in &self.dimensions {
            worlds.shuffle(rng);
            for (stretch, values) in worlds.iter_mut().enumerate() {
                values.push(dimension.at((stretch as f64 + rng.random::<f64>()) / count as f64));
            }
        }
        worlds.shuffle(rng);
        worlds
    }
}

impl Dimension {
    fn new(name: &str, span: Span, world: &dyn Simulator) -> Result<Self> {
        let is_of_kinds = world.has_kinds() && kind_fields::is_field(name);
        let default = match world.defaults().filter(|_| !is_of_kinds) {
            None => None,
            Some(all) => Some(all.get(name).cloned().ok_or_else(|| {
                unknown("parameter", name, &Vec::from_iter(all.keys().map(String::as_str)))
            })?),
        };
        let refuse = |cause: &str, fix: &str| {
            Err(Error::new(format!("the range of `{name}` {cause}")).fix(fix))
        };
        let line = match span {
            Span::Choices(values) if values.is_empty() => {
                return refuse("is empty", "list a value");
            }
            Span::Choices(values) => Line::Choices(values),
            Span::Range { from, to } => {
                let are_written_whole = !from.is_f64() && !to.is_f64();
                let [from, to] = [from, to].map(|end| end.as_f64().unwrap_or(f64::NAN));
                let are_whole = match &default {
                    Some(Value::Number(usual)) => !usual.is_f64(),
                    Some(_) => {
                        return refuse(
                            "is of numbers, which it does not take",
                            "list its values, as in [a, b]",
                        );
                    }
                    // From 0 to 1 is a share. Whoever means just those two can list them.
                    None => are_written_whole && !is_of_kinds && (from, to) != (0.0, 1.0),
                };
                if from >= to {
                    return refuse(
                        "is empty",
                        "make `from` less than `to`, or move one value to `base`",
                    );
                } else if from.abs().max(to.abs()) > LARGEST {
                    return refuse("is too wide", "keep it within 10^15 either way");
                } else if are_whole && (from.fract(), to.fract()) != (0.0, 0.0) {
                    return refuse("must be of whole numbers", "round `from` and `to`");
                }
                Line::Numbers(Numbers { from, to, are_whole })
            }
        };
        Ok(Self { name: name.into(), line, default })
    }

    /// Its values, if they are listed.
    pub fn choices(&self) -> &[Value] {
        if let Line::Choices(values) = &self.line { values } else { &[] }
    }

    /// The value at a place from 0 to 1.
    pub fn at(&self, place: f64) -> Value {
        match &self.line {
            Line::Numbers(numbers) => numbers.value(numbers.at(place.clamp(0.0, 1.0))),
            Line::Choices(values) => {
                values[((place * values.len() as f64) as usize).min(values.len() - 1)].clone()
            }
        }
    }
}

impl Numbers {
    pub fn value(self, number: f64) -> Value {
        if self.are_whole { (number as i64).into() } else { number.into() }
    }

    fn is_logarithmic(self) -> bool {
        self.from > 0.0 && self.to > 10.0 * self.from
    }

    fn warp(self, number: f64) -> f64 {
        if self.is_logarithmic() { libm::log(number) } else { number }
    }

    /// The ends of the line. The first and the last whole number get as much of it as the others.
    fn ends(self) -> [f64; 2] {
        let half = if self.are_whole { 0.5 } else { 0.0 };
        [self.from - half, self.to + half].map(|end| self.warp(end))
    }

    pub fn place(self, number: f64) -> f64 {
        let [first, last] = self.ends();
        (self.warp(number) - first) / (last - first)
    }

    /// It has no more digits than tell a hundred places apart.
    fn at(self, place: f64) -> f64 {
        let [first, last] = self.ends();
        let warped = first + place * (last - first);
        let number = if self.is_logarithmic() { libm::exp(warped) } else { warped };
        let scale = if self.is_logarithmic() { number } else { self.to - self.from };
        let rounded =
            if self.are_whole { number.round() } else { to_power_of_ten(number, scale / 100.0) };
        rounded.clamp(self.from, self.to)
    }
}

/// The multiple of the largest power of ten not above `step` that is nearest to `number`.
pub(super) fn to_power_of_ten(number: f64, step: f64) -> f64 {
    let exponent = libm::log10(step * 1.000_001).floor().max(-300.0);
    let power = libm::exp10(exponent.abs()).round();
    // Dividing by a whole power gives the very float that its decimal digits would.
    if exponent < 0.0 {
        (number * power).round() / power + 0.0
    } else {
        (number / power).round() * power + 0.0
    }
}
