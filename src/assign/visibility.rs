//! What people may see of each case.

use super::answers::LIST_NAME;
use super::cases::CaseList;
use super::leaks::Secrets;
use crate::base::error::{Error, Result};
use crate::base::wording::unknown;
use crate::study::Arms;
use crate::table::{Column, Flag, listed, name_key, quoted};

/// People always see this column, so to name it alone is to name no other.
const CASE: &str = "case";

/// What the organiser says about people's sheets.
#[derive(Clone, Debug, Default)]
pub(crate) struct Showing {
    pub answers: Vec<String>,
    pub always: Vec<String>,
    /// Each is `COLUMN`, or `COLUMN:ARM` for one arm alone.
    pub with_output: Vec<String>,
    /// The columns that are shown whatever they give away.
    pub anyway: Vec<String>,
    /// The columns whose cells people never see as they are written.
    pub unseen: Vec<String>,
    /// The command that asked for the sheets, if one did, for an error to add a flag to.
    pub command: Option<String>,
}

/// A column of people's sheets.
pub(super) struct Shown<'a> {
    pub name: &'a str,
    pub column: &'a Column,
    /// By arm, whether it may be seen.
    pub in_arms: Vec<bool>,
}

impl Showing {
    /// The columns that people see, the output last. The reference is never among them.
    pub(super) fn columns<'a>(&self, list: &'a CaseList, arms: &Arms) -> Result<Vec<Shown<'a>>> {
        let (mut named, secrets) = (self.named(list, arms)?, Secrets::of(list));
        self.refuse_leak((CASE, &list.case), true, list, &secrets)?;
        if self.always.is_empty() && named.contains(&None) {
            match &list.others[..] {
                [only] if !may_be_answers(only, list, &secrets) => {
                    named[0] = Some(vec![true; arms.names.len()]);
                }
                _ => return Err(self.question(list, &named, &secrets)),
            }
        }
        let mut shown = Vec::new();
        for (column, in_arms) in list.others.iter().zip(named) {
            let Some(in_arms) = in_arms else { continue };
            let is_seen_unaided = (0..in_arms.len()).any(|it| in_arms[it] && !arms.is_aided(it));
            self.refuse_leak((column.name(), column), is_seen_unaided, list, &secrets)?;
            shown.push(Shown { name: column.name(), column, in_arms });
        }
        let output = |column| Shown { name: "output", column, in_arms: aided(arms) };
        shown.extend(list.output.as_ref().map(output));
        Ok(shown)
    }

    pub(super) fn insists_on(&self, name: &str) -> bool {
        self.anyway.iter().any(|it| is_same_name(it, name))
    }

    /// For each further column, the arms in which the organiser wants it seen.
    fn named(&self, list: &CaseList, arms: &Arms) -> Result<Vec<Option<Vec<bool>>>> {
        let place = |name: &str| list.others.iter().position(|it| is_same_name(it.name(), name));
        let find = |name: &str| place(name).ok_or_else(|| not_to_show(name, list));
        let is_none_but = |name: &str, own| place(name).is_none() && is_same_name(name, own);
        let (mut named, count) = (vec![None; list.others.len()], arms.names.len());
        for name in self.always.iter().filter(|name| !is_none_but(name, CASE)) {
            named[find(name)?] = Some(vec![true; count]);
        }
        for written in self.with_output.iter().filter(|name| !is_none_but(name, "output")) {
            match written.rsplit_once(':').filter(|_| place(written).is_none()) {
                None => named[find(written)?] = Some(aided(arms)),
                Some((name, arm)) => {
                    named[find(name)?].get_or_insert(vec![false; count])[arms.place(arm)?] = true;
                }
            }
        }
        let is_column = |name: &&String| !is_none_but(name, CASE) && !is_none_but(name, LIST_NAME);
        for name in self.anyway.iter().filter(is_column) {
            named[find(name)?].get_or_insert(vec![true; count]);
        }
        Ok(named)
    }

    fn refuse_leak(
        &self,
        (name, column): (&str, &Column),
        is_seen_unaided: bool,
        list: &CaseList,
        secrets: &Secrets,
    ) -> Result<()> {
        let is_tested = !self.insists_on(name) && !self.unseen.iter().any(|it| it == name);
        let leak = is_tested.then(|| secrets.given_away_by(column, is_seen_unaided));
        let Some(leak) = leak.flatten() else { return Ok(()) };
        let remedy = match name {
            CASE => "give the cases ids that tell nothing",
            _ if is_seen_unaided && secrets.given_away_by(column, false).is_none() => {
                "name it in --show-with-output, and not in --show"
            }
            _ => "leave it out of the columns to show (`--show case` shows none)",
        };
        let insisting = self.with_flag(Flag::new("show-anyway", listable(name)));
        Err(Error::new(format!("the column {} gives away {leak}", quoted(name)))
            .in_file(list.table.name())
            .fix(format!("{remedy}. If people are meant to see it, {insisting}")))
    }

    /// Asks which columns to show. Its example names the first, if that gives nothing away.
    fn question(&self, list: &CaseList, named: &[Option<Vec<bool>>], secrets: &Secrets) -> Error {
        let unnamed = list.others.iter().zip(named).filter(|it| it.1.is_none()).map(|it| it.0);
        let is_harmless = |column: &&Column| {
            !may_be_answers(column, list, secrets) && secrets.given_away_by(column, true).is_none()
        };
        // Lists start with the case itself, and what the system said of it comes later.
        let first = unnamed.clone().take(1).find(is_harmless).map_or(CASE, Column::name);
        Error::new("it is not clear which columns people may see")
            .in_file(list.table.name())
            .detail(format!("its further columns are {}", listed(unnamed.map(Column::name), 40)))
            .detail("--show names those to see with every case, and `--show case` names none")
            .detail("--show-with-output names those to see only with the output")
            .fix(format!(
                "name only what people need. For example, {}",
                self.with_flag(Flag::new("show", listable(first)))
            ))
    }

    fn with_flag(&self, flag: Flag) -> String {
        match &self.command {
            Some(command) => format!("run: {command} {flag}"),
            None => format!("add `{flag}`"),
        }
    }
}

fn aided(arms: &Arms) -> Vec<bool> {
    (0..arms.names.len()).map(|arm| arms.is_aided(arm)).collect()
}

/// Whether `column` may hold the reference or the output, though no column is there to compare it with.
fn may_be_answers(column: &Column, list: &CaseList, secrets: &Secrets) -> bool {
    let repeats = column.values().len() < list.table.rows();
    list.reference.is_none() && (repeats || column.is_numeric()) || secrets.are_labels(column)
}

/// A name as a flag can list it.
fn listable(name: &str) -> String {
    name.replace(',', " ").trim_start_matches('-').into()
}

fn is_same_name(one: &str, other: &str) -> bool {
    name_key(&listable(one)) == name_key(&listable(other))
}

fn not_to_show(name: &str, list: &CaseList) -> Error {
    let is_named = |field: &str, column: &Option<Column>| {
        column.iter().any(|it| is_same_name(name, field) || is_same_name(name, it.name()))
    };
    let error = if is_named("reference", &list.reference) {
        Error::new("people never see the reference").fix("leave it out of the columns to show")
    } else if is_named("output", &list.output) {
        Error::new("people see the output in the aided conditions, and only there")
            .fix("leave it out of the columns to show")
    } else {
        let names = list.others.iter().map(Column::name).chain([CASE]);
        unknown("column to show", name, &Vec::from_iter(names))
    };
    error.in_file(list.table.name())
}
