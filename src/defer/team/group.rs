//! `base` and `groups` in the team file.

use aided_sim::experts::{Clipped, Group, Normal, Target};
use indexmap::IndexMap;
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

use super::within;
use crate::base::error::{Error, Result};
use crate::base::wording::unknown;
use crate::base::yaml::{Spanned, line_of};
use crate::defer::case_table::CaseTable;

const MAX_EXPERTS: usize = 1000;
/// Far beyond any useful setting, and far from overflow.
const LARGEST: f64 = 1e6;
const RATE_BOUNDS: (f64, f64) = (0.01, 0.99);

type WrittenDraw = Option<Spanned<Draw>>;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct GroupFile {
    name: Option<String>,
    count: Option<Spanned<usize>>,
    consistency: WrittenDraw,
    cost: WrittenDraw,
    false_positive_rate: WrittenDraw,
    false_negative_rate: WrittenDraw,
    weights: WrittenDraw,
    weight_chance: Option<Spanned<f64>>,
    strong_features: Option<Strong>,
    feature_weights: IndexMap<String, Spanned<Draw>>,
    score_weight: WrittenDraw,
    protected_weight: WrittenDraw,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Strong {
    count: usize,
    sd: Option<Spanned<f64>>,
}

/// A plain number, or a normal to draw from.
struct Draw(Parts);

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Parts {
    mean: Option<f64>,
    sd: f64,
    min: Option<f64>,
    max: Option<f64>,
}

impl<'de> Deserialize<'de> for Draw {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Either;
        impl<'de> Visitor<'de> for Either {
            type Value = Draw;
            fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str("a number, or {mean: 1, sd: 0.2}")
            }
            fn visit_f64<E>(self, mean: f64) -> Result<Draw, E> {
                Ok(Draw(Parts { mean: Some(mean), ..Parts::default() }))
            }
            fn visit_i64<E: serde::de::Error>(self, mean: i64) -> Result<Draw, E> {
                self.visit_f64(mean as f64)
            }
            fn visit_u64<E: serde::de::Error>(self, mean: u64) -> Result<Draw, E> {
                self.visit_f64(mean as f64)
            }
            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Draw, A::Error> {
                Parts::deserialize(MapAccessDeserializer::new(map)).map(Draw)
            }
        }
        input.deserialize_any(Either)
    }
}

/// A group that is ready to draw from.
pub(crate) struct NamedGroup {
    pub name: String,
    pub count: usize,
    pub line: Option<u64>,
    pub distributions: Group,
}

/// With no groups, the base is the only one.
pub(super) fn resolve(
    base: Option<&Spanned<GroupFile>>,
    groups: &[Spanned<GroupFile>],
    data: &CaseTable,
    false_positive_cost: f64,
) -> Result<Vec<NamedGroup>> {
    let unset = GroupFile::default();
    let inherited = base.map_or(&unset, |base| &base.value);
    let mut listed: Vec<_> =
        groups.iter().map(|group| (&group.value, Some(line_of(group)))).collect();
    if listed.is_empty() {
        listed.push((inherited, base.map(line_of)));
    }
    let mut resolved: Vec<NamedGroup> = Vec::new();
    for (own, line) in listed {
        let refuse =
            |cause: String, fix| Err(Error::new(cause).at_line(line.unwrap_or(1)).fix(fix));
        let name = own.name.clone().unwrap_or("expert".into());
        let plain = |c: char| c.is_alphanumeric() || "_-".contains(c);
        if !name.starts_with(char::is_alphanumeric) || !name.chars().all(plain) {
            return refuse(format!("`{name}` cannot name a group"), "use letters, digits, _ and -");
        }
        if resolved.iter().any(|earlier| earlier.name == name) {
            return refuse(
                format!("two groups are named `{name}`"),
                "give each a `name` of its own",
            );
        }
        let layers = Layers { own, base: inherited };
        let count =
            within("count", layers.get(|group| &group.count), 1, MAX_EXPERTS)?.unwrap_or(25);
        if resolved.iter().map(|earlier| earlier.count).sum::<usize>() + count > MAX_EXPERTS {
            return refuse(format!("there are over {MAX_EXPERTS} experts"), "lower a `count`");
        }
        let distributions = layers.distributions(data, false_positive_cost)?;
        resolved.push(NamedGroup { name, count, line, distributions });
    }
    Ok(resolved)
}

/// A group's own settings, laid over the base's.
struct Layers<'a> {
    own: &'a GroupFile,
    base: &'a GroupFile,
}

impl<'a> Layers<'a> {
    fn get<T>(&self, field: impl Fn(&'a GroupFile) -> &'a Option<T>) -> &'a Option<T> {
        if field(self.own).is_some() { field(self.own) } else { field(self.base) }
    }

    fn distributions(&self, data: &CaseTable, false_positive_cost: f64) -> Result<Group> {
        let weight = |key, setting: &WrittenDraw| {
            setting.as_ref().map(|it| normal(key, it, -LARGEST)).transpose()
        };
        let shown = |role: &str, named: bool, setting: &'a WrittenDraw| match setting {
            Some(draw) if !named => {
                Err(Error::new(format!("`{role}_weight` is set, but `{role}` is not"))
                    .at_line(line_of(draw))
                    .fix(format!("add `{role}:` at the top of the file, or remove the weight")))
            }
            _ => Ok(setting),
        };
        let score = shown("score", data.score.is_some(), self.get(|g| &g.score_weight))?;
        let protected =
            shown("protected", data.protected.is_some(), self.get(|g| &g.protected_weight))?;
        let consistency = self.get(|group| &group.consistency).as_ref();
        let strong = self.get(|group| &group.strong_features).as_ref().map(|strong| {
            Ok::<_, Error>((strong.count, within("sd", &strong.sd, 0.0, LARGEST)?.unwrap_or(0.0)))
        });
        let named = self.base.feature_weights.iter().chain(&self.own.feature_weights);
        Ok(Group {
            consistency: consistency.map_or(Ok(Normal { mean: 20.0, sd: 5.0 }), |draw| {
                normal("consistency", draw, 0.0)
            })?,
            target: self.target(false_positive_cost)?,
            weights: weight("weights", self.get(|g| &g.weights))?
                .unwrap_or(Normal { mean: 0.0, sd: 0.5 }),
            weight_chance: within("weight_chance", self.get(|g| &g.weight_chance), 0.0, 1.0)?
                .unwrap_or(1.0),
            strong: strong.transpose()?,
            feature_weights: named
                .map(|(name, draw)| Ok((feature(data, name, draw)?, normal(name, draw, -LARGEST)?)))
                .collect::<Result<_>>()?,
            // Unless the file says otherwise, experts lean towards a score that they are shown.
            score_weight: weight("score_weight", score)?.or(Some(Normal { mean: 0.7, sd: 0.3 })),
            protected_weight: weight("protected_weight", protected)?,
        })
    }

    /// A cost, unless the group sets rates of its own over the base's cost.
    fn target(&self, false_positive_cost: f64) -> Result<Target> {
        let sets_rates = |group: &GroupFile| {
            let rates = group.false_positive_rate.iter().chain(&group.false_negative_rate);
            rates.into_iter().any(|rate| rate.value.0.mean.is_some())
        };
        for group in [self.own, self.base] {
            if let Some(cost) = group.cost.as_ref().filter(|_| sets_rates(group)) {
                return Err(Error::new("a cost and an error rate are both set")
                    .at_line(line_of(cost))
                    .fix("keep one; beside `cost`, a rate may have only `min` and `max`"));
            }
        }
        let rate = |key, setting: &WrittenDraw| {
            let usual = Normal { mean: 0.15, sd: 0.03 };
            let (min, max) = RATE_BOUNDS;
            setting.as_ref().map_or(Ok(Clipped { normal: usual, min, max }), |draw| {
                clipped(key, draw, Some(usual), RATE_BOUNDS, 1.0)
            })
        };
        let false_positive = rate("false_positive_rate", self.get(|g| &g.false_positive_rate))?;
        let false_negative = rate("false_negative_rate", self.get(|g| &g.false_negative_rate))?;
        Ok(match self.get(|group| &group.cost).as_ref().filter(|_| !sets_rates(self.own)) {
            Some(cost) => Target::Cost {
                cost: clipped("cost", cost, None, (0.0, LARGEST), LARGEST)?,
                false_positive_cost,
                false_positive: (false_positive.min, false_positive.max),
                false_negative: (false_negative.min, false_negative.max),
            },
            None => Target::Rates { false_positive, false_negative },
        })
    }
}

fn feature(data: &CaseTable, name: &str, draw: &Spanned<Draw>) -> Result<usize> {
    let names: Vec<&str> = data.cases.features.iter().map(|feature| &*feature.name).collect();
    match names.iter().position(|known| *known == name) {
        Some(place) if data.cases.protected_feature != Some(place) => Ok(place),
        Some(_) => {
            Err(Error::new(format!("`{name}` is the protected column"))
                .fix("set `protected_weight`"))
        }
        None => Err(unknown("feature", name, &names)),
    }
    .map_err(|error| error.at_line(line_of(draw)))
}

fn refuse<T>(key: &str, draw: &Spanned<Draw>, cause: &str, fix: &str) -> Result<T> {
    Err(Error::new(format!("`{key}` {cause}")).at_line(line_of(draw)).fix(fix))
}

fn mean_and_sd(key: &str, draw: &Spanned<Draw>, least: f64, most: f64) -> Result<Normal> {
    let Parts { mean, sd, .. } = draw.value.0;
    match mean {
        None => refuse(key, draw, "has no mean", "write a number, or {mean: 1, sd: 0.2}"),
        Some(mean) if !(least..=most).contains(&mean) => refuse(
            key,
            draw,
            &format!("has the mean {mean}"),
            &format!("give one from {least} to {most}"),
        ),
        Some(_) if !(0.0..=LARGEST).contains(&sd) => {
            refuse(key, draw, &format!("has the sd {sd}"), &format!("give one from 0 to {LARGEST}"))
        }
        Some(mean) => Ok(Normal { mean, sd }),
    }
}

fn normal(key: &str, draw: &Spanned<Draw>, least: f64) -> Result<Normal> {
    if draw.value.0.min.or(draw.value.0.max).is_some() {
        return refuse(key, draw, "takes no `min` or `max`", "keep `mean` and `sd`");
    }
    mean_and_sd(key, draw, least, LARGEST)
}

/// The default bounds give way to a mean that lies outside them.
fn clipped(
    key: &str,
    draw: &Spanned<Draw>,
    usual: Option<Normal>,
    bounds: (f64, f64),
    most: f64,
) -> Result<Clipped> {
    let parts = draw.value.0;
    let normal = match usual {
        Some(usual) if parts.mean.is_none() && parts.sd == 0.0 => usual,
        _ => mean_and_sd(key, draw, 0.0, most)?,
    };
    let min = parts.min.unwrap_or(bounds.0.min(normal.mean));
    let max = parts.max.unwrap_or(bounds.1.max(normal.mean));
    if 0.0 <= min && min <= max && max <= most {
        return Ok(Clipped { normal, min, max });
    }
    refuse(
        key,
        draw,
        &format!("runs from {min} to {max}"),
        &format!("keep 0 <= min <= max <= {most}"),
    )
}
