//! Receipts: all that an auditor needs to gate the same files again, and to see that nothing changed.

mod admission;
mod check;
mod digests;

use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::admission::Admission;
pub(super) use self::check::verify_if_receipt;
use self::digests::{SEAL, seal};
use super::{Data, Opened, Options, Policy, Report, Ruling, SealedOn, Verdict};
use crate::base::error::{Error, Result};
use crate::base::{SCHEMA, files};
use crate::interval::{Confidence, Method};
use crate::measure::{Bar, StatedTerm};

const KIND: &str = "receipt";
const VERSION: &str = env!("CARGO_PKG_VERSION");

#[derive(Serialize)]
struct Receipt<'a> {
    schema: u32,
    kind: &'static str,
    version: &'static str,
    #[serde(flatten)]
    request: &'a Request,
    #[serde(flatten)]
    outcome: GateRecord<'a>,
    /// For each rule's metric and method, the audit that admits it.
    admitted_by: Vec<Admission<'a>>,
}

/// What was gated, and with which flags.
#[derive(Serialize, Deserialize)]
struct Request {
    inputs: Vec<ReceiptFile>,
    /// Each flag's name and value. The files of `--assigned`, `--join` and `--table` are among the inputs instead.
    flags: Vec<[String; 2]>,
}

#[derive(Serialize, Deserialize)]
struct ReceiptFile {
    role: FileRole,
    /// From the folder of the receipt.
    path: String,
    sha256: String,
    /// For text with both kinds of line end, its digest with LF alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    text_sha256: Option<String>,
    /// The column on which a joined table is matched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    column: Option<String>,
    /// The name by which a query knows a table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    name: Option<String>,
}

impl ReceiptFile {
    fn new(role: FileRole, path: &Path, key: Option<&String>, receipt: &Path) -> Result<Self> {
        let sha256 = files::sha256(path)?;
        Ok(Self {
            role,
            text_sha256: digests::of_mixed_text(path, &sha256)?,
            sha256,
            path: files::relative_to(path, receipt)?,
            column: key.filter(|_| role == FileRole::Joined).cloned(),
            name: key.filter(|_| role == FileRole::Queried).cloned(),
        })
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
enum FileRole {
    Input,
    Policy,
    #[strum(serialize = "assigned sheet")]
    Assigned,
    #[strum(serialize = "joined table")]
    Joined,
    #[strum(serialize = "table of the query")]
    Queried,
}

/// What the gate came to.
#[derive(Serialize)]
struct GateRecord<'a> {
    confidence: Confidence,
    settings: Vec<String>,
    declarations: &'a [String],
    overrides: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    seal: Option<&'a SealedOn>,
    verdict: Option<Verdict>,
    rules: Vec<RuleRecord<'a>>,
}

#[derive(Serialize)]
struct RuleRecord<'a> {
    id: &'a str,
    metric: &'a str,
    #[serde(flatten)]
    bar: Bar,
    #[serde(rename = "where")]
    filters: &'a [String],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    versus: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    with: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    without: Option<&'a str>,
    method: Method,
    verdict: Verdict,
    estimate: Option<f64>,
    lower: Option<f64>,
    upper: Option<f64>,
    held_by: &'a [String],
    terms: &'a [StatedTerm],
}

/// Does what [`gate`](super::gate) does, and writes a receipt that [`verify`](super::verify) can check later.
///
/// The receipt names each file by its path from the receipt's own folder, so they can all be moved
/// together. Standard input and columns in memory cannot be read again, and are refused.
pub fn gate_with_receipt(
    data: impl Into<Data>,
    policy: impl AsRef<Path>,
    options: &Options,
    receipt: impl AsRef<Path>,
) -> Result<Report> {
    with_receipt(&data.into(), Some(policy.as_ref()), options, receipt.as_ref())
}

/// Decides the rules that were sealed with the plan of a study, and writes a `receipt` if one is named.
///
/// `data` is the store of a served study, or sheets whose organiser's sheet has a sealed policy.
pub fn gate_as_sealed(
    data: impl Into<Data>,
    options: &Options,
    receipt: Option<&Path>,
) -> Result<Report> {
    match receipt {
        Some(receipt) => with_receipt(&data.into(), None, options, receipt),
        None => Opened::new(&data.into(), options, None)?.gate(),
    }
}

fn with_receipt(
    data: &Data,
    policy_path: Option<&Path>,
    options: &Options,
    receipt: &Path,
) -> Result<Report> {
    let unnamed = |what: &str| {
        Error::new(format!("a receipt cannot name {what}"))
            .fix("save the input as a file, and gate that")
    };
    let paths = data.paths().filter(|_| options.tables.is_empty());
    let paths = &crate::table::paths::expand(paths.ok_or_else(|| unnamed("columns in memory"))?)?;
    if paths.iter().any(|path| path == Path::new("-")) {
        return Err(unnamed("standard input"));
    }
    // The digest refuses a pipe before anything waits to read from it.
    let policy =
        policy_path.map(|path| files::sha256(path).and_then(|_| Policy::read(path))).transpose()?;
    let describe = |in_force: &Options| {
        let mut named: Vec<_> = paths.iter().map(|path| (FileRole::Input, &**path, None)).collect();
        named
            .extend(in_force.table.iter().map(|it| (FileRole::Queried, &*it.file, Some(&it.name))));
        named
            .extend(in_force.join.iter().map(|it| (FileRole::Joined, &*it.file, Some(&it.column))));
        named.extend(policy_path.map(|path| (FileRole::Policy, path, None)));
        named.extend(in_force.assigned.iter().map(|it| (FileRole::Assigned, Path::new(it), None)));
        files::RunFiles::default()
            .reads("an input", named.iter().map(|(_, path, _)| path))
            .writes("--receipt", [receipt], is_receipt)
            .refuse_overwrite()?;
        named
            .into_iter()
            .map(|(role, path, key)| ReceiptFile::new(role, path, key, receipt))
            .collect::<Result<Vec<_>>>()
    };
    let given = policy.as_ref().map_or_else(|| options.clone(), |policy| options.over(policy));
    let mut inputs = describe(&given)?;
    let opened = Opened::new(data, options, policy.as_ref())?;
    let (report, in_force) = (opened.gate()?, opened.options);
    if (&in_force.join, &in_force.table) != (&given.join, &given.table) {
        // A sealed policy names further files.
        inputs = describe(&in_force)?;
    }
    // The files were read in the order in which they stand among the inputs.
    let mut read = report.input.iter().flat_map(|input| &input.digests).zip(&inputs);
    if let Some((file, _)) = read.find(|(file, before)| file.sha256 != before.sha256) {
        let error = Error::new("it changed while it was being read").in_file(&file.name);
        return Err(error.fix("gate it when nothing is writing to it"));
    }
    let mut document = to_json(&Receipt {
        schema: SCHEMA,
        kind: KIND,
        version: VERSION,
        request: &Request { inputs, flags: flags_of(options) },
        outcome: GateRecord::new(&report, &in_force),
        admitted_by: Admission::of(&report),
    })?;
    document[SEAL] = seal(&document).into();
    files::write(receipt, format!("{document:#}\n")).map(|()| report)
}

pub(crate) fn is_receipt(start: &str) -> bool {
    crate::base::is_document(start, KIND)
}

fn flags_of(options: &Options) -> Vec<[String; 2]> {
    let confidence = options.confidence.map(|level| ("confidence", level.level().to_string()));
    let method = options.method.map(|method| ("method", method.name().into()));
    let reading = options
        .settings()
        .into_iter()
        .filter(|flag| !["assigned", "join", "table"].contains(&flag.name));
    let reading = reading.map(|flag| (flag.name, flag.value.unwrap_or_else(|| "true".into())));
    confidence
        .into_iter()
        .chain(method)
        .chain(reading)
        .map(|(name, value)| [name.into(), value])
        .collect()
}

fn to_json(value: &impl Serialize) -> Result<Value> {
    Ok(serde_json::to_value(value).map_err(std::io::Error::from)?)
}

impl<'a> GateRecord<'a> {
    fn new(report: &'a Report, in_force: &Options) -> Self {
        // A tool that rewrites JSON may drop the sign of a zero, which would break the seal.
        let unsigned_zero = |figure: f64| figure + 0.0;
        let record = |rule: &'a Ruling| RuleRecord {
            id: &rule.id,
            metric: &rule.metric,
            bar: rule.bar,
            filters: &rule.filters,
            versus: &rule.versus,
            with: rule.with.as_deref(),
            without: rule.without.as_deref(),
            method: rule.method,
            verdict: rule.verdict,
            estimate: rule.estimate.map(unsigned_zero),
            lower: rule.lower.map(unsigned_zero),
            upper: rule.upper.map(unsigned_zero),
            held_by: &rule.held_by,
            terms: &rule.terms,
        };
        Self {
            confidence: report.confidence,
            settings: in_force.settings().iter().map(ToString::to_string).collect(),
            declarations: &report.declarations,
            overrides: &report.overrides,
            seal: report.seal.as_ref(),
            verdict: report.verdict,
            rules: report.rules.iter().map(record).collect(),
        }
    }
}
