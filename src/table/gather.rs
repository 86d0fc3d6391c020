//! One table from all the files that a study is kept in.

use std::path::{Path, PathBuf};

use super::origin::Origin;
use super::{Join, NamedFile, ReadOptions, Table, file_names, other_formats};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::base::line::OneOfSeveral;

impl Table {
    /// Reads one file, or stacks several, which a folder or a pattern may stand for.
    /// iMRMC's layout becomes a table of ratings.
    pub(crate) fn read_all(paths: &[PathBuf], options: &ReadOptions) -> Result<Self> {
        let paths = &super::paths::expand(paths)?[..];
        match paths {
            [] => return Err(Error::new("no file is given").fix("name at least one")),
            [only] => return Self::read(only, options)?.out_of_imrmc(options),
            _ => refuse_repeats(paths)?,
        }
        let read = |(place, path): (usize, &PathBuf)| Self::read_among(path, place, options);
        let mut tables = paths.iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;
        if options.sheet.is_some() && tables.iter().all(|it| it.origin.serial_of_1970.is_none()) {
            return Err(other_formats::no_workbook().in_file(tables[0].name()));
        }
        // Files that all have iMRMC's layout are stacked first, so one of them may hold every truth.
        if !tables.iter().all(|table| table.imrmc_columns(options).is_some()) {
            tables =
                tables.into_iter().map(|it| it.out_of_imrmc(options)).collect::<Result<_>>()?;
        }
        Self::stack(&tables, &file_names::of(paths)?)?.out_of_imrmc(options)
    }

    /// What the query makes of the rows, with the columns of every table that is joined.
    pub(crate) fn reshaped(self, options: &ReadOptions) -> Result<Self> {
        let Some(sql) = &options.sql else {
            return match options.named_files.is_empty() {
                true => self.with_joins(options),
                false => Err(Error::new("--table is for a query").fix("give --sql, or use --join")),
            };
        };
        let (plain, mut tables) = (ReadOptions { sheet: None, ..options.clone() }, Vec::new());
        for (place, NamedFile { name, file }) in (self.digests.len()..).zip(&options.named_files) {
            tables.push((name.clone(), Self::read_among(file, place, &plain)?));
        }
        self.queried(sql, tables)?.with_joins(&ReadOptions { sql: None, ..plain })
    }

    /// Adds the columns of each table of `--join`, in order, so one may give the key of the next.
    fn with_joins(mut self, options: &ReadOptions) -> Result<Self> {
        if !options.joins.is_empty() && self.origin.stack.is_none() {
            self.name_lines_by_file();
        }
        let plain = ReadOptions { sheet: None, ..options.clone() };
        for Join { file, column } in &options.joins {
            let other =
                Self::read_among(file, self.digests.len(), &plain).map_err(|error| match error
                    .suggested_fix()
                    .is_some_and(|fix| fix.contains("--sheet"))
                {
                    true => error.fix("save the sheet to be joined as a file of its own"),
                    false => error,
                })?;
            self = self.join(&other, column, options)?;
        }
        Ok(self)
    }

    fn read_among(path: &Path, place: usize, options: &ReadOptions) -> Result<Self> {
        let mut origin = Origin::new(&path.display().to_string(), options);
        origin.among = Some(OneOfSeveral { place, name: origin.name.as_str().into() });
        Self::open(path, origin, options)
    }

    fn name_lines_by_file(&mut self) {
        let among = Some(OneOfSeveral { place: 0, name: self.name().into() });
        self.origin = Origin { among, ..Origin::clone(&self.origin) }.into();
        self.columns.iter_mut().for_each(|column| column.origin = self.origin.clone());
    }
}

fn refuse_repeats(paths: &[PathBuf]) -> Result<()> {
    let Some([first, second]) = files::first_repeat(paths) else { return Ok(()) };
    let cause = match first.as_os_str() == second.as_os_str() {
        true => "it is given twice".into(),
        false => format!("it is the same file as {}", first.display()),
    };
    Err(Error::new(format!("{cause}, so its rows would count twice"))
        .in_file(second.display())
        .fix("give each file once"))
}
