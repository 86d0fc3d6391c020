//! Reading small text files, and writing any file whole or not at all.

use std::fs;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use crate::error::{Error, Result};

/// Far above any policy, grid or stored result, and low enough to refuse an endless device quickly.
const MAX_TEXT_BYTES: u64 = 1 << 30;

/// Reads a settings or results file: UTF-8, UTF-16 with a byte-order mark, or Windows-1252.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    fs::File::open(path)
        .and_then(|file| file.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|cause| {
            Error::new(format!("cannot read it: {cause}"))
                .in_file(path.display())
                .fix("check the path")
        })?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(Error::new("it is larger than 1 GiB")
            .in_file(path.display())
            .fix("check the path"));
    }
    let encoding = match std::str::from_utf8(&bytes) {
        Ok(_) => encoding_rs::UTF_8,
        Err(_) => encoding_rs::WINDOWS_1252,
    };
    // A byte-order mark overrides the encoding given here.
    Ok(encoding.decode(&bytes).0.into_owned())
}

/// Parses a stored JSON file; `what` says what it should be.
pub(crate) fn parse_json<T: serde::de::DeserializeOwned>(
    text: &str,
    path: &Path,
    what: &str,
) -> Result<T> {
    serde_json::from_str(text).map_err(|fault| {
        let message = fault.to_string();
        let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
        let error = Error::new(format!("this is not {what}: {cause}")).in_file(path.display());
        error.at_line(fault.line().max(1) as u64).fix("give the file as aided wrote it")
    })
}

/// Writes `bytes` to `path` atomically.
pub(crate) fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |out| out.write_all(bytes.as_ref()))
}

/// Fills a temporary file beside `path` and renames it, so a failure leaves the old file whole.
/// Missing folders are made.
pub(crate) fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    replace(path, fill).map_err(|cause| {
        Error::new(format!("cannot write it: {cause}"))
            .in_file(path.display())
            .fix("choose a place that can be written to and has room")
    })
}

fn replace(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    // A device or a pipe, such as /dev/stdout, must be written to and never renamed over.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        let mut out = BufWriter::new(fs::OpenOptions::new().write(true).open(path)?);
        return fill(&mut out).and_then(|()| out.flush());
    }
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let folder =
        path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    // `File::create_new` gives the permissions that the user's umask asks for.
    let draft = tempfile::Builder::new()
        .prefix(".aided-")
        .make_in(folder, |at| fs::File::create_new(at))?;
    let mut out = BufWriter::new(draft);
    fill(&mut out)?;
    let draft = out.into_inner().map_err(io::IntoInnerError::into_error)?;
    draft.as_file().sync_all()?;
    draft.persist(&path)?;
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_failed_write_leaves_the_old_file_and_no_litter() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results.json");
        write(&path, "old").unwrap();
        let failed = write_with(&path, |out| {
            out.write_all(b"half")?;
            Err(io::Error::other("disk full"))
        });
        assert!(failed.unwrap_err().to_string().contains("disk full"));
        assert_eq!(read_text(&path).unwrap(), "old");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
