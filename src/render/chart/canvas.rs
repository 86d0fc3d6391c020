//! The SVG elements that charts are made of. All text passes through here, and is escaped.

use super::Tone;
use crate::render::escaped;

const FACES: &str = "system-ui, 'Segoe UI', Helvetica, Arial, sans-serif";
pub(super) const DASHED: &str = r#"stroke-width="1.3" stroke-dasharray="5 4""#;

#[derive(Clone, Copy)]
pub(super) struct Font {
    pub size: f64,
    pub bold: bool,
    pub tone: Tone,
}

impl Font {
    pub const TITLE: Self = Self { size: 16.0, bold: true, tone: Tone::Ink };
    pub const PLAIN: Self = Self { size: 12.0, bold: false, tone: Tone::Ink };
    pub const QUIET: Self = Self { tone: Tone::Grey, ..Self::PLAIN };
    pub const SMALL: Self = Self { size: 11.0, ..Self::PLAIN };

    pub fn line_height(self) -> f64 {
        (self.size * 1.35).round()
    }
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

/// How an entry of a key is drawn.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Swatch {
    Line { dashed: bool, marked: bool },
    Marker,
    Patch(f64),
}

/// A drawing of fixed width that grows downward.
pub(crate) struct Canvas {
    pub(super) width: f64,
    /// Where the free space starts.
    pub(super) top: f64,
    body: String,
}

fn coloured(tone: Tone) -> String {
    let (class, colour) = tone.class_and_colour();
    format!(r#"class="{class}" color="{colour}""#)
}

pub(super) fn segment((x0, y0): (f64, f64), (x1, y1): (f64, f64)) -> String {
    format!("M{x0:.1} {y0:.1}L{x1:.1} {y1:.1}")
}

pub(super) fn polyline(points: impl IntoIterator<Item = (f64, f64)>) -> String {
    let step = |(index, (x, y))| format!("{}{x:.1} {y:.1}", if index == 0 { 'M' } else { 'L' });
    points.into_iter().enumerate().map(step).collect()
}

pub(super) fn rectangle((x0, y0): (f64, f64), (x1, y1): (f64, f64)) -> String {
    format!("M{x0:.1} {y0:.1}H{x1:.1}V{y1:.1}H{x0:.1}z")
}

pub(super) fn marker(tone: Tone, (x, y): (f64, f64), radius: f64) -> String {
    format!("M{x:.1} {y:.1}{}", tone.marker(radius))
}

impl Canvas {
    pub(super) fn new(width: f64) -> Self {
        Self { width, top: 0.0, body: String::new() }
    }

    /// `style` is SVG attributes; `tip` shows under the pointer.
    pub(super) fn stroke(&mut self, tone: Tone, outline: &str, style: &str, tip: &str) {
        self.path(tone, outline, &format!(r#"fill="none" stroke="currentColor" {style}"#), tip);
    }

    pub(super) fn fill(&mut self, tone: Tone, outline: &str, opacity: f64, tip: &str) {
        let style = format!(r#"fill="currentColor" fill-opacity="{opacity:.2}""#);
        self.path(tone, outline, &style, tip);
    }

    fn path(&mut self, tone: Tone, outline: &str, style: &str, tip: &str) {
        if outline.is_empty() {
            return;
        }
        self.body += &format!(r#"<path {} {style} d="{outline}""#, coloured(tone));
        self.body += &match tip {
            "" => "/>\n".into(),
            _ => format!("><title>{}</title></path>\n", escaped(tip)),
        };
    }

    /// One line of text, with `y` at its middle.
    pub(super) fn text(&mut self, anchor: Anchor, (x, y): (f64, f64), font: Font, text: &str) {
        let place = format!(r#"x="{x:.1}" y="{:.1}""#, y + 0.35 * font.size);
        self.letter(anchor, &place, font, text);
    }

    /// Text that reads upward and ends at `y`.
    pub(super) fn upright_text(&mut self, (x, y): (f64, f64), font: Font, text: &str) {
        let x = x + 0.35 * font.size;
        let place = format!(r#"transform="translate({x:.1} {y:.1}) rotate(-90)""#);
        self.letter(Anchor::End, &place, font, text);
    }

    fn letter(&mut self, anchor: Anchor, place: &str, font: Font, text: &str) {
        if text.is_empty() {
            return;
        }
        let anchor = match anchor {
            Anchor::Start => "",
            Anchor::Middle => r#" text-anchor="middle""#,
            Anchor::End => r#" text-anchor="end""#,
        };
        let weight = if font.bold { r#" font-weight="600""# } else { "" };
        self.body += &format!(
            "<text {} fill=\"currentColor\" {place} font-size=\"{}\"{anchor}{weight}>{}</text>\n",
            coloured(font.tone),
            font.size,
            escaped(text)
        );
    }

    /// Wrapped text in the free space.
    pub(super) fn paragraph(&mut self, anchor: Anchor, x: f64, font: Font, text: &str) {
        let room = match anchor {
            Anchor::Start => self.width - x,
            Anchor::Middle => 2.0 * x.min(self.width - x),
            Anchor::End => x,
        };
        for line in font.wrap(text, room) {
            self.text(anchor, (x, self.top + font.line_height() / 2.0), font, &line);
            self.top += font.line_height();
        }
    }

    /// An axis's label, marked so that a test can find it.
    pub(super) fn axis_label(&mut self, anchor: Anchor, x: f64, text: &str) {
        self.body += "<g class=\"axis-label\">";
        self.paragraph(anchor, x, Font::QUIET, text);
        self.body += "</g>\n";
    }

    /// The key to a chart, in the free space. Nameless and repeated entries are left out.
    pub(super) fn key<'a>(&mut self, entries: impl IntoIterator<Item = (Swatch, Tone, &'a str)>) {
        const SWATCH: f64 = 20.0;
        let (mut x, mut seen) = (0.0, Vec::new());
        for (swatch, tone, name) in entries {
            if name.is_empty() || seen.contains(&name) {
                continue;
            }
            seen.push(name);
            let name = Font::PLAIN.shorten(name, self.width - SWATCH - 6.0);
            let needed = SWATCH + 5.0 + Font::PLAIN.width(&name);
            if x + needed > self.width {
                (x, self.top) = (0.0, self.top + 18.0);
            }
            let y = self.top + 9.0;
            if let Swatch::Line { dashed, .. } = swatch {
                let style = if dashed { DASHED } else { r#"stroke-width="2""# };
                self.stroke(tone, &segment((x, y), (x + SWATCH, y)), style, "");
            }
            match swatch {
                Swatch::Line { marked: false, .. } => {}
                Swatch::Patch(opacity) => {
                    let patch = rectangle((x + 4.0, y - 6.0), (x + SWATCH, y + 6.0));
                    self.fill(tone, &patch, opacity, "");
                }
                _ => self.fill(tone, &marker(tone, (x + SWATCH / 2.0, y), 3.5), 1.0, ""),
            }
            self.text(Anchor::Start, (x + SWATCH + 5.0, y), Font::PLAIN, &name);
            x += needed + 10.0;
        }
        if !seen.is_empty() {
            self.top += 26.0;
        }
    }

    pub(super) fn inline(self, title: &str) -> String {
        let (width, height, title) = (self.width, self.top.ceil() + 2.0, escaped(title));
        format!(
            "<svg viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{title}\">\n{}</svg>",
            self.body
        )
    }

    pub(super) fn file(self, title: &str, margin: f64) -> String {
        let [width, height] = [self.width, self.top.ceil()].map(|side| side + 2.0 * margin);
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\" font-family=\"{FACES}\">\n\
             <title>{}</title>\n\
             <rect width=\"{width}\" height=\"{height}\" rx=\"8\" fill=\"#fff\"/>\n\
             <g transform=\"translate({margin} {margin})\">\n{}</g>\n</svg>\n",
            escaped(title),
            self.body
        )
    }
}
