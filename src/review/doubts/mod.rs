//! What a review log can leave open, and the less favourable way to read each such thing.

pub(super) mod planted;
pub(super) mod selection;
pub(super) mod sequence;
pub(super) mod time_column;
