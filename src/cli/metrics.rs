//! `aided metrics`.

use serde_json::json;

use super::output::{print_json, print_text};
use super::{DONE, Status};
use crate::base::SCHEMA;
use crate::base::error::Result;
use crate::engine::Kind;
use crate::measure::Metric;
use crate::render::page;

/// List the metrics that reports, rules and grids can name
#[derive(clap::Args)]
#[command(after_help = "Example:\n  aided metrics --json")]
pub(super) struct Args {
    /// Print JSON in place of text
    #[arg(long)]
    json: bool,
}

pub(super) fn run(args: Args) -> Result<Status> {
    if args.json {
        let describe = |kind: Kind, metric: &Metric| {
            json!({
                "name": metric.name, "kind": kind, "meaning": metric.meaning,
                "range": [metric.range.least, metric.range.most], "decides": metric.decides,
                "methods": metric.methods, "approximate": metric.approximate, "comparators": metric.comparators,
            })
        };
        let of_kind =
            |kind: Kind| kind.metrics().into_iter().map(move |metric| describe(kind, metric));
        let metrics: Vec<_> = Kind::ALL.into_iter().flat_map(of_kind).collect();
        print_json(&json!({ "schema": SCHEMA, "kind": "metrics", "metrics": metrics }))?;
        return Ok(DONE);
    }
    print_text(&page::reference::text("metrics")).map(|()| DONE)
}
