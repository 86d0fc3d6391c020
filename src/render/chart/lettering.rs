//! Fitting text without a font: widths are those of a broad face, so narrower ones fit too.

use unicode_width::UnicodeWidthChar;

use super::canvas::Font;
use crate::base::wording::printable;

impl Font {
    fn advance(self, letter: char) -> f64 {
        let ems = match letter {
            'i' | 'j' | 'l' | 'I' | '.' | ',' | ' ' | '\'' | ':' | ';' => 0.32,
            'f' | 't' | 'r' | '(' | ')' | '-' | '/' | '[' | ']' => 0.41,
            'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 0.98,
            '+' | '−' | '=' | '<' | '>' | '&' | '#' => 0.84,
            'A'..='Z' => 0.74,
            _ if letter.is_ascii() => 0.63,
            _ => [0.0, 0.75, 1.2][letter.width().unwrap_or(1).min(2)],
        };
        ems * self.size * if self.bold { 1.14 } else { 1.0 }
    }

    pub(super) fn width(self, text: &str) -> f64 {
        printable(text).chars().map(|letter| self.advance(letter)).sum()
    }

    pub(super) fn widest<'a>(self, texts: impl IntoIterator<Item = &'a String>) -> f64 {
        texts.into_iter().map(|text| self.width(text)).fold(0.0, f64::max)
    }

    /// `text`, or as much as fits with its middle left out: labels often differ only at the end.
    pub(super) fn shorten(self, text: &str, room: f64) -> String {
        let text = printable(text);
        if self.width(&text) <= room + 0.01 {
            return text.into();
        }
        let half = (room - self.advance('…')) / 2.0;
        let fit = |letters: &mut dyn Iterator<Item = char>| -> Vec<char> {
            let mut used = 0.0;
            let fits = |letter: &char| {
                used += self.advance(*letter);
                used <= half
            };
            letters.take_while(fits).collect()
        };
        let (start, end) = (fit(&mut text.chars()), fit(&mut text.chars().rev()));
        start.into_iter().chain(['…']).chain(end.into_iter().rev()).collect()
    }

    /// Lines no wider than `room`, broken after spaces and underscores.
    pub(super) fn wrap(self, text: &str, room: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in printable(text).split_inclusive([' ', '_']) {
            match lines.last_mut() {
                Some(line) if self.width(line) + self.width(word.trim_end()) <= room + 0.01 => {
                    *line += word;
                }
                _ => lines.push(word.into()),
            }
        }
        lines.iter().map(|line| self.shorten(line.trim_end(), room)).collect()
    }
}
