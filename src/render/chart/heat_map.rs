//! A matrix of shaded tiles.

use super::canvas::{Anchor, Canvas, Font, Swatch, rectangle};
use super::{Chart, Tone};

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
        let down = (520.0 / self.rows.len().max(1) as f64).clamp(15.0, 30.0);
        let corner = |row, column| (left + column as f64 * across, top + row as f64 * down);

        for (row, name) in self.rows.iter().enumerate() {
            let place = (labels + 1.0, corner(row, 0).1 + down / 2.0);
            canvas.text(Anchor::End, place, font, &font.shorten(name, labels));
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
