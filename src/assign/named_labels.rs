//! Finding the label that a text names among its words.

use foldhash::{HashMap, HashSet};

/// A longer label is a text of its own, which only an equal cell gives away.
const MOST_WORDS: usize = 8;

pub(super) struct NamedLabels {
    /// The place of each label, by its words.
    places: HashMap<Vec<String>, usize>,
    first_words: HashSet<String>,
}

impl NamedLabels {
    pub(super) fn new(labels: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let labels = labels.map(|label| words(label.as_ref())).zip(0..);
        let places: HashMap<_, _> = labels.filter(|it| it.0.len() <= MOST_WORDS).collect();
        Self { first_words: places.keys().filter_map(|it| it.first().cloned()).collect(), places }
    }

    /// The place of the label that `text` names more often than any other. Where one label is part
    /// of another, as in `not spam`, the longer counts.
    pub(super) fn find(&self, text: &str) -> Option<usize> {
        let (words, mut times) = (words(text), HashMap::<usize, usize>::default());
        let mut rest = &words[..];
        while let Some(first) = rest.first() {
            let most =
                if self.first_words.contains(first) { rest.len().min(MOST_WORDS) } else { 0 };
            let found = (1..=most).rev().find_map(|it| Some((it, *self.places.get(&rest[..it])?)));
            found.iter().for_each(|&(_, label)| *times.entry(label).or_default() += 1);
            rest = &rest[found.map_or(1, |(length, _)| length)..];
        }
        let most = *times.values().max()?;
        let mut commonest = times.into_iter().filter(|it| it.1 == most).map(|it| it.0);
        commonest.next().filter(|_| commonest.next().is_none())
    }
}

/// Runs of letters and runs of digits. A sign is a word of its own, so that `+ve` differs from
/// `-ve`, and so is each character of the scripts that have no spaces.
fn words(text: &str) -> Vec<String> {
    let letters: Vec<char> = text.to_lowercase().chars().collect();
    let is_spaced = |c: &char| c.is_alphabetic() && *c < '\u{2e80}';
    let runs = letters
        .chunk_by(|a, b| is_spaced(a) && is_spaced(b) || a.is_ascii_digit() && b.is_ascii_digit());
    runs.filter(|run| !run[0].is_whitespace() && run[0] != '_').map(String::from_iter).collect()
}
