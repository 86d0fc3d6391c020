//! Holding a receipt against its files, and against a fresh gate of them.

use std::path::Path;

use serde_json::Value;

use super::{FileRole, GateRecord, KIND, ReceiptFile, Request, SEAL, seal, to_json};
use crate::audit::{Verification, differences};
use crate::base::error::{Error, Result};
use crate::base::files;
use crate::engine::document::Preamble;
use crate::engine::{Data, Options, Policy, gate};
use crate::table::Join;

/// A larger file is the results of an audit, and is not parsed here as well.
const MOST_BYTES: u64 = 16 << 20;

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
    let folder = path.parent().unwrap_or(path);
    let mut found: Vec<String> =
        request.inputs.iter().filter_map(|file| change_in(file, folder)).collect();
    match gate_again(&request, folder) {
        Ok(fresh) => {
            // The other fields of the receipt are not worked out by a gate.
            let kept = fresh.as_object().into_iter().flat_map(|fields| fields.keys());
            let kept = kept.filter_map(|name| Some((name, stored.get(name)?.clone()))).collect();
            found.extend(differences(&kept, &fresh).iter().map(ToString::to_string));
        }
        Err(error) => {
            let place = error.file().map_or(String::new(), |file| format!("{file}: "));
            found.push(format!("the files cannot be gated again: {place}{}", error.message()));
        }
    }
    if stored[SEAL] != seal(&stored) {
        found
            .push(format!("the receipt has been edited, since its own `{SEAL}` does not match it"));
    }
    Ok(Some(Verification::of_receipt(path, found)))
}

fn change_in(
    ReceiptFile { role, path, sha256, .. }: &ReceiptFile,
    folder: &Path,
) -> Option<String> {
    match files::sha256(&folder.join(path)) {
        Ok(now) if now == *sha256 => None,
        Ok(now) => {
            Some(format!("the {role}, {path}, has changed: its SHA-256 was {sha256}, and is {now}"))
        }
        Err(error) => {
            Some(format!("the {role}, {path}, is not where the receipt says: {}", error.message()))
        }
    }
}

fn gate_again(request: &Request, folder: &Path) -> Result<Value> {
    let (mut inputs, mut policy) = (Vec::new(), None);
    let mut options = Options::default();
    for [name, value] in &request.flags {
        match name.as_str() {
            "confidence" => options.confidence = Some(value.parse()?),
            "method" => options.method = Some(value.parse()?),
            _ => options = options.set(name, value)?,
        }
    }
    for ReceiptFile { role, path, column, .. } in &request.inputs {
        // The leading `.` keeps a file called `-` from being taken for standard input.
        let file = Path::new(".").join(folder).join(path);
        match role {
            _ if !file.is_file() => {
                return Err(Error::new(format!("there is no {role} at {path}")));
            }
            FileRole::Input => inputs.push(file),
            FileRole::Policy => policy = Some(Policy::read(file)?),
            FileRole::Assigned => options.assigned = Some(file.display().to_string()),
            FileRole::Joined => {
                options.join.push(Join { file, column: column.clone().unwrap_or_default() });
            }
        }
    }
    let policy = policy.ok_or_else(|| Error::new("there is no policy"))?;
    let report = gate(Data::Files(inputs), &policy, &options)?;
    to_json(&GateRecord::new(&report, &options.over(&policy)))
}
