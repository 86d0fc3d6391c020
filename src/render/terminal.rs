//! Text for a terminal: at most 100 columns, with users' text made harmless.

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, ContentArrangement, Table, presets};

use crate::base::wording::printable;
use crate::measure::Verdict;
use crate::render::outline::Listing;

const WIDTH: usize = 100;

pub(crate) fn style_of(verdict: Verdict) -> Style {
    let colour = match verdict {
        Verdict::Pass => AnsiColor::Green,
        Verdict::Fail => AnsiColor::Red,
        Verdict::InsufficientEvidence | Verdict::ManualReview => AnsiColor::Yellow,
    };
    colour.on_default().bold()
}

/// A document built from the top down. Styles are dropped later when the reader is not a terminal.
#[derive(Default)]
pub(crate) struct Text(String);

impl Text {
    /// A comparison of policies: the answer, what was run, the tables and the notes.
    pub(crate) fn comparison(
        answer: &str,
        setting: &str,
        tables: &[Listing],
        notes: &[String],
    ) -> Self {
        let mut text = Self::default();
        text.heading(answer).paragraph(setting);
        for Listing { title, header, rows } in tables {
            text.heading(title).table(header, rows);
        }
        notes.iter().fold(text.heading("Notes"), |text, note| text.bullet(note));
        text
    }

    /// A wrapped paragraph, after a blank line.
    pub(crate) fn paragraph(&mut self, text: &str) -> &mut Self {
        self.styled(Style::new(), text)
    }

    /// A bold paragraph: the answer, or the title of what follows.
    pub(crate) fn heading(&mut self, text: &str) -> &mut Self {
        self.styled(Style::new().bold(), text)
    }

    pub(crate) fn styled(&mut self, style: Style, text: &str) -> &mut Self {
        if !self.0.is_empty() {
            self.0.push('\n');
        }
        self.wrap(style, "", "", text)
    }

    /// An indented paragraph directly below the last.
    pub(crate) fn indented(&mut self, text: &str) -> &mut Self {
        self.wrap(Style::new(), "  ", "  ", text)
    }

    /// A line to paste, which wrapping would break.
    pub(crate) fn command(&mut self, command: &str) -> &mut Self {
        self.0 += &format!("    {}\n", printable(command));
        self
    }

    pub(crate) fn bullet(&mut self, text: &str) -> &mut Self {
        self.wrap(Style::new(), "  - ", "    ", text)
    }

    /// An indented table. A column whose cells all start like numbers is set flush right.
    pub(crate) fn table(&mut self, header: &[impl AsRef<str>], rows: &[Vec<String>]) -> &mut Self {
        let mut table = Table::new();
        table.load_style(presets::NOTHING);
        table.set_content_arrangement(ContentArrangement::Dynamic).set_width(WIDTH as u16);
        table.set_header(header.iter().map(|name| printable(name.as_ref())));
        table.add_rows(rows.iter().map(|row| row.iter().map(|cell| printable(cell))));
        let is_figure = |cell: &str| cell.chars().next().is_none_or(|c| "+-0123456789".contains(c));
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((2, 0));
            if rows.iter().filter_map(|row| row.get(index)).all(|cell| is_figure(cell)) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        self.0 += &table.trim_fmt();
        self.0.push('\n');
        self
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    fn wrap(&mut self, style: Style, first: &str, later: &str, text: &str) -> &mut Self {
        let layout = textwrap::Options::new(WIDTH)
            .initial_indent(first)
            .subsequent_indent(later)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        for line in textwrap::wrap(&printable(text), layout) {
            self.0 += &format!("{style}{line}{style:#}\n");
        }
        self
    }
}
