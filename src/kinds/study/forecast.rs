//! The interval that more people would give, if they behaved just like those seen so far.

use aided_sim::Tally;
use aided_sim::study::{Quantity, Rate};

use super::estimator::{between_groups, tail_of_each_group};
use super::values::{Count, Fills};
use crate::base::error::Result;
use crate::interval::{Group, Interval, MeanMethod, MeanSolver, Scale, exact, group};
use crate::measure::Measure;

pub(super) const MOST_PEOPLE: u64 = 1_000_000;

/// The fewest people, more than now, at which `enough` holds; `None` if over [`MOST_PEOPLE`].
/// Each person's value lies within `scale`.
pub(super) fn people_needed(
    (quantity, scale): (Quantity, Scale),
    measure: &Measure,
    tallies: &[Tally],
    tail: f64,
    enough: impl Fn(Interval) -> bool,
) -> Result<Option<u64>> {
    let mut projection = project((quantity, scale), measure, tallies, tail);
    let mut suffices = |people: u64| projection(people as f64 / tallies.len() as f64).map(&enough);
    let (mut too_few, mut plenty) = (tallies.len() as u64, MOST_PEOPLE);
    if too_few >= plenty || !suffices(plenty)? {
        return Ok(None);
    }
    while plenty - too_few > 1 {
        let people = too_few.midpoint(plenty).min(2 * too_few);
        *if suffices(people)? { &mut plenty } else { &mut too_few } = people;
    }
    Ok(Some(plenty))
}

/// The interval against how many times as many people there are.
type Projection = Box<dyn FnMut(f64) -> Result<Interval>>;

fn project(
    (quantity, scale): (Quantity, Scale),
    measure: &Measure,
    tallies: &[Tally],
    tail: f64,
) -> Projection {
    let method = measure.method.for_means().unwrap_or_default();
    match quantity {
        Quantity::Pooled(rate) => {
            let fills = Count::pooled(rate, tallies).fills();
            Box::new(move |factor| {
                let scaled = |count: u64| (count as f64 * factor).round() as u64;
                let [low, high] = fills.map(|(hits, trials)| (scaled(hits), scaled(trials)));
                Ok(Interval {
                    lower: exact::lower(low.0, low.1, tail)?,
                    upper: exact::upper(high.0, high.1, tail)?,
                })
            })
        }
        Quantity::GainInStudy => {
            let [low, high] = measure.estimate_range.unwrap_or([-1.0, 1.0]);
            let half_width =
                measure.interval().map_or(1.0, |now| (low - now.lower).max(now.upper - high));
            Box::new(move |factor| {
                Ok(Interval {
                    lower: low - half_width / factor.sqrt(),
                    upper: high + half_width / factor.sqrt(),
                })
            })
        }
        Quantity::GainBetween => {
            let [mut with, mut without] = [Rate::AccuracyWith, Rate::AccuracyWithout].map(|rate| {
                project_mean(
                    (Quantity::PerPerson(rate), Scale::RATE),
                    method,
                    tallies,
                    tail_of_each_group(tail),
                )
            });
            Box::new(move |factor| Ok(between_groups(with(factor)?, without(factor)?)))
        }
        _ => project_mean((quantity, scale), method, tallies, tail),
    }
}

fn project_mean(
    (quantity, scale): (Quantity, Scale),
    method: MeanMethod,
    tallies: &[Tally],
    tail: f64,
) -> Projection {
    let mut fills = Fills::default();
    fills.set(quantity, tallies);
    let grouped = |mut values: Vec<f64>, distance: fn(Scale, f64) -> f64| {
        scale.clamp_all(&mut values);
        let mut groups = Vec::new();
        group(
            &values.into_iter().map(|value| distance(scale, value)).collect::<Vec<_>>(),
            &mut groups,
        );
        groups
    };
    let (low, high) =
        (grouped(fills.low, Scale::above_least), grouped(fills.high, Scale::below_most));
    let mut solver = MeanSolver::new(method, tail);
    Box::new(move |factor| {
        let mut bound = |groups| solver.lower_bound_of_groups(&multiply(groups, factor, method));
        Ok(scale.interval(bound(&low)?, bound(&high)?))
    })
}

/// `gaffke` counts whole people, so for it the running total is rounded.
fn multiply(groups: &[Group], factor: f64, method: MeanMethod) -> Vec<Group> {
    let (mut running, mut dealt) = (0.0, 0.0);
    let scaled = |group: &Group| {
        running += group.count * factor;
        let before = std::mem::replace(
            &mut dealt,
            if method == MeanMethod::Gaffke { running.round() } else { running },
        );
        Group { count: dealt - before, ..*group }
    };
    groups.iter().map(scaled).filter(|group| group.count > 0.0).collect()
}
