//! Kinds of people, and the named mixes of them.

use std::fmt;

use serde::de::value::{SeqAccessDeserializer, StrDeserializer};
use serde::de::{self, SeqAccess};
use serde::{Deserialize, Deserializer, Serialize};

/// People who behave alike.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PersonKind {
    pub share: f64,
    /// The chance of a right decision alone.
    pub skill: f64,
    /// The chance of adopting a right output.
    pub follow_right: f64,
    /// The chance of adopting a wrong output.
    pub follow_wrong: f64,
    /// The skill lost when the output is shown from the start and not adopted.
    #[serde(default)]
    pub complacency: f64,
}

/// A named mix. Its kinds never change, because stored results refer to it by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mix {
    OneInFive,
    NoEffect,
    AllAlike,
    RareHarm,
    RubberStamp,
    /// A fixed pool of synthetic experts, whose chances differ from case to case.
    Experts,
}

impl Mix {
    /// The mixes that a list of kinds can spell out.
    const LISTABLE: [Self; 5] =
        [Self::OneInFive, Self::NoEffect, Self::AllAlike, Self::RareHarm, Self::RubberStamp];

    fn kinds(self) -> Vec<PersonKind> {
        let kind = |share, skill, follow_right, follow_wrong, complacency| PersonKind {
            share,
            skill,
            follow_right,
            follow_wrong,
            complacency,
        };
        let discerning = |share| kind(share, 0.7, 0.9, 0.1, 0.0);
        match self {
            Self::OneInFive => vec![discerning(0.8), kind(0.2, 0.85, 0.9, 1.0, 0.2)],
            Self::NoEffect => vec![kind(0.8, 0.7, 0.0, 0.0, 0.0), kind(0.2, 0.85, 0.0, 0.0, 0.0)],
            Self::AllAlike => vec![discerning(1.0)],
            Self::RareHarm => vec![discerning(0.98), kind(0.02, 0.95, 0.0, 1.0, 0.75)],
            Self::RubberStamp => {
                vec![kind(0.8, 0.7, 1.0, 1.0, 0.0), kind(0.2, 0.85, 1.0, 1.0, 0.0)]
            }
            // The population takes each expert's chances from the pool.
            Self::Experts => Vec::new(),
        }
    }
}

/// Who the people are: a mix by name, or a list.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum PersonKinds {
    Named(Mix),
    Listed(Vec<PersonKind>),
}

impl PersonKinds {
    pub(super) fn are_experts(&self) -> bool {
        *self == Self::Named(Mix::Experts)
    }

    /// The kinds one by one. Experts have none.
    pub fn list(&self) -> Vec<PersonKind> {
        match self {
            Self::Named(mix) => mix.kinds(),
            Self::Listed(kinds) => kinds.clone(),
        }
    }

    /// A list that spells out a named mix is that mix, and draws the same studies.
    pub(super) fn by_name_if_possible(&self) -> Self {
        let named = Mix::LISTABLE.into_iter().find(|mix| Self::Listed(mix.kinds()) == *self);
        named.map_or_else(|| self.clone(), Self::Named)
    }
}

// An untagged derive would hide which name or key was wrong.
impl<'de> Deserialize<'de> for PersonKinds {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = PersonKinds;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("the name of a mix, or a list of kinds")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<PersonKinds, E> {
                Mix::deserialize(StrDeserializer::new(name)).map(PersonKinds::Named)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<PersonKinds, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list)).map(PersonKinds::Listed)
            }
        }
        deserializer.deserialize_any(Visitor)
    }
}
