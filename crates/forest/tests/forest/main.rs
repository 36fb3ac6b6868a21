//! The crate's public behaviour.

mod dense;
