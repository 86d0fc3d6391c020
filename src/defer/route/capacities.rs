//! The most new cases that each decider may be given.

use crate::base::error::{Error, Result};
use crate::base::wording::{counted, nearest, thousands};
use crate::defer::staffed::CLASSIFIER;
use crate::table::{fold, listed, quoted};

const FORM: &str = "write --capacity 40 for every person, or --capacity ann=40,bob=25";

/// The capacity of each of `people` and then of the classifier. Each of `given` is `N` or `NAME=N`.
/// With none, the people divide this `share` of the cases evenly.
pub(super) fn capacities(
    given: &[String],
    people: &[String],
    cases: usize,
    share: f64,
) -> Result<Vec<usize>> {
    let names: Vec<&str> = people.iter().map(String::as_str).chain([CLASSIFIER]).collect();
    // The last place is for a number that has no name.
    let mut stated = vec![None; names.len() + 1];
    for entry in given {
        let (name, number) =
            entry.rsplit_once('=').map_or((None, &**entry), |it| (Some(it.0), it.1));
        let number: u32 = number.trim().parse().map_err(|_| {
            Error::new(format!("the capacity {} is not a whole number of cases", quoted(entry)))
                .fix(FORM)
        })?;
        let place = name.map_or(Ok(names.len()), |name| place_of(name.trim(), &names))?;
        if stated[place].replace(number as usize).is_some() {
            let whose = name.map_or("every person".into(), quoted);
            return Err(Error::new(format!("the capacity of {whose} is given twice")).fix(FORM));
        }
    }
    let (of_people, [of_classifier, of_all]) =
        stated.split_last_chunk().expect("it has those two places");
    let unnamed = match of_people.iter().any(Option::is_some) {
        true => 0,
        false => (share * cases as f64 / people.len() as f64 * (1.0 - 1e-14)).ceil() as usize,
    };
    let mut capacities: Vec<_> =
        of_people.iter().map(|it| it.or(*of_all).unwrap_or(unnamed)).collect();
    capacities.push(of_classifier.unwrap_or(cases));
    match capacities.iter().sum::<usize>() {
        room if room < cases => Err(Error::new(format!(
            "there are {}, and the capacities add up to {}",
            counted(cases as u64, "new case", "new cases"),
            thousands(room as u64)
        ))
        .fix("raise a capacity, or leave out the classifier's so that it takes the rest")),
        _ => Ok(capacities),
    }
}

fn place_of(name: &str, names: &[&str]) -> Result<usize> {
    names.iter().position(|known| fold(known) == fold(name)).ok_or_else(|| {
        let near = nearest(name, names).map(|known| format!("did you mean {}?", quoted(known)));
        Error::new(format!("--capacity names {}, who decided no past case", quoted(name)))
            .detail(format!("the deciders are {}", listed(names, 20)))
            .fix(near.unwrap_or("leave them out, since nothing shows how well they decide".into()))
    })
}
