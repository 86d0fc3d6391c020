//! Heat maps that set the figure of each claim against its limit.

use indexmap::{IndexMap, IndexSet};

use super::sweep::{Parameter, Sweep, grouped, only};
use crate::audit::{Finding, Row};
use crate::render::chart::{Figure, HeatMap, Tile, Tone, Unit};

/// Parameters that would take a map beyond these sizes are merged, keeping the worst cell.
const MOST_ROWS: usize = 24;
const MOST_COLUMNS: usize = 40;

/// Takes the figure that a map shows from a row.
type Read = fn(&Row) -> Option<f64>;

/// One side's misses, as a share of the studies that gave an interval.
pub(super) fn side(row: &Row, misses: u64) -> Option<f64> {
    row.coverage.map(|_| misses as f64 / row.replications.saturating_sub(row.undefined) as f64)
}

/// A row, its place on a map, and its figure there.
struct MapEntry<'a> {
    down: String,
    across: &'a str,
    row: &'a Row,
    figure: Option<f64>,
}

impl MapEntry<'_> {
    fn refuted(&self) -> bool {
        self.row.finding == Finding::Refuted && self.figure > Some(self.row.limit)
    }

    fn severity(&self) -> (bool, f64) {
        (self.refuted(), self.row.load(self.figure))
    }
}

fn map<'a>(
    [row_label, column_label]: [&str; 2],
    entries: impl Iterator<Item = MapEntry<'a>>,
    write: fn(&MapEntry<'_>) -> String,
) -> HeatMap {
    let (mut rows, mut columns) = (IndexSet::new(), IndexSet::new());
    let mut worst: IndexMap<_, MapEntry<'_>> = IndexMap::new();
    for entry in entries {
        let place = (rows.insert_full(entry.down.clone()).0, columns.insert_full(entry.across).0);
        let milder = worst.get(&place).is_some_and(|held| held.severity() >= entry.severity());
        if entry.figure.is_some() && !milder {
            worst.insert(place, entry);
        }
    }
    let tile = |((row, column), entry): ((usize, usize), MapEntry<'_>)| {
        let (tone, strength, mark) = match entry.severity() {
            (true, _) => (Tone::Red, 1.0, " !"),
            (false, load) if load > 1.0 => (Tone::Amber, 0.45, ""),
            (false, load) => (Tone::Blue, 0.55 * load, ""),
        };
        Tile { row, column, tone, strength, text: write(&entry) + mark }
    };
    let tiles: Vec<_> = worst.into_iter().map(tile).collect();
    let mut key = vec![
        (Tone::Blue, 0.3, "within the limit".into()),
        (Tone::Amber, 0.45, "over it".into()),
        (Tone::Red, 1.0, "over it, in a refuted cell (!)".into()),
    ];
    key.retain(|entry| tiles.iter().any(|tile| tile.tone == entry.0));
    HeatMap {
        row_label: row_label.into(),
        rows: rows.into_iter().collect(),
        column_label: column_label.into(),
        columns: columns.into_iter().map(String::from).collect(),
        tiles,
        key,
    }
}

/// Blocks against methods.
pub(super) fn overview(sweeps: &[Sweep<'_>]) -> Figure {
    let entries = sweeps.iter().flat_map(|sweep| &sweep.rows).map(|row| MapEntry {
        down: row.block.clone(),
        across: &row.method,
        row,
        figure: row.claimed(),
    });
    let chart = map(["block", "method"], entries, |entry| format!("{:.2}×", entry.severity().1));
    Figure::new("overview", "Each method's worst cell, as a multiple of its limit", chart)
        .caption("For an interval, the figure is how often its worse end missed the truth. A method that is expected to fail should be over its limit.")
        .wide()
}

/// A map for each side of the block's intervals, and one for its rates and means.
pub(super) fn maps(sweep: &Sweep<'_>) -> Vec<Figure> {
    let kinds: [(bool, &str, &str, Read); 3] = [
        (true, "lower-misses", "Lower bound above the truth", |row| side(row, row.lower_misses)),
        (true, "upper-misses", "Upper bound below the truth", |row| side(row, row.upper_misses)),
        (false, "measured", "Each rate or mean", |row| row.measured),
    ];
    let figure = |(coverage, name, title, read): (bool, &str, &str, Read)| {
        map_figure(sweep, &sweep.claiming(coverage), [name, title], read)
    };
    kinds.into_iter().filter_map(figure).collect()
}

/// A map of the share of honest files that the gate holds, if the block claims that it is small.
pub(super) fn held(sweep: &Sweep<'_>) -> Option<Figure> {
    let rows: Vec<_> = sweep.rows.iter().copied().filter(|row| row.claim == "false_hold").collect();
    let title = format!("{}: files that are held", sweep.block.name);
    let figure = map_figure(sweep, &rows, ["held", &title], |row| row.held_rate)?;
    let about = sweep.block.about.as_deref().unwrap_or_default().trim();
    let caption = format!("{about} {}", figure.caption);
    Some(figure.caption(caption.trim_start()).wide())
}

fn map_figure(
    sweep: &Sweep<'_>,
    rows: &[&Row],
    [name, title]: [&str; 2],
    read: Read,
) -> Option<Figure> {
    let (chart, merged) = (!rows.is_empty()).then(|| block_map(sweep, rows, read))?;
    let mut caption = match only(rows.iter().map(|row| row.limit)) {
        Some(limit) => format!("The limit is {}.", Unit::Percent.write(limit)),
        None => "Each tile is shaded by how near it is to its own limit.".into(),
    };
    if !merged.is_empty() {
        caption += &format!(" Each tile is the worst over: {}.", merged.join(", "));
    }
    let figure =
        Figure::new(&format!("{}-{name}", sweep.block.name), format!("{title}, in %"), chart);
    Some(figure.caption(caption))
}

/// The map, and the parameters that had to be merged.
fn block_map<'a>(sweep: &Sweep<'a>, rows: &[&Row], read: Read) -> (HeatMap, Vec<&'a str>) {
    let fitting = sweep.parameters.iter().filter(|it| it.values.len() <= MOST_COLUMNS);
    // Numbers make short headings, so one of them goes across if it can.
    let across = fitting.max_by_key(|it| (it.numbers().is_some(), it.values.len()));
    let mut height = grouped(rows, |row| (&row.metric, row.label())).len();
    let others = sweep.parameters.iter().filter(|it| across.is_none_or(|x| x.name != it.name));
    let (down, merged): (Vec<&Parameter<'_>>, Vec<_>) = others.partition(|it| {
        let fits = height * it.values.len() <= MOST_ROWS;
        height *= if fits { it.values.len() } else { 1 };
        fits
    });
    let metrics = only(rows.iter().map(|row| &row.metric)).is_none();
    let entry = |row| {
        let row: &Row = row;
        let names = metrics.then_some(row.metric.as_str()).into_iter().chain([row.method.as_str()]);
        let names = names.chain(row.looks_from.map(|_| "with looks"));
        let down =
            names.chain(down.iter().map(|it| it.label_of(row))).collect::<Vec<_>>().join(", ");
        MapEntry {
            down,
            across: across.map_or("all", |it| it.label_of(row)),
            row,
            figure: read(row),
        }
    };
    let names = metrics.then_some("metric").into_iter().chain(["method"]);
    let row_label = names.chain(down.iter().map(|it| it.name)).collect::<Vec<_>>().join(", ");
    let entries = grouped(rows, |row| row.interval).into_values().flatten().map(entry);
    let write = |entry: &MapEntry<'_>| match 100.0 * entry.figure.unwrap_or(0.0) {
        0.0 => "0".into(),
        share if share < 0.995 => format!("{share:.2}"),
        share => format!("{share:.1}"),
    };
    let chart = map([&row_label, across.map_or("cells", |it| it.name)], entries, write);
    (chart, merged.iter().map(|it| it.name).collect())
}
