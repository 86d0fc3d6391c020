//! Label sheets.

pub(crate) const WORLD: crate::audit::World =
    crate::audit::World { name: "labels", ..crate::study::WORLD };
pub(crate) const EXAMPLE: crate::examples::Example =
    crate::examples::Example { name: "labels", ..crate::examples::HUMAN_AI };
