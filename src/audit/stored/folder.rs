//! The folder of `--out`: saving results there without losing earlier ones.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::{Path, PathBuf};

use crate::audit::{AuditResults, Progress};
use crate::base::error::{Error, Result};
use crate::base::files::Batch;

pub(in crate::audit) const JSON_NAME: &str = "results.json";
pub(in crate::audit) const CSV_NAME: &str = "results.csv";
/// What `--extend` goes on from. The figures of the results are rounded, and would not do.
pub(in crate::audit) const SUMS_NAME: &str = "results.sums.json";

type Writer = fn(&AuditResults, &mut dyn Write) -> io::Result<()>;

/// The JSON comes last, so that its presence means that the run finished.
const FILES: [(&str, Writer); 2] =
    [(CSV_NAME, AuditResults::write_csv), (JSON_NAME, AuditResults::write_json)];

impl AuditResults {
    /// The files that hold the results in `folder`.
    pub(crate) fn files(folder: &Path) -> [PathBuf; 3] {
        [CSV_NAME, JSON_NAME, SUMS_NAME].map(|name| folder.join(name))
    }

    /// Whether a file that starts so is one that a run keeps in its folder.
    pub(crate) fn is_stored(start: &str) -> bool {
        start.starts_with("block,claim,cell_id,")
            || ["audit", "shard"].iter().any(|kind| crate::base::is_document(start, kind))
    }

    /// Writes the results and their sums. If the folder held different ones, returns the folder that keeps them.
    pub(crate) fn save(&self, progress: &Progress, folder: &Path) -> Result<Option<PathBuf>> {
        let would_lose = FILES.iter().any(|(name, write)| {
            let path = folder.join(name);
            path.is_file() && self.compare_with(&path, *write).is_err()
        });
        let batch = Batch::default();
        batch.add(&folder.join(SUMS_NAME), |out| progress.write_json(out))?;
        for (name, write) in FILES {
            batch.add(&folder.join(name), |out| write(self, out))?;
        }
        let earlier = would_lose.then(|| set_aside(folder)).transpose().map_err(|cause| {
            Error::new(format!("cannot move its earlier results aside: {cause}"))
                .in_file(folder.display())
                .fix("move them yourself, or choose another --out")
        })?;
        batch.replace().map(|()| earlier)
    }

    /// Succeeds only if the file holds the very bytes that `write` gives.
    fn compare_with(&self, path: &Path, write: Writer) -> io::Result<()> {
        let mut comparison = BufWriter::new(Comparison(BufReader::new(File::open(path)?)));
        write(self, &mut comparison)?;
        let Comparison(mut rest) = comparison.into_inner()?;
        if rest.fill_buf()?.is_empty() { Ok(()) } else { Err(io::ErrorKind::InvalidData.into()) }
    }
}

/// A writer that fails at the first byte that differs from the file's.
struct Comparison(BufReader<File>);

impl Write for Comparison {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut stored = vec![0; bytes.len()];
        io::Read::read_exact(&mut self.0, &mut stored)?;
        if stored == bytes { Ok(bytes.len()) } else { Err(io::ErrorKind::InvalidData.into()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Copies the results into a new folder `earlier-N`. Unlike a rename, a copy leaves links and
/// permissions in place for the new results.
fn set_aside(folder: &Path) -> io::Result<PathBuf> {
    let mut number = 1;
    let earlier = loop {
        let earlier = folder.join(format!("earlier-{number}"));
        match fs::create_dir(&earlier) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => number += 1,
            made => break made.map(|()| earlier)?,
        }
    };
    for name in [CSV_NAME, JSON_NAME, SUMS_NAME].iter().filter(|name| folder.join(name).is_file()) {
        let mut original = File::open(folder.join(name))?;
        let mut copy = File::create_new(earlier.join(name))?;
        copy.set_permissions(original.metadata()?.permissions())?;
        io::copy(&mut original, &mut copy)?;
        copy.sync_all()?;
    }
    Ok(earlier)
}
