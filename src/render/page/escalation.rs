//! A replay. In its charts, proved policies stand on the left, and those only measured on the right.

use super::Page;
use crate::base::wording::{counted, percent, thousands};
use crate::escalate::policy::Policy;
use crate::escalate::replay::{MeanRates, Order, PolicyResults, Replay};
use crate::render::chart::{Axis, Figure, Plot, Series, Tone, Unit};
use crate::render::outline::Listing;

/// A setting as a percentage, with all the digits that it was given.
pub(super) fn as_typed(share: f64) -> String {
    format!("{}%", (share * 1e12).round() / 1e10)
}

impl Replay {
    /// The answer, in a sentence or two.
    fn headline(&self) -> String {
        let fewest = |a: &&PolicyResults, b: &&PolicyResults| {
            a.overall.query_rate.total_cmp(&b.overall.query_rate)
        };
        let proved = self.policies.iter().filter(|outcome| outcome.name.is_proved());
        let best = proved.clone().find(|it| it.name == Policy::default()).or(proved.min_by(fewest));
        let Some(best) = best.or(self.policies.first()) else {
            return "No policy was run.".into();
        };
        let mut answer = format!(
            "{} ({}) asks a person about {} of cases, at a risk of {} against a tolerance of {}.",
            best.name.name(),
            best.name.standing(),
            percent(best.overall.query_rate),
            percent(best.overall.risk),
            as_typed(self.plan.tolerance),
        );
        if let Some(other) = &self.other_order
            && let Some(there) = other.policies.iter().find(|it| it.name == best.name)
        {
            answer += &format!(
                " That is {}, and {} its risk is {}.",
                manner(self.order),
                manner(other.order),
                percent(there.overall.risk)
            );
        } else if self.may_drift {
            let last = counted(self.plan.window as u64, "case", "cases");
            answer +=
                &format!(" Over the last {last} its risk is {}.", percent(best.last_window().risk));
        }
        if let Some(alone) = self.policies.iter().find(|outcome| outcome.name == Policy::AiOnly)
            && best.name != Policy::AiOnly
        {
            answer +=
                &format!(" The AI alone is wrong on {} of all cases.", percent(alone.overall.risk));
        }
        if self.may_drift && best.name.is_proved() && best.name != Policy::TrackingSe {
            answer += " These cases may drift, so its proof does not cover them.";
        }
        answer
    }

    /// What was run.
    fn setting(&self) -> String {
        let origin = match self.order {
            Order::Drawn => format!("drawn from the simulated stream `{}`", self.source),
            Order::File => format!("taken from {} in its own order", self.source),
            Order::Shuffled => format!("taken from {} and shuffled each time", self.source),
        };
        format!(
            "This is from {} of {} with {}, {origin}. Risk is the share of all cases that are decided wrongly \
             without a person.",
            counted(self.plan.trials.into(), "trial", "trials"),
            counted(self.plan.cases as u64, "case", "cases"),
            counted(self.features.len() as u64, "feature", "features"),
        )
    }

    /// The notes, and what the marks beside the policies mean.
    fn caveats(&self) -> Vec<String> {
        let ran = |test: fn(Policy) -> bool| self.policies.iter().any(|outcome| test(outcome.name));
        let mut caveats: Vec<_> = self.notes.iter().map(|note| note.message.clone()).collect();
        if ran(|policy| policy.is_proved() && policy != Policy::TrackingSe) {
            caveats.push(
                "`proved without drift` means that the mean risk over many runs is at most the \
                 tolerance, if the person is right and the cases do not drift. A single run or a \
                 subgroup of the cases can exceed it."
                    .into(),
            );
        }
        if ran(|policy| policy == Policy::TrackingSe) {
            caveats.push(
                "`proved under drift too` means that the mean risk over many runs is at most the \
                 tolerance on any stream and at any length, if the person is right. A stretch \
                 that follows a drift can exceed it."
                    .into(),
            );
        }
        if ran(|policy| !policy.is_proved()) {
            caveats.push(
                "`only measured` means that nothing keeps the risk under the tolerance on other cases."
                    .into(),
            );
        }
        if ran(|policy| policy == Policy::StaticCare) {
            let bound = 2.0 * self.plan.tolerance + (2.0 / self.plan.preparation as f64).sqrt();
            let bound = percent(bound.min(1.0));
            caveats.push(format!("static_care has a proof, but only for a risk of {bound}."));
        }
        if ran(Policy::is_control) {
            caveats.push(
                "A control is a policy that is broken on purpose, to show what the safeguards are for."
                    .into(),
            );
        }
        caveats.push(
            "The query rate is the share of cases that go to a person. The model error is the share \
             on which the corrected AI was wrong, whether or not a person saw them. `trials over` is \
             the share of trials whose risk exceeded the tolerance."
                .into(),
        );
        caveats
    }

    fn tables(&self) -> Vec<Listing> {
        let header = ["policy", "risk bound", "risk", "query rate", "model error", "trials over"]
            .map(String::from);
        let listing = |title: String, outcomes: &[PolicyResults], is_whole: bool| {
            let mut outcomes: Vec<_> = outcomes.iter().collect();
            outcomes.sort_by_key(|it| (it.name != Policy::AiOnly, !it.name.is_proved()));
            let cells = |it: &PolicyResults| match is_whole {
                true => {
                    let over = format!("{:.0}%", 100.0 * it.trials_over_tolerance);
                    [row(it.name, &it.overall), vec![over]].concat()
                }
                false => row(it.name, it.last_window()),
            };
            let header = header[..5 + usize::from(is_whole)].to_vec();
            Listing { title, header, rows: outcomes.into_iter().map(cells).collect() }
        };
        let unit =
            if self.plan.trials > 1 { "in percent, ± one standard error" } else { "in percent" };
        let last = counted(self.plan.window as u64, "case", "cases");
        let mut tables = vec![
            listing(format!("All cases ({unit})"), &self.policies, true),
            listing(format!("The last {last}"), &self.policies, false),
        ];
        tables.extend(self.other_order.iter().map(|other| {
            listing(format!("All cases, {}", manner(other.order)), &other.policies, true)
        }));
        tables
    }
}

fn manner(order: Order) -> &'static str {
    if order == Order::File { "in the file's own order" } else { "with the cases shuffled" }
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

/// A mean and its standard error.
type Pick = fn(&MeanRates) -> (f64, Option<f64>);

const RISK: Pick = |rates| (rates.risk, rates.risk_se);
const QUERY_RATE: Pick = |rates| (rates.query_rate, rates.query_rate_se);
const MODEL_ERROR: Pick = |rates| (rates.model_error, rates.model_error_se);

/// The policies that share a chart.
struct Side<'a> {
    mark: &'static str,
    outcomes: Vec<&'a PolicyResults>,
}

impl Replay {
    pub(crate) fn page(&self) -> Page {
        let mut page = Page::new(format!("Escalation: {}", self.source), self.headline());
        // The AI alone never asks, and its risk would flatten every scale.
        let charted: Vec<_> = self.policies.iter().filter(|it| it.name != Policy::AiOnly).collect();
        let sides = [("proved", true), ("only measured", false)].map(|(mark, proved)| Side {
            mark,
            outcomes: charted.iter().copied().filter(|it| it.name.is_proved() == proved).collect(),
        });
        let sides = || sides.iter().filter(|side| !side.outcomes.is_empty());

        page.paragraph(self.setting()).heading("What each policy costs");
        page.figures(sides().map(|side| self.trade_off(side, &charted)));
        page.heading("Learning over time");
        for (name, pick, level) in [
            ("Query rate", QUERY_RATE, None),
            ("Risk", RISK, Some(self.plan.tolerance)),
            ("Model error", MODEL_ERROR, None),
        ] {
            let windows = charted.iter().flat_map(|outcome| &outcome.windows);
            let highest = windows.map(|window| pick(&window.rates).0).fold(0.0, f64::max);
            let axis = Axis::new(name.to_lowercase(), Unit::Percent).including(&[0.0, highest]);
            page.figures(sides().map(|side| self.course(side, name, pick, axis.clone(), level)));
        }
        page.heading("Figures");
        for listing in self.tables() {
            page.table(listing);
        }
        page.heading("Notes").bullets(self.caveats()).source("Seed", self.plan.seed.to_string());
        page
    }

    fn trade_off(&self, side: &Side, all: &[&PolicyResults]) -> Figure {
        let axis = |name, pick: Pick| {
            let values: Vec<_> = all.iter().map(|outcome| pick(&outcome.overall).0).collect();
            Axis::new(name, Unit::Percent).including(&[0.0]).including(&values)
        };
        let mut plot = Plot::new(axis("risk", RISK), axis("query rate", QUERY_RATE));
        for (place, outcome) in side.outcomes.iter().enumerate() {
            let point = [(outcome.overall.risk, outcome.overall.query_rate)];
            plot = plot.dots(Series::new(key(outcome.name), Tone::nth(place), point));
        }
        let title = format!("Query rate against risk: {}", side.mark);
        Figure::new(&title, &title, plot.upright("tolerance", self.plan.tolerance)).caption(
            "Each dot is a mean over all cases. The best policy is the lowest dot to the left of the tolerance.",
        )
    }

    fn course(
        &self,
        side: &Side,
        name: &str,
        pick: Pick,
        axis: Axis,
        level: Option<f64>,
    ) -> Figure {
        let mut plot = Plot::new(Axis::new("cases so far", Unit::Count).including(&[0.0]), axis);
        for (place, outcome) in side.outcomes.iter().enumerate() {
            let points = outcome.windows.iter().map(|window| {
                let (mean, error) = pick(&window.rates);
                let error = error.unwrap_or(0.0);
                (window.last_case as f64, mean, mean - error, mean + error)
            });
            let series = Series::new(key(outcome.name), Tone::nth(place), points);
            plot = plot.line(series.dashed(outcome.negative_control));
        }
        let plot = level.into_iter().fold(plot, |plot, level| plot.level("tolerance", level));
        let title = format!("{name} over time: {}", side.mark);
        let window = thousands(self.plan.window as u64);
        Figure::new(&title, &title, plot).caption(format!(
            "Each point covers the latest {window} cases. The band is one standard error each way."
        ))
    }
}

fn key(policy: Policy) -> String {
    format!("{}{}", policy.name(), if policy.is_control() { " (control)" } else { "" })
}
