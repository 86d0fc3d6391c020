//! The files that arguments stand for, when one is a folder or a pattern that no shell expanded.

use std::path::{Path, PathBuf};

use crate::base::error::{Error, ErrorKind, Result};

/// The extensions of tables.
pub(super) const TABLES: [&str; 11] =
    ["csv", "tsv", "txt", "dat", "xlsx", "json", "jsonl", "ndjson", "imrmc", "parquet", "gz"];

/// What lies beside tables in a folder. Any other file is read, so that no table is passed over in silence.
const NO_TABLES: [&str; 16] = [
    "yaml", "yml", "md", "html", "xml", "pdf", "docx", "svg", "png", "jpg", "jpeg", "db", "ini",
    "py", "r", "sh",
];

/// `arguments` with the files of each folder and pattern in its place, in order of name.
pub(crate) fn expand(arguments: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for argument in arguments {
        let is_pattern = !argument.exists() && argument.to_string_lossy().contains(['*', '?', '[']);
        let found = if is_pattern { matches(argument) } else { Ok(vec![argument.clone()]) };
        for path in found.map_err(|error| error.in_file(argument.display()))? {
            match path.is_dir() {
                true => {
                    files.extend(tables_in(&path).map_err(|error| error.in_file(path.display()))?)
                }
                false => files.push(path),
            }
        }
    }
    let first = files.first().cloned();
    files.retain(|file| !is_lock(file));
    match first.filter(|_| files.is_empty()) {
        Some(lock) => Err(Error::new("it is the lock file of a workbook that is open")
            .in_file(lock.display())
            .fix("name the workbook itself")),
        None => Ok(files),
    }
}

/// Excel and LibreOffice keep one of these beside each file that is open.
fn is_lock(path: &Path) -> bool {
    ["~$", ".~lock."].iter().any(|start| name(path).starts_with(start))
}

fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn matches(pattern: &Path) -> Result<Vec<PathBuf>> {
    let options = glob::MatchOptions {
        case_sensitive: cfg!(unix),
        require_literal_leading_dot: true,
        ..glob::MatchOptions::new()
    };
    let found = glob::glob_with(&pattern.to_string_lossy(), options).into_iter().flatten();
    let found = found.collect::<Result<Vec<_>, _>>().map_err(unlisted)?;
    match found.is_empty() {
        true => Err(Error::new("no file matches it").of_kind(ErrorKind::Io).fix("check the path")),
        false => Ok(found),
    }
}

fn tables_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let (inner, files): (Vec<_>, Vec<_>) = entries(folder)?.into_iter().partition(|it| it.is_dir());
    for inner in inner {
        if entries(&inner)?.iter().any(|entry| entry.is_file()) {
            let cause = format!("its folder {} may hold tables too", inner.display());
            return Err(
                Error::new(cause).fix("name the files to read, as with a pattern such as `*.csv`")
            );
        }
    }
    match files.is_empty() {
        true => Err(Error::new("the folder holds no table").fix("check the path")),
        false => Ok(files),
    }
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = folder.read_dir().and_then(|all| all.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(unlisted)?;
    paths.retain(|path| {
        let name = name(path);
        let is_other = name.rsplit_once('.').is_some_and(|it| NO_TABLES.contains(&it.1));
        !(is_other || is_lock(path) || name.starts_with('.') || name.starts_with("readme"))
    });
    paths.sort();
    Ok(paths)
}

fn unlisted(cause: impl std::fmt::Display) -> Error {
    Error::new(format!("cannot list its files: {cause}"))
        .of_kind(ErrorKind::Io)
        .fix("check the path")
}
