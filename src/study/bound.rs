//! From values to an interval. A report runs this on one study, and an audit on millions.

use super::counts::Count;
use super::values::{Fills, Values};
use crate::base::error::{Error, Result};
use crate::interval::bootstrap::Bootstrap;
use crate::interval::naive::Naive;
use crate::interval::student::Student;
use crate::interval::{Interval, MeanSolver, Method, Scale, exact, joint, median, serfling};

/// An estimate and its interval, before they are scaled to the units of their outcome.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bounded {
    pub estimate: f64,
    /// The estimate with missing decisions filled each way.
    pub fills: [f64; 2],
    pub interval: Interval,
    pub people: usize,
    /// Only a method that is built on one has it.
    pub se: Option<f64>,
}

/// An interval, or why the values give none, in whole sentences.
pub(super) type Found = Result<Bounded, &'static str>;

const NOBODY: &str = "Nobody made a decision that this metric counts.";
/// Stands until [`Bounder::finish`] has solved for the bounds.
const PENDING: Interval = Interval { lower: f64::NAN, upper: f64::NAN };

/// One method. Studies are pushed one by one and finished together, so that their bounds can share
/// SIMD lanes. Once its buffers have grown it allocates nothing.
pub(crate) struct Bounder {
    way: Way,
    tail: f64,
    is_of_two_groups: bool,
    /// The range of the values of the studies that wait.
    scale: Scale,
    found: Vec<Found>,
    is_finished: bool,
}

enum Way {
    Mean(Box<MeanSolver>),
    Joint,
    Student(Student),
    Bootstrap(Bootstrap),
    Naive(Naive),
    Exact,
    OrderStatistic,
    Serfling,
}

impl Bounded {
    pub(super) fn between(fills: [f64; 2], interval: Interval, people: usize) -> Self {
        Self { estimate: fills[0].midpoint(fills[1]), fills, interval, people, se: None }
    }

    pub(super) fn at(estimate: f64, interval: Interval, people: usize) -> Self {
        Self { estimate, fills: [estimate; 2], interval, people, se: None }
    }
}

impl Values {
    /// The interval of one study.
    pub(super) fn bound(&mut self, method: Method, tail: f64) -> Result<Found> {
        let mut bounder = Bounder::new(method, self.is_of_two_groups, tail)?;
        bounder.push(self)?;
        Ok(bounder.finish()?[0])
    }
}

impl Bounder {
    /// Fails for a method that reads more than [`Values`].
    pub(crate) fn new(method: Method, is_of_two_groups: bool, tail: f64) -> Result<Self> {
        // A bound on a difference holds when a bound of each group does. The groups are independent,
        // so each may miss with the chance 1 − √(1 − tail).
        let tail_of_mean = if is_of_two_groups { tail / (1.0 + (1.0 - tail).sqrt()) } else { tail };
        let way = match (method, method.for_means()) {
            (_, Some(method)) => Way::Mean(Box::new(MeanSolver::new(method, tail_of_mean))),
            (Method::Joint, _) => Way::Joint,
            (Method::T, _) => Way::Student(Student::new(tail)),
            (Method::Bootstrap, _) => Way::Bootstrap(Bootstrap::new(tail)),
            (Method::Naive, _) => Way::Naive(Naive::new(tail)),
            (Method::Exact, _) => Way::Exact,
            (Method::OrderStatistic, _) => Way::OrderStatistic,
            (Method::Serfling, _) => Way::Serfling,
            _ => {
                return Err(Error::new(format!(
                    "`{}` gives no interval for this metric",
                    method.name()
                )));
            }
        };
        Ok(Self {
            way,
            tail,
            is_of_two_groups,
            scale: Scale::RATE,
            found: Vec::new(),
            is_finished: false,
        })
    }

    /// The studies between two calls of [`Self::finish`] must have one scale.
    pub(crate) fn push(&mut self, values: &mut Values) -> Result<()> {
        if std::mem::take(&mut self.is_finished) {
            self.found.clear();
            if let Way::Mean(solver) = &mut self.way {
                solver.clear();
            }
        }
        let (tail, scale, fills) = (self.tail, values.scale, values.estimate_range());
        let Values { own, others, pooled, split_variance, .. } = values;
        let others = Some(others).filter(|_| self.is_of_two_groups);
        let sizes = [own.people(), others.as_ref().map_or(1, |others| others.people())];
        let people = sizes[0] + if self.is_of_two_groups { sizes[1] } else { 0 };
        self.scale = scale;
        let found = match (&mut self.way, others) {
            (Way::Mean(_) | Way::Joint | Way::Serfling, None) if sizes[0] == 0 => Err(NOBODY),
            (Way::Mean(_) | Way::Joint, Some(_)) if sizes.contains(&0) => {
                Err("In one of the two groups, nobody made a decision that this metric counts.")
            }
            (Way::Mean(solver), others) => {
                for Fills { low, high, grouped, .. } in std::iter::once(own).chain(others) {
                    solver.push([low, high], scale, grouped)?;
                }
                Ok(Bounded::between(fills, PENDING, people))
            }
            (Way::Joint, Some(others)) => {
                Ok(Bounded::between(fills, jointly([own, others], scale, tail)?, people))
            }
            (Way::Joint, None) => Err("`joint` needs two groups."),
            (Way::Serfling, _) => {
                let reach = serfling::half_width(*split_variance, people as f64, tail);
                let interval = Interval { lower: fills[0] - reach, upper: fills[1] + reach };
                Ok(Bounded::between(fills, scale.cut(interval), people))
            }
            (Way::Student(student), others) => {
                let others = others.map(|others| &others.known[..]);
                let range = if others.is_some() { scale.of_difference() } else { scale };
                let people = own.known.len() + others.map_or(0, <[f64]>::len);
                let found = student.interval(&own.known, others).map(|it| Bounded {
                    se: Some(it.se),
                    ..Bounded::at(it.mean, range.cut(it.interval), people)
                });
                found.ok_or("`t` needs two people or more in each group, and values that differ.")
            }
            (Way::Bootstrap(bootstrap), _) => {
                let mean = own.known.iter().sum::<f64>() / own.known.len() as f64;
                let found = bootstrap.interval(&own.known);
                found.map(|interval| Bounded::at(mean, interval, own.known.len())).ok_or(NOBODY)
            }
            (Way::Naive(naive), _) => pooled_difference(*pooled, naive).ok_or(NOBODY),
            (Way::Exact, _) => pooled_rate(pooled[0], tail)?,
            (Way::OrderStatistic, _) => median_time(&mut own.known, tail),
        };
        self.found.push(found);
        Ok(())
    }

    /// What was found for each study that was pushed since the last call.
    pub(crate) fn finish(&mut self) -> Result<&[Found]> {
        self.is_finished = true;
        if let Way::Mean(solver) = &mut self.way {
            let scale = self.scale;
            let groups = solver.solve()?.chunks(1 + usize::from(self.is_of_two_groups));
            for (found, groups) in self.found.iter_mut().flatten().zip(groups) {
                let of = |&[low, high]: &[f64; 2]| scale.interval(low, high);
                let own = of(&groups[0]);
                found.interval = groups.get(1).map(of).map_or(own, |others| Interval {
                    lower: own.lower - others.upper,
                    upper: own.upper - others.lower,
                });
            }
        }
        Ok(&self.found)
    }
}

fn jointly(groups: [&Fills; 2], scale: Scale, tail: f64) -> Result<Interval> {
    let shares = |values: &Vec<f64>| Vec::from_iter(values.iter().map(|&it| scale.above_least(it)));
    let [own, others] = groups.map(|group| [&group.low, &group.high].map(shares));
    let Interval { lower, upper } =
        joint::interval([&own[0], &own[1]], [&others[0], &others[1]], tail)?;
    let span = scale.most - scale.least;
    Ok(Interval { lower: span * lower, upper: span * upper })
}

fn pooled_difference([with, without]: [Count; 2], naive: &Naive) -> Option<Bounded> {
    let interval = naive.interval([with, without].map(|count| (count.hits, count.decided)))?;
    let found = Bounded::at(with.share()? - without.share()?, interval, 0);
    Some(Bounded { se: Some(naive.standard_error(interval)), ..found })
}

fn pooled_rate(count: Count, tail: f64) -> Result<Found> {
    let Some(estimate) = count.share() else {
        return Ok(Err("The file has no decision of the kind that this metric counts."));
    };
    let [low, high] = count.fills();
    let interval = Interval {
        lower: exact::lower(low.0, low.1, tail)?,
        upper: exact::upper(high.0, high.1, tail)?,
    };
    let fills = [low, high].map(|(hits, trials)| hits as f64 / trials as f64);
    Ok(Ok(Bounded { fills, ..Bounded::at(estimate, interval, 0) }))
}

fn median_time(seconds: &mut Vec<f64>, tail: f64) -> Found {
    let all = seconds.len();
    seconds.retain(|time| !time.is_nan());
    let missing = all - seconds.len();
    if seconds.is_empty() {
        return Err("The file does not say how long any decision took.");
    }
    let (estimate, interval) = median::with_interval(seconds, missing, tail);
    Ok(Bounded::at(estimate, interval, 0))
}
