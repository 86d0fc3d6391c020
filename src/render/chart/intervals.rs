//! Intervals, one below the other on a common axis, and the bar that they must clear.

use super::canvas::{Anchor, Canvas, DASHED, Font, Swatch, marker, rectangle, segment};
use super::{Axis, Chart, Tone};
use crate::measure::Bar;

/// On a narrower canvas, each interval goes below its label instead of beside it.
const SIDE_BY_SIDE_WIDTH: f64 = 560.0;
const TRACK: f64 = 26.0;
const SHADE: f64 = 0.13;

/// One row.
pub(crate) struct Span {
    pub label: String,
    pub estimate: Option<f64>,
    pub bounds: Option<(f64, f64)>,
    /// The numbers as they are to be printed.
    pub figures: String,
    pub tone: Tone,
}

pub(crate) struct Intervals {
    axis: Axis,
    spans: Vec<Span>,
    bar: Option<Bar>,
    reference: Option<(String, f64)>,
}

impl Intervals {
    pub(crate) fn new(axis: Axis, spans: Vec<Span>) -> Self {
        Self { axis, spans, bar: None, reference: None }
    }

    /// Draws the bar, and shades the side that meets it.
    pub(crate) fn against(self, bar: Bar) -> Self {
        Self { bar: Some(bar), ..self.reference("", bar.level()) }
    }

    /// A dashed line at this value.
    pub(crate) fn reference(self, name: &str, value: f64) -> Self {
        Self { reference: Some((name.into(), value)), ..self }
    }

    fn values(&self) -> impl Iterator<Item = f64> {
        let bounds = self.spans.iter().flat_map(|span| span.bounds).flat_map(<[f64; 2]>::from);
        let estimates = self.spans.iter().flat_map(|span| span.estimate);
        bounds.chain(estimates).chain(self.reference.iter().map(|reference| reference.1))
    }
}

impl Chart for Intervals {
    fn draw(&self, canvas: &mut Canvas) {
        let wanted = self.bar.map_or(String::new(), |bar| format!("meets the rule: {bar}"));
        let line = Swatch::Line { dashed: true, marked: false };
        let reference = self.reference.iter().map(|(name, _)| (line, Tone::Ink, name.as_str()));
        canvas.key(reference.chain([(Swatch::Patch(2.0 * SHADE), Tone::Green, wanted.as_str())]));

        let width = canvas.width;
        let labels = Font::PLAIN.widest(self.spans.iter().map(|span| &span.label));
        let figures = Font::QUIET.widest(self.spans.iter().map(|span| &span.figures));
        let (labels, figures) = (labels.min(0.36 * width), figures.min(0.6 * width));
        let beside = width >= SIDE_BY_SIDE_WIDTH && width - labels - figures > 200.0;
        let (left, right) =
            if beside { (labels + 16.0, width - figures - 8.0) } else { (6.0, width) };
        let mut scale = self.axis.fit(self.values(), ((right - left) / 60.0).min(8.0));
        scale.across(left, right);

        for span in &self.spans {
            let room = if beside { labels } else { width - figures - 10.0 };
            let lines = Font::PLAIN.wrap(&span.label, room);
            let depth = lines.len().max(1) as f64 * 16.0;
            let (top, bottom) = match beside {
                true => (canvas.top, canvas.top + TRACK.max(depth + 8.0)),
                false => (canvas.top + depth + 8.0, canvas.top + depth + 6.0 + TRACK),
            };
            let y = (top + bottom) / 2.0;
            let words = if beside { y } else { top - 2.0 - depth / 2.0 };
            for (index, line) in lines.iter().enumerate() {
                let y = words - depth / 2.0 + 8.0 + 16.0 * index as f64;
                canvas.text(Anchor::Start, (0.0, y), Font::PLAIN, line);
            }
            let printed = Font::QUIET.shorten(&span.figures, figures);
            canvas.text(Anchor::End, (width - 1.0, words), Font::QUIET, &printed);

            let upright = |value| segment((scale.place(value), top), (scale.place(value), bottom));
            let grid: String = scale.ticks.iter().map(|tick| upright(tick.0)).collect();
            canvas.stroke(Tone::Faint, &grid, "", "");
            if let Some(bar) = self.bar {
                let end = if matches!(bar, Bar::Minimum(_)) { scale.ends.1 } else { scale.ends.0 };
                let side = rectangle((scale.place(bar.level()), top), (end, bottom));
                canvas.fill(Tone::Green, &side, SHADE, "");
            }
            if let Some((_, value)) = self.reference {
                canvas.stroke(Tone::Ink, &upright(value), DASHED, "");
            }
            if let Some((lower, upper)) = span.bounds {
                let reach = segment((scale.place(lower), y), (scale.place(upper), y));
                canvas.stroke(span.tone, &reach, r#"stroke-width="4""#, &span.label);
            }
            if let Some(estimate) = span.estimate {
                let dot = marker(span.tone, (scale.place(estimate), y), 5.5);
                canvas.fill(span.tone, &dot, 1.0, &span.label);
            }
            canvas.top = bottom;
        }
        scale.letter_below(canvas, &self.axis.label);
    }
}
