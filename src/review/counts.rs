//! Some reviews, counted, and each metric from those counts.

use super::catalogue::Quantity;
use super::item::{Ending, Review, Sample, Sequel};
use crate::base::error::Result;
use crate::interval::{Group, Interval, MeanMethod, MeanSolver, Method, exact, median, ratio};
use crate::labels::coefficients::{self, Distance, Ratings};
use crate::measure::Measure;

/// Events out of trials, some of which have an unknown outcome.
#[derive(Clone, Copy, Default)]
struct EventCount {
    events: u64,
    unknown: u64,
    trials: u64,
}

impl EventCount {
    fn add(&mut self, event: Option<bool>) {
        self.events += u64::from(event == Some(true));
        self.unknown += u64::from(event.is_none());
        self.trials += 1;
    }

    /// An unknown outcome counts as no event for the lower bound, and as one for the upper.
    fn measure(self, method: Method, tail: f64, when_empty: &str) -> Result<Measure> {
        let Self { events, unknown, trials } = self;
        if trials == unknown {
            return Ok(Measure::undefined(method, when_empty));
        }
        let interval =
            rate_interval(method, [events as f64, (events + unknown) as f64], trials as f64, tail)?;
        Ok(Measure {
            estimate_range: Some(
                [events, events + unknown].map(|count| count as f64 / trials as f64),
            ),
            count: Some(events),
            total: Some(trials - unknown),
            missing: Some(unknown),
            ..Measure::new(method, events as f64 / (trials - unknown) as f64, interval)
        })
    }
}

/// The lower bound for the first number of `events`, and the upper for the second. Counts need not be whole.
pub(super) fn rate_interval(
    method: Method,
    events: [f64; 2],
    trials: f64,
    tail: f64,
) -> Result<Interval> {
    if method == Method::Exact {
        let size = trials.round().max(1.0);
        let [fewest, most] = events.map(|count| count / trials * size);
        let [fewest, most] =
            [(fewest + 1e-6).floor(), (most - 1e-6).ceil()].map(|count| count as u64);
        return Ok(Interval {
            lower: exact::lower(fewest, size as u64, tail)?,
            upper: exact::upper(most, size as u64, tail)?,
        });
    }
    let mut solver = MeanSolver::new(MeanMethod::Betting, tail);
    let mut lower = |count: f64| {
        solver.lower_bound_of_groups(&[
            Group { value: 0.0, count: trials - count },
            Group { value: 1.0, count },
        ])
    };
    Ok(Interval { lower: lower(events[0])?, upper: 1.0 - lower(trials - events[1])? })
}

/// The bet on a rate whose units are these `groups`, unless `quantity` is no rate or has no trial.
pub(super) fn rate_of_groups(
    groups: &[ReviewCounts],
    quantity: Quantity,
    tail: f64,
) -> Result<Option<Interval>> {
    let counts = Vec::from_iter(
        groups.iter().filter_map(|group| group.events(quantity)).filter(|it| it.trials > 0),
    );
    let Some(most) = counts.iter().map(|count| count.trials).max() else { return Ok(None) };
    let fills = [0, 1].map(|fill| {
        Vec::from_iter(
            counts.iter().map(|it| [(it.events + fill * it.unknown) as f64, it.trials as f64]),
        )
    });
    ratio::interval(
        [&fills[0], &fills[1]],
        most as f64,
        &mut MeanSolver::new(MeanMethod::Betting, tail),
    )
    .map(Some)
}

/// How the reviews of one log are counted, whichever of them are selected.
#[derive(Clone, Copy, Default)]
pub(crate) struct CountingRules {
    pub hourly_cost: Option<f64>,
    /// With just two reviewers, kappa sets one against the other, whoever came first.
    pub two_reviewers: bool,
    /// Whether an approval that follows an edit is of the edited proposal.
    pub edits_stand: bool,
    /// Whether it is unknown if an approved proposal was wrong, whatever the log says.
    pub are_approvals_unchecked: bool,
}

#[derive(Default)]
pub(crate) struct ReviewCounts {
    pub reviews: u64,
    pub items: u64,
    overrides: EventCount,
    catches: EventCount,
    errors_before: EventCount,
    errors_after: EventCount,
    /// The errors among real proposals that were stopped.
    avoided: EventCount,
    agreement: EventCount,
    pairs: Ratings,
    seconds: Vec<f64>,
    hourly_cost: Option<f64>,
}

impl ReviewCounts {
    /// Error rates come from the items of `sample` alone.
    pub(crate) fn of<'a>(
        reviews: impl IntoIterator<Item = &'a Review>,
        sample: Sample,
        counting: CountingRules,
    ) -> Self {
        let mut counts = Self { hourly_cost: counting.hourly_cost, ..Self::default() };
        for review in reviews {
            counts.reviews += 1;
            counts.seconds.extend(Some(review.seconds).filter(|seconds| !seconds.is_nan()));
            if let Some(sequel) = review.sequel {
                counts.add_item(review, sequel, sample, counting);
            }
        }
        counts
    }

    fn add_item(
        &mut self,
        review: &Review,
        sequel: Sequel,
        sample: Sample,
        counting: CountingRules,
    ) {
        self.items += 1;
        if let Some((other, action)) = sequel.second {
            let mut actions = [review.action as u32, action as u32];
            if counting.two_reviewers && other < review.reviewer {
                actions.reverse();
            }
            self.pairs.push(self.agreement.trials as u32, actions);
            self.agreement.add(Some(action == review.action));
        }
        if review.planted {
            return self.catches.add(Some(review.overrides()));
        }
        self.overrides.add(Some(review.overrides()));
        let is_stopped = match sequel.ending {
            Ending::Overridden => true,
            Ending::Approved => false,
            Ending::ApprovedAfterEdit => counting.edits_stand,
        };
        if is_stopped {
            self.avoided.add(review.error);
        }
        if review.sample == sample {
            let error = review
                .error
                .filter(|_| review.overrides() || is_stopped || !counting.are_approvals_unchecked);
            self.errors_before.add(error);
            self.errors_after.add(if is_stopped { Some(false) } else { error });
        }
    }

    fn events(&self, quantity: Quantity) -> Option<EventCount> {
        Some(match quantity {
            Quantity::Overrides => self.overrides,
            Quantity::Catches => self.catches,
            Quantity::ErrorsBefore => self.errors_before,
            Quantity::ErrorsAfter => self.errors_after,
            Quantity::Agreement => self.agreement,
            _ => return None,
        })
    }

    /// `method` is for a rate.
    pub(crate) fn measure(&self, quantity: Quantity, method: Method, tail: f64) -> Result<Measure> {
        const NO_PAIR: &str = "No item had two reviewers.";
        let no_errors = match self.errors_before.trials {
            0 => "No real proposal is in the `random` sample.",
            _ => "The log does not say which proposals were wrong.",
        };
        let knows_errors = self.errors_before.trials > self.errors_before.unknown;
        match quantity {
            Quantity::Overrides => {
                self.overrides.measure(method, tail, "Every item is a planted error.")
            }
            Quantity::Catches => self.catches.measure(method, tail, "No error was planted."),
            Quantity::ErrorsAfter if knows_errors => self.errors_after.measure(
                method,
                tail,
                "For every proposal that counts, it is unknown whether it was wrong.",
            ),
            Quantity::ErrorsBefore | Quantity::ErrorsAfter => {
                self.errors_before.measure(method, tail, no_errors)
            }
            Quantity::Agreement => self.agreement.measure(method, tail, NO_PAIR),
            Quantity::Kappa if self.agreement.trials == 0 => {
                Ok(Measure::undefined(Method::Wilson, NO_PAIR))
            }
            Quantity::Kappa => Ok(coefficients::cohen(&self.pairs, &Distance::Nominal, tail)),
            Quantity::Seconds => Ok(self.median_seconds(tail)),
            Quantity::CostPerReview | Quantity::CostPerError => Ok(self.cost(quantity)),
        }
    }

    fn median_seconds(&self, tail: f64) -> Measure {
        if self.seconds.is_empty() {
            return Measure::undefined(Method::OrderStatistic, "No review has a duration.");
        }
        let (known, missing) =
            (self.seconds.len() as u64, self.reviews - self.seconds.len() as u64);
        let (estimate, interval) =
            median::with_interval(&mut self.seconds.clone(), missing as usize, tail);
        Measure {
            total: Some(known),
            missing: Some(missing),
            ..Measure::new(Method::OrderStatistic, estimate, interval)
        }
    }

    /// A review with no duration costs what the others do on average.
    fn cost(&self, quantity: Quantity) -> Measure {
        let undefined = |reason| Measure::undefined(Method::Described, reason);
        let (Some(hourly), false) = (self.hourly_cost, self.seconds.is_empty()) else {
            return undefined("It needs --hourly-cost and a `seconds` column.");
        };
        let each = hourly * self.seconds.iter().sum::<f64>() / self.seconds.len() as f64 / 3_600.0;
        let EventCount { events, unknown, .. } = self.avoided;
        match quantity {
            Quantity::CostPerError if events == 0 => {
                undefined("No real error is known to have been stopped.")
            }
            Quantity::CostPerError => {
                let range = [events + unknown, events]
                    .map(|stopped| each * self.reviews as f64 / stopped as f64);
                Measure {
                    estimate_range: Some(range),
                    missing: Some(unknown),
                    ..Measure::described(range[1])
                }
            }
            _ => Measure::described(each),
        }
    }
}
