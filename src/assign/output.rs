//! Writing the sheets of a study: all of them, or none.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Assignment, Workbooks};
use crate::base::error::{Error, Result};
use crate::base::files::{Batch, FolderLock, RunFiles};
use crate::base::spreadsheet::{self, is_named_as_workbook};
use crate::base::wording::counted;
use crate::table::quoted;

impl Assignment {
    /// Writes the [organiser's sheet](Self::sheet) as CSV. A cell that a spreadsheet would run as a
    /// formula gets an apostrophe, which this program takes off again when it reads the file.
    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        spreadsheet::write_csv(self.lines(), out)
    }

    /// Writes the organiser's sheet to `out`, and a workbook for each person and round into
    /// `folder`. It writes all of them or none, and never over another file. `out` is a workbook if
    /// it ends in .xlsx, and otherwise CSV.
    ///
    /// It returns what the organiser should know about people's sheets, in whole sentences.
    pub fn write(&self, out: impl AsRef<Path>, folder: impl AsRef<Path>) -> Result<Vec<String>> {
        let (out, folder) = (out.as_ref(), folder.as_ref().to_owned());
        let files = RunFiles::default().creates("`out`", [out]);
        files.writes_in("people's sheets", Some(&folder), "xlsx").refuse_overwrite()?;
        self.write_all(Some(out), Some(&folder), || Ok(()))
    }

    /// As [`Self::write`], without the organiser's sheet.
    pub fn write_sheets(&self, folder: impl AsRef<Path>) -> Result<Vec<String>> {
        self.write_all(None, Some(folder.as_ref()), || Ok(()))
    }

    /// No file appears unless `last_step` succeeds, which runs once they are all ready.
    pub(crate) fn write_all(
        &self,
        out: Option<&Path>,
        folder: Option<&Path>,
        last_step: impl FnOnce() -> Result<()>,
    ) -> Result<Vec<String>> {
        Batch::refuse_taken(out)?;
        let sheets = folder.map(|it| Ok::<_, Error>((Workbooks::new(self)?, it))).transpose()?;
        // The lock outlives the batch, so that a folder which it made is empty when it is removed.
        let _lock = folder.map(FolderLock::new).transpose().map_err(|error| {
            error
                .fix("give the sheets a new folder of their own, in a place that can be written to")
        })?;
        let (batch, mut remarks) = (Batch::default(), Vec::new());
        if let Some((workbooks, folder)) = sheets {
            let paths: Vec<PathBuf> =
                workbooks.file_names().iter().map(|name| folder.join(name)).collect();
            Batch::refuse_taken(&paths)?;
            refuse_other_workbooks(folder)?;
            for (path, bytes) in paths.iter().zip(workbooks.contents(|_, _| None)) {
                batch.add_bytes(path, bytes?)?;
            }
            let count = counted(paths.len() as u64, "sheet", "sheets");
            remarks.push(format!("Wrote {count} in {}.", folder.display()));
            remarks.extend(workbooks.remarks());
        }
        out.iter().try_for_each(|path| spreadsheet::add_table(&batch, path, self.lines()))?;
        last_step()?;
        batch.create().map(|()| remarks)
    }
}

/// Every workbook of the folder is sent out and read back, so one of another draw must not be there.
fn refuse_other_workbooks(folder: &Path) -> Result<()> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let names = entries.map(|entry| PathBuf::from(entry.file_name()));
    let Some(other) = names.filter(|name| is_named_as_workbook(name)).min() else { return Ok(()) };
    let other = quoted(&other.to_string_lossy());
    Err(Error::new(format!("{other} exists already, and would be mixed up with the new sheets"))
        .in_file(folder.display())
        .fix("give the sheets a folder of their own"))
}
