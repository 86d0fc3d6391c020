//! What a label sheet can leave open, and the less favourable way to read each such thing.

pub(super) mod fill;
pub(super) mod gaps;
pub(super) mod group_column;
mod outcomes;
pub(super) mod roles;
pub(super) mod selection;
