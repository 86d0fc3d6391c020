//! A page as text for a terminal: at most 100 columns, with users' text made harmless.

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, ContentArrangement, Table, presets};

use super::page::{Block, Check, Page};
use crate::base::wording::printable;
use crate::measure::Verdict;
use crate::render::outline::Listing;

const WIDTH: usize = 100;
const BOLD: Style = Style::new().bold();

fn style_of(verdict: Verdict) -> Style {
    let colour = match verdict {
        Verdict::Pass => AnsiColor::Green,
        Verdict::Fail => AnsiColor::Red,
        Verdict::InsufficientEvidence | Verdict::ManualReview => AnsiColor::Yellow,
    };
    colour.on_default().bold()
}

impl Page {
    /// The words and tables of the page. Styles are dropped later when the reader is not a terminal.
    pub(crate) fn text(&self) -> String {
        self.text_with_asides(false)
    }

    pub(crate) fn text_with_asides(&self, has_asides: bool) -> String {
        let (mut text, mut heading) = (Text::default(), None);
        text.paragraph(self.verdict.map_or(BOLD, style_of), &self.headline);
        for block in self.body() {
            // A heading waits for something that is shown and has no title of its own.
            match block {
                Block::Heading(title) => heading = Some(title),
                Block::Highlights(_) | Block::Figures(_) | Block::Fold { .. } => {}
                Block::Check(Check { id, statement, verdict, reason, .. }) => {
                    heading = None;
                    let title = format!("{}  {id}: {statement}", verdict.name());
                    text.paragraph(style_of(*verdict), &title).indented("  ", reason);
                }
                Block::Aside(_) if !has_asides => {}
                Block::Table(Listing { title, header, rows })
                | Block::Aside(Listing { title, header, rows }) => {
                    let title = Some(title).filter(|it| !it.is_empty()).or(heading.take());
                    text.title(title).table(header, rows);
                }
                Block::Paragraph(words) => {
                    text.title(heading.take()).paragraph(Style::new(), words);
                }
                Block::Remark(words) => text.title(heading.take()).indented("  ", words),
                Block::Bullets(items) => {
                    text.title(heading.take());
                    items.iter().for_each(|item| text.indented("  - ", item));
                }
                // Wrapping would break a line that is to be pasted.
                Block::Command(line) => {
                    text.title(heading.take()).0 += &format!("    {}\n", printable(line));
                }
                Block::Lines(lines) => {
                    text.title(heading.take())
                        .0
                        .extend(lines.iter().map(|it| format!("    {}\n", printable(it))));
                }
            }
        }
        text.0
    }
}

#[derive(Default)]
struct Text(String);

impl Text {
    fn title(&mut self, title: Option<&String>) -> &mut Self {
        title.into_iter().fold(self, |text, title| text.paragraph(BOLD, title))
    }

    /// Wrapped words, after a blank line.
    fn paragraph(&mut self, style: Style, words: &str) -> &mut Self {
        if !self.0.is_empty() {
            self.0.push('\n');
        }
        self.wrap(style, "", words);
        self
    }

    /// Wrapped words directly below the last.
    fn indented(&mut self, first: &str, words: &str) {
        self.wrap(Style::new(), first, words);
    }

    /// An indented table. A column whose cells all start like numbers is set flush right.
    fn table(&mut self, header: &[String], rows: &[Vec<String>]) {
        let mut table = Table::new();
        table.load_style(presets::NOTHING);
        table.set_content_arrangement(ContentArrangement::Dynamic).set_width(WIDTH as u16);
        table.set_header(header.iter().map(|name| printable(name)));
        table.add_rows(rows.iter().map(|row| row.iter().map(|cell| printable(cell))));
        let is_figure = |cell: &str| {
            cell.trim_start_matches(['+', '-']).chars().next().is_none_or(|c| c.is_ascii_digit())
        };
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((2, 0));
            if rows.iter().filter_map(|row| row.get(index)).all(|cell| is_figure(cell)) {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        self.0 += &table.trim_fmt();
        self.0.push('\n');
    }

    fn wrap(&mut self, style: Style, first: &str, words: &str) {
        let later = " ".repeat(first.len());
        let layout = textwrap::Options::new(WIDTH)
            .initial_indent(first)
            .subsequent_indent(&later)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        for line in textwrap::wrap(&printable(words), layout) {
            self.0 += &format!("{style}{line}{style:#}\n");
        }
    }
}
