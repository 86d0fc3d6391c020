//! Decisions, references and outputs on one scale, and what their spelling gives away.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::by_person::{RowsByPerson, prefetch};
use super::known_labels::{KnownLabels, follow_references, is_respelling};
use crate::base::line::Line;
use crate::base::wording::counted;
use crate::measure::{Guard, Term};
use crate::study::doubts::StrayLabels;
use crate::table::{Column, fold, is_placeholder, listed, quoted};

/// Two cells hold the same answer exactly when their labels are equal.
pub(super) type Label = u32;

/// Where a label stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum LabelField {
    DecisionWithout,
    DecisionWith,
    Reference,
    Output,
}

impl LabelField {
    pub(super) const ALL: [Self; 4] =
        [Self::DecisionWithout, Self::DecisionWith, Self::Reference, Self::Output];
}

/// By condition.
pub(super) const DECISIONS: [LabelField; 2] =
    [LabelField::DecisionWithout, LabelField::DecisionWith];

pub(super) struct Labels {
    /// By `LabelField`.
    columns: [Option<(Column, Vec<CodeMeaning>)>; 4],
    spellings: Vec<Spelling>,
}

/// What one code of a column stands for.
#[derive(Clone, Copy)]
struct CodeMeaning {
    spelling: u32,
    label: Option<Label>,
    is_stray: bool,
}

/// One column, ready to be read row by row. A column that the file lacks has no rows.
#[derive(Clone, Copy, Default)]
pub(super) struct LabelColumn<'a> {
    pub codes: &'a [u32],
    cells: &'a [CodeMeaning],
}

impl LabelColumn<'_> {
    #[inline]
    pub(super) fn label(self, row: usize) -> Option<Label> {
        self.cells[*self.codes.get(row)? as usize].label
    }

    #[inline]
    pub(super) fn is_stray(self, row: usize) -> bool {
        self.codes.get(row).is_some_and(|&code| self.cells[code as usize].is_stray)
    }
}

struct Spelling {
    text: Box<str>,
    /// None for an empty cell, and for `NA` and the like where no reference uses them.
    label: Option<Label>,
    /// Shared by the spellings that fold alike.
    family: u32,
    /// Whether it is a label that no reference or output of the file uses, and that `--wrong` does not name.
    is_stray: bool,
}

impl Labels {
    /// `columns` are by `LabelField`.
    pub(super) fn new(
        columns: [Option<Column>; 4],
        fold_labels: bool,
        known: Option<&KnownLabels>,
    ) -> Self {
        let references = columns[LabelField::Reference as usize]
            .iter()
            .flat_map(|column| column.values().iter());
        let real_placeholders: HashSet<String> =
            references.filter(|text| is_placeholder(text)).map(fold).collect();
        let (mut spellings, mut places, mut families) =
            (Vec::new(), HashMap::default(), HashMap::default());
        let mut place = |text: &str| {
            *places.entry(Box::<str>::from(text)).or_insert_with(|| {
                let (own, folded) = (spellings.len() as u32, fold(text));
                let is_missing =
                    text.is_empty() || is_placeholder(text) && !real_placeholders.contains(&folded);
                let is_stray = !is_missing && known.is_some_and(|known| !known.contains(&folded));
                let family = *families.entry(folded).or_insert(own);
                let label = (!is_missing).then_some(if fold_labels { family } else { own });
                spellings.push(Spelling { text: text.into(), label, family, is_stray });
                CodeMeaning { spelling: own, label, is_stray }
            })
        };
        let columns = columns.map(|column| {
            column.map(|column| {
                let cells = column.values().iter().map(&mut place).collect();
                (column, cells)
            })
        });
        Self { columns, spellings }
    }

    /// How often a guess is right, if the references have several labels.
    pub(super) fn chance_accuracy(&self) -> Option<f64> {
        let references =
            self.column(LabelField::Reference).cells.iter().filter(|it| it.label.is_some());
        let families =
            HashSet::from_iter(references.map(|it| self.spellings[it.spelling as usize].family));
        (families.len() > 1).then(|| 1.0 / families.len() as f64)
    }

    pub(super) fn has_outputs(&self) -> bool {
        self.columns[LabelField::Output as usize].is_some()
    }

    pub(super) fn column(&self, role: LabelField) -> LabelColumn<'_> {
        let column = self.columns[role as usize].as_ref();
        column
            .map(|(column, cells)| LabelColumn { codes: column.codes(), cells })
            .unwrap_or_default()
    }

    /// The line on which a spelling first stands, which may be in a joined table.
    fn first_line(&self, used: &Use) -> Line {
        let column = self.columns[used.first_role].as_ref();
        column.map_or(0.into(), |(column, _)| column.line(used.first_row))
    }
}

/// Keeps count of the spellings that one study uses.
pub(super) struct Usage<'a> {
    labels: &'a Labels,
    /// By `LabelField`, as is `counts`.
    columns: [LabelColumn<'a>; 4],
    /// For each code, its cells and the first row of one.
    counts: [Vec<(u32, u32)>; 4],
    /// The role and code of each count above zero.
    used: Vec<(usize, usize)>,
    /// How often each stray label met each reference.
    stray_pairs: HashMap<[Label; 2], u32>,
}

#[derive(Clone, Copy)]
struct Use {
    /// By `LabelField`.
    cells: [u32; 4],
    first_row: usize,
    /// The `LabelField` that has it in that row.
    first_role: usize,
}

const UNUSED: (u32, u32) = (0, u32::MAX);

impl<'a> Usage<'a> {
    pub(super) fn new(labels: &'a Labels) -> Self {
        let columns = LabelField::ALL.map(|role| labels.column(role));
        let counts = columns.map(|column| vec![UNUSED; column.cells.len()]);
        Self { labels, columns, counts, used: Vec::new(), stray_pairs: HashMap::default() }
    }

    /// Counts the labels of each decision of `group`, and the references that its stray ones meet.
    pub(super) fn count(&mut self, group: &RowsByPerson) {
        let references = self.columns[LabelField::Reference as usize];
        for (_, own) in group.people() {
            prefetch(&self.columns.map(|column| column.codes), own);
            for at in own {
                let (row, role) = (at.row(), DECISIONS[at.side()]);
                self.add(role, row);
                self.add(LabelField::Reference, row);
                self.add(LabelField::Output, row);
                let decisions = self.columns[role as usize];
                if decisions.is_stray(row)
                    && let Some((label, reference)) =
                        decisions.label(row).zip(references.label(row))
                {
                    *self.stray_pairs.entry([label, reference]).or_default() += 1;
                }
            }
        }
    }

    #[inline(always)]
    fn add(&mut self, role: LabelField, row: usize) {
        let Some(&code) = self.columns[role as usize].codes.get(row) else { return };
        let count = &mut self.counts[role as usize][code as usize];
        if count.0 == 0 {
            self.used.push((role as usize, code as usize));
        }
        *count = (count.0 + 1, count.1.min(row as u32));
    }

    /// What the labels counted since the last call show.
    pub(super) fn take_guards(&mut self) -> (Vec<Guard>, Option<StrayLabels>) {
        let mut uses = BTreeMap::new();
        for (role, code) in self.used.drain(..) {
            let (cells, row) = std::mem::replace(&mut self.counts[role][code], UNUSED);
            let unused = Use { cells: [0; 4], first_row: usize::MAX, first_role: role };
            let used = uses.entry(self.columns[role].cells[code].spelling).or_insert(unused);
            used.cells[role] = cells;
            (used.first_row, used.first_role) =
                (used.first_row, used.first_role).min((row as usize, role));
        }
        let all =
            uses.iter().map(|(&spelling, used)| (&self.labels.spellings[spelling as usize], used));
        let mut all: Vec<_> = all.filter(|(spelling, _)| !spelling.text.is_empty()).collect();
        all.sort_by_key(|(_, used)| used.first_row);
        let (labels, placeholders): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|used| used.0.label.is_some());
        let texts = |used: &[Used<'_>]| listed(used.iter().map(|used| &used.0.text), 5);
        let mut guards = Vec::new();
        guards.extend(clash(&labels, self.labels));
        guards.extend(other_scale(&labels));
        if let Some((_, first)) = placeholders.first() {
            let cells = placeholders.iter().flat_map(|used| used.1.cells).map(u64::from).sum();
            let message = format!(
                "{} counted as missing in {}, the first on line {}. If it is a real answer, give it another name.",
                texts(&placeholders),
                counted(cells, "place", "places"),
                self.labels.first_line(first),
            );
            guards.push(Guard::new("read_as_missing", message, &[]));
        }
        let references = families(&labels, &[LabelField::Reference]);
        let never_right: Vec<_> =
            labels.iter().copied().filter(|used| !references.contains(&used.0.family)).collect();
        if let Some((_, first)) = never_right.first() {
            let message = format!(
                "No reference is {} (from line {}), so that answer always counts as wrong. If it is a slip, mend the file.",
                texts(&never_right),
                self.labels.first_line(first),
            );
            guards.push(Guard::new("label_never_right", message, &[]));
        }
        let is_doubtful = |text: &str| is_placeholder(text) && !text.eq_ignore_ascii_case("none");
        if let Some((spelling, used)) = labels.iter().find(|used| is_doubtful(&used.0.text)) {
            let message = format!(
                "{} (line {}) counts as a label, since a reference uses it. If it means that the reference is unknown, drop those cases with --where.",
                quoted(&spelling.text),
                self.labels.first_line(used),
            );
            guards.push(Guard::new("read_as_label", message, &[]));
        }
        let follow_references = follow_references(
            &std::mem::take(&mut self.stray_pairs).into_iter().collect(),
            references.len(),
        );
        (guards, strays(&labels, follow_references, self.labels))
    }
}

fn strays(labels: &[Used<'_>], follow_references: bool, all: &Labels) -> Option<StrayLabels> {
    /// Free text has as many labels as rows, and a slip among them is not worth the search.
    const MOST_COMPARED: usize = 50;
    let strays = || labels.iter().filter(|used| used.0.is_stray);
    let references: Vec<_> =
        in_roles(labels, &[LabelField::Reference]).take(MOST_COMPARED).collect();
    let respelling = strays().take(MOST_COMPARED).find_map(|(stray, _)| {
        let reference = references.iter().find(|known| is_respelling(&stray.text, &known.text))?;
        Some([stray, reference].map(|spelling| spelling.text.to_string()))
    });
    Some(StrayLabels {
        line: all.first_line(strays().next()?.1),
        labels: strays().map(|used| used.0.text.to_string()).collect(),
        respelling,
        follow_references,
    })
}

type Used<'a> = (&'a Spelling, &'a Use);

fn in_roles<'a>(labels: &[Used<'a>], roles: &[LabelField]) -> impl Iterator<Item = &'a Spelling> {
    labels
        .iter()
        .filter(|used| roles.iter().any(|&role| used.1.cells[role as usize] > 0))
        .map(|used| used.0)
}

fn families(labels: &[Used<'_>], roles: &[LabelField]) -> HashSet<u32> {
    in_roles(labels, roles).map(|spelling| spelling.family).collect()
}

/// Two spellings of one label that count as different labels.
fn clash(labels: &[Used<'_>], all: &Labels) -> Option<Guard> {
    let mut firsts: HashMap<u32, Used<'_>> = HashMap::default();
    labels.iter().find_map(|&used| {
        let first = *firsts.entry(used.0.family).or_insert(used);
        (first.0.label != used.0.label).then(|| {
            let [first, second] = [first, used]
                .map(|(it, used)| format!("{} (line {})", quoted(&it.text), all.first_line(used)));
            let message = format!("{first} and {second} differ only in spelling, and count as different labels. Mend the file, or give --fold-labels.");
            Guard::new("label_spelling", message, &[Term::ComparableLabels])
        })
    })
}

/// A column coded otherwise than the references is always wrong, which can pass for a large gain,
/// or for people who never follow a wrong output.
fn other_scale(labels: &[Used<'_>]) -> Vec<Guard> {
    use LabelField::{DecisionWith, DecisionWithout, Output, Reference};
    let references = families(labels, &[Reference]);
    let answers = families(labels, &[Reference, DecisionWith, DecisionWithout]);
    let is_apart = |role, others: &HashSet<u32>| {
        let own = families(labels, &[role]);
        own.len() > 1 && references.len() > 1 && own.is_disjoint(others)
    };
    let fractions = |role| {
        let is_fraction =
            |text: &str| text.replace(',', ".").parse().is_ok_and(|x: f64| x.fract().abs() > 0.0);
        in_roles(labels, &[role]).filter(|spelling| is_fraction(&spelling.text)).count()
    };
    let is_score = |role| fractions(role) > 2 && fractions(Reference) == 0;
    let examples = |role| listed(in_roles(labels, &[role]).map(|spelling| &spelling.text), 3);
    let suspects =
        [(DecisionWithout, &references), (DecisionWith, &references), (Output, &answers)];
    let mut apart: Vec<LabelField> = suspects
        .into_iter()
        .filter(|&(role, others)| is_apart(role, others) || is_score(role))
        .map(|pair| pair.0)
        .collect();
    apart.dedup_by_key(|role| *role == Output);
    let guard = |role| {
        let (column, term) = match role {
            Output => ("Outputs", Term::ShownOutputs),
            _ => ("Decisions", Term::ComparableLabels),
        };
        let message = format!(
            "{column} ({}) are not on the scale of the references ({}), so they count as wrong. Use the same labels in each column, or turn a score into labels with --cut.",
            examples(role),
            examples(Reference),
        );
        Guard::new("label_scale", message, &[term])
    };
    apart.into_iter().map(guard).collect()
}
