//! From worlds at random to the one that looks worst.
//!
//! The worst worlds so far have children that differ from them a little or a lot. They are also drawn
//! from again in each round, so that one which was only unlucky soon loses its place.

use aided_core::Rng;
use indexmap::IndexMap;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::probe::Probe;
use super::prober::{Prober, Studies, World};
use super::space::{Line, Space, Values};
use super::{CLIMBING, EDGES, EXPLORING, RACING};
use crate::base::error::Result;

const ROUNDS: u64 = 14;
const PARENTS: usize = 6;
/// How far a child may step, as a share of a range. A guard's blind spot can be very narrow.
const STEPS: [f64; 5] = [0.6, 0.3, 0.15, 0.05, 0.02];
/// The worlds in each heat of the last race.
const HEATS: [usize; 4] = [16, 8, 4, 2];
/// For each world that is wanted, so many may be found invalid.
const MOST_ATTEMPTS: usize = 30;

struct Climb<'a, 'b> {
    prober: &'a mut Prober<'b>,
    /// By the cell's id, the worst first: its score, the world, and all that it has shown.
    tried: IndexMap<String, (f64, World, Probe)>,
}

/// The worst world, and the studies on which it was chosen.
pub(super) fn to_worst(prober: &mut Prober<'_>, rng: &mut Rng) -> Result<(World, Probe)> {
    let (hunt, mut climb) = (prober.hunt, Climb { prober, tried: IndexMap::new() });
    // A larger budget buys both more worlds and more studies of each.
    let count = 5 * hunt.budget.isqrt() / 2;
    let each = hunt.share(EXPLORING) / count;
    let mut at_random = Vec::new();
    let explored = climb.valid(count, || {
        at_random.pop().unwrap_or_else(|| {
            at_random = hunt.space.spread(count as usize, rng);
            at_random.swap_remove(0)
        })
    });
    climb.draw(explored, each)?;
    if climb.tried.is_empty() {
        return Err(climb.prober.barren());
    }
    for round in 0..ROUNDS {
        // The worlds that are left differ less and less, so it takes more studies to rank them.
        let each = each * (ROUNDS + 4 * round) / ROUNDS;
        let count = hunt.share(CLIMBING) / ROUNDS / each;
        let mut worlds = climb.worst(PARENTS.min(count as usize / 2).max(1));
        let children =
            climb.valid(count - worlds.len() as u64, || child(&hunt.space, &worlds, rng));
        worlds.extend(children);
        climb.draw(worlds, each)?;
    }
    // The worst of all often lies at the end of a range, or has another of the listed values.
    let leader = climb.worst(1).swap_remove(0).values;
    let edges = Vec::from_iter(edges(&hunt.space, &leader).filter_map(|it| climb.prober.world(it)));
    let each = hunt.share(EDGES) / edges.len().max(1) as u64;
    climb.draw(edges, each.max(1))?;
    for size in HEATS {
        let worlds = climb.worst(size);
        climb.tried.truncate(size);
        let each = hunt.share(RACING) / (HEATS.len() * worlds.len()) as u64;
        climb.draw(worlds, each)?;
    }
    let worst = climb.tried.into_values().next();
    worst.map(|(_, world, probe)| (world, probe)).ok_or_else(|| climb.prober.barren())
}

impl Climb<'_, '_> {
    fn worst(&self, count: usize) -> Vec<World> {
        self.tried.values().take(count).map(|tried| tried.1.clone()).collect()
    }

    fn valid(&mut self, count: u64, propose: impl FnMut() -> Values) -> Vec<World> {
        let proposed = std::iter::repeat_with(propose).take(count as usize * MOST_ATTEMPTS);
        proposed.filter_map(|values| self.prober.world(values)).take(count as usize).collect()
    }

    /// Draws `each` more studies for every time that a world is listed, and ranks all the worlds again.
    fn draw(&mut self, worlds: Vec<World>, each: u64) -> Result<()> {
        let mut counts = IndexMap::new();
        worlds.iter().for_each(|world| counts.entry(&world.job.id).or_insert((world, 0)).1 += each);
        let wanted = Vec::from_iter(counts.into_iter().map(|(id, (world, count))| {
            let after = self.tried.get(id).map_or(0, |tried| tried.2.sums.replications);
            (world, Studies::Steering { after, count })
        }));
        let probes = self.prober.probe(&wanted)?;
        for ((world, _), new) in
            wanted.into_iter().zip(probes).filter(|it| it.1.sums.replications > 0)
        {
            let (score, world, probe) = self
                .tried
                .entry(world.job.id.clone())
                .or_insert_with(|| (0.0, world.clone(), Probe::default()));
            *probe = std::mem::take(probe).followed_by(&new);
            *score = probe.score(self.prober.schedule, &world.job).0;
        }
        self.tried.sort_by(|_, a, _, b| b.0.total_cmp(&a.0));
        Ok(())
    }
}

/// The worlds that differ from `values` in one parameter, which has an extreme or a listed value.
fn edges(space: &Space, values: &Values) -> impl Iterator<Item = Values> {
    space.dimensions.iter().enumerate().flat_map(move |(place, dimension)| {
        let ends = dimension.choices().is_empty().then(|| [0.0, 1.0].map(|end| dimension.at(end)));
        let others = ends.into_iter().flatten().chain(dimension.choices().iter().cloned());
        others.filter(move |it| *it != values[place]).map(move |value| {
            let mut edge = values.clone();
            edge[place] = value;
            edge
        })
    })
}

/// A world near one of the `parents`, of which the earlier are the likelier.
fn child(space: &Space, parents: &[World], rng: &mut Rng) -> Values {
    let mut any = || rng.random_range(0..parents.len() as u32) as usize;
    let (parent, mate) = (&parents[any().min(any())], &parents[any()]);
    let count = space.dimensions.len() as u32;
    let (surely_moved, is_crossed) = (rng.random_range(0..count) as usize, rng.random_bool(0.25));
    let value = |(place, dimension): (usize, &super::space::Dimension)| {
        let value = &if is_crossed && rng.random() { mate } else { parent }.values[place];
        if place != surely_moved && rng.random_range(0..count) > 0 {
            return value.clone();
        }
        match (&dimension.line, value.as_f64()) {
            (Line::Numbers(numbers), Some(number)) => {
                let step =
                    STEPS.choose(rng).unwrap_or(&STEPS[0]) * (2.0 * rng.random::<f64>() - 1.0);
                dimension.at(numbers.place(number) + step)
            }
            _ => dimension.at(rng.random()),
        }
    };
    space.dimensions.iter().enumerate().map(value).collect()
}
