//! The types that a setting can have, and how each is given as a flag.

use std::fmt::Display;
use std::num::NonZeroU32;
use std::str::FromStr;

use strum::VariantNames;

use super::Kind;
use crate::base::encoding::Encoding;
use crate::base::error::Error;
use crate::labels::Level;
use crate::study::{DeclaredDesign, Loss, ScoreRange, StudyDesign, Workflow};
use crate::table::{
    ColumnName, Cut, DateOrder, DecimalMark, Filter, Flag, Join, List, Mapping, NamedFile, Recode,
    name_key,
};

/// Declares a struct and its [`Settings`]. After the struct's other fields come the visibility of the
/// settings and the start of their ids. Each setting has its help and its field; the name of its flag,
/// the name of its value and its [`Topic`]; and perhaps a default.
macro_rules! settings {
    (
        $(#[$meta:meta])*
        pub struct $owner:ident { $($(#[$own_meta:meta])* $own_vis:vis $own:ident: $own_type:ty,)* }
        $vis:vis ids $prefix:literal: $(
            #[doc = $help:literal]
            $(#[serde $serde:tt])?
            $field:ident: $type:ty = ($name:literal, $value_name:literal, $topic:expr) $(or $default:expr)?;
        )*
    ) => {
        $(#[$meta])*
        pub struct $owner {
            $($(#[$own_meta])* $own_vis $own: $own_type,)*
            $(#[doc = $help] $(#[serde $serde])? $vis $field: $type,)*
        }

        impl Default for $owner {
            fn default() -> Self {
                Self { $($own: Default::default(),)* $($field: <$type>::default() $(+ $default)?,)* }
            }
        }

        const _: () = {
            use $crate::engine::setting::{Setting, Settings, Slot};

            impl Settings for $owner {
                const SETTINGS: &[Setting] = &[$(Setting {
                    id: concat!($prefix, $name),
                    name: $name,
                    value_name: $value_name,
                    help: $help.trim_ascii(),
                    topic: $topic,
                    repeats: <$type as Slot>::REPEATS,
                    choices: <$type as Slot>::CHOICES,
                }),*];

                fn try_set(&mut self, name: &str, value: &str) -> Option<Result<(), String>> {
                    match name {
                        $($name => Some(self.$field.set(value)),)*
                        _ => None,
                    }
                }

                fn fill_from(&mut self, other: &Self) {
                    $(self.$field.fill_from(&other.$field);)*
                }

                fn values(&self) -> Vec<Vec<Option<String>>> {
                    vec![$(self.$field.values()),*]
                }
            }
        };
    };
}
pub(super) use settings;

/// Settings that are listed once, and serve flags, policies and callers alike.
pub(crate) trait Settings: Default {
    const SETTINGS: &[Setting];

    /// Returns `None` if no setting has this name, and otherwise what is wrong with `value`.
    fn try_set(&mut self, name: &str, value: &str) -> Option<Result<(), String>>;

    /// Takes from `other` what this does not say itself.
    fn fill_from(&mut self, other: &Self);

    /// For each setting, its [`Slot::values`].
    fn values(&self) -> Vec<Vec<Option<String>>>;

    /// The settings in force.
    fn flags(&self) -> Vec<(Flag, Topic)> {
        let flags = Self::SETTINGS.iter().zip(self.values()).flat_map(|(setting, values)| {
            values.into_iter().map(|value| (Flag { name: setting.name, value }, setting.topic))
        });
        flags.collect()
    }
}

/// What a setting is about.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Topic {
    AnyFile,
    /// It applies to one kind of file.
    Only(Kind),
    /// The rule and the size of a planned study.
    Planned,
    /// What a plan takes for granted.
    Assumed,
}

/// One setting, described for a front end.
pub(crate) struct Setting {
    /// Tells it from a setting of the same name in another list.
    pub id: &'static str,
    /// The name of its flag.
    pub name: &'static str,
    /// What help calls its value. It is empty for a switch.
    pub value_name: &'static str,
    pub help: &'static str,
    pub topic: Topic,
    pub repeats: bool,
    /// The values that it takes, where they can be listed.
    pub choices: &'static [&'static str],
}

/// The value of one flag.
pub(super) trait Argument: FromStr<Err: Display> + Display + Clone {
    const CHOICES: &[&str] = &[];
    /// Whether one flag can give several, with commas.
    const IS_LISTED: bool = false;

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

/// The field of a setting.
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

/// A number that always has a value.
pub(super) trait Number: Argument {}

impl Number for f64 {}
impl Number for u64 {}

impl<T: Number> Slot for T {
    fn set(&mut self, text: &str) -> Result<(), String> {
        T::parse(text).map(|value| *self = value)
    }

    fn fill_from(&mut self, _: &Self) {}

    fn values(&self) -> Vec<Option<String>> {
        vec![Some(self.to_string())]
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
        let mut parts = text.split(|letter| T::IS_LISTED && letter == ',');
        parts.try_for_each(|it| {
            T::parse(if T::IS_LISTED { it.trim() } else { it }).map(|it| self.push(it))
        })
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
impl Argument for u32 {
    const IS_LISTED: bool = true;
}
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

impl Argument for NamedFile {
    fn subject(&self) -> Option<&str> {
        Some(&self.name)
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
