//! What the searches of an audit found.

use serde_json::Value;

use super::counter_example::{chosen, grid, selector};
use super::summary::one_study;
use super::words::meaning;
use crate::audit::{
    AuditResults, Expect, FoundWorld, GridBlock, Parameters, Search, SearchFinding, Side, Slice,
    plain,
};
use crate::base::wording::{counted, percent, thousands};
use crate::render::chart::{Axis, Figure, Plot, Point, Series, Tone, Unit};
use crate::render::outline::Listing;
use crate::render::page::Page;

/// The terminal spells out this many counter-examples.
const MOST_IN_TEXT: usize = 3;

/// A search, with its block.
#[derive(Clone, Copy)]
pub(super) struct Searched<'a> {
    pub search: &'a Search,
    block: &'a GridBlock,
}

pub(super) fn all(results: &AuditResults) -> impl Iterator<Item = Searched<'_>> {
    results.searches.iter().filter_map(|search| {
        let block = results.grid.blocks.iter().find(|block| block.name == search.block)?;
        block.intervals.get(search.interval).map(|_| Searched { search, block })
    })
}

/// The searches in a table, and then each counter-example. `source` is how a command names the grid.
pub(super) fn add(page: &mut Page, results: &AuditResults, source: Option<&str>, has_charts: bool) {
    let mut searches = Vec::from_iter(all(results));
    let header = ["block", "entry", "finding", "worst", "limit", "worlds", "studies"];
    page.heading("Searches").table(Listing::new("", &header, searches.iter().map(|it| it.line())));
    if searches.iter().any(|it| it.search.finding == SearchFinding::NotFound) {
        page.remark("`worst` is the figure in the worst world found, on studies that played no part in choosing it. A search can refute a claim, but one that finds nothing proves nothing.");
    }
    page.bullets(searches.iter().flat_map(|it| it.cautions(source)));
    searches.sort_by_key(|it| (it.search.counter_example.is_none(), !it.is_surprise()));
    for (place, searched) in searches.iter().enumerate() {
        let Search { counter_example, worst, .. } = searched.search;
        if !has_charts
            && (place >= MOST_IN_TEXT || counter_example.is_none() && searches.len() > MOST_IN_TEXT)
        {
            continue;
        }
        let finding = if counter_example.is_some() { "is refuted" } else { "was not refuted" };
        if counter_example.is_none() && searches.len() > MOST_IN_TEXT {
            let title = format!("{}: {} {finding}", searched.block.name, searched.entry());
            page.fold(title, &searched.standing(), searched.figures().collect(), false);
            continue;
        }
        page.heading(format!("{}: {} {finding}", searched.block.name, searched.entry()));
        page.paragraph(searched.standing()).figures(searched.figures());
        let Some(world) = counter_example else { continue };
        page.paragraph(match world.cell_id == worst.cell_id {
            true => "No simpler world was found to refute it. As a grid, it is:".into(),
            false => format!(
                "In the simplest counter-example, {}. As a grid, it is:",
                searched.figure(world)
            ),
        });
        page.lines(grid(
            &results.grid,
            searched.block,
            &searched.block.intervals[searched.search.interval],
            world,
        ));
        if let Some(replication) = world.first_miss {
            let verb = if source.is_some() { "writes" } else { "is" };
            page.paragraph(format!(
                "This {verb} the first study there that goes against the claim:"
            ));
            page.command(one_study(source, &selector(searched.block, &world.cell), replication));
        }
    }
    let refuted = searches.iter().filter(|it| it.search.counter_example.is_some()).count();
    if !has_charts && refuted > MOST_IN_TEXT {
        page.paragraph(format!(
            "--html and --json have the other {}.",
            counted((refuted - MOST_IN_TEXT) as u64, "counter-example", "counter-examples")
        ));
    }
}

impl Searched<'_> {
    fn is_surprise(self) -> bool {
        self.block.intervals[self.search.interval].expect != Some(Expect::Fails)
    }

    pub fn entry(self) -> String {
        let Search { metric, method, interval, .. } = self.search;
        let gate =
            if self.block.intervals[*interval].is_gated() { " through the gate" } else { "" };
        format!("{metric} by {method}{}", self.block.distinction(*interval).unwrap_or(gate.into()))
    }

    fn line(self) -> Vec<String> {
        let Search { block, finding, worst, limit, worlds, studies, .. } = self.search;
        let finding = if *finding == SearchFinding::Refuted { "refuted" } else { "not found" };
        let figures = [
            worst.measured.map_or("-".into(), percent),
            percent(*limit),
            thousands(*worlds),
            thousands(*studies),
        ];
        [block.clone(), self.entry(), finding.into()].into_iter().chain(figures).collect()
    }

    /// What a reader should know before they trust it.
    fn cautions(self, source: Option<&str>) -> impl Iterator<Item = String> {
        let Search { block, skipped, errors, first_error, reason, worlds, .. } = self.search;
        let failed = first_error.as_ref().map(|first| {
            let study =
                one_study(source, &selector(self.block, &first.cell), first.error.replication);
            format!(
                "The method failed in {}, first with `{}` ({study}).",
                counted(*errors, "study", "studies"),
                first.error.message
            )
        });
        let skipped = (skipped > worlds).then(|| {
            format!(
                "{} worlds were skipped, since they were invalid or the entry did not fit them.",
                thousands(*skipped)
            )
        });
        let cautions = [reason.clone(), failed, skipped].into_iter().flatten();
        cautions.map(move |caution| format!("{block}, {}: {caution}", self.entry()))
    }

    /// How the worst world stands against the limit, in whole sentences.
    pub fn standing(self) -> String {
        let Search { worst, limit, .. } = self.search;
        let place = place(&chosen(self.block, &worst.cell));
        format!(
            "The worst world found has {place}. There {}, against a limit of {}.",
            self.figure(worst),
            percent(*limit)
        )
    }

    /// Such as "the lower bound misses in 9.1% of 2,000 fresh studies (95% interval 7.9% to 10.4%)".
    fn figure(self, world: &FoundWorld) -> String {
        let Some((measured, span)) =
            world.measured.zip(world.measured_lower.zip(world.measured_upper))
        else {
            return "no study gives a result".into();
        };
        let studies = thousands(world.replications.saturating_sub(world.undefined));
        let (measured, span) =
            (percent(measured), format!("95% interval {} to {}", percent(span.0), percent(span.1)));
        match self.event() {
            Some(event) => format!("{event} in {measured} of {studies} fresh studies ({span})"),
            None => format!(
                "{} is {measured} over {studies} fresh studies ({span})",
                self.search.metric
            ),
        }
    }

    /// What the figure counts, unless the metric says it all.
    fn event(self) -> Option<&'static str> {
        Some(match (&*self.search.claim, self.search.worst.side) {
            (_, Some(Side::Lower)) => "the lower bound is above the truth",
            (_, Some(Side::Upper)) => "the upper bound is below the truth",
            ("wrong_pass", _) => "the gate wrongly passes the rule",
            ("false_hold", _) => "the gate holds the rule",
            _ => return None,
        })
    }

    /// The figure against each parameter, and then the facets of the one that matters most.
    fn figures(self) -> impl Iterator<Item = Figure> {
        let Search { slices, limit, method, worst, .. } = self.search;
        let highest = slices
            .iter()
            .flat_map(|it| &it.points)
            .map(|it| it.measured_upper)
            .fold(2.0 * limit, f64::max);
        let label = self
            .event()
            .map_or(self.search.metric.clone(), |event| format!("studies in which {event}"));
        slices.iter().map(move |Slice { parameter, at, replications, points }| {
            let numbers = points.iter().map(|it| it.value.as_f64()).collect::<Option<Vec<_>>>();
            let x = match &numbers {
                Some(numbers) => Axis::new(meaning(parameter), Unit::Number).at(numbers.clone()),
                None => Axis::named(meaning(parameter), points.iter().map(|it| brief(&it.value)).collect()),
            };
            let place_of = |index: usize| numbers.as_ref().map_or(index as f64, |numbers| numbers[index]);
            let drawn = points.iter().enumerate().map(|(index, it)| Point::from((place_of(index), it.measured, it.measured_lower, it.measured_upper)));
            let tone = if self.search.counter_example.is_some() { Tone::Red } else { Tone::Blue };
            let (plot, series) = (Plot::new(x, Axis::new(&label, Unit::Percent).including(&[0.0, highest])), Series::new(method, tone, drawn));
            let plot = if numbers.is_some() { plot.line(series) } else { plot.dots(series) };
            let scope = if at.is_empty() { String::new() } else { format!(", with {}", place(at)) };
            let own = worst.cell.get(parameter).map_or(String::new(), brief);
            let caption = format!(
                "The other parameters are as in the worst world, where `{parameter}` is {own}. Each point has {} fresh studies, and is shown with its 95% Monte Carlo error.",
                thousands(*replications)
            );
            let name = format!("{}-{method}-search-by-{parameter}{scope}", self.block.name);
            Figure::new(&name, format!("{method} by {}{scope}", meaning(parameter)), plot.level("the limit", *limit)).caption(caption)
        })
    }
}

/// Such as "people 6, design crossed".
fn place(parameters: &Parameters) -> String {
    Vec::from_iter(parameters.iter().map(|(name, value)| format!("{name} {}", brief(value))))
        .join(", ")
}

fn brief(value: &Value) -> String {
    const MOST_LETTERS: usize = 60;
    let text = value.as_f64().map_or_else(|| plain(value), |number| number.to_string());
    if text.chars().count() > MOST_LETTERS {
        text.chars().take(MOST_LETTERS - 1).chain(['…']).collect()
    } else {
        text
    }
}
