//! Whether a column gives away what people must not know, to judge by its cells alone.

use std::hash::{BuildHasher, Hash};

use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};
use statrs::function::factorial::{ln_binomial, ln_factorial};

use super::cases::CaseList;
use super::named_labels::NamedLabels;
use crate::table::{Column, fold};

/// A column may leave one in so many of the errors of a blind guess, and still give a secret away.
const BLIND_ERRORS_PER_MISS: usize = 10;
/// A looser match counts only if chance alone would seldom make it, which spares small files.
const MOST_CHANCE: f64 = 0.01;
/// With fewer cases, even an exact match of two different spellings says nothing.
const FEWEST_CASES: usize = 4;
/// Groups that are smaller on average are the cases themselves, which go with any labels.
const SMALLEST_GROUPS: usize = 3;
const LEAST_CORRELATION: f64 = 0.99;
/// A number may have this many other characters around it, as in `p=0.9` or `case-12`.
const MOST_AROUND_NUMBER: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Leak {
    Reference,
    Output,
    OutputIsRight,
}

/// Something that people must not know, for the cases of which it is known.
struct Secret {
    kind: Leak,
    rows: Vec<usize>,
    /// For each of `rows`, its place in `labels`.
    classes: Vec<usize>,
    /// Each label as it is written, by its folded form.
    labels: IndexMap<String, String>,
    /// How many of `rows` each class has.
    sizes: Vec<usize>,
}

/// For each of a secret's rows, whether a column tells its class.
type Hits = Vec<bool>;

pub(super) struct Secrets {
    all: Vec<Secret>,
    /// The rows whose output is wrong. None if the list cannot tell.
    wrong_outputs: Option<HashSet<usize>>,
}

impl Secrets {
    pub(super) fn of(list: &CaseList) -> Self {
        let labels = |column: &Option<Column>| -> Vec<(usize, String)> {
            let filled = column.iter().flat_map(|it| it.filled().map(move |(row, _)| (row, it)));
            filled.map(|(row, column)| (row, column.text(row).into())).collect()
        };
        let (references, outputs) = (labels(&list.reference), labels(&list.output));
        let output_of: HashMap<usize, &String> = outputs.iter().map(|it| (it.0, &it.1)).collect();
        let is_right =
            |(row, label): &(usize, String)| Some((*row, fold(output_of.get(row)?) == fold(label)));
        let is_right: Vec<(usize, bool)> = references.iter().filter_map(is_right).collect();
        let wrong = is_right.iter().filter(|it| !it.1).map(|it| it.0).collect();
        let all = [
            Secret::new(Leak::Reference, references),
            Secret::new(Leak::Output, outputs),
            Secret::new(Leak::OutputIsRight, is_right.iter().map(|it| (it.0, it.1.to_string()))),
        ];
        Self {
            all: all.into_iter().filter(|secret| !secret.rows.is_empty()).collect(),
            wrong_outputs: (!is_right.is_empty()).then_some(wrong),
        }
    }

    /// What `column` gives away and how, as the end of a sentence.
    pub(super) fn given_away_by(&self, column: &Column, is_seen_unaided: bool) -> Option<String> {
        self.all.iter().find_map(|secret| {
            // What comes with the output may repeat it, and so match the reference wherever that is
            // right. It tells more if it does over half as well where the output is wrong.
            let tells_more = |hits: &Hits| match (secret.kind, &self.wrong_outputs) {
                _ if is_seen_unaided => true,
                (Leak::Output, _) => false,
                (Leak::OutputIsRight, _) => true,
                (Leak::Reference, None) => hits.iter().all(|&hit| hit),
                (Leak::Reference, Some(wrong)) => {
                    let rows = secret.rows.iter().zip(hits);
                    let on_wrong = rows.filter(|(row, hit)| **hit && wrong.contains(row)).count();
                    2 * on_wrong * hits.len() > wrong.len() * (hits.len() - misses(hits))
                }
            };
            let cells: Vec<&str> = secret.rows.iter().map(|&row| column.text(row)).collect();
            type Test = fn(&Secret, &[&str]) -> Option<Hits>;
            let tests: [(Test, &str); 3] = [
                (Secret::is_named_in, "its cells name it"),
                (Secret::is_coded_by, "its values are a code for it"),
                (Secret::is_ordered_by, "the size of its numbers tells it"),
            ];
            let (_, how) = tests
                .iter()
                .find(|(test, _)| test(secret, &cells).as_ref().is_some_and(tells_more))?;
            let what = match secret.kind {
                Leak::Reference => "the reference",
                Leak::Output => "the output on unaided rows",
                Leak::OutputIsRight => "whether the output is right",
            };
            Some(format!("{what}: {how}"))
        })
    }

    /// Whether every cell of `column` is a label that the references or outputs use.
    pub(super) fn are_labels(&self, column: &Column) -> bool {
        let is_label = |text: &str| self.all.iter().any(|it| it.labels.contains_key(&fold(text)));
        column.filled().next().is_some()
            && column.values().iter().all(|text| text.is_empty() || is_label(text))
    }
}

impl Secret {
    fn new(kind: Leak, known: impl IntoIterator<Item = (usize, String)>) -> Self {
        let mut labels = IndexMap::new();
        let (rows, classes): (Vec<_>, Vec<_>) =
            known.into_iter().map(|(row, it)| (row, labels.insert_full(fold(&it), it).0)).unzip();
        let mut sizes = vec![0; labels.len()];
        classes.iter().for_each(|&class| sizes[class] += 1);
        Self { kind, rows, classes, labels, sizes }
    }

    /// Cells that are the label, or have it among their words.
    fn is_named_in(&self, cells: &[&str]) -> Option<Hits> {
        if self.kind == Leak::OutputIsRight {
            return None;
        }
        let finder = NamedLabels::new(self.labels.values());
        let equal: Vec<_> = cells.iter().map(|it| self.labels.get_index_of(&fold(it))).collect();
        let named: Vec<Option<usize>> = cells
            .iter()
            .zip(&equal)
            .map(|(cell, equal)| equal.or_else(|| finder.find(cell)))
            .collect();
        let hits = self.hits(named.iter().copied());
        let is_exact = misses(&hits) == 0
            && (equal.iter().all(Option::is_some)
                || self.labels.len() > 1 && cells.len() >= FEWEST_CASES);
        // A text that names a label only now and then gives it away too, if that one is the truth.
        let naming = named.iter().flatten().count();
        let errors = misses(&hits) - (cells.len() - naming);
        let is_often =
            if self.has_groups() { 4 * naming >= cells.len() } else { self.is_close(&hits) };
        let ln_share = |(class, _): (&usize, _)| self.share(*class).ln();
        let ln_chance =
            self.classes.iter().zip(&hits).filter(|it| *it.1).map(ln_share).sum::<f64>()
                + ln_binomial(naming as u64, errors as u64);
        // One label that is named on most rows, whatever they are, is a blind guess.
        let beats_blind =
            errors * BLIND_ERRORS_PER_MISS * cells.len() <= naming * self.blind_errors();
        (is_exact || is_often && beats_blind && ln_chance < MOST_CHANCE.ln()).then_some(hits)
    }

    /// Values that each go with one class. So may their letters alone, as in `pos_017`, or their
    /// being empty, or the half in which a probability lies.
    fn is_coded_by(&self, cells: &[&str]) -> Option<Hits> {
        let letters = |cell: &&str| String::from_iter(cell.chars().filter(|it| it.is_alphabetic()));
        let half =
            |cell: &&str| number(cell).filter(|it| (0.0..=1.0).contains(it)).map(|it| it >= 0.5);
        let halves = || cells.iter().map(half).collect::<Option<Vec<bool>>>();
        self.is_grouped_by(cells.iter())
            .or_else(|| self.is_grouped_by(cells.iter().map(letters)))
            .or_else(|| self.is_grouped_by(cells.iter().map(|cell| cell.is_empty())))
            .or_else(|| self.is_grouped_by(halves().filter(|_| self.kind == Leak::Output)?))
    }

    fn is_grouped_by(&self, keys: impl IntoIterator<Item: Hash + Eq>) -> Option<Hits> {
        let mut known = IndexSet::new();
        let groups: Vec<usize> = keys.into_iter().map(|key| known.insert_full(key).0).collect();
        let mut counts = HashMap::<(usize, usize), usize>::default();
        // For each group, the size of its largest class, and that class.
        let mut largest = vec![(0, 0); known.len()];
        for (&group, &class) in groups.iter().zip(&self.classes) {
            let count = counts.entry((group, class)).or_default();
            *count += 1;
            largest[group] = largest[group].max((*count, class));
        }
        let hits = self.hits(groups.iter().map(|&group| Some(largest[group].1)));
        let cases = groups.len();
        let is_one_to_one = misses(&hits) == 0
            && known.len() == self.labels.len()
            && cases >= FEWEST_CASES
            && (2..=cases * 3 / 4).contains(&known.len());
        let is_no_accident = || {
            // Groups of one size are as likely to agree, so each size is worked out once.
            let mut ln_chances = HashMap::default();
            let ln_agree = |&(size, _): &(usize, _)| {
                let shares = (0..self.sizes.len()).map(|it| self.share(it).powf(size as f64));
                *ln_chances.entry(size).or_insert_with(|| shares.sum::<f64>().ln())
            };
            is_unlikely(largest.iter().map(ln_agree).sum(), &hits)
        };
        let are_groups = known.len() * SMALLEST_GROUPS <= cases;
        (is_one_to_one || are_groups && self.is_close(&hits) && is_no_accident()).then_some(hits)
    }

    /// Numbers that put the classes one after another, or that rise or fall with numeric labels.
    fn is_ordered_by(&self, cells: &[&str]) -> Option<Hits> {
        let numbers: Vec<Option<f64>> = cells.iter().map(|cell| number(cell)).collect();
        let mut sorted: Vec<(f64, usize)> =
            numbers.iter().zip(0..).filter_map(|(it, place)| Some(((*it)?, place))).collect();
        // The order of the list must not settle ties, since people never see it.
        let scrambled = |place: usize| foldhash::quality::FixedState::default().hash_one(place);
        sorted
            .sort_by(|a, b| a.0.total_cmp(&b.0).then_with(|| scrambled(a.1).cmp(&scrambled(b.1))));
        // Nor do they know whether a list that is merely numbered was sorted by its labels.
        if 2 * sorted.len() < cells.len() || sorted.windows(2).all(|it| it[1].0 - it[0].0 == 1.0) {
            return None;
        }
        if !self.has_groups() {
            let label = |place: usize| number(&self.labels[self.classes[place]]);
            let pairs = sorted.iter().map(|&(number, place)| Some((number, label(place)?)));
            let is_line =
                correlation(&pairs.collect::<Option<Vec<_>>>()?).abs() >= LEAST_CORRELATION;
            return (is_line && sorted.len() >= 2 * FEWEST_CASES).then(|| vec![false; cells.len()]);
        }
        let mut ranks = vec![Vec::new(); self.sizes.len()];
        sorted.iter().zip(0..).for_each(|(it, rank)| ranks[self.classes[it.1]].push(rank));
        let mut classes = Vec::from_iter(0..ranks.len());
        classes.sort_by_key(|&class| ranks[class].get(ranks[class].len() / 2).copied());
        let in_turn = classes.iter().flat_map(|&class| ranks[class].iter().map(move |_| class));
        let mut hits = vec![false; cells.len()];
        sorted.iter().zip(in_turn).for_each(|(it, class)| hits[it.1] = self.classes[it.1] == class);
        let hits_of_numbers = Vec::from_iter(sorted.iter().map(|it| hits[it.1]));
        let ln_orders = |count: usize| ln_factorial(count as u64);
        let ln_chance = ln_orders(ranks.len()) - ln_orders(sorted.len())
            + ranks.iter().map(|it| ln_orders(it.len())).sum::<f64>();
        let tells = self.is_close(&hits_of_numbers) && is_unlikely(ln_chance, &hits_of_numbers);
        tells.then_some(hits)
    }

    fn hits(&self, guesses: impl Iterator<Item = Option<usize>>) -> Hits {
        guesses.zip(&self.classes).map(|(guess, &class)| guess == Some(class)).collect()
    }

    fn share(&self, class: usize) -> f64 {
        self.sizes[class] as f64 / self.rows.len() as f64
    }

    /// Whether the labels are classes that many cases share.
    fn has_groups(&self) -> bool {
        self.labels.len() * SMALLEST_GROUPS <= self.rows.len()
    }

    /// The errors of always guessing the commonest class.
    fn blind_errors(&self) -> usize {
        self.rows.len() - self.sizes.iter().max().unwrap_or(&0)
    }

    fn is_close(&self, hits: &Hits) -> bool {
        self.labels.len() > 1 && misses(hits) * BLIND_ERRORS_PER_MISS <= self.blind_errors()
    }
}

/// `ln_chance` is that of a perfect match, and the misses could have fallen anywhere.
fn is_unlikely(ln_chance: f64, hits: &Hits) -> bool {
    ln_chance + ln_binomial(hits.len() as u64, misses(hits) as u64) < MOST_CHANCE.ln()
}

fn misses(hits: &Hits) -> usize {
    hits.iter().filter(|hit| !**hit).count()
}

fn number(cell: &str) -> Option<f64> {
    let digits = cell.trim_matches(|c: char| !c.is_ascii_digit());
    let parse = |text: &str| text.replace(',', ".").parse::<f64>().ok().filter(|it| it.is_finite());
    let is_short = cell.len() - digits.len() <= MOST_AROUND_NUMBER;
    is_short.then(|| parse(cell.trim_end_matches(['%', ' '])).or_else(|| parse(digits)))?
}

fn correlation(pairs: &[(f64, f64)]) -> f64 {
    use statrs::statistics::Statistics;
    let (xs, ys): (Vec<f64>, Vec<f64>) = pairs.iter().copied().unzip();
    xs.iter().covariance(ys.iter()) / (xs.std_dev() * ys.std_dev())
}
