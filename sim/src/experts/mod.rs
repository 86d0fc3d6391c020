//! Synthetic experts whose errors depend on the case, after OpenL2D (Alves, Leitão, Jesus, Sampaio,
//! Liébana, Saleiro, Figueiredo and Bizarro).

mod capacity;
mod cases;
mod expert;
mod fraud;
mod group;
mod pool;

pub use capacity::{Batch, Staffing};
pub use cases::{Cases, Feature, Inputs, Values};
pub use expert::Expert;
pub use fraud::fraud_alerts;
pub use group::{Clipped, Group, Impossible, Normal, Target};
pub use pool::{Chances, Pool};

fn logistic(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}
