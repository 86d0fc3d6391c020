//! `--join`: adding the columns of a table of cases or of people.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::column::Column;
use super::origin::Lines;
use super::spelling::{listed, name_key, quoted};
use super::{
    BadRows, Binding, FileDigest, Filter, ReadOptions, Table, Unmatched, ids, limits, stack,
};
use crate::base::error::{Error, Result};
use crate::base::note::Note;
use crate::base::wording::{counted, nearest};

impl Table {
    /// Gives each row the cells of the row of `other` that has the same key.
    pub(super) fn join(mut self, other: &Self, name: &str, options: &ReadOptions) -> Result<Self> {
        let name = if name.is_empty() { self.shared_column(other)? } else { name };
        let [keys, known] = self.key_columns(other, name, options)?;
        let added = Vec::from_iter(other.columns.iter().filter(|it| it.name() != known.name()));
        self.refuse_clashes(other, &added)?;
        limits::check_cells(self.rows(), self.columns.len() + added.len())
            .map_err(|error| error.in_file(self.name()))?;
        let rows = rows_by_key(&known, options.fold_ids)?;
        let row_of = |key| rows.get(&compared(key, options.fold_ids)).copied();
        let matches: Arc<[Option<u32>]> = keys.values().iter().map(row_of).collect();

        let mut lines = Lines::default();
        for &code in keys.codes() {
            lines.push(matches[code as usize].map_or(0, |row| other.origin.lines.of(row as usize)));
        }
        let origin = Arc::new(other.origin.with_lines(lines));
        let spread = |column: &&Column| column.spread(keys.codes(), &matches, &origin);
        self.columns.extend(added.iter().map(spread));
        self.notes.extend(stack::notes_of_files(std::slice::from_ref(other)));
        self.notes.extend(unused_note(&known, &matches));
        if matches.contains(&None) {
            self.unmatched.push(Unmatched { keys, matches, known: known.clone() });
        }
        let joined = other.digests.iter().map(|it| FileDigest { is_joined: true, ..it.clone() });
        let digests = self.digests.iter().cloned().chain(joined).collect();
        let table = Self::new(self.origin, self.columns, self.notes, digests);
        Ok(Self { unmatched: self.unmatched, dropped: self.dropped, ..table })
    }

    /// The one name that both tables have.
    fn shared_column<'a>(&self, other: &'a Self) -> Result<&'a str> {
        let shared = Vec::from_iter(other.header.iter().filter(|it| !self.named(it).is_empty()));
        let cause = match shared[..] {
            [only] => return Ok(only),
            [] => format!("it shares no column with {}", self.name()),
            _ => format!("it shares {} with {}", listed(shared, 8), self.name()),
        };
        Err(Error::new(cause)
            .in_file(other.name())
            .fix("give the key one name in both tables, and every other column a name of its own"))
    }

    /// The key in each table. With `--map case=slide`, either table may call it `case` or `slide`.
    fn key_columns(&self, other: &Self, name: &str, options: &ReadOptions) -> Result<[Column; 2]> {
        let pairs = options.map.iter().filter(|it| !it.column.is_empty());
        let pairs = pairs.flat_map(|it| [(&it.field, &it.column), (&it.column, &it.field)]);
        let aliases = pairs.filter(|pair| name_key(pair.0) == name_key(name)).map(|pair| &**pair.1);
        let names: Vec<&str> = [name].into_iter().chain(aliases).collect();
        let has = |table: &Self, name: &str| !table.named(name).is_empty();
        let shared = names.iter().find(|name| has(self, name) && has(other, name));
        let key = |table: &Self| {
            let own = shared.or_else(|| names.iter().find(|name| has(table, name)));
            let found = table.find(own.unwrap_or(&name)).cloned();
            found.map_err(|error| error.detail("--join needs its column in both tables"))
        };
        let keys = key(self)?;
        keys.require_in_every_file(name)?;
        Ok([keys, key(other)?])
    }

    fn refuse_clashes(&self, other: &Self, added: &[&Column]) -> Result<()> {
        let taken: HashSet<&String> = self.keys.iter().collect();
        let names = added.iter().map(|column| column.name());
        let clashes: Vec<&str> = names.filter(|name| taken.contains(&name_key(name))).collect();
        let Some(first) = clashes.first() else { return Ok(()) };
        let owner = &self.columns[self.named(first)[0]].origin.name;
        Err(Error::new(format!("joining it would repeat {}", listed(&clashes, 8)))
            .in_file(other.name())
            .detail(format!("{} is already a column of {owner}", quoted(first)))
            .fix("rename or remove each such column in one of the two"))
    }
}

impl Unmatched {
    /// Fails if a row with no match passes `filters`. A filter on a column of this join or a later
    /// one is left out, since it would drop such a row for its empty cell alone.
    pub(super) fn refuse(
        &self,
        table: &Table,
        binding: &Binding,
        filters: &[Filter],
    ) -> Result<()> {
        let Self { keys, matches, known } = self;
        let mut earlier = Vec::new();
        for filter in filters {
            if binding.column(table, filter.column())?.origin.among < known.origin.among {
                earlier.push(filter.clone());
            }
        }
        let kept = binding.kept(table, &earlier)?;
        let (mut bad, mut is_reported) = (BadRows::default(), vec![false; matches.len()]);
        for (row, &code) in keys.codes().iter().enumerate().filter(|(row, _)| kept[*row]) {
            let code = code as usize;
            if matches[code].is_none() && !std::mem::replace(&mut is_reported[code], true) {
                bad.add(keys.line(row), || self.fault(keys.text(row)));
            }
        }
        bad.finish(table.name())
    }

    fn fault(&self, key: &str) -> (String, String) {
        let (name, file) = (self.keys.name(), &self.known.origin.name);
        if key.is_empty() {
            let cause = format!("{} is empty, so no row of {file} matches", quoted(name));
            return (cause, "fill in the empty cell, or drop the row with --where".into());
        }
        let cause = format!("{name} {} has no row in {file}", quoted(key));
        let (known, folded) = (self.known.values(), ids::key(key));
        if let Some(alike) = known.iter().find(|known| ids::key(known) == folded) {
            let fix = "spell each key the same way in both, or add --fold-ids";
            return (format!("{cause}, which has {}", quoted(alike)), fix.into());
        }
        let near = nearest(key, &Vec::from_iter(known.iter().take(10_000)));
        let near = near.map(|near| format!("; the nearest is {}", quoted(near)));
        let fix = format!("mend the key, add its row to {file}, or drop its rows with --where");
        (cause + &near.unwrap_or_default(), fix)
    }
}

fn compared(key: &str, fold_ids: bool) -> Cow<'_, str> {
    if fold_ids { ids::key(key).into() } else { key.into() }
}

/// The row of each key of a joined table. An empty or repeated key is a fault.
fn rows_by_key(keys: &Column, fold_ids: bool) -> Result<HashMap<Cow<'_, str>, u32>> {
    let (mut bad, mut rows) = (BadRows::default(), HashMap::default());
    let name = keys.name();
    keys.require(name, &mut bad);
    for (row, _) in keys.filled() {
        let first = *rows.entry(compared(keys.text(row), fold_ids)).or_insert(row as u32) as usize;
        if first != row {
            bad.add(keys.line(row), || {
                let (key, line) = (quoted(keys.text(row)), keys.line(first).number);
                let fix = format!("a table that is joined needs one row for each {name}");
                (format!("{name} {key} is already on line {line}"), fix)
            });
        }
    }
    bad.finish(&keys.origin.name).map(|()| rows)
}

/// A person who is listed and has no row may have dropped out, which a reader should know.
fn unused_note(known: &Column, matches: &[Option<u32>]) -> Option<Note> {
    let mut is_used = vec![false; known.codes().len()];
    matches.iter().flatten().for_each(|&row| is_used[row as usize] = true);
    let unused: Vec<usize> = (0..is_used.len()).filter(|&row| !is_used[row]).collect();
    let message = format!(
        "{} of {} matched nothing: {} {}.",
        counted(unused.len() as u64, "row", "rows"),
        known.origin.name,
        known.name(),
        listed(unused.iter().map(|&row| known.text(row)), 5),
    );
    (!unused.is_empty()).then(|| Note::new("join_unused", message))
}
