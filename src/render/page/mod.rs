//! A result laid out for reading. One page is written as text, HTML, SVG files, Markdown or JUnit.

pub(crate) mod audit;
mod claims;
pub(crate) mod comparison;
mod deferral;
mod escalation;
mod experts;
pub(crate) mod file_check;
mod labels;
mod live_run;
pub(crate) mod plan;
pub(crate) mod reference;
pub(crate) mod report;
mod review;
mod routing;
mod study;
mod terms;
pub(crate) mod verification;
pub(crate) mod worst_case;

use super::chart::Figure;
use crate::measure::Verdict;
use crate::render::outline::Listing;

/// A document built from the top down. Any text may be a user's: each format escapes all of it.
pub(crate) struct Page {
    /// What the page is about, such as "Decision study: decisions.csv".
    pub subject: String,
    /// The answer, in a sentence.
    pub headline: String,
    pub verdict: Option<Verdict>,
    /// An audit that expects nothing exits as a PASS does, but has passed no test.
    pub has_badge: bool,
    /// Whether the page refutes something, whatever its verdict. A PASS then gets no tick.
    pub refutes: bool,
    pub blocks: Vec<Block>,
    /// Checks that the page shows in a table, and not as cards.
    pub tabled_checks: Vec<Check>,
    /// Sentences that qualify every check, which JUnit repeats in each test.
    pub provisos: Vec<String>,
    /// Where the page came from: names and values, at its foot.
    pub sources: Vec<(String, String)>,
    /// Whether it was made from stored JSON, to be shared. Its foot then leaves out the command.
    pub is_stored: bool,
    /// For a page that names people or files, the same without them.
    without_names: Option<Box<Self>>,
}

pub(crate) enum Block {
    Heading(String),
    Paragraph(String),
    /// Words that belong to the block above.
    Remark(String),
    Bullets(Vec<String>),
    Command(String),
    /// The lines of a file to paste.
    Lines(Vec<String>),
    Highlights(Vec<Highlight>),
    Check(Check),
    Figures(Vec<Figure>),
    /// Figures under a title that opens and closes.
    Fold {
        title: String,
        about: String,
        figures: Vec<Figure>,
        open: bool,
    },
    Table(Listing),
    /// A table that starts folded, and that only a verbose text has.
    Aside(Listing),
}

/// A number in large type.
pub(crate) struct Highlight {
    pub label: String,
    pub value: String,
    pub remark: String,
}

/// Something that has a verdict: a card on the page, and a test case in JUnit.
pub(crate) struct Check {
    pub id: String,
    pub statement: String,
    pub verdict: Verdict,
    pub reason: String,
    pub figure: Option<Figure>,
}

impl Page {
    pub(crate) fn new(subject: impl Into<String>, headline: impl Into<String>) -> Self {
        let (subject, headline) = (subject.into(), headline.into());
        let (blocks, tabled_checks, provisos, sources) = Default::default();
        Self {
            subject,
            headline,
            verdict: None,
            has_badge: true,
            refutes: false,
            blocks,
            tabled_checks,
            provisos,
            sources,
            is_stored: false,
            without_names: None,
        }
    }

    /// A page for the terminal alone, which needs no subject.
    pub(crate) fn saying(headline: impl Into<String>, verdict: Option<Verdict>) -> Self {
        Self { verdict, ..Self::new("", headline) }
    }

    /// What Markdown and JUnit show, since CI publishes them.
    pub(super) fn shareable(&self) -> &Self {
        self.without_names.as_deref().unwrap_or(self)
    }

    /// Whether [`Self::html`] wrote the file that starts so.
    pub(crate) fn is_html(start: &str) -> bool {
        start.contains("<p class=\"subject\"><b>aided</b>")
    }

    /// A heading with nothing below it is left out, as is any empty block.
    pub(crate) fn heading(&mut self, text: impl Into<String>) -> &mut Self {
        if let Some(Block::Heading(_)) = self.blocks.last() {
            self.blocks.pop();
        }
        self.push(true, Block::Heading(text.into()))
    }

    pub(crate) fn paragraph(&mut self, text: impl Into<String>) -> &mut Self {
        let text = text.into();
        self.push(!text.is_empty(), Block::Paragraph(text))
    }

    pub(crate) fn remark(&mut self, text: impl Into<String>) -> &mut Self {
        let text = text.into();
        self.push(!text.is_empty(), Block::Remark(text))
    }

    pub(crate) fn bullets(&mut self, items: impl IntoIterator<Item: Into<String>>) -> &mut Self {
        let items: Vec<_> = items.into_iter().map(Into::into).collect();
        self.push(!items.is_empty(), Block::Bullets(items))
    }

    pub(crate) fn provisos(&mut self, sentences: Vec<String>) -> &mut Self {
        self.provisos.splice(..0, sentences.iter().cloned());
        sentences.into_iter().fold(self, Self::paragraph)
    }

    pub(crate) fn command(&mut self, line: impl Into<String>) -> &mut Self {
        self.push(true, Block::Command(line.into()))
    }

    pub(crate) fn lines(&mut self, lines: Vec<String>) -> &mut Self {
        self.push(true, Block::Lines(lines))
    }

    pub(crate) fn highlights(&mut self, all: impl IntoIterator<Item = Highlight>) -> &mut Self {
        let all: Vec<_> = all.into_iter().collect();
        self.push(!all.is_empty(), Block::Highlights(all))
    }

    pub(crate) fn check(&mut self, check: Check) -> &mut Self {
        self.push(true, Block::Check(check))
    }

    /// Figures that follow each other stand two abreast, unless they are wide.
    pub(crate) fn figure(&mut self, figure: Figure) -> &mut Self {
        match self.blocks.last_mut() {
            Some(Block::Figures(figures)) => figures.push(figure),
            _ => self.blocks.push(Block::Figures(vec![figure])),
        }
        self
    }

    pub(crate) fn figures(&mut self, figures: impl IntoIterator<Item = Figure>) -> &mut Self {
        figures.into_iter().fold(self, Self::figure)
    }

    fn fold(&mut self, title: String, about: &str, figures: Vec<Figure>, open: bool) -> &mut Self {
        self.push(true, Block::Fold { title, about: about.into(), figures, open })
    }

    /// A long table starts folded.
    pub(crate) fn table(&mut self, listing: Listing) -> &mut Self {
        self.push(!listing.rows.is_empty(), Block::Table(listing))
    }

    pub(crate) fn aside(&mut self, listing: Listing) -> &mut Self {
        self.push(!listing.rows.is_empty(), Block::Aside(listing))
    }

    pub(crate) fn source(&mut self, name: &str, value: impl Into<String>) -> &mut Self {
        self.sources.push((name.into(), value.into()));
        self
    }

    pub(crate) fn add_version(&mut self) -> &mut Self {
        self.source("Version", concat!("aided ", env!("CARGO_PKG_VERSION")))
    }

    fn push(&mut self, wanted: bool, block: Block) -> &mut Self {
        self.blocks.extend(wanted.then_some(block));
        self
    }

    /// The blocks, less a heading at the very end.
    pub(super) fn body(&self) -> &[Block] {
        match &self.blocks[..] {
            [body @ .., Block::Heading(_)] | body => body,
        }
    }

    pub(super) fn checks(&self) -> impl Iterator<Item = &Check> {
        self.cards().chain(&self.tabled_checks)
    }

    fn cards(&self) -> impl Iterator<Item = &Check> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Check(check) => Some(check),
            _ => None,
        })
    }

    /// Each chart as a file's name and content. No two names are the same.
    pub(crate) fn svg_files(&self) -> indexmap::IndexMap<String, String> {
        let figures = self.blocks.iter().flat_map(|block| match block {
            Block::Figures(figures) | Block::Fold { figures, .. } => figures,
            Block::Check(check) => check.figure.as_slice(),
            _ => &[],
        });
        let mut files = indexmap::IndexMap::new();
        for figure in figures {
            let (mut name, mut copy) = (format!("{}.svg", figure.name), 1);
            while files.contains_key(&name) {
                copy += 1;
                name = format!("{}-{copy}.svg", figure.name);
            }
            files.insert(name, figure.file());
        }
        files
    }
}

/// A share as a percentage, or a dash when there is none.
fn percent(share: Option<f64>) -> String {
    share.map_or("-".into(), crate::base::wording::percent)
}

impl Listing {
    /// Whether a column holds only numbers, and so is set flush right.
    pub(super) fn is_numeric(&self, column: usize) -> bool {
        let mut cells = self.rows.iter().filter_map(|row| row.get(column));
        let figure = |c: char| c.is_ascii_digit() || "+-−.,%±!? ".contains(c);
        cells.all(|cell| cell == "none" || cell.replace(" to ", "").chars().all(figure))
    }
}
