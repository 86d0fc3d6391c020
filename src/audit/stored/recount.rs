//! Works a stored row out again from its own counts, without drawing anything.

use crate::audit::findings::finding::PromiseTest;
use crate::audit::findings::judge::Judge;
use crate::audit::findings::performance::error_of_share;
use crate::audit::findings::row::DISPLAY_TAIL;
use crate::audit::grid::layout::Job;
use crate::audit::grid::measures::Measures;
use crate::audit::run::sums::{BINS, GateCounts, LookCounts, Sums};
use crate::audit::{Finding, Promise, Row};
use crate::base::error::Result;
use crate::interval::{Group, Interval, MeanMethod, MeanSolver};

/// More than the rounding of a stored figure and the error of a solver together.
const SLACK: f64 = 1e-8;

/// The row that `stored` should be if its counts are true, or why they cannot be.
/// Figures that only drawing can give are taken from `stored`.
pub(in crate::audit) fn recount(
    judge: &mut Judge<'_>,
    job: &Job,
    claim: Promise,
    replications: u64,
    stored: &Row,
) -> Result<Result<Row, String>> {
    let sums = stored_sums(claim, replications, stored);
    let fault = impossible_counts(&sums)
        .or_else(|| impossible_spread(stored))
        .or_else(|| impossible_stop(stored));
    if let Some(fault) = fault {
        return Ok(Err(fault));
    }
    let mut row = judge.row(job, stored.interval, claim, &sums)?;
    for (name, figure, drawn) in [
        ("truth", &mut row.truth, stored.truth),
        ("mean_width", &mut row.mean_width, stored.mean_width),
        ("width_se", &mut row.width_se, stored.width_se),
        ("bias", &mut row.bias, stored.bias),
        ("bias_se", &mut row.bias_se, stored.bias_se),
    ] {
        if figure.is_some() && drawn.is_none() {
            return Ok(Err(format!("{name} is missing")));
        }
        *figure = figure.and(drawn);
    }
    let measures = judge.schedule.grid.measures;
    if claim == Promise::Coverage && stored.one_sided == 0 && !measures.is_basic() {
        if let Some(fault) = impossible_performance(stored, measures) {
            return Ok(Err(fault));
        }
        row.performance = stored.performance.clone();
    }
    let place = job.rows.iter().position(|&(interval, _)| interval == stored.interval);
    if place.is_some_and(|place| job.baselines.get(place).is_some_and(Option::is_some)) {
        let baseline = judge.schedule.block(job).baseline.as_ref();
        row.paired = stored.paired.clone().filter(|paired| Some(&paired.baseline) == baseline);
        if row.paired.is_none() {
            return Ok(Err("the differences from its baseline are missing".into()));
        }
    }
    if matches!(claim, Promise::MeanAtMost(_)) && sums.defined() > 0 {
        if let Some(fault) = impossible_mean(&judge.schedule.claim_test(job, claim, &sums), stored)?
        {
            return Ok(Err(fault));
        }
        (row.measured, row.finding) = (stored.measured, stored.finding);
        (row.measured_lower, row.measured_upper) = (stored.measured_lower, stored.measured_upper);
        row.replications_needed = stored
            .replications_needed
            .filter(|&needed| stored.finding == Finding::Unresolved && needed > replications);
    }
    Ok(Ok(row))
}

/// Counts that the claim cannot have stay 0, so that a stored one shows as a difference.
fn stored_sums(claim: Promise, replications: u64, stored: &Row) -> Sums {
    let count = |share: Option<f64>, of: u64| (share.unwrap_or(0.0) * of as f64).round() as u64;
    let mut sums = Sums { replications, undefined: stored.undefined, ..Sums::default() };
    let defined = replications.saturating_sub(stored.undefined);
    if matches!(claim, Promise::Coverage | Promise::WrongPass | Promise::FalseHold(_)) {
        sums.passes = count(stored.pass_rate, replications);
        sums.fails = count(stored.fail_rate, replications);
    }
    match claim {
        Promise::Coverage => {
            (sums.lower_misses, sums.upper_misses) = (stored.lower_misses, stored.upper_misses);
            (sums.errors, sums.one_sided) = (stored.errors, stored.one_sided);
            sums.first_error.clone_from(&stored.first_error);
            if stored.looks_from.is_some() {
                let both_missed = stored.both_misses.unwrap_or(0);
                sums.looks = LookCounts { people: count(stored.mean_people, defined), both_missed };
            }
        }
        Promise::RateAtMost(_) => sums.events = count(stored.measured, defined),
        Promise::WrongPass | Promise::FalseHold(_) => {
            sums.gate = GateCounts {
                held: count(stored.held_rate, defined),
                false_rules: count(stored.false_rule_rate, defined),
                wrong_passes: count(stored.wrong_pass_rate, defined),
                unguarded_wrong_passes: count(stored.unguarded_wrong_pass_rate, defined),
            };
            sums.events =
                if claim == Promise::WrongPass { sums.gate.wrong_passes } else { sums.gate.held };
        }
        Promise::MeanAtMost(_) => {}
    }
    sums.first_miss = stored.first_miss;
    sums
}

fn impossible_counts(sums: &Sums) -> Option<String> {
    let Sums { replications, undefined, lower_misses, upper_misses, events, .. } = *sums;
    let misses = sums.misses();
    if !sums.wrong_passes_add_up() {
        return Some(
            "wrong_pass_rate and unguarded_wrong_pass_rate do not fit pass_rate, fail_rate and false_rule_rate"
                .into(),
        );
    }
    if sums.looks.both_missed > lower_misses.min(upper_misses) {
        return Some("both_misses is more than lower_misses or upper_misses".into());
    }
    if !sums.is_of(replications) {
        let counts = if sums.gate != GateCounts::default() {
            "the studies that pass_rate, fail_rate and held_rate, or false_rule_rate, stand for"
                .into()
        } else if events > 0 {
            format!("the {events} events that measured stands for")
        } else if misses.saturating_add(undefined) > replications {
            format!("lower_misses ({lower_misses}) and upper_misses ({upper_misses})")
        } else {
            "the studies that pass_rate and fail_rate stand for".into()
        };
        return Some(format!(
            "undefined ({undefined}) with {counts} is more than the {replications} replications"
        ));
    }
    let fits = match sums.first_miss {
        Some(first) => misses > 0 && first <= replications - misses,
        None => misses == 0,
    };
    let first = sums.first_miss.map_or("null".into(), |first| first.to_string());
    let source = if events > 0 { "measured" } else { "lower_misses and upper_misses" };
    (!fits).then(|| {
        format!("first_miss is {first}, but by {source}, {misses} of {replications} studies missed")
    })
}

fn impossible_spread(stored: &Row) -> Option<String> {
    [("mean_width", stored.mean_width), ("width_se", stored.width_se), ("bias_se", stored.bias_se)]
        .into_iter()
        .find(|(_, figure)| figure.is_some_and(|figure| figure < 0.0))
        .map(|(name, _)| format!("{name} is negative"))
}

fn impossible_stop(stored: &Row) -> Option<String> {
    let (mean, first) = (stored.mean_people?, f64::from(stored.looks_from?));
    let last = stored.parameter("people")?.as_f64()?;
    (!(first..=last).contains(&mean))
        .then(|| format!("mean_people is {mean}, but the looks run from {first} to {last} people"))
}

/// The values behind a mean are not stored, so its bounds and finding are only checked to lie
/// between the extremes that its mean allows.
fn impossible_mean(claim_test: &PromiseTest<'_>, stored: &Row) -> Result<Option<String>> {
    let figures = stored.measured.zip(stored.measured_lower.zip(stored.measured_upper));
    let Some((mean, (lower, upper))) = figures.filter(|(mean, _)| (0.0..=1.0).contains(mean))
    else {
        return Ok(Some("measured, measured_lower and measured_upper must be from 0 to 1".into()));
    };
    let count = claim_test.sums.defined() as f64;
    let (tightest, widest) = bracket(claim_test.bet(), mean, count, [DISPLAY_TAIL; 2])?;
    for (name, bound, possible) in [
        ("measured_lower", lower, widest.lower..=tightest.lower),
        ("measured_upper", upper, tightest.upper..=widest.upper),
    ] {
        if !possible.contains(&bound) {
            return Ok(Some(format!(
                "{name} is {bound}, which no {count} values give when measured is {mean}"
            )));
        }
    }
    // The deciding bounds have smaller tails than the stored ones, and so lie outside them.
    let (mut tightest, widest) =
        bracket(claim_test.bet(), mean, count, claim_test.deciding_tails())?;
    tightest.lower = tightest.lower.min(lower + SLACK);
    tightest.upper = tightest.upper.max(upper - SLACK);
    let mildest = claim_test.finding_from(Interval { lower: widest.lower, upper: tightest.upper });
    let harshest = claim_test.finding_from(Interval { lower: tightest.lower, upper: widest.upper });
    let possible = match stored.finding {
        Finding::Unresolved => claim_test.finding_from(widest) == Finding::Unresolved,
        finding => (mildest..=harshest).contains(&finding),
    };
    Ok((!possible).then(|| {
        format!(
            "finding is {}, which does not follow from a measured {mean} ({lower} to {upper}) and a limit of {}",
            stored.finding.name(),
            claim_test.limit
        )
    }))
}

/// The tightest and the widest bounds that `bet` can give for `count` values with this mean.
/// By Jensen's inequality they come from values that are all equal, and from values of 0 and 1.
fn bracket(
    bet: MeanMethod,
    mean: f64,
    count: f64,
    tails: [f64; 2],
) -> Result<(Interval, Interval)> {
    let lower_bounds = |mean: f64, tail| -> Result<[f64; 2]> {
        let mut solver = MeanSolver::new(bet, tail);
        let equal = [Group { value: (mean + SLACK).min(1.0), count }];
        // The audit rounds each value down to the edge of its bin.
        let ones = count * (mean - 1.0 / f64::from(BINS) - SLACK).max(0.0);
        let apart = [Group { value: 0.0, count: count - ones }, Group { value: 1.0, count: ones }];
        Ok([
            solver.lower_bound_of_groups(&equal)? + SLACK,
            solver.lower_bound_of_groups(&apart)? - SLACK,
        ])
    };
    let (lower, mirrored) = (lower_bounds(mean, tails[0])?, lower_bounds(1.0 - mean, tails[1])?);
    let interval = |at: usize| Interval { lower: lower[at], upper: 1.0 - mirrored[at] };
    Ok((interval(0), interval(1)))
}

/// Names a measure of a stored row that does not follow from its bias, or from another measure.
pub(in crate::audit) fn impossible_performance(row: &Row, measures: Measures) -> Option<String> {
    let (stored, defined) = (&row.performance, row.replications.saturating_sub(row.undefined));
    let count = defined as f64;
    let spread = row.bias_se.map(|error| error * count.sqrt());
    let variance = spread.map_or(0.0, |se| se * se * (count - 1.0) / count);
    let centred = stored.bias_eliminated_coverage;
    let has_centred = measures == Measures::All && row.bias.is_some() && row.looks_from.is_none();
    // A figure that only drawing can give need only be there, and not be negative.
    let any = |figure: Option<f64>, is_due: bool| is_due.then(|| figure.unwrap_or(0.0).abs());
    let figures = [
        ("empirical_se", stored.empirical_se, spread),
        (
            "empirical_se_mcse",
            stored.empirical_se_mcse,
            spread.map(|se| se / (2.0 * (count - 1.0)).sqrt()),
        ),
        ("rmse", stored.rmse, row.bias.map(|bias| (bias * bias + variance).sqrt())),
        ("rmse_mcse", stored.rmse_mcse, any(stored.rmse_mcse, spread.is_some())),
        ("model_se", stored.model_se, any(stored.model_se, stored.model_se_mcse.is_some())),
        ("bias_eliminated_coverage", centred, any(centred, has_centred)),
        (
            "bias_eliminated_coverage_mcse",
            stored.bias_eliminated_coverage_mcse,
            centred.map(|share| error_of_share(share, defined)),
        ),
    ];
    // The rounding of `bias_se` grows with the root of the count.
    let slack = |right: f64| 1e-7 * (1.0 + right) + 1e-10 * count.sqrt();
    let is_wrong = |(name, stored, right): &(&str, Option<f64>, Option<f64>)| match (stored, right)
    {
        (Some(stored), Some(right)) => (stored - right).abs() > slack(*right) || right.is_nan(),
        // A method may have given just one standard error.
        (Some(stored), None) if *name == "model_se" => *stored < 0.0,
        _ => stored.is_some() != right.is_some(),
    };
    let (name, ..) = figures.into_iter().find(is_wrong)?;
    Some(format!("{name} does not follow from bias, bias_se and the other measures"))
}
