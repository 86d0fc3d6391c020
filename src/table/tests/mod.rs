//! Batches are tiny in unit tests, so that small files cross many of their edges.

mod cells;
mod faults;
mod round_trip;
pub(crate) mod writers;

use super::Table;
use crate::base::error::Result;
use crate::engine::Options;

fn read_with(bytes: impl AsRef<[u8]>, options: &str) -> Result<Table> {
    let options: Options = crate::base::yaml::parse(options, "policy.yaml").unwrap();
    Table::from_reader("f", bytes.as_ref(), &options.for_reader())
}

fn read(bytes: impl AsRef<[u8]>) -> Result<Table> {
    read_with(bytes, "{}")
}

fn cells(table: &Table) -> Vec<Vec<&str>> {
    let row = |row| table.columns().iter().map(|column| column.text(row)).collect();
    (0..table.rows()).map(row).collect()
}
