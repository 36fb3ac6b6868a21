//! Keeping relatives together, or apart, when building data sets.

mod families;
mod identity;
mod partition;
mod reduce;

pub use families::families;
pub use identity::{Identity, identities, identity};
pub use partition::Partitioning;
pub use reduce::representatives;
