//! Anything on two axes: lines with bands, dots, bars, loose strokes and reference lines.

use super::axis::{Scale, WIDEST_TICK};
use super::canvas::{Anchor, Canvas, DASHED, Font, Swatch, marker, polyline, rectangle, segment};
use super::{Axis, Chart, Tone};

/// A line with more points than this has no markers.
const MOST_MARKERS: usize = 30;
const BAR_OPACITY: f64 = 0.85;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Point {
    pub x: f64,
    pub y: f64,
    /// The interval of `y`: a band around a line, a whisker on a dot or a bar.
    pub band: Option<(f64, f64)>,
}

impl From<(f64, f64)> for Point {
    fn from((x, y): (f64, f64)) -> Self {
        Self { x, y, band: None }
    }
}

/// From x, y, and the lower and upper bounds of y.
impl From<(f64, f64, f64, f64)> for Point {
    fn from((x, y, lower, upper): (f64, f64, f64, f64)) -> Self {
        Self { x, y, band: Some((lower, upper)).filter(|_| (upper - lower).is_finite()) }
    }
}

pub(crate) struct Series {
    name: String,
    tone: Tone,
    points: Vec<Point>,
    dashed: bool,
    labelled: bool,
}

impl Series {
    /// An empty name stays out of the key. Points that are not finite are left out.
    pub(crate) fn new(
        name: impl Into<String>,
        tone: Tone,
        points: impl IntoIterator<Item = impl Into<Point>>,
    ) -> Self {
        let finite = |point: &Point| point.x.is_finite() && point.y.is_finite();
        let points = points.into_iter().map(Into::into).filter(finite).collect();
        Self { name: name.into(), tone, points, dashed: false, labelled: false }
    }

    pub(crate) fn dashed(self, dashed: bool) -> Self {
        Self { dashed, ..self }
    }

    /// Prints each point's value beside it, where there is room.
    pub(crate) fn labelled(self, labelled: bool) -> Self {
        Self { labelled, ..self }
    }

    /// Dashed, and named so, if it would hide one of the lines drawn before it.
    pub(crate) fn over(self, earlier: &[Self], within: f64) -> Self {
        match earlier.iter().find(|other| self.hides(other, within)) {
            Some(hidden) => {
                Self { name: format!("{} (on {})", self.name, hidden.name), ..self }.dashed(true)
            }
            None => self,
        }
    }

    fn hides(&self, other: &Self, within: f64) -> bool {
        let near = |(a, b): (&Point, &Point)| a.x == b.x && (a.y - b.y).abs() <= within;
        self.points.len() == other.points.len() && self.points.iter().zip(&other.points).all(near)
    }

    fn marked(&self) -> bool {
        self.points.len() <= MOST_MARKERS
    }
}

/// A straight line that stands alone, such as one person or one interval. With no length, a disc.
pub(crate) struct Stroke {
    pub from: (f64, f64),
    pub to: (f64, f64),
    pub width: f64,
    pub opacity: f64,
    /// Shown under the pointer.
    pub tip: String,
}

enum Mark {
    Line,
    Dots,
    /// Their width, in the units of x.
    Bars(f64),
    Strokes(Vec<Stroke>),
    Level(f64),
    Upright(f64),
}

pub(crate) struct Plot {
    x: Axis,
    y: Axis,
    layers: Vec<(Mark, Series)>,
}

impl Plot {
    pub(crate) fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, layers: Vec::new() }
    }

    pub(crate) fn line(self, series: Series) -> Self {
        self.layer(Mark::Line, series)
    }

    pub(crate) fn dots(self, series: Series) -> Self {
        self.layer(Mark::Dots, series)
    }

    /// Bars from zero, centred on each x, with `width` in the units of x.
    pub(crate) fn bars(self, series: Series, width: f64) -> Self {
        self.layer(Mark::Bars(width), series)
    }

    pub(crate) fn strokes(self, name: &str, tone: Tone, strokes: Vec<Stroke>) -> Self {
        if strokes.is_empty() { self } else { self.bare(Mark::Strokes(strokes), name, tone) }
    }

    /// A dashed reference line at this y.
    pub(crate) fn level(self, name: &str, y: f64) -> Self {
        self.bare(Mark::Level(y), name, Tone::Ink)
    }

    /// A dashed reference line at this x.
    pub(crate) fn upright(self, name: &str, x: f64) -> Self {
        self.bare(Mark::Upright(x), name, Tone::Ink)
    }

    fn bare(mut self, mark: Mark, name: &str, tone: Tone) -> Self {
        self.layers.push((mark, Series::new(name, tone, Vec::<Point>::new())));
        self
    }

    fn layer(mut self, mark: Mark, series: Series) -> Self {
        if !series.points.is_empty() {
            self.layers.push((mark, series));
        }
        self
    }

    /// Every x and every y that the axes must reach.
    fn extent(&self) -> (Vec<f64>, Vec<f64>) {
        let mut all = (Vec::new(), Vec::new());
        for (mark, series) in &self.layers {
            for point in &series.points {
                all.extend([(point.x, point.y)]);
                all.1.extend(point.band.into_iter().flat_map(<[f64; 2]>::from));
                if let Mark::Bars(width) = mark {
                    all.extend([(point.x - width / 2.0, 0.0), (point.x + width / 2.0, 0.0)]);
                }
            }
            match mark {
                Mark::Strokes(strokes) => all.extend(strokes.iter().flat_map(|s| [s.from, s.to])),
                Mark::Level(y) => all.1.push(*y),
                Mark::Upright(x) => all.0.push(*x),
                _ => {}
            }
        }
        all
    }

    fn tip(&self, series: &Series, point: &Point) -> String {
        let band = point.band.map_or(String::new(), |(lower, upper)| {
            format!(" ({} to {})", self.y.write(lower), self.y.write(upper))
        });
        let (x, y) = (self.x.write(point.x), self.y.write(point.y));
        format!("{} at {x}: {y}{band}", series.name).trim_start().into()
    }

    fn label_points(&self, canvas: &mut Canvas, x: &Scale, y: &Scale) {
        let mut taken: Vec<(f64, f64, f64)> = Vec::new();
        for (_, series) in self.layers.iter().filter(|(_, series)| series.labelled) {
            let font = Font { tone: series.tone, bold: true, ..Font::PLAIN };
            // The labels keep to the side that the line is leaving.
            let falls = series.points.first().map(|p| p.y) >= series.points.last().map(|p| p.y);
            for point in &series.points {
                let text = self.y.brief(point.y);
                let half = font.width(&text) / 2.0;
                let middle = x.place(point.x) + if falls { half } else { -half };
                let middle = middle.max(x.ends.0 + half).min(canvas.width - half);
                let last = middle < x.place(point.x) && falls;
                let height = y.place(point.y)
                    + if last && y.place(point.y) + 22.0 < y.ends.0 { 14.0 } else { -12.0 };
                let clear = |&(a, b, c): &(f64, f64, f64)| {
                    (a - middle).abs() > half + c + 2.0 || (b - height).abs() > 14.0
                };
                if height > y.ends.1 - 8.0 && taken.iter().all(clear) {
                    canvas.text(Anchor::Middle, (middle, height), font, &text);
                    taken.push((middle, height, half));
                }
            }
        }
    }

    fn draw_layer(&self, canvas: &mut Canvas, mark: &Mark, series: &Series, x: &Scale, y: &Scale) {
        let Series { tone, ref points, .. } = *series;
        let at = |(a, b): (f64, f64)| (x.place(a), y.place(b));
        let edge = |side: usize| {
            points.iter().filter_map(move |p| Some(at((p.x, <[f64; 2]>::from(p.band?)[side]))))
        };
        let whiskers = || edge(0).zip(edge(1)).map(|(a, b)| segment(a, b)).collect::<String>();
        let markers = |canvas: &mut Canvas, radius: f64, opacity: f64| {
            for point in points {
                let outline = marker(tone, at((point.x, point.y)), radius);
                canvas.fill(tone, &outline, opacity, &self.tip(series, point));
            }
        };
        match mark {
            Mark::Line => {
                if points.len() == 1 {
                    canvas.stroke(tone, &whiskers(), "", "");
                }
                canvas.fill(tone, &polyline(edge(0).chain(edge(1).rev())), 0.16, "");
                let solid = r#"stroke-width="2" stroke-linejoin="round""#;
                let course = polyline(points.iter().map(|point| at((point.x, point.y))));
                canvas.stroke(
                    tone,
                    &course,
                    if series.dashed {
                        r#"stroke-width="2" stroke-dasharray="6 5""#
                    } else {
                        solid
                    },
                    "",
                );
                if series.marked() {
                    markers(canvas, 3.0, 1.0);
                }
            }
            Mark::Dots => {
                canvas.stroke(tone, &whiskers(), r#"stroke-opacity="0.7""#, "");
                let (radius, opacity) = if series.marked() { (4.0, 0.9) } else { (2.5, 0.55) };
                markers(canvas, radius, opacity);
            }
            Mark::Bars(width) => {
                for point in points {
                    let (left, right) = (point.x - width * 0.46, point.x + width * 0.46);
                    let outline = rectangle(at((left, 0.0)), at((right, point.y)));
                    canvas.fill(tone, &outline, BAR_OPACITY, &self.tip(series, point));
                }
                canvas.stroke(Tone::Ink, &whiskers(), "", "");
            }
            Mark::Strokes(strokes) => {
                for Stroke { from, to, width, opacity, tip } in strokes {
                    let style = format!(
                        r#"stroke-width="{width:.1}" stroke-opacity="{opacity:.2}" stroke-linecap="round""#
                    );
                    canvas.stroke(tone, &segment(at(*from), at(*to)), &style, tip);
                }
            }
            Mark::Level(level) => {
                canvas.stroke(
                    tone,
                    &segment(at((x.low, *level)), at((x.high, *level))),
                    DASHED,
                    "",
                );
            }
            Mark::Upright(place) => {
                canvas.stroke(
                    tone,
                    &segment(at((*place, y.low)), at((*place, y.high))),
                    DASHED,
                    "",
                );
            }
        }
    }
}

impl Chart for Plot {
    fn draw(&self, canvas: &mut Canvas) {
        canvas.key(self.layers.iter().map(|(mark, series)| {
            let swatch = match mark {
                Mark::Line => Swatch::Line { dashed: series.dashed, marked: series.marked() },
                Mark::Dots => Swatch::Marker,
                Mark::Bars(_) => Swatch::Patch(BAR_OPACITY),
                Mark::Strokes(all) if all.iter().all(|it| it.from == it.to) => Swatch::Patch(0.7),
                Mark::Strokes(_) => Swatch::Line { dashed: false, marked: false },
                Mark::Level(_) | Mark::Upright(_) => Swatch::Line { dashed: true, marked: false },
            };
            (swatch, series.tone, series.name.as_str())
        }));
        canvas.axis_label(Anchor::Start, 0.0, &self.y.label);

        let (xs, ys) = self.extent();
        let mut y = self.y.fit(ys.into_iter(), 6.0);
        let top = canvas.top + 14.0;
        y.ends = (top + (0.42 * canvas.width).clamp(200.0, 280.0), top);
        let left = Font::QUIET.widest(y.ticks.iter().map(|tick| &tick.1)).min(WIDEST_TICK) + 8.0;
        let mut x = self.x.fit(xs.into_iter(), (canvas.width / 60.0).min(10.0));
        x.across(left + 6.0, canvas.width - 2.0);

        let mut last = f64::INFINITY;
        for (value, label) in &y.ticks {
            let place = y.place(*value);
            if last - place >= 16.0 {
                let tone = if *value == 0.0 { Tone::Grey } else { Tone::Faint };
                canvas.stroke(tone, &segment((left, place), (canvas.width, place)), "", "");
                let label = Font::QUIET.shorten(label, WIDEST_TICK);
                canvas.text(Anchor::End, (left - 6.0, place), Font::QUIET, &label);
                last = place;
            }
        }
        for (mark, series) in &self.layers {
            self.draw_layer(canvas, mark, series, &x, &y);
        }
        self.label_points(canvas, &x, &y);
        canvas.top = y.ends.0 + 4.0;
        x.letter_below(canvas, &self.x.label);
    }
}
