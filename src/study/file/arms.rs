//! `--arms`: which of several conditions is the control, and the rows of two of them.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use aided_core::Condition;

use super::StudyOptions;
use super::fields::{CONDITION_HINTS, CONDITION_WORDS, side_called};
use crate::base::error::{Error, Result};
use crate::base::wording::unknown;
use crate::table::{BadRows, Binding, Flag, Table, fold, listed, quoted};

/// Each unlisted condition is reported once, at its first row.
const MOST_NAMED: usize = 20;

/// Twelve arms make 66 pairs, and each is a report of its own.
const MOST_ARMS: usize = 12;

/// These words in a name deny the rest of it, as in `no AI`.
const DENIALS: [&str; 7] = ["no", "not", "non", "without", "off", "before", "pre"];
/// By `Condition as usize`, words that hint at a side, besides those that a `condition` may hold.
const ARM_HINTS: [&[&str]; 2] = [
    &["manual", "solo", "standard", "usual", "placebo", "ctrl"],
    &["model", "llm", "gpt", "system", "tool", "intervention", "treated", "assist", "copilot"],
];

/// The conditions of a study, and the two that are compared unless a rule names others.
pub(crate) struct Arms {
    pub names: Vec<String>,
    /// Both are places in `names`.
    pub with: usize,
    pub without: usize,
}

impl Arms {
    /// The arm without the output is the one that the flags or the arms' own names tell. Otherwise
    /// it is the first, unless the names suggest that they are the wrong way round.
    pub(crate) fn new(names: &[String], with: Option<&str>, without: Option<&str>) -> Result<Self> {
        check_names(names)?;
        let [with, without] =
            [with, without].map(|name| name.map(|name| place(names, name)).transpose());
        let (with, places) = (with?, 0..names.len());
        let called = |side| places.clone().find(|&arm| side_called(&names[arm]) == Some(side));
        let partner = |arm: usize| (names.len() == 2).then(|| 1 - arm);
        let told = without?
            .or(with.and_then(partner))
            .or((leaning(&names[0]) == Less).then_some(0))
            .or(called(Condition::Without))
            .or(called(Condition::With).and_then(partner));
        let likeliest = places.clone().min_by_key(|&arm| leaning(&names[arm])).unwrap_or(0);
        let without = match told {
            Some(arm) => arm,
            None if likeliest == 0 => 0,
            None => return Err(wrong_way_round(&names[0], &names[likeliest])),
        };
        let others = places.filter(|&arm| arm != without);
        let with = with.or(others.min_by_key(|&arm| leaning(&names[arm]) == Less)).unwrap_or(1);
        check_pair(names, [with, without])?;
        Ok(Self { names: names.into(), with, without })
    }

    /// The places of the arms with and without the output, as a rule names them.
    pub(crate) fn pair(&self, [with, without]: [Option<&str>; 2]) -> Result<[usize; 2]> {
        let place = |name: Option<&str>, usual| name.map_or(Ok(usual), |it| self.place(it));
        check_pair(&self.names, [place(with, self.with)?, place(without, self.without)?])
    }

    pub(crate) fn place(&self, name: &str) -> Result<usize> {
        place(&self.names, name)
    }

    /// Every pair, with the later arm as the one with the output unless that is known to be wrong.
    pub(crate) fn pairs(&self) -> impl Iterator<Item = [usize; 2]> {
        let (count, main) = (self.names.len(), [self.with, self.without]);
        let pairs = (0..count).flat_map(move |it| (it + 1..count).map(move |later| [later, it]));
        pairs.map(move |pair @ [later, earlier]| {
            let is_control = later == self.without && leaning(&self.names[earlier]) != Less;
            let is_turned = [earlier, later] == main || is_control && pair != main;
            if is_turned { [earlier, later] } else { pair }
        })
    }

    /// Whether people see the output in this arm.
    pub(crate) fn is_aided(&self, arm: usize) -> bool {
        let is_called_unaided = side_called(&self.names[arm]) == Some(Condition::Without);
        arm == self.with || arm != self.without && !is_called_unaided
    }

    pub(crate) fn with_control_first(mut self) -> Self {
        self.names[..=self.without].rotate_right(1);
        Self { with: self.with + usize::from(self.with < self.without), without: 0, ..self }
    }
}

fn check_names(arms: &[String]) -> Result<()> {
    let is_new =
        |place: usize| arms[..place].iter().all(|earlier| fold(earlier) != fold(&arms[place]));
    if (2..=MOST_ARMS).contains(&arms.len())
        && (0..arms.len()).all(|it| is_new(it) && !arms[it].is_empty())
    {
        return Ok(());
    }
    Err(Error::new(format!("--arms needs from 2 to {MOST_ARMS} different conditions"))
        .fix("list each once with commas between, the control first"))
}

fn check_pair(names: &[String], pair @ [with, without]: [usize; 2]) -> Result<[usize; 2]> {
    if with != without {
        return Ok(pair);
    }
    Err(Error::new(format!("`with` and `without` are both {}", quoted(&names[with])))
        .fix("name two different arms"))
}

fn place(names: &[String], name: &str) -> Result<usize> {
    let place = names.iter().position(|arm| fold(arm) == fold(name.trim()));
    place.ok_or_else(|| unknown("arm", name, &Vec::from_iter(names.iter().map(String::as_str))))
}

/// `Less` if the name suggests an arm without the output, and `Greater` if one with it.
fn leaning(name: &str) -> Ordering {
    let lower = name.to_lowercase();
    let words =
        Vec::from_iter(lower.split(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty()));
    let hint = |words: &[&str], side: Condition| {
        let lists = [CONDITION_WORDS, CONDITION_HINTS, ARM_HINTS].map(|it| it[side as usize]);
        words.iter().any(|word| lists.iter().any(|list| list.contains(word)))
    };
    // `AI without explanations` denies only the explanations.
    let denies = |place: usize| place + 1 == words.len() || !hint(&words[..place], Condition::With);
    let is_denied = words.iter().position(|word| DENIALS.contains(word)).is_some_and(denies);
    match side_called(name) {
        Some(Condition::Without) => Less,
        Some(Condition::With) => Greater,
        // Arms that are numbered from 1 say nothing by it, but 0 stands for none.
        None if is_denied || name == "0" => Less,
        None if hint(&words, Condition::With) => Greater,
        None if hint(&words, Condition::Without) => Less,
        None => Equal,
    }
}

fn wrong_way_round(first: &str, likeliest: &str) -> Error {
    let [named, other] = [first, likeliest].map(quoted);
    Error::new(format!(
        "the first arm is the one without the output, but {other} sounds more like it than {named}"
    ))
    .fix(format!(
        "say which arm is without the output, with `{}` or `{}`",
        Flag::new("without", likeliest),
        Flag::new("without", first),
    ))
}

/// The rows of the two arms that `options` name as with the output and without it.
pub(super) fn rows_of_pair(
    table: Table,
    binding: &Binding,
    options: &StudyOptions,
) -> Result<Table> {
    let StudyOptions { arms, with, without, .. } = options;
    if arms.is_empty() {
        return Ok(table);
    }
    let Some(column) = binding.field(&table, "condition")? else {
        let error =
            Error::new("--arms needs a file with a `condition` column").in_file(table.name());
        return Err(error.fix("leave it out, or give each decision a row of its own"));
    };
    let folded: Vec<String> = arms.iter().map(|arm| fold(arm)).collect();
    let arm_of: Vec<Option<usize>> = column
        .values()
        .iter()
        .map(|text| folded.iter().position(|arm| *arm == fold(text)))
        .collect();
    let mut bad = BadRows::default();
    for code in
        (0..).zip(&arm_of).filter(|(_, arm)| arm.is_none()).map(|(code, _)| code).take(MOST_NAMED)
    {
        let row = column.codes().iter().position(|&own| own == code).unwrap_or(0);
        bad.add(table.line(row), || {
            let cause = format!(
                "the condition {} is not among the arms, which are {}",
                quoted(column.text(row)),
                listed(arms, 12)
            );
            (cause, "add it to --arms, or drop its rows with `--where COLUMN!=VALUE`")
        });
    }
    bad.finish(table.name())?;
    if let Some(empty) = (0..arms.len()).find(|&arm| !arm_of.contains(&Some(arm))) {
        return Err(Error::new(format!("the arm {} has no row", quoted(&arms[empty])))
            .in_file(table.name())
            .detail(format!(
                "{} holds {}",
                quoted(column.name()),
                listed(column.values().iter(), 12)
            ))
            .fix("take it out of --arms"));
    }
    let is_kept = |arm: &Option<usize>| {
        arm.is_some_and(|arm| [with, without].iter().any(|it| it.as_ref() == Some(&arms[arm])))
    };
    let is_kept: Vec<bool> = arm_of.iter().map(is_kept).collect();
    let rows = (0..).zip(column.codes()).filter(|(_, code)| is_kept[**code as usize]);
    Ok(table.select(&rows.map(|(row, _)| row).collect::<Vec<u32>>()))
}
