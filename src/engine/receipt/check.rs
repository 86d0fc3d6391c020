//! Holding a receipt against its files, and against a fresh gate of them.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::digests::{CRLF, LF, SEAL, seal, with_line_ends};
use super::{FileRole, GateRecord, KIND, ReceiptFile, Request, VERSION, to_json};
use crate::audit::{Provisos, Verification, differences};
use crate::base::encoding::Encoding;
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::engine::document::Preamble;
use crate::engine::{Data, Opened, Options, Policy, SealedOn, Verdict};
use crate::table::{Dropped, Join, NamedFile};

/// A larger file is the results of an audit, and is not parsed here as well.
const MOST_BYTES: u64 = 16 << 20;

/// What another version is held to. It may list its settings and declarations in another way.
const OUTCOME: [&str; 3] = ["verdict", "confidence", "rules"];

/// A receipt's fields are read by name, so that one which is there twice is refused. Different
/// programs would read different copies.
#[derive(Deserialize)]
struct Recorded {
    version: String,
    verdict: Value,
}

/// Returns `None` if the file is no receipt.
pub(crate) fn verify_if_receipt(path: &Path) -> Result<Option<Verification>> {
    if !path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MOST_BYTES) {
        return Ok(None);
    }
    let text = files::read_text(path)?;
    match serde_json::from_str::<Preamble>(&text) {
        Ok(preamble) if preamble.kind == KIND => preamble.refuse_later_format(path)?,
        _ => return Ok(None),
    }
    let request: Request = files::parse_json(&text, path, "a receipt")?;
    let stored: Value = files::parse_json(&text, path, "a receipt")?;
    let Recorded { version, verdict } = files::parse_json(&text, path, "a receipt")?;
    let (folder, other_version) = (path.parent().unwrap_or(path), other_version(&version));
    let mut faults: Vec<String> =
        request.inputs.iter().filter_map(|file| change_in(file, folder)).collect();
    let (mut provisos, mut unlike) = (provisos_of(&stored, &[]), Vec::new());
    match gate_again(&request, folder, &version) {
        Ok((mut fresh, dropped)) => {
            if faults.is_empty() {
                // These show even what a receipt of an earlier version did not record.
                provisos = provisos_of(&fresh, &dropped);
            }
            // Version 0.1.0 listed no terms.
            for rule in
                fresh["rules"].as_array_mut().into_iter().flatten().filter(|_| version == "0.1.0")
            {
                rule.as_object_mut().map(|fields| fields.shift_remove("terms"));
            }
            let mut kept = serde_json::Map::new();
            if let Some(fields) = fresh.as_object_mut() {
                fields.retain(|name, _| other_version.is_none() || OUTCOME.contains(&&**name));
                // The other fields of the receipt are not worked out by a gate.
                kept.extend(
                    fields.keys().filter_map(|it| Some((it.clone(), stored.get(it)?.clone()))),
                );
            }
            unlike.extend(differences(&kept.into(), &fresh).iter().map(ToString::to_string));
        }
        Err(error) => {
            let place = error.file().map_or(String::new(), |file| format!("{file}: "));
            unlike.push(format!("the files cannot be gated again: {place}{}", error.message()));
        }
    }
    if stored[SEAL] != seal(&stored) {
        faults
            .push(format!("the receipt has been edited, since its own `{SEAL}` does not match it"));
    }
    let reason = other_version.filter(|_| faults.is_empty() && !unlike.is_empty()).map(|which| {
        format!(
            "It was made by {which} version of aided, {version}, and this is {VERSION}. Its files are unchanged, but this version judges them otherwise. Gate them again for a new receipt."
        )
    });
    let found = [faults, unlike].concat();
    let recorded = Verdict::deserialize(verdict).ok();
    Ok(Some(Verification::of_receipt(path, recorded, provisos, found, reason)))
}

/// How `version` stands to this one, unless it is this one or no version at all.
fn other_version(version: &str) -> Option<&'static str> {
    let numbers =
        |it: &str| it.split('.').map(|part| part.parse().ok()).collect::<Option<Vec<u32>>>();
    match numbers(version)?.cmp(&numbers(VERSION)?) {
        std::cmp::Ordering::Less => Some("an earlier"),
        std::cmp::Ordering::Equal => None,
        std::cmp::Ordering::Greater => Some("a later"),
    }
}

fn provisos_of(record: &Value, dropped: &[Dropped]) -> Provisos {
    let texts = |list: &Value| Vec::<String>::deserialize(list).unwrap_or_default();
    let mut filters = texts(&record["settings"]);
    filters.retain(|setting| setting.starts_with("--where "));
    for rule in record["rules"].as_array().into_iter().flatten() {
        let id = rule["id"].as_str().unwrap_or_default();
        for key in ["where", "versus"] {
            filters.extend(texts(&rule[key]).iter().map(|it| format!("{key}: {it} in rule {id}")));
        }
    }
    let [declarations, overrides] = ["declarations", "overrides"].map(|name| texts(&record[name]));
    let rows_dropped = dropped.iter().map(ToString::to_string).collect();
    let seal = SealedOn::deserialize(&record["seal"]).ok().map(|it| it.to_string());
    Provisos { declarations, filters, rows_dropped, seal, overrides }
}

fn change_in(file: &ReceiptFile, folder: &Path) -> Option<String> {
    let ReceiptFile { role, path, sha256, text_sha256, .. } = file;
    let is_same_text = |end: &&[u8]| {
        let now = with_line_ends(&folder.join(path), end).ok().flatten();
        now.as_ref() == Some(text_sha256.as_ref().unwrap_or(sha256))
    };
    match files::sha256(&folder.join(path)) {
        Ok(now) if now == *sha256 || [LF, CRLF].iter().any(is_same_text) => None,
        Ok(now) => {
            Some(format!("the {role}, {path}, has changed: its SHA-256 was {sha256}, and is {now}"))
        }
        Err(error) => {
            Some(format!("the {role}, {path}, is not where the receipt says: {}", error.message()))
        }
    }
}

/// The report of a fresh gate, and what a receipt would record of it.
fn gate_again(request: &Request, folder: &Path, version: &str) -> Result<(Value, Vec<Dropped>)> {
    let (mut inputs, mut policy) = (Vec::new(), None);
    let mut options = Options::default();
    for [name, value] in &request.flags {
        match name.as_str() {
            "confidence" => options.confidence = Some(value.parse()?),
            "method" => options.method = Some(value.parse()?),
            _ => options = options.set(name, value)?,
        }
    }
    for ReceiptFile { role, path, column, name, .. } in &request.inputs {
        // The leading `.` keeps a file called `-` from being taken for standard input.
        let file = Path::new(".").join(folder).join(path);
        match role {
            _ if !file.is_file() => {
                return Err(Error::new(format!("there is no {role} at {path}")));
            }
            FileRole::Input => inputs.push(file),
            FileRole::Policy => policy = Some(Policy::read(file)?),
            FileRole::Assigned => options.assigned = Some(file.display().to_string()),
            FileRole::Queried => {
                options.table.push(NamedFile { file, name: name.clone().unwrap_or_default() })
            }
            FileRole::Joined => {
                options.join.push(Join { file, column: column.clone().unwrap_or_default() });
            }
        }
    }
    let gate_with = |options: &Options| {
        let opened = Opened::new(&Data::Files(inputs.clone()), options, policy.as_ref())?;
        Ok::<_, Error>((opened.gate()?, opened.options))
    };
    let (report, in_force) = gate_with(&options).or_else(|error| {
        // Version 0.1.0 had no `--encoding`, and took text that was not UTF-8 for one of these.
        let is_guessed =
            version == "0.1.0" && error.message() == Encoding::UTF_8.mismatch(1).message();
        let guesses = ["windows-1252", "utf-16le", "utf-16be"].iter().filter(|_| is_guessed);
        let mut reports =
            guesses.flat_map(|name| gate_with(&options.clone().set("encoding", name)?));
        reports.next().ok_or(error)
    })?;
    Ok((to_json(&GateRecord::new(&report, &in_force))?, report.filters))
}
