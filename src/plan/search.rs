//! The search over the number of people, or of cases.

use super::simulation::{Simulation, Size};
use crate::audit::Looks;
use crate::base::error::Result;
use crate::interval::{Method, exact};
use crate::measure::Verdict;
use crate::study::StudyDesign;

pub(crate) const MOST_PEOPLE: u32 = 20_000;
pub(crate) const MOST_CASES: u32 = 2_000;
/// Studies that are drawn decision by decision stop at these many meetings of a person and a case.
const MOST_ENCOUNTERS: u32 = 100_000;
const MOST_ENCOUNTERS_TWO_WAY: u32 = 30_000;
const ROUGH_REPLICATIONS: u64 = 128;
/// Large studies get fewer replications, so that an answer comes in seconds. This limits the people
/// in all the studies of one size, or else their cost in seconds.
const SIMULATED_PEOPLE: u64 = 1_500_000;
const SIMULATED_SECONDS: f64 = 0.3;
/// The chance that Monte Carlo error lets through a size that falls short.
const SHORTFALL_CHANCE: f64 = 0.025;

/// The side of a study's size that is to be found, with the other side.
#[derive(Clone, Copy)]
pub(super) enum Sought {
    People { cases: u32 },
    Cases { people: u32 },
}

pub(super) struct Search<'a> {
    pub simulation: Simulation<'a>,
    pub verdict: Verdict,
}

#[derive(Clone, Copy)]
pub(super) struct Tried {
    pub size: Size,
    pub power: f64,
    /// It is `None` when the power comes from a formula.
    pub replications: Option<u64>,
    /// The power is at least this, beyond Monte Carlo error.
    least_power: f64,
}

impl Sought {
    fn size(self, number: u32) -> Size {
        match self {
            Self::People { cases } => Size { people: number, cases },
            Self::Cases { people } => Size { people, cases: number },
        }
    }
}

impl Search<'_> {
    /// The largest study that the search tries.
    pub fn largest(&self, sought: Sought) -> Size {
        sought.size(self.most(sought))
    }

    fn most(&self, sought: Sought) -> u32 {
        let simulation = &self.simulation;
        let encounters = match simulation.method {
            _ if simulation.draws_tallies() || simulation.formula().is_some() => u32::MAX,
            Method::TwoWay => MOST_ENCOUNTERS_TWO_WAY,
            _ => MOST_ENCOUNTERS,
        };
        match sought {
            Sought::People { cases } => (encounters / cases).clamp(2, MOST_PEOPLE),
            Sought::Cases { people } => (encounters / people).clamp(2, MOST_CASES),
        }
    }

    /// The smallest study that reaches the verdict with the wanted chance.
    pub fn smallest(&self, sought: Sought) -> Result<Option<Tried>> {
        let target = self.simulation.goal.power;
        let is_near = |number| {
            let size = sought.size(number);
            let tried = self.try_size(size, self.rough_replications(size)?)?;
            Ok((tried.power >= target).then_some(tried))
        };
        let Some((number, rough)) = bisect([32, 32, self.most(sought)], self.steps(0), is_near)?
        else {
            return Ok(None);
        };
        let replications = self.replications(rough.size)?;
        let is_sure = |number| {
            let tried = self.try_size(sought.size(number), replications)?;
            Ok((tried.least_power >= target).then_some(tried))
        };
        let found = bisect(
            [number, (number / 16).max(1), self.most(sought)],
            self.steps(replications),
            is_sure,
        )?;
        Ok(found.map(|found| found.1))
    }

    /// The chance of the verdict in a study of this size.
    pub fn at(&self, size: Size) -> Result<Tried> {
        // One size is all that is tried, so it can have the replications of a whole search.
        self.try_size(size, (5 * self.replications(size)?).min(10_000))
    }

    /// The mean number of people if the interval is taken as they arrive. `enough` reach the target at one look.
    pub fn mean_people(&self, enough: Size) -> Result<f64> {
        let most = self.most(Sought::People { cases: enough.cases });
        let size = Size { people: (3 * enough.people).min(most.max(2 * enough.people)), ..enough };
        let looks = Looks { from: 2, every: (enough.people / 50).max(1) };
        self.simulation.mean_people(size, looks, (self.replications(enough)? / 5).max(100))
    }

    /// An answer is resolved to one part in so many. With few replications, more would only resolve noise.
    fn steps(&self, replications: u64) -> u32 {
        match self.simulation.formula() {
            Some(_) => u32::MAX,
            None if self.simulation.draws_tallies() => 100,
            None => (replications as u32 / 10).clamp(16, 100),
        }
    }

    fn rough_replications(&self, size: Size) -> Result<u64> {
        Ok(match self.simulation.draws_tallies() {
            true => ROUGH_REPLICATIONS,
            false => (self.affordable(size)? / 4).clamp(32, ROUGH_REPLICATIONS),
        })
    }

    fn replications(&self, size: Size) -> Result<u64> {
        // With fewer studies than this, even a clean sheet could not show so high a chance.
        let fewest = (8.0 / (1.0 - self.simulation.goal.power)).max(100.0) as u64;
        // The tallies of separate groups are drawn case by case, so their cost is not that of their people.
        let are_apart = self.simulation.question.design == StudyDesign::BetweenPeople;
        Ok(match self.simulation.draws_tallies() && !are_apart {
            true => (SIMULATED_PEOPLE / u64::from(size.people)).clamp(400, 10_000),
            false => self.affordable(size)?.clamp(fewest, 4_000),
        })
    }

    fn affordable(&self, size: Size) -> Result<u64> {
        Ok(match self.simulation.formula() {
            Some(_) => 0,
            None => (SIMULATED_SECONDS / self.simulation.cost(size)?) as u64,
        })
    }

    fn try_size(&self, size: Size, replications: u64) -> Result<Tried> {
        let simulation = &self.simulation;
        if let Some(parts) = simulation.formula() {
            let effect = simulation.truth(MOST_CASES)? - simulation.bar().level();
            let is_wrong_side = simulation.verdict_in_the_limit(MOST_CASES)? != self.verdict;
            let (sides, tail) =
                ([size.people, size.cases].map(f64::from), simulation.goal.confidence.tail());
            let power = if is_wrong_side { 0.0 } else { parts.power(sides, effect, tail) };
            return Ok(Tried { size, power, replications: None, least_power: power });
        }
        let reached = simulation.count(self.verdict, size, replications)?;
        let least_power = exact::lower(reached, replications, SHORTFALL_CHANCE)?;
        Ok(Tried {
            size,
            power: reached as f64 / replications as f64,
            replications: Some(replications),
            least_power,
        })
    }
}

/// The least number from 2 to `most` that `suffices`, to one part in `steps`. It strides away from
/// `start` until the answer is bracketed, and then halves the bracket.
fn bisect(
    [start, mut stride, most]: [u32; 3],
    steps: u32,
    suffices: impl Fn(u32) -> Result<Option<Tried>>,
) -> Result<Option<(u32, Tried)>> {
    let (mut too_few, mut plenty, mut number) = (1, None, start.min(most));
    loop {
        match suffices(number)? {
            Some(tried) => plenty = Some((number, tried)),
            None => too_few = number,
        }
        number = match plenty {
            None if too_few == most => return Ok(None),
            None => (too_few + stride).min(most),
            Some((found, _)) if found - too_few <= (found / steps).max(1) => return Ok(plenty),
            Some((found, _)) => too_few.midpoint(found).max(found.saturating_sub(stride)),
        };
        stride = (2 * stride).min(most);
    }
}
