//! From a file's bytes to its format: digest, gzip, encoding.

use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use flate2::read::MultiGzDecoder;
use sha2::{Digest, Sha256};

use super::bytes::{append, unreadable};
use super::column_builder::ColumnBuilder;
use super::draft::Draft;
use super::other_formats::no_workbook;
use super::row::BYTE_ORDER_MARK;
use super::{ReadOptions, delimited, imrmc, json, limits, other_formats, parquet, workbook};
use crate::base::encoding::Encoding;
use crate::base::error::Result;

/// The format and the separator are told from this much of a file.
const START_BYTES: usize = if cfg!(test) { 1 << 12 } else { 1 << 17 };
const ZIP_START: &[u8] = b"PK\x03\x04";

type Stream<'a> = Box<dyn Read + Send + 'a>;

/// Refuses a file that is too large for its format, without the wait of reading up to the limit.
pub(super) fn check_file_size(mut file: &File) -> Result<()> {
    let size = file.metadata().map_or(0, |metadata| metadata.len());
    if size <= limits::WORKBOOK_BYTES {
        return Ok(());
    }
    let mut start = Vec::new();
    append(&mut file, ZIP_START.len(), &mut start)?;
    file.rewind().map_err(unreadable)?;
    let most = if start == ZIP_START { limits::WORKBOOK_BYTES } else { limits::TEXT_BYTES };
    limits::check_size(size, size, most)
}

/// Reads `file` into `draft`, and returns its columns and the SHA-256 of its bytes. The file's name
/// plays no part, because a pipe has none and exports are often misnamed.
pub(super) fn read(
    file: impl Read + Send,
    options: &ReadOptions,
    draft: &mut Draft,
) -> Result<(Vec<ColumnBuilder>, String)> {
    let (mut digest, packed) = (Sha256::new(), AtomicU64::new(0));
    let watched = Watched(file, |bytes: &[u8]| {
        digest.update(bytes);
        packed.fetch_add(bytes.len() as u64, Relaxed);
        Ok(())
    });
    let (start, mut stream) = peek(Box::new(watched))?;
    let is_packed = start.starts_with(b"\x1f\x8b");
    if is_packed {
        stream = Box::new(MultiGzDecoder::new(stream));
    }
    let mut unpacked = 0;
    let mut limited = Watched(stream, |bytes: &[u8]| {
        unpacked += bytes.len() as u64;
        limits::check_size(packed.load(Relaxed), unpacked, limits::TEXT_BYTES)
    });
    // Unpacking is much quicker than parsing, so the ratio is checked before any row is parsed.
    let mut ahead = Vec::new();
    if is_packed {
        append(&mut limited, limits::ANY_RATIO_BYTES as usize + 1, &mut ahead)?;
    }
    let columns = read_unpacked(Box::new(Cursor::new(ahead).chain(limited)), options, draft)?;
    Ok((columns, hex::encode(digest.finalize())))
}

fn read_unpacked(
    stream: Stream<'_>,
    options: &ReadOptions,
    draft: &mut Draft,
) -> Result<Vec<ColumnBuilder>> {
    let sheet = options.sheet.as_deref();
    let (start, mut text) = peek(stream)?;
    if start.starts_with(ZIP_START) {
        return workbook::read(&mut text, sheet, draft);
    }
    other_formats::refuse(&start, &draft.origin.name)?;
    // Among several files, the sheet is that of each workbook.
    if sheet.is_some() && draft.origin.among.is_none() {
        return Err(no_workbook());
    }
    if parquet::starts(&start) {
        return parquet::read(&mut text, draft);
    }
    let encoding = Encoding::of(&start, options.encoding);
    if encoding != Encoding::UTF_8 {
        let mut bytes = Vec::new();
        append(&mut text, usize::MAX, &mut bytes)?;
        text = Box::new(Cursor::new(encoding.decode(&bytes, 1)?.into_owned()));
    } else if start.iter().take(2).any(|&byte| byte == 0) {
        // UTF-16 that lacks its mark is often valid UTF-8, with a zero byte beside each letter.
        return Err(encoding.mismatch(1));
    }
    let mut start = Vec::new();
    append(&mut text, START_BYTES, &mut start)?;
    let start = start.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&start).to_vec();
    let start = imrmc::with_header(&start).unwrap_or(start);
    if json::starts(&start) {
        return json::read(start, &mut text, &options.map, draft);
    }
    delimited::read(start, &mut text, draft)
}

/// The first bytes of `stream`, and the stream with them put back.
fn peek(mut stream: Stream<'_>) -> Result<(Vec<u8>, Stream<'_>)> {
    let mut start = Vec::new();
    append(&mut stream, other_formats::SIGNATURE_BYTES, &mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(stream))))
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
