//! Parquet. Every value is read as the text that spells it, and a list as JSON.

use std::io::Read;

use foldhash::HashMap;
use jiff::Timestamp;
use parquet::basic::{LogicalType, TimeUnit};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, SerializedFileReader};
use parquet::record::Field;
use parquet::schema::types::Type;
use serde_json::Value;

use super::column_builder::ColumnBuilder;
use super::draft::Draft;
use super::{bytes, limits};
use crate::base::error::{Error, Result};

/// The thread that decodes a file. The library panics on some damaged ones.
pub(crate) const THREAD: &str = "parquet";

/// Where a column of the table is in a row of the file.
struct Leaf<'a> {
    path: Vec<usize>,
    kind: &'a Type,
    /// For a length of time, how many of its units make a second.
    in_a_second: Option<f64>,
}

pub(super) fn starts(start: &[u8]) -> bool {
    start.starts_with(b"PAR1")
        && start.get(4).is_some_and(|&byte| byte < b' ' && !byte.is_ascii_whitespace())
}

pub(super) fn read(stream: &mut dyn Read, draft: &mut Draft) -> Result<Vec<ColumnBuilder>> {
    let mut file = Vec::new();
    let size = bytes::append(stream, limits::WORKBOOK_BYTES as usize + 1, &mut file)? as u64;
    limits::check_size(size, size, limits::WORKBOOK_BYTES)?;
    std::thread::scope(|scope| {
        let decoding = std::thread::Builder::new()
            .name(THREAD.into())
            .stack_size(64 << 20)
            .spawn_scoped(scope, || decode(file, draft))?;
        decoding.join().unwrap_or_else(|_| {
            Err(ParquetError::General("it is damaged, or has a type that no table has".into())
                .into())
        })
    })
}

impl From<ParquetError> for Error {
    fn from(cause: ParquetError) -> Self {
        Self::new(format!("it cannot be read. {cause}")).fix("export it again, or save it as CSV")
    }
}

fn decode(file: Vec<u8>, draft: &mut Draft) -> Result<Vec<ColumnBuilder>> {
    let size = file.len() as u64;
    let reader = SerializedFileReader::new(::bytes::Bytes::from(file))?;
    let (groups, about) = (reader.metadata().row_groups(), reader.metadata().file_metadata());
    let total = |of: fn(&_) -> i64| {
        groups.iter().fold(0_u64, |sum, it| sum.saturating_add(of(it).unsigned_abs()))
    };
    let unpacked = total(parquet::file::metadata::RowGroupMetaData::total_byte_size);
    let rows = total(parquet::file::metadata::RowGroupMetaData::num_rows).min(u32::MAX.into());
    // Even equal rows take time to read, so each counts as a byte.
    limits::check_size(size, unpacked.max(rows), limits::TEXT_BYTES)?;
    let pandas = about.key_value_metadata().into_iter().flatten().find(|it| it.key == "pandas");
    let durations = durations(pandas.and_then(|it| it.value.as_deref()).unwrap_or_default());
    let mut leaves = Vec::new();
    add_leaves(about.schema(), "", &[], &durations, draft, &mut leaves);
    if leaves.len() > limits::COLUMNS {
        return Err(limits::many_columns(1));
    }
    limits::check_cells(rows as usize, leaves.len())?;
    let mut columns = draft.empty_columns();
    for (number, row) in reader.get_row_iter(None)?.enumerate() {
        let row = Field::Group(row?);
        for (column, leaf) in columns.iter_mut().zip(&leaves) {
            let field = leaf.path.iter().try_fold(&row, |field, &place| match field {
                Field::Group(inner) => inner.get_column_iter().nth(place).map(|it| it.1),
                _ => None,
            });
            let text = field.map(|it| leaf.text(it)).unwrap_or_default();
            column.set(number, text.trim().as_bytes(), 0..text.trim().len());
        }
        draft.origin.lines.push(number as u64 + 2);
        limits::check_text(columns.iter().map(ColumnBuilder::text_bytes))?;
    }
    Ok(columns)
}

/// Parquet has no type for a length of time, and pandas notes the unit beside the table.
fn durations(note: &str) -> HashMap<String, f64> {
    let note: Value = serde_json::from_str(note).unwrap_or_default();
    let duration = |column: &Value| {
        let unit = column["numpy_type"].as_str()?.strip_prefix("timedelta64")?;
        let (_, in_a_second) = [("[s]", 1.0), ("[ms]", 1e3), ("[us]", 1e6), ("[ns]", 1e9)]
            .into_iter()
            .find(|it| it.0 == unit)?;
        Some((column["field_name"].as_str()?.into(), in_a_second))
    };
    note["columns"].as_array().into_iter().flatten().filter_map(duration).collect()
}

/// As in JSON, the fields of a group get its name and a point, unless a query will open it.
fn add_leaves<'a>(
    group: &'a Type,
    prefix: &str,
    path: &[usize],
    durations: &HashMap<String, f64>,
    draft: &mut Draft,
    leaves: &mut Vec<Leaf<'a>>,
) {
    for (place, kind) in group.get_fields().iter().enumerate() {
        let (name, path) = (format!("{prefix}{}", kind.name()), [path, &[place]].concat());
        let is_record = kind.is_group()
            && kind.get_basic_info().converted_type() == parquet::basic::ConvertedType::NONE;
        if is_record && !draft.origin.keeps_nesting && path.len() < limits::NESTING {
            add_leaves(kind, &format!("{name}."), &path, durations, draft, leaves);
        } else if !name.starts_with("__index_level_") {
            leaves.push(Leaf { path, kind, in_a_second: durations.get(&name).copied() });
            draft.header.push(name.trim().into());
        }
    }
}

impl Leaf<'_> {
    fn text(&self, field: &Field) -> String {
        let is_nanoseconds = || matches!(self.kind.get_basic_info().logical_type_ref(), Some(LogicalType::Timestamp(it)) if it.unit == TimeUnit::NANOS);
        let moment = |nanoseconds: i128| {
            Timestamp::from_nanosecond(nanoseconds)
                .map_or(nanoseconds.to_string(), |it| it.to_string())
        };
        match (field, self.in_a_second) {
            (Field::Long(count), Some(in_a_second)) => (*count as f64 / in_a_second).to_string(),
            (Field::Long(count), _) if is_nanoseconds() => moment((*count).into()),
            (Field::TimestampMicros(count), _) => moment(i128::from(*count) * 1_000),
            (Field::TimestampMillis(count), _) => moment(i128::from(*count) * 1_000_000),
            (Field::Float(number), _) if !number.is_nan() => number.to_string(),
            (Field::Double(number), _) if !number.is_nan() => number.to_string(),
            (Field::Bytes(bytes), _) if bytes.as_utf8().is_ok() => {
                bytes.as_utf8().unwrap_or_default().into()
            }
            _ => match field.to_json_value() {
                Value::Null => String::new(),
                Value::String(text) => text,
                value => value.to_string(),
            },
        }
    }
}
