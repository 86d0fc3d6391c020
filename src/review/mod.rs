//! Review logs.

pub(crate) const WORLD: crate::audit::World =
    crate::audit::World { name: "review", ..crate::study::WORLD };
pub(crate) const EXAMPLE: crate::examples::Example =
    crate::examples::Example { name: "review", ..crate::examples::HUMAN_AI };
