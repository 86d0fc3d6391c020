//! Ids that differ only in letter case, spacing or the spelling of a number.

use std::hash::BuildHasher;

use rayon::prelude::*;

use super::spelling::{fold, fold_case};

/// Writes into `key` a text that is the same for all spellings of one id: `Ann Lee` and `ann_lee`,
/// `7`, `07` and `7.0`, or `P-01` and `p1`.
fn write_key(id: &str, key: &mut String) {
    key.clear();
    let is_decimal = |c: char| c.is_ascii_digit() || "+-.,".contains(c);
    // Most ids are ASCII, and need no folded copy.
    let folded = (!id.is_ascii()).then(|| fold_case(id));
    let id = folded.as_deref().unwrap_or(id);
    if id.chars().all(is_decimal) && !id.bytes().all(|byte| byte.is_ascii_digit()) {
        let number = fold(id);
        let whole = number.split_once('e').and_then(|(digits, zeros)| {
            Some(format!("{digits}{}", "0".repeat(zeros.parse::<u8>().ok()?.into())))
        });
        return key.push_str(whole.as_ref().unwrap_or(&number));
    }
    let (mut letters, mut after_gap) = (id.chars().peekable(), false);
    while let Some(letter) = letters.next() {
        if letter.is_whitespace() || letter == '_' || letter == '-' {
            after_gap = true;
            continue;
        }
        // A gap between digits matters, or `1_10` and `11_0` would be one.
        if std::mem::take(&mut after_gap)
            && letter.is_ascii_digit()
            && key.ends_with(|last: char| last.is_ascii_digit())
        {
            key.push(' ');
        }
        let is_padding = letter == '0'
            && letters.peek().is_some_and(char::is_ascii_digit)
            && !key.ends_with(|last: char| last.is_ascii_digit() || last == '.');
        if !is_padding {
            key.push(letter.to_ascii_lowercase());
        }
    }
}

pub(crate) fn key(id: &str) -> String {
    let mut key = String::new();
    write_key(id, &mut key);
    key
}

/// The first two of `ids` that are spellings of one id. `ids` gives the text at each place below `count`.
pub(crate) fn first_alike<'a>(
    count: usize,
    ids: impl Fn(usize) -> &'a str + Sync,
) -> Option<[String; 2]> {
    // A log can have a million ids, so only their hashes are kept.
    let hasher = foldhash::fast::FixedState::default();
    let hash = |key: &mut String, place: usize| {
        write_key(ids(place), key);
        (hasher.hash_one(key), place as u32)
    };
    let places = (0..count).into_par_iter().with_min_len(4096);
    let mut hashes: Vec<(u64, u32)> = places.map_init(String::new, hash).collect();
    hashes.par_sort_unstable();
    let pairs = hashes.windows(2).filter(|pair| pair[0].0 == pair[1].0);
    let pairs = pairs.map(|pair| [pair[0].1 as usize, pair[1].1 as usize]);
    let alike = pairs.filter(|&[first, second]| key(ids(first)) == key(ids(second)));
    alike.min_by_key(|pair| pair[1]).map(|pair| pair.map(|place| ids(place).into()))
}

/// For each of `ids`, the first that is a spelling of the same id.
pub(crate) fn first_spellings<'a>(ids: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut firsts = foldhash::HashMap::default();
    ids.map(|id| *firsts.entry(key(id)).or_insert(id)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_id_share_a_key_and_other_ids_do_not() {
        let families: [&[&str]; 11] = [
            &["7", "07", "007", "7.0", "+7", "７"],
            &["70", "070", "70.00"],
            &["0", "00", "0.0"],
            &["-7", "-07"],
            &["Ann Lee", "ann_lee", "ANN  LEE", "annlee"],
            &["p1", "P-01", "p 1", "p001"],
            &["p10", "P010"],
            &["1_10", "01 10"],
            &["11_0"],
            &["v1.05"],
            &["v1.5", "V01.5"],
        ];
        for (a, first) in families.iter().enumerate() {
            for (b, second) in families.iter().enumerate() {
                for id in *second {
                    assert_eq!(key(id) == key(first[0]), a == b, "{id} and {}", first[0]);
                }
            }
        }
        let ids = ["b", "a", "c", "A", "B"];
        assert_eq!(first_alike(5, |place| ids[place]), Some(["a".into(), "A".into()]));
        assert_eq!(first_alike(3, |place| ids[place]), None);
    }
}
