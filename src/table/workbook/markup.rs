//! What a sheet's XML says beside its values, which `calamine` does not report: hidden rows and
//! columns, merged cells, and formulas that were never calculated.

use std::io::{BufReader, Cursor};
use std::ops::RangeInclusive;

use foldhash::{HashMap, HashSet};
use quick_xml::XmlVersion;
use quick_xml::events::{BytesStart, Event};

use super::damaged;
use crate::base::error::Result;

pub(super) type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

/// A cell's row, from 1, and its column, from 0.
pub(super) type Position = (u64, usize);

#[derive(Default)]
pub(super) struct SheetMarkup {
    pub hidden_rows: HashSet<u64>,
    pub hidden_columns: Vec<RangeInclusive<usize>>,
    /// The first and the last cell of each merged range.
    pub merged: Vec<(Position, Position)>,
    /// In order of row.
    pub uncalculated: Vec<Position>,
    /// Each column and style in which some number is at least 1, which as a time is a whole day.
    pub reaches_one: HashSet<(usize, usize)>,
}

/// What has been seen of the cell that is being read.
#[derive(Default)]
struct CellMarkup {
    style: usize,
    is_number: bool,
    is_formula_text: bool,
    has_formula: bool,
    has_value: bool,
    /// Whether the value is neither 0 nor the empty text, which libraries store for want of a result.
    has_result: bool,
}

impl SheetMarkup {
    pub(super) fn read(archive: &mut Archive<'_>, sheet: &str) -> Result<Self> {
        let (part, calculates_on_load) = find_sheet(archive, sheet)?;
        let (mut markup, mut cell, mut in_value) = (Self::default(), CellMarkup::default(), false);
        let (mut row, mut column, mut next_column) = (0, 0, 0);
        let (mut stand_ins, mut calculated_columns) = (Vec::new(), HashSet::default());
        for_each_event(archive, &part, |event| match event {
            Event::Start(element) => match element.local_name().as_ref() {
                "c" => {
                    cell = CellMarkup { is_number: true, ..CellMarkup::default() };
                    column = next_column;
                    for found in element.attributes().with_checks(false).flatten() {
                        match (found.key.as_ref(), &*found.value) {
                            ("r", name) => (row, column) = position(name).unwrap_or((row, column)),
                            ("s", style) => cell.style = style.parse().unwrap_or(0),
                            ("t", kind) => {
                                (cell.is_number, cell.is_formula_text) =
                                    (kind == "n", kind == "str")
                            }
                            _ => {}
                        }
                    }
                    next_column = column + 1;
                }
                "f" => cell.has_formula = true,
                // A formula may give the empty text, but never an empty number.
                "v" => (in_value, cell.has_value) = (true, cell.is_formula_text),
                "is" => (cell.has_value, cell.has_result) = (true, true),
                "row" => {
                    row = number(element, "r").map_or(row + 1, |row| row as u64);
                    next_column = 0;
                    markup.hidden_rows.extend(is_set(element, "hidden").then_some(row));
                }
                "col" if is_set(element, "hidden") => {
                    let [first, last] = ["min", "max"]
                        .map(|end| number(element, end).unwrap_or(1).saturating_sub(1));
                    markup.hidden_columns.push(first..=last);
                }
                "mergeCell" => markup.merged.extend(attribute(element, "ref").and_then(|range| {
                    let (first, last) = range.split_once(':')?;
                    Some((position(first)?, position(last)?))
                })),
                _ => {}
            },
            Event::Text(text) if in_value => {
                let number = text.trim().parse::<f64>().ok().filter(|_| cell.is_number);
                (cell.has_value, cell.has_result) = (true, number != Some(0.0));
                if cell.style > 0 && number.is_some_and(|number| number >= 1.0) {
                    markup.reaches_one.insert((column, cell.style));
                }
            }
            Event::GeneralRef(_) if in_value => cell.has_result = true,
            Event::End(element) => {
                in_value = false;
                if cell.has_formula && element.local_name().as_ref() == "c" {
                    match (cell.has_value, !cell.has_result && calculates_on_load) {
                        (false, _) => markup.uncalculated.push((row, column)),
                        (true, true) => stand_ins.push((row, column)),
                        (true, false) => calculated_columns.extend([column]),
                    }
                }
            }
            _ => {}
        })?;
        // Libraries that cannot calculate store 0 or the empty text for every formula, and ask for
        // the workbook to be calculated when it is opened. A spreadsheet program that saves it
        // drops that request.
        stand_ins.retain(|(_, column)| !calculated_columns.contains(column));
        markup.uncalculated.extend(stand_ins);
        markup.uncalculated.sort_unstable();
        Ok(markup)
    }
}

/// Such as `D27`.
pub(super) fn cell_name((row, column): Position) -> String {
    let places = std::iter::successors(Some(column), |rest| (rest / 26).checked_sub(1));
    let mut letters: Vec<char> = places.map(|rest| char::from(b'A' + (rest % 26) as u8)).collect();
    letters.reverse();
    format!("{}{row}", String::from_iter(letters))
}

fn position(name: &str) -> Option<Position> {
    let (letters, row) =
        name.split_at(name.find(|c: char| c.is_ascii_digit()).filter(|length| *length <= 6)?);
    let place =
        |sum: usize, letter: u8| sum * 26 + usize::from(letter.to_ascii_uppercase() - b'A') + 1;
    let column = letters.bytes().filter(u8::is_ascii_alphabetic).fold(0, place);
    Some((row.parse::<u32>().ok()?.into(), column.checked_sub(1)?))
}

/// The part that holds `sheet`, and whether the workbook asks to be calculated when it is opened.
fn find_sheet(archive: &mut Archive<'_>, sheet: &str) -> Result<(String, bool)> {
    let root = relationships(archive, "_rels/.rels").unwrap_or_default();
    let book = root.values().find(|(kind, _)| kind.ends_with("/officeDocument"));
    let book = book.map_or("xl/workbook.xml", |(_, target)| target.trim_start_matches('/'));
    let (mut id, mut calculates_on_load) = (None, false);
    for_each_event(archive, book, |event| {
        let Event::Start(element) = event else { return };
        match element.local_name().as_ref() {
            "sheet" if attribute(element, "name").as_deref() == Some(sheet) => {
                id = attribute(element, "id")
            }
            "calcPr" => calculates_on_load = is_set(element, "fullCalcOnLoad"),
            _ => {}
        }
    })?;
    let (folder, file) = book.split_at(book.rfind('/').map_or(0, |slash| slash + 1));
    let targets = relationships(archive, &format!("{folder}_rels/{file}.rels"))?;
    let (_, target) =
        id.and_then(|id| targets.get(&id)).ok_or_else(|| damaged("a sheet is missing"))?;
    let part = match target.strip_prefix('/') {
        Some(from_root) => from_root.into(),
        None => format!("{folder}{}", target.strip_prefix(folder).unwrap_or(target)),
    };
    Ok((part, calculates_on_load))
}

/// The type and the target of each relationship, by its id.
fn relationships(
    archive: &mut Archive<'_>,
    part: &str,
) -> Result<HashMap<String, (String, String)>> {
    let mut all = HashMap::default();
    for_each_event(archive, part, |event| {
        if let Event::Start(element) = event
            && let [Some(id), kind, Some(target)] =
                ["Id", "Type", "Target"].map(|name| attribute(element, name))
        {
            all.insert(id, (kind.unwrap_or_default(), target));
        }
    })?;
    Ok(all)
}

fn for_each_event(
    archive: &mut Archive<'_>,
    part: &str,
    mut visit: impl FnMut(&Event<'_>),
) -> Result<()> {
    let is_part = |name: &String| name.replace('\\', "/").eq_ignore_ascii_case(part);
    let index = part_names(archive).iter().position(is_part);
    let file = archive.by_index(index.ok_or_else(|| damaged(format!("`{part}` is missing")))?);
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(file.map_err(damaged)?));
    reader.config_mut().expand_empty_elements = true;
    reader.config_mut().check_end_names = false;
    let mut buffer = Vec::new();
    loop {
        match reader.read_event_into(&mut buffer).map_err(damaged)? {
            Event::Eof => return Ok(()),
            event => visit(&event),
        }
        buffer.clear();
    }
}

pub(super) fn part_names(archive: &Archive<'_>) -> Vec<String> {
    archive.file_names().map(|name| name.map(String::from).unwrap_or_default()).collect()
}

fn attribute(element: &BytesStart<'_>, name: &str) -> Option<String> {
    let mut attributes = element.attributes();
    let found = attributes
        .with_checks(false)
        .flatten()
        .find(|found| found.key.local_name().as_ref() == name)?;
    found.normalized_value(XmlVersion::Implicit1_0).ok().map(Into::into)
}

fn number(element: &BytesStart<'_>, name: &str) -> Option<usize> {
    Some(attribute(element, name)?.parse::<u32>().ok()? as usize)
}

fn is_set(element: &BytesStart<'_>, name: &str) -> bool {
    matches!(attribute(element, name).as_deref(), Some("1" | "true"))
}
