//! Figures in the units that people think in.

use super::Metric;
use crate::interval::{Confidence, Interval, Method, Scale};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Unit {
    /// Percentage points, for a difference of two shares.
    Points,
    Percent,
    Seconds,
    Plain,
}

impl Metric {
    /// A score has a unit only in a study that says which.
    pub(crate) fn unit(&self) -> Unit {
        let is_index = self.name.starts_with("auc")
            || self.name.ends_with("f1")
            || self.methods == [Method::Wilson];
        match self.range {
            _ if self.name.starts_with("seconds") => Unit::Seconds,
            Scale::RATE if !is_index => Unit::Percent,
            Scale::DIFFERENCE if !is_index => Unit::Points,
            _ => Unit::Plain,
        }
    }
}

impl Unit {
    fn factor(self) -> f64 {
        if matches!(self, Self::Points | Self::Percent) { 100.0 } else { 1.0 }
    }

    /// The bare numbers. All have the same decimals, and enough that no bound looks like a zero that it is not.
    fn numbers<const N: usize>(self, values: [f64; N]) -> [String; N] {
        let values = values.map(|it| if it.abs() < 1e-9 { 0.0 } else { it * self.factor() });
        let usual =
            if self == Self::Plain && values.iter().all(|it| it.abs() < 10.0) { 3 } else { 1 };
        let needed = values
            .iter()
            .filter(|it| **it != 0.0)
            .map(|it| (-it.abs().log10() - 0.3).ceil() as usize);
        let decimals = needed.fold(usual, usize::max);
        values.map(|it| format!("{it:.decimals$}"))
    }

    fn after(self, number: &str) -> String {
        match self {
            Self::Points => format!("{number} points"),
            Self::Percent => format!("{number}%"),
            Self::Seconds => format!("{number} seconds"),
            Self::Plain => number.into(),
        }
    }

    /// A level that somebody chose, such as "5 points".
    pub(crate) fn level(self, level: f64) -> String {
        if level == 0.0 {
            "0".into()
        } else {
            self.after(&((level * self.factor() * 1e9).round() / 1e9).to_string())
        }
    }

    /// Such as "-2.0 to 8.1 points".
    pub(crate) fn span(self, Interval { lower, upper }: Interval) -> String {
        let [lower, upper] = self.numbers([lower, upper]);
        format!("{lower}{} to {}", if self == Self::Percent { "%" } else { "" }, self.after(&upper))
    }

    /// Such as "16.8 points", and "10.0 to 23.4".
    pub(crate) fn amount(
        self,
        estimate: f64,
        interval: Option<Interval>,
    ) -> (String, Option<String>) {
        let bounds = interval.map_or([estimate; 2], |it| [it.lower, it.upper]);
        let [estimate, lower, upper] = self.numbers([estimate, bounds[0], bounds[1]]);
        let sign = if self == Self::Percent { "%" } else { "" };
        (self.after(&estimate), interval.map(|_| format!("{lower}{sign} to {upper}{sign}")))
    }

    /// A difference by its size and its direction: "16.0 seconds faster", and "9.8 to 22.1". An
    /// interval that holds both directions names them, as in "2.0 lower to 8.0 higher".
    pub(crate) fn change(
        self,
        estimate: f64,
        Interval { lower, upper }: Interval,
    ) -> (String, String) {
        let [down, up] =
            if self == Self::Seconds { ["faster", "slower"] } else { ["lower", "higher"] };
        let [size, least, most] = self.numbers([estimate, lower, upper].map(f64::abs));
        let span = match (lower < 0.0, upper > 0.0) {
            (true, true) => format!("{least} {down} to {most} {up}"),
            (true, false) => format!("{most} to {least}"),
            (false, _) => format!("{least} to {most}"),
        };
        (format!("{} {}", self.after(&size), if estimate < 0.0 { down } else { up }), span)
    }
}

/// Why a guaranteed interval does not clear a bar that the `usual` one does, for a mean over `people`.
pub(crate) fn why_wider(
    usual: Interval,
    unit: Unit,
    people: u64,
    confidence: Confidence,
) -> String {
    // So large a share has no member among these people with just the chance that a bound may err.
    let share = 100.0 * (1.0 - libm::pow(confidence.tail(), 1.0 / people as f64));
    let decimals = usize::from(share < 10.0) + usize::from(share < 1.0);
    format!(
        "The usual t interval, {}, would settle it. But {people} people could all miss a group of up to {share:.decimals$}% who have the worst outcome, and ours allows for that.",
        unit.span(usual)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_have_matching_digits_and_say_their_direction() {
        let change = |unit: Unit, estimate, lower, upper| {
            <[String; 2]>::from(unit.change(estimate, Interval { lower, upper }))
        };
        assert_eq!(
            change(Unit::Points, 0.168, 0.1, 0.2344),
            ["16.8 points higher", "10.0 to 23.4"]
        );
        assert_eq!(
            change(Unit::Seconds, -16.0, -22.14, -9.8),
            ["16.0 seconds faster", "9.8 to 22.1"]
        );
        assert_eq!(
            change(Unit::Points, 0.03, -0.0002, 0.08),
            ["3.00 points higher", "0.02 lower to 8.00 higher"]
        );
        assert_eq!(Unit::Percent.span(Interval { lower: 0.0, upper: 0.5 }), "0.0% to 50.0%");
        assert_eq!(Unit::Points.level(0.07), "7 points");
    }

    #[test]
    fn the_share_that_could_be_missed_is_the_exact_bound_for_no_event() {
        let exact = 1.0 - crate::interval::exact::lower(30, 30, 0.025).unwrap();
        let sentence = why_wider(
            Interval { lower: 0.01, upper: 0.1 },
            Unit::Points,
            30,
            Confidence::default(),
        );
        assert!(sentence.contains(&format!("up to {:.0}% who", 100.0 * exact)), "{sentence}");
    }
}
