//! The text of each value of an Arrow array.

use arrow_array::cast::AsArray;
use arrow_array::types::Int64Type;
use arrow_array::{Array, ArrayRef};
use arrow_cast::cast;
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::{ArrowError, DataType, TimeUnit};
use serde_json::Value;

/// A null is an empty cell. `booleans` are the words for false and true.
pub fn spelled(array: &dyn Array, booleans: &[String; 2]) -> Result<Vec<String>, ArrowError> {
    use DataType::*;
    Ok(match array.data_type() {
        Dictionary(_, values) => spelled(&cast(array, values)?, booleans)?,
        Boolean => each(array.as_boolean(), |truth| booleans[usize::from(truth)].clone()),
        Duration(unit) => {
            let per_second = match unit {
                TimeUnit::Second => 1.0,
                TimeUnit::Millisecond => 1e3,
                TimeUnit::Microsecond => 1e6,
                TimeUnit::Nanosecond => 1e9,
            };
            let seconds = |count: i64| (count as f64 / per_second).to_string();
            each(cast(array, &Int64)?.as_primitive::<Int64Type>(), seconds)
        }
        Binary | LargeBinary | BinaryView | FixedSizeBinary(_) => {
            let decoded = |bytes: &[u8]| match str::from_utf8(bytes) {
                Ok(text) => text.into(),
                Err(_) => bytes.iter().map(|byte| format!("{byte:02x}")).collect(),
            };
            each(cast(array, &LargeBinary)?.as_binary::<i64>(), decoded)
        }
        nested if is_list(nested) || matches!(nested, Struct(_)) => {
            let text = |it: Value| if it.is_null() { String::new() } else { it.to_string() };
            as_json(array, booleans)?.into_iter().map(text).collect()
        }
        plain => {
            let formatter = ArrayFormatter::try_new(array, &FormatOptions::default())?;
            let texts = (0..array.len()).map(|row| formatter.value(row).try_to_string());
            let spell = |text| if plain.is_floating() { float(text) } else { text };
            texts.map(|text| text.map(spell)).collect::<Result<_, _>>()?
        }
    })
}

fn each<T>(values: impl IntoIterator<Item = Option<T>>, text: impl Fn(T) -> String) -> Vec<String> {
    values.into_iter().map(|value| value.map(&text).unwrap_or_default()).collect()
}

/// One missing value turns a column of integers into floats, and 1.0 must still equal 1.
fn float(text: String) -> String {
    match text.parse::<f64>() {
        Ok(number) if number.is_nan() => String::new(),
        Ok(0.0) => "0".into(),
        Ok(number) if number.fract() == 0.0 && number.abs() < u64::MAX as f64 => {
            format!("{number:.0}")
        }
        _ => text,
    }
}

fn is_list(data_type: &DataType) -> bool {
    use DataType::*;
    matches!(data_type, List(_) | LargeList(_) | FixedSizeList(..) | ListView(_) | LargeListView(_))
}

/// Lists and structs as JSON, in which every plain value is its text.
fn as_json(array: &dyn Array, booleans: &[String; 2]) -> Result<Vec<Value>, ArrowError> {
    use DataType::*;
    match array.data_type() {
        List(item)
        | LargeList(item)
        | FixedSizeList(item, _)
        | ListView(item)
        | LargeListView(item) => {
            let list = |items: ArrayRef| as_json(&items, booleans).map(Value::Array);
            let lists = cast(array, &LargeList(item.clone()))?;
            lists.as_list::<i64>().iter().map(|items| items.map_or(Ok(Value::Null), list)).collect()
        }
        Struct(fields) => {
            let columns = array.as_struct().columns().iter().map(|it| as_json(it, booleans));
            let columns = columns.collect::<Result<Vec<_>, _>>()?;
            let object = |row: usize| match array.is_null(row) {
                true => Value::Null,
                false => {
                    fields.iter().zip(&columns).map(|it| (it.0.name(), it.1[row].clone())).collect()
                }
            };
            Ok((0..array.len()).map(object).collect())
        }
        _ => Ok(spelled(array, booleans)?.into_iter().map(Value::String).collect()),
    }
}
