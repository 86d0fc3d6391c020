//! Decisions whose label no reference or output uses.

use aided_core::Answer;

use crate::base::line::Line;
use crate::measure::{Alternative, Assumption, Doubt, Term};
use crate::study::decisions::{Decision, Decisions};
use crate::table::{Flag, listed};

/// A person who gives this many answers in a condition, and never a known one, has other words for them.
const FEWEST_OF_A_PERSON: usize = 5;

#[derive(Clone, Debug)]
pub(crate) struct StrayLabels {
    pub labels: Vec<String>,
    /// Where the first of them stands.
    pub line: Line,
    /// A stray label and the reference that it seems to be another word for.
    pub respelling: Option<[String; 2]>,
    /// Whether they go with the references, as a second set of words for the same answers does.
    pub follow_references: bool,
}

impl StrayLabels {
    /// They may be right answers in other words, and for reliance they may be no answers at all. Where
    /// they look like a second set of words, nothing can be told from them.
    pub(crate) fn doubts(&self, decisions: &Decisions) -> Vec<Doubt> {
        let is_most = counts(decisions.all()).iter().any(|&[strays, all]| 2 * strays > all);
        let is_habit = |[strays, all]: [usize; 2]| strays == all && all >= FEWEST_OF_A_PERSON;
        let is_somebodys_habit =
            || decisions.people().any(|person| counts(person.decisions).into_iter().any(is_habit));
        let is_other_scale =
            is_most || self.respelling.is_some() || self.follow_references || is_somebodys_habit();
        let first = &self.labels[0];
        let recode = match &self.respelling {
            Some([old, new]) => format!("{old}={new}"),
            None => format!("{first}=LABEL"),
        };
        let wrong = if self.labels.len() == 1 { first } else { "all" };
        let as_missing = Doubt {
            code: "stray_labels",
            term: if is_other_scale { Term::ComparableLabels } else { Term::RealAnswers },
            alternative: Alternative::Assume(Assumption::StrayLabelsAreMissing),
            cause: format!(
                "Some decisions have a label that no reference or output uses ({}, from line {}), so \
                 they count as wrong and as unlike the output.",
                listed(&self.labels, 5),
                self.line
            ),
            supposing: "decisions with an unknown label count as missing".into(),
            looks_sound: false,
            next_step: format!(
                "Say what they are: `{}` for another spelling of an answer, `{}` for no answer, --cut \
                 for a rating, --loss for an estimate, or `{}` for a real answer that is wrong.",
                Flag::new("recode", recode),
                Flag::new("missing", first),
                Flag::new("wrong", wrong),
            ),
        };
        let as_right = (!is_other_scale).then(|| Doubt {
            term: Term::ComparableLabels,
            alternative: Alternative::Assume(Assumption::StrayLabelsAreRight),
            supposing: "decisions with an unknown label count as right".into(),
            ..as_missing.clone()
        });
        [as_missing].into_iter().chain(as_right).collect()
    }
}

/// For each condition, the stray decisions and all that were made.
fn counts(decisions: &[Decision]) -> [[usize; 2]; 2] {
    let mut counts = [[0; 2]; 2];
    for decision in decisions {
        let [strays, all] = &mut counts[decision.condition as usize];
        *strays += usize::from(decision.is_stray);
        *all += usize::from(decision.answer != Answer::Missing);
    }
    counts
}
