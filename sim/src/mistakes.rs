//! The families of mistakes that studies, review logs and label sheets share.
//!
//! Each family changes a drawn table, does nothing at its defaults, and leaves the truth as it is.

use aided_core::Invalid;
use serde::{Deserialize, Serialize};

/// Rows that do not reach the file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lost {
    /// The chance that a row which fits the other fields is lost.
    pub chance: f64,
    pub among: Among,
    pub outcome: LostOutcome,
    pub people: LostPeople,
    /// The share of a person's work, or of a log's time, before which nothing is lost.
    pub after: f64,
    /// Whether one toss settles all such rows of a person.
    pub together: bool,
    pub leaves: Trace,
}

/// Some of the rows of a file. Each kind of file has its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Among {
    #[default]
    All,
    With,
    Without,
    Planted,
    Real,
    People,
    Model,
    Key,
    Guesser,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LostOutcome {
    #[default]
    Any,
    Wrong,
    Right,
    /// A rating whose set of labels is empty.
    Empty,
}

/// People by what the output does to them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LostPeople {
    #[default]
    Any,
    Harmed,
    Helped,
}

/// What a lost row leaves behind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Trace {
    /// No row, and in a study a gap in the order.
    #[default]
    Gap,
    /// No row, and the order is numbered again.
    Nothing,
    /// The row, with no answer.
    Blank,
    /// A gap, and `no` in the person's column `completed`.
    Note,
}

/// A column that the export spoils.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Garbled {
    pub column: String,
    pub how: Garbling,
    /// The share of people or items that it strikes. For a whole column, it is the share of files.
    pub share: f64,
    pub among: Among,
    /// Whether it strikes all the rows of a person or an item, or each row by its own toss.
    pub together: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Garbling {
    #[default]
    None,
    Dropped,
    Renamed,
    /// Its values are numbered from 1 again in each condition, or for each reviewer or rater.
    Restarted,
    /// The least value changes places with the greatest, and so on.
    Reversed,
    Respelled,
    /// Rows are there a second time, with this column respelled.
    Doubled,
    /// The cell says `timeout`.
    TimedOut,
    /// A study's decisions run from 1 to 5, where its references are 0 and 1.
    Rated,
    /// A study's answers are numbers, and a right one is off by one.
    Estimated,
}

/// People or items that are left out once their results are known.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Selected {
    /// The chance that one with a bad result is left out.
    pub chance: f64,
    pub by: Selector,
    /// In a label sheet, whose disagreement is a bad result.
    pub among: Among,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Selector {
    /// A column marks them, and the file is read with a filter on it.
    #[default]
    Column,
    /// The file is read with a filter for each id.
    Id,
    /// A column marks them, and only the rule's own `where` can leave them out.
    Rule,
}

impl Default for Garbled {
    fn default() -> Self {
        let (column, how, among) = Default::default();
        Self { column, how, share: 1.0, among, together: true }
    }
}

impl Among {
    /// Whether it takes in rows of this one kind.
    pub fn has(self, kind: Self) -> bool {
        self == Self::All || self == kind
    }

    fn validate(self, parameter: &'static str, known: &[Self]) -> Result<(), Invalid> {
        refuse_unless(self == Self::All || known.contains(&self), parameter)
    }
}

impl LostOutcome {
    pub(crate) fn fits(self, is_right: bool, is_empty: bool) -> bool {
        match self {
            Self::Any => true,
            Self::Wrong => !is_right,
            Self::Right => is_right,
            Self::Empty => is_empty,
        }
    }
}

impl Lost {
    pub(crate) fn validate(&self, kinds_of_rows: &[Among]) -> Result<(), Invalid> {
        Invalid::unless_within("lost.chance", self.chance, 0.0..=1.0)?;
        Invalid::unless_within("lost.after", self.after, 0.0..=1.0)?;
        self.among.validate("lost.among", kinds_of_rows)?;
        let is_of_study = kinds_of_rows.contains(&Among::With);
        let is_of_sheet = kinds_of_rows.contains(&Among::Model);
        refuse_unless(is_of_sheet || self.outcome != LostOutcome::Empty, "lost.outcome")?;
        refuse_unless(is_of_study || self.people == LostPeople::Any, "lost.people")?;
        refuse_unless(is_of_study || !self.together, "lost.together")?;
        refuse_unless(!is_of_sheet || self.after == 0.0, "lost.after")?;
        let can_be_left = match self.leaves {
            Trace::Gap | Trace::Nothing => true,
            Trace::Blank => is_of_study || is_of_sheet,
            Trace::Note => is_of_study,
        };
        refuse_unless(can_be_left, "lost.leaves")
    }
}

impl Garbled {
    pub fn is_on(&self) -> bool {
        self.how != Garbling::None
    }

    pub(crate) fn validate(&self, columns: &[&str], rows: &[Among]) -> Result<(), Invalid> {
        Invalid::unless_within("garbled.share", self.share, 0.0..=1.0)?;
        self.among.validate("garbled.among", rows)?;
        if (self.is_on() || !self.column.is_empty()) && !columns.contains(&&*self.column) {
            let cause = format!("`garbled.column` cannot be `{}`", self.column);
            let fix = format!("name one of: {}", columns.join(", "));
            let parameter = if self.column.is_empty() { "garbled.how" } else { "garbled.column" };
            return Err(Invalid::new(parameter, cause, fix));
        }
        if matches!(self.how, Garbling::Rated | Garbling::Estimated) && self.column != "decision" {
            let cause = "only the decisions of a study can be `rated` or `estimated`";
            return Err(Invalid::new("garbled.how", cause, "use `garbled.column: decision`"));
        }
        Ok(())
    }
}

impl Selected {
    pub fn is_on(&self) -> bool {
        self.chance > 0.0 || self.by == Selector::Rule
    }

    pub(crate) fn validate(&self, kinds_of_rows: &[Among]) -> Result<(), Invalid> {
        Invalid::unless_within("selected.chance", self.chance, 0.0..=1.0)?;
        self.among.validate("selected.among", kinds_of_rows)
    }
}

fn refuse_unless(fits: bool, parameter: &'static str) -> Result<(), Invalid> {
    let cause = || format!("this `{parameter}` has no meaning in this kind of file");
    if fits { Ok(()) } else { Err(Invalid::new(parameter, cause(), "leave it out")) }
}

/// Gives `family` the setting that a named mistake stands for.
pub(crate) fn set_by_name<T: Default + PartialEq>(family: &mut T, to: T) -> Result<(), Invalid> {
    if std::mem::replace(family, to) == T::default() {
        return Ok(());
    }
    let cause = "`mistake` sets a family of mistakes that other parameters set too";
    Err(Invalid::new("mistake", cause, "leave out `mistake`, and give all of that family"))
}

/// Refuses a `strength` that is out of range, or is that of no mistake.
pub(crate) fn validate_strength(strength: f64, has_mistake: bool) -> Result<(), Invalid> {
    Invalid::unless_within("strength", strength, 0.0..=1.0)?;
    if has_mistake || strength == 1.0 {
        return Ok(());
    }
    let cause = "`strength` has no meaning without a mistake";
    Err(Invalid::new("strength", cause, "add `mistake`, or leave `strength` out"))
}
