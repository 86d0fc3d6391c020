//! Charts as SVG. Each is laid out for a given width, so that its text keeps its size on a phone.

mod axis;
mod canvas;
mod heat_map;
mod intervals;
mod lettering;
mod plot;
mod tone;

pub(crate) use self::axis::{Axis, Unit};
use self::canvas::{Anchor, Canvas, Font};
pub(crate) use self::heat_map::{HeatMap, Tile};
pub(crate) use self::intervals::{Intervals, Span};
pub(crate) use self::plot::{Plot, Point, Series, Stroke};
pub(crate) use self::tone::Tone;

const FILE_WIDTH: f64 = 680.0;
const FILE_MARGIN: f64 = 20.0;

pub(crate) trait Chart {
    /// Draws below whatever is on the canvas already.
    fn draw(&self, canvas: &mut Canvas);
}

/// A chart with its words.
pub(crate) struct Figure {
    /// The stem of its file under `--svg`.
    pub name: String,
    pub title: String,
    pub caption: String,
    /// Whether it takes a page's whole width, or half.
    pub wide: bool,
    chart: Box<dyn Chart>,
}

impl Figure {
    pub(crate) fn new(name: &str, title: impl Into<String>, chart: impl Chart + 'static) -> Self {
        let (title, caption) = (title.into(), String::new());
        Self { name: file_stem(name), title, caption, wide: false, chart: Box::new(chart) }
    }

    /// Says how to read the chart, or what it shows.
    pub(crate) fn caption(self, caption: impl Into<String>) -> Self {
        Self { caption: caption.into(), ..self }
    }

    pub(crate) fn wide(self) -> Self {
        Self { wide: true, ..self }
    }

    /// The chart without its title and caption, for a page.
    pub(crate) fn inline(&self, width: f64) -> String {
        let mut canvas = Canvas::new(width);
        self.chart.draw(&mut canvas);
        canvas.inline(&self.title)
    }

    /// A whole SVG file, on white, with no style sheet for a drawing program to misread.
    pub(crate) fn file(&self) -> String {
        let mut canvas = Canvas::new(FILE_WIDTH - 2.0 * FILE_MARGIN);
        canvas.paragraph(Anchor::Start, 0.0, Font::TITLE, &self.title);
        canvas.top += 8.0;
        self.chart.draw(&mut canvas);
        canvas.top += 6.0;
        canvas.paragraph(Anchor::Start, 0.0, Font::QUIET, &self.caption);
        canvas.file(&self.title, FILE_MARGIN)
    }
}

/// Names hold users' text, which must not choose a folder.
fn file_stem(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut stem = words.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    stem.truncate(100);
    stem
}

#[cfg(test)]
mod tests;

/// Whether [`Figure::file`] wrote the file that starts so.
pub(crate) fn is_svg(start: &str) -> bool {
    let mut lines = start.lines();
    lines.next().is_some_and(|line| line.starts_with("<svg ") && line.contains(" role=\"img\" "))
        && lines.nth(1).is_some_and(|line| line.ends_with(" rx=\"8\" fill=\"#fff\"/>"))
}
