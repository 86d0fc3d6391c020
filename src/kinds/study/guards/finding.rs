//! What a study's rows show about it: each finding with its cause and its next step.

use super::imbalance::Imbalance;
use crate::base::line::Line;
use crate::base::note::Note;
use crate::base::wording::{counted, thousands};
use crate::kinds::study::workflow::Breach;
use crate::measure::SuitePart;
use crate::table::{Flag, listed, quoted};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Finding {
    ConditionAbsent {
        with: bool,
    },
    OnePersonWithBoth,
    BetweenPeople,
    CasesDiffer,
    Sparse,
    Mixed {
        pairs: usize,
        encounters: usize,
    },
    ThinkingTwice,
    /// The declared workflow applies, on a suite with so many wrong outputs.
    KeptOrAdopted {
        wrong: usize,
        cases: usize,
    },
    WorkflowBroken(Breach),
    LoneRows(usize),
    OneCondition(usize),
    OutputFirst {
        pairs: usize,
        line: Line,
    },
    OrderUnknown {
        unknown: usize,
        pairs: usize,
    },
    NoOrder,
    Periods,
    UnevenForms(Vec<SuitePart>),
    RatedInForms,
    SplitNotRandom {
        same: bool,
        imbalance: Imbalance,
    },
    SplitsRepeat,
    EasyCasesAided(Imbalance),
    BlockedOrder {
        output_first: bool,
        leaning: usize,
        people: usize,
        imbalance: Imbalance,
    },
    GroupsApart {
        aided_first: bool,
    },
    /// Rows that the sheet of `--assigned` does not have, and how the first of them differs.
    NotAsAssigned {
        rows: usize,
        line: Line,
        how: &'static str,
    },
    Unreturned {
        decisions: usize,
        people: Vec<String>,
    },
    FilterAfterTheFact {
        column: String,
        why: PostHocSelection,
    },
    /// Two spellings, each with its first line.
    LabelSpelling([(String, Line); 2]),
    OtherScale {
        outputs: bool,
        labels: Vec<String>,
        references: Vec<String>,
    },
    Placeholders {
        words: Vec<String>,
        cells: u64,
        line: Line,
    },
    PlaceholderReference {
        word: String,
        line: Line,
    },
    NeverReference {
        labels: Vec<String>,
        line: Line,
    },
    OutputMissing {
        has_column: bool,
        without: u64,
        with: u64,
    },
}

/// Why selecting on a column may be selecting on the outcome.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PostHocSelection {
    Outcome,
    Varies,
    TellsOutcome,
}

impl Finding {
    pub(crate) fn note(&self) -> Note {
        let mut message = format!("{} {}", self.cause(), self.next_step());
        if let Self::FilterAfterTheFact { column, why: PostHocSelection::Varies } = self {
            let flag = Flag::new("planned", column);
            message += &format!(
                " If its values were fixed beforehand, as practice rounds are, give `{flag}`."
            );
        }
        Note::new(self.code(), message)
    }

    pub(super) fn code(&self) -> &'static str {
        match self {
            Self::ConditionAbsent { .. } => "condition_absent",
            Self::OnePersonWithBoth => "too_few_people",
            Self::BetweenPeople => "between_people",
            Self::CasesDiffer => "cases_differ",
            Self::Sparse => "sparse",
            Self::Mixed { .. } => "mixed",
            Self::ThinkingTwice => "thinking_twice",
            Self::KeptOrAdopted { .. } => "keep_or_adopt",
            Self::WorkflowBroken(_) => "workflow_broken",
            Self::LoneRows(_) => "lone_rows",
            Self::OneCondition(_) => "one_condition",
            Self::OutputFirst { .. } => "output_first",
            Self::OrderUnknown { .. } | Self::NoOrder => "order_unknown",
            Self::SplitNotRandom { imbalance, .. } if !imbalance.is_among_people() => {
                "split_uneven"
            }
            Self::BlockedOrder { imbalance, .. } if !imbalance.is_among_people() => "order_uneven",
            Self::EasyCasesAided(_) => "easy_cases_aided",
            Self::GroupsApart { .. } => "groups_apart",
            Self::Periods => "periods",
            Self::UnevenForms(_) => "uneven_forms",
            Self::RatedInForms => "rated_in_forms",
            Self::NotAsAssigned { .. } => "not_as_assigned",
            Self::Unreturned { .. } => "not_returned",
            Self::SplitNotRandom { .. } => "split_not_random",
            Self::SplitsRepeat => "splits_repeat",
            Self::BlockedOrder { .. } => "blocked_order",
            Self::FilterAfterTheFact { .. } => "filter_after_the_fact",
            Self::LabelSpelling(_) => "label_spelling",
            Self::OtherScale { .. } => "label_scale",
            Self::Placeholders { .. } => "read_as_missing",
            Self::PlaceholderReference { .. } => "read_as_label",
            Self::NeverReference { .. } => "label_never_right",
            Self::OutputMissing { .. } => "output_missing",
        }
    }

    fn cause(&self) -> String {
        let count = |number: &usize, one, many| counted(*number as u64, one, many);
        let side = |with: &bool| if *with { "with" } else { "without" };
        match self {
            Self::ConditionAbsent { with } => format!("No decision was made {} the output.", side(with)),
            Self::OnePersonWithBoth => "Only one person decided both with and without the output.".into(),
            Self::BetweenPeople => "Nobody decided both with and without the output, so nobody has a gain of their own.".into(),
            Self::CasesDiffer => "Not everybody had the same cases, so one group may have had easier ones.".into(),
            Self::Sparse => "Each case was decided only twice, by two different people, so one person's gain depends on which cases the others had.".into(),
            Self::Mixed { pairs, encounters } => format!(
                "In {} of {} a person decided the case in both conditions, so the study is neither crossed nor before and after.",
                thousands(*pairs as u64),
                count(encounters, "person-case pair", "person-case pairs"),
            ),
            Self::ThinkingTwice => "People decided each case twice, so part of the gain may come from thinking twice, and not from the output.".into(),
            Self::KeptOrAdopted { wrong, cases } => format!(
                "You declared that people could only keep their answer or adopt the output, which is wrong on {} of {}. That narrows the intervals for the gains in accuracy, sensitivity and specificity.",
                thousands(*wrong as u64),
                count(cases, "case", "cases"),
            ),
            Self::WorkflowBroken(breach) => breach.cause(),
            Self::LoneRows(rows) => format!("{} no partner in the other condition.", count(rows, "decision has", "decisions have")),
            Self::OneCondition(people) => format!(
                "{} in one condition only, and those who were harmed may be the ones who left.",
                count(people, "person decided", "people decided"),
            ),
            Self::OutputFirst { pairs, line } => format!(
                "In {}, the first on line {line}, the decision with the output came first, so the other was not unaided.",
                count(pairs, "pair", "pairs"),
            ),
            Self::OrderUnknown { unknown, pairs } => format!(
                "For {} of {} the file does not show that the unaided decision came first, which the result assumes.",
                thousands(*unknown as u64),
                count(pairs, "pair", "pairs"),
            ),
            Self::NoOrder => "The file does not show in which order people met the two conditions, and the result assumes that they were mixed.".into(),
            Self::SplitNotRandom { imbalance, .. } if !imbalance.is_among_people() => {
                "Some cases showed the output more often than others, as happens when people are given one of a few fixed forms. That is fine for a claim about new people, but not for an `_in_study` metric.".into()
            }
            Self::SplitNotRandom { same: true, .. } => "Everybody saw the output on the same cases, so the output may seem to help only because those cases were easier.".into(),
            Self::SplitNotRandom { same: false, .. } => "Some cases showed the output far more often than chance allows, so the output may seem to help only because those cases were easier.".into(),
            Self::Periods => "People met the two conditions in separate periods. A claim about this team alone would count any change between the periods as the output's effect.".into(),
            Self::UnevenForms(parts) => format!(
                "People were given fixed forms that differ in their number of {}, which biases a metric on those cases alone.",
                parts.iter().map(|part| match part {
                    SuitePart::Positives => "positive cases",
                    SuitePart::Negatives => "negative cases",
                    SuitePart::RightOutputs => "right outputs",
                    SuitePart::WrongOutputs => "wrong outputs",
                }).collect::<Vec<_>>().join(", "),
            ),
            Self::RatedInForms => "People were given fixed forms, so their AUCs compare only the cases within each half of a form, and may be biased.".into(),
            Self::SplitsRepeat => "Too many people saw the output on the same cases as somebody else, or on exactly the opposite ones. An `_in_study` metric needs a separate draw for each person.".into(),
            Self::EasyCasesAided(_) => "People saw the output on easy cases more often than chance explains, to judge by how others did on them. An `_in_study` metric would count that as a gain.".into(),
            Self::BlockedOrder { output_first, leaning, people, imbalance } => format!(
                "For {} of {}, the decisions {} the output came earlier than the others. {}",
                thousands(*leaning as u64),
                count(people, "person", "people"),
                side(output_first),
                match imbalance.is_among_people() {
                    true => "Practice or tiredness can then look like the output's effect.",
                    false => "That can happen when chance orders whole blocks of cases. It is fine for a claim about new people, but not for an `_in_study` metric.",
                },
            ),
            Self::GroupsApart { aided_first } => format!(
                "The group {} the output worked earlier than the other, by more than chance explains. Anything that changed in between can look like the output's effect.",
                side(aided_first),
            ),
            Self::NotAsAssigned { rows, line, how } => format!(
                "{} from the sheet of --assigned. On line {line}, {how}.",
                count(rows, "decision departs", "decisions depart"),
            ),
            Self::Unreturned { decisions, people } => format!(
                "The file lacks {} that the sheet of --assigned gave to {}.",
                count(decisions, "decision", "decisions"),
                listed(people, 5),
            ),
            Self::FilterAfterTheFact { column, why } => format!(
                "Rows were selected on {}, which {}, so the filter may depend on the outcome. Such a filter can make any rule pass.",
                quoted(column),
                match why {
                    PostHocSelection::Outcome => "records what happened",
                    PostHocSelection::Varies => "is not a fixed property of each person or of each case",
                    PostHocSelection::TellsOutcome => "tells right decisions from wrong ones",
                },
            ),
            Self::LabelSpelling([(first, first_line), (second, second_line)]) => format!(
                "{} (line {first_line}) and {} (line {second_line}) differ only in spelling, and count as different labels.",
                quoted(first),
                quoted(second),
            ),
            Self::OtherScale { outputs, labels, references } => format!(
                "{} ({}) are not on the scale of the references ({}), so they count as wrong.",
                if *outputs { "Outputs" } else { "Decisions" },
                listed(labels, 3),
                listed(references, 3),
            ),
            Self::Placeholders { words, cells, line } => format!(
                "{} counted as missing in {}, the first on line {line}.",
                listed(words, 5),
                counted(*cells, "place", "places"),
            ),
            Self::PlaceholderReference { word, line } => format!("{} (line {line}) counts as a label, since a reference uses it.", quoted(word)),
            Self::NeverReference { labels, line } => format!(
                "No reference is {} (from line {line}), so that answer always counts as wrong.",
                listed(labels, 5),
            ),
            Self::OutputMissing { has_column: false, .. } => "The file does not give the system's output, so reliance on it cannot be measured.".into(),
            Self::OutputMissing { without, with, .. } => format!(
                "The output is unknown for {} made with it and {} without, so measures that need it leave them out and cannot decide.",
                counted(*with, "decision", "decisions"),
                thousands(*without),
            ),

        }
    }

    fn next_step(&self) -> &'static str {
        match self {
            Self::ConditionAbsent { .. } => "Add the other condition's rows to compare the two.",
            Self::OnePersonWithBoth => "Have more people work in both conditions.",
            Self::BetweenPeople => {
                "If chance chose the groups, use a `_between` metric, such as `accuracy_difference_between`."
            }
            Self::CasesDiffer => {
                "If chance chose the cases, say `cases_assigned_at_random: true` in a rule on `accuracy_difference_between`."
            }
            Self::Sparse => {
                "Give everybody the same cases, each person with a random split of their own."
            }
            Self::Mixed { .. } => {
                "Have each person decide each case either once or twice, throughout."
            }
            Self::ThinkingTwice => {
                "To measure the effect of the output by itself, run a crossed study."
            }
            Self::KeptOrAdopted { .. } => {
                "The tool that people used must have enforced this. It is not enough that nobody happened to do otherwise."
            }
            Self::WorkflowBroken(_) => "Leave out --workflow, and the usual interval decides.",
            Self::LoneRows(_) => {
                "Each absent partner counts as a missing decision, unless a crossover has --absent-by-design."
            }
            Self::OneCondition(_) => {
                "They still count towards the gain, with the other condition as missing. That widens the interval."
            }
            Self::OutputFirst { .. } => {
                "Check `order`, or run the study with the unaided decision first."
            }
            Self::GroupsApart { .. } => "Let chance choose each person's group as they arrive.",
            Self::NotAsAssigned { .. } => {
                "Check that it is the sheet that was used, and mend the rows that were changed."
            }
            Self::Unreturned { .. } => "They count as missing, which widens the interval.",
            Self::OrderUnknown { .. } | Self::NoOrder => {
                "Add an `order` column so that this can be checked."
            }
            Self::Periods => {
                "If people neither improve nor tire, say `no_period_effect: true` in a rule on a `_for_team` metric."
            }
            Self::UnevenForms(_)
            | Self::RatedInForms
            | Self::SplitNotRandom { .. }
            | Self::SplitsRepeat
            | Self::EasyCasesAided(_) => "Draw a fresh random split for each person.",
            Self::BlockedOrder { .. } => {
                "Shuffle the conditions, or let chance choose which comes first for each person."
            }
            Self::FilterAfterTheFact { .. } => {
                "Filter only on what was known about the person or the case beforehand."
            }
            Self::LabelSpelling(_) => "Mend the file, or give --fold-labels.",
            Self::OtherScale { .. } => {
                "Use the same labels in each column, or turn a score into labels with --cut."
            }
            Self::Placeholders { .. } => "If it is a real answer, give it another name.",
            Self::PlaceholderReference { .. } => {
                "If it means that the reference is unknown, drop those cases with --where."
            }
            Self::NeverReference { .. } => "If it is a slip, mend the file.",
            Self::OutputMissing { has_column: false, .. } => {
                "Add an `output` column, or name one with --map."
            }
            Self::OutputMissing { .. } => "Fill in the `output` column.",
        }
    }
}
