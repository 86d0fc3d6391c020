//! Before and after, the second answer has both the output and a second look at the case.
//!
//! Where the output only agreed with the first answer, any change is that of the second look alone.

use aided_core::{Answer, Condition, Output};

use crate::base::error::Result;
use crate::interval::exact;
use crate::measure::chance::{is_unlikely, ln_normal_tail};
use crate::measure::{Alternative, Assumption, Declarations, Doubt, Guard, Measure, Term};
use crate::study::Study;
use crate::study::catalogue::Entry;
use crate::study::counting::{Counting, SuitePart, Worth, agrees};
use crate::study::design::Design;

const QUESTION: &str = "Will people take that second look in real use too? If so, add `second_look: true` to the rule.";

/// Each part has the pairs with a right first answer, and then those with a wrong one.
struct Changes {
    /// Among the cases that the metric counts.
    pairs: [u64; 2],
    /// Those in which the output agreed with the first answer.
    agreed: [u64; 2],
    /// Those of them that then went from right to wrong, or from wrong to right.
    changed: [u64; 2],
}

impl Study {
    pub(in crate::study) fn is_before_and_after(&self) -> bool {
        self.design == Design::BeforeAfter && !self.from_file.is_totals
    }

    /// What the metric counts, if a second look could move it.
    pub(in crate::study) fn on_second_looks(&self, entry: &Entry) -> Option<Counting> {
        let is_moved = |it: &Counting| {
            it.side != Some(Condition::Without)
                && !matches!(it.worth, Worth::SystemIsRight | Worth::Agrees)
        };
        Counting::of(entry.quantity).filter(|it| self.is_before_and_after() && is_moved(it))
    }

    /// A tool that lets people only keep their answer or adopt the output leaves a second look nothing else to do.
    pub(in crate::study) fn declares_second_look(&self, declared: Declarations) -> bool {
        declared.second_look || self.from_file.workflow.is_some()
    }

    pub(in crate::study) fn guard_on_time(&self, entry: &Entry) -> Option<Guard> {
        self.on_second_looks(entry)
            .filter(|it| it.worth == Worth::Score && self.from_file.is_score_time)?;
        let message = "People decided each case twice, so their second time is extra time on a case that they had already read. To compare speed, run a crossed study.";
        Some(Guard::new("second_time", message, &[Term::NoSecondLook]))
    }

    pub(in crate::study) fn doubt_on_second_look(
        &self,
        entry: &Entry,
        declared: Declarations,
    ) -> Option<Doubt> {
        let is_settled = self.declares_second_look(declared) || self.guard_on_time(entry).is_some();
        let counting = self.on_second_looks(entry).filter(|_| !is_settled)?;
        let open = |cause: &str| {
            Doubt::open("second_look", Term::NoSecondLook, cause.into(), QUESTION.into())
        };
        let Changes { pairs, agreed, changed } = self.changes(counting.part);
        if matches!(counting.worth, Worth::Score | Worth::Rating) || agreed == [0; 2] {
            return Some(open(
                "People decided each case twice, and the file cannot show what a second look does without the output.",
            ));
        }
        let weights = [0, 1].map(|first| pairs[first] as f64 / agreed[first].max(1) as f64);
        let [spoiled, mended] = [0, 1].map(|first| weights[first] * changed[first] as f64);
        let luck = (weights[0] * spoiled + weights[1] * mended).sqrt();
        let cause = match agreed[1] {
            0 => "The output never repeated a person's error, so nothing shows what a second look does alone.".into(),
            errors => format!("Where the output only repeated their error, people still mended {} of {errors} on a second look.", changed[1]),
        };
        Some(Doubt {
            alternative: Alternative::Assume(Assumption::SecondLookHelps),
            supposing: "what a second look may do alone is taken off".into(),
            looks_sound: mended <= spoiled
                || !is_unlikely(ln_normal_tail((mended - spoiled) / luck)),
            ..open(&cause)
        })
    }

    /// Moves the bound that a second look flatters. The doubt about its effect adds to that of the
    /// measure as variances do, so it costs next to nothing where many errors stayed as they were.
    pub(in crate::study) fn take_off_second_look(
        &self,
        entry: &Entry,
        measure: &mut Measure,
        tail: f64,
    ) -> Result<()> {
        let (Some(counting), Some(interval), Some(fills)) =
            (self.on_second_looks(entry), measure.interval(), measure.estimate_range)
        else {
            return Ok(());
        };
        let Changes { pairs, agreed, changed } = self.changes(counting.part);
        let shares = pairs.map(|count| count as f64 / (pairs[0] + pairs[1]).max(1) as f64);
        let [spoiled, mended] =
            [0, 1].map(|first| changed[first] as f64 / agreed[first].max(1) as f64);
        let effect = shares[1] * mended - shares[0] * spoiled;
        let doubt = libm::hypot(
            shares[1] * (exact::upper(changed[1], agreed[1], tail)? - mended),
            shares[0] * (spoiled - exact::lower(changed[0], agreed[0], tail)?),
        );
        let further = |reach: f64| (effect + libm::hypot(reach, doubt) - reach).max(0.0);
        measure.widen_by(match counting.worth {
            Worth::Right | Worth::LeadOverSystem => [further(fills[0] - interval.lower), 0.0],
            _ => [0.0, further(interval.upper - fills[1])],
        });
        Ok(())
    }

    fn changes(&self, part: SuitePart) -> Changes {
        let [mut pairs, mut agreed, mut changed] = [[0; 2]; 3];
        // An output can agree with an error only where it is wrong, so those cases speak for the others.
        let telling = if matches!(part, SuitePart::Positives | SuitePart::Negatives) {
            part
        } else {
            SuitePart::All
        };
        for person in self.decisions.people() {
            for (at, pair) in (person.start..).zip(person.decisions.windows(2)) {
                let [first, second] = [pair[0].answer, pair[1].answer];
                if pair[0].case != pair[1].case
                    || first == Answer::Missing
                    || second == Answer::Missing
                {
                    continue;
                }
                let was_wrong = usize::from(first != Answer::Right);
                pairs[was_wrong] += u64::from(self.is_in(part, at));
                if pair[0].output != Output::Unknown
                    && agrees(first, pair[0].output)
                    && self.is_in(telling, at)
                {
                    agreed[was_wrong] += 1;
                    changed[was_wrong] +=
                        u64::from((first == Answer::Right) != (second == Answer::Right));
                }
            }
        }
        Changes { pairs, agreed, changed }
    }
}
