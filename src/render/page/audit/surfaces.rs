//! Heat maps of one method's coverage or pass rate over two swept parameters.

use super::sweep::{Parameter, Sweep, grouped};
use crate::audit::{Finding, Row};
use crate::render::chart::{Figure, HeatMap, Tile, Tone};

/// A block with more entries than this has too many for a map each.
const MOST_ENTRIES: usize = 8;
const MOST_VALUES: usize = 40;

/// The maps of each entry, over the two parameters that take the most values.
pub(super) fn maps(sweep: &Sweep<'_>) -> Vec<Figure> {
    let mut parameters: Vec<_> =
        sweep.parameters.iter().filter(|it| it.values.len() <= MOST_VALUES).collect();
    parameters.sort_by_key(|it| std::cmp::Reverse(it.values.len()));
    let entries = grouped(&sweep.claiming(true), |row| row.interval);
    let (&[across, down, ..], ..=MOST_ENTRIES) = (&parameters[..], entries.len()) else {
        return Vec::new();
    };
    let surface = Surface { sweep, across, down };
    let coverage = entries.values().filter_map(|rows| surface.coverage(rows));
    coverage.chain(entries.values().filter_map(|rows| surface.passes(rows))).collect()
}

struct Surface<'a> {
    sweep: &'a Sweep<'a>,
    across: &'a Parameter<'a>,
    down: &'a Parameter<'a>,
}

impl Surface<'_> {
    fn coverage(&self, rows: &[&Row]) -> Option<Figure> {
        let confidence = self.sweep.block.confidence;
        let (level, stated) = (confidence.level(), confidence.percent());
        let shade = |row: &Row, coverage: f64| match row.finding {
            Finding::Refuted => (Tone::Red, 0.4 + 3.0 * (level - coverage).max(0.0), " !"),
            _ if coverage < level => (Tone::Amber, 0.45, ""),
            _ => (Tone::Blue, 0.1 + 0.4 * (coverage - level) / (1.0 - level), ""),
        };
        let key = vec![
            (Tone::Blue, 0.3, format!("at least {stated}")),
            (Tone::Amber, 0.45, format!("under {stated}")),
            (Tone::Red, 0.7, "refuted (!)".into()),
        ];
        self.figure(rows, "coverage", |row| row.coverage, shade, key)
    }

    fn passes(&self, rows: &[&Row]) -> Option<Figure> {
        let shade = |_: &Row, rate| (Tone::Green, rate, "");
        self.figure(rows, "pass rate", |row| row.pass_rate, shade, Vec::new())
    }

    /// `shade` gives a tile's tone, its strength, and a mark to follow its figure.
    fn figure(
        &self,
        rows: &[&Row],
        what: &str,
        read: fn(&Row) -> Option<f64>,
        shade: impl Fn(&Row, f64) -> (Tone, f64, &'static str),
        mut key: Vec<(Tone, f64, String)>,
    ) -> Option<Figure> {
        let Self { sweep, across, down } = self;
        let tile = |((row, column), rows): ((usize, usize), Vec<&Row>)| {
            let figures = rows.into_iter().filter_map(|row| Some((row, read(row)?)));
            let (lowest, figure) = figures.min_by(|a, b| a.1.total_cmp(&b.1))?;
            let (tone, strength, mark) = shade(lowest, figure);
            Some(Tile { row, column, tone, strength, text: format!("{:.1}{mark}", 100.0 * figure) })
        };
        let places = grouped(rows, |row| (down.index_of(row), across.index_of(row)));
        let tiles: Vec<_> = places.into_iter().filter_map(tile).collect();
        tiles.first()?;
        key.retain(|entry| tiles.iter().any(|tile| tile.tone == entry.0));
        let chart = HeatMap {
            row_label: down.name.into(),
            rows: down.values.values().cloned().collect(),
            column_label: across.name.into(),
            columns: across.values.values().cloned().collect(),
            tiles,
            key,
        };
        let (block, first) = (sweep.block, rows[0]);
        let entry = first.label() + &block.distinction(first.interval).unwrap_or_default();
        let mut caption = format!("The metric is {}.", first.metric);
        let names = sweep.parameters.iter().map(|it| it.name);
        let others: Vec<_> =
            names.filter(|name| ![across.name, down.name].contains(name)).collect();
        if !others.is_empty() {
            caption += &format!(" Each tile is the lowest over: {}.", others.join(", "));
        }
        let name = format!("{}-{what}-map-{}", block.name, first.method);
        Some(Figure::new(&name, format!("The {what} of {entry}, in %"), chart).caption(caption))
    }
}
