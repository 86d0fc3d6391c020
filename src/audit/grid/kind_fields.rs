//! Parameters that set one field of the `kinds` of people, so that a grid can sweep it.
//!
//! `kinds.2.share` is the share of the second kind, and `follow_wrong` alone is that field of every
//! kind. A cell keeps these parameters as they were written, and is drawn from the kinds that they give.

use aided_sim::study::{PersonKind, PersonKinds};
use serde_json::{Value, json};

use crate::audit::{Cell, Description, Parameters, Refusal, Simulator};
use crate::base::error::Error;
use crate::base::wording::{counted, unknown};

const KINDS: &str = "kinds";
const FIELDS: [&str; 5] = ["share", "skill", "follow_right", "follow_wrong", "complacency"];

pub(in crate::audit) fn is_field(name: &str) -> bool {
    FIELDS.contains(&name) || name.starts_with("kinds.") || name.starts_with("kinds[")
}

/// The cell of `world` that `given` describes, with its description.
pub(in crate::audit) fn cell(
    world: &dyn Simulator,
    given: &Parameters,
) -> Result<(Box<dyn Cell>, Description), Refusal> {
    let described = |given: &Parameters| {
        let cell = world.cell(given)?;
        let description = cell.describe();
        Ok::<_, Refusal>((cell, description))
    };
    if !world.has_kinds() || !given.keys().any(|name| is_field(name)) {
        return described(given);
    }
    let (fields, mut plain): (Parameters, Parameters) =
        given.clone().into_iter().partition(|(name, _)| is_field(name));
    let written = described(&plain)?.1.parameters[KINDS].clone();
    let kinds =
        serde_json::from_value(written.clone()).map_or(Vec::new(), |it: PersonKinds| it.list());
    plain.insert(KINDS.into(), json!(changed(kinds, &fields)?));
    let (cell, mut description) = described(&plain).map_err(|refusal| Refusal {
        parameter: fields.keys().next_back().cloned().unwrap_or_default(),
        ..refusal
    })?;
    description.parameters.insert(KINDS.into(), written);
    description.parameters.extend(fields);
    Ok((cell, description))
}

fn changed(mut kinds: Vec<PersonKind>, fields: &Parameters) -> Result<Vec<PersonKind>, Refusal> {
    let refusal = |name: &str, error| Refusal { parameter: name.into(), error: Box::new(error) };
    let mut has_set_share = vec![false; kinds.len()];
    let mut fields: Vec<_> = fields.iter().collect();
    // What is said of one kind wins over what is said of all.
    fields.sort_by_key(|(name, _)| name.starts_with(KINDS));
    for &(name, value) in &fields {
        let (places, field, number) =
            read(name, value, kinds.len()).map_err(|error| refusal(name, error))?;
        for place in places {
            let kind = &mut kinds[place];
            has_set_share[place] |= field == "share";
            *match field {
                "share" => &mut kind.share,
                "skill" => &mut kind.skill,
                "follow_right" => &mut kind.follow_right,
                "follow_wrong" => &mut kind.follow_wrong,
                _ => &mut kind.complacency,
            } = number;
        }
    }
    let total = |is_set: bool| -> f64 {
        let shares = kinds.iter().zip(&has_set_share).filter(|it| *it.1 == is_set);
        shares.map(|(kind, _)| kind.share).sum()
    };
    let (left, others) = ((1.0 - total(true)).max(0.0), total(false));
    if has_set_share.contains(&true) && others > 0.0 {
        for (kind, _) in kinds.iter_mut().zip(has_set_share).filter(|(_, is_set)| !is_set) {
            // Rounding makes 1 − 0.7 the very 0.3 that somebody would write, and so the same cell.
            kind.share = (kind.share * left / others * 1e12).round() / 1e12;
        }
    }
    Ok(kinds)
}

/// The kinds that a parameter is about, its field, and its value.
fn read<'a>(
    name: &'a str,
    value: &Value,
    count: usize,
) -> Result<(std::ops::Range<usize>, &'a str, f64), Error> {
    if count == 0 {
        return Err(Error::new(format!("`{name}` cannot be set, since experts are not of kinds"))
            .fix("choose another mix, or list the kinds"));
    }
    let (places, field) = match name.split('.').collect::<Vec<_>>()[..] {
        ["share"] | [KINDS, "share"] => {
            return Err(Error::new("`share` needs to say whose share it is")
                .fix("write `kinds.2.share` for the second kind; the other shares are rescaled"));
        }
        [field] | [KINDS, field] => (0..count, field),
        [KINDS, number, field] => match number.parse::<usize>() {
            Ok(number) if (1..=count).contains(&number) => (number - 1..number, field),
            _ => {
                let listed = counted(count as u64, "kind", "kinds");
                return Err(Error::new(format!("there is no kind `{number}` among {listed}"))
                    .fix("count the kinds from 1, as in `kinds.1.skill`"));
            }
        },
        _ => {
            return Err(Error::new(format!("`{name}` names no field of a kind"))
                .fix("write it as in `kinds.2.share`, counting the kinds from 1"));
        }
    };
    if !FIELDS.contains(&field) {
        return Err(unknown("field of a kind", field, &FIELDS));
    }
    let number = value.as_f64().ok_or_else(|| {
        Error::new(format!("`{name}` must be a number, but is {value}")).fix("write it as in 0.2")
    })?;
    Ok((places, field, number))
}
