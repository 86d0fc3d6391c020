//! Gaps in an order that counts positions, each of which may be a lost row.

/// An order that spans more steps than this for each decision of the busiest person is taken for times.
const MOST_STEPS_PER_DECISION: f64 = 3.0;

/// For each person, the positions that they lack, up to their last. It is `None` for an order that
/// does not count each person's positions. A decision with no position may fill any gap.
pub(crate) fn gaps_in_order<'a>(
    people: impl Iterator<Item = &'a [f64]> + Clone,
) -> Option<Vec<u32>> {
    let known = || people.clone().flatten().copied().filter(|position| !position.is_nan());
    let (first, last) =
        known().fold((f64::INFINITY, f64::NEG_INFINITY), |(a, b), it| (a.min(it), b.max(it)));
    let step =
        known().filter(|&it| it > first).fold(f64::INFINITY, |step, it| step.min(it - first));
    // Positions may rise in tens. If every second one was lost, their common step is still 1.
    let is_whole = |steps: f64| steps as i64 as f64 == steps;
    let step =
        [step, 1.0].into_iter().find(|step| known().all(|it| is_whole((it - first) / step)))?;
    let (busiest, steps) = (people.clone().map(<[f64]>::len).max()?, (last - first) / step + 1.0);
    if !(step.is_finite() && steps <= MOST_STEPS_PER_DECISION * busiest as f64) {
        return None;
    }
    // For each position, the last person who had it.
    let (mut had_by, mut is_shared, mut all, mut different) =
        (vec![None; steps as usize], false, 0, 0);
    let gaps = Vec::from_iter(people.enumerate().map(|(person, positions)| {
        let (mut filled, mut end) = (0, 0);
        for position in positions {
            let place = (!position.is_nan()).then(|| ((position - first) / step) as usize);
            let earlier = place.and_then(|place| had_by[place].replace(person));
            filled += usize::from(earlier != Some(person));
            is_shared |= earlier.is_some_and(|other| other != person);
            end = end.max(place.map_or(0, |place| place + 1));
        }
        (all, different) = (all + positions.len(), different + filled);
        end.saturating_sub(filled) as u32
    }));
    // The two decisions of a pair may share a position. More ties than that make it a coarse clock.
    (2 * different >= all && (is_shared || gaps.len() == 1)).then_some(gaps)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gaps(people: &[&[f64]]) -> Option<Vec<u32>> {
        gaps_in_order(people.iter().copied())
    }

    #[test]
    fn positions_may_rise_in_any_step() {
        let people: [&[f64]; 4] =
            [&[10.0, 20.0, 30.0, 40.0], &[40.0, 20.0], &[10.0, 20.0], &[10.0, f64::NAN, 30.0]];
        assert_eq!(gaps(&people), Some(vec![0, 2, 0, 0]));
    }

    #[test]
    fn no_gap_is_forgiven_though_everybody_has_one() {
        let people: [&[f64]; 4] = [&[1.0, 2.0, 4.0], &[1.0, 2.0, 4.0], &[1.0, 4.0], &[1.0]];
        assert_eq!(gaps(&people), Some(vec![1, 1, 2, 0]));
    }

    #[test]
    fn times_coarse_clocks_and_one_count_for_everybody_have_no_gaps() {
        assert_eq!(gaps(&[&[1.5, 7.0], &[2.0, 9.0], &[3.0, 8.0], &[4.0, 6.0]]), None);
        assert_eq!(gaps(&[&[1.0, 1.0, 1.0], &[2.0, 2.0, 2.0]]), None);
        assert_eq!(gaps(&[&[1.0, 2.0], &[3.0, 4.0]]), None);
    }
}
