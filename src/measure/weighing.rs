//! Measuring a rule under each doubt, to see whether its verdict stands.

use std::rc::Rc;

use super::rule::OtherReading;
use super::{
    Alternative, Doubt, Evidence, Hold, IntervalOptions, Measure, Reading, Rereading, Rule, Verdict,
};
use crate::base::error::Result;

/// One reading can raise a doubt that the last did not show, as when an order has gaps. No kind of
/// file has a longer chain than this.
const MOST_ROUNDS: usize = 4;

/// What the doubts about a file do to one rule.
#[derive(Default)]
pub(super) struct Weighed {
    pub readings: Vec<OtherReading>,
    /// One for each reading that changes the verdict.
    pub holds: Vec<Hold>,
    /// The sentence that says what the last reading comes to, for a verdict that stands.
    pub remark: Option<String>,
}

/// Reads the rows of a rule again, with these changes.
type Reread<'a, E> = dyn Fn(&[Rereading]) -> Result<Rc<Reading<E>>> + 'a;

/// One rule on one file, ready to be measured under each doubt.
pub(super) struct RuleUnderDoubt<'a, E> {
    pub rule: &'a Rule,
    pub options: IntervalOptions,
    pub plain: &'a Rc<Reading<E>>,
    /// The measure under the plain reading.
    pub measure: &'a Measure,
    pub read: &'a Reread<'a, E>,
}

impl<E: Evidence> RuleUnderDoubt<'_, E> {
    /// Takes each doubt alone and then, if none changes the verdict, all of them together.
    pub(super) fn weigh(&self) -> Weighed {
        let mut doubts: Vec<Doubt> = self.relevant(self.plain).cloned().collect();
        let mut weighed = Weighed::default();
        for doubt in &doubts {
            self.add(std::slice::from_ref(doubt), &mut weighed);
        }
        if doubts.is_empty() || !weighed.holds.is_empty() {
            return weighed;
        }
        for _ in 0..MOST_ROUNDS {
            let Ok(reading) = self.reading_under(&doubts) else { break };
            let is_new =
                |doubt: &&Doubt| doubts.iter().all(|old| old.alternative != doubt.alternative);
            let new: Vec<Doubt> = self.relevant(&reading).filter(is_new).cloned().collect();
            if new.is_empty() {
                break;
            }
            doubts.extend(new);
        }
        if doubts.len() > 1 {
            self.add(&doubts, &mut weighed);
        }
        weighed
    }

    fn relevant<'r>(&self, reading: &'r Reading<E>) -> impl Iterator<Item = &'r Doubt> {
        reading.doubts().filter(|doubt| self.rule.metric.rests_on(doubt.term))
    }

    fn reading_under(&self, doubts: &[Doubt]) -> Result<Rc<Reading<E>>> {
        let change = |doubt: &Doubt| match &doubt.alternative {
            Alternative::Reread(change) => Some(change.clone()),
            Alternative::Assume(_) => None,
        };
        match &doubts.iter().filter_map(change).collect::<Vec<_>>()[..] {
            [] => Ok(self.plain.clone()),
            changes => (self.read)(changes),
        }
    }

    fn measure_under(&self, doubts: &[Doubt]) -> Result<Measure> {
        let assumption = |doubt: &Doubt| match doubt.alternative {
            Alternative::Assume(assumption) => Some(assumption),
            Alternative::Reread(_) => None,
        };
        let assumed: Vec<_> = doubts.iter().filter_map(assumption).collect();
        self.reading_under(doubts)?.evidence.measure_if(self.rule.metric, self.options, &assumed)
    }

    fn add(&self, doubts: &[Doubt], weighed: &mut Weighed) {
        let measure = self.measure_under(doubts);
        let (verdict, outcome) = match &measure {
            Ok(measure) => self.outcome(measure),
            Err(error) => {
                (Verdict::ManualReview, format!("the file cannot be read: {}.", error.message()))
            }
        };
        let (plain, as_written) = self.outcome(self.measure);
        let codes = doubts.iter().map(|doubt| doubt.code.to_owned()).collect::<Vec<_>>();
        let all = |part: fn(&Doubt) -> &str, between| {
            doubts.iter().map(part).collect::<Vec<_>>().join(between)
        };
        let remark = format!("If {}, {outcome}", all(|doubt| &doubt.supposing, ", and "));
        // An open rule stays open when the other reading would pass it, since neither settles it.
        if verdict != plain && (plain, verdict) != (Verdict::InsufficientEvidence, Verdict::Pass) {
            let reason = format!(
                "{} As the file stands, {as_written} {remark} {}",
                all(|doubt| &doubt.cause, " "),
                all(|doubt| &doubt.next_step, " "),
            );
            let holds = doubts.iter().map(|doubt| Hold::manual_review(doubt.code, &reason));
            weighed.holds.extend(holds.reduce(Hold::along_with));
        }
        weighed.remark = Some(remark);
        let [lower, upper] = measure.map_or([None; 2], |measure| [measure.lower, measure.upper]);
        weighed.readings.push(OtherReading { doubts: codes, verdict, lower, upper });
    }

    /// The verdict of `measure` and the end of a sentence that gives it. Guards that hold the plain
    /// reading are set aside, because they are reported in their own right.
    fn outcome(&self, measure: &Measure) -> (Verdict, String) {
        let known = self.measure.hold.as_ref().map_or(&[][..], Hold::codes);
        let is_new = |hold: &&Hold| hold.codes().iter().any(|code| !known.contains(code));
        match (measure.hold.as_ref().filter(is_new), measure.interval()) {
            (Some(hold), _) => {
                (hold.verdict(), format!("the rule cannot be decided. {}", hold.reason()))
            }
            (None, None) => (Verdict::InsufficientEvidence, "there is no interval.".into()),
            (None, Some(interval)) => {
                let verdict = self.rule.bar.judge(interval);
                let span = self.rule.metric.span(interval.lower, interval.upper);
                (verdict, format!("the interval is {span}, which gives {}.", verdict.name()))
            }
        }
    }
}
