//! Tallies to intervals. A report runs this on one study, and an audit on millions.

use aided_sim::study::{Quantity, Rate, RightAnswers};
use aided_sim::{Condition, Tally};

use super::catalogue::range;
use super::counted::Counted;
use super::values::{Count, difference, gains};
use crate::base::error::{Error, Result};
use crate::interval::bootstrap::Bootstrap;
use crate::interval::naive::Naive;
use crate::interval::student::Student;
use crate::interval::{Interval, MeanMethod, MeanSolver, Method, Scale, exact, median, serfling};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Estimate {
    pub point: f64,
    /// The estimate with missing decisions filled each way.
    pub fills: [f64; 2],
    pub interval: Interval,
    /// Only a method that is built on one has it.
    pub standard_error: Option<f64>,
}

impl Estimate {
    fn between(fills: [f64; 2], interval: Interval) -> Self {
        Self { point: fills[0].midpoint(fills[1]), fills, interval, standard_error: None }
    }

    fn at(point: f64, interval: Interval) -> Self {
        Self { point, fills: [point; 2], interval, standard_error: None }
    }
}

/// One quantity by one method. Studies are pushed one by one and finished together, so that their
/// bounds can share SIMD lanes. Once its buffers have grown it allocates nothing.
pub(crate) struct Estimator {
    quantity: Quantity,
    tail: f64,
    bounder: Bounder,
    values: Vec<f64>,
    estimates: Vec<Option<Estimate>>,
    finished: bool,
}

enum Bounder {
    Mean(Box<MeanSolver>),
    Student(Student),
    Bootstrap(Bootstrap),
    Naive(Naive),
    Exact(Rate),
    OrderStatistic(Condition),
    Serfling,
}

/// Stands until `finish` has solved for the bounds.
const PENDING: Interval = Interval { lower: f64::NAN, upper: f64::NAN };

/// A bound on the difference holds when a bound of each group does. The groups are independent, so
/// each may miss with the chance 1 − √(1 − tail).
pub(super) fn tail_of_each_group(tail: f64) -> f64 {
    tail / (1.0 + (1.0 - tail).sqrt())
}

/// The aided group's interval less the unaided group's.
pub(super) fn between_groups(with: Interval, without: Interval) -> Interval {
    Interval { lower: with.lower - without.upper, upper: with.upper - without.lower }
}

impl Estimator {
    /// Fails for a method that cannot bound the quantity, which no catalogue entry lists.
    pub(crate) fn new(quantity: Quantity, method: Method, tail: f64) -> Result<Self> {
        let mean_tail =
            if quantity == Quantity::GainBetween { tail_of_each_group(tail) } else { tail };
        let mean = |method| Bounder::Mean(Box::new(MeanSolver::new(method, mean_tail)));
        let bounder = match (method, quantity) {
            (Method::Betting, _) => mean(MeanMethod::Betting),
            (Method::Gaffke, _) => mean(MeanMethod::Gaffke),
            (Method::Bold, _) => mean(MeanMethod::Bold),
            (Method::T, Quantity::Gain) => Bounder::Student(Student::new(tail)),
            (Method::Bootstrap, Quantity::Gain) => Bounder::Bootstrap(Bootstrap::new(tail)),
            (Method::Naive, Quantity::Gain) => Bounder::Naive(Naive::new(tail)),
            (Method::Exact, Quantity::Pooled(rate)) => Bounder::Exact(rate),
            (Method::OrderStatistic, Quantity::Seconds(condition)) => {
                Bounder::OrderStatistic(condition)
            }
            (Method::Serfling, Quantity::GainInStudy) => Bounder::Serfling,
            (Method::T | Method::Bootstrap | Method::Naive | Method::Exact, _)
            | (Method::OrderStatistic | Method::Serfling | Method::Wilson, _)
            | (Method::RuleOfThree | Method::Described | Method::Joint, _)
            | (Method::TwoWay | Method::ObuchowskiRockette, _) => {
                return Err(Error::new(format!(
                    "`{}` gives no interval for this metric",
                    method.name()
                )));
            }
        };
        let (values, estimates) = Default::default();
        Ok(Self { quantity, tail, bounder, values, estimates, finished: false })
    }

    /// Whether a study's right answers are all that it needs.
    pub(super) fn takes_right_answers(&self) -> bool {
        matches!(
            (&self.bounder, self.quantity),
            (Bounder::Mean(_), Quantity::Gain) | (Bounder::Serfling, _)
        )
    }

    pub(super) fn push(&mut self, study: &mut Counted<'_>) -> Result<()> {
        if std::mem::take(&mut self.finished) {
            self.estimates.clear();
            if let Bounder::Mean(solver) = &mut self.bounder {
                solver.clear();
            }
        }
        let (tallies, seconds, values) = (study.tallies, study.seconds, &mut self.values);
        let estimate = match (&mut self.bounder, self.quantity) {
            (Bounder::Mean(solver), Quantity::GainBetween) => of_groups(study, solver)?,
            (Bounder::Mean(solver), quantity) => {
                study.bound_mean(quantity, solver)?.map(|fills| Estimate::between(fills, PENDING))
            }
            (Bounder::Student(student), _) => {
                on_gains(tallies, values, |gains| student.interval(gains)).map(|found| Estimate {
                    standard_error: Some(student.standard_error(found.interval, values.len())),
                    ..found
                })
            }
            (Bounder::Bootstrap(bootstrap), _) => {
                on_gains(tallies, values, |gains| bootstrap.interval(gains))
            }
            (Bounder::Naive(naive), _) => pooled_difference(tallies, naive),
            (&mut Bounder::Exact(rate), _) => pooled_rate(Count::pooled(rate, tallies), self.tail)?,
            (&mut Bounder::OrderStatistic(condition), _) => {
                median_time(&seconds[condition as usize], values, self.tail)
            }
            (Bounder::Serfling, _) => Some(match study.right_answers {
                Some(RightAnswers { of_people, decisions }) => in_study(
                    of_people.iter().map(|&right| Count::of_right_answers(right, *decisions)),
                    self.tail,
                ),
                None => {
                    let sides = |tally| {
                        [
                            Count::right(tally, Condition::With),
                            Count::right(tally, Condition::Without),
                        ]
                    };
                    in_study(tallies.iter().map(sides), self.tail)
                }
            }),
        };
        self.estimates.push(estimate);
        Ok(())
    }

    /// The estimate for each study pushed since the last call; `None` where it is undefined.
    pub(crate) fn finish(&mut self) -> Result<&[Option<Estimate>]> {
        self.finished = true;
        if let Bounder::Mean(solver) = &mut self.bounder {
            let sides = solver.solve()?;
            let pending = self.estimates.iter_mut().flatten();
            if self.quantity == Quantity::GainBetween {
                for (estimate, groups) in pending.zip(sides.as_chunks::<2>().0) {
                    let [with, without] = groups.map(|[low, high]| Scale::RATE.interval(low, high));
                    estimate.interval = between_groups(with, without);
                }
            } else {
                for (estimate, &[low, high]) in pending.zip(sides) {
                    estimate.interval = range(self.quantity).interval(low, high);
                }
            }
        }
        Ok(&self.estimates)
    }
}

/// Both groups have a value if both conditions were met, so the bounds come in pairs.
fn of_groups(study: &mut Counted<'_>, solver: &mut MeanSolver) -> Result<Option<Estimate>> {
    let met =
        |condition| study.tallies.iter().any(|tally| Count::right(tally, condition).size() > 0);
    if !(met(Condition::With) && met(Condition::Without)) {
        return Ok(None);
    }
    let with = study.bound_mean(Quantity::PerPerson(Rate::AccuracyWith), solver)?;
    let without = study.bound_mean(Quantity::PerPerson(Rate::AccuracyWithout), solver)?;
    let difference =
        |(with, without): ([f64; 2], [f64; 2])| [with[0] - without[1], with[1] - without[0]];
    Ok(with.zip(without).map(|means| Estimate::between(difference(means), PENDING)))
}

fn on_gains(
    tallies: &[Tally],
    buffer: &mut Vec<f64>,
    method: impl FnOnce(&[f64]) -> Option<Interval>,
) -> Option<Estimate> {
    buffer.clear();
    buffer.extend(gains(tallies));
    Some(Estimate::at(buffer.iter().sum::<f64>() / buffer.len() as f64, method(buffer)?))
}

fn pooled_difference(tallies: &[Tally], naive: &Naive) -> Option<Estimate> {
    let [with, without] =
        [Rate::AccuracyWith, Rate::AccuracyWithout].map(|rate| Count::pooled(rate, tallies));
    let interval = naive.interval([with, without].map(|count| (count.hits, count.decided)))?;
    let standard_error = Some(naive.standard_error(interval));
    Some(Estimate { standard_error, ..Estimate::at(with.share()? - without.share()?, interval) })
}

fn pooled_rate(count: Count, tail: f64) -> Result<Option<Estimate>> {
    let Some(point) = count.share() else { return Ok(None) };
    let [low, high] = count.fills();
    let interval = Interval {
        lower: exact::lower(low.0, low.1, tail)?,
        upper: exact::upper(high.0, high.1, tail)?,
    };
    Ok(Some(Estimate {
        point,
        fills: [low, high].map(|(hits, trials)| hits as f64 / trials as f64),
        interval,
        standard_error: None,
    }))
}

fn median_time(seconds: &[f64], known: &mut Vec<f64>, tail: f64) -> Option<Estimate> {
    known.clear();
    known.extend(seconds.iter().filter(|time| !time.is_nan()));
    let missing = seconds.len() - known.len();
    (!known.is_empty())
        .then(|| median::with_interval(known, missing, tail))
        .map(|(point, bounds)| Estimate::at(point, bounds))
}

/// Each of `people` has their decisions with the output, and those without it.
#[inline(always)]
fn in_study(people: impl ExactSizeIterator<Item = [Count; 2]>, tail: f64) -> Estimate {
    let (size, mut sums, mut variance_proxy) = (people.len() as f64, [0.0; 2], 0.0);
    // Most people have the same split as the one before, and so the same proxy.
    let (mut last_split, mut last_proxy) = ([0; 2], 0.0);
    for [with, without] in people {
        let mut gain = [-1.0, 1.0];
        if with.size() > 0 && without.size() > 0 {
            gain = difference(with, without);
            let split = [with.size() as u32, without.size() as u32];
            if split != last_split {
                (last_split, last_proxy) = (split, serfling::variance_proxy(split[0], split[1]));
            }
            variance_proxy += last_proxy;
        }
        sums = [sums[0] + gain[0], sums[1] + gain[1]];
    }
    let (fills, half_width) =
        (sums.map(|sum| sum / size), serfling::half_width(variance_proxy, size, tail));
    Estimate::between(
        fills,
        Interval {
            lower: (fills[0] - half_width).max(-1.0),
            upper: (fills[1] + half_width).min(1.0),
        },
    )
}
