//! Holds each decision and output of a file against its reference, which gives the typed table.

use aided_core::{Answer, Condition, Outcome, Output};

use super::by_person::{RowSide, RowsByPerson, prefetch};
use super::labels::{DECISIONS, Label, LabelField, Usage};
use super::renumber::Renumber;
use super::rows::Rows;
use crate::measure::Guard;
use crate::study::decisions::{Decision, Decisions, both};
use crate::study::doubts::StrayLabels;
use crate::table::Numbers;

/// Scores any number of groups of one file's rows, and reuses its scratch space.
pub(super) struct Scorer<'a> {
    rows: &'a Rows,
    cases: Renumber,
    usage: Usage<'a>,
}

/// The output of a case, where every row that gives one gives the same.
#[derive(Clone, Copy, Default)]
struct CaseOutput {
    first: Option<Label>,
    varies: bool,
}

impl<'a> Scorer<'a> {
    pub(super) fn new(rows: &'a Rows) -> Self {
        let cases = Renumber::new(rows.case.values().len());
        Self { rows, cases, usage: Usage::new(&rows.labels) }
    }

    /// The typed table of `group`, in the same order, and what the spelling of its labels shows.
    pub(super) fn score(
        &mut self,
        group: &RowsByPerson,
    ) -> (Decisions, Vec<Guard>, Option<StrayLabels>) {
        let (rows, outputs) = (self.rows, self.number_cases(group));
        let (cases, usage) = (&self.cases, &mut self.usage);
        let (all, positions) = both(
            group.decisions.len(),
            || typed(rows, group, (cases, &outputs)),
            || {
                usage.count(group);
                let of = |order: &Numbers| {
                    group.decisions.iter().map(|at| order.get(at.row())).collect()
                };
                rows.order.as_ref().map(of).unwrap_or_default()
            },
        );
        let ends = group.people.iter().map(|&(_, end)| end as u32).collect();
        let mut decisions = Decisions::new(all, ends, positions);
        // An export may log a timeout as 0 seconds, so a row with no decision has no score, and no such time.
        let has_answers = rows.outcomes.lacks[Outcome::Accuracy as usize].is_none();
        let is_undecided = |answer| has_answers && answer == Answer::Missing;
        let seconds = |at: &RowSide| {
            rows.seconds[at.side()].as_ref().map_or(f64::NAN, |column| column.get(at.row()))
        };
        if rows.seconds.iter().any(Option::is_some)
            && group.decisions.iter().any(|at| !seconds(at).is_nan())
        {
            decisions.set_seconds(|place, answer| match seconds(&group.decisions[place]) {
                ..=0.0 if is_undecided(answer) => f64::NAN,
                time => time,
            });
        }
        let (guards, strays) = self.usage.take_guards();
        let mut measured = rows.outcomes.of(group);
        let scores = measured.scores.iter_mut().zip(decisions.all());
        scores.filter(|it| is_undecided(it.1.answer)).for_each(|it| *it.0 = f64::NAN);
        decisions.measurements = measured;
        (decisions, if rows.has_labels { guards } else { Vec::new() }, strays)
    }

    /// Numbers the cases of `group` in the order that they are met, and finds the output of each.
    fn number_cases(&mut self, group: &RowsByPerson) -> Vec<CaseOutput> {
        self.cases.clear();
        let (codes, column) = (self.rows.case.codes(), self.rows.labels.column(LabelField::Output));
        let mut outputs = Vec::new();
        for (_, own) in group.people() {
            prefetch(&[codes, column.codes], own);
            for at in own {
                let case = self.cases.of(codes[at.row()]);
                if case == outputs.len() {
                    outputs.push(CaseOutput::default());
                }
                if let Some(output) = column.label(at.row()) {
                    outputs[case].varies |= *outputs[case].first.get_or_insert(output) != output;
                }
            }
        }
        outputs
    }
}

/// Each decision of `group`, from the numbers of its cases and their outputs.
fn typed(
    rows: &Rows,
    group: &RowsByPerson,
    (numbers, outputs): (&Renumber, &[CaseOutput]),
) -> Vec<Decision> {
    let (cases, columns) = (rows.case.codes(), LabelField::ALL.map(|it| rows.labels.column(it)));
    let [references, shown] =
        [LabelField::Reference, LabelField::Output].map(|role| columns[role as usize]);
    let mut all = Vec::with_capacity(group.decisions.len());
    for (_, own) in group.people() {
        prefetch(&[cases], own);
        prefetch(&columns.map(|column| column.codes), own);
        all.extend(own.iter().enumerate().map(|(place, &at)| {
            let (row, decisions) = (at.row(), columns[DECISIONS[at.side()] as usize]);
            let case = numbers.seen(cases[row]);
            // The two decisions of a pair have the output of the second.
            let last =
                own.get(place + 1).filter(|next| cases[next.row()] == cases[row]).unwrap_or(&at);
            // Files often leave the output empty where it was not shown. Other rows of the case tell it.
            let output = shown.label(last.row()).or_else(|| {
                let is_unaided = last.side() == Condition::Without as usize;
                outputs[case].first.filter(|_| is_unaided && !outputs[case].varies)
            });
            let is_wrong = output.is_some() & (output != references.label(last.row()));
            // Answers come in a random order, so they are looked up and not branched on.
            let decision = decisions.label(row);
            let follows = is_wrong & (decision == output);
            let error = 2 - usize::from(follows) + usize::from(decision.is_none());
            Decision {
                case: case as u32,
                condition: [Condition::Without, Condition::With][at.side()],
                output: [Output::Right, Output::Wrong, Output::Unknown]
                    [usize::from(is_wrong) + 2 * usize::from(output.is_none())],
                answer: [Answer::Right, Answer::SameError, Answer::OtherError, Answer::Missing]
                    [error * usize::from(decision != references.label(row))],
                is_stray: decisions.is_stray(row),
            }
        }));
    }
    all
}
