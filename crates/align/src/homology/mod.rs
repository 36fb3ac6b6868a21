//! Keeping relatives together, or apart, when building data sets.

mod families;
mod identity;
mod partition;
mod reduce;
#[cfg(test)]
mod tests;

pub use families::families;
pub use identity::{Identity, identities, identity};
pub use partition::Partitioning;
pub use reduce::representatives;
