//! Reading small text files, and writing any file whole or not at all.

mod batch;
mod destination;
mod identity;
mod lock;
mod overwrite;
mod unfinished;

use std::collections::HashMap;
use std::fs;
use std::io::{self, BufRead, Read, Write};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

pub(crate) use self::batch::Batch;
use self::destination::Destination;
use self::identity::Identity;
pub(crate) use self::lock::FolderLock;
pub(crate) use self::overwrite::RunFiles;
#[cfg(feature = "cli")]
pub(crate) use self::unfinished::remove_on_interrupt;
use crate::base::encoding::{self, Encoding};
use crate::base::error::{Error, ErrorKind, Result};

/// Far above any policy, grid or stored result, and low enough to refuse an endless device quickly.
const MAX_TEXT_BYTES: u64 = 1 << 30;

/// Reads a settings or results file.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let text = fs::File::open(path).map_err(unreadable).and_then(read_text_from);
    text.map_err(|error| error.in_file(path.display()))
}

/// As [`read_text`], from any stream of bytes.
pub(crate) fn read_text_from(stream: impl Read) -> Result<String> {
    Ok(encoding::decode(&read_bytes(stream)?)?.into_owned())
}

/// As [`read_text`], for a file that `--encoding` applies to.
pub(crate) fn read_encoded_text(path: &Path, declared: Option<Encoding>) -> Result<String> {
    let bytes = fs::File::open(path).map_err(unreadable).and_then(read_bytes);
    let text = bytes.and_then(|bytes| {
        let encoding = Encoding::of(&bytes, declared);
        let text = encoding.decode(&bytes, 1)?;
        // UTF-16 that lacks its mark is often valid UTF-8, with a zero byte beside each letter.
        if text.contains('\0') { Err(encoding.mismatch(1)) } else { Ok(text.into_owned()) }
    });
    text.map_err(|error| error.in_file(path.display()))
}

fn read_bytes(stream: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(MAX_TEXT_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() as u64 > MAX_TEXT_BYTES {
        return Err(Error::new("it is larger than 1 GiB").fix("check the path"));
    }
    Ok(bytes)
}

fn unreadable(cause: io::Error) -> Error {
    Error::new(format!("cannot read it: {cause}")).of_kind(ErrorKind::Io).fix("check the path")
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

/// Writes one file, as a [`Batch`] does.
pub(crate) fn write_with(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let batch = Batch::default();
    batch.add(path, fill)?;
    batch.replace()
}

/// As [`write_with`], for work that can fail in other ways than by writing.
pub(crate) fn write_while(
    path: &Path,
    work: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let mut failure = None;
    let written = write_with(path, |out| {
        work(out).map_err(|error| {
            let cause = io::Error::other(error.message());
            failure = Some(error).filter(|it| it.kind() != ErrorKind::Io || it.file().is_some());
            cause
        })
    });
    failure.map_or(written, Err)
}

/// The SHA-256 of a file, in hex. A pipe or a device is refused, since it could not be read again.
pub(crate) fn sha256(path: &Path) -> Result<String> {
    if is_stream(path) {
        let error = Error::new("it is a pipe or a device").in_file(path.display());
        return Err(error.fix("save it as a file, so that it can be read again"));
    }
    let digest = || {
        let (mut file, mut digest) = (io::BufReader::new(fs::File::open(path)?), Sha256::new());
        while let bytes @ [_, ..] = file.fill_buf()? {
            digest.update(bytes);
            let length = bytes.len();
            file.consume(length);
        }
        Ok(hex::encode(digest.finalize()))
    };
    digest().map_err(|cause| unreadable(cause).in_file(path.display()))
}

/// The way to `path` from the folder of `from`, with `/` between its parts on every system.
pub(crate) fn relative_to(path: &Path, from: &Path) -> Result<String> {
    let path = located(path)?;
    let relative = pathdiff::diff_paths(&path, folder_of(from)?).unwrap_or(path);
    Ok(relative.display().to_string().replace(std::path::MAIN_SEPARATOR, "/"))
}

/// `path` from the root. Links among the folders are followed, but a file that is itself a link
/// keeps its own name.
pub(crate) fn located(path: &Path) -> Result<PathBuf> {
    Ok(folder_of(path)?.join(path.file_name().unwrap_or_default()))
}

fn folder_of(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    destination::resolve(path.parent().unwrap_or(&path), |_| Ok(()))
}

/// The first two of `paths` that lead to one file, by any spelling or link. `-` is standard input.
pub(crate) fn first_repeat(paths: &[PathBuf]) -> Option<[&PathBuf; 2]> {
    let mut firsts = HashMap::new();
    paths.iter().find_map(|path| {
        let identity = match path == Path::new("-") {
            true => Identity::of_stream(io::stdin()),
            false => Identity::of(path),
        };
        let first =
            firsts.insert(identity.unwrap_or_else(|| Identity::Path(path.clone())), path)?;
        Some([first, path])
    })
}

/// Whether `path` leads to an open descriptor, a pipe or a device.
pub(crate) fn is_stream(path: &Path) -> bool {
    matches!(Destination::look_up(path), Ok(Destination::Descriptor(_) | Destination::Special(_)))
}

fn unwritable(path: &Path, cause: &io::Error) -> Error {
    Error::new(format!("cannot write it: {cause}"))
        .of_kind(ErrorKind::Io)
        .in_file(path.display())
        .fix("choose a place that can be written to and has room")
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
