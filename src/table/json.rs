//! JSON Lines, and a JSON array of objects. Every value is read as the text that spells it.

use std::borrow::Cow;
use std::fmt;
use std::io::Read;

use foldhash::HashMap;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::column_builder::ColumnBuilder;
use super::draft::Draft;
use super::json_keyed::{self, KeyedRow};
use super::json_ratings::unquoted;
use super::row::{cell_text, trimmed};
use super::setting_values::Mapping;
use super::spelling::{listed, quoted};
use super::{bytes, json_ratings, limits};
use crate::base::encoding::Encoding;
use crate::base::error::{Error, Result};
use crate::base::line::line_ends;
use crate::base::note::Note;

const CHUNK_BYTES: usize = if cfg!(test) { 1 << 8 } else { 1 << 18 };
const FIX: &str = "write one JSON object a row, with double quotes, and `null` for a missing value";

/// Whether a file with this start is JSON, perhaps below a comment or a code fence.
pub(super) fn starts(start: &[u8]) -> bool {
    let mut lines = start.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    match lines.find(|line| !line.is_empty() && !is_remark(line)) {
        Some([b'[', rest @ ..]) => {
            matches!(rest.trim_ascii(), [] | [b'{' | b'[' | b']' | b'"', ..])
        }
        Some([first, ..]) => *first == b'{',
        _ => false,
    }
}

fn is_remark(line: &[u8]) -> bool {
    [&b"#"[..], b"//", b"```"].iter().any(|mark| line.starts_with(mark))
}

/// `buffer` is what was already read from `text`.
pub(super) fn read(
    mut buffer: Vec<u8>,
    text: &mut dyn Read,
    map: &[Mapping],
    draft: &mut Draft,
) -> Result<Vec<ColumnBuilder>> {
    let mut rows = ObjectRows {
        draft,
        places: HashMap::default(),
        next_place: 0,
        columns: Vec::new(),
        last_rows: Vec::new(),
    };
    if !rows.draft.origin.keeps_nesting && json_ratings::may_start(&buffer) {
        bytes::append(text, limits::ROW_BYTES, &mut buffer)?;
        let whole = Some(&buffer).filter(|it| it.len() <= limits::ROW_BYTES);
        let whole = with_nan_quoted(whole.map_or("", |it| cell_text(it)));
        if let Some(keyed) = json_keyed::rows(&whole, map) {
            return rows.add_keyed(&whole, &keyed).map(|()| rows.columns);
        } else if let Some(columns) = json_ratings::read(&whole, rows.draft) {
            return Ok(columns);
        }
    }
    let mut splitter = Splitter { line: 1, in_array: false };
    loop {
        let wanted = CHUNK_BYTES.max(buffer.len());
        let ended = bytes::append(text, wanted, &mut buffer)? < wanted;
        let used = splitter.split(&buffer, ended, &mut rows)?;
        buffer.drain(..used);
        limits::check_text(rows.columns.iter().map(ColumnBuilder::text_bytes))?;
        if ended && splitter.in_array {
            return Err(Error::new("the array never closes")
                .at_line(splitter.line)
                .fix("export the file again: it was cut short"));
        } else if ended {
            return Ok(rows.columns);
        } else if buffer.len() > limits::ROW_BYTES {
            return Err(limits::long_row(splitter.line));
        }
    }
}

/// Finds the objects, on one line each or spread over many, inside an array or not.
struct Splitter {
    line: u64,
    in_array: bool,
}

impl Splitter {
    /// Returns how many bytes the whole objects took.
    fn split(&mut self, buffer: &[u8], ended: bool, rows: &mut ObjectRows<'_>) -> Result<usize> {
        let mut used = 0;
        loop {
            let rest = &buffer[used..];
            let length = match rest {
                [] => return Ok(used),
                [b'\r'] if !ended => return Ok(used),
                [b'\r', b'\n', ..] => 2,
                [b' ' | b'\t' | b',' | b'\r' | b'\n', ..] => 1,
                [bracket @ (b'[' | b']'), ..] if self.in_array == (*bracket == b']') => {
                    self.in_array = !self.in_array;
                    1
                }
                _ => match self.row(rest, ended, rows)? {
                    Some(length) => length,
                    None => return Ok(used),
                },
            };
            self.line += line_ends(&rest[..length]).count() as u64;
            used += length;
        }
    }

    fn row(&self, rest: &[u8], ended: bool, rows: &mut ObjectRows<'_>) -> Result<Option<usize>> {
        let object = if rest[0] == b'{' { object_length(rest, self.line)? } else { Extent::Broken };
        let length = match object {
            Extent::Whole(length) => length,
            Extent::Unfinished if !ended => return Ok(None),
            // A broken row is taken to end with its line, so that later rows are checked too.
            _ => match memchr::memchr2(b'\n', b'\r', rest) {
                Some(length) => length,
                None if ended => rest.len(),
                None => return Ok(None),
            },
        };
        if length > limits::ROW_BYTES {
            return Err(limits::long_row(self.line));
        }
        rows.add(&rest[..length], &[], self.line)?;
        Ok(Some(length))
    }
}

enum Extent {
    Whole(usize),
    Unfinished,
    Broken,
}

fn object_length(bytes: &[u8], line: u64) -> Result<Extent> {
    let (mut depth, mut in_string, mut escaped, mut last) = (0, false, false, b':');
    for (place, &byte) in bytes.iter().enumerate() {
        match byte {
            b'\n' | b'\r' if in_string => return Ok(Extent::Broken),
            _ if escaped => escaped = false,
            b'\\' if in_string => escaped = true,
            b'"' => in_string = !in_string,
            _ if in_string => {}
            // The next row has begun inside this one.
            b'{' if !b":[,".contains(&last) || (depth == 1 && last == b',') => {
                return Ok(Extent::Broken);
            }
            b'{' | b'[' if depth == limits::NESTING => {
                return Err(Error::new(format!("values nest more than {} deep", limits::NESTING))
                    .at_line(line)
                    .fix("write one flat object a row"));
            }
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return Ok(Extent::Whole(place + 1)),
            b'}' | b']' => depth -= 1,
            b' ' | b'\t' | b'\n' | b'\r' => continue,
            _ => {}
        }
        last = byte;
    }
    Ok(Extent::Unfinished)
}

struct ObjectRows<'a> {
    draft: &'a mut Draft,
    places: HashMap<String, usize>,
    /// Keys mostly come in the same order, which saves looking them up.
    next_place: usize,
    columns: Vec<ColumnBuilder>,
    /// For each column, the last row that gave it a cell.
    last_rows: Vec<Option<usize>>,
}

impl ObjectRows<'_> {
    fn add_keyed(&mut self, file: &str, rows: &[KeyedRow<'_>]) -> Result<()> {
        let (mut line, mut counted_to) = (1, 0);
        for KeyedRow { object, keys, .. } in rows {
            let offset = object.as_ptr().addr() - file.as_ptr().addr();
            line += line_ends(&file.as_bytes()[counted_to..offset]).count() as u64;
            counted_to = offset;
            self.add(object.as_bytes(), keys, line)?;
        }
        let columns = listed(rows[0].keys.iter().map(|key| key.0), 2);
        let message =
            format!("The rows stand under keys in the JSON, which were read as {columns}.");
        self.draft.notes.push(Note::new("nested_json", message));
        Ok(())
    }

    /// `keys` are further cells of the row.
    fn add(&mut self, object: &[u8], keys: &[(&str, Cow<'_, str>)], line: u64) -> Result<()> {
        if is_remark(object) {
            let message = format!("Skipped comments and code fences, from line {line}.");
            self.draft.note_once(Note::new("lines_skipped", message));
            return Ok(());
        }
        let text = Encoding::UTF_8.decode(object, line)?;
        let object = &with_nan_quoted(text.trim());
        let mut cells = Vec::with_capacity(self.columns.len().min(64));
        cells.extend(keys.iter().map(|(column, key)| (Cow::from(*column), key.clone())));
        if let Err(fault) =
            flatten(object, Some("").filter(|_| !self.draft.origin.keeps_nesting), &mut cells)
        {
            self.draft.bad.add(line + fault.line().saturating_sub(1) as u64, || {
                let cause = fault.to_string();
                let cause = cause.rsplit_once(" at line ").map_or(&*cause, |parts| parts.0);
                let cause =
                    if object.starts_with('{') { cause } else { "it does not start with `{`" };
                (format!("{} is not a JSON object: {cause}", quoted(object)), FIX)
            });
            return Ok(());
        }
        let row = self.draft.origin.lines.rows();
        self.next_place = 0;
        for (key, value) in cells {
            let place = self.place(&key, line)?;
            if self.last_rows[place].replace(row) == Some(row) {
                self.draft.bad.add(line, || {
                    (format!("the key {} is given twice", quoted(&key)), "keep one of the two")
                });
            } else {
                let value = value.as_bytes();
                self.columns[place].set(row, value, trimmed(value, 0..value.len()));
            }
        }
        self.draft.origin.lines.push(line);
        self.draft.check_cells()
    }

    fn place(&mut self, key: &str, line: u64) -> Result<usize> {
        let key = key.trim();
        let place = if self.draft.header.get(self.next_place).is_some_and(|name| name == key) {
            self.next_place
        } else if let Some(&place) = self.places.get(key) {
            place
        } else {
            self.add_column(key, line)?
        };
        self.next_place = place + 1;
        Ok(place)
    }

    fn add_column(&mut self, key: &str, line: u64) -> Result<usize> {
        let place = self.columns.len();
        if place == limits::COLUMNS {
            return Err(limits::many_columns(line));
        }
        self.columns.push(ColumnBuilder::default());
        self.draft.header.push(key.into());
        self.places.insert(key.into(), place);
        self.last_rows.push(None);
        Ok(place)
    }
}

/// Python writes a missing number as a bare `NaN`, which is not JSON.
pub(super) fn with_nan_quoted(object: &str) -> Cow<'_, str> {
    if !object.contains("NaN") {
        return object.into();
    }
    let (mut mended, mut in_string, mut escaped) = (String::new(), false, false);
    for c in object.chars() {
        mended.push(c);
        in_string ^= c == '"' && !escaped;
        escaped = c == '\\' && !escaped;
        if !in_string && mended.ends_with("NaN") {
            mended.replace_range(mended.len() - 3.., "\"NaN\"");
        }
    }
    mended.into()
}

type KeyAndText<'a> = (Cow<'a, str>, Cow<'a, str>);

/// Adds the cells of `object`. The keys of an inner object are joined to its own by a point,
/// unless there is no `prefix`.
fn flatten<'a>(
    object: &'a str,
    prefix: Option<&str>,
    cells: &mut Vec<KeyAndText<'a>>,
) -> serde_json::Result<()> {
    let mut parser = serde_json::Deserializer::from_str(object);
    parser.deserialize_map(Members { prefix, cells })?;
    parser.end()
}

struct Members<'a, 'b> {
    prefix: Option<&'b str>,
    cells: &'b mut Vec<KeyAndText<'a>>,
}

impl<'a> Visitor<'a> for Members<'a, '_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<(), A::Error> {
        use serde::de::Error;
        while let Some((key, value)) = members.next_entry::<&RawValue, &RawValue>()? {
            let key = match (
                self.prefix.unwrap_or_default(),
                unquoted(key.get()).map_err(Error::custom)?,
            ) {
                ("", key) => key,
                (prefix, _) if prefix.len() > 1_000 => {
                    return Err(Error::custom("a key is too long"));
                }
                (prefix, key) => format!("{prefix}.{key}").into(),
            };
            match value.get() {
                "null" => self.cells.push((key, "".into())),
                inner if inner.starts_with('{') && self.prefix.is_some() => {
                    flatten(inner, Some(&key), self.cells).map_err(Error::custom)?
                }
                value => self.cells.push((key, unquoted(value).map_err(Error::custom)?)),
            }
        }
        Ok(())
    }
}
