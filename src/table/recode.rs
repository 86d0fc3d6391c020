//! `--recode`: reading one label as another.

use std::fmt;
use std::str::FromStr;

use super::column::Column;
use super::spelling::fold;

/// One `OLD=NEW`. An empty `NEW` makes the cells missing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Recode {
    pub old: String,
    new: String,
}

impl FromStr for Recode {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parts = text.split_once('=').filter(|(old, _)| !old.trim().is_empty());
        let (old, new) = parts.ok_or("write OLD=NEW, such as Y=yes")?;
        if new.contains('=') && new.contains(',') {
            return Err("give each pair on its own, as in `--recode Y=yes --recode N=no`".into());
        }
        Ok(Self { old: old.trim().into(), new: new.trim().into() })
    }
}

impl fmt::Display for Recode {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}={}", self.old, self.new)
    }
}

impl Recode {
    /// The new label for `text`, or else `text`. An exact match comes before another spelling.
    pub(crate) fn apply<'a>(recodes: &'a [Self], text: &'a str) -> &'a str {
        let exact = recodes.iter().rfind(|recode| recode.old == text);
        let found =
            exact.or_else(|| recodes.iter().rfind(|recode| fold(&recode.old) == fold(text)));
        found.map_or(text, |recode| &recode.new)
    }
}

impl Column {
    /// This column with each old label, in any spelling, replaced once by its new one.
    pub(crate) fn recoded(&self, recodes: &[Recode]) -> Self {
        if recodes.is_empty() {
            return self.clone();
        }
        let texts: Vec<&str> = self.values().iter().map(|it| Recode::apply(recodes, it)).collect();
        self.with_texts(|row| texts[self.codes()[row] as usize])
    }
}
