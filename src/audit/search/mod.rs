//! Looking for the world in which a claim does worst.
//!
//! A [`Hunt`] is the search for one entry. It runs as independent strands, each of which climbs to a
//! world, confirms it on studies that played no part in choosing it, and shrinks it.

mod climb;
mod probe;
mod prober;
mod record;
mod shrink;
mod slices;
mod space;

use std::collections::BTreeMap;

use aided_core::Seed;
use serde::{Deserialize, Serialize};

use self::probe::Probe;
pub(in crate::audit) use self::prober::Notebook;
use self::prober::{Prober, Studies};
pub use self::record::{FoundWorld, Search, SearchError, SearchFinding, Side, Slice, SlicePoint};
use self::space::Space;
use crate::audit::grid::layout::Layout;
use crate::audit::{Finding, GridBlock, MOST_REPLICATIONS, Refusal, Schedule, Simulator};
use crate::base::error::{Error, Result};

pub(in crate::audit) const LEAST_BUDGET: u64 = 1_000;
/// The default is the first of these that takes no more processor seconds than [`USUAL_SECONDS`],
/// or else the last.
const USUAL_BUDGETS: [u64; 3] = [200_000, 100_000, 50_000];
const USUAL_SECONDS: f64 = 10.0;
/// So many worlds are laid out beforehand, to check the ranges and to guess the cost.
const WORLDS_CHECKED: usize = 200;

/// The percent of a strand's budget that each step may use.
const EXPLORING: u64 = 22;
const CLIMBING: u64 = 31;
const EDGES: u64 = 7;
const RACING: u64 = 12;
const CONFIRMING: u64 = 10;
const SLICING: u64 = 7;
const SHRINKING: u64 = 7;
const CONFIRMING_SHRUNK: u64 = 4;

pub(in crate::audit) struct Hunt {
    pub block: usize,
    pub entry: usize,
    pub strands: usize,
    space: Space,
    /// The studies of one strand.
    budget: u64,
    /// Roughly the processor seconds of one study.
    cost: f64,
}

/// The work on one strand. A strand follows from its seed, so what it has drawn is all that it needs to resume.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(in crate::audit) struct Strand {
    /// By the cell and its replications.
    drawn: BTreeMap<String, Probe>,
    /// How bad its worst world looked while it was chosen, and what it found.
    end: Option<(f64, Search)>,
}

impl Strand {
    pub fn is_finished(&self) -> bool {
        self.end.is_some()
    }

    pub fn search(&self) -> Option<&Search> {
        self.end.as_ref().map(|end| &end.1)
    }

    pub fn add(&mut self, later: Self) {
        match later.end {
            Some(_) => *self = later,
            None => self.drawn.extend(later.drawn),
        }
    }
}

impl Hunt {
    /// The search for each entry that applies to some world of the block. It fills in their budgets.
    pub fn all_of(
        block: &mut GridBlock,
        (index, seed, world): (usize, u64, &dyn Simulator),
    ) -> Result<Vec<Self>> {
        let space = Space::new(block, world)?;
        let valid = valid_worlds(&space, Layout { block, index, seed, world })?;
        let mut hunts = Vec::new();
        for entry in 0..block.intervals.len() {
            let layout = Layout { block, index, seed, world };
            let jobs =
                valid.iter().filter_map(|values| space.job(layout, values, Some(entry)).ok());
            let costs = Vec::from_iter(
                jobs.filter(|job| !job.rows.is_empty()).take(40).map(|job| job.cost),
            );
            if costs.is_empty() {
                continue;
            }
            let cost = costs.iter().sum::<f64>() / costs.len() as f64;
            let usual = USUAL_BUDGETS.into_iter().find(|&it| it as f64 * cost <= USUAL_SECONDS);
            let check = &block.intervals[entry];
            let budget = check.budget.or(usual).unwrap_or(USUAL_BUDGETS[2]);
            if !(LEAST_BUDGET..=MOST_REPLICATIONS).contains(&budget) {
                let error = Error::new(format!("`budget` cannot be {budget}"))
                    .fix(format!("give a number of studies from {LEAST_BUDGET} to {MOST_REPLICATIONS}; a larger search could not finish"));
                return Err(check
                    .line
                    .into_iter()
                    .fold(block.blame("budget", error), Error::at_line));
            }
            let budget = budget.min(block.most_budget.unwrap_or(budget)).max(LEAST_BUDGET);
            block.intervals[entry].budget = Some(budget);
            // A larger budget buys both more strands, for shards to share, and longer ones.
            let strands = (budget / 100_000).isqrt().max(1);
            let (space, budget, strands) = (space.clone(), budget / strands, strands as usize);
            hunts.push(Self { block: index, entry, strands, space, budget, cost });
        }
        Ok(hunts)
    }

    pub fn seconds_left(&self, strand: &Strand) -> f64 {
        let drawn: u64 = strand.drawn.values().map(|probe| probe.sums.replications).sum();
        self.cost * self.budget.saturating_sub(drawn) as f64
    }

    /// Runs the strand in this place to its end, which it hands to the notebook.
    pub fn run(&self, schedule: &Schedule, strand: usize, notebook: Notebook<'_>) -> Result<()> {
        let mut prober = Prober::new(schedule, self, strand, notebook);
        let rng = &mut Seed::new(schedule.grid.seed).child("search").stream(strand as u64);
        let (worst, chosen_on) = climb::to_worst(&mut prober, rng)?;
        let (score, side) = chosen_on.score(schedule, &worst.job);
        let confirmed = prober.measure(&worst, side, Studies::Fresh(self.share(CONFIRMING)))?;
        let slices = slices::through(&mut prober, &worst, side)?;
        let mut counter_example = None;
        if confirmed.finding == Finding::Refuted {
            let simplest = shrink::to_simplest(&mut prober, &worst, side)?;
            let fresh = Studies::Fresh(self.share(CONFIRMING_SHRUNK));
            let shrunk = simplest.map(|world| prober.measure(&world, side, fresh)).transpose()?;
            let shrunk = shrunk.filter(|it| it.finding == Finding::Refuted);
            counter_example = Some(shrunk.map_or(confirmed.world.clone(), |it| it.world));
        }
        prober.finish(score, confirmed, counter_example, slices)
    }

    fn share(&self, percent: u64) -> u64 {
        self.budget * percent / 100
    }
}

/// Some worlds of the space that are valid. Fails if there are none, or if a listed value spoils all that have it.
fn valid_worlds(space: &Space, layout: Layout<'_>) -> Result<Vec<space::Values>> {
    let worlds = space.spread(WORLDS_CHECKED, &mut Seed::new(0).stream(0));
    let refusals =
        Vec::from_iter(worlds.iter().map(|values| space.job(layout, values, None).err()));
    let blame =
        |Refusal { parameter, error }: &Refusal| layout.block.blame(parameter, *error.clone());
    for (place, dimension) in space.dimensions.iter().enumerate() {
        for value in dimension.choices() {
            let own = worlds.iter().zip(&refusals).filter(|it| it.0[place] == *value);
            let own = own.map(|it| it.1.as_ref()).collect::<Option<Vec<_>>>().unwrap_or_default();
            if let Some(refusal) =
                own.first().filter(|_| own.iter().all(|it| it.parameter == dimension.name))
            {
                return Err(blame(refusal));
            }
        }
    }
    if let Some(all) = refusals.iter().map(Option::as_ref).collect::<Option<Vec<_>>>() {
        let first = space.dimensions.first().map_or("", |it| &it.name);
        return Err(layout
            .block
            .blame(first, blame(all[0]).detail("no world in the ranges of `search` is valid")));
    }
    Ok(worlds.into_iter().zip(refusals).filter(|it| it.1.is_none()).map(|it| it.0).collect())
}
