//! Drawing who decides which case, in which condition and in what order.

use std::path::PathBuf;

use foldhash::HashSet;

use super::setting::parsed;
use super::{Data, Options, Policy};
use crate::assign::{Assignment, Draw, Showing, read_names};
use crate::base::error::{Error, Result};
use crate::base::secret;
use crate::base::wording::thousands;
use crate::study::{Arms, StudyDesign};
use crate::table::{List, ReadOptions, id_key, quoted};

const MOST_PEOPLE: usize = 1_000_000;

/// The study to assign. Start from [`Default`], and give one of `people`, `names` and `names_file`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AssignOptions {
    /// How many people will take part. They are called p1, p2 and so on.
    pub people: Option<u32>,
    /// The names of the people who will take part.
    pub names: Vec<String>,
    /// A file of their names: a .txt file with one on each line, or a table with a column `person` or `name`.
    pub names_file: Option<PathBuf>,
    /// The seed of the draw. By default it comes from the system, so that nobody can choose a split.
    pub seed: Option<u64>,
    /// How many of the cases each person decides. By default it is all of them.
    pub cases: Option<u32>,
    /// The policy to seal with the plan. A gate then needs no other.
    pub policy: Option<Policy>,
    /// By default the study is crossed, or before and after if the options have a `workflow`.
    pub design: Option<StudyDesign>,
    /// The answers that people's sheets offer. By default they are the labels of the references and
    /// outputs, if the cases share a few.
    pub answers: Vec<String>,
    /// The columns that people see with every case, or `case` for none. People's sheets need this
    /// if the list has more than one further column.
    pub show: Vec<String>,
    /// The columns that people see only with the output. `COLUMN:ARM` shows one in that arm alone.
    pub show_with_output: Vec<String>,
    /// The columns that people see although they give away the reference or the output.
    pub show_anyway: Vec<String>,
    /// The `arms`, and how to read the list of cases.
    pub options: Options,
    /// The command that asks for this, if one does, for an error to add a flag to.
    pub(crate) command: Option<String>,
}

/// Draws each person's cases, conditions and order. `cases` has a column `case`, and usually `reference` and `output`.
pub fn assign(cases: impl Into<Data>, request: &AssignOptions) -> Result<Assignment> {
    let policy = request.policy.as_ref();
    let mut plan = request.draw(&cases.into(), policy, None)?;
    if let Some(policy) = policy {
        policy.seal_with(&mut plan, request.design_under(Some(policy))?.0, &[])?;
    }
    Ok(plan)
}

impl AssignOptions {
    /// The design, and whether people may only keep their answer or adopt the output.
    pub(super) fn design_under(&self, policy: Option<&Policy>) -> Result<(StudyDesign, bool)> {
        let has_workflow =
            self.options.workflow.or(policy.and_then(|it| it.input.workflow)).is_some();
        let crossover = policy.and_then(|it| it.input.design).map(|_| StudyDesign::Crossover);
        match self.design.or(crossover) {
            None | Some(StudyDesign::BeforeAfter) if has_workflow => {
                Ok((StudyDesign::BeforeAfter, true))
            }
            _ if has_workflow => Err(Error::new("`keep_or_adopt` is for a before-and-after study")
                .fix("leave out --workflow or --design")),
            design => Ok((design.unwrap_or_default(), false)),
        }
    }

    pub(super) fn draw(
        &self,
        cases: &Data,
        policy: Option<&Policy>,
        live_practice: Option<usize>,
    ) -> Result<Assignment> {
        let draw = Draw {
            seed: self.seed.unwrap_or_else(secret::seed),
            people: self.people()?,
            design: self.design_under(policy)?.0,
            arms: arms(&policy.map_or_else(|| self.options.clone(), |it| self.options.over(it)))?,
            showing: Showing {
                answers: self.answers.clone(),
                always: self.show.clone(),
                with_output: self.show_with_output.clone(),
                anyway: self.show_anyway.clone(),
                command: self.command.clone(),
                unseen: Vec::new(),
            },
            each: self.cases.map(|cases| cases as usize),
            live_practice,
        };
        let read = ReadOptions {
            is_verbatim: true,
            command: self.command.clone(),
            ..self.options.for_reader()
        };
        Assignment::new(cases.read(&read)?.reshaped(&read)?, &read, draw)
    }

    /// Gives one setting as the flag of `aided assign` would: `set("design", "crossover")` is
    /// `--design crossover`. A name may have `_` in place of `-`.
    pub fn set(mut self, name: &str, value: impl ToString) -> Result<Self> {
        let value = &value.to_string();
        let list = || List::from(&**value).0;
        match &*name.replace('_', "-") {
            "people" => self.people = Some(parsed(name, value)?),
            "names" => self.names_file = Some(value.into()),
            "seed" => self.seed = Some(parsed(name, value)?),
            "cases" => self.cases = Some(parsed(name, value)?),
            "design" => self.design = Some(parsed(name, value)?),
            "answers" => self.answers.extend(list()),
            "show" => self.show.extend(list()),
            "show-with-output" => self.show_with_output.extend(list()),
            "show-anyway" => self.show_anyway.extend(list()),
            _ => self.options = self.options.set(name, value)?,
        }
        Ok(self)
    }

    fn people(&self) -> Result<Vec<String>> {
        let names = match (self.people, &self.names[..], &self.names_file) {
            (Some(people), [], None) => {
                (1..=(people as usize).min(MOST_PEOPLE + 1)).map(|it| format!("p{it}")).collect()
            }
            (None, [], Some(path)) => read_names(path, self.options.encoding)?,
            (None, [_, ..], None) => {
                let (names, mut seen) =
                    (self.names.iter().map(|name| name.trim()), HashSet::default());
                if let Some(name) =
                    names.clone().find(|name| name.is_empty() || !seen.insert(id_key(name)))
                {
                    return Err(Error::new(format!(
                        "the name {} is empty or repeated",
                        quoted(name)
                    ))
                    .fix("name each person once"));
                }
                names.map(String::from).collect()
            }
            _ => {
                return Err(Error::new("it is not clear who takes part")
                    .fix("give either a number of people or their names"));
            }
        };
        if !(1..=MOST_PEOPLE).contains(&names.len()) {
            let error = Error::new(format!(
                "a study needs from 1 to {} people",
                thousands(MOST_PEOPLE as u64)
            ));
            let error =
                self.names_file.iter().fold(error, |error, path| error.in_file(path.display()));
            return Err(error.fix("check the number of people, or the list of names"));
        }
        Ok(names)
    }
}

/// The conditions, if the organiser names any.
fn arms(options: &Options) -> Result<Option<Arms>> {
    let [with, without] = [&options.with, &options.without].map(Option::as_deref);
    let names = match &options.arms {
        Some(list) => list.0.clone(),
        None if with.or(without).is_none() => return Ok(None),
        None => [without.unwrap_or("without"), with.unwrap_or("with")].map(String::from).into(),
    };
    Arms::new(&names, with, without).map(Some)
}
