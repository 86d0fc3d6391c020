//! Two files of one person, where the names of files stand for people.

use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::spelling::{fold, fold_case, name_key, quoted};
use super::{Column, Table, ids, paths};
use crate::base::error::{Error, Result};

/// A name without its folders, and without what saving or downloading it again would add.
fn bare(name: &str) -> String {
    let name = fold_case(name);
    let mut name = name.rsplit('/').next().unwrap_or_default();
    name = name.strip_prefix("copy of ").unwrap_or(name);
    let is_number = |text: &str| text.parse::<u16>().is_ok();
    loop {
        let extension = name.rsplit_once('.').filter(|it| paths::TABLES.contains(&it.1));
        let count =
            name.strip_suffix(')').and_then(|it| it.rsplit_once('(')).filter(|it| is_number(it.1));
        let mark = name.rsplit_once([' ', '_', '-', '.']).filter(|(_, word)| {
            ["copy", "bak"].contains(word) || word.strip_prefix('v').is_some_and(is_number)
        });
        let shorter = extension.or(count).or(mark).map(|it| it.0.trim_end_matches([' ', '_', '-']));
        match shorter.filter(|it| !it.is_empty()) {
            Some(shorter) => name = shorter,
            None => return name.into(),
        }
    }
}

impl Column {
    /// For each name of a file, what is the same for all its copies.
    fn keys_of_files(&self) -> Vec<String> {
        let bare: Vec<String> = self.values().iter().map(bare).collect();
        // Where every file has one name, as in `ann/log` and `bob/log`, the folders are the people.
        let is_by_folder = bare.iter().all(|name| *name == bare[0]);
        let key = |(name, bare): (&str, String)| match name.rsplit_once('/') {
            Some((folder, _)) if is_by_folder => fold_case(folder),
            _ => bare,
        };
        self.values().iter().zip(bare).map(key).collect()
    }

    /// Fails if this column names files, and one name is that of a copy of another.
    pub(super) fn refuse_copies(&self, field: &str) -> Result<()> {
        if !self.names_files() {
            return Ok(());
        }
        let mut firsts = HashMap::default();
        let mut keys = self.keys_of_files().into_iter().enumerate();
        let Some(codes) = keys.find_map(|(code, key)| Some([firsts.insert(key, code)?, code]))
        else {
            return Ok(());
        };
        let [first, second] = codes.map(|code| {
            let row = self.codes().iter().position(|&it| it as usize == code);
            &self.origin.file_of(row.unwrap_or_default()).name
        });
        let cause = format!("it is named like {}, so one {field} would count twice", quoted(first));
        let fix = format!("give one file for each {field}, or add --distinct-ids if these are two");
        Err(Error::new(cause).in_file(second).fix(fix))
    }
}

impl Table {
    /// If `names` names files: for each, the first that may be of the same person. That one has a
    /// name that is spelled alike, or the start of this name, or the same rows.
    pub(super) fn likely_originals<'a>(&self, names: &'a Column) -> Option<Vec<&'a str>> {
        let keys = names.names_files().then(|| names.keys_of_files())?;
        let (mut by_key, mut by_rows) = (HashMap::default(), HashMap::default());
        for (code, key) in keys.iter().enumerate() {
            by_key.entry(ids::key(key)).or_insert(code);
        }
        let by_name = |key: &String| {
            let starts = key.match_indices([' ', '_', '-', '.']).map(|(end, _)| &key[..end]);
            starts.chain([key.as_str()]).find_map(|start| by_key.get(&ids::key(start)).copied())
        };
        let original = |(key, rows): (&String, u64)| {
            names
                .values()
                .get(*by_rows.entry(rows).or_insert(by_name(key).unwrap_or_default()) as u32)
        };
        Some(keys.iter().zip(self.digests_of_rows(names)).map(original).collect())
    }

    /// For each file, a number that is the same for the same rows in any order and format.
    fn digests_of_rows(&self, names: &Column) -> Vec<u64> {
        let (hasher, mut rows) = (FixedState::default(), vec![0u64; self.rows()]);
        let is_own = |it: &&Column| Arc::ptr_eq(&it.origin, &names.origin) && !it.names_files();
        for column in self.columns.iter().filter(is_own) {
            let name = name_key(column.name());
            let cells =
                Vec::from_iter(column.values().iter().map(|it| hasher.hash_one((&name, fold(it)))));
            column
                .filled()
                .for_each(|(row, code)| rows[row] = rows[row].wrapping_add(cells[code as usize]));
        }
        let mut files = vec![0u64; names.values().len()];
        for (row, &file) in rows.iter().zip(names.codes()) {
            files[file as usize] = files[file as usize].wrapping_add(hasher.hash_one(row));
        }
        files
    }
}
