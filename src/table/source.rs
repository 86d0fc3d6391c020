//! From a file's bytes to its format: digest, gzip, encoding.

use std::io::{self, Cursor, Read};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::read::MultiGzDecoder;
use sha2::{Digest, Sha256};

use super::draft::Draft;
use super::{delimited, json, limits, workbook};
use crate::base::error::{Error, ErrorKind, Result};

/// The format and the separator are told from this much of a file.
const START_BYTES: usize = if cfg!(test) { 1 << 12 } else { 1 << 17 };

type Stream<'a> = Box<dyn Read + Send + 'a>;

/// Reads `file` into `draft`, and returns the SHA-256 of its bytes. Names play no part: a pipe
/// has none, and exports are often misnamed.
pub(super) fn read(
    file: impl Read + Send,
    sheet: Option<&str>,
    draft: &mut Draft,
) -> Result<String> {
    let (mut digest, packed) = (Sha256::new(), AtomicU64::new(0));
    let watched = Watched(file, |bytes: &[u8]| {
        digest.update(bytes);
        packed.fetch_add(bytes.len() as u64, Relaxed);
        Ok(())
    });
    let (start, mut stream) = peek(Box::new(watched))?;
    if start.starts_with(b"\x1f\x8b") {
        stream = Box::new(MultiGzDecoder::new(stream));
    }
    let mut unpacked = 0;
    let limited = Watched(stream, |bytes: &[u8]| {
        unpacked += bytes.len() as u64;
        match unpacked {
            _ if limits::is_bomb(packed.load(Relaxed), unpacked) => Err(limits::bomb()),
            _ if unpacked > limits::TEXT_BYTES => Err(limits::too_large(limits::TEXT_BYTES)),
            _ => Ok(()),
        }
    });
    read_unpacked(Box::new(limited), sheet, draft)?;
    Ok(digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

fn read_unpacked(stream: Stream<'_>, sheet: Option<&str>, draft: &mut Draft) -> Result<()> {
    let (start, mut stream) = peek(stream)?;
    if start.starts_with(b"PK\x03\x04") {
        return workbook::read(&mut stream, sheet, draft);
    }
    refuse_other_formats(&start)?;
    if sheet.is_some() {
        return Err(Error::new("a sheet is named, but this is not an .xlsx workbook")
            .fix("leave out --sheet"));
    }
    let unmarked_utf16 = match start[..] {
        [1..0x80, 0, 1..0x80, 0, ..] => Some(encoding_rs::UTF_16LE),
        [0, 1..0x80, 0, 1..0x80, ..] => Some(encoding_rs::UTF_16BE),
        _ => None,
    };
    let mut text = DecodeReaderBytesBuilder::new()
        .encoding(unmarked_utf16)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(stream);
    let mut start = Vec::new();
    append(&mut text, START_BYTES, &mut start)?;
    if json::starts(&start) {
        return json::read(start, &mut text, draft);
    }
    delimited::read(start, &mut text, draft)
}

fn refuse_other_formats(start: &[u8]) -> Result<()> {
    const KNOWN: [(&[u8], &str); 9] = [
        (b"\xd0\xcf\x11\xe0", "an old .xls workbook, or one with a password"),
        (b"PAR1\x15", "a Parquet file"),
        (b"%PDF-", "a PDF"),
        (b"SQLite format", "an SQLite database"),
        (b"\x28\xb5\x2f\xfd", "packed with zstd"),
        (b"\xfd7zXZ", "packed with xz"),
        (b"BZh91AY", "packed with bzip2"),
        (b"\x1f\x8b", "packed with gzip twice"),
        (b"\xff\xfe\0\0", "UTF-32 text"),
    ];
    match KNOWN.iter().find(|(magic, _)| start.starts_with(magic)) {
        Some((_, what)) => {
            Err(Error::new(format!("it is {what}")).fix("save it as CSV in UTF-8, JSONL or .xlsx"))
        }
        None => Ok(()),
    }
}

/// The first bytes of `stream`, and the stream with them put back.
fn peek(mut stream: Stream<'_>) -> Result<(Vec<u8>, Stream<'_>)> {
    let mut start = Vec::new();
    append(&mut stream, 16, &mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(stream))))
}

/// Adds up to `wanted` bytes to `buffer`; fewer means that the stream has ended.
pub(super) fn append(stream: &mut dyn Read, wanted: usize, buffer: &mut Vec<u8>) -> Result<usize> {
    stream.take(wanted as u64).read_to_end(buffer).map_err(unreadable)
}

pub(super) fn unreadable(cause: io::Error) -> Error {
    cause.downcast().unwrap_or_else(|cause| {
        Error::new(format!("cannot read it: {cause}"))
            .of_kind(ErrorKind::Io)
            .fix("check the path, and that the file is whole")
    })
}

/// Shows the bytes that pass to a function, which may stop the reading.
struct Watched<R, F>(R, F);

impl<R: Read, F: FnMut(&[u8]) -> Result<()>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        (self.1)(&buffer[..length]).map_err(io::Error::other)?;
        Ok(length)
    }
}
