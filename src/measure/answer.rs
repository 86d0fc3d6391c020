//! The main finding of a report, which stands only if the rules that it amounts to are not held.

use super::{Bar, Hold, Measure, Metric, Rule, Ruling};
use crate::base::error::Result;

pub(crate) struct Answer {
    /// The finding, in a sentence or two.
    pub text: String,
    /// What it claims, as rules.
    pub claims: Vec<Rule>,
    /// What to say in its place, before the reason, if one of them is held.
    pub if_held: String,
    /// What to say in its place if only a second reading falls short, where that changes the finding.
    pub if_short: Option<String>,
}

impl Answer {
    /// An answer that claims nothing.
    pub(crate) fn plain(text: String) -> Self {
        Self { text, claims: Vec::new(), if_held: String::new(), if_short: None }
    }

    /// An answer that quotes the intervals of these metrics, and so claims each of their bounds.
    pub(crate) fn quoting<'a>(
        text: String,
        quoted: impl IntoIterator<Item = (&'static Metric, &'a Measure)>,
    ) -> Self {
        let bounds = quoted.into_iter().flat_map(|(metric, measure)| {
            let bars = [measure.lower.map(Bar::Minimum), measure.upper.map(Bar::Maximum)];
            bars.into_iter().flatten().map(move |bar| Self::claim(metric, bar))
        });
        let if_held = format!("{text} These figures are in doubt.");
        Self { text, claims: bounds.collect(), if_held, if_short: None }
    }

    /// A rule that only the file can hold, since no policy asked for it.
    pub(crate) fn claim(metric: &'static Metric, bar: Bar) -> Rule {
        let mut rule = Rule::new(metric, bar);
        (rule.declared.allow_approximate, rule.declared.cannot_fail) = (true, true);
        rule
    }

    /// The words that the rulings of `judge` allow, with the metric that is held and its hold.
    pub(crate) fn worded(
        &self,
        judge: &dyn Fn(&Rule) -> Result<Ruling>,
    ) -> Result<(String, Option<(&'static str, Hold)>)> {
        for claim in &self.claims {
            let ruling = judge(claim)?;
            if let Some(text) = self.if_short.as_ref().filter(|_| ruling.falls_short()) {
                return Ok((text.clone(), None));
            } else if let Some(hold) = ruling.hold() {
                let text = format!("{} {}", self.if_held, hold.reason());
                return Ok((text, Some((claim.metric.name, hold))));
            }
        }
        Ok((self.text.clone(), None))
    }
}
