//! What a study's rows show about it: each finding with its cause and its next step.

use crate::base::note::Note;
use crate::base::wording::{counted, thousands};
use crate::table::{listed, quoted};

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
    LoneRows(usize),
    OneCondition(usize),
    OutputFirst {
        pairs: usize,
        line: u64,
    },
    OrderUnknown {
        unknown: usize,
        pairs: usize,
    },
    SplitNotRandom {
        same: bool,
    },
    SplitsRepeat,
    BlockedOrder {
        output_first: bool,
        blocked: usize,
        people: usize,
    },
    FilterAfterTheFact {
        column: String,
        why: PostHocSelection,
    },
    /// Two spellings, each with its first line.
    LabelSpelling([(String, u64); 2]),
    OtherScale {
        outputs: bool,
        labels: Vec<String>,
        references: Vec<String>,
    },
    Placeholders {
        words: Vec<String>,
        cells: u64,
        line: u64,
    },
    PlaceholderReference {
        word: String,
        line: u64,
    },
    NeverReference {
        labels: Vec<String>,
        line: u64,
    },
    OutputMissing {
        has_column: bool,
        without: u64,
        with: u64,
    },
    PersonSpelling([String; 2]),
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
        Note::new(self.code(), format!("{} {}", self.cause(), self.next_step()))
    }

    fn code(&self) -> &'static str {
        match self {
            Self::ConditionAbsent { .. } => "condition_absent",
            Self::OnePersonWithBoth => "too_few_people",
            Self::BetweenPeople => "between_people",
            Self::CasesDiffer => "cases_differ",
            Self::Sparse => "sparse",
            Self::Mixed { .. } => "mixed",
            Self::ThinkingTwice => "thinking_twice",
            Self::LoneRows(_) => "lone_rows",
            Self::OneCondition(_) => "one_condition",
            Self::OutputFirst { .. } => "output_first",
            Self::OrderUnknown { .. } => "order_unknown",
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
            Self::PersonSpelling(_) => "person_spelling",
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
            Self::Sparse => "Each case was decided only twice, by two different people, so people's gains hang on one another's cases.".into(),
            Self::Mixed { pairs, encounters } => format!(
                "In {} of {} a person decided the case in both conditions, so the study is neither crossed nor before and after.",
                thousands(*pairs as u64),
                count(encounters, "person-case pair", "person-case pairs"),
            ),
            Self::ThinkingTwice => "People decided each case twice, so the gain includes whatever thinking twice is worth.".into(),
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
            Self::SplitNotRandom { same: true } => "Everybody saw the output on the same cases, so easier cases can look like a gain.".into(),
            Self::SplitNotRandom { same: false } => "Some cases showed the output far more often than chance allows, so easier cases can look like a gain.".into(),
            Self::SplitsRepeat => "People's splits repeat or mirror each other beyond chance, which `accuracy_difference_in_study` does not allow.".into(),
            Self::BlockedOrder { output_first, blocked, people } => format!(
                "{} made all their decisions {} the output first, so practice or tiredness can look like its effect.",
                if blocked == people { "People".into() } else { format!("{} of {}", thousands(*blocked as u64), count(people, "person", "people")) },
                side(output_first),
            ),
            Self::FilterAfterTheFact { column, why } => format!(
                "Rows were selected on {}, which {}, and selecting on the outcome can pass anything.",
                quoted(column),
                match why {
                    PostHocSelection::Outcome => "records what happened",
                    PostHocSelection::Varies => "is constant neither within each person nor within each case",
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
            Self::PersonSpelling([first, second]) => format!("{} and {} count as two people.", quoted(first), quoted(second)),
        }
    }

    fn next_step(&self) -> &'static str {
        match self {
            Self::ConditionAbsent { .. } => "Add the other condition's rows to compare the two.",
            Self::OnePersonWithBoth => "Have more people work in both conditions.",
            Self::BetweenPeople => "If chance chose the groups, use `accuracy_difference_between`.",
            Self::CasesDiffer => {
                "If chance chose the cases, say `cases_assigned_at_random: true` in a rule on `accuracy_difference_between`."
            }
            Self::Sparse => {
                "Give everybody the same cases, each person with a random split of their own."
            }
            Self::Mixed { .. } => {
                "Have each person decide each case either once or twice, throughout."
            }
            Self::ThinkingTwice => "A crossed study measures the output alone.",
            Self::LoneRows(_) => "Each absent partner counts as a missing decision.",
            Self::OneCondition(_) => {
                "They stay in, with the other condition missing, which widens the interval."
            }
            Self::OutputFirst { .. } => {
                "Check `order`, or run the study with the unaided decision first."
            }
            Self::OrderUnknown { .. } => "An `order` for each decision lets that be checked.",
            Self::SplitNotRandom { .. } | Self::SplitsRepeat => {
                "Draw a fresh random split for each person."
            }
            Self::BlockedOrder { .. } => {
                "Shuffle the conditions, or let chance choose which comes first for each person."
            }
            Self::FilterAfterTheFact { .. } => {
                "To decide, select on something known of the person or the case beforehand."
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
            Self::PersonSpelling(_) => "If they are one, give them one spelling.",
        }
    }
}
