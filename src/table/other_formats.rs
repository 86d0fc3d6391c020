//! Formats that cannot be read, recognised so that the error can say what to do instead.

use super::spelling::listed;
use crate::base::error::{Error, Result};

const SAVE: &str = "save it as CSV in UTF-8, JSON lines or .xlsx";
const UNPACK: &str = "unpack it, and give the table inside; only gzip is unpacked for you";
const FROM_R: &str = "in R, run write.csv(readRDS(\"FILE\"), \"data.csv\", row.names = FALSE)";
const FROM_R_DATA: &str =
    "in R, run write.csv(get(load(\"FILE\")[1]), \"data.csv\", row.names = FALSE)";
const FROM_PYTHON: &str = "load it with pandas, and run frame.to_csv(\"data.csv\", index=False)";
const EXPORT: &str = "export it as CSV from the program that wrote it";

/// How a file starts, what it is then, and the fix.
#[rustfmt::skip]
const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"\xd0\xcf\x11\xe0", "an old .xls workbook, or one with a password", SAVE),
    (b"PARE\x15", "an encrypted Parquet file", FROM_PYTHON),
    (b"ARROW1\0", "an Arrow or Feather file", FROM_PYTHON),
    (b"FEA1\0", "an Arrow or Feather file", FROM_PYTHON),
    (b"\x80\x02c", "a Python pickle", FROM_PYTHON),
    (b"\x80\x03c", "a Python pickle", FROM_PYTHON),
    (b"\x80\x04\x95", "a Python pickle", FROM_PYTHON),
    (b"\x80\x05\x95", "a Python pickle", FROM_PYTHON),
    (b"\x93NUMPY", "a NumPy array", FROM_PYTHON),
    (b"\x89HDF", "an HDF5 file", FROM_PYTHON),
    (b"X\n\0\0\0", "an R .rds file", FROM_R),
    (b"RDX2\n", "an R .RData file", FROM_R_DATA),
    (b"RDX3\n", "an R .RData file", FROM_R_DATA),
    (b"$FL2", "an SPSS .sav file", EXPORT),
    (b"$FL3", "an SPSS .sav file", EXPORT),
    (b"<stata_dta>", "a Stata .dta file", EXPORT),
    (b"\x72\x02\x01\0", "a Stata .dta file", EXPORT),
    (b"\x73\x02\x01\0", "a Stata .dta file", EXPORT),
    (b"\0\0\0\0\0\0\0\0\0\0\0\0\xc2\xea\x81\x60", "a SAS data set", EXPORT),
    (b"HEADER RECORD*******LIB", "a SAS transport file", EXPORT),
    (b"MATLAB 5.0", "a MATLAB file", EXPORT),
    (b"MATLAB 7.3", "a MATLAB file", EXPORT),
    (b"SQLite format 3\0", "an SQLite database", EXPORT),
    (b"%PDF-", "a PDF", SAVE),
    (b"<?xml ", "an XML document", SAVE),
    (b"<!DOCTYPE ", "a web page", SAVE),
    (b"<!doctype ", "a web page", SAVE),
    (b"<html", "a web page", SAVE),
    (b"<table", "a web page", SAVE),
    (b"\xff\xfe\0\0", "UTF-32 text", SAVE),
    (b"\0\0\xfe\xff", "UTF-32 text", SAVE),
    (b"\x28\xb5\x2f\xfd", "packed with zstd", UNPACK),
    (b"\xfd7zXZ", "packed with xz", UNPACK),
    (b"7z\xbc\xaf", "a 7-Zip archive", UNPACK),
    (b"Rar!\x1a", "a RAR archive", UNPACK),
    (b"PK\x05\x06", "an empty zip archive", SAVE),
    (b"\x1f\x8b", "packed with gzip twice", UNPACK),
];

/// A part that a zip file has, and what the file is then.
const ZIP_PARTS: [(&str, &str); 5] = [
    ("content.xml", "an OpenDocument file, such as an .ods spreadsheet"),
    ("xl/workbook.bin", "a binary .xlsb workbook"),
    ("Index/Document.iwa", "a Numbers spreadsheet"),
    ("word/document.xml", "a Word document"),
    ("ppt/presentation.xml", "a PowerPoint presentation"),
];

/// How many bytes [`refuse`] needs.
pub(super) const SIGNATURE_BYTES: usize = 512;

pub(super) fn refuse(start: &[u8], name: &str) -> Result<()> {
    let has_at =
        |offset: usize, mark: &[u8]| start.get(offset..).is_some_and(|rest| rest.starts_with(mark));
    let (what, fix) = match SIGNATURES.iter().find(|signature| has_at(0, signature.0)) {
        Some(&(_, what, fix)) => (what, fix),
        None if has_at(0, b"BZh") && has_at(4, b"1AY&SY") => ("packed with bzip2", UNPACK),
        None if has_at(257, b"ustar\0") || has_at(257, b"ustar  \0") => ("a tar archive", UNPACK),
        None => return Ok(()),
    };
    Err(Error::new(format!("it is {what}")).fix(fix.replace("\"FILE\"", &format!("{name:?}"))))
}

/// Refuses a zip file with these `parts`, unless it may be an .xlsx workbook.
pub(super) fn refuse_zip(parts: &[String]) -> Result<()> {
    let has =
        |name: &str| parts.iter().any(|part| part.replace('\\', "/").eq_ignore_ascii_case(name));
    if let Some((_, what)) = ZIP_PARTS.iter().find(|part| has(part.0)) {
        return Err(Error::new(format!("it is {what}")).fix(SAVE));
    } else if has("_rels/.rels") || has("xl/workbook.xml") {
        return Ok(());
    }
    Err(Error::new(format!("it is a zip archive that holds {}", listed(parts, 5))).fix(UNPACK))
}

pub(super) fn no_workbook() -> Error {
    Error::new("a sheet is named, but this is not an .xlsx workbook").fix("leave out --sheet")
}
