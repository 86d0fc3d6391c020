//! The types that a setting can have, and how each is given as a flag.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::str::FromStr;

use strum::VariantNames;

use super::Kind;
use crate::base::encoding::Encoding;
use crate::base::error::Error;
use crate::kinds::labels::Level;
use crate::kinds::study::{DeclaredDesign, Loss, ScoreRange, StudyDesign, Workflow};
use crate::table::{
    ColumnName, Cut, DateOrder, DecimalMark, Filter, Join, List, Mapping, Recode, name_key,
};

/// One setting of [`super::Options`], described for a front end.
pub(crate) struct Setting {
    /// The name of its flag.
    pub name: &'static str,
    /// What help calls its value. It is empty for a switch.
    pub value_name: &'static str,
    pub help: &'static str,
    /// The only kind of file that it applies to, if there is just one.
    pub kind: Option<Kind>,
    pub repeats: bool,
    /// The values that it takes, where they can be listed.
    pub choices: &'static [&'static str],
}

/// The value of one flag.
pub(super) trait Argument: FromStr<Err: Display> + Display + Clone {
    const CHOICES: &[&str] = &[];

    /// The field or column that it is about, in a flag that can be repeated for several.
    fn subject(&self) -> Option<&str> {
        None
    }

    fn parse(text: &str) -> Result<Self, String> {
        text.parse().map_err(|cause: Self::Err| match Self::CHOICES {
            [] => cause.to_string(),
            choices => format!("use one of: {}", choices.join(", ")),
        })
    }
}

/// Reads the value that a caller gave for the setting `name`.
pub(super) fn parsed<T: Argument>(name: &str, value: &str) -> Result<T, Error> {
    T::parse(value).map_err(|fix| refusal(name, value, fix))
}

pub(super) fn refusal(name: &str, value: &str, fix: String) -> Error {
    Error::new(format!("`{name}` cannot be `{value}`")).fix(fix)
}

/// A field of [`super::Options`].
pub(super) trait Slot {
    const REPEATS: bool = false;
    const CHOICES: &[&str] = &[];

    fn set(&mut self, text: &str) -> Result<(), String>;

    /// Takes from `policy` what this does not say itself.
    fn fill_from(&mut self, policy: &Self);

    /// The value of each flag that would set this. A switch has none.
    fn values(&self) -> Vec<Option<String>>;
}

impl Slot for bool {
    fn set(&mut self, text: &str) -> Result<(), String> {
        text.parse().map(|value| *self = value).map_err(|_| "use true or false".into())
    }

    fn fill_from(&mut self, policy: &Self) {
        *self |= policy;
    }

    fn values(&self) -> Vec<Option<String>> {
        vec![None; usize::from(*self)]
    }
}

impl<T: Argument> Slot for Option<T> {
    const CHOICES: &[&str] = T::CHOICES;

    fn set(&mut self, text: &str) -> Result<(), String> {
        T::parse(text).map(|value| *self = Some(value))
    }

    fn fill_from(&mut self, policy: &Self) {
        *self = self.take().or_else(|| policy.clone());
    }

    fn values(&self) -> Vec<Option<String>> {
        self.iter().map(|value| Some(value.to_string())).collect()
    }
}

impl<T: Argument> Slot for Vec<T> {
    const REPEATS: bool = true;

    fn set(&mut self, text: &str) -> Result<(), String> {
        T::parse(text).map(|value| self.push(value))
    }

    /// A flag replaces only what the policy says about the same field or column.
    fn fill_from(&mut self, policy: &Self) {
        let subject = |value: &T| value.subject().map(name_key);
        let is_kept = |old: &&T| self.iter().all(|new| subject(new) != subject(old));
        *self = policy.iter().filter(is_kept).chain(self.iter()).cloned().collect();
    }

    fn values(&self) -> Vec<Option<String>> {
        self.iter().map(|value| Some(value.to_string())).collect()
    }
}

impl Argument for String {}
impl Argument for f64 {}
impl Argument for u32 {}
impl Argument for u64 {}
impl Argument for NonZeroU32 {}
impl Argument for List {}
impl Argument for Encoding {}

impl Argument for ScoreRange {}

impl Argument for Loss {
    const CHOICES: &[&str] = Self::VARIANTS;
}

impl Argument for DeclaredDesign {
    const CHOICES: &[&str] = Self::VARIANTS;
}

impl Argument for StudyDesign {
    const CHOICES: &[&str] = Self::VARIANTS;
}

impl Argument for Workflow {
    const CHOICES: &[&str] = Self::VARIANTS;
}

impl Argument for Kind {
    const CHOICES: &[&str] = Self::VARIANTS;
}

impl Argument for Level {
    const CHOICES: &[&str] = Self::VARIANTS;
}

impl Argument for DateOrder {
    const CHOICES: &[&str] = Self::VARIANTS;
}

impl Argument for DecimalMark {
    const CHOICES: &[&str] = Self::VARIANTS;
}

impl Argument for Mapping {
    fn subject(&self) -> Option<&str> {
        Some(&self.field)
    }
}

impl Argument for Join {
    fn subject(&self) -> Option<&str> {
        Some(&self.column)
    }
}

impl Argument for Cut {
    fn subject(&self) -> Option<&str> {
        Some(&self.field)
    }
}

impl Argument for ColumnName {
    fn subject(&self) -> Option<&str> {
        Some(&self.0)
    }
}

impl Argument for Recode {
    fn subject(&self) -> Option<&str> {
        Some(&self.old)
    }
}

impl Argument for Filter {
    fn subject(&self) -> Option<&str> {
        Some(self.column())
    }
}
