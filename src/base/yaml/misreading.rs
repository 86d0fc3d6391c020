//! Finds ordinary spellings that YAML would silently read as something else.
//!
//! `site: != south` is a tag and the value `south`, `site: NULL` is no value, and `ward #1` is
//! `ward`. Each is valid YAML, so only the parser's events show that part of the text was lost.

use foldhash::HashSet;
use serde_saphyr::granit_parser::{Event, Marker, Parser, ScalarStyle, Span, Tag};

use crate::base::error::{Error, Result};

/// The keys under which a file names its author's own columns and values, which may hold a `#`.
#[rustfmt::skip]
const KEYS_OF_FREE_TEXT: [&str; 22] = [
    "where", "map", "cut", "with", "without", "by", "sheet", "missing", "gates", "scale", "raters",
    "exclusive", "label_separator", "label", "positive", "score", "period", "column", "is",
    "categorical", "ignore", "command",
];
const TYPE_TAGS: [&str; 6] = ["str", "int", "float", "bool", "seq", "map"];

/// A list or a mapping that has started and not yet ended.
enum Open {
    List,
    /// With the key whose value comes next, and where that key ends.
    Mapping(Option<(String, Marker)>),
}

struct Walk<'a> {
    text: &'a str,
    open: Vec<Open>,
}

/// Fails on the first such spelling. A syntax error is left for the deserializer to report.
pub(super) fn refuse(text: &str) -> Result<()> {
    let events = || Parser::new_from_str(text).map_while(Result::ok);
    let aliased: HashSet<usize> = events().filter_map(|(event, _)| event.alias_id()).collect();
    let mut walk = Walk { text, open: Vec::new() };
    for (event, span) in events() {
        if let Some(tag) = event.tag() {
            let line = span.tag_start().unwrap_or(span.start).line();
            walk.check_tag(tag).map_err(|error| error.at_line(line as u64))?;
        }
        match &event {
            Event::MappingStart { .. } => walk.open.push(Open::Mapping(None)),
            Event::SequenceStart { .. } => walk.open.push(Open::List),
            Event::MappingEnd { .. } | Event::SequenceEnd { .. } => {
                walk.open.pop();
                walk.advance("", span);
            }
            Event::Alias { .. } => walk.advance("", span),
            Event::Scalar { value, style, .. } => {
                let idle_anchor = event.anchor_id().is_some_and(|id| !aliased.contains(&id));
                let line = walk.key().map_or(span.start, |key| key.1).line();
                if event.tag().is_none() {
                    walk.check_scalar(value, *style, span, idle_anchor)
                        .map_err(|error| error.at_line(line as u64))?;
                }
                walk.advance(value, span);
            }
            _ => {}
        }
    }
    Ok(())
}

impl Walk<'_> {
    /// Moves past a finished node, which in a mapping is a key and a value by turns.
    fn advance(&mut self, text: &str, span: Span) {
        if let Some(Open::Mapping(key)) = self.open.last_mut() {
            *key = key.is_none().then(|| (text.into(), span.end));
        }
    }

    fn key(&self) -> Option<&(String, Marker)> {
        match self.open.last()? {
            Open::Mapping(key) => key.as_ref(),
            Open::List => None,
        }
    }

    fn is_under(&self, keys: &[&str]) -> bool {
        let is_one =
            |open: &Open| matches!(open, Open::Mapping(Some((key, _))) if keys.contains(&&**key));
        self.open.iter().any(is_one)
    }

    fn after(&self, place: Marker) -> &str {
        place.byte_offset().and_then(|offset| self.text.get(offset..)).unwrap_or("")
    }

    fn check_tag(&self, tag: &Tag) -> Result<()> {
        if TYPE_TAGS.iter().any(|name| tag.is_yaml_core_schema_tag(name)) {
            return Ok(());
        }
        let fix = if self.is_under(&["where"]) {
            "to drop rows, write `where: [\"COLUMN!=VALUE\"]`; if `!` is part of the value, put \
             the value in quotes"
        } else {
            "put the value in quotes, or remove the `!`"
        };
        Err(Error::new(format!("YAML takes `{}` for a tag, and would drop it", tag.original()))
            .fix(fix))
    }

    fn check_scalar(
        &self,
        value: &str,
        style: ScalarStyle,
        span: Span,
        idle_anchor: bool,
    ) -> Result<()> {
        let refuse = |cause: &str, fix: &str| Err(Error::new(cause).fix(fix));
        let (is_filter, is_free_text) =
            (self.is_under(&["where"]), self.is_under(&KEYS_OF_FREE_TEXT));
        if idle_anchor && (is_free_text || value.parse::<f64>().is_err()) {
            return refuse(
                "YAML takes the word that starts with `&` for an anchor, and would drop it",
                "put the value in quotes, or remove the anchor, which nothing uses",
            );
        }
        let is_block = matches!(style, ScalarStyle::Folded { .. } | ScalarStyle::Literal { .. });
        if is_block && value.trim().is_empty() && !self.is_under(&["about"]) {
            return refuse(
                "YAML takes `>` or `|` here for the start of a paragraph, so the value is empty",
                "put the value in quotes; a filter can only test `=` and `!=`",
            );
        }
        if !matches!(style, ScalarStyle::Plain { .. }) {
            return Ok(());
        }
        if matches!(style, ScalarStyle::Plain { implicit: true, .. }) {
            let rest = self.key().and_then(|key| self.after(key.1).trim_start().strip_prefix(':'));
            return match rest.and_then(comment) {
                Some(comment) if is_filter || is_free_text && reads_as_text(comment) => refuse(
                    &format!("YAML takes `#{comment}` for a comment, so the value is empty"),
                    "put the value in quotes, or write \"\" if it is meant to be empty",
                ),
                _ => Ok(()),
            };
        }
        // Programs write `null` or `~` for a setting that is left out, but never the other two.
        let names_a_cell = is_filter || self.is_under(&["missing"]);
        if matches!(value, "NULL" | "Null") || names_a_cell && matches!(value, "null" | "~") {
            return refuse(
                &format!("YAML reads `{value}` as no value at all"),
                &format!("write \"{value}\" in quotes for that text, or \"\" for an empty one"),
            );
        }
        let rest = self.after(span.end);
        // A remark that is set off by several spaces is plainly a remark.
        if let Some(comment) = comment(rest).filter(|_| rest.starts_with(" #"))
            && is_free_text
            && reads_as_text(comment)
        {
            return refuse(
                &format!("YAML takes `#{comment}` for a comment, so the value is only `{value}`"),
                "put the whole value in quotes, or put two spaces before a comment",
            );
        }
        if is_free_text && span.start.line() < span.end.line() && value.contains(" - ") {
            return refuse(
                &format!("YAML joins these lines into the one value `{value}`"),
                "indent every `-` of a list alike",
            );
        }
        Ok(())
    }
}

/// What follows the `#`, if only a comment is left on the line that `rest` starts in.
fn comment(rest: &str) -> Option<&str> {
    let comment = rest.trim_start_matches([' ', '\t']).strip_prefix('#')?;
    comment.split(['\n', '\r']).next().map(str::trim_end)
}

/// Whether a comment looks like the end of a value, as in `#1`, `#north` or `# 2`.
fn reads_as_text(comment: &str) -> bool {
    !comment.starts_with([' ', '\t']) || comment.trim().parse::<u64>().is_ok()
}
