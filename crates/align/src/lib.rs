#![doc = include_str!("../README.md")]

mod error;
mod exact;
mod families;
mod kernel;
mod rows;
mod scoring;
mod search;
mod sequences;

pub use error::{Error, Result};
pub use exact::{Targets, all_against_all, score};
pub use families::families;
pub use scoring::{GAP_EXTEND, GAP_OPEN, SearchSpace, bits, blosum62};
pub use search::{Hit, Index, Sensitivity, Settings};
pub use sequences::Sequences;
