//! The rows of a study, checked once for the whole file.

use aided_core::Condition;

use super::by_person::{RowSide, RowsByPerson, prefetch};
use super::known_labels::KnownLabels;
use super::labels::Labels;
use super::order_column::read_order;
use super::outcomes::OutcomeColumns;
use super::{StudyOptions, fields};
use crate::base::error::Result;
use crate::base::line::Line;
use crate::base::note::Note;
use crate::table::{BadRows, Binding, Column, Numbers, Table, fold, is_no_value, quoted};

pub(super) struct Rows {
    pub table: Table,
    pub person: Column,
    pub case: Column,
    pub labels: Labels,
    pub order: Option<Numbers>,
    /// By condition.
    pub seconds: [Option<Numbers>; 2],
    pub outcomes: OutcomeColumns,
    pub is_totals: bool,
    /// Whether `labels` are the file's own, so that their spelling can show anything.
    pub has_labels: bool,
    pub all: RowsByPerson,
    pub notes: Vec<Note>,
}

impl Rows {
    pub(super) fn new(
        table: Table,
        binding: &Binding,
        options: &StudyOptions,
        known: &KnownLabels,
    ) -> Result<Self> {
        let field = |name| binding.field(&table, name);
        let required = |name| binding.required(&table, name);
        let (person, reference) = (required("person")?, field("reference")?);
        // A file of totals has one row for each person and condition, as if there were one case.
        let (is_totals, case) = match field("case")? {
            Some(case) => (false, case),
            None => (true, person.with_texts(|_| "total")),
        };
        let mut bad = BadRows::default();
        for (column, name) in
            [(Some(&person), "person"), (Some(&case), "case"), (reference.as_ref(), "reference")]
        {
            column.iter().for_each(|column| column.require(name, &mut bad));
        }
        let (rows, people) = (0..table.rows(), person.values().len());
        let (all, [without, with], seconds) = if let Some(condition) = field("condition")? {
            let conditions = fields::conditions(&table, &condition, options, &mut bad)?;
            let codes = condition.codes();
            let decisions =
                rows.filter_map(|row| Some(RowSide::new(row, conditions[codes[row] as usize]?)));
            let decision = field("decision")?;
            let seconds = field("seconds")?.map(|column| column.read_durations(&mut bad));
            (
                RowsByPerson::new(decisions, person.codes(), people),
                [decision.clone(), decision],
                [seconds.clone(), seconds],
            )
        } else {
            let was_asked = sides_asked(&table, binding, options);
            let decisions = rows.flat_map(|row| {
                [Condition::Without, Condition::With].map(|condition| RowSide::new(row, condition))
            });
            let decisions = decisions.filter(|at| was_asked(at.row(), at.side()));
            let seconds = [field("seconds_without")?, field("seconds_with")?]
                .map(|column| column.map(|column| column.read_durations(&mut bad)));
            (
                RowsByPerson::new(decisions, person.codes(), people),
                [field("decision_without")?, field("decision_with")?],
                seconds,
            )
        };
        let order = field("order")?.map(|column| read_order(&column, &mut bad));
        let outcomes = OutcomeColumns::new(&table, binding, options, &mut bad)?;
        let has_labels = with.is_some() && options.outcomes.loss.is_none();
        let columns = match field("correct")? {
            _ if has_labels => [without, with, reference.clone(), field("output")?],
            Some(correct) => as_labels(&correct, &mut bad),
            None => Default::default(),
        };
        let labels = Labels::new(columns, options.read.fold_labels, has_labels.then_some(known));
        let mut notes = [table.notes(), binding.notes()].concat();
        notes.extend(
            [&order, &seconds[0], &seconds[1]].into_iter().flatten().filter_map(Numbers::note),
        );
        notes.dedup();
        let mut rows = Self {
            table,
            person,
            case,
            labels,
            order,
            seconds,
            outcomes,
            is_totals,
            has_labels,
            all,
            notes,
        };
        rows.pair_up(&mut bad);
        match reference.filter(|_| !is_totals) {
            Some(reference) if options.reference_per_row => {
                rows.refuse_false_pairs(&reference, &mut bad)
            }
            Some(reference) => rows.refuse_two_references(&reference, &mut bad),
            None => {}
        }
        bad.finish(rows.table.name()).map(|()| rows)
    }

    /// Moves the decisions of each pair side by side, and refuses a decision that is given twice.
    fn pair_up(&mut self, bad: &mut BadRows) {
        let cases = self.case.codes();
        // For each case: the last person to meet it, and that meeting's place in `meetings`.
        let mut last_met = vec![(u32::MAX, 0u32); self.case.values().len()];
        let mut meetings: Vec<[Option<RowSide>; 2]> = Vec::new();
        let mut start = 0;
        for &(person, end) in &self.all.people {
            let own = &mut self.all.decisions[std::mem::replace(&mut start, end)..end];
            prefetch(&[cases], own);
            meetings.clear();
            for &decision in own.iter() {
                let row = decision.row();
                let (met_by, place) = &mut last_met[cases[row] as usize];
                if *met_by != person {
                    (*met_by, *place) = (person, meetings.len() as u32);
                    meetings.push([None; 2]);
                }
                let slots = &mut meetings[*place as usize];
                let first = slots[decision.side()].get_or_insert(decision).row();
                // Both decisions of a wide row repeat together, and make one fault.
                let is_reported =
                    || decision.side() == 1 && slots[0].is_some_and(|other| other.row() == first);
                if first != row && !is_reported() {
                    let [person, case] = [self.person.text(row), self.case.text(row)];
                    if !person.is_empty() && !case.is_empty() {
                        bad.add(self.table.line(row), || {
                            repeated(
                                person,
                                (!self.is_totals).then_some(case),
                                self.table.line(first),
                            )
                        });
                    }
                }
            }
            if meetings.len() < own.len() {
                own.iter_mut()
                    .zip(meetings.iter().flatten().flatten())
                    .for_each(|(slot, decision)| *slot = *decision);
            }
        }
    }

    /// References may differ from person to person. Within a pair they show two cases with one id.
    fn refuse_false_pairs(&self, references: &Column, bad: &mut BadRows) {
        let cases = self.case.codes();
        for pair in self.all.people().flat_map(|(_, own)| own.windows(2)) {
            let [first, second] = [pair[0].row(), pair[1].row()];
            let [there, here] = [first, second].map(|row| references.text(row));
            if cases[first] == cases[second] && there != here && fold(there) != fold(here) {
                bad.add(self.table.line(second), || {
                    let [case, person, here, there] =
                        [self.case.text(second), self.person.text(second), here, there].map(quoted);
                    let cause = format!(
                        "person {person} has case {case} with the reference {here} here and {there} on line {}, so these are two cases",
                        self.table.line(first)
                    );
                    (cause, "give different cases different ids, since one person's two rows on a case count as a pair")
                });
            }
        }
    }

    /// Spellings of one reference are left to the note on spelling.
    fn refuse_two_references(&self, references: &Column, bad: &mut BadRows) {
        const NONE: u32 = u32::MAX;
        let families: Vec<String> = references.values().iter().map(fold).collect();
        let mut firsts = vec![(NONE, NONE); self.case.values().len()];
        for (row, (&case, &code)) in self.case.codes().iter().zip(references.codes()).enumerate() {
            let (first, first_code) = &mut firsts[case as usize];
            if *first_code == code
                || *first != NONE && families[*first_code as usize] == families[code as usize]
            {
                continue;
            }
            let reference = |row| references.text(row);
            if reference(row).is_empty() || self.case.text(row).is_empty() {
                continue;
            }
            if *first == NONE {
                (*first, *first_code) = (row as u32, code);
                continue;
            }
            bad.add(self.table.line(row), || {
                let first = *first as usize;
                let [case, here, there] =
                    [self.case.text(row), reference(row), reference(first)].map(quoted);
                let line = self.table.line(first);
                let cause =
                    format!("case {case} has the reference {here} here and {there} on line {line}");
                (
                    cause,
                    "give each case one reference, or add --reference-per-row if they truly differ",
                )
            });
        }
    }
}

/// Whether a side of a wide row is a decision. With `--absent-by-design`, one that was left empty
/// beside one that was filled in is like a row that a long file does not have.
fn sides_asked(
    table: &Table,
    binding: &Binding,
    options: &StudyOptions,
) -> impl Fn(usize, usize) -> bool + use<> {
    let references = binding.source(table, "reference").and_then(|name| table.column(name));
    let is_label =
        |text: &str| references.is_some_and(|it| it.values().iter().any(|label| label == text));
    let is_filled = ["without", "with"].map(|side| {
        let mut is_filled = vec![!options.read.absent_by_design; table.rows()];
        let fields =
            ["decision", "score", "seconds"].into_iter().filter(|_| options.read.absent_by_design);
        for column in
            fields.filter_map(|it| table.column(binding.source(table, &format!("{it}_{side}"))?))
        {
            let is_answer =
                Vec::from_iter(column.values().iter().map(|it| !is_no_value(it) || is_label(it)));
            column.filled().for_each(|(row, code)| is_filled[row] |= is_answer[code as usize]);
        }
        is_filled
    });
    move |row, side| is_filled[side][row] || !is_filled[1 - side][row]
}

/// Whether each row of a `correct` column is right, unless it is missing.
pub(super) fn read_correct(correct: &Column, bad: &mut BadRows) -> Vec<Option<bool>> {
    const WORDS: [(Option<bool>, &[&str]); 3] = [
        (None, &[""]),
        (Some(true), &["true", "yes", "1", "y", "t", "correct", "right"]),
        (Some(false), &["false", "no", "0", "n", "f", "incorrect", "wrong"]),
    ];
    correct.words(&WORDS, bad)
}

/// A `correct` column as decisions, against a reference that is always `right`.
fn as_labels(correct: &Column, bad: &mut BadRows) -> [Option<Column>; 4] {
    let answers = read_correct(correct, bad);
    let decisions =
        correct.with_texts(|row| answers[row].map_or("", |it| if it { "right" } else { "wrong" }));
    [Some(decisions.clone()), Some(decisions), Some(correct.with_texts(|_| "right")), None]
}

/// A file of totals has no `case`.
fn repeated(person: &str, case: Option<&str>, first_line: Line) -> (String, &'static str) {
    let person = quoted(person);
    match case.map(quoted) {
        Some(case) => (
            format!(
                "person {person} already decided case {case} in this condition on line {first_line}"
            ),
            "keep one row for each person, case and condition; --where can choose one round",
        ),
        None => (
            format!("person {person} already has a row in this condition on line {first_line}"),
            "name the column of cases with `--map case=COLUMN`, or keep one total for each person and condition",
        ),
    }
}
