//! Gaps in an order that counts positions, each of which may be a lost row.

type IndexMap<K, V> = indexmap::IndexMap<K, V, foldhash::fast::RandomState>;

/// Positions are shared among people, whereas times mostly are not. An order with more different
/// values than this many for each position of the busiest person is taken for times.
const MOST_VALUES_PER_POSITION: usize = 3;

/// For each person, the positions that they lack, up to their last. It is `None` for an order that
/// does not count positions.
///
/// A position that nobody has is no gap. Nor are as many gaps as the person with fewest has, which
/// may be attention checks. Somebody with as many decisions as anybody has lost none, and a decision
/// with no position may fill any gap.
pub(crate) fn gaps_in_order<'a>(
    people: impl Iterator<Item = &'a [f64]> + Clone,
) -> Option<Vec<u32>> {
    let busiest = people.clone().map(<[f64]>::len).max()?;
    // For each position, the last person who had it.
    let mut had_by = IndexMap::<u64, usize>::default();
    let (mut spans, mut known, mut different) = (Vec::new(), 0, 0);
    for (person, positions) in people.enumerate() {
        let (mut filled, mut last) = (0, f64::NEG_INFINITY);
        for &position in positions {
            let is_new =
                position.is_nan() || had_by.insert(position.to_bits(), person) != Some(person);
            filled += usize::from(is_new);
            last = last.max(position);
        }
        if had_by.len() > MOST_VALUES_PER_POSITION * busiest {
            return None;
        }
        (known, different) = (known + positions.len(), different + filled);
        spans.push((filled, last));
    }
    // The two decisions of a pair may share a position. More ties than that make it a coarse clock.
    if 2 * different < known {
        return None;
    }
    let mut all: Vec<f64> = had_by.keys().map(|&bits| f64::from_bits(bits)).collect();
    all.sort_by(f64::total_cmp);
    let gaps = |&(filled, last): &(usize, f64)| {
        all.partition_point(|&position| position <= last).saturating_sub(filled) as u32
    };
    // Somebody who stopped early may not have reached an attention check, so they do not set the allowance.
    let typical = different / spans.len();
    let fewest = spans.iter().filter(|span| span.0 >= typical).map(gaps).min()?;
    let fullest = spans.iter().map(|span| span.0).max()?;
    let lost =
        |span: &(usize, f64)| gaps(span).saturating_sub(fewest).min((fullest - span.0) as u32);
    Some(spans.iter().map(lost).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn gaps(people: &[&[f64]]) -> Option<Vec<u32>> {
        gaps_in_order(people.iter().copied())
    }

    #[test]
    fn only_positions_that_others_have_are_gaps() {
        let whole: &[f64] = &[10.0, 20.0, 30.0, 50.0];
        let others: [&[f64]; 4] = [whole, &[50.0, 20.0], &[10.0, 20.0], &[10.0, f64::NAN, 30.0]];
        assert_eq!(gaps(&others), Some(vec![0, 2, 0, 0]));
    }

    #[test]
    fn gaps_that_everybody_has_are_forgiven() {
        let people: [&[f64]; 4] = [&[1.0, 3.0, 4.0], &[1.0, 2.0, 4.0], &[1.0, 4.0], &[1.0]];
        assert_eq!(gaps(&people), Some(vec![0, 0, 1, 0]));
    }

    #[test]
    fn equal_shares_of_a_numbered_pool_have_no_gaps() {
        assert_eq!(gaps(&[&[1.0, 2.0], &[1.0, 4.0], &[3.0, 4.0]]), Some(vec![0, 0, 0]));
    }

    #[test]
    fn times_and_coarse_clocks_have_no_gaps() {
        assert_eq!(gaps(&[&[1.5, 7.0], &[2.0, 9.0], &[3.0, 8.0], &[4.0, 6.0]]), None);
        assert_eq!(gaps(&[&[1.0, 1.0, 1.0], &[2.0, 2.0, 2.0]]), None);
    }
}
