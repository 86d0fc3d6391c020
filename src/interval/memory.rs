//! Bounds that this thread has solved before. Small studies give the same samples again and again.

use std::cell::RefCell;

use aided_kernels::Result;

const KEY_WORDS: usize = 12;
const SLOT_BITS: u32 = 15;

/// Which bound is wanted. Each has its own meaning for the numbers that follow.
#[derive(Clone, Copy)]
pub(super) enum Bound {
    Betting = 1,
    Bold,
    Gaffke,
    ClopperPearson,
}

thread_local! {
    /// Each slot has a whole key and then its bound. A new bound replaces whatever was in its slot.
    static SLOTS: RefCell<Vec<[u64; KEY_WORDS + 1]>> = RefCell::new(vec![[0; KEY_WORDS + 1]; 1 << SLOT_BITS]);
}

/// What `solve` gives, which must depend on nothing but the other arguments. Long samples seldom
/// come twice, and are always solved.
#[inline]
pub(super) fn recall_or_solve(
    (bound, tail): (Bound, f64),
    pairs: impl ExactSizeIterator<Item = [f64; 2]>,
    solve: impl FnOnce() -> Result<f64>,
) -> Result<f64> {
    if 2 + 2 * pairs.len() > KEY_WORDS {
        return solve();
    }
    let mut entry = [0; KEY_WORDS + 1];
    (entry[0], entry[1]) = (bound as u64, tail.to_bits());
    for (words, pair) in entry[2..].chunks_exact_mut(2).zip(pairs) {
        words.copy_from_slice(&pair.map(f64::to_bits));
    }
    let mix = |hash: u64, word: &u64| {
        (hash.rotate_left(29) ^ word ^ word >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    };
    let slot = (entry[..KEY_WORDS].iter().fold(0, mix) >> (64 - SLOT_BITS)) as usize;
    let known = SLOTS.with_borrow(|slots| slots[slot]);
    if known[..KEY_WORDS] == entry[..KEY_WORDS] {
        return Ok(f64::from_bits(known[KEY_WORDS]));
    }
    let solved = solve()?;
    entry[KEY_WORDS] = solved.to_bits();
    SLOTS.with_borrow_mut(|slots| slots[slot] = entry);
    Ok(solved)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bound_is_recalled_only_for_the_very_same_question() {
        let ask = |kind, pairs: &[[f64; 2]], answer| {
            recall_or_solve(kind, pairs.iter().copied(), || Ok(answer)).unwrap()
        };
        let (usual, pairs) = ((Bound::Gaffke, 0.025), [[0.5, 2.0]; 6]);
        assert_eq!([ask(usual, &pairs[..5], 1.0), ask(usual, &pairs[..5], 2.0)], [1.0, 1.0]);
        assert_eq!([ask(usual, &pairs, 3.0), ask(usual, &pairs, 4.0)], [3.0, 4.0]);
        assert_eq!(ask((Bound::Betting, 0.025), &pairs[..5], 5.0), 5.0);
        assert_eq!(ask((Bound::Gaffke, 0.05), &pairs[..5], 6.0), 6.0);
        // There are more questions than slots, so some must share one.
        for count in (0..100_000).map(f64::from) {
            assert_eq!(ask(usual, &[[0.25, 1.0], [0.5, count]], count), count);
        }
    }
}
