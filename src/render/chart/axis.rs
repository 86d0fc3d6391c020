//! Axes: from values to places, with round ticks whose labels never touch.

use super::canvas::{Anchor, Canvas, Font};
use crate::base::wording::thousands;

/// The most room that a tick's label gets.
pub(super) const WIDEST_TICK: f64 = 110.0;

/// How the values of an axis are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Unit {
    Number,
    /// With a plus sign when positive.
    Signed,
    /// Ticks fall on whole numbers.
    Count,
    /// 0.25 is 25%.
    Percent,
    /// A difference of shares: 0.25 is +25.
    Points,
}

impl Unit {
    /// To four significant digits, without trailing zeros.
    pub(crate) fn write(self, value: f64) -> String {
        self.write_to(value, 4)
    }

    fn write_to(self, value: f64, digits: i32) -> String {
        let value =
            if matches!(self, Self::Percent | Self::Points) { 100.0 * value } else { value };
        let size = value.abs();
        let figure = if size < 1e-12 {
            return if self == Self::Percent { "0%" } else { "0" }.into();
        } else if !(1e-6..1e12).contains(&size) {
            format!("{size:.1e}")
        } else if size >= 1000.0 {
            thousands(size.round() as u64)
        } else {
            let decimals = (digits - 1 - libm::log10(size).floor() as i32).max(0) as usize;
            let full = format!("{size:.decimals$}");
            if decimals == 0 {
                full
            } else {
                full.trim_end_matches('0').trim_end_matches('.').into()
            }
        };
        let sign = match self {
            _ if value < 0.0 => "−",
            Self::Signed | Self::Points => "+",
            _ => "",
        };
        format!("{sign}{figure}{}", if self == Self::Percent { "%" } else { "" })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Axis {
    pub(super) label: String,
    unit: Unit,
    logarithmic: bool,
    included: Vec<f64>,
    ticks: Vec<f64>,
    names: Vec<String>,
    margin: f64,
}

impl Axis {
    /// An axis that reaches as far as its chart's data.
    pub(crate) fn new(label: impl Into<String>, unit: Unit) -> Self {
        let (included, ticks, names) = Default::default();
        Self { label: label.into(), unit, logarithmic: false, included, ticks, names, margin: 0.5 }
    }

    /// An axis of names, such as weeks or policies, which stand at 0, 1, 2 and so on.
    pub(crate) fn named(label: impl Into<String>, names: Vec<String>) -> Self {
        Self { names, ..Self::new(label, Unit::Count) }
    }

    /// The room outside the first and last names, where the space between two names is 1.
    pub(crate) fn margin(self, margin: f64) -> Self {
        Self { margin, ..self }
    }

    /// Makes it reach these values too.
    pub(crate) fn including(mut self, values: &[f64]) -> Self {
        self.included.extend(values);
        self
    }

    /// Ticks at these values, on a logarithmic scale if they span a factor of five or more.
    pub(crate) fn at(self, values: impl IntoIterator<Item = f64>) -> Self {
        let mut ticks: Vec<_> = values.into_iter().filter(|value| value.is_finite()).collect();
        ticks.sort_by(f64::total_cmp);
        ticks.dedup();
        let logarithmic = matches!(ticks[..], [low, _, .., high] if low > 0.0 && high >= 5.0 * low);
        Self { ticks, logarithmic, ..self }
    }

    /// A value to print beside its point.
    pub(super) fn brief(&self, value: f64) -> String {
        // 94.6% must not read as 95%.
        self.unit.write_to(value, if value > 0.9 { 3 } else { 2 })
    }

    pub(super) fn write(&self, value: f64) -> String {
        match self.names.get(value.round() as usize) {
            Some(name) => name.clone(),
            None => self.unit.write(value),
        }
    }

    /// Fits the axis to `values`, with about `wanted` ticks.
    pub(super) fn fit(&self, values: impl Iterator<Item = f64>, wanted: f64) -> Scale {
        let mut scale = Scale { low: -self.margin, ends: (0.0, 1.0), ..Scale::default() };
        if !self.names.is_empty() {
            scale.high = self.names.len() as f64 - 1.0 + self.margin;
            scale.ticks = (0..).map(f64::from).zip(self.names.iter().cloned()).collect();
            scale.named = true;
            return scale;
        }
        let values = values.chain(self.included.iter().chain(&self.ticks).copied());
        let usable =
            values.filter(|value| value.abs() < 1e300 && (*value > 0.0 || !self.logarithmic));
        let ends = usable.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let (mut low, mut high) = ends.unwrap_or((0.0, 1.0));
        if high - low <= 1e-9 * high.abs().max(1e-3) {
            let pad = if low == 0.0 { 1.0 } else { 0.05 * low.abs() };
            (low, high) = (if low == 0.0 { 0.0 } else { low - pad }, high + pad);
        }
        let mut ticks = self.ticks.clone();
        if ticks.is_empty() {
            let least = if self.unit == Unit::Count { 1.0 } else { 0.0 };
            let step = round_step(((high - low) / wanted).max(least));
            let (first, last) = ((low / step + 1e-9).floor(), (high / step - 1e-9).ceil());
            (low, high) = (first * step, last * step);
            ticks = (0..=(last - first) as u32).map(|k| (first + f64::from(k)) * step).collect();
        }
        let ticks = ticks.into_iter().map(|tick| (tick, self.unit.write_to(tick, 6))).collect();
        Scale { low, high, ticks, logarithmic: self.logarithmic, ..scale }
    }
}

/// The least of 1, 2 or 5 times a power of ten that is not below `rough`.
fn round_step(rough: f64) -> f64 {
    let power = libm::pow(10.0, libm::log10(rough).floor());
    power * [1.0, 2.0, 5.0].into_iter().find(|k| k * power >= rough * 0.999).unwrap_or(10.0)
}

/// An axis fitted to its data.
#[derive(Default)]
pub(super) struct Scale {
    pub low: f64,
    pub high: f64,
    logarithmic: bool,
    pub named: bool,
    pub ticks: Vec<(f64, String)>,
    /// The places of `low` and `high`.
    pub ends: (f64, f64),
}

impl Scale {
    pub fn place(&self, value: f64) -> f64 {
        let warp = |value: f64| if self.logarithmic { libm::log(value) } else { value };
        let (low, high) = (warp(self.low), warp(self.high));
        let share = (warp(value.max(self.low).min(self.high)) - low) / (high - low);
        self.ends.0 + share * (self.ends.1 - self.ends.0)
    }

    /// Lays the scale from left to right, drawn in so that its end labels stay on the canvas.
    pub fn across(&mut self, left: f64, right: f64) {
        let overhang = |tick: Option<&(f64, String)>| match tick {
            Some((_, label)) if !self.named => Font::QUIET.width(label) / 2.0 + 2.0,
            _ => 0.0,
        };
        self.ends = (left.max(overhang(self.ticks.first())), right - overhang(self.ticks.last()));
    }

    /// Writes the ticks of a level axis, then its label, in the canvas's free space.
    pub fn letter_below(&self, canvas: &mut Canvas, label: &str) {
        let slot = (self.ends.1 - self.ends.0) / self.ticks.len() as f64;
        let names = || self.ticks.iter().map(|tick| &tick.1);
        let fits = |name: &String| {
            let lines = Font::QUIET.wrap(name, slot - 6.0);
            lines.len() <= 3 && !lines.concat().contains('…')
        };
        // Numbers and dates are a sequence, so some may be skipped. Other names are all needed.
        let dated = names().all(|name| name.starts_with(|first: char| first.is_ascii_digit()));
        canvas.top += 7.0
            + match self.named {
                true if names().all(fits) => self.letter_level(canvas, slot - 6.0),
                true if !dated && slot >= 15.0 => self.letter_upright(canvas),
                _ => self.letter_level(canvas, WIDEST_TICK),
            };
        let scale = if self.logarithmic { " (log scale)" } else { "" };
        let middle = (self.ends.0 + self.ends.1) / 2.0;
        canvas.axis_label(Anchor::Middle, middle, &format!("{label}{scale}"));
    }

    /// Skips each tick that would touch the last. Returns the height used.
    fn letter_level(&self, canvas: &mut Canvas, room: f64) -> f64 {
        let (font, mut taken, mut depth) = (Font::QUIET, f64::NEG_INFINITY, 1);
        for (value, name) in &self.ticks {
            let (x, mut lines) = (self.place(*value), font.wrap(name, room));
            lines.truncate(3);
            let half = font.widest(&lines) / 2.0;
            if x - half < (taken + 5.0).max(0.0) || x + half > canvas.width {
                continue;
            }
            for (index, line) in lines.iter().enumerate() {
                let y = canvas.top + 12.0 + index as f64 * font.line_height();
                canvas.text(Anchor::Middle, (x, y), font, line);
            }
            (taken, depth) = (x + half, depth.max(lines.len()));
        }
        depth as f64 * font.line_height()
    }

    fn letter_upright(&self, canvas: &mut Canvas) -> f64 {
        let depth = Font::QUIET.widest(self.ticks.iter().map(|tick| &tick.1)).min(WIDEST_TICK);
        for (value, name) in &self.ticks {
            let place = (self.place(*value), canvas.top + 4.0);
            canvas.upright_text(place, Font::QUIET, &Font::QUIET.shorten(name, depth));
        }
        depth
    }
}
