//! Holds each decision and output of a file against its reference, which gives the typed table.

use aided_core::{Answer, Condition, Outcome, Output};

use super::by_person::{RowSide, RowsByPerson, prefetch};
use super::labels::{Label, LabelField, Usage};
use super::renumber::Renumber;
use super::rows::Rows;
use crate::measure::Guard;
use crate::study::decisions::{Decision, Decisions};
use crate::study::doubts::StrayLabels;
use crate::table::Numbers;

/// By condition.
const DECISIONS: [LabelField; 2] = [LabelField::DecisionWithout, LabelField::DecisionWith];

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

/// The labels of one decision. A reference is never missing.
#[derive(Clone, Copy)]
struct DecisionLabels {
    decision: Option<Label>,
    reference: Option<Label>,
    output: Option<Label>,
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
        let (cases, labels) =
            (rows.case.codes(), LabelField::ALL.map(|it| rows.labels.column(it).codes));
        let seconds = |at: &RowSide| {
            rows.seconds[at.side()].as_ref().map_or(f64::NAN, |column| column.get(at.row()))
        };
        let is_timed = rows.seconds.iter().any(Option::is_some)
            && group.decisions.iter().any(|at| !seconds(at).is_nan());
        let mut decisions = Decisions::with_capacity(group.decisions.len(), rows.order.is_some());
        // An export may log a timeout as 0 seconds, so a row with no decision has no score, and no such time.
        let has_answers = rows.outcomes.lacks[Outcome::Accuracy as usize].is_none();
        let is_undecided = |answer| has_answers && answer == Answer::Missing;
        let numbers = [&rows.order, &rows.seconds[0], &rows.seconds[1]]
            .map(|column| column.as_ref().map_or(&[][..], Numbers::places));
        for (_, own) in group.people() {
            prefetch(&[cases], own);
            prefetch(&numbers, own);
            prefetch(&labels, own);
            for encounter in own.chunk_by(|a, b| cases[a.row()] == cases[b.row()]) {
                let case = self.cases.seen(cases[encounter[0].row()]);
                let (output, answers) = self.score_encounter(encounter, outputs[case]);
                for (at, answer) in encounter.iter().zip(answers) {
                    let condition = [Condition::Without, Condition::With][at.side()];
                    let is_stray = self.usage.is_stray(DECISIONS[at.side()], at.row());
                    decisions.push(
                        Decision { case: case as u32, condition, output, answer, is_stray },
                        rows.order.as_ref().map(|order| order.get(at.row())),
                        is_timed.then(|| match seconds(at) {
                            ..=0.0 if is_undecided(answer) => f64::NAN,
                            time => time,
                        }),
                    );
                }
            }
            decisions.end_person();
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

    /// The output of one decision or of a pair, and the answer of each decision.
    #[inline]
    fn score_encounter(&mut self, rows: &[RowSide], of_case: CaseOutput) -> (Output, [Answer; 2]) {
        let first = self.labels(rows[0]);
        let last = rows.get(1).map_or(first, |&second| self.labels(second));
        // Files often leave the output empty where it was not shown. Other rows of the case tell it.
        let is_unaided = rows[rows.len() - 1].side() == Condition::Without as usize;
        let output =
            last.output.or_else(|| of_case.first.filter(|_| is_unaided && !of_case.varies));
        let is_wrong = output.is_some() & (output != last.reference);
        // Answers come in a random order, so they are looked up and not branched on.
        let answer = |DecisionLabels { decision, reference, .. }| {
            let follows = is_wrong & (decision == output);
            let error = 2 - usize::from(follows) + usize::from(decision.is_none());
            [Answer::Right, Answer::SameError, Answer::OtherError, Answer::Missing]
                [error * usize::from(decision != reference)]
        };
        let output = [Output::Right, Output::Wrong, Output::Unknown]
            [usize::from(is_wrong) + 2 * usize::from(output.is_none())];
        (output, [answer(first), answer(last)])
    }

    #[inline(always)]
    fn labels(&mut self, at: RowSide) -> DecisionLabels {
        let role = DECISIONS[at.side()];
        DecisionLabels {
            decision: self.usage.read(role, at.row()),
            reference: self.usage.read(LabelField::Reference, at.row()),
            output: self.usage.read(LabelField::Output, at.row()),
        }
    }
}
