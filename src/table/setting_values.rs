//! The values that settings take, as flags and as YAML.

use std::fmt;
use std::marker::PhantomData;
use std::path::PathBuf;
use std::str::FromStr;

use serde::Deserialize;
use serde::de::{self, Deserializer};
use strum::{Display, EnumString, VariantNames};

/// Names between commas; in a policy, a list too.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub(crate) struct List(pub Vec<String>);

impl From<&str> for List {
    fn from(text: &str) -> Self {
        Self(text.split(',').map(|name| name.trim().into()).collect())
    }
}

impl FromStr for List {
    type Err = std::convert::Infallible;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Ok(text.into())
    }
}

impl fmt::Display for List {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.join(","))
    }
}

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        struct Names;

        impl<'de> de::Visitor<'de> for Names {
            type Value = List;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a list such as [a, b]")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<List, E> {
                Ok(text.into())
            }

            fn visit_seq<A: de::SeqAccess<'de>>(self, list: A) -> Result<List, A::Error> {
                Vec::deserialize(de::value::SeqAccessDeserializer::new(list)).map(List)
            }
        }

        from.deserialize_any(Names)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum DateOrder {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Display, EnumString, VariantNames)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum DecimalMark {
    Point,
    Comma,
}

/// One `--map`. An empty column leaves the field unread.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mapping {
    pub field: String,
    pub column: String,
}

/// One `--cut`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cut {
    pub field: String,
    pub threshold: f64,
    pub low: String,
    pub high: String,
}

impl fmt::Display for Mapping {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}", self.field, self.column)
    }
}

impl fmt::Display for Cut {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}:{}:{}", self.field, self.threshold, self.low, self.high)
    }
}

impl FromStr for Mapping {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (field, column) =
            text.split_once('=').ok_or("write FIELD=COLUMN, such as person=participant")?;
        Ok(Self { field: field.trim().into(), column: column.trim().into() })
    }
}

impl FromStr for Cut {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const FORM: &str = "write FIELD=THRESHOLD:LOW:HIGH, such as output=0.5:no:yes";
        let (field, rule) = text.split_once('=').ok_or(FORM)?;
        let [threshold, low, high] = rule.split(':').map(str::trim).collect::<Vec<_>>()[..] else {
            return Err(FORM.into());
        };
        let threshold =
            threshold.strip_suffix('%').map_or(threshold.into(), |it| format!("{it}e-2"));
        let threshold = threshold.parse().ok().filter(|number: &f64| number.is_finite());
        let threshold = threshold.ok_or("the threshold must be a number, such as 0.5")?;
        if low.is_empty() || high.is_empty() || low == high {
            return Err("LOW and HIGH must be two different labels".into());
        }
        Ok(Self { field: field.trim().into(), threshold, low: low.into(), high: high.into() })
    }
}

/// Reads a list, or a lone number. Codes match by value, so a number's spelling may be lost.
pub(crate) fn codes<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<List>, D::Error> {
    use serde_json::Value;
    let code = |value: &Value| match value {
        Value::String(text) => Ok(text.trim().to_owned()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err(de::Error::custom("write a list of words or numbers, such as [-99, skipped]")),
    };
    Ok(vec![match Value::deserialize(from)? {
        Value::Array(values) => List(values.iter().map(code).collect::<Result<_, _>>()?),
        value => code(&value)?.as_str().into(),
    }])
}

/// Reads `{name: value}`, `[name=value]` or `name=value` as the flags would be read.
pub(crate) fn assignments<'de, D, T>(from: D) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err = String>,
{
    pairs(from, '=')
}

/// Reads `{file: column}`, `[file:column]` or `file:column`.
pub(crate) fn joins<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Join>, D::Error> {
    pairs(from, ':')
}

/// `sign` stands between a name and its value in a flag.
fn pairs<'de, D, T>(from: D, sign: char) -> Result<Vec<T>, D::Error>
where
    D: Deserializer<'de>,
    T: FromStr<Err = String>,
{
    struct Assignments<T>(char, PhantomData<T>);

    impl<'de, T: FromStr<Err = String>> de::Visitor<'de> for Assignments<T> {
        type Value = Vec<T>;

        fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
            write!(out, "`{{name: value}}` or a list of `name{}value`", self.0)
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
            Ok(vec![text.parse().map_err(E::custom)?])
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
            let mut all = Vec::new();
            while let Some(text) = list.next_element::<String>()? {
                all.push(text.parse().map_err(de::Error::custom)?);
            }
            Ok(all)
        }

        fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Vec<T>, A::Error> {
            let mut all = Vec::new();
            while let Some((name, value)) = map.next_entry::<String, Option<String>>()? {
                let text = format!("{name}{}{}", self.0, value.unwrap_or_default());
                all.push(text.parse().map_err(de::Error::custom)?);
            }
            Ok(all)
        }
    }

    from.deserialize_any(Assignments(sign, PhantomData))
}

/// One `--planned`. Each adds to those of the policy.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ColumnName(pub String);

impl FromStr for ColumnName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let name = text.trim();
        (!name.is_empty()).then(|| Self(name.into())).ok_or("name a column".into())
    }
}

impl fmt::Display for ColumnName {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// One `FILE:COLUMN`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Join {
    pub file: PathBuf,
    /// If it is empty, the key is the one column that both tables have.
    pub column: String,
}

impl FromStr for Join {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.rsplit_once(':').map(|(file, column)| (file, column.trim())) {
            None | Some(("", _) | (_, "")) => {
                Err("write FILE:COLUMN, such as cases.csv:case".into())
            }
            Some(("-", _)) => Err("standard input cannot be joined; save it as a file".into()),
            Some((file, column)) => Ok(Self { file: file.into(), column: column.into() }),
        }
    }
}

impl fmt::Display for Join {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}", self.file.display(), self.column)
    }
}

/// One `NAME=FILE`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct NamedFile {
    pub name: String,
    pub file: PathBuf,
}

impl FromStr for NamedFile {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('=').map(|(name, file)| (name.trim(), file)) {
            None | Some(("", _) | (_, "" | "-")) => {
                Err("write NAME=FILE, such as cases=cases.csv".into())
            }
            Some((name, _)) if name.eq_ignore_ascii_case("data") => {
                Err("`data` stands for the input, so choose another name".into())
            }
            Some((name, file)) => Ok(Self { name: name.into(), file: file.into() }),
        }
    }
}

impl fmt::Display for NamedFile {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}", self.name, self.file.display())
    }
}
