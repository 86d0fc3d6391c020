//! The figure against each parameter, with the others as in the worst world.

use serde_json::Value;

use super::prober::{Prober, Studies, World};
use super::record::{Measured, Slice, SlicePoint};
use super::space::{Dimension, Line};
use super::{SLICING, Side};
use crate::audit::Parameters;
use crate::base::error::Result;

/// A range is cut at so many even places, and at the value of the worst world.
const CUTS: u32 = 6;
const MOST_CHOICES: usize = 12;
/// The parameter that matters most is cut again at so many other values of the next.
const FACETS: usize = 2;

pub(super) fn through(
    prober: &mut Prober<'_>,
    worst: &World,
    side: Option<Side>,
) -> Result<Vec<Slice>> {
    let dimensions = &prober.hunt.space.dimensions;
    let cuts = Vec::from_iter(dimensions.iter().zip(&worst.values).map(|it| cuts(it.0, it.1)));
    let faceted = cuts.iter().map(Vec::len).max().filter(|_| cuts.len() > 1).unwrap_or(0);
    let each = prober.hunt.share(SLICING)
        / (cuts.iter().map(Vec::len).sum::<usize>() + FACETS * faceted) as u64;
    let mut slice = |place: usize, facet: Option<(usize, &Value)>| {
        let world = |value: &Value| {
            let mut values = worst.values.clone();
            facet.into_iter().chain([(place, value)]).for_each(|(at, it)| values[at] = it.clone());
            prober.world(values)
        };
        let worlds = Vec::from_iter(cuts[place].iter().filter_map(world));
        let probes =
            prober.probe(&Vec::from_iter(worlds.iter().map(|it| (it, Studies::Fresh(each)))))?;
        let mut points = Vec::new();
        for (World { values, job }, probe) in worlds.iter().zip(probes) {
            let measured = Measured::new(prober.schedule, job, side, &probe.sums_of(side))?;
            points.extend(SlicePoint::new(&values[place], &measured.world));
        }
        let at =
            Parameters::from_iter(facet.map(|(at, it)| (dimensions[at].name.clone(), it.clone())));
        Ok(Slice { parameter: dimensions[place].name.clone(), at, replications: each, points })
    };
    let mut slices = (0..cuts.len()).map(|place| slice(place, None)).collect::<Result<Vec<_>>>()?;
    let mut by_effect =
        Vec::from_iter((0..cuts.len()).filter(|&place| slices[place].points.len() > 1));
    by_effect.sort_by(|&a, &b| slices[b].effect().total_cmp(&slices[a].effect()));
    if let [first, second, ..] = by_effect[..] {
        let others = slices[second]
            .points
            .iter()
            .map(|it| &it.value)
            .filter(|it| **it != worst.values[second]);
        let mut others = Vec::from_iter(others.cloned());
        others.drain(1..others.len().max(FACETS) - 1);
        for value in &others {
            slices.push(slice(first, Some((second, value)))?);
        }
    }
    slices.retain(|slice| slice.points.len() > 1);
    Ok(slices)
}

fn cuts(dimension: &Dimension, worst: &Value) -> Vec<Value> {
    let mut values = match &dimension.line {
        Line::Choices(values) => values.iter().take(MOST_CHOICES).cloned().collect(),
        Line::Numbers(_) => {
            Vec::from_iter((0..CUTS).map(|cut| dimension.at(f64::from(cut) / f64::from(CUTS - 1))))
        }
    };
    values.extend((!values.contains(worst)).then(|| worst.clone()));
    if let Line::Numbers(_) = dimension.line {
        values.sort_by(|a, b| a.as_f64().unwrap_or(0.0).total_cmp(&b.as_f64().unwrap_or(0.0)));
        values.dedup();
    }
    values
}
