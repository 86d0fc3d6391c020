//! The first simulations of the worst cells, drawn again from the seed.

use super::sweep::Sweep;
use super::{Origin, standing};
use crate::audit::{Block, Expect, Grid, Outcome, Progress, Results, Row, Runner, Schedule, Shard};
use crate::base::error::{Error, Result};
use crate::render::chart::{Axis, Figure, Plot, Series, Stroke, Tone, Unit};
use crate::render::page::Page;
use crate::table::shell_word;

const MOST_DRAWN: u64 = 100;
/// Fewer are drawn from a cell so large that they would take longer than about this.
const MOST_SECONDS: f64 = 5.0;

/// Adds the worst row of all, and the worst of those that are expected to hold.
pub(super) fn add(page: &mut Page, results: &Results, sweeps: &[Sweep<'_>], origin: &Origin) {
    let all = || sweeps.iter().flat_map(|sweep| sweep.rows.iter().map(move |row| (sweep, *row)));
    let intervals = all().any(|(_, row)| row.coverage.is_some());
    let drawable = |row: &Row| match intervals {
        true => row.coverage.is_some(),
        false => row.claim == "mean_at_most" && row.measured.is_some(),
    };
    let trusted = |sweep: &Sweep<'_>, row: &Row| {
        sweep.block.intervals.get(row.interval).is_some_and(|it| it.expect == Some(Expect::Holds))
    };
    let worst = |only_trusted: bool| {
        all()
            .filter(|(sweep, row)| drawable(row) && (!only_trusted || trusted(sweep, row)))
            .max_by(|a, b| Row::compare(a.1, b.1))
    };
    let Some(first) = worst(false) else { return };
    let second = worst(true).filter(|second| !std::ptr::eq(first.1, second.1));
    let chosen = [
        (Some(first), "worst-cell", "The worst of all"),
        (second, "worst-cell-expected-to-hold", "The worst that should hold"),
    ];

    page.heading("The worst cell, study by study");
    for (found, name, title) in chosen {
        let Some((sweep, row)) = found else { continue };
        let story =
            format!("In the block {}, at {}, {}.", row.block, sweep.place(row), standing(row));
        let title = format!("{title}: {}", row.label());
        match draw_again(results, sweep.block, row, origin.allow_commands) {
            Ok(outcomes) => {
                let (plot, remark) =
                    if intervals { zip(row, &outcomes) } else { values(row, &outcomes) };
                page.figure(Figure::new(name, title, plot).caption(format!("{story} {remark}")))
            }
            Err(why) => {
                let why = why.to_string().replace("\n ", ";");
                page.paragraph(format!("{title}. {story} It was not drawn again: {why}."))
            }
        };
    }
    if let Some(replication) = first.1.first_miss.filter(|_| intervals) {
        let (grid, cell) = (&origin.grid, shell_word(&first.1.cell_id));
        page.paragraph("This writes the first study in which the worst of all missed:")
            .command(format!("aided simulate {grid} --cell {cell} --replication {replication}"));
    }
}

/// A study depends on the seed and its cell alone, so a grid of this one row gives the same ones.
fn draw_again(
    results: &Results,
    block: &Block,
    row: &Row,
    allow_commands: bool,
) -> Result<Vec<Outcome>> {
    if results.generator != aided_sim::GENERATOR {
        return Err(Error::new("another release's generator made these results"));
    }
    let mut block = block.clone();
    block.intervals = block.intervals.get(row.interval).cloned().into_iter().collect();
    (block.base, block.replications) = (row.cell.to_parameters(), 1);
    block.sweep.clear();
    let schedule = Schedule::new(Grid { blocks: vec![block], ..results.grid.clone() })?;
    let jobs = schedule.find(&row.cell_id)?;
    let runner = Runner::new(&schedule, &jobs, allow_commands)?;
    let affordable = MOST_SECONDS / runner.seconds_left(&Progress::new(&schedule, Shard::WHOLE));
    match MOST_DRAWN.min(row.replications).min(affordable as u64) {
        0 => Err(Error::new("even one study of this cell takes too long")),
        count => {
            Ok(runner.replay(jobs[0], 0..count)?.into_iter().flat_map(|it| it.outcomes).collect())
        }
    }
}

/// Intervals around their truths, ranked by how near they come to missing (Morris and others, 2019).
fn zip(row: &Row, outcomes: &[Outcome]) -> (Plot, String) {
    let mut drawn = Vec::new();
    for (replication, outcome) in outcomes.iter().enumerate() {
        if let Outcome::Interval { truth, interval, .. } = outcome {
            let (lower, upper) = (interval.lower - truth, interval.upper - truth);
            let nearness = (lower + upper).abs() / (upper - lower).max(1e-12);
            let tip = format!(
                "replication {replication}: {:.4} to {:.4}",
                interval.lower, interval.upper
            );
            drawn.push((nearness, (lower, upper), tip));
        }
    }
    drawn.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut covers, mut misses) = (Vec::new(), Vec::new());
    for ((_, (lower, upper), tip), rank) in drawn.into_iter().zip((1..).map(f64::from)) {
        let missed = lower > 0.0 || upper < 0.0;
        let (strokes, opacity) = if missed { (&mut misses, 1.0) } else { (&mut covers, 0.6) };
        strokes.push(Stroke { from: (lower, rank), to: (upper, rank), width: 1.3, opacity, tip });
    }
    let remark = format!("Of its first {} studies, {} missed.", outcomes.len(), misses.len());
    let x = Axis::new(format!("{}, less its truth", row.metric), Unit::Signed);
    let plot = Plot::new(x, Axis::new("studies, from best centred to worst", Unit::Count))
        .strokes("covers", Tone::Blue, covers)
        .strokes("misses", Tone::Red, misses);
    (plot.upright("the truth", 0.0), remark)
}

fn values(row: &Row, outcomes: &[Outcome]) -> (Plot, String) {
    let points = (0..).map(f64::from).zip(outcomes).filter_map(|(number, outcome)| match outcome {
        Outcome::Value(value) => Some((number, *value)),
        _ => None,
    });
    let y = Axis::new(&row.metric, Unit::Percent).including(&[0.0]);
    let plot = Plot::new(Axis::new("replication", Unit::Count), y)
        .dots(Series::new("one simulation", Tone::Blue, points))
        .level("the limit on their mean", row.limit);
    (plot, format!("These are its first {} simulations.", outcomes.len()))
}
