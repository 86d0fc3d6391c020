//! The digests that tie a receipt to its files, and to its own content.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use serde_json::Value;
use sha2::{Digest, Sha256};

/// The field that holds the digest of all the others.
pub(super) const SEAL: &str = "sha256";
pub(super) const LF: &[u8] = b"\n";
pub(super) const CRLF: &[u8] = b"\r\n";

/// The digest of every field but the seal, whatever their order and layout. It shows an accidental
/// edit, but anybody can work it out again, so it is no signature.
pub(super) fn seal(document: &Value) -> String {
    let mut content = document.clone();
    if let Some(fields) = content.as_object_mut() {
        fields.remove(SEAL);
        fields.iter_mut().filter(|(name, _)| *name != "schema").for_each(|it| to_floats(it.1));
    }
    content.sort_all_objects();
    hex::encode(Sha256::digest(content.to_string()))
}

/// A tool that rewrites JSON may turn 1.0 into 1.
fn to_floats(value: &mut Value) {
    match value {
        Value::Number(number) => *value = number.as_f64().into(),
        Value::Array(items) => items.iter_mut().for_each(to_floats),
        Value::Object(fields) => fields.values_mut().for_each(to_floats),
        _ => {}
    }
}

/// The SHA-256 that a text file would have if its lines ended in `end`, as a checkout may make
/// them. Like Git, this takes a file with a zero byte for one that is not text.
pub(super) fn with_line_ends(path: &Path, end: &[u8]) -> io::Result<Option<String>> {
    let (mut file, mut digest) = (BufReader::new(File::open(path)?), Sha256::new());
    let mut line = Vec::new();
    while file.read_until(b'\n', &mut line)? > 0 {
        if line.contains(&0) {
            return Ok(None);
        }
        match line.strip_suffix(CRLF).or(line.strip_suffix(LF)) {
            Some(text) => [text, end].iter().for_each(|part| digest.update(part)),
            None => digest.update(&line),
        }
        line.clear();
    }
    Ok(Some(hex::encode(digest.finalize())))
}

/// For text with both kinds of line end, its digest with LF alone, since no checkout gives its
/// own digest `sha256` back.
pub(super) fn of_mixed_text(path: &Path, sha256: &str) -> io::Result<Option<String>> {
    let Some(plain) = with_line_ends(path, LF)?.filter(|it| it != sha256) else { return Ok(None) };
    Ok(with_line_ends(path, CRLF)?.filter(|it| it != sha256).and(Some(plain)))
}
