//! Measuring a rule under each doubt, to see whether its verdict stands.

use std::rc::Rc;

use super::rule::OtherReading;
use super::{
    Alternative, Doubt, Evidence, Hold, IntervalOptions, Measure, Reading, Rereading, Rule, Term,
    Verdict,
};
use crate::base::error::Result;

/// One reading can raise a doubt that the last did not show, as when an order has gaps. No kind of
/// file has a longer chain than this.
const MOST_ROUNDS: usize = 4;

/// How many of the doubts about a rule are weighed. The verdict is the same either way.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Inquiry {
    /// All of them, so that every reason can be given.
    Whole,
    /// Those up to the first that holds the rule, for one who only counts verdicts.
    ToFirstHold,
}

/// What the doubts about a file do to one rule.
#[derive(Default)]
pub(super) struct Weighed {
    pub readings: Vec<OtherReading>,
    /// One for each reading that changes the verdict.
    pub holds: Vec<Hold>,
    /// The sentence that says what the last reading comes to, for a verdict that stands.
    pub remark: Option<String>,
    /// Why the evidence is insufficient, if the file looks sound and another reading falls short.
    pub shortfall: Option<String>,
    pub open: Vec<Term>,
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
    pub inquiry: Inquiry,
}

impl<E: Evidence> RuleUnderDoubt<'_, E> {
    /// Takes each doubt alone and then, if none changes the verdict, all of them together.
    pub(super) fn weigh(&self) -> Result<Weighed> {
        let (mut doubts, mut weighed) = (Vec::new(), Weighed::default());
        let is_open = |doubt: &&Doubt| doubt.alternative == Alternative::Open;
        let is_done =
            |weighed: &Weighed| self.inquiry == Inquiry::ToFirstHold && self.is_held(weighed);
        for find in [Self::standing, Self::further] {
            let known = doubts.len();
            if !is_done(&weighed) {
                self.gather(find(self, self.plain)?, &mut doubts);
            }
            for doubt in doubts[known..].iter().filter(|it| !is_open(it)) {
                if !is_done(&weighed) {
                    self.add(std::slice::from_ref(doubt), &mut weighed);
                }
            }
        }
        let open = doubts.iter().filter(is_open);
        // Mending a plainer fault often settles an open term too, so its question can wait.
        if self.is_held(&weighed) {
            weighed.open.extend(open.map(|doubt| doubt.term));
        } else {
            open.for_each(|it| self.add(std::slice::from_ref(it), &mut weighed));
        }
        // The rows that a sound filter drops are no part of the claim, so their faults are not either.
        let combines = |doubt: &Doubt| match doubt.alternative {
            Alternative::Reread(_) => !doubt.looks_sound,
            Alternative::Assume(_) => true,
            Alternative::Open => false,
        };
        doubts.retain(combines);
        if is_done(&weighed) || !weighed.holds.is_empty() || weighed.shortfall.is_some() {
            return Ok(weighed);
        }
        for _ in 0..MOST_ROUNDS {
            let (known, reading) = (doubts.len(), self.reading_under(&doubts));
            let Some(reading) = reading.ok().filter(|it| !Rc::ptr_eq(it, self.plain)) else {
                break;
            };
            self.gather([self.standing(&reading)?, self.further(&reading)?].concat(), &mut doubts);
            doubts.retain(combines);
            if doubts.len() == known {
                break;
            }
        }
        if doubts.len() > 1 {
            self.add(&doubts, &mut weighed);
        }
        Ok(weighed)
    }

    fn is_held(&self, weighed: &Weighed) -> bool {
        self.measure.hold.is_some() || !weighed.holds.is_empty()
    }

    /// The doubts that `reading` raises whatever the rule, as far as they bear on this one.
    fn standing(&self, reading: &Reading<E>) -> Result<Vec<Doubt>> {
        Ok(reading
            .doubts()
            .filter(|doubt| self.rule.metric.rests_on(doubt.term))
            .cloned()
            .collect())
    }

    /// The doubts that `reading` raises about this rule alone, which take work to find.
    fn further(&self, reading: &Reading<E>) -> Result<Vec<Doubt>> {
        reading.evidence.doubts_on(self.rule.metric, self.options, self.verdict(self.measure))
    }

    /// Adds those of the doubts that were `found` which are new, and worth a reading.
    fn gather(&self, found: Vec<Doubt>, doubts: &mut Vec<Doubt>) {
        let verdict = self.verdict(self.measure);
        for doubt in found {
            let is_new = doubt.alternative == Alternative::Open
                || doubts.iter().all(|old| old.alternative != doubt.alternative);
            if is_new && !(doubt.looks_sound && verdict == Verdict::InsufficientEvidence) {
                doubts.push(doubt);
            }
        }
    }

    fn reading_under(&self, doubts: &[Doubt]) -> Result<Rc<Reading<E>>> {
        let change = |doubt: &Doubt| match &doubt.alternative {
            Alternative::Reread(change) => Some(change.clone()),
            _ => None,
        };
        match &doubts.iter().filter_map(change).collect::<Vec<_>>()[..] {
            [] => Ok(self.plain.clone()),
            changes => (self.read)(changes),
        }
    }

    fn measure_under(&self, doubts: &[Doubt]) -> Result<Measure> {
        let assumption = |doubt: &Doubt| match doubt.alternative {
            Alternative::Assume(assumption) => Some(assumption),
            _ => None,
        };
        let reading = self.reading_under(doubts)?;
        // A filter can look sound just because the labels that would give it away are blank.
        let is_unfiltered = doubts.iter().any(|it| it.term == Term::FairSelection);
        let is_of_blanks = |doubt: &&Doubt| {
            doubt.term.can_hide_selection() && self.rule.metric.rests_on(doubt.term)
        };
        let blanks = reading.doubts().filter(|_| is_unfiltered).filter(is_of_blanks);
        let assumed = Vec::from_iter(doubts.iter().chain(blanks).filter_map(assumption));
        reading.evidence.measure_if(self.rule.metric, self.options, &assumed)
    }

    fn add(&self, doubts: &[Doubt], weighed: &mut Weighed) {
        let (plain, looks_sound) =
            (self.verdict(self.measure), doubts.iter().all(|it| it.looks_sound));
        let all = |part: fn(&Doubt) -> &str, between, of_unsound: bool| {
            let told = doubts.iter().filter(|it| looks_sound || !(of_unsound && it.looks_sound));
            Vec::from_iter(indexmap::IndexSet::<_>::from_iter(told.map(part))).join(between)
        };
        let mut reason = vec![all(|doubt| &doubt.cause, " ", true)];
        let verdict = if doubts[0].alternative == Alternative::Open {
            weighed.open.push(doubts[0].term);
            Verdict::InsufficientEvidence
        } else {
            let measure = self.measure_under(doubts);
            let (verdict, outcome) = match &measure {
                Ok(measure) => (self.verdict(measure), self.in_words(measure)),
                Err(error) => (
                    Verdict::ManualReview,
                    format!("the file cannot be read: {}.", error.message()),
                ),
            };
            if looks_sound && verdict == Verdict::ManualReview {
                // What a sound filter dropped is no part of this study.
                return;
            }
            let remark =
                format!("If {}, {outcome}", all(|doubt| &doubt.supposing, ", and ", false));
            weighed.remark = (!looks_sound).then(|| remark.clone()).or(weighed.remark.take());
            reason.push(remark);
            let [lower, upper] =
                measure.map_or([None; 2], |measure| [measure.lower, measure.upper]);
            let doubts = doubts.iter().map(|doubt| doubt.code.to_owned()).collect();
            weighed.readings.push(OtherReading { doubts, verdict, lower, upper });
            verdict
        };
        // An open rule stays open when the other reading would pass it, since neither settles it.
        if verdict == plain || (plain, verdict) == (Verdict::InsufficientEvidence, Verdict::Pass) {
            return;
        }
        reason.push(all(|doubt| &doubt.next_step, " ", true));
        reason.retain(|sentences| !sentences.is_empty());
        let told = doubts.iter().filter(|it| looks_sound || !it.looks_sound);
        weighed.open.extend(told.clone().map(|doubt| doubt.term));
        if looks_sound {
            weighed.shortfall.get_or_insert(reason.join(" "));
        } else if weighed
            .holds
            .iter()
            .all(|hold| hold.codes() != [doubts[0].code] || !hold.reason().starts_with(&reason[0]))
        {
            let holds = told.map(|doubt| Hold::manual_review(doubt.code, reason.join(" ")));
            weighed.holds.extend(holds.reduce(Hold::along_with));
        }
    }

    /// Guards that hold the plain reading are set aside, because they are reported in their own right.
    fn new_hold<'a>(&self, measure: &'a Measure) -> Option<&'a Hold> {
        let known = self.measure.hold.as_ref().map_or(&[][..], Hold::codes);
        measure.hold.as_ref().filter(|hold| hold.codes().iter().any(|code| !known.contains(code)))
    }

    fn verdict(&self, measure: &Measure) -> Verdict {
        let by_interval = || measure.interval().map(|interval| self.rule.bar.judge(interval));
        let verdict = self.new_hold(measure).map(Hold::verdict).or_else(by_interval);
        verdict.unwrap_or(Verdict::InsufficientEvidence)
    }

    /// The end of a sentence that gives the verdict of `measure`.
    fn in_words(&self, measure: &Measure) -> String {
        match (self.new_hold(measure), measure.interval()) {
            (Some(hold), _) => format!("the rule cannot be decided. {}", hold.reason()),
            (None, None) => "there is no interval.".into(),
            (None, Some(interval)) => {
                let span = self.rule.metric.unit().span(interval);
                format!("the interval is {span}, which gives {}.", self.verdict(measure).name())
            }
        }
    }
}
