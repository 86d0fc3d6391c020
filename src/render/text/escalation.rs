//! A replay as text.

use crate::base::wording::counted;
use crate::escalate::policy::Policy;
use crate::escalate::replay::{MeanRates, PolicyResults, Replay};
use crate::render::outline::Listing;
use crate::render::terminal::Text;

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

impl Replay {
    /// The answer, in a sentence or two.
    pub(in crate::render) fn headline(&self) -> String {
        let fewest = |a: &&PolicyResults, b: &&PolicyResults| {
            a.overall.query_rate.total_cmp(&b.overall.query_rate)
        };
        let proved = self.policies.iter().filter(|outcome| outcome.name.is_proved());
        let Some(best) = proved.min_by(fewest).or(self.policies.first()) else {
            return "No policy was run.".into();
        };
        let mut answer = format!(
            "{} ({}) asks a person about {} of cases, at a risk of {} against a tolerance of {}%.",
            best.name.name(),
            best.name.standing(),
            percent(best.overall.query_rate),
            percent(best.overall.risk),
            (self.plan.tolerance * 1e12).round() / 1e10,
        );
        if let Some(alone) = self.policies.iter().find(|outcome| outcome.name == Policy::AiOnly)
            && best.name != Policy::AiOnly
        {
            answer += &format!(" The AI alone is wrong on {}.", percent(alone.overall.risk));
        }
        if self.order == "file" && best.name.is_proved() {
            answer += " The proof does not cover cases in the file's own order.";
        }
        answer
    }

    /// What was run.
    pub(in crate::render) fn setting(&self) -> String {
        let origin = match self.order.as_str() {
            "drawn" => format!("drawn from the simulated stream `{}`", self.source),
            "file" => format!("from {}, in its own order", self.source),
            _ => format!("from {}, reordered each time", self.source),
        };
        format!(
            "{} of {} with {}, {origin}. Risk is the share of all cases that are decided wrongly \
             without a person.",
            counted(self.plan.trials.into(), "trial", "trials"),
            counted(self.plan.cases as u64, "case", "cases"),
            counted(self.features.len() as u64, "feature", "features"),
        )
    }

    /// The notes, and what the marks beside the policies mean.
    pub(in crate::render) fn caveats(&self) -> Vec<String> {
        let ran = |test: fn(Policy) -> bool| self.policies.iter().any(|outcome| test(outcome.name));
        let mut caveats: Vec<_> = self.notes.iter().map(|note| note.message.clone()).collect();
        if ran(Policy::is_proved) {
            caveats.push(
                "Proved: the mean risk over runs is at most the tolerance, if cases do not drift and \
                 the person is right. A subgroup can exceed it, and so can single runs: `trials over` is their share."
                    .into(),
            );
        }
        if ran(|policy| !policy.is_proved()) {
            caveats.push(
                "Only measured: nothing holds the risk under the tolerance on other cases.".into(),
            );
        }
        if ran(|policy| policy == Policy::StaticCare) {
            let bound = 2.0 * self.plan.tolerance + (2.0 / self.plan.preparation as f64).sqrt();
            caveats.push(format!("static_care is proved only at {}.", percent(bound.min(1.0))));
        }
        if ran(Policy::is_control) {
            caveats.push(
                "A control is broken on purpose, to show what the safeguards are for.".into(),
            );
        }
        caveats
    }

    pub(in crate::render) fn tables(&self) -> [Listing; 2] {
        let header = ["policy", "risk bound", "risk", "query rate", "model error", "trials over"]
            .map(String::from);
        let overall = self.policies.iter().map(|outcome| {
            let mut row = row(outcome.name, &outcome.overall);
            row.push(format!("{:.0}%", 100.0 * outcome.trials_over_tolerance));
            row
        });
        let unit =
            if self.plan.trials > 1 { "in percent, ± one standard error" } else { "in percent" };
        [
            Listing {
                title: format!("All cases ({unit})"),
                header: header.to_vec(),
                rows: overall.collect(),
            },
            Listing {
                title: format!("The last {}", counted(self.plan.window as u64, "case", "cases")),
                header: header[..5].to_vec(),
                rows: self.policies.iter().map(|it| row(it.name, it.last_window())).collect(),
            },
        ]
    }

    pub(crate) fn text(&self) -> Text {
        Text::comparison(&self.headline(), &self.setting(), &self.tables(), &self.caveats())
    }
}

fn row(policy: Policy, rates: &MeanRates) -> Vec<String> {
    let figure = |mean: f64, error: Option<f64>| match error {
        Some(error) => format!("{:.2} ± {:.2}", 100.0 * mean, 100.0 * error),
        None => format!("{:.2}", 100.0 * mean),
    };
    vec![
        policy.name().into(),
        policy.standing().into(),
        figure(rates.risk, rates.risk_se),
        figure(rates.query_rate, rates.query_rate_se),
        figure(rates.model_error, rates.model_error_se),
    ]
}
