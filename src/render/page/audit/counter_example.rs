//! A world that a search found, as a grid to paste and as a cell that a command can name.

use serde_json::{Value, json};

use crate::audit::{FoundWorld, Grid, GridBlock, IntervalCheck, Parameters};

/// The parameters that the search chose.
pub(super) fn chosen(block: &GridBlock, cell: &Parameters) -> Parameters {
    block.varied().filter_map(|name| Some((name.clone(), cell.get(name)?.clone()))).collect()
}

/// As `--cell` takes it.
pub(super) fn selector(block: &GridBlock, cell: &Parameters) -> String {
    flow(&json!({ &block.name: chosen(block, cell) }))
}

/// The grid that draws the very studies on which `world` was measured.
pub(super) fn grid(
    grid: &Grid,
    block: &GridBlock,
    check: &IntervalCheck,
    world: &FoundWorld,
) -> Vec<String> {
    let top = json!({
        "world": block.world,
        "command": block.command,
        "timeout": block.timeout,
        "seed": grid.seed,
        "replications": world.replications,
        "confidence": block.confidence,
        "margin": grid.margin,
    });
    let mut base = block.base.clone();
    base.extend(chosen(block, &world.cell));
    let line =
        |(name, value): (&String, &Value)| format!("{}: {}", flow(&json!(name)), flow(value));
    let mut lines = Vec::from_iter(
        top.as_object().into_iter().flatten().filter(|it| !it.1.is_null()).map(line),
    );
    lines.push("base:".into());
    lines.extend(base.iter().map(|it| format!("  {}", line(it))));
    lines.extend([
        "intervals:".into(),
        format!("  - {}", flow(&json!(IntervalCheck { budget: None, ..check.clone() }))),
    ]);
    lines
}

/// YAML on one line. Only a plain word goes without quotes.
fn flow(value: &Value) -> String {
    let is_plain = |word: &str| {
        word.starts_with(|first: char| first.is_ascii_lowercase())
            && word.chars().all(|it| it.is_ascii_alphanumeric() || "_.-".contains(it))
            && !["true", "false", "null", "yes", "no", "on", "off", "y", "n", "nan", "inf"]
                .contains(&word)
    };
    match value {
        Value::String(word) if is_plain(word) => word.clone(),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(flow)).join(", ")),
        Value::Object(fields) => {
            let fields = fields
                .iter()
                .map(|(name, value)| format!("{}: {}", flow(&json!(name)), flow(value)));
            format!("{{{}}}", Vec::from_iter(fields).join(", "))
        }
        other => other.to_string(),
    }
}
