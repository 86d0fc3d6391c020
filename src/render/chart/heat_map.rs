//! A matrix of shaded tiles.

use super::canvas::{Anchor, Canvas, Font, Swatch, rectangle};
use super::{Chart, Tone};

/// From one line of a row's name to the next.
const LINE: f64 = 13.0;

pub(crate) struct Tile {
    pub row: usize,
    pub column: usize,
    pub tone: Tone,
    /// From 0, palest, to 1.
    pub strength: f64,
    /// Printed on the tile if all of them fit, and shown under the pointer.
    pub text: String,
}

pub(crate) struct HeatMap {
    pub row_label: String,
    pub rows: Vec<String>,
    pub column_label: String,
    pub columns: Vec<String>,
    pub tiles: Vec<Tile>,
    /// What some shades mean: a tone, a strength and a name.
    pub key: Vec<(Tone, f64, String)>,
}

/// Never so dark that text on it is hard to read.
fn opacity(strength: f64) -> f64 {
    0.07 + 0.6 * if strength.is_nan() { 0.0 } else { strength.clamp(0.0, 1.0) }
}

/// A row's name on up to three lines, or else shortened to one.
fn label_lines(font: Font, name: &str, room: f64) -> Vec<String> {
    let lines = font.wrap(name, room);
    if (1..=3).contains(&lines.len()) { lines } else { vec![font.shorten(name, room)] }
}

impl Chart for HeatMap {
    fn draw(&self, canvas: &mut Canvas) {
        canvas.key(self.key.iter().map(|(tone, strength, name)| {
            (Swatch::Patch(opacity(*strength)), *tone, name.as_str())
        }));
        canvas.axis_label(Anchor::Start, 0.0, &self.row_label);
        let font = Font { tone: Tone::Grey, ..Font::SMALL };
        let labels = font.widest(&self.rows).min(0.45 * canvas.width);
        let (left, top) = (labels + 8.0, canvas.top + 6.0);
        let across = (canvas.width - left) / self.columns.len().max(1) as f64;
        let names: Vec<_> = self.rows.iter().map(|name| label_lines(font, name, labels)).collect();
        let tallest = names.iter().map(Vec::len).max().unwrap_or(1) as f64 * LINE + 3.0;
        let down = (520.0 / self.rows.len().max(1) as f64).min(30.0).max(tallest);
        let corner = |row, column| (left + column as f64 * across, top + row as f64 * down);

        for (row, lines) in names.iter().enumerate() {
            let first = corner(row, 0).1 + (down - LINE * (lines.len() as f64 - 1.0)) / 2.0;
            for (index, line) in lines.iter().enumerate() {
                canvas.text(Anchor::End, (labels + 1.0, first + LINE * index as f64), font, line);
            }
        }
        let lettered = Font::SMALL.widest(self.tiles.iter().map(|tile| &tile.text)) <= across - 2.0;
        let gap = (across / 8.0).min(1.5);
        for tile in &self.tiles {
            let (Some(row), Some(column)) =
                (self.rows.get(tile.row), self.columns.get(tile.column))
            else {
                continue;
            };
            let (x, y) = corner(tile.row, tile.column);
            let outline = rectangle((x, y), (x + across - gap, y + down - gap));
            let tip = format!("{row}; {column}: {}", tile.text);
            canvas.fill(tile.tone, &outline, opacity(tile.strength), &tip);
            if lettered {
                let middle = (x + (across - gap) / 2.0, y + (down - gap) / 2.0);
                canvas.text(Anchor::Middle, middle, Font::SMALL, &tile.text);
            }
        }

        let bottom = corner(self.rows.len(), 0).1 + 4.0;
        let widest = font.widest(&self.columns);
        let level = widest <= across - 3.0;
        let depth = if level { 14.0 } else { widest.min(120.0) };
        let stride = if level { 1 } else { (14.0 / across).ceil() as usize };
        for (column, name) in self.columns.iter().enumerate().step_by(stride.max(1)) {
            let x = corner(0, column).0 + (across - gap) / 2.0;
            if level {
                canvas.text(Anchor::Middle, (x, bottom + 7.0), font, name);
            } else if x + 7.0 <= canvas.width {
                canvas.upright_text((x, bottom), font, &font.shorten(name, depth));
            }
        }
        canvas.top = bottom + depth + 5.0;
        canvas.axis_label(Anchor::Middle, (left + canvas.width) / 2.0, &self.column_label);
    }
}
