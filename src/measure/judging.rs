//! From a rule and its evidence to a verdict and its reason.

use std::rc::Rc;

use super::bar::Bar;
use super::doubt::Rereading;
use super::evidence::{Evidence, NarrowerClaim, PlannedSize, Reading};
use super::measured::Measure;
use super::options::IntervalOptions;
use super::premise::{Premise, Premises, StatedTerm, TermState};
use super::rule::{Rule, Ruling};
use super::term::Term;
use super::verdict::{Hold, Verdict};
use super::weighing::{Inquiry, RuleUnderDoubt, Weighed};
use crate::base::error::Result;
use crate::base::wording::counted;
use crate::interval::Method;
use crate::table::{Filter, ReadOptions};

/// A held rule asks no more questions than this at a time.
const MOST_REASONS: usize = 2;

impl Rule {
    /// The verdict on the rule, guards and doubts included. `read` gives the rows that pass the
    /// rule's filters, with the text of the file read in the ways that it is told.
    pub(crate) fn judge<E: Evidence>(
        &self,
        read: impl Fn(&[Rereading]) -> Result<Rc<Reading<E>>>,
        flags: IntervalOptions,
        inquiry: Inquiry,
    ) -> Result<Ruling> {
        let (plain, options) = (read(&[])?, self.options(flags));
        let measure = plain.evidence.measure(self.metric, options)?;
        let Weighed { readings, holds, remark, shortfall, mut open } = match measure.interval() {
            Some(_) => RuleUnderDoubt {
                rule: self,
                options,
                plain: &plain,
                measure: &measure,
                read: &read,
                inquiry,
            }
            .weigh()?,
            None => Weighed::default(),
        };
        let holds: Vec<Hold> =
            measure.hold.clone().into_iter().chain(self.idle_bar(&measure)).chain(holds).collect();
        open.extend(holds.iter().flat_map(|hold| &hold.terms));
        let (verdict, reason) = match (holds.first(), shortfall.zip(measure.interval())) {
            (None, Some((shortfall, interval))) => {
                let first = self.bar.explain(self.metric, interval);
                (
                    Verdict::InsufficientEvidence,
                    format!("{first} But a second reading falls short. {shortfall}"),
                )
            }
            (Some(first), _) => {
                let mut reasons = Vec::from_iter(holds.iter().map(Hold::reason).take(MOST_REASONS));
                reasons.extend(
                    (holds.len() > MOST_REASONS)
                        .then_some("More will follow once these are settled."),
                );
                (first.verdict(), reasons.join(" "))
            }
            (None, None) => self.by_interval(&measure, remark),
        };
        Ok(Ruling {
            id: self.id.clone(),
            metric: self.metric.name.into(),
            verdict,
            reason,
            bar: self.bar,
            method: measure.method,
            estimate: measure.estimate,
            lower: measure.lower,
            upper: measure.upper,
            filters: self.filters.iter().map(ToString::to_string).collect(),
            versus: self.versus.iter().map(ToString::to_string).collect(),
            with: None,
            without: None,
            people_planned: None,
            narrower_claim: None,
            held_by: holds.iter().flat_map(Hold::codes).cloned().collect(),
            other_readings: readings,
            terms: Vec::new(),
            open,
        })
    }

    /// Lists the terms of a `ruling` on a file that was read with these options.
    pub(super) fn with_terms(
        &self,
        ruling: Ruling,
        evidence: &impl Evidence,
        read: &ReadOptions,
    ) -> Ruling {
        let state = |premise: Premise| {
            let is_planned = |filter: &Filter| read.is_planned(filter.column());
            let is_declared = premise.is_declared_by(read)
                || premise == Premise::RowsNotPicked
                    && read.filters.iter().chain(&*self.filters).any(is_planned);
            (premise, if is_declared { TermState::Declared } else { TermState::Harmless })
        };
        let own = self.metric.terms.iter().chain(&Term::OF_ALL).map(|term| state(term.premise()));
        let mut premises =
            Premises::from_iter(own.chain(Premise::TRUSTED.map(|it| (it, TermState::Trusted))));
        evidence.settle(self, &mut premises);
        premises.extend(ruling.open.iter().map(|term| (term.premise(), TermState::Open)));
        let stated = |(premise, state): (Premise, _)| StatedTerm {
            term: <&str>::from(premise).into(),
            state,
        };
        Ruling { terms: premises.into_iter().map(stated).collect(), ..ruling }
    }

    /// Adds what it would take to settle a `ruling` that has too little evidence.
    pub(super) fn with_advice<E: Evidence>(
        &self,
        mut ruling: Ruling,
        evidence: &E,
        flags: IntervalOptions,
        plan: impl FnOnce(&E, &Ruling) -> Result<Option<PlannedSize>>,
    ) -> Result<Ruling> {
        let (metric, options) = (self.metric, self.options(flags));
        if ruling.is_open() && !ruling.falls_short() {
            if metric.approximate.contains(&Method::T) {
                let [own, usual] = [options.method, Some(Method::T)]
                    .map(|method| evidence.measure(metric, IntervalOptions { method, ..options }));
                let why = usual?.interval().zip(Some(own?)).and_then(|(usual, own)| {
                    own.why_wider(usual, self.bar, metric.unit(), flags.confidence)
                });
                ruling.reason.extend(why.map(|sentences| format!(" {sentences}")));
            }
            let planned = plan(evidence, &ruling)?;
            ruling.people_planned = planned.as_ref().map(|planned| planned.people);
            let advice = match planned {
                Some(planned) => Some(planned.advice(ruling.method)),
                None => evidence.advice(metric, &evidence.measure(metric, options)?, self.bar),
            };
            ruling.reason.extend(advice.map(|advice| format!(" {advice}")));
        }
        if let Some(NarrowerClaim { metric, speaks_for }) =
            evidence.narrower_claim(metric, options, self.bar)?
        {
            ruling.reason += &format!(
                " Your next study could make a narrower claim with `{metric}`, which speaks for {speaks_for}. A claim must be chosen before the data is seen."
            );
            ruling.narrower_claim = Some(metric.into());
        }
        Ok(ruling)
    }

    fn options(&self, flags: IntervalOptions) -> IntervalOptions {
        let method =
            flags.method.filter(|method| self.metric.offered().contains(method)).or(self.method);
        IntervalOptions { method, declared: self.declared, ..flags }
    }

    /// Holds a bar that no value can break, since it is most often a percentage written as a share.
    fn idle_bar(&self, measure: &Measure) -> Option<Hold> {
        let range = measure.range.unwrap_or(self.metric.range);
        let is_idle = measure.interval().is_some()
            && match self.bar {
                Bar::Minimum(level) => level <= range.least,
                Bar::Maximum(level) => level >= range.most,
            };
        (is_idle && !self.declared.cannot_fail).then(|| {
            let slip = if range == self.metric.range { " Bars are shares, so 1% is written 0.01." } else { "" };
            let reason = format!(
                "`{}` is always {}, so this rule would pass any file.{slip} If the rule is only there \
                 to show the figure, say `cannot_fail: true` in it.",
                self.metric.name, self.bar
            );
            Hold::manual_review("bar_cannot_fail", reason)
        })
    }

    fn by_interval(&self, measure: &Measure, on_doubts: Option<String>) -> (Verdict, String) {
        let Some(interval) = measure.interval() else {
            return (Verdict::InsufficientEvidence, measure.reason.clone().unwrap_or_default());
        };
        let (verdict, mut reason) =
            (self.bar.judge(interval), self.bar.explain(self.metric, interval));
        if measure.approximate {
            reason += " The interval is approximate, as the rule allows.";
            reason.extend(measure.caveat.iter().map(|caveat| format!(" {caveat}")));
        }
        reason.extend(measure.speaks_for.iter().map(|whom| format!(" It speaks for {whom}.")));
        if let Some(left_out @ 1..) = measure.people_left_out {
            let people = counted(left_out, "person", "people");
            reason += &format!(" It does not speak for the {people} who never met this situation.");
        }
        reason.extend(on_doubts.map(|remark| format!(" {remark}")));
        (verdict, reason)
    }
}
